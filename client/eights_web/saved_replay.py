"""The viewer and one match as a single page, which works from a disk and reaches nothing."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from eights_web.bundle import PAGE, bundle
from eights_web.views.replay import Replay

REELS_IN_A_PIECE = 6  # So that no piece is too much for a page's link.
_NO_REELS = '"reels":{}'  # No name can look like it, since JSON escapes a name's quotes.


class Showing(Struct, frozen=True):
    """A match that another page links to. It plays by itself."""

    title: str
    back: str  # The link to that page.
    start: int  # A frame, which is counted from the end if it is negative.


def saved_replay(
    replay: Replay,
    side: int | None = None,
    on_reel: Callable[[], object] | None = None,
    showing: Showing | None = None,
) -> str:
    """It opens from `side`, and holds every card. `on_reel` is called as each one is made."""
    return "".join(make() for make in page_pieces(replay, side, on_reel, showing))


def page_pieces(
    replay: Replay,
    side: int | None = None,
    on_reel: Callable[[], object] | None = None,
    showing: Showing | None = None,
) -> list[Callable[[], str]]:
    """Jobs whose results, in a row, are that page. Without `on_reel` they can be pickled."""
    data = {"replay": replay.view(side), "showing": showing, "reels": {}}
    jobs = [(str(reel), replay.job(reel, "suit")) for reel in replay.reels()]
    reels = [
        partial(_reels, jobs[start : start + REELS_IN_A_PIECE], on_reel, is_first=not start)
        for start in range(0, len(jobs), REELS_IN_A_PIECE)
    ]
    return [partial(_around, data, is_before=True), *reels, partial(_around, data, is_before=False)]


def _around(data: object, *, is_before: bool) -> str:
    html = bundle(PAGE / "index.html", data, entry="saved.js").html
    cut = html.index(_NO_REELS) + len(_NO_REELS) - 1
    return html[:cut] if is_before else html[cut:]


def _reels(
    jobs: list[tuple[str, Callable[[], str]]],
    on_reel: Callable[[], object] | None,
    *,
    is_first: bool,
) -> str:
    members = [] if is_first else [""]
    for name, job in jobs:
        members.append(f'"{name}":"{job()}"')  # Neither has a character that JSON escapes.
        if on_reel:
            on_reel()
    return ",".join(members)
