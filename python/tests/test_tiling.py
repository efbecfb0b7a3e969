"""The tiling kit."""

import dataclasses
import itertools
import pickle
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from quadrille import Piece, Placement, Tiling

ANY = (0, None)
HEX_RING = [(-1, 0), (-1, 1), (0, 1), (1, 0), (1, -1), (0, -1), (0, 0)]
ARCH = Piece("arch", [(0, 0), (0, 1), (1, 1)], copies=2, lattice="hex")
ELL = Piece("ell", "#.\n#.\n##", copies=2)


@pytest.mark.parametrize(
    ("board", "pieces", "keywords", "count"),
    [
        ((4, 4), "dominoes", {}, 36),
        ("4x4", ["dominoes"], {"wrap": "torus"}, 272),
        ("2x2x2", "dicubes", {}, 9),
        (itertools.product(range(2), repeat=3), "dominoes", {}, 9),
        ("\n    ###\n    #.#\n    ###\n", "dominoes", {}, 2),
        ("###?", Piece("bar", "###"), {}, 1),
        ((2, 2), Piece("domino", "##", copies=2), {"rotate": False}, 1),
        ((2, 4), ELL, {}, 2),
        ((2, 4), ELL, {"flip": False}, 1),
        ((2, 4), dataclasses.replace(ELL, flip=True), {"flip": False}, 2),
        ((2, 4), Piece.built_in("tetrominoes", copies=ANY), {}, 4),
        ((4, 4), "dominoes", {"placed": [("D", [(0, 0), (0, 1)])]}, 18),
        ((2, 3), "dihexes", {}, 3),
        ((1, 3), "diamonds", {}, 1),
        ("^v", Piece("diamond", "^v"), {"lattice": "triangle"}, 1),
        (HEX_RING, ARCH, {"optional": [(0, 0)]}, 3),
        ("bbww", Piece("checked", "bw", copies=2), {"colors": "bw"}, 0),
        ("bwwb", Piece("checked", "bw", copies=2), {"colors": "bw"}, 1),
        ({(0, 0): "b", (0, 1): "b"}, Piece("checked", {(0, 0): "b", (0, 1): "w"}), {}, 0),
    ],
)
def test_counts_and_pickles(board, pieces, keywords, count):
    tiling = Tiling(board, pieces, **keywords)
    assert tiling.count() == len(set(tiling.solutions())) == count
    assert pickle.loads(pickle.dumps(tiling)).count() == count


def test_placements_have_the_users_coordinates_and_no_gaps():
    tiling = Tiling(HEX_RING, ARCH, optional=[(0, 0)])
    for layout in tiling.solutions():
        assert sorted(cell for _, cells in layout for cell in cells) == sorted(HEX_RING[:6])
    assert tiling.count_by_size() == {2: 3}
    assert Tiling("1x1x2", "dominoes").solve() == (Placement("D", ((0, 0, 0), (0, 0, 1))),)


def test_assumptions_and_costs():
    pieces = [Piece("long", "##", copies=ANY, cost=3), Piece("short", "#", copies=ANY, cost=2)]
    tiling = Tiling((1, 4), pieces)
    assert tiling.count_by_cost() == {6: 1, 7: 3, 8: 1}
    assert tiling.minimize(require=[("long", {(0, 2), (0, 1)})]).cost == 7
    assert tiling.count(forbid=tiling.minimize().solution) == 2
    with pytest.raises(ValueError, match="label of no option"):
        tiling.count(require=[("long", [(0, 0), (0, 2)])])


def test_an_explanation_names_cells():
    assert Tiling("###.#", "dominoes").explain().items in [("r0c4",), ("r0c0", "r0c2")]


def test_distinct_tilings():
    tiling = Tiling((4, 4), "dominoes")
    for reflections, count in ((True, 9), (False, 12)):
        assert tiling.count_distinct(reflections=reflections, threads=2) == count
        assert len(set(tiling.distinct_solutions(reflections=reflections))) == count
    with pytest.raises(TypeError, match="placed"):
        tiling.count_distinct(require=tiling.solve())


def test_built_in_sets():
    assert "".join(sorted(piece.name for piece in Piece.built_in("pentominoes"))) == "FILNPTUVWXYZ"
    assert {piece.flip for piece in Piece.built_in("one-sided-tetrominoes")} == {False}
    assert len(Tiling("3x3x3", "soma").solve()) == 7


def test_a_file():
    Path("ring.tiling").write_text("board\n###\n#.#\n###\npieces dominoes\n", encoding="utf-16")
    tiling = Tiling.load("ring.tiling")
    Path("ring.tiling").write_text("board 2x2\nnonsense\n")
    assert pickle.loads(pickle.dumps(tiling)).count() == 2
    with pytest.raises(ValueError, match=r"ring\.tiling: line 2"):
        Tiling.load("ring.tiling")


def test_pictures_keep_names_as_text():
    name = "<b>&"
    tiling = Tiling((1, 3), [Piece(name, "##"), Piece("Z", "#")], placed=[("Z", [(0, 0)])])
    layout = tiling.solve()
    assert re.fullmatch(r"(\w) (?!\1)(\w) \2", str(layout))
    for drawn, names in ((tiling, {"Z"}), (layout, {"Z", name})):
        text = " ".join(ElementTree.fromstring(drawn._repr_svg_()).itertext())
        assert {one for one in ("Z", name) if one in text} == names


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Tiling((2, 2), "dominos"), ValueError, "dominos"),
        (lambda: Tiling((2, 2), [3]), TypeError, "pieces has 3, which is neither"),
        (lambda: Tiling((2, 2), []), ValueError, "piece"),
        (lambda: Tiling((2, 0), "dominoes"), ValueError, "a side of the board must be at least 1"),
        (lambda: Tiling((10**6, 10**6), "dominoes"), ValueError, "the board: "),
        (lambda: Tiling("#!", "dominoes"), ValueError, "the board: "),
        (lambda: Tiling([(0,)], "dominoes"), ValueError, "two or three coordinates"),
        (lambda: Tiling([(0, 2**40)], "dominoes"), ValueError, "a coordinate of the board"),
        (lambda: Tiling({(0, 0): "red"}, "dominoes"), ValueError, "one character, not 'red'"),
        (lambda: Tiling("##", Piece("odd", "#!")), ValueError, "piece 'odd': "),
        (lambda: Tiling("##", ["dominoes", ARCH]), ValueError, "'arch' is on the hex lattice"),
        (lambda: Tiling("##", "dominoes", lattice="round"), ValueError, "lattice must be one of"),
        (lambda: Tiling("##", "dominoes", wrap=True), ValueError, "wrap must be"),
        (lambda: Tiling("##", "dominoes", optional=[(0, 0)]), ValueError, "draw them as ?"),
        (lambda: Tiling([(0, 0)], "dominoes", optional=[(1, 1)]), ValueError, "no cell of the"),
        (lambda: Tiling("##", "dominoes", placed=[("Q", [(0, 0)])]), ValueError, "Q"),
        (lambda: Piece("odd", "#", copies=(2, 1)), ValueError, "the copies of piece 'odd'"),
        (lambda: Piece(1, "#"), TypeError, "a piece's name must be a string"),
        (lambda: Tiling("#", [Piece("A", "#")] * 2).count_by_option(), ValueError, "two options"),
    ],
)
def test_a_mistake(make, error, message):
    with pytest.raises(error, match=re.escape(message)):
        make()
