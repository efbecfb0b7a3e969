"""Reads what is said of a model beside its options: items, bounds and costs."""

from collections.abc import Hashable, Iterable, Sequence, Set
from typing import Any

from . import _checks
from ._checks import Bounds

ONCE = (1, 1)


def items(
    primary: Iterable[Hashable] | None, secondary: Iterable[Hashable] | None, bounds: Any
) -> dict[Hashable, Bounds | None]:
    """The items that are named, primary ones first, each with its bounds unless it is secondary."""
    declared: dict[Hashable, Bounds | None] = dict.fromkeys(_names(primary, "primary"), ONCE)
    if bounds is not None:
        for item, ends in _checks.mapping(bounds, "bounds").items():
            declared[item] = _checks.bounds(ends, f"the bounds of item {item!r}")
    for item in _names(secondary, "secondary"):
        if declared.setdefault(item, None) is not None:
            raise ValueError(f"item {item!r} is in secondary, but also in primary or bounds")
    return declared


def _names(given: Iterable[Hashable] | None, what: str) -> list[Hashable]:
    if given is None:
        return []
    return [_checks.hashable(item, what) for item in _checks.listed(given, what)]


def costs(given: Any, labels: Sequence[Hashable]) -> list[int]:
    """Each option's cost, from a mapping of labels or from a sequence."""
    if _checks.is_mapping(given):
        by_label = _checks.mapping(given, "costs")
        values = [by_label.pop(label, 0) for label in labels]
        for stray in by_label:
            raise ValueError(f"costs has {stray!r}, which is the label of no option")
    elif isinstance(given, Set):
        raise TypeError("costs must be a mapping or a sequence, not a set")
    else:
        values = _checks.listed(given, "costs")
        if len(values) != len(labels):
            raise ValueError(f"there are {len(labels)} options, but {len(values)} costs")
    return [
        cost
        if type(cost) is int and _checks.LEAST_I64 <= cost <= _checks.MOST_I64
        else _checks.signed(cost, f"the cost of option {label!r}")
        for label, cost in zip(labels, values, strict=True)
    ]
