//! Random models.

use std::ops::Range;

use proptest::prelude::*;
use quadrille_base::Choice;
use quadrille_base::{Entry, Item, OptionId};
use quadrille_core::Solver;
use quadrille_core::{Model, ModelBuilder};
use quadrille_search::Settings;

use super::rules::Rule;

/// The recipe of a random model. It shrinks toward fewer items and options.
#[derive(Clone, Debug)]
pub struct Case {
    seed: u64,
    primaries: usize,
    secondaries: usize,
    options: usize,
    /// The fewest and the most primary items in an option.
    lengths: (usize, usize),
    /// An option's primary items lie within this many neighbors, so small values give memo hits and
    /// components.
    reach: usize,
    /// The percentage of primary items that have multiplicities.
    bounded: u8,
    /// Whether every multiplicity is an exact number.
    exact: bool,
    /// The usual weight of an item with multiplicities, or 0 if the options give no weights.
    unit: usize,
    /// Each option is repeated this many times, with its items and colors rotated.
    turns: usize,
    has_costs: bool,
}

/// Small weights, weights in the billions, and weights whose sums overflow.
fn units() -> impl Strategy<Value = usize> {
    prop_oneof![3 => Just(2), 2 => Just(5), 2 => Just(3_000_000_000), 1 => Just(usize::MAX / 6)]
}

/// Options of one to three neighboring items. Most cases have multiplicities, on this percentage
/// of their items, and some of those have weights.
fn narrow(
    [primaries, secondaries, options, reach]: [Range<usize>; 4],
    bounded: u8,
) -> impl Strategy<Value = Case> {
    let multiplicities = prop_oneof![
        3 => Just((0, 0)),
        3 => Just((bounded, 0)),
        2 => (Just(bounded.max(40)), units())
    ];
    let numbers = (
        any::<u64>(),
        primaries,
        secondaries,
        options,
        reach,
        multiplicities,
    );
    numbers.prop_map(
        |(seed, primaries, secondaries, options, reach, (bounded, unit))| Case {
            seed,
            primaries,
            secondaries,
            // Light options make for many more solutions.
            options: if unit > 0 { options.min(16) } else { options },
            lengths: (1, 3),
            reach,
            bounded,
            exact: false,
            unit,
            turns: 1,
            has_costs: true,
        },
    )
}

/// Few enough options to try every subset.
pub fn tiny() -> impl Strategy<Value = Case> {
    narrow([0..6, 0..4, 0..12, 1..6], 60)
}

/// Long and thin, so that sub-problems recur and fall apart.
pub fn chain() -> impl Strategy<Value = Case> {
    narrow([4..13, 0..6, 8..26, 2..5], 25)
}

/// Options of two or three items, and few to spare, so that parity and counting often decide.
pub fn tight() -> impl Strategy<Value = Case> {
    (chain(), 0..8usize, 2..4usize).prop_map(|(case, spare, longest)| Case {
        options: case.primaries * 3 / 2 + spare,
        secondaries: case.secondaries / 3,
        lengths: (2, longest),
        reach: case.primaries,
        exact: true,
        ..case
    })
}

/// Hundreds of options, for wide frames and re-packing.
pub fn wide() -> impl Strategy<Value = Case> {
    (
        any::<u64>(),
        14..22usize,
        0..8usize,
        60..700usize,
        prop_oneof![Just((0, 0)), Just((10, 0)), Just((15, 2))],
    )
        .prop_map(
            |(seed, primaries, secondaries, options, (bounded, unit))| Case {
                seed,
                primaries,
                secondaries,
                options: if unit > 0 { options.min(130) } else { options },
                lengths: (4, 6),
                reach: primaries,
                bounded,
                exact: true,
                unit,
                turns: 1,
                has_costs: true,
            },
        )
}

