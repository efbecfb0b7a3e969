"""The Sudoku kit."""

import itertools
import math
import random
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias, Unpack, cast

from . import _checks, _data, _files, _native, _settings
from ._expression import Expression
from ._files import FilePath
from ._network import Network
from ._problem import Problem
from ._settings import Limits, Settings

Cell: TypeAlias = tuple[int, int]
Rows: TypeAlias = tuple[tuple[int, ...], ...]

LEAST_SIDE = 4
MOST_SIDE = 25


class Rules(NamedTuple):
    """Rules that were stated in code. Those from a file or a generator are kept as its text."""

    side: int
    boxes: tuple[int, int] | None = None
    regions: tuple[int, ...] | None = None
    cages: tuple[tuple[int, tuple[Cell, ...]], ...] = ()
    diagonals: bool = False
    windows: bool = False
    anti_knight: bool = False
    anti_king: bool = False
    markings: tuple[tuple[str, tuple[int, ...], tuple[Cell, ...]], ...] = ()


@lru_cache(maxsize=16)
def _built(rules: Rules | str) -> _native.SudokuRules:
    """Building rules takes far longer than solving a puzzle, so puzzles share them."""
    if isinstance(rules, str):
        return _native.SudokuRules.from_text(rules)
    return _native.SudokuRules.from_parts(rules)


class Grid(Rows):
    """A solved Sudoku: a tuple of rows of digits from 1. It prints as a drawing."""

    _puzzle: "Sudoku"

    def svg(self) -> str:
        """An SVG picture, which a notebook shows by itself. The clues are black."""
        return _built(self._puzzle._rules).svg(self._puzzle._cells, self._cells())

    def __str__(self) -> str:
        return _built(self._puzzle._rules).draw(self._cells()).rstrip("\n")

    def _repr_svg_(self) -> str:
        return self.svg()

    def _cells(self) -> bytes:
        return bytes(itertools.chain.from_iterable(self))


