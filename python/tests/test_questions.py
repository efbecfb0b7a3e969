"""Every question, against brute force on seeded random models."""

import itertools
import math
import random
from collections import Counter

import pytest

from quadrille import Colored, Model, Weighted

PRIMARY = ["a", ("b", 1), 2, 2.5]
SECONDARY = [frozenset("x"), 0.5]
COLORS = ["red", 0, None]


class Case:
    def __init__(self, seed):
        draw = random.Random(seed)
        self.bounds = {item: draw.choice([(1, 1), (0, 2), (1, None), (2, 3)]) for item in PRIMARY}
        self.options = {}
        for number in range(9):
            held = draw.sample(PRIMARY, draw.randint(1, 2))
            option = [Weighted(item, 2) if draw.random() < 0.2 else item for item in held]
            for item in draw.sample(SECONDARY, draw.randint(0, 1)):
                option.append(draw.choice([item, *(Colored(item, color) for color in COLORS)]))
            self.options["option", number] = option
        self.costs = {label: draw.randint(-5, 9) for label in self.options}
        labels = draw.sample(list(self.options), 2)
        entries = itertools.chain(*self.options.values())
        given = [entry.color for entry in entries if isinstance(entry, Colored)]
        colors = [(draw.choice(SECONDARY), draw.choice(given))] if given else []
        self.settings = {
            "require": labels[: draw.randint(0, 1)],
            "forbid": labels[1 : draw.randint(1, 2)],
            draw.choice(["require_colors", "forbid_colors"]): colors * (draw.random() < 0.3),
            "threads": draw.randint(1, 2),
            "seed": draw.choice([None, seed]),
        }
        self.model = Model.from_options(
            self.options, secondary=SECONDARY, bounds=self.bounds, costs=self.costs
        )
        subsets = (itertools.combinations(self.options, size) for size in range(10))
        self.solutions = sorted(filter(self.solves, itertools.chain(*subsets)))

    def solves(self, labels):
        entries = [entry for label in labels for entry in self.options[label]]
        for item, (lower, upper) in self.bounds.items():
            uses = entries.count(item) + 2 * entries.count(Weighted(item, 2))
            if not lower <= uses <= (upper or math.inf):
                return False
        for item in SECONDARY:
            if entries.count(item) + sum(Colored(item, color) in entries for color in COLORS) > 1:
                return False
        given = self.settings.get
        return (
            set(given("require")) <= set(labels)
            and set(given("forbid")).isdisjoint(labels)
            and all(Colored(*pair) in entries for pair in given("require_colors", []))
            and not any(Colored(*pair) in entries for pair in given("forbid_colors", []))
        )

    def cost(self, solution):
        return sum(self.costs[label] for label in solution)


@pytest.fixture(scope="module")
def cases():
    cases = [Case(seed) for seed in range(60)]
    assert {min(len(case.solutions), 2) for case in cases} == {0, 1, 2}
    return cases


def test_finding_and_listing(cases):
    for case in cases:
        assert sorted(case.model.solutions(**case.settings)) == case.solutions
        assert case.model.solve(**case.settings) in (case.solutions or [None])
        unique = case.model.unique(**case.settings)
        assert bool(unique) == (len(case.solutions) == 1)
        assert len(set(unique.solutions) & set(case.solutions)) == min(len(case.solutions), 2)


def test_counts_and_their_breakdowns(cases):
    for case in cases:
        model = case.model
        uses = Counter(itertools.chain(*case.solutions))
        assert model.count(**case.settings) == len(case.solutions)
        assert model.count_by_option(**case.settings) == {one: uses[one] for one in case.options}
        assert model.count_by_size(**case.settings) == Counter(map(len, case.solutions))
        assert model.count_by_cost(**case.settings) == Counter(map(case.cost, case.solutions))
        assert model.estimate(60, **case.settings).exact == len(case.solutions)


