"""Models from options and from matrices."""

import pickle
import random
import re
from decimal import Decimal

import numpy
import pytest
import scipy.sparse

from quadrille import Colored, Model, Network, Tiling, Weighted

MATRIX = [[1, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 1], [0, 1, 0]]
SOLUTIONS = [(0, 1), (1, 2, 4), (2, 3)]


def test_options_may_be_any_iterables():
    options = iter([{1, 2}, (3,), range(1, 2), (item for item in (2, 3)), numpy.array([2])])
    assert sorted(Model.from_options(options).solutions()) == SOLUTIONS


def test_solutions_have_the_very_labels_that_were_given():
    label = object()
    assert Model.from_options({label: [object()]}).solve()[0] is label


@pytest.mark.parametrize("seed", range(20))
def test_items_are_the_same_just_where_they_are_equal(seed):
    draw = random.Random(seed)
    ends = [0, 1, 2, 2**22, 2**23, 2**24, 2**62, 2**63, 2**64]
    numbers = [sign * end + step for end in ends for sign in (1, -1) for step in (-1, 0)]
    parts = [*draw.sample(numbers, 5), 0, 1, True, 1.0, "ab", "cd", (), (1,)]

    def part():
        chosen = draw.choice(parts)
        return "".join(chosen) if isinstance(chosen, str) and draw.random() < 0.5 else chosen

    def key():
        length = draw.randrange(-1, 7)
        return part() if length < 0 else tuple(part() for _ in range(length))

    options = [(key(),) for _ in range(2000)]
    model = Model.from_options(options)
    assert list(model.options.values()) == options
    assert len(model.bounds) == len(set(options))


@pytest.mark.parametrize("change", [list.pop, lambda options: options.append([3])])
def test_options_that_change_meanwhile_are_refused(change):
    def meddling():
        change(options)
        yield 1

    options = [meddling(), [2]]
    with pytest.raises(ValueError, match="the options changed while they were read"):
        Model.from_options(options)


def test_an_empty_model_has_the_empty_solution():
    assert list(Model.from_options({}).solutions()) == [()]
    assert Model.from_matrix([]).solve() == ()
    assert Model.from_matrix(numpy.zeros((0, 2))).solve() is None


def test_an_empty_solution_is_not_taken_for_none():
    optional = Model.from_options([["a"]], bounds={"a": 0})
    for problem, empty in ((optional, ()), (Network(), {}), (Tiling("?", "dominoes"), ())):
        assert problem.solve()
        assert problem.solve() == pickle.loads(pickle.dumps(problem.solve())) == empty


def test_an_item_that_no_option_holds_counts_only_if_it_is_declared():
    assert Model.from_options([["a"]], secondary=["b"]).count() == 1
    assert Model.from_options([["a"]], primary=["a", "b"]).count() == 0
    assert Model.from_options([["a"]], bounds={"b": 1}).count() == 0


@pytest.mark.parametrize(
    ("bounds", "count"),
    [(2, 6), (2.0, 6), ((1, 2), 10), ([3, None], 5), ((None, 1), 5), (range(3), 11), (0, 1)],
)
def test_each_form_of_bounds(bounds, count):
    assert Model.from_options([["a"]] * 4, bounds={"a": bounds}).count() == count


@pytest.mark.parametrize("costs", [[3, 0], {0: 3}, numpy.array([3.0, 0.0]), (Decimal(3), False)])
def test_each_form_of_costs(costs):
    assert Model.from_options([["a"], ["a"]], costs=costs).costs == {0: 3, 1: 0}


def test_a_model_gives_back_its_parts_to_be_extended():
    options = {"p": ("a", Colored("s", "red")), "q": (Weighted("b", 2), "t")}
    model = Model.from_options(options, secondary=["t"], bounds={"b": (1, None)}, costs={"q": 4})
    assert model.options == options
    assert model.bounds == {"a": (1, 1), "b": (1, None)}
    assert model.secondary == ("t", "s")
    assert repr(model) == "<Model of 4 items and 2 options>"
    larger = Model.from_options(
        {**model.options, "r": ["b"]},
        secondary=model.secondary,
        bounds=model.bounds,
        costs=model.costs,
    )
    assert larger.count_by_cost() == {0: 1, 4: 2}


