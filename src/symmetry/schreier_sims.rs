//! The stabilizer chain of the group that some automorphisms generate, by Schreier and Sims's
//! method.
//!
//! The first path of the graph gives a base beforehand. An element is known by what it does to
//! that, so only those that become generators are ever worked out in full.

use quadrille_base::{Budget, StopReason};

use super::{Automorphisms, Graph, Group, Permutation, SchreierTree};

impl Group {
    /// The generators must be automorphisms of the graph.
    pub fn generated_by(
        graph: &Graph,
        generators: &[Permutation],
        budget: &mut Budget,
    ) -> Result<Group, StopReason> {
        let mut base = Automorphisms::new(graph, budget)?.base();
        base.retain(|&option| generators.iter().any(|generator| generator.moves(option)));
        let mut chain = Chain {
            option_count: graph.option_count,
            levels: Vec::new(),
            checked: vec![0; base.len()],
            base,
        };
        let mut generators = generators.to_vec();
        for &option in &chain.base {
            let level = SchreierTree::new(option, generators.clone(), chain.option_count, budget)?;
            chain.levels.push(level);
            generators.retain(|generator| !generator.moves(option));
        }
        // The levels from this one on are complete.
        let mut complete = chain.levels.len();
        while let Some(depth) = complete.checked_sub(1) {
            complete = chain.check(depth, budget)?;
        }
        Ok(Group::of_levels(chain.option_count, chain.levels))
    }
}

struct Chain {
    option_count: usize,
    base: Vec<u32>,
    levels: Vec<SchreierTree>,
    /// Per level: how many of its Schreier generators are known to be in the next.
    checked: Vec<usize>,
}

impl Chain {
    /// Checks a level's Schreier generators until one is missing from the later levels, and adds
    /// that to them. Returns the first level that is complete.
    fn check(&mut self, depth: usize, budget: &mut Budget) -> Result<usize, StopReason> {
        let level = &self.levels[depth];
        let base = &self.base[depth..];
        let mut images = Vec::new();
        while self.checked[depth] < level.orbit.len() * level.generators().len() {
            let place = self.checked[depth] / level.generators().len();
            let generator = &level.generators()[self.checked[depth] % level.generators().len()];
            self.checked[depth] += 1;
            base.clone_into(&mut images);
            level.push_out(place, &mut images, budget)?;
            generator.apply(&mut images);
            let places = self.sift(depth, &mut images, budget)?;
            if places.len() == base.len() {
                continue;
            }
            budget.hold(Permutation::bytes(self.option_count))?;
            let mut images = Vec::from_iter(0..self.option_count as u32);
            level.push_out(place, &mut images, budget)?;
            generator.apply(&mut images);
            for (level, &place) in self.levels[depth..].iter().zip(&places) {
                level.pull_back(place, &mut images, budget)?;
            }
            let residue = Permutation::new(&images);
            let last = depth + places.len();
            for later in depth + 1..=last {
                let generators = [
                    self.levels[later].generators(),
                    std::slice::from_ref(&residue),
                ];
                let generators = generators.concat();
                let base = self.base[later];
                // The new level takes the place of the old one.
                budget.bytes = budget.bytes.saturating_sub(4 * self.option_count);
                self.levels[later] =
                    SchreierTree::new(base, generators, self.option_count, budget)?;
                self.checked[later] = 0;
            }
            return Ok(last + 1);
        }
        Ok(depth)
    }

    /// Pulls the `images` of the base from `depth` on back level by level, as far as they are in
    /// the orbits. Returns their places there.
    fn sift(
        &self,
        depth: usize,
        images: &mut [u32],
        budget: &mut Budget,
    ) -> Result<Vec<usize>, StopReason> {
        budget.spend(50 + 4 * images.len())?;
        let mut places = Vec::with_capacity(images.len());
        for (index, level) in self.levels[depth..].iter().enumerate() {
            let Some(place) = level.place(images[index]) else {
                break;
            };
            level.pull_back(place, &mut images[index..], budget)?;
            places.push(place);
        }
        Ok(places)
    }
}
