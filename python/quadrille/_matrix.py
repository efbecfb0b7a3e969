"""Reads 0/1 matrices. It never imports NumPy or SciPy: whoever has their arrays has done that."""

import itertools
import sys
from collections.abc import Set
from typing import Any

from . import _checks, _native

NUMBER_KINDS = "biufc"


def plain_problem(matrix: Any) -> _native.Problem | None:
    """The quick way, for a NumPy array of numbers that has a one in each row."""
    if type(matrix) is not getattr(sys.modules.get("numpy"), "ndarray", None):
        return None
    _, columns = _shape(matrix)
    if not columns or matrix.dtype.kind not in NUMBER_KINDS:
        return None
    return _native.build_matrix(_booleans(matrix).tobytes(), columns)


def ones_by_row(matrix: Any) -> tuple[list[list[int]], int]:
    """For each row the columns that hold a one, and the number of columns."""
    if hasattr(matrix, "tocsr"):
        return _of_sparse(matrix)
    if hasattr(matrix, "__array__") and "numpy" in sys.modules:
        return _of_array(matrix)
    return _of_lists(matrix)


def column_numbers(columns: Any) -> list[int]:
    """A mask of booleans is refused, since it would read as the columns 0 and 1."""
    listed = _checks.listed(columns, "secondary")
    for column in listed:
        if isinstance(column, bool) or _checks.as_int(column) is None:
            raise TypeError(f"secondary must list numbers of columns, not {column!r}")
    return [int(column) for column in listed]


def _shape(matrix: Any) -> tuple[int, int]:
    if len(matrix.shape) != 2:
        raise ValueError(f"a matrix has two dimensions, but this has the shape {matrix.shape}")
    rows, columns = matrix.shape
    if rows > _checks.MOST_ITEMS or columns > _checks.MOST_ITEMS:
        raise ValueError(f"a matrix has at most {_checks.MOST_ITEMS} rows, and as many columns")
    return rows, columns


def _bad_cell(row: int, column: int, value: Any) -> ValueError:
    return ValueError(f"row {row}, column {column} of the matrix is {value!r}, and not 0 or 1")


def _booleans(array: Any) -> Any:
    ones = array.astype(bool, copy=False)
    if ones is not array:
        numpy = sys.modules["numpy"]
        is_bad = ones != array
        if numpy.count_nonzero(is_bad):
            row, column = numpy.unravel_index(is_bad.argmax(), array.shape)
            raise _bad_cell(row, column, array[row, column].item())
    return ones


def _of_array(matrix: Any) -> tuple[list[list[int]], int]:
    numpy = sys.modules["numpy"]
    array = numpy.asarray(matrix)
    _, columns = _shape(array)
    if array is not matrix and isinstance(matrix, numpy.ma.MaskedArray):
        # Its masked cells become `None`, and are refused.
        return _of_lists(matrix.tolist())[0], columns
    if array.dtype.kind not in NUMBER_KINDS:
        return _of_lists(array.tolist())[0], columns
    return [row.nonzero()[0].tolist() for row in _booleans(array)], columns


def _of_sparse(matrix: Any) -> tuple[list[list[int]], int]:
    _, columns = _shape(matrix)
    compressed = matrix.tocsr(copy=True)
    compressed.sum_duplicates()
    compressed.eliminate_zeros()
    if (is_bad := compressed.data != 1).any():
        at = is_bad.argmax()
        row = compressed.indptr.searchsorted(at, side="right") - 1
        raise _bad_cell(row, compressed.indices[at], compressed.data[at].item())
    indices = compressed.indices.tolist()
    spans = itertools.pairwise(compressed.indptr.tolist())
    return [indices[start:end] for start, end in spans], columns


def _of_lists(matrix: Any) -> tuple[list[list[int]], int]:
    ones: list[list[int]] = []
    columns = 0
    for number, row in enumerate(_in_order(matrix, "the matrix")):
        cells = row if type(row) is list else _in_order(row, f"row {number} of the matrix")
        if number == 0:
            columns = len(cells)
        if len(cells) != columns:
            raise ValueError(f"row {number} has {len(cells)} cells, but row 0 has {columns}")
        if cells.count(0) + cells.count(1) != columns:
            column = next(at for at, cell in enumerate(cells) if cell not in (0, 1))
            raise _bad_cell(number, column, cells[column])
        ones.append(list(itertools.compress(range(columns), cells)))
    return ones, columns


def _in_order(values: Any, what: str) -> list[Any]:
    if isinstance(values, Set) or _checks.is_mapping(values):
        raise TypeError(f"{what} must be a sequence, not a {type(values).__name__}")
    return _checks.listed(values, what)
