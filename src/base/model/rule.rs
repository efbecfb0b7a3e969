//! What a built-in rule gives, beyond what any constraint does.

use std::fmt;

use crate::{Constraint, OptionId};

/// A constraint that files, the verifier and the fast methods understand.
pub trait Rule: Constraint {
    /// Its key in a file, and its name in a message.
    fn name(&self) -> &'static str;

    /// The options that it speaks of, some of them perhaps more than once.
    fn options(&self) -> &[OptionId];

    /// What is wrong with the way that it was stated, as words that can follow its name.
    fn fault(&self) -> Option<String> {
        None
    }

    /// The fields of its object in a file. The first has its name.
    fn form(&self) -> Form;

    /// Its definition, for the verifier. This shares no code with `check`.
    fn holds(&self, is_taken: &dyn Fn(OptionId) -> bool) -> bool;

    /// With this, the searches have no use for `check`.
    fn propagator(&self) -> Option<&dyn Propagate> {
        None
    }

    /// In place of a propagator, for a rule that is too large to look at whole after each change.
    fn tracker(&self) -> Option<Box<dyn Tracker>> {
        None
    }

    /// Without this, a symmetry must keep each of its options in place.
    fn sketch(&self) -> Option<Sketch> {
        None
    }

    fn ties(&self) -> Vec<Tie> {
        Vec::new()
    }

    /// Without this, a model that has the rule is minimized with no linear relaxation.
    fn separable(&self) -> Option<&dyn Separable> {
        None
    }

    /// Without this, a model that has the rule is not swept.
    fn sweepable(&self) -> Option<&dyn Sweepable> {
        None
    }
}

impl dyn Rule {
    /// As [`Rule::fault`], in a model that has this many options.
    pub fn fault_among(&self, count: usize) -> Option<String> {
        match self.options().iter().find(|it| it.index() >= count) {
            Some(missing) => Some(format!(
                "names option {missing}, but the model has {count} options"
            )),
            None => self.fault(),
        }
    }
}

/// A rule that draws its consequences without reasons, and can find those later.
///
/// `states` is per entry of [`Rule::options`], and says whether it is taken, unless it is open.
/// Entries count as independent, even if they have one option.
pub trait Propagate {
    /// About what a call of `propagate` takes.
    fn work(&self) -> u64;

    /// Says whether the open entries can be decided so that the rule is kept. If so, appends each
    /// one that can go only one way, by its place and with whether it is taken.
    fn propagate(
        &self,
        states: &[Option<bool>],
        decided: &mut Vec<(u32, bool)>,
        scratch: &mut Vec<u64>,
    ) -> bool;

    /// Given states in which the rule cannot be kept, opens as many as it can while that stays so.
    /// It is no gain to open one that `is_given`.
    fn relax(&self, states: &mut [Option<bool>], is_given: &[bool], scratch: &mut Vec<u64>);

    /// For the memo: appends words that tell which ways of deciding the open entries keep the rule.
    /// It can be kept, and some are open. The less they tell of the past, the more often they recur.
    fn residue(&self, states: &[Option<bool>], words: &mut Vec<u64>) {
        pack_states(states, words);
    }
}

/// Appends states at two bits each.
pub fn pack_states(states: &[Option<bool>], words: &mut Vec<u64>) {
    let code = |state: &Option<bool>| state.map_or(0, |it| 1 + u64::from(it));
    let word = |some: &[Option<bool>]| some.iter().fold(0, |word, it| word << 2 | code(it));
    words.extend(states.chunks(32).map(word));
}

/// A rule as one search holds it. It is told what has changed, and works only on that.
pub trait Tracker: fmt::Debug + Send {
    /// As [`Propagate::propagate`], where the states differ from those of the last call only at
    /// `changed` places. It is called again with what it has decided.
    fn update(
        &mut self,
        changed: &[u32],
        states: &[Option<bool>],
        decided: &mut Vec<(u32, bool)>,
        work: &mut u64,
    ) -> bool;

