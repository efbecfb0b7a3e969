//! Rules on the parts that taken options form: that there is one, that they have no cycle, or both.

use std::hash::Hash;
use std::sync::Arc;

use quadrille_base::{
    Constraint, Fate, Form, Machine, OptionId, Partial, Rule, Separable, Separation, Sketch,
    Sweepable, Tie, Tracker,
};

use super::form::Fields;
use super::graph::{Graph, Kind};
use super::growth::Growth;
use super::partitions;
use super::shape::Shape;
use super::walk::{State, Step, Walk};

/// Those of some options that are taken form one connected whole, or none is taken.
///
/// Each option comes with *points*, of any type, and two options touch if they share one. For
/// roads, give each its two ends. For the cells of a grid, give each its four sides.
///
/// ```
/// use quadrille::Model;
/// use quadrille::constraints::Connected;
///
/// // Two of five plots in a row, side by side.
/// let mut builder = Model::builder();
/// let purchase = builder.bounded(2..=2);
/// let plots = (0..5).map(|plot| (builder.option(plot, [purchase]), [plot, plot + 1]));
/// let adjoining = Connected::new(plots);
/// builder.constraint(adjoining);
/// assert_eq!(builder.build()?.count(), 4);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Connected(Parts);

impl Connected {
    /// Takes each option with its points. An option that is given twice stands for two parts, which
    /// must both be connected to the rest.
    pub fn new<P: Eq + Hash>(
        options: impl IntoIterator<Item = (OptionId, impl IntoIterator<Item = P>)>,
    ) -> Connected {
        Connected(Parts(Graph::new(options).into(), CONNECTED))
    }
}

/// Those of some edges that are taken form one tree, or none is taken.
///
/// ```
/// use quadrille::Model;
/// use quadrille::constraints::Tree;
///
/// // The ways to join six towns. The items say that each has a road.
/// let mut builder = Model::builder();
/// let towns: Vec<_> = (0..6).map(|_| builder.bounded(1..)).collect();
/// let pairs = (0..6).flat_map(|from| (0..from).map(move |to| [from, to]));
/// let roads = pairs.map(|ends| (builder.option((), ends.map(|end| towns[end])), ends));
/// let tree = Tree::new(roads);
/// builder.constraint(tree);
/// assert_eq!(builder.build()?.count(), 1296);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree(Parts);

impl Tree {
    /// Takes edges as [`SingleLoop::new`](crate::SingleLoop::new) does.
    pub fn new<P: Eq + Hash>(edges: impl IntoIterator<Item = (OptionId, [P; 2])>) -> Tree {
        Tree(Parts(Graph::new(edges).into(), TREE))
    }
}

/// Those of some edges that are taken have no cycle.
#[derive(Clone, Debug)]
pub struct Forest(Parts);

impl Forest {
    /// Takes edges as [`SingleLoop::new`](crate::SingleLoop::new) does.
    pub fn new<P: Eq + Hash>(edges: impl IntoIterator<Item = (OptionId, [P; 2])>) -> Forest {
        Forest(Parts(Graph::new(edges).into(), FOREST))
    }
}

constraint_of_field!(Connected, Tree, Forest);

pub(super) fn read(fields: &mut Fields) -> Result<Arc<dyn Constraint>, String> {
    let kind = [CONNECTED, TREE, FOREST]
        .into_iter()
        .find(|kind| kind.name == fields.name);
    let kind = kind.expect("it reads only these");
    Ok(Arc::new(Parts(
        Graph::read(fields, kind.is_acyclic)?.into(),
        kind,
    )))
}

const CONNECTED: Kind = Kind {
    name: "connected",
    is_one: true,
    is_acyclic: false,
    is_loop: false,
};
const TREE: Kind = Kind {
    name: "tree",
    is_one: true,
    is_acyclic: true,
    is_loop: false,
};
const FOREST: Kind = Kind {
    name: "forest",
    is_one: false,
    is_acyclic: true,
    is_loop: false,
};

#[derive(Clone, Debug)]
struct Parts(Arc<Graph>, Kind);

impl Constraint for Parts {
    fn check(&self, partial: &mut Partial<'_>) {
        partial.track(&self.0.options, &mut Growth::new(&self.0, self.1));
    }

    fn identity(&self) -> Option<Vec<u8>> {
        Some(self.0.identity(self.1.name))
    }

    fn rule(&self) -> Option<&dyn Rule> {
        Some(self)
    }
}

