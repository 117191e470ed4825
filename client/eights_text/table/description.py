"""A table in words: who is at it, how it is set, what has changed, and what people say."""

from collections.abc import Collection, Iterator
from itertools import starmap

from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.parsing import (
    changed_options,
    options_to_name,
    remarks,
    rules_title,
    spell_option,
)
from eights_protocol.language import join, tr
from eights_protocol.messages.replies import Chat, EarlierChat, Listing, TableInfo
from eights_protocol.names import level_name
from eights_protocol.table_settings import SETTINGS
from eights_protocol.text import with_commas
from eights_text.line import Line
from eights_text.player_names import PlayerNames, is_partner
from eights_text.rules import rule_changes, rules_in_brief, title_of
from eights_text.sentences import with_notes
from eights_text.special_cards import card_rules
from eights_text.table.waiting import (
    describe_new_place,
    group_of,
    own_place,
    unseated_groups,
)


def describe_arrival(table: TableInfo) -> Line:
    if table.seat is None:
        arrival = tr("You watch table {code}.", code=table.code)
    else:
        arrival = tr("You sit at table {code}.", code=table.code)
    return Line(arrival, " ", own_place(table), tone="strong").rstrip()


def describe_table(table: TableInfo, *, solo: bool) -> list[Line]:
    title = rules_title(table.rules)
    heading = (
        tr("Rules: {rules}", rules=title)
        if solo
        else tr("Table {code}: {rules}", code=table.code, rules=title)
    )
    lines = [Line(heading, tone="strong")]
    for seat, player in enumerate(table.players):
        notes = seat_notes(table, seat, solo=solo)
        lines.append(Line(f"  {seat + 1}. ", with_notes(player.name, notes)))
    for group, people in unseated_groups(table).items():
        if people:
            lines.append(Line(group_of(group, starmap(with_notes, people.items()))))
    if table.last_hand and table.state == "playing":
        lines.append(Line(tr("The host has called last hand."), tone="notice"))
    shown = [name for name, setting in SETTINGS.items() if setting.in_solo or not solo]
    settings = with_commas(describe_setting(table, name) for name in shown)
    return [*lines, Line(tr("Settings: {settings}", settings=settings))]


def describe_changes(
    before: TableInfo, table: TableInfo, *, as_typed: bool = True
) -> Iterator[Line]:
    """What the server's notices leave untold. Options are named only `as_typed`, for `set`."""
    if before.rules != table.rules:
        describe = _describe_new_rules if as_typed else _describe_new_game
        yield from describe(before.rules, table.rules, len(table.players))
    for name, setting in SETTINGS.items():
        if getattr(before, name) != getattr(table, name):
            change = with_notes(describe_setting(table, name), [setting.meaning])
            if not as_typed:
                value = setting.control.name(setting.spell(getattr(table, name)))
                change = with_notes(setting.control.label, [value])
            yield Line(tr("Setting changed: {change}.", change=change), tone="notice")
    were, are = ([player.name for player in each.players] for each in (before, table))
    if were != are and sorted(were) == sorted(are):
        names = PlayerNames.at(table)
        seats = with_commas(join(" ", [seat + 1, names.of(seat)]) for seat in names.seats)
        yield Line(tr("New seating: {seats}.", seats=seats), tone="notice")
    yield from describe_new_place(before, table)


def describe_new_host(table: TableInfo, host: int) -> Line:
    if table.acting_for and host == table.seat:
        return Line(tr("You act as the host for {host}.", host=table.acting_for))
    if table.acting_for:
        return Line(
            tr(
                "{name} acts as the host for {host}.",
                name=table.players[host].name,
                host=table.acting_for,
            )
        )
    if host == table.seat:
        return Line(tr("You are now the host."))
    return Line(tr("{name} is now the host.", name=PlayerNames.at(table).of(host)))


def describe_chat(table: TableInfo | None, chat: Chat) -> Line:
    if table is None or chat.seat is None or chat.seat not in range(len(table.players)):
        return _said(with_notes(chat.name, [tr("watching", context="note")]), chat.text)
    return _said(PlayerNames.at(table).of(chat.seat), chat.text)


