"""NumPy's and pandas' objects, and ordinary slips: each gives the right answer or a clear error."""

import io
import json
import math
import re
from pathlib import Path

import numpy
import pandas
import pytest

from quadrille import Colored, Model, Network, Piece, Sudoku, Tiling, Weighted

FRAME = pandas.DataFrame({"x": [1, 0, 1], "y": [0, 1, 1], "cost": [4, 1, 9]})
SORTED = FRAME.sort_values("cost", ascending=False)
NAMED = SORTED.rename(index=dict(enumerate("pqr")))
XY = ["x", "y"]
ROWS = [[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1]]
SHIFTS = {"a": ["x", "nurse"], "b": ["y", "nurse"], "c": ["x"], "d": ["y"]}
CLUES = ((1, 0, 0, 0), (0, 0, 3, 0), (0, 4, 0, 0), (0, 0, 0, 2))
MISSING = [None, "", math.nan, numpy.float32("nan"), pandas.NA, pandas.NaT]


def refused(message):
    return pytest.raises((TypeError, ValueError), match=re.escape(message))


@pytest.mark.parametrize("dtype", [int, float, bool, object, "Int64", "boolean", "category"])
def test_a_frame_has_its_own_labels_and_items(dtype):
    model = Model.from_matrix(NAMED[XY].astype(dtype))
    assert list(model.options.items()) == [("r", ("x", "y")), ("p", ("x",)), ("q", ("y",))]


def test_the_keywords_of_a_frame_go_by_name():
    assert Model.from_matrix(NAMED[XY], bounds=pandas.Series({"y": 2.0})).solve() == ("r", "q")
    model = Model.from_matrix(NAMED[XY].drop("q"), secondary=NAMED.columns[1:2])
    assert model.solve(forbid=NAMED.index[NAMED.cost > 5]) == ("p",)
    assert model.solve(require=pandas.Series(["r"], index=[7])) == ("r",)


@pytest.mark.parametrize("costs", [SORTED.cost, FRAME.cost, SORTED.cost.to_numpy(float), [9, 4, 1]])
def test_costs_follow_a_sorted_frame(costs):
    best = Model.from_matrix(SORTED[XY], costs=costs).minimize()
    assert (best.solution, best.cost) == ((0, 1), 5)


def test_costs_in_a_series_go_by_label_where_that_is_sure():
    options = pandas.Series([["x"], ["y"], XY]).iloc[::-1]
    assert Model.from_options(options, costs=FRAME.cost).costs == {0: 4, 1: 1, 2: 9}
    assert Model.from_matrix(FRAME[XY].values, costs=FRAME.cost).costs == {0: 4, 1: 1, 2: 9}
    assert Model.from_options({"q": XY, "r": XY, "p": XY}, costs=NAMED.cost).costs["q"] == 1


@pytest.mark.parametrize(
    "slip",
    [
        lambda: Model.from_matrix(SORTED[XY].values, costs=SORTED.cost),
        lambda: Model.from_options([XY] * 3, costs=SORTED.cost),
        lambda: Model.from_options([XY] * 3, costs=FRAME.cost[1:]),
        lambda: Model.from_options({2: XY, 0: XY, 1: XY}, costs=FRAME.cost),
        lambda: Model.from_matrix(
            FRAME[XY].set_axis(pandas.Index([2, 0, 1], name="id")), costs=FRAME.cost
        ),
        lambda: Model.from_matrix(ROWS, bounds=SORTED.cost),
        lambda: Network().variable("v", [2, 0, 1], costs=FRAME.cost),
    ],
)
def test_a_series_that_may_be_out_of_step_is_refused(slip):
    with refused("is a Series whose index may not be in step"):
        slip()


@pytest.mark.parametrize("hole", MISSING)
def test_a_missing_value_is_no_item(hole):
    with refused(f"option 1 holds item {hole!r} but that stands for a missing value"):
        Model.from_options([["ant", "bee"], ["cod", hole]])
    for keyword, given in {"primary": [hole], "secondary": [hole], "bounds": {hole: 1}}.items():
        with refused(f"{keyword} has {hole!r}, which stands for a missing value"):
            Model.from_options([["ant"]], **{keyword: given})
    with refused("row 0, column 1 of the matrix is"):
        Model.from_matrix([[1, hole]])
    with refused("missing value"):
        Network({"x": [1]}).allowed(["x"], [[hole]])
    with refused("missing value"):
        Network({"x": pandas.Series([1, hole], dtype=object)})
    assert Sudoku([[digit or hole for digit in row] for row in CLUES]).clues == CLUES