/// More options than a word has, with a few multiplicities of any kind or very many exact ones.
pub fn wide_with_multiplicities() -> impl Strategy<Value = Case> {
    let kinds = prop_oneof![
        (Just((15, false, 5)), 200..450usize),
        (Just((30, true, 5)), 200..500usize),
        (Just((95, true, 8)), 120..300usize)
    ];
    (wide(), kinds).prop_map(|(case, ((bounded, exact, shortest), options))| Case {
        options,
        lengths: (shortest, shortest + 2),
        bounded,
        exact,
        unit: 0,
        ..case
    })
}

/// Unchanged by a rotation, but for the assumptions and now and then one item's bounds.
pub fn symmetric() -> impl Strategy<Value = Case> {
    (chain(), 2..4usize, 2..5usize).prop_map(|(case, turns, sector)| Case {
        primaries: 1 + turns * sector,
        secondaries: turns * (case.secondaries % 3),
        options: (case.options + 4).min(20) / turns,
        turns,
        ..case
    })
}

/// Most items have weights.
pub fn weighted() -> impl Strategy<Value = Case> {
    let shapes = prop_oneof![tiny(), chain(), chain(), tight(), symmetric()];
    (shapes, units(), 30..90u8).prop_map(|(case, unit, bounded)| Case {
        options: case.options.min(16),
        unit,
        bounded,
        ..case
    })
}

pub fn any_case() -> impl Strategy<Value = Case> {
    prop_oneof![3 => tiny(), 4 => chain(), 2 => symmetric(), 1 => wide()]
}

/// All but those that take long to refute.
pub fn learnable() -> impl Strategy<Value = Case> {
    let is_small = |case: &Case| case.model().options().len() <= 300;
    prop_oneof![4 => any_case(), 1 => wide()].prop_filter("too large", is_small)
}

impl Case {
    /// Random costs would spoil any symmetry that has to keep them.
    pub fn without_costs(self) -> Case {
        Case {
            has_costs: false,
            ..self
        }
    }

    pub fn without_multiplicities(self) -> Case {
        Case {
            bounded: 0,
            unit: 0,
            ..self
        }
    }

    pub fn with_multiplicities(self) -> Case {
        Case {
            bounded: self.bounded.max(40),
            options: self.options.min(20),
            ..self
        }
    }

    /// The model, with costs from -20 to 50.
    pub fn model(&self) -> Model<()> {
        self.builder().build().unwrap()
    }

    fn builder(&self) -> ModelBuilder<()> {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut builder = Model::builder();
        // Secondary items come first, so that the engines' numbering differs from the caller's.
        let secondaries = builder.secondaries(self.secondaries);
        let sector = (self.primaries / self.turns).max(1);
        let seed = random.u64(..);
        let mut primary = |index: usize| {
            let alike = if random.u8(..30) == 0 {
                index
            } else {
                index % sector
            };
            self.primary(
                &mut builder,
                &mut fastrand::Rng::with_seed(seed ^ alike as u64),
            )
        };
        let primaries: Vec<_> = (0..self.primaries).map(&mut primary).collect();
        for _ in 0..if primaries.is_empty() {
            0
        } else {
            self.options
        } {
            let start = random.usize(..primaries.len());
            let mut near: Vec<_> = primaries
                .iter()
                .cycle()
                .skip(start)
                .take(self.reach.min(self.primaries))
                .collect();
            random.shuffle(&mut near);
            near.truncate(random.usize(self.lengths.0..=self.lengths.1));
            let weigh = |&(item, is_bounded): &(Item, bool)| match self.unit {
                0 => item.into(),
                _ if !is_bounded => item.weighted(1 + usize::from(random.u8(..40) == 0)),
                unit => item.weighted(self.amount(random.usize(1..=4), &mut random) / 2 + unit % 2),
            };
            let mut entries: Vec<Entry> = near.into_iter().map(weigh).collect();
            for (index, &item) in secondaries.iter().enumerate() {
                let distance = (index * self.primaries / self.secondaries).abs_diff(start);
                match random.usize(..10) {
                    _ if distance >= self.reach => {}
                    0 => entries.push(item.into()),
                    color @ 1..=3 => entries.push(item.colored(color)),
                    _ => {}
                }
            }
            random.shuffle(&mut entries);
            // The last primary item is the hub, which stays in place.
            let turn = |entry: &Entry| match entry.item().index().checked_sub(self.secondaries) {
                Some(index) if index + 1 == self.primaries => *entry,
                Some(index) => primaries[(index + sector) % (self.primaries - 1)]
                    .0
                    .weighted(entry.weight()),
                None => {
                    let item = secondaries
                        [(entry.item().index() + self.secondaries / self.turns) % self.secondaries];
                    entry.color().map_or(item.into(), |color| {
                        item.colored(if self.turns == 3 {
                            color % 3 + 1
                        } else {
                            color
                        })
                    })
                }
            };
            for _ in 0..self.turns {
                builder.option_with_cost(
                    (),
                    &entries,
                    random.i64(-20..=50) * i64::from(self.has_costs),
                );
                entries = entries.iter().map(turn).collect();
            }
        }
        builder
    }

