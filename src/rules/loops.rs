//! Edges that form one loop, or one path. A path is a loop with one more edge, between its ends,
//! which is always taken.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use quadrille_base::{
    Constraint, Fate, Form, Machine, OptionId, Partial, Rule, Separable, Separation, Sketch,
    Sweepable, Tie, Tracker, Value,
};

use super::crossings;
use super::form::Fields;
use super::graph::{Graph, Kind};
use super::growth::Growth;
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
        SingleLoop(Loop(Graph::new(edges).into(), None))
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
    Ok(Arc::new(Loop(Graph::read(fields, true)?.into(), None)))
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
struct Loop(Arc<Graph>, Option<String>);

const LOOP: Kind = Kind {
    name: "loop",
    is_one: true,
    is_acyclic: false,
    is_loop: true,
};

impl Loop {
    fn with_ends(mut graph: Graph, ends: [Result<usize, String>; 2]) -> Loop {
        match ends.into_iter().collect::<Result<Vec<_>, _>>() {
            Ok(ends) => {
                let edge = graph.points.len();
                ends.iter().for_each(|&end| graph.links[end].push(edge));
                graph.points.push(ends);
                Loop(graph.into(), None)
            }
            Err(missing) => Loop(graph.into(), Some(missing)),
        }
    }

    fn ends(&self) -> Option<&Vec<usize>> {
        self.0.points.get(self.0.options.len())
    }
}

impl Constraint for Loop {
    fn check(&self, partial: &mut Partial<'_>) {
        partial.track(&self.0.options, &mut Growth::new(&self.0, LOOP));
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
            (None, None) => LOOP.name,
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

    fn tracker(&self) -> Option<Box<dyn Tracker>> {
        Some(Box::new(Growth::new(&self.0, LOOP)))
    }

    fn sketch(&self) -> Option<Sketch> {
        Some(self.0.sketch())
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