@pytest.mark.parametrize("hole", MISSING[2:])
def test_nan_is_refused_within_an_item_and_as_a_color(hole):
    for entry in (("day", hole), Weighted(hole, 1), Colored(hole, 1), Colored("s", hole)):
        with refused("missing value"):
            Model.from_options([["a", entry]])


@pytest.mark.parametrize("form", [list, numpy.array, pandas.Series, pandas.Index, iter])
@pytest.mark.parametrize("kind", [bool, numpy.bool_, int, float])
def test_a_mask_is_not_read_as_zeros_and_ones(form, kind):
    def mask(*bits):
        return form([kind(bit) for bit in bits])

    for keyword in ("require", "forbid"):
        with refused(f"{keyword} is a mask"):
            Model.from_matrix(ROWS).count(**{keyword: mask(0, 0, 1, 0)})
    with refused("secondary is a mask"):
        Model.from_matrix(ROWS, secondary=mask(0, 0, 1))
    with refused("is a mask"):
        Network(dict.fromkeys(range(3), range(3))).all_different(mask(1, 0, 1))


def test_labels_may_be_zeros_ones_booleans_and_rows_of_an_array():
    assert Model.from_matrix(ROWS).solve(require=numpy.array([0.0, 1.0])) == (0, 1)
    assert Model.from_options({True: ["a"], False: ["a"]}).solve(forbid=[True]) == (False,)
    assert Sudoku(side=4).count(require=numpy.array([[0, 0, 1], [0, 1, 2]])) == 24


def test_numpys_booleans_and_scalars_equal_pythons():
    lamps = Network({lamp: [False, True] for lamp in "pqr"})
    table = numpy.array([[1, 0, 0], [0, 1, 1], [1, 1, 0]]) > 0
    lamps.allowed(list("pqr"), [list(row) for row in table])
    assert lamps.count() == 3
    two = Network({"a": [numpy.False_, numpy.True_], "b": [0, 1]})
    two.all_different(["a", "b"])
    two.sum({"a": numpy.True_}, numpy.array([1, math.inf]))
    assert list(two.solutions(threads=numpy.array(1), time_limit=numpy.float32(99))) == [
        {"a": 1, "b": 0}
    ]
    assert Model.from_options([["a"]] * 4, bounds={"a": numpy.array([1, 2])}).count() == 10


def test_a_predicate_gets_integers_that_do_not_wrap():
    digits = numpy.arange(3, dtype=numpy.uint8)
    network = Network({"a": digits, "b": list(digits)})
    network.predicate(["a", "b"], lambda a, b: a - b < 0)
    assert network.count() == 3


def test_numpys_scalars_are_saved_as_pythons():
    seven = numpy.int64(7)
    Model.from_options({seven: [("row", seven)], ("p", seven): [numpy.str_("a")]}).save("m.json")
    assert json.loads(Path("m.json").read_text())["options"][0]["label"] == 7
    assert Model.load("m.json").options == {7: ("('row', 7)",), "('p', 7)": ("a",)}


@pytest.mark.parametrize(
    "table",
    [
        pandas.DataFrame({"note": ["-"], "b": [2], "a": [1]}),
        pandas.DataFrame({"from": [1], "to": [2]}),
        pandas.DataFrame([[1.0, 2.0]]),
        [{"b": 2, "a": 1}],
        [pandas.Series({"b": 2, "a": 1})],
        numpy.rec.array([(1, 2)]),
        numpy.rec.array([(2, 1)], names="b,a"),
        list(pandas.DataFrame({"b": [2], "a": [1]}).itertuples()),
        numpy.array([[1, 2], [7, 7]]),
    ],
)
def test_each_form_of_a_table(table):
    network = Network({"a": range(3), "b": range(3)})
    network.allowed(pandas.Index(["a", "b"]), table)
    assert list(network.solutions()) == [{"a": 1, "b": 2}]
    assert network.count(require=pandas.Series({"b": 2})) == 1


def test_a_sudoku_may_be_a_frame_or_a_masked_array():
    frame = pandas.read_csv(io.StringIO("1,,,\n,,3,\n,4,,\n,,,2"), header=None)
    for clues in (frame, frame.astype("Int64"), frame.values, numpy.ma.masked_equal(CLUES, 0)):
        assert Sudoku(clues).clues == CLUES
    regions = ["aaab", "cabb", "ccdb", "cddd"]
    jigsaw = Sudoku(regions=pandas.DataFrame(map(list, regions)))
    assert jigsaw.regions == Sudoku(regions=regions).regions


