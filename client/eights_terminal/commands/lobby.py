"""The commands for a server: its tables, talking, the standings, and a player's devices."""

import re
from dataclasses import replace

from eights_client.table_choice import tables_for
from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.messages.replies import Listing, TableInfo
from eights_terminal import instructions
from eights_terminal.commands.command import (
    ActionCommand,
    Call,
    Command,
    ConfirmationNeeded,
    in_background,
    perform,
)
from eights_terminal.commands.conditions import on_a_server
from eights_terminal.commands.set_command import option_words, requested_changes
from eights_terminal.console.interface import CommandError
from eights_terminal.parsing.people import seated, spectators
from eights_terminal.screen_state import ScreenState
from eights_terminal.session import Session
from eights_text.devices import describe_device, link_warning
from eights_text.line import Line
from eights_text.standings import head_to_head_line, standings_lines
from eights_text.table.actions import question_before_change
from eights_text.table.description import describe_listing, describe_table
from eights_text.table.waiting import own_place

PLAIN_WIDTH = 80
_PRIVATE_TABLE = tr(
    "There is a private table. Ask its host for the code, and type {=join} and that code."
)
_NAME = r'"[^"]+"|.+?'
_MEETING = rf"(?i)(?:(?P<first>{_NAME}) )??(?:vs?\.?|versus|against) (?P<second>{_NAME})"


async def find_seat(session: Session) -> None:
    """Go to the only table that is open or in use, open one if there is none, or offer a choice."""
    if session.client.table:
        return
    listings = await _look(session)
    worth_joining = tables_for("person", listings, session.client.name)
    if len(worth_joining) > 1:
        _list(session, listings)
        if not session.console.is_live:
            session.console.tell(Line(instructions.between_matches(session.screen)))
    elif worth_joining:
        await session.enter(worth_joining[0].code)
    elif session.screen.any_private and not session.screen.scripted:
        session.console.tell(Line(_PRIVATE_TABLE, tone="strong"))
    else:
        _invite(session, await session.client.create())
        if running := [listing for listing in listings if listing.state == "playing"]:
            news = tr(
                "A match is already running. To look on, type {=watch} {code}.",
                "{count} matches are already running. To look on, type {=watch} {code}.",
                count=len(running),
                code=running[0].code,
            )
            session.console.tell(Line(news))


async def _look(session: Session) -> tuple[Listing, ...]:
    lobby = await session.client.lobby()
    session.show(replace(session.screen, listings=lobby.tables, any_private=lobby.any_private))
    return lobby.tables


def _list(session: Session, listings: tuple[Listing, ...]) -> None:
    heading = tr("Tables") if listings else tr("No table is listed.")
    session.console.tell(Line(heading, tone="strong"))
    session.console.tell_definitions(
        [(listing.code, describe_listing(listing)) for listing in listings]
    )
    if session.screen.any_private:
        session.console.tell(Line(_PRIVATE_TABLE))


def _invite(session: Session, table: TableInfo) -> None:
    session.console.tell(
        Line(tr("Friends sit down here with `{=eights join --table} {code}`.", code=table.code))
    )


async def tables(call: Call) -> None:
    _list(call.session, await _look(call.session))


async def create(call: Call) -> None:
    rules, settings = requested_changes(call.argument)
    _confirm_change(call, "")
    _invite(call.session, await call.session.client.create(rules, leave=True, **settings))


def _confirm_change(call: Call, code: str) -> None:
    if question := question_before_change(call.screen.table, call.screen.progress, code):
        call.confirm_with_yes(question)


async def join(call: Call) -> None:
    table = call.screen.table
    here = table.code if table and table.seat is None else ""
    code = call.argument or here or await _only_table(call)
    is_in_line_here = table is not None and table.place is not None and code.upper() == here
    _confirm_change(call, code)
    await call.session.enter(code)
    if is_in_line_here and table and call.session.client.table == table:
        call.tell(own_place(table))


async def watch(call: Call) -> None:
    code = call.argument or await _only_table(call)
    _confirm_change(call, code)
    await call.session.enter(code, watch=True)


async def _only_table(call: Call) -> str:
    listings = await _look(call.session)
    fitting = tables_for("spectator" if call.command == "watch" else "person", listings)
    if len(fitting) == 1 and call.screen.seat is None:  # A seat is given up only for a named table.
        return fitting[0].code
    _list(call.session, listings)
    raise CommandError(tr("which table? Type {command} and its code", command=call.command))


def open_codes(screen: ScreenState, argument: str) -> dict[str, str]:
    return {e.code: describe_listing(e) for e in screen.listings if e.open or e.people}


def all_codes(screen: ScreenState, argument: str) -> dict[str, str]:
    return {each.code: describe_listing(each) for each in screen.listings}


async def leave(call: Call) -> None:
    try:
        await perform(call)
    except ConfirmationNeeded as warning:
        raise ConfirmationNeeded(
            tr("{warning} To go and keep the seat, type {=quit}.", warning=str(warning))
        ) from None
    await tables(call)


