"""The database's tables, as the steps that build them.

- `history` numbers the finished matches that count. Each is either in `matches` and `hands`, or
  whole in `solo_matches`. A solo match is also known by its game's folder and its id there.
- `players` has each one's totals, and `credits` what each match added to them. `looks` is the
  appearance of a player's name. A player who was merged into another has none, and has in
  `displaced_name` the name that the other went by before.
- `devices` has a row for each token of a player who has linked a device or been signed out, and
  for each token that has no checksum. `sign_out_orders` wait for a server to carry them out.
- `claims` has what people on new devices answered when asked whether they are a known player.
- `kept_rules` are those that players keep under names, and `last_rules` those that hosts chose.
"""

import sqlite3

APPLICATION_ID = int.from_bytes(b"CRZ8")

FIRST_VERSION_WITH_HISTORY = 2

# Step N takes the schema from version N to N + 1. Released steps never change.
MIGRATIONS = (
    """
    CREATE TABLE server (id TEXT NOT NULL);
    CREATE TABLE tables (id INTEGER PRIMARY KEY, state TEXT NOT NULL);
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY, start TEXT NOT NULL, result TEXT, finished_at REAL
    );
    CREATE TABLE hands (
        id INTEGER PRIMARY KEY,
        match_id INTEGER NOT NULL,
        number INTEGER NOT NULL,
        seq INTEGER NOT NULL,
        sheet TEXT NOT NULL,
        deck TEXT NOT NULL,
        reshuffles TEXT NOT NULL DEFAULT '',
        moves TEXT NOT NULL DEFAULT '',
        finished INTEGER NOT NULL DEFAULT 0
    );
    CREATE UNIQUE INDEX hands_by_match ON hands (match_id, number);
    INSERT INTO server VALUES (lower(hex(randomblob(16))));
    """,
    """
    ALTER TABLE server ADD COLUMN key TEXT;
    ALTER TABLE hands ADD COLUMN movers TEXT NOT NULL DEFAULT '';
    ALTER TABLE hands ADD COLUMN moves_before TEXT NOT NULL DEFAULT '[]';
    CREATE TABLE move_log (id INTEGER PRIMARY KEY, moves TEXT NOT NULL);
    CREATE TABLE devices (key TEXT PRIMARY KEY, player TEXT NOT NULL) WITHOUT ROWID;
    INSERT OR IGNORE INTO devices
        SELECT json_extract(value, '$.owner'), json_extract(value, '$.owner')
        FROM tables, json_each(CASE WHEN json_valid(state) THEN state END, '$.seats');
    CREATE TABLE history (
        number INTEGER PRIMARY KEY,
        finished_at REAL NOT NULL,
        match_id INTEGER,
        solo_game TEXT,
        solo_match_id INTEGER
    );
    CREATE INDEX history_by_time ON history (finished_at);
    CREATE UNIQUE INDEX history_by_solo_game ON history (solo_game, solo_match_id)
        WHERE solo_game IS NOT NULL;
    CREATE TABLE players (
        id INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        is_house_bot INTEGER NOT NULL,
        played_as TEXT NOT NULL,
        name TEXT NOT NULL,
        looks TEXT UNIQUE,
        merged_into INTEGER,
        played INTEGER NOT NULL DEFAULT 0,
        won INTEGER NOT NULL DEFAULT 0,
        played_people INTEGER NOT NULL DEFAULT 0,
        mu REAL NOT NULL DEFAULT 25.0,
        sigma REAL NOT NULL DEFAULT (25.0 / 3)
    );
    CREATE TABLE credits (
        player INTEGER NOT NULL,
        finished_at REAL NOT NULL,
        number INTEGER NOT NULL,
        played INTEGER NOT NULL,
        won INTEGER NOT NULL,
        won_over_people INTEGER NOT NULL,
        PRIMARY KEY (player, finished_at, number)
    ) WITHOUT ROWID;
    """,
    """
    CREATE TABLE solo_matches (
        number INTEGER PRIMARY KEY, start TEXT NOT NULL, result TEXT NOT NULL, record TEXT NOT NULL
    );
    ALTER TABLE players ADD COLUMN displaced_name TEXT;
    INSERT OR IGNORE INTO devices SELECT player, player FROM devices;
    ALTER TABLE devices ADD COLUMN kind TEXT NOT NULL DEFAULT 'unknown';
    ALTER TABLE devices ADD COLUMN linked_at REAL;
    ALTER TABLE devices ADD COLUMN seen_at REAL;
    ALTER TABLE devices ADD COLUMN is_signed_out INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE devices ADD COLUMN name TEXT;
    CREATE INDEX players_by_name ON players (name COLLATE NOCASE);
    CREATE INDEX players_by_merge ON players (merged_into) WHERE merged_into IS NOT NULL;
    CREATE TABLE claims (key TEXT PRIMARY KEY, name TEXT NOT NULL, state TEXT NOT NULL);
    CREATE TABLE kept_rules (
        key TEXT NOT NULL,
        folded TEXT NOT NULL,
        name TEXT NOT NULL,
        rules TEXT NOT NULL,
        network TEXT NOT NULL,
        PRIMARY KEY (key, folded)
    );
    CREATE INDEX kept_rules_by_network ON kept_rules (network);
    CREATE TABLE last_rules (
        key TEXT NOT NULL,
        code TEXT NOT NULL,
        is_person INTEGER NOT NULL,
        rules TEXT NOT NULL,
        PRIMARY KEY (key, code)
    );
    CREATE INDEX last_rules_by_kind ON last_rules (is_person);
    CREATE TABLE sign_out_orders (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        player TEXT NOT NULL,
        name TEXT NOT NULL,
        link_digest TEXT
    );
    """,
)


def schema_version(database: sqlite3.Connection) -> int:
    """0 for a file that nothing has been written to."""
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def migrate(database: sqlite3.Connection) -> None:
    """Take all the missing steps or none."""
    with database:
        database.execute("BEGIN IMMEDIATE")  # Before reading the version: two may try at once.
        for statement in "".join(MIGRATIONS[schema_version(database) :]).split(";"):
            database.execute(statement)
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
