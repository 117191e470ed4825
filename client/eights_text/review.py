"""The one wording of the coach's reviews, for `eights review`, the terminal and the page.

With `own`, the reader is the player who is reviewed, and is called "you".
"""

from collections.abc import Sequence
from typing import NamedTuple

from eights_protocol.game.cards import DRAW, Move
from eights_protocol.game.position import Position
from eights_protocol.language import join, tr
from eights_protocol.messages.local_match import local_table
from eights_protocol.messages.replies import Mistake, Review, TableInfo, Verdict
from eights_protocol.text import with_commas
from eights_text.card_display import card_played, card_row, move_in_words
from eights_text.deal_luck import luck_in_words
from eights_text.line import BLANK, Line, joined
from eights_text.match.position import (
    PARTNER,
    cards_to_follow,
    count_notes,
    describe_position,
    pile_facts,
)
from eights_text.mistake_kinds import MISTAKE_KINDS
from eights_text.player_names import PlayerNames
from eights_text.sentences import with_notes

MISTAKES_SHOWN = 3  # Of one hand. More are not read.
MISTAKES_SHOWN_OF_A_MATCH = 5
_VERDICTS: dict[Verdict, str] = {
    # Translators: The coach's three grades of a bad move, the worst first.
    "blunder": tr("a blunder"),
    "mistake": tr("a mistake"),
    "inaccuracy": tr("a small slip"),
}


class MistakeWords(NamedTuple):
    """The first three give nothing away, and so can pose the position as a puzzle."""

    heading: Line  # "Hand 2, move 14: a blunder"
    position: Line  # "Pile 5♥. Stock 23. Cards: Ada 4."
    cards: Line  # "Your hand: 2♥ 8♠"
    played: Line  # "You played 8♠ naming ♣."
    better: Line  # "Better: play 2♥."
    why: Line  # "Why: keep 8♠ as your last card." It may be empty.


def describe_review(
    reviews: Sequence[Review], *, own: bool, of_last_match: bool = False
) -> list[Line]:
    """One seat's reviews of one or more hands: the summary, and the lessons."""
    title = review_heading(reviews, own=own, of_last_match=of_last_match)
    lines = [title, *review_summary(reviews, own=own)]
    for review, mistake in costliest_mistakes(reviews):
        heading, *rest = mistake_in_words(review, mistake, own=own)
        lines += [BLANK, heading, *(Line("  ", line) for line in rest if line)]
    return lines


def review_heading(reviews: Sequence[Review], *, own: bool, of_last_match: bool) -> Line:
    last, count = reviews[-1], len(reviews)
    name = None if own else _names(last, own).of(last.seat)
    title = _title_in_last_match if of_last_match else _title
    return Line(title(name, last.hand, count), tone="strong")


def _title(name: str | None, hand: int, count: int) -> str:
    if count == 1 and name:
        return tr("{name}'s play in hand {hand}", name=name, hand=hand)
    if count == 1:
        return tr("Your play in hand {hand}", hand=hand)
    if name:
        return tr(
            "{name}'s play in {count} hand",
            "{name}'s play in {count} hands",
            name=name,
            count=count,
        )
    return tr("Your play in {count} hand", "Your play in {count} hands", count=count)


def _title_in_last_match(name: str | None, hand: int, count: int) -> str:
    if count == 1 and name:
        return tr("{name}'s play in hand {hand} of the last match", name=name, hand=hand)
    if count == 1:
        return tr("Your play in hand {hand} of the last match", hand=hand)
    if name:
        return tr(
            "{name}'s play in {count} hand of the last match",
            "{name}'s play in {count} hands of the last match",
            name=name,
            count=count,
        )
    return tr(
        "Your play in {count} hand of the last match",
        "Your play in {count} hands of the last match",
        count=count,
    )


def review_summary(reviews: Sequence[Review], *, own: bool) -> list[Line]:
    """The one thing to learn, and then whether the cards were good."""
    names = _names(reviews[-1], own)
    luck = luck_in_words(reviews, len(names.sides), None if own else names.of(reviews[-1].seat))
    return [Line(text) for text in (_main_point(reviews), luck) if text]


def is_lesson(mistake: Mistake) -> bool:
    """Whether the player made it, and the coach can say what was wrong."""
    return bool(mistake.reason) and not mistake.mover


def is_faultless(review: Review) -> bool:
    """Whether the player made every choice, and made them well."""
    is_judged = review.choices > 0 and review.error_rate is not None
    return is_judged and not review.by_others and not review.mistakes


def costliest_mistakes(reviews: Sequence[Review]) -> list[tuple[Review, Mistake]]:
    """The few lessons that are worth showing, the costliest first."""
    found = [(review, each) for review in reviews for each in review.mistakes if is_lesson(each)]
    found.sort(key=lambda pair: pair[1].loss, reverse=True)
    return found[: MISTAKES_SHOWN if len(reviews) == 1 else MISTAKES_SHOWN_OF_A_MATCH]


