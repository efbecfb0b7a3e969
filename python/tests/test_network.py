"""Variables and constraints."""

import itertools
import pickle
import random
import re
import threading
from operator import add, eq, floordiv, ge, lt, mod, mul, ne, sub

import pytest

from quadrille import Expression, Model, Network, Stopped


@pytest.mark.parametrize("seed", range(20))
def test_against_brute_force(seed):
    draw = random.Random(seed)
    domains = {name: draw.sample(range(-2, 4), 4) for name in ("a", "b", ("c", 0))}
    domains[None] = [1.0, "1", None, 2**64]
    costs = {value: draw.randint(-3, 3) for value in domains["a"]}
    rows = draw.sample(list(itertools.product(range(-3, 4), [1, "1", None, 2**64, "no"])), 25)
    network = Network()
    for name, values in domains.items():
        network.variable(name, values, costs=costs if name == "a" else None)
    network.all_different(["a", "b", None])
    network.allowed(["b", None], rows)
    network.predicate(["a", ("c", 0)], lambda a, c: (a + c) % 3)
    network.sum({"a": 2, ("c", 0): -1}, (-2, 4))
    expected = [
        (a, b, c, other)
        for a, b, c, other in itertools.product(*domains.values())
        if len({a, b, other}) == 3 and (b, other) in rows and (a + c) % 3 and -2 <= 2 * a - c <= 4
    ]
    assert network.count() == len(expected)
    assert {tuple(solution.values()) for solution in network.solutions()} == set(expected)
    cheapest = [best.cost for best in network.cheapest(2)]
    assert cheapest == sorted(costs[row[0]] for row in expected)[:2]
    assert network.count_by_option()[None, "1"] == sum(row[3] == "1" for row in expected)
    assert network.count(require={None: 1}) == sum(row[3] == 1 for row in expected)


def test_a_network_may_grow_between_questions_and_during_a_listing():
    network = Network({"x": range(3)})
    assert network.count(forbid=[("x", 0)]) == 2
    listing = network.solutions()
    network.variable("y", range(3))
    network.sum(["x", "y"], 4)
    assert network.solve(require={"y": 2}) == {"x": 2, "y": 2}
    assert sorted(solution["x"] for solution in listing) == [0, 1, 2]


def test_an_explanation_names_variables_and_constraints():
    network = Network({"x": [1, 2], "y": [1, 2], "z": [1, 2]})
    network.predicate(["x", "y"], lambda x, y: x < y)
    why = network.explain(require={"x": 2, "z": 1})
    assert (why.items, why.required) == (("predicate(x, y)",), (("x", 2),))
    network.variable(("w", 0), [])
    assert network.explain().items == (("w", 0),)


def test_compiling_keeps_to_the_limits_of_the_question_that_needs_it():
    network = Network()
    starts = [network.integer(task, (0, 3000)) for task in range(150)]
    network.require(Expression.no_overlap(starts, [7] * 150))
    network.require(Expression.all_different(starts))
    canceled = threading.Event()
    canceled.set()
    for setting, value in [("time_limit", 0), ("memory_limit", 1 << 24), ("cancel", canceled)]:
        with pytest.raises(Stopped) as stop:
            network.solve(**{setting: value})
        assert stop.value.reason == setting
        assert "_problem" not in vars(network)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda it: it.variable("x", [1]), ValueError, "there is a variable 'x' already"),
        (lambda it: it.variable("v", [[]]), TypeError, "the domain of 'v' has []"),
        (lambda it: it.variable("v", range(10**12)), ValueError, "past the limit of 1048576"),
        (lambda it: it.variable("v", [1], costs={2: 1}), ValueError, "2, which is no value of 'v'"),
        (lambda it: it.all_different(["x", "v"]), ValueError, "'v', which is the name of no"),
        (lambda it: it.all_different("xy"), TypeError, "must be a list"),
        (lambda it: it.allowed(["x"], [[1, 2]]), ValueError, "has 2 values, not 1"),
        (lambda it: it.predicate(["x"] * 7, bool), ValueError, "more than 1048576"),
        (lambda it: it.predicate(["x"], 3), TypeError, "must be a function"),
        (lambda it: it.sum(["y"], 1), ValueError, "its value 'red' is not a signed 64-bit"),
        (lambda it: it.sum({"x": 0.5}, 1), ValueError, "the coefficient of 'x' must be a whole"),
        (lambda it: it.sum(["x"], (2, 1)), ValueError, "the lower end is above the upper"),
        (lambda it: it.count(require={"x": 99}), ValueError, "require has ('x', 99)"),
        (lambda it: it.count(require_colors={"x": 1}), TypeError, "not of a Network"),
    ],
)
def test_a_mistake_is_refused_at_once_and_changes_nothing(mistake, error, message):
    network = Network({"x": range(10), "y": ["red"]})
    with pytest.raises(error, match=re.escape(message)):
        mistake(network)
    assert network.count() == 10


