//! Edges that form one closed loop.

use std::hash::Hash;

use quadrille_base::{Constraint, OptionId, Partial};

use super::graph::{Graph, States};

/// Those of some edges that are taken form exactly one loop, which meets no point twice.
///
/// It is enough by itself, but a search is much faster if items also say that each point has two
/// edges or none. `examples/slitherlink.rs` does that.
///
/// ```
/// use quadrille::Model;
/// use quadrille::constraints::SingleLoop;
///
/// // The round trips through all of six towns. Two triangles would satisfy the items too.
/// let mut builder = Model::builder();
/// let towns: Vec<_> = (0..6).map(|_| builder.bounded(2..=2)).collect();
/// let mut roads = Vec::new();
/// for from in 0..6 {
///     for to in 0..from {
///         roads.push((builder.option((), [towns[from], towns[to]]), [from, to]));
///     }
/// }
/// builder.constraint(SingleLoop::new(roads));
/// assert_eq!(builder.build()?.count(), 60);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SingleLoop(Graph);

impl SingleLoop {
    /// Takes each edge as the option that draws it and its two ends, of any type. An option may
    /// draw several edges. Two edges between the same points make a loop, as does one from a point
    /// to itself.
    pub fn new<P: Eq + Hash>(edges: impl IntoIterator<Item = (OptionId, [P; 2])>) -> SingleLoop {
        SingleLoop(Graph::new(edges))
    }

    /// Objects to branches and loose ends. Says whether the taken edges are paths and loops.
    fn check_points(&self, states: &States, partial: &mut Partial<'_>) -> bool {
        let graph = &self.0;
        for edges in &graph.links {
            let with = |state| edges.iter().filter(move |&&edge| states[edge] == state);
            let has_open = with(None).next().is_some();
            match with(Some(true)).count() {
                1 if !has_open => partial.reject(graph.options_of(edges)),
                2 if has_open => {
                    let reason = graph.options_of(with(Some(true)));
                    partial.rule_out(graph.options_of(with(None)), reason);
                }
                0..=2 => {}
                _ => {
                    partial.reject(graph.options_of(with(Some(true)).take(3)));
                    return false;
                }
            }
        }
        true
    }

    /// Follows taken edges from a point, as far as they go and have not been followed. Adds them to
    /// `path`, and returns where they end.
    fn follow(&self, mut point: usize, is_left: &mut [bool], path: &mut Vec<usize>) -> usize {
        while let Some(&edge) = self.0.links[point].iter().find(|&&edge| is_left[edge]) {
            is_left[edge] = false;
            path.push(edge);
            point = self.other_end(edge, point);
        }
        point
    }

    fn other_end(&self, edge: usize, point: usize) -> usize {
        let ends = &self.0.points[edge];
        ends[0] + ends[1] - point
    }

    /// Objects to a loop beside another edge, and to an edge that would close one.
    fn check_paths(&self, states: &States, partial: &mut Partial<'_>) {
        let graph = &self.0;
        let mut is_left = Vec::from_iter(states.iter().map(|&state| state == Some(true)));
        let mut paths = Vec::new();
        for edge in 0..states.len() {
            if is_left[edge] {
                let mut path = Vec::new();
                let start = graph.points[edge][0];
                let ends = [(); 2].map(|()| self.follow(start, &mut is_left, &mut path));
                paths.push((path, ends));
            }
        }
        for (index, (path, [start, end])) in paths.iter().enumerate() {
            let stranger = paths
                .get(usize::from(index == 0))
                .map(|(other, _)| &other[0]);
            let reason = graph.options_of(path.iter().chain(stranger));
            if start == end && stranger.is_some() {
                partial.reject(reason);
            } else if start == end {
                let open = (0..states.len()).filter(|&edge| states[edge].is_none());
                partial.rule_out(open.map(|edge| graph.options[edge]), reason);
            } else if stranger.is_some() {
                let closes = |&&edge: &&usize| {
                    states[edge].is_none() && self.other_end(edge, *start) == *end
                };
                let mut closers = graph.links[*start].iter().filter(closes).peekable();
                if closers.peek().is_some() {
                    partial.rule_out(graph.options_of(closers), reason);
                }
            }
        }
    }
}

impl Constraint for SingleLoop {
    fn check(&self, partial: &mut Partial<'_>) {
        let states = self.0.states(partial);
        if states.iter().all(|&state| state == Some(false)) {
            partial.reject(self.0.options.iter().copied());
        } else if self.check_points(&states, partial) {
            self.check_paths(&states, partial);
            self.0.keep_connected(&states, partial);
        }
    }

    fn identity(&self) -> Option<Vec<u8>> {
        Some(self.0.identity("single loop"))
    }
}