def test_forced(cases):
    for case in cases:
        forced = case.model.forced(**case.settings)
        assert (forced is None) == (not case.solutions)
        if forced:
            uses = Counter(itertools.chain(*case.solutions))
            assert forced.never == tuple(one for one in case.options if not uses[one])
            assert set(forced.always) == {one for one in uses if uses[one] == len(case.solutions)}


def test_minimizing(cases):
    for case in cases:
        costs = sorted(map(case.cost, case.solutions))
        cheapest = case.model.cheapest(3, **case.settings)
        assert [one.cost for one in cheapest] == costs[:3]
        assert all(case.solves(one.solution) and case.cost(one) == one.cost for one in cheapest)
        best = case.model.minimize(**case.settings)
        assert (best and (best.cost, best.bound, best.gap)) == (
            (costs[0], costs[0], 0) if costs else None
        )


def test_an_explanation_has_no_solution_by_itself(cases):
    for case in cases:
        why = case.model.explain(**case.settings)
        assert (why is None) == bool(case.solutions)
        if why:
            kept = {item: ends for item, ends in case.bounds.items() if item in why.items}
            bounds = dict.fromkeys(PRIMARY, (0, None)) | kept
            loose = Model.from_options(case.options, secondary=SECONDARY, bounds=bounds)
            assert loose.count(**case.settings | {"require": why.required}) == 0


def test_an_explanation_is_in_the_users_words():
    shifts = {(cook, day): [cook, day] for cook in "ABC" for day in ("Sat", "Sun")}
    model = Model.from_options(
        shifts, bounds={"Sat": 2, "Sun": (2, None), "A": (0, 2), "B": (0, 1)}
    )
    why = model.explain(forbid=[("C", "Sat")], require=[("B", "Sun")])
    assert why.required == (("B", "Sun"),)
    assert str(why).splitlines() == [
        "these cannot all be met:",
        "  Sat: exactly 2",
        "  B: at most 1",
        "  option ('B', 'Sun'): required",
    ]


def test_a_certificate_can_be_checked():
    pigeons = {(bird, hole): [bird, hole] for bird in "abc" for hole in (1, 2)}
    proof = Model.from_options(pigeons).explain().certificate
    scores = [sum(proof.points.get(item, 0) for item in items) for items in pigeons.values()]
    assert proof.needed == sum(proof.points.values())
    assert (proof.exceptions, proof.available) == ((), 0)
    if proof.modulus:
        assert proof.needed % proof.modulus != 0 == max(score % proof.modulus for score in scores)
    else:
        assert proof.needed > 0 >= max(scores)


def test_samples_are_uniform_and_follow_the_seed(queens):
    model = queens(6)
    draws = Counter(model.sample(4000, seed=1))
    assert set(draws) == set(model.solutions())
    assert all(850 < times < 1150 for times in draws.values())
    assert model.sample(30, seed=2) == model.sample(30, seed=2) != model.sample(30, seed=3)
    assert model.sample(30) != model.sample(30)
    assert model.sample(0) == queens(3).sample(5) == []


def test_a_seed_varies_the_first_solution(queens):
    model = queens(8)
    assert len({model.solve(seed=seed) for seed in range(10)}) > 1


def test_a_count_may_have_more_digits_than_python_will_parse():
    assert Model.from_options([[item] for item in range(70)] * 2).count() == 2**70
    model = Model.from_options([["any"]] * 14_500, bounds={"any": (0, None)})
    assert model.count() == 2**14_500


def test_listing_is_lazy(endless):
    first = list(itertools.islice(endless.solutions(), 3))
    assert len(set(first)) == 3


def test_a_listing_outlives_its_model_and_spans_many_batches():
    solutions = Model.from_options([[item] for item in range(13)] * 2).solutions(threads=2)
    assert len(set(solutions)) == 2**13


def test_an_estimate_of_a_count_out_of_reach(endless):
    estimate = endless.estimate(0.1)
    assert estimate.exact is None
    assert estimate.seconds > 0
    assert estimate.solutions == pytest.approx(10**estimate.log10)


