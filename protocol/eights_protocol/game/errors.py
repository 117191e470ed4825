"""What the rules refuse. Every message is written for a player to read."""

from eights_protocol.errors import EightsError


class GameError(EightsError, ValueError):
    """Base of everything that the rules refuse."""


class UnreadableMove(GameError):
    """The text is not a card or a move."""


class IllegalMove(GameError):
    """The move exists but cannot be made now."""


class BadRules(GameError):
    """An option is unknown, out of range or impossible beside the others."""


class BadRecord(GameError):
    """A match record is malformed or does not replay."""


class BadPosition(GameError):
    """A typed position is impossible, or a record has no such move."""
