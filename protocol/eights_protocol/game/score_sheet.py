"""The score sheet: an immutable value that each finished hand turns into the next one.

It holds the running games, the last few finished ones and totals, so it is as small in the
thousandth hand as in the first. Every tuple is by seat, and partners show the same figures.
"""

from collections.abc import Sequence

from msgspec import Struct, structs

from eights_protocol.game.rules import Rules

HOLLYWOOD_COLUMNS = 3


class Game(Struct, frozen=True, gc=False):
    """One column. It is over once it has winners."""

    number: int
    scores: tuple[int, ...]
    winners: tuple[int, ...] = ()


class Sheet(Struct, frozen=True, gc=False):
    games: tuple[Game, ...]  # Oldest first: up to three that are over, then the running ones.
    totals: tuple[int, ...]  # Points over every game of the match.
    games_won: tuple[int, ...]
    hands_won: tuple[int, ...]
    first_game: tuple[int, ...]  # Where each seat's first win was entered; 0 before it.

    @classmethod
    def blank(cls, rules: Rules, players: int) -> "Sheet":
        zeros = (0,) * players
        columns = min(HOLLYWOOD_COLUMNS, _game_count(rules) or HOLLYWOOD_COLUMNS)
        games = tuple(Game(number, zeros) for number in range(1, columns + 1))
        return cls(games, zeros, zeros, zeros, zeros)

    @property
    def running(self) -> tuple[Game, ...]:
        return tuple(game for game in self.games if not game.winners)

    def next_win_enters(self, seat: int) -> tuple[int, ...]:
        """The numbers of the games in which this seat's next win would count."""
        running = tuple(game.number for game in self.running)
        if self.hands_won[seat] >= 2:
            return running
        reach = self.first_game[seat] + 1 if self.hands_won[seat] else 0
        return tuple(number for number in running if number <= reach) or running[:1]

    def leaders(self, rules: Rules) -> tuple[int, ...]:
        """The seats that win the match if it ends now."""
        keys = self.ranking_keys(rules)
        return tuple(seat for seat, own in enumerate(keys) if own == max(keys))

    def ranking_keys(self, rules: Rules) -> list[tuple[int, ...]]:
        """By seat; the greater is ahead in the match."""
        if rules.has_columns and rules.match_winner == "games":
            return list(zip(self.games_won, self.totals, strict=True))
        return [(-total if rules.lowest_wins else total,) for total in self.totals]

    def after_going_down(self, seat: int) -> "Sheet":
        """Countdown enters a point at once, while the hand goes on."""
        totals = tuple(total + (other == seat) for other, total in enumerate(self.totals))
        return structs.replace(self, games=(Game(1, totals),), totals=totals)

    def after_hand(self, rules: Rules, winners: Sequence[int], points: Sequence[int]) -> "Sheet":
        """The sheet with a hand's `points` entered (see `hand_points`)."""
        by_column = rules.has_columns and winners
        entered = self.next_win_enters(winners[0]) if by_column else (self.running[0].number,)
        totals, games_won = self.totals, list(self.games_won)
        games = list(self.games)
        for index, game in enumerate(self.games):
            if game.number not in entered:
                continue
            totals = _added(totals, points)
            scores = _added(game.scores, points)
            is_over = rules.ends_at is None or max(scores) >= rules.ends_at
            games[index] = Game(game.number, scores, _best(rules, scores) if is_over else ())
            for seat in games[index].winners:
                games_won[seat] += 1
            if is_over and games[-1].number != _game_count(rules):
                games.append(Game(games[-1].number + 1, (0,) * len(scores)))

        hands_won, first_game = list(self.hands_won), list(self.first_game)
        for seat in winners:
            hands_won[seat] += 1
            first_game[seat] = first_game[seat] or entered[0]
        # Games end oldest first, since a win that enters one enters every older running one.
        finished = sum(1 for game in games if game.winners)
        return structs.replace(
            self,
            games=tuple(games[max(0, finished - HOLLYWOOD_COLUMNS) :]),
            totals=totals,
            games_won=tuple(games_won),
            hands_won=tuple(hands_won),
            first_game=tuple(first_game),
        )


def side_counts(rules: Rules, counts: Sequence[int]) -> list[int]:
    """For each seat, the count of its whole side."""
    if not rules.partners:
        return list(counts)
    return [sum(counts[member] for member in rules.side(seat)) for seat in range(len(counts))]


def hand_points(
    rules: Rules, counts: Sequence[int], winners: Sequence[int], blocked: bool
) -> tuple[int, ...]:
    """What each seat writes on the sheet for a hand that left them with `counts`.

    Countdown does not score cards; `Hand.points` knows every scoring.
    """
    sides = side_counts(rules, counts)
    if rules.lowest_wins:
        return tuple(0 if seat in winners else count for seat, count in enumerate(sides))
    worth = sum(count for seat, count in enumerate(counts) if seat not in winners)
    if winners and blocked and rules.blocked == "difference":
        other_sides = len(counts) // len(winners) - 1
        worth -= other_sides * sides[winners[0]]
    return tuple(worth if seat in winners else 0 for seat in range(len(counts)))


def _game_count(rules: Rules) -> int | None:
    return rules.games if rules.has_columns else 1


def _best(rules: Rules, scores: Sequence[int]) -> tuple[int, ...]:
    best = min(scores) if rules.lowest_wins else max(scores)
    return tuple(seat for seat, score in enumerate(scores) if score == best)


def _added(scores: Sequence[int], points: Sequence[int]) -> tuple[int, ...]:
    return tuple(score + gain for score, gain in zip(scores, points, strict=True))
