"""Built-in rules, and the models of a graph."""

import itertools
import json
import pickle
import random
import re
from pathlib import Path

import numpy
import pandas
import pytest

from quadrille import Connected, Forest, Graph, Model, Sequence, SimplePath, SingleLoop, Tree

STORED = Path(__file__).resolve().parents[2] / "tests/fixtures/model-v3.json"
ROADS = {f"{a}{b}": ((a, 0), (b, 0)) for a, b in itertools.combinations("abcd", 2)}


LINE = [{road: "#"} for road in ROADS]


def any_roads(*rules):
    options = {road: ["roads"] for road in ROADS}
    return Model.from_options(options, bounds={"roads": (0, None)}, rules=rules)


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        (SingleLoop(ROADS), 7),
        (SimplePath(ROADS, [("a", 0), ("d", 0)]), 5),
        (Tree(ROADS), 1 + 6 + 12 + 16),
        (Forest(ROADS), 38),
        (Connected(ROADS), 64 - 3),
        (SingleLoop([("ab", (1, "1")), ("ab", ("1", 2**70)), ("cd", (2**70, 1))]), 16),
        (Sequence(LINE, runs=[(2, "#"), (1, "#")]), 6),
        (Sequence(LINE, runs=[]), 1),
        (Sequence(LINE, regex="(_|#_)*#?"), 21),
        (Sequence(LINE, table=[(0, "_", 0), (0, "#", 1), (1, "_", 1)], accept=[1]), 6),
    ],
)
def test_a_rule_holds_in_code_in_a_file_and_in_a_pickle(rule, count):
    model = any_roads(rule)
    assert model.count() == count
    model.save("model.json")
    assert sorted(Model.load("model.json").solutions()) == sorted(model.solutions())
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.rules, copy.count()) == ((rule,), count)
    with pytest.raises(ValueError, match=rf"only JSON can express rule 0 \({rule.name}\)"):
        model.save("model.dlx")


def test_a_files_rules_follow_their_labels_into_an_extension():
    model = Model.load(STORED)
    assert model.rules[2] == Forest({"ab": ["x", "y"], "da": ["y", "x"]})
    model.save("copy.json")
    rules = [json.loads(path.read_bytes())["rules"] for path in (STORED, Path("copy.json"))]
    assert rules[0] == rules[1]
    options = dict(reversed(model.options.items())) | {"spare": ["roads"]}
    assert Model.from_options(options, bounds=model.bounds, rules=model.rules).count() == 12


def test_a_sequence_spells_the_words_of_its_expression():
    week = {(day, shift): [day] for day in range(6) for shift in "dn_"}
    line = [{(day, shift): shift for shift in "dn_"} for day in range(6)]
    regex = "([d_]|n{2,3}_)*"
    model = Model.from_options(week, rules=[Sequence(line, regex=regex)])
    words = map("".join, itertools.product("dn_", repeat=6))
    spelled = ("".join(shift for _, shift in solution) for solution in model.solutions())
    assert sorted(spelled) == sorted(word for word in words if re.fullmatch(regex, word))


def test_a_nonogram_is_a_model_with_its_rules():
    text = "width 2\nheight 2\nrows\n1\n1\ncolumns\n1\n1\n"
    for name, format in [("two.non", None), ("two.txt", "nonogram")]:
        Path(name).write_text(text, encoding="utf-8")
        model = pickle.loads(pickle.dumps(Model.load(name, format=format)))
        assert (model.count(), len(model.rules)) == (2, 4)


def test_a_stored_pickle_opens():
    model = pickle.loads(Path(__file__).with_name("version-2.pickle").read_bytes())
    sequence = Sequence([{"ab": "#"}, {"bc": "#"}], regex="#_")
    assert model.rules == (*Model.load(STORED).rules, sequence)
    assert model.count() == 2
    assert any_roads().__getstate__()[0] == 1


def test_a_plain_matrix_keeps_its_rules():
    ones = numpy.ones((3, 1), dtype=bool)
    assert Model.from_matrix(ones, rules=[SingleLoop({1: ("a", "a")})]).solve() == (1,)


