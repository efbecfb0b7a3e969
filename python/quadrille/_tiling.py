"""The tiling kit."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from . import _checks, _data, _files, _native, _older, _pieces
from ._files import FilePath
from ._pieces import Lattice, Piece, Placement, Shape
from ._problem import Problem
from ._settings import Settings

# One more than a tiling file may have, so that the reader refuses a longer one.
MOST_BYTES_READ = 2**24 + 1
SIZE = re.compile(r"\s*\d+(\s*[xX×]\s*\d+)+\s*")


class Layout(tuple[Placement, ...]):
    """A solved tiling: a tuple of placements. It prints as a drawing in letters."""

    _tiling: "Tiling"

    def svg(self) -> str:
        """An SVG picture, which a notebook shows by itself."""
        return self._tiling._kit.svg(self._options)

    def __str__(self) -> str:
        return self._tiling._kit.draw(self._options).rstrip("\n")

    def _repr_svg_(self) -> str:
        return self.svg()

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        # By placements, since another release may number the options otherwise.
        return Layout, (tuple(self),), (_checks.PICKLE_VERSION, self._tiling)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        (self._tiling,) = _checks.pickled(state)

    @cached_property
    def _options(self) -> Sequence[int]:
        return sorted(self._tiling._assumed(self, "the layout"))


class Placements(Sequence[Placement]):
    """The labels of a tiling's options. There may be millions, so each is made on first use."""

    def __init__(self, kit: _native.TilingKit) -> None:
        self._kit = kit
        self._axes = kit.axes()
        self._made: list[Placement | None] = [None] * kit.placement_count()

    def __len__(self) -> int:
        return len(self._made)

    def __getitem__(self, option: int) -> Placement:  # type: ignore[override]
        placement = self._made[option]
        if placement is None:
            name, points = self._kit.placement(option)
            placement = Placement(name, tuple(tuple(point[: self._axes]) for point in points))
            self._made[option] = placement
        return placement


