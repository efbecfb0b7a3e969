//! Lower bounds on cost, by Lagrangian relaxation.
//!
//! Give each item a price, and call an option's cost less its items' prices its *reduced cost*.
//! Whatever the prices, a solution costs at least what the items fetch plus all the negative
//! reduced costs, plus the positive ones of the options that it takes. Good prices bring that near
//! to the bound of linear programming. They are found by setting one item's price at a time to its
//! best value, starting from the parent node's. An option whose reduced cost alone closes the gap
//! to the cutoff is skipped, which shrinks the problem quickly once a good solution is known.
//!
//! Floats only propose the prices. These are then rounded to fixed point, and the bound is exact.

use quadrille_base::{Bounds, Ledger, Problem};
use quadrille_engine::Move;

use super::columns::Columns;
use crate::Context;

/// Passes over the items at the first node of a cube, and at later ones: a tight bound, against its
/// cost.
const FIRST_PASSES: usize = 100;
const LATER_PASSES: usize = 12;
/// Passes go on while the last closed this part of the gap: a tight bound, against its cost.
const WORTHWHILE_PASS: f64 = 0.04;
/// Where depth times live options is above the first number, a node is priced only once one option
/// in the second has died: a tight bound, against quadratic time and memory on a long path.
const DEEP_PRICING: usize = 1 << 20;
const REPRICE_LOSS: usize = 16;

/// A cost in multiples of one `UNIT`th.
type Fixed = i128;
const UNIT: Fixed = 1 << 20;

/// Prices are kept within this many `UNIT`ths, so that no sum over 2³⁰ entries overflows.
const DEAREST: f64 = (1u128 << 90) as f64;

/// What is known of one node on the path.
#[derive(Clone, Copy, Debug)]
struct Record {
    /// How many options are taken, and their cost.
    taken: usize,
    cost: i128,
    /// No solution below costs less, by the present prices. Before any pricing there is none.
    floor: Option<Fixed>,
    /// The live options at the last pricing, here or above.
    priced_at: usize,
    /// The length of `Pricer::replaced` before this node's pricing.
    replaced: usize,
    /// Where the options of the last pricing, here or above, are in `Pricer::dear`.
    dear: (usize, usize),
}

/// An item of the node being priced. An uncolored secondary item is like a primary one that allows
/// one option.
#[derive(Clone, Copy, Debug)]
struct Priced {
    item: u32,
    bounds: Bounds,
    price: f64,
}

#[derive(Debug, Default)]
pub(super) struct Pricer {
    records: Vec<Record>,
    /// The options of the last record.
    taken: Vec<u32>,
    /// Per item of the model: its price and its uses.
    prices: Vec<(f64, Fixed)>,
    uses: Vec<u32>,
    columns: Columns,
    /// The prices that pricings on the path have overwritten.
    replaced: Vec<(u32, (f64, Fixed))>,
    /// For each pricing on the path, in order: the options that it left with a positive reduced
    /// cost, and that or less.
    dear: Vec<(u32, i64)>,
    items: Vec<Priced>,
    /// Per live option: its reduced cost, roughly and exactly.
    rough: Vec<f64>,
    exact: Vec<Fixed>,
    sorted: Vec<f64>,
}

impl Pricer {
    /// Moves to the open node at `depth`, and bounds it by its parent's prices.
    pub fn enter(&mut self, problem: &Problem, depth: usize, taken: &[u32], ledger: &mut Ledger) {
        if self.prices.is_empty() {
            self.prices.resize(problem.item_count(), (0.0, 0));
            self.uses.resize(problem.item_count(), 0);
            self.columns = Columns::new(problem);
        }
        self.retreat(problem, depth);
        let root = Record {
            taken: 0,
            cost: 0,
            floor: None,
            priced_at: 0,
            replaced: 0,
            dear: (0, 0),
        };
        let mut record = self.records.last().copied().unwrap_or(root);
        record.replaced = self.replaced.len();
        self.records.push(record);
        self.catch_up(problem, taken, ledger);
    }

    /// Allows for the options that this node has taken since it was last told.
    pub fn catch_up(&mut self, problem: &Problem, taken: &[u32], ledger: &mut Ledger) {
        let mut record = self.records.pop().expect("a node was entered");
        for &option in &taken[record.taken..] {
            record.cost += i128::from(problem.costs[option as usize]);
            record.floor = record
                .floor
                .map(|floor| floor + self.reduced_cost(problem, option).max(0));
            problem
                .primaries(option)
                .iter()
                .for_each(|&item| self.uses[item as usize] += 1);
            self.taken.push(option);
            ledger.work += 10 + 5 * problem.span(option).len() as u64;
        }
        record.taken = taken.len();
        self.records.push(record);
    }

