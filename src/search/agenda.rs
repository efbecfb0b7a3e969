//! Work that is still to do, as cubes.
//!
//! A *cube* is a list of choices in the model's own numbering. It stands for the solutions that
//! take every option it takes and none that it skips, so it means the same to any engine, thread or
//! machine. The cubes of an agenda share no solution. Neighbors have long prefixes in common, so
//! each stores only how it differs from the one before.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::engine::Choice;

/// How much a cube matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Weight {
    /// Its estimated share of the whole search.
    pub share: f64,
    /// How many times its solutions count, since it stands for symmetric cubes too. Only counts
    /// have more than one.
    pub times: u64,
}

impl Default for Weight {
    fn default() -> Weight {
        Weight {
            share: 1.0,
            times: 1,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cube {
    /// How many choices it has in common with the cube before it.
    pub kept: usize,
    pub added: SmallVec<[Choice; 4]>,
    pub weight: Weight,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Agenda {
    /// The choices of the cube that was before the first.
    previous: Vec<Choice>,
    cubes: VecDeque<Cube>,
}

impl Agenda {
    /// The whole of the work under some choices.
    pub fn of(choices: &[Choice]) -> Agenda {
        Agenda::weighted(choices, Weight::default())
    }

    pub fn weighted(choices: &[Choice], weight: Weight) -> Agenda {
        let mut agenda = Agenda::default();
        agenda.push(choices, weight);
        agenda
    }

    pub fn is_empty(&self) -> bool {
        self.cubes.is_empty()
    }

    pub fn share(&self) -> f64 {
        self.cubes.iter().map(|cube| cube.weight.share).sum()
    }

    pub fn push(&mut self, choices: &[Choice], weight: Weight) {
        self.cubes.push_back(Cube {
            kept: 0,
            added: choices.into(),
            weight,
        });
    }

    /// Adds cubes that each leave `path` at some depth by one other choice. They must come deepest
    /// first.
    pub fn push_branches(
        &mut self,
        path: &[Choice],
        branches: impl Iterator<Item = (usize, Choice, Weight)>,
    ) {
        for (position, (depth, choice, weight)) in branches.enumerate() {
            let kept = if position == 0 { 0 } else { depth };
            let added = path[kept..depth].iter().copied().chain([choice]).collect();
            self.cubes.push_back(Cube {
                kept,
                added,
                weight,
            });
        }
    }

    /// Removes the first cube, and returns its choices and its weight.
    pub fn pop(&mut self) -> Option<(&[Choice], Weight)> {
        let cube = self.cubes.pop_front()?;
        self.previous.truncate(cube.kept);
        self.previous.extend(cube.added);
        Some((&self.previous, cube.weight))
    }

    /// The choices and the weight of its cube, if it has just one.
    pub fn only_cube(&self) -> Option<(Vec<Choice>, Weight)> {
        self.cubes()
            .next()
            .filter(|_| self.cubes.len() == 1)
            .map(|cube| (cube.added.to_vec(), cube.weight))
    }

    /// The cubes, the first of them written out in full.
    pub fn cubes(&self) -> impl Iterator<Item = Cube> {
        self.cubes
            .iter()
            .cloned()
            .enumerate()
            .map(|(position, mut cube)| {
                if position == 0 {
                    cube.added
                        .insert_from_slice(0, &self.previous[..std::mem::take(&mut cube.kept)]);
                }
                cube
            })
    }
}

/// Appends what another agenda's `cubes` gave.
impl Extend<Cube> for Agenda {
    fn extend<I: IntoIterator<Item = Cube>>(&mut self, cubes: I) {
        self.cubes.extend(cubes);
    }
}
