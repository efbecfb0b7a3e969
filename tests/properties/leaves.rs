//! The wide leaves, on models large enough for them, and every instruction set alike.

use proptest::prelude::*;
use quadrille::{Model, Uniqueness};
use quadrille_base::{Counters, Entry, OptionId, Solution};
use quadrille_engine::Cpu;
use quadrille_search::{Policy, Settings};
use quadrille_testing::{Instance, check, settings, wide, wide_with_multiplicities};

/// A Latin square with holes. In some, the diagonal's symbols must differ, which takes secondary
/// items, and two cells must agree, which takes colors.
#[derive(Clone, Debug)]
struct Square {
    side: usize,
    /// Per hole: its row, its column, and the symbols that the clues leave it.
    holes: Vec<(usize, usize, Vec<usize>)>,
    has_extras: bool,
    /// The primary items of an option: the columns' are secondary at two, and the cell's is
    /// repeated above three.
    length: usize,
}

impl Square {
    fn new(side: usize, holes: usize, has_extras: bool, length: usize, seed: u64) -> Square {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut cells = random.choose_multiple(0..side * side, holes);
        cells.sort_unstable();
        let symbol = |cell: usize| (cell / side + cell % side) % side;
        let hole = |&cell: &usize| {
            let (row, column) = (cell / side, cell % side);
            let is_missing = |wanted: usize, line: &dyn Fn(usize) -> bool| {
                cells
                    .iter()
                    .any(|&hole| line(hole) && symbol(hole) == wanted)
            };
            let fits = |&wanted: &usize| {
                is_missing(wanted, &|hole| hole / side == row)
                    && is_missing(wanted, &|hole| hole % side == column)
            };
            (row, column, (0..side).filter(fits).collect())
        };
        let holes = cells.iter().map(hole).collect();
        Square {
            side,
            holes,
            has_extras,
            length,
        }
    }

    fn must_agree(&self, hole: usize) -> bool {
        self.has_extras && (hole == 0 || hole + 1 == self.holes.len())
    }

    fn is_on_diagonal(&self, row: usize, column: usize) -> bool {
        self.has_extras && row == column && 2 * row < self.side
    }

    fn model(&self) -> Model<()> {
        let mut builder = Model::builder();
        let diagonal = builder.secondaries(self.side);
        let shared = builder.secondary();
        let mut lines = vec![None; 2 * self.side * self.side];
        for (hole, (row, column, symbols)) in self.holes.iter().enumerate() {
            let cell = builder.primaries(self.length.max(3) - 2);
            for &symbol in symbols {
                let mut entries = Vec::from_iter(cell.iter().copied().map(Entry::from));
                for line in [*row, self.side + column] {
                    let item = &mut lines[line * self.side + symbol];
                    entries.push(Entry::from(*item.get_or_insert_with(|| {
                        match line >= self.side && self.length == 2 {
                            true => builder.secondary(),
                            false => builder.primary(),
                        }
                    })));
                }
                entries.extend(
                    self.is_on_diagonal(*row, *column)
                        .then(|| Entry::from(diagonal[symbol])),
                );
                entries.extend(self.must_agree(hole).then(|| shared.colored(symbol)));
                builder.option((), entries);
            }
        }
        builder.build().unwrap()
    }

    /// Fills the holes in every way, one after another. `filled` has a symbol and an option for
    /// each so far.
    fn fill(&self, filled: &mut Vec<(usize, OptionId)>, solutions: &mut Vec<Solution>) {
        let Some((row, column, symbols)) = self.holes.get(filled.len()) else {
            return solutions.push(Vec::from_iter(filled.iter().map(|it| it.1)).into());
        };
        let first: usize = self.holes[..filled.len()]
            .iter()
            .map(|hole| hole.2.len())
            .sum();
        for (option, &symbol) in (first..).zip(symbols) {
            let clashes = self.holes.iter().zip(&*filled).any(|(&(r, c, _), other)| {
                let are_diagonal = self.is_on_diagonal(r, c) && self.is_on_diagonal(*row, *column);
                other.0 == symbol && (r == *row || c == *column || are_diagonal)
            });
            let disagrees =
                self.must_agree(filled.len()) && filled.first().is_some_and(|it| it.0 != symbol);
            if !clashes && !disagrees {
                filled.push((symbol, OptionId::from_index(option)));
                self.fill(filled, solutions);
                filled.pop();
            }
        }
    }
}

fn squares() -> impl Strategy<Value = Square> {
    let numbers = (
        7..11usize,
        0..14usize,
        any::<bool>(),
        2..7usize,
        any::<u64>(),
    );
    numbers.prop_map(|(side, more, has_extras, length, seed)| {
        Square::new(side, 5 * side - 13 + more, has_extras, length, seed)
    })
}

