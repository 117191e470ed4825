"""The rules of a table: its `options`, the `answers` that they give, and the `checks` on them.

>>> from eights_protocol.game.cards import Card
>>> pesten = PRESETS["pesten"]
>>> pesten.is_wild(Card("JH")), pesten.effect(Card("XX"))
(True, Effect(kind='pickup', cards=5))
"""

from eights_protocol.game.rules.answers import CACHED_RULES as CACHED_RULES
from eights_protocol.game.rules.answers import MAX_PLAYERS as MAX_PLAYERS
from eights_protocol.game.rules.answers import MIN_PLAYERS as MIN_PLAYERS
from eights_protocol.game.rules.answers import PARTNER_PLAYERS as PARTNER_PLAYERS
from eights_protocol.game.rules.answers import RuleAnswers
from eights_protocol.game.rules.checks import check_new_rules, check_rules
from eights_protocol.game.rules.options import OPTIONS as OPTIONS
from eights_protocol.game.rules.presets import DECLARED_PRESETS


class Rules(RuleAnswers, frozen=True):
    """Every option, and the preset that they started from. The defaults are `classic`."""

    def check(self, players: int | None = None) -> None:
        """Raise BadRules unless `players` people (by default, some number) can play by these."""
        check_rules(self, players)

    def check_new(self, players: int | None = None) -> None:
        """As `check`, for rules that someone is choosing. Stored rules need only pass `check`."""
        check_new_rules(self, players)


PRESETS = {name: Rules(preset=name, **each.options) for name, each in DECLARED_PRESETS.items()}
