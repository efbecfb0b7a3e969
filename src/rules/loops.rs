//! Edges that form one loop, or one path. A path is a loop with one more edge, between its ends,
//! which is always taken.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use quadrille_base::{
    Constraint, Fate, Form, Machine, OptionId, Partial, Rule, Separable, Separation, Sweepable,
    Tie, Value,
};

use super::crossings;
use super::form::Fields;
use super::graph::{Graph, States};
use super::shape::Shape;
use super::walk::{State, Step, Walk};

/// Those of some edges that are taken form exactly one loop, which meets no point twice.
///
/// It is enough by itself. That the loop must meet a point is said by an item.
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
pub struct SingleLoop(Loop);

impl SingleLoop {
    /// Takes each edge as the option that draws it and its two ends, of any type. An option may
    /// draw several edges. Two edges between the same points make a loop, as does one from a point
    /// to itself.
    pub fn new<P: Eq + Hash>(edges: impl IntoIterator<Item = (OptionId, [P; 2])>) -> SingleLoop {
        SingleLoop(Loop(Graph::new(edges), None))
    }
}

/// Those of some edges that are taken form one path between two points, which meets no point twice.
///
/// ```
/// use quadrille::Model;
/// use quadrille::constraints::SimplePath;
///
/// // The ways from one of five towns to another, if there is a road between any two.
/// let mut builder = Model::builder();
/// let journey = builder.bounded(..);
/// let pairs = (0..5).flat_map(|from| (0..from).map(move |to| [from, to]));
/// let roads = pairs.map(|ends| (builder.option((), [journey]), ends));
/// let path = SimplePath::new(roads, [0, 4]);
/// builder.constraint(path);
/// assert_eq!(builder.build()?.count(), 16);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SimplePath(Loop);

impl SimplePath {
    /// Takes edges as [`SingleLoop::new`] does. From a point to itself, the only path has no edges.
    /// An end that no edge has is an error when the model is built.
    pub fn new<P: Eq + Hash + Debug>(
        edges: impl IntoIterator<Item = (OptionId, [P; 2])>,
        ends: [P; 2],
    ) -> SimplePath {
        let (graph, numbers) = Graph::numbered(edges);
        let number = |end: P| numbers.get(&end).copied().ok_or(format!("{end:?}"));
        SimplePath(Loop::with_ends(graph, ends.map(number)))
    }
}

constraint_of_field!(SingleLoop, SimplePath);

pub(super) fn read_loop(fields: &mut Fields) -> Result<Arc<dyn Constraint>, String> {
    Ok(Arc::new(Loop(Graph::read(fields, true)?, None)))
}

pub(super) fn read_path(fields: &mut Fields) -> Result<Arc<dyn Constraint>, String> {
    let graph = Graph::read(fields, true)?;
    let ends = <[Value; 2]>::try_from(fields.list("ends")?);
    let ends = ends.map_err(|_| "\"ends\" must list two points")?;
    let ends = ends.map(|end| graph.point_named(&end).ok_or(end.to_string()));
    Ok(Arc::new(Loop::with_ends(graph, ends)))
}

/// With the name of an end that no edge has, if there is one.
#[derive(Clone, Debug)]
struct Loop(Graph, Option<String>);

impl Loop {
    fn with_ends(mut graph: Graph, ends: [Result<usize, String>; 2]) -> Loop {
        match ends.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(ends) => {
                let edge = graph.points.len();
                ends.iter().for_each(|&end| graph.links[end].push(edge));
                graph.points.push(ends);
                Loop(graph, None)
            }
            Err(missing) => Loop(graph, Some(missing)),
        }
    }

    fn ends(&self) -> Option<&Vec<usize>> {
        self.0.points.get(self.0.options.len())
    }

    /// Objects to branches and dead ends, and continues a loose end that has one way on. Says whether the taken edges are paths and loops.
    fn check_points(&self, states: &States, partial: &mut Partial<'_>) -> bool {
        let graph = &self.0;
        for edges in &graph.links {
            let with = |state| edges.iter().filter(move |&&edge| states[edge] == state);
            let has_open = with(None).next().is_some();
            match with(Some(true)).count() {
                1 if !has_open => partial.reject(graph.options_of(edges)),
                1 if with(None).count() == 1 => {
                    let decided = edges.iter().filter(|&&edge| states[edge].is_some());
                    partial.require(graph.options_of(with(None)), graph.options_of(decided));
                }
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
            point = self.0.other_end(edge, point);
        }
        point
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
                    states[edge].is_none() && self.0.other_end(edge, *start) == *end
                };
                let mut closers = graph.links[*start].iter().filter(closes).peekable();
                if closers.peek().is_some() {
                    partial.rule_out(graph.options_of(closers), reason);
                }
            }
        }
    }
}

