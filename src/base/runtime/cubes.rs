//! Work that is still to do, as cubes.
//!
//! A *cube* is a list of choices in the model's own numbering. It stands for the solutions that
//! take every option it takes and none that it skips, so it means the same to any engine, thread or
//! machine. The cubes of a list share no solution. Neighbors have long prefixes in common, so
//! each stores only how it differs from the one before.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::Choice;

/// How much a cube matters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portion {
    /// Its estimated share of the whole search.
    pub share: f64,
    /// How many times its solutions count, since it stands for symmetric cubes too. A stored
    /// listing has no such cubes.
    pub times: u64,
}

impl Default for Portion {
    fn default() -> Portion {
        Portion {
            share: 1.0,
            times: 1,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cube {
    /// How many choices it has in common with the cube before it.
    pub kept: usize,
    pub added: SmallVec<[Choice; 4]>,
    pub portion: Portion,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cubes {
    /// The choices of the cube that was before the first.
    previous: Vec<Choice>,
    cubes: VecDeque<Cube>,
}

impl Cubes {
    /// The whole of the work under some choices.
    pub fn of(choices: &[Choice]) -> Cubes {
        Cubes::with_portion(choices, Portion::default())
    }

    pub fn with_portion(choices: &[Choice], portion: Portion) -> Cubes {
        let mut cubes = Cubes::default();
        cubes.push(choices, portion);
        cubes
    }

    pub fn len(&self) -> usize {
        self.cubes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.cubes.is_empty()
    }

    pub fn share(&self) -> f64 {
        self.cubes.iter().map(|cube| cube.portion.share).sum()
    }

    pub fn push(&mut self, choices: &[Choice], portion: Portion) {
        self.cubes.push_back(Cube {
            kept: 0,
            added: choices.into(),
            portion,
        });
    }

    /// Adds cubes that each leave `path` at some depth by one other choice. They must come deepest
    /// first.
    pub fn push_branches(
        &mut self,
        path: &[Choice],
        branches: impl Iterator<Item = (usize, Choice, Portion)>,
    ) {
        for (position, (depth, choice, portion)) in branches.enumerate() {
            let kept = if position == 0 { 0 } else { depth };
            let added = path[kept..depth].iter().copied().chain([choice]).collect();
            self.cubes.push_back(Cube {
                kept,
                added,
                portion,
            });
        }
    }

    /// Removes the first cube, and returns its choices and its portion.
    pub fn pop(&mut self) -> Option<(&[Choice], Portion)> {
        let cube = self.cubes.pop_front()?;
        self.previous.truncate(cube.kept);
        self.previous.extend(cube.added);
        Some((&self.previous, cube.portion))
    }

    /// The choices and the portion of its cube, if it has just one.
    pub fn only_cube(&self) -> Option<(Vec<Choice>, Portion)> {
        self.iter()
            .next()
            .filter(|_| self.cubes.len() == 1)
            .map(|cube| (cube.added.to_vec(), cube.portion))
    }

    /// The cubes, the first of them written out in full.
    pub fn iter(&self) -> impl Iterator<Item = Cube> {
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

/// Appends what another list's `iter` gave.
impl Extend<Cube> for Cubes {
    fn extend<I: IntoIterator<Item = Cube>>(&mut self, cubes: I) {
        self.cubes.extend(cubes);
    }
}
