"""A report as text for people, and as JSON for programs."""

from math import isfinite

from msgspec import structs

from eights_protocol.game.options import CHOICES, spell_option
from eights_protocol.game.rules import PRESETS, Rules
from eights_server.arena.intervals import Estimate
from eights_server.arena.plan import Plan
from eights_server.arena.report import Difference, Report, Standing


def as_text(report: Report) -> str:
    heading = ("bot", "matches won", "hands won", "points a hand", "ms a move")
    ranked = sorted(report.bots, key=lambda bot: -bot.wins.value)
    rows = [heading, *(row for bot in ranked for row in _rows(bot))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = [
        "   ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    ]
    verdicts = [_verdict(report, difference) for difference in report.differences]
    return "\n".join([*_introduction(report.plan), "", *table, "", *verdicts])


def as_json(report: Report) -> dict[str, object]:
    plan = report.plan
    return {
        "rules": structs.asdict(plan.rules),
        "seats": plan.players,
        "seed": plan.seed,
        "matches": plan.total_matches,
        "deals": plan.deals,
        "bots": [
            {
                "name": entrant.name,
                "matches": bot.matches,
                "forfeits": bot.forfeits,
                "win_rate": bot.wins.value,
                "interval": _bounds(bot.wins),
                "hand_win_rate": bot.hand_wins.value,
                "hand_win_interval": _bounds(bot.hand_wins),
                "points_per_hand": bot.points.value,
                "points_interval": _bounds(bot.points),
                "seconds_per_move": bot.seconds.value,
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


def _introduction(plan: Plan) -> list[str]:
    lines = [
        f"{plan.total_matches:,} matches of {_describe_rules(plan.rules)}, "
        f"{plan.players} seats, seed {plan.seed}. Ranges are 95% intervals."
    ]
    if plan.total_matches != plan.matches:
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


def _describe_rules(rules: Rules) -> str:
    preset = PRESETS[rules.preset]
    changed = [name for name in CHOICES if getattr(rules, name) != getattr(preset, name)]
    return " ".join([rules.preset, *(f"{name}={spell_option(rules, name)}" for name in changed)])


def _rows(bot: Standing) -> list[tuple[str, ...]]:
    """Figures above and intervals below, which fits 80 columns."""
    time_format = ".3f" if bot.seconds.value < 0.001 else ".1f"
    cells = [
        _cell(bot.wins, ".1%"),
        _cell(bot.hand_wins, ".1%"),
        _cell(bot.points, ".1f"),
        _cell(bot.seconds, time_format, scale=1_000),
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
    gap = f"by {lead:.1%} of matches ({low:.1%} to {high:.1%})"
    if pair.real:
        return f"{ahead} beats {behind} {gap}: the difference is real."
    standing = "leads" if lead else "is level with"
    return f"{ahead} {standing} {behind} {gap}: that could be luck."
