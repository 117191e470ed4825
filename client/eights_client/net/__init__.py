"""One connection to a server: its encryption, the trust in its key, and logging in."""
