//! The ways of searching, which take turns of growing length, and when each restarts.

use crate::strategy::luby::luby;
use crate::tuning::{
    FAST_GLUE_HORIZON, GUIDED_GLUE, MODE_WORK, Pace, RESTART_MARGIN, SHORTEST_RUN,
    SLOW_GLUE_HORIZON, STABLE_CONFLICTS,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// Dives by beliefs, and searches around where each ends. For problems with many solutions.
    Guided,
    /// Goes by learning rates, and restarts when clauses get worse.
    Proving,
    /// Stays near the longest trail, and restarts seldom.
    Stable,
}

const CYCLE: [Mode; 3] = [Mode::Guided, Mode::Proving, Mode::Stable];

#[derive(Debug)]
pub(super) struct Modes {
    pub mode: Mode,
    pace: Pace,
    /// The place in the cycle of the mode that gets the longest turns, if one does.
    favorite: Option<usize>,
    turns: usize,
    turn_end: u64,
    /// The stable runs that have ended in this turn.
    runs: u64,
    conflicts_in_run: u64,
    conflicts: f64,
    /// Moving means of the glue of learned clauses.
    fast_glue: f64,
    slow_glue: f64,
}

impl Modes {
    /// The first copy has no favorite mode, and the others each have one.
    pub fn new(pace: Pace, copy: usize) -> Modes {
        Modes {
            mode: Mode::Proving,
            pace,
            favorite: (copy > 0).then_some(copy % CYCLE.len()),
            turns: 0,
            turn_end: 0,
            runs: 0,
            conflicts_in_run: 0,
            conflicts: 0.0,
            fast_glue: 0.0,
            slow_glue: 0.0,
        }
    }

    pub fn note_conflict(&mut self, glue: usize) {
        self.conflicts_in_run += 1;
        self.conflicts += 1.0;
        self.fast_glue += (glue as f64 - self.fast_glue) / self.conflicts.min(FAST_GLUE_HORIZON);
        self.slow_glue += (glue as f64 - self.slow_glue) / self.conflicts.min(SLOW_GLUE_HORIZON);
    }

    /// Whether the mode has had its turn, after this much `work` in all.
    pub fn is_turn_over(&self, work: u64) -> bool {
        work >= self.turn_end
    }

    pub fn switch(&mut self, work: u64, can_guide: bool) {
        let place = (self.turns + self.favorite.unwrap_or(0)) % CYCLE.len();
        let cycles = self.turns / CYCLE.len() + 1;
        self.mode = CYCLE[place];
        self.turns += 1;
        self.runs = 0;
        let mut length = (self.pace.wait(MODE_WORK).max(5000) * cycles as u64) as f64;
        if self.favorite == Some(place) {
            length *= 8.0;
        }
        if self.mode == Mode::Guided && self.conflicts > 0.0 {
            // Tight clauses are a sign that a proof is near, and loose ones that it takes luck.
            length *= (self.slow_glue / GUIDED_GLUE).powi(2).clamp(0.2, 2.0);
        }
        self.turn_end = work + length as u64;
        if self.mode == Mode::Guided && !can_guide {
            self.switch(work, can_guide);
        }
    }

    /// Says whether to restart now.
    pub fn end_run(&mut self) -> bool {
        let length = |usual| self.pace.wait(usual).max(1);
        let is_over = match self.mode {
            Mode::Stable => self.conflicts_in_run >= length(STABLE_CONFLICTS) * luby(self.runs + 1),
            Mode::Proving | Mode::Guided => {
                self.conflicts_in_run >= length(SHORTEST_RUN)
                    && self.fast_glue > RESTART_MARGIN * self.slow_glue
            }
        };
        if is_over {
            self.runs += 1;
            self.conflicts_in_run = 0;
        }
        is_over
    }
}
