"""Between the network and the tables: sockets, admission, rate limits and announcement."""
