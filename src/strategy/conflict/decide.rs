//! What to decide next, in each mode.

use super::activity::Activity;
use super::beliefs::Beliefs;
use super::guide::{Guide, Next};
use super::literal::Literal;
use super::modes::{Mode, Modes};
use super::phases::Phases;
use super::trail::Trail;
use crate::model::Problem;
use crate::tuning::{FOCUSED_FADING, Pace, STABLE_FADING};

#[derive(Debug)]
pub(super) struct Decider {
    pub activity: Activity,
    phases: Phases,
    modes: Modes,
    guide: Option<Guide>,
}

impl Decider {
    pub fn new(
        problem: &Problem,
        options: &[Literal],
        variables: usize,
        pace: Pace,
        seed: u64,
        copy: usize,
    ) -> Decider {
        let mut random = fastrand::Rng::with_seed(seed.wrapping_add(copy as u64)).fork();
        let scores = (0..variables).map(|_| random.f64() / 1024.0).collect();
        Decider {
            activity: Activity::new(scores),
            phases: Phases::new(variables, pace),
            modes: Modes::new(pace, copy),
            guide: Beliefs::new(problem, options).map(|beliefs| Guide::new(beliefs, pace, random)),
        }
    }

    pub fn work(&self) -> u64 {
        self.activity.work + self.guide.as_ref().map_or(0, Guide::work)
    }

    /// The next step from a trail that has an open variable, after this much `work` in all.
    pub fn next(&mut self, trail: &Trail, work: u64) -> Next {
        let has_switched = self.modes.switch(work, self.guide.is_some());
        let mode = self.modes.mode;
        let guide = self.guide.as_mut().filter(|_| mode == Mode::Guided);
        let is_diving = guide.as_deref().is_some_and(Guide::is_diving);
        if has_switched || !is_diving && self.modes.end_run() {
            self.phases.refresh();
            return Next::Restart;
        }
        if let Some(next) = guide.and_then(|guide| guide.next(trail)) {
            return next;
        }
        let is_open = |variable| trail.is_open(Literal::positive(variable));
        let variable = self.activity.best(is_open).expect("a variable is open");
        // Taking an option settles far more than skipping one.
        let value = mode == Mode::Focused || self.phases.of(variable);
        Next::Decide(Literal::positive(variable).signed(value))
    }

    pub fn note_conflict(&mut self, trail: &Trail, involved: &[Literal], glue: usize) {
        for literal in involved {
            self.activity.bump(literal.variable());
        }
        self.modes.note_conflict(glue);
        let mut fading = FOCUSED_FADING;
        match self.modes.mode {
            Mode::Focused => {}
            Mode::Guided => self.guide.iter_mut().for_each(Guide::note_conflict),
            Mode::Stable => {
                self.phases.note_conflict(trail);
                fading = STABLE_FADING;
            }
        }
        self.activity.fade(fading);
    }

    /// Is told before the levels after this one are undone.
    pub fn note_retreat(&mut self, trail: &Trail, level: u32) {
        for &literal in &trail.literals[trail.length_at(level)..] {
            self.phases.save(literal);
            self.activity.insert(literal.variable());
        }
        self.guide.iter_mut().for_each(Guide::note_retreat);
    }
}
