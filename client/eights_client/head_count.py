"""Who would be dealt in if a table started now, and who is missing."""

from eights_protocol.messages.replies import Player, TableInfo


def ready_count(table: TableInfo) -> int:
    """House bots, and the players and those in line who are there and want to play."""
    intents = [each.intent for each in table.players if not (each.left or _is_away(each))]
    intents += [each.intent for each in table.line if each.present]
    return len(intents) - intents.count("sitting_out")


def briefly_away(table: TableInfo) -> list[str]:
    """The players whose grace period still runs."""
    return [player.name for player in table.players if _is_away(player) and not player.bot]


def long_away(table: TableInfo) -> list[str]:
    return [player.name for player in table.players if _is_away(player) and player.bot]


def _is_away(player: Player) -> bool:
    return player.owned and (player.silent or not player.present)
