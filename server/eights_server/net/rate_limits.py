"""Token buckets, for request rates and for guesses at secrets."""

from collections.abc import Callable

from eights_protocol import limits
from eights_protocol.error_codes import Code, Refusal


class Allowance:
    __slots__ = ("_as_of", "_burst", "_per_second", "balance")

    def __init__(self, burst: float, per_second: float, now: float) -> None:
        self.balance = self._burst = burst
        self._per_second = per_second
        self._as_of = now

    def spend(self, cost: float, now: float) -> float:
        """Return what is left, which is below zero when overdrawn."""
        earned = (now - self._as_of) * self._per_second
        self.balance = min(self._burst, self.balance + earned) - cost
        self._as_of = now
        return self.balance


class Guesses:
    """Counts wrong guesses at one kind of secret. Past the limit a right one is refused too."""

    def __init__(self, secrets: str, clock: Callable[[], float]) -> None:
        self._secrets = secrets
        self._clock = clock
        self._allowances: dict[str, Allowance] = {}

    def check(self, guesser: str) -> None:
        allowance = self._allowances.get(guesser)
        if allowance and allowance.spend(0, self._clock()) < 1:
            raise Refusal(Code.TOO_MANY_GUESSES, f"too many wrong {self._secrets}; wait a minute")

    def count_wrong(self, guesser: str) -> None:
        now = self._clock()
        fresh = Allowance(limits.GUESS_BURST, limits.GUESSES_PER_MINUTE / 60, now)
        self._allowances.setdefault(guesser, fresh).spend(1, now)

    def forget_recovered(self) -> None:
        now = self._clock()
        self._allowances = {
            guesser: allowance
            for guesser, allowance in self._allowances.items()
            if allowance.spend(0, now) < limits.GUESS_BURST
        }
