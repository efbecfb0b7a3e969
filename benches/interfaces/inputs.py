"""Seeded inputs of any size. Each is given as the lines of its file."""

import itertools
import json
import random
from collections.abc import Iterator


def band(items: int) -> Iterator[str]:
    """Options with costs, each of up to three items that lie close together. It has solutions."""
    draw = random.Random(items)
    yield " ".join(f"i{item}" for item in range(items))
    for first in range(items):
        near = range(first + 1, min(first + 6, items))
        for length in range(min(len(near), 2) + 1):
            option = [first, *draw.sample(near, length)]
            yield " ".join(f"i{item}" for item in option) + f" |{draw.randrange(100)}"


def ring(items: int) -> Iterator[str]:
    """Pairs of neighbors, which cannot cover an odd number of items."""
    yield " ".join(f"i{item}" for item in range(items))
    yield from (f"i{item} i{(item + 1) % items}" for item in range(items))


def singles(items: int) -> Iterator[str]:
    """One option for each item, so that all the time goes to reading and setting up."""
    yield " ".join(f"i{item}" for item in range(items))
    yield from (f"i{item}" for item in range(items))


def queens(side: int) -> Iterator[str]:
    lines = (f"{kind}{at}" for kind in "rc" for at in range(side))
    diagonals = (f"{kind}{at}" for kind in "ab" for at in range(2 * side - 1))
    yield " ".join([*lines, "|", *diagonals])
    for r, c in itertools.product(range(side), repeat=2):
        yield f"r{r} c{c} a{r + c} b{r - c + side - 1}"


def matrix(rows: int) -> Iterator[str]:
    """A hundred columns. The first rows are a solution."""
    draw = random.Random(rows)
    for row in range(rows):
        ones = range(row, 100, 10) if row < 10 else draw.sample(range(100), 40)
        yield ",".join("01"[column in ones] for column in range(100))


def sudokus(count: int) -> Iterator[str]:
    """Some cells of a full grid."""
    draw = random.Random(count)
    for _ in range(count):
        digits = draw.sample("123456789", 9)
        cells = [digits[(3 * r + r // 3 + c) % 9] for r in range(9) for c in range(9)]
        yield "".join(cell if draw.random() < 0.4 else "." for cell in cells)


def tiling(rows: int) -> Iterator[str]:
    yield from ["board", *["#" * (60 // rows)] * rows, "pieces pentominoes"]


def floor(side: int) -> Iterator[str]:
    yield from ["board", *["#" * side] * side, "pieces dominoes"]


def nonogram(side: int) -> Iterator[str]:
    draw = random.Random(side)
    rows = [[draw.random() < 0.75 for _ in range(side)] for _ in range(side)]
    yield from [f"width {side}", f"height {side}"]
    for title, lines in (("rows", rows), ("columns", list(map(list, zip(*rows, strict=True))))):
        yield title
        for line in lines:
            runs = [str(len(list(run))) for is_set, run in itertools.groupby(line) if is_set]
            yield ",".join(runs) or "0"


def slitherlink(side: int) -> Iterator[str]:
    """Most of the clues of the loop around a skyline."""
    draw = random.Random(side)
    inside = {(r, c) for c in range(side) for r in range(draw.randrange(side), side)}

    def clue(r: int, c: int) -> str:
        around = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
        edges = sum((cell in inside) != ((r, c) in inside) for cell in around)
        return str(edges) if draw.random() < 0.8 else "."

    yield "slitherlink"
    yield from (" ".join(clue(r, c) for c in range(side)) for r in range(side))


def coloring(count: int) -> Iterator[str]:
    """Variables of four values. Each differs from the next two."""
    variables = [{"name": f"v{at}", "values": [1, 2, 3, 4]} for at in range(count)]
    pairs = [[f"v{at}", f"v{at + step}"] for step in (1, 2) for at in range(count - step)]
    constraints = [{"require": ["!=", *pair]} for pair in pairs]
    yield json.dumps({"version": 3, "variables": variables, "constraints": constraints})


def flatzinc(count: int) -> Iterator[str]:
    """The same as `coloring`."""
    yield from (f"var 1..4: v{at} :: output_var;" for at in range(count))
    for step in (1, 2):
        yield from (f"constraint int_ne(v{at}, v{at + step});" for at in range(count - step))
    yield "solve satisfy;"


def number(size: int) -> Iterator[str]:
    """For a job that makes its own input."""
    yield str(size)
