//! For each image of a set of options under a group, a permutation that takes the set to it.
//!
//! They are kept as a Schreier tree: each is an earlier one, followed by one generator.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashSet;
use quadrille_base::{Budget, StopReason};

use super::Permutation;

#[derive(Clone, Debug)]
pub struct Transversal {
    generators: Arc<[Permutation]>,
    /// For each member but the first, whose permutation moves nothing: its parent and its
    /// generator. Parents never decrease.
    tree: Vec<(usize, usize)>,
}

impl Transversal {
    /// That of a set which stands only for itself.
    pub fn identity() -> Transversal {
        Transversal {
            generators: Arc::default(),
            tree: Vec::new(),
        }
    }

    /// That of a set, unless it is one of those `seen`, which then include its images.
    pub fn new(
        mut set: Vec<u32>,
        generators: &Arc<[Permutation]>,
        seen: &mut HashSet<Vec<u32>>,
        budget: &mut Budget,
    ) -> Result<Option<Transversal>, StopReason> {
        set.sort_unstable();
        if !seen.insert(set.clone()) {
            return Ok(None);
        }
        let mut members = vec![set];
        let mut tree = Vec::new();
        let mut image = Vec::new();
        let mut parent = 0;
        while parent < members.len() {
            budget.spend(200 + generators.len() * (30 + 10 * members[parent].len()))?;
            for (index, generator) in generators.iter().enumerate() {
                image.clone_from(&members[parent]);
                generator.apply(&mut image);
                image.sort_unstable();
                if !seen.contains(&image) {
                    seen.insert(image.clone());
                    members.push(image.clone());
                    tree.push((parent, index));
                }
            }
            parent += 1;
        }
        Ok(Some(Transversal {
            generators: Arc::clone(generators),
            tree,
        }))
    }

    /// The size of the class.
    pub fn size(&self) -> usize {
        self.tree.len() + 1
    }

    /// For each member but the first: an earlier one, and the generator that takes that to it.
    pub fn steps(&self) -> impl Iterator<Item = (usize, &Permutation)> {
        let step = |&(parent, generator): &(usize, usize)| (parent, &self.generators[generator]);
        self.tree.iter().map(step)
    }

    /// The generators of a member's permutation, the last to be applied first.
    fn word(&self, member: usize) -> impl Iterator<Item = &Permutation> {
        let step_to = |member: usize| member.checked_sub(1).map(|index| self.tree[index]);
        let steps = std::iter::successors(step_to(member), move |&(parent, _)| step_to(parent));
        steps.map(|(_, generator)| &self.generators[generator])
    }

    /// Replaces options by their images under a member's permutation.
    pub fn apply(&self, member: usize, options: &mut [u32]) {
        for generator in Vec::from_iter(self.word(member)).into_iter().rev() {
            generator.apply(options);
        }
    }

    pub fn preimage(&self, member: usize, option: u32) -> u32 {
        self.word(member)
            .fold(option, |option, generator| generator.preimage(option))
    }

    /// The images of some options under each permutation in turn.
    pub fn images(&self, options: Vec<u32>) -> impl Iterator<Item = Vec<u32>> {
        // Those of the members from `oldest` on, which may yet be parents.
        let mut recent = VecDeque::from([options.clone()]);
        let mut oldest = 0;
        let later = self.steps().map(move |(parent, generator)| {
            recent.drain(..parent - oldest);
            oldest = parent;
            let mut next = recent[0].clone();
            generator.apply(&mut next);
            recent.push_back(next.clone());
            next
        });
        std::iter::once(options).chain(later)
    }
}