def test_a_gap_ends_minimizing_early(queens):
    best = queens(12).minimize(gap=0.9)
    assert best.bound <= best.cost
    assert best.gap <= 0.9


def test_huge_arguments_take_no_room(queens):
    assert len(queens(6).cheapest(2**63, time_limit=math.inf, memory_limit=2**63)) == 4


def test_a_total_cost_past_64_bits_is_an_error():
    with pytest.raises(OverflowError):
        Model.from_options([[1], [2]], costs=[2**62, 2**62]).minimize()


def test_distinct_solutions():
    seatings = {(guest, seat): [guest, seat] for guest in "abcd" for seat in range(4)}
    model = Model.from_options(seatings)
    turn = {(guest, seat): (guest, (seat + 1) % 4) for guest, seat in seatings}
    swap = {(guest, seat): (guest, 2 - seat) for guest, seat in seatings if seat in (0, 2)}
    assert model.count_distinct() == len(list(model.distinct_solutions())) == 1
    assert model.count_distinct(symmetries=[]) == 24
    assert model.count_distinct(symmetries=[turn.get]) == 6
    assert len(set(model.distinct_solutions(symmetries=[turn, swap]))) == 3
    with pytest.raises(ValueError, match="no renaming"):
        model.count_distinct(symmetries=[{("a", 0): ("a", 1), ("a", 1): ("a", 0)}])
    with pytest.raises(ValueError, match=r"symmetries\[0\] has 7, which is the label of no"):
        model.count_distinct(symmetries=[lambda _: 7])


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"thread": 2}, TypeError, "unexpected keyword argument 'thread'"),
        ({"threads": -1}, ValueError, "threads must be at least 0"),
        ({"threads": "2"}, TypeError, "threads must be a whole number"),
        ({"seed": 2**64}, ValueError, "seed must be at most"),
        ({"time_limit": math.nan}, ValueError, "time_limit must be zero or more"),
        ({"time_limit": "1"}, TypeError, "time_limit must be a number"),
        ({"require": [(9, 9)]}, ValueError, r"require has \(9, 9\), which is the label of no"),
        ({"forbid": [[0, 0]]}, TypeError, r"forbid has \[0, 0\], which is not hashable"),
        ({"require": "ab"}, TypeError, "require must be a list"),
        ({"require_colors": {("row", 0): 1}}, ValueError, "which is no secondary item"),
        ({"forbid_colors": {"nowhere": 1}}, ValueError, "'nowhere', which is no secondary item"),
        ({"cancel": True}, TypeError, "cancel must be a threading.Event"),
        ({"progress": True}, TypeError, "progress must be a function"),
    ],
)
def test_a_bad_setting_is_refused_at_the_call(queens, settings, error, message):
    for question in (queens(4).count, queens(4).solutions):
        with pytest.raises(error, match=message):
            question(**settings)


def test_generated_clues_leave_one_solution() -> None:
    cells = [(row, column) for row in range(4) for column in range(4)]
    model = Model.from_options(
        {
            (*cell, d): [cell, ("r", cell[0], d), ("c", cell[1], d)]
            for cell in cells
            for d in range(4)
        }
    )
    pairs = zip(cells, reversed(cells), strict=True)
    places = [[(*cell, d) for cell in pair for d in range(4)] for pair in pairs]
    puzzle = model.generate(places[:8], seed=3)
    assert puzzle is not None
    assert model.unique(require=puzzle.clues).solutions == (puzzle.solution,)
    assert {(3 - r, 3 - c) for r, c, _ in puzzle.clues} == {(r, c) for r, c, _ in puzzle.clues}
    with pytest.raises(ValueError, match="several solutions"):
        model.generate(places[:1])


def test_unique_and_forced_up_to_symmetry() -> None:
    model = Model.from_options({(guest, seat): [guest, seat] for guest in "ab" for seat in (1, 2)})
    assert not model.unique()
    assert model.unique(distinct=True)
    forced = model.forced(distinct=True)
    assert forced is not None
    assert len(forced.always) == 2
