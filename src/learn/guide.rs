//! Dives by beliefs.
//!
//! A dive takes the likeliest option again and again, until a conflict. Its early choices are
//! mostly right and its late ones are not, so they become *anchors*: for a number of conflicts,
//! each run starts with those that learning has not ruled out, and goes on by activity.
//!
//! Half of the work goes to anchors that are all chosen at once, by reinforcement.

use quadrille_base::{Pace, luby};

use super::beliefs::Beliefs;
use super::literal::Literal;
use super::trail::Trail;

/// The unit of the conflicts spent around a dive: mending its late choices, against fresh dives.
const ANCHORED_CONFLICTS: u64 = 32;
/// Passes over the beliefs at the start of a dive: good choices, against their cost.
const FIRST_BELIEF_PASSES: u32 = 8;
/// Passes after each choice, which changes the beliefs little.
const LATER_BELIEF_PASSES: u32 = 3;
/// 1 is belief propagation, and 0 is matrix scaling: sharp beliefs, against false certainty.
const BOLDNESS: f64 = 0.85;
/// How much odds are raised at random: varied dives, against good ones.
const BELIEF_NOISE: f64 = 0.5;
/// The same for biases in each later pass of reinforcement.
const BIAS_NOISE: f64 = 0.1;
/// The most passes of reinforcement, and the power at which it ends: beliefs that harden well, against runs.
const RAMP_PASSES: u64 = 400;
const LAST_POWER: f64 = 0.5;
/// The least and the most boldness of a run.
const RAMP_BOLDNESS: (f64, f64) = (0.65, 0.9);
/// Work that it may have before any other dive: tight problems, against those that any dive solves.
const RAMP_HEAD_START: u64 = 150_000_000;
/// A run that leaves a smaller part of the items wrong has come near a solution.
const NEAR_DISORDER: f64 = 0.04;

/// What the search should do next.
#[derive(Debug)]
pub(super) enum Next {
    Decide(Literal),
    Restart,
    /// Ask again: a decision takes more than one step.
    Wait,
}

/// One run of reinforcement. Each differs, since small changes lead to other ends.
#[derive(Clone, Copy, Debug)]
struct Ramp {
    /// Those that have been made, and what each adds to the power.
    passes: u32,
    slope: f64,
    boldness: f64,
}

#[derive(Debug)]
enum Stage {
    /// A dive is due.
    Idle,
    /// The passes to make before the next decision.
    Diving(u32),
    Reinforcing(Ramp),
    /// The conflicts before the next dive.
    Anchored(u64),
}

#[derive(Debug)]
pub(super) struct Guide {
    beliefs: Beliefs,
    stage: Stage,
    anchors: Vec<Literal>,
    /// The anchors before this one have values.
    next_anchor: usize,
    has_retreated: bool,
    /// The unit of the conflicts that follow a dive, which go by Luby's sequence.
    patience: u64,
    dives: u64,
    /// The part of the beliefs' work that went to reinforcement, and the most passes of a run.
    reinforcing_work: u64,
    passes: u64,
    head_start: u64,
    is_near: bool,
    random: fastrand::Rng,
}

impl Guide {
    pub fn new(beliefs: Beliefs, pace: Pace, random: fastrand::Rng) -> Guide {
        Guide {
            beliefs,
            stage: Stage::Idle,
            anchors: Vec::new(),
            next_anchor: 0,
            has_retreated: true,
            patience: pace.wait(ANCHORED_CONFLICTS).max(2),
            dives: 0,
            head_start: pace.wait(RAMP_HEAD_START),
            is_near: false,
            reinforcing_work: 0,
            passes: pace.wait(RAMP_PASSES).max(3),
            random,
        }
    }

    pub fn work(&self) -> u64 {
        self.beliefs.work
    }

    /// Whether reinforcement has come near a solution.
    pub fn is_near(&self) -> bool {
        self.is_near
    }

    pub fn is_diving(&self) -> bool {
        matches!(self.stage, Stage::Diving(_) | Stage::Reinforcing(_))
    }

