"""Tells the user what to type next."""

import time
from collections import Counter

from eights_protocol.game.cards import DRAW, PASS, SUIT_PLURALS, SUITS, Card, Suit, rank_name
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.parsing import rules_title
from eights_protocol.language import tr
from eights_protocol.messages.progress import Progress
from eights_protocol.messages.replies import TableInfo
from eights_protocol.names import appearance
from eights_protocol.text import listed, with_commas
from eights_terminal.parsing.cards import as_typed
from eights_terminal.parsing.people import typed_gifts
from eights_terminal.screen_state import ScreenState
from eights_text.card_display import mark_of, role_words, suit_label
from eights_text.layout import cells, flow, pad
from eights_text.line import Line, joined
from eights_text.match.position import can_cancel, cards_to_follow, describe_position, whose_turn
from eights_text.match.scores import finished_hands
from eights_text.recognition import claim_question
from eights_text.rules import explain_rules, rules_in_brief
from eights_text.sentences import in_a_row, with_notes
from eights_text.special_cards import card_rules, has_special_cards
from eights_text.table.actions import possible
from eights_text.table.waiting import (
    is_out,
    own_intent,
    table_status,
    waiting_for,
)

HOW_TO_CALL = tr(
    "To call last card, put {=!} or {=last} after the card that you play: {=7c!} or {=7c last}."
)
HOW_TO_SET = tr(
    "Type a set on one line, as in {=7c 7h 7s}, or card by card: {=7c+} and then {=7h}."
)
HOW_TO_RUN = tr("Type a set or a run on one line, as in {=7c 7h} or {=5c 6c 6h 5h}.")


def on_turn(screen: ScreenState, progress: Progress) -> str:
    position, legal = progress.position, screen.legal
    if not screen.connected or (screen.is_paging and screen.is_reading):
        return ""
    if screen.chosen is not None:
        return _on_choice(screen, screen.playable[screen.chosen])
    if screen.practice and (advice := screen.practice.on_enter or screen.practice.how_to_type):
        return advice
    if legal == (DRAW,):
        if position.debt:
            return tr(
                "Nothing to pass it on with: Enter draws the {count}.",
                "Nothing to pass it on with: Enter draws the {count}.",
                count=position.debt,
            )
        if len(screen.hand) == 1 and screen.hand[0] in screen.roles.barred_last:
            return tr("You can't go out on a card that is wild or has an effect: Enter draws.")
        return tr("Nothing to play: Enter draws.")
    if not screen.playable:
        return while_waiting(screen)
    if position.in_set:
        if position.may_run(screen.rules):
            next_card = tr("Type the next card of your run.")
        else:
            # Translators: {rank} is a number, or a word such as "queen" in its dictionary form.
            next_card = tr("Type the next {rank} of your set.", rank=rank_name(position.top.rank))
        if any(move.more for move in legal):
            return in_a_row(next_card, tr("Put {=+} after it if more follow."))
        return next_card
    if position.skip_pending:
        # Translators: The cards that can be played are drawn higher than the others: "raised".
        return tr("Answer the skip with a raised card, or type {=pass} to miss your turn.")
    if position.debt:
        if can_cancel(screen.rules, legal):
            return tr(
                "Answer it with a raised card, or type {=draw} to take {count}.",
                "Answer it with a raised card, or type {=draw} to take {count}.",
                count=position.debt,
            )
        return tr(
            "Pass it on with a raised card, or type {=draw} to take {count}.",
            "Pass it on with a raised card, or type {=draw} to take {count}.",
            count=position.debt,
        )
    commands = [f"{move}" for move in (DRAW, PASS) if move in legal]
    if PASS in legal and screen.rules.after_draw == "choose":
        return tr(
            "Play the card that you drew, or type {commands}.", commands=listed(commands, "or")
        )
    if not (choices := [*_example_set(screen, progress), *commands]):
        return tr("Type a card or its number.")
    *others, last = choices
    if not others:
        # Translators: {last} is a command, or "a set like 7c 7h".
        return tr("Type a card, its number, or {last}.", last=last)
    # Translators: The places hold commands, and perhaps "a set like 7c 7h".
    return tr(
        "Type a card, its number, {others}, or {last}.", others=with_commas(others), last=last
    )


