//! Two measures of how much a variable has to do with conflicts. The first of them follows the
//! search closely, which finds solutions. The second is steadier, which makes shorter proofs.

use super::literal::Literal;
use super::ranking::Ranking;
use super::trail::Trail;

/// What each conflict leaves of earlier activity: steadiness, against following the latest.
const ACTIVITY_FADING: f64 = 0.95;
/// The weight of a variable's latest learning rate: following the latest, against steadiness.
const RATE_STEP: f64 = 0.03;

/// The conflicts that a variable took part in, with the latest counting most.
#[derive(Debug)]
pub(super) struct Activity {
    pub ranking: Ranking,
    /// What a conflict adds. It grows, in place of all the scores fading.
    increment: f64,
}

impl Activity {
    pub fn new(ranking: Ranking) -> Activity {
        Activity {
            ranking,
            increment: 1.0,
        }
    }

    pub fn note_conflict(&mut self, involved: &[Literal]) {
        for variable in involved.iter().map(|literal| literal.variable()) {
            self.ranking
                .set(variable, self.ranking.score(variable) + self.increment);
        }
        self.increment /= ACTIVITY_FADING;
        if self.increment > 1e100 {
            self.ranking.scale(self.increment.recip());
            self.increment = 1.0;
        }
    }
}

/// The conflicts since a variable got its value: the number of the first, and how many it was in.
#[derive(Clone, Copy, Debug, Default)]
struct Stay {
    start: u32,
    parts: u32,
}

/// The share of the conflicts that a variable took part in, of those during which it had a value.
#[derive(Debug)]
pub(super) struct LearningRates {
    pub ranking: Ranking,
    stays: Vec<Stay>,
    /// It wraps around.
    conflicts: u32,
    /// How much of the trail has been through a conflict.
    exposed: usize,
}

impl LearningRates {
    pub fn new(ranking: Ranking, variables: usize) -> LearningRates {
        LearningRates {
            ranking,
            stays: vec![Stay::default(); variables],
            conflicts: 0,
            exposed: 0,
        }
    }

    pub fn grow(&mut self, variables: usize) {
        self.ranking.grow(variables);
        self.stays.resize(variables, Stay::default());
    }

    pub fn note_conflict(&mut self, trail: &Trail, involved: &[Literal]) {
        for literal in &trail.literals[self.exposed..] {
            self.stays[literal.variable()] = Stay {
                start: self.conflicts,
                parts: 0,
            };
        }
        self.exposed = trail.literals.len();
        self.conflicts = self.conflicts.wrapping_add(1);
        for literal in involved {
            self.stays[literal.variable()].parts += 1;
        }
    }

    /// Is told before the trail is cut down to this length.
    pub fn note_retreat(&mut self, trail: &Trail, length: usize) {
        for literal in trail.literals[..self.exposed].iter().skip(length) {
            let variable = literal.variable();
            let stay = self.stays[variable];
            let rate = f64::from(stay.parts) / f64::from(self.conflicts.wrapping_sub(stay.start));
            let score = self.ranking.score(variable);
            // The floor keeps scores from becoming subnormal, which is slow.
            self.ranking
                .set(variable, (score + RATE_STEP * (rate - score)).max(1e-100));
            self.ranking.work += 15;
        }
        self.exposed = self.exposed.min(length);
    }
}
