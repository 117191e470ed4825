"""A table's rules in plain sentences: in full, in brief, and as they change."""

from collections.abc import Iterator

from eights_protocol.game.cards import JOKER, RANKS
from eights_protocol.game.rules import MIN_PLAYERS, OPTIONS, PARTNER_PLAYERS, PRESETS, Rules
from eights_protocol.game.rules.card_names import in_order
from eights_protocol.game.rules.parsing import spell_option
from eights_protocol.game.rules.presets import DECLARED_PRESETS
from eights_protocol.language import join, tr
from eights_protocol.messages.replies import Listing, PastMatch
from eights_protocol.text import with_commas
from eights_text.match_ending import how_the_match_ends
from eights_text.sentences import in_a_row, sentence
from eights_text.special_cards import card_rules, effects_lost, name_cards

# The options that have sentences here. Any other is explained by its declared meaning.
_WORDED = (
    "preset hand_size decks draw_limit free_draw reshuffle specials values scoring "
    "blocked target games match_winner pack jokers wild pickup skip reverse again stacking "
    "hands cancel after_draw card_values"
)
_NO_WILD_CARD = tr("No card is wild.")


def has_house_rules(game: Rules | Listing | PastMatch) -> bool:
    return game != PRESETS[game.preset] if isinstance(game, Rules) else game.title != game.preset


def title_of(game: Rules | Listing | PastMatch) -> str:
    title = DECLARED_PRESETS[game.preset].title
    return tr("{game} with house rules", game=title) if has_house_rules(game) else title


def rules_in_brief(rules: Rules) -> str:
    """What a newcomer to the table must know besides its cards. It is empty for the plain game."""
    switches, ending, drawing = _switches(rules), how_the_match_ends(rules), ""
    if limit := rules.draw_limit:
        drawing = tr("You draw only one card.", "You draw up to {count} cards.", count=limit)
    return in_a_row(
        drawing,
        "" if rules.has_wild_cards else _NO_WILD_CARD,
        *(switches[name][1] for name in _switched(rules) if name in switches),
        tr("Everyone plays on for places.") if rules.plays_for_places else "",
        "" if ending == how_the_match_ends(Rules()) else ending,
    )


def explain_rules(rules: Rules, players: int, turn_clock: float = 0) -> list[str]:
    return _sentences(rules, players) + ([explain_turn_clock(turn_clock)] if turn_clock else [])


def rule_changes(before: Rules, after: Rules, players: int) -> list[str]:
    """What a change has taken away, and then what it has brought.

    >>> rule_changes(Rules(pickup={"2": 2}), Rules(pickup={"3": 2}), 2)
    ['Twos no longer pick up 2.', 'Threes pick up 2.']
    """
    gone = (text for name, text in _switched(before).items() if name not in _switched(after))
    known = _sentences(before, players)
    return [
        *effects_lost(before, after),
        *(tr("This rule is gone: {rule}", rule=text) for text in gone),
        *(text for text in _sentences(after, players) if text not in known),
    ]


def explain_turn_clock(seconds: float) -> str:
    return tr(
        "A house bot plays any turn that takes over {count} second.",
        "A house bot plays any turn that takes over {count} seconds.",
        count=seconds,
    )


def level_notes(rules: Rules, level: int) -> list[str]:
    """A Countdown level, and the rank that it makes wild unless all have the same wild cards."""
    if not level:
        return []
    # Translators: A player's level in Countdown.
    notes: list[str] = [tr("level {number}", number=level)]
    if rules.wild is None:
        # Translators: A note after a level. {cards} is "sevens", or "sevens and jokers".
        notes.append(tr("{cards} wild", cards=name_cards(rules.wild_names(level))))
    return notes


def _sentences(rules: Rules, players: int) -> list[str]:
    players = PARTNER_PLAYERS if rules.partners else max(players, MIN_PLAYERS)
    return [
        *_deal(rules, players),
        tr("Match the pile's suit or rank."),
        *(row.sentence for row in card_rules(rules)),
        *_about_effects(rules, players),
        *_turn(rules),
        *_switched(rules).values(),
        *_scoring(rules),
        how_the_match_ends(rules),
    ]


def _deal(rules: Rules, players: int) -> Iterator[str]:
    dealt = rules.cards_dealt(players)
    if rules.deck_count(players) == 1:
        yield tr(
            "With {players} players, each is dealt {count} card from one deck.",
            "With {players} players, each is dealt {count} cards from one deck.",
            players=players,
            count=dealt,
        )
    else:
        yield tr(
            "With {players} players, each is dealt {count} card from two decks.",
            "With {players} players, each is dealt {count} cards from two decks.",
            players=players,
            count=dealt,
        )
    if rules.pack == 36:
        yield tr("The cards run from six to ace.")
    elif rules.pack == 32:
        yield tr("The cards run from seven to ace.")
    if jokers := rules.deck(players).count(JOKER):
        yield tr("You play with {count} joker.", "You play with {count} jokers.", count=jokers)
    if rules.has_levels:
        yield tr(
            "Everyone starts at level {level}. When you play your last card, "
            "you go down a level and draw that many.",
            level=rules.starting_level,
        )
    elif rules.plays_for_places:
        yield tr("Whoever plays their last card takes the next place, and the others play on.")
    else:
        yield tr("The first to play their last card wins the hand.")