def _on_choice(screen: ScreenState, card: Card) -> str:
    plays = [move for move in screen.legal if move.card == card]
    advice = [tr("Enter plays this card.")]
    may_go_on, may_call = any(move.more for move in plays), any(move.call for move in plays)
    if may_go_on and may_call:
        advice.append(tr("Before it, type {=+} if more cards follow, or {=!} to call last card."))
    elif may_go_on:
        advice.append(tr("Before it, type {=+} if more cards follow."))
    elif may_call:
        advice.append(tr("Before it, type {=!} to call last card."))
    return in_a_row(*advice)


def next_step(screen: ScreenState) -> str:
    return while_waiting(screen) if screen.awaits_result else between_matches(screen)


def while_waiting(screen: ScreenState) -> str:
    """Why a running match stands still, and what the user can do about it."""
    if screen.table is None or not screen.connected or (screen.is_paging and screen.is_reading):
        return ""
    if screen.practice:
        return screen.practice.on_enter
    why = waiting_for(screen.table, screen.turn)
    match _next_action(screen):
        case "go on" if not screen.is_paused:
            return tr("Press Enter for the next hand.")
        case "resume":
            return in_a_row(why, tr("Type {=resume} to go on."))
        case "standin" if not screen.is_paused:
            if seconds := screen.seconds_left(time.monotonic()):
                return in_a_row(
                    why,
                    tr(
                        "A house bot steps in within {seconds}s, or type {=standin}.",
                        seconds=seconds,
                    ),
                )
            return in_a_row(why, tr("Type {=standin} to let a house bot play."))
        case "take over":
            return in_a_row(table_status(screen.table), tr("Type {=take over}."))
    if why or screen.turn is None or not (screen.progress and screen.progress.is_out):
        return why
    return table_status(screen.table) if is_out(screen.table) else tr("You are out of this hand.")


def between_matches(screen: ScreenState) -> str:
    if not screen.connected:
        return tr("Waiting for the server. Type {=quit} to give up.")
    if screen.table is None:
        # Translators: CODE stands for a table's code.
        return tr(
            "Type {=join} CODE, {=watch} CODE, {=create} for a new table, or {=tables} to "
            "look again."
        )
    return in_a_row(table_status(screen.table), _what_to_type(screen, screen.table))


def after_a_match(screen: ScreenState) -> list[str]:
    offers: list[str] = []
    if finished_hands(screen.progress):
        # Translators: "It" is the match that has just ended.
        offers.append(
            tr("Type {=replay} to see it again, {=mistakes} to retry yours, or {=save} to keep it.")
        )
    if screen.solo:
        offers.append(
            tr("For other rules or opponents, type a line like {=new black jack against 2 hard}.")
        )
    return offers


def _what_to_type(screen: ScreenState, table: TableInfo) -> str:
    match _next_action(screen):
        case "join":
            return tr("Type {=join} to take a seat, or to get in line for one.")
        case "take over":
            return tr("Type {=take over}.")
        case "ready" if own_intent(table) == "sitting_out":
            return tr("You sit it out, unless you type {=ready}.")
        case "ready" if screen.is_reading:
            return tr("Press Enter when you have read the result, or type {=sit out}.")
        case "ready":
            return tr("Type {=ready}, or {=sit out}.")
        case "start" if screen.is_start_waiting:
            return tr("Type {=rematch} again to deal at once.")
        case "start" if table.crowded:
            return tr("Type {=split} for two tables, or {=start} to deal and take turns.")
        case "start" if table.next_deal.with_away and table.next_deal.refusal:
            return tr("Type {=start all} to deal them in, or {=add} for a house bot.")
        case "start" if table.next_deal.with_away:
            return tr("Type {=start all} to deal them in, or {=start} to deal without them.")
        case "start" if table.state == "over":
            return tr("Type {=rematch} to play again, or {=quit}.")
        case "start" if table.rules.partners:
            return tr(
                "Seats 1 and 3 play 2 and 4. Type {=swap} to change partners, or {=start} to deal."
            )
        case "start":
            return tr(
                "Type {=start} to deal, {=add} for a house bot, or {=set} to change the rules."
            )
        case "add" if screen.solo:
            return tr("Type {=add} for a house bot.")
        case "add":
            return tr("Wait for friends, or type {=add} for a house bot.")
    return tr("Type {=help} for what you can change.") if screen.is_host else ""


