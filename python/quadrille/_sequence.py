"""The rule on what the options along a line spell."""

from collections import abc
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, final

from . import _checks, _data
from ._rules import Form, Rule

Position: TypeAlias = Mapping[Any, str] | Iterable[tuple[Hashable, str]]


@final
@dataclass(frozen=True, init=False, repr=False)
class Sequence(Rule):
    """The options taken along a line spell an allowed word. Give `runs`, `regex` or `table`.

    Args:
        line: Positions, each a mapping from labels to symbols, which are single characters. A
            position spells the symbol of the option that is taken, or "_" if none is. Two taken at
            one position break the rule.
        runs: Pairs of a length and a symbol, in order and with any blanks around them. Two runs of
            one symbol have a blank between them, as in a nonogram.
        regex: A regular expression for the whole word. It may have `.`, `[a-c]`, `[^a]`, `(…)`,
            `|`, `*`, `+`, `?` and `{2,5}`.
        table: An automaton's transitions `(state, symbol, next state)`. It starts in state 0.
        accept: The states in which it may end.
    """

    name = "sequence"
    line: tuple[tuple[tuple[Hashable, str], ...], ...]
    runs: tuple[tuple[int, str], ...] | None
    regex: str | None
    table: tuple[tuple[int, str, int], ...] | None
    accept: tuple[int, ...] | None

    def __init__(
        self,
        line: Iterable[Position],
        *,
        runs: Iterable[tuple[int, str]] | None = None,
        regex: str | None = None,
        table: Iterable[tuple[int, str, int]] | None = None,
        accept: Iterable[int] | None = None,
    ) -> None:
        given = [one is not None for one in (runs, regex, table)]
        if sum(given) != 1 or (table is None) != (accept is None):
            raise TypeError("a Sequence takes either runs, or regex, or table and accept")
        vars(self).update(
            line=tuple(map(_position, _data.ordered(line, "line"))),
            runs=None if runs is None else tuple(map(_run, _data.ordered(runs, "runs"))),
            regex=None if regex is None else _checks.text(regex, "regex"),
            table=None if table is None else tuple(map(_step, _data.listed(table, "table"))),
            accept=None if accept is None else tuple(map(_state, _data.listed(accept, "accept"))),
        )

    def __repr__(self) -> str:
        return f"<Sequence of {len(self.line)} positions>"

    def _form(self, number: Callable[[Hashable], int]) -> Form:
        line = [[(number(label), symbol) for label, symbol in place] for place in self.line]
        words = {key: getattr(self, key) for key in ("runs", "regex", "table", "accept")}
        return {self.name: line} | {key: part for key, part in words.items() if part is not None}

    @classmethod
    def _from_form(cls, form: Form, labels: abc.Sequence[Hashable]) -> Self:
        places = form.pop(cls.name)
        return cls([[(labels[at], symbol) for at, symbol in place] for place in places], **form)


def _position(given: Any) -> tuple[tuple[Hashable, str], ...]:
    entries = _data.pairs(given, "a position of line")
    return tuple((_data.hashable(label, "line"), _symbol(symbol)) for label, symbol in entries)


def _run(given: Any) -> tuple[int, str]:
    length, symbol = _data.pair(given, "each of runs")
    return _checks.whole(length, "the length of a run", 1, _checks.MOST_I64), _symbol(symbol)


def _step(given: Any) -> tuple[int, str, int]:
    parts = _data.ordered(given, "each row of table")
    if len(parts) != 3:
        raise ValueError(f"each row of table must be (state, symbol, next state), not {given!r}")
    return _state(parts[0]), _symbol(parts[1]), _state(parts[2])


def _state(given: Any) -> int:
    return _checks.whole(given, "a state", 0, _checks.MOST_I64)


def _symbol(given: Any) -> str:
    if len(_checks.text(given, "a symbol")) != 1:
        raise ValueError(f"a symbol must be one character, not {given!r}")
    return str(given)
