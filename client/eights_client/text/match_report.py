"""A replayed match told for people: each deal, turn and result, then the sheet and the winner."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from eights_client.text.english import game_range, listed, spread
from eights_client.text.widths import cells, pad
from eights_protocol.game.cards import DECK, SUIT_PLURALS, WILD_RANK, Card
from eights_protocol.game.events import (
    Dealt,
    Drew,
    Event,
    HandOver,
    MatchOver,
    Passed,
    Played,
    Reshuffled,
    Reversed,
    Skipped,
)
from eights_protocol.game.hand import MAX_MOVES
from eights_protocol.game.options import rules_title
from eights_protocol.game.replay import Replay, ReplayedHand
from eights_protocol.game.rules import Rules
from eights_protocol.game.score_sheet import Game, Sheet
from eights_protocol.safe_text import printable

GAMES_ACROSS = 6  # Columns of the sheet that fit on one line; more go below.
LONGEST_NAME = 40  # Past any name that a server gives; each is repeated on many lines.


def tell_match(match: Replay, players: Sequence[str]) -> Iterator[str]:
    """The account, line by line."""
    return _Account(match.rules, players).tell(match)


class _Account:
    def __init__(self, rules: Rules, players: Sequence[str]) -> None:
        self.rules = rules
        self.names = _distinct_names(players)
        self.sides = sorted({rules.side(seat) for seat in range(len(players))})
        self.in_columns = rules.scoring == "hollywood"

    def tell(self, match: Replay) -> Iterator[str]:
        between = " against " if self.rules.partners else ", "
        yield f"Players: {between.join(map(self._who, self.sides))}"
        yield f"Rules: {rules_title(self.rules)}"
        for hand in match.hands:
            yield from self._hand(hand)
        yield from ("", "Score sheet")
        yield from self._final_sheet(match)
        yield from ("", self._outcome(match))

    def _hand(self, hand: ReplayedHand) -> Iterator[str]:
        deal = next(event for event in hand.events if isinstance(event, Dealt))
        yield from ("", f"Hand {deal.hand}, dealt by {self.names[deal.dealer]}")
        yield from self._by_seat(map(_sorted_labels, hand.dealt))
        yield f"  The starter is {deal.starter.label}."
        yield ""
        for first_move, words in self._turns(hand):
            yield f"{first_move:6}  {words}"
        yield ""
        end = next((event for event in hand.events if isinstance(event, HandOver)), None)
        if end is None:
            yield "  The hand is unfinished and is not scored."
            yield from self._by_seat(f"{count:3} in hand" for count in hand.counts)
            return
        yield f"  {self._result(hand, end, deal.scores)}"
        yield from self._by_seat(
            f"{count:3}  {_sorted_labels(cards) or 'out'}"
            for count, cards in zip(end.counts, end.hands, strict=True)
        )
        yield ""
        were_running = {game.number for game in deal.scores.running}
        games = [game for game in end.scores.games if game.number in were_running]
        yield from self._table([self._column(game) for game in games])
        for game in games:
            if game.winners and self.in_columns:
                yield f"  Game {game.number} goes to {self._who(game.winners)}."

    def _turns(self, hand: ReplayedHand) -> Iterator[tuple[int, str]]:
        """Each turn as one sentence, beside the number of its first move."""
        for first_move, seat, events in _split_turns(hand):
            drawn = (turn.drawn for turn in hand.turns[first_move - 1 :])
            deeds: list[str] = []
            for before, event in pairwise([None, *events]):
                match event:
                    case Drew() if isinstance(before, Drew):
                        deeds[-1] += f" {spread(next(drawn))}"
                    case Drew():
                        debt = f"owes {event.owed} and " if event.owed else ""
                        deeds.append(f"{debt}draws {spread(next(drawn)) or 'nothing'}")
                    case Played() if event.card.rank == WILD_RANK:
                        suit = SUIT_PLURALS[event.suit]
                        deeds.append(f"plays {event.card.label} and names {suit}")
                    case Played():
                        deeds.append(f"plays {event.card.label}")
                    case Passed():
                        deeds.append("passes")
                    case Reshuffled():
                        deeds.append("reshuffles the discards")
                    case Skipped():
                        deeds.append(f"skipping {self.names[event.seat]}")
                    case Reversed():
                        deeds.append("reversing play")
            yield first_move, f"{self.names[seat]} {', '.join(deeds)}"

    def _result(self, hand: ReplayedHand, end: HandOver, before: Sheet) -> str:
        if not end.blocked:
            ending = f"{self.names[hand.turns[-1].seat]} goes out."
        elif len(hand.turns) == MAX_MOVES:
            ending = f"The hand is blocked after {MAX_MOVES:,} moves."
        else:
            ending = "The hand is blocked."
        if not end.winners:
            return f"{ending} The lowest count is tied, so nobody wins it."
        if self.rules.scoring == "penalty":
            return f"{ending} No penalty for {self._who(end.winners)}."
        seat = end.winners[0]
        gain = f"That is worth {end.points[seat]} to {self._who(end.winners)}"
        if self.in_columns:
            gain += f", in {game_range(before.next_win_enters(seat))}"
        return f"{ending} {gain}."

    def _final_sheet(self, match: Replay) -> Iterator[str]:
        columns = [self._column(game) for game in match.games]
        if self.in_columns:
            for title, figures in ("Total", match.sheet.totals), ("Won", match.sheet.games_won):
                columns.append([f"{title} ", *(f"{figures[side[0]]} " for side in self.sides)])
        for start in range(0, len(columns), GAMES_ACROSS):
            if start:
                yield ""
            yield from self._table(columns[start : start + GAMES_ACROSS])
        if self.in_columns and any(game.winners for game in match.games):
            yield "  * won that game"

    def _outcome(self, match: Replay) -> str:
        if not match.winners:
            return "The match is unfinished."
        stopped = "The host stopped the match. " if match.sheet.running else ""
        if len(match.winners) == 1:
            return f"{stopped}{self._who(match.winners)} wins the match."
        verb = "win" if match.winners in self.sides else "share"
        return f"{stopped}{self._who(match.winners)} {verb} the match."

    def _column(self, game: Game) -> list[str]:
        """A heading and a cell for each side, all ending in a place for the winner's star."""
        starred = game.winners if self.in_columns else ()
        scores = (
            f"{game.scores[seat]}{'*' if seat in starred else ' '}" for seat, *_ in self.sides
        )
        return [f"Game {game.number} " if self.in_columns else "Score ", *scores]

    def _table(self, columns: Sequence[Sequence[str]]) -> Iterator[str]:
        widths = [max(map(len, column)) for column in columns]
        rows = (" ".join(map(str.rjust, row, widths)) for row in zip(*columns, strict=True))
        return _labelled(["", *map(self._who, self.sides)], rows)

    def _by_seat(self, rows: Iterable[str]) -> Iterator[str]:
        return _labelled(self.names, rows)

    def _who(self, seats: Iterable[int]) -> str:
        return listed(self.names[seat] for seat in seats)


