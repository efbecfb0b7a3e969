"""Limits, signals, threads and memory. No test goes by the clock: a search here never ends."""

import _thread
import gc
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from quadrille import Interrupted, Model, Piece, Stopped, Sudoku, Tiling

QUESTIONS = {
    "solve": lambda problem, **settings: problem.solve(**settings),
    "solutions": lambda problem, **settings: list(problem.solutions(**settings)),
    "unique": lambda problem, **settings: problem.unique(**settings),
    "count": lambda problem, **settings: problem.count(**settings),
    "count_by_option": lambda problem, **settings: problem.count_by_option(**settings),
    "count_by_size": lambda problem, **settings: problem.count_by_size(**settings),
    "count_by_cost": lambda problem, **settings: problem.count_by_cost(**settings),
    "forced": lambda problem, **settings: problem.forced(**settings),
    "minimize": lambda problem, **settings: problem.minimize(**settings),
    "sample": lambda problem, **settings: problem.sample(1, **settings),
    "estimate": lambda problem, **settings: problem.estimate(3600, **settings),
    "explain": lambda problem, **settings: problem.explain(**settings),
    "count_distinct": lambda problem, **settings: problem.count_distinct(**settings),
    "distinct": lambda problem, **settings: list(problem.distinct_solutions(**settings)),
}
ENDLESS = ["count", "count_by_option", "sample", "estimate", "count_distinct"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc and alarms")


def soon(action):
    """Another thread can only run this during a search if that has released the GIL."""
    threading.Timer(0.1, action).start()


def interrupted(task):
    soon(_thread.interrupt_main)
    task()


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_question_obeys_every_limit(endless, name):
    event = threading.Event()
    event.set()
    for problem in (endless, Tiling((4, 6), "dominoes")):
        for setting, value in {"time_limit": 0, "node_limit": 0, "cancel": event}.items():
            with pytest.raises(Stopped) as stop:
                QUESTIONS[name](problem, **{setting: value})
            assert stop.value.reason == setting


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_a_search(endless, name, threads):
    with pytest.raises(KeyboardInterrupt) as stop:
        interrupted(lambda: QUESTIONS[name](endless, threads=threads))
    assert not isinstance(stop.value, Exception)
    assert endless.solve(forbid=[(0, column) for column in range(30)]) is None


def test_ctrl_c_carries_what_was_found(endless):
    def interrupt(progress):
        if progress.cost is not None:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(Interrupted) as stop:
        endless.minimize(progress=interrupt)
    best = stop.value.best[0]
    assert stop.value.reason == "interrupt"
    assert stop.value.bound <= best.cost == sum(endless.costs[label] for label in best)
    assert f"least cost so far: {best.cost}" in str(stop.value)


@pytest.mark.parametrize(
    "task",
    [
        lambda: Sudoku(side=25).generate(seed=1),
        lambda: Piece.built_in("fixed-dodecominoes"),
        lambda: Tiling((10, 30), Piece.built_in("pentominoes", copies=5)).count_distinct(),
    ],
)
def test_ctrl_c_stops_the_kits(task):
    with pytest.raises(KeyboardInterrupt):
        interrupted(task)


@linux_only
def test_ctrl_c_does_not_wait_for_work_that_cannot_be_stopped():
    # Nothing is ever written to the pipe.
    result = run_python(
        "import os, quadrille, signal\n"
        "signal.signal(signal.SIGALRM, signal.default_int_handler)\n"
        "signal.setitimer(signal.ITIMER_REAL, 0.1)\n"
        "quadrille.Model.load(f'/proc/self/fd/{os.pipe()[0]}')"
    )
    assert result.stderr.endswith("KeyboardInterrupt\n")


@linux_only
def test_a_signal_stops_the_reading_of_an_endless_option():
    # Reading keeps the GIL, so no other thread could send the signal.
    result = run_python(
        "import itertools, quadrille, signal\n"
        "signal.signal(signal.SIGALRM, signal.default_int_handler)\n"
        "signal.setitimer(signal.ITIMER_REAL, 0.1)\n"
        "quadrille.Model.from_options([itertools.count()])"
    )
    assert result.stderr.endswith("KeyboardInterrupt\n")


def test_a_signal_handler_that_does_not_raise_stops_nothing(endless):
    event = threading.Event()
    old = signal.signal(signal.SIGINT, lambda *_: soon(event.set))
    try:
        with pytest.raises(Stopped, match="canceled"):
            interrupted(lambda: endless.count(cancel=event))
    finally:
        signal.signal(signal.SIGINT, old)


def test_a_search_on_another_thread_can_be_canceled(endless):
    event = threading.Event()
    with ThreadPoolExecutor() as pool:
        future = pool.submit(endless.count, cancel=event, threads=2)
        soon(event.set)
        assert future.exception().reason == "cancel"


def test_a_stopped_listing_has_given_all_that_it_counts(queens):
    solutions = queens(12).solutions(node_limit=20_000)
    listed = []
    with pytest.raises(Stopped, match="stopped by the node limit") as stop:
        listed.extend(solutions)
    assert 0 < stop.value.found == len(set(listed)) < 14_200
    assert list(solutions) == []


def test_a_stopped_count_is_a_lower_bound_and_can_cross_processes(queens):
    with pytest.raises(Stopped) as stop:
        queens(13).count(node_limit=20_000)
    copy = pickle.loads(pickle.dumps(stop.value))
    assert 0 < copy.found == stop.value.found < 73_712
    assert str(copy).endswith(f"solutions so far: {copy.found}")
    assert "at least 2**20000" in str(Stopped("cancel", 2**20_000))


def test_a_breakdown_stops_at_the_memory_limit():
    subsets = Model.from_options(
        [["any"]] * 40, bounds={"any": (0, None)}, costs=[2**bit for bit in range(40)]
    )
    with pytest.raises(Stopped, match="memory limit"):
        subsets.count_by_cost(memory_limit=2**16)


def test_progress_may_ask_questions_and_its_exception_ends_the_search(endless, queens):
    seen = []

    def watch(progress):
        seen.append((progress, threading.current_thread(), queens(6).count()))
        if len(seen) == 2:
            raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        endless.count(progress=watch, threads=2)
    assert [rest for _, *rest in seen] == [[threading.current_thread(), 4]] * 2
    first, second = (progress for progress, *_ in seen)
    assert 0 < first.seconds < second.seconds
    assert 0 <= second.fraction < 1
    assert first.found <= second.found


def test_threads_share_a_model(queens):
    model = queens(8)
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda column: model.count(require=[(0, column)]), range(8))
    assert list(counts) == [4, 8, 16, 18, 18, 16, 8, 4]


