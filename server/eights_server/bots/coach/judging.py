"""Judges one move from its seat's view alone, so that no hidden card can change the judgement.

A move is a mistake only if two judges agree: `expert`'s network clearly prefers another move, and
playouts show that the other wins more hands. Playouts alone would fault whatever their own simple
policy cannot follow up. With two players and no stock, the solver's proof replaces both.
"""

from math import inf
from random import Random
from typing import NamedTuple

from eights_protocol.game.cards import Move
from eights_protocol.game.view import View
from eights_protocol.messages.replies import Verdict
from eights_server.bots.coach.effort import first_round_steps
from eights_server.bots.coach.small_stock import needs_solving, solve_deals
from eights_server.bots.endgame_solver import can_win
from eights_server.bots.expert_level import move_scores
from eights_server.bots.play_effects import is_certain_win, plays_that_go_out
from eights_server.bots.playouts import Estimate, Playouts
from eights_server.bots.possible_plays import every_play, roles_of

CLEAR_PREFERENCE = 1.0  # In the network's scores, which are logarithms of odds.
SURE = 2.0  # Standard errors by which the playouts must agree.
NEAR_THE_FAVOURITE = 3.0  # Playouts choose among the moves that score within this of the best,
MOST_RIVALS = 3  # up to so many,
OVERRULING = 1.5  # and need this many standard errors to pass over its favourite.
BEYOND_DOUBT = 5.0  # With this many, more deals would change nothing.
MOST_LOSS_UNPROVED = 0.99  # A loss of 1 says that it is proved.
VERDICTS: tuple[tuple[float, Verdict], ...] = (  # Each with the least loss that earns it.
    (0.2, "blunder"),
    (0.08, "mistake"),
    (0.01, "inaccuracy"),
)

# Playouts go on in rounds, each as long as all before it, while the verdict is open.
ROUNDS = 4
ROUNDS_WITHOUT_SUSPICION = 2  # Enough for the loss of a move that cannot be called a mistake.
FEWEST_DEALS = 20  # The standard error of fewer is itself too uncertain.
FEWEST_STEPS = 100  # In a first round. Only a hand that goes round in circles gets less.
SOLVER_STEPS = 10_000  # For the move that was played, and as many again for all the others.


class Judgement(NamedTuple):
    best: Move  # The move that was played, unless another is thought better.
    loss: float = 0.0  # The chance of winning the hand that was given up.
    verdict: Verdict | None = None
    chance: float = 0.0  # Of winning the hand after `best`. It is worked out only for a loss.
    is_proved: bool = False
    steps: int = 0  # Of playouts.


def judge(view: View, played: Move) -> Judgement:
    """Of any legal move. The same view and move always get the same judgement."""
    if len(view.legal) == 1:
        return Judgement(played)
    if _is_open_endgame(view):
        return _judge_by_solver(view, played)
    if (steps := first_round_steps(view)) < FEWEST_STEPS or _cannot_be_bettered(view, played):
        return Judgement(played)
    judgement = _judge_by_both(view, played, steps)
    if not judgement.verdict and f"{played}!" in view.legal:
        # The rules punish a forgotten call, so they are one judge, and playouts need only agree.
        call = _measure(view, Move(f"{played}!"), played, steps, errors_needed=0)
        return call if call and call.verdict else judgement
    return judgement


def judge_against(view: View, best: Move, tried: Move) -> Judgement | None:
    """Of a second try in a position whose best move is known. None if it cannot be told."""
    if _are_alike(view, best, tried) or _cannot_be_bettered(view, tried):
        return Judgement(tried)
    if not _is_open_endgame(view):
        return _measure(view, best, tried, max(first_round_steps(view), FEWEST_STEPS), SURE)
    if (wins := can_win(view, tried, _randomness(view), SOLVER_STEPS)) is None:
        return None
    return Judgement(tried) if wins else _proved_mistake(best)