    /// An item, and whether it has multiplicities.
    fn primary(&self, builder: &mut ModelBuilder<()>, random: &mut fastrand::Rng) -> (Item, bool) {
        let lower = random.usize(0..3);
        let is_bounded = random.u8(..100) < self.bounded;
        let least = self.amount(lower, random);
        let unit = self.unit.max(1);
        let item = match is_bounded {
            false => builder.bounded(1..=1),
            true if self.exact => builder.bounded(2 * unit..=2 * unit),
            true if random.u8(..6) == 0 => builder.bounded(least..),
            true => builder.bounded(least..=least + random.usize(0..3) * unit),
        };
        (item, is_bounded)
    }

    /// So many units, and now and then a little more, so that weights have no common factor.
    fn amount(&self, units: usize, random: &mut fastrand::Rng) -> usize {
        match self.unit {
            0 => units,
            unit => units * unit + 2 * usize::from(random.u8(..5) == 0),
        }
    }
}

/// A model, with options to require and to forbid.
#[derive(Debug)]
pub struct Instance {
    pub model: Model<()>,
    pub required: Vec<OptionId>,
    pub forbidden: Vec<OptionId>,
    /// What the model's constraints mean.
    pub rules: Vec<Rule>,
}

impl Instance {
    pub fn solver(&self, settings: Settings) -> Solver<'_> {
        let solver = self.model.solver();
        let mut solver = solver.require(&self.required).forbid(&self.forbidden);
        *solver.settings() = settings;
        solver
    }

    pub fn assumptions(&self) -> Vec<Choice> {
        self.solver(Settings::default()).assumptions().unwrap()
    }

    /// It assumes nothing.
    pub fn of(model: Model<()>) -> Instance {
        Instance {
            model,
            required: Vec::new(),
            forbidden: Vec::new(),
            rules: Vec::new(),
        }
    }

    /// Half of all instances assume nothing.
    pub fn new(case: &Case) -> Instance {
        let model = case.model();
        let mut random = fastrand::Rng::with_seed(!case.seed);
        let assumes = random.bool() && model.options().len() > 0;
        let [required, forbidden] = [2, 4].map(|most| {
            let count = if assumes { random.usize(..=most) } else { 0 };
            (0..count)
                .map(|_| OptionId::from_index(random.usize(..model.options().len())))
                .collect()
        });
        Instance {
            model,
            required,
            forbidden,
            rules: Vec::new(),
        }
    }

    /// The same, with a constraint or two of the user's own.
    pub fn constrained(case: &Case) -> Instance {
        let mut instance = Instance::new(case);
        let mut random = fastrand::Rng::with_seed(case.seed ^ 1);
        let mut builder = case.builder();
        for _ in 0..1 + random.usize(..4) / 3 {
            let rule = Rule::random(instance.model.options().len(), &mut random);
            rule.add_to(&mut builder);
            instance.rules.push(rule);
        }
        instance.model = builder.build().unwrap();
        instance
    }
}
