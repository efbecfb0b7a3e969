//! What a cube leaves of an assignment, its keys, and the cubes that stand for some of those.

use quadrille_base::Choice;

use super::table::{binomial, subsets};

/// A live option of a cube.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub option: u32,
    pub column: usize,
    /// Its minor items: those that both sides hold, and then those of its own side.
    pub mask: u64,
}

/// What a cube leaves of an assignment.
#[derive(Debug)]
pub struct Halves {
    /// The first half, rounded down, is the left side.
    pub(super) rows: Vec<Vec<Cell>>,
    /// The columns that both sides can take come first, and then those of the left alone. A key has
    /// only the first kind.
    pub(super) free: usize,
    pub(super) left_only: usize,
    /// How many minor items both sides hold.
    pub(super) shared: usize,
}

impl Halves {
    /// Two rows with no options and no key.
    pub(super) fn with_no_solution() -> Halves {
        Halves {
            rows: vec![Vec::new(); 2],
            free: 0,
            left_only: 0,
            shared: 0,
        }
    }

    pub(super) fn columns(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn side(&self, side: usize) -> &[Vec<Cell>] {
        let (left, right) = self.rows.split_at(self.rows.len() / 2);
        [left, right][side]
    }

    /// How many columns a key has.
    fn key_size(&self) -> usize {
        self.side(0).len() - self.left_only
    }

    pub fn key_count(&self) -> usize {
        binomial(self.free, self.key_size())
    }

    /// Its keys in order, from the `first` or else from the least.
    pub fn keys_from(&self, first: Option<u32>) -> impl Iterator<Item = u32> + use<> {
        subsets(self.free, self.key_size(), first.unwrap_or(0))
    }

    /// The columns that each side takes under a key.
    pub(super) fn columns_of(&self, key: u32) -> [u32; 2] {
        let left = key | ((1 << self.left_only) - 1) << self.free;
        [left, left ^ ((1 << self.columns()) - 1)]
    }

    /// Cubes to add to its own, which hold the keys from `first` on, with how many each has. None has
    /// more than `most`, unless it has just one.
    pub fn cubes_from(&self, first: u32, most: usize) -> Vec<(Vec<Choice>, usize)> {
        let mut cubes = Vec::new();
        // Each stands for the keys that agree with it from some column up.
        let mut pending = vec![(0u32, self.free)];
        while let Some((key, lowest)) = pending.pop() {
            let lacking = self.key_size().checked_sub(key.count_ones() as usize);
            let Some(lacking) = lacking.filter(|&it| it <= lowest && key + (1 << lowest) > first)
            else {
                continue;
            };
            let keys = binomial(lowest, lacking);
            if key + (1 << lacking) > first && keys <= most.max(1) {
                cubes.push((self.skips(key, lowest), keys));
            } else {
                pending.extend([(key | 1 << (lowest - 1), lowest - 1), (key, lowest - 1)]);
            }
        }
        cubes
    }

    /// The choices that give each free column, from the `lowest` up, to the side that it has in `key`.
    fn skips(&self, key: u32, lowest: usize) -> Vec<Choice> {
        let of_side = |side: usize| {
            self.side(side).iter().flatten().filter(move |cell| {
                (lowest..self.free).contains(&cell.column)
                    && (key >> cell.column & 1) == side as u32
            })
        };
        Vec::from_iter((of_side(0).chain(of_side(1))).map(|cell| Choice::skip(cell.option)))
    }
}