impl Constraint for Loop {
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
        Some(match self.ends() {
            None => self.0.identity("single loop"),
            Some(ends) => self.0.identity(&format!("path {} {}", ends[0], ends[1])),
        })
    }

    fn rule(&self) -> Option<&dyn Rule> {
        Some(self)
    }
}

impl Rule for Loop {
    fn name(&self) -> &'static str {
        match (self.ends(), &self.1) {
            (None, None) => "loop",
            _ => "path",
        }
    }

    fn options(&self) -> &[OptionId] {
        &self.0.options
    }

    fn fault(&self) -> Option<String> {
        let missing = self.1.as_ref()?;
        Some(format!(
            "ends at the point {missing}, which none of its edges has"
        ))
    }

    fn form(&self) -> Form {
        let mut form = self.0.form(self.name());
        let names = |ends: &Vec<usize>| Value::List(self.0.names_of(ends).collect());
        form.extend(self.ends().map(|ends| ("ends".to_owned(), names(ends))));
        form
    }

    fn holds(&self, is_taken: &dyn Fn(OptionId) -> bool) -> bool {
        let shape = Shape::new(&self.0, is_taken);
        shape.parts == 1 && shape.degrees.iter().all(|degree| matches!(degree, 0 | 2))
    }

    fn ties(&self) -> Vec<Tie> {
        let tie = |(tie, edges): (Tie, &Vec<usize>)| {
            let ends = self.0.options_of(edges).count();
            // What the edge between a path's ends leaves of the point's two.
            let room = 2 - (edges.len() - ends) as u32;
            Tie {
                least: room.min(if ends == tie.options.len() { 2 } else { 1 }),
                most: room.clamp(1, tie.most),
                ..tie
            }
        };
        self.0.ties().zip(&self.0.links).map(tie).collect()
    }

    fn separable(&self) -> Option<&dyn Separable> {
        Some(self)
    }

    fn sweepable(&self) -> Option<&dyn Sweepable> {
        Some(self)
    }
}

impl Separable for Loop {
    fn separate<'a>(&'a self, values: &[f64], is_needed: &[bool]) -> Separation<'a> {
        let needed = (0..is_needed.len()).filter(|&point| is_needed[point]);
        let ends = self.ends().into_iter().flatten().copied();
        crossings::separate(&self.0, values, ends.chain(needed).collect())
    }
}

impl Sweepable for Loop {
    fn machine(&self, fates: &[Fate], is_needed: &[bool]) -> Option<Box<dyn Machine>> {
        Walk::machine(&self.0, fates, is_needed, |_| Mates)
    }
}

/// A point's slot is zero if it has no edge, and all ones if it has two. If it ends a piece of the
/// loop, the slot is one more than that of the other end, as in Knuth's SIMPATH.
#[derive(Debug)]
struct Mates;

impl Mates {
    #[inline(always)]
    fn join<S: State>(walk: &Walk, mut state: S, ends: [u32; 2]) -> Option<S> {
        let full = walk.ones();
        let values = ends.map(|slot| walk.get(state, slot));
        if state >= walk.closed() || values.contains(&full) || ends[0] == ends[1] && values[0] != 0
        {
            return None;
        }
        let [one, other] = [0, 1].map(|end| values[end].checked_sub(1).unwrap_or(ends[end]));
        state = walk.set(walk.set(state, ends[0], full), ends[1], full);
        if one != ends[1] {
            return Some(walk.set(walk.set(state, one, other + 1), other, one + 1));
        }
        let is_done = |slot| [0, full].contains(&walk.get(state, slot));
        (0..walk.slots).all(is_done).then(|| state | walk.closed())
    }
}

impl Step for Mates {
    const SPARE_VALUES: u32 = 2;
    const IS_LAST_FORCED: bool = true;

    #[inline(always)]
    fn link<S: State>(&self, walk: &Walk, link: usize, mut state: S, is_taken: bool) -> Option<S> {
        let visits = &walk.visits[link];
        if is_taken {
            state = Mates::join(walk, state, [visits[0].slot, visits[visits.len() - 1].slot])?;
        }
        for visit in visits.iter().filter(|visit| visit.after <= 1) {
            // With one edge left, a point that has none can no more take it than one that has two.
            let value = walk.get(state, visit.slot);
            let is_unused = value == 0 && (visit.is_first || visit.before > 1);
            if value == walk.ones() {
                state = walk.set(state, visit.slot, 0);
            } else if is_unused && visit.is_needed || value != 0 && visit.after == 0 {
                return None;
            }
        }
        Some(state)
    }

    fn accepts(&self, walk: &Walk, state: u128) -> bool {
        state == walk.closed()
    }
}
