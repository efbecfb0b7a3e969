//! The explicit stack of a depth-first search, and what can be read off it: the count so far, and
//! the work left.
//!
//! Between steps, the top level has a move left to try and no child in progress. Each other level
//! is in the middle of the move before its `next`.

use std::ops::Range;

use super::agenda::{Agenda, Weight};
use super::tuner::Plan;
use crate::Count;
use crate::engine::{Branch, Choice, Move};

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// The children's counts add up. The level's moves are its alternatives.
    Sum(Branch),
    /// Two independent factors' counts multiply. The level's moves name the options of the smaller,
    /// counted first.
    ///
    /// No cube can describe a half-counted first factor, so its work is never given away or saved.
    /// The second is searched like any subtree, with its counts scaled.
    Product { factors_begun: u8 },
}

#[derive(Debug)]
pub(super) struct Level {
    pub kind: Kind,
    pub moves: Range<usize>,
    /// The first move of a sum that has not been begun.
    pub next: usize,
    /// The finished children's sum, or the first factor.
    pub total: Count,
    /// Whether `total` will be the node's whole count: no part of it was given away.
    pub whole: bool,
    /// Whether the top key at this level is the node's own, to store its count under.
    pub keyed: bool,
    /// Whether look-ahead has removed an option here or above.
    pub pruned: bool,
    pub plan: Plan,
    pub work_before: u64,
    /// The lengths to which the lists of taken options, skipped options and keys return after each
    /// child.
    pub taken: usize,
    pub skipped: usize,
    pub keys: usize,
}

impl Level {
    #[inline]
    pub fn absorb(&mut self, count: &Count) {
        match self.kind {
            Kind::Product { factors_begun: 2 } => self.total *= count,
            _ => self.total += count,
        }
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        match self.kind {
            Kind::Sum(_) => self.next == self.moves.end,
            Kind::Product { factors_begun } => factors_begun == 2 || self.total.is_zero(),
        }
    }

    /// The estimated part of the level's work that lies under one of its moves.
    pub fn share_of(&self, choice: Choice) -> f64 {
        match self.kind {
            Kind::Sum(branch) if choice.is_skip() => 1.0 - 1.0 / f64::from(branch.ways),
            Kind::Sum(branch) => 1.0 / f64::from(branch.ways),
            Kind::Product { .. } => 1.0,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    /// The cube being searched, and its weight.
    pub cube: Vec<Choice>,
    pub weight: Weight,
    pub levels: Vec<Level>,
    pub moves: Vec<Move>,
}

/// A level that cubes can describe, with the length of the path to it and its share of the whole.
struct Place<'a> {
    level: &'a Level,
    depth: usize,
    share: f64,
}

impl Stack {
    /// How many levels there are before the first product that is still on its first factor.
    fn divisible_levels(&self) -> usize {
        self.levels
            .iter()
            .take_while(|level| {
                !matches!(
                    level.kind,
                    Kind::Product {
                        factors_begun: 0 | 1
                    }
                )
            })
            .count()
    }

    /// The choices that lead through the first `count` levels, those levels' places, and the share
    /// of where they lead.
    fn path(&self, count: usize) -> (Vec<Choice>, Vec<Place<'_>>, f64) {
        let (mut path, mut places, mut share) = (self.cube.clone(), Vec::new(), self.weight.share);
        for level in &self.levels[..count] {
            places.push(Place {
                level,
                depth: path.len(),
                share,
            });
            if matches!(level.kind, Kind::Sum(_)) && level.next > level.moves.start {
                let choice = self.moves[level.next - 1].choice;
                path.push(choice);
                share *= level.share_of(choice);
            }
        }
        (path, places, share)
    }

    /// The moves of a level from position `first` on, as branches for an agenda.
    fn branches(
        &self,
        place: &Place<'_>,
        first: usize,
    ) -> impl Iterator<Item = (usize, Choice, Weight)> {
        let moves = if matches!(place.level.kind, Kind::Sum(_)) {
            &self.moves[first..place.level.moves.end]
        } else {
            &[]
        };
        moves.iter().map(|untried| {
            (
                place.depth,
                untried.choice,
                Weight {
                    share: place.share * place.level.share_of(untried.choice),
                    ..self.weight
                },
            )
        })
    }

    /// The solutions counted in this cube that `remaining` will not cover.
    pub fn found(&self) -> Count {
        let mut found = Count::ZERO;
        for level in self.levels[..self.divisible_levels()].iter().rev() {
            match level.kind {
                Kind::Sum(_) => found += &level.total,
                Kind::Product { .. } => found *= &level.total,
            }
        }
        self.weigh(found)
    }

    /// What some solutions of this cube count for.
    pub fn weigh(&self, count: Count) -> Count {
        count * Count::from(self.weight.times)
    }

    /// Adds all the work that is left in this cube to an agenda.
    pub fn remaining(&self, agenda: &mut Agenda) {
        let divisible = self.divisible_levels();
        let (path, places, share) = self.path(divisible);
        if divisible < self.levels.len() {
            // Counting the first factor again may well be cut short again. If that is all there is
            // to do, divide it by its first branch, so that stopping and resuming always ends.
            match self.levels[divisible..]
                .iter()
                .find(|level| matches!(level.kind, Kind::Sum(_)))
            {
                Some(level) if path.len() == self.cube.len() => {
                    let place = Place {
                        level,
                        depth: path.len(),
                        share,
                    };
                    agenda.push_branches(&path, self.branches(&place, level.moves.start));
                }
                _ => agenda.push(
                    &path,
                    Weight {
                        share,
                        ..self.weight
                    },
                ),
            }
        }
        agenda.push_branches(
            &path,
            places
                .iter()
                .rev()
                .flat_map(|place| self.branches(place, place.level.next)),
        );
    }

    /// Gives the untried moves nearest the root to an agenda. Says whether there were any to spare.
    pub fn donate(&mut self, agenda: &mut Agenda) -> bool {
        let first_spare =
            |index: usize| self.levels[index].next + usize::from(index + 1 == self.levels.len());
        let has_spare = |&index: &usize| {
            matches!(self.levels[index].kind, Kind::Sum(_))
                && first_spare(index) < self.levels[index].moves.end
        };
        let Some(index) = (0..self.divisible_levels()).find(has_spare) else {
            return false;
        };
        let (first, (path, places, _)) = (first_spare(index), self.path(index + 1));
        agenda.push_branches(&path, self.branches(&places[index], first));
        self.levels[index].moves.end = first;
        self.levels[..=index]
            .iter_mut()
            .for_each(|level| level.whole = false);
        true
    }

    /// Drops all but one move of the top level, a sum that has just been pushed. The move is drawn
    /// with a chance equal to its share, which is returned.
    pub fn keep_random_move(&mut self, random: &mut fastrand::Rng) -> f64 {
        let level = self.levels.last_mut().expect("a level was just pushed");
        let mut left = random.f64();
        let mut drawn = level.moves.end - 1;
        for position in level.moves.clone() {
            left -= level.share_of(self.moves[position].choice);
            if left < 0.0 {
                drawn = position;
                break;
            }
        }
        (level.next, level.moves.end, level.whole) = (drawn, drawn + 1, false);
        level.share_of(self.moves[drawn].choice)
    }
}
