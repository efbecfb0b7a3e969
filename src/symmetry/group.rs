//! A group of permutations of the options, as a stabilizer chain.
//!
//! The first level has the whole group. Each later one has the subgroup of the one before that
//! keeps that level's base option in place, and only the identity keeps them all. So the order is
//! the product of the orbits' sizes, and no element need ever be listed.

use std::sync::Arc;

use quadrille_base::{Budget, Count, StopReason};

use super::{Automorphisms, Graph, Permutation, SchreierTree};

#[derive(Clone, Debug)]
pub struct Group {
    pub option_count: usize,
    /// Each orbit has several members.
    pub(super) levels: Vec<Arc<SchreierTree>>,
}

impl Group {
    /// All the automorphisms of a graph.
    pub fn of_graph(graph: &Graph, budget: &mut Budget) -> Result<Group, StopReason> {
        let mut found = Automorphisms::new(graph, budget)?;
        found.search(budget)?;
        let mut levels = Vec::new();
        for (base, &count) in found.base().into_iter().rev().zip(&found.generator_counts) {
            let generators = found.generators[..count].to_vec();
            levels.push(SchreierTree::new(
                base,
                generators,
                graph.option_count,
                budget,
            )?);
        }
        levels.reverse();
        Ok(Group::of_levels(graph.option_count, levels))
    }

    pub(super) fn of_levels(option_count: usize, levels: Vec<SchreierTree>) -> Group {
        let levels = levels.into_iter().filter(|level| level.orbit.len() > 1);
        Group {
            option_count,
            levels: levels.map(Arc::new).collect(),
        }
    }

    pub fn generators(&self) -> &[Permutation] {
        self.levels.first().map_or(&[], |level| level.generators())
    }

    pub fn order(&self) -> Count {
        let sizes = self.levels.iter().map(|level| level.orbit.len() as u64);
        sizes.fold(Count::from(1u64), |order, size| order * Count::from(size))
    }

    pub fn contains(&self, element: &Permutation, budget: &mut Budget) -> Result<bool, StopReason> {
        let mut images = element.images().to_vec();
        for level in &self.levels {
            let Some(place) = level.place(images[level.base() as usize]) else {
                return Ok(false);
            };
            level.pull_back(place, &mut images, budget)?;
        }
        Ok((0..).zip(images).all(|(option, image)| option == image))
    }

    /// Some member of an orbit of several options, and the subgroup that keeps it in place. The
    /// member is the base of the level returned, which has this group.
    pub fn stabilize(
        &self,
        orbit: &[u32],
        budget: &mut Budget,
    ) -> Result<(Arc<SchreierTree>, Group), StopReason> {
        let (depth, option) = self.soonest_fixed(orbit, budget)?;
        let mut below = Vec::from_iter(self.levels[depth..].iter().rev().cloned());
        let mut above = &self.levels[..depth];
        // The option's level begins where the chain fixes it, and rises to the top.
        let mut rising = match above.split_last() {
            Some((last, rest)) if last.base() == option => {
                above = rest;
                Arc::clone(last)
            }
            _ => Arc::new(self.level(option, top_generators(&below), budget)?),
        };
        for upper in above.iter().rev() {
            let risen = self.level(option, upper.generators().to_vec(), budget)?;
            let size = upper.orbit.len() * rising.orbit.len() / risen.orbit.len();
            if size > 1 {
                let sunk = self.sink(upper, &rising, top_generators(&below), size, budget)?;
                below.push(Arc::new(sunk));
            }
            rising = Arc::new(risen);
        }
        below.reverse();
        let stabilizer = Group {
            option_count: self.option_count,
            levels: below,
        };
        Ok((rising, stabilizer))
    }

    /// The first level whose group keeps a member of an orbit in place, and that member.
    fn soonest_fixed(
        &self,
        orbit: &[u32],
        budget: &mut Budget,
    ) -> Result<(usize, u32), StopReason> {
        for (depth, level) in (1..).zip(&self.levels) {
            if orbit.contains(&level.base()) {
                return Ok((depth, level.base()));
            }
            let next = self.levels.get(depth);
            let generators = next.map_or(&[][..], |next| next.generators());
            budget.spend(orbit.len() * (1 + generators.len()))?;
            let is_fixed = |&&option: &&u32| !generators.iter().any(|each| each.moves(option));
            if let Some(&option) = orbit.iter().find(is_fixed) {
                return Ok((depth, option));
            }
        }
        unreachable!("the group moves the orbit, and the end of its chain moves nothing")
    }

    fn level(
        &self,
        base: u32,
        generators: Vec<Permutation>,
        budget: &mut Budget,
    ) -> Result<SchreierTree, StopReason> {
        SchreierTree::new(base, generators, self.option_count, budget)
    }

    /// The level that `upper`'s base has once it has changed places with `lower`'s. Its orbit is
    /// known to have this `size`, and `generators` give the group that keeps both bases in place.
    fn sink(
        &self,
        upper: &SchreierTree,
        lower: &SchreierTree,
        mut generators: Vec<Permutation>,
        size: usize,
        budget: &mut Budget,
    ) -> Result<SchreierTree, StopReason> {
        // An element of `upper` keeps `lower`'s base in place if one of `lower` can put that back.
        let mut members = vec![upper.base()];
        let mut reached = vec![false; self.option_count];
        reached[upper.base() as usize] = true;
        for place in (1..upper.orbit.len()).rev() {
            if members.len() == size {
                break;
            }
            if reached[upper.orbit[place] as usize] {
                continue;
            }
            let mut moved = [lower.base()];
            upper.pull_back(place, &mut moved, budget)?;
            let Some(lower_place) = lower.place(moved[0]) else {
                continue;
            };
            budget.hold(Permutation::bytes(self.option_count))?;
            let mut images = Vec::from_iter(0..self.option_count as u32);
            upper.pull_back(place, &mut images, budget)?;
            lower.pull_back(lower_place, &mut images, budget)?;
            generators.push(Permutation::new(&images));
            close(&mut members, &mut reached, &generators);
            budget.spend(4 * members.len() * generators.len())?;
        }
        debug_assert_eq!(members.len(), size);
        self.level(upper.base(), generators, budget)
    }
}

fn top_generators(bottom_up: &[Arc<SchreierTree>]) -> Vec<Permutation> {
    let top = bottom_up.last();
    top.map_or(Vec::new(), |level| level.generators().to_vec())
}

/// Adds to `members` all that the generators make of them.
fn close(members: &mut Vec<u32>, reached: &mut [bool], generators: &[Permutation]) {
    let mut next = 0;
    while let Some(&member) = members.get(next) {
        for image in generators.iter().map(|generator| generator.image(member)) {
            if !std::mem::replace(&mut reached[image as usize], true) {
                members.push(image);
            }
        }
        next += 1;
    }
}
