//! One level of a stabilizer chain: a group, and the orbit of one option under it.
//!
//! The orbit is a Schreier tree: each member is the image of an earlier one under some label. The
//! labels are the generators, and shortcuts that keep the tree shallow.

use quadrille_base::{Budget, StopReason};

use super::Permutation;

/// The depth of a tree that earns it a shortcut: short words, against a permutation each.
const DEEPEST: usize = 8;

const ABSENT: u32 = u32::MAX;

#[derive(Debug)]
pub struct SchreierTree {
    labels: Vec<Permutation>,
    generator_count: usize,
    /// The base option comes first.
    pub orbit: Vec<u32>,
    /// Per member but the first: the place of its parent, and its label.
    edges: Vec<(u32, u32)>,
    /// Per option: its place in the orbit.
    places: Vec<u32>,
}

impl SchreierTree {
    pub fn new(
        base: u32,
        generators: Vec<Permutation>,
        option_count: usize,
        budget: &mut Budget,
    ) -> Result<SchreierTree, StopReason> {
        let mut level = SchreierTree {
            generator_count: generators.len(),
            labels: generators,
            orbit: vec![base],
            edges: Vec::new(),
            places: vec![ABSENT; option_count],
        };
        level.places[base as usize] = 0;
        while let Some(too_deep) = level.grow(budget)? {
            budget.hold(Permutation::bytes(option_count))?;
            let mut images = Vec::from_iter(0..option_count as u32);
            level.pull_back(too_deep, &mut images, budget)?;
            level.labels.push(Permutation::new(&images).inverse());
        }
        budget.hold(4 * option_count + 12 * level.orbit.len() + 32 * level.labels.len())?;
        Ok(level)
    }

    /// Grows the tree afresh, breadth first. Returns the place of a member that is too deep, if it
    /// comes to one.
    fn grow(&mut self, budget: &mut Budget) -> Result<Option<usize>, StopReason> {
        for member in self.orbit.drain(1..) {
            self.places[member as usize] = ABSENT;
        }
        self.edges.clear();
        let mut layer = 0..1;
        for _ in 0..DEEPEST + self.labels.len() - self.generator_count {
            budget.spend(4 * layer.len() * self.labels.len())?;
            for (index, label) in (0..).zip(&self.labels) {
                for parent in layer.clone() {
                    let image = label.image(self.orbit[parent]);
                    if self.places[image as usize] == ABSENT {
                        self.places[image as usize] = self.orbit.len() as u32;
                        self.orbit.push(image);
                        self.edges.push((parent as u32, index));
                    }
                }
            }
            layer = layer.end..self.orbit.len();
            if layer.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(layer.start))
    }

    pub fn base(&self) -> u32 {
        self.orbit[0]
    }

    pub fn generators(&self) -> &[Permutation] {
        &self.labels[..self.generator_count]
    }

    /// An option's place in the orbit, if it is there.
    #[inline]
    pub fn place(&self, option: u32) -> Option<usize> {
        let place = self.places[option as usize];
        (place != ABSENT).then_some(place as usize)
    }

    /// The labels from the member at a place up to the base.
    fn word(&self, place: usize) -> impl Iterator<Item = &Permutation> {
        let edge_to = |place: usize| place.checked_sub(1).map(|index| self.edges[index]);
        let edges = std::iter::successors(edge_to(place), move |edge| edge_to(edge.0 as usize));
        edges.map(|(_, label)| &self.labels[label as usize])
    }

    /// Applies to `options` the permutation that takes the member at a place to the base.
    #[inline]
    pub(crate) fn pull_back(
        &self,
        place: usize,
        options: &mut [u32],
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        for label in self.word(place) {
            budget.spend(10 + 2 * options.len())?;
            label.undo(options);
        }
        Ok(())
    }

    /// Undoes `pull_back`.
    pub(crate) fn push_out(
        &self,
        place: usize,
        options: &mut [u32],
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        for label in Vec::from_iter(self.word(place)).into_iter().rev() {
            budget.spend(10 + 2 * options.len())?;
            label.apply(options);
        }
        Ok(())
    }
}
