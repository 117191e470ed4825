"""A hand in play: the seats, the pile, and the reader's cards with their moves."""

from collections.abc import Iterator, Sequence
from itertools import islice

from eights_protocol.game.cards import DRAW, PASS, SUIT_PLURALS, Card, Move, rank_name
from eights_protocol.game.events import Dealt, Event, Played, Reshuffled
from eights_protocol.language import tr
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import TableInfo
from eights_protocol.text import listed
from eights_text.card_display import CARD_ORDERS
from eights_text.match.position import (
    can_cancel,
    cards_to_follow,
    describe_position,
    is_on_last_card,
    standing_notes,
    whose_turn,
)
from eights_text.player_names import PlayerNames
from eights_text.rules import level_notes
from eights_text.sentences import direction_word, in_a_row
from eights_text.table.actions import Action
from eights_text.table.waiting import last_hand_note, waiting_for
from eights_web.views.looks import seated_looks
from eights_web.views.parts import Json, button, card_view, face_view
from eights_web.views.scores import score_in_words

PILE_CARDS_SHOWN = 4

# Translators: Play this card, and then more of the same set or run.
_GO_ON = tr("Go on", context="button")


def play_view(
    table: TableInfo,
    progress: Progress,
    order: str,
    actions: Sequence[Action] = (),
    face_up: Sequence[Sequence[Card]] = (),
) -> Json:
    """`face_up` has every seat's cards, for a replay that shows them all."""
    seats = list(_seat_views(table, progress))
    for seat, cards in zip(seats, face_up, strict=False):
        seat["shown"] = [face_view(card) for card in sorted(cards, key=CARD_ORDERS[order])]
    position, turn = progress.position, _turn(table, progress)
    return {
        "seq": progress.seq,
        "deal": f"{table.match}/{progress.hand_number}",
        "own_seat": table.seat,
        "turn": turn,
        "seats": seats,
        "pile": [face_view(card) for card in islice(_pile(progress.history), PILE_CARDS_SHOWN)],
        "suit": position.suit,
        "suit_name": SUIT_PLURALS[position.suit],
        "is_suit_named": position.wild and turn is not None,
        "direction": position.direction,
        "direction_name": tr("Play goes {direction}", direction=direction_word(position.direction)),
        "stock": position.stock,
        "debt": position.debt if turn is not None else 0,
        "summary": describe_position(table, position).text,
    } | turn_view(table, progress, order, actions)


def turn_view(table: TableInfo, progress: Progress, order: str, actions: Sequence[Action]) -> Json:
    """What the reader can do now, which is the only part of the play that a pause changes."""
    turn, hand = _turn(table, progress), sorted(progress.hand, key=CARD_ORDERS[order])
    legal = () if turn is None or table.paused else progress.legal
    prompt = waiting_for(table, turn) or ("" if turn is None else whose_turn(table, turn))
    return {
        "prompt": in_a_row(last_hand_note(table, turn), prompt),
        "advice": _advice(progress, legal),
        "hand": [_held_card(progress, card, legal) for card in hand],
        "can_draw": DRAW in legal,
        "can_pass": PASS in legal,
        "can_call": any(move.call for move in legal),
        "can_hint": any(action.name == "hint" for action in actions),
        "is_own_turn": bool(legal),
        "buttons": [button(action) for action in actions if action.is_next_step and action.about],
    }


def _turn(table: TableInfo, progress: Progress) -> int | None:
    return progress.position.turn if table.state == "playing" else None


def _pile(history: Sequence[Event]) -> Iterator[Card]:
    """From the top down."""
    is_reshuffled = False
    for event in reversed(history):
        if isinstance(event, Played | Dealt):
            yield event.card if isinstance(event, Played) else event.starter
            if is_reshuffled:
                return
        is_reshuffled |= isinstance(event, Reshuffled)


