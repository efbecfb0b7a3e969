"""What the questions give back. Later releases may add fields."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ._rules import Rule

L = TypeVar("L")
S_co = TypeVar("S_co", covariant=True)
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Uniqueness(Generic[S_co]):
    """From `unique`. It is true if there is exactly one solution.

    Attributes:
        solutions: No solution, the only one, or two that differ.
    """

    solutions: tuple[S_co, ...]

    def __bool__(self) -> bool:
        return len(self.solutions) == 1


@dataclass(frozen=True, kw_only=True)
class Forced(Generic[L]):
    """From `forced`: what all the solutions agree on.

    Attributes:
        always: The labels of the options that are in every solution.
        never: Those of the options that are in none.
    """

    always: tuple[L, ...]
    never: tuple[L, ...]


@dataclass(frozen=True, kw_only=True)
class Puzzle(Generic[L]):
    """From `generate`.

    Attributes:
        clues: The labels of the options to require.
        solution: Those of the one solution that has them.
    """

    clues: tuple[L, ...]
    solution: tuple[L, ...]


@dataclass(frozen=True, kw_only=True)
class CostedSolution(Generic[S_co]):
    """From `minimize` and its like. It iterates as its solution does.

    Attributes:
        solution: The solution.
        cost: The total in the first objective: its options' costs, and its penalties. When
            maximizing, those are subtracted.
        bound: No solution costs less than this, or when maximizing is worth more, other than those
            before it in the same list. It is the cost itself if the search finished.
    """

    solution: S_co
    cost: int
    bound: int
    _later_costs: tuple[int, ...] = field(default=(), repr=False)

    @property
    def costs(self) -> tuple[int, ...]:
        """The total in each of the model's objectives."""
        return (self.cost, *self._later_costs)

    @property
    def gap(self) -> float:
        """How far the cost may be from the best: abs(cost - bound) / max(abs(cost), 1)."""
        return abs(self.cost - self.bound) / max(abs(self.cost), 1)

    def __iter__(self: "CostedSolution[Iterable[T]]") -> Iterator[T]:
        return iter(self.solution)


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """From `estimate`: what to expect of a count.

    Attributes:
        exact: The true count, if there was time to find it.
        solutions: About how many there are, which is infinite past 1e308. Rare solutions can be
            missed, so zero proves nothing.
        log10: The logarithm of that, which is finite unless it is zero.
        relative_error: Its standard error, as a part of it. It is 1 if the probes cannot bound it.
        seconds: About how long a count takes on this machine, with the same threads.
        may_be_quicker: Whether the search was seen to reuse its work. Then `seconds` may be too
            high by many orders of magnitude.
    """

    exact: int | None
    solutions: float
    log10: float
    relative_error: float
    seconds: float
    may_be_quicker: bool


@dataclass(frozen=True, kw_only=True)
class Certificate(Generic[L]):
    """An argument by counting or by parity that there is no solution.

    An option *scores* the points of its items, times their weights. An item in a color scores
    nothing, and forbidden options are left out.

    With no modulus, every solution must score at least `needed`. Only the exceptions score above
    zero, and `available` is less. With a modulus, every solution scores exactly `needed`. All but
    the exceptions score a multiple of the modulus, and `needed - available` is no such multiple.

    Attributes:
        points: The items whose points are not zero.
        modulus: A prime, if the argument is about remainders.
        needed: The sum of each item's points times its lower bound, or its upper if they are
            negative.
        exceptions: The labels of the options that are counted one by one.
        available: What those score together.
    """

    points: dict[Hashable, int]
    modulus: int | None
    needed: int
    exceptions: tuple[L, ...]
    available: int


@dataclass(frozen=True, kw_only=True)
class Explanation(Generic[L]):
    """From `explain`: why there is no solution. It prints as lines for a person to read.

    None of its items, options and rules can be spared, though a smaller set may exist.

    Attributes:
        items: Primary items that cannot all be satisfied, even with all others ignored, and then
            any secondary items whose required colors are part of the cause.
        required: The labels of the required options that are part of the cause.
        rules: The rules that are part of the cause.
        certificate: An argument that a person can check, if one was found.
    """

    items: tuple[Hashable, ...]
    required: tuple[L, ...]
    certificate: Certificate[L] | None = field(repr=False)
    _demands: tuple[str, ...] = field(repr=False)
    # Earlier pickles have neither.
    rules: tuple[Rule, ...] = field(default=(), repr=False)
    _rule_numbers: tuple[int, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        lines = [f"{item}: {text}" for item, text in zip(self.items, self._demands, strict=True)]
        lines += [f"option {label!r}: required" for label in self.required]
        numbered = zip(self._rule_numbers, self.rules, strict=True)
        lines += [f"rule {number} ({rule.name})" for number, rule in numbered]
        if not lines:
            return "the rules allow no solution"
        return "\n  ".join(["these cannot all be met:", *lines])


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a search has come, for the `progress` setting.

    Attributes:
        fraction: The estimated part that is done, from 0 to 1.
        found: The solutions so far.
        cost: When minimizing, the least cost so far.
        bound: When minimizing, no solution costs less than this.
        seconds: The time so far.
        seconds_left: The time left at this pace, once there is a pace.
    """

    fraction: float
    found: int
    cost: int | None
    bound: int | None
    seconds: float
    seconds_left: float | None