def test_cycles_through_labels_and_callbacks_are_collected():
    class Owner:
        def watch(self, _):
            pass

    owner = Owner()
    owner.solutions = Model.from_options({owner: [owner]}).solutions(progress=owner.watch)
    next(owner.solutions)
    reference = weakref.ref(owner)
    del owner
    gc.collect()
    assert reference() is None


def test_the_interpreter_exits_cleanly_during_a_search():
    result = run_python(
        "import quadrille, threading\n"
        "going = threading.Event()\n"
        "count = lambda: quadrille.Sudoku(side=16).count(progress=lambda _: going.set())\n"
        "threading.Thread(target=count, daemon=True).start()\n"
        "going.wait()"
    )
    assert (result.returncode, result.stderr) == (0, "")


@linux_only
def test_a_model_that_does_not_fit_is_a_memory_error():
    result = run_python(
        "import quadrille, resource\n"
        "size = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()\n"
        "resource.setrlimit(resource.RLIMIT_AS, (size + 2**25, resource.RLIM_INFINITY))\n"
        "quadrille.Model.from_options([list(range(1000))] * 100_000)"
    )
    assert result.stderr.endswith("MemoryError: the model does not fit in memory\n")


@linux_only
def test_models_that_are_built_and_dropped_leave_memory_flat():
    result = run_python(
        "import quadrille, resource\n"
        "def resident_after(rounds):\n"
        "    for n in range(rounds):\n"
        "        options = {(n, 0): [(n, 'a'), quadrille.Colored('s', (n,))], (n, 1): [(n, 'a')]}\n"
        "        model = quadrille.Model.from_options(options)\n"
        "        assert model.count() == 2 if n % 2 else next(model.solutions(seed=n))\n"
        "    return int(open('/proc/self/statm').read().split()[1]) * resource.getpagesize()\n"
        "print(-resident_after(1000) + resident_after(20_000))"
    )
    # A leak of one small tuple for each model would be four times this.
    assert int(result.stdout) < 2**18
