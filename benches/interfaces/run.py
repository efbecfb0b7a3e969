"""Times every command, question and kit through the program, Rust and Python, side by side.

    cargo build --release --bin quadrille --example interfaces && pip install ./python
    python benches/interfaces/run.py [WORD]

Each figure is of a whole process on one thread, which reads a file and prints its answer: processor
seconds, and peak megabytes. A job that says how long its own part took is given that time instead.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import inputs

HERE = Path(__file__).resolve().parent
MOST_SECONDS = 10

# The job's name in `jobs.rs` and `jobs.py`; its input, with the extension and two sizes; and the
# program's commands, where {0} is the file and {1} the size.
JOBS: list[tuple[str, Callable[[int], Iterator[str]], str, tuple[int, int], str]] = [
    ("count", inputs.band, "dlx", (30, 20_000), "count {0}"),
    ("count-by-option", inputs.band, "dlx", (30, 3000), "count {0} --by option"),
    ("count-by-size", inputs.band, "dlx", (30, 1000), "count {0} --by size"),
    ("count-by-cost", inputs.band, "dlx", (30, 150), "count {0} --by cost"),
    ("count-distinct", inputs.queens, "dlx", (8, 14), "count {0} --distinct"),
    ("solve", inputs.singles, "dlx", (30, 1_000_000), "solve {0}"),
    ("solve", inputs.queens, "dlx", (8, 1000), "solve {0}"),
    ("solve", inputs.matrix, "csv", (30, 30_000), "solve {0}"),
    ("list", inputs.queens, "dlx", (8, 14), "solve {0} --all --json"),
    ("list-distinct", inputs.queens, "dlx", (8, 14), "solve {0} --all --distinct --json"),
    ("unique", inputs.band, "dlx", (30, 100_000), "unique {0}"),
    ("forced", inputs.band, "dlx", (30, 3000), "forced {0}"),
    ("minimize", inputs.band, "dlx", (30, 20_000), "minimize {0}"),
    ("maximize", inputs.band, "dlx", (30, 20_000), "maximize {0}"),
    ("cheapest", inputs.band, "dlx", (30, 300), "minimize {0} --top 10"),
    ("sample", inputs.band, "dlx", (30, 3000), "sample {0} -n 1000 --seed 1 --json"),
    ("estimate", inputs.queens, "dlx", (8, 200), "estimate {0} --duration 0.1"),
    ("explain", inputs.ring, "dlx", (31, 100_001), "explain {0}"),
    ("generate", inputs.band, "dlx", (30, 1000), "generate {0} --seed 1"),
    ("convert", inputs.band, "dlx", (30, 100_000), "convert {0} --to json"),
    (
        "split",
        inputs.queens,
        "dlx",
        (8, 15),
        "split {0} --parts 50 --out plan; work plan --part 0 --stride 1; merge plan",
    ),
    ("build-queens", inputs.number, "txt", (8, 1000), ""),
    ("build-numbered-queens", inputs.number, "txt", (8, 1000), ""),
    ("sudoku", inputs.sudokus, "txt", (1, 20_000), "sudoku {0} --first"),
    ("sudoku-generate", inputs.number, "txt", (1, 300), "sudoku --generate {1} --seed 1"),
    ("tile", inputs.floor, "tiling", (4, 200), "tile {0}"),
    ("tile-count", inputs.tiling, "tiling", (3, 6), "tile {0} --count"),
    ("tile-distinct", inputs.tiling, "tiling", (3, 6), "tile {0} --count --distinct"),
    ("tile-list", inputs.tiling, "tiling", (3, 6), "tile {0} --all"),
    ("unique", inputs.nonogram, "non", (10, 100), "nonogram {0}"),
    ("puzzle", inputs.slitherlink, "txt", (5, 60), "puzzle {0}"),
    ("spanning-tree", inputs.number, "txt", (4, 100), ""),
    ("variables", inputs.coloring, "json", (10, 10_000), "solve {0}"),
    ("flatzinc", inputs.flatzinc, "fzn", (10, 10_000), "minizinc {0}"),
]
# The status with which `jobs.rs` and `jobs.py` say that they have no such job.
NO_JOB = 4


def write(path: str, make: Callable[[int], Iterator[str]], size: int) -> None:
    Path(path).write_text("".join(f"{line}\n" for line in make(size)))


def measure(commands: list[list[str]]) -> str:
    """Runs commands in turn in a new folder, and gives their cell of the table."""
    seconds, peak = 0.0, 0
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        for command in commands:
            limited = ["sh", "-c", f'ulimit -t {MOST_SECONDS}; exec "$@"', "sh", *command]
            child = subprocess.Popen(limited, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            seconds += usage.ru_utime + usage.ru_stime
            peak = max(peak, usage.ru_maxrss)
            if child.returncode == NO_JOB:
                return ""
            if seconds > 0.95 * MOST_SECONDS:
                return f"over {MOST_SECONDS}"
            errors.seek(0)
            said = errors.read()
            # `explain` ends with 1.
            if child.returncode and not said.startswith("quadrille: no solution"):
                raise SystemExit(f"{' '.join(command)}: {said}")
            if said.startswith("seconds "):
                seconds = float(said.split()[1])
    return f"{seconds:.3f} ({peak / 1000:.0f})" if commands else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("word", nargs="?", default="", help="only the rows with this text")
    parser.add_argument("--built", type=Path, default=HERE.parents[1] / "target/release")
    arguments = parser.parse_args()
    built = arguments.built.resolve()
    print("| Job | Input | Program | Rust | Python |\n|---|---|--:|--:|--:|")
    for job, make, extension, sizes, script in JOBS:
        for size in sizes:
            title = f"{job} | {make.__name__} {size:,}"
            if arguments.word not in title:
                continue
            with tempfile.NamedTemporaryFile("w", suffix=f".{extension}") as file:
                # A child's peak is never below its parent's, so this process must stay small.
                writer = multiprocessing.Process(target=write, args=(file.name, make, size))
                writer.start()
                writer.join()
                program = [
                    [str(built / "quadrille"), *(word.format(file.name, size) for word in words)]
                    + ([] if words[0] in ("convert", "merge", "minizinc") else ["--threads=1"])
                    for words in map(str.split, script.split(";"))
                    if words
                ]
                rust = [[str(built / "examples/interfaces"), job, file.name]]
                python = [[sys.executable, str(HERE / "jobs.py"), job, file.name]]
                cells = " | ".join(map(measure, [program, rust, python]))
            print(f"| {title} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
