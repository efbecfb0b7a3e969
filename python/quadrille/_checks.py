"""Checks of single values. Each takes the words for what it checks, to name it in an error."""

import math
import numbers
from typing import Any, TypeAlias

from . import _data

LEAST_I64 = -(2**63)
MOST_I64 = 2**63 - 1
MOST_U64 = 2**64 - 1
MOST_ITEMS = 2**30 - 1
PICKLE_VERSION = 1
# Only a model that has rules, penalties or several objectives is pickled with this, so that earlier
# releases read all the others.
RULES_PICKLE_VERSION = 2

Range: TypeAlias = int | range | tuple[int | None, int | None]
# In one objective, or in several.
Cost: TypeAlias = int | tuple[int, ...]
Bounds: TypeAlias = tuple[int, int | None]


def _number(value: object) -> Any:
    """The number, or `None`. To NumPy a boolean is no number, and a span of time is one."""
    number = _data.plain(value)
    is_time = type(number).__name__ == "timedelta64"
    return number if isinstance(number, numbers.Number) and not is_time else None


def as_int(value: object) -> int | None:
    """The `int` that a number equals, if there is one. Tables often hold 3 as 3.0."""
    number = _number(value)
    if number is None:
        return None
    try:
        rounded = int(number.real)
    except (ValueError, OverflowError):
        return None
    return rounded if rounded == number else None


def whole(value: object, what: str, least: int = 0, most: int = MOST_U64) -> int:
    number = value if type(value) is int else as_int(value)
    if number is None:
        fault = TypeError if _number(value) is None else ValueError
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
    number = _number(value)
    if not isinstance(number, numbers.Real):
        raise TypeError(f"{what} must be a number, not {value!r}")
    if not float(number) >= 0:
        raise ValueError(f"{what} must be zero or more, not {value!r}")
    return float(number)


def flag(value: object, what: str) -> bool:
    if type(value) is not bool and as_int(value) not in (0, 1):
        raise TypeError(f"{what} must be True or False, not {value!r}")
    return bool(value)


def optional_flag(value: object, what: str) -> bool | None:
    return None if value is None else flag(value, what)


def text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a string, not {value!r}")
    return value


def choice(value: object, choices: tuple[str, ...], what: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{what} must be one of {', '.join(choices)}, not {value!r}")
    return str(value)


def ends(value: object, what: str, least: int, most: int) -> tuple[int | None, int | None]:
    """The inclusive ends of a number, a `range` or a pair. An open end is `None`."""
    given: tuple[Any, Any]
    if isinstance(value, range):
        if value.step != 1:
            raise ValueError(f"{what} must have no gaps, as {value!r} does")
        given = (value.start, value.stop - 1)
    elif isinstance(value, tuple | list) or getattr(value, "shape", ()) != ():
        first, last = _data.pair(value, what)
        given = (
            None if _number(first) == -math.inf else first,
            None if _number(last) == math.inf else last,
        )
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


def pickled(state: tuple[Any, ...], *later: int) -> tuple[Any, ...]:
    """What a pickle holds after its version, which is the first or one of the `later`."""
    if state[0] not in (PICKLE_VERSION, *later):
        raise ValueError(f"this pickle has version {state[0]}, and needs a later quadrille")
    return state[1:]
