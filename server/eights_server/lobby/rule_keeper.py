"""Remembers the rules that a host chooses, and answers the requests about kept rules."""

from eights_protocol.errors import Code, Refusal
from eights_protocol.game.rules import Rules
from eights_protocol.messages.requests import ForgetRules, KeepRules
from eights_protocol.rule_names import name_to_keep, rules_called
from eights_server.lobby.directory import OpenTable
from eights_server.net.outbox import Outbox
from eights_server.net.session import Session
from eights_server.storage import kept_rules
from eights_server.storage.journal import NO_TABLE, Journal, RulesChosen, RulesKept
from eights_server.storage.store import Store


class RuleKeeper:
    def __init__(self, store: Store, journal: Journal, outbox: Outbox, *, is_solo: bool) -> None:
        self._store = store
        self._journal = journal
        self._outbox = outbox
        self._is_solo = is_solo

    def note_choice(self, session: Session, entry: OpenTable) -> None:
        if not self._is_solo:
            rules, is_person = entry.table.settings.rules, session.visitor.is_person
            self._journal.write(NO_TABLE, [RulesChosen(session.key, entry.code, is_person, rules)])

    def tell(self, session: Session, entry: OpenTable | None) -> None:
        with self._store.reading() as database:
            kept = kept_rules.read(database, session.key, entry.code if entry else "")
        self._outbox.send(session, kept)

    def keep(self, session: Session, entry: OpenTable, request: KeepRules) -> None:
        with self._store.reading() as database:
            kept = kept_rules.read(database, session.key, "").named
            name = name_to_keep(kept, request.name)
            is_new = all(each.name.casefold() != name.casefold() for each in kept)
            if is_new and (problem := kept_rules.why_no_room(database, session.network)):
                raise Refusal(Code.BAD_REQUEST, problem)
        self._write(session, name, entry.table.settings.rules)

    def forget(self, session: Session, request: ForgetRules) -> None:
        with self._store.reading() as database:
            kept = kept_rules.read(database, session.key, "").named
        self._write(session, rules_called(kept, request.name).name, None)

    def _write(self, session: Session, name: str, rules: Rules | None) -> None:
        kept = RulesKept(session.key, session.visitor.name, session.network, name, rules)
        self._outbox.hold(session, self._journal.write(NO_TABLE, [kept]))