async def table(call: Call) -> None:
    call.session.console.tell(*describe_table(call.table, solo=call.screen.solo))


async def say(call: Call) -> None:
    if not call.argument:
        raise CommandError(tr("say what? Type {=say} and your message"))
    await call.session.client.chat(call.argument)


async def name(call: Call) -> None:
    if not call.argument:
        raise CommandError(tr("what should you be called? Type {=name} and the new one"))
    await call.session.client.rename(call.argument)
    if call.screen.table is None:
        call.tell(tr("You are now {name}.", name=call.argument))


async def link(call: Call) -> None:
    client, screen = call.session.client, call.screen
    if not call.argument:
        offer = await client.link_code()
        how = tr(
            "On the other device, type {=link} {code}, or join with {=--link} {code}",
            code=offer.code,
        )
        call.session.console.tell(Line(how, tone="strong"))
        call.tell(
            tr(
                "It works once, for {count} minute. Whoever types it becomes you, seat included.",
                "It works once, for {count} minutes. Whoever types it becomes you, seat included.",
                count=max(1, offer.seconds // 60),
            )
        )
        return
    call.confirm_with_yes(link_warning(client.name, screen.table))
    await client.link("".join(call.argument.split()))
    if screen.table is None:
        call.tell(tr("You are now {name}.", name=client.name))


async def devices(call: Call) -> None:
    found = await call.session.client.devices()
    # Translators: "This one" is a device.
    advice = (
        tr("To keep only this one, type {=sign out others}.")
        if found[1:]
        else tr("You have no other device.")
    )
    call.tell(*map(describe_device, found), advice)


async def sign_out(call: Call) -> None:
    if call.argument.lower() != "others":
        raise CommandError(
            tr(
                "type {=sign out others} to keep only this device. To sign this one "
                "out, type that on another"
            )
        )
    client = call.session.client
    has_others = len(await client.devices()) > 1
    await client.sign_out_others()  # It also cancels a link code that nobody has used yet.
    if has_others:
        call.tell(
            tr("Your other devices are signed out. Each needs a new link code to be you again.")
        )
    else:
        call.tell(tr("You have no other device."))


async def standings(call: Call) -> None:
    client, console = call.session.client, call.session.console
    first_word, _, rest = call.argument.partition(" ")
    tonight = first_word.lower() == "tonight"
    if not (who := rest if tonight else call.argument):
        everyone = await client.standings(tonight)
        title = tr("Tonight") if tonight else tr("Standings")
        console.tell_in_pages(standings_lines(everyone, title, console.width or PLAIN_WIDTH))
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
    offers: dict[str, str] = {"tonight": tr("this evening's matches")}
    if table := screen.table:
        owners = [p for n, p in enumerate(seated(table)) if table.players[n].owned]
        others = [p for p in owners if p.seat != table.seat] + spectators(table)
        # Translators: A note beside a name, for how that player has done against the reader.
        offers |= {person.name: tr("against you") for person in others}
    return offers


TABLE_COMMANDS: tuple[Command[Call], ...] = (
    Command("tables", tr("list the tables"), tables, aliases=("list", "ls"), needs=(on_a_server,)),
    Command(
        "join",
        tr("sit down at a table, or get in line for a seat"),
        join,
        usage="[CODE]",
        aliases=("sit",),
        needs=(on_a_server,),
        arguments=open_codes,
    ),
    Command(
        "watch",
        tr("look on at a table"),
        watch,
        usage="[CODE]",
        needs=(on_a_server,),
        arguments=all_codes,
    ),
    Command(
        "create",
        tr("open a table, as in: {=create hollywood private}"),
        create,
        usage="[OPTIONS]",
        needs=(on_a_server,),
        arguments=option_words,
    ),
    ActionCommand("leave", tr("give up your place for good"), leave, needs=(on_a_server,)),
    Command(
        "standings",
        tr("who has won most; also {=tonight}, {=Bo}, or {=Ann vs Bo}"),
        in_background(standings),
        usage="[WHO]",
        needs=(on_a_server,),
        details=tr(
            "A match counts once it has a result. Leaving is a loss if other players go on, and a "
            "seat played mostly by a stand-in wins nothing. A rating rises with wins over strong "
            "players, and ? marks one that is still uncertain."
        ),
        arguments=standings_words,
    ),
)


DEVICE_COMMANDS: tuple[Command[Call], ...] = (
    Command(
        "link",
        tr("get a code for your other device, or use one"),
        link,
        usage="[CODE]",
        needs=(on_a_server,),
    ),
    Command("devices", tr("the devices that can play as you"), devices, needs=(on_a_server,)),
    Command(
        "sign out",
        tr("sign out every device of yours but this one"),
        sign_out,
        usage="others",
        aliases=("signout", "sign-out"),
        needs=(on_a_server,),
        arguments=lambda screen, argument: {"others": ""},
    ),
)
