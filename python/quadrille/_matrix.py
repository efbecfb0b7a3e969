"""Reads 0/1 matrices."""

import itertools
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any

from . import _checks, _data, _native

NUMBER_KINDS = "biufc"


class BadCell(Exception):
    """Has the row and the column by number, and what is there."""


def plain_problem(matrix: Any) -> _native.Problem | None:
    """The quick way, for a NumPy array of zeros and ones that has a one in each row."""
    if type(matrix) is not getattr(sys.modules.get("numpy"), "ndarray", None):
        return None
    _, columns = _shape(matrix)
    if not columns or matrix.dtype.kind not in NUMBER_KINDS:
        return None
    return _native.build_matrix(matrix.tobytes(), _one(matrix.dtype), columns)


@cache
def _one(dtype: Any) -> Any:
    return sys.modules["numpy"].ones(1, dtype).tobytes()


def read(matrix: Any) -> tuple[list[list[Any]], Sequence[Any], Sequence[Any]]:
    """For each row the columns that hold a one, and the names of the rows and of the columns."""
    is_frame = _data.is_frame(matrix)
    if is_frame:
        labels = _data.axis(matrix.index, "the index of the matrix")
        items = _data.axis(matrix.columns, "the header of the matrix")
    try:
        if hasattr(matrix, "tocsr") and not is_frame:
            rows, width = _of_sparse(matrix)
        elif hasattr(matrix, "__array__") and "numpy" in sys.modules:
            rows, width = _of_array(matrix)
        else:
            rows, width = _of_lists(matrix)
    except BadCell as bad:
        row, column, value = bad.args
        if is_frame:
            row, column = repr(labels[row]), repr(items[column])
        fault = f"is {_data.plain(value)!r}, and not 0 or 1"
        raise ValueError(f"row {row}, column {column} of the matrix {fault}") from None
    if is_frame:
        return [[items[column] for column in row] for row in rows], matrix.index, matrix.columns
    return rows, range(len(rows)), range(width)


def _shape(matrix: Any) -> tuple[int, int]:
    if len(matrix.shape) != 2:
        raise ValueError(f"a matrix has two dimensions, but this has the shape {matrix.shape}")
    rows, columns = matrix.shape
    if rows > _checks.MOST_ITEMS or columns > _checks.MOST_ITEMS:
        raise ValueError(f"a matrix has at most {_checks.MOST_ITEMS} rows, and as many columns")
    return rows, columns


def _booleans(array: Any) -> Any:
    ones = array.astype(bool, copy=False)
    if ones is not array:
        numpy = sys.modules["numpy"]
        is_bad = ones != array
        if numpy.count_nonzero(is_bad):
            row, column = numpy.unravel_index(is_bad.argmax(), array.shape)
            raise BadCell(row, column, array[row, column])
    return ones


def _of_array(matrix: Any) -> tuple[list[list[int]], int]:
    numpy = sys.modules["numpy"]
    array = numpy.asarray(matrix)
    _, columns = _shape(array)
    if array is not matrix and isinstance(matrix, numpy.ma.MaskedArray):
        # Its masked cells become `None`, and are refused.
        return _of_lists(matrix.tolist())[0], columns
    if array.dtype.kind not in NUMBER_KINDS:
        return _of_lists(array)[0], columns
    return [row.nonzero()[0].tolist() for row in _booleans(array)], columns


def _of_sparse(matrix: Any) -> tuple[list[list[int]], int]:
    _, columns = _shape(matrix)
    compressed = matrix.tocsr(copy=True)
    compressed.sum_duplicates()
    compressed.eliminate_zeros()
    if (is_bad := compressed.data != 1).any():
        at = is_bad.argmax()
        row = compressed.indptr.searchsorted(at, side="right") - 1
        raise BadCell(row, compressed.indices[at], compressed.data[at])
    indices = compressed.indices.tolist()
    spans = itertools.pairwise(compressed.indptr.tolist())
    return [indices[start:end] for start, end in spans], columns


def _of_lists(matrix: Any) -> tuple[list[list[int]], int]:
    ones: list[list[int]] = []
    columns = 0
    for number, row in enumerate(_data.ordered(matrix, "the matrix")):
        if type(row) is not list and _data.is_series(row):
            raise TypeError(f"row {number} of the matrix is a Series: make the rows a DataFrame")
        cells = row if type(row) is list else _data.ordered(row, f"row {number} of the matrix")
        if number == 0:
            columns = len(cells)
        if len(cells) != columns:
            raise ValueError(f"row {number} has {len(cells)} cells, but row 0 has {columns}")
        if not _are_bits(cells):
            column = next(at for at, cell in enumerate(cells) if not _are_bits([cell]))
            raise BadCell(number, column, cells[column])
        ones.append(list(itertools.compress(range(columns), cells)))
    return ones, columns


def _are_bits(cells: list[Any]) -> bool:
    try:
        return cells.count(0) + cells.count(1) == len(cells)
    except (TypeError, ValueError):
        # Comparing pandas.NA or an array gives nothing that is true or false.
        return False
