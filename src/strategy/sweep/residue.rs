//! What is left of a problem under a cube, once the forced moves are made.

use std::sync::Arc;

use crate::engine::{Engine, Links, Status};
use crate::model::{Bounds, Choice, Problem};
use crate::runtime::Ledger;

#[derive(Debug)]
pub(super) struct Residue {
    pub problem: Arc<Problem>,
    /// The options that all its solutions take.
    pub taken: Vec<u32>,
    /// Per primary item: what it still needs and allows.
    pub bounds: Vec<Bounds>,
    /// Per item: the live options that hold it.
    pub holders: Vec<Vec<u32>>,
    /// Per item: whether it can rule a set of live options out.
    pub binds: Vec<bool>,
    pub live_count: usize,
}

impl Residue {
    /// Gives nothing if the forced moves show that there is no solution.
    pub fn new(
        problem: &Arc<Problem>,
        choices: impl Iterator<Item = Choice> + Clone,
        ledger: &mut Ledger,
    ) -> Option<Residue> {
        let mut links = Links::new(Arc::clone(problem));
        let mut moves = Vec::new();
        let mut taken = Vec::new();
        let mut own = Ledger::default();
        let status = links.start(choices, &mut moves, &mut taken, &mut own);
        ledger.work += own.work + 60 * (problem.items.len() + problem.item_count()) as u64;
        if status == Status::Dead {
            return None;
        }
        moves.clear();
        links.live_options(&mut moves);
        let mut holders = vec![Vec::new(); problem.item_count()];
        // Per item: whether two live options differ on it, and the color that the last one gave.
        let mut clashes = vec![(false, None); problem.item_count()];
        for option in moves.iter().map(|live| live.option()) {
            problem.items[problem.span(option)]
                .iter()
                .for_each(|&item| holders[item as usize].push(option));
            for (item, color) in problem.secondaries(option) {
                let (differ, last) = &mut clashes[item as usize];
                *differ |= last
                    .replace(color)
                    .is_some_and(|last| last != color || color == crate::model::UNCOLORED);
            }
        }
        let bounds =
            Vec::from_iter((0..problem.primary_count() as u32).map(|item| links.bounds(item)));
        let binds = |item: usize| match bounds.get(item) {
            Some(bounds) => bounds.lower > 0 || (bounds.upper as usize) < holders[item].len(),
            None => clashes[item].0,
        };
        let binds = (0..holders.len()).map(binds).collect();
        Some(Residue {
            problem: Arc::clone(problem),
            taken,
            bounds,
            holders,
            binds,
            live_count: moves.len(),
        })
    }

    /// The items of an option that bind.
    pub fn items(&self, option: u32) -> impl Iterator<Item = usize> {
        let items = self.problem.items[self.problem.span(option)].iter();
        items
            .map(|&item| item as usize)
            .filter(|&item| self.binds[item])
    }

    pub fn primary_count(&self) -> usize {
        self.bounds.len()
    }

    /// The most uses of a primary item that have to be told apart.
    pub fn most_uses(&self, item: usize) -> u32 {
        let Bounds { lower, upper } = self.bounds[item];
        if upper as usize >= self.holders[item].len() {
            lower
        } else {
            upper
        }
    }

    /// About how many bits it takes to say how an item has been used, when the first `decided` of
    /// its options have been taken or passed over.
    pub fn entropy(&self, item: usize, decided: usize) -> f32 {
        let part = decided as f32 / self.holders[item].len() as f32;
        let of_coin =
            |chance: f32| -chance * chance.log2() - (1.0 - chance) * (1.0 - chance).log2();
        match self.bounds.get(item) {
            Some(&Bounds::ONCE) => of_coin(part),
            Some(bounds) if bounds.upper > 1 => {
                (1.0 + self.most_uses(item).min(decided as u32) as f32).log2()
            }
            None if self.problem.palette[item] > 1 => {
                (1.0 + (self.problem.palette[item] as usize).min(decided) as f32).log2()
            }
            _ => of_coin(0.7 * part),
        }
    }
}
