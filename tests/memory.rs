//! What queries allocate. The counts are those of the whole process, so there is one test.

use std::alloc::System;
use std::time::Duration;

use quadrille::{Engine, Model, ModelBuilder, OptionId, Solver};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn held(region: &Region<'_, System>) -> isize {
    region.change().bytes_allocated as isize - region.change().bytes_deallocated as isize
}

fn permutations(n: usize) -> Model<()> {
    let mut builder = Model::builder();
    let rows = builder.primaries(n);
    let columns = builder.primaries(n);
    for pad in 0..n * n {
        builder.option((), [rows[pad / n], columns[pad % n]]);
    }
    builder.build().unwrap()
}

fn a_million_small_queries_run_in_flat_memory() {
    let model = permutations(3);
    let ask = |query: usize| {
        assert_eq!(
            model
                .solver()
                .require([OptionId::from_index(query % 9)])
                .count()
                .unwrap(),
            2
        )
    };
    (0..100).for_each(ask);
    let region = Region::new(ALLOCATOR);
    (0..1_000_000).for_each(ask);
    assert!(held(&region) < 4096, "{}", held(&region));
}

fn the_visitor_does_not_allocate_for_each_solution() {
    let model = permutations(10);
    let mut solutions = 0;
    let region = Region::new(ALLOCATOR);
    model.solver().for_each(|_| solutions += 1).unwrap();
    assert_eq!(solutions, 3_628_800);
    assert!(
        region.change().allocations + region.change().reallocations < 1000,
        "{:?}",
        region.change()
    );
}

fn dominoes(side: usize) -> ModelBuilder<()> {
    let mut builder = Model::builder();
    let cells = builder.primaries(side * side);
    for cell in 0..side * side {
        if cell % side + 1 < side {
            builder.option((), [cells[cell], cells[cell + 1]]);
        }
        if cell + side < side * side {
            builder.option((), [cells[cell], cells[cell + side]]);
        }
    }
    builder
}

fn a_sweep_keeps_within_its_budget() {
    let model = dominoes(20).build().unwrap();
    let peak_with = |budget| {
        let region = Region::new(ALLOCATOR);
        let mut peak = 0;
        let solver = model.solver().memory_limit(budget).node_limit(8_000_000);
        let _ = solver
            .on_progress(Duration::ZERO, |_| peak = peak.max(held(&region)))
            .count();
        peak
    };
    assert!(
        peak_with(1 << 30) > 6 << 20,
        "it would use more if it could"
    );
    assert!(peak_with(3 << 20) < 5 << 20);
}

fn a_count_keeps_within_its_budget() {
    // Options of 300 items are too wide for the sweep. Of these four, only the first is of any use.
    let mut builder = dominoes(14);
    let wide = builder.primaries(303);
    builder.option((), &wide);
    for pair in [[300, 301], [301, 302], [300, 302]] {
        builder.option((), wide[..300].iter().chain(pair.map(|item| &wide[item])));
    }
    let model = builder.build().unwrap();
    let peak_with = |budget| {
        let region = Region::new(ALLOCATOR);
        let mut peak = 0;
        // Symmetric cubes would want more of the memo than the smaller budget has.
        let solver = model.solver().symmetry(false).memory_limit(budget);
        let count = solver
            .on_progress(Duration::ZERO, |_| peak = peak.max(held(&region)))
            .count();
        assert_eq!(count.unwrap().to_string(), "112202208776036178000000");
        peak
    };
    assert!(
        peak_with(1 << 30) > 6 << 20,
        "the memo would use more if it could"
    );
    assert!(peak_with(3 << 20) < 4 << 20);
}

fn the_first_of_many_long_solutions_comes_alone() {
    let mut builder = Model::builder();
    for item in builder.primaries(10_000) {
        (0..2).for_each(|_| _ = builder.option((), [item]));
    }
    let model = builder.build().unwrap();
    let region = Region::new(ALLOCATOR);
    let mut solutions = model.solver().memory_limit(16 << 20).solutions();
    assert_eq!(solutions.next().unwrap().unwrap().len(), 10_000);
    assert!(held(&region) < 32 << 20, "{}", held(&region));
}

/// Every kind of query: finished, stopped, and left half done.
const QUERIES: [fn(Solver<'_>); 13] = [
    |mut solver| _ = solver.count().unwrap(),
    |mut solver| _ = solver.first().unwrap(),
    |mut solver| _ = solver.unique().unwrap(),
    |mut solver| solver.for_each(|_| {}).unwrap(),
    |mut solver| _ = solver.minimize().unwrap(),
    |mut solver| _ = solver.cheapest(3).unwrap(),
    |mut solver| _ = solver.estimate(Duration::ZERO).unwrap(),
    |mut solver| _ = solver.split(3.try_into().unwrap()).unwrap(),
    |solver| _ = solver.solutions().next().unwrap().unwrap(),
    |solver| _ = solver.samples().next().unwrap().unwrap(),
    |solver| _ = solver.node_limit(0).count().unwrap_err(),
    |solver| _ = solver.on_checkpoint(Duration::ZERO, |_| {}).count(),
    |solver| {
        let clash = [0, 1].map(OptionId::from_index);
        solver.require(clash).explain().unwrap().unwrap();
    },
];

fn dropping_a_model_frees_it_after_every_kind_of_query() {
    let settings = [(Engine::Auto, 1), (Engine::Links, 1), (Engine::Auto, 3)];
    for (engine, threads) in settings {
        for (position, query) in QUERIES.iter().enumerate() {
            // Nine rows are enough work for threads to start.
            let ask = || query(permutations(9).solver().engine(engine).threads(threads));
            ask();
            let region = Region::new(ALLOCATOR);
            ask();
            // A thread that has just been joined may not yet have freed its own handle.
            let slack = 256 * (threads as isize - 1);
            let held = held(&region);
            assert!(
                held <= slack,
                "{held} bytes after query {position} on {threads} threads of {engine:?}"
            );
        }
    }
}

fn many_models_peak_no_higher_than_a_few() {
    let peak_of = |models: usize| {
        let region = Region::new(ALLOCATOR);
        let mut peak = 0;
        for query in QUERIES.iter().cycle().take(models) {
            let model = permutations(3);
            query(model.solver());
            peak = peak.max(held(&region));
        }
        peak
    };
    let few = peak_of(200);
    let many = peak_of(20_000);
    assert!(many <= few + 4096, "{many} bytes against {few}");
}

#[test]
fn memory_stays_flat_and_within_the_budget() {
    a_million_small_queries_run_in_flat_memory();
    the_visitor_does_not_allocate_for_each_solution();
    a_count_keeps_within_its_budget();
    a_sweep_keeps_within_its_budget();
    the_first_of_many_long_solutions_comes_alone();
    dropping_a_model_frees_it_after_every_kind_of_query();
    many_models_peak_no_higher_than_a_few();
}