    pub fn note_conflict(&mut self) {
        self.stage = match self.stage {
            Stage::Diving(_) => Stage::Anchored(self.patience * luby(self.dives)),
            Stage::Reinforcing(ramp) => Stage::Reinforcing(ramp),
            Stage::Idle | Stage::Anchored(1) => Stage::Idle,
            Stage::Anchored(left) => Stage::Anchored(left - 1),
        };
    }

    pub fn note_retreat(&mut self) {
        self.next_anchor = 0;
        self.has_retreated = true;
    }

    /// What to do next, unless that is left to activity.
    pub fn next(&mut self, trail: &Trail) -> Option<Next> {
        match self.stage {
            Stage::Idle if trail.level() > 0 => Some(Next::Restart),
            Stage::Idle => {
                self.begin(trail);
                Some(Next::Wait)
            }
            Stage::Reinforcing(ramp) => {
                self.reinforce(ramp);
                Some(Next::Wait)
            }
            Stage::Diving(passes) => self.next_anchor(trail).or_else(|| self.dive(trail, passes)),
            Stage::Anchored(_) => self.next_anchor(trail),
        }
    }

    /// Starts a dive of the kind whose turn it is.
    fn begin(&mut self, trail: &Trail) {
        self.dives += 1;
        self.anchors.clear();
        self.beliefs.reset();
        self.note_retreat();
        self.beliefs.focus(trail, true);
        let expected = 20 * self.beliefs.size() * self.passes;
        self.stage = match 2 * self.reinforcing_work + expected
            < self.beliefs.work + self.head_start
        {
            true => Stage::Reinforcing(Ramp {
                passes: 0,
                slope: LAST_POWER / self.passes as f64 * (1.0 + self.random.f64()),
                boldness: RAMP_BOLDNESS.0 + (RAMP_BOLDNESS.1 - RAMP_BOLDNESS.0) * self.random.f64(),
            }),
            false => Stage::Diving(FIRST_BELIEF_PASSES),
        };
    }

    fn reinforce(&mut self, ramp: Ramp) {
        let work = self.beliefs.work;
        let power = ramp.slope * f64::from(ramp.passes);
        let noise = if ramp.passes == 0 {
            BELIEF_NOISE
        } else {
            BIAS_NOISE
        };
        self.beliefs
            .reinforce(power, || 1.0 + noise * self.random.f64());
        self.beliefs.pass(ramp.boldness, false);
        self.stage = Stage::Reinforcing(Ramp {
            passes: ramp.passes + 1,
            ..ramp
        });
        if power >= LAST_POWER || ramp.passes % 8 == 7 && self.beliefs.disorder() == 0.0 {
            self.is_near |= self.beliefs.disorder() < NEAR_DISORDER;
            self.anchors = self.beliefs.favorites();
            self.stage = Stage::Anchored(2 * self.patience * luby(self.dives));
        }
        self.reinforcing_work += self.beliefs.work - work;
    }

    fn next_anchor(&mut self, trail: &Trail) -> Option<Next> {
        while let Some(&anchor) = self.anchors.get(self.next_anchor) {
            self.beliefs.work += 4;
            self.next_anchor += 1;
            if trail.is_open(anchor) {
                return Some(Next::Decide(anchor));
            }
        }
        None
    }

    fn dive(&mut self, trail: &Trail, passes: u32) -> Option<Next> {
        self.beliefs
            .focus(trail, std::mem::take(&mut self.has_retreated));
        if passes > 0 {
            self.beliefs.pass(BOLDNESS, true);
            self.stage = Stage::Diving(passes - 1);
            return Some(Next::Wait);
        }
        let noise = || 1.0 + BELIEF_NOISE * self.random.f64();
        self.anchors.push(self.beliefs.likeliest(noise)?);
        self.stage = Stage::Diving(LATER_BELIEF_PASSES);
        self.next_anchor(trail)
    }
}