def _seat_views(table: TableInfo, progress: Progress) -> Iterator[Json]:
    names, position, totals = PlayerNames.at(table), progress.position, progress.scores.totals
    for seat, look in enumerate(seated_looks(table.players)):
        notes, score = (
            standing_notes(table, position, seat),
            score_in_words(table.rules, totals[seat]),
        )
        if level := level_notes(table.rules, position.level(seat)):
            score = level[0]
            notes += level[1:] if seat == table.seat else []
        if table.seat is None:
            partners = (names.of(each) for each in table.rules.side(seat) if each != seat)
            # Translators: A note on a seat, which names that player's partner.
            notes += [tr("with {name}", name=name) for name in partners]
        yield {
            "name": names.of(seat),
            "look": look,
            "score": score,
            "cards": position.counts[seat],
            "notes": notes,
            "is_on_last_card": position.turn is not None and is_on_last_card(position, seat),
            "is_away": table.players[seat].is_away,
            "is_out": seat in position.out,
        }


def _held_card(progress: Progress, card: Card, legal: Sequence[Move]) -> Json:
    moves = [move for move in legal if move.card is card and not move.call]
    if len(progress.hand) == 1 and progress.position.going_out_ends_hand(progress.table.rules):
        # The hand ends with this card, so nobody follows the suit that it names.
        moves = [move for move in moves if move.suit == card.suit] or moves[:1]
    ways = [_way(progress, move, legal) for move in moves]
    return card_view(card, progress.roles) | {"ways": ways}


def _way(progress: Progress, move: Move, legal: Sequence[Move]) -> Json:
    """One way to play a card. The page asks which if there are several."""
    card, called = move.card, None if move.more else Move(f"{move}!")
    assert card
    may_run = progress.position.may_run(progress.table.rules)
    if move.wild and move.suit:
        rest = [held.suit for held in progress.hand if held not in progress.roles.wild]
        # Translators: Under a suit that you may name: how many cards of it you hold.
        detail = tr("{count} held", "{count} held", count=rest.count(move.suit))
        label = SUIT_PLURALS[move.suit]
    elif move.more and may_run:
        others = cards_to_follow(progress.table.rules, progress.position, progress.hand, card)
        label = _GO_ON if progress.position.in_set else tr("Play a run")
        cards = listed(dict.fromkeys(others), "or")
        # Translators: Under "Play a run". {cards} is "6♣ or 5♥".
        detail = tr("then {cards}", cards=cards)
    elif move.more:
        label = _GO_ON if progress.position.in_set else tr("Play a set")
        # Translators: Under "Play a set". {rank} is "4" or "king", and may be left to a colon.
        detail = tr("another {rank} follows", rank=rank_name(card.rank))
    else:
        ending = tr("End the run") if may_run else tr("End the set")
        label = ending if progress.position.in_set else tr("Play only this")
        # Translators: Under "Play only this" or "End the set": no other card follows.
        detail = tr("and no more")
    return {
        "move": move,
        "called": called if called in legal else None,
        "suit": move.suit if move.wild else None,
        "label": label,
        "detail": detail,
    }


def _advice(progress: Progress, legal: Sequence[Move]) -> str:
    position, can_play = progress.position, any(move.card for move in legal)
    if not legal:
        return ""
    if position.in_set:
        if position.may_run(progress.table.rules):
            return tr("Tap the next card of your run.")
        # Translators: {rank} is "4" or "king", in its dictionary form.
        return tr("Tap another {rank}.", rank=rank_name(position.top.rank))
    if position.skip_pending and can_play:
        # Translators: The cards that can be played are raised above the rest of the hand.
        return tr("Tap a raised card to answer the skip, or pass.")
    if owed := position.debt:
        if can_cancel(progress.table.rules, legal):
            # Translators: "It" is a pickup, and {count} is its number of cards.
            return tr(
                "Answer it with a raised card, or tap the stock to take {count}.",
                "Answer it with a raised card, or tap the stock to take {count}.",
                count=owed,
            )
        if can_play:
            # Translators: "It" is a pickup, and {count} is its number of cards.
            return tr(
                "Pass it on, or tap the stock to take {count}.",
                "Pass it on, or tap the stock to take {count}.",
                count=owed,
            )
        return tr("Tap the stock to take {count}.", "Tap the stock to take {count}.", count=owed)
    if can_play:
        return tr("Tap a raised card, or pass.") if PASS in legal else tr("Tap a raised card.")
    return tr("Tap the stock to draw.") if DRAW in legal else ""
