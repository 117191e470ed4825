"""Tells the user what to type next."""

from eights_client.match_progress import Progress
from eights_client.terminal.screen_state import ScreenState
from eights_client.text.card_display import suit_label
from eights_client.text.english import counted, listed_line
from eights_client.text.line import Line, joined
from eights_client.text.position_in_words import describe_position, own_cards, whose_turn
from eights_protocol.game.cards import DRAW, PASS, SUITS, Card
from eights_protocol.game.rules import MIN_PLAYERS, PARTNER_PLAYERS


def on_turn(screen: ScreenState, progress: Progress) -> str:
    debt = progress.position.debt
    if not screen.connected:
        return ""
    if screen.legal == (DRAW,):
        return f"No 2 to play: Enter draws the {debt}." if debt else "Nothing to play: Enter draws."
    if not screen.playable:
        return ""
    if debt:
        return f"Pass it on with a raised card, or type draw to take {debt}."
    other = next((move for move in (DRAW, PASS) if move in screen.legal), None)
    return f"Type a card, its number, or {other}." if other else "Type a card or its number."


def position_and_choices(screen: ScreenState, progress: Progress) -> list[Line]:
    """All that the board shows, for those who cannot see it."""
    table = screen.table or progress.table
    lines = [describe_position(table, progress.position)]
    if screen.hand:
        lines.append(own_cards(screen.hand))
    if screen.numbered:
        cards = (Line(f"[{number}] ", card) for number, card in screen.numbered.items())
        lines.append(Line("Playable: ", joined(", ", cards)))
    if screen.turn is not None:
        turn = whose_turn(table, screen.turn)
        if screen.legal:
            return [*lines, Line(f"{turn} {on_turn(screen, progress)}", tone="strong")]
        lines.append(Line(turn))
    return lines


def suit_choices(screen: ScreenState, eight: Card) -> list[Line]:
    """The four suits that an eight can name, each with how many of it would be left."""
    rest = [card.suit for card in screen.hand if card.rank != eight.rank]
    return [
        Line(f"{suit.lower()} ", suit_label(suit), f" ({rest.count(suit)} held)") for suit in SUITS
    ]


def suit_question(screen: ScreenState, eight: Card) -> Line:
    choices = listed_line(suit_choices(screen, eight), "or")
    return Line("Which suit does ", eight, " name? Type ", choices, "; or cancel.")


def between_matches(screen: ScreenState) -> str:
    table = screen.table
    if not screen.connected:
        return "Waiting for the server. Type quit to give up."
    if table is None:
        return "Type join CODE, watch CODE, create for a new table, or tables to look again."
    if table.seat is None:
        has_room = len(table.players) < table.seats
        return "You are watching." + (" Type join to take a seat." if has_room else "")
    if not screen.is_host:
        host = "a host" if table.host is None else screen.names.of(table.host)
        return f"Waiting for {host} to start{' a rematch' if table.state == 'over' else ''}."
    if table.state == "over":
        return "Type rematch to play again, or quit."
    least = PARTNER_PLAYERS if table.rules.partners else MIN_PLAYERS
    if (missing := least - len(table.players)) > 0:
        add = "Type add" if screen.solo else "Wait for friends, or type add"
        return f"You need {counted(missing, 'more player')}. {add} for a house bot."
    if table.rules.partners and len(table.players) > PARTNER_PLAYERS:
        return "Partners takes exactly four players. Type remove, or set partners off."
    if table.rules.partners:
        return "Seats 1 and 3 play 2 and 4. Type swap to change partners, or start to deal."
    return "Type start to deal, add for a house bot, or set to change the rules."
