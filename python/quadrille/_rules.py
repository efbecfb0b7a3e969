"""Rules that items cannot state. The native half gets each in the form that a file has."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeAlias, final

from . import _checks, _data

Form: TypeAlias = dict[str, Any]
Links: TypeAlias = Mapping[Any, Iterable[Hashable]] | Iterable[tuple[Hashable, Iterable[Hashable]]]

_BY_NAME: dict[str, type["Rule"]] = {}


class Rule:
    """What all the built-in rules are. They name options by label, and never change.

    Attributes:
        name: Its key in a file, and its name in a message.
    """

    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            _BY_NAME.setdefault(cls.name, cls)

    def _form(self, number: Callable[[Hashable], int]) -> Form:
        """Its object in a file, given the position of each label."""
        raise NotImplementedError

    @classmethod
    def _from_form(cls, form: Form, labels: Sequence[Hashable]) -> Self:
        """From an object that the native half has checked."""
        raise NotImplementedError


def listed(given: Any) -> tuple[Rule, ...]:
    rules = _data.ordered(given, "rules")
    for rule in rules:
        if not isinstance(rule, Rule) or type(rule) is Rule:
            raise TypeError(f"rules has {rule!r}, which is no rule")
    return tuple(rules)


def forms(rules: Sequence[Rule], labels: Iterable[Hashable]) -> list[Form]:
    numbers = {label: number for number, label in enumerate(labels)} if rules else {}

    def number(label: Hashable) -> int:
        if label not in numbers:
            what = f"rule {len(found)} ({rules[len(found)].name})"
            raise ValueError(f"{what} has {label!r}, which is the label of no option")
        return numbers[label]

    found: list[Form] = []
    for rule in rules:
        found.append(rule._form(number))
    return found


def from_form(form: Form, labels: Sequence[Hashable]) -> Rule:
    """The first key of a form that the native half wrote is the rule's name."""
    name = next(iter(form))
    if name not in _BY_NAME:
        raise ValueError(f"the Python package cannot hold a {name} rule")
    return _BY_NAME[name]._from_form(form, labels)


@dataclass(frozen=True, init=False, repr=False)
class OfLinks(Rule):
    """A rule on options that touch each other at points."""

    links: tuple[tuple[Hashable, tuple[Hashable, ...]], ...]

    def __init__(self, links: Links) -> None:
        what = f"a {self.name} rule"
        read = []
        for label, given in _data.pairs(links, f"the links of {what}"):
            whose = f"the points of {_data.hashable(label, what)!r} in {what}"
            points = tuple(_data.listed(given, whose))
            if len(points) != 2 and not isinstance(self, Connected):
                raise ValueError(f"{whose} must be two, not {given!r}")
            read.append((label, _data.hashable(points, what)))
        _data.present((point for _, points in read for point in points), what)
        object.__setattr__(self, "links", tuple(read))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.links)} links>"

    def _form(self, number: Callable[[Hashable], int]) -> Form:
        names = self._point_names()
        links = [[number(label), *map(names.get, points)] for label, points in self.links]
        return {self.name: links}

    def _point_names(self) -> Mapping[Hashable, str | int]:
        points = dict.fromkeys(point for _, points in self.links for point in points)
        numbers = {point: _data.plain(point) for point in points}
        least, most = _checks.LEAST_I64, _checks.MOST_I64
        are_whole = all(type(one) is int and least <= one <= most for one in numbers.values())
        return numbers if are_whole else _data.spellings(points)

    @classmethod
    def _from_form(cls, form: Form, labels: Sequence[Hashable]) -> Self:
        links = [(labels[option], points) for option, *points in form.pop(cls.name)]
        return cls(links, **form)


@final
class SingleLoop(OfLinks):
    """Those of some edges that are taken form exactly one loop, which meets no point twice.

    It takes a mapping from an option's label to the two ends of the edge that it draws, or pairs of
    those if an option draws several. Points are any hashable values, and need not be items. Two
    edges between the same points make a loop, as does one from a point to itself.
    """

    name = "loop"


@final
@dataclass(frozen=True, init=False, repr=False)
class SimplePath(OfLinks):
    """Those of some edges that are taken form one path between two `ends`, with no point twice.

    It takes edges as `SingleLoop` does. Each end must be a point of some edge.
    """

    name = "path"
    ends: tuple[Hashable, Hashable]

    def __init__(self, links: Links, ends: Iterable[Hashable]) -> None:
        super().__init__(links)
        object.__setattr__(self, "ends", _data.pair(ends, "ends"))
        for end in self.ends:
            if not any(end in points for _, points in self.links):
                raise ValueError(f"ends has {end!r}, which is a point of no edge")

    def _form(self, number: Callable[[Hashable], int]) -> Form:
        return super()._form(number) | {"ends": list(map(self._point_names().get, self.ends))}


@final
class Tree(OfLinks):
    """Those of some edges that are taken form one tree, or none is taken. See `SingleLoop`."""

    name = "tree"


@final
class Forest(OfLinks):
    """Those of some edges that are taken have no cycle. See `SingleLoop`."""

    name = "forest"


@final
class Connected(OfLinks):
    """Those of some options that are taken form one connected whole, or none is taken.

    It takes a mapping from labels to any number of points, and two options touch if they share one.
    For roads, give each its two ends. For the cells of a grid, give each its four sides.
    """

    name = "connected"
