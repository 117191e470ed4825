"""Reads rules as people write them, and spells them back: any case, words for null, cards by name.

>>> rules = read_rules({"Preset": "Hollywood", "draw-limit": "3", "wild": "Jacks"})
>>> rules_title(rules)
'hollywood with draw_limit 3, wild jacks'
"""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from msgspec import structs

from eights_protocol.errors import BadRules
from eights_protocol.game.cards import JOKER, SUITS
from eights_protocol.game.rules import MIN_PLAYERS, OPTIONS, PRESETS, Rules
from eights_protocol.game.rules.card_names import by_card, names_or_none, spell_name, spell_names
from eights_protocol.game.rules.card_roles import Effect
from eights_protocol.game.rules.option_kinds import CardList
from eights_protocol.game.rules.presets import DECLARED_PRESETS
from eights_protocol.language import tr
from eights_protocol.limits import MAX_TITLE_LENGTH
from eights_protocol.text import nearest, with_commas

GivenRules = str | Mapping[str, object] | Rules  # A preset's name, some options, or whole rules.
KNOCKOUT_TARGET = 100  # For someone who chooses a knockout where there is no target.
_SMALL_SCORES = ("wins", "places")  # A hand scores a point or a few, whatever the cards count.
_EFFECT = r"pickup(\d{0,9})|skip|reverse|again|cancel|nothing|notwild"  # As `letters` leaves it.
_V = TypeVar("_V")


