"""The `set` command: changing options, explaining them, and rule files on the user's machine."""

import os
import re
from pathlib import Path

from eights_client.files import read_text, user_path
from eights_protocol.errors import BadRules, Code, EightsError, Refusal
from eights_protocol.game.rules import OPTIONS, PRESETS, Rules
from eights_protocol.game.rules.option_kinds import CardList
from eights_protocol.game.rules.parsing import (
    find_preset,
    letters,
    read_rules,
    spell_option,
    why_idle,
)
from eights_protocol.game.rules.presets import DECLARED_PRESETS
from eights_protocol.game.rules.rule_file import (
    MAX_RULE_FILE_BYTES,
    read_rule_file,
    write_rule_file,
)
from eights_protocol.language import tr, worded
from eights_protocol.messages.requests import BOT_LEVELS
from eights_protocol.table_settings import SETTINGS
from eights_protocol.text import listed
from eights_terminal.commands.command import Call, save_file
from eights_terminal.commands.hosting import read_levels
from eights_terminal.console.interface import CommandError
from eights_terminal.instructions import house_rules
from eights_terminal.parsing.options import DECLARED, find_name, read_changes
from eights_terminal.screen_state import ScreenState
from eights_text.layout import cells
from eights_text.sentences import sentence, with_notes
from eights_text.table.description import describe_setting

LONGEST_MEANING = 56  # What fits beside an option and its value in a window of 80 columns.
EXAMPLES = (
    tr("Type {=set} and a game, your own rules, or both. Type {=games} to see the games."),
    # Translators: This and the next three are a small table, so line their examples up.
    tr("  A game:   {=set black jack, 5 hands}"),
    tr("  Cards:    {=set jacks wild, twos pick up 2, queens miss a turn}"),
    tr("  The end:  {=set first to 3}, or {=knockout at 101}, or {=play on for places}"),
    tr("  Options:  {=set wild jacks}. {=help OPTION} says what its values mean."),
)
_DETAILS = tr(
    "{=set twos skip} adds to the rules so far, and {=set twos do nothing} takes it back. A game's "
    "name starts afresh. {=set save FILE} and {=set load FILE} keep rules in a file."
)
_DURING_A_MATCH = tr("The rules can change only between matches. To end this one, type {=stop}.")
# These lead the list, which is taller than a small window.
_MOST_WANTED = ("preset", "wild", "jokers", "pickup", "skip", "reverse", "again", "last_card_call")
_ENDINGS = ("5 hands", "first to 3", "knockout at 101", "play on for places")
_FILE_WORDS = {"load": tr("take the rules from a file"), "save": tr("write the rules to a file")}
# The opponents follow "against", or stand alone.
_NEW_MATCH = (
    r"(?i)(?P<rules>.*?)(?:(?:,? ?\b(?:against|vs)\b\.?|"
    rf"^(?=(?:\d |an? )?(?:{'|'.join(BOT_LEVELS)})\b))(?P<levels>.*))?"
)
_FILE_LINE = r"(?i)(?P<verb>load|save)(?: (?P<path>.*))?|(?:rules )?(?P<toml>.*\.toml['\"]?)"


async def set_options(call: Call) -> None:
    if not call.argument:
        list_options(call)
        return
    before = call.table
    verb, path = _file_named(call.argument)
    if path and verb == "save":
        save_file(call, path, write_rule_file(before.rules).encode())
        call.tell(tr("The rules are saved in {path}", path=path.absolute()))
        return
    rules, settings = requested_changes(call.argument)
    try:
        await call.session.client.configure(rules, **settings)
    except Refusal as refusal:
        if rules and refusal.code == Code.MATCH_IN_PROGRESS:
            raise CommandError(_DURING_A_MATCH) from None
        raise
    if call.session.client.table == before:
        named = [name for name in rules if name in OPTIONS] if isinstance(rules, dict) else []
        idle = filter(None, (why_idle(before.rules, name) for name in named))
        call.tell(tr("That is how it is set already."), *map(sentence, idle))


def names_opponents(argument: str) -> bool:
    """Whether `new` with this argument asks for house bots."""
    said = re.fullmatch(_NEW_MATCH, argument)
    return said is not None and said["levels"] is not None


async def new_match(call: Call) -> None:
    """What is not named stays as it was."""
    client, table = call.session.client, call.table
    if call.screen.is_playing:
        raise CommandError(_DURING_A_MATCH)
    said = re.fullmatch(_NEW_MATCH, call.argument)
    assert said
    levels = read_levels(said["levels"] or "")
    changes, settings = requested_changes(said["rules"]) if said["rules"] else (None, {})
    rules = (
        read_rules(changes, table.rules) if isinstance(changes, dict) else changes or table.rules
    )
    others = [
        each.name for seat, each in enumerate(table.players) if seat != table.seat and not each.left
    ]
    # What can be refused comes first, so that no opponent is sent away for nothing.
    rules.check_new(1 + len(levels or others))
    if settings:
        await client.configure(None, **settings)
    call.session.is_setting_up = True  # Until the match's heading is told.
    try:
        for name in others if levels else ():
            await client.remove(name)
        if changes:
            await client.configure(changes)
        for level in levels:
            await client.add_bot(level)
        await client.start()
    except EightsError:
        call.session.is_setting_up = False
        raise


