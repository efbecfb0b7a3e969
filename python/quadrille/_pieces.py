"""The pieces of a tiling, and the shapes of pieces and boards."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import chain, pairwise
from operator import mul
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _checks, _data, _native
from ._checks import Range

Lattice: TypeAlias = Literal["square", "triangle", "hex"]
Shape: TypeAlias = str | Iterable[Sequence[int]] | Mapping[Any, str | None]
Point: TypeAlias = tuple[int, int, int]
# Art, or cells that each have a color and may be optional.
NativeShape: TypeAlias = str | list[tuple[Point, str | None, bool]]

LATTICES = ("square", "triangle", "hex")


class Placement(NamedTuple):
    """One piece in one place: the piece's name, and the cells that it covers, in order."""

    piece: str
    cells: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Piece:
    """A shape for a `Tiling`. `dataclasses.replace` makes a changed copy.

    Attributes:
        name: What placements and pictures call it.
        shape: Art or cells, as for the board of a `Tiling`.
        copies: How many a tiling uses: a number, a `range`, or a pair of inclusive ends where
            `None` leaves an end open. Copies are interchangeable.
        cost: That of each copy, for minimizing.
        rotate: Whether it may be rotated, if that is not to follow the tiling's rule.
        flip: The same for being mirrored.
        lattice: What it is made of, if that is not to follow the tiling.
    """

    name: str
    shape: Shape
    _: KW_ONLY
    copies: Range = 1
    cost: int = 0
    rotate: bool | None = None
    flip: bool | None = None
    lattice: Lattice | None = None

    def __post_init__(self) -> None:
        _checks.text(self.name, "a piece's name")
        if not isinstance(self.shape, str):
            # An iterator would be spent by the first tiling.
            object.__setattr__(self, "shape", read_shape(self.shape, f"piece {self.name!r}"))
        if self.lattice is not None:
            _checks.choice(self.lattice, LATTICES, "lattice")
        native_piece(self)

    @staticmethod
    def built_in(name: str, *, copies: Range | None = None) -> "list[Piece]":
        """A built-in set: "soma", or all polyforms of a size, such as "pentominoes".

        Others are "hexiamonds", "tetrahexes" and "pentacubes", and any may have "free-",
        "one-sided-" or "fixed-" in front. Unless `copies` is given, pieces of one or two cells come
        in any number, and the others once each.
        """
        made_of, members = _native.built_in_pieces(_checks.text(name, "the name of a set"))
        pieces = []
        for letters, points, is_unlimited, rotate, flip in members:
            axes = 3 if made_of == "triangle" or any(points[2::3]) else 2
            cells = list(zip(*(points[axis::3] for axis in range(axes)), strict=True))
            usual = (0, None) if is_unlimited else 1
            times = usual if copies is None else copies
            piece = Piece(letters, cells, copies=times, rotate=rotate, flip=flip, lattice=made_of)
            pieces.append(piece)
        return pieces


def read_shape(shape: Any, what: str, is_whole: bool = True) -> Shape:
    """Cells, in a collection that can be read again. A picture in zeros and ones is refused.

    Unless the shape `is_whole`, it is some cells of another, and need not lie at the origin.
    """
    if _data.is_mapping(shape):
        return _data.mapping(shape, what)
    if isinstance(shape, set | frozenset):
        return frozenset(_data.cells(shape, what))
    rows = shape if type(shape) is tuple or _data.is_array(shape) else _data.listed(shape, what)
    cells = tuple(_data.cells(rows, what))
    are_tuples = all(isinstance(row, tuple) for row in rows)
    if (is_whole or (len(cells) > 1 and not are_tuples)) and _may_be_picture(cells, are_tuples):
        cure = "draw it as art, such as '#.\\n##', or give its cells as a set of tuples"
        raise ValueError(f"{what} may be a picture in zeros and ones: {cure}")
    return cells


def _may_be_picture(rows: Sequence[tuple[Any, ...]], are_tuples: bool) -> bool:
    """Zeros and ones are cells if they make a better shape that way. Tuples are usually cells."""
    if not _data.are_bits(chain.from_iterable(reversed(rows))) or len(set(map(len, rows))) != 1:
        return False
    if len(rows[0]) not in (2, 3) or len(set(rows)) < len(rows):
        return len(rows[0]) > 1 or not are_tuples
    columns = list(zip(*rows, strict=True))
    do_rows_touch = all(any(map(mul, above, below)) for above, below in pairwise(rows))
    is_good_picture = do_rows_touch and all(map(any, columns))
    is_at_origin = not any(map(all, columns))
    if are_tuples:
        return is_good_picture and not is_at_origin
    do_cells_touch = all(any(math.dist(one, other) == 1 for other in rows) for one in rows)
    return is_good_picture or not (is_at_origin and (do_cells_touch or len(rows) == 1))


def native_piece(piece: Piece) -> dict[str, Any]:
    what = f"piece {piece.name!r}"
    return {
        "name": piece.name,
        "shape": native_shape(piece.shape, what),
        "copies": _checks.bounds(piece.copies, f"the copies of {what}"),
        "cost": _checks.signed(piece.cost, f"the cost of {what}"),
        "rotate": _checks.optional_flag(piece.rotate, "rotate"),
        "flip": _checks.optional_flag(piece.flip, "flip"),
    }


def native_shape(shape: Shape, what: str) -> NativeShape:
    if isinstance(shape, str):
        return textwrap.dedent(shape).strip("\n")
    if not _data.is_mapping(shape):
        return [(point(cell, what), None, False) for cell in shape]
    cells = []
    for cell, color in _data.mapping(shape, what).items():
        if color is not None and not (isinstance(color, str) and len(color) == 1):
            raise ValueError(f"the color of {cell} in {what} must be one character, not {color!r}")
        cells.append((point(cell, what), color, False))
    return cells


def point(cell: Any, what: str) -> Point:
    """Three coordinates, from two or three."""
    given = cell if type(cell) is tuple else _data.ordered(cell, f"a cell of {what}")
    if len(given) not in (2, 3):
        raise ValueError(f"a cell of {what} has two or three coordinates, unlike {cell!r}")
    each = f"a coordinate of {what}"
    numbers = [_checks.whole(value, each, -(2**31), 2**31 - 1) for value in given]
    return numbers[0], numbers[1], numbers[2] if len(numbers) == 3 else 0
