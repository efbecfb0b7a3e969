//! What neighborhoods need to know of a problem, worked out from the problem alone.
//!
//! An option's *home* is its smallest item that takes one option at most, and its *rivals* are the
//! options there: the other values of a variable, or a nurse's other shifts that day. Some options
//! only keep the books for the others, as fillers and indicators do. They are told by how few items
//! they and their rivals hold, and are *followers*: never chosen, and free whenever a neighbor is.

use quadrille_base::{Lists, OptionId, Problem};

/// Followers hold at most this many items beside their home, and this many times fewer than usual.
const MOST_FOLLOWED: usize = 8;
const FOLLOWER_RATIO: f64 = 2.5;
/// What is left of the regret of an option of the start, which an earlier search could not avoid.
const OLD_REGRET: f64 = 0.02;

#[derive(Debug)]
pub(super) struct Layout {
    /// Per item.
    pub holders: Lists<u32>,
    /// The options of each block, if there are any.
    pub blocks: Lists<u32>,
    /// Per option.
    pub block_of: Vec<Option<u32>>,
    pub homes: Vec<Option<u32>>,
    pub is_follower: Vec<bool>,
    /// Per option: how much dearer it is than its cheapest rival, or than nothing.
    pub regrets: Vec<f64>,
}

impl Layout {
    pub fn new(problem: &Problem, blocks: Lists<u32>, start: Option<&[OptionId]>) -> Layout {
        let options = 0..problem.option_count() as u32;
        let holders = problem.holders();
        let home = |option| {
            let rank = |&item: &u32| match problem.bounds.get(item as usize) {
                Some(bounds) => (bounds.upper == 1).then_some(u32::from(bounds.lower == 0)),
                None => (problem.palette[item as usize] == 0).then_some(1),
            };
            let items = problem.items_of(option).iter();
            let ranked =
                items.filter_map(|item| Some((rank(item)?, holders[*item as usize].len(), *item)));
            Some(ranked.min()?.2)
        };
        let homes = Vec::from_iter(options.clone().map(home));

        // Per item: how many others its options hold, as far as matters, and their least cost.
        let mut met = vec![usize::MAX; problem.item_count()];
        let facts = Vec::from_iter(holders.iter().enumerate().map(|(item, rivals)| {
            let items = rivals.iter().flat_map(|&rival| problem.items_of(rival));
            let others = items.take(200).filter(|&&other| {
                other as usize != item && std::mem::replace(&mut met[other as usize], item) != item
            });
            let costs = rivals.iter().map(|&rival| problem.costs[rival as usize]);
            (others.count(), costs.min().unwrap_or(0))
        }));
        let facts = |option: u32| match homes[option as usize] {
            Some(home) => facts[home as usize],
            None => (problem.span(option).len(), 0),
        };
        let sum = |power| {
            options
                .clone()
                .map(|it| (facts(it).0 as f64).powi(power))
                .sum::<f64>()
        };
        let usual = sum(2) / sum(1);
        let is_follower = |option| match facts(option).0 {
            0 | 1 => usual > 1.2,
            scope => scope <= MOST_FOLLOWED && FOLLOWER_RATIO * scope as f64 <= usual,
        };
        let regret =
            |option| (problem.costs[option as usize] as f64 - facts(option).1 as f64).max(0.0);
        let mut block_of = vec![None; problem.option_count()];
        for (block, &option) in blocks.pairs() {
            block_of[option as usize] = Some(block as u32);
        }
        let mut regrets = Vec::from_iter(options.clone().map(regret));
        for option in start.into_iter().flatten() {
            regrets[option.index()] *= OLD_REGRET;
        }
        Layout {
            blocks,
            block_of,
            is_follower: options.clone().map(is_follower).collect(),
            regrets,
            holders,
            homes,
        }
    }

    pub fn holders(&self, item: u32) -> &[u32] {
        &self.holders[item as usize]
    }
}
