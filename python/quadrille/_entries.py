"""The two ways to hold an item, beside naming it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import final

from . import _checks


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
