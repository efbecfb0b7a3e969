//! What queries allocate. The counts are those of the whole process, so there is one test.

use std::alloc::System;

use quadrille::puzzles::tiling::{Board, Piece, Tiling};
use quadrille::{Model, OptionId};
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

fn a_count_keeps_within_its_budget() {
    let builder = Tiling::builder(Board::rectangle(14, 14).unwrap());
    let tiling = builder
        .pieces(Piece::built_in("dominoes").unwrap())
        .build()
        .unwrap();
    let peak_with = |budget| {
        let region = Region::new(ALLOCATOR);
        let mut peak = 0;
        let solver = tiling.model().solver().memory_limit(budget);
        let count = solver
            .on_progress(std::time::Duration::ZERO, |_| {
                peak = peak.max(held(&region))
            })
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

#[test]
fn memory_stays_flat_and_within_the_budget() {
    a_million_small_queries_run_in_flat_memory();
    the_visitor_does_not_allocate_for_each_solution();
    a_count_keeps_within_its_budget();
    the_first_of_many_long_solutions_comes_alone();
}
