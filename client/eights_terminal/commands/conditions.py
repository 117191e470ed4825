"""The terminal's own conditions for a command. Each says what stands in the way, if anything.

What a table allows is not decided here, but by `eights_text.table.actions`.
"""

from eights_protocol.language import tr
from eights_terminal.screen_state import ScreenState
from eights_terminal.session import IN_PRACTICE
from eights_text.table import actions

NO_TABLE = tr("you are not at a table; type {=tables}, {=join CODE} or {=create}")


def in_earnest(screen: ScreenState) -> str | None:
    return IN_PRACTICE if screen.practice else None


def practising(screen: ScreenState) -> str | None:
    return (
        None
        if screen.practice
        else tr("that is for the guide and for practice, and this is neither")
    )


def retrying(screen: ScreenState) -> str | None:
    if screen.practice and screen.practice.kind == "mistake":
        return None
    return tr("that is for trying your mistakes again, in `{=eights replay}`")


def reviewable(screen: ScreenState) -> str | None:
    return None if screen.practice and screen.practice.kind == "takeover" else in_earnest(screen)


def free_to_learn(screen: ScreenState) -> str | None:
    if screen.is_dealt_in_with_others:
        return tr(
            "the others would have to wait. Type {=rules} or {=hint} now, and "
            "{=guide} after the match"
        )
    return in_earnest(screen)


def free_to_look_back(screen: ScreenState) -> str | None:
    if screen.is_dealt_in_with_others:
        return tr("the others would have to wait, so that is for after the match")
    return in_earnest(screen)


def undoable(screen: ScreenState) -> str | None:
    if screen.practice:
        return None
    return tr(
        "a move in a real match stands, since it counts. Afterwards, {=replay} and then {=play} "
        "let you try another"
    )


def playing_solo(screen: ScreenState) -> str | None:
    if screen.solo:
        return in_earnest(screen)
    return tr(
        "only solo play names opponents that way. Here the host seats a bot, as in {=add hard}, "
        "and then types {=start}"
    )


def on_a_server(screen: ScreenState) -> str | None:
    if screen.practice:
        return IN_PRACTICE
    return tr("that is for tables on a server, and this is a solo game") if screen.solo else None


def at_table(screen: ScreenState) -> str | None:
    return None if screen.table else NO_TABLE


def seated(screen: ScreenState) -> str | None:
    return actions.seated(screen.table) if screen.table else NO_TABLE


def dealt(screen: ScreenState) -> str | None:
    return at_table(screen) or (None if screen.progress else tr("the match has not started"))


def scored(screen: ScreenState) -> str | None:
    return at_table(screen) if screen.cleared else dealt(screen)


def in_match(screen: ScreenState) -> str | None:
    return (actions.in_match(screen.table) or dealt(screen)) if screen.table else NO_TABLE


def drawing_the_table(screen: ScreenState) -> str | None:
    return tr("plain lines have no colour and nothing to click") if screen.plain else None
