"""What a command is, and the conditions under which it can be used."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from eights_client.terminal.console import Entry, Line, Objection
from eights_client.terminal.scene import Scene
from eights_client.terminal.session import Session
from eights_protocol.messages.replies import TableInfo

NO_TABLE = "you are not at a table; type tables, join CODE or create"


@dataclass(frozen=True)
class Call:
    session: Session
    entry: Entry
    argument: str
    is_repeated: bool  # The line before was the same.

    @property
    def scene(self) -> Scene:
        return self.session.scene

    @property
    def table(self) -> TableInfo:
        if self.scene.table is None:
            raise Objection(NO_TABLE)
        return self.scene.table

    def confirm(self, warning: str) -> None:
        """Have a person type it twice. A script means what it says."""
        if self.session.console.is_live and not self.is_repeated:
            raise Objection(warning)

    def tell(self, *texts: str) -> None:
        self.session.console.tell(*map(Line, texts))


# Says what stands in the way, or nothing.
Need = Callable[[Scene], str | None]
# What may follow a command, each with a note. The whole argument is offered, not its last word.
Arguments = Callable[[Scene, str], Mapping[str, str]]


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    run: Callable[[Call], Awaitable[None]]
    usage: str = ""  # Empty for a command that takes no argument.
    aliases: tuple[str, ...] = ()
    needs: tuple[Need, ...] = ()
    arguments: Arguments | None = None
    is_valid: Callable[[Scene], bool] | None = None  # Narrows completion, beyond `needs`.
    on_turn: bool = False
    offline: bool = False  # It asks nothing of the server.

    def obstacle(self, scene: Scene) -> str | None:
        return next(filter(None, (need(scene) for need in self.needs)), None)


def company(scene: Scene) -> str | None:
    return "that is for tables on a server, and this is a solo game" if scene.solo else None


def at_table(scene: Scene) -> str | None:
    return None if scene.table else NO_TABLE


def unseated(scene: Scene) -> str | None:
    if scene.table and scene.seat is not None:
        return f"you have a seat at table {scene.table.code}; type leave to give it up first"
    return None


def seated(scene: Scene) -> str | None:
    return at_table(scene) or ("you are only watching" if scene.seat is None else None)


def hosting(scene: Scene) -> str | None:
    if scene.table and scene.table.host is not None and not scene.is_host:
        return f"only the host, {scene.name(scene.table.host)}, can do that"
    return seated(scene)


def dealt(scene: Scene) -> str | None:
    return at_table(scene) or (None if scene.progress else "the match has not started")


def in_match(scene: Scene) -> str | None:
    return dealt(scene) or (None if scene.is_playing else "the match is over")


def between_matches(scene: Scene) -> str | None:
    return "a match is running; finish it or type stop first" if scene.is_playing else None


def hints_on(scene: Scene) -> str | None:
    return "the host has turned hints off" if scene.table and not scene.table.hints else None
