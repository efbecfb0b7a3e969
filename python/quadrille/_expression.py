"""Expressions, as the nested lists that files have too. A `Name` stands for a variable."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from . import _checks, _data, _native
from ._checks import Range

Operand: TypeAlias = "Expression | int"
# The levels that a file can hold, and the nodes of a tree whose shared parts are written out.
MOST_DEPTH = 60
MOST_NODES = 4 * _native.MAX_EXPANSION


@dataclass(frozen=True, slots=True)
class Name:
    name: Hashable


def _binary(operation: str, *, is_swapped: bool = False) -> Callable[[Any, Operand], "Expression"]:
    def method(self: "Expression", other: Operand) -> "Expression":
        """The operation on the two."""
        return _call(operation, other, self) if is_swapped else _call(operation, self, other)

    return method


class Expression:
    """A whole number that depends on the variables of a `Network`, which gives the first ones.

    The operators are `+ - * // % **`, `abs`, the comparisons, and `& | ^ ~` for and, or, either
    and not. The built-in `sum` works too. A condition is 1 if it holds and 0 if not, and any number
    but 0 counts as true. An assignment at which any part of any expression is undefined, such as a
    division by zero, is no solution.

    A variable whose values are not numbers can be in `==`, `!=`, `among`, `lookup`, `count`,
    `all_different` and `automaton`.
    """

    __slots__ = ("_depth", "_form", "_nodes", "_values")
    # With this, NumPy's numbers leave the operators to us.
    __array_ufunc__ = None

    _form: Any
    _depth: int
    _nodes: int
    # Those of a variable that lists them.
    _values: tuple[Hashable, ...] | None

    def __init__(self, *_: Any) -> None:
        raise TypeError("an Expression comes from a Network's variables")

    __add__, __radd__ = _binary("+"), _binary("+", is_swapped=True)
    __mul__, __rmul__ = _binary("*"), _binary("*", is_swapped=True)
    __floordiv__, __rfloordiv__ = _binary("//"), _binary("//", is_swapped=True)
    __mod__, __rmod__ = _binary("mod"), _binary("mod", is_swapped=True)
    __pow__, __rpow__ = _binary("pow"), _binary("pow", is_swapped=True)
    __and__, __rand__ = _binary("and"), _binary("and", is_swapped=True)
    __or__, __ror__ = _binary("or"), _binary("or", is_swapped=True)
    __xor__, __rxor__ = _binary("xor"), _binary("xor", is_swapped=True)
    __lt__, __le__, __gt__, __ge__ = _binary("<"), _binary("<="), _binary(">"), _binary(">=")
    __rsub__ = _binary("-", is_swapped=True)

    def __sub__(self, other: Operand) -> "Expression":
        if _is_call(self, "+") or _is_call(self, "-"):
            return _call("+", self, _call("-", other))
        return _call("-", self, other)

    def __neg__(self) -> "Expression":
        return _call("-", self)

    def __abs__(self) -> "Expression":
        return _call("abs", self)

    def __invert__(self) -> "Expression":
        return _call("not", self)

    def __eq__(self, other: object) -> "Expression":  # type: ignore[override]
        if isinstance(other, Expression) or self._is_numeric():
            return _call("==", self, other)
        return self.among([other])

    def __ne__(self, other: object) -> "Expression":  # type: ignore[override]
        return ~(self == other)

    def __bool__(self) -> bool:
        raise TypeError(
            "an expression has no truth value yet: use & | ~ with brackets for and, or and not, "
            "write a < b < c as two comparisons, and use Expression.min, max, all and any"
        )

    def __repr__(self) -> str:
        return f"<Expression {str(renamed(self._form, str))[:200]}>"

    def implies(self, other: Operand) -> "Expression":
        """That this holds only if the other does."""
        return _call("implies", self, other)

    def within(self, bounds: Range) -> "Expression":
        """That it is within a `range`, or a pair of inclusive ends where `None` leaves one open."""
        least, most = _checks.LEAST_I64, _checks.MOST_I64
        lower, upper = _checks.ends(bounds, "the bounds of within", least, most)
        ends = (least if lower is None else lower, most if upper is None else upper)
        return _call("within", self, *ends)

    def among(self, values: Iterable[Hashable]) -> "Expression":
        """That it is one of these."""
        given = _data.listed(values, "the values of among", MOST_NODES + 1)
        if self._is_numeric():
            return _call("in", self, given)
        for value in given:
            if value not in (self._values or ()):
                raise ValueError(f"{value!r} is no value of {self._form.name!r}")
        return self.lookup(lambda value: value in given)

    def lookup(self, numbers: Mapping[Any, int] | Callable[[Any], int]) -> "Expression":
        """The number that a mapping or a function gives for a variable's value."""
        if self._values is None:
            raise TypeError("lookup is for a variable that lists its values; see element")
        number = numbers if callable(numbers) else numbers.__getitem__
        return _call("lookup", self, [number(value) for value in self._values])

    @staticmethod
    def all(conditions: Iterable[Operand]) -> "Expression":
        """That each of them holds."""
        return _call("and", *_listed(conditions))

    @staticmethod
    def any(conditions: Iterable[Operand]) -> "Expression":
        """That at least one of them holds."""
        return _call("or", *_listed(conditions))

    @staticmethod
    def min(operands: Iterable[Operand]) -> "Expression":
        """The least of them."""
        return _call("min", *_listed(operands))

    @staticmethod
    def max(operands: Iterable[Operand]) -> "Expression":
        """The greatest of them."""
        return _call("max", *_listed(operands))

    @staticmethod
    def count(operands: Iterable[Operand], value: object) -> "Expression":
        """How many of them equal a value."""
        return _call("+", *(operand == value for operand in _listed(operands)))

    @staticmethod
    def element(operands: Iterable[Operand], position: Operand) -> "Expression":
        """The one at a position, from 0. It is undefined if there is none."""
        return _call("element", _listed(operands), position)

    @staticmethod
    def all_different(operands: Iterable[Operand]) -> "Expression":
        """That no two of them are equal."""
        return _call("all_different", *_listed(operands))

    @staticmethod
    def table(operands: Iterable[Operand], rows: Iterable[Iterable[int]]) -> "Expression":
        """That their values are one of these rows. With `~` before it, the rows are forbidden."""
        return _call("table", _listed(operands), [_listed(row) for row in _listed(rows)])

    @staticmethod
    def automaton(
        operands: Iterable[Operand],
        transitions: Iterable[tuple[int, Hashable, int]],
        accepting: Iterable[int],
    ) -> "Expression":
        """That their values lead from state 0 to an accepting state.

        A transition is a state, a value and the next state. A state has at most one for a value.
        """
        line, steps = _listed(operands), _listed(transitions)
        if not all(isinstance(it, int) or it._is_numeric() for it in line):
            codes = {step[1]: code for code, step in enumerate(steps)}
            line = [it.lookup(lambda value: codes.get(value, -1)) for it in line]
            steps = [(before, codes[value], after) for before, value, after in steps]
        return _call("automaton", line, [_listed(step) for step in steps], _listed(accepting))

    @staticmethod
    def circuit(successors: Iterable[Operand]) -> "Expression":
        """That each names the next position, from 0, in one round."""
        return _call("circuit", *_listed(successors))

    @staticmethod
    def inverse(one: Iterable[Operand], other: Iterable[Operand]) -> "Expression":
        """That `one[i] == j` just if `other[j] == i`, and each names a position of the other."""
        return _call("inverse", _listed(one), _listed(other))

    @staticmethod
    def lex_less(one: Iterable[Operand], other: Iterable[Operand]) -> "Expression":
        """That one list comes before the other, as Python compares lists."""
        return _call("lex_less", _listed(one), _listed(other))

    @staticmethod
    def lex_at_most(one: Iterable[Operand], other: Iterable[Operand]) -> "Expression":
        """That one list comes before the other or equals it."""
        return _call("lex_at_most", _listed(one), _listed(other))

    @staticmethod
    def no_overlap(starts: Iterable[Operand], durations: Iterable[Operand]) -> "Expression":
        """That no two tasks are under way at once."""
        return _call("no_overlap", _listed(starts), _listed(durations))

    @staticmethod
    def cumulative(
        starts: Iterable[Operand],
        durations: Iterable[Operand],
        demands: Iterable[Operand],
        capacity: Operand,
    ) -> "Expression":
        """That the tasks under way never demand more than the capacity."""
        return _call("cumulative", _listed(starts), _listed(durations), _listed(demands), capacity)

    def _is_numeric(self) -> bool:
        return self._values is None or all(number(value) is not None for value in self._values)


