"""A finished tournament, where its files go, and its results as text, JSON and CSV."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from eights_arena.matches.schedule import Schedule
from eights_arena.matches.trials import Broken
from eights_arena.results.statistics import Estimate
from eights_arena.tournament.progress_file import MatchResult, SampleKind
from eights_arena.tournament.ranking import Rank
from eights_protocol.game.rules.parsing import rules_title
from eights_protocol.text import listed
from eights_text.layout import aligned

# Every path here also serves as a link on the page.
PAGE_FILE = "index.html"
JSON_FILE = "results.json"
CSV_FILE = "crosstable.csv"
MATCHES_FILE = "matches.csv"
LOG_FOLDER = "logs"
RECORD_FOLDER = "records"

# Windows reserves some names for devices, and it and macOS ignore case.
_SAFE_AS_IT_IS = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)\b)[a-z0-9][a-z0-9._-]{0,59}")

# In many countries a spreadsheet also begins a cell after a semicolon.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-=+@＝＋－＠])""")
_CSV_FIGURES = "rating rating_low rating_high best_place worst_place win_rate forfeits"


@dataclass(frozen=True)
class RankedBot:
    number: int  # By which other bots' ranks name it.
    name: str
    rank: Rank
    matches: int
    forfeits: dict[str, int]  # How many, by reason, the commonest first.
    forfeit_report: str  # Of one of them.
    samples: list[SampleKind]


class MatchRow(NamedTuple):
    table: int
    deal: int  # Like `table`, it counts from 1.
    names: list[str]  # By seat.
    result: MatchResult  # Only its lineup is known if 2.0.0 played it.


@dataclass(frozen=True)
class Results:
    template: Schedule  # It has the rules, seats and limits of every table.
    tables: int
    matches_per_table: int
    bots: list[RankedBot]  # The best first.
    broken: list[Broken]
    rows: Callable[[], Iterator[MatchRow]]
    confined: bool  # Whether the entries were, in every match.

    @property
    def mixed(self) -> bool:
        """Whether a table has more than a pair of bots."""
        return len(self.template.entrants) > 2

    @property
    def matches(self) -> int:
        return self.tables * self.matches_per_table


def log_path(name: str) -> str:
    """
    >>> log_path("ada.py"), log_path("../Ada?.py")[:12]
    ('logs/ada.py.log', 'logs/ada-py-')
    >>> log_path("Zoë Mu\\u0308ller")[:16]
    'logs/zoe-muller-'
    """
    return f"{LOG_FOLDER}/{_stem(name)}.log"


def record_path(name: str, kind: str) -> str:
    return f"{RECORD_FOLDER}/{_stem(name)}-{kind}.json"