def list_options(call: Call) -> None:
    call.tell(*EXAMPLES, _DETAILS)
    if call.screen.is_playing and call.screen.seat is not None:
        call.tell(_DURING_A_MATCH, tr("These can change now, as in {=set pace 0.5}:"))
    call.session.console.tell_definitions(option_rows(call.screen))


async def list_games(call: Call) -> None:
    call.tell(
        tr("Type {=set} and a game's name to choose it, or {=help} and its name to read more.")
    )
    if call.screen.is_playing:
        call.tell(_DURING_A_MATCH)
    rows = [(game.label, game.summary) for game in DECLARED_PRESETS.values()]
    call.session.console.tell_definitions(rows)


def requested_changes(text: str) -> tuple[Rules | dict[str, str] | None, dict[str, float]]:
    """The rules and settings that `text` asks for, or that the file which it names does."""
    verb, path = _file_named(text)
    if path and verb == "load":
        return _load(path), {}
    rules, settings = read_changes(text)
    return rules or None, settings


def _file_named(text: str) -> tuple[str, Path | None]:
    if not (found := re.fullmatch(_FILE_LINE, text)):
        return "", None
    verb = (found["verb"] or "load").lower()
    if not (written := (found["path"] or found["toml"] or "").strip("'\"")):
        raise CommandError(
            tr("which file? Type its name too, as in: {example}", example=f"set {verb} family.toml")
        )
    return verb, user_path(written)


def _load(path: Path) -> Rules:
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises for a long name)
        # Reading a pipe would hang.
        raise CommandError(tr("there is no file {path}", path=path.absolute()))
    try:
        return read_rules(read_rule_file(read_text(path, MAX_RULE_FILE_BYTES)))
    except BadRules as error:
        raise CommandError(
            tr("the file {path} can't be used: {problem}", path=path, problem=error)
        ) from None


def option_rows(screen: ScreenState) -> list[tuple[str, str]]:
    """Each option with its present value, and its meaning."""
    return [(_with_value(screen, name), _briefly(name)) for name in _offered(screen)]


async def explain(call: Call, topic: str) -> bool:
    """Tell about an option, one of its values or a game. False if `topic` is none of those."""
    console, rules = call.session.console, call.screen.rules
    owner = next((name for name in OPTIONS if letters(topic) in OPTIONS[name].values), None)
    if preset := find_preset(topic):
        game = DECLARED_PRESETS[preset]
        call.tell(
            tr(
                "{game}: {summary} To play it, type {=set} {name}.",
                game=game.label,
                summary=game.summary,
                name=preset,
            )
        )
        console.tell(*house_rules(PRESETS[preset], console.width))
    elif (name := find_name(topic) or owner) == "preset":
        await list_games(call)
    elif name:
        meaning = DECLARED[name].meaning
        # Translators: "It" is an option, and {choices} lists the values that it can have.
        call.tell(
            tr("{option}: {meaning}.", option=_with_value(call.screen, name), meaning=meaning),
            tr("It takes {choices}.", choices=_values(name)),
        )
        if name in OPTIONS:
            if call.screen.table and (idle := why_idle(rules, name)):
                call.tell(sentence(idle))
            console.tell_definitions([*OPTIONS[name].values.items()])
    return bool(preset or name)


def _values(name: str) -> str:
    return listed(DECLARED[name].choices, "or")


def option_words(screen: ScreenState, argument: str) -> dict[str, str]:
    """The names of options, or after a name its values."""
    done = argument[: argument.rfind(" ") + 1]
    words, names = done.lower().split(), _offered(screen)
    if words and words[0] in _FILE_WORDS:
        return {}
    if words and words[-1] in names:
        values = [value for value in DECLARED[words[-1]].choices if " " not in value]
        if isinstance(option := OPTIONS.get(words[-1]), CardList):
            values.insert(0, option.example)
        return {done + value: "" for value in values}
    offers = {name: _briefly(name) for name in names}
    if "preset" in offers and not done:
        games = {name: game.label for name, game in DECLARED_PRESETS.items()}
        offers = games | dict.fromkeys(_ENDINGS, tr("how the match ends")) | offers
        offers |= _FILE_WORDS if screen.is_host else {}
    return {done + word: note for word, note in offers.items()}


def _briefly(name: str) -> str:
    """The meaning, with the values where there is room and the present one gives no clue."""
    declared = DECLARED[name]
    is_plain = declared.choices == ("on", "off") or isinstance(declared, CardList)
    longer = with_notes(declared.meaning, [_values(name)])
    return declared.meaning if is_plain or cells(worded(longer)) > LONGEST_MEANING else longer


def _with_value(screen: ScreenState, name: str) -> str:
    if (table := screen.table) is None:
        return name
    for field, setting in SETTINGS.items():
        if setting.word == name:
            return describe_setting(table, field)
    return f"{name} {spell_option(table.rules, name)}"


def _offered(screen: ScreenState) -> list[str]:
    settings = [each for each in SETTINGS.values() if each.in_solo or not screen.solo]
    if screen.is_playing and screen.seat is not None:
        return [each.word for each in settings if each.during_match]
    return list(dict.fromkeys([*_MOST_WANTED, *OPTIONS, *(each.word for each in settings)]))
