"""Model files and pickles."""

import copy
import json
import pickle
import re
from pathlib import Path

import numpy
import pytest
import scipy.io
import scipy.sparse

from quadrille import Colored, Model, Network, Piece, Stopped, Sudoku, Tiling, Weighted

FIXTURE = Path(__file__).with_name("version-1.pickle")


def rich_model():
    return Model.from_options(
        {
            "early": ["desk", Colored("van", "north")],
            "late": ["phone", Colored("van", "north")],
            "long": [Weighted("phone", 2), Colored("van", "south")],
            "home": ["desk"],
        },
        bounds={"phone": (1, None)},
        costs={"early": 40, "home": -3},
    )


def parts(model):
    return dict(model.options), dict(model.bounds), model.secondary, dict(model.costs)


def loaded(name, text, **keywords):
    Path(name).write_text(text, encoding="utf-8")
    return Model.load(name, **keywords)


def test_json_keeps_all_of_a_model_of_strings():
    rich_model().save(Path("model.json"))
    assert parts(Model.load(Path("model.json"))) == parts(rich_model())


def test_dlx_keeps_all_but_the_labels():
    rich_model().save("model.DLX")
    model = Model.load("model.DLX")
    assert model.options == dict(enumerate(rich_model().options.values()))
    assert model.count_by_cost() == rich_model().count_by_cost()


@pytest.mark.parametrize("format", ["dlx", "strict-dlx", "json", "csv"])
def test_any_values_can_be_saved_and_stay_apart(format):
    items = [1, "1", "1#2", ("a b", "|:"), 2.5, "é\n"]
    options = [[item] for item in items] + [items[:2], items[2:]]
    Model.from_options(options).save("model", format=format)
    model = Model.load("model", row_labels=True if format == "csv" else None)
    solutions = [tuple(map(int, solution)) for solution in model.solutions()]
    assert sorted(solutions) == sorted(Model.from_options(options).solutions())


def test_colors_and_labels_that_print_alike_stay_apart():
    options = {7: ["a", Colored("s", 1)], (7,): ["b", Colored("s", "1")], "(7,)": ["b"]}
    Model.from_options(options).save("model.json")
    assert list(Model.load("model.json").solutions()) == [(7, "(7,)")]


@pytest.mark.parametrize("format", ["dlx", "json"])
def test_names_that_look_alike_and_were_accepted_can_be_saved(format):
    options = [["a", "A", Colored("s", 1)], ["b", Colored("s", 2)], ["b", "t"]]
    Model.from_options(options, secondary=["t", "T"]).save("model", format=format)
    assert list(Model.load("model").solutions()) == [(0, 2)]


def test_files_for_other_solvers():
    rich_model().save("model.lp")
    assert "40 x0" in Path("model.lp").read_text()
    Model.from_options([["a"], ["a"]]).save("model.cnf")
    assert "p cnf 2 2" in Path("model.cnf").read_text()


def test_a_refused_save_leaves_the_old_file():
    Path("model.csv").write_text("old")
    with pytest.raises(ValueError, match=r"model\.csv: .*cannot"):
        rich_model().save("model.csv")
    assert Path("model.csv").read_text() == "old"
    with pytest.raises(ValueError, match="give a format, one of dlx"):
        rich_model().save("model.txt")
    with pytest.raises(ValueError, match="format must be one of"):
        rich_model().save("model.dlx", format="xml")


@pytest.mark.parametrize(
    ("name", "text", "keywords", "solutions"),
    [
        ("m", "\ufeffa b\r\na\r\nb\r\na b\r\n", {}, [(0, 1), (2,)]),
        ("m", "< a b >\na; b; a b;", {}, [(0, 1), (2,)]),
        ("m.json", '[["a"], ["b"], ["a", "b"]]', {}, [(0, 1), (2,)]),
        ("m", "[[1, 0], [0, 1]]", {"format": "sets"}, [(0,), (1,)]),
        ("m.csv", "1,0\n1,1\n", {"secondary": [1]}, [(0,), (1,)]),
        ("m.csv", "0,1\n1,1\n", {"header": True}, [(0,)]),
        ("m.csv", "id;a;b\np;1;0\nq;0;1\n", {"row_labels": True}, [("p", "q")]),
        ("m.spp", "2 2\n5 1 1\n6 1 2\n", {}, [("column 1", "column 2")]),
        ("m.scp", "1 1\n5\n1 1\n", {}, [("column 1",)]),
        ("m.tiling", "board 1x2\npieces dominoes\n", {}, [("D r0c0 r0c1",)]),
        ("m.json", '{"version":1, "variables": [{"name": "x", "values": [3]}]}', {}, [("x = 3",)]),
    ],
)
def test_each_format_is_read(name, text, keywords, solutions):
    assert sorted(loaded(name, text, **keywords).solutions()) == solutions


def test_the_files_of_numpy_and_scipy_are_read():
    numpy.save("m.npy", numpy.eye(2))
    scipy.io.mmwrite("m.mtx", scipy.sparse.eye_array(2))
    assert Model.load("m.npy").solve() == Model.load("m.mtx").solve() == (0, 1)


