//! The models of a graph, against their definitions.

use quadrille::puzzles::graph::{Graph, GraphModel};

type Definition<'a> = &'a dyn Fn(&Subgraph) -> bool;

/// Some edges among the points below `count`.
struct Subgraph {
    count: usize,
    edges: Vec<[usize; 2]>,
}

impl Subgraph {
    fn degrees(&self) -> impl Iterator<Item = usize> {
        let ends = self.edges.as_flattened();
        (0..self.count).map(|point| ends.iter().filter(|&&end| end == point).count())
    }

    /// A point with no edge is a part too.
    fn parts(&self) -> usize {
        let mut parts = Vec::from_iter(0..self.count);
        for edge in &self.edges {
            let [old, new] = edge.map(|end| parts[end]);
            let moved = parts.iter_mut().filter(|part| **part == old);
            moved.for_each(|part| *part = new);
        }
        (0..self.count).filter(|it| parts.contains(it)).count()
    }

    fn is_loop(&self) -> bool {
        let bare = self.degrees().filter(|&degree| degree == 0).count();
        self.degrees().all(|degree| degree == 0 || degree == 2) && self.parts() == bare + 1
    }
}

#[test]
fn each_model_has_the_subgraphs_of_its_kind() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut totals = [0; 6];
    for _ in 0..200 {
        let count = random.usize(1..6);
        let edges = Vec::from_iter((0..random.usize(..9)).map(|_| {
            let [from, to] = [random.usize(..count), random.usize(..count)];
            [from.min(to), from.max(to)]
        }));
        let ends = [random.usize(..count), random.usize(..count)];
        let graph = Graph::new(edges.clone()).points(0..count);
        let is_path = |it: &Subgraph| {
            let edges = [&it.edges[..], &[ends]].concat();
            Subgraph { count, edges }.is_loop()
        };
        let is_tour = |it: &Subgraph| it.is_loop() && it.parts() == 1;
        let is_tree = |it: &Subgraph| it.parts() == 1 && it.edges.len() == count - 1;
        let is_matching = |it: &Subgraph| it.degrees().all(|degree| degree <= 1);
        let is_perfect = |it: &Subgraph| it.degrees().all(|degree| degree == 1);
        let kinds: [(_, Definition<'_>); 6] = [
            (graph.loops(), &Subgraph::is_loop),
            (graph.tours(), &is_tour),
            (graph.paths(ends), &is_path),
            (graph.spanning_trees(), &is_tree),
            (graph.matchings(), &is_matching),
            (graph.perfect_matchings(), &is_perfect),
        ];
        for (kind, (model, is_of_kind)) in kinds.into_iter().enumerate() {
            let expected = Vec::from_iter((0..1u32 << edges.len()).filter(|set| {
                let taken = (0..edges.len()).filter(|edge| set >> edge & 1 == 1);
                let edges = taken.map(|edge| edges[edge]).collect();
                is_of_kind(&Subgraph { count, edges })
            }));
            let model = model.unwrap();
            assert_eq!(sets(&model), expected, "{kind}: {graph:?}, {ends:?}");
            assert_eq!(model.count(), expected.len() as u64);
            totals[kind] += expected.len();
        }
    }
    assert!(totals.iter().all(|&total| total > 50), "{totals:?}");
}

fn sets(model: &GraphModel<usize>) -> Vec<u32> {
    let solutions = model.solutions();
    let mut sets = Vec::from_iter(solutions.map(|it| it.iter().map(|it| 1 << it.index()).sum()));
    sets.sort_unstable();
    sets
}

#[test]
fn a_grid_has_the_known_numbers() {
    let rungs = (0..4).flat_map(|line| (0..3).map(move |at| (line, at)));
    let grid = Graph::new(rungs.flat_map(|(a, b)| [[(a, b), (a, b + 1)], [(b, a), (b + 1, a)]]));
    assert_eq!(grid.loops().unwrap().count(), 213);
    assert_eq!(grid.tours().unwrap().count(), 6);
    assert_eq!(grid.paths([(0, 0), (3, 3)]).unwrap().count(), 184);
    assert_eq!(grid.matchings().unwrap().count(), 10_012);
    assert_eq!(grid.perfect_matchings().unwrap().count(), 36);
}

#[test]
fn an_edge_costs_what_it_was_given_or_else_one() {
    let roads = [(("a", "b"), 2), (("b", "c"), 3), (("a", "c"), 9)];
    let shortest = |graph: Graph<&'static str>| {
        let model = graph.paths(["a", "c"]).unwrap();
        let best = model.solver().minimize().unwrap().unwrap();
        (best.cost(), Vec::from_iter(model.labels(&best).copied()))
    };
    let by_way_of_b = vec![["a", "b"], ["b", "c"]];
    assert_eq!(shortest(Graph::with_costs(roads)), (5, by_way_of_b));
    let unpriced = Graph::new(roads.map(|road| road.0));
    assert_eq!(shortest(unpriced), (1, vec![["a", "c"]]));
}

#[test]
fn a_directed_graph_and_an_unknown_end_are_refused() {
    let directed = Graph::new([[1, 2], [2, 3], [2, 1]]).matchings();
    let message = directed.unwrap_err().to_string();
    assert!(message.starts_with("the edge [2, 1] is listed in both directions"));
    let lost = Graph::new([["a", "b"]]).paths(["a", "B"]).unwrap_err();
    assert_eq!(lost.to_string(), "the graph has no point \"B\"");
}
