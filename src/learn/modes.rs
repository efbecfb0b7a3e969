//! The ways of searching, which take turns of growing length, and when each restarts.

use std::ops::RangeInclusive;

use quadrille_base::{Pace, luby};

/// Work of a mode's first turn: trying each soon, against letting each settle.
const MODE_WORK: u64 = 20_000_000;
/// The fewest conflicts of a run: leaving a bad start, against rebuilding the trail.
const SHORTEST_RUN: u64 = 50;
/// The conflicts of a stable run, for each unit of Luby's sequence.
const STABLE_CONFLICTS: u64 = 512;
/// The conflicts that the recent mean of glue is taken over: quick restarts, against noise.
const FAST_GLUE_HORIZON: f64 = 32.0;
/// The conflicts that the usual mean of glue is taken over.
const SLOW_GLUE_HORIZON: f64 = 8192.0;
/// A run that is not stable ends when the recent glue is this many times the usual.
const RESTART_MARGIN: f64 = 1.1;
/// The mean glue in proving at which each other mode gets as much work: luck, against proofs.
const EVEN_GLUE: f64 = 16.0;
/// The least and the most that each other mode gets, for a unit of work in proving.
const LUCK_SHARES: RangeInclusive<f64> = 0.1..=2.0;
/// The most that following a model's hints gets for the same, and the inverse of the least. That goes by
/// which of the two learns tighter clauses.
const HINTED_SHARE: f64 = 4.0;
/// Scales the turns of a thread's favorite mode: threads that differ, against a poor favorite.
const FAVORITE_SHARE: f64 = 8.0;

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
    /// Per mode: of the clauses that it has learned.
    glues: [Glue; 3],
}

/// Moving means of the glue of learned clauses.
#[derive(Debug, Default)]
struct Glue {
    count: f64,
    fast: f64,
    slow: f64,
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
            glues: Default::default(),
        }
    }

    pub fn note_conflict(&mut self, glue: usize) {
        self.conflicts_in_run += 1;
        let means = self.glue();
        means.count += 1.0;
        means.fast += (glue as f64 - means.fast) / means.count.min(FAST_GLUE_HORIZON);
        means.slow += (glue as f64 - means.slow) / means.count.min(SLOW_GLUE_HORIZON);
    }

    fn glue(&mut self) -> &mut Glue {
        &mut self.glues[self.mode as usize]
    }

    /// Whether the mode has had its turn, after this much `work` in all.
    pub fn is_turn_over(&self, work: u64) -> bool {
        work >= self.turn_end
    }

    /// `is_near` is whether beliefs have come near a solution, if there are any.
    pub fn switch(&mut self, work: u64, is_near: Option<bool>, has_hints: bool) {
        let place = (self.turns + self.favorite.unwrap_or(0)) % CYCLE.len();
        let cycles = self.turns / CYCLE.len() + 1;
        self.mode = CYCLE[place];
        self.turns += 1;
        self.runs = 0;
        let mut length = (self.pace.wait(MODE_WORK).max(5000) * cycles as u64) as f64;
        if self.favorite == Some(place) {
            length *= FAVORITE_SHARE;
        }
        // Tight clauses are a sign that a proof is near, and loose ones that it takes luck.
        let [guided, proving, _] = self.glues.each_ref().map(|glue| glue.slow);
        // No turn is shorter than the first.
        let least = LUCK_SHARES.start().max(1.0 / cycles as f64);
        length *= match self.mode {
            _ if proving == 0.0 => 1.0,
            Mode::Guided if has_hints => {
                let ratio = proving / guided.max(1.0);
                (ratio * ratio.sqrt()).clamp(1.0 / HINTED_SHARE, HINTED_SHARE)
            }
            Mode::Stable if has_hints => least,
            Mode::Guided if is_near == Some(true) => 1.0,
            Mode::Proving => 1.0,
            _ => {
                let ratio = proving / EVEN_GLUE;
                (ratio * ratio * ratio).clamp(least, *LUCK_SHARES.end())
            }
        };
        self.turn_end = work + length as u64;
        if self.mode == Mode::Guided && is_near.is_none() && !has_hints {
            self.switch(work, is_near, has_hints);
        }
    }

    /// Says whether to restart now.
    pub fn end_run(&mut self) -> bool {
        let glue = self.glue();
        let is_worsening = glue.fast > RESTART_MARGIN * glue.slow;
        let length = |usual| self.pace.wait(usual).max(1);
        let is_over = match self.mode {
            Mode::Stable => self.conflicts_in_run >= length(STABLE_CONFLICTS) * luby(self.runs + 1),
            Mode::Proving | Mode::Guided => {
                self.conflicts_in_run >= length(SHORTEST_RUN) && is_worsening
            }
        };
        if is_over {
            self.runs += 1;
            self.conflicts_in_run = 0;
        }
        is_over
    }
}
