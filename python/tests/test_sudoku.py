"""The Sudoku kit."""

import itertools
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest

from quadrille import Stopped, Sudoku

CLUES = ((1, 0, 0, 0), (0, 0, 3, 0), (0, 4, 0, 0), (0, 0, 0, 2))
SOLVED = ((1, 3, 2, 4), (4, 2, 3, 1), (2, 4, 1, 3), (3, 1, 4, 2))
LINE = "1.....3..4.....2"


def all_differ(*digits):
    return len(set(digits)) == len(digits)


def never_alike(grid, steps):
    cells = itertools.product(range(4), repeat=2)
    pairs = ((r, c, r + down, c + right) for r, c in cells for down, right in steps)
    return all(grid[r][c] != grid[s][d] for r, c, s, d in pairs if s < 4 and 0 <= d < 4)


@pytest.mark.parametrize(
    "clues",
    [
        CLUES,
        numpy.array(CLUES, dtype=float),
        [[digit or None for digit in row] for row in CLUES],
        LINE,
        "1 . . .\r\n. . 3 .\r\n. 4 . .\r\n. . . 2\r\n",
    ],
)
def test_each_form_of_clues(clues):
    puzzle = Sudoku(clues)
    assert (puzzle.side, puzzle.clues) == (4, CLUES)
    assert puzzle.unique().solutions == (SOLVED,)


@pytest.mark.parametrize(
    ("rules", "holds"),
    [
        ({"cages": [(5, [(0, 0), (1, 1)])]}, lambda g: g[0][0] + g[1][1] == 5),
        ({"windows": True}, lambda g: all_differ(*g[1][1:3], *g[2][1:3])),
        ({"anti_knight": True}, lambda g: never_alike(g, [(1, 2), (1, -2), (2, 1), (2, -1)])),
        ({"anti_king": True}, lambda g: never_alike(g, [(1, 1), (1, -1)])),
        (
            {"diagonals": True},
            lambda g: all(all_differ(*(h[i][i] for i in range(4))) for h in (g, g[::-1])),
        ),
    ],
)
def test_each_rule_against_the_plain_grids(rules, holds):
    grids = list(Sudoku(side=4).solutions())
    assert len(grids) == 288
    assert set(Sudoku(side=4, **rules).solutions()) == set(filter(holds, grids))


def test_boxes_and_regions_give_the_side():
    assert Sudoku().side == 9
    assert Sudoku(boxes=(1, 4)).count() == 576
    assert Sudoku("12345" + "." * 20, boxes=(1, 5)).count() == 1344
    jigsaw = Sudoku(regions=["aaab", "cabb", "ccdb", "cddd"])
    assert jigsaw.regions == ((0, 0, 0, 1), (2, 0, 1, 1), (2, 2, 3, 1), (2, 3, 3, 3))
    assert all(all_differ(*g[0][:3], g[1][1]) for g in jigsaw.sample(20))


def test_labels_are_row_column_and_digit():
    puzzle = Sudoku(CLUES)
    solved = {(r, c, SOLVED[r][c]) for r in range(4) for c in range(4)}
    assert set(puzzle.forced().always) == solved
    assert Sudoku(side=4).solve(require=solved) == SOLVED
    assert Sudoku(side=4).count_by_option()[3, 2, 4] == 72
    assert Sudoku(side=4).count_distinct() == 2


def test_an_explanation_gives_the_clues_that_clash():
    why = Sudoku("1..1..3..4......").explain()
    assert (why.items, why.required) == ((), ((0, 0, 1), (0, 3, 1)))


@pytest.mark.parametrize("design", [{}, {"jigsaw": True}, {"killer": 3}])
def test_a_generated_puzzle_is_unique_repeatable_and_can_be_stored(design):
    rules = Sudoku(side=6)
    puzzle = rules.generate(seed=5, **design)
    assert puzzle.unique()
    assert bool(puzzle.cages) == ("killer" in design)
    assert (puzzle.regions != rules.regions) == ("jigsaw" in design)
    puzzle.save("puzzle.txt")
    (loaded,) = Sudoku.load("puzzle.txt")
    rebuilt = Sudoku(puzzle.clues, regions=puzzle.regions, cages=puzzle.cages)
    text = Sudoku(Path("puzzle.txt").read_text())
    unpickled = pickle.loads(pickle.dumps(puzzle))
    for copy in (rules.generate(seed=5, **design), loaded, rebuilt, text, unpickled):
        assert str(copy) == str(puzzle)
        assert copy.unique().solutions == (puzzle.solve(),)


def test_generating_can_fail():
    with pytest.raises(Stopped, match="time limit"):
        Sudoku().generate(time_limit=0)
    with pytest.raises(ValueError, match="no grid at all"):
        Sudoku(side=4, anti_king=True).generate()


