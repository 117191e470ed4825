"""House rules on the cards: the deck by rank, and what one rank or card can be made to do."""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from eights_protocol.game.cards import JOKER, RANKS, Card
from eights_protocol.game.rules import OPTIONS, PRESETS, Rules
from eights_protocol.game.rules.card_names import spell_name
from eights_protocol.game.rules.option_kinds import CardList, CardNumbers, Option
from eights_protocol.game.rules.parsing import apply_options
from eights_protocol.language import cache_by_language, capitalised, tr
from eights_protocol.messages.requests import Configure
from eights_text.card_display import role_word
from eights_web.views.controls import choice, control_of, control_view
from eights_web.views.parts import Json, marked_view

_FIRST_PICKUP = 2


def rank_views(rules: Rules) -> list[Json]:
    return [_target_view(rules, rank) for rank in RANKS + JOKER.rank if _cards(rules, rank)]


@cache_by_language(64)
def card_form(rules: Rules, name: str) -> Json | None:
    """`name` is a rank or a single card. There is no form for one that is not in the deck."""
    if not (cards := _cards(rules, name)):
        return None
    rank = cards[0].rank
    singles = [] if rank == JOKER.rank else _cards(rules, rank)
    roles = [_role(rules, name, option) for option in _role_options(rules, name)]
    is_plain = not any(_marks(rules, card) for card in cards)
    # Translators: A choice of what a card does.
    plain = choice(tr("Nothing special"), Configure({name: "nothing"}), is_chosen=is_plain)
    return {
        "name": name,
        "title": capitalised(spell_name(name)),
        "targets": [_target_view(rules, each) for each in (rank, *singles)],
        "roles": [*roles, plain | {"mark": ""}],
        "controls": list(_number_controls(rules, name)),
    }


def stands_for(cards: list[Card]) -> Card:
    """The card that pictures those of one rank. The suits take turns, for the look of a pack."""
    return cards[RANKS.find(cards[0].rank) % len(cards)]


def _cards(rules: Rules, name: str) -> list[Card]:
    return sorted(card for card in rules.roles().cards if name in (card, card.rank))


def _doings(rules: Rules, card: Card) -> dict[str, int]:
    """By option, with a pickup's number. A rank that is wild only at one level is not counted."""
    roles = rules.roles()
    doings = {"wild": 0} if card in roles.wild and not rules.is_wild_by_level else {}
    if effect := roles.effects.get(card):
        doings[effect.kind] = effect.cards
    return doings


def _marks(rules: Rules, card: Card) -> list[str]:
    return [role_word(kind, number) for kind, number in _doings(rules, card).items()]


def _target_view(rules: Rules, name: str) -> Json:
    """A rank has the marks of all its cards."""
    cards = _cards(rules, name)
    marks = list(dict.fromkeys(mark for card in cards for mark in _marks(rules, card)))
    return {
        "name": name,
        "label": capitalised(spell_name(name)),
        "card": marked_view(stands_for(cards), marks),
        "is_rank": len(cards) > 1,
    }


def _role_options(rules: Rules, name: str) -> Iterator[Option]:
    for option in OPTIONS.values():
        is_fixed = option.name == "wild" and name[0] == JOKER.rank
        is_role = isinstance(option, CardList) and option.name != "card_values"
        if is_role and rules.applies(option.name) and not is_fixed:
            yield option


def _role(rules: Rules, name: str, option: Option) -> Json:
    """A tap turns it on or off. A card may be wild as well as have one effect."""
    is_on = all(option.name in _doings(rules, card) for card in _cards(rules, name))
    plain = apply_options({name: "nothing"}, rules)
    changes: dict[str, Any]
    if option.name == "wild":
        others = () if rules.is_wild_by_level else plain.wild_names()
        changes = {"wild": _as_the_game_has_it(rules, others if is_on else (*others, name))}
    elif is_on:
        before, after = rules.as_options(), structs.replace(plain, wild=rules.wild).as_options()
        changes = {key: value for key, value in after.items() if value != before[key]}
    else:
        number = f" {_FIRST_PICKUP}" if isinstance(option, CardNumbers) else ""
        changes = {name: option.name + number}
    label = control_of(option).label
    return choice(label, Configure(changes), is_chosen=is_on) | {"mark": option.name}


def _as_the_game_has_it(rules: Rules, wild: tuple[str, ...]) -> list[str] | None:
    """None if these are what the game leaves unsaid, so that they count as no house rule."""
    usual = () if rules.has_levels else PRESETS[rules.preset].wild_names()
    return None if wild == usual and PRESETS[rules.preset].wild is None else list(wild)


def _number_controls(rules: Rules, name: str) -> Iterator[Json]:
    cards = _cards(rules, name)
    others = {card: n for card, n in rules.card_values.items() if name not in (card, card[0])}
    numbers = {
        "pickup": (
            min(_doings(rules, card).get("pickup", 0) for card in cards) or None,
            lambda word: Configure({name: f"pickup {word}"}),
        ),
        "card_values": (
            min(rules.points[card] for card in cards) if rules.applies("card_values") else None,
            lambda word: Configure({"card_values": others | {name: int(word)}}),
        ),
    }
    for key, (now, request) in numbers.items():
        if now is not None:
            control = control_of(OPTIONS[key])
            yield control_view(key, control, control.words((), str(now)), str(now), request)
