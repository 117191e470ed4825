"""All the tables of a server: finding, listing, waking and restoring them, and making room."""
