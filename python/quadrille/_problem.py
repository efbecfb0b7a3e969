"""The questions that every model and kit answers."""

import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Generic, TypeVar, Unpack, cast

from . import _checks, _data, _native, _settings
from ._answers import Certificate, CostedSolution, Estimate, Explanation, Forced, Uniqueness
from ._rules import Rule, from_form
from ._settings import Query, Settings
from ._stops import Interrupted, Stopped

L = TypeVar("L", bound=Hashable)
S = TypeVar("S")
T = TypeVar("T")


class Found:
    """An empty solution, which `if problem.solve()` must not take for none."""

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).__bases__[-1], ()


class Empty(Found, tuple[()]):
    pass


class EmptyDict(Found, dict[Any, Any]):
    pass


class Problem(Generic[L, S]):
    """Something with options labeled `L`, whose solutions are `S`."""

    _problem: _native.Problem
    # By option. A kit's own helper options come after those with labels.
    _labels: Sequence[L]

    @cached_property
    def _built_in_rules(self) -> tuple[Rule, ...]:
        """Those of a file. A model that is given rules keeps the very same."""
        return tuple(from_form(form, self._labels) for form in self._problem.rules())

    def solve(self, **settings: Unpack[Settings]) -> S | None:
        """Any one solution, or `None` if there is none.

        This restarts a search that has gone astray, so it can be far quicker than taking the first
        of `solutions`. A solution is true, even if it is empty.
        """
        options = self._ask(self._ready(settings).solve, settings)
        if options is None:
            return None
        solution = self._decoder()(options)
        return solution or cast(S, Empty() if type(solution) is tuple else EmptyDict())

    def solutions(self, **settings: Unpack[Settings]) -> Iterator[S]:
        """Every solution once, found as they are asked for, in no promised order.

        Nothing searches while the iterator is not being advanced, though a time limit runs.
        """
        return self._stream(self._ready(settings).solutions, settings)

    def unique(self, *, distinct: bool = False, **settings: Unpack[Settings]) -> Uniqueness[S]:
        """Whether there is exactly one solution. The result also holds up to two of them.

        With `distinct`, those that differ only by a symmetry count as one.
        """
        found = self._ask(self._ready(settings).unique, settings, distinct)
        return Uniqueness(solutions=tuple(map(self._decoder(), found)))

    def count(self, **settings: Unpack[Settings]) -> int:
        """The exact number of solutions, which may be far more than could be listed."""
        return self._ask(self._ready(settings).count, settings)

    def count_by_option(self, **settings: Unpack[Settings]) -> dict[L, int]:
        """For each option's label, how many solutions have it. It takes one search."""
        counts = self._ask(self._ready(settings).count_by_option, settings)
        return dict(zip(self._option_numbers, counts, strict=False))

    def count_by_cost(self, **settings: Unpack[Settings]) -> dict[int, int]:
        """For each total cost that a solution has, in increasing order, how many do."""
        return dict(self._ask(self._ready(settings).count_by_cost, settings))

    def forced(self, *, distinct: bool = False, **settings: Unpack[Settings]) -> Forced[L] | None:
        """The options that are in every solution and those in none, or `None` with no solution.

        With `distinct`, each solution is first turned by a symmetry to face the same way.
        """
        forced = self._ask(self._ready(settings).forced, settings, distinct)
        if forced is None:
            return None
        return Forced(always=self._labeled(forced[0]), never=self._labeled(forced[1]))

    def minimize(self, *, gap: float = 0, **settings: Unpack[Settings]) -> CostedSolution[S] | None:
        """A solution of least cost, or `None` if there is no solution.

        With `gap=0.01` it ends once the cost is shown to be within 1% of the least. If it is
        stopped, the exception has the `best` so far and a `bound`.
        """
        return next(iter(self.cheapest(1, gap=gap, **settings)), None)

    def maximize(self, *, gap: float = 0, **settings: Unpack[Settings]) -> CostedSolution[S] | None:
        """A solution of greatest value: its costs, less its penalties. See `minimize`."""
        return next(iter(self.cheapest(1, gap=gap, maximize=True, **settings)), None)

    def cheapest(
        self, k: int, *, gap: float = 0, maximize: bool = False, **settings: Unpack[Settings]
    ) -> list[CostedSolution[S]]:
        """The `k` best solutions, the best first, or all if there are fewer. See `minimize`."""
        arguments = (_checks.whole(k, "k"), *_aim(gap, maximize))
        return self._costed(self._ask(self._ready(settings).cheapest, settings, *arguments))

    def improving(
        self, *, gap: float = 0, maximize: bool = False, **settings: Unpack[Settings]
    ) -> Iterator[CostedSolution[S]]:
        """Ever better solutions, as they are found. The last is one that `minimize` could give.

        Nothing searches while the iterator is not being advanced, though a time limit runs.
        """
        problem = self._ready(settings)
        query = self._query(settings)
        descent = problem.improving(query, *_aim(gap, maximize))
        decode = self._decoder()
        return self._drain(lambda: self._costed(descent.batch(query.hooks), decode), True)

    def sample(self, k: int, **settings: Unpack[Settings]) -> list[S]:
        """`k` independent, exactly uniform draws, so some may be equal. With no solution, none.

        The first takes about as long as a count, and the others next to nothing. With no `seed`,
        one is drawn from the `random` module.
        """
        if settings.get("seed") is None:
            settings["seed"] = random.getrandbits(64)
        question = self._ready(settings).sample
        return list(self._stream(question, settings, _checks.whole(k, "k"), are_new=False))

    def estimate(self, seconds: float = 1, **settings: Unpack[Settings]) -> Estimate:
        """Estimates the number of solutions and the time to count them, in about `seconds`."""
        answer = self._ask(
            self._ready(settings).estimate, settings, _checks.amount(seconds, "seconds")
        )
        exact, solutions, log10, relative_error, forecast, may_be_quicker = answer
        return Estimate(
            exact=exact,
            solutions=solutions,
            log10=log10,
            relative_error=relative_error,
            seconds=forecast,
            may_be_quicker=may_be_quicker,
        )

    def explain(self, **settings: Unpack[Settings]) -> Explanation[L] | None:
        """Why there is no solution, or `None` if there is one. It takes many searches."""
        answer = self._ask(self._ready(settings).explain, settings)
        if answer is None:
            return None
        culprits, required, rules, argument = answer
        facts = self._problem.items()
        names = self._item_names([name for name, _ in facts])
        shown = [item for item in culprits if item < len(names)]
        return Explanation(
            items=tuple(names[item] for item in shown),
            required=self._labeled(required),
            rules=tuple(self._built_in_rules[number] for number in rules),
            _rule_numbers=tuple(rules),
            certificate=None if argument is None else self._certificate(argument, names),
            _demands=tuple(_demand(facts[item][1]) for item in shown),
        )

    def count_distinct(self, **settings: Unpack[Settings]) -> int:
        """The number of solutions that differ by more than a symmetry.

        A symmetry is a permutation of the options that, with some renaming of the items and colors,
        leaves the model and the assumptions as they were. All of them are found.
        """
        return self._ask(self._ready(settings).count_distinct, settings, None)

    def distinct_solutions(self, **settings: Unpack[Settings]) -> Iterator[S]:
        """One solution of each class that `count_distinct` counts, as they are asked for."""
        return self._stream(self._ready(settings).distinct_solutions, settings, None)

    def _ready(self, settings: Settings) -> _native.Problem:
        """Whatever is built for a question keeps to its settings, and takes from its time."""
        return self._problem

    def _decoder(self) -> Callable[[Sequence[int]], S]:
        """A function from options to a solution, which later changes do not affect."""
        raise NotImplementedError

    def _batches(self, stream: _native.Stream, query: Query | None) -> Callable[[], list[S]]:
        """A function that gives the next solutions of a stream."""
        decode = self._decoder()
        hooks = query.hooks if query else None
        return lambda: [decode(options) for options in stream.batch(None, hooks)]

    def _item_names(self, names: list[str | None]) -> Sequence[Hashable]:
        """What the user calls each item, given what the library does."""
        return names

    def _color_numbers(self, colors: Any, what: str) -> list[tuple[int, int]]:
        raise TypeError(f"{what} is a setting of a Model, and not of a {type(self).__name__}")

    @cached_property
    def _option_numbers(self) -> dict[L, int]:
        numbers: dict[L, int] = {}
        for number, label in enumerate(self._labels):
            if numbers.setdefault(label, number) != number:
                raise ValueError(f"two options have the label {label!r}")
        return numbers

    def _option_number(self, label: Any, what: str) -> int:
        number = self._option_numbers.get(_data.hashable(label, what))
        if number is None:
            raise ValueError(f"{what} has {label!r}, which is the label of no option")
        return number

    def _labeled(self, options: Iterable[int]) -> tuple[L, ...]:
        labels = self._labels
        count = len(labels)
        return tuple([labels[option] for option in options if option < count])

    def _costed(
        self,
        solutions: "list[_native._Costed]",
        decode: Callable[[Sequence[int]], S] | None = None,
    ) -> list[CostedSolution[S]]:
        if not solutions:
            return []
        decode = decode or self._decoder()
        return [
            CostedSolution(solution=decode(taken), cost=cost, bound=bound, _later_costs=(*later,))
            for taken, (cost, *later), bound in solutions
        ]

    def _certificate(
        self, argument: "_native._Argument", names: Sequence[Hashable]
    ) -> Certificate[L] | None:
        """There is none if it rests on items or options that the user cannot see."""
        points, modulus, needed, exceptions, available = argument
        labels = self._labeled(exceptions)
        named = {names[item]: value for item, value in points if item < len(names)}
        if None in named or len(named) < len(points) or len(labels) < len(exceptions):
            return None
        return Certificate(
            points=named, modulus=modulus, needed=needed, exceptions=labels, available=available
        )

    def _query(self, settings: Settings) -> Query:
        query = _settings.checked(settings, Settings.__optional_keys__)
        query.required = self._assumed(settings.get("require"), "require")
        query.forbidden = self._assumed(settings.get("forbid"), "forbid")
        if (colors := settings.get("require_colors")) is not None:
            query.required_colors = self._color_numbers(colors, "require_colors")
        if (colors := settings.get("forbid_colors")) is not None:
            query.forbidden_colors = self._color_numbers(colors, "forbid_colors")
        if (over := settings.get("over")) is not None:
            query.over = self._chosen(over)
        if (start := settings.get("start")) is not None:
            query.start = self._started(start)
        return query

    def _chosen(self, over: Iterable[Any]) -> list[int]:
        return self._assumed(over, "over")

    def _started(self, start: Any) -> list[int]:
        """The model may have changed since, so only a start that is wholly foreign is a mistake."""
        labels = self._named(start.solution if type(start) is CostedSolution else start, "start")
        numbers = []
        for label in labels:
            with suppress(ValueError):
                numbers.append(self._option_number(label, "start"))
        return numbers or self._assumed(labels, "start")

    def _assumed(self, labels: Iterable[Any] | None, what: str) -> list[int]:
        if labels is None:
            return []
        return [self._option_number(label, what) for label in self._named(labels, what)]

    def _named(self, labels: Iterable[Any], what: str) -> list[Any]:
        """The labels that an assumption stands for."""
        if isinstance(labels, Mapping):
            return _data.pairs(labels, what)
        return _data.names(labels, what, self._labels)

    def _ask(
        self,
        question: Callable[..., T],
        settings: Settings,
        *arguments: Any,
        found: int | None = None,
    ) -> T:
        """A stop is given `found`, if the search's own count would be of something else."""
        try:
            return question(self._query(settings) if settings else None, *arguments)
        except _native.Stop as stop:
            error = self._unfinished(stop, found)
        raise error

    def _stream(
        self,
        question: Callable[..., _native.Stream],
        settings: Settings,
        *arguments: Any,
        are_new: bool = True,
    ) -> Iterator[S]:
        """Checks the settings now. If the solutions `are_new` each time, a stop counts them."""
        query = self._query(settings) if settings else None
        return self._drain(self._batches(question(query, *arguments), query), are_new)

    def _drain(self, next_batch: Callable[[], list[T]], are_new: bool) -> Iterator[T]:
        found = 0
        while True:
            try:
                batch = next_batch()
            except _native.Stop as stop:
                error = self._unfinished(stop, found if are_new else min(found, 1))
                break
            if not batch:
                return
            found += len(batch)
            yield from batch
        raise error

    def _unfinished(self, stop: _native.Stop, found: int | None) -> BaseException:
        """The exception for a stop: ours, or that of the handler or the hook which caused it."""
        reason, counted, best, bound = stop.args
        facts = (counted if found is None else found, tuple(self._costed(best)), bound)
        if stop.__cause__ is None:
            return Stopped(reason, *facts)
        if type(stop.__cause__) is KeyboardInterrupt:
            return Interrupted("interrupt", *facts)
        return stop.__cause__


def _aim(gap: float, maximize: bool) -> tuple[float, bool]:
    return _checks.amount(gap, "gap"), _checks.flag(maximize, "maximize")


def _demand(bounds: _checks.Bounds | None) -> str:
    if bounds is None:
        return "in its required color"
    lower, upper = bounds
    if lower == upper:
        return f"exactly {lower}"
    if upper is None:
        return f"at least {lower}"
    return f"{lower} to {upper}" if lower else f"at most {upper}"