/// Asks each question that a leaf can answer, with leaves at many nodes and room for them to end.
fn agree(instance: &Instance, mut settings: Settings, expected: &[Solution]) -> Counters {
    settings.techniques.leaf = Policy::Percent(60);
    settings.handoff = usize::MAX;
    settings.pace.leaf_nodes = 400;
    let mut solver = instance.solver(settings);
    assert_eq!(solver.count().unwrap(), expected.len() as u64);
    let mut counters = solver.statistics().counters;

    let mut listed = Vec::new();
    solver
        .for_each(|solution| listed.push(Solution::from(solution)))
        .unwrap();
    listed.sort();
    assert_eq!(listed, expected);
    counters += solver.statistics().counters;

    let first = solver.first().unwrap();
    assert!(first.map_or(expected.is_empty(), |first| expected.contains(&first)));
    match solver.unique().unwrap() {
        Uniqueness::None => assert_eq!(expected, []),
        Uniqueness::Unique(only) => assert_eq!(expected, [only]),
        Uniqueness::Multiple(one, other) => {
            assert!(one != other && expected.contains(&one) && expected.contains(&other));
        }
    }

    let by_option = solver.count_by_option().unwrap();
    for (option, count) in by_option.iter().step_by(7) {
        let holding = expected
            .iter()
            .filter(|solution| solution.contains(&option));
        assert_eq!(*count, holding.count() as u64);
    }
    counters
}

#[test]
fn sparse_and_chain_leaves_have_the_solutions_of_brute_force() {
    let limits = prop::sample::select(vec![0, 256]);
    let cases = (squares(), settings(), limits);
    let reached = check(200, cases, |(square, mut settings, sparse_leaf)| {
        settings.pace.sparse_leaf = sparse_leaf;
        let mut expected = Vec::new();
        square.fill(&mut Vec::new(), &mut expected);
        expected.sort();
        agree(&Instance::of(square.model()), settings, &expected)
    });
    assert!(
        reached.sparse_leaves > 50 && reached.chain_leaves > 50 && reached.leaf_memo_hits > 50,
        "{reached:?}"
    );
}

#[test]
fn the_counts_that_a_leaf_remembers_do_not_overflow() {
    for (items, sparse_leaf) in [(65, 0), (65, 256), (90, 0), (90, 256)] {
        let mut builder = Model::builder();
        for item in builder.primaries(items) {
            builder.option((), [item]);
            builder.option((), [item]);
        }
        let model = builder.build().unwrap();
        let mut solver = model.solver();
        let settings = solver.settings();
        settings.techniques.methods = 0;
        settings.techniques.leaf = Policy::Percent(100);
        settings.pace.sparse_leaf = sparse_leaf;
        let count = solver.count().unwrap();
        assert_eq!(count.to_string(), (1u128 << items).to_string());
        assert!(solver.statistics().counters.leaf_memo_hits > 50);
    }
}

#[test]
fn dense_leaves_have_the_solutions_of_brute_force() {
    let reached = check(25, (wide(), settings()), |(case, settings)| {
        let instance = Instance::new(&case.without_multiplicities());
        agree(&instance, settings, &instance.solutions())
    });
    assert!(reached.dense_leaves > 50, "{reached:?}");
}

#[test]
fn dense_leaves_keep_to_multiplicities() {
    let cases = (wide_with_multiplicities(), settings());
    let reached = check(40, cases, |(case, mut settings)| {
        settings.memory = Settings::default().memory;
        let instance = Instance::new(&case);
        agree(&instance, settings, &instance.solutions())
    });
    assert!(reached.quota_leaves > 50, "{reached:?}");
}

/// The counters that are the same on every processor.
fn alike(counters: Counters) -> Counters {
    Counters {
        look_ups: 0,
        ..counters
    }
}

#[test]
fn looking_up_short_columns_changes_no_step_of_a_search() {
    let numbers = (12..20usize, any::<bool>(), 2..5usize, any::<u64>());
    let reached = check(24, numbers, |(side, has_extras, length, seed)| {
        let model = Square::new(side, 7 * side, has_extras, length, seed).model();
        let instance = Instance::of(model);
        let run = |cpu| {
            let settings = Settings {
                cpu,
                ..Settings::default()
            };
            let mut solver = instance.solver(settings);
            (solver.unique().unwrap(), solver.statistics().counters)
        };
        let (answer, counters) = run(Cpu::detect());
        for (other, theirs) in Cpu::all().into_iter().map(run) {
            assert_eq!((&other, alike(theirs)), (&answer, alike(counters)));
        }
        counters
    });
    let is_expected = Cpu::detect().has_fast_look_up();
    assert_eq!(reached.look_ups > 20, is_expected, "{reached:?}");
}

#[test]
fn a_search_goes_the_same_way_with_every_instruction_set() {
    let models = prop_oneof![
        wide().prop_map(|case| case.model()),
        squares().prop_map(|square| square.model())
    ];
    let reached = check(16, models, |model| {
        let instance = Instance::of(model);
        let run = |cpu| {
            let mut settings = Settings {
                cpu,
                ..Settings::default()
            };
            settings.pace.patience = 0.01;
            let mut solver = instance.solver(settings);
            let mut listed = Vec::new();
            solver
                .for_each(|solution| listed.push(solution.to_vec()))
                .unwrap();
            (listed, alike(solver.statistics().counters))
        };
        let own = run(Cpu::detect());
        for cpu in Cpu::all() {
            assert!(run(cpu) == own, "{cpu:?}");
        }
        own.1
    });
    assert!(reached.prunings > 30 && reached.leaves > 30, "{reached:?}");
}
