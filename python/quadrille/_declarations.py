"""Reads what is said of a model beside its options: items, bounds, costs and penalties."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from . import _checks, _data
from ._checks import Bounds, Cost
from ._entries import Penalty

# An item's bounds, or else whether it is primary.
Declared: TypeAlias = dict[Hashable, Bounds | bool]


def items(primary: Any, secondary: Any, bounds: Any) -> Declared:
    """The items that are named, primary ones first."""
    declared: Declared = dict.fromkeys(_names(primary, "primary"), True)
    if bounds is not None:
        given = _data.mapping(bounds, "bounds")
        _data.present(given, "bounds")
        for item, ends in given.items():
            declared[item] = _checks.bounds(ends, f"the bounds of item {item!r}")
    for item in _names(secondary, "secondary"):
        if declared.setdefault(item, False):
            raise ValueError(f"item {item!r} is in secondary, but also in primary or bounds")
    return declared


def _names(given: Any, what: str) -> list[Hashable]:
    if given is None:
        return []
    names = _data.names(given, what)
    _data.present(names, what)
    return names


def costs(given: Any, labels: Sequence[Hashable], keys: Iterable[Hashable]) -> list[Cost]:
    """Each option's cost, from a mapping or a sequence. The labels came from `keys`."""
    if _data.is_mapping(given):
        by_label = _data.aligned(given, keys, "costs")
        values = [by_label.pop(label, 0) for label in labels]
        for stray in by_label:
            raise ValueError(f"costs has {stray!r}, which is the label of no option")
    else:
        values = _data.ordered(given, "costs")
        if len(values) != len(labels):
            raise ValueError(f"there are {len(labels)} options, but {len(values)} costs")
    return [
        cost
        if type(cost) is int and _checks.LEAST_I64 <= cost <= _checks.MOST_I64
        else _cost(cost, f"the cost of option {label!r}")
        for label, cost in zip(labels, values, strict=True)
    ]


def _cost(given: Any, what: str) -> Cost:
    if isinstance(given, tuple | list) or (_data.is_array(given) and given.ndim == 1):
        return tuple([_checks.signed(cost, what) for cost in given])
    return _checks.signed(given, what)


def penalties(given: Any, declared: Declared) -> tuple[Penalty, ...]:
    listed = tuple(_data.listed(given, "penalties"))
    for penalty in listed:
        if not isinstance(penalty, Penalty):
            raise TypeError(f"penalties has {penalty!r}, which is no Penalty")
        if isinstance(declared.get(penalty.item, False), bool):
            cure = "say in bounds how far it may be from its target"
            raise ValueError(f"item {penalty.item!r} has a penalty, but no bounds: {cure}")
    return listed
