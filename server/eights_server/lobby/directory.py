"""Finds a table by its id, by its code, or by a player whom it awaits."""

from collections.abc import Iterable

from msgspec import Struct

from eights_server.net.short_codes import random_code
from eights_server.table.table import Table

LISTED_CODE_LENGTH = 4
PRIVATE_CODE_LENGTH = 6  # 64 million codes, against a few guesses a minute.


class OpenTable(Struct, eq=False):
    """A table, with what the lobby keeps about it."""

    id: int
    table: Table
    batch: int = 0  # The journal's last batch with entries of this table.
    connected_keys: Iterable[str] = ()
    # As the directory last filed it.
    code: str = ""
    awaited_keys: Iterable[str] = ()


class Directory:
    def __init__(self) -> None:
        self.by_id: dict[int, OpenTable] = {}
        self._by_code: dict[str, OpenTable] = {}
        self._by_awaited: dict[str, OpenTable] = {}

    def with_code(self, code: str) -> OpenTable | None:
        return self._by_code.get(code.strip().upper())

    def awaiting(self, key: str) -> OpenTable | None:
        return self._by_awaited.get(key)

    def update(self, entry: OpenTable) -> None:
        self._unfile(entry)
        table = entry.table
        entry.code, entry.awaited_keys = table.code, table.awaited_keys
        self.by_id[entry.id] = self._by_code[entry.code] = entry
        self._by_awaited.update(dict.fromkeys(entry.awaited_keys, entry))

    def remove(self, entry: OpenTable) -> None:
        self._unfile(entry)
        self.by_id.pop(entry.id, None)

    def free_code(self, *, private: bool) -> str:
        length = PRIVATE_CODE_LENGTH if private else LISTED_CODE_LENGTH
        while True:
            code = random_code(length)
            if code not in self._by_code:
                return code

    def _unfile(self, entry: OpenTable) -> None:
        for index, keys in (
            (self._by_code, [entry.code]),
            (self._by_awaited, entry.awaited_keys),
        ):
            for key in keys:
                # A table that a fault stopped can come back naming one who has sat elsewhere.
                if index.get(key) is entry:
                    del index[key]
