//! The loops, tours, paths, spanning trees and matchings of an undirected graph.
//!
//! Each is a model with an option for each edge, in order, and an item for each point, whose bounds
//! say how many taken edges may meet there.
//!
//! ```
//! use quadrille::puzzles::graph::Graph;
//!
//! let pairs = (0..5).flat_map(|from| (0..from).map(move |to| [from, to]));
//! let towns = Graph::new(pairs);
//! assert_eq!(towns.tours()?.count(), 12);
//!
//! // A model can be extended. These paths must pass through town 2.
//! let mut builder = towns.paths([0, 4])?.to_builder();
//! builder.declare(2, 2..=2);
//! assert_eq!(builder.build()?.count(), 11);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeInclusive;

use foldhash::HashSet;
use quadrille_core::{KeyedBuilder, KeyedModel, Model, OptionId};
use quadrille_rules::{SimplePath, SingleLoop, Tree};

use crate::PuzzleError;

/// A model whose keys are a graph's points, and whose labels are its edges.
pub type GraphModel<P> = KeyedModel<P, [P; 2]>;

/// Edges between points of any type.
///
/// An edge that is listed twice is two edges, which make a loop, as does one edge from a point to
/// itself. An edge that is listed in both directions is an error in every model, since that is how
/// a directed graph or a list of neighbors would look.
#[derive(Clone, Debug)]
pub struct Graph<P> {
    edges: Vec<([P; 2], i64)>,
    points: Vec<P>,
}

impl<P: Clone + Debug + Eq + Hash> Graph<P> {
    /// A graph of edges that each cost 1.
    pub fn new(edges: impl IntoIterator<Item = impl Into<[P; 2]>>) -> Graph<P> {
        Graph::with_costs(edges.into_iter().map(|ends| (ends, 1)))
    }

    /// A graph of edges that each come with a cost.
    pub fn with_costs(edges: impl IntoIterator<Item = (impl Into<[P; 2]>, i64)>) -> Graph<P> {
        let edges = edges.into_iter().map(|(ends, cost)| (ends.into(), cost));
        Graph {
            edges: edges.collect(),
            points: Vec::new(),
        }
    }

    /// Adds points that may have no edge. A tour, a spanning tree and a perfect matching must reach
    /// those too.
    #[must_use]
    pub fn points(mut self, points: impl IntoIterator<Item = P>) -> Graph<P> {
        self.points.extend(points);
        self
    }

    /// The model of its loops, which meet no point twice.
    ///
    /// # Errors
    ///
    /// If an edge is listed in both directions. So it is with all the models.
    pub fn loops(&self) -> Result<GraphModel<P>, PuzzleError> {
        let mut builder = self.builder(|_| 0..=2)?;
        builder.constraint(SingleLoop::new(self.links()));
        build(builder)
    }

    /// The model of its loops through every point: its Hamiltonian cycles.
    pub fn tours(&self) -> Result<GraphModel<P>, PuzzleError> {
        let mut builder = self.builder(|_| 2..=2)?;
        builder.constraint(SingleLoop::new(self.links()));
        build(builder)
    }

    /// The model of its paths between two points, which meet no point twice. From a point to
    /// itself, the only path has no edges.
    ///
    /// # Errors
    ///
    /// Also if an end is no point of the graph.
    pub fn paths(&self, ends: [P; 2]) -> Result<GraphModel<P>, PuzzleError> {
        let is_point = |end: &P| self.all_points().any(|point| point == end);
        if let Some(end) = ends.iter().find(|end| !is_point(end)) {
            return Err(PuzzleError::new(format!("the graph has no point {end:?}")));
        }
        let mut builder = self.builder(|point| match ends.contains(point) {
            _ if ends[0] == ends[1] => 0..=0,
            true => 1..=1,
            false => 0..=2,
        })?;
        // The rule knows only the points of edges. For any other end, the bounds say all.
        let has_edge = |end: &P| self.edges.iter().any(|edge| edge.0.contains(end));
        if ends.iter().all(has_edge) {
            builder.constraint(SimplePath::new(self.links(), ends.each_ref()));
        }
        build(builder)
    }

    /// The model of its trees that reach every point.
    pub fn spanning_trees(&self) -> Result<GraphModel<P>, PuzzleError> {
        let first = self.all_points().next();
        let least = usize::from(self.all_points().any(|point| Some(point) != first));
        let mut builder = self.builder(|_| least..=usize::MAX)?;
        builder.constraint(Tree::new(self.links()));
        build(builder)
    }

    /// The model of its sets of edges that share no point, the empty set among them.
    pub fn matchings(&self) -> Result<GraphModel<P>, PuzzleError> {
        build(self.builder(|_| 0..=1)?)
    }

    /// The model of its matchings that reach every point.
    pub fn perfect_matchings(&self) -> Result<GraphModel<P>, PuzzleError> {
        build(self.builder(|_| 1..=1)?)
    }

    /// With repeats.
    fn all_points(&self) -> impl Iterator<Item = &P> {
        let ends = self.edges.iter().flat_map(|edge| &edge.0);
        self.points.iter().chain(ends)
    }

    fn links(&self) -> impl Iterator<Item = (OptionId, [&P; 2])> {
        let edges = self.edges.iter().enumerate();
        edges.map(|(option, edge)| (OptionId::from_index(option), edge.0.each_ref()))
    }

    fn builder(
        &self,
        degrees: impl Fn(&P) -> RangeInclusive<usize>,
    ) -> Result<KeyedBuilder<P, [P; 2]>, PuzzleError> {
        let mut builder = Model::builder().keyed();
        for point in self.all_points() {
            builder.declare(point.clone(), degrees(point));
        }
        let mut listed = HashSet::default();
        for (ends @ [from, to], cost) in &self.edges {
            let mut option = builder.option(ends.clone());
            option.cost(*cost);
            if from == to {
                option.weighted(from.clone(), 2);
            } else if listed.contains(&[to, from]) {
                return Err(PuzzleError::new(format!(
                    "the edge {ends:?} is listed in both directions, but the graph is undirected: \
                     list an edge once, and parallel edges in one direction"
                )));
            } else {
                option.primaries(ends.clone());
                listed.insert([from, to]);
            }
        }
        Ok(builder)
    }
}

fn build<P: Clone + Debug + Eq + Hash>(
    builder: KeyedBuilder<P, [P; 2]>,
) -> Result<GraphModel<P>, PuzzleError> {
    let model = builder.build();
    model.map_err(|error| PuzzleError::new(error.to_string()))
}
