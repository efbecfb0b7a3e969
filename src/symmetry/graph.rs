//! A sub-problem as a graph, and the search for its automorphisms.
//!
//! There is a vertex for each live option, each item that one of them holds, and each color of an
//! item. Vertices are told apart by *refinement*: each takes a hash of its neighbors' marks, over
//! and over. To map one vertex to another, both are singled out, and others after them, until the
//! marks pair all vertices off. Hashes only guide the search. A mapping is checked edge by edge
//! before it is believed.

use std::hash::{BuildHasher, Hash};

use crate::model::{Bounds, Limits, Problem, UNCOLORED};

/// What a vertex stands for. An automorphism keeps that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Vertex {
    /// With its cost, if that is to be kept.
    Option(i64),
    Primary(Bounds),
    /// A primary item whose weights matter, with what they may still add up to.
    Sum(Limits),
    Secondary,
    Color,
    /// The options that have one weight in a sum.
    Weight(u64),
}

/// A hash for each vertex. Vertices that an automorphism exchanges have equal ones.
pub(super) type Marks = Vec<u64>;

#[derive(Debug)]
pub(crate) struct Graph {
    /// The options are the first vertices, in the order given.
    pub option_count: usize,
    pub(super) kinds: Vec<Vertex>,
    neighbors: Vec<Vec<u32>>,
    edges: usize,
    /// The work that is left to spend. Searches fail once it is gone.
    pub budget: i64,
}

