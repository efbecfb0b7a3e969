//! Large models with easy answers, which must cost time and memory in proportion to their size.
//! The benchmark times them, and `tests/scaling.rs` counts their nodes and bytes.

use std::time::{Duration, Instant};

use peak_alloc::PeakAlloc;
use quadrille::{Error, Model, ModelBuilder, Solver, Statistics};

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

pub const SIZES: [usize; 2] = [10_000, 100_000];
const BUDGET: usize = 64 << 20;

pub struct Case {
    pub name: &'static str,
    build: fn(&mut ModelBuilder<()>, usize),
    /// Asks the question of the model of some size, and checks the answer.
    ask: fn(&Model<()>, Solver<'_>, usize) -> Result<Statistics, Error>,
}

/// What it took to build a model and answer it.
pub struct Cost {
    pub time: Duration,
    pub peak_bytes: usize,
    pub nodes: u64,
}

impl Case {
    pub fn measure(&self, size: usize, time_limit: Duration) -> Result<Cost, Error> {
        let held = ALLOCATOR.current_usage();
        ALLOCATOR.reset_peak_usage();
        let started = Instant::now();
        let mut builder = Model::builder();
        (self.build)(&mut builder, size);
        let model = builder.build().unwrap();
        let solver = model.solver().memory_limit(BUDGET).time_limit(time_limit);
        let statistics = (self.ask)(&model, solver, size)?;
        Ok(Cost {
            time: started.elapsed(),
            peak_bytes: ALLOCATOR.peak_usage() - held,
            nodes: statistics.nodes(),
        })
    }
}

pub const CASES: [Case; 6] = [
    Case {
        name: "minimize, independent items",
        build: independent,
        ask: minimize,
    },
    Case {
        name: "solve, an item of any multiplicity",
        build: any_multiplicity,
        ask: solve,
    },
    Case {
        name: "explain, an odd ring",
        build: odd_ring,
        ask: explain,
    },
    Case {
        name: "solve, a chain",
        build: chain,
        ask: solve,
    },
    Case {
        name: "count, colors of one item",
        build: colors,
        ask: count,
    },
    Case {
        name: "sample, independent items",
        build: independent,
        ask: sample,
    },
];

/// Two options for each item, the cheaper of which costs 1.
fn independent(builder: &mut ModelBuilder<()>, size: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    for item in builder.primaries(size) {
        let mut costs = [1, random.i64(1..=100)];
        random.shuffle(&mut costs);
        for cost in costs {
            builder.option_with_cost((), [item], cost);
        }
    }
}

fn any_multiplicity(builder: &mut ModelBuilder<()>, size: usize) {
    let item = builder.bounded(0..=1_000_000_000);
    for _ in 0..size {
        builder.option((), [item]);
    }
}

/// The options are the neighboring pairs.
fn odd_ring(builder: &mut ModelBuilder<()>, size: usize) {
    let items = builder.primaries(size + 1);
    for (&item, &next) in items.iter().zip(items.iter().cycle().skip(1)) {
        builder.option((), [item, next]);
    }
}

/// The options are the single items and the neighboring pairs.
fn chain(builder: &mut ModelBuilder<()>, size: usize) {
    let items = builder.primaries(size);
    for (index, &item) in items.iter().enumerate() {
        builder.option((), [item]);
        if let Some(&next) = items.get(index + 1) {
            builder.option((), [item, next]);
        }
    }
}

/// Two items must agree on a color.
fn colors(builder: &mut ModelBuilder<()>, size: usize) {
    let shared = builder.secondary();
    for item in builder.primaries(2) {
        for color in 0..size {
            builder.option((), [item.into(), shared.colored(color)]);
        }
    }
}

fn minimize(_: &Model<()>, mut solver: Solver<'_>, size: usize) -> Result<Statistics, Error> {
    assert_eq!(solver.minimize()?.unwrap().cost(), size as i64);
    Ok(solver.statistics())
}

fn solve(model: &Model<()>, mut solver: Solver<'_>, _: usize) -> Result<Statistics, Error> {
    model.verify(&solver.first()?.unwrap()).unwrap();
    Ok(solver.statistics())
}

fn explain(_: &Model<()>, mut solver: Solver<'_>, size: usize) -> Result<Statistics, Error> {
    assert_eq!(solver.explain()?.unwrap().items().len(), size + 1);
    Ok(solver.statistics())
}

fn count(_: &Model<()>, mut solver: Solver<'_>, size: usize) -> Result<Statistics, Error> {
    assert_eq!(solver.count()?, size as u64);
    Ok(solver.statistics())
}

fn sample(model: &Model<()>, solver: Solver<'_>, _: usize) -> Result<Statistics, Error> {
    let mut samples = solver.samples();
    model.verify(&samples.next().unwrap()?).unwrap();
    Ok(samples.statistics())
}
