"""Positions for the tests of views and house bots."""

from random import Random

from eights_protocol.game.cards import DECK, Card, Move, shuffler
from eights_protocol.game.errors import BadRules
from eights_protocol.game.events import Dealt
from eights_protocol.game.hand import Hand
from eights_protocol.game.match import Match
from eights_protocol.game.rules import Rules


def cards(text):
    return [Card(word) for word in text.split()]


def any_match(seed):
    """A match under a random mix of every option."""
    rng = Random(seed)
    while True:
        players = rng.choice([2, 2, 2, 3, 4, 4, 6, 8])
        rules = Rules(
            hand_size=rng.choice([None, None, 1, 10, 20]),
            decks=rng.choice([None, 1, 2]),
            draw_limit=rng.choice([None, 1, 3]),
            free_draw=rng.random() < 0.5,
            reshuffle=rng.random() < 0.5,
            specials=rng.random() < 0.5,
            partners=players == 4 and rng.random() < 0.5,
            values=rng.choice(["classic", "hollywood"]),
            scoring=rng.choice(["winner", "penalty", "hollywood"]),
            blocked=rng.choice(["difference", "total"]),
            target=rng.choice([None, 1, 100, 10_000]),
            games=rng.choice([None, 1, 3]),
            match_winner=rng.choice(["games", "points"]),
        )
        try:
            return Match(rules, players, rng.randrange(players), shuffler(rng))
        except BadRules:
            continue


def careless_play(seed, moves=300):
    """Yield a match before each move of a hand in which anything legal may be chosen."""
    match, rng = any_match(seed), Random(seed)
    while not match.hand.over and match.hand.move_count < moves:
        yield match
        match.play(rng.choice(match.hand.legal))


def staged(*hands, top, stock="", moves="", sheet=None, **options):
    """A match in which seat 0 led from `hands` and `moves` followed.

    `stock` is the top of the stock, over the rest of the deck. With None there is no stock, and
    the rest of the deck lies under `top`.
    """
    rules, held, starter = Rules(**options), [cards(hand) for hand in hands], Card(top)
    shuffle = shuffler(Random(0))
    match = Match(rules, len(held), len(held) - 1, shuffle, sheet=sheet)
    named = cards(" ".join([*hands, top, stock or ""]))
    rest = [card for card in DECK if card not in named]
    pile, left = ([*rest, starter], []) if stock is None else ([starter], rest + cards(stock)[::-1])
    match.hand = Hand(rules, held, left, pile, shuffle, turn=0, suit=starter.suit)
    match.hand.events += [Dealt(1, len(held) - 1, card, match.sheet) for card in pile]
    for move in moves.split():
        match.play(Move(move))
    return match