def _judge_by_solver(view: View, played: Move) -> Judgement:
    """It says nothing unless it proves both that the move loses and that another wins."""
    rng = _randomness(view)
    if can_win(view, played, rng, SOLVER_STEPS) is False:
        others = [move for move in _ranked_scores(view) if move is not played]
        for move in others:
            if can_win(view, move, rng, SOLVER_STEPS // len(others)):
                return _proved_mistake(move)
    return Judgement(played)


def _judge_by_both(view: View, played: Move, steps: int) -> Judgement:
    if certain := _certain_win(view):
        return _measure(view, certain, played, steps, SURE) or Judgement(played)
    scores = _ranked_scores(view)
    best = next(iter(scores))
    if _are_alike(view, best, played):
        return Judgement(played)
    # The network gives no score to a move that it would never make.
    own_score = max((scores[m] for m in scores if _are_alike(view, m, played)), default=-inf)
    least = max(own_score + CLEAR_PREFERENCE, scores[best] - NEAR_THE_FAVOURITE)
    if rivals := [move for move, score in scores.items() if score >= least]:
        best = _strongest(view, rivals[:MOST_RIVALS], steps)
    return _measure(view, best, played, steps, SURE if rivals else inf) or Judgement(played)


def _measure(
    view: View, best: Move, played: Move, steps: int, errors_needed: float
) -> Judgement | None:
    """A mistake if `best` gains more than that many standard errors. None after too few deals."""
    rng = _randomness(view)
    playouts = Playouts(view, [best, played], rng)
    for doublings in range(ROUNDS if errors_needed < inf else ROUNDS_WITHOUT_SUSPICION):
        playouts.run(steps << doublings)
        gain = playouts.gain(best, over=played)
        if playouts.deals >= FEWEST_DEALS and _is_settled(gain):
            break
    if playouts.deals < FEWEST_DEALS:
        return None
    chance, is_sure = playouts.chance(best).mean, gain.mean > errors_needed * gain.error
    if needs_solving(view, chance, gain) and (solved := solve_deals(view, best, played, rng)):
        chance, gain = solved
        is_sure |= gain.mean > SURE * gain.error
    if not (loss := _without_noise(gain)):
        return Judgement(played, steps=playouts.steps)
    verdict = _verdict(loss) if is_sure and errors_needed < inf else None
    return Judgement(best, loss, verdict, round(chance, 4), steps=playouts.steps)


def _proved_mistake(best: Move) -> Judgement:
    return Judgement(best, 1.0, _verdict(1.0), chance=1.0, is_proved=True)


def _is_open_endgame(view: View) -> bool:
    return len(view.counts) == 2 and not view.stock and not view.rules.reshuffle


def _ranked_scores(view: View) -> dict[Move, float]:
    """Rounded, since the last digits differ between versions of Python and would break ties."""
    scores = {move: round(score, 6) for move, score in move_scores(view).items()}
    return {move: scores[move] for move in sorted(scores, key=lambda m: (-scores[m], m))}


def _without_noise(gain: Estimate) -> float:
    """A loss is never negative, so noise alone would add up to an error rate.

    This is the James-Stein estimate: nothing within one standard error, and nearly all far beyond.
    """
    if gain.mean <= gain.error:
        return 0.0
    return min(round(gain.mean - gain.error**2 / gain.mean, 4), MOST_LOSS_UNPROVED)


def _strongest(view: View, rivals: list[Move], steps: int) -> Move:
    """The network's favourite, which is the first, unless playouts plainly favour another."""
    if len(rivals) == 1:
        return rivals[0]
    # Not the deals that will measure the gain, which this choice would flatter.
    playouts = Playouts(view, rivals, Random(_randomness(view).getrandbits(64)))
    playouts.run(steps * len(rivals) // 2)
    gains = {move: playouts.gain(move, over=rivals[0]) for move in rivals}
    return max(rivals, key=lambda move: gains[move].mean - OVERRULING * gains[move].error)


def _is_settled(gain: Estimate) -> bool:
    least_loss = VERDICTS[-1][0]
    return gain.mean > BEYOND_DOUBT * gain.error or gain.mean + 2 * gain.error < least_loss


def _verdict(loss: float) -> Verdict | None:
    return next((verdict for least, verdict in VERDICTS if loss >= least), None)


def _cannot_be_bettered(view: View, move: Move) -> bool:
    plays = every_play(view.legal, view.hand, roles_of(view, view.seat))
    own = [play for play in plays if play.first is move]
    return bool(plays_that_go_out(view, own)) or any(is_certain_win(view, play) for play in own)


def _certain_win(view: View) -> Move | None:
    plays = every_play(view.legal, view.hand, roles_of(view, view.seat))
    return next((play.first for play in plays if is_certain_win(view, play)), None)


def _are_alike(view: View, one: Move, other: Move) -> bool:
    """The same, but for a wild card's printed suit or the order in which a set is begun."""
    if one.card is None or other.card is None:
        return one is other
    if one.more and other.more:
        # A pair's first card fixes its last. In a larger set that choice is still to come.
        same_rank = [card for card in view.hand if card.rank == one.card.rank == other.card.rank]
        return one is other or len(same_rank) > 2
    if one.wild and other.wild:
        has_same_effect = view.rules.effect(one.card) == view.rules.effect(other.card)
        return has_same_effect and (one.suit, one.call) == (other.suit, other.call)
    return one is other


def _randomness(view: View) -> Random:
    return Random(f"{view.seat} {len(view.history)} {view.top} {' '.join(view.hand)}")
