"""The state of a hand in words: the pile, the stock, the players' cards and whose turn it is."""

from collections.abc import Iterable

from eights_protocol.game.cards import Card, Move
from eights_protocol.game.position import Position
from eights_protocol.game.rules import Rules
from eights_protocol.game.rules.card_roles import cards_that_follow
from eights_protocol.language import tr
from eights_protocol.messages.replies import TableInfo
from eights_protocol.text import with_commas
from eights_text.card_display import suit_label
from eights_text.line import Line, joined
from eights_text.match.narration import LAST_CARD
from eights_text.player_names import PlayerNames, is_partner
from eights_text.rules import level_notes
from eights_text.sentences import direction_word, finishing_place, with_notes
from eights_text.special_cards import name_cards

# Translators: A note stands in brackets after a name, and may show no gender.
KNOCKED_OUT = tr("knocked out", context="note")
PARTNER = tr("partner", context="note")


def describe_position(table: TableInfo, position: Position) -> Line:
    counts = with_commas(card_counts(table, position).values())
    # Translators: {counts} is "Ann 4, Bo 2".
    return joined(". ", [*pile_facts(table, position), tr("Cards: {counts}.", counts=counts)])


def pile_facts(table: TableInfo, position: Position) -> list[Line]:
    pile = Line(tr("Pile {card}", card=position.top))
    return [pile, *pile_notes(table, position), stock_size(position)]


def stock_size(position: Position) -> Line:
    return Line(tr("Stock {number}", number=position.stock))


def pile_notes(table: TableInfo, position: Position) -> list[Line]:
    """What the top card does not show."""
    if position.turn is None:
        return []
    notes = []
    if position.wild:
        # Translators: {suit} is "♥ hearts", which a wild card has named.
        notes.append(Line(tr("Follow {suit}", suit=suit_label(position.suit))))
    if position.turn_kind != "ordinary":
        notes.append(Line(_special_turn(table, position, position.turn)))
    if position.direction != 1:
        notes.append(
            Line(tr("Play goes {direction}", direction=direction_word(position.direction)))
        )
    if table.seat is not None and (own := level_notes(table.rules, position.level(table.seat))):
        # Translators: {level} is "level 7, sevens wild".
        notes.append(Line(tr("You are at {level}", level=with_commas(own))))
    if table.rules.wild:
        notes.append(Line(tr("Wild: {cards}", cards=name_cards(table.rules.wild))))
    return notes


def _special_turn(table: TableInfo, position: Position, turn: int) -> str:
    name, is_own = PlayerNames.at(table).of(turn), turn == table.seat
    if position.turn_kind == "debt":
        if is_own:
            # Translators: {count} is a number of cards to pick up.
            return tr("You owe {count}", "You owe {count}", count=position.debt)
        return tr("{name} owes {count}", "{name} owes {count}", name=name, count=position.debt)
    if position.turn_kind == "skip":
        return tr("You are being skipped") if is_own else tr("{name} is being skipped", name=name)
    if position.may_run(table.rules):
        return tr("You are playing a run") if is_own else tr("{name} is playing a run", name=name)
    ranks = name_cards([position.top.rank])
    if is_own:
        return tr("You are playing a set of {ranks}", ranks=ranks)
    return tr("{name} is playing a set of {ranks}", name=name, ranks=ranks)


def can_cancel(rules: Rules, legal: Iterable[Move]) -> bool:
    effects = (rules.effect(move.card) for move in legal if move.card)
    return any(effect and effect.kind == "cancel" for effect in effects)


def cards_to_follow(
    rules: Rules, position: Position, hand: Iterable[Card], card: Card
) -> list[Card]:
    """The other cards of the `hand` on turn that could come after `card` in a set or run."""
    roles, rest = position.roles(rules, position.turn), list(hand)
    rest.remove(card)
    following = cards_that_follow(roles, card, position.may_run(rules))
    return [each for each in rest if each in following]


def card_counts(table: TableInfo, position: Position) -> dict[int, str]:
    """By seat, everyone but the reader, in the order of play: "East 1 (last card!)"."""
    names, size = PlayerNames.at(table), len(table.players)
    first, steps = (0, range(size)) if table.seat is None else (table.seat, range(1, size))
    return {
        seat: with_notes(
            names.of(seat) if seat in position.out else names.beside([seat], position.counts[seat]),
            count_notes(table, position, seat),
        )
        for seat in ((first + step * position.direction) % size for step in steps)
    }


def count_notes(table: TableInfo, position: Position, seat: int) -> list[str]:
    """What is worth knowing about a seat during a hand, besides how many cards it holds."""
    level = level_notes(table.rules, position.level(seat))
    last = [LAST_CARD] * is_on_last_card(position, seat)
    return [*level, *standing_notes(table, position, seat), *last]


def is_on_last_card(position: Position, seat: int) -> bool:
    return position.counts[seat] == 1 and not (position.in_set and seat == position.turn)


def standing_notes(table: TableInfo, position: Position, seat: int) -> list[str]:
    if seat in position.out:
        place = finishing_place(position.out.index(seat) + 1)
        return [KNOCKED_OUT if table.rules.is_knockout else tr("out in {place}", place=place)]
    player = table.players[seat]
    notes: dict[str, bool] = {
        PARTNER: is_partner(table, seat),
        tr("away", context="note"): player.is_away,
        tr("bot playing", context="note"): player.owned and player.bot is not None,
    }
    return list(filter(notes.get, notes))


def whose_turn(table: TableInfo, turn: int, seconds: float = 0) -> str:
    if turn != table.seat:
        return tr("It is {name}'s turn.", name=PlayerNames.at(table).of(turn))
    if not seconds:
        return tr("Your turn.")
    return tr("Your turn ({count} second).", "Your turn ({count} seconds).", count=seconds)
