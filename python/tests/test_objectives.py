"""Penalties, several objectives, maximizing, caps, starts, and solutions as they improve."""

import pickle
import random
from itertools import combinations
from pathlib import Path
from typing import Any

import pytest

from quadrille import Model, Network, Penalty, Stopped, Sudoku


def desk() -> Model[str]:
    return Model.from_options(
        {name: ["desk"] for name in ("Ada", "Ben", "Cy")},
        bounds={"desk": (0, None)},
        costs={"Ada": (4, 1), "Ben": (4, 0), "Cy": 12},
        penalties=[Penalty("desk", under=1, price=10), Penalty("desk", over=2, price=5)],
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_best_solutions_are_those_of_brute_force(seed: int) -> None:
    draw = random.Random(seed)
    costs = [(draw.randint(-3, 3), draw.randint(-9, 9)) for _ in range(6)]
    penalties = [Penalty("x", under=4, price=2), Penalty("x", over=1, price=3, objective=1)]
    model = Model.from_options([["x"]] * 6, bounds={"x": (1, 5)}, costs=costs, penalties=penalties)
    sign = draw.choice([-1, 1])

    def rank(taken: tuple[int, ...]) -> tuple[int, int]:
        first, second = (sign * sum(costs[option][at] for option in taken) for at in (0, 1))
        return first + 2 * max(4 - len(taken), 0), second + 3 * (len(taken) - 1)

    ranks = sorted(rank(taken) for size in range(1, 6) for taken in combinations(range(6), size))
    best = model.cheapest(4, maximize=sign < 0)
    assert [tuple(sign * cost for cost in one.costs) for one in best] == ranks[:4]
    seen = [rank(better.solution) for better in model.improving(maximize=sign < 0)]
    assert seen == sorted(set(seen), reverse=True)
    assert seen[-1] == ranks[0]
    cap = ranks[20][0]
    count = model.count(max_cost=cap) if sign > 0 else model.count(min_value=-cap)
    assert count == sum(first <= cap for first, _ in ranks)


def test_files_and_pickles_keep_the_objectives(tmp_path: Path) -> None:
    desk().save(tmp_path / "desk.json")
    for model in (Model.load(tmp_path / "desk.json"), pickle.loads(pickle.dumps(desk()))):
        assert model.penalties == desk().penalties
        assert model.costs == {"Ada": (4, 1), "Ben": (4, 0), "Cy": (12, 0)}
        best = model.maximize()
        assert best
        assert (best.solution, best.costs) == (("Ada", "Cy"), (16, 1))


def test_a_start_is_kept_or_repaired() -> None:
    options = {(day, nurse): [day] for day in "MT" for nurse in "ABC"}
    model = Model.from_options(options, costs={("M", "B"): 3})
    old = (("M", "B"), ("T", "C"))
    assert model.solve(start=[*old, ("gone", "B")]) == old
    for change_cost, kept in ((0, 1), (2, 2)):
        best = model.minimize(start=old, change_cost=change_cost)
        assert best
        assert len(set(best) & set(old)) == kept
        assert model.solve(start=best) == best.solution
    with pytest.raises(Stopped) as stop:
        model.minimize(start=old, node_limit=0)
    assert stop.value.best[0].solution == old
    with pytest.raises(ValueError, match="label of no option"):
        model.solve(start=["Monday"])


def test_a_kit_starts_from_its_own_solutions() -> None:
    network = Network({name: range(4) for name in "xyz"})
    network.predicate(["x", "y"], lambda x, y: x > y)
    start = {"x": 3, "y": 0, "z": 2}
    assert network.solve(start=start) == start
    sudoku = Sudoku("." * 16)
    grid = sudoku.solve(seed=5)
    assert sudoku.solve(start=grid) == grid


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"price": 1}, "either under or over"),
        ({"under": 1, "price": -1}, "price"),
        ({"over": 1, "price": 1}, "no bounds"),
    ],
)
def test_a_wrong_penalty_is_refused(fields: dict[str, Any], cause: str) -> None:
    with pytest.raises((TypeError, ValueError), match=cause):
        Model.from_options([["x"]], penalties=[Penalty("x", **fields)])
