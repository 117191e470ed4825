"""What the library raises. All are EightsError, and each message names its cause."""

from eights_protocol.error_codes import Code, Refusal
from eights_protocol.errors import EightsError
from eights_protocol.messages.replies import Error


class ConnectFailed(EightsError):
    """No conversation with a server came about."""


class UnknownHost(ConnectFailed):
    pass


class ConnectRefused(ConnectFailed):
    pass


class ConnectTimedOut(ConnectFailed):
    pass


class NotAnEightsServer(ConnectFailed):
    pass


class ConnectionLost(EightsError):
    """The link broke before an answer came, or could not be restored."""


class BadServer(EightsError):
    """The server sent what the protocol does not allow."""


class WrongPassword(Refusal):
    pass


class VersionMismatch(Refusal):
    pass


class Replaced(Refusal):
    """Another connection resumed this identity."""


class NoSuchTable(Refusal):
    pass


class RulesRefused(Refusal):
    pass


class MoveRefused(Refusal):
    """The move was illegal, out of turn or stale, and changed nothing."""


_REFUSALS: dict[str, type[Refusal]] = {
    Code.WRONG_PASSWORD: WrongPassword,
    Code.UNSUPPORTED_VERSION: VersionMismatch,
    Code.REPLACED: Replaced,
    Code.NO_SUCH_TABLE: NoSuchTable,
    Code.BAD_RULES: RulesRefused,
    Code.ILLEGAL_MOVE: MoveRefused,
    Code.NOT_YOUR_TURN: MoveRefused,
    Code.STALE_MOVE: MoveRefused,
}


def refusal_of(error: Error) -> Refusal:
    return _REFUSALS.get(error.code, Refusal)(error.code, error.message)