def describe_earlier_chat(chat: EarlierChat) -> list[Line]:
    """By name alone, since the seats may have changed."""
    # Translators: A note on a line of chat from before the reader came.
    earlier = [tr("earlier", context="note")]
    return [_said(with_notes(line.name, earlier), line.text) for line in chat.lines]


def _said(speaker: str, text: str) -> Line:
    # Translators: What the player typed follows.
    return Line(tr("{name}: ", name=speaker), said=text, tone="chat")


def describe_listing(listing: Listing) -> str:
    table = with_commas([listing.title or listing.preset, listing_state(listing)])
    return tr("{group}: {names}", group=table, names=with_commas(listing.players))


def listing_state(listing: Listing) -> str:
    taken = len(listing.players)
    if listing.open:
        state: str = tr(
            "open, {taken} of {count} seat taken",
            "open, {taken} of {count} seats taken",
            taken=taken,
            count=listing.seats,
        )
    elif listing.state == "playing":
        state = tr("playing", context="table")
        if not listing.present:
            state = with_commas([state, tr("everyone is away")])
    else:
        state = tr("full", context="table") if taken >= listing.seats else tr("everyone is away")
    if listing.waiting:
        return with_commas([state, tr("{count} in line", "{count} in line", count=listing.waiting)])
    return state


def _describe_new_rules(before: Rules, rules: Rules, players: int) -> Iterator[Line]:
    """What went and what came. Another game is introduced whole."""
    if before.preset == rules.preset:
        changes = with_commas(changed_options(before, rules))
        yield Line(tr("Rules changed: {options}.", options=changes), tone="notice")
        news = rule_changes(before, rules, players)
        yield from [Line(join(" ", news))] if news else ()
    else:
        yield Line(tr("The rules are now {rules}.", rules=rules_title(rules)), tone="notice")
        lost = [
            f"{name} {spell_option(before, name)}"
            for name in options_to_name(before)
            if getattr(before, name) != getattr(rules, name)
        ]
        if lost:
            yield Line(tr("The earlier changes are gone: {options}.", options=with_commas(lost)))
        yield from [Line(brief)] if (brief := rules_in_brief(rules)) else ()
        yield from (Line(row.sentence) for row in card_rules(rules))
    yield from describe_remarks(rules, known=remarks(before))


def _describe_new_game(before: Rules, rules: Rules, players: int) -> Iterator[Line]:
    """For a reader who can see the rules, and never types an option."""
    if before.preset == rules.preset:
        news = rule_changes(before, rules, players)
        yield Line(join(" ", news) or tr("The rules have changed."), tone="notice")
    else:
        yield Line(tr("The game is now {game}.", game=title_of(rules)), tone="notice")


def describe_remarks(rules: Rules, known: Collection[str] = ()) -> list[Line]:
    return [
        Line(tr("Note: {remark}.", remark=text), tone="problem")
        for text in remarks(rules)
        if text not in known
    ]


def seat_notes(table: TableInfo, seat: int, *, solo: bool = False) -> list[str]:
    player = table.players[seat]
    is_host = player.name == table.acting_for if table.acting_for else seat == table.host
    bot_plays = player.bot is not None and (table.state == "playing" or not player.owned)
    notes: dict[str, bool] = {
        tr("you", context="note"): seat == table.seat,
        tr("host", context="note"): is_host and not solo,
        tr("acting host", context="note"): seat == table.host and not is_host,
        tr("your partner", context="note"): is_partner(table, seat),
        # Translators: This player has left the table.
        tr("left", context="note"): player.left,
        # Translators: This player has gone out or been knocked out, and the others play on.
        tr("out", context="note"): player.out,
        tr("away", context="note"): player.is_away,
        tr("ready", context="note"): player.intent == "ready",
        tr("sitting out", context="note"): player.intent == "sitting_out",
    }
    if bot_plays:
        level = level_name(player.bot or "")
        if player.owned:
            notes[tr("{level} bot standing in", level=level)] = True
        else:
            # Translators: {level} is "easy" or "expert".
            notes[tr("{level} bot", level=level)] = True
    return list(filter(notes.get, notes))


def describe_setting(table: TableInfo, name: str) -> str:
    """Its name as it is typed, and its value in the reader's words: "clock 30s"."""
    setting = SETTINGS[name]
    return join(" ", [setting.word, setting.describe(getattr(table, name))])
