"""What the options of the rules mean for the deal, the cards and the score."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any

from msgspec import json

from eights_protocol.game.cards import (
    EVERY_CARD,
    JOKER,
    PACKS,
    RANKS,
    WILD_RANK,
    Card,
    Move,
    ways_to_play,
)
from eights_protocol.game.rules.card_names import by_card
from eights_protocol.game.rules.card_roles import CardRoles, Effect, cards_that_fit
from eights_protocol.game.rules.options import OPTIONS, OptionValues

MIN_PLAYERS = 2
MAX_PLAYERS = 8
PARTNER_PLAYERS = 4
CACHED_RULES = 256  # What is worked out for one set of rules takes about 12 KB.

_SPECIALS = {"2": Effect("pickup", 2), "Q": Effect("skip"), "A": Effect("reverse")}
_WILD_AND_ACE_POINTS = {"classic": (50, 1), "hollywood": (20, 15)}


class RuleAnswers(OptionValues, frozen=True, dict=True):
    """The questions that `Rules` answers.

    Where a method takes a `level`, that is a seat's level in Countdown. It may be left out under
    any other scoring, and then means the starting level.
    """

    # The deal.

    def cards_dealt(self, players: int) -> int:
        return self.starting_level or self.hand_size or (7 if players == 2 else 5)

    def deck_count(self, players: int) -> int:
        return self.decks or (1 if players <= (5 if self.pack == 52 else 4) else 2)

    def deck(self, players: int) -> tuple[Card, ...]:
        """Every card in play, unshuffled."""
        return (PACKS[self.pack] + (JOKER,) * self.jokers) * self.deck_count(players)

    def has_twins(self, players: int) -> bool:
        """Whether any card is in play more than once."""
        return self.jokers > 1 or self.deck_count(players) > 1

    # The cards.

    def roles(self, level: int | None = None) -> CardRoles:
        return _roles(self, level) if level else self._starting_roles

    @cached_property
    def _starting_roles(self) -> CardRoles:
        return _roles(self, self.starting_level)

    @property
    def every_roles(self) -> list[CardRoles]:
        """All that a seat's roles can be during a match, the starting ones first."""
        return [self.roles(level) for level in range(self.starting_level or 1)]

    def wild_names(self, level: int | None = None) -> tuple[str, ...]:
        """The ranks and single cards that are wild, besides jokers."""
        if self.wild is not None:
            return self.wild
        return (RANKS[(level or self.starting_level) - 1] if self.has_levels else WILD_RANK,)

    @property
    def is_wild_by_level(self) -> bool:
        """The wild cards differ from seat to seat."""
        return self.has_levels and self.wild is None

    def is_wild(self, card: Card, level: int | None = None) -> bool:
        return card in self.roles(level).wild

    def moves(self, card: Card, level: int | None = None) -> tuple[Move, ...]:
        """The ways to play `card`, without marks: one, or one for each suit if it is wild."""
        return self.roles(level).moves[card]

    def playable(self, after: Move) -> frozenset[Card]:
        """The cards that fit on the card that `after` plays, in an ordinary turn."""
        return cards_that_fit(self.roles(), after)

    def effect(self, card: Card) -> Effect | None:
        return self.roles().effects.get(card)

    def effects_given(self) -> Iterator[tuple[str, Effect]]:
        """As the options name them, so without `specials`, and perhaps a name twice."""
        for name, cards in (self.pickup or {}).items():
            yield name, Effect("pickup", cards)
        for kind in ("skip", "reverse", "again", "cancel"):
            for name in getattr(self, kind) or ():
                yield name, Effect(kind)

    @property
    def named_effects(self) -> dict[str, Effect]:
        """Each rank or single card that has an effect, with `specials` and auto worked out."""
        named = dict(self.effects_given())
        for rank, effect in _SPECIALS.items():
            if self.specials and getattr(self, effect.kind) is None:
                named.setdefault(rank, effect)
        return named

    @property
    def has_wild_cards(self) -> bool:
        return bool(self.roles().wild)

    @property
    def has_pickups(self) -> bool:
        return any(effect.cards for effect in self.named_effects.values())

    @property
    def has_skips(self) -> bool:
        """A reverse counts, since it is a skip between two players."""
        return any(effect.kind in ("skip", "reverse") for effect in self.named_effects.values())

    @cached_property
    def points(self) -> Mapping[Card, int]:
        """What each card counts when it is left in a hand."""
        return _points(self)

    # The score.

    def side(self, seat: int) -> tuple[int, ...]:
        """The seats that score together with `seat`, itself included."""
        return (seat % 2, seat % 2 + 2) if self.partners else (seat,)

    @property
    def lowest_wins(self) -> bool:
        """Points are penalties, which every side but a hand's winner takes."""
        return self.scoring in ("penalty", "knockout")

    @property
    def scores_cards(self) -> bool:
        """The points for a hand are the values of the cards that are left."""
        return self.scoring not in ("countdown", "wins", "places")

    @property
    def plays_for_places(self) -> bool:
        """Whoever goes out leaves the hand, and the others play on."""
        return self.scoring == "places"

    @property
    def is_knockout(self) -> bool:
        """Whoever reaches the target leaves the match, and the others play on."""
        return self.scoring == "knockout"

    @property
    def has_columns(self) -> bool:
        """Several games run side by side on the sheet."""
        return self.scoring == "hollywood"

    @property
    def is_endless(self) -> bool:
        return self.has_columns and self.games is None

    @property
    def has_levels(self) -> bool:
        """Countdown: going out scores 1 at once and takes a seat down a level."""
        return self.scoring == "countdown"

    @cached_property
    def starting_level(self) -> int:
        """0 without levels."""
        return (self.hand_size or 8) if self.scoring == "countdown" else 0

    @property
    def ends_at(self) -> int | None:
        """The score that ends a game or knocks a player out, if any does."""
        return None if self.has_levels else self.target

    @property
    def most_hands(self) -> int | None:
        """The hands after which the match ends, or None if only its target ends it."""
        return self.hands or (None if self.ends_at else 1)

    # The rules as a whole.

    def applies(self, option: str) -> bool:
        """Whether `option` has any bearing beside the others. If not, its `needs` says why.

        >>> RuleAnswers().applies("games"), RuleAnswers(scoring="hollywood").applies("games")
        (False, True)
        """
        if (needs := OPTIONS[option].needs) is None:
            return True
        fact = getattr(self, needs.fact)
        return fact in needs.among if needs.among else bool(fact)

    def as_options(self) -> dict[str, Any]:
        """The plain map that a record or a request carries, which `read_rules` reads back."""
        options: dict[str, Any] = json.decode(json.encode(self))
        return options