def mistake_in_words(review: Review, mistake: Mistake, *, own: bool) -> MistakeWords:
    name, cards = _names(review, own).of(review.seat), card_row(mistake.cards, "suit")
    heading = tr(
        "Hand {hand}, move {move}: {verdict}",
        hand=review.hand,
        move=mistake.move,
        verdict=_VERDICTS[mistake.verdict],
    )
    held = (
        tr("Your hand: {cards}", cards=cards)
        if own
        else tr("{name}'s hand: {cards}", name=name, cards=cards)
    )
    why = (
        tr("Why: {reason}.", reason=mistake.reason)
        if own
        # Translators: The reason calls that player "you".
        else tr("The coach tells {name}: {reason}.", name=name, reason=mistake.reason)
    )
    return MistakeWords(
        Line(heading, tone="strong"),
        _position(review, mistake.position, own),
        Line(held),
        Line(_in_the_past(review, mistake, mistake.mover or (None if own else name))),
        Line(tr("Better: {move}.", move=move_from_hand(review, mistake, mistake.best))),
        Line(why if mistake.reason else ""),
    )


def is_good_try(mistake: Mistake, loss: float | None) -> bool:
    """`loss` is of another move in that position, against the best. None means unknown."""
    return loss is not None and loss < mistake.loss / 2


def second_try_in_words(
    mistake: Mistake, tried: Move, loss: float | None, *, is_sure: bool
) -> Line:
    if tried == mistake.best:
        return Line(tr("Yes, that is the coach's move."), tone="strong")
    if loss is None:
        return Line(tr("The coach cannot tell how good that is."))
    if is_good_try(mistake, loss):
        best = move_in_words(mistake.best)
        text = tr("Yes, that is about as good as the coach's move: {move}.", move=best)
        return Line(text, tone="strong")
    if loss == 1:
        return Line(tr("No, that loses against the best replies."), tone="problem")
    if is_sure:
        return Line(tr("No, there is a better move."), tone="problem")
    return Line(tr("The coach is not sure, but thinks that there is a better move."))


def nudge_in_words(mistake: Mistake) -> Line:
    """What to think about. The reason would give the answer away."""
    return Line(tr("Hint: {advice}", advice=MISTAKE_KINDS[mistake.kind].nudge))


def _position(review: Review, position: Position, own: bool) -> Line:
    """At a larger table the reader must see who moves next, and who is a partner."""
    table, size = _table(review, own), len(review.players)
    if size == 2:
        return describe_position(table, position)
    names, counts = _names(review, own), []
    for step in range(1 if own else 0, size):
        seat = (review.seat + step * position.direction) % size
        is_unmarked_partner = not own and step > 0 and seat in review.rules.side(review.seat)
        notes = [PARTNER] * is_unmarked_partner + count_notes(table, position, seat)
        counts.append(with_notes(names.beside([seat], position.counts[seat]), notes))
    cards = tr("Cards, in order of play: {counts}.", counts=with_commas(counts))
    return joined(". ", [*pile_facts(table, position), cards])


def _table(review: Review, own: bool) -> TableInfo:
    return local_table(review.rules, review.players, review.seat if own else None)


def _names(review: Review, own: bool) -> PlayerNames:
    return PlayerNames.at(_table(review, own))


def move_from_hand(review: Review, mistake: Mistake, move: Move) -> Line:
    """A move in the mistake's position. One that begins a pair names the other card too."""
    if not (move.more and move.card):
        return move_in_words(move)
    return Line(tr("play {play}", play=_cards_played(review, mistake, move)))


def _cards_played(review: Review, mistake: Mistake, move: Move) -> Line:
    first = card_played(move)
    if not (move.more and move.card):
        return first
    others = cards_to_follow(review.rules, mistake.position, mistake.cards, move.card)
    if len(others) == 1:
        return Line(tr("{first} and then {card}", first=first, card=others[0]))
    return Line(tr("{play} with more to follow", play=first))


def _in_the_past(review: Review, mistake: Mistake, name: str | None) -> str:
    """`name` is None for the reader."""
    played = mistake.played
    if played == DRAW:
        return tr("{name} drew.", name=name) if name else tr("You drew.")
    if played.card is None:
        return tr("{name} passed.", name=name) if name else tr("You passed.")
    play = _cards_played(review, mistake, played)
    if played.call:
        if name:
            return tr("{name} played {play} and called last card.", name=name, play=play)
        return tr("You played {play} and called last card.", play=play)
    if mistake.best.call:
        if name:
            return tr("{name} played {play} with no call.", name=name, play=play)
        # Translators: You did not call last card.
        return tr("You played {play} with no call.", play=play)
    if name:
        return tr("{name} played {play}.", name=name, play=play)
    return tr("You played {play}.", play=play)


def _main_point(reviews: Sequence[Review]) -> str:
    choices = sum(review.choices for review in reviews)
    by_others = sum(review.by_others for review in reviews)
    if not choices:
        return tr("Every move was forced, so there is nothing to judge.")
    if by_others == choices:
        return tr("A house bot made every choice, so there is nothing to judge.")
    if all(review.error_rate is None for review in reviews if review.choices):
        return tr("The coach is built on expert, so it cannot measure that bot's errors.")
    if lessons := costliest_mistakes(reviews):
        words = MISTAKE_KINDS[lessons[0][1].kind]
        # Translators: {kind} is the name of a kind of mistake, and {advice} is a whole sentence.
        point = tr("One thing to work on: {kind}. {advice}", kind=words.name, advice=words.advice)
    elif any(not mistake.mover for review in reviews for mistake in review.mistakes):
        point = tr("The coach has no simple lesson this time.")
    elif all(review.won is False for review in reviews):
        point = tr("The coach found no mistake. Even good play does not always win.")
    else:
        point = tr("The coach found no mistake.")
    left_out = tr("The moves that a house bot made are left out.")
    return join(" ", [point, left_out]) if by_others else point