def _about_effects(rules: Rules, players: int) -> Iterator[str]:
    kinds = {row.kind for row in card_rules(rules)}
    if "wild" not in kinds:
        yield _NO_WILD_CARD
    elif rules.wild_on_wild:
        yield tr("A wild card goes on anything and names the suit to follow.")
    else:
        yield tr("A wild card names the suit to follow.")
    if "pickup" in kinds:
        yield {
            "match": tr(
                "The next player picks up, or adds a pickup card that fits and passes it on."
            ),
            "any": tr("The next player picks up, or adds any pickup card and passes it on."),
            "rank": tr("The next player picks up, or adds one of the same rank and passes it on."),
            "off": tr("The next player picks up, and cannot pass that on."),
        }[rules.stacking]
    if kinds >= {"pickup", "cancel"}:
        yield tr("A card that cancels must fit, or have the top card's rank. Then nobody picks up.")
    if "reverse" in kinds and players == MIN_PLAYERS:
        yield tr("Between two players, a reverse is a skip.")


def _turn(rules: Rules) -> Iterator[str]:
    yield (
        tr("You may draw even if you can play.")
        if rules.free_draw
        else tr("Draw only if you can't play.")
    )
    if rules.draw_limit is None and rules.free_draw:
        yield tr("You may draw as many cards as you like.")
    elif rules.draw_limit is None:
        yield tr("Go on drawing until you can play.")
    elif rules.after_draw != "end":
        yield tr(
            "Draw up to {count} card a turn, and then play or pass.",
            "Draw up to {count} cards a turn, and then play or pass.",
            count=rules.draw_limit,
        )
    else:
        yield tr(
            "You draw one card, and that ends your turn.",
            "Draw up to {count} cards a turn; the last one ends your turn.",
            count=rules.draw_limit,
        )
    if rules.after_draw == "choose":
        yield tr("After drawing, you may play only that card, or keep it and pass.")
    if rules.reshuffle:
        yield tr("When the stock runs out, the pile is shuffled into a new one.")
    else:
        yield tr("When the stock runs out, whoever can't play passes.")


def _switches(rules: Rules) -> dict[str, tuple[str, str]]:
    """For a rule that is either in force or not: its sentence, and the same in brief."""
    return {
        "partners": (
            tr("Seats 1 and 3 are partners against seats 2 and 4, and score together."),
            tr("You play in pairs."),
        ),
        "answer_skip": (
            tr("When you are skipped, you may pass that on with a skip card of the same rank."),
            tr("You may answer a skip."),
        ),
        "sets": (
            tr("You may play several cards of one rank as a set, if the first one fits."),
            tr("You may play sets."),
        ),
        "runs": (
            tr(
                "A set may run up and down a suit, as in 5♣ 6♣ 6♥ 5♥. "
                "Only its last rank has an effect."
            ),
            tr("You may play runs."),
        ),
        "last_card_call": (
            tr(
                "Call last card as you play your last but one, or draw {number}.",
                number=rules.last_card_call,
            ),
            tr("Call your last card."),
        ),
        "plain_finish": (
            tr("You cannot go out on a wild card or one with an effect."),
            tr("Go out on a plain card."),
        ),
        "wild_on_wild": (
            tr("A wild card cannot go on another wild card."),
            tr("Wild cards don't go on each other."),
        ),
        "starter_acts": (tr("The card turned up first has its effect."), ""),
    }


def _switched(rules: Rules) -> dict[str, str]:
    """The sentence of each option that adds a rule, and has been chosen."""
    sentences, switches = {}, _switches(rules)
    for name, option in OPTIONS.items():
        value = getattr(rules, name)
        if name in _WORDED.split() or value == option.default or not rules.applies(name):
            continue
        if name in switches:
            sentences[name] = switches[name][0]
        elif value is True:
            sentences[name] = sentence(option.meaning)
        else:
            sentences[name] = tr(
                "The option {name} is {value}: {meaning}.",
                name=name,
                value=spell_option(rules, name),
                meaning=option.meaning,
            )
    return sentences


def _scoring(rules: Rules) -> Iterator[str]:
    if rules.has_levels:
        yield tr("If nobody can go on, the hand is blocked and the lowest level wins.")
        return
    # Translators: {values} is a list such as "eights 50, aces 1, court cards 10".
    yield tr(
        "Cards left in a hand count: {values}, the rest their number.", values=_card_values(rules)
    )
    if rules.lowest_wins:
        yield tr("Everyone but the winner adds their own count to their score.")
    elif rules.scores_cards:
        yield tr("The winner scores the opponents' counts.")
    elif rules.plays_for_places:
        yield tr("You score 1 for each player who finishes behind you.")
    else:
        yield tr("The winner of a hand scores 1.")
    yield tr("If nobody can go on, the hand is blocked and the lowest count wins it.")
    if rules.applies("blocked"):
        yield {
            "difference": tr(
                "The winner of a blocked hand scores the difference from each of the others."
            ),
            "total": tr("The winner of a blocked hand scores the counts in full."),
        }[rules.blocked]
    if rules.has_columns:
        yield tr(
            "Up to three games run at once. Your first win counts in the oldest, your second "
            "reaches one game further, and later wins count in all that are running."
        )


def _card_values(rules: Rules) -> str:
    """The cards that do not count what they show, the dearest first."""
    by_value: dict[int, list[str]] = {}
    for rank in (*RANKS, JOKER.rank):
        values = {card: value for card, value in rules.points.items() if card.rank == rank}
        shown = None if rank in ("A", JOKER.rank) else min(RANKS.index(rank) + 1, 10)
        are_alike = len(set(values.values())) == 1
        for card, value in values.items():
            if value != shown:
                by_value.setdefault(value, []).append(rank if are_alike else str(card))
    named = [
        join(" ", [name_cards(in_order(by_value[n])), n]) for n in sorted(by_value, reverse=True)
    ]
    courts = [name for names in by_value.values() for name in names if name[0] in "JQK"]
    if not {"J", "Q", "K"} <= set(courts):
        named.append(tr("other court cards 10") if courts else tr("court cards 10"))
    return with_commas(named)
