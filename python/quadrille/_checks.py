"""Checks of arguments. Each takes the words for what it checks, to name it in an error."""

import numbers
import operator
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypeVar, cast

T = TypeVar("T")

LEAST_I64 = -(2**63)
MOST_I64 = 2**63 - 1
MOST_U64 = 2**64 - 1
MOST_ITEMS = 2**30 - 1
PICKLE_VERSION = 1

Range: TypeAlias = int | range | tuple[int | None, int | None]
Bounds: TypeAlias = tuple[int, int | None]


def as_int(value: object) -> int | None:
    """The `int` that a number equals, if there is one. Tables often hold 3 as 3.0."""
    if isinstance(value, numbers.Integral):
        return int(value)
    if not isinstance(value, numbers.Number):
        return None
    try:
        rounded = int(cast(Any, value).real)
    except (ValueError, OverflowError):
        return None
    return rounded if operator.eq(rounded, value) else None


def whole(value: object, what: str, least: int = 0, most: int = MOST_U64) -> int:
    number = value if type(value) is int else as_int(value)
    if number is None:
        fault = ValueError if isinstance(value, numbers.Number) else TypeError
        raise fault(f"{what} must be a whole number, not {value!r}")
    if number < least:
        raise ValueError(f"{what} must be at least {least}, not {number}")
    if number > most:
        raise ValueError(f"{what} must be at most {most}")
    return number


def signed(value: object, what: str) -> int:
    return whole(value, what, LEAST_I64, MOST_I64)


def amount(value: object, what: str) -> float:
    """A number from zero to infinity."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{what} must be a number, not {value!r}")
    if not float(value) >= 0:
        raise ValueError(f"{what} must be zero or more, not {value!r}")
    return float(value)


def flag(value: object, what: str) -> bool:
    if value not in (True, False):
        raise TypeError(f"{what} must be True or False, not {value!r}")
    return bool(value)


def optional_flag(value: object, what: str) -> bool | None:
    return None if value is None else flag(value, what)


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a string, not {value!r}")
    return value


def listed(values: Iterable[T], what: str) -> list[T]:
    """A string is refused, because its characters are seldom what was meant."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{what} must be a list or another iterable, not {values!r}")
    return list(values)


def is_mapping(value: object) -> bool:
    """As `dict` tells, so that a pandas Series is one."""
    return hasattr(value, "keys")


def mapping(value: Any, what: str) -> dict[Any, Any]:
    if not is_mapping(value):
        raise TypeError(f"{what} must be a mapping, not {type(value).__name__}")
    result = dict(value)
    if len(result) != len(value):
        raise ValueError(f"{what} has a key twice")
    return result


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


def hashable(value: T, what: str) -> T:
    try:
        hash(value)
    except TypeError:
        raise TypeError(f"{what} has {value!r}, which is not hashable") from None
    return value


def ends(value: object, what: str, least: int, most: int) -> tuple[int | None, int | None]:
    """The inclusive ends of a number, a `range` or a pair. An open end is `None`."""
    if isinstance(value, range):
        if value.step != 1:
            raise ValueError(f"{what} must have no gaps, as {value!r} does")
        given = (value.start, value.stop - 1)
    elif isinstance(value, tuple | list):
        given = pair(value, what)
    else:
        number = whole(value, what, least, most)
        return number, number
    lower, upper = (None if end is None else whole(end, what, least, most) for end in given)
    if lower is not None and upper is not None and lower > upper:
        raise ValueError(f"{what} cannot be {value!r}: the lower end is above the upper")
    return lower, upper


def bounds(value: object, what: str) -> Bounds:
    lower, upper = ends(value, what, 0, MOST_U64)
    return lower or 0, upper


def pickled(state: tuple[Any, ...]) -> tuple[Any, ...]:
    """What a pickle holds after its version."""
    if state[0] != PICKLE_VERSION:
        raise ValueError(f"this pickle has version {state[0]}, and needs a later quadrille")
    return state[1:]
