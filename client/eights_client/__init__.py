"""The library for scripts and bots; docs/bots.md is its guide."""

from eights_client.client import Client
from eights_client.connection import Disconnected, News, Reconnected
from eights_client.progress import Progress
from eights_protocol.codes import Refusal
from eights_protocol.errors import EightsError
from eights_protocol.game.cards import DRAW, PASS, Card, Move
from eights_protocol.game.rules import Rules
from eights_protocol.game.view import View
from eights_protocol.messages.replies import Chat, Error, Left, Notice, TableInfo

__all__ = [
    "DRAW",
    "PASS",
    "Card",
    "Chat",
    "Client",
    "Disconnected",
    "EightsError",
    "Error",
    "Left",
    "Move",
    "News",
    "Notice",
    "Progress",
    "Reconnected",
    "Refusal",
    "Rules",
    "TableInfo",
    "View",
]
