//! The terms of Burnside's lemma: the number of classes is the mean, over a group's elements, of
//! the solutions that each leaves as they are.
//!
//! Conjugate elements leave equally many, and so do those that are powers of each other. An
//! element of a [`Group`] is named by its *rank*, whose digits are a place in each level's orbit.

use quadrille_base::{Budget, StopReason, common_divisor};

use super::{Group, Orbits, Permutation};

/// The work of sorting one element, for each generator and each option of the base.
const WORK_PER_ELEMENT: f64 = 30.0;
/// The most terms: not visiting the classes, against a count for each term.
const MOST_TERMS: usize = 4096;

/// Some elements that leave equally many solutions as they are.
#[derive(Debug)]
pub struct Term {
    pub elements: u64,
    /// For one of them, per option: the least option of its cycle.
    pub cycles: Vec<u32>,
}

impl Term {
    /// Whether it keeps most options in place, so that its model is much like the whole.
    pub fn moves_little(&self) -> bool {
        let cycles = (0..)
            .zip(&self.cycles)
            .filter(|(option, first)| option == *first);
        8 * cycles.count() > 7 * self.cycles.len()
    }
}

impl Group {
    /// About the work of finding the terms.
    pub fn sorting_work(&self) -> u64 {
        let steps = self.generators().len() * self.levels.len();
        (self.order().to_f64() * steps as f64 * WORK_PER_ELEMENT) as u64
    }

    /// The terms, the identity's first, unless they or the elements are too many.
    pub fn burnside_terms(
        &self,
        most_elements: u64,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Term>>, StopReason> {
        let Some(order) = self.order().to_u64().filter(|&n| n <= most_elements) else {
            return Ok(None);
        };
        let order = order as usize;
        let mut conjugates = Orbits::new(order);
        for generator in self.generators() {
            self.join_conjugates(order, generator, &mut conjugates, budget)?;
        }
        let product = |one, other| {
            let mut images = Vec::from_iter(self.levels.iter().map(|level| level.base()));
            self.apply(other, &mut images, budget)?;
            self.apply(one, &mut images, budget)?;
            self.rank(&mut images, budget)
        };
        let classes = term_classes(order, conjugates, product)?;
        if classes.len() > MOST_TERMS {
            return Ok(None);
        }
        let term = |(rank, elements)| {
            let mut images = Vec::from_iter(0..self.option_count as u32);
            self.apply(rank, &mut images, budget)?;
            budget.spend(20 * images.len())?;
            budget.hold(size_of_val(&images[..]))?;
            let cycles = Permutation::new(&images).cycles();
            Ok(Some(Term { elements, cycles }))
        };
        classes.into_iter().map(term).collect()
    }

    /// Joins each element with its conjugate by a generator.
    fn join_conjugates(
        &self,
        order: usize,
        generator: &Permutation,
        classes: &mut Orbits,
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        let mut conjugates = Vec::with_capacity(order);
        let mut images = Vec::new();
        for rank in 0..order {
            images.clear();
            images.extend(self.levels.iter().map(|level| level.base()));
            generator.undo(&mut images);
            self.apply(rank, &mut images, budget)?;
            generator.apply(&mut images);
            conjugates.push(self.rank(&mut images, budget)?);
        }
        classes.join(0..order, |rank| conjugates[rank]);
        Ok(())
    }

    /// Applies the element of some rank to `options`.
    fn apply(
        &self,
        mut rank: usize,
        options: &mut [u32],
        budget: &mut Budget,
    ) -> Result<(), StopReason> {
        for level in self.levels.iter().rev() {
            level.push_out(rank % level.orbit.len(), options, budget)?;
            rank /= level.orbit.len();
        }
        Ok(())
    }

    /// The rank of the element that gives the base these images.
    fn rank(&self, images: &mut [u32], budget: &mut Budget) -> Result<usize, StopReason> {
        let mut rank = 0;
        for (depth, level) in self.levels.iter().enumerate() {
            let place = level.place(images[depth]).expect("it is in the group");
            level.pull_back(place, &mut images[depth..], budget)?;
            rank = rank * level.orbit.len() + place;
        }
        Ok(rank)
    }
}

/// The first element and the size of each term's class, in order. The elements are numbered from 0,
/// the identity, and come sorted into classes of conjugates.
pub fn term_classes<E>(
    order: usize,
    mut classes: Orbits,
    mut product: impl FnMut(usize, usize) -> Result<usize, E>,
) -> Result<Vec<(usize, u64)>, E> {
    for element in 1..order {
        if classes.first(element) != element {
            continue;
        }
        let mut powers = vec![element];
        while let Some(power @ 1..) = powers.last().copied() {
            powers.push(product(element, power)?);
        }
        let exponents = (1..powers.len()).filter(|&exponent| are_coprime(exponent, powers.len()));
        classes.join(exponents.map(|exponent| powers[exponent - 1]), |_| element);
    }
    Ok(classes.classes(0..order))
}

pub fn are_coprime(one: usize, other: usize) -> bool {
    common_divisor([one as u64, other as u64].into_iter()) == 1
}
