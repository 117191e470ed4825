"""The options of a table, the three presets, and what combinations are impossible."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Literal

from msgspec import Meta, Struct

from eights_protocol.game.cards import DECK, Card
from eights_protocol.game.errors import BadRules

MIN_PLAYERS = 2
MAX_PLAYERS = 8
PARTNER_PLAYERS = 4
MAX_TARGET = 10_000
MAX_COUNT = 1_000_000  # Far past any game, and small enough for every language's integers.
MIN_STOCK_PER_DECK = 10  # Enough that the search for a starter that is no eight always ends.

Count = Annotated[int, Meta(ge=1, le=MAX_COUNT)]


class Rules(Struct, frozen=True, kw_only=True, cache_hash=True):
    """Every option, and the preset that they started from. The defaults are `classic`."""

    preset: Literal["classic", "deckhand", "hollywood"] = "classic"
    hand_size: Count | None = None
    decks: Literal[1, 2] | None = None
    draw_limit: Count | None = None
    free_draw: bool = False
    reshuffle: bool = False
    specials: bool = False
    partners: bool = False
    values: Literal["classic", "hollywood"] = "classic"
    scoring: Literal["winner", "penalty", "hollywood"] = "winner"
    blocked: Literal["difference", "total"] = "difference"
    target: Annotated[int, Meta(ge=1, le=MAX_TARGET)] | None = 100
    games: Count | None = 3
    match_winner: Literal["games", "points"] = "games"

    def cards_dealt(self, players: int) -> int:
        return self.hand_size or (7 if players == 2 else 5)

    def deck_count(self, players: int) -> int:
        return self.decks or (1 if players <= 5 else 2)

    def deck(self, players: int) -> tuple[Card, ...]:
        """Every card in play, unshuffled."""
        return DECK * self.deck_count(players)

    def side(self, seat: int) -> tuple[int, ...]:
        """The seats that score together with `seat`, itself included."""
        return (seat % 2, seat % 2 + 2) if self.partners else (seat,)

    @property
    def points(self) -> Mapping[Card, int]:
        """What each card counts when it is left in a hand."""
        return _POINTS[self.values]

    def check(self, players: int | None = None) -> None:
        """Raise BadRules unless `players` people (by default, the fewest) can play by these."""
        if players is None:
            players = PARTNER_PLAYERS if self.partners else MIN_PLAYERS
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise BadRules(f"a match needs {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
        if self.partners and players != PARTNER_PLAYERS:
            raise BadRules(f"partners needs exactly four players, not {players}")
        if self.scoring == "hollywood" and self.target is None:
            raise BadRules(f"hollywood scoring needs a target from 1 to {MAX_TARGET}")
        decks = self.deck_count(players)
        most = decks * (len(DECK) - MIN_STOCK_PER_DECK) // players
        if self.cards_dealt(players) > most:
            raise BadRules(
                f"hand_size {self.cards_dealt(players)} leaves fewer than "
                f"{decks * MIN_STOCK_PER_DECK} cards undealt; with {players} players and "
                f"{'one deck' if decks == 1 else 'two decks'} it can be 1 to {most}"
            )


PRESETS = {
    "classic": Rules(),
    "deckhand": Rules(
        preset="deckhand", draw_limit=1, reshuffle=True, scoring="penalty", target=None
    ),
    "hollywood": Rules(
        preset="hollywood", free_draw=True, values="hollywood", scoring="hollywood", blocked="total"
    ),
}


def _points(eight: int, ace: int) -> Mapping[Card, int]:
    named = {"8": eight, "A": ace} | dict.fromkeys("TJQK", 10)
    return MappingProxyType({card: named.get(card.rank) or int(card.rank) for card in DECK})


_POINTS = {"classic": _points(eight=50, ace=1), "hollywood": _points(eight=20, ace=15)}
