"""Reads the collections that arguments hold, NumPy's and pandas' among them.

Iterating one of those can give something else than its author meant: a frame's column names, a
mask's zeros and ones, a set in some order. Every collection comes through here, to be read rightly
or refused. Neither package is imported, since whoever has its objects has done that.
"""

import itertools
import sys
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from types import GeneratorType
from typing import Any, TypeVar

from . import _native

T = TypeVar("T")

# The kinds of dtype whose values Python has exactly. A time would become a bare number.
PLAIN_KINDS = "biufcSU"


def _is(value: object, package: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(package), name, ()))


def is_array(value: object) -> bool:
    return _is(value, "numpy", "ndarray")


def is_series(value: object) -> bool:
    return _is(value, "pandas", "Series")


def is_frame(value: object) -> bool:
    return _is(value, "pandas", "DataFrame")


def is_mapping(value: object) -> bool:
    """As `dict` tells, so that a Series is one."""
    return callable(getattr(value, "keys", None))


def plain(value: Any) -> Any:
    """The value, with Python's own scalars in place of NumPy's."""
    if type(value) is tuple:
        return tuple(map(plain, value))
    is_scalar = getattr(value, "ndim", None) == 0 and hasattr(value, "flat")
    if is_scalar and value.dtype.kind in PLAIN_KINDS:
        return value.tolist()
    return value


def hashable(value: T, what: str) -> T:
    try:
        hash(value)
    except TypeError:
        raise TypeError(f"{what} has {value!r}, which is not hashable") from None
    return value


def present(values: Iterable[Any], what: str, *, allow_blank: bool = False) -> None:
    """Refuses NaN and its like, and the blanks `None` and ""."""
    for value in _native.missing(values, allow_blank):
        raise ValueError(f"{what} has {value!r}, which stands for a missing value")


def listed(values: Any, what: str, most: int | None = None) -> list[Any]:
    """The members, or the first `most`. Those of a Series are its values, and a row is a tuple."""
    if type(values) in (list, tuple, range):
        return list(values if most is None else values[:most])
    if is_frame(values):
        raise TypeError(f"{what} cannot be a DataFrame: give its index, a column, or its values")
    is_scalar = getattr(values, "ndim", None) == 0 or isinstance(values, str | bytes)
    if is_scalar or not isinstance(values, Iterable):
        raise TypeError(f"{what} must be a list or another iterable, not {values!r}")
    if isinstance(values, GeneratorType) and values.gi_frame is None:
        raise ValueError(f"{what} is a generator that has been used up: make it a list")
    array: Any = values
    if is_array(array) and array.dtype.kind in PLAIN_KINDS + "OV":
        members: list[Any] = array[:most].tolist()
        return members if array.ndim == 1 else list(map(tuple, members))
    return list(itertools.islice(values, most))


def ordered(values: Any, what: str) -> list[Any]:
    """Members whose positions mean something. Those of a frame are its rows."""
    if type(values) in (list, tuple):
        return list(values)
    if isinstance(values, set | frozenset | Mapping):
        raise TypeError(f"{what} must be a sequence, not a {type(values).__name__}")
    return listed(values.to_numpy(dtype=object) if is_frame(values) else values, what)


def names(
    values: Any, what: str, among: Collection[Any] = (), most: int | None = None
) -> list[Any]:
    """Labels, items or variables, which may be known to be `among` some. A mask is none of them."""
    members = listed(values, what, most)
    is_keyed = type(values) is dict
    if members and (_is_mask(members, among) or (is_keyed and _is_mask([*values.values()], ()))):
        raise TypeError(f"{what} is a mask: list what it picks, as frame.index[mask] does")
    try:
        hash(tuple(members))
    except TypeError:
        for member in members:
            hashable(member, what)
    return members


def _is_mask(members: list[Any], among: Collection[Any]) -> bool:
    if isinstance(plain(members[0]), bool):
        are_flags = all(isinstance(plain(one), bool) or is_blank(one) for one in members)
        return are_flags and not any(isinstance(plain(name), bool) for name in among)
    # So many zeros and ones would name something twice.
    return len(members) == len(among) > 2 and are_bits(members)


def is_blank(value: object) -> bool:
    return bool(_native.missing([value], False))


def are_bits(values: Iterable[Any]) -> bool:
    numbers = (one if type(one) is int else plain(one) for one in values)
    return all(isinstance(one, (int, float)) and one in (0, 1) for one in numbers)


