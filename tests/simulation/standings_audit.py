"""Works each match's standings out again by the four sentences, and compares.

It shares nothing with the server's own reckoning. It reads only the match's record, and who owned
each seat whenever the table was stored.
"""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from itertools import pairwise
from math import inf
from typing import NamedTuple

from eights_protocol.game.events import Drew, HandOver, Passed, Played, WentOut
from eights_protocol.game.rules.parsing import read_rules
from eights_server.storage import archive
from tests.support.replays import replay

# As a trigger, it is undone with whatever a crash or a full disk undoes.
KEEP_SEATINGS = """
    CREATE TABLE IF NOT EXISTS seatings (match_id INTEGER, state TEXT);
    CREATE TABLE IF NOT EXISTS first_after_end (match_id INTEGER PRIMARY KEY, state TEXT);
    CREATE TRIGGER IF NOT EXISTS keep_seatings AFTER INSERT ON tables BEGIN
        INSERT INTO seatings SELECT id, new.state FROM matches
        WHERE id = json_extract(new.state, '$.match_id') AND result IS NULL;
        INSERT INTO first_after_end SELECT id, new.state FROM matches
        WHERE id = json_extract(new.state, '$.match_id') AND result IS NOT NULL
        AND id NOT IN (SELECT match_id FROM first_after_end);
    END;
"""


class Seating(NamedTuple):
    hands: int  # Finished by then.
    owners: list  # Each by the key of the device to which their seat passed last.
    devices: list  # The keys as they were.
    barred: set
    is_last_hand: bool
    out: set  # The seats that have no more to play.


def audit_standings(path, abandoned, contested):
    """The ids of the matches that nobody came back to, and that someone asked to take over."""
    with closing(sqlite3.connect(path)) as database:
        for [match_id] in database.execute("SELECT id FROM matches").fetchall():
            _, result = archive.start_and_result(database, match_id)
            record = archive.record(database, match_id)
            seatings = seatings_of(database, match_id, record)
            assert all(any(each.owners) for each in seatings), "house bots played on alone"
            is_taken_over = match_id in contested and result.stop_reason == "abandoned"
            is_void = match_id in abandoned or is_taken_over
            expected = {} if is_void else expected_outcomes(record, seatings)
            if result.stop_reason == "house_bots":
                for key in barred_at_the_end(database, match_id):
                    expected.pop(key, None)
            outcomes = {credit.key: credit.outcome for credit in result.credits}
            assert len(outcomes) == len(result.credits), "a match counts twice for someone"
            assert outcomes == expected, f"match {match_id} breaks the four sentences"
            is_named = result.stopped and not is_void and result.stop_reason != "house_bots"
            assert bool(result.stopped_by) == is_named, "the history does not say who stopped it"
            audit_last_hand(result, seatings)


def barred_at_the_end(database, match_id):
    """A removal that leaves only house bots ends the match, so it is stored after the result."""
    [[text]] = database.execute("SELECT state FROM first_after_end WHERE match_id = ?", (match_id,))
    return barred_from(json.loads(text))


def barred_from(table):
    return {each["key"] for each in table["barring"].get("barred", ())}


def exits(database, match_id, record):
    """Each seat that went out, with the `seq` from which and until which, and how finally."""
    seqs = database.execute("SELECT seq FROM hands WHERE match_id = ? ORDER BY number", (match_id,))
    last_hand = read_rules(record.rules).most_hands
    for number, ([dealt], hand) in enumerate(
        zip(seqs.fetchall(), replay(record).hands, strict=False), 1
    ):
        seq = dealt
        for event in hand.events:
            seq += isinstance(event, Played | Drew | Passed)
            if isinstance(event, WentOut):
                yield event.seat, seq, dealt + len(hand.turns), number == last_hand
            elif isinstance(event, HandOver):
                yield from ((seat, seq, inf, True) for seat in event.scores.knocked_out())


