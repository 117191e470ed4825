"""Keeps out those whom the host has removed, until the host admits them again.

Anyone can come back under a new token, so a newcomer from a removed player's address needs the
host's consent. Those who were already at the table, and those once admitted, need none.
"""

from collections.abc import Iterable

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal
from eights_server.storage.formats import StoredBarring, StoredVisitor
from eights_server.table.names import distinct_name, index_of_name
from eights_server.table.visitor import Visitor


class Barring:
    __slots__ = ("_admitted", "_asking", "_barred", "_invited")

    def __init__(self, stored: StoredBarring) -> None:
        self._barred = stored.barred
        self._admitted = stored.admitted
        # Admitted, but not yet here. A script that was refused comes back with a new token, so an
        # invitation goes by name and address, and works once.
        self._invited = stored.invited
        self._asking: dict[str, StoredVisitor] = {}  # By the name under which the host sees them.

    def stored(self) -> StoredBarring:
        return StoredBarring(self._barred, self._admitted, self._invited)

    @property
    def barred_names(self) -> tuple[str, ...]:
        return tuple(visitor.name for visitor in self._barred)

    @property
    def asking_names(self) -> tuple[str, ...]:
        return tuple(self._asking)

    def check(self, visitor: Visitor) -> None:
        """Raises Refusal unless `visitor` may come in."""
        if any(barred.key == visitor.key for barred in self._barred):
            raise Refusal(
                Code.BARRED, "the host removed you from that table, and has not admitted you again"
            )
        is_known = visitor.key in self._admitted or self._invitation(visitor)
        if not is_known and self.barred_from(visitor.network):
            raise Refusal(
                Code.CONSENT_NEEDED,
                "someone at your address was removed from that table, so its host has been asked "
                "to admit you; try again when they have",
            )

    def barred_from(self, network: str) -> str | None:
        """The name of the latest to be removed from there."""
        return next((v.name for v in reversed(self._barred) if v.network == network), None)

    def note_arrival(self, visitor: Visitor) -> bool:
        """Use up their invitation, and return whether they had one."""
        if invitation := self._invitation(visitor):
            self._invited = tuple(other for other in self._invited if other is not invitation)
            self._add_admitted([visitor.key])
        return invitation is not None

    def bar(self, visitor: Visitor, others_present: Iterable[Visitor]) -> None:
        name = distinct_name(visitor.name, self.barred_names)
        barred = StoredVisitor(visitor.key, name, visitor.network)
        self._barred = (*self._barred, barred)[-limits.MAX_BARRED :]
        self._add_admitted(v.key for v in others_present if v.network == visitor.network)
        self._admitted = tuple(key for key in self._admitted if key != visitor.key)

    def note_request(self, visitor: Visitor) -> str | None:
        """The name under which the host is asked, or None if the host has been asked already."""
        if any(asker.key == visitor.key for asker in self._asking.values()):
            return None
        asker = StoredVisitor(visitor.key, visitor.name, visitor.network)
        earlier = (name for name, other in self._asking.items() if _is_namesake(other, visitor))
        name = next(earlier, None) or distinct_name(visitor.name, self._asking)
        self._asking[name] = asker
        if len(self._asking) > limits.MAX_ASKING:
            del self._asking[next(iter(self._asking))]
        return name

    def admit(self, name: str) -> list[StoredVisitor]:
        """Lift the bar on that name and grant the request under it. Returns whom that lets in."""
        admitted = []
        if (index := index_of_name(name, self.asking_names)) is not None:
            asker = self._asking.pop(self.asking_names[index])
            self._invited = (*self._invited, asker)[-limits.MAX_ASKING :]
            admitted.append(asker)
        if (index := index_of_name(name, self.barred_names)) is not None:
            admitted.append(self._barred[index])
            self._barred = self._barred[:index] + self._barred[index + 1 :]
        if not admitted:
            raise Refusal(
                Code.BAD_REQUEST, f"nobody called {name[:40]!r} is barred or asks to come in"
            )
        for shown, asker in list(self._asking.items()):
            if not self.barred_from(asker.network):
                admitted.append(self._asking.pop(shown))
        self._add_admitted(visitor.key for visitor in admitted)
        return admitted

    def _invitation(self, visitor: Visitor) -> StoredVisitor | None:
        invitations = (v for v in self._invited if v.key == visitor.key or _is_namesake(v, visitor))
        return next(invitations, None)

    def _add_admitted(self, keys: Iterable[str]) -> None:
        self._admitted = tuple(dict.fromkeys([*self._admitted, *keys]))[-limits.MAX_BARRED :]


def _is_namesake(known: StoredVisitor, visitor: Visitor) -> bool:
    return (known.name, known.network) == (visitor.name, visitor.network)