def test_a_file_has_many_puzzles_and_names_a_bad_line():
    Path("puzzles.txt").write_text(f"{LINE}\n{'.' * 80}5\n")
    assert [puzzle.side for puzzle in Sudoku.load("puzzles.txt")] == [4, 9]
    Path("puzzles.txt").write_text("w.....y..z.....x")
    assert Sudoku.load("puzzles.txt", alphabet="wxyz")[0].clues == CLUES
    Path("puzzles.txt").write_text(f"{'.' * 81}\n{'.' * 80}\n")
    with pytest.raises(ValueError, match=r"puzzles\.txt: line 2"):
        Sudoku.load("puzzles.txt")


def test_pencil_marks_restrict_a_puzzle_and_its_pickle():
    puzzle = Sudoku("12......." + "123456789" * 80)
    for copy in (puzzle, pickle.loads(pickle.dumps(puzzle))):
        assert copy.solve(require=[(0, 0, 3)]) is None
        assert copy.solve(forbid=[(0, 0, 1)])[0][0] == 2
    with pytest.raises(ValueError, match="pencil marks"):
        puzzle.save("puzzle.txt")


def test_puzzles_and_solutions_are_drawn():
    puzzle = Sudoku(CLUES)
    for drawn, digits in ((puzzle, "1342"), (puzzle.solve(), "1324423124133142")):
        assert re.sub(r"\D", "", str(drawn)) == digits
        picture = ElementTree.fromstring(drawn._repr_svg_())
        assert sorted("".join(picture.itertext()).split()) == sorted(digits)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"clues": [[0] * 4] * 3}, ValueError, "the number of rows of clues must be at least 4"),
        ({"clues": [*CLUES[:3], [0]]}, ValueError, "row 3 of clues has 1 cells, not 4"),
        ({"clues": [*CLUES[:3], [0, 0, 5, 0]]}, ValueError, "clue at (3, 2) must be at most 4"),
        ({"clues": 9}, TypeError, "clues must be a list"),
        ({"clues": CLUES, "side": 9}, ValueError, "the clues have 4 rows, but the rules have 9"),
        ({"clues": f"{'.' * 81}\n" * 2}, ValueError, "the text has 2 puzzles"),
        ({"clues": "quadrille-sudoku 1\nsize 4", "windows": True}, ValueError, "of its own"),
        ({"side": 10**9}, ValueError, "side must be at most 25"),
        ({"side": 7}, ValueError, "7"),
        ({"side": 4, "boxes": (2**63, 2)}, ValueError, "does not have 4 cells"),
        ({"regions": ["aaaa"] * 4}, ValueError, "region 'a' has 16 cells, not 4"),
        ({"regions": ["abcd"] * 4, "boxes": (2, 2)}, ValueError, "not both"),
        ({"cages": [(3, [(0, 9)])]}, ValueError, "cage"),
        ({"cages": [(3, [(0, -1)])]}, ValueError, "a cell of the cage of sum 3 must be at least 0"),
        ({"diagonals": "no"}, TypeError, "diagonals must be True or False"),
    ],
)
def test_a_mistake(keywords, error, message):
    with pytest.raises(error, match=re.escape(message)):
        Sudoku(**keywords)


def test_markings_are_stated_generated_saved_and_given_as_variables(tmp_path):
    row = [(1, column) for column in range(4)]
    markings = [("sum", 7, [(0, 1), (1, 1), (1, 2)]), "rising-diagonal", ("skyscraper", 2, row)]
    assert Sudoku(side=4, markings=markings[:1]).count() == 60
    puzzle = Sudoku(side=4, markings=[*markings, ("odd", [(3, 3)]), ("greater", [(2, 0), (2, 1)])])
    grids = list(puzzle.solutions())
    assert grids
    assert puzzle.variables().count() == len(grids) == pickle.loads(pickle.dumps(puzzle)).count()
    assert puzzle.candidates()[2][1] == tuple(sorted({grid[2][1] for grid in grids}))
    assert Sudoku("11..............").candidates() is None
    made = Sudoku(side=6).generate(seed=1, markings={"thermo": 2}, symmetric=True)
    made.save(tmp_path / "made.sudoku")
    assert str(made).count("thermo") == 2
    assert Sudoku.load(tmp_path / "made.sudoku")[0].count() == 1
    with pytest.raises(ValueError, match="`thermo` takes two cells or more"):
        Sudoku(markings=[("thermo", [(0, 0)])])
    with pytest.raises(ValueError, match='"fog" is none of the rules'):
        Sudoku().generate(markings={"fog": 1})


def test_a_drawing_of_fpuzzles_is_skipped_only_if_asked(tmp_path):
    path = tmp_path / "puzzle.json"
    grid = ", ".join(["[{}, {}, {}, {}]"] * 4)
    path.write_text(f'{{"size": 4, "grid": [{grid}], "circle": [{{"cells": ["R1C1"]}}]}}')
    with pytest.raises(ValueError, match="give skip_drawings=True"):
        Sudoku.load(path)
    assert Sudoku.load(path, skip_drawings=True)[0].count() == 288