    /// Forgets the nodes from `depth` down.
    fn retreat(&mut self, problem: &Problem, depth: usize) {
        if let Some(first_gone) = self.records.get(depth) {
            for (item, price) in self.replaced.drain(first_gone.replaced..).rev() {
                self.prices[item as usize] = price;
            }
        }
        self.records.truncate(depth);
        debug_assert_eq!(self.records.len(), depth, "every open node is entered");
        for option in self
            .taken
            .drain(self.records.last().map_or(0, |parent| parent.taken)..)
        {
            problem
                .primaries(option)
                .iter()
                .for_each(|&item| self.uses[item as usize] -= 1);
        }
    }

    fn record(&self) -> &Record {
        self.records.last().expect("a node was entered")
    }

    /// How far the floor is below the most that a solution may cost, if there are both.
    fn gap(&self, cutoff: Option<i128>) -> Option<Fixed> {
        Some((cutoff? - 1) * UNIT - self.record().floor?)
    }

    /// No solution below this node costs less.
    pub fn floor(&self) -> Option<i128> {
        self.record()
            .floor
            .map(|floor| (floor + UNIT - 1).div_euclid(UNIT))
    }

    /// Whether a solution below this node might cost less than `cutoff`.
    pub fn may_beat(&self, cutoff: Option<i128>) -> bool {
        self.gap(cutoff).is_none_or(|gap| gap >= 0)
    }

    /// Whether this node is worth prices of its own.
    pub fn is_due(&self, live_count: usize) -> bool {
        let last = self.record().priced_at;
        (self.records.len() - 1).saturating_mul(live_count) <= DEEP_PRICING
            || live_count <= last - last / REPRICE_LOSS
    }

    pub fn reduced_cost(&self, problem: &Problem, option: u32) -> Fixed {
        let prices = self
            .columns
            .items_of(option)
            .iter()
            .map(|&item| self.prices[item as usize].1);
        Fixed::from(problem.costs[option as usize]) * UNIT - prices.sum::<Fixed>()
    }

    /// Finds good prices for this node and its `live` options, and sets its floor by them.
    pub fn price(
        &mut self,
        context: &Context,
        live: &[Move],
        cutoff: Option<i128>,
        ledger: &mut Ledger,
    ) {
        let problem = &*context.problem;
        self.gather(problem, live);
        let is_root = self.records.len() == 1;
        let most = cutoff.map_or(f64::INFINITY, |cutoff| {
            (cutoff - 1 - self.record().cost) as f64
        });
        let passes = match cutoff {
            _ if is_root => FIRST_PASSES,
            Some(_) => LATER_PASSES,
            None => 1,
        };
        let mut bound = f64::NEG_INFINITY;
        for _ in 0..passes {
            let work: u64 = (0..self.items.len())
                .map(|position| self.reprice(position))
                .sum();
            ledger.work += work;
            let before = std::mem::replace(&mut bound, self.rough_bound());
            let is_stalled =
                bound <= before || !is_root && bound - before < WORTHWHILE_PASS * (most - before);
            if bound > most
                || is_stalled
                || work > context.settings.pace.slice && context.check_limits().is_err()
            {
                break;
            }
        }
        let bound = self.certify(problem, live, ledger);
        let record = self.records.last_mut().expect("a node was entered");
        record.floor = Some(record.cost * UNIT + bound);
        record.priced_at = live.len();
        let gap = self.gap(cutoff).unwrap_or(Fixed::MAX);
        let start = self.record().dear.1;
        self.dear.truncate(start);
        if gap >= 0 {
            let options = live.iter().zip(&self.exact);
            let left = options.filter(|&(_, reduced)| (1..=gap).contains(reduced));
            let entry = |(live, &reduced): (&Move, &Fixed)| {
                (live.option(), reduced.min(i64::MAX.into()) as i64)
            };
            self.dear.extend(left.map(entry));
        }
        self.records.last_mut().expect("a node was entered").dear = (start, self.dear.len());
    }

    /// Keeps those of the `live` options that the prices from above already show to be too dear.
    pub fn keep_known_too_dear(
        &self,
        live: &mut Vec<Move>,
        cutoff: Option<i128>,
        ledger: &mut Ledger,
    ) {
        let gap = self
            .gap(cutoff)
            .map_or(i64::MAX, |gap| gap.min(i64::MAX.into()) as i64);
        let (start, end) = self.record().dear;
        let mut dear = &self.dear[start..end];
        ledger.work += 4 * (dear.len() + live.len()) as u64;
        // Both are in the model's order, and this merges them with no branch but the loop's own.
        let mut next = 0;
        let mut kept = 0;
        while let (Some(&(option, reduced)), Some(&candidate)) = (dear.first(), live.get(next)) {
            live[kept] = candidate;
            kept += usize::from((option == candidate.option()) & (reduced > gap));
            next += usize::from(candidate.option() <= option);
            dear = &dear[usize::from(option <= candidate.option())..];
        }
        live.truncate(kept);
    }

    /// Keeps those of the options just priced that no solution under the cutoff takes.
    pub fn keep_too_dear(&self, live: &mut Vec<Move>, cutoff: Option<i128>) {
        let gap = self.gap(cutoff).unwrap_or(Fixed::MAX);
        let mut reduced_costs = self.exact.iter();
        live.retain(|_| reduced_costs.next().is_some_and(|&reduced| reduced > gap));
    }