def _next_action(screen: ScreenState) -> str | None:
    return next((each.name for each in possible(screen.actions) if each.is_next_step), None)


def for_the_host(was: ScreenState, screen: ScreenState) -> list[str]:
    """What the host can newly do for someone without a seat."""
    before, table = was.table, screen.table
    if not (before and table and screen.is_host):
        return []
    known = [action.about for action in possible(was.actions, "admit")]
    advice: list[str] = [
        # Translators: "Them" is the one person who is named.
        tr("To let them in, type {=admit} {name}", name=action.about)
        for action in possible(screen.actions, "admit")
        if action.about not in known
    ]
    advice += [
        tr("To say no, type {=refuse} {name}", name=name)
        for name in table.asking
        if name not in before.asking
    ]
    if screen.is_playing and table.crowded and not before.crowded:
        advice.append(tr("To give those in line a table of their own, type {=split}."))
    if was.seat is not None and not was.is_host:
        advice.append(tr("Type {=help} to see what you can do as the host."))
    if (gift := _gift_of_a_bots_seat(table, screen)) and not _gift_of_a_bots_seat(before, was):
        advice.append(tr("To seat a spectator, type {=give} {gift}", gift=gift))
    return advice


def _gift_of_a_bots_seat(table: TableInfo, screen: ScreenState) -> str | None:
    """A seat for which no house bot plays yet is not suggested, since its owner has just gone."""
    gifts = typed_gifts(table, screen.actions)
    sitting_out = [waiter.name for waiter in table.line if waiter.intent == "sitting_out"]
    for typed, gift in gifts.items():
        if table.players[gift.seat].bot and gift.watcher not in sitting_out:
            return typed
    return None


def for_a_judge(was: ScreenState, screen: ScreenState) -> list[str]:
    """The claims that the user can newly confirm."""
    if not (screen.table and screen.table.claims):
        return []
    before, now = ({each.about for each in possible(s.actions, "confirm")} for s in (was, screen))
    return [
        in_a_row(
            claim_question(claim), tr("Type {=confirm} {name}, or {=deny} {name}.", name=claim.name)
        )
        for claim in screen.table.claims
        if claim.name in now - before
    ]


def for_a_namesake(table: TableInfo, name: str) -> str:
    """Someone may be the player who has their name. The server asks only about one who is away."""
    for seat, player in enumerate(table.players):
        is_namesake = player.present and appearance(player.name) == appearance(name)
        if is_namesake and seat != table.seat and not player.left:
            return tr(
                "There is already a {name} in seat {seat}. If that is you, type {=link} "
                "on your other device, and then {=link} and its code here.",
                name=player.name,
                seat=seat + 1,
            )
    return ""


def _example_set(screen: ScreenState, progress: Progress) -> list[str]:
    first = next((move.card for move in screen.legal if move.more), None)
    if first is None:
        return []
    rest = cards_to_follow(screen.rules, progress.position, screen.hand, first)
    typed = " ".join(map(as_typed, [first, *rest[:1]]))
    if rest and rest[0].rank != first.rank:
        # Translators: It is one of the things to type, in "Type a card, its number, or ...".
        return [tr("a run like {cards}", cards=typed)]
    # Translators: It is one of the things to type, in "Type a card, its number, or ...".
    return [tr("a set like {cards}", cards=typed)]


def how_to_type(rules: Rules) -> list[str]:
    """The moves that plain Crazy Eights does not have."""
    several: str = HOW_TO_RUN if rules.runs else HOW_TO_SET
    return [several] * rules.sets + ([HOW_TO_CALL] if rules.last_card_call else [])