def letters(name: str) -> str:
    """Without case, accents, hyphens or spaces."""
    return re.sub(r"[-_\s\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name).lower())


_OPTION_NAMES = {
    letters(word): name for name, option in OPTIONS.items() for word in (name, *option.aliases)
}
_PRESET_NAMES = {
    letters(word): name for name, each in DECLARED_PRESETS.items() for word in (name, each.title)
}


def read_rules(
    changes: Mapping[str, object], base: Rules = PRESETS["classic"], *, players: int | None = None
) -> Rules:
    """The rules that someone chooses by making `changes`. Raises BadRules to refuse them.

    >>> read_rules({"hands": 5}).target, read_rules({"hands": 5, "target": 100}).target
    (None, 100)
    """
    rules, chosen = apply_options(changes, base), {find_option(name) or "" for name in changes}
    if rules.runs and not rules.sets and not {"runs", "sets"} <= chosen:
        # A run is a kind of set, so the option that was not named follows the one that was.
        rules = structs.replace(rules, runs="runs" in chosen, sets="runs" in chosen)
    if "target" not in chosen:
        if base.target and base.scoring in _SMALL_SCORES and rules.scores_cards:
            # The 3 of "first to 3" is no target for the values of cards.
            target = None if rules.hands else PRESETS[rules.preset].target
            rules = structs.replace(rules, target=target)
        rules = structs.replace(rules, target=_target_meant(rules, chosen))
    rules.check_new(players)
    return rules


def _target_meant(rules: Rules, chosen: Collection[str]) -> int | None:
    """The target of someone who has `chosen` some options of `rules`, but not that one."""
    if rules.is_knockout:
        return rules.target or KNOCKOUT_TARGET
    chose_hands = "hands" in chosen and rules.hands
    chose_small_scores = "scoring" in chosen and rules.scoring in _SMALL_SCORES
    return None if chose_hands or chose_small_scores else rules.target


def apply_options(changes: Mapping[str, object], base: Rules = PRESETS["classic"]) -> Rules:
    """Apply `changes` to the preset that they name, or else to `base`.

    This is how stored rules are read: nothing more is implied, and the mix is not checked.
    """
    options = read_options(changes)
    if "preset" in options:
        base = PRESETS[str(options["preset"])]
    effects = {cards: str(options.pop(cards)) for cards in [*options] if cards not in OPTIONS}
    values: dict[str, Any] = structs.asdict(base) | options
    rules = Rules(**values)
    for cards, does in effects.items():
        rules = _with_effect(rules, cards.split(), does)
    return rules


def _with_effect(rules: Rules, names: list[str], does: str) -> Rules:
    """Those cards lose any effect that they had, and all other cards keep theirs."""
    kind, _, number = does.partition(" ")
    takes_away = kind in ("nothing", "notwild")
    effect = None if takes_away else Effect(kind, int(number or 0))  # type: ignore[arg-type]
    before = rules.named_effects
    if effect:
        # A card's own effect outlasts a word about its rank, unless no card would be left for that.
        hidden = [name for name in names if all(name + suit in before for suit in SUITS)]
        kept = {
            name: had
            for name, had in before.items()
            if name[0] not in hidden and not (name[0] in names and had == effect)
        }
        after = kept | dict.fromkeys(names, effect)
    else:
        after = _without(before, names) if kind == "nothing" else before
    values: dict[str, Any] = {}
    for option in {each.kind for _, each in before.items() ^ after.items()}:
        cards = {name: each.cards for name, each in after.items() if each.kind == option}
        is_auto = not (cards or rules.specials) and getattr(PRESETS[rules.preset], option) is None
        values[option] = None if is_auto else cards if option == "pickup" else tuple(cards)
    wild = dict.fromkeys(() if rules.is_wild_by_level else rules.wild_names())
    if not effect and (still_wild := _without(wild, names)) != wild:
        values["wild"] = tuple(still_wild)
    return structs.replace(rules, **values)


def _without(named: Mapping[str, _V], names: Collection[str]) -> dict[str, _V]:
    """A rank takes its single cards along, and a single card leaves the rest of its rank."""
    split = {name[0] for name in names if name[1:] and name[0] in named} - {JOKER.rank}
    singly = {rank + suit: named[rank] for rank in split for suit in SUITS} | dict(named)
    gone = {*names, *split}
    return {name: each for name, each in singly.items() if not (name in gone or name[0] in names)}


def as_rules(given: GivenRules) -> Rules:
    """Rules as a script passes them to the library.

    >>> as_rules("Mau-Mau").pack, as_rules({"wild": "jacks"}).wild
    (32, ('J',))
    """
    if isinstance(given, Rules):
        return given
    return read_rules({"preset": given} if isinstance(given, str) else given)


def read_options(changes: Mapping[str, object]) -> dict[str, object]:
    """Each option under its own name with a valid value, not yet checked against the others.

    Cards may stand in an option's place, with what they do:

    >>> read_options({"Red jacks": "cancel", "twos": "pick up 2"})
    {'JD JH': 'cancel', '2': 'pickup 2'}
    """
    options: dict[str, object] = {}
    for written, value in changes.items():
        does = isinstance(value, str) and re.fullmatch(_EFFECT, letters(value))
        if does and (cards := names_or_none(written)):
            options[" ".join(cards)] = _checked_effect(cards, does)
            continue
        name = option_name(written)
        if name in options:
            raise BadRules(tr("{option} is given twice", option=name))
        preset = name == "preset" and isinstance(value, str) and find_preset(value)
        options[name] = preset or OPTIONS[name].read(value)
    return options


def _checked_effect(cards: list[str], does: re.Match[str]) -> str:
    if does[1] is None:
        return does[0]
    if not does[1]:
        raise BadRules(
            tr(
                "how many? Say the number too, as in: {cards} {=pick up 2}",
                cards=spell_names(cards),
            )
        )
    OPTIONS["pickup"].read(f"{spell_name(cards[0])}={does[1]}")
    return f"pickup {int(does[1])}"


def find_option(written: str) -> str | None:
    """The option that `written` means, whatever its case, hyphens or spaces."""
    return _OPTION_NAMES.get(letters(written))


def find_preset(written: str) -> str | None:
    """
    >>> find_preset("Prší"), find_preset("8 americain")
    ('prsi', 'huit-americain')
    """
    return _PRESET_NAMES.get(letters(written))


def option_name(written: str) -> str:
    """As `find_option`, but raises BadRules if there is none."""
    if name := find_option(written):
        return name
    raise BadRules(
        tr(
            "there is no option {text}{guess}; the options are {options}",
            text=repr(written[:40]),
            guess=nearest(written.lower(), OPTIONS),
            options=with_commas(OPTIONS),
        )
    )


def spell_option(rules: Rules, name: str) -> str:
    """An option's value as a person would type it."""
    return OPTIONS[name].spell(getattr(rules, name))


def rules_title(rules: Rules) -> str:
    """The preset, and how these rules differ from it: "classic with specials on"."""
    changes = ", ".join(f"{name} {spell_option(rules, name)}" for name in options_to_name(rules))
    return (
        # Translators: A game's name and its changed options, both as they are typed.
        tr("{preset} with {changes}", preset=rules.preset, changes=changes)
        if changes
        else rules.preset
    )


def title_in_a_list(rules: Rules) -> str:
    title = rules_title(rules)
    # Any slice of a phrase is only its English, so a title that fits is left as it is.
    return title if len(title) <= MAX_TITLE_LENGTH else title[:MAX_TITLE_LENGTH]


def options_to_name(rules: Rules) -> list[str]:
    """The options that someone must name, after the preset, to choose exactly these rules."""
    preset = PRESETS[rules.preset]
    named = {name for name in OPTIONS if getattr(rules, name) != getattr(preset, name)}
    if _target_meant(rules, named) != rules.target:
        named.add("target")
    return [name for name in OPTIONS if name in named]


def changed_options(before: Rules, after: Rules) -> list[str]:
    return [
        f"{name} {spell_option(after, name)}"
        for name in OPTIONS
        if getattr(before, name) != getattr(after, name)
    ]


def remarks(rules: Rules) -> list[str]:
    """What has been chosen and does nothing, and what would. Such rules still play.

    >>> remarks(read_rules({"pickup": "twos=2, jokers=5"}))
    ['pickup names jokers, but the deck has none until you set jokers 2']
    """
    idle = (why_idle(rules, name) for name in options_to_name(rules))
    return [*_missing_cards(rules), *filter(None, idle)]


def why_idle(rules: Rules, name: str) -> str | None:
    """Why the option `name` has no bearing on these rules, if it has none."""
    cause: str
    if name == "specials" and None not in (rules.pickup, rules.skip, rules.reverse):
        cause = tr(
            "{=pickup}, {=skip} and {=reverse} each have their own cards; set those to {=auto}"
        )
    elif (needs := OPTIONS[name].needs) and not rules.applies(name) and name != "runs":
        cause = needs.otherwise
    else:
        return None
    # Translators: {reason} is a whole clause with its advice, and may follow a colon instead.
    return tr("the option {option} does nothing here, as {reason}", option=name, reason=cause)


def _missing_cards(rules: Rules) -> list[str]:
    return [
        # Translators: {command} is what to type.
        tr(
            "{option} names {cards}, but the deck has none until you {command}",
            option=name,
            cards=spell_name(card),
            command="set jokers 2" if card[0] == JOKER.rank else "set pack 52",
        )
        for name, option in OPTIONS.items()
        if isinstance(option, CardList)
        for card in getattr(rules, name) or ()
        if not by_card({card: True}, rules.deck(MIN_PLAYERS))
    ]
