"""Models of the user's own items and options."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, Literal, Self, TypeAlias, TypeVar, Unpack, cast, overload

from . import _checks, _data, _declarations, _files, _matrix, _native, _rules
from ._answers import Puzzle
from ._checks import Bounds, Cost, Range
from ._declarations import Declared
from ._entries import Colored, Penalty, Weighted
from ._files import FilePath
from ._problem import Problem
from ._rules import Rule
from ._settings import Query, Settings

L = TypeVar("L", bound=Hashable)
M = TypeVar("M", bound=Hashable)

Costs: TypeAlias = Mapping[Any, int | Sequence[int]] | Iterable[int | Sequence[int]]
Symmetries: TypeAlias = Iterable[Callable[[L], L] | Mapping[L, L]]


class Model(Problem[L, tuple[L, ...]]):
    """An exact-cover problem, made by `from_options`, `from_matrix` or `load`.

    A solution is a tuple of its options' labels, in the order of the model. A model never changes,
    and answers any number of questions from any number of threads. It can be pickled if its items,
    colors and labels can.
    """

    _colors: dict[Hashable, int]

    def __init__(self, *_: Any, **__: Any) -> None:
        raise TypeError("make a Model with Model.from_options, Model.from_matrix or Model.load")

    @overload
    @classmethod
    def from_options(
        cls,
        options: Mapping[M, Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = None,
        bounds: Mapping[Any, Range] | None = None,
        costs: Costs | None = None,
        penalties: Iterable[Penalty] | None = None,
        rules: Iterable[Rule] | None = None,
    ) -> "Model[M]": ...

    @overload
    @classmethod
    def from_options(
        cls,
        options: Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = None,
        bounds: Mapping[Any, Range] | None = None,
        costs: Costs | None = None,
        penalties: Iterable[Penalty] | None = None,
        rules: Iterable[Rule] | None = None,
    ) -> "Model[int]": ...

    @classmethod
    def from_options(
        cls,
        options: Any,
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = None,
        bounds: Mapping[Any, Range] | None = None,
        costs: Costs | None = None,
        penalties: Iterable[Penalty] | None = None,
        rules: Iterable[Rule] | None = None,
    ) -> "Model[Any]":
        """A model of options, each of which lists its items.

        Items and labels are any hashable values, but no item is `None`, "" or NaN. An item is
        primary, and must occur exactly once, unless something else is said of it.

        Args:
            options: A mapping from labels to options, or options that are labeled by position. An
                option lists items, `Colored` items and `Weighted` items. One must be primary.
            primary: All the primary items. An item that is listed nowhere is then an error. By
                default they are the items of the options and of `bounds`.
            secondary: Items that may occur at most once, or always in one color. Some may be
                unused.
            bounds: Primary items, each with how often it must occur: a number, a `range`, or a
                pair of inclusive ends where `None` leaves an end open. An item with weights needs
                them.
            costs: Whole numbers: by label, with 0 for any other option, or one for each option.
                A tuple has a cost for each of several objectives, in order of priority.
            penalties: Prices for each unit by which an item misses a target.
            rules: What items cannot state, such as a `SingleLoop`.

        Raises:
            ValueError, TypeError: Names the option or the item at fault.
        """
        rows, labels, keys = _rows(options, costs is not None)
        declared = {}
        if not (primary is None and secondary is None and bounds is None):
            declared = _declarations.items(primary, secondary, bounds)
        prices = None if costs is None else _declarations.costs(costs, labels, keys)
        model = cls.__new__(cls)
        model._build(rows, labels, declared, prices, rules, penalties, primary is not None)
        if type(secondary) is tuple and model._is_one_item(secondary):
            raise ValueError(f"secondary is the item {secondary!r} itself: put it in a list")
        if model._colors:
            _data.present(model._colors, "a Colored", allow_blank=True)
        return model

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        secondary: Iterable[Hashable] | None = None,
        bounds: Mapping[Any, Range] | None = None,
        costs: Costs | None = None,
        penalties: Iterable[Penalty] | None = None,
        rules: Iterable[Rule] | None = None,
    ) -> "Model[Any]":
        """A model of a 0/1 matrix: a NumPy array, a DataFrame, a SciPy sparse matrix, or lists.

        The items are the columns and the labels are the rows: by name in a DataFrame, and otherwise
        by number. A row of zeros is no option. The keywords are as for `from_options`.
        """
        model: Model[Any] = cls.__new__(cls)
        is_plain = secondary is None and bounds is None and costs is None and rules is None
        if is_plain and penalties is None and (problem := _matrix.plain_problem(matrix)):
            model._problem = problem
            model._labels = range(len(matrix))
            model._colors = {}
            return model
        rows, keys, columns = _matrix.read(matrix)
        declared: Declared = dict.fromkeys(columns, True)
        said = _declarations.items(
            None,
            None if secondary is None else _data.names(secondary, "secondary", declared),
            None if bounds is None else _data.aligned(bounds, columns, "bounds"),
        )
        for stray in said.keys() - declared.keys():
            raise ValueError(f"the matrix has {len(columns)} columns, and no column {stray!r}")
        declared |= said
        labels = tuple(keys)
        prices = None if costs is None else _declarations.costs(costs, labels, keys)
        if not all(rows):
            # One that would lower a cost stays, to be refused.
            kept = [
                at for at, row in enumerate(rows) if row or (prices and _is_negative(prices[at]))
            ]
            labels = tuple(labels[at] for at in kept)
            rows = [rows[at] for at in kept]
            prices = prices and [prices[at] for at in kept]
        return model._build(rows, labels, declared, prices, rules, penalties, True)

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        format: Literal[
            "dlx", "json", "matrix", "sets", "spp", "scp", "rail", "nonogram", "sudoku", "tiling"
        ]
        | None = None,
        secondary: Iterable[str | int] | None = None,
        header: bool | None = None,
        row_labels: bool | None = None,
    ) -> "Model[Any]":
        """Reads a model file. Its items and colors are strings.

        An option has its label in the file, or its position from 0 if that is missing or shared.
        Anything odd about the file is a warning, and one with two readings is an error.

        Args:
            path: The file.
            format: By default it is told from the extension or the content.
            secondary: A matrix's secondary columns, by name, or by number if it has no header.
            header: Whether a matrix's first row names its columns. By default that is told too.
            row_labels: Whether its first column labels its rows.

        Raises:
            ValueError: Names the line and the cause of a fault.
            OSError: If the file cannot be read.
        """
        file = _files.read(path, format, secondary, header, row_labels)
        for note in file.notes:
            warnings.warn(note, stacklevel=2)
        model: Model[Any] = cls.__new__(cls)
        model._problem = file.problem
        model._labels = file.labels
        model._colors = {color: number for number, color in enumerate(file.colors)}
        return model

    def save(
        self,
        path: FilePath,
        *,
        format: Literal["dlx", "strict-dlx", "json", "csv", "cnf", "lp"] | None = None,
    ) -> None:
        """Writes a model file, in the format that its extension names unless one is given.

        A file holds text, so items, colors and any labels but `int` are written as `str` gives
        them. Use `pickle` to keep the values themselves.

        Raises:
            ValueError: Says what the format cannot express. JSON can express every model.
        """
        _files.write(self._twin(), path, format)

    @cached_property
    def options(self) -> Mapping[L, tuple[Hashable, ...]]:
        """Each option's items, by its label."""
        items = list(self._item_numbers)
        colors = list(self._colors)

        def entry(item: int, color: int | None, weight: int) -> Hashable:
            if color is not None:
                return Colored(items[item], colors[color])
            return items[item] if weight == 1 else Weighted(items[item], weight)

        rows = (tuple([entry(*parts) for parts in row]) for row in self._problem.options())
        return MappingProxyType(dict(zip(self._labels, rows, strict=True)))

    @cached_property
    def bounds(self) -> Mapping[Hashable, tuple[int, int | None]]:
        """Every primary item, with its lower bound, and its upper bound or `None`."""
        facts = zip(self._item_numbers, self._problem.items(), strict=True)
        return MappingProxyType({item: ends for item, (_, ends) in facts if ends is not None})

    @cached_property
    def secondary(self) -> tuple[Hashable, ...]:
        """The secondary items."""
        return tuple(item for item in self._item_numbers if item not in self.bounds)

    @cached_property
    def costs(self) -> Mapping[L, Any]:
        """Each option's cost, by its label. It is a tuple if the model has several objectives."""
        costs = (own[0] if len(own) == 1 else tuple(own) for own in self._problem.costs())
        return MappingProxyType(dict(zip(self._labels, costs, strict=True)))

    @cached_property
    def penalties(self) -> tuple[Penalty, ...]:
        """Its penalties."""
        items = list(self._item_numbers)
        return tuple(
            Penalty(
                items[item],
                under=None if is_over else target,
                over=target if is_over else None,
                price=price,
                objective=objective,
            )
            for item, is_over, target, price, objective in self._problem.penalties()
        )

    @property
    def rules(self) -> tuple[Rule, ...]:
        """Its rules."""
        return self._built_in_rules

    def count_by_size(self, **settings: Unpack[Settings]) -> dict[int, int]:
        """For each number of options that a solution has, in increasing order, how many do."""
        return dict(self._ask(self._problem.count_by_size, settings))

    def generate(
        self, places: Iterable[Iterable[L]] | None = None, **settings: Unpack[Settings]
    ) -> Puzzle[L] | None:
        """Clues that leave one solution and have none to spare, or `None` with no solution.

        Args:
            places: Each is some labels, and is either blank or shows all of those that the solution
                takes. For symmetric placing, make one place of a cell and its images. By default,
                each option is a place.
        """
        chosen = [[label] for label in self._labels] if places is None else places
        numbers = [self._assumed(place, "places") for place in chosen]
        made = self._ask(self._problem.generate, settings, numbers)
        return made and Puzzle(clues=self._labeled(made[0]), solution=self._labeled(made[1]))

    def count_distinct(
        self, *, symmetries: Symmetries[L] | None = None, **settings: Unpack[Settings]
    ) -> int:
        """The number of solutions that differ by more than a symmetry.

        A symmetry is a permutation of the options that, with some renaming of the items and colors,
        leaves the model and the assumptions as they were. By default all of them are found.

        Args:
            symmetries: Only these and their products count. Each is a function from label to
                label, or a mapping of the labels that it moves. They are checked.
        """
        return self._ask(self._problem.count_distinct, settings, self._generators(symmetries))

    def distinct_solutions(
        self, *, symmetries: Symmetries[L] | None = None, **settings: Unpack[Settings]
    ) -> Iterator[tuple[L, ...]]:
        """One solution of each class that `count_distinct` counts, as they are asked for."""
        generators = self._generators(symmetries)
        return self._stream(self._problem.distinct_solutions, settings, generators)

    def __repr__(self) -> str:
        return f"<Model of {len(self._item_numbers)} items and {len(self._labels)} options>"

    def __getstate__(self) -> tuple[Any, ...]:
        twin = self._twin()
        costs = list(twin.costs.values())
        state = dict(twin.options), dict(twin.bounds), twin.secondary, costs
        if self.rules or self.penalties or tuple in map(type, costs):
            return _checks.RULES_PICKLE_VERSION, *state, self.rules, self.penalties
        return _checks.PICKLE_VERSION, *state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._restore(*_checks.pickled(state, _checks.RULES_PICKLE_VERSION))

    def _restore(
        self,
        options: Mapping[Any, Any],
        bounds: Mapping[Hashable, Bounds],
        secondary: Sequence[Hashable],
        costs: list[Cost],
        rules: Iterable[Rule] | None = None,
        penalties: Iterable[Penalty] | None = None,
    ) -> Self:
        """From a network or a pickle, which declares every item and spells out all bounds."""
        declared: Declared = {**bounds, **dict.fromkeys(secondary, False)}
        return self._build(
            options.values(), tuple(options), declared, costs, rules, penalties, True
        )

    def _build(
        self,
        rows: Iterable[Any],
        labels: Sequence[Any],
        items: Declared,
        costs: list[Cost] | None,
        rules: Iterable[Rule] | None,
        penalties: Iterable[Penalty] | None,
        is_closed: bool,
    ) -> Self:
        """If it `is_closed`, every primary item has been declared."""
        colors: dict[Hashable, int] = {}
        forms = []
        if rules is not None:
            self._built_in_rules = _rules.listed(rules)
            forms = _rules.forms(self._built_in_rules, labels)
        prices = () if penalties is None else _declarations.penalties(penalties, items)
        extras = (costs, forms, prices)
        self._problem = _native.build_model(rows, labels, extras, is_closed, items, colors)
        self._labels = labels
        self._item_numbers = cast("dict[Hashable, int]", items)
        self._colors = colors
        return self

    @cached_property
    def _item_numbers(self) -> dict[Hashable, int]:
        """Those of a file or a plain matrix. Any other model is given its own when it is built."""
        names = enumerate(name for name, _ in self._problem.items())
        return {number if name is None else name: number for number, name in names}

    def _is_one_item(self, names: tuple[Hashable, ...]) -> bool:
        """Whether a tuple is an item, and no option holds any of its members."""
        if not names or names not in self._item_numbers:
            return False
        held = {item for row in self._problem.options() for item, _, _ in row}
        return held.isdisjoint(self._item_numbers[name] for name in names)

    def _twin(self) -> Self:
        """A copy to ask for its properties, so that this model does not keep them."""
        twin = self.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def _decoder(self) -> Callable[[Sequence[int]], tuple[L, ...]]:
        return self._labeled

    def _batches(
        self, stream: _native.Stream, query: Query | None
    ) -> Callable[[], list[tuple[L, ...]]]:
        return partial(stream.batch, tuple(self._labels), query.hooks if query else None)

    def _item_names(self, names: list[str | None]) -> Sequence[Hashable]:
        return list(self._item_numbers)

    def _color_numbers(self, colors: Any, what: str) -> list[tuple[int, int]]:
        numbers = []
        for item, color in _data.pairs(colors, what):
            if _data.hashable(item, what) not in self._item_numbers or item in self.bounds:
                raise ValueError(f"{what} has {item!r}, which is no secondary item")
            if _data.hashable(color, what) not in self._colors:
                raise ValueError(f"{what} has {color!r} for {item!r}, but no option has that color")
            numbers.append((self._item_numbers[item], self._colors[color]))
        return numbers

    def _generators(self, symmetries: Symmetries[L] | None) -> list[list[int]] | None:
        if symmetries is None:
            return None
        if _data.is_mapping(symmetries):
            raise TypeError("symmetries must be a list of mappings or functions, not one mapping")
        listed = _data.listed(symmetries, "symmetries")
        return [self._images(one, f"symmetries[{at}]") for at, one in enumerate(listed)]

    def _images(self, symmetry: Callable[[L], L] | Mapping[L, L], what: str) -> list[int]:
        if callable(symmetry):
            return [self._option_number(symmetry(label), what) for label in self._labels]
        images = list(range(len(self._labels)))
        for label, image in _data.mapping(symmetry, what).items():
            images[self._option_number(label, what)] = self._option_number(image, what)
        return images


def _is_negative(cost: Cost) -> bool:
    return cost < 0 if isinstance(cost, int) else cost < (0,) * len(cost)


def _rows(options: Any, has_costs: bool) -> tuple[Iterable[Any], Sequence[Any], Iterable[Any]]:
    """The options, their labels, and where those came from."""
    if type(options) is dict:
        return list(options.values()), tuple(options), options
    if type(options) is list:
        rows = options
    else:
        is_table = _data.is_array(options) and options.ndim == 2 and min(options.shape) > 1
        if _data.is_frame(options) or (is_table and _data.are_bits(options.flat)):
            cure = "give zeros and ones to from_matrix, or else a list of items for each row"
            raise TypeError(f"options is a table: {cure}")
        if _data.is_mapping(options):
            by_label = _data.mapping(options, "options")
            keys = options.index if _data.is_series(options) else by_label
            return by_label.values(), tuple(by_label), keys
        rows = (_data.ordered if has_costs else _data.listed)(options, "options")
        if rows and getattr(rows[0], "_fields", ())[:1] == ("Index",):
            raise TypeError("options has a frame's index as an item: use itertuples(index=False)")
    positions = range(len(rows))
    return rows, positions, positions
