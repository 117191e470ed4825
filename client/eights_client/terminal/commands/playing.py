"""Moves, and the commands that look at the game."""

from dataclasses import replace

from eights_client.match_progress import Progress
from eights_client.terminal import card_input, instructions
from eights_client.terminal.card_input import as_typed
from eights_client.terminal.commands.command import Call
from eights_client.terminal.console import CommandError
from eights_client.terminal.screen_state import ScreenState
from eights_client.text.card_display import CARD_ORDERS, move_in_words, suit_label
from eights_client.text.english import listed, sentence
from eights_client.text.line import Line
from eights_client.text.rules_in_words import explain_rules, explain_turn_clock
from eights_protocol.game.cards import (
    DRAW,
    PASS,
    SUIT_PLURALS,
    SUITS,
    WILD_RANK,
    Card,
    Move,
)
from eights_protocol.game.illegal_moves import why_illegal
from eights_protocol.game.options import rules_title


async def play(call: Call) -> None:
    progress, screen = _own_turn(call), call.screen
    choice = card_input.choose(call.argument, call.typed, screen)
    card = choice.card
    eights = [held for held in screen.playable if held.rank == WILD_RANK]
    if card.rank == WILD_RANK and card not in screen.hand and eights and not choice.named:
        assert card.suit
        raise CommandError(
            f"you don't hold {card.label}. To name {SUIT_PLURALS[card.suit]} with your "
            f"{eights[0].label}, type {as_typed(eights[0])} {card.suit.lower()}"
        )
    _check(card.moves[0], progress)
    if card.rank != WILD_RANK or choice.named or len(screen.hand) == 1:
        suit = choice.named or card.suit
        await call.session.move(next(move for move in card.moves if move.suit == suit))
    else:
        _ask_for_suit(call, card)


def playable_cards(screen: ScreenState, argument: str) -> dict[str, str]:
    offers = {as_typed(card): card.label for card in screen.playable}
    chosen, space, _ = argument.partition(" ")
    choice = card_input.read_card(chosen)
    if space and choice and choice.card.rank == WILD_RANK and choice.card in screen.playable:
        return {f"{chosen} {word}": note for word, note in suit_words().items()}
    return offers


def suit_words() -> dict[str, str]:
    return {SUIT_PLURALS[suit]: suit_label(suit).text for suit in SUITS}


def _ask_for_suit(call: Call, eight: Card) -> None:
    call.session.show(replace(call.screen, awaiting_suit=eight))
    if not call.session.console.is_live:
        call.session.console.tell(instructions.suit_question(call.screen, eight))


async def name_suit(call: Call) -> None:
    """Takes the answer to which suit an eight names: a suit, a cancellation, or a number."""
    eight, suit = call.screen.awaiting_suit, card_input.read_suit(call.argument)
    if eight is None:
        raise CommandError("no eight is waiting for its suit")
    if suit:
        await call.session.move(Move(f"{eight}:{suit}"))
    elif call.argument.isdecimal():
        raise CommandError(f"which suit does {eight.label} name? Type c, d, h or s; or cancel")
    else:
        call.session.show(replace(call.screen, awaiting_suit=None))
        call.tell(f"You keep {eight.label}, and it is still your turn.")


async def draw(call: Call) -> None:
    _check(DRAW, _own_turn(call))
    await call.session.move(DRAW)


async def pass_turn(call: Call) -> None:
    _check(PASS, _own_turn(call))
    await call.session.move(PASS)


async def take_only_choice(call: Call) -> None:
    """An empty line, which does nothing unless the user saw that there was only one move."""
    screen = call.screen
    if not call.session.can_move or call.typed.at_enter.update_id != screen.update_id:
        return
    if screen.legal in ((DRAW,), (PASS,)):
        await call.session.move(screen.legal[0], keep_drawing=True)
    elif screen.progress and not call.session.console.is_live:
        call.tell(instructions.on_turn(screen, screen.progress))


def _own_turn(call: Call) -> Progress:
    screen, typed = call.screen, call.typed
    if screen.progress is None or screen.turn is None:
        raise CommandError("the hand is over; the next is about to be dealt")
    if not screen.legal:
        raise CommandError(f"it is {screen.names.of(screen.turn)}'s turn, not yours")
    is_unseen = (
        typed.at_enter.update_id != screen.update_id or typed.at_first_key.hand_id != screen.hand_id
    )
    if is_unseen or not call.session.can_move:
        raise CommandError(
            "the table changed as you typed, so nothing was played. Look, then retype"
        )
    return screen.progress


def _check(move: Move, progress: Progress) -> None:
    if move not in progress.legal:
        rules, position = progress.table.rules, progress.position
        raise CommandError(why_illegal(move, rules, position, progress.hand, progress.legal))


async def hint(call: Call) -> None:
    if not call.screen.legal:
        raise CommandError("a hint is for your own turn")
    answer = await call.session.client.hint()
    if not call.screen.progress or call.screen.progress.seq != answer.seq:
        return
    numbers = (n for n, card in call.screen.numbered.items() if card == answer.move.card)
    number = next((f" (number {n})" for n in numbers), "")
    reason = sentence(answer.reason)
    call.session.console.tell(Line("Hint: ", move_in_words(answer.move), f"{number}. {reason}"))


async def hand(call: Call) -> None:
    if call.screen.progress:
        call.session.console.tell(
            *instructions.position_and_choices(call.screen, call.screen.progress)
        )


async def sort(call: Call) -> None:
    other = "rank" if call.screen.order == "suit" else "suit"
    order = call.argument.lower().removeprefix("by ") or other
    if order not in CARD_ORDERS:
        raise CommandError(f"sort by {listed(CARD_ORDERS, 'or')}")
    call.session.show(replace(call.screen, order=order))
    how = "as dealt" if order == "dealt" else f"by {order}"
    call.tell(f"Your cards are in order {how}.")
    # The numbers have moved with the cards.
    if call.screen.hand and not call.session.console.is_live:
        await hand(call)


async def score(call: Call) -> None:
    call.session.console.tell_scores(call.screen)


async def rules(call: Call) -> None:
    table = call.table
    sentences = explain_rules(table.rules, len(table.players))
    if table.turn_clock:
        sentences.append(explain_turn_clock(table.turn_clock))
    title = Line(f"Rules: {rules_title(table.rules)}", tone="strong")
    call.session.console.tell(title, *map(Line, sentences))


async def bell(call: Call) -> None:
    wanted = {"on": True, "off": False, "": not call.session.rings}.get(call.argument.lower())
    if wanted is None:
        raise CommandError("the bell is on or off")
    call.session.rings = wanted
    call.tell(f"The bell is {'on' if wanted else 'off'}.")
