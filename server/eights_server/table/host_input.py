"""Checks the settings, rules and bot levels that clients ask for."""

from msgspec import structs

from eights_protocol.error_codes import Code, Refusal
from eights_protocol.game.errors import BadRules
from eights_protocol.game.options import nearest, read_rules
from eights_protocol.messages.requests import BOT_LEVELS, TableChanges
from eights_protocol.table_settings import TableSettings


def changed_settings(settings: TableSettings, request: TableChanges, version: int) -> TableSettings:
    try:
        rules = read_rules(request.rules or {}, settings.rules)
    except BadRules as error:
        raise Refusal(Code.BAD_RULES, str(error)) from None
    settings = structs.replace(settings.with_changes(**request.settings), rules=rules)
    check_version(settings, version)
    return settings


def check_version(settings: TableSettings, version: int) -> None:
    """Refuses a client that could not explain these rules, or sample deals under them."""
    if version < settings.rules.protocol_version:
        raise Refusal(
            Code.UNSUPPORTED_VERSION,
            f"the table's house rules need protocol version {settings.rules.protocol_version}; "
            "upgrade the client",
        )


def check_player_count(settings: TableSettings, players: int) -> None:
    try:
        settings.rules.check(players)
    except BadRules as error:
        raise Refusal(Code.BAD_RULES, str(error)) from None


def bot_level(written: str) -> str:
    level = written.strip().lower()
    if level not in BOT_LEVELS:
        raise Refusal(
            Code.BAD_REQUEST,
            f"there is no bot level {written[:40]!r}{nearest(level, BOT_LEVELS)}; "
            f"the levels are {', '.join(BOT_LEVELS)}",
        )
    return level
