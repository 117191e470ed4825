"""Counts a finished match in the standings: a credit for each player, their totals and ratings."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct, structs

from eights_protocol.messages.replies import house_bots_name
from eights_server.storage.archive import NUMBERED_MATCHES, sound_result
from eights_server.storage.formats import Credit, MatchResult
from eights_server.storage.standings import players
from eights_server.storage.standings.ratings import Skill, rate

_PLACES = {"won": 0, "lost": 1, "forfeited": 2}
_PRECEDENCE = ("lost", "won", "forfeited")  # For a merged player with two results in one match.


class NumberedMatch(NamedTuple):
    number: int
    finished_at: float
    result: MatchResult
    has_partners: bool
    is_solo: bool


class CreditRow(NamedTuple):
    player: int
    finished_at: float
    number: int
    played: int  # House bots of one level can hold several seats.
    won: int
    won_over_people: int


class Totals(Struct):
    played: int = 0
    won: int = 0
    played_people: int = 0
    skill: Skill = Skill()


class _Part(NamedTuple):
    seat: int
    outcome: str


class Lineup(NamedTuple):
    """Those whom a match counts for, by their ids."""

    people: dict[int, _Part]  # And scripts.
    house_bots: dict[int, list[bool]]  # Whether each of their seats won.


def numbered_match(database: sqlite3.Connection, number: int) -> NumberedMatch | None:
    """None if it is damaged."""
    finished_at, written, has_partners, is_solo = database.execute(
        "SELECT finished_at, CAST(result AS BLOB), "
        "iif(json_valid(start), json_extract(start, '$.rules.partners'), 0) IS 1, "
        f"solo_match_id IS NOT NULL FROM {NUMBERED_MATCHES} WHERE number = ?",
        (number,),
    ).fetchone() or (0, None, False, False)
    result = sound_result(written)
    return NumberedMatch(number, finished_at, result, has_partners, is_solo) if result else None


def add_ended_match(database: sqlite3.Connection, match_id: int, finished_at: float) -> None:
    """Number and count a server's match, within the transaction that stores its result."""
    number = database.execute(
        "INSERT INTO history (finished_at, match_id) VALUES (?, ?)", (finished_at, match_id)
    ).lastrowid
    if number and (match := numbered_match(database, number)):
        credits = [_under_latest_name(database, credit) for credit in match.result.credited()]
        result = structs.replace(match.result, credits=credits)
        add_matches(database, [match._replace(result=result)])


def add_matches(database: sqlite3.Connection, matches: Iterable[NumberedMatch]) -> None:
    """Within the caller's transaction. Each player's row is read once and written once."""
    latest: dict[str, tuple[str, int]] = {}  # By key: the name last played under, and the id.
    totals: dict[int, Totals] = {}

    def identify(key: str, name: str) -> int:
        if key not in latest or latest[key][0] != name:
            player = players.register(database, key, name)
            latest[key] = name, player
            if player not in totals:
                totals[player] = _stored_totals(database, player)
        return latest[key][1]

    credits = (
        credit
        for match in matches
        for credit in count_match(match, line_up(match, identify), totals)
    )
    database.executemany("INSERT INTO credits VALUES (?, ?, ?, ?, ?, ?)", credits)
    store_totals(database, totals)


def store_totals(database: sqlite3.Connection, totals: Mapping[int, Totals]) -> None:
    database.executemany(
        "UPDATE players SET played = ?, won = ?, played_people = ?, mu = ?, sigma = ? WHERE id = ?",
        ((t.played, t.won, t.played_people, *t.skill, player) for player, t in totals.items()),
    )


def line_up(match: NumberedMatch, identify: Callable[[str, str], int]) -> Lineup:
    """`identify` gives the id for a key and the name that it played under."""
    result, lineup = match.result, Lineup({}, {})
    for key, name, part in credited_people(match):
        player = identify(key, name)
        earlier = lineup.people.get(player)
        if not earlier or _PRECEDENCE.index(part.outcome) > _PRECEDENCE.index(earlier.outcome):
            lineup.people[player] = part
    for seat, level in enumerate(result.bots):
        if level and result.has_result:
            player = identify(players.HOUSE_BOTS + level, house_bots_name(level))
            lineup.house_bots.setdefault(player, []).append(seat in result.winners)
    return lineup


def count_match(
    match: NumberedMatch, lineup: Lineup, totals: Mapping[int, Totals]
) -> list[CreditRow]:
    """Adds the match to `totals`."""
    opposed = {
        part.seat % 2 if match.has_partners else part.seat for part in lineup.people.values()
    }
    has_rivals = len(opposed) > 1
    when, credits = (match.finished_at, match.number), []
    for player, part in lineup.people.items():
        has_won = part.outcome == "won"
        credits.append(CreditRow(player, *when, 1, int(has_won), int(has_won and has_rivals)))
        totals[player].played_people += has_rivals
    for player, wins in lineup.house_bots.items():
        credits.append(CreditRow(player, *when, len(wins), sum(wins), 0))
    for credit in credits:
        totals[credit.player].played += credit.played
        totals[credit.player].won += credit.won
    outcomes = {part.outcome for part in lineup.people.values()}
    if outcomes == {"forfeited"} and match.result.had_rivals:
        for player in lineup.people:  # As 2.0.0 rated them, with nobody left to lose to.
            skill = totals[player].skill
            [[totals[player].skill], _] = rate([[skill], [skill]], [1, 0])
    elif has_rivals:
        _rate_people(lineup.people, totals, has_partners=match.has_partners)
    return credits


def _under_latest_name(database: sqlite3.Connection, credit: Credit) -> Credit:
    """Someone who left the match may have changed their name since."""
    if credit.is_unseated and (name := players.latest_name(database, credit.key)):
        return structs.replace(credit, name=name)
    return credit


def _stored_totals(database: sqlite3.Connection, player: int) -> Totals:
    [[played, won, played_people, *skill]] = database.execute(
        "SELECT played, won, played_people, mu, sigma FROM players WHERE id = ?", (player,)
    )
    return Totals(played, won, played_people, Skill(*skill))


def credited_people(match: NumberedMatch) -> Iterator[tuple[str, str, _Part]]:
    """Each one's key in the standings, name and part.

    Schema 1 has no keys, and a solo game's key lasts no longer than that game.
    """
    for credit in match.result.credited():
        is_by_name = match.is_solo or not credit.key
        key = players.BY_NAME + credit.name.casefold() if is_by_name else credit.key
        yield key, credit.name, _Part(credit.seat, credit.outcome)


def _rate_people(
    people: Mapping[int, _Part], totals: Mapping[int, Totals], *, has_partners: bool
) -> None:
    """Partners are rated together only if their results agree: one may have walked out."""
    together: defaultdict[tuple[int, str], list[Totals]] = defaultdict(list)
    for player, (seat, outcome) in people.items():
        together[seat % 2 if has_partners else player, outcome].append(totals[player])
    # Seats can change hands, so more than two may have played for one side.
    sides = [
        (members[first : first + 2], _PLACES[outcome])
        for (_, outcome), members in together.items()
        for first in range(0, len(members), 2)
    ]
    rated = rate([[t.skill for t in side] for side, _ in sides], [place for _, place in sides])
    for (side, _), skills in zip(sides, rated, strict=True):
        for member, skill in zip(side, skills, strict=True):
            member.skill = skill
