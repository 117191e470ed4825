"""Rules as a script passes them to the library."""

from collections.abc import Mapping

from eights_protocol.game.options import read_rules
from eights_protocol.game.rules import Rules

GivenRules = str | Mapping[str, object] | Rules  # A preset's name, some options, or whole rules.


def as_rules(given: GivenRules) -> Rules:
    """
    >>> as_rules("Mau-Mau").pack, as_rules({"wild": "jacks"}).wild
    (32, ('J',))
    """
    if isinstance(given, Rules):
        return given
    return read_rules({"preset": given} if isinstance(given, str) else given)
