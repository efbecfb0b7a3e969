//! The search over small variables, as a method of finding a solution or two, or that there are no
//! more.

use quadrille_base::{Question, Verdict};
use quadrille_search::{Context, DomainSearch};

use crate::schedule::{Entry, Method, Standing, Threads, Turn, Wait};

/// Work before it begins, which is about half of what its set-up takes: easy queries' time, against
/// hard ones'.
const WAIT: Wait = (3_000_000, 100);
/// Its share of the work from then on: the models that it was made for, against any that need luck or
/// learning.
const SHARE: f64 = 0.9;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: false,
    start: |context, _, _| {
        let is_suited = context.question == Question::Find
            && context.start.is_none()
            && context.problem.option_count() <= DomainSearch::MOST_OPTIONS;
        is_suited.then(|| Box::new(Domains::default()) as _)
    },
};

#[derive(Debug, Default)]
struct Domains {
    /// Made in the first slice.
    search: Option<Box<DomainSearch>>,
    solutions: usize,
}

impl Method for Domains {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        standing.by_share(context, WAIT, SHARE)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        let context = turn.context;
        let Some(search) = &mut self.search else {
            let problem = &context.problem;
            if !problem.has_colors() {
                let search = DomainSearch::new(
                    problem,
                    &context.assumptions,
                    context.settings.seed,
                    &mut turn.ledger,
                );
                self.search = search.map(Box::new);
            }
            return match self.search {
                None => Verdict::GaveUp,
                Some(_) if turn.reserve(DomainSearch::MOST_BYTES) => Verdict::Undecided,
                Some(_) => Verdict::OutOfMemory,
            };
        };
        let (work, nodes) = (turn.ledger.work, turn.ledger.nodes);
        let most_nodes = context.nodes_left();
        while !search.is_done()
            && turn.ledger.work - work <= context.settings.pace.slice
            && turn.ledger.nodes - nodes < most_nodes
        {
            if let Some(solution) = search.step(&mut turn.ledger) {
                turn.report(solution.into_iter());
                self.solutions += 1;
                break;
            }
        }
        match search.is_done() || self.solutions == 2 {
            true => Verdict::Exhausted,
            false => Verdict::Undecided,
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use quadrille_base::{Entry, Item, OptionId, Solution, Verdict};
    use quadrille_core::{Model, ModelBuilder};
    use quadrille_search::Settings;
    use quadrille_testing::Instance;

    use crate::schedule::testing::find_alone;

    /// A Latin square of order 4 or 5, with more items that its cyclic filling mostly obeys.
    struct Square {
        side: usize,
        builder: ModelBuilder<()>,
        random: Rng,
    }

    impl Square {
        fn value(&self, cell: usize) -> usize {
            (cell / self.side + cell % self.side) % self.side
        }

        fn hold(&mut self, cell: usize, value: usize, entry: impl Into<Entry>) {
            let option = OptionId::from_index(cell * self.side + value);
            self.builder.extend_option(option, [entry.into()]);
        }

        fn group(&mut self, cells: &[usize], items: &[Item]) {
            for &cell in cells {
                (0..self.side).for_each(|value| self.hold(cell, value, items[value]));
            }
        }

        fn cage(&mut self, cells: &[usize]) {
            let items = self.builder.primaries(self.side);
            self.group(cells, &items);
            let sum = |set: u32| (0..5).filter(|value| set >> value & 1 == 1).sum::<u32>();
            let own: u32 = cells.iter().map(|&cell| 1 << self.value(cell)).sum();
            let (choice, is_free) = (self.builder.primary(), self.random.u8(..4) == 0);
            for set in 0..1u32 << self.side {
                let fits = set.count_ones() == own.count_ones() && sum(set) == sum(own);
                if fits || is_free && self.random.bool() {
                    let left_out = (0..self.side).filter(|value| set >> value & 1 == 0);
                    self.builder
                        .option((), left_out.map(|value| items[value]).chain([choice]));
                }
            }
        }

        fn sum(&mut self, cells: &[usize]) {
            let item = self.builder.primary();
            let mut total = 0;
            for &cell in cells {
                let (is_minus, last) = (self.random.u8(..4) == 0, self.side - 1);
                let weight = |value: usize| if is_minus { last - value } else { value };
                total += weight(self.value(cell));
                for value in (0..=last).filter(|&value| weight(value) > 0) {
                    self.hold(cell, value, item.weighted(weight(value)));
                }
            }
            let mut slack = || self.random.usize(..12).saturating_sub(9);
            let bounds = total.saturating_sub(slack())..=total + slack();
            self.builder.set_bounds(item, bounds);
        }

        fn any_item(&mut self, cells: &[usize], item: Item) {
            for (at, &cell) in cells.iter().enumerate() {
                for value in 0..self.side {
                    if self.random.bool() && (at == 0 || value != self.value(cell)) {
                        self.hold(cell, value, item);
                    }
                }
            }
        }

        fn add(&mut self) {
            let mut cells = Vec::from_iter(0..self.side * self.side);
            let start = self.random.usize(..cells.len());
            cells.rotate_left(start);
            if self.random.u8(..3) == 0 {
                self.random.shuffle(&mut cells);
            }
            cells.truncate(self.random.usize(1..=7));
            let mut unlike = cells.clone();
            unlike.sort_by_key(|&cell| self.value(cell));
            unlike.dedup_by_key(|cell| self.value(*cell));
            match self.random.u8(..40) {
                0..12 => self.cage(&unlike),
                12..30 => self.sum(&cells),
                30..33 => {
                    let items = self.builder.secondaries(self.side);
                    self.group(&unlike, &items);
                }
                33..39 => {
                    let item = self.builder.secondary();
                    self.any_item(&cells[..cells.len().min(2)], item);
                }
                _ => {
                    let item = self
                        .builder
                        .bounded(self.random.usize(..2)..=self.random.usize(1..3));
                    self.any_item(&cells, item);
                }
            }
        }
    }

    fn square(seed: u64) -> Instance {
        let mut random = Rng::with_seed(seed);
        let side = random.usize(4..=5);
        let mut builder = Model::builder();
        for cell in builder.primaries(side * side) {
            (0..side).for_each(|_| _ = builder.option((), [cell]));
        }
        let mut square = Square {
            side,
            builder,
            random,
        };
        for line in 0..side {
            for (first, step) in [(line * side, 1), (line, side)] {
                let items = square.builder.primaries(side);
                square.group(&Vec::from_iter((first..).step_by(step).take(side)), &items);
            }
        }
        (0..square.random.usize(side..3 * side)).for_each(|_| square.add());
        let mut some = || {
            let option = OptionId::from_index(square.random.usize(..side.pow(3)));
            Vec::from_iter((square.random.u8(..4) == 0).then_some(option))
        };
        Instance {
            required: some(),
            forbidden: some(),
            model: square.builder.build().unwrap(),
            rules: Vec::new(),
        }
    }

    #[test]
    fn alone_it_finds_two_solutions_of_a_listing_or_all_that_there_are() {
        // By the number of solutions, and then those that it declines.
        let mut reached = [0; 4];
        for seed in 0..1000 {
            let instance = square(seed);
            let settings = Settings {
                seed: (seed % 2 == 0).then_some(seed),
                ..Settings::default()
            };
            let run = find_alone(&super::ENTRY, &instance, settings);
            if run.verdict == Verdict::GaveUp {
                reached[3] += 1;
                continue;
            }
            let solver = instance
                .model
                .solver()
                .require(&instance.required)
                .forbid(&instance.forbidden);
            let listed: Vec<Solution> = solver.solutions().take(2).map(Result::unwrap).collect();
            assert_eq!(
                (run.verdict, run.solutions.len()),
                (Verdict::Exhausted, listed.len()),
                "{seed}"
            );
            for solution in &run.solutions {
                assert_eq!(instance.model.verify(solution), Ok(()), "{seed}");
                assert!(instance.required.iter().all(|it| solution.contains(it)));
                assert!(!instance.forbidden.iter().any(|it| solution.contains(it)));
            }
            reached[listed.len()] += 1;
        }
        assert!(reached.iter().all(|&count| count > 30), "{reached:?}");
    }
}
