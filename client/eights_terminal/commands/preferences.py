"""The commands that set how the terminal looks and sounds for this user."""

import locale
from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from msgspec import structs

from eights_catalogues import find_language, language_names
from eights_client.client import Client
from eights_client.system_errors import why_failed
from eights_protocol.game.cards import SUITS
from eights_protocol.language import reader_language, set_process_language, tr
from eights_protocol.text import listed
from eights_terminal.commands.command import Call
from eights_terminal.commands.playing import hand
from eights_terminal.console.interface import CommandError
from eights_terminal.language import FOLLOW_SYSTEM, terminal_language
from eights_terminal.parsing.own_language import in_english
from eights_terminal.preferences import Preferences, remember
from eights_terminal.screen_state import ScreenState
from eights_text.card_display import suit_label
from eights_text.line import joined
from eights_text.typed_words import bare

_CHOICES = {name: get_args(kind) for name, kind in Preferences.__annotations__.items()}
_OTHER_WORDS = {"2": "two", "4": "four", "yes": "on", "no": "off"}


def choices(name: str) -> Callable[[ScreenState, str], dict[str, str]]:
    return lambda screen, argument: dict.fromkeys(_CHOICES[name], "")


async def sort(call: Call) -> None:
    orders = {
        "suit": tr("Your cards are in order by suit."),
        "rank": tr("Your cards are in order by rank."),
        "dealt": tr("Your cards are in order as dealt."),
    }
    call.tell(orders[_change(call, "sort")])
    # The numbers have moved with the cards.
    if call.screen.hand and call.screen.is_playing and not call.session.console.is_live:
        await hand(call)


async def bell(call: Call) -> None:
    is_on = _change(call, "bell") == "on"
    call.tell(tr("The bell is on.") if is_on else tr("The bell is off."))


async def colours(call: Call) -> None:
    suits = joined(", ", map(suit_label, SUITS))
    if _change(call, "colours") == "two":
        call.tell(tr("The pack has two colours: {suits}.", suits=suits))
    else:
        call.tell(tr("The pack has four colours: {suits}.", suits=suits))


async def mouse(call: Call) -> None:
    if _change(call, "mouse") == "on":
        call.tell(
            tr("Click a card to play it. Most terminals now select text only with Shift held.")
        )
    else:
        call.tell(tr("The mouse selects text again."))


def languages(screen: ScreenState, argument: str) -> dict[str, str]:
    return language_names() | {FOLLOW_SYSTEM: tr("follow the system")}


async def language(call: Call) -> None:
    if call.argument:
        setting = _language_called(call.argument)
        set_process_language(terminal_language(setting, is_pipe=call.screen.scripted))
        _keep(call, "language", setting)
    # Translators: {name} is your language's own name for itself.
    call.tell(tr("Language: {name}.", name=language_names()[reader_language().tag]))
    if not call.argument:
        call.tell(_how_to_choose())
    elif isinstance(game := call.session.game, Client):
        await game.set_language(reader_language().tag)


def _language_called(typed: str) -> str:
    """By its tag, its own name, or its name in English."""
    if typed.lower() == FOLLOW_SYSTEM:
        return FOLLOW_SYSTEM
    for tag, name in language_names().items():
        if bare(typed) in (bare(tag), bare(name)):
            return tag
    wanted = locale.normalize(typed)
    tag = find_language([wanted]).tag
    if not wanted.lower().startswith((f"{tag}_", f"{tag}-")):
        raise CommandError(_how_to_choose())
    return tag


def _how_to_choose() -> str:
    offers = listed((f"{tag} ({name})" for tag, name in language_names().items()), "or")
    return tr(
        "Type {=language} followed by {offers}. Type {=language auto} to follow the system.",
        offers=offers,
    )


def _change(call: Call, name: str) -> str:
    """Set a preference to the word typed or, with none, switch between its first two values."""
    screen, values = call.screen, _CHOICES[name]
    other: str = values[getattr(screen.preferences, name) == values[0]]
    word = in_english(call.argument).lower().removeprefix("by ") or other
    if (value := _OTHER_WORDS.get(word, word)) not in values:
        raise CommandError(
            tr("the option {option} takes {choices}", option=name, choices=listed(values, "or"))
        )
    _keep(call, name, value)
    return value


def _keep(call: Call, name: str, value: str) -> None:
    preferences = structs.replace(call.screen.preferences, **{name: value})
    call.session.show(replace(call.screen, preferences=preferences))
    try:
        if folder := call.screen.preferences_folder:
            remember(folder, name, value)
    except OSError as error:
        call.tell(
            tr("That cannot be remembered for next time: {reason}.", reason=why_failed(error))
        )
