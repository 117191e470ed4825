"""How a table plays, for everyone, and the games and house rules that its host can choose."""

from itertools import groupby
from typing import Any

from eights_protocol.game.cards import SUITS
from eights_protocol.game.rules import OPTIONS, PRESETS, Rules
from eights_protocol.game.rules.presets import DECLARED_PRESETS
from eights_protocol.language import cache_by_language, tr, worded
from eights_protocol.messages.replies import KeptRules, TableInfo
from eights_protocol.messages.requests import Configure, ForgetRules
from eights_protocol.table_settings import SETTINGS, TableSettings
from eights_text.card_display import role_word
from eights_text.match_ending import how_the_match_ends
from eights_text.rules import explain_rules, has_house_rules, rules_in_brief, title_of
from eights_text.special_cards import CardRule, card_rules
from eights_text.table.actions import Action
from eights_web.views.card_rules import rank_views, stands_for
from eights_web.views.controls import control_of, rule_groups, setting_controls
from eights_web.views.parts import Json, button, marked_view


def rules_view(table: TableInfo) -> Json:
    return _rules_view(table.rules, len(table.players), table.turn_clock)


@cache_by_language(256)  # It is the same for every guest, and few changes to a table touch it.
def _rules_view(rules: Rules, players: int, turn_clock: float) -> Json:
    return {
        "title": title_of(rules),
        "origin": DECLARED_PRESETS[rules.preset].origin,
        "specials": special_views(rules),
        "ending": how_the_match_ends(rules),
        "brief": rules_in_brief(rules),
        "sentences": explain_rules(rules, players, turn_clock),
    }


@cache_by_language(256)
def special_views(rules: Rules) -> list[Json]:
    return [_special_view(row, rules) for row in card_rules(rules)]


def choices_view(table: TableInfo) -> Json:
    """For the host. During a match, only the settings can change."""
    settings = TableSettings(rules=table.rules, **{name: getattr(table, name) for name in SETTINGS})
    return _choices_view(settings, table.state == "playing")


@cache_by_language(64)
def _choices_view(table: TableSettings, is_playing: bool) -> Json:
    return {
        "settings": setting_controls(table, is_playing=is_playing),
        "ranks": [] if is_playing else rank_views(table.rules),
        "groups": [] if is_playing else rule_groups(table.rules),
    }


@cache_by_language(64)
def games_view(rules: Rules, kept: KeptRules | None) -> Json:
    """The host's own rules, and then the games. Leaving house rules that are not kept is asked."""
    named, last = (kept.named, kept.last) if kept else ((), None)
    is_safe = not has_house_rules(rules) or rules in (last, *(each.rules for each in named))

    def game(title: str, offered: Rules, origin: str, summary: str) -> Json:
        question = tr("Play {game} instead? Your house rules will be gone.", game=title)
        label, request = tr("Play {game}", game=title), Configure(_options(offered))
        play = Action(label, (request,), question="" if is_safe else question)
        return {
            "title": title,
            "origin": origin,
            "summary": summary,
            "specials": special_views(offered),
            "is_chosen": offered == rules,
            "play": button(play),
        }

    own = [game(title_of(last), last, tr("Your last rules"), "")] if last else []
    for each in named:
        question = tr("Forget the rules called {name}?", name=each.name)
        label = tr("Forget", context="button")
        forget = button(Action(label, (ForgetRules(each.name),), question=question))
        own.append(game(each.name, each.rules, title_of(each.rules), "") | {"forget": forget})
    presets = DECLARED_PRESETS.items()
    return {
        "games": own + [game(p.title, PRESETS[name], p.origin, p.summary) for name, p in presets],
        "last": own[0]["play"] if last and last != rules and not has_house_rules(rules) else None,
        "free_name": _free_name(rules, {each.name.casefold() for each in named}),
    }


def _options(rules: Rules) -> dict[str, Any]:
    return rules.as_options() if has_house_rules(rules) else {"preset": rules.preset}


def _free_name(rules: Rules, taken: set[str]) -> str:
    """So that rules can be kept without typing, and without replacing others."""
    # Translators: A name for a family's own rules, such as "Our Mau-Mau". Add 12 letters at most.
    name = worded(tr("Our {game}", game=DECLARED_PRESETS[rules.preset].title))
    names = name, *(f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(each for each in names if each.casefold() not in taken)


def _special_view(row: CardRule, rules: Rules) -> Json:
    """A whole rank is pictured by one card."""
    marks, pictures = [role_word(row.kind, row.number)], []
    for _, of_rank in groupby(row.cards, lambda card: card.rank):
        cards = list(of_rank)
        is_rank = len(cards) == len(SUITS)
        for card in [stands_for(cards)] if is_rank else cards:
            pictures.append({"card": marked_view(card, marks), "is_rank": is_rank})
    label = control_of(OPTIONS[row.kind]).label
    if row.number:
        # Translators: A short label under a card that makes the next player pick up so many.
        label = tr("Pick up {number}", number=row.number)
    elif row.kind == "wild" and rules.is_wild_by_level:
        # Translators: A short label in Countdown, where at level 7 your sevens are wild.
        label = tr("Your level is wild")
    return {"pictures": pictures, "label": label, "sentence": row.sentence}