def test_an_option_that_is_left_out_keeps_its_position():
    with pytest.warns(UserWarning, match=r"m\.dlx: line 2: option 0 has no primary item"):
        assert loaded("m.dlx", "a | s\ns\na\n").solve() == (1,)


@pytest.mark.parametrize(
    ("labels", "expected"), [(["p", "p", "q"], [0, 1, "q"]), (["p", "p", 0], [0, 1, 2])]
)
def test_options_that_share_a_label_all_stay(labels, expected):
    options = [{"items": ["a"], "label": label} for label in labels]
    with pytest.warns(UserWarning, match="several options have the label 'p'"):
        model = loaded("m.json", json.dumps({"version": 1, "primary": ["a"], "options": options}))
    assert list(model.options) == expected


def test_a_fault_names_the_file_the_line_and_our_own_keyword():
    with pytest.raises(ValueError, match=re.escape("m.dlx: line 3")):
        loaded("m.dlx", "a b\na\nc\n")
    with pytest.raises(ValueError, match="row_labels=True"):
        loaded("m.csv", "a,b\nx,1\n,1\n")
    with pytest.raises(ValueError, match="format must be one of"):
        loaded("m", "", format="xml")


@pytest.mark.parametrize("load", [Model.load, Sudoku.load, Tiling.load])
def test_a_file_that_cannot_be_read_is_an_os_error(load):
    with pytest.raises(FileNotFoundError) as error:
        load("nowhere.tiling")
    assert error.value.filename == "nowhere.tiling"
    with pytest.raises(OSError, match=r"directory|denied"):
        load(".")


def problems():
    """Those of the fixture, which has each with a solution."""
    network = Network({"x": [1, 2, 3], ("y",): ["a", 2]})
    network.variable("z", [1, 2], costs={2: 5})
    network.all_different(["x", ("y",)])
    network.allowed([("y",)], [["a"]])
    network.predicate(["x", "z"], lambda x, z: x > z)
    network.sum({"x": 1, "z": 2}, (5, None))
    sudoku = Sudoku(side=4, cages=[(3, [(0, 0), (0, 1)])], diagonals=True)
    tiling = Tiling((2, 3), Piece("domino", "##", copies=3))
    return [rich_model(), network, sudoku, tiling]


def same_solutions(first, second):
    return sorted(map(repr, first.solutions())) == sorted(map(repr, second.solutions()))


@pytest.mark.parametrize("clone", [lambda one: pickle.loads(pickle.dumps(one)), copy.deepcopy])
def test_problems_and_answers_can_be_pickled(clone):
    assert parts(clone(rich_model())) == parts(rich_model())
    for problem in problems():
        assert same_solutions(clone(problem), problem)
        for answer in (problem.solve(), problem.minimize(), problem.unique(), problem.forced()):
            assert clone(answer) == answer
            assert str(clone(answer)) == str(answer)


def test_the_pickles_of_version_1_still_open():
    stored = pickle.loads(FIXTURE.read_bytes())
    assert parts(stored[0][0]) == parts(rich_model())
    for (old, solution), new in zip(stored, problems(), strict=True):
        assert same_solutions(old, new)
        assert str(solution) in map(str, new.solutions())


def test_a_pickle_of_what_would_be_refused_today_still_opens():
    # A weight with no bounds, missing values as items, as colors and in a table, an item under two
    # spellings, and a piece that may be a picture.
    stored, piece = pickle.loads(FIXTURE.with_name("version-1-slips.pickle").read_bytes())
    for problems in (stored, pickle.loads(pickle.dumps(stored))):
        assert [problem.count() for problem in problems] == [1, 2, 2, 0, 1, 3]
    assert stored[0].options["a"] == ("x", Weighted("kg", 600))
    assert Tiling((2, 3), piece).count() == 3


def test_a_pickled_tiling_file_with_lines_in_windows_1252_still_opens():
    tiling, layout = pickle.loads(FIXTURE.with_name("version-1-windows-1252.pickle").read_bytes())
    assert {name for name, _ in tiling.solve()} == {"é", "€é"}
    assert str(layout) in map(str, tiling.solutions())


def test_a_pickled_tiling_whose_art_is_refused_today_still_opens():
    tilings = pickle.loads(FIXTURE.with_name("version-1-art.pickle").read_bytes())
    assert [tiling.count() for tiling in tilings] == [5, 5, 1]
    with pytest.raises(ValueError, match="2 blocks of 2 rows"):
        Tiling("##\n##\n\n##\n##", "dominoes")


def test_a_pickle_names_no_private_module():
    answers = [(problem.solve(), problem.minimize(), problem.forced()) for problem in problems()]
    assert not re.search(rb"quadrille\._", pickle.dumps((problems(), answers, Stopped("cancel"))))


def test_a_pickle_of_a_later_version_is_refused():
    with pytest.raises(ValueError, match="version 3, and needs a later quadrille"):
        Model.__new__(Model).__setstate__((3,))
