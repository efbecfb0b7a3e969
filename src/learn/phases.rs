//! The value to give a variable: the one that it had on the longest trail without a conflict, or
//! else the one that it had last. Now and then both are reset, to look somewhere else.
//! A solution to stay near comes before either.

use quadrille_base::Pace;

use super::literal::Literal;
use super::trail::Trail;

/// Stable conflicts before the phases are first reset: getting further, against looking elsewhere.
const REPHASE_CONFLICTS: u64 = 1000;

/// The values on the longest trail since its length was last forgotten.
#[derive(Debug)]
struct Record {
    values: Vec<Option<bool>>,
    length: usize,
}

impl Record {
    fn new(variables: usize) -> Record {
        Record {
            values: vec![None; variables],
            length: 0,
        }
    }

    fn offer(&mut self, literals: &[Literal]) {
        if literals.len() > self.length {
            self.length = literals.len();
            for literal in literals {
                self.values[literal.variable()] = Some(literal.is_positive());
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Phases {
    saved: Vec<bool>,
    /// Those of a solution to stay near, if there is one.
    pub followed: Vec<bool>,
    /// Since the last reset, and since the last but one.
    target: Record,
    best: Record,
    interval: u64,
    resets: u64,
    conflicts: u64,
}

impl Phases {
    pub fn new(variables: usize, pace: Pace) -> Phases {
        Phases {
            saved: vec![true; variables],
            followed: Vec::new(),
            target: Record::new(variables),
            best: Record::new(variables),
            interval: pace.wait(REPHASE_CONFLICTS).max(1),
            resets: 0,
            conflicts: 0,
        }
    }

    pub fn grow(&mut self, variables: usize) {
        self.saved.resize(variables, true);
        self.target.values.resize(variables, None);
        self.best.values.resize(variables, None);
    }

    pub fn of(&self, variable: usize) -> bool {
        let followed = self.followed.get(variable).copied();
        followed
            .or(self.target.values[variable])
            .unwrap_or(self.saved[variable])
    }

    #[inline(always)]
    pub fn save(&mut self, literal: Literal) {
        self.saved[literal.variable()] = literal.is_positive();
    }

    pub fn note_conflict(&mut self, trail: &Trail) {
        self.conflicts += 1;
        let sound = &trail.literals[..trail.length_at(trail.level() - 1)];
        self.target.offer(sound);
        self.best.offer(sound);
    }

    /// Resets them if that is due: to the best values every other time, and else to true.
    pub fn refresh(&mut self) {
        if self.conflicts < self.interval * (self.resets + 1) {
            return;
        }
        self.conflicts = 0;
        self.resets += 1;
        if self.resets % 2 == 1 {
            for (saved, best) in self.saved.iter_mut().zip(&self.best.values) {
                *saved = best.unwrap_or(*saved);
            }
            self.best.length = 0;
        } else {
            self.saved.fill(true);
        }
        self.target.values.fill(None);
        self.target.length = 0;
    }
}