impl Rule for Parts {
    fn name(&self) -> &'static str {
        self.1.name
    }

    fn options(&self) -> &[OptionId] {
        &self.0.options
    }

    fn form(&self) -> Form {
        self.0.form(self.1.name)
    }

    fn holds(&self, is_taken: &dyn Fn(OptionId) -> bool) -> bool {
        let shape = Shape::new(&self.0, is_taken);
        !(self.1.is_one && shape.parts > 1 || self.1.is_acyclic && shape.has_cycle)
    }

    fn tracker(&self) -> Option<Box<dyn Tracker>> {
        Some(Box::new(Growth::new(&self.0, self.1)))
    }

    fn sketch(&self) -> Option<Sketch> {
        Some(self.0.sketch())
    }

    fn ties(&self) -> Vec<Tie> {
        self.0.ties().collect()
    }

    fn separable(&self) -> Option<&dyn Separable> {
        Some(self)
    }

    fn sweepable(&self) -> Option<&dyn Sweepable> {
        Some(self)
    }
}

impl Separable for Parts {
    fn separate<'a>(&'a self, values: &[f64], is_needed: &[bool]) -> Separation<'a> {
        partitions::separate(&self.0, self.1, values, is_needed)
    }
}

impl Sweepable for Parts {
    fn machine(&self, fates: &[Fate], is_needed: &[bool]) -> Option<Box<dyn Machine>> {
        let spans = is_needed.iter().filter(|&&is_needed| is_needed).count() > 1;
        Walk::machine(&self.0, fates, is_needed, |walk| Leaders {
            kind: self.1,
            starts_alone: [!self.1.is_one, self.1.is_one && spans],
            units: (0..walk.slots).fold(0u128, |units, slot| walk.set(units, slot, 1)),
        })
    }
}

/// A point's slot is zero if it is in no part. Otherwise it is one more than the slot of the part's
/// *leader*, the point that leaves last. So a part is finished when its leader leaves.
#[derive(Debug)]
struct Leaders {
    kind: Kind,
    /// For a point that is not needed, and for one that is: whether it is a part before it has a
    /// link. Where that cannot change the outcome, it saves telling the two apart.
    starts_alone: [bool; 2],
    /// A state with 1 in each slot.
    units: u128,
}

impl Leaders {
    /// Changes one value to another, in all slots at once.
    #[inline(always)]
    fn replace<S: State>(&self, walk: &Walk, state: S, old: u32, new: u32) -> S {
        let units = S::cut(self.units);
        let tops = units << (walk.width - 1);
        let rests = tops - units;
        let differences = state ^ (units * S::from(old));
        let equal = !(((differences & rests) + rests) | differences) & tops;
        state ^ ((equal >> (walk.width - 1)) * S::from(old ^ new))
    }

    #[inline(always)]
    fn join<S: State>(&self, walk: &Walk, link: usize, mut state: S) -> Option<S> {
        let (visits, stays) = (&walk.visits[link], &walk.stays[link]);
        if state >= walk.closed() || self.kind.is_acyclic && visits.len() == 1 {
            return None;
        }
        let mut leader = 0;
        for visit in visits {
            if walk.get(state, visit.slot) == 0 {
                state = walk.set(state, visit.slot, visit.slot + 1);
            }
            let mut other = walk.get(state, visit.slot);
            if other == leader && self.kind.is_acyclic {
                return None;
            }
            if leader == 0 || stays[other as usize - 1] > stays[leader as usize - 1] {
                std::mem::swap(&mut leader, &mut other);
            }
            state = if other == 0 {
                state
            } else {
                self.replace(walk, state, other, leader)
            };
        }
        if visits.is_empty() {
            self.finish(walk, state)
        } else {
            Some(state)
        }
    }

    /// The state once a part is finished and gone from it.
    #[inline(always)]
    fn finish<S: State>(&self, walk: &Walk, state: S) -> Option<S> {
        match self.kind.is_one {
            true => (state == S::from(0)).then(|| walk.closed()),
            false => Some(state),
        }
    }
}

impl Step for Leaders {
    const SPARE_VALUES: u32 = 1;
    const IS_LAST_FORCED: bool = false;

    #[inline(always)]
    fn link<S: State>(&self, walk: &Walk, link: usize, mut state: S, is_taken: bool) -> Option<S> {
        let visits = &walk.visits[link];
        for visit in visits {
            if visit.is_first && self.starts_alone[usize::from(visit.is_needed)] {
                (state < walk.closed()).then_some(())?;
                state = walk.set(state, visit.slot, visit.slot + 1);
            }
        }
        if is_taken {
            state = self.join(walk, link, state)?;
        }
        for visit in visits.iter().filter(|visit| visit.after == 0) {
            let value = walk.get(state, visit.slot);
            state = walk.set(state, visit.slot, 0);
            if value == visit.slot + 1 {
                state = self.finish(walk, state)?;
            } else if value == 0 && visit.is_needed {
                return None;
            }
        }
        Some(state)
    }

    fn accepts(&self, _: &Walk, _: u128) -> bool {
        true
    }
}
