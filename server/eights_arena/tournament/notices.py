"""What the organiser hears while a tournament is being played."""

from collections.abc import Callable, Sequence
from time import monotonic

from eights_arena.results.report_formats import ForfeitNotices
from eights_arena.tournament.table_deals import PlayedDeals

SLOW_MINUTES = 20  # For all of one bot's matches. A simple bot's take well under one.
PROGRESS_SECONDS = 60  # A log has no progress bar, and a run may take hours.


class Notices:
    """Says how far the tournament is, and names each bot that forfeits or is slow, once."""

    def __init__(self, tell: Callable[[str], object], matches_per_bot: int) -> None:
        self._tell = tell
        self._matches = matches_per_bot
        self._forfeits = ForfeitNotices(tell)
        self._slow: set[str] = set()
        self._last_progress = monotonic()

    def take_progress(self, played: int, total: int) -> None:
        if monotonic() - self._last_progress >= PROGRESS_SECONDS:
            self._last_progress = monotonic()
            self._tell(f"Played {played:,} of {total:,} matches.")

    def take_deals(self, names: Sequence[str], played: PlayedDeals) -> None:
        for deal in played.deals:
            for bot, reason in deal.forfeits:
                self._forfeits.take(names[bot], reason)
        for name, seconds in zip(names, played.seconds, strict=True):
            minutes = seconds * self._matches / 60
            if minutes >= SLOW_MINUTES and name not in self._slow:
                self._slow.add(name)
                self._tell(
                    f"{name} thinks for {seconds:.1f} s a match, so its {self._matches:,} matches "
                    f"need about {minutes:,.0f} minutes of one core. To finish sooner, press "
                    "Ctrl-C and run this again with fewer --matches; no result is lost."
                )
