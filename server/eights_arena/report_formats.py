"""A report as text for people, and as JSON for programs."""

from io import StringIO
from math import isfinite

from eights_arena.confidence_intervals import Estimate
from eights_arena.report import Difference, Report, Standing
from eights_protocol.game.rules_as_text import rules_title

_NO_FIGURE = ("-", "")
_NO_WRAPPING = 100_000  # A width that no table reaches, so that no name is cut or folded.


def as_text(report: Report) -> str:
    if not report.deals:
        return f"Interrupted before a whole deal was played, with seed {report.schedule.seed}."
    verdicts = [_verdict(report, difference) for difference in report.differences]
    return "\n".join([*_introduction(report), "", *_table(report), "", *verdicts])


def as_json(report: Report) -> dict[str, object]:
    schedule = report.schedule
    return {
        "rules": schedule.rules.as_options(),
        "seats": schedule.players,
        "seed": schedule.seed,
        "matches": report.matches,
        "deals": report.deals,
        "interrupted": report.interrupted,
        "bots": [
            {
                "name": entrant.name,
                "matches": bot.matches,
                "forfeits": bot.forfeits,
                "win_rate": bot.wins.value if bot.matches else None,
                "interval": _bounds(bot.wins),
                "hand_win_rate": bot.hand_wins.value if bot.hands else None,
                "hand_win_interval": _bounds(bot.hand_wins) if bot.hands else None,
                "points_per_hand": bot.points.value if bot.hands else None,
                "points_interval": _bounds(bot.points),
                "seconds_per_move": bot.seconds.value if bot.moves else None,
                "seconds_interval": _bounds(bot.seconds),
            }
            for entrant, bot in zip(schedule.entrants, report.bots, strict=True)
        ],
        "differences": [
            {
                "bots": [pair.first, pair.second],
                "lead": pair.lead.value,
                "interval": _bounds(pair.lead),
                "real": pair.real,
            }
            for pair in report.differences
        ],
    }


def _bounds(estimate: Estimate) -> list[float] | None:
    return [estimate.low, estimate.high] if isfinite(estimate.high) else None


def _introduction(report: Report) -> list[str]:
    schedule = report.schedule
    lines = [
        f"{report.matches:,} matches of {rules_title(schedule.rules)}, "
        f"{schedule.players} seats, seed {schedule.seed}. Ranges are 95% intervals."
    ]
    if report.interrupted:
        lines.append(f"Interrupted: {schedule.total_matches:,} were planned.")
    elif schedule.total_matches != schedule.matches:
        lines.append(
            f"Rounded up from {schedule.matches:,}: a deal is {schedule.matches_per_deal} matches."
        )
    if len(schedule.entrants) > schedule.players:
        lines.append("A round robin: every choice of bots plays every deal.")
    if schedule.hand_limit:
        lines.append(f"Each endless match was stopped after {schedule.hand_limit} hands.")
    if schedule.rules.lowest_wins:
        lines.append("Points are penalties, so fewer are better.")
    if schedule.rules.has_levels:
        lines.append("A match is one hand, and its points are the times that a seat went out.")
    return lines


def _table(report: Report) -> list[str]:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings = ("matches won", "hands won", "points a hand", "ms a move")
    columns = [Column(heading, justify="right") for heading in headings]
    table = Table("bot", *columns, box=None, padding=(0, 0, 0, 3), pad_edge=False)
    for bot in sorted(report.bots, key=lambda bot: -bot.wins.value):
        for row in _rows(bot):
            table.add_row(*map(Text, row))  # As Text, a name such as [red].py is not markup.
    text = StringIO()
    Console(file=text, width=_NO_WRAPPING, color_system=None, force_jupyter=False).print(table)
    return [line.rstrip() for line in text.getvalue().splitlines()]


def _rows(bot: Standing) -> list[tuple[str, ...]]:
    """Figures above and intervals below, which fits 80 columns."""
    time_format = ".3f" if bot.seconds.value < 0.001 else ".1f"
    cells = [
        _cell(bot.wins, ".1%"),
        _cell(bot.hand_wins, ".1%") if bot.hands else _NO_FIGURE,
        _cell(bot.points, ".1f") if bot.hands else _NO_FIGURE,
        _cell(bot.seconds, time_format, scale=1_000) if bot.moves else _NO_FIGURE,
    ]
    figures, intervals = zip(*cells, strict=True)
    return [(bot.name, *figures), ("", *intervals)]


def _cell(estimate: Estimate, spec: str, scale: float = 1) -> tuple[str, str]:
    value, low, high = (
        format(scale * figure, spec) for figure in (estimate.value, estimate.low, estimate.high)
    )
    return value, f"{low.removesuffix('%')}-{high}" if isfinite(estimate.high) else "too few"


def _verdict(report: Report, pair: Difference) -> str:
    ahead, behind = report.bots[pair.first].name, report.bots[pair.second].name
    lead, low, high = pair.lead.value, pair.lead.low, pair.lead.high
    if lead < 0:
        ahead, behind, lead, low, high = behind, ahead, -lead, -high, -low
    gap, interval = f"{lead:.1%}", f"{low:.1%} to {high:.1%}"
    if pair.real:
        return f"{ahead} beats {behind} by {gap} of matches ({interval}): the difference is real."
    if gap == "0.0%":
        return f"{ahead} and {behind} are level: the gap could be anything from {interval}."
    return f"{ahead} leads {behind} by {gap} of matches ({interval}): that could be luck."
