//! The model's rules in a sweep.
//!
//! Each tie of a rule becomes an item that the planner sees, but that has no field, since the rule's
//! own state has what it would say. An item that only repeats a tie is left to the rule too.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use quadrille_base::{Bounds, Fate, Lists, Machine, Problem, Rule, Tie};

use super::program::Place;
use super::residue::Residue;
use super::route::Route;

/// The most bits of a field.
const FIELD_BITS: u32 = u64::BITS - 1;

/// Whether the sweep can carry all of a problem's constraints, as the rest of this takes for granted.
pub fn can_carry(problem: &Problem) -> bool {
    let is_sweepable = |rule: Option<&dyn Rule>| rule.is_some_and(|it| it.sweepable().is_some());
    problem.constraints.rules().all(is_sweepable)
}

#[derive(Debug, Default)]
pub(super) struct Ties {
    /// The primary items that stand for them.
    pub items: std::ops::Range<usize>,
    /// The model's own items that the rules see to.
    pub implied: Vec<usize>,
    /// Per rule and tie.
    is_needed: Lists<bool>,
}

impl Ties {
    /// With the problem that has their items.
    pub fn new(problem: &Arc<Problem>) -> (Ties, Arc<Problem>) {
        let mut ties = Ties::default();
        if problem.constraints.is_empty() {
            return (ties, Arc::clone(problem));
        }
        let mut added = Vec::new();
        for tied in problem.tied() {
            ties.implied.extend(tied.implied);
            ties.is_needed.push(tied.is_needed);
            let item = |tie: Tie| {
                (
                    Bounds {
                        lower: 0,
                        upper: tie.most,
                    },
                    tie.options,
                )
            };
            added.extend(tied.ties.into_iter().map(item));
        }
        ties.items = problem.primary_count()..problem.primary_count() + added.len();
        (ties, Arc::new(problem.with_items(&added)))
    }
}

/// Per option: whether a residue has taken it or skipped it, or else step 0.
fn fates(residue: &Residue) -> Vec<Fate> {
    let mut fates = vec![Fate::Skipped; residue.problem.option_count()];
    for &option in &residue.taken {
        fates[option as usize] = Fate::Taken;
    }
    for &option in residue.holders.iter().flatten() {
        fates[option as usize] = Fate::At(0);
    }
    fates
}

fn is_open(rule: &dyn Rule, fates: &[Fate]) -> bool {
    (rule.options().iter()).any(|option| matches!(fates[option.index()], Fate::At(_)))
}

/// Whether the rules that have no live option hold.
pub(super) fn are_settled_kept(residue: &Residue) -> bool {
    let fates = fates(residue);
    residue.problem.constraints.rules().flatten().all(|rule| {
        is_open(rule, &fates) || rule.holds(&|option| fates[option.index()] == Fate::Taken)
    })
}

/// A rule's machine, and the two fields that hold its state. The second may have no bits.
#[derive(Debug)]
pub(super) struct Carried {
    pub machine: Box<dyn Machine>,
    pub places: [Place; 2],
}

impl Carried {
    pub fn bits(&self) -> [u32; 2] {
        let bits = self.machine.bits();
        [bits.min(FIELD_BITS), bits.saturating_sub(FIELD_BITS)]
    }
}

/// The rules that have a live option, in the order of a route.
#[derive(Debug, Default)]
pub(super) struct Rules {
    pub carried: Vec<Carried>,
    /// Per step: the rules that have a turn, and which.
    pub turns: Lists<(u32, u32)>,
    /// Per step: whether it has one option, and some rule leaves a state at most one way through.
    pub forced: Vec<bool>,
}

impl Rules {
    /// Gives nothing if some rule's state is too wide. The places are still to be set.
    pub fn new(residue: &Residue, route: &Route) -> Option<Rules> {
        let mut fates = fates(residue);
        for step in 0..route.len() {
            for &option in route.options(step) {
                fates[option as usize] = Fate::At(step as u32);
            }
        }
        let (mut carried, mut turns) = (Vec::new(), Vec::new());
        let mut forced = vec![false; route.len()];
        let rules = residue
            .problem
            .constraints
            .rules()
            .flatten()
            .zip(residue.ties.is_needed.iter());
        for (rule, is_needed) in rules.filter(|(rule, _)| is_open(*rule, &fates)) {
            let machine = rule.sweepable()?.machine(&fates, is_needed)?;
            let turn = |(turn, &step)| (step as usize, (carried.len() as u32, turn));
            for (turn, &step) in machine.steps().iter().enumerate() {
                let step = step as usize;
                forced[step] |= route.options(step).len() == 1 && machine.is_forced(turn);
            }
            turns.extend((0..).zip(machine.steps()).map(turn));
            let places = Default::default();
            carried.push(Carried { machine, places });
        }
        let turns = Lists::grouped(route.len(), turns.into_iter());
        Some(Rules {
            carried,
            turns,
            forced,
        })
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.carried.is_empty()
    }

    /// Takes a state through a step in which this option is taken, or none. Says whether the rules
    /// allow that.
    #[inline(always)]
    pub fn advance(&self, step: usize, state: &mut [u64], taken: Option<u32>) -> bool {
        for &(rule, turn) in &self.turns[step] {
            let Carried { machine, places } = &self.carried[rule as usize];
            let [low, high] = places.map(|it| u128::from((state[it.word] & it.mask) >> it.shift));
            let Some(own) = machine.advance(turn as usize, high << FIELD_BITS | low, taken) else {
                return false;
            };
            for (place, bits) in places.iter().zip([own, own >> FIELD_BITS]) {
                let word = &mut state[place.word];
                *word = *word & !place.mask | (bits as u64) << place.shift & place.mask;
            }
        }
        true
    }
}

/// With no rules it adds nothing, so that the checksums in stored checkpoints still fit.
impl Hash for Rules {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for Carried { machine, places } in &self.carried {
            (machine.checksum(), machine.steps(), places).hash(hasher);
        }
    }
}