def _stem(name: str) -> str:
    if _SAFE_AS_IT_IS.fullmatch(name):
        return name
    letters = (c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
    words = re.findall("[a-z0-9]+", "".join(letters).lower()[:50])
    return "-".join([*words, sha256(name.encode()).hexdigest()[:8]])


def introduction(results: Results) -> str:
    each = f"each of {results.tables:,} mixed tables" if results.tables > 1 else "one mixed table"
    return (
        f"{len(results.bots)} bots played {results.matches:,} matches of "
        f"{rules_title(results.template.rules)} at {results.template.players} seats, "
        f"{results.matches_per_table:,} for {each if results.mixed else 'each pair'}."
    )


def contestants(results: Results, house_bots: Collection[str]) -> dict[int, RankedBot]:
    """By number, the bots that compete, with their places among themselves.

    House bots are only landmarks, unless there is no contest without them.
    """
    entries = [bot for bot in results.bots if bot.name not in house_bots]
    if len(entries) < 2:
        return {bot.number: bot for bot in results.bots}

    def placed(rank: Rank) -> Rank:
        ahead = {bot.number for bot in entries if bot.rank.place < rank.place}
        level = [bot.number for bot in entries if bot.number in rank.level_with]
        best = 1 + len(ahead.difference(level))
        worst = best + len(level)
        return replace(
            rank, place=1 + len(ahead), best_place=best, worst_place=worst, level_with=level
        )

    return {bot.number: replace(bot, rank=placed(bot.rank)) for bot in entries}


def places(contestant: RankedBot | None) -> tuple[str, str]:
    """Its place and its possible places."""
    if not contestant:
        return "", ""
    best, worst = contestant.rank.best_place, contestant.rank.worst_place
    return str(contestant.rank.place), str(best) if best == worst else f"{best} to {worst}"


def conclusion(bots: list[RankedBot]) -> list[str]:
    """Which of the contestants won, and how much of the order may be luck."""
    first = bots[0]
    if len(tied := [bot.name for bot in bots if bot.rank.place == 1]) > 1:
        top = f"{listed(tied) if len(tied) <= 3 else f'{len(tied)} bots'} share first place."
    elif rivals := [bot.name for bot in bots if bot.number in first.rank.level_with]:
        whom = " or ".join(rivals) if len(rivals) <= 3 else f"any of {len(rivals)} others"
        top = f"{first.name} is first, but that may be luck: {whom} could be as good."
    else:
        top = f"{first.name} is first, by more than luck."
    if any(bot.rank.level_with for bot in bots):
        return [top, "More matches would narrow the possible places."]
    return [top, "Every other place is clear too."]


def as_text(results: Results, house_bots: Collection[str]) -> str:
    placed = contestants(results, house_bots)
    headings = "place", "bot", "rating", "95% range", "won", "possible places", "forfeits"
    rows = [
        (
            place,
            bot.name if place else f"{bot.name} (house bot)",
            f"{bot.rank.rating.value:.0f}",
            f"{bot.rank.rating.low:.0f} to {bot.rank.rating.high:.0f}",
            f"{bot.rank.wins.value:.1%}",
            possible,
            f"{sum(bot.forfeits.values()):,}",
        )
        for bot in results.bots
        for place, possible in [places(placed.get(bot.number))]
    ]
    broken = [f"{bot.name} did not play: {bot.reason}" for bot in results.broken]
    table = [line.text for line in aligned([headings, *rows], "><>", gap=3)]
    parts = [introduction(results)], table, conclusion(list(placed.values())), broken
    return "\n\n".join("\n".join(part) for part in parts if part)


def as_json(results: Results) -> str:
    fields = {
        "rules": results.template.rules.as_options(),
        "seats": results.template.players,
        "mixed": results.mixed,
        "confined": results.confined,
        "limits": asdict(results.template.limits),
        "matches": results.matches,
        "tables": results.tables,
        "matches_per_pair": None if results.mixed else results.matches_per_table,
        "bots": [_bot_fields(results, bot) for bot in results.bots],
        "crosstable": [_row(results, bot) for bot in results.bots],
        "broken": [asdict(bot) | {"log": log_path(bot.name)} for bot in results.broken],
    }
    return json.dumps(fields, indent=1) + "\n"


def crosstable_rows(results: Results) -> Iterator[list[object]]:
    between = [*_CSV_FIGURES.split(), *(bot.name for bot in results.bots)]
    yield ["place", "name", *between, "problem"]
    for bot in results.bots:
        rank, forfeits = bot.rank, sum(bot.forfeits.values())
        rating = [round(rank.rating.value, 1), *_bounds(rank.rating, 1)]
        others = rank.best_place, rank.worst_place, round(rank.wins.value, 4), forfeits
        yield [rank.place, bot.name, *rating, *others, *_row(results, bot), ""]
    for broken in results.broken:
        yield ["", broken.name, *[""] * len(between), broken.reason]


def match_rows(results: Results) -> Iterator[list[object]]:
    seats = range(1, results.template.players + 1)
    by_seat = (f"{heading}_{seat}" for heading in ("seat", "score") for seat in seats)
    yield ["match", "table", "deal", *by_seat, "winner", "forfeit", "reason"]
    for number, (table, deal, names, result) in enumerate(results.rows(), 1):
        winners = " & ".join(dict.fromkeys(names[seat] for seat in result.winners))
        forfeit = (names[result.forfeit[0]], result.forfeit[1]) if result.forfeit else ("", "")
        yield [
            number,
            table,
            deal,
            *names,
            *(result.scores or [""] * len(seats)),
            winners,
            *forfeit,
        ]


def as_cell(value: object) -> object:
    """A spreadsheet would run a name such as =1+1, but takes an apostrophe to mean text.

    >>> as_cell("=1+1"), as_cell("a;@b"), as_cell("a-b"), as_cell(-5)
    ("'=1+1", "a;'@b", 'a-b', -5)
    """
    return _FORMULA_START.sub(r"\1'", value) if isinstance(value, str) else value


def _bot_fields(results: Results, bot: RankedBot) -> dict[str, object]:
    rank = bot.rank
    return {
        "name": bot.name,
        "place": rank.place,
        "possible_places": [rank.best_place, rank.worst_place],
        "not_told_apart_from": [o.name for o in results.bots if o.number in rank.level_with],
        "rating": round(rank.rating.value, 1),
        "rating_interval": _bounds(rank.rating, 1),
        "win_rate": round(rank.wins.value, 4),
        "interval": _bounds(rank.wins, 4),
        "matches": bot.matches,
        "forfeits": sum(bot.forfeits.values()),
        "forfeit_reasons": bot.forfeits,
        "log": log_path(bot.name),
        "records": {kind: record_path(bot.name, kind) for kind in bot.samples},
    }


def _row(results: Results, bot: RankedBot) -> list[float | None]:
    shares = (bot.rank.against.get(other.number) for other in results.bots)
    return [round(share.value, 4) if share else None for share in shares]


def _bounds(estimate: Estimate, digits: int) -> list[float]:
    return [round(estimate.low, digits), round(estimate.high, digits)]