@pytest.mark.parametrize(
    ("options", "keywords", "error", "message"),
    [
        (3, {}, TypeError, "options must be a list"),
        ({"p": "ab"}, {}, TypeError, "option 'p' must be a list of items"),
        ({"p": {"a": 2}}, {}, TypeError, "Colored and Weighted, not dict"),
        ([["a"], 7], {}, TypeError, "option 1 must be a list of items"),
        ({"p": [["a"]]}, {}, TypeError, "option 'p' holds ['a'], which is not hashable"),
        ({"p": ["a", Colored("s", [])]}, {}, TypeError, "holds [], which is not hashable"),
        ({"p": [1, Weighted(1, 2)]}, {}, ValueError, "option 'p' holds item 1 twice"),
        ({"p": []}, {}, ValueError, "option 'p' holds no primary item"),
        ({"p": ["s"]}, {"secondary": ["s"]}, ValueError, "option 'p' holds no primary item"),
        ([["a"], [Colored("a", 1)]], {}, ValueError, "option 1 holds item 'a' with a color"),
        ([["a", Colored("s", 1)], ["s"]], {}, ValueError, "option 1 holds item 's' with no color"),
        ([[Weighted("s", 2)]], {"secondary": ["s"]}, ValueError, "item 's' with a weight"),
        ([["a", "b"]], {"primary": ["a"]}, ValueError, "item 'b' but it is in neither primary"),
        ([["a"]], {"secondary": "st"}, TypeError, "secondary must be a list"),
        ([["a"]], {"secondary": [[]]}, TypeError, "secondary has [], which is not hashable"),
        ([["a"]], {"primary": ["a"], "secondary": ["a"]}, ValueError, "item 'a' is in secondary"),
        ([["a"]], {"bounds": [1]}, TypeError, "bounds must be a mapping"),
        ([["a"]], {"bounds": {"a": (2, 1)}}, ValueError, "bounds of item 'a' cannot be (2, 1)"),
        ([["a"]], {"bounds": {"a": -1}}, ValueError, "bounds of item 'a' must be at least 0"),
        ([["a"]], {"bounds": {"a": range(0, 5, 2)}}, ValueError, "must have no gaps"),
        ([["a"]], {"bounds": {"a": (1, 2, 3)}}, ValueError, "must be a pair"),
        ({"p": ["a"]}, {"costs": {"q": 1}}, ValueError, "costs has 'q', which is the label of no"),
        ({"p": ["a"]}, {"costs": [1.5]}, ValueError, "cost of option 'p' must be a whole number"),
        ({"p": ["a"]}, {"costs": [float("nan")]}, ValueError, "must be a whole number, not nan"),
        ({"p": ["a"]}, {"costs": [2**63]}, ValueError, "cost of option 'p' must be at most"),
        ({"p": ["a"]}, {"costs": [1, 2]}, ValueError, "there are 1 options, but 2 costs"),
        ({"p": ["a"]}, {"costs": {1}}, TypeError, "not a set"),
    ],
)
def test_a_mistake_is_named_in_the_users_words(options, keywords, error, message):
    with pytest.raises(error, match=re.escape(message)):
        Model.from_options(options, **keywords)


def test_a_weight_is_a_positive_whole_number():
    assert Weighted("kg", numpy.int8(3)) == Weighted("kg", 3)
    for weight in (0, 1.5, 2**64):
        with pytest.raises(ValueError, match="the weight of item 'kg'"):
            Weighted("kg", weight)


