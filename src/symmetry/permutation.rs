//! Permutations of a model's options.

use std::sync::Arc;

use super::Orbits;

/// It is kept with its inverse, and is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Permutation {
    images: Arc<[u32]>,
    preimages: Arc<[u32]>,
}

impl Permutation {
    /// The one with these images, unless they repeat or skip a number.
    pub fn checked(images: &[u32]) -> Option<Permutation> {
        let mut preimages = vec![u32::MAX; images.len()];
        for (from, &to) in (0..).zip(images) {
            *preimages.get_mut(to as usize)? = from;
        }
        (!preimages.contains(&u32::MAX)).then(|| Permutation {
            images: images.into(),
            preimages: preimages.into(),
        })
    }

    pub fn new(images: &[u32]) -> Permutation {
        Permutation::checked(images).expect("each number is an image once")
    }

    /// The memory that one takes.
    pub fn bytes(option_count: usize) -> usize {
        64 + 8 * option_count
    }

    /// The same moves among some `members` of a larger set of options, by their places.
    pub fn lifted(&self, members: &[u32], option_count: usize) -> Permutation {
        let mut images = Vec::from_iter(0..option_count as u32);
        for (&member, &place) in members.iter().zip(self.images()) {
            images[member as usize] = members[place as usize];
        }
        Permutation::new(&images)
    }

    pub(crate) fn inverse(self) -> Permutation {
        Permutation {
            images: self.preimages,
            preimages: self.images,
        }
    }

    pub fn images(&self) -> &[u32] {
        &self.images
    }

    #[inline(always)]
    pub fn image(&self, option: u32) -> u32 {
        self.images[option as usize]
    }

    #[inline(always)]
    pub fn preimage(&self, option: u32) -> u32 {
        self.preimages[option as usize]
    }

    /// Per option: the least option of its cycle.
    pub fn cycles(&self) -> Vec<u32> {
        let count = self.images.len();
        let mut orbits = Orbits::under(count, std::slice::from_ref(self));
        Vec::from_iter((0..count).map(|option| orbits.first(option) as u32))
    }

    pub fn moves(&self, option: u32) -> bool {
        self.image(option) != option
    }

    /// Replaces options by their images.
    #[inline]
    pub fn apply(&self, options: &mut [u32]) {
        for option in options {
            *option = self.image(*option);
        }
    }

    /// Replaces options by their preimages.
    #[inline]
    pub fn undo(&self, options: &mut [u32]) {
        for option in options {
            *option = self.preimage(*option);
        }
    }
}
