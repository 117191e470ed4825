"""The commands that last from match to match: the line, the standings, and changing device."""

import re

from eights_client.terminal.commands.command import Call
from eights_client.terminal.person_input import seated, spectators
from eights_client.terminal.screen_state import ScreenState
from eights_client.text.english import counted
from eights_client.text.line import Line
from eights_protocol.error_codes import Code, Refusal

_NAME = r'"[^"]+"|.+?'
_MEETING = rf"(?i)(?:(?P<first>{_NAME}) )??(?:vs?\.?|versus|against) (?P<second>{_NAME})"


async def ready(call: Call) -> None:
    await call.session.client.ready()


async def sit_out(call: Call) -> None:
    await call.session.client.sit_out()


async def standings(call: Call) -> None:
    # Imported late, since its layout loads prompt_toolkit.
    from eights_client.text.standings_in_words import head_to_head_line

    client, console = call.session.client, call.session.console
    first_word, _, rest = call.argument.partition(" ")
    tonight = first_word.lower() == "tonight"
    if not (who := rest if tonight else call.argument):
        console.tell_standings(
            await client.standings(tonight), "Tonight" if tonight else "Standings"
        )
        return
    found = re.fullmatch(_MEETING, who) if not re.fullmatch('"[^"]+"', who) else None
    names = [name for name in found.groups() if name] if found else [who]
    try:
        meetings = await client.standings(tonight, _others(names))
    except Refusal as refusal:
        # Two bare words are one name if anyone has it, and otherwise two.
        if refusal.code != Code.BAD_REQUEST or found or len(who.split()) != 2 or '"' in who:
            raise
        meetings = await client.standings(tonight, _others(who.split()))
    console.tell(head_to_head_line(meetings))


def _others(names: list[str]) -> list[str]:
    """The server compares a single name with the user. In quotes, "me" is a name."""
    return [name.strip('"') for name in [n for n in names if n.lower() != "me"] or names]


def standings_words(screen: ScreenState, argument: str) -> dict[str, str]:
    offers = {"tonight": "this evening's matches"}
    if table := screen.table:
        owners = [p for n, p in enumerate(seated(table)) if table.players[n].owned]
        others = [p for p in owners if p.seat != table.seat] + spectators(table)
        offers |= {person.name: "against you" for person in others}
    return offers


async def link(call: Call) -> None:
    client, screen = call.session.client, call.screen
    if not call.argument:
        offer = await client.link_code()
        minutes = counted(max(1, offer.seconds // 60), "minute")
        how = f"On the other device, type link {offer.code}, or join with --link {offer.code}"
        call.session.console.tell(Line(how, tone="strong"))
        call.tell(f"It works once, for {minutes}. Whoever types it becomes you, seat included.")
        return
    if screen.is_playing and screen.seat is not None:
        call.confirm(
            "that leaves the seat that you have now to a house bot. Type it again to go on"
        )
    await client.link("".join(call.argument.split()))
    if screen.table is None:
        call.tell(f"You are now {client.name}.")