class Sudoku(Problem[tuple[int, int, int], Grid]):
    """A Sudoku or a variant of one, with its clues. It prints as a drawing.

    A solution is a `Grid`. An option is labeled `(row, column, digit)`, with rows and columns from
    0 and digits from 1. An explanation gives the clues that clash, and no items.

    Args:
        clues: Rows of digits with 0, `None` or NaN for an empty cell, or one puzzle as text in
            any form that `load` reads. By default there are none.
        side: The cells in a row, from 4 to 25. By default it follows from the rest, or is 9.
        boxes: The rows and the columns of a box. By default it is as square as can be.
        regions: In place of boxes, a jigsaw: rows with a name for each cell, such as strings.
        cages: Killer cages, each a sum and its cells as `(row, column)`.
        diagonals: Whether both long diagonals hold every digit.
        windows: Whether the windows of Windoku do.
        anti_knight: Whether cells that are a knight's move apart must differ.
        anti_king: Whether cells that touch at a corner must.
        markings: Thermometers, dots and the like. Each is a tuple of a name, any numbers and a list
            of cells, such as `("sum", 15, [(0, 1), (1, 0)])`, or else a name alone.
    """

    _rules: Rules | str
    _cells: bytes
    # The cells that pencil marks restrict, each with its candidates.
    _marks: list[tuple[Cell, bytes]]

    def __init__(
        self,
        clues: str | Iterable[Iterable[int | None]] | None = None,
        *,
        side: int | None = None,
        boxes: tuple[int, int] | None = None,
        regions: Iterable[Iterable[Hashable]] | None = None,
        cages: Iterable[tuple[int, Iterable[Cell]]] = (),
        diagonals: bool = False,
        windows: bool = False,
        anti_knight: bool = False,
        anti_king: bool = False,
        markings: Iterable[str | Sequence[Any]] = (),
    ) -> None:
        if boxes is not None and regions is not None:
            raise ValueError("give boxes or regions, and not both")
        stated = Rules(
            side=0,
            boxes=None if boxes is None else _two(boxes, "boxes"),
            regions=None if regions is None else _region_numbers(regions),
            cages=tuple(_cage(*cage) for cage in _data.pairs(cages, "cages")),
            diagonals=_checks.flag(diagonals, "diagonals"),
            windows=_checks.flag(windows, "windows"),
            anti_knight=_checks.flag(anti_knight, "anti_knight"),
            anti_king=_checks.flag(anti_king, "anti_king"),
            markings=tuple(map(_marking, _data.ordered(markings, "markings"))),
        )
        side = _side(side, stated)
        own_rules = None
        self._marks = []
        if isinstance(clues, str):
            # The reader needs to be told a side that it could not tell from the text.
            expected = _built(stated._replace(side=side)) if side else None
            own_rules, self._cells, self._marks = _only_puzzle(clues, expected)
        else:
            self._cells = bytes((side or 9) ** 2) if clues is None else _cells(clues)
        if side not in (None, self.side):
            raise ValueError(f"the clues have {self.side} rows, but the rules have {side}")
        if own_rules is not None and stated != Rules(side=0):
            raise ValueError("the text has rules of its own, so no others can be given")
        self._rules = own_rules or stated._replace(side=self.side)
        _built(self._rules)

    @classmethod
    def load(
        cls, path: FilePath, *, alphabet: str | None = None, skip_drawings: bool = False
    ) -> list[Self]:
        """All the puzzles of a file, in any common form, as variant files or as f-puzzles has them.

        Args:
            path: The file.
            alphabet: Its digits in order, such as "0123456789ABCDEF", if they cannot be told.
            skip_drawings: Whether f-puzzles' lines, shapes and texts that belong to no rule are
                left out. By default they refuse the puzzle.

        Raises:
            ValueError: Names the line and the cause of the first fault.
            OSError: If the file cannot be read.
        """
        symbols = None if alphabet is None else _checks.text(alphabet, "alphabet")
        skips = _checks.flag(skip_drawings, "skip_drawings")
        with _files.faults_of(path):
            puzzles = _native.read_sudokus(Path(path), symbols, None, skips)
        plain = {side * side: Rules(side) for side in range(LEAST_SIDE, MOST_SIDE + 1)}
        return [
            cls._of(rules or plain[len(cells)], cells, marks) for rules, cells, marks in puzzles
        ]

    def save(self, path: FilePath) -> None:
        """Writes the rules and the clues as a variant file, which has no pencil marks."""
        if self._marks:
            raise ValueError("a variant file cannot hold this puzzle's pencil marks")
        Path(path).write_bytes(_built(self._rules).to_file(self._cells).encode())

    def generate(
        self,
        *,
        seed: int | None = None,
        jigsaw: bool = False,
        killer: int | None = None,
        markings: Mapping[str, int] | None = None,
        symmetric: bool = False,
        **limits: Unpack[Limits],
    ) -> Self:
        """A new puzzle under these rules, with one solution and no needless clue.

        The clues of this one play no part. A 9×9 takes milliseconds, and a 25×25 can take hours.

        Args:
            seed: It gives the same puzzle each time in any one release. By default one is drawn
                from the `random` module.
            jigsaw: Whether to bend the boxes into random shapes.
            killer: If given, random cages of up to this many cells stand in for clues.
            markings: Names of random markings to add, each with how many at most.
            symmetric: Whether the places of the clues look the same upside down.
            limits: `time_limit`, `memory_limit` and `cancel`, as in `Settings`.

        Raises:
            ValueError: If the rules allow no grid at all.
        """
        _settings.checked(limits, Limits.__optional_keys__)
        seed = random.getrandbits(64) if seed is None else _checks.whole(seed, "seed")
        largest = None if killer is None else _checks.whole(killer, "killer", 2, self.side)
        counts = [
            (
                _checks.text(name, "the name of a marking"),
                _checks.whole(count, f"markings[{name!r}]"),
            )
            for name, count in _data.mapping(
                {} if markings is None else markings, "markings"
            ).items()
        ]
        is_symmetric = _checks.flag(symmetric, "symmetric")
        design = (_checks.flag(jigsaw, "jigsaw"), largest, counts, is_symmetric)
        made = self._ask(
            _built(self._rules).generate, cast(Settings, limits), seed, design, found=0
        )
        if made is None:
            raise ValueError("the rules allow no grid at all")
        return self._of(made[0] or self._rules, made[1], [])

    def candidates(self, **settings: Unpack[Settings]) -> tuple[Rows, ...] | None:
        """Rows with the digits that each cell has in some solution, or `None` if there is none."""
        if (forced := self.forced(**settings)) is None:
            return None
        never, places = set(forced.never), range(self.side)
        return tuple(
            tuple(tuple(d + 1 for d in places if (r, c, d + 1) not in never) for c in places)
            for r in places
        )

    def variables(self) -> Network:
        """The puzzle as a new `Network` to add rules to. A cell's variable is `(row, column)`."""
        names = [divmod(cell, self.side) for cell in range(self.side**2)]
        digits, marks = range(1, self.side + 1), dict(self._marks)
        network = Network()
        for name, clue in zip(names, self._cells, strict=True):
            network.variable(name, [clue] if clue else list(marks.get(name, digits)))
        for kind, cells, *rest in _built(self._rules).statements():
            scope = [network[names[cell]] for cell in cells]
            if kind == "different":
                network.all_different(scope)
            elif kind == "sum":
                factors = zip(cells, rest[0], strict=True)
                network.sum({names[cell]: factor for cell, factor in factors}, rest[1])
            elif kind == "pair":
                network.require(Expression.table(scope, rest[0]))
            else:
                network.require(Expression.automaton(scope, *rest))
        return network

    @property
    def side(self) -> int:
        """The number of cells in a row."""
        return math.isqrt(len(self._cells))

    @property
    def clues(self) -> tuple[tuple[int, ...], ...]:
        """The rows of digits, with 0 for an empty cell."""
        return _rows(self._cells, self.side)

    @property
    def regions(self) -> tuple[tuple[int, ...], ...]:
        """Rows with the number of each cell's box or jigsaw region."""
        numbers = bytearray(len(self._cells))
        for number, cells in enumerate(_built(self._rules).regions()):
            for row, column in cells:
                numbers[row * self.side + column] = number
        return _rows(numbers, self.side)

    @property
    def cages(self) -> tuple[tuple[int, tuple[Cell, ...]], ...]:
        """The sum and the cells of each cage."""
        return tuple((total, tuple(cells)) for total, cells in _built(self._rules).cages())

    def svg(self) -> str:
        """An SVG picture of the puzzle, which a notebook shows by itself."""
        return _built(self._rules).svg(self._cells, None)

    def __str__(self) -> str:
        return _built(self._rules).draw(self._cells).rstrip("\n")

    def __repr__(self) -> str:
        clues = len(self._cells) - self._cells.count(0)
        return f"<Sudoku of side {self.side} with {clues} clues>"

    def _repr_svg_(self) -> str:
        return self.svg()

    def __getstate__(self) -> tuple[Any, ...]:
        rules = self._rules if isinstance(self._rules, str) else self._rules._asdict()
        return _checks.PICKLE_VERSION, rules, self._cells, self._marks

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        rules, self._cells, self._marks = _checks.pickled(state)
        self._rules = rules if isinstance(rules, str) else Rules(**rules)

    @classmethod
    def _of(cls, rules: Rules | str, cells: bytes, marks: list[tuple[Cell, bytes]]) -> Self:
        sudoku = cls.__new__(cls)
        sudoku._rules = rules
        sudoku._cells = cells
        sudoku._marks = marks
        return sudoku

    @property
    def _problem(self) -> _native.Problem:  # type: ignore[override]
        return _built(self._rules).problem(self._cells, self._marks)

    @property
    def _labels(self) -> Sequence[tuple[int, int, int]]:  # type: ignore[override]
        return _labels_of(self.side)

    def _named(self, labels: Any, what: str) -> list[Any]:
        if isinstance(labels, Grid):
            return [(r, c, digit) for r, row in enumerate(labels) for c, digit in enumerate(row)]
        return super()._named(labels, what)

    def _decoder(self) -> Callable[[Sequence[int]], Grid]:
        side = self.side
        digits = _digits_of(side)

        def decode(options: Sequence[int]) -> Grid:
            grid = Grid(_rows(itemgetter(*options[: side * side])(digits), side))
            grid._puzzle = self
            return grid

        return decode


