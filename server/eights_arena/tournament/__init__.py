"""A tournament in pairs or at mixed tables, from a folder of entries to a page of results."""
