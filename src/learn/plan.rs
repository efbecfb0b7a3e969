//! Decisions in the order that a model's author has hinted at, and on the integers that are left.

use quadrille_base::{Integers, Pick, Target};

use super::formula::Formula;
use super::literal::Literal;
use super::propagate::Propagator;

#[derive(Debug)]
enum Unknown {
    /// Its values in the order to try, each with its literal.
    Options(Vec<(i64, Literal)>),
    /// Its least values come first. The opposite view is that of an integer that is tried downward.
    View(u32),
}

#[derive(Clone, Copy, Debug)]
struct Way {
    pick: Pick,
    halves: bool,
    /// Where its stage ends.
    end: usize,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The hinted unknowns come first, and then every integer.
    unknowns: Vec<(Unknown, Way)>,
    hinted: usize,
    /// In each of those two parts, the unknowns before this one have values.
    next: [usize; 2],
    pub work: u64,
}

impl Plan {
    pub fn new(integers: &Integers, formula: &Formula) -> Plan {
        let mut plan = Plan::default();
        for stage in &integers.stages {
            let way = Way {
                pick: stage.pick,
                halves: stage.halves,
                end: plan.unknowns.len() + stage.targets.len(),
            };
            let case = |&(option, value): &(u32, i64)| (value, formula.options[option as usize]);
            let unknown = |target: &Target| match *target {
                Target::Options(ref cases) => Unknown::Options(cases.iter().map(case).collect()),
                Target::Integer(integer, is_descending) => {
                    Unknown::View(2 * integer + u32::from(is_descending))
                }
            };
            plan.unknowns
                .extend(stage.targets.iter().map(|it| (unknown(it), way)));
        }
        plan.hinted = plan.unknowns.len();
        let mut views = Vec::from_iter((0..formula.inequalities.steps.len() as u32).step_by(2));
        for &(view, _) in formula.cost.iter().flat_map(|cost| &cost.parts) {
            views[view as usize / 2] = view;
        }
        let way = Way {
            pick: Pick::First,
            halves: false,
            end: 0,
        };
        plan.unknowns
            .extend(views.into_iter().map(|view| (Unknown::View(view), way)));
        plan.note_retreat();
        plan
    }

    pub fn has_hints(&self) -> bool {
        self.hinted > 0
    }

    pub fn note_retreat(&mut self) {
        self.next = [0, self.hinted];
    }

    /// The next decision on the hinted unknowns, or else on the integers.
    pub fn next(&mut self, propagator: &mut Propagator, is_hinted: bool) -> Option<Literal> {
        let part = usize::from(!is_hinted);
        let end = [self.hinted, self.unknowns.len()][part];
        let first =
            (self.next[part]..end).find(|&it| self.rank(propagator, it, Pick::First).is_some());
        self.next[part] = first.unwrap_or(end);
        let Way { pick, halves, end } = self.unknowns[first?].1;
        let rivals = first?..if pick == Pick::First { first? + 1 } else { end };
        let best = rivals
            .filter_map(|it| Some((self.rank(propagator, it, pick)?, it)))
            .min()?;
        match self.unknowns[best.1].0 {
            Unknown::Options(ref cases) => cases
                .iter()
                .map(|it| it.1)
                .find(|&it| propagator.trail.is_open(it)),
            Unknown::View(view) => {
                let (low, high) = propagator.range(view);
                Some(propagator.at_most(view, if halves { low + (high - low) / 2 } else { low }))
            }
        }
    }

    /// The least comes first. An unknown that has its value has none.
    fn rank(&mut self, propagator: &Propagator, unknown: usize, pick: Pick) -> Option<i64> {
        self.work += 8;
        let (count, ends) = match self.unknowns[unknown].0 {
            Unknown::View(view) => {
                let (low, high) = Some(propagator.range(view & !1)).filter(|it| it.0 < it.1)?;
                (high - low + 1, [low, high])
            }
            Unknown::Options(ref cases) => {
                self.work += 2 * cases.len() as u64;
                let mut open = cases.iter().filter(|case| propagator.trail.is_open(case.1));
                let first = open.next()?.0;
                let (count, last) = open.fold((1, first), |all, case| (all.0 + 1, case.0));
                (count, [first.min(last), first.max(last)])
            }
        };
        Some(match pick {
            Pick::Smallest => ends[0],
            Pick::Largest => -ends[1],
            _ => count,
        })
    }
}
