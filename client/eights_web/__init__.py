"""The page for phones, and the bridge that makes each browser a client of a server."""
