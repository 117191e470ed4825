"""Exit statuses that more than one command uses."""

INTERRUPTED = 130  # What shells report for Ctrl-C.
TERMINATED = 143  # Likewise for SIGTERM.
