//! What is left of a problem under a cube, once the forced moves are made.

use std::sync::Arc;

use quadrille_base::{Bounds, Choice, Ledger, Problem, Sum, SumBounds};
use quadrille_engine::{Engine, Hybrid, Move, Status};

use super::rules::{self, Ties};

/// The entropy of a tie that has one option decided or one left, and that of any other.
const TIE_BITS: [f32; 2] = [1.6, 2.2];

#[derive(Debug)]
pub struct Residue {
    pub problem: Arc<Problem>,
    /// The options that all its solutions take.
    pub taken: Vec<u32>,
    /// Per primary item: what it still needs and allows.
    pub bounds: Vec<Bounds>,
    /// Per sum of the problem.
    sums: Vec<Load>,
    /// Per item: the live options that hold it.
    pub holders: Vec<Vec<u32>>,
    /// Per item: whether it can rule a set of live options out.
    pub binds: Vec<bool>,
    pub live_count: usize,
    pub(super) ties: Ties,
}

/// What the live options of a primary item may add up to, and what they weigh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load {
    pub limits: SumBounds,
    total: u128,
    heaviest: u64,
}

impl Load {
    /// The bits that hold any sum that has to be told apart, with one more option on top.
    pub fn bits(self) -> u32 {
        let most = u128::from(self.limits.most_that_matters(self.total));
        (most + u128::from(self.heaviest.max(1))).ilog2() + 1
    }
}

impl Residue {
    /// Gives nothing if the forced moves show that there is no solution.
    pub fn new(problem: &Arc<Problem>, choices: &[Choice], ledger: &mut Ledger) -> Option<Residue> {
        let mut links = Hybrid::of_links(problem);
        let mut moves = Vec::new();
        let mut taken = Vec::new();
        let mut own = Ledger::default();
        let status = links.start(choices.iter().copied(), &mut moves, &mut taken, &mut own);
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
            problem
                .items_of(option)
                .iter()
                .for_each(|&item| holders[item as usize].push(option));
            for (item, color) in problem.secondaries(option) {
                let (differ, last) = &mut clashes[item as usize];
                *differ |= last
                    .replace(color)
                    .is_some_and(|last| last != color || color == quadrille_base::UNCOLORED);
            }
        }
        let mut bounds = problem.bounds.clone();
        for &item in taken.iter().flat_map(|&option| problem.primaries(option)) {
            bounds[item as usize] = bounds[item as usize].after(1);
        }
        let sums = loads(problem, &taken, &moves);
        let binds = |item: usize| match (problem.sum_index(item as u32), bounds.get(item)) {
            (Some(sum), _) => {
                sums[sum].limits.lower > 0 || sums[sum].limits.upper < sums[sum].total
            }
            (_, Some(bounds)) => bounds.lower > 0 || (bounds.upper as usize) < holders[item].len(),
            _ => clashes[item].0,
        };
        let binds = (0..holders.len()).map(binds).collect();
        Some(Residue {
            problem: Arc::clone(problem),
            taken,
            bounds,
            sums,
            holders,
            binds,
            live_count: moves.len(),
            ties: Ties::default(),
        })
    }

    /// The same for a sweep that carries the problem's rules.
    pub fn with_rules(
        problem: &Arc<Problem>,
        choices: &[Choice],
        ledger: &mut Ledger,
    ) -> Option<Residue> {
        let (ties, problem) = Ties::new(problem);
        let mut residue = Residue::new(&problem, choices, ledger)?;
        for item in ties.items.clone() {
            residue.binds[item] = residue.holders[item].len() > 1;
        }
        ties.implied
            .iter()
            .for_each(|&item| residue.binds[item] = false);
        residue.ties = ties;
        rules::are_settled_kept(&residue).then_some(residue)
    }

    /// The items of an option that bind.
    pub fn items(&self, option: u32) -> impl Iterator<Item = usize> {
        let items = self.problem.items_of(option).iter();
        items
            .map(|&item| item as usize)
            .filter(|&item| self.binds[item])
    }

    pub fn primary_count(&self) -> usize {
        self.bounds.len()
    }

    /// That of a primary item whose uses have to be added up.
    pub fn load(&self, item: usize) -> Option<Load> {
        if let Some(sum) = self.problem.sum_index(item as u32) {
            return Some(self.sums[sum]);
        }
        let &bounds = self.bounds.get(item).filter(|bounds| bounds.upper > 1)?;
        Some(Load {
            limits: bounds.into(),
            total: self.holders[item].len() as u128,
            heaviest: 1,
        })
    }

    /// About how many bits it takes to say how an item has been used, when the first `decided` of
    /// its options have been taken or passed over.
    pub fn entropy(&self, item: usize, decided: usize) -> f32 {
        let part = decided as f32 / self.holders[item].len() as f32;
        let of_coin =
            |chance: f32| -chance * chance.log2() - (1.0 - chance) * (1.0 - chance).log2();
        if self.ties.items.contains(&item) {
            let sooner = decided.min(self.holders[item].len() - decided);
            return TIE_BITS[usize::from(sooner > 1)];
        }
        if let Some(load) = self.load(item) {
            let most = load.limits.most_that_matters(load.total) as f32;
            let reached = most.min(decided as f32 * load.heaviest as f32);
            return (1.0 + reached).log2().min(decided as f32);
        }
        match self.bounds.get(item) {
            Some(&Bounds::ONCE) => of_coin(part),
            None if self.problem.palette[item] > 1 => {
                (1.0 + (self.problem.palette[item] as usize).min(decided) as f32).log2()
            }
            _ => of_coin(0.7 * part),
        }
    }
}

/// Per sum of a problem: what is left of it once some options are taken.
fn loads(problem: &Problem, taken: &[u32], live: &[Move]) -> Vec<Load> {
    let untouched = |sum: &Sum| Load {
        limits: sum.limits,
        total: 0,
        heaviest: 0,
    };
    let mut loads = Vec::from_iter(problem.sums.iter().map(untouched));
    if loads.is_empty() {
        return loads;
    }
    let terms = |option: u32| {
        let entries = problem.weighted_primaries(option);
        entries.filter_map(|(item, weight)| Some((problem.sum_index(item)?, weight)))
    };
    for (sum, weight) in taken.iter().copied().flat_map(terms) {
        loads[sum].limits = loads[sum].limits.after(weight.into());
    }
    for (sum, weight) in live.iter().flat_map(|live| terms(live.option())) {
        loads[sum].total += u128::from(weight);
        loads[sum].heaviest = loads[sum].heaviest.max(weight);
    }
    loads
}