@pytest.mark.parametrize("form", [list, numpy.array, lambda rows: numpy.array(rows, dtype=float)])
@pytest.mark.parametrize(
    "picture",
    [
        [[1, 0], [1, 1]],
        [[1, 1]],
        [[1, 1], [1, 1]],
        [[1, 1, 1, 1]],
        [[1, 0], [1, 1], [0, 1]],
        [[1, 0, 0], [1, 1, 0], [0, 1, 1]],
        [[0, 1, 0], [1, 1, 1], [0, 0, 0]],
    ],
)
def test_a_picture_is_not_read_as_cells(form, picture):
    with refused("piece 'P' may be a picture"):
        Piece("P", form(picture))
    with refused("the board may be a picture"):
        Tiling(form(picture), "dominoes")
    with refused("is a mask"):
        Piece("P", numpy.array(picture) > 0)


@pytest.mark.parametrize(
    "cells",
    [
        [[0, 0], [0, 1], [1, 0]],
        [(1, 0), (1, 1), (0, 1)],
        {(5, 5), (5, 6), (6, 6)},
        numpy.argwhere([[1, 0], [1, 1]]),
        numpy.argwhere([[0, 1], [1, 1]]),
        pandas.MultiIndex.from_tuples([(0, 0), (0, 1), (1, 0)]),
    ],
)
def test_cells_of_zeros_and_ones_are_still_cells(cells):
    assert Tiling(numpy.argwhere(numpy.ones((2, 3))), Piece("L", cells, copies=2)).count() == 2
    for optional in ([(1, 1)], [[1, 1]]):
        assert Tiling([(0, 0), (0, 1), (1, 1)], "dominoes", optional=optional).count() == 1


@pytest.mark.parametrize(
    ("declared", "held"),
    [
        ("Nurse", "nurse"),
        ("night shift ", "nightshift"),
        ("\ufeffid", "id"),
        (1, "1"),
        ("1", 1.0),
        (b"a", "a"),
        (("Day", "1"), ("day", numpy.int64(1))),
        (("day", 1), "('day', 1)"),
        ("2027-01-02", pandas.Timestamp("2027-01-02")),
    ],
)
def test_a_declared_item_under_another_spelling(declared, held):
    for keywords in ({"bounds": {declared: (0, 2)}}, {"secondary": [declared]}):
        with refused(f"no option holds item {declared!r}, but {held!r} is held"):
            Model.from_options([["x", held]], **keywords)
    assert Model.from_options([["x", held]], secondary=[declared, held]).count() == 1
    assert Model.from_options([[declared, held]], bounds={declared: 1}).count() == 1


def test_other_unused_items_are_allowed():
    assert Model.from_options([["1 12", (1, 12), 10]], secondary=["11 2", (11, 2), 1]).count() == 1


def test_a_weight_needs_bounds():
    options = {"a": ["x", Weighted("kg", 600)], "b": ["x", Weighted("kg", 1)]}
    for keywords in ({}, {"primary": ["x", "kg"]}):
        with refused("option 'a' holds item 'kg' with a weight, but the item was given no bounds"):
            Model.from_options(options, **keywords)
    model = Model.from_options(options, bounds={"kg": 1})
    model.save("m.json")
    assert list(model.solutions()) == list(Model.load("m.json").solutions()) == [("b",)]


def test_a_generator_is_not_read_twice():
    model = Model.from_options(SHIFTS)
    forbidden = (label for label in ["a"])
    assert model.count(forbid=forbidden) == 1
    with refused("forbid is a generator that has been used up"):
        model.count(forbid=forbidden)


def pairs():
    return Network({"a": range(3), "b": range(3)})


