//! Which neighborhood to try next. An *arm* is a kind of neighborhood with a method to search it.
//!
//! Its size grows while its searches come to an end, and shrinks while they do not. Its share of the
//! work goes by its recent gains. Without any, it goes by its size beside the other methods' on the
//! same kind, which shows the method that suits the problem.

use quadrille_linear::search;
use quadrille_search::Context;

use super::choice::{KINDS, Kind};
use super::layout::Layout;
use crate::schedule::{Entry, Threads};
use crate::task::TaskKind;
use crate::{branch_and_bound, learning};

/// The options that an arm first releases.
const FIRST_SIZE: u64 = 20;
/// What each search leaves of earlier gains and work: steadiness, against following the latest.
const FADING: f64 = 0.99;
/// The part of all recent work that an arm must have had before its gains count as much as its size.
const PRIOR: f64 = 0.1;
/// Beside that of a usual arm, which is 1: following the gains, against missing a better arm.
const LEAST_SHARE: f64 = 0.06;

/// A branch and bound that is quick to start.
const RELAXATION: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: true,
    start: |_, _, thread| Some(RELAXATION_TASK.start(thread)),
};

const RELAXATION_TASK: TaskKind = TaskKind {
    task: search::search_neighborhood,
    ends_with_solution: false,
    forecast: |_, _, _| None,
};

#[derive(Debug)]
pub(super) struct Arm {
    pub kind: Kind,
    pub method: &'static Entry,
    /// The options that it releases.
    pub size: f64,
    work: f64,
    gains: f64,
    /// Its work so far, each part divided by its share at the time.
    progress: f64,
}

#[derive(Debug)]
pub(super) struct Arms(pub Vec<Arm>);

impl Arms {
    pub fn new(context: &Context, layout: &Layout) -> Arms {
        let mut arms = Vec::new();
        let is_linear = search::has_cuts_for_all(&context.problem);
        let linear = [&RELAXATION, &branch_and_bound::ENTRY]
            .into_iter()
            .filter(|_| is_linear);
        for method in linear.chain([&learning::ENTRY]) {
            for kind in KINDS.into_iter().filter(|kind| kind.suits(layout)) {
                arms.push(Arm {
                    kind,
                    method,
                    size: context.settings.pace.wait(FIRST_SIZE).max(1) as f64,
                    work: 0.0,
                    gains: 0.0,
                    progress: 0.0,
                });
            }
        }
        Arms(arms)
    }

    /// The place of the one that is furthest behind its share.
    pub fn next(&self) -> usize {
        let arms = self.0.iter().enumerate();
        let next = arms.min_by(|one, other| one.1.progress.total_cmp(&other.1.progress));
        next.expect("the learner takes every problem").0
    }

    /// Takes in a search of an arm, and multiplies its size by `growth`.
    pub fn learn(&mut self, place: usize, work: u64, gain: f64, growth: f64) {
        let kind = self.0[place].kind;
        self.0[place].work += work as f64;
        self.0[place].gains += gain;
        self.0[place].size = (self.0[place].size * growth).max(2.0);
        let (mut all_work, mut all_gains, mut largest) = (1.0, 1.0, 0.0f64);
        for arm in &mut self.0 {
            arm.work *= FADING;
            arm.gains *= FADING;
            all_work += arm.work;
            all_gains += arm.gains;
            largest = largest.max(if arm.kind == kind { arm.size } else { 0.0 });
        }
        let arm = &mut self.0[place];
        let expected = arm.gains / all_gains + PRIOR * (arm.size / largest).powi(2);
        let yielded = expected / (arm.work / all_work + PRIOR);
        arm.progress += work as f64 / (yielded * yielded).max(LEAST_SHARE);
    }
}
