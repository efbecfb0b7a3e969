"""The two ways to hold an item, beside naming it, and the price of missing its target."""

from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from typing import final

from . import _checks, _data


@final
@dataclass(frozen=True, slots=True)
class Colored:
    """A secondary item in a color, which is any hashable value.

    Any number of a solution's options may hold the item, if they all give it the same color. An
    item that always has a color is secondary without being listed so.
    """

    item: Hashable
    color: Hashable


@final
@dataclass(frozen=True, slots=True)
class Weighted:
    """A primary item that one option uses `weight` times, a positive whole number.

    The item needs bounds, which limit the sum of the weights in a solution.
    """

    item: Hashable
    weight: int

    def __post_init__(self) -> None:
        if type(self.weight) is not int or not 0 < self.weight <= _checks.MOST_U64:
            weight = _checks.whole(self.weight, f"the weight of item {self.item!r}", least=1)
            object.__setattr__(self, "weight", weight)


@final
@dataclass(frozen=True, slots=True)
class Penalty:
    """A price for each unit by which an item is `under` a target, or `over` one.

    It changes what a solution costs, and not which solutions there are. Those go by the item's
    bounds, which it needs. An item's penalties add up.

    Attributes:
        objective: The objective that it counts in, from 0.
    """

    item: Hashable
    _: KW_ONLY
    under: int | None = None
    over: int | None = None
    price: int
    objective: int = 0

    def __post_init__(self) -> None:
        what = f"the penalty of item {_data.hashable(self.item, 'a Penalty')!r}"
        if (self.under is None) == (self.over is None):
            raise TypeError(f"{what} needs either under or over")
        side = "under" if self.over is None else "over"
        limits = {side: _checks.MOST_U64, "price": _checks.MOST_I64, "objective": 15}
        for name, most in limits.items():
            number = _checks.whole(getattr(self, name), f"{name} in {what}", most=most)
            object.__setattr__(self, name, number)