def mapping(value: Any, what: str) -> dict[Any, Any]:
    """A Series maps its index to its values."""
    if type(value) is dict:
        return dict(value)
    if is_series(value):
        return dict(zip(axis(value.index, what), value, strict=True))
    if is_frame(value) or not is_mapping(value):
        raise TypeError(f"{what} must be a mapping, not {type(value).__name__}")
    return dict(value)


def axis(index: Any, what: str) -> tuple[Any, ...]:
    """The names in a pandas index."""
    if index.has_duplicates:
        twice = plain(index[index.duplicated()][0])
        raise ValueError(f"{what} has {twice!r} twice: rename one, or use reset_index")
    present(index, what, allow_blank=True)
    return tuple(index)


def aligned(value: Any, keys: Iterable[Any], what: str) -> dict[Any, Any]:
    """A mapping from some of `keys`, which are a `range` if they are only positions.

    A Series goes by its index, unless just one side is numbered by position. Then the same number
    need not mean the same row.
    """
    if is_series(value) and (index := list(value.index)) != list(keys):
        is_numbered = value.index.name is None and index == list(range(len(index)))
        # Sorting or filtering a frame leaves it the row numbers that its Series have.
        has_row_numbers = getattr(keys, "names", None) == [None]
        is_unsure = is_numbered and len(index) == len(list(keys)) and not has_row_numbers
        if isinstance(keys, range) or is_unsure:
            fault = "is a Series whose index may not be in step with what it is for"
            cure = "give its to_dict() to go by that index, or its values in order"
            raise ValueError(f"{what} {fault}: {cure}")
    return mapping(value, what)


def pair(value: Any, what: str) -> tuple[Any, Any]:
    members = listed(value, what)
    if len(members) != 2 or isinstance(value, set | frozenset | Mapping):
        raise ValueError(f"{what} must be a pair, not {value!r}")
    return members[0], members[1]


def pairs(value: Any, what: str) -> list[tuple[Any, Any]]:
    """From a mapping, or from pairs."""
    if is_mapping(value):
        return list(mapping(value, what).items())
    return [pair(member, f"each of {what}") for member in listed(value, what)]


def refuse_axes(rows: Any, what: str) -> None:
    """`numpy.nonzero` and `numpy.where` give columns where rows are wanted."""
    if type(rows) is tuple and len(rows) > 1 and all(map(is_array, rows)):
        raise TypeError(f"{what} has an array for each axis: use numpy.argwhere, which gives rows")


def cells(value: Any, what: str) -> list[tuple[Any, ...]]:
    """Cells, each a tuple of coordinates that are yet to be checked."""
    refuse_axes(value, what)
    if is_mapping(value) and not is_frame(value) and not is_series(value):
        raise TypeError(f"{what} must list cells, and not be a {type(value).__name__}")
    each = f"a cell of {what}"
    found = [
        one if type(one) is tuple else tuple(ordered(one, each)) for one in listed(value, what)
    ]
    if found and found[0] and isinstance(plain(found[0][0]), bool):
        raise TypeError(f"{what} is a mask: list its cells, as numpy.argwhere does")
    return found


def option(value: Any, label: Any) -> Iterable[Any]:
    """The entries of an option. The native half reads the common collections by itself."""
    kind = getattr(getattr(value, "dtype", None), "kind", "O")
    if kind in "iuU" and value.ndim == 1 and is_array(value):
        return value.tolist()  # type: ignore[no-any-return]
    # Numbers under names are a row of a matrix, or weights.
    is_row = is_series(value) and kind in "iuf" and value.index.dtype.kind not in "iu"
    is_other = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    if kind == "b" or is_row or is_other or is_frame(value):
        given = "a row of a matrix" if kind == "b" or is_row else type(value).__name__
        fault = f"must be a list of items, Colored and Weighted, not {given}"
        raise TypeError(f"option {label!r} {fault}")
    return listed(value, f"option {label!r}") if is_array(value) else value


def spellings(values: Iterable[Hashable]) -> dict[Hashable, str]:
    """A different text for each value. Strings keep theirs, so 1 beside "1" becomes "1#2"."""
    distinct = dict.fromkeys(values)
    uses = Counter(value for value in distinct if isinstance(value, str))
    found: dict[Hashable, str] = {}
    for value in distinct:
        if isinstance(value, str):
            found[value] = value
            continue
        text = str(plain(value))
        spelling = text
        while spelling in uses:
            uses[text] += 1
            spelling = f"{text}#{uses[text]}"
        uses[spelling] = 1
        found[value] = spelling
    return found
