//! For each member of an option's class, a permutation that takes the option to it.
//!
//! They are kept as a Schreier tree: each is an earlier one, followed by one generator.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

/// A permutation of all the options of a model.
#[derive(Debug)]
pub(crate) struct Generator {
    images: Vec<u32>,
    preimages: Vec<u32>,
}

impl Generator {
    /// The permutation that makes these moves, and keeps all other options in place.
    pub fn new(option_count: usize, moves: impl Iterator<Item = (u32, u32)>) -> Generator {
        let mut images = Vec::from_iter(0..option_count as u32);
        let mut preimages = images.clone();
        for (from, to) in moves {
            images[from as usize] = to;
            preimages[to as usize] = from;
        }
        Generator { images, preimages }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Transversal {
    generators: Arc<[Generator]>,
    /// For each member but the first, whose permutation moves nothing: its parent and its
    /// generator. Parents never decrease.
    tree: Vec<(usize, usize)>,
}

impl Transversal {
    pub fn new(option: u32, generators: &Arc<[Generator]>) -> Transversal {
        let mut members = vec![option];
        let mut seen = HashSet::from([option]);
        let mut tree = Vec::new();
        let mut parent = 0;
        while let Some(&member) = members.get(parent) {
            for (index, generator) in generators.iter().enumerate() {
                let image = generator.images[member as usize];
                if seen.insert(image) {
                    members.push(image);
                    tree.push((parent, index));
                }
            }
            parent += 1;
        }
        Transversal {
            generators: Arc::clone(generators),
            tree,
        }
    }

    /// The size of the class.
    pub fn len(&self) -> usize {
        self.tree.len() + 1
    }

    /// The generators of a member's permutation, the last to be applied first.
    fn word(&self, member: usize) -> impl Iterator<Item = &Generator> {
        let step_to = |member: usize| member.checked_sub(1).map(|index| self.tree[index]);
        let steps = std::iter::successors(step_to(member), move |&(parent, _)| step_to(parent));
        steps.map(|(_, generator)| &self.generators[generator])
    }

    /// Replaces options by their images under a member's permutation.
    pub fn apply(&self, member: usize, options: &mut [u32]) {
        for generator in Vec::from_iter(self.word(member)).into_iter().rev() {
            options
                .iter_mut()
                .for_each(|option| *option = generator.images[*option as usize]);
        }
    }

    pub fn preimage(&self, member: usize, option: u32) -> u32 {
        self.word(member).fold(option, |option, generator| {
            generator.preimages[option as usize]
        })
    }

    /// The images of some options under each permutation in turn.
    pub fn images(&self, options: Vec<u32>) -> impl Iterator<Item = Vec<u32>> {
        // Those of the members from `oldest` on, which may yet be parents.
        let mut recent = VecDeque::from([options.clone()]);
        let mut oldest = 0;
        let later = self.tree.iter().map(move |&(parent, generator)| {
            recent.drain(..parent - oldest);
            oldest = parent;
            let images = &self.generators[generator].images;
            let next = Vec::from_iter(recent[0].iter().map(|&option| images[option as usize]));
            recent.push_back(next.clone());
            next
        });
        std::iter::once(options).chain(later)
    }
}
