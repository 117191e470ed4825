"""The root of every error that is the user's to read, rather than a bug."""


class EightsError(Exception):
    """Its message names the cause in one line."""
