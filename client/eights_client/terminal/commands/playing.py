"""Moves, and the commands that look at the game."""

from dataclasses import replace

from eights_client.match_progress import Progress
from eights_client.terminal import notation, situation
from eights_client.terminal.commands.command import Call
from eights_client.terminal.console import Line, Objection
from eights_client.terminal.rulebook import explain_rules
from eights_client.terminal.scene import ORDERS, Scene
from eights_client.text.english import listed, sentence, suit_label, typed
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
    progress, scene = _own_turn(call), call.scene
    choice = notation.choose(call.argument, call.entry, scene)
    card = choice.card
    eights = [held for held in scene.playable if held.rank == WILD_RANK]
    if card.rank == WILD_RANK and card not in scene.hand and eights and not choice.named:
        raise Objection(
            f"you don't hold {card.label}. To name {SUIT_PLURALS[card.suit]} with your "
            f"{eights[0].label}, type {typed(eights[0])} {card.suit.lower()}"
        )
    _check(card.moves[0], progress)
    if card.rank != WILD_RANK or choice.named or len(scene.hand) == 1:
        suit = choice.named or card.suit
        await call.session.move(next(move for move in card.moves if move.suit == suit))
    else:
        _ask_for_suit(call, card)


def playable_cards(scene: Scene, argument: str) -> dict[str, str]:
    offers = {typed(card): card.label for card in scene.playable}
    chosen, space, _ = argument.partition(" ")
    choice = notation.read_card(chosen)
    if space and choice and choice.card.rank == WILD_RANK and choice.card in scene.playable:
        return {f"{chosen} {word}": note for word, note in suit_words().items()}
    return offers


def suit_words() -> dict[str, str]:
    return {SUIT_PLURALS[suit]: suit_label(suit) for suit in SUITS}


def _ask_for_suit(call: Call, eight: Card) -> None:
    call.session.show(replace(call.scene, picking=eight))
    if not call.session.console.is_live:
        call.session.console.tell(situation.suit_question(call.scene, eight))


async def name_suit(call: Call) -> None:
    """Takes a line meant for the picker: a suit, a cancellation, or a number."""
    eight, suit = call.scene.picking, notation.read_suit(call.argument)
    if eight is None:
        raise Objection("no eight is waiting for its suit")
    if suit:
        await call.session.move(Move(f"{eight}:{suit}"))
    elif call.argument.isdecimal():
        raise Objection(f"which suit does {eight.label} name? Type c, d, h or s; or cancel")
    else:
        call.session.show(replace(call.scene, picking=None))
        call.tell(f"You keep {eight.label}, and it is still your turn.")


async def draw(call: Call) -> None:
    _check(DRAW, _own_turn(call))
    await call.session.move(DRAW)


async def pass_turn(call: Call) -> None:
    _check(PASS, _own_turn(call))
    await call.session.move(PASS)


async def take_only_choice(call: Call) -> None:
    """An empty line, which does nothing unless the user saw that there was only one move."""
    scene = call.scene
    if not call.session.can_move or call.entry.ended.moment != scene.moment:
        return
    if scene.legal in ((DRAW,), (PASS,)):
        await call.session.move(scene.legal[0], keep_drawing=True)
    elif scene.progress and not call.session.console.is_live:
        call.tell(situation.advice(scene, scene.progress))


def _own_turn(call: Call) -> Progress:
    scene, entry = call.scene, call.entry
    if scene.progress is None or scene.turn is None:
        raise Objection("the hand is over; the next is about to be dealt")
    if not scene.legal:
        raise Objection(f"it is {scene.name(scene.turn)}'s turn, not yours")
    is_unseen = entry.ended.moment != scene.moment or entry.begun.deal != scene.deal
    if is_unseen or not call.session.can_move:
        raise Objection("the table changed as you typed, so nothing was played. Look, then retype")
    return scene.progress


def _check(move: Move, progress: Progress) -> None:
    if move not in progress.legal:
        rules, position = progress.table.rules, progress.position
        raise Objection(why_illegal(move, rules, position, progress.hand, progress.legal))


async def hint(call: Call) -> None:
    if not call.scene.legal:
        raise Objection("a hint is for your own turn")
    answer = await call.session.client.hint()
    if not call.scene.progress or call.scene.progress.seq != answer.seq:
        return
    move = answer.move
    advised = f"play {move.label}" if move.card else move.label
    if move.card in call.scene.playable:
        advised += f" (number {call.scene.playable.index(move.card) + 1})"
    call.tell(f"Hint: {advised}. {sentence(answer.reason)}")


async def hand(call: Call) -> None:
    if call.scene.progress:
        call.session.console.tell(*situation.describe_hand(call.scene, call.scene.progress))


async def sort(call: Call) -> None:
    other = "rank" if call.scene.order == "suit" else "suit"
    order = call.argument.lower().removeprefix("by ") or other
    if order not in ORDERS:
        raise Objection(f"sort by {listed(ORDERS, 'or')}")
    call.session.show(replace(call.scene, order=order))
    how = "as dealt" if order == "dealt" else f"by {order}"
    call.tell(f"Your cards are in order {how}.")
    # The numbers have moved with the cards.
    if call.scene.hand and not call.session.console.is_live:
        await hand(call)


async def score(call: Call) -> None:
    call.session.console.tell_scores(call.scene)


async def rules(call: Call) -> None:
    table = call.table
    sentences = explain_rules(table.rules, len(table.players))
    if table.turn_clock:
        sentences.append(f"After {table.turn_clock:g} seconds a house bot plays your turn for you.")
    title = Line(f"Rules: {rules_title(table.rules)}", "strong")
    call.session.console.tell(title, *map(Line, sentences))


async def bell(call: Call) -> None:
    wanted = {"on": True, "off": False, "": not call.session.rings}.get(call.argument.lower())
    if wanted is None:
        raise Objection("the bell is on or off")
    call.session.rings = wanted
    call.tell(f"The bell is {'on' if wanted else 'off'}.")
