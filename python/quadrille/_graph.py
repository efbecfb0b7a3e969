"""The models of an undirected graph."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from . import _checks, _data
from ._checks import Range
from ._entries import Weighted
from ._model import Model
from ._rules import Rule, SimplePath, SingleLoop, Tree

# The two ends, and then whatever tells parallel edges apart.
Edge: TypeAlias = tuple[Any, ...]


class Graph:
    """An undirected graph, which gives the models of its loops, paths, trees and matchings.

    Each model has an item for each point, whose bounds say how many taken edges may meet there, and
    an option for each edge, labeled `(a, b)` as it was given. An edge that is listed again is a
    parallel one, labeled `(a, b, 1)`, `(a, b, 2)` and so on. A multigraph's are `(a, b, key)`.

    Args:
        edges: Pairs `(a, b)`, triples `(a, b, cost)`, a mapping from pairs to costs, or a NetworkX
            graph. Points are any hashable values. Costs are whole numbers, and 1 if not given.
        points: More points, which may have no edge.
        weight: The attribute that has the costs of a NetworkX graph, or `None` to ignore them.

    Raises:
        ValueError: If the graph is directed, or lists an edge in both directions.
    """

    def __init__(
        self,
        edges: Iterable[Any],
        *,
        points: Iterable[Hashable] = (),
        weight: str | None = "weight",
    ) -> None:
        known = _data.listed(points, "points")
        if hasattr(edges, "is_directed") and hasattr(edges, "is_multigraph"):
            costs = _of_networkx(edges, weight)
            known += list(edges)
        elif weight != "weight":
            raise TypeError("weight goes with a NetworkX graph")
        else:
            costs = _of_rows(edges)
        known += [end for edge in costs for end in edge[:2]]
        _data.present(known, "the graph")
        self._points = tuple(dict.fromkeys(_data.hashable(point, "points") for point in known))
        self._costs = {
            edge: _checks.signed(cost, f"the cost of edge {edge!r}") for edge, cost in costs.items()
        }

    def loops(self) -> Model[Edge]:
        """The model of its loops, which meet no point twice."""
        return self._model((0, 2), [SingleLoop(self._links())])

    def tours(self) -> Model[Edge]:
        """The model of its loops through every point: its Hamiltonian cycles."""
        return self._model(2, [SingleLoop(self._links())])

    def paths(self, start: Hashable, end: Hashable) -> Model[Edge]:
        """The model of its paths between two points, which meet no point twice."""
        for point in (start, end):
            if point not in self._points:
                raise ValueError(f"the graph has no point {point!r}")
        links = self._links()
        # The rule knows only the points of edges. For any other end, the bounds say all.
        have_edges = {start, end} <= {point for ends in links.values() for point in ends}
        rules = [SimplePath(links, (start, end))] if have_edges else []
        if start == end:
            return self._model(0, rules)
        return self._model((0, 2), rules, {start: 1, end: 1})

    def spanning_trees(self) -> Model[Edge]:
        """The model of its trees that reach every point."""
        return self._model((int(len(self._points) > 1), None), [Tree(self._links())])

    def matchings(self) -> Model[Edge]:
        """The model of its sets of edges that share no point, the empty set among them."""
        return self._model((0, 1), [])

    def perfect_matchings(self) -> Model[Edge]:
        """The model of its matchings that reach every point."""
        return self._model(1, [])

    def __repr__(self) -> str:
        return f"<Graph of {len(self._points)} points and {len(self._costs)} edges>"

    def __getstate__(self) -> tuple[Any, ...]:
        return _checks.PICKLE_VERSION, self._points, self._costs

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._points, self._costs = _checks.pickled(state)

    def _links(self) -> dict[Edge, Edge]:
        return {edge: edge[:2] for edge in self._costs}

    def _model(
        self, degree: Range, rules: Iterable[Rule], others: Mapping[Hashable, Range] | None = None
    ) -> Model[Edge]:
        options: dict[Edge, Iterable[Hashable]] = {
            edge: [Weighted(a, 2)] if a == b else [a, b] for edge, (a, b) in self._links().items()
        }
        bounds = {**dict.fromkeys(self._points, degree), **(others or {})}
        return Model.from_options(options, bounds=bounds, costs=self._costs, rules=rules)


def _of_networkx(graph: Any, weight: str | None) -> dict[Edge, Any]:
    if graph.is_directed():
        raise ValueError("the graph is directed: give its to_undirected() if that is what you mean")
    rows = graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True)
    facts = {tuple(edge): attributes for *edge, attributes in rows}
    if facts and weight not in (None, "weight") and all(weight not in it for it in facts.values()):
        raise ValueError(f"weight is {weight!r}, but no edge has that attribute")
    return {edge: attributes.get(weight, 1) for edge, attributes in facts.items()}


def _of_rows(edges: Any) -> dict[Edge, Any]:
    if type(edges).__module__.startswith("networkx."):
        # A view may be of a directed graph, and a multigraph's keys would pass for costs.
        raise TypeError("edges is a view of a NetworkX graph: give the graph itself")
    _data.refuse_axes(edges, "edges")
    if _data.is_frame(edges):
        rows = list(map(list, edges.itertuples(index=False)))
    elif _data.is_mapping(edges):
        priced = _data.mapping(edges, "edges").items()
        rows = [[*_data.pair(ends, "each key of edges"), cost] for ends, cost in priced]
    else:
        rows = [_data.ordered(row, "each edge") for row in _data.listed(edges, "edges")]
    costs = {}
    uses: Counter[Edge] = Counter()
    for row in rows:
        if len(row) not in (2, 3) or len(row) != len(rows[0]):
            raise ValueError(
                f"edges has {tuple(row)!r}, but must be all (a, b) or all (a, b, cost)"
            )
        a, b = ends = _data.hashable(_data.plain(tuple(row[:2])), "edges")
        if (b, a) != ends and (b, a) in uses:
            fault = f"the edge {ends!r} is listed in both directions, but the graph is undirected"
            raise ValueError(f"{fault}: list an edge once, and parallel edges in one direction")
        costs[(a, b, uses[ends]) if ends in uses else ends] = row[2] if row[2:] else 1
        uses[ends] += 1
    return costs
