"""How much work one judgement gets. Like the judgement, it depends on the seat's view alone.

So no budget can be shared out over a hand. Instead each of a seat's moves gets less than the one
before, and the sum is bounded however long the hand runs. `benchmarks/review.py speed` times it.
"""

from eights_protocol.game.events import Drew, Passed, Played
from eights_protocol.game.view import View

FIRST_ROUND_STEPS = 16_000  # Of playouts, for a seat's first move.
LONG_HAND = 16  # A seat's move after this many gets half of that.
COUNTDOWN_LENGTH = 6  # Its one hand is as long as this many others,
COUNTDOWN_SHARE = 1 / 6  # and its playouts are short.
LAST_LEVELS = {1: 5, 2: 3}  # Countdown is decided on these, so they get that many times the work.
HOUSE_RULES_COST = 2.5  # They slow the engine down, and `free_draw` makes most turns a choice.
USUAL_CARDS = 7


def first_round_steps(view: View) -> int:
    rules = view.rules
    choices = (Played, Passed, Drew) if rules.free_draw else (Played, Passed)
    made = sum(isinstance(event, choices) and event.seat == view.seat for event in view.history)
    length = COUNTDOWN_LENGTH if view.levels else 1
    steps = FIRST_ROUND_STEPS / (1 + (made / (LONG_HAND * length)) ** 2)
    if view.levels:
        steps *= COUNTDOWN_SHARE * LAST_LEVELS.get(min(view.levels), 1)
    if rules.protocol_version > 1 or rules.free_draw:
        steps /= HOUSE_RULES_COST
    if rules.free_draw and rules.reshuffle:
        # Whoever draws by choice has every move disputed, and each step is slower for their cards.
        steps /= max(1, len(view.hand) / USUAL_CARDS) ** 2
    return int(steps)
