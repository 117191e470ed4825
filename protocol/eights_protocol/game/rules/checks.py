"""Refuses the mixes of options that cannot be played, and says what to change."""

from collections.abc import Iterator

from eights_protocol.errors import BadRules
from eights_protocol.game.rules.answers import (
    MAX_PLAYERS,
    MIN_PLAYERS,
    PARTNER_PLAYERS,
    RuleAnswers,
)
from eights_protocol.game.rules.card_names import spell_name
from eights_protocol.game.rules.options import MAX_TARGET
from eights_protocol.language import tr

MAX_LEVEL = 10  # Countdown's levels have the ranks from the ace to the ten.
MIN_STOCK_PER_DECK = 10


def check_rules(rules: RuleAnswers, players: int | None) -> None:
    if players is not None and not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise BadRules(
            tr(
                "a match needs {least} to {count} players, not {number}",
                "a match needs {least} to {count} players, not {number}",
                least=MIN_PLAYERS,
                count=MAX_PLAYERS,
                number=players,
            )
        )
    for cause in _conflicts(rules):
        raise BadRules(cause)
    if players is None:
        players = PARTNER_PLAYERS if rules.partners else _fewest_players(rules)
    if rules.partners and players != PARTNER_PLAYERS:
        raise BadRules(tr("{=partners} needs exactly four players, not {players}", players=players))
    _check_deal(rules, players)


def check_new_rules(rules: RuleAnswers, players: int | None) -> None:
    check_rules(rules, players)
    if rules.most_hands:
        return
    if rules.scores_cards and not any(rules.points.values()):
        raise BadRules(
            tr("every card counts 0, so nobody could reach the target; give a card a value")
        )
    # Every hand would then be blocked, and a blocked hand that is tied may score nothing.
    if rules.roles().barred_last == rules.roles().cards:
        raise BadRules(
            tr(
                "every card is wild or has an effect, and nobody may go out on such a "
                "card; leave a card plain"
            )
        )


def _conflicts(rules: RuleAnswers) -> Iterator[str]:
    kinds: dict[str, str] = {}
    for name, effect in rules.effects_given():
        if kinds.setdefault(name, effect.kind) != effect.kind:
            yield tr(
                "{option} and {other_option} both name {cards}, and a card has only one "
                "effect; change one of them",
                option=kinds[name],
                other_option=effect.kind,
                cards=spell_name(name),
            )
    if rules.hands and not rules.applies("hands"):
        # Translators: {scoring} is a value of that option, as it is typed.
        yield tr(
            "{scoring} scoring ends a match in its own way, so {=hands} must be {=none}",
            scoring=rules.scoring,
        )
    if (rules.has_columns or rules.is_knockout) and rules.target is None:
        yield tr(
            "{scoring} scoring needs a {=target} from 1 to {most}",
            scoring=rules.scoring,
            most=MAX_TARGET,
        )
    if rules.runs and not rules.sets:
        yield tr("{=runs} needs {=sets on}, as a run is a longer kind of set")
    if rules.after_draw == "end" and rules.draw_limit is None:
        yield tr("drawing can end the turn only with a draw limit, such as 1")
    if rules.partners and not rules.applies("partners"):
        yield tr(
            "{scoring} scoring cannot be played with {=partners}, as each plays alone",
            scoring=rules.scoring,
        )
    if rules.has_levels and not rules.reshuffle:
        yield tr("{=countdown} scoring needs {=reshuffle on}, as each level deals new cards")
    if rules.starting_level > MAX_LEVEL:
        yield tr(
            "countdown starts at the level of the hand size, which can be 1 to {most}",
            most=MAX_LEVEL,
        )
    if rules.is_wild_by_level and rules.pack != 52:
        yield tr(
            "countdown's wild ranks need {=pack 52}; with {=pack} {pack}, {=set wild} to "
            "some cards",
            pack=rules.pack,
        )


def _fewest_players(rules: RuleAnswers) -> int:
    """More than two when only a larger table's smaller hands or second deck fit the deal."""
    tables = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    return next((n for n in tables if rules.cards_dealt(n) <= _most_dealt(rules, n)), MIN_PLAYERS)


def _wild_count(rules: RuleAnswers, players: int) -> int:
    return sum(map(rules.roles().wild.__contains__, rules.deck(players)))


def _least_undealt(rules: RuleAnswers, players: int) -> int:
    # Wild starters are buried halfway down, so the top half must hold a plain card.
    return max(rules.deck_count(players) * MIN_STOCK_PER_DECK, 2 * _wild_count(rules, players) + 2)


def _most_dealt(rules: RuleAnswers, players: int) -> int:
    return (len(rules.deck(players)) - _least_undealt(rules, players)) // players


def _check_deal(rules: RuleAnswers, players: int) -> None:
    most = _most_dealt(rules, players)
    if rules.cards_dealt(players) <= most:
        return
    decks, wild = rules.deck_count(players), _wild_count(rules, players)
    # Translators: It fills {table} in the next three messages. {count} is the players.
    table = tr(
        "with {count} player and one deck", "with {count} players and one deck", count=players
    )
    if decks > 1:
        table = tr(
            "with {count} player and two decks",
            "with {count} players and two decks",
            count=players,
        )
    if most < 1:
        raise BadRules(
            tr(
                "{count} wild card is too many: {table}, too few are left to deal",
                "{count} wild cards are too many: {table}, too few are left to deal",
                count=wild,
                table=table,
            )
        )
    size, undealt = rules.cards_dealt(players), _least_undealt(rules, players)
    if undealt > decks * MIN_STOCK_PER_DECK:
        raise BadRules(
            tr(
                "hand size {size} leaves fewer than {count} card undealt, which the wild "
                "cards need; {table} it can be 1 to {most}",
                "hand size {size} leaves fewer than {count} cards undealt, which the wild "
                "cards need; {table} it can be 1 to {most}",
                size=size,
                count=undealt,
                table=table,
                most=most,
            )
        )
    raise BadRules(
        tr(
            "hand size {size} leaves fewer than {count} card undealt; {table} it can be 1 "
            "to {most}",
            "hand size {size} leaves fewer than {count} cards undealt; {table} it can be 1 "
            "to {most}",
            size=size,
            count=undealt,
            table=table,
            most=most,
        )
    )
