//! Dives by beliefs.
//!
//! A dive takes the likeliest option again and again, until a conflict. Its early choices are
//! mostly right and its late ones are not, so they become *anchors*: for a number of conflicts,
//! each run starts with those that learning has not ruled out, and goes on by activity.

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
/// How much odds are raised at random: varied dives, against good ones.
const BELIEF_NOISE: f64 = 0.5;

/// What the search should do next.
#[derive(Debug)]
pub(super) enum Next {
    Decide(Literal),
    Restart,
    /// Ask again: a decision takes more than one step.
    Wait,
}

#[derive(Debug)]
enum Stage {
    /// A dive is due.
    Idle,
    /// The passes to make before the next decision.
    Diving(u32),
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
            random,
        }
    }

    pub fn work(&self) -> u64 {
        self.beliefs.work
    }

    pub fn is_diving(&self) -> bool {
        matches!(self.stage, Stage::Diving(_))
    }

    pub fn note_conflict(&mut self) {
        self.stage = match self.stage {
            Stage::Diving(_) => Stage::Anchored(self.patience * luby(self.dives)),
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
                self.dives += 1;
                self.anchors.clear();
                self.beliefs.reset();
                self.note_retreat();
                self.stage = Stage::Diving(FIRST_BELIEF_PASSES);
                Some(Next::Wait)
            }
            Stage::Diving(passes) => self.next_anchor(trail).or_else(|| self.dive(trail, passes)),
            Stage::Anchored(_) => self.next_anchor(trail),
        }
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
            self.beliefs.pass();
            self.stage = Stage::Diving(passes - 1);
            return Some(Next::Wait);
        }
        let noise = || 1.0 + BELIEF_NOISE * self.random.f64();
        self.anchors.push(self.beliefs.likeliest(noise)?);
        self.stage = Stage::Diving(LATER_BELIEF_PASSES);
        self.next_anchor(trail)
    }
}