@lru_cache(CACHED_RULES)
def _roles(rules: RuleAnswers, level: int) -> CardRoles:
    cards = frozenset(rules.deck(MIN_PLAYERS))
    wild = frozenset(by_card(dict.fromkeys((*rules.wild_names(level), JOKER)), cards))
    effects = by_card(rules.named_effects, cards)
    return CardRoles(
        cards=cards,
        wild=wild,
        effects=effects,
        moves={card: ways_to_play(card, wild=card in wild) for card in EVERY_CARD},
        barred_last=wild.union(effects) if rules.plain_finish else frozenset(),
        wild_on_wild=rules.wild_on_wild,
        stacking=rules.stacking,
        runs=rules.runs,
    )


@lru_cache(CACHED_RULES)
def _points(rules: RuleAnswers) -> Mapping[Card, int]:
    wild, ace = _WILD_AND_ACE_POINTS[rules.values]
    faces = {rank: min(number, 10) for number, rank in enumerate(RANKS, 1)} | {"A": ace}
    wild_names = (WILD_RANK,) if rules.wild is None else rules.wild
    deck = rules.deck(MIN_PLAYERS)
    points = by_card(faces | dict.fromkeys((*wild_names, JOKER), wild), deck)
    return MappingProxyType(points | by_card(rules.card_values, deck))
