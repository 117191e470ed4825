"""A tournament's results as one HTML page, which needs no script and links to the sample matches.

Names and reasons come from the entrants, so every one of them goes through `escape`.
"""

from collections.abc import Iterable
from dataclasses import replace
from html import escape
from math import ceil, floor
from pathlib import Path

from eights_arena.matches.trials import Broken
from eights_arena.results.report import MAX_REASONS
from eights_arena.tournament.presentation import Presentation, SamplePages
from eights_arena.tournament.ranking import MEAN_RATING
from eights_arena.tournament.results import (
    CSV_FILE,
    JSON_FILE,
    MATCHES_FILE,
    RankedBot,
    Results,
    conclusion,
    contestants,
    introduction,
    log_path,
    places,
)
from eights_protocol.text import listed

MAX_AXIS_STEPS = 5
MOST_WINNERS_SHOWN = 3

_UNCONFINED = (
    " In some or all matches the entries were not confined, so they could have read each other's"
    " files or changed the results."
)
# U+FE0E keeps a phone from drawing a suit as an emoji.
_FAN = "".join(f"<i>8<b>{suit}\ufe0e</b></i>" for suit in "♣♦♠♥")


def as_page(results: Results, shown: Presentation, samples: SamplePages) -> str:
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    page, limits = _Parts(results, shown, samples), results.template.limits
    unconfined = "" if results.confined else _UNCONFINED
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(shown.title)}</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1><bdi>{escape(shown.title)}</bdi></h1>
<div class="fan" aria-hidden="true">{_FAN}</div>
<div class="winners">{page.winners()}</div>
</header>
<main>
<h2>Ranking</h2>
<p>{escape(page.conclusion())}</p>
{page.ranking()}
<p class="note">The average rating is {MEAN_RATING}, and a bot that leads another by 100 wins about
1.8 times as often when they meet. A bar holds the true rating 95% of the time, and the possible
places hold the true place at least as often.</p>
<h2>Who beat whom</h2>
<p class="note">A cell compares the bot on the left with the bot of that number. It gives the
first one's percentage of the two bots' wins when they met, and is bold if its 95% interval leaves
out 50.</p>
{page.crosstable()}
{_section("Forfeits", (page.forfeits(bot) for bot in results.bots if bot.forfeits))}
{_section("Entries that could not play", map(page.broken, results.broken))}
<h2>Conditions</h2>
<p class="note">{escape(introduction(results))}
Each table played every deal from each seat. A bot had
{limits.move_seconds:g} s for a move, {limits.start_seconds:g} s to start, {limits.memory_mib:,} MiB
of memory, and {limits.output_mib:,} MiB of output in a match.{unconfined} The figures are also in
<a href="{CSV_FILE}">{CSV_FILE}</a> and <a href="{JSON_FILE}">{JSON_FILE}</a>, and every match is in
<a href="{MATCHES_FILE}">{MATCHES_FILE}</a>.</p>
</main>
</body>
</html>
"""


class _Axis:
    """Round ratings that span every bot's interval."""

    def __init__(self, bots: list[RankedBot]) -> None:
        low = min(bot.rank.rating.low for bot in bots)
        high = max(bot.rank.rating.high for bot in bots)
        steps = (size * 10**power for power in range(9) for size in (1, 2, 5))
        step = next(step for step in steps if (high - low) / step <= MAX_AXIS_STEPS)
        self._low, self._high = low, high
        self._ticks = range(ceil(low / step) * step, floor(high) + 1, step)

    def labels(self) -> str:
        texts = (f'<text x="{self._x(tick)}" y="65%">{tick}</text>' for tick in self._ticks)
        return f'<svg role="img" aria-label="Plot of the ratings">{"".join(texts)}</svg>'

    def plot(self, bot: RankedBot) -> str:
        rating, x = bot.rank.rating, self._x
        grid = (f'<line class="grid" x1="{x(t)}" x2="{x(t)}" y2="100%"/>' for t in self._ticks)
        return (
            f'<svg role="img"><title>{rating.low:.0f} to {rating.high:.0f}</title>{"".join(grid)}'
            f'<line class="range" x1="{x(rating.low)}" x2="{x(rating.high)}" y1="50%" y2="50%"/>'
            f'<circle cx="{x(rating.value)}" cy="50%" r="3.5"/></svg>'
        )

    def _x(self, rating: float) -> str:
        return f"{(rating - self._low) / (self._high - self._low):.1%}"


