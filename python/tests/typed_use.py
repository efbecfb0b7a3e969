"""What a type checker must make of the package. Only mypy reads this."""

from typing import Any, assert_type

from quadrille import (
    Colored,
    CostedSolution,
    Graph,
    Grid,
    Layout,
    Model,
    Sudoku,
    Tiling,
    Tree,
    Weighted,
)

named = Model.from_options({"a": [1, Colored(2, "red")]}, bounds={1: (0, None)})
assert_type(named.solve(require=["a"], threads=2), tuple[str, ...] | None)
assert_type(named.count_by_option(), dict[str, int])
assert_type(named.cheapest(2), list[CostedSolution[tuple[str, ...]]])
assert_type([label for label in named.cheapest(1)[0] if label], list[str])
assert_type(Model.from_options([[Weighted("kg", 2)]]), Model[int])
assert_type(Sudoku().generate(seed=1, time_limit=5).solve(), Grid | None)
assert_type(Tiling((2, 2), "dominoes").sample(1), list[Layout])
assert_type(Model.from_options({"a": [1]}, rules=[Tree({"a": (1, 2)})]), Model[str])
assert_type(Graph([(1, 2)]).paths(1, 2), Model[tuple[Any, ...]])
named.count(thread=2)  # type: ignore[call-arg]
