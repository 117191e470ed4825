"""One hand, from the deal until someone goes out or it is blocked.

`legal` always holds the moves of the seat on `turn`, and is empty once the hand is over.
`play` accepts nothing else, and a refused move changes nothing.
"""

from collections.abc import Sequence
from typing import Literal

from eights_protocol.game.cards import (
    DECK,
    DRAW,
    PASS,
    RANKS,
    SUITS,
    WILD_RANK,
    Card,
    Move,
    Shuffler,
    Suit,
)
from eights_protocol.game.errors import IllegalMove
from eights_protocol.game.events import Drew, Event, Passed, Played, Reshuffled, Reversed, Skipped
from eights_protocol.game.illegal_moves import why_illegal
from eights_protocol.game.position import Position
from eights_protocol.game.rules import Rules
from eights_protocol.game.score_sheet import side_counts

MAX_MOVES = 2_000  # With reshuffles a hand could otherwise go round for ever.

# PLAYABLE[suit to follow][top card's rank] is the set of cards that may be played.
PLAYABLE = {
    suit: {
        rank: frozenset(c for c in DECK if c.suit == suit or c.rank in (rank, WILD_RANK))
        for rank in RANKS
    }
    for suit in SUITS
}
TWOS = frozenset(card for card in DECK if card.rank == "2")