    /// A few places whose states break the rule. The states are those in which it has just failed,
    /// or those in which it decided the `denied` place, with the opposite there.
    fn blame(
        &self,
        denied: Option<u32>,
        state: &dyn Fn(u32) -> Option<bool>,
        work: &mut u64,
    ) -> Vec<u32>;

    /// As [`Propagate::residue`], for the states of the last update.
    fn residue(&self, words: &mut Vec<u64>);
}

/// A rule as a graph. Two rules with like graphs, entry for entry, must say the same.
#[derive(Debug, Default)]
pub struct Sketch {
    /// Per vertex. The first are the rule's entries. No edge may join two of one kind.
    pub kinds: Vec<Value>,
    pub edges: Vec<(u32, u32)>,
}

impl Sketch {
    /// Adds a vertex with edges to others, each named once.
    pub fn add(&mut self, kind: Value, neighbors: impl IntoIterator<Item = usize>) -> usize {
        let vertex = self.kinds.len();
        self.kinds.push(kind);
        let edge = |other| (vertex as u32, other as u32);
        self.edges.extend(neighbors.into_iter().map(edge));
        vertex
    }
}

/// A rule as data: named fields, in order.
pub type Form = Vec<(String, Value)>;

/// A part of a rule as data.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Number(i64),
    Text(String),
    List(Vec<Value>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Number(number) => write!(f, "{number}"),
            Value::Text(text) => write!(f, "{text:?}"),
            Value::List(list) => write!(f, "a list of {}", list.len()),
        }
    }
}

/// A rule that follows from many linear rows, which it gives as they are needed.
pub trait Separable: Sync {
    /// Looks for rows that every solution obeys, and that `values`, one for each option of the
    /// model, do not. `is_needed` is per tie, and says that one of its options is in every solution.
    fn separate<'a>(&'a self, values: &[f64], is_needed: &[bool]) -> Separation<'a>;
}

/// Short steps, each with the row that it found, if any, and its work.
pub type Separation<'a> = Box<dyn Iterator<Item = (Option<Demand>, usize)> + Send + 'a>;

/// So many of these options are taken. One that is listed twice counts twice.
#[derive(Debug)]
pub struct Demand {
    pub options: Vec<OptionId>,
    pub taken: std::ops::RangeInclusive<usize>,
}

/// A rule whose past can be summed up in a few bits, as its options are decided one by one.
pub trait Sweepable {
    /// Its steps, if they can do with a state of `MOST_BITS`. `fates` is per option of
    /// the model, and at least one of the rule's is at a step. `is_needed` is per tie, and says that
    /// the machine must see to it that one of the tie's options is taken.
    fn machine(&self, fates: &[Fate], is_needed: &[bool]) -> Option<Box<dyn Machine>>;
}

/// Options that a state must remember from the first of them to the last, such as the edges at a
/// point. An order is good if it leaves few ties half done.
#[derive(Clone, Debug)]
pub struct Tie {
    /// In order, each once.
    pub options: Vec<u32>,
    /// How many of them the rule takes if it takes any, or zero if it cannot be told to take any.
    pub least: u32,
    /// The most of them that the rule allows, from 1 to their number.
    pub most: u32,
}

/// When a sweep decides an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Skipped,
    Taken,
    /// At most one option of a step is taken.
    At(u32),
}

/// A rule in the order of one sweep. Its state begins as zero.
pub trait Machine: fmt::Debug + Send + Sync {
    fn bits(&self) -> u32;

    /// The steps at which it has a turn, in order.
    fn steps(&self) -> &[u32];

    /// The state after a turn in which this option is taken, or none. Gives nothing if the rule is
    /// broken, which the last turn has to settle.
    fn advance(&self, turn: usize, state: u128, taken: Option<u32>) -> Option<u128>;

    /// Whether each state has at most one way through a turn whose step has one option.
    fn is_forced(&self, turn: usize) -> bool;

    /// Tells whether saved states are this machine's.
    fn checksum(&self) -> u64;
}

impl dyn Machine {
    /// Two fields of a sweep's state hold this many.
    pub const MOST_BITS: u32 = 126;
}
