"""What a solo player is told of their rating."""

from contextlib import closing
from pathlib import Path

from eights_cli.progress.rating import LEVEL_RATINGS, SoloMatch, solo_matches
from eights_protocol.errors import EightsError
from eights_protocol.language import tr
from eights_server.storage.history import History
from eights_text.line import Line
from eights_text.sentences import sentence


def after_match(data: Path, table_code: str) -> list[Line]:
    """For the match that has just ended at that table."""
    try:
        with closing(History(data)) as history:
            played = [m for m in solo_matches(history) if m.finished.start.code == table_code]
    except EightsError as error:
        return [Line(sentence(error), tone="problem")]
    if not played:
        return []
    more = tr("`{=eights progress}` shows how you are getting on.")
    last = played[-1]
    return [
        Line(_outcome(last), " ", more, tone="strong"),
        Line(next_opponent(last, at_table=True)),
    ]


def next_opponent(last: SoloMatch, *, at_table: bool) -> str:
    level, count = last.suggested, len(last.levels) - 1
    if all(each in (None, level) for each in last.levels):
        # Translators: {level} is a house bot's level as it is typed, such as "hard".
        return tr(
            "The level that suits you is still {level}, rated {rating}.",
            level=level,
            rating=LEVEL_RATINGS[level],
        )
    if at_table:
        command = f"new against {count} {level}" if count > 1 else f"new against {level}"
    else:
        command = "eights --bots " + ",".join([level] * count)
    # Translators: {level} is a house bot's level as it is typed, such as "hard".
    return tr(
        "Next, try the level {level}, rated {rating}: `{command}`",
        level=level,
        rating=LEVEL_RATINGS[level],
        command=command,
    )


def _outcome(match: SoloMatch) -> str:
    if match.change is not None:
        # Translators: {change} has a sign, as in +12.
        return tr(
            "Your rating is {rating} ({change}).", rating=match.rating, change=f"{match.change:+}"
        )
    if match.finished.result.has_hint:
        return tr("You had a hint, so your rating stays at {rating}.", rating=match.rating)
    return tr(
        "Only your own play against house bots is rated, so your rating stays at {rating}.",
        rating=match.rating,
    )