def painted():
    return Model.from_options({"a": ["x", Colored("s", 1)]})


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: Model.from_matrix(NAMED), "row 'r', column 'cost' of the matrix is 9"),
        (lambda: Model.from_matrix(NAMED[XY].astype("Int64").shift()), "row 'r', column 'x'"),
        (
            lambda: Model.from_matrix(pandas.concat([FRAME[XY]] * 2)),
            "index of the matrix has 0 twice",
        ),
        (lambda: Model.from_matrix(FRAME[["x", "x"]]), "header of the matrix has 'x' twice"),
        (lambda: Model.from_matrix(FRAME[XY], secondary=[1]), "no column 1"),
        (lambda: Model.from_matrix([FRAME.x]), "make the rows a DataFrame"),
        (lambda: Model.from_matrix(FRAME[XY], costs=FRAME[["cost"]]), "not DataFrame"),
        (lambda: Model.from_matrix(NAMED[XY], costs=FRAME.cost[:1]), "costs has 0, which is"),
        (lambda: Model.from_matrix(FRAME[XY], costs=FRAME.cost.shift()), "not nan"),
        (
            lambda: Model.from_matrix(ROWS).count(forbid=pandas.DataFrame(ROWS)),
            "cannot be a DataFrame",
        ),
        (lambda: Model.from_options(FRAME), "options is a table"),
        (lambda: Model.from_options(numpy.eye(2)), "options is a table"),
        (lambda: Model.from_options([numpy.array([True, False])]), "not a row of a matrix"),
        (lambda: Model.from_options({"p": FRAME.loc[0]}), "not a row of a matrix"),
        (lambda: Model.from_options(dict(list(FRAME.groupby("x")))), "not DataFrame"),
        (lambda: Model.from_options({("a",), ("b",)}, costs=[1, 2]), "not a set"),
        (lambda: Model.from_options(SHIFTS, secondary=FRAME.cost > 1), "secondary is a mask"),
        (lambda: Model.from_options([[("up", 1), "x"]], secondary=("up", 1)), "put it in a list"),
        (lambda: painted().count(require_colors={"s": "1"}), "'1' for 's', but no option has"),
        (lambda: painted().count(forbid_colors={"s": 2}), "2 for 's', but no option has"),
        (lambda: painted().minimize(gap=5), "for 5%, give 0.05"),
        (lambda: painted().count(time_limit=numpy.timedelta64(5, "ns")), "must be a number"),
        (lambda: painted().count(seed=pandas.NA), "seed must be a whole number"),
        (lambda: painted().count(require=numpy.array("a")), "require must be a list"),
        (lambda: Model.from_options(NAMED[XY].itertuples()), "use itertuples(index=False)"),
        (lambda: Model.from_options(SHIFTS, secondary={"x": False}), "secondary is a mask"),
        (lambda: pairs().allowed(["a", "b"], numpy.nonzero([[0, 1, 1]])), "use numpy.argwhere"),
        (lambda: pairs().allowed(["a", "b"], [{"B": 1, "A": 2}]), "name them after its variables"),
        (lambda: Tiling(((1, 1, 1), (1, 1, 0)), "dominoes"), "the board may be a picture"),
        (lambda: Network(FRAME), "variables must be a mapping, not DataFrame"),
        (lambda: Network({"a": [1, math.nan]}), "missing value"),
        (lambda: pairs().allowed({"a", "b"}, [[1, 2]]), "must be a sequence, not a set"),
        (lambda: pairs().predicate({"a", "b"}, max), "must be a sequence, not a set"),
        (lambda: pairs().allowed(["a", "b"], [{1, 2}]), "must be a sequence, not a set"),
        (lambda: pairs().allowed(["a", "b"], [["1", "2"]]), "has '1', but the value of 'a' is 1"),
        (lambda: pairs().allowed(["a", "b"], [{"b": 1, "c": 2}]), "name them after its variables"),
        (lambda: Sudoku(numpy.array(CLUES) > 0), "must be a digit, not True"),
        (lambda: Sudoku(set(CLUES)), "must be a sequence, not a set"),
        (lambda: Sudoku(diagonals=pandas.NA), "diagonals must be True or False"),
        (lambda: Sudoku(regions=[[None] * 4] * 4), "missing value"),
        (lambda: Sudoku(cages=[(3, numpy.nonzero([[0, 1, 1]]))]), "use numpy.argwhere"),
        (lambda: Piece("L", ((1, 0), (1, 1))), "may be a picture"),
        (lambda: Piece("L", pandas.DataFrame([[1, 0], [1, 1]])), "not DataFrame"),
        (lambda: Piece("L", [{2, 3}]), "must be a sequence, not a set"),
        (lambda: Tiling([(0, 0), (1, 0)], "dominoes", optional=[[0, 0], [0, 0]]), "a picture"),
    ],
)
def test_a_slip_is_named(slip, message):
    with refused(message):
        slip()
