"""A report as text for people, and as JSON for programs."""

from math import isfinite

from msgspec import structs

from eights_arena.intervals import Estimate
from eights_arena.report import Difference, Report, Standing
from eights_protocol.game.options import rules_title

_NO_FIGURE = ("-", "")


def as_text(report: Report) -> str:
    if not report.deals:
        return f"Interrupted before a whole deal was played, with seed {report.plan.seed}."
    heading = ("bot", "matches won", "hands won", "points a hand", "ms a move")
    ranked = sorted(report.bots, key=lambda bot: -bot.wins.value)
    rows = [heading, *(row for bot in ranked for row in _rows(bot))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = [
        "   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    ]
    verdicts = [_verdict(report, difference) for difference in report.differences]
    return "\n".join([*_introduction(report), "", *table, "", *verdicts])


def as_json(report: Report) -> dict[str, object]:
    plan = report.plan
    return {
        "rules": structs.asdict(plan.rules),
        "seats": plan.players,
        "seed": plan.seed,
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
            for entrant, bot in zip(plan.entrants, report.bots, strict=True)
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
    plan = report.plan
    lines = [
        f"{report.matches:,} matches of {rules_title(plan.rules)}, "
        f"{plan.players} seats, seed {plan.seed}. Ranges are 95% intervals."
    ]
    if report.interrupted:
        lines.append(f"Interrupted: {plan.total_matches:,} were planned.")
    elif plan.total_matches != plan.matches:
        lines.append(
            f"Rounded up from {plan.matches:,}: a deal is {plan.matches_per_deal} matches."
        )
    if len(plan.entrants) > plan.players:
        lines.append("A round robin: every choice of bots plays every deal.")
    if plan.hand_limit:
        lines.append(f"Each endless match was stopped after {plan.hand_limit} hands.")
    if plan.rules.scoring == "penalty":
        lines.append("Points are penalties, so fewer are better.")
    return lines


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