def number(value: Hashable) -> int | None:
    whole = value if type(value) is int else _checks.as_int(value)
    fits = whole is not None and _checks.LEAST_I64 <= whole <= _checks.MOST_I64
    return whole if fits else None


def _made(form: Any, depth: int, nodes: int) -> Expression:
    if depth > MOST_DEPTH or nodes > MOST_NODES:
        limits = f"{MOST_DEPTH} levels or {MOST_NODES} parts"
        raise ValueError(f"an expression is past the limit of {limits}; name a part with a helper")
    made = Expression.__new__(Expression)
    made._form, made._depth, made._nodes, made._values = form, depth, nodes, None
    return made


def named(name: Hashable, values: Iterable[Hashable] | None) -> Expression:
    made = _made(Name(name), 0, 1)
    made._values = None if values is None else tuple(values)
    return made


def operand(value: Any) -> Expression:
    if isinstance(value, Expression):
        return value
    if type(value) is list:
        parts = [operand(part) for part in value]
        depth = max((part._depth for part in parts), default=0)
        return _made([part._form for part in parts], depth + 1, sum(it._nodes for it in parts))
    value = _data.plain(value)
    return _made(int(value) if type(value) is bool else _checks.signed(value, "an operand"), 0, 1)


def _is_call(value: Any, operation: str) -> bool:
    form = value._form if isinstance(value, Expression) else None
    return type(form) is list and form[0] == operation


def _call(operation: str, *operands: Any) -> Expression:
    """A chain of one operation becomes one list, so that it is not a deep tree."""
    is_chain = operation in ("+", "and", "or") and operands and _is_call(operands[0], operation)
    first = operands[0] if is_chain else _made([operation], 1, 1)
    rest = operand(list(operands[bool(is_chain) :]))
    depth = max(first._depth, rest._depth)
    return _made(first._form + rest._form, depth, first._nodes + rest._nodes)


def _listed(operands: Iterable[Any]) -> list[Any]:
    return _data.listed(operands, "a list of operands", MOST_NODES + 1)


def renamed(form: Any, spell: Callable[[Hashable], Any]) -> Any:
    """The form with what `spell` gives for each name in its place."""
    if type(form) is list:
        return [renamed(part, spell) for part in form]
    return spell(form.name) if type(form) is Name else form