def rules_of(table: TableInfo, *, with_marks: bool) -> list[Line]:
    marked = _marked_sentences(table.rules) if with_marks else {}
    sentences = explain_rules(table.rules, len(table.players), table.turn_clock)
    return [
        Line(tr("Rules: {rules}", rules=rules_title(table.rules)), tone="strong"),
        *(marked.get(text) or Line(text) for text in sentences),
        *map(Line, how_to_type(table.rules)),
    ]


def house_rules(rules: Rules, width: int | None) -> list[Line]:
    """The short list, with the cards last so that they stay longest in view.

    Plain lines have no `width`, and name each card's effect instead of marking it.
    """
    brief = [Line(text)] if (text := rules_in_brief(rules)) else []
    marked = _marked_sentences(rules)
    if width is None:
        return [*brief, *map(Line, marked)]
    column, rows = (width - 1) // 2, [*marked.values()]
    if all(cells(row) <= column for row in rows):
        return [*brief, *(row.rstrip() for row in flow((pad(r, column) for r in rows), width))]
    return [*brief, *rows]


def _marked_sentences(rules: Rules) -> dict[str, Line]:
    """Each sentence about special cards, and the same after the mark that those cards bear."""
    rows = card_rules(rules) if has_special_cards(rules) else []
    return {
        row.sentence: Line(f"{mark_of(row.kind, row.number):<2} ", row.sentence) for row in rows
    }


def own_cards(screen: ScreenState) -> Line:
    """A script gets the bare cards, which it may be parsing."""
    is_marked, cards = has_special_cards(screen.rules) and not screen.scripted, []
    for card in screen.hand:
        words = role_words(card, screen.roles) if is_marked else []
        cards.append(with_notes(card, words))
    return Line(tr("Your hand: {cards}", cards=joined(" ", cards)))


def lesson(screen: ScreenState) -> list[Line]:
    text = screen.practice.lesson if screen.practice else None
    return [Line(text, tone="strong")] if text else []


def position_and_choices(screen: ScreenState, progress: Progress) -> list[Line]:
    """All that the board shows, for those who cannot see it."""
    table = screen.table or progress.table
    lines = [describe_position(table, progress.position)]
    if screen.hand:
        lines.append(own_cards(screen))
    if screen.numbered:
        cards = (Line(f"[{number}] ", card) for number, card in screen.numbered.items())
        lines.append(Line(tr("Playable: {cards}", cards=with_commas(cards))))
    if screen.turn is not None:
        lines += lesson(screen)
        turn = whose_turn(table, screen.turn, screen.seconds_left(time.monotonic()))
        if screen.legal:
            return [*lines, Line(in_a_row(turn, on_turn(screen, progress)), tone="strong")]
        lines.append(Line(while_waiting(screen) or turn))
    return lines


def suit_choices(screen: ScreenState) -> list[Line]:
    """The four suits that a wild card can name, each with how many of it would be left."""
    held = _suits_held(screen)
    return [Line(f"{suit.lower()} ", _with_held(suit_label(suit), held[suit])) for suit in SUITS]


def suit_question(screen: ScreenState, wild: Card) -> Line:
    held = _suits_held(screen)
    suits = listed((_with_held(SUIT_PLURALS[suit], held[suit]) for suit in SUITS), "or")
    # Translators: The letters that work are those of the English suits, so in place of "its first
    # letter" say "c, d, h or s". {suits} lists the four in that order.
    question = tr(
        "Which suit does {card} name? Type {suits}, or its first letter; or {=cancel}.",
        card=wild,
        suits=suits,
    )
    return Line(question)


def _with_held(suit: str | Line, count: int) -> str:
    # Translators: How many cards of that suit the player has. It should be short.
    return tr("{suit} ({count} held)", "{suit} ({count} held)", suit=suit, count=count)


def _suits_held(screen: ScreenState) -> Counter[Suit | None]:
    return Counter(card.suit for card in screen.hand if not screen.is_wild(card))
