"""The exceptions of a question that did not finish."""

from typing import Any

from ._answers import CostedSolution

_CAUSES = {
    "time_limit": "stopped by the time limit",
    "node_limit": "stopped by the node limit",
    "memory_limit": "stopped by the memory limit",
    "cancel": "canceled",
    "interrupt": "interrupted",
}


class Unfinished(BaseException):
    """What `Stopped` and `Interrupted` share."""

    def __init__(
        self,
        reason: str,
        found: int = 0,
        best: tuple[CostedSolution[Any], ...] = (),
        bound: int | None = None,
    ) -> None:
        super().__init__(reason, found, best, bound)
        self.reason = reason
        self.found = found
        self.best = best
        self.bound = bound

    def __str__(self) -> str:
        parts = [f"{_CAUSES.get(self.reason, self.reason)} before the answer was complete"]
        # Python refuses to print a number of thousands of digits.
        if self.found >= 10**100:
            parts.append(f"solutions so far: at least 2**{self.found.bit_length() - 1}")
        elif self.found:
            parts.append(f"solutions so far: {self.found}")
        if self.best:
            best = self.best[0]
            what = "greatest value" if best.bound > best.cost else "least cost"
            parts.append(f"{what} so far: {best.cost}")
        return "; ".join(parts)


class Stopped(Unfinished, Exception):
    """A limit was reached, or the question was canceled, before the answer was complete.

    Attributes:
        reason: The setting that stopped it: "time_limit", "node_limit", "memory_limit" or "cancel".
        found: There are at least this many solutions.
        best: When minimizing, the cheapest solutions so far, cheapest first.
        bound: When minimizing, no solution costs less than this. When maximizing, none is worth
            more.
    """


class Interrupted(Unfinished, KeyboardInterrupt):
    """Ctrl-C stopped a search. It has the attributes of `Stopped`, with the reason "interrupt".

    It is a `KeyboardInterrupt`, so neither `except Stopped` nor `except Exception` swallows it.
    """