class Hand:
    __slots__ = (
        "_has_twins",
        "blocked",
        "debt",
        "direction",
        "drawn_this_turn",
        "events",
        "held",
        "legal",
        "move_count",
        "pile",
        "rules",
        "shuffle",
        "stock",
        "stuck_passes",
        "suit",
        "turn",
        "winners",
    )

    def __init__(
        self,
        rules: Rules,
        held: list[list[Card]],
        stock: list[Card],
        pile: list[Card],
        shuffle: Shuffler,
        *,
        turn: int,
        suit: Suit,
        direction: Literal[1, -1] = 1,
        debt: int = 0,
        drawn_this_turn: int = 0,
        stuck_passes: int = 0,
        move_count: int = 0,
    ) -> None:
        """Take up a position, keeping the lists. `stock` and `pile` have their top card last."""
        self.rules = rules
        self.held = held
        self.stock = stock
        self.pile = pile
        self.shuffle = shuffle
        self.turn = turn
        self.suit = suit
        self.direction = direction
        self.debt = debt
        self.drawn_this_turn = drawn_this_turn
        self.stuck_passes = stuck_passes  # Passes in a row with nothing to play or to draw.
        self.move_count = move_count
        self.events: list[Event] = []
        self.winners: tuple[int, ...] = ()
        self.blocked = False
        self._has_twins = rules.deck_count(len(held)) > 1
        self.legal = self._legal_moves()

    @classmethod
    def deal(
        cls, rules: Rules, players: int, dealer: int, deck: Sequence[Card], shuffle: Shuffler
    ) -> "Hand":
        """Deal `deck`, top card first. `shuffle` is only for reshuffles."""
        leader = (dealer + 1) % players
        dealt = rules.cards_dealt(players) * players
        held = [list(deck[(seat - leader) % players : dealt : players]) for seat in range(players)]
        stock = list(deck[dealt:])
        while (starter := stock.pop(0)).rank == WILD_RANK:
            stock.insert(len(stock) // 2, starter)
        stock.reverse()
        return cls(rules, held, stock, [starter], shuffle, turn=leader, suit=starter.suit)

    @property
    def over(self) -> bool:
        return not self.legal

    def position(self) -> Position:
        return Position(
            self.pile[-1],
            self.suit,
            self.turn if self.legal else None,
            tuple(map(len, self.held)),
            len(self.stock),
            self.debt,
            self.direction,
        )

    def counts(self) -> tuple[int, ...]:
        """The value of each seat's own cards."""
        value = self.rules.points.__getitem__
        return tuple([sum(map(value, cards)) for cards in self.held])

    def play(self, notation: str) -> Sequence[Card]:
        """Make a move for the seat on turn, and return the cards that it drew."""
        move = notation if type(notation) is Move else Move(notation)
        if move not in self.legal:
            held = self.held[self.turn]
            raise IllegalMove(why_illegal(move, self.rules, self.position(), held, self.legal))
        self.move_count += 1
        drawn: Sequence[Card] = ()
        if (card := move.card) is not None:
            held = self.held[self.turn]
            held.remove(card)
            self.pile.append(card)
            self.suit = suit = move.suit or card.suit
            self.stuck_passes = 0
            self.events.append(Played(self.turn, card, suit))
            if not held:
                self._end(self.rules.side(self.turn))
                return drawn
            self._advance(self._act_on_special(card) if self.rules.specials else 1)
        elif move is DRAW:
            drawn = self._draw_debt() if self.debt else self._draw_one()
        else:
            self._pass()
        if self.move_count >= MAX_MOVES or self.stuck_passes == len(self.held):
            self._block()
        else:
            self.legal = self._legal_moves()
        return drawn

    def _legal_moves(self) -> tuple[Move, ...]:
        playable = TWOS if self.debt else PLAYABLE[self.suit][self.pile[-1].rank]
        moves: tuple[Move, ...] = ()
        for card in self.held[self.turn]:
            if card in playable:
                moves += card.moves
        if self._has_twins:
            moves = tuple(dict.fromkeys(moves))
        if self.debt:
            return (*moves, DRAW)
        if moves and not self.rules.free_draw:
            return moves
        if self.drawn_this_turn == self.rules.draw_limit:
            return (*moves, PASS)
        if self.stock or self._can_reshuffle():
            return (*moves, DRAW) if moves else (DRAW,)
        return moves or (PASS,)

    def _can_reshuffle(self) -> bool:
        return self.rules.reshuffle and len(self.pile) > 1

    def _act_on_special(self, card: Card) -> int:
        """Apply a two, queen or ace, and return how many seats the turn moves on."""
        players = len(self.held)
        if card.rank == "2":
            self.debt += 2
        elif card.rank == "Q" or (card.rank == "A" and players == 2):
            self.events.append(Skipped((self.turn + self.direction) % players))
            return 2
        elif card.rank == "A":
            self.direction = -1 if self.direction == 1 else 1
            self.events.append(Reversed(self.direction))
        return 1

    def _draw_one(self) -> list[Card]:
        if not self.stock:
            self._reshuffle()
        card = self.stock.pop()
        self.held[self.turn].append(card)
        self.events.append(Drew(self.turn, 1))
        self.drawn_this_turn += 1
        return [card]

    def _draw_debt(self) -> list[Card]:
        drawn: list[Card] = []
        while len(drawn) < self.debt and (self.stock or self._reshuffle()):
            drawn.append(self.stock.pop())
        self.held[self.turn] += drawn
        self.events.append(Drew(self.turn, len(drawn), self.debt))
        self.debt = 0
        self._advance(1)
        return drawn

    def _reshuffle(self) -> bool:
        if not self._can_reshuffle():
            return False
        self.stock = list(reversed(self.shuffle(self.pile[:-1])))
        del self.pile[:-1]
        self.events.append(Reshuffled(len(self.stock)))
        return True

    def _pass(self) -> None:
        is_stuck = len(self.legal) == 1 and not self.stock and not self._can_reshuffle()
        self.stuck_passes = self.stuck_passes + 1 if is_stuck else 0
        self.events.append(Passed(self.turn))
        self._advance(1)

    def _advance(self, seats: int) -> None:
        self.turn = (self.turn + seats * self.direction) % len(self.held)
        self.drawn_this_turn = 0

    def _block(self) -> None:
        self.blocked = True
        sides = side_counts(self.rules, self.counts())
        lowest = tuple(seat for seat, count in enumerate(sides) if count == min(sides))
        self._end(lowest if lowest == self.rules.side(lowest[0]) else ())

    def _end(self, winners: tuple[int, ...]) -> None:
        self.winners = winners
        self.legal = ()