def test_an_exception_in_the_users_own_code_comes_through():
    class Touchy:
        def __hash__(self):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        Model.from_options([[Touchy()]])
    with pytest.raises(ZeroDivisionError):
        Model.from_options([(1 // item for item in (1, 0))])


def test_the_constructor_points_to_the_ways_of_making_a_model():
    with pytest.raises(TypeError, match="from_options"):
        Model([[1]])


FORMS = [
    lambda rows: rows,
    lambda rows: (tuple(row) for row in rows),
    lambda rows: [numpy.array(row) for row in rows],
    numpy.array,
    lambda rows: numpy.array(rows, dtype=">f4", order="F"),
    lambda rows: numpy.array(rows, dtype=object),
    lambda rows: numpy.array(rows).repeat(2, axis=1)[:, ::2],
    numpy.ma.array,
    scipy.sparse.csr_array,
    scipy.sparse.csc_matrix,
    lambda rows: scipy.sparse.coo_array(rows).todok(),
]


@pytest.mark.parametrize("form", [*FORMS, lambda rows: numpy.array(rows, dtype=bool)])
def test_each_form_of_a_matrix(form):
    model = Model.from_matrix(form(MATRIX))
    assert sorted(model.solutions()) == SOLUTIONS
    assert model.options == {0: (0, 1), 1: (2,), 2: (0,), 3: (1, 2), 4: (1,)}
    assert Model.from_matrix(form(MATRIX), costs=range(5)).minimize().solution == (0, 1)
    assert list(Model.from_matrix(form([[0, 0], [1, 1]])).solutions()) == [(1,)]


@pytest.mark.parametrize("dtype", ["u1", ">i2", "f2", "f8", "g", "c8", "c16"])
def test_an_array_of_any_kind_of_number(dtype):
    for cells in (MATRIX, numpy.where(MATRIX, 1.0, -0.0)):
        assert sorted(Model.from_matrix(numpy.array(cells, dtype)).solutions()) == SOLUTIONS


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("cell", [2, -1, 256, 0.5, float("nan")])
def test_a_cell_that_is_not_0_or_1_is_named(form, cell):
    with pytest.raises(ValueError, match="row 2, column 1 of the matrix is"):
        Model.from_matrix(form([[1, 0], [0, 0], [1, cell]]))


def test_a_sparse_matrix_means_what_scipy_says_and_is_left_unchanged():
    stored_zero = scipy.sparse.csr_array(([1, 0, 1], [0, 1, 1], [0, 2, 3]))
    assert Model.from_matrix(stored_zero).solve() == (0, 1)
    assert stored_zero.nnz == 3
    with pytest.raises(ValueError, match="row 0, column 0 of the matrix is 2"):
        Model.from_matrix(scipy.sparse.coo_array(([1, 1], ([0, 0], [0, 0]))))


def test_a_sparse_matrix_is_never_made_dense():
    model = Model.from_matrix(scipy.sparse.eye_array(70_000))
    assert repr(model) == "<Model of 70000 items and 70000 options>"


def test_a_matrix_takes_secondary_columns_bounds_and_costs():
    matrix = [MATRIX[0], [0, 0, 0], *MATRIX[2:]]
    model = Model.from_matrix(matrix, secondary=[2], bounds={1: 2}, costs=[1, 10, 100, 0, 5])
    assert [(one.solution, one.cost) for one in model.cheapest(9)] == [
        ((0, 3), 1),
        ((0, 4), 6),
        ((2, 3, 4), 105),
    ]


@pytest.mark.parametrize(
    ("matrix", "keywords", "error", "message"),
    [
        ([[1, 0], [1]], {}, ValueError, "row 1 has 1 cells, but row 0 has 2"),
        ([1, 0], {}, TypeError, "row 0 of the matrix must be a list"),
        ([{0, 1}], {}, TypeError, "row 0 of the matrix must be a sequence, not a set"),
        (numpy.ones(3), {}, ValueError, "two dimensions"),
        (numpy.array([["1"]]), {}, ValueError, "is '1', and not 0 or 1"),
        (numpy.ma.array([[1, 1]], mask=[[0, 1]]), {}, ValueError, "column 1 of the matrix is None"),
        (scipy.sparse.coo_array((1, 2**40)), {}, ValueError, "at most 1073741823 rows"),
        (MATRIX, {"secondary": [3]}, ValueError, "3 columns, and no column 3"),
        (MATRIX, {"secondary": [False, False, True]}, TypeError, "secondary is a mask"),
        (MATRIX, {"secondary": [2]}, ValueError, "option 1 holds no primary item"),
        ([[1], [0]], {"costs": [0, -1]}, ValueError, "option 1 holds no primary item"),
    ],
)
def test_a_bad_matrix(matrix, keywords, error, message):
    with pytest.raises(error, match=message):
        Model.from_matrix(matrix, **keywords)