@cache
def _labels_of(side: int) -> list[tuple[int, int, int]]:
    return list(itertools.product(range(side), range(side), range(1, side + 1)))


@cache
def _digits_of(side: int) -> list[int]:
    return [digit for _, _, digit in _labels_of(side)]


def _rows(cells: Iterable[int], side: int) -> Rows:
    return tuple(zip(*[iter(cells)] * side, strict=True))


def _side(given: int | None, rules: Rules) -> int | None:
    """The side, if it was given or follows from the boxes or the regions."""
    if given is not None:
        return _checks.whole(given, "side", LEAST_SIDE, MOST_SIDE)
    if rules.regions is not None:
        return math.isqrt(len(rules.regions))
    if rules.boxes is not None:
        return _checks.whole(math.prod(rules.boxes), "the cells of a box", LEAST_SIDE, MOST_SIDE)
    return None


def _two(value: Any, what: str) -> tuple[int, int]:
    first, second = _data.pair(value, what)
    return _checks.whole(first, what), _checks.whole(second, what)


def _cage(total: Any, cells: Any) -> tuple[int, tuple[Cell, ...]]:
    what = f"a cell of the cage of sum {total!r}"
    places = tuple(_two(cell, what) for cell in _data.cells(cells, f"the cage of sum {total!r}"))
    return _checks.whole(total, "a cage's sum"), places


