"""Times quadrille beside xcover and exact_cover, on one thread, and checks every answer.

    pip install ./python xcover exact_cover
    python python/benches/compare.py

Each package starts from the same lists of items, so building its model is part of its time. For
exact_cover that is a NumPy matrix, with a filler row for each secondary item. The last rows start
from ready matrices instead. Each time is the least of several runs in processor seconds, after a
run on a small problem that lets xcover compile itself.
"""

import argparse
import random
import time
from typing import NamedTuple

import exact_cover
import numpy
import xcover

import quadrille


class Problem(NamedTuple):
    options: list
    primary: list
    secondary: list


def queens(n):
    lines = range(n)
    options = [
        [("row", r), ("col", c), ("up", r + c), ("down", r - c)] for r in lines for c in lines
    ]
    primary = [(kind, k) for kind in ("row", "col") for k in lines]
    secondary = [("up", k) for k in range(2 * n - 1)] + [("down", k) for k in range(1 - n, n)]
    return Problem(options, primary, secondary)


def pentominoes(rows, columns):
    # Only the placements come from the kit. The models that are timed know nothing of tilings.
    placements = sorted(quadrille.Tiling((rows, columns), "pentominoes").count_by_option())
    options = [[name, *cells] for name, cells in placements]
    return Problem(options, list(dict.fromkeys(item for row in options for item in row)), [])


def tiny(seed):
    """Ten items and twenty options, with at least one solution."""
    draw = random.Random(seed)
    items = draw.sample(range(10), 10)
    options = [items[:3], items[3:5], items[5:8], items[8:]]
    options += [draw.sample(items, draw.randint(2, 4)) for _ in range(16)]
    draw.shuffle(options)
    return Problem(options, sorted(items), [])


def matrix(problem):
    columns = {item: at for at, item in enumerate(problem.primary + problem.secondary)}
    rows = problem.options + [[item] for item in problem.secondary]
    cells = numpy.zeros((len(rows), len(columns)), dtype=exact_cover.io.DTYPE_FOR_ARRAY)
    for at, row in enumerate(rows):
        for item in row:
            cells[at, columns[item]] = 1
    return cells


def model(problem):
    return quadrille.Model.from_options(problem.options, secondary=problem.secondary or None)


def covers(problem):
    return xcover.covers(problem.options, primary=problem.primary, secondary=problem.secondary)


# By task and package: a function from a problem to its number of solutions.
TASKS = {
    "count": {
        "quadrille": lambda problem: model(problem).count(),
        "xcover": lambda problem: sum(1 for _ in covers(problem)),
        "exact_cover": lambda problem: exact_cover.get_solution_count(matrix(problem)),
    },
    "list": {
        "quadrille": lambda problem: len(list(model(problem).solutions())),
        "xcover": lambda problem: len(list(covers(problem))),
        "exact_cover": lambda problem: len(exact_cover.get_all_solutions(matrix(problem))),
    },
    "count a matrix": {
        "quadrille": lambda cells: quadrille.Model.from_matrix(cells).count(),
        "xcover": lambda cells: sum(1 for _ in xcover.covers_bool(cells)),
        "exact_cover": exact_cover.get_solution_count,
    },
    "list a matrix": {
        "quadrille": lambda cells: len(list(quadrille.Model.from_matrix(cells).solutions())),
        "xcover": lambda cells: len(list(xcover.covers_bool(cells))),
        "exact_cover": lambda cells: len(exact_cover.get_all_solutions(cells)),
    },
}


def timed(solve, problems, runs):
    """The least seconds, and the answers. Quick things get more runs."""
    times = []
    while len(times) < runs or sum(times) < 0.3:
        started = time.process_time()
        answers = [solve(problem) for problem in problems]
        times.append(time.process_time() - started)
    return min(times), answers


def compare(title, task, problems, runs):
    as_input = matrix if "matrix" in task else lambda problem: problem
    inputs = list(map(as_input, problems))
    seconds = {}
    answers = {}
    for package, solve in TASKS[task].items():
        solve(as_input(queens(6)))
        seconds[package], answers[package] = timed(solve, inputs, runs)
        if answers[package] != answers["quadrille"]:
            raise SystemExit(f"{title}, {task}: {package} and quadrille disagree")
    ratio = min(seconds["xcover"], seconds["exact_cover"]) / seconds["quadrille"]
    figures = " | ".join(f"{value:.3g}" for value in seconds.values())
    total = sum(answers["quadrille"])
    print(f"| {title} | {task} | {total:,} | {figures} | {ratio:.1f}× |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=3, help="the least runs of each (default: 3)")
    parser.add_argument("--only", default="", help="only the problems whose titles have this text")
    arguments = parser.parse_args()
    suite = [
        ("12 queens", ["count", "list"], lambda: [queens(12)]),
        ("6×10 pentominoes", ["count", "list"], lambda: [pentominoes(6, 10)]),
        ("1,000 tiny models", TASKS, lambda: [tiny(seed) for seed in range(1000)]),
    ]
    print("| Problem | Task | Solutions | quadrille | xcover | exact_cover | Over the faster |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for title, tasks, make in suite:
        if arguments.only in title:
            problems = make()
            for task in tasks:
                compare(title, task, problems, arguments.runs)


if __name__ == "__main__":
    main()