def _split_turns(hand: ReplayedHand) -> list[tuple[int, int, list[Event]]]:
    """For each turn: the number of its first move, its seat and its events."""
    turns: list[tuple[int, int, list[Event]]] = []
    moves_made = 0
    turn_goes_on = False
    for event in hand.events:
        if isinstance(event, Dealt | HandOver | MatchOver):
            continue
        if not turn_goes_on and not isinstance(event, Skipped | Reversed):
            turns.append((moves_made + 1, hand.turns[moves_made].seat, []))
        turns[-1][2].append(event)
        moves_made += isinstance(event, Played | Drew | Passed)
        turn_goes_on = isinstance(event, Reshuffled) or (isinstance(event, Drew) and not event.owed)
    return turns


def _distinct_names(players: Sequence[str]) -> list[str]:
    names = [printable(name)[:LONGEST_NAME] or "Player" for name in players]
    return [
        f"{name} (seat {seat + 1})" if names.count(name) > 1 else name
        for seat, name in enumerate(names)
    ]


def _labelled(labels: Sequence[str], rows: Iterable[str]) -> Iterator[str]:
    """Rows that line up on a terminal, where some scripts take two cells a character."""
    width = max(map(cells, labels))
    for label, row in zip(labels, rows, strict=True):
        yield f"  {pad(label, width)}  {row}".rstrip()


def _sorted_labels(cards: Iterable[Card]) -> str:
    return spread(sorted(cards, key=DECK.index))