def _marking(marking: Any) -> tuple[str, tuple[int, ...], tuple[Cell, ...]]:
    parts = [marking] if isinstance(marking, str) else _data.ordered(marking, "a marking")
    name = _checks.text(parts[0] if parts else None, "the name of a marking")
    has_cells = len(parts) > 1 and isinstance(parts[-1], Iterable)
    cells = _data.ordered(parts.pop(), f"the cells of {name}") if has_cells else []
    numbers = tuple(_checks.whole(number, f"a number of {name}") for number in parts[1:])
    return name, numbers, tuple(_two(cell, f"a cell of {name}") for cell in cells)


def _square(rows: Any, what: str) -> list[list[Any]]:
    square = [
        list(row) if isinstance(row, str) else _data.ordered(row, f"row {number} of {what}")
        for number, row in enumerate(_data.ordered(rows, what))
    ]
    _checks.whole(len(square), f"the number of rows of {what}", LEAST_SIDE, MOST_SIDE)
    for number, row in enumerate(square):
        if len(row) != len(square):
            raise ValueError(f"row {number} of {what} has {len(row)} cells, not {len(square)}")
    return square


def _region_numbers(regions: Any) -> tuple[int, ...]:
    square = _square(regions, "regions")
    names = [_data.hashable(name, "regions") for row in square for name in row]
    _data.present(names, "regions")
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    for name in numbers:
        if (size := names.count(name)) != len(square):
            raise ValueError(f"region {name!r} has {size} cells, not {len(square)}")
    return tuple(numbers[name] for name in names)


def _cells(clues: Any) -> bytes:
    square = _square(clues, "clues")
    side = len(square)
    cells = bytearray()
    for at, digit in enumerate(itertools.chain.from_iterable(square)):
        if digit is not None and not (type(digit) is int and 0 <= digit <= side):
            what = f"the clue at {divmod(at, side)}"
            if isinstance(_data.plain(digit), bool):
                raise TypeError(f"{what} must be a digit, not {digit!r}")
            digit = 0 if _data.is_blank(digit) else _checks.whole(digit, what, 0, side)
        cells.append(digit or 0)
    return bytes(cells)


def _only_puzzle(text: str, rules: _native.SudokuRules | None) -> "_native._Puzzle":
    puzzles = _native.read_sudokus(text.encode(), None, rules, False)
    if len(puzzles) != 1:
        raise ValueError(f"the text has {len(puzzles)} puzzles, and must have one")
    return puzzles[0]
