"""Variables and constraints, which are compiled to a model when a question is asked."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from . import _checks, _data, _native
from ._checks import Range
from ._problem import Problem

LIMIT = _native.MAX_EXPANSION
# The code of the first value that is not a 64-bit integer. One that is, is its own code.
FIRST_OTHER_CODE = 2**64


class Network(Problem[tuple[Any, Any], dict[Any, Any]]):
    """Variables that each take one of some values, and constraints on them.

    Names and values are any hashable values but NaN. A solution is a `dict` from names to values.
    An option is labeled `(name, value)`, so `require={"x": 3}` gives a clue. An explanation's items
    are names of variables, and descriptions of constraints other than `all_different`.

    A variable has at most 2**20 values. So have those of an `all_different` or a `sum` together,
    and a table or a predicate has at most as many rows.

    Args:
        variables: Names, each with its values, as `variable` takes them.
    """

    def __init__(self, variables: Mapping[Any, Iterable[Hashable]] | None = None) -> None:
        # By name: each value with its cost.
        self._domains: dict[Hashable, dict[Hashable, int]] = {}
        # Each is a kind, names, and what that kind needs.
        self._rules: list[tuple[Any, ...]] = []
        if variables is not None:
            for name, values in _data.mapping(variables, "variables").items():
                self.variable(name, values)

    def variable(
        self, name: Hashable, values: Iterable[Hashable], *, costs: Mapping[Any, int] | None = None
    ) -> None:
        """Adds a variable that takes one of `values`. For minimizing, some may have `costs`."""
        if _data.hashable(name, "a variable's name") in self._domains:
            raise ValueError(f"there is a variable {name!r} already")
        what = f"the domain of {name!r}"
        given = _limited(values, what)
        if not {int, str}.issuperset(map(type, given)):
            given = [_data.hashable(_data.plain(value), what) for value in given]
        # In a table `None` is padding, but elsewhere it may be a choice.
        _data.present(given, what, allow_blank=not hasattr(values, "dtype"))
        domain = dict.fromkeys(given, 0)
        for value, cost in ({} if costs is None else _data.aligned(costs, given, "costs")).items():
            if value not in domain:
                raise ValueError(f"costs has {value!r}, which is no value of {name!r}")
            domain[value] = _checks.signed(cost, f"the cost of {name!r} = {value!r}")
        self._domains[name] = domain
        self._forget()

    def all_different(self, variables: Iterable[Hashable]) -> None:
        """Makes the variables with these names take different values."""
        self._add("all_different", self._scope(variables, "all_different", together=sum))

    def allowed(self, variables: Iterable[Hashable], rows: Iterable[Any]) -> None:
        """Allows these variables only the given rows of values.

        A table may serve many variables, so it may have values that these cannot take. If a row or
        a DataFrame names its values after the variables, they go by those names.
        """
        scope = self._scope(_data.ordered(variables, "the variables of allowed"), "allowed")
        whole = f"the table of {scope}"
        _data.refuse_axes(rows, whole)
        data: Any = rows
        if _data.is_array(data) and data.dtype.names:
            rows = (dict(zip(data.dtype.names, row, strict=True)) for row in data.tolist())
        elif _data.is_frame(data):
            rows = data.iloc[:, _columns(data.columns, scope, whole)].to_numpy(dtype=object)
        table = []
        for number, row in enumerate(_limited(rows, whole)):
            what = f"row {number} of {whole}"
            if type(row) not in (tuple, list) and (
                _data.is_mapping(row) or hasattr(row, "_asdict")
            ):
                named = _data.mapping(row, what) if _data.is_mapping(row) else row._asdict()
                cells = list(named.values())
                row = [cells[at] for at in _columns(named, scope, what)]
            values = _data.hashable(tuple(_data.ordered(row, what)), what)
            if len(values) != len(scope):
                raise ValueError(f"{what} has {len(values)} values, not {len(scope)}")
            table.append(values)
        for name, column in zip(scope, zip(*table, strict=True), strict=False):
            self._check_column(name, dict.fromkeys(column), whole)
        self._add("allowed", scope, table)

    def predicate(self, variables: Iterable[Hashable], holds: Callable[..., object]) -> None:
        """Allows these variables only the values for which `holds(*values)` is true.

        It is tried on every combination now, and is not kept.
        """
        names = _data.ordered(variables, "the variables of predicate")
        scope = self._scope(names, "predicate", together=math.prod)
        if not callable(holds):
            raise TypeError(f"the predicate on {scope} must be a function, not {holds!r}")
        rows = itertools.product(*(self._domains[name] for name in scope))
        self._add("predicate", scope, [row for row in rows if holds(*row)])

    def sum(self, terms: Mapping[Any, int] | Iterable[Hashable], bounds: Range) -> None:
        """Keeps a sum of variables within bounds. Their values must be whole numbers.

        Args:
            terms: Names, or a mapping from names to coefficients of any sign.
            bounds: A number, a `range`, or a pair of inclusive ends where `None` leaves an end
                open.
        """
        if _data.is_mapping(terms):
            given = _data.mapping(terms, "terms")
            scope = self._scope(given, "sum", together=sum)
            factors = [
                _checks.signed(given[name], f"the coefficient of {name!r}") for name in scope
            ]
        else:
            scope = self._scope(terms, "sum", together=sum)
            factors = [1] * len(scope)
        for name in scope:
            for value in self._domains[name]:
                if _number(value) is None:
                    fault = f"its value {value!r} is not a signed 64-bit integer"
                    raise ValueError(f"variable {name!r} is in a sum, but {fault}")
        ends = _checks.ends(bounds, "the bounds of a sum", _checks.LEAST_I64, _checks.MOST_I64)
        self._add("sum", scope, factors, *ends)

    def __repr__(self) -> str:
        return f"<Network of {len(self._domains)} variables and {len(self._rules)} constraints>"

    def __getstate__(self) -> tuple[Any, ...]:
        return _checks.PICKLE_VERSION, dict(self._domains), list(self._rules)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._domains, self._rules = _checks.pickled(state)

    def _scope(
        self,
        variables: Iterable[Hashable],
        kind: str,
        together: Callable[[Iterable[int]], int] | None = None,
    ) -> list[Hashable]:
        """Checks the names, and the size that their domains have `together`."""
        what = f"the variables of {kind}"
        scope = _data.names(_limited(variables, what), what, self._domains)
        for name in scope:
            if name not in self._domains:
                raise ValueError(f"{kind} has {name!r}, which is the name of no variable")
        if together and together(len(self._domains[name]) for name in scope) > LIMIT:
            raise ValueError(f"{kind} on {scope} would take more than {LIMIT} values or rows")
        return scope

    def _check_column(self, name: Hashable, used: dict[Hashable, None], what: str) -> None:
        """A value that a variable cannot take must be neither missing nor misspelled."""
        domain = self._domains[name]
        strays = [value for value in used if value not in domain]
        if not strays:
            return
        for blank in _native.missing(strays, False):
            if not any(blank in other for other in self._domains.values()):
                _data.present([blank], what)
        if miss := _native.near_miss(strays, [value for value in domain if value not in used]):
            raise ValueError(f"{what} has {miss[0]!r}, but the value of {name!r} is {miss[1]!r}")

    def _add(self, *rule: Any) -> None:
        self._rules.append(rule)
        self._forget()

    def _forget(self) -> None:
        for compiled in ("_problem", "_labels", "_option_numbers"):
            vars(self).pop(compiled, None)

    @cached_property
    def _labels(self) -> Sequence[tuple[Any, Any]]:  # type: ignore[override]
        return [(name, value) for name, domain in self._domains.items() for value in domain]

    @cached_property
    def _problem(self) -> _native.Problem:  # type: ignore[override]
        others: dict[Hashable, int] = {}

        def code(value: Hashable) -> int:
            number = _number(value)
            if number is None:
                return others.setdefault(value, FIRST_OTHER_CODE + len(others))
            return number

        variables = [
            (str(name), [(code(value), cost) for value, cost in domain.items()])
            for name, domain in self._domains.items()
        ]
        positions = {name: position for position, name in enumerate(self._domains)}
        rules: list[Any] = []
        for kind, names, *details in self._rules:
            if kind in ("allowed", "predicate"):
                details = [[list(map(code, row)) for row in details[0]], kind == "predicate"]
            scope = [positions[name] for name in names]
            rules.append((scope, *details) if details else scope)
        return _native.build_network(variables, rules)

    def _decoder(self) -> Callable[[Sequence[int]], dict[Any, Any]]:
        labels = self._labels
        count = len(self._domains)
        return lambda options: dict([labels[option] for option in options[:count]])

    def _named(self, labels: Any, what: str) -> list[Any]:
        """A Series has labels, or else values by name."""
        if _data.is_series(labels) and not any(label in self._option_numbers for label in labels):
            return _data.pairs(labels, what)
        return super()._named(labels, what)

    def _item_names(self, names: list[str | None]) -> Sequence[Hashable]:
        return [*self._domains, *names[len(self._domains) :]]


def _number(value: Hashable) -> int | None:
    number = value if type(value) is int else _checks.as_int(value)
    fits = number is not None and _checks.LEAST_I64 <= number <= _checks.MOST_I64
    return number if fits else None


def _columns(header: Iterable[Hashable], scope: list[Hashable], what: str) -> list[int]:
    """Which columns of a table have the variables' values, in turn."""
    names = list(header)
    positions = list(range(len(names)))
    shared = set(names).intersection(scope)
    if names == scope or (names == positions and shared != set(scope)):
        return positions
    if not shared and not _native.near_miss(names, scope):
        return positions
    if names == positions or shared != set(scope) or len(set(names)) < len(names):
        raise ValueError(f"{what} has the columns {names}: name them after its variables")
    return [names.index(name) for name in scope]


def _limited(values: Iterable[Any], what: str) -> list[Any]:
    """It reads no more than it must, since `range(10**12)` is easily written."""
    listed = _data.listed(values, what, LIMIT + 1)
    if len(listed) > LIMIT:
        raise ValueError(f"{what} is past the limit of {LIMIT}")
    return listed
