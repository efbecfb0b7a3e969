//! Variables and their constraints. A variable's values are the places of its options, from 0.

pub const MOST_VARIABLES: usize = 128;
pub const MOST_VALUES: usize = 16;

/// A set of variables.
pub type Cells = u128;
pub type Values = u16;

/// Variables that differ, and whose values together are one of some sets.
#[derive(Clone, Debug)]
pub struct Group {
    pub cells: Cells,
    pub sets: Vec<Values>,
    /// Per set: the option that is taken with it. A *house*, which has every value, has none.
    pub options: Vec<u32>,
    pub is_house: bool,
}

/// Bounds on the values of some variables less those of others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Linear {
    pub plus: Cells,
    pub minus: Cells,
    pub least: i32,
    pub most: i32,
}

/// Another variable, and per value of one's own, those of its values that can go with that.
pub type Link = (usize, [Values; MOST_VALUES]);

#[derive(Debug, Default)]
pub struct Network {
    /// The number of values of each variable.
    pub width: usize,
    /// Per variable and value.
    pub options: Vec<Vec<u32>>,
    /// Those that are in every solution, and of no variable or group.
    pub constants: Vec<u32>,
    pub domains: Vec<Values>,
    /// Per variable: those that cannot have its value.
    pub rivals: Vec<Cells>,
    pub links: Vec<Vec<Link>>,
    pub groups: Vec<Group>,
    pub linears: Vec<Linear>,
}

impl Linear {
    /// The same, or its opposite, so that equal ones compare equal and `plus` is not empty.
    pub fn upright(self) -> Linear {
        match self.plus < self.minus {
            true => Linear {
                plus: self.minus,
                minus: self.plus,
                least: -self.most,
                most: -self.least,
            },
            false => self,
        }
    }
}

impl Network {
    pub fn all_values(&self) -> Values {
        Values::MAX >> (MOST_VALUES - self.width)
    }

    /// Divides variables into a few sets that differ.
    pub fn cliques(&self, mut cells: Cells) -> Vec<Cells> {
        let mut cliques = Vec::new();
        while cells != 0 {
            let parts = self.groups.iter().map(|group| group.cells & cells);
            let mut clique = parts.max_by_key(|&part| size(part)).unwrap_or(0);
            for cell in members(cells & !clique) {
                clique |= Cells::from(clique & !self.rivals[cell] == 0) << cell;
            }
            cliques.push(clique);
            cells ^= clique;
        }
        cliques
    }
}

#[inline]
pub fn members(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

pub fn size(set: u128) -> i32 {
    set.count_ones() as i32
}

pub fn sum_of(set: Values) -> i32 {
    members(set.into()).sum::<usize>() as i32
}