fn mix(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// How many different marks there are.
pub(super) fn variety(marks: impl Iterator<Item = u64>) -> usize {
    let mut marks = Vec::from_iter(marks);
    marks.sort_unstable();
    marks.chunk_by(u64::eq).count()
}

impl Graph {
    /// The graph of the `live` options, which are in order, once those `taken` have used their
    /// items.
    pub fn new(
        problem: &Problem,
        live: &[u32],
        taken: &[u32],
        keeps_costs: bool,
        budget: i64,
    ) -> Graph {
        let mut bounds = problem.bounds.clone();
        let mut used = vec![0; bounds.len()];
        for (item, weight) in taken
            .iter()
            .flat_map(|&option| problem.weighted_primaries(option))
        {
            bounds[item as usize] = bounds[item as usize].after(1);
            used[item as usize] += u128::from(weight);
        }
        // An item's slot is followed by those of its colors. Slots become vertices in order, if
        // they are used.
        let mut slots = vec![0];
        for &colors in &problem.palette {
            slots.push(slots[slots.len() - 1] + 1 + colors as usize);
        }
        let mut holders = vec![Vec::new(); slots[problem.item_count()]];
        let mut neighbors = Vec::with_capacity(live.len());
        for (vertex, &option) in (0..).zip(live) {
            for entry in problem.span(option) {
                let slot = slots[problem.items[entry] as usize] + problem.colors[entry] as usize;
                holders[slot].push(vertex);
            }
            neighbors.push(Vec::with_capacity(problem.span(option).len()));
        }
        let mut graph = Graph {
            option_count: live.len(),
            kinds: live
                .iter()
                .map(|&option| {
                    Vertex::Option(if keeps_costs {
                        problem.costs[option as usize]
                    } else {
                        0
                    })
                })
                .collect(),
            neighbors,
            edges: 0,
            budget,
        };
        for (item, range) in slots.windows(2).enumerate() {
            let of_item = &mut holders[range[0]..range[1]];
            if of_item.iter().all(Vec::is_empty) {
                continue;
            }
            if let Some(sum) = problem.sum(item as u32) {
                let vertex = graph.add(Vertex::Sum(sum.limits.after(used[item])), Vec::new());
                for terms in sum.terms.chunk_by(|a, b| a.weight == b.weight) {
                    let places = terms
                        .iter()
                        .filter_map(|term| live.binary_search(&term.option).ok());
                    let mut of_weight = Vec::from_iter(places.map(|place| place as u32));
                    if !of_weight.is_empty() {
                        of_weight.push(vertex);
                        graph.add(Vertex::Weight(terms[0].weight), of_weight);
                    }
                }
                continue;
            }
            let kind = match bounds.get(item) {
                Some(&bounds) => Vertex::Primary(bounds),
                None => Vertex::Secondary,
            };
            let vertex = graph.add(kind, std::mem::take(&mut of_item[UNCOLORED as usize]));
            for of_color in of_item.iter_mut().filter(|holders| !holders.is_empty()) {
                of_color.push(vertex);
                graph.add(Vertex::Color, std::mem::take(of_color));
            }
        }
        graph.budget -= 40 * (graph.edges + holders.len() + live.len()) as i64;
        graph
    }

    fn add(&mut self, kind: Vertex, neighbors: Vec<u32>) -> u32 {
        let vertex = self.kinds.len() as u32;
        neighbors
            .iter()
            .for_each(|&neighbor| self.neighbors[neighbor as usize].push(vertex));
        self.edges += neighbors.len();
        self.kinds.push(kind);
        self.neighbors.push(neighbors);
        vertex
    }

    pub fn neighbors(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.neighbors[vertex]
            .iter()
            .map(|&neighbor| neighbor as usize)
    }

    pub fn first_marks(&mut self) -> Option<Marks> {
        self.refine(self.kinds.iter().map(mix).collect())
    }

    /// The marks once some vertices have each been given one of their own.
    pub fn single_out(&mut self, marks: &Marks, vertices: &[usize]) -> Option<Marks> {
        let mut marks = marks.clone();
        (1..)
            .zip(vertices)
            .for_each(|(rank, &vertex)| marks[vertex] = mix(marks[vertex].wrapping_add(rank)));
        self.refine(marks)
    }

    /// Options only neighbor the other vertices, so the marks are stable once those of the others
    /// are.
    fn refine(&mut self, mut marks: Marks) -> Option<Marks> {
        let options = 0..self.option_count;
        let others = self.option_count..marks.len();
        let mut classes = 0;
        let mut next = Vec::new();
        while self.budget > 0 {
            self.budget -= (3 * self.edges + 10 * options.len() + 60 * others.len()) as i64;
            for range in [others.clone(), options.clone()] {
                let sum = |vertex| {
                    self.neighbors(vertex)
                        .fold(mix(marks[vertex]), |sum, other| {
                            sum.wrapping_add(marks[other])
                        })
                };
                next.clear();
                next.extend(range.clone().map(sum).map(mix));
                marks[range].copy_from_slice(&next);
            }
            let now = variety(marks[others.clone()].iter().copied());
            if std::mem::replace(&mut classes, now) >= now {
                return Some(marks);
            }
        }
        None
    }

    /// An automorphism that takes each vertex with some mark in `from` to one with the same mark in
    /// `to`. It is looked for greedily, so there may be one even if none is found.
    pub fn automorphism(&mut self, mut from: Marks, mut to: Marks) -> Option<Vec<usize>> {
        let others = self.option_count..from.len();
        loop {
            let pairs = self.pair_off(&from, &to, others.clone())?;
            let Some(tied) = pairs
                .chunk_by(|a, b| from[a.0] == from[b.0])
                .find(|class| class.len() > 1)
            else {
                return self.check(&from, &to);
            };
            // Where the tied vertices are interchangeable, any pairing of them will do.
            let (sources, targets): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
            let guess_from = self.single_out(&from, &sources)?;
            let guess_to = self.single_out(&to, &targets)?;
            if let Some(mapping) = self.check(&guess_from, &guess_to) {
                return Some(mapping);
            }
            from = self.single_out(&from, &[tied[0].0])?;
            to = tied.iter().find_map(|&(_, target)| {
                self.single_out(&to, &[target])
                    .filter(|marks| self.pair_off(&from, marks, others.clone()).is_some())
            })?;
        }
    }

    /// Some vertices in the order of their marks on each side, if the marks are the same.
    fn pair_off(
        &mut self,
        from: &Marks,
        to: &Marks,
        vertices: std::ops::Range<usize>,
    ) -> Option<Vec<(usize, usize)>> {
        self.budget -= 100 * vertices.len() as i64;
        let in_order = |marks: &Marks| {
            let mut order = Vec::from_iter(vertices.clone().map(|vertex| (marks[vertex], vertex)));
            order.sort_unstable();
            order
        };
        let sources = in_order(from);
        let targets = in_order(to);
        sources
            .into_iter()
            .zip(targets)
            .map(|(source, target)| (source.0 == target.0).then_some((source.1, target.1)))
            .collect()
    }

    /// The mapping that the marks give, if it keeps every kind and every edge.
    fn check(&mut self, from: &Marks, to: &Marks) -> Option<Vec<usize>> {
        let mut mapping = vec![0; from.len()];
        let mut seen_from = vec![usize::MAX; from.len()];
        for (source, target) in self.pair_off(from, to, 0..from.len())? {
            mapping[source] = target;
        }
        self.budget -= 8 * self.edges as i64;
        let is_kept = |(vertex, &image): (usize, &usize)| {
            self.neighbors(image)
                .for_each(|neighbor| seen_from[neighbor] = vertex);
            self.kinds[vertex] == self.kinds[image]
                && self.neighbors(vertex).len() == self.neighbors(image).len()
                && self
                    .neighbors(vertex)
                    .all(|neighbor| seen_from[mapping[neighbor]] == vertex)
        };
        mapping.iter().enumerate().all(is_kept).then_some(mapping)
    }
}

#[cfg(test)]
mod tests {
    use super::Graph;
    use crate::testing::problem_of;

    #[test]
    fn a_mapping_is_believed_only_if_it_keeps_every_edge() {
        // The vertices are the two options, and then the four items.
        let problem = problem_of("a b c d", &["a b", "c d"]);
        let mut graph = Graph::new(&problem, &[0, 1], &[], false, i64::MAX);
        let marks = vec![0, 1, 2, 3, 4, 5];
        assert_eq!(
            graph.check(&marks, &vec![1, 0, 4, 5, 2, 3]),
            Some(vec![1, 0, 4, 5, 2, 3])
        );
        assert_eq!(graph.check(&marks, &vec![1, 0, 2, 3, 4, 5]), None);
        assert_eq!(graph.check(&marks, &vec![0, 1, 2, 4, 3, 5]), None);
    }
}
