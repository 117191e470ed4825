"""Turns a hand's events into table talk, one line for each turn."""

from collections.abc import Iterator

from eights_client.match_progress import Progress
from eights_client.terminal.console import BLANK, Line
from eights_client.terminal.scene import ORDERS, Scene
from eights_client.text.english import counted, game_range, listed, spread
from eights_protocol.game.cards import PASS, SUIT_SYMBOLS, WILD_RANK, Card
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
from eights_protocol.game.score_sheet import Sheet


class Narrator:
    """Draws are held back until the turn ends, to be told as "North draws 2, plays 4♥"."""

    def __init__(self) -> None:
        self._drawer = 0
        self._draws = 0
        self._own_cards: list[Card] = []
        self._must_pass = False

    def narrate(self, scene: Scene, progress: Progress, *, keeps_drawing: bool) -> list[Line]:
        """What is new in `progress`. `keeps_drawing` holds back the user's own draws too."""
        self._own_cards += progress.drawn
        lines = [line for event in progress.events for line in self._tell(scene, progress, event)]
        if self._drawer == scene.seat and not keeps_drawing:
            lines += self._release_draws(scene)
        if not self._draws:
            self._own_cards.clear()
        self._must_pass = progress.legal == (PASS,)
        return lines

    def _tell(self, scene: Scene, progress: Progress, event: Event) -> Iterator[Line]:
        match event:
            case Drew(owed=0):
                self._drawer = event.seat
                self._draws += event.count
            case Drew():
                owed = f"the {event.owed} owed"
                if event.seat == scene.seat and 0 < event.count == len(self._own_cards):
                    owed += f": {spread(self._own_cards)}"
                short = f"{event.count} of " if event.count < event.owed else ""
                yield Line(f"{scene.does([event.seat], 'draw')} {short}{owed}")
            case Played():
                yield self._play(scene, progress, event)
            case Passed() if event.seat == scene.seat and self._must_pass:
                yield from self._release_draws(scene)
                yield Line("You can neither play nor draw, so you pass")
            case Passed():
                yield Line(self._turn(scene, event.seat, "pass"))
            case Reshuffled():
                yield Line(f"The pile is shuffled into a new stock of {event.count}")
            case Skipped():
                yield Line(f"{scene.does([event.seat], 'are')} skipped")
            case Reversed():
                yield Line(f"Play turns round and goes {direction_word(event.direction)}")
            case Dealt():
                self._draws = 0
                deals = scene.does([event.dealer], "deal")
                yield BLANK
                yield Line(f"Hand {event.hand}: {deals}, starter {event.starter.label}", "strong")
            case HandOver():
                yield from self._release_draws(scene)
                yield from _hand_result(scene, progress, event)
            case MatchOver():
                yield from self._release_draws(scene)

    def _play(self, scene: Scene, progress: Progress, event: Played) -> Line:
        text = f"{self._turn(scene, event.seat, 'play')} {event.card.label}"
        # Counts are known only after an update's last event, and a catching up has many.
        own = [e for e in progress.events if isinstance(e, Played | Drew) and e.seat == event.seat]
        left = progress.position.counts[event.seat] if own[-1] is event else None
        if event.card.rank == WILD_RANK and left != 0:
            text += f" and {scene.conjugate((event.seat,), 'name')} {SUIT_SYMBOLS[event.suit]}"
        return Line(f"{text} (last card!)", "strong") if left == 1 else Line(text)

    def _turn(self, scene: Scene, seat: int, verb: str) -> str:
        if not self._draws:
            return scene.does([seat], verb)
        return f"{self._take_draws(scene)}, {scene.conjugate((seat,), verb)}"

    def _release_draws(self, scene: Scene) -> list[Line]:
        return [Line(self._take_draws(scene))] if self._draws else []

    def _take_draws(self, scene: Scene) -> str:
        count, self._draws = self._draws, 0
        are_known = self._drawer == scene.seat and len(self._own_cards) == count
        what = listed(card.label for card in self._own_cards) if are_known else count
        return f"{scene.does([self._drawer], 'draw')} {what}"


def direction_word(direction: int) -> str:
    return "left" if direction == 1 else "right"


def match_result(scene: Scene, event: MatchOver) -> Line:
    stopped = "The match was stopped. " if event.stopped else ""
    if len([side for side in scene.sides if set(side) & set(event.winners)]) > 1:
        return Line(f"{stopped}{scene.does(event.winners, 'share')} the match.", "strong")
    games = event.scores.games_won
    most_games = tuple(seat for seat, won in enumerate(games) if won == max(games))
    how = " on points" if any(games) and most_games != event.winners else ""
    mark = "!" if scene.seat in event.winners else "."
    return Line(f"{stopped}{scene.does(event.winners, 'win')} the match{how}{mark}", "strong")


def _hand_result(scene: Scene, progress: Progress, event: HandOver) -> Iterator[Line]:
    dealt = progress.history[0]
    before = dealt.scores if isinstance(dealt, Dealt) else event.scores
    yield BLANK
    yield Line(_headline(scene, progress, event, before), "strong")
    for seat, cards in enumerate(event.hands):
        if cards:
            shown = spread(sorted(cards, key=ORDERS[scene.order]))
            yield Line(f"  {scene.name(seat)} had {shown} = {event.counts[seat]}")
    if progress.table.rules.scoring == "hollywood":
        were_running = {game.number for game in before.running}
        for game in event.scores.games:
            if game.winners and game.number in were_running:
                yield Line(f"{scene.does(game.winners, 'win')} game {game.number}.", "strong")


def _headline(scene: Scene, progress: Progress, event: HandOver, before: Sheet) -> str:
    if not event.winners:
        return "The hand is blocked with a tie for the lowest count, so nobody wins it."
    text = f"{scene.does(event.winners, 'win')} hand {progress.hand_number}"
    if event.blocked:
        text = f"Blocked: nobody can go on. {text} with the lowest count"
    scoring, winner = progress.table.rules.scoring, event.winners[0]
    if scoring != "penalty":
        text += f", for {counted(event.points[winner], 'point')}"
    if scoring == "hollywood" and (games := before.next_win_enters(winner)):
        text += f" in {game_range(games)}"
    return f"{text}."
