"""Does one job of `run.py` through Python: `python jobs.py JOB FILE`."""

import itertools
import sys
import time
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path

from quadrille import Graph, Model, Network, Sudoku, Tiling


def size(path: str) -> int:
    return int(Path(path).read_text())


def build_queens(side: int, key: Callable[[int, int], Hashable]) -> list[object]:
    """Times only the building, once the options exist."""
    options = [
        [key(0, r), key(1, c), key(2, r + c), key(3, r - c + side - 1)]
        for r, c in itertools.product(range(side), repeat=2)
    ]
    secondary = [key(kind, at) for kind in (2, 3) for at in range(2 * side - 1)]
    started = time.process_time()
    model = Model.from_options(options, secondary=secondary)
    print("seconds", time.process_time() - started, file=sys.stderr)
    return [model]


def spanning_tree(side: int) -> list[object]:
    cells = itertools.product(range(side), range(side - 1))
    edges = [edge for a, b in cells for edge in (((a, b), (a, b + 1)), ((b, a), (b + 1, a)))]
    return [Graph(edges).spanning_trees().solve()]


KINDS = ["row", "column", "rising", "falling"]
JOBS: dict[str, Callable[[str], Iterable[object]]] = {
    "count": lambda path: [Model.load(path).count()],
    "count-by-option": lambda path: Model.load(path).count_by_option().items(),
    "count-by-size": lambda path: Model.load(path).count_by_size().items(),
    "count-by-cost": lambda path: Model.load(path).count_by_cost().items(),
    "count-distinct": lambda path: [Model.load(path).count_distinct()],
    "solve": lambda path: [Model.load(path).solve()],
    "list": lambda path: Model.load(path).solutions(),
    "list-distinct": lambda path: Model.load(path).distinct_solutions(),
    "unique": lambda path: Model.load(path).unique().solutions,
    "forced": lambda path: [Model.load(path).forced()],
    "minimize": lambda path: [Model.load(path).minimize()],
    "maximize": lambda path: [Model.load(path).maximize()],
    "cheapest": lambda path: Model.load(path).cheapest(10),
    "sample": lambda path: Model.load(path).sample(1000, seed=1),
    "estimate": lambda path: [Model.load(path).estimate(0.1)],
    "explain": lambda path: [Model.load(path).explain()],
    "generate": lambda path: [Model.load(path).generate(seed=1)],
    "convert": lambda path: map(Model.load(path).save, ["saved.json"]),
    "build-queens": lambda path: build_queens(size(path), lambda kind, at: (KINDS[kind], at)),
    "build-numbered-queens": lambda path: build_queens(size(path), lambda kind, at: 4 * at + kind),
    "sudoku": lambda path: (repr(puzzle.solve()) for puzzle in Sudoku.load(path)),
    "sudoku-generate": lambda path: (Sudoku(side=9).generate(seed=at) for at in range(size(path))),
    "tile": lambda path: [Tiling.load(path).solve()],
    "tile-count": lambda path: [Tiling.load(path).count()],
    "tile-distinct": lambda path: [Tiling.load(path).count_distinct()],
    "tile-list": lambda path: Tiling.load(path).solutions(),
    "spanning-tree": lambda path: spanning_tree(size(path)),
    "variables": lambda path: [Network.load(path).solve()],
}

if __name__ == "__main__":
    _, job, file = sys.argv
    if job not in JOBS:
        sys.exit(4)
    sys.set_int_max_str_digits(0)
    sys.stdout.writelines(f"{answer}\n" for answer in JOBS[job](file))
