//! The classes into which some permutations sort what they move.

use super::Permutation;
use quadrille_base::{Sort, UnionFind};

/// A partition of the numbers below some count, as a forest in which a class's root is its least.
#[derive(Debug)]
pub struct Orbits {
    sets: UnionFind,
}

impl Orbits {
    /// Each number alone.
    pub fn new(count: usize) -> Orbits {
        Orbits {
            sets: UnionFind::new(count),
        }
    }

    /// Joins each of `members` with its image under a permutation that keeps them among themselves.
    pub fn join(
        &mut self,
        members: impl IntoIterator<Item = usize>,
        image: impl Fn(usize) -> usize,
    ) {
        for member in members {
            let one = self.first(member);
            let other = self.first(image(member));
            self.sets.attach(one.max(other), one.min(other));
        }
    }

    /// The orbits of so many options under some permutations.
    pub fn under(count: usize, permutations: &[Permutation]) -> Orbits {
        let mut orbits = Orbits::new(count);
        permutations.iter().for_each(|each| orbits.join_under(each));
        orbits
    }

    /// Joins every option with its image.
    pub(crate) fn join_under(&mut self, permutation: &Permutation) {
        let images = permutation.images();
        let moved = (0..images.len()).filter(|&option| images[option] as usize != option);
        self.join(moved, |option| images[option] as usize);
    }

    /// The least member of a number's class.
    pub fn first(&mut self, member: usize) -> usize {
        self.sets.root(member)
    }

    /// All the members of each class that some options are in, in order.
    pub fn meeting(&mut self, options: &[u32]) -> Vec<Vec<u32>> {
        let mut places = vec![None; self.sets.member_count()];
        let classes = self.classes(options.iter().map(|&option| option as usize));
        for (place, class) in classes.iter().enumerate() {
            places[class.0] = Some(place);
        }
        let mut members = vec![Vec::new(); classes.len()];
        for member in 0..places.len() {
            if let Some(place) = places[self.first(member)] {
                members[place].push(member as u32);
            }
        }
        members
    }

    /// The least member and the size of each class of `members`, in order.
    pub fn classes(&mut self, members: impl IntoIterator<Item = usize>) -> Vec<(usize, u64)> {
        let mut firsts = Vec::from_iter(members.into_iter().map(|member| self.first(member)));
        firsts.arrange();
        firsts
            .chunk_by(usize::eq)
            .map(|class| (class[0], class.len() as u64))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Orbits;

    #[test]
    fn two_permutations_join_what_neither_does_alone() {
        let mut orbits = Orbits::new(6);
        orbits.join(0..6, |member| [0, 4, 2, 3, 1, 5][member]);
        assert_eq!(
            orbits.classes(0..6),
            [(0, 1), (1, 2), (2, 1), (3, 1), (5, 1)]
        );
        orbits.join(0..6, |member| [2, 1, 0, 3, 5, 4][member]);
        assert_eq!(orbits.classes(0..6), [(0, 2), (1, 3), (3, 1)]);
    }
}
