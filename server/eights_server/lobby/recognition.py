"""Asks a person on a new device whether they are a known player, and merges the two if so.

Their yes is a claim, which someone else at their table confirms or denies. The two keys stay
apart in all but the standings, so no token, device or running hand changes hands. Only the answers
are stored: whom a person may be is worked out afresh each time.
"""

import logging
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from eights_protocol import limits
from eights_protocol.errors import Code, Refusal
from eights_protocol.language import tr
from eights_protocol.messages.replies import AreYou
from eights_protocol.messages.requests import Confirm
from eights_server.lobby.directory import OpenTable
from eights_server.lobby.lobby import Lobby
from eights_server.net.outbox import Outbox
from eights_server.net.session import Session
from eights_server.storage import namesakes
from eights_server.storage.database import StorageError
from eights_server.storage.formats import ClaimState, StoredClaim
from eights_server.storage.journal import NO_TABLE, ClaimSaved, Entry, Journal, PlayersMerged
from eights_server.storage.namesakes import KnownPlayer, is_same_name
from eights_server.storage.store import Store
from eights_server.table.seating import Visitor

log = logging.getLogger(__name__)


class Recognition:
    def __init__(
        self,
        store: Store,
        journal: Journal,
        outbox: Outbox,
        lobby: Lobby,
        sessions: Mapping[str, Session],
        *,
        is_solo: bool,
    ) -> None:
        self._store = store
        self._journal = journal
        self._outbox = outbox
        self._lobby = lobby
        self._sessions = sessions  # By key.
        self._is_solo = is_solo
        self._claims: dict[str, StoredClaim] = {}  # By key, the oldest first.

    def load(self, claims: list[StoredClaim]) -> None:
        self._claims = {claim.key: claim for claim in claims}

    def ask(self, session: Session, *, again: bool = False) -> None:
        """Put the question, or show their table the claim. Call it at each new name or table.

        `again` is for after a failed commit, which may have kept the question from being sent.
        """
        if self._is_solo or not session.visitor.is_person or session.visitor.is_screen:
            return
        with suppress(StorageError):  # They can play without it.
            known, is_claimed = self._candidate(session)
            self._show_claim(session, known.name if known and is_claimed else "")
            name = known.name if known and not is_claimed else ""
            if name != session.asked_about or (name and again):
                news = AreYou(name, "asked") if name else AreYou(session.asked_about, "withdrawn")
                session.asked_about = name
                self._outbox.send(session, news)

    def take_answer(self, session: Session, *, is_yes: bool) -> None:
        if not (name := session.asked_about):
            raise Refusal(Code.BAD_REQUEST, tr("you have not been asked who you are"))
        session.asked_about = ""
        self._save(session, "claimed" if is_yes else "denied")
        self._show_claim(session, name if is_yes else "")
        self._outbox.send(session, AreYou(name, "claimed" if is_yes else "declined"))

    def confirm(self, judge: Session, entry: OpenTable, request: Confirm) -> None:
        asker = self._sessions[entry.table.claimant(judge.key, request.name)]
        known, _ = self._candidate(asker)
        shown = asker.visitor.claims_to_be
        if not request.yes:
            self._outbox.hold(judge, self._save(asker, "denied"))
            self._show_claim(asker, "")
            self._outbox.send(asker, AreYou(shown, "denied"))
            return
        if not known or known.name != shown:
            problem = tr(
                "{name} is connected on another device, or is no longer known here", name=shown
            )
            raise Refusal(Code.BAD_REQUEST, problem)
        with self._store.reading() as database:
            if not namesakes.can_merge(database, [*known.keys, asker.key]):
                most = limits.MAX_MERGED_DEVICES
                raise Refusal(
                    Code.BAD_REQUEST,
                    tr(
                        "a record can be of {count} device at most",
                        "a record can be of {count} devices at most",
                        count=most,
                    ),
                )
        name, [first, *others] = asker.visitor.name, known.keys
        merges = [PlayersMerged(key, name, first, known.name) for key in (*others, asker.key)]
        self._outbox.hold(judge, self._save(asker, "confirmed", *merges))
        log.info(
            "%s confirms that %s at %s is %s; `eights players split` undoes that",
            *(judge.visitor.name, name, asker.address, known.name),
        )
        asker.visitor = asker.visitor._replace(claims_to_be="")
        self._outbox.send(asker, AreYou(known.name, "confirmed"))
        self._lobby.run(entry, partial(entry.table.recognise, asker.visitor, known.keys))

    def note_link(self, session: Session, former_key: str, former_name: str) -> None:
        """A link code has made a person's device another player's, and it brings its results.

        A terminal keeps its former player, who may be someone else unless the name is the same.
        """
        name = session.visitor.name
        is_same_person = session.is_browser or is_same_name(former_name, name)
        if not (session.visitor.is_person and is_same_person and former_key != session.key):
            return
        entry = self._lobby.directory.awaiting(former_key)
        is_playing = (
            entry and entry.table.state == "playing" and entry.table.has_seat_for(former_key)
        )
        with suppress(StorageError), self._store.reading() as database:
            has_results = is_playing or namesakes.with_key(database, former_key)
            if has_results and namesakes.can_merge(database, [former_key, session.key]):
                merge = PlayersMerged(former_key, former_name, session.key, name)
                self._journal.write(NO_TABLE, [merge])
                log.info("%s is merged into %s by a link code", former_name, name)
                self._outbox.send(session, AreYou(name, "confirmed"))

    def _candidate(self, session: Session) -> tuple[KnownPlayer | None, bool]:
        """Whom this person may be, and whether they have said so."""
        key, name = session.key, session.visitor.name
        claim = self._claims.get(key)
        state = claim.state if claim and is_same_name(claim.name, name) else None
        if state == "denied":
            return None, False
        entry = self._lobby.tables.get(session.table_id)
        absent = [each for each in entry.table.absent_people if each.key != key] if entry else []
        with self._store.reading() as database:
            own = namesakes.with_key(database, key)
            if own and any(each.key in own.keys for each in absent):
                # A place here is theirs from another device, and this table must agree too.
                return (own if self._is_away(own, key) else None), True
            if state == "confirmed":
                return None, False
            here = [each for each in absent if is_same_name(each.name, name)]
            return self._namesake(database, key, name, here), state == "claimed"

    def _namesake(
        self, database: sqlite3.Connection, key: str, name: str, here: list[Visitor]
    ) -> KnownPlayer | None:
        """`here` are the absent namesakes at the table, who come before any other."""
        earlier = namesakes.earlier_namesakes(database, key, name)
        known = next((each for each in earlier if self._is_away(each, key)), None)
        if not here:
            return known
        if recorded := namesakes.with_key(database, here[0].key):
            return recorded if self._is_away(recorded, key) else None
        # No match has counted for that seat yet, so it may itself be a known player's new device.
        answer = self._claims.get(here[0].key)
        if known and not (answer and answer.state == "denied"):
            return known._replace(keys=[*known.keys, here[0].key])
        return KnownPlayer(here[0].name, [here[0].key])

    def _is_away(self, known: KnownPlayer, asker: str) -> bool:
        sessions = (self._sessions.get(key) for key in known.keys if key != asker)
        return all(session is None or session.is_silent for session in sessions)

    def _show_claim(self, session: Session, name: str) -> None:
        if session.visitor.claims_to_be != name:
            session.visitor = session.visitor._replace(claims_to_be=name)
            if entry := self._lobby.tables.get(session.table_id):
                self._lobby.run(entry, partial(entry.table.note_claim, session.visitor))

    def _save(self, session: Session, state: ClaimState, *more: Entry) -> int:
        """Returns the batch that stores it."""
        self._claims.pop(session.key, None)
        claim = self._claims[session.key] = StoredClaim(session.key, session.visitor.name, state)
        if len(self._claims) > limits.MAX_CLAIMS:
            del self._claims[next(iter(self._claims))]
        batch = self._journal.write(NO_TABLE, [ClaimSaved(claim), *more])
        self._outbox.hold(session, batch)
        return batch