@pytest.mark.parametrize("seed", range(30))
def test_operators_mean_what_they_do_on_numbers(seed):
    draw = random.Random(seed)
    operations = [add, sub, mul, floordiv, mod, lt, ge, eq, ne]
    first, second, third = (draw.choice(operations) for _ in range(3))
    number = draw.randint(1, 3)

    def holds(x, y, z):
        return (third(first(x, y), second(number, abs(z - x))) > 0) | (x == -y)

    network = Network({"x": range(-3, 4), "y": [-2, 1, 5]})
    network.require(holds(network["x"], network["y"], network.integer("z", (4, 9))))
    everything = itertools.product(range(-3, 4), [-2, 1, 5], range(4, 10))
    try:
        expected = [values for values in everything if holds(*values)]
    except ZeroDivisionError:
        expected = None
    found = sorted(tuple(solution.values()) for solution in network.solutions())
    assert found == expected or (expected is None and all(holds(*values) for values in found))
    assert network.count(over=["y"]) == len({values[1] for values in found})
    assert network.count(require={"x": 2}) == sum(values[0] == 2 for values in found)
    assert network.count_by_option()["y", 5] == sum(values[1] == 5 for values in found)


def roster():
    network = Network()
    days = [network.variable(f"day {day}", ["day", "night", "off"]) for day in range(5)]
    network.require(Expression.count(days, "night") == 2, "two nights")
    rest = [(0, "day", 0), (0, "off", 0), (0, "night", 1), (1, "night", 1), (1, "off", 0)]
    network.require(Expression.automaton(days, rest, [0]), "rest after nights")
    network.require(days[0] != days[4])
    network.allowed([days[0]], [["day"], ["night"]])
    hours = network.integer("hours")
    network.require(hours == sum(day.lookup({"day": 8, "night": 10, "off": 0}) for day in days))
    network.objective(hours)
    return network


def test_a_network_with_expressions_is_saved_pickled_explained_and_opened(tmp_path):
    network = roster()
    solutions = sorted(tuple(it.values()) for it in network.solutions())
    assert len(solutions) == 12
    network.save(tmp_path / "roster.json")
    for other in (Network.load(tmp_path / "roster.json"), pickle.loads(pickle.dumps(network))):
        assert sorted(tuple(it.values()) for it in other.solutions()) == solutions
        assert (other.minimize().cost, other.maximize().cost) == (20, 36)
    assert network.forced().never == (("day 0", "off"), ("day 4", "night"))
    assert network.forced(require={"day 0": "day"}).always == (("day 0", "day"), ("day 4", "off"))
    assert network.model().count(require=[("day 0", "day")]) == 4
    why = network.explain(require={"day 1": "night", "day 2": "day", "day 3": "off"})
    assert why.items == ("rest after nights",)
    assert why.required == (("day 1", "night"), ("day 2", "day"))


def test_helpers_do_not_multiply_solutions_and_any_model_counts_over_options():
    network = Network({"composite": range(13)})
    a, b = (network.helper(name, (2, 6)) for name in "ab")
    network.require(network["composite"] == a * b)
    assert sorted(it["composite"] for it in network.solutions()) == [4, 6, 8, 9, 10, 12]
    model = Model.from_options({"a": [1], "b": [1], "c": [2], "d": [2]})
    assert model.count(over=["a"]) == 2


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda it: 1 < it["x"] < 3, TypeError, "no truth value"),
        (lambda it: it["y"] == "Red", ValueError, "'Red' is no value of 'y'"),
        (lambda it: it["x"] + 0.5, ValueError, "an operand must be a whole"),
        (lambda it: it.require(Network({"z": [1]})["z"] > 0), ValueError, "'z', which is no"),
        (lambda it: (it.require(it["y"] > 0), it.count()), ValueError, "is used as a number"),
    ],
)
def test_a_misused_expression_is_refused(mistake, error, message):
    with pytest.raises(error, match=re.escape(message)):
        mistake(Network({"x": range(10), "y": ["red"]}))
