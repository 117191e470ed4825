"""The match record: a whole match as one JSON object, with every shuffle written out."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from eights_protocol.game.errors import BadRecord

RECORD_FORMAT = 1


class HandRecord(Struct, kw_only=True):
    """Cards and moves stay text until the replay, which can say where a wrong one stands."""

    deck: list[str]
    reshuffles: list[list[str]] = []
    moves: list[str]


class Record(Struct, kw_only=True, omit_defaults=True):
    format: int
    rules: dict[str, Any]
    players: list[str]
    dealer: Annotated[int, Meta(ge=0)]
    hands: list[HandRecord]
    stopped: bool = False

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)


class _Versioned(Struct):
    format: int


def read_record(text: str) -> Record:
    try:
        written_in = msgspec.json.decode(text, type=_Versioned).format
        if written_in == RECORD_FORMAT:
            return msgspec.json.decode(text, type=Record)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadRecord(f"not a match record: {error}") from None
    raise BadRecord(f"it is in format {written_in}, and this version reads format {RECORD_FORMAT}")
