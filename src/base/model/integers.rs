//! The integers that a model's items spell out, and the inequalities on them that its weights state.
//!
//! All of it follows from the items, so any method may ignore it. One that reasons about bounds
//! gains a literal for "at least v", which no option is.

use crate::{Declared, Lists};

#[derive(Clone, Debug, Default)]
pub struct Integers {
    pub integers: Vec<Integer>,
    pub inequalities: Vec<Inequality>,
    /// Sets of integers with options that all differ, each times 1 or -1 and plus an offset.
    pub differents: Vec<Vec<(u32, i64, i64)>>,
    /// The items that follow from the inequalities in turn, by their places among the primary ones.
    pub restated: Vec<u32>,
    /// The order in which the model's author would decide its unknowns.
    pub stages: Vec<Stage>,
    pub style: Style,
    pub objective: Option<LinearCost>,
    /// The bounds of the items that all this follows from, and the number of their entries.
    premises: (Vec<Option<(usize, usize)>>, usize),
}

/// What most of a model was compiled from, which tells what is likely to solve it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Mixed,
    /// Conditions, which items state too loosely for a depth-first search or a relaxation.
    Logic,
    /// Functions of pairs, which are many options with little to learn about each.
    Pairs,
}

#[derive(Clone, Debug)]
pub struct Integer {
    /// At least two, in increasing order. With no `options`, they are the ends of its range.
    pub values: Vec<i64>,
    /// Per value: the options of which one is taken if it has that value. There are no lists if only
    /// the inequalities tie it to options. Either way the options settle it.
    pub options: Lists<u32>,
    /// The options for 0 and for 1 of each binary digit, from the highest, if it has any.
    pub digits: Vec<u32>,
}

/// Unknowns that are decided before those of the next stage.
#[derive(Clone, Debug)]
pub struct Stage {
    pub pick: Pick,
    /// Whether an integer is tried by halves of its range, and not value by value.
    pub halves: bool,
    pub targets: Vec<Target>,
}

/// Which open unknown is decided next. The smallest and the largest go by the values that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    First,
    FewestValues,
    Smallest,
    Largest,
}

#[derive(Clone, Debug)]
pub enum Target {
    /// Options in the order to try, with their values.
    Options(Vec<(u32, i64)>),
    /// An integer, and whether its greatest value comes first.
    Integer(u32, bool),
}

#[derive(Clone, Copy, Debug)]
pub enum Addend {
    /// It is 1 if it is taken, and otherwise 0.
    Option(u32),
    Integer(u32),
}

/// The addends times their coefficients come to at most the limit. No part of that sum, with or
/// without the limit, is beyond 2⁶¹ in size.
#[derive(Clone, Debug)]
pub struct Inequality {
    pub terms: Vec<(Addend, i64)>,
    pub limit: i64,
}

/// What a solution costs, if the options have these `costs`. It is as small as an [`Inequality`].
#[derive(Clone, Debug)]
pub struct LinearCost {
    pub terms: Vec<(Addend, i64)>,
    pub constant: i64,
    pub costs: Vec<i64>,
}

impl Integer {
    /// Its value in a solution.
    pub fn value(&self, is_taken: &dyn Fn(u32) -> bool) -> i64 {
        let place = self
            .options
            .iter()
            .position(|it| it.iter().any(|&it| is_taken(it)));
        let ones = self
            .digits
            .chunks(2)
            .map(|digit| is_taken(digit[digit.len() - 1]));
        let spelled = ones.fold(0, |number, is_one| 2 * number + i64::from(is_one));
        place.map_or(self.values[0] + spelled, |place| self.values[place])
    }
}

impl Integers {
    /// The factor of the objective, 1 or -1, that gives these costs of the options.
    pub fn sign_of(&self, costs: &[i64]) -> Option<i64> {
        let own = self
            .objective
            .as_ref()?
            .costs
            .iter()
            .chain(std::iter::repeat(&0));
        let fits = |sign: &i64| {
            own.clone()
                .zip(costs)
                .all(|(own, &cost)| own.checked_mul(*sign) == Some(cost))
        };
        [1, -1].into_iter().find(fits)
    }

    /// Records that it follows from the items of this model.
    pub fn follow_from(&mut self, declared: &Declared) {
        self.premises = (declared.bounds.clone(), declared.items.len());
    }

    /// Whether it still follows from an extension of that model. Entries can only have been added.
    pub(crate) fn still_follow(&self, declared: &Declared) -> bool {
        let (bounds, entries) = &self.premises;
        let is_old = |&&item: &&u32| (item as usize) < bounds.len();
        declared.bounds.starts_with(bounds)
            && declared.items.iter().filter(is_old).count() == *entries
    }
}
