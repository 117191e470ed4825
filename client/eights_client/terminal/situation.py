"""The state of a hand in words: the pile, the players, and what the user can do."""

from eights_client.match_progress import Progress
from eights_client.terminal.console import Line
from eights_client.terminal.narration import direction_word
from eights_client.terminal.scene import Scene
from eights_client.text.english import counted, listed, spread, suit_label
from eights_protocol.game.cards import DRAW, PASS, SUITS, WILD_RANK, Card


def card_counts(scene: Scene, progress: Progress) -> dict[int, str]:
    """Everyone but the user, in the order of play: "East 1 (last card!)"."""
    position, players = progress.position, (scene.table or progress.table).players
    size = len(players)
    first, steps = (0, range(size)) if scene.seat is None else (scene.seat, range(1, size))
    counts = {}
    for seat in ((first + step * position.direction) % size for step in steps):
        notes = {
            "partner": seat == scene.partner,
            "away": players[seat].owned and not players[seat].present,
            "bot playing": players[seat].owned and players[seat].bot is not None,
            "last card!": position.counts[seat] == 1,
        }
        note = ", ".join(word for word, applies in notes.items() if applies)
        counts[seat] = f"{scene.name(seat)} {position.counts[seat]}" + (note and f" ({note})")
    return counts


def pile_notes(scene: Scene, progress: Progress) -> list[str]:
    """What the top card does not show."""
    position, notes = progress.position, []
    if position.turn is None:
        return []
    if position.top.rank == WILD_RANK:
        notes.append(f"Follow {suit_label(position.suit)}")
    if position.debt:
        notes.append(f"{scene.does([position.turn], 'owe')} {position.debt}")
    if position.direction != 1:
        notes.append(f"Play goes {direction_word(position.direction)}")
    return notes


def advice(scene: Scene, progress: Progress) -> str:
    """What to type on the user's turn."""
    debt = progress.position.debt
    if not scene.connected:
        return ""
    if scene.legal == (DRAW,):
        return f"No 2 to play: Enter draws the {debt}." if debt else "Nothing to play: Enter draws."
    if not scene.playable:
        return ""
    if debt:
        return f"Pass it on with a raised card, or type draw to take {debt}."
    other = next((move for move in (DRAW, PASS) if move in scene.legal), None)
    return f"Type a card, its number, or {other}." if other else "Type a card or its number."


def suit_choices(scene: Scene, eight: Card) -> list[str]:
    """The picker's four answers, each with how many of that suit would be left."""
    rest = [card.suit for card in scene.hand if card.rank != eight.rank]
    return [f"{suit.lower()} {suit_label(suit)} ({rest.count(suit)} held)" for suit in SUITS]


def suit_question(scene: Scene, eight: Card) -> Line:
    choices = listed(suit_choices(scene, eight), "or")
    return Line(f"Which suit does {eight.label} name? Type {choices}; or cancel.")


def own_cards(scene: Scene) -> Line:
    return Line(f"Your hand: {spread(scene.hand)}")


def describe_hand(scene: Scene, progress: Progress) -> list[Line]:
    """All that the picture shows, for those who cannot see it."""
    position = progress.position
    facts = [
        f"Pile {position.top.label}",
        *pile_notes(scene, progress),
        f"Stock {position.stock}",
        f"Cards: {', '.join(card_counts(scene, progress).values())}",
    ]
    lines = [Line(". ".join(facts) + ".")]
    if scene.hand:
        lines.append(own_cards(scene))
    if scene.playable:
        numbered = (f"[{number}] {card.label}" for number, card in enumerate(scene.playable, 1))
        lines.append(Line(f"Playable: {', '.join(numbered)}"))
    if scene.legal:
        clock = (scene.table or progress.table).turn_clock
        limit = f" ({counted(clock, 'second')})" if clock else ""
        lines.append(Line(f"Your turn{limit}. {advice(scene, progress)}", "strong"))
    elif scene.turn is not None:
        lines.append(Line(f"It is {scene.name(scene.turn)}'s turn."))
    return lines
