"""A round robin in pairs, from a folder of entries to a page of results."""
