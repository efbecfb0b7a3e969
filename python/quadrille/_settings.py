"""The keywords that every question takes, and their form for the native half."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias, TypedDict

from . import _checks
from ._answers import Progress

Colors: TypeAlias = Mapping[Any, Hashable] | Iterable[tuple[Hashable, Hashable]]


class Event(Protocol):
    def is_set(self) -> bool: ...


class Limits(TypedDict, total=False):
    """The settings that make sense for a task of many searches."""

    time_limit: float | None
    memory_limit: int | None
    cancel: Event | None


class Settings(Limits, total=False):
    """The keywords that every question takes. `None` leaves one at its default.

    Attributes:
        require: Labels of options that a solution must have. A mapping stands for its pairs.
        forbid: Labels of options that it must not have.
        require_colors: Secondary items, each with the color that some option must give it.
        forbid_colors: Secondary items, each with a color that no option may give it.
        over: Labels of options, or for a `Network` names of variables. Solutions that agree on
            these count as one in `count`, `solutions`, `unique` and `sample`.
        max_cost: The most that a solution may cost, with its penalties, in the first objective.
        min_value: The least that its costs, less its penalties, may come to.
        start: An earlier solution, for `solve` and the questions that minimize or maximize. They
            return nothing worse, repair it if need be, and prefer the nearest of equally good
            solutions. A label that the model no longer has is passed over.
        change_cost: A penalty in the last objective, for each option added to the start or dropped.
        time_limit: Seconds from the call, after which it raises `Stopped`.
        node_limit: The same for nodes of the search tree, which is repeatable on one thread.
        memory_limit: The bytes that the search may take beside the model. The default is 1 GiB.
        cancel: A `threading.Event` that another thread can set, to make it raise `Stopped`.
        threads: How many threads search. The default is 1, and 0 means one for each core.
        seed: Shuffles the search, and makes samples repeatable.
        progress: A function that is given a `Progress` about five times a second, on the calling
            thread. If it raises an exception, the question ends with that.
    """

    require: Iterable[Any] | None
    forbid: Iterable[Any] | None
    require_colors: Colors | None
    forbid_colors: Colors | None
    over: Iterable[Any] | None
    max_cost: int | None
    min_value: int | None
    start: Iterable[Any] | None
    change_cost: int | None
    node_limit: int | None
    threads: int | None
    seed: int | None
    progress: Callable[[Progress], object] | None


@dataclass(slots=True)
class Hooks:
    is_canceled: Callable[[], bool] | None = None
    progress: Callable[..., object] | None = None


@dataclass(slots=True)
class Query:
    """Settings that have been checked, with options, items and colors by number."""

    required: list[int] = field(default_factory=list)
    forbidden: list[int] = field(default_factory=list)
    required_colors: list[tuple[int, int]] = field(default_factory=list)
    forbidden_colors: list[tuple[int, int]] = field(default_factory=list)
    over: list[int] | None = None
    max_cost: int | None = None
    min_value: int | None = None
    start: list[int] | None = None
    change_cost: int = 0
    time_limit: float | None = None
    node_limit: int | None = None
    memory_limit: int | None = None
    threads: int | None = None
    seed: int | None = None
    hooks: Hooks = field(default_factory=Hooks)


def checked(settings: Mapping[str, Any], allowed: Iterable[str]) -> Query:
    """All but the assumptions, which only a problem can read."""
    query = Query()
    for name, value in settings.items():
        if name not in allowed:
            known = ", ".join(sorted(allowed))
            raise TypeError(f"unexpected keyword argument {name!r}; the settings are {known}")
        if value is None:
            continue
        if name == "time_limit":
            query.time_limit = _checks.amount(value, name)
        elif name in ("node_limit", "memory_limit", "threads", "seed"):
            setattr(query, name, _checks.whole(value, name))
        elif name in ("max_cost", "min_value"):
            setattr(query, name, _checks.signed(value, name))
        elif name == "change_cost":
            if settings.get("start") is None:
                raise TypeError("change_cost needs a start")
            query.change_cost = _checks.whole(value, name, most=2**32 - 1)
        elif name == "cancel":
            if not hasattr(value, "is_set"):
                raise TypeError(f"cancel must be a threading.Event, not {value!r}")
            query.hooks.is_canceled = value.is_set
        elif name == "progress":
            if not callable(value):
                raise TypeError(f"progress must be a function, not {value!r}")
            query.hooks.progress = _reporter(value)
    return query


def _reporter(callback: Callable[[Progress], object]) -> Callable[..., object]:
    names = ("fraction", "found", "cost", "bound", "seconds", "seconds_left")
    return lambda *values: callback(Progress(**dict(zip(names, values, strict=True))))
