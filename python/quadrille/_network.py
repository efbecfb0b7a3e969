"""Variables and constraints, which are compiled to a model when a question is asked."""

import copy
import itertools
import json
import math
import time
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any, Unpack

from . import _checks, _data, _expression, _files, _native, _network_files, _settings
from ._answers import Explanation, Forced
from ._checks import Range
from ._expression import Expression, Name, Operand
from ._expression import number as _number
from ._files import FilePath
from ._model import Model
from ._problem import Problem
from ._settings import Query, Settings

LIMIT = _native.MAX_EXPANSION
# The code of the first value that is not a 64-bit integer. One that is, is its own code.
FIRST_OTHER_CODE = 2**64


class Network(Problem[tuple[Any, Any], dict[Any, Any]]):
    """Variables that each take one of some values, and constraints on them.

    Names and values are any hashable values but NaN. A solution is a `dict` from names to values.
    An option is labeled `(name, value)`, so `require={"x": 3}` gives a clue. `network[name]` is the
    variable as an `Expression`, which stands for its name everywhere.

    An explanation's items are the names or descriptions of constraints. If there are no expressions
    or integers, the variables that are involved come before those.

    A variable has at most 2**20 values. So have those of an `all_different` or a `sum` together,
    and a table or a predicate has at most as many rows.

    Args:
        variables: Names, each with its values, as `variable` takes them.
    """

    def __init__(self, variables: Mapping[Any, Iterable[Hashable]] | None = None) -> None:
        # By name: each value with its cost.
        self._domains: dict[Hashable, dict[Hashable, int]] = {}
        # By name: its bounds, and whether it is a helper.
        self._integers: dict[Hashable, tuple[int | None, int | None, bool]] = {}
        self._objective: Any = None
        # Each is a kind, names, and what that kind needs.
        self._rules: list[tuple[Any, ...]] = []
        if variables is not None:
            for name, values in _data.mapping(variables, "variables").items():
                self.variable(name, values)

    def variable(
        self, name: Hashable, values: Iterable[Hashable], *, costs: Mapping[Any, int] | None = None
    ) -> Expression:
        """Adds a variable that takes one of `values`. For minimizing, some may have `costs`."""
        self._check_new(name)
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
        self._keys[name] = f"v{len(self._domains)}"
        self._domains[name] = domain
        self._forget()
        return self[name]

    def integer(self, name: Hashable, bounds: Range = (None, None)) -> Expression:
        """Adds a whole number that has no option for each value, and may be as wide as 2**62.

        `bounds` are as for `sum`. An end may be open if an equation defines the integer, or
        linear constraints bound it. It is in each solution, but takes no clues.
        """
        return self._declare(name, bounds, False)

    def helper(self, name: Hashable, bounds: Range = (None, None)) -> Expression:
        """Adds an `integer` that is no part of a solution, and does not multiply their number."""
        return self._declare(name, bounds, True)

    def __getitem__(self, name: Hashable) -> Expression:
        if name not in self._domains and name not in self._integers:
            raise KeyError(name)
        return _expression.named(name, self._domains.get(name))

    __iter__ = None

    def require(self, condition: Operand, name: str | None = None) -> None:
        """Requires a condition to hold. `explain` calls it by its `name`, or else spells it out."""
        if not isinstance(name, str | None):
            raise TypeError(f"a constraint's name must be a string, not {name!r}")
        self._add("require", [], self._form(condition), name)

    def objective(self, expression: Operand) -> None:
        """Sets what `minimize` and `maximize` go by, beside the costs of values."""
        self._objective = self._form(expression)
        self._forget()

    def all_different(self, variables: Iterable[Hashable | Expression]) -> None:
        """Makes these variables or expressions take different values."""
        given = _names(_limited(variables, "the variables of all_different"))
        if any(isinstance(it, Expression) or _is_in(it, self._integers) for it in given):
            operands = (it if isinstance(it, Expression) else self[it] for it in given)
            return self.require(Expression.all_different(operands))
        return self._add("all_different", self._scope(given, "all_different", together=sum))

    def allowed(self, variables: Iterable[Any], rows: Iterable[Any]) -> None:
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

    def predicate(self, variables: Iterable[Any], holds: Callable[..., object]) -> None:
        """Allows these variables only the values for which `holds(*values)` is true.

        It is tried on every combination now, and is not kept.
        """
        names = _data.ordered(variables, "the variables of predicate")
        scope = self._scope(names, "predicate", together=math.prod)
        if not callable(holds):
            raise TypeError(f"the predicate on {scope} must be a function, not {holds!r}")
        rows = itertools.product(*(self._domains[name] for name in scope))
        self._add("predicate", scope, [row for row in rows if holds(*row)])

    def sum(self, terms: Mapping[Any, int] | Iterable[Any], bounds: Range) -> None:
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

    def count_by_option(self, **settings: Unpack[Settings]) -> dict[tuple[Any, Any], int]:
        """For each `(name, value)`, how many solutions have it. It takes one search."""
        counts = self._ask(self._ready(settings).count_by_option, settings)
        return {label: sum(counts[it] for it in options) for label, options in self._cases.items()}

    def forced(
        self, *, distinct: bool = False, **settings: Unpack[Settings]
    ) -> Forced[tuple[Any, Any]] | None:
        """The values that are in every solution and those in none, or `None` with no solution."""
        forced = self._ask(self._ready(settings).forced, settings, distinct)
        if forced is None:
            return None
        unused = set(forced[1])
        never = dict.fromkeys(it for it, options in self._cases.items() if unused >= set(options))
        always = []
        for name, domain in self._domains.items():
            left = [(name, value) for value in domain if (name, value) not in never]
            always += left * (len(left) == 1)
        return Forced(always=tuple(always), never=tuple(never))

    def explain(self, **settings: Unpack[Settings]) -> Explanation[tuple[Any, Any]] | None:
        """Why there is no solution, or `None` if there is one. It takes many searches."""
        if self._is_direct():
            return super().explain(**settings)
        if any(settings.get(key) is not None for key in ("max_cost", "min_value")):
            raise TypeError("to explain a limit on the objective of a network, require it")
        whole = copy.copy(self)
        clues = {}
        for key in ("require", "forbid"):
            for number in self._assumed(settings.pop(key, None), key):  # type: ignore[misc]
                name, value = label = self._labels[number]
                has_it = self[name].lookup({it: it == value for it in self._domains[name]})
                title = f"{name} {'==' if key == 'require' else '!='} {value!r}"
                whole.require(has_it if key == "require" else ~has_it, title)
                clues.update({title: label} if key == "require" else {})
        names = whole._ask(partial(_native.network_culprits, whole._ready(settings)), settings)
        if names is None:
            return None
        items = tuple(name for name in names if name not in clues)
        required = tuple(clues[name] for name in names if name in clues)
        demands = ("required",) * len(items)
        return Explanation(items=items, required=required, certificate=None, _demands=demands)

    def model(self) -> Model[Any]:
        """Its items and options, from which to build a model with more of those, or with rules.

        An option that gives one variable a value is labeled `(name, value)`, and any other has a
        number. With expressions, a value may have several options or none, and then no label.
        """
        document = json.loads(_native.network_model(self._problem))
        rows = [it if isinstance(it, dict) else {"items": it} for it in document["options"]]
        for label, options in reversed(self._cases.items()):
            if len(options) == 1:
                rows[options[0]]["label"] = label
        parts = _files.parts_of(document | {"options": rows}, [])
        return Model.__new__(Model)._restore(*parts[:3], list(parts.costs.values()), *parts[4:])

    def save(self, path: FilePath) -> None:
        """Writes it as JSON, which the command line reads too.

        A file holds text, so names, and values other than whole numbers, are written as `str` gives
        them. Use `pickle` to keep them as they are.
        """
        _network_files.save(self, path)

    @classmethod
    def load(cls, path: FilePath) -> "Network":
        """Reads a JSON file of variables and constraints."""
        network = cls()
        _network_files.load(network, path)
        return network

    def __repr__(self) -> str:
        count = len(self._domains) + len(self._integers)
        return f"<Network of {count} variables and {len(self._rules)} constraints>"

    def __getstate__(self) -> tuple[Any, ...]:
        state = dict(self._domains), list(self._rules)
        if self._is_direct():
            return _checks.PICKLE_VERSION, *state
        return _checks.RULES_PICKLE_VERSION, *state, dict(self._integers), self._objective

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._domains, self._rules, *later = _checks.pickled(state, _checks.RULES_PICKLE_VERSION)
        self._integers, self._objective = later or ({}, None)

    def _is_direct(self) -> bool:
        has_conditions = any(rule[0] == "require" for rule in self._rules)
        return not (has_conditions or self._integers) and self._objective is None

    def _check_new(self, name: Hashable) -> None:
        if _data.hashable(name, "a variable's name") in self._domains or name in self._integers:
            raise ValueError(f"there is a variable {name!r} already")

    def _declare(self, name: Hashable, bounds: Range, is_helper: bool) -> Expression:
        self._check_new(name)
        ends = _checks.ends(bounds, f"the bounds of {name!r}", _checks.LEAST_I64, _checks.MOST_I64)
        self._keys[name] = f"i{len(self._integers)}"
        self._integers[name] = (*ends, is_helper)
        self._forget()
        return self[name]

    @cached_property
    def _keys(self) -> dict[Hashable, str]:
        """What a stored expression calls each variable and integer."""
        keys = {name: f"v{number}" for number, name in enumerate(self._domains)}
        return keys | {name: f"i{number}" for number, name in enumerate(self._integers)}

    def _form(self, operand: Operand) -> Any:
        def key(name: Hashable) -> str:
            if name not in self._keys:
                raise ValueError(
                    f"the expression has {name!r}, which is no variable of this network"
                )
            return self._keys[name]

        if isinstance(operand, list):
            raise TypeError("a list is no expression; see Expression.all")
        return _expression.renamed(_expression.operand(operand)._form, key)

    def _scope(
        self,
        variables: Iterable[Hashable],
        kind: str,
        together: Callable[[Iterable[int]], int] | None = None,
    ) -> list[Hashable]:
        """Checks the names, and the size that their domains have `together`."""
        what = f"the variables of {kind}"
        scope = _data.names(_names(_limited(variables, what)), what, self._domains)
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
        for compiled in ("_problem", "_labels", "_option_numbers", "_cases", "_codes"):
            vars(self).pop(compiled, None)

    @cached_property
    def _labels(self) -> Sequence[tuple[Any, Any]]:  # type: ignore[override]
        return [(name, value) for name, domain in self._domains.items() for value in domain]

    @cached_property
    def _codes(self) -> dict[Hashable, int]:
        """The number for each value that the native half knows it by."""
        values = dict.fromkeys(value for domain in self._domains.values() for value in domain)
        return {
            value: FIRST_OTHER_CODE + place if (number := _number(value)) is None else number
            for place, value in enumerate(values)
        }

    @cached_property
    def _cases(self) -> dict[tuple[Any, Any], list[int]]:
        """By label: the options that give its variable its value."""
        cases: dict[tuple[Any, Any], list[int]] = {label: [] for label in self._labels}
        every = zip(self._domains.items(), _native.network_cases(self._problem), strict=True)
        for (name, domain), options in every:
            values = {self._codes[value]: value for value in domain}
            for option, code in options:
                cases[name, values[code]].append(option)
        return cases

    @cached_property
    def _problem(self) -> _native.Problem:  # type: ignore[override]
        return self._compile({})

    def _ready(self, settings: Settings) -> _native.Problem:
        if "_problem" not in vars(self):
            started = time.monotonic()
            self._problem = self._compile(settings)
            if (limit := settings.get("time_limit")) is not None:
                settings["time_limit"] = max(0, float(limit) - (time.monotonic() - started))
        return self._problem

    def _compile(self, settings: Settings) -> _native.Problem:
        def code(value: Hashable) -> int:
            return self._codes.get(value, FIRST_OTHER_CODE - 1)

        variables = [
            (str(name), [(code(value), cost) for value, cost in domain.items()])
            for name, domain in self._domains.items()
        ]
        positions = {name: position for position, name in enumerate(self._domains)}
        rules: list[Any] = []
        for kind, names, *details in self._rules:
            if kind == "require":
                rules.append(SimpleNamespace(form=details[0], name=details[1]))
                continue
            if kind in ("allowed", "predicate"):
                details = [[list(map(code, row)) for row in details[0]], kind == "predicate"]
            scope = [positions[name] for name in names]
            rules.append((scope, *details) if details else scope)
        integers = [(str(name), *facts) for name, facts in self._integers.items()]
        limits = _settings.checked(settings, Settings.__optional_keys__)
        try:
            return _native.build_network(variables, integers, rules, self._objective, limits)
        except _native.Stop as stop:
            error = self._unfinished(stop, 0)
        raise error

    def _decoder(self) -> Callable[[Sequence[int]], dict[Any, Any]]:
        labels, count, problem = self._labels, len(self._domains), self._problem
        if self._is_direct():
            return lambda options: dict([labels[option] for option in options[:count]])
        tables = [{self._codes[it]: it for it in domain} for domain in self._domains.values()]
        names = [*self._domains, *(name for name, it in self._integers.items() if not it[2])]

        def decode(options: Sequence[int]) -> dict[Any, Any]:
            values: list[Any] = _native.network_values(problem, options)
            values[:count] = map(dict.__getitem__, tables, values)
            return dict(zip(names, values, strict=True))

        return decode

    def _query(self, settings: Settings) -> Query:
        """The assumptions come as the numbers of labels, which with expressions are no options."""
        query = super()._query(settings)
        if self._is_direct():
            return query
        labels, cases = self._labels, self._cases
        query.forbidden = [it for number in query.forbidden for it in cases[labels[number]]]
        for name, value in (labels[number] for number in query.required):
            others = (it for it in self._domains[name] if it != value)
            query.forbidden += [it for other in others for it in cases[name, other]]
        query.required = []
        if query.start is not None:
            given = (cases[labels[number]] for number in query.start)
            query.start = sorted({options[0] for options in given if len(options) == 1})
        return query

    def _chosen(self, over: Iterable[Any]) -> list[int]:
        names = set(self._scope(over, "over"))
        return [it for label, options in self._cases.items() if label[0] in names for it in options]

    def _named(self, labels: Any, what: str) -> list[Any]:
        """A Series has labels, or else values by name."""
        if _data.is_series(labels) and not any(label in self._option_numbers for label in labels):
            return _data.pairs(labels, what)
        return super()._named(labels, what)

    def _item_names(self, names: list[str | None]) -> Sequence[Hashable]:
        return [*self._domains, *names[len(self._domains) :]]


def _names(variables: list[Any]) -> list[Any]:
    """With its name in place of each expression that is just a variable."""
    forms = (it._form if isinstance(it, Expression) else None for it in variables)
    return [
        form.name if type(form) is Name else it for it, form in zip(variables, forms, strict=True)
    ]


def _is_in(name: Any, names: Mapping[Hashable, Any]) -> bool:
    return isinstance(name, Hashable) and name in names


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
