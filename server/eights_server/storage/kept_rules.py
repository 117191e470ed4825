"""The rules that players last chose, and those that they keep under names.

Each row belongs to one key, and players who have been merged share theirs.
"""

import sqlite3

from msgspec import json

from eights_protocol import limits
from eights_protocol.game.rules import Rules
from eights_protocol.language import tr
from eights_protocol.messages.replies import KeptRules, NamedRules
from eights_server.storage.journal import RulesChosen, RulesKept
from eights_server.storage.standings import players

_OWN = "key IN (SELECT value FROM json_each(:keys))"


def read(database: sqlite3.Connection, key: str, table_code: str) -> KeptRules:
    """The last rules are those of another table, so that a change here does not lose them."""
    values = {"keys": _keys(database, key), "code": table_code, "most": limits.MAX_KEPT_RULES}
    last = database.execute(
        f"SELECT rules FROM last_rules WHERE {_OWN} AND code != :code ORDER BY rowid DESC", values
    ).fetchall()
    named = database.execute(
        f"SELECT name, rules, max(rowid) AS latest FROM kept_rules WHERE {_OWN} GROUP BY folded "
        "ORDER BY latest DESC LIMIT :most",
        values,
    )
    return KeptRules(
        json.decode(last[0][0], type=Rules) if last else None,
        tuple(NamedRules(name, json.decode(rules, type=Rules)) for name, rules, _ in named),
    )


def why_no_room(database: sqlite3.Connection, network: str) -> str | None:
    """Why no more rules can be kept for anyone at that address, if none can."""
    [[own]] = database.execute("SELECT count(*) FROM kept_rules WHERE network = ?", (network,))
    if own >= limits.MAX_KEPT_RULES_PER_ADDRESS:
        return tr(
            "your address is at its limit of {count} set of rules",
            "your address is at its limit of {count} sets of rules",
            count=limits.MAX_KEPT_RULES_PER_ADDRESS,
        )
    [[in_all]] = database.execute("SELECT count(*) FROM kept_rules")
    if in_all >= limits.MAX_KEPT_RULES_IN_ALL:
        return tr(
            "the server keeps {count} set of rules already",
            "the server keeps {count} sets of rules already",
            count=limits.MAX_KEPT_RULES_IN_ALL,
        )
    return None


def note_chosen(database: sqlite3.Connection, chosen: RulesChosen) -> None:
    """A player has rows for two tables. When there are too many in all, scripts' go first."""
    row = chosen.key, chosen.table_code, chosen.is_person, json.encode(chosen.rules).decode()
    database.execute("INSERT OR REPLACE INTO last_rules VALUES (?, ?, ?, ?)", row)
    database.execute(
        "DELETE FROM last_rules WHERE rowid IN "
        "(SELECT rowid FROM last_rules WHERE key = ? ORDER BY rowid DESC LIMIT -1 OFFSET 2)",
        (chosen.key,),
    )
    database.execute(
        "DELETE FROM last_rules WHERE rowid IN (SELECT rowid FROM last_rules "
        "ORDER BY is_person, rowid LIMIT max(0, (SELECT count(*) FROM last_rules) - ?))",
        (limits.MAX_KEPT_RULES_IN_ALL,),
    )


def keep(database: sqlite3.Connection, kept: RulesKept) -> None:
    values = {"keys": _keys(database, kept.key), "folded": kept.name.casefold()}
    replaced = database.execute(f"DELETE FROM kept_rules WHERE {_OWN} AND folded = :folded", values)
    [[count]] = database.execute("SELECT count(*) FROM kept_rules WHERE key = ?", (kept.key,))
    # Requests that were sent without waiting have all been checked against the same counts.
    has_room = replaced.rowcount or not why_no_room(database, kept.network)
    if kept.rules and has_room and count < limits.MAX_KEPT_RULES:
        row = kept.key, values["folded"], kept.name, json.encode(kept.rules).decode(), kept.network
        database.execute("INSERT INTO kept_rules VALUES (?, ?, ?, ?, ?)", row)
        players.register(database, kept.key, kept.player)  # So that a new device can find them.


def _keys(database: sqlite3.Connection, key: str) -> str:
    return json.encode(players.keys_merged_with(database, key)).decode()