class Tiling(Problem[Placement, Layout]):
    """A board to be covered by pieces.

    A solution is a `Layout`, and an option is labeled with a `Placement`. A cell is
    `(row, column)`. A box has the layer as a third coordinate, and a triangle has 0 if it points
    down and 1 if up. In art, `#` is a cell, `?` one that may stay empty, and `.` or a space none.

    Args:
        board: A size such as `(6, 10)` or "3x3x3", art, cells, or a mapping from cells to colors.
        pieces: Pieces and names of built-in sets, or just one of either. See `Piece.built_in`.
        lattice: By default it is what the pieces are made of, or else squares, which cubes are too.
        wrap: Which edges are joined. A cylinder's last column is followed by its first.
        rotate: Whether pieces may be rotated.
        flip: Whether they may be mirrored. By default they may in 2D and may not in 3D.
        optional: Cells that may stay empty, on a board that is given as cells.
        placed: Pieces that are in place already, each a name and its cells.
        colors: The letters that stand for colored cells in art. A colored cell of a piece may not
            lie on a cell of another color.
    """

    # What it is built from: a file's content, or parts as the native half takes them.
    _recipe: bytes | dict[str, Any]
    _kit: _native.TilingKit

    def __init__(
        self,
        board: Shape | tuple[int, int] | tuple[int, int, int],
        pieces: str | Piece | Iterable[str | Piece],
        *,
        lattice: Lattice | None = None,
        wrap: Literal["cylinder", "torus"] | None = None,
        rotate: bool = True,
        flip: bool | None = None,
        optional: Iterable[Sequence[int]] = (),
        placed: Iterable[tuple[str, Iterable[Sequence[int]]]] = (),
        colors: str = "",
    ) -> None:
        members = _members(pieces)
        shape = _board(board, optional)
        recipe = {
            "lattice": _common_lattice(lattice, members),
            "colors": _checks.text(colors, "colors"),
            "board": shape,
            "is_size": isinstance(shape, str) and SIZE.fullmatch(shape) is not None,
            "pieces": [_pieces.native_piece(piece) for piece in members],
            "wrap": "none" if wrap is None else _checks.choice(wrap, ("cylinder", "torus"), "wrap"),
            "rotate": _checks.flag(rotate, "rotate"),
            "flip": _checks.optional_flag(flip, "flip"),
            "placed": [_placed(*one) for one in _data.pairs(placed, "placed")],
        }
        self._build(recipe)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Reads a tiling file.

        Raises:
            ValueError: Names the line and the cause of a fault.
            OSError: If the file cannot be read.
        """
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES_READ)
        tiling = cls.__new__(cls)
        with _files.faults_of(path):
            tiling._build(content)
        return tiling

    def count_by_size(self, **settings: Unpack[Settings]) -> dict[int, int]:
        """For each number of pieces that a tiling has, in increasing order, how many do."""
        return dict(self._ask(self._problem.count_by_size, settings))

    def count_distinct(self, *, reflections: bool = True, **settings: Unpack[Settings]) -> int:
        """The number of tilings that differ by more than a rotation or a reflection of the board.

        Without `reflections`, mirror images count apart. It takes no `require` or `forbid`: give
        the tiling `placed` pieces instead. Progress is that of each of its few searches.
        """
        question = self._kit.count_distinct
        return self._ask(question, _unassuming(settings), _flag(reflections), found=0)

    def distinct_solutions(
        self, *, reflections: bool = True, **settings: Unpack[Settings]
    ) -> Iterator[Layout]:
        """One tiling of each class that `count_distinct` counts, as they are asked for."""
        return self._stream(self._kit.distinct_solutions, _unassuming(settings), _flag(reflections))

    def svg(self) -> str:
        """An SVG picture of the board and any placed pieces, which a notebook shows by itself."""
        return self._kit.svg(self._kit.placed())

    def __repr__(self) -> str:
        return f"<Tiling with {len(self._labels)} placements>"

    def _repr_svg_(self) -> str:
        return self.svg()

    def __getstate__(self) -> tuple[Any, ...]:
        return _checks.PICKLE_VERSION, self._recipe

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._build(_older.tiling_recipe(*_checks.pickled(state)))

    def _build(self, recipe: bytes | dict[str, Any]) -> None:
        self._recipe = recipe
        if isinstance(recipe, bytes):
            self._kit = _native.TilingKit.from_file(recipe)
        else:
            self._kit = _native.TilingKit.from_parts(recipe)
        self._problem = self._kit.problem()
        self._labels = Placements(self._kit)

    def _decoder(self) -> Callable[[Sequence[int]], Layout]:
        def decode(options: Sequence[int]) -> Layout:
            layout = Layout(self._labeled(options))
            layout._tiling = self
            layout._options = options
            return layout

        return decode

    def _named(self, labels: Any, what: str) -> list[Any]:
        return (
            _data.pairs(labels, what) if isinstance(labels, Mapping) else _data.listed(labels, what)
        )

    def _option_number(self, label: Any, what: str) -> int:
        """The cells may come in any order and any collection."""
        name, cells = _data.pair(label, f"each of {what}")
        return super()._option_number((name, tuple(sorted(_data.cells(cells, what)))), what)


def _flag(reflections: bool) -> bool:
    return _checks.flag(reflections, "reflections")


def _unassuming(settings: Settings) -> Settings:
    if settings.get("require") is not None or settings.get("forbid") is not None:
        raise TypeError("distinct tilings take no require or forbid; give the Tiling placed pieces")
    return settings


def _members(pieces: str | Piece | Iterable[str | Piece]) -> list[Piece]:
    members = []
    for one in [pieces] if isinstance(pieces, str | Piece) else _data.listed(pieces, "pieces"):
        if not isinstance(one, str | Piece):
            raise TypeError(f"pieces has {one!r}, which is neither a Piece nor the name of a set")
        members += Piece.built_in(one) if isinstance(one, str) else [one]
    return members


def _common_lattice(given: str | None, pieces: list[Piece]) -> str:
    own = (piece.lattice for piece in pieces if piece.lattice)
    common = (
        next(own, "square") if given is None else _checks.choice(given, _pieces.LATTICES, "lattice")
    )
    for piece in pieces:
        if piece.lattice not in (None, common):
            fault = f"is on the {piece.lattice} lattice, but the tiling is on the {common} one"
            raise ValueError(f"piece {piece.name!r} {fault}")
    return common


def _board(board: Any, optional: Iterable[Sequence[int]]) -> _pieces.NativeShape:
    if isinstance(board, tuple) and board and not isinstance(board[0], Iterable):
        board = "x".join(str(_checks.whole(side, "a side of the board", 1)) for side in board)
    if not isinstance(board, str):
        board = _pieces.read_shape(board, "the board")
    shape = _pieces.native_shape(board, "the board")
    if _data.is_mapping(optional):
        optional = _data.cells(optional, "optional")
    loose = {
        _pieces.point(cell, "optional") for cell in _pieces.read_shape(optional, "optional", False)
    }
    if not loose:
        return shape
    if isinstance(shape, str):
        raise ValueError("optional needs a board that is given as cells; in art, draw them as ?")
    for stray in loose.difference(point for point, _, _ in shape):
        raise ValueError(f"optional has {stray}, which is no cell of the board")
    return [(point, color, point in loose) for point, color, _ in shape]


def _placed(name: Any, cells: Any) -> tuple[str, list[_pieces.Point]]:
    what = f"the placed piece {_checks.text(name, 'the name of a placed piece')!r}"
    return name, [_pieces.point(cell, what) for cell in _data.cells(cells, what)]