class _Parts:
    """The parts of the page that name entries."""

    def __init__(self, results: Results, shown: Presentation, samples: SamplePages) -> None:
        self._results = results
        self._samples = samples
        self._names = shown.names
        self._house_bots = shown.house_bots
        self._placed = contestants(results, shown.house_bots)

    def winners(self) -> str:
        first = [bot for bot in self._placed.values() if bot.rank.place == 1]
        heading = "The winner" if len(first) == 1 else f"{len(first)} winners"
        return f"<h2>{heading}</h2>{''.join(map(self._winner, first[:MOST_WINNERS_SHOWN]))}"

    def conclusion(self) -> str:
        bots = [replace(bot, name=self._isolated(bot.name)) for bot in self._placed.values()]
        return " ".join(conclusion(bots))

    def ranking(self) -> str:
        axis = _Axis(self._results.bots)
        head = (
            '<th>Place</th><th class="name">Bot</th><th>Won</th><th>Rating</th>'
            f'<th class="plot">{axis.labels()}</th><th>Possible places</th>'
            '<th class="files">Watch a match</th>'
        )
        return _table("ranking", head, (self._ranking_row(bot, axis) for bot in self._results.bots))

    def crosstable(self) -> str:
        # House bots come last, so that a contestant's number is its place.
        bots = sorted(self._results.bots, key=lambda bot: bot.number not in self._placed)
        numbered = list(enumerate(bots, 1))
        head = "".join(f'<th title="{self._text(bot.name)}">{n}</th>' for n, bot in numbered)
        rows = (
            f'<th class="name" scope="row"><small>{number}</small> {self._name(bot.name)}</th>'
            + "".join(self._cross_cell(bot, other) for other in bots)
            for number, bot in numbered
        )
        return _table("cross", f'<td class="name"></td>{head}', rows)

    def forfeits(self, bot: RankedBot) -> str:
        reasons = list(bot.forfeits.items())
        counts = "".join(f"{count:7,}  {reason}\n" for reason, count in reasons[:MAX_REASONS])
        summary = f"forfeited {sum(bot.forfeits.values()):,}, most often because {reasons[0][0]}"
        return self._details(bot.name, summary, f"{counts}\n{bot.forfeit_report}")

    def broken(self, bot: Broken) -> str:
        return self._details(bot.name, f"is left out because {bot.reason}", bot.report)

    def _winner(self, bot: RankedBot) -> str:
        where = f" at tables of {self._results.template.players}" if self._results.mixed else ""
        facts, watch = f"It won {bot.rank.wins.value:.1%} of its matches{where}.", ""
        if any(self._placed[other].rank.place > 1 for other in bot.rank.level_with):
            facts += " Its lead over the next entry may be luck."
        if kind := next(iter(self._kinds(bot)), None):
            link, rivals = self._samples[bot.name, kind]
            against = listed(f"<bdi>{escape(rival)}</bdi>" for rival in rivals)
            watch = (
                f'<a class="watch" href="{link}">Watch it play</a>'
                f"<small>A {kind} against {against}</small>"
            )
        return f"<section><h3>{self._name(bot.name)}</h3><p>{facts}</p>{watch}</section>"

    def _ranking_row(self, bot: RankedBot, axis: _Axis) -> str:
        rank, rating, name = bot.rank, bot.rank.rating, self._text(bot.name)
        links = "".join(
            f'<a class="watch {kind}" href="{self._samples[bot.name, kind].link}" '
            f'aria-label="Watch a {kind} of {name}">{kind}</a>'
            for kind in self._kinds(bot)
        )
        place, possible = places(self._placed.get(bot.number))
        forfeits = sum(bot.forfeits.values())
        note = f' <small class="forfeit">forfeited {forfeits:,}</small>' if forfeits else ""
        if bot.name in self._house_bots:
            note = " <small>house bot</small>"
        return (
            f'<td class="place"><b class="prize-{place}">{place}</b></td>'
            f'<th class="name" scope="row">{self._name(bot.name)}{note}</th>'
            f'<td class="won">{rank.wins.value:.1%}</td>'
            f'<td class="rating">{rating.value:.0f} '
            f"<small>±{rating.high - rating.value:.0f}</small></td>"
            f'<td class="plot">{axis.plot(bot)}</td><td class="places">{possible}</td>'
            f'<td class="files">{links}<a href="{log_path(bot.name)}">log</a></td>'
        )

    def _cross_cell(self, bot: RankedBot, other: RankedBot) -> str:
        if other is bot:
            return "<td></td>"
        share = bot.rank.against[other.number]
        hue = "ahead" if share.value > 0.5 else "behind"
        style = f"background: rgb(var(--{hue}) / {abs(share.value - 0.5):.2f})"
        pair = f"{self._text(bot.name)} against {self._text(other.name)}"
        title = f"{pair}: {share.low:.0%} to {share.high:.0%}"
        weight = "" if 0.5 in share else ' class="clear"'
        return f'<td{weight} style="{style}" title="{title}">{share.value * 100:.0f}</td>'

    def _details(self, name: str, summary: str, report: str) -> str:
        return (
            f"<details><summary><b>{self._name(name)}</b> {escape(summary)}</summary>"
            f'<pre>{escape(report)}</pre><a href="{log_path(name)}">log</a></details>'
        )

    def _kinds(self, bot: RankedBot) -> list[str]:
        """Of its samples, those that can be watched."""
        return [kind for kind in bot.samples if (bot.name, kind) in self._samples]

    def _name(self, name: str) -> str:
        return f'<bdi title="{escape(name)}">{self._text(name)}</bdi>'

    def _text(self, name: str) -> str:
        return escape(self._names[name])

    def _isolated(self, name: str) -> str:
        """So that one which runs from right to left does not reorder its sentence."""
        return f"\u2068{self._names[name]}\u2069"


def _table(kind: str, head: str, rows: Iterable[str]) -> str:
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return (
        f'<div class="wide"><table class="{kind}">\n<thead><tr>{head}</tr></thead>\n'
        f"<tbody>\n{body}</tbody></table></div>"
    )


def _section(heading: str, parts: Iterable[str]) -> str:
    body = "\n".join(parts)
    return body and f"<h2>{heading}</h2>\n{body}"
