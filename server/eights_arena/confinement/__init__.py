"""Keeps a tournament's entries from each other and from the organiser, on Linux."""