def seatings_of(database, match_id, record):
    seatings, seats_before, gone = [], [], list(exits(database, match_id, record))
    for [text] in database.execute("SELECT state FROM seatings WHERE match_id = ?", (match_id,)):
        table = json.loads(text)
        latest, is_called = table["latest_finished"], table["last_hand_caller"] is not None
        devices = [seat["owner"] for seat in table["seats"]]
        in_line = {waiter["key"] for waiter in table["line"]}
        for before, device in zip(seats_before, devices, strict=False):
            former = before["owner"]
            # Whoever's seat is given away goes into the line, and a former device does not.
            if former and device and device == before["heir"] and former not in in_line:
                for each in seatings:
                    each.owners[:] = [device if key == former else key for key in each.owners]
        seats_before = table["seats"]
        seatings.append(
            Seating(
                latest["number"] if latest and latest["match_id"] == match_id else 0,
                list(devices),
                devices,
                barred_from(table),
                is_called,
                {
                    seat
                    for seat, since, until, is_final in gone
                    if since <= table["seq"] < until and (is_final or is_called)
                },
            )
        )
    return seatings


def audit_last_hand(result, seatings):
    latest_by_hand = {each.hands: each for each in seatings}
    for hands, seating in latest_by_hand.items():
        assert not seating.is_last_hand or result.hands <= hands + 1, "a last hand was not last"
    if result.stop_reason == "last_hand":
        assert (seatings[-1].is_last_hand, result.hands) == (True, seatings[-1].hands + 1)


def expected_outcomes(record, seatings):
    match = replay(record)
    if record.stopped and not any((*match.sheet.totals, *match.sheet.hands_won)):
        return {}
    finished = sum(bool(hand.winners or hand.blocked) for hand in match.hands)
    own, in_all = moves_made(record, match, seatings)
    held = {(key, seat) for each in seatings for seat, key in enumerate(each.owners) if key}
    outcomes = {}
    for key in {key for key, _ in held}:
        seats = {seat for holder, seat in held if holder == key}
        played = {seat for seat in seats if own[key, seat] >= in_all[seat] - own[key, seat]}
        answers_for = played | {seat for seat in seats if seatings[0].owners[seat] == key}
        if is_removed_for_good(key, seatings):
            continue
        has_walked_out = any(
            how == "left" and (finished if back is None else back) > went
            for how, went, back in absences_of(key, seatings)
        )
        if answers_for and has_walked_out:
            outcomes[key] = "lost"
        elif played & set(match.winners):
            outcomes[key] = "won"
        elif answers_for - set(match.winners):
            outcomes[key] = "lost"
    return outcomes


def is_removed_for_good(key, seatings):
    """The host may also remove someone who has given up their seat and come back to watch."""
    last_seated = max(index for index, each in enumerate(seatings) if key in each.owners)
    return any(key in each.barred for each in seatings[last_seated + 1 :])


def absences_of(key, seatings):
    """How they gave a seat up, and how many hands were finished then and when they sat again."""
    for index, (before, after) in enumerate(pairwise(seatings), 1):
        for seat, device in enumerate(before.devices):
            if before.owners[seat] == key and after.owners[seat] is None:
                back = next(
                    (each.hands for each in seatings[index:] if device in each.devices), None
                )
                how = "finished" if seat in after.out else "left"
                yield "removed" if device in after.barred else how, after.hands, back


def moves_made(record, match, seatings):
    """The moves that each player made in each seat, and all the moves of each seat."""
    own, in_all = Counter(), Counter()
    for before, hand in enumerate(match.hands):
        roles = ["bot" if level else "player" for level in record.bots]
        changes = {mover.move: mover.role for mover in hand.movers}
        for number, turn in enumerate(hand.turns, 1):
            seat = turn.seat
            roles[seat] = changes.get(number, roles[seat])
            in_all[seat] += 1
            if roles[seat] == "player":
                owners = [each.owners[seat] for each in seatings if each.hands <= before]
                own[[key for key in owners if key][-1], seat] += 1
    return own, in_all