def test_an_explanation_names_the_rules_that_it_needs():
    model = any_roads(Connected(ROADS), SingleLoop(ROADS), Forest(ROADS))
    why = model.explain()
    assert why.rules == model.rules[1:]
    assert str(why) == "these cannot all be met:\n  rule 1 (loop)\n  rule 2 (forest)"
    assert pickle.loads(pickle.dumps(why)) == why


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: any_roads(Tree({}), Tree({"ba": (1, 2)})), r"rule 1 \(tree\) has 'ba', which"),
        (lambda: any_roads("loop"), "rules has 'loop', which is no rule"),
        (lambda: Tree({"ab": (1, 2, 3)}), "points of 'ab' in a tree rule must be two"),
        (lambda: Tree({"ab": "ab"}), "must be a list"),
        (lambda: Tree({"ab": (1, float("nan"))}), "missing value"),
        (lambda: Connected({"ab": [[1]]}), "not hashable"),
        (lambda: SimplePath(ROADS, ("a", "d")), "'a', which is a point of no edge"),
        (lambda: Sequence(LINE, runs=[], regex=""), "either runs, or regex"),
        (lambda: Sequence(LINE, table=[]), "table and accept"),
        (lambda: Sequence([{"ab": "day"}], regex=""), "one character, not 'day'"),
        (lambda: Sequence(LINE, runs=[(0, "#")]), "length of a run must be at least 1"),
        (lambda: any_roads(Sequence(LINE, regex="(#")), r"rule 0 \(sequence\)"),
        (lambda: Graph([(1, 2), (2, 1)]), r"\(2, 1\) is listed in both directions"),
        (lambda: Graph(numpy.array([[0, 5, 7], [5, 0, 2], [7, 2, 0]])), "both directions"),
        (lambda: Graph({1: [2, 3], 2: [1, 3], 3: [1, 2]}), "each key of edges"),
        (lambda: Graph([(1, 2), (2, 3, 4)]), r"\(2, 3, 4\), but must be all"),
        (lambda: Graph([(1, 2, 0.5)]), r"cost of edge \(1, 2\) must be a whole number"),
        (lambda: Graph([(1, None)]), "missing value"),
        (lambda: Graph([(1, 2)], weight="km"), "goes with a NetworkX graph"),
        (lambda: Graph([(1, 2)]).paths(1, "2"), "no point '2'"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def kinds_of(edges, count, ends):
    """Whether some edges are a loop, a tour, a path, a tree, a matching and a perfect one."""

    def shape(edges):
        parts = list(range(count))
        for a, b in edges:
            parts = [parts[a] if part == parts[b] else part for part in parts]
        degrees = [sum(edge.count(point) for edge in edges) for point in range(count)]
        is_loop = set(degrees) <= {0, 2} and len(set(parts)) == degrees.count(0) + 1
        return is_loop, len(set(parts)) == 1, set(degrees)

    is_loop, is_whole, degrees = shape(edges)
    is_path = shape([*edges, ends])[0]
    is_tree = is_whole and len(edges) == count - 1
    return is_loop, is_loop and is_whole, is_path, is_tree, degrees <= {0, 1}, degrees == {1}


def test_the_models_of_a_graph_agree_with_brute_force():
    draw = random.Random(1)
    for _ in range(80):
        count = draw.randint(1, 5)
        pairs = [tuple(sorted(draw.choices(range(count), k=2))) for _ in range(draw.randint(1, 8))]
        ends, *edges = pairs
        graph = pickle.loads(pickle.dumps(Graph(edges, points=range(count))))
        sets = (one for size in range(8) for one in itertools.combinations(edges, size))
        expected = list(map(sum, zip(*(kinds_of(one, count, ends) for one in sets), strict=True)))
        models = [graph.loops(), graph.tours(), graph.paths(*ends), graph.spanning_trees()]
        models += [graph.matchings(), graph.perfect_matchings()]
        assert [model.count() for model in models] == expected, (edges, ends)


ROWS = [(1, 2, 4), (2, 3, 3), (1, 3, 9)]


@pytest.mark.parametrize(
    "edges",
    [
        ROWS,
        {(a, b): cost for a, b, cost in ROWS},
        numpy.array(ROWS),
        pandas.DataFrame(ROWS).astype({2: float}),
        pandas.DataFrame(ROWS).set_index([0, 1])[2],
    ],
)
def test_edges_come_with_costs(edges):
    best = Graph(edges).paths(1, 3).minimize()
    assert (repr(best.solution), best.cost) == ("((1, 2), (2, 3))", 7)


def test_a_networkx_graph_gives_its_points_keys_and_weights():
    networkx = pytest.importorskip("networkx")
    assert Graph(networkx.grid_2d_graph(4, 4)).tours().count() == 6
    assert Graph(networkx.petersen_graph()).spanning_trees().count() == 2000
    multi = networkx.MultiGraph([(1, 2, {"weight": 5, "km": 2}), (2, 1, {"km": 3})])
    assert Graph(multi).loops().costs == {(1, 2, 0): 5, (1, 2, 1): 1}
    assert Graph(multi, weight="km").tours().minimize().cost == 5
    assert Graph(multi, weight=None).tours().minimize().cost == 2
    multi.add_node("island")
    assert Graph(multi).tours().count() == 0
    with pytest.raises(ValueError, match="no edge has that attribute"):
        Graph(multi, weight="miles")
    with pytest.raises(TypeError, match="give the graph itself"):
        Graph(multi.edges)
    with pytest.raises(ValueError, match="the graph is directed"):
        Graph(networkx.DiGraph([(1, 2)]))
