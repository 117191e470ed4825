"""A table's options in plain sentences."""

from collections.abc import Iterator

from eights_client.text.english import counted
from eights_protocol.game.cards import Card
from eights_protocol.game.rules import MIN_PLAYERS, PARTNER_PLAYERS, Rules


def explain_rules(rules: Rules, players: int) -> list[str]:
    players = PARTNER_PLAYERS if rules.partners else max(players, MIN_PLAYERS)
    return [*_play(rules, players), *_scoring(rules), how_the_match_ends(rules)]


def explain_turn_clock(seconds: float) -> str:
    return f"A house bot plays any turn that takes over {counted(seconds, 'second')}."


def _play(rules: Rules, players: int) -> Iterator[str]:
    decks = "one deck" if rules.deck_count(players) == 1 else "two decks"
    yield (
        f"With {players} players, each is dealt {counted(rules.cards_dealt(players), 'card')} "
        f"from {decks}. The first to play their last card wins the hand."
    )
    yield "Match the pile's suit or rank. An eight goes on anything and names the suit to follow."
    when = "You may draw even if you can play" if rules.free_draw else "Draw only if you can't play"
    if rules.draw_limit:
        yield f"{when}, up to {counted(rules.draw_limit, 'card')} a turn; then play or pass."
    else:
        yield f"{when}, and go on drawing until you play."
    if rules.reshuffle:
        yield "When the stock runs out, the pile is shuffled into a new one."
    else:
        yield "When the stock runs out, whoever can't play passes."
    if rules.specials:
        yield "A 2 makes the next player draw two, unless they pass the debt on with another 2."
        yield (
            "After a queen or an ace you go again."
            if players == MIN_PLAYERS
            else "A queen skips the next player, and an ace reverses the direction."
        )
    if rules.partners:
        yield "Seats 1 and 3 are partners against seats 2 and 4, and score together."


def _scoring(rules: Rules) -> Iterator[str]:
    yield (
        f"Cards left in a hand count: eights {rules.points[Card('8S')]}, "
        f"aces {rules.points[Card('AS')]}, court cards 10, the others their number."
    )
    blocked = "If nobody can go on, the hand is blocked and the lowest count wins it"
    if rules.scoring == "penalty":
        yield "Everyone but the winner adds their own count to their score."
        yield f"{blocked}."
        return
    yield "The winner scores the opponents' counts."
    if rules.blocked == "difference":
        yield f"{blocked}, scoring the difference from each of the others."
    else:
        yield f"{blocked}, scoring the others' counts in full."
    if rules.scoring == "hollywood":
        yield (
            "Up to three games run at once. Your first win counts in the oldest, your second "
            "reaches one game further, and later wins count in all that are running."
        )


def how_the_match_ends(rules: Rules) -> str:
    if rules.scoring == "hollywood":
        length = f"is {counted(rules.games, 'game')}" if rules.games else "runs until it is stopped"
        most = "games, then the most points" if rules.match_winner == "games" else "points"
        return f"A game ends at {rules.target}. The match {length}, and goes to the most {most}."
    best = "lowest" if rules.scoring == "penalty" else "highest"
    end = f"when someone reaches {rules.target}" if rules.target else "after one hand"
    return f"The match ends {end}, and the {best} score wins."
