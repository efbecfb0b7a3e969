"""The pieces of a tiling, and the shapes of pieces and boards."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from . import _checks, _native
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
            read = _checks.mapping if _checks.is_mapping(self.shape) else _cell_tuple
            object.__setattr__(self, "shape", read(self.shape, f"the shape of {self.name!r}"))
        if self.lattice is not None:
            lattice(self.lattice)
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
            axes = 3 if made_of == "triangle" or any(point[2] for point in points) else 2
            cells = [tuple(point[:axes]) for point in points]
            usual = (0, None) if is_unlimited else 1
            times = usual if copies is None else copies
            piece = Piece(letters, cells, copies=times, rotate=rotate, flip=flip, lattice=made_of)
            pieces.append(piece)
        return pieces


def _cell_tuple(cells: Any, what: str) -> tuple[tuple[Any, ...], ...]:
    each = f"a cell of {what}"
    return tuple(tuple(_checks.listed(cell, each)) for cell in _checks.listed(cells, what))


def lattice(name: Any) -> str:
    if name not in LATTICES:
        raise ValueError(f"lattice must be one of {', '.join(LATTICES)}, not {name!r}")
    return str(name)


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
    if not _checks.is_mapping(shape):
        return [(point(cell, what), None, False) for cell in _checks.listed(shape, what)]
    cells = []
    for cell, color in _checks.mapping(shape, what).items():
        if color is not None and not (isinstance(color, str) and len(color) == 1):
            raise ValueError(f"the color of {cell} in {what} must be one character, not {color!r}")
        cells.append((point(cell, what), color, False))
    return cells


def point(cell: Any, what: str) -> Point:
    """Three coordinates, from two or three."""
    given = _checks.listed(cell, f"a cell of {what}")
    if len(given) not in (2, 3):
        raise ValueError(f"a cell of {what} has two or three coordinates, unlike {cell!r}")
    each = f"a coordinate of {what}"
    row, column, *layer = (_checks.whole(value, each, -(2**31), 2**31 - 1) for value in given)
    return row, column, layer[0] if layer else 0