    /// Sets up the node's items, columns and reduced costs.
    fn gather(&mut self, problem: &Problem, live: &[Move]) {
        self.rough.clear();
        self.rough.extend(
            live.iter()
                .map(|live| problem.costs[live.option() as usize] as f64),
        );
        self.columns.fill(live);
        self.items.clear();
        for &item in self.columns.items() {
            let price = self.prices[item as usize].0;
            let bounds = problem
                .bounds
                .get(item as usize)
                .unwrap_or(&Bounds::AT_MOST_ONCE);
            self.items.push(Priced {
                item,
                bounds: bounds.after(self.uses[item as usize]),
                price,
            });
            for &option in self.columns.of(item) {
                self.rough[option as usize] -= price;
            }
        }
    }

    /// Gives one item the price that is best while the others stay: the middle of the range in
    /// which as many of its options have a negative reduced cost as it wants. Returns the work.
    fn reprice(&mut self, position: usize) -> u64 {
        let Priced {
            item,
            bounds,
            price,
        } = self.items[position];
        let column = self.columns.of(item);
        let reduced = &mut self.rough[..];
        let mut price_for = |count: u32| match count as usize {
            0 => f64::NEG_INFINITY,
            count if count >= column.len() => f64::INFINITY,
            1 => price + mean_of_least_two(column.iter().map(|&option| reduced[option as usize])),
            count => {
                self.sorted.clear();
                self.sorted
                    .extend(column.iter().map(|&option| reduced[option as usize]));
                let (below, &mut next, _) =
                    self.sorted.select_nth_unstable_by(count, f64::total_cmp);
                price + (below.iter().copied().fold(f64::NEG_INFINITY, f64::max) + next) / 2.0
            }
        };
        let new_price = match price_for(bounds.lower) {
            positive if positive > 0.0 || bounds.lower == bounds.upper => positive,
            _ => price_for(bounds.upper).min(0.0),
        };
        column
            .iter()
            .for_each(|&option| reduced[option as usize] += price - new_price);
        self.items[position].price = new_price;
        30 + 5 * column.len() as u64
    }

    fn rough_bound(&self) -> f64 {
        let fetched =
            |priced: &Priced| priced.price * f64::from(priced.paid_uses(priced.price > 0.0));
        self.items.iter().map(fetched).sum::<f64>() + sum_of_negatives(&self.rough)
    }

    /// Rounds and adopts the prices. Returns the exact bound that they give the live options.
    fn certify(&mut self, problem: &Problem, live: &[Move], ledger: &mut Ledger) -> Fixed {
        self.exact.clear();
        self.exact.extend(
            live.iter()
                .map(|live| Fixed::from(problem.costs[live.option() as usize]) * UNIT),
        );
        let mut bound = 0;
        for priced in &self.items {
            let price = to_fixed(priced.price);
            let old = std::mem::replace(
                &mut self.prices[priced.item as usize],
                (priced.price, price),
            );
            self.replaced.push((priced.item, old));
            bound += price * Fixed::from(priced.paid_uses(price > 0));
            let column = self.columns.of(priced.item);
            ledger.work += 15 * column.len() as u64;
            column
                .iter()
                .for_each(|&option| self.exact[option as usize] -= price);
        }
        ledger.work += 300;
        bound
            + self
                .exact
                .iter()
                .map(|&reduced| reduced.min(0))
                .sum::<Fixed>()
    }
}

impl Priced {
    /// An item fetches its price for as few options as it may have, or for as many if it is
    /// negative.
    fn paid_uses(&self, is_positive: bool) -> u32 {
        if is_positive {
            self.bounds.lower
        } else {
            self.bounds.upper
        }
    }
}

fn to_fixed(price: f64) -> Fixed {
    let scaled = price * UNIT as f64;
    // The processor converts to 64 bits itself, and to 128 only by a slow call.
    if scaled.abs() < i64::MAX as f64 {
        Fixed::from(scaled as i64)
    } else {
        scaled.clamp(-DEAREST, DEAREST) as Fixed
    }
}

/// In several running sums, which the compiler can keep in vector registers.
fn sum_of_negatives(values: &[f64]) -> f64 {
    let negative = |value: f64| if value < 0.0 { value } else { 0.0 };
    let (chunks, rest) = values.as_chunks::<4>();
    let add = |sums: [f64; 4], chunk: &[f64; 4]| {
        std::array::from_fn(|lane| sums[lane] + negative(chunk[lane]))
    };
    let sums = chunks.iter().fold([0.0; 4], add);
    rest.iter().copied().map(negative).chain(sums).sum()
}

/// Written with comparisons that compile to no branch.
#[inline(always)]
fn mean_of_least_two(values: impl Iterator<Item = f64>) -> f64 {
    let mut least = f64::INFINITY;
    let mut second = f64::INFINITY;
    for value in values {
        let larger = if value > least { value } else { least };
        second = if larger < second { larger } else { second };
        least = if value < least { value } else { least };
    }
    (least + second) / 2.0
}
