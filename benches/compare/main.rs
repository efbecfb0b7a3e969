//! Both engines beside other exact-cover crates and hand-written programs, on one thread. Every
//! time includes building the model, and every answer is checked.

mod backtrackers;
mod crates;
mod problems;

use divan::Bencher;
use quadrille::Engine;

use problems::Problem;

fn main() {
    divan::main();
}

#[derive(Clone, Copy, Debug)]
enum Solver {
    /// Counts, with the memo and symmetry.
    BitsetCount,
    /// Visits every solution, as the others do.
    BitsetVisit,
    LinksCount,
    LinksVisit,
    /// Searches for every solution too, and maps none from another.
    LinksNoSymmetry,
    Dlx,
    ExactCovers,
    DlxRs,
    ThreeSets,
    Bitmask,
}

const GENERAL: [Solver; 8] = [
    Solver::BitsetCount,
    Solver::BitsetVisit,
    Solver::LinksCount,
    Solver::LinksVisit,
    Solver::LinksNoSymmetry,
    Solver::Dlx,
    Solver::ExactCovers,
    Solver::DlxRs,
];

fn measure(bencher: Bencher<'_, '_>, solver: Solver, problem: &Problem, expected: u64) {
    bencher.bench(|| {
        let found = match solver {
            Solver::BitsetCount => crates::count(problem, Engine::Bitset),
            Solver::BitsetVisit => crates::visit(problem, Engine::Bitset, true),
            Solver::LinksCount => crates::count(problem, Engine::Links),
            Solver::LinksVisit => crates::visit(problem, Engine::Links, true),
            Solver::LinksNoSymmetry => crates::visit(problem, Engine::Links, false),
            Solver::Dlx => crates::dlx(problem),
            Solver::ExactCovers => crates::exact_covers(problem),
            Solver::DlxRs => crates::dlx_rs(problem),
            Solver::ThreeSets => backtrackers::three_sets(problem.primaries / 2),
            Solver::Bitmask => backtrackers::bitmask(problem.primaries / 2),
        };
        assert_eq!(found, expected);
    });
}

#[divan::bench(
    args = GENERAL.into_iter().chain([Solver::ThreeSets, Solver::Bitmask]),
    sample_count = 3
)]
fn beacons_13(bencher: Bencher<'_, '_>, solver: Solver) {
    measure(bencher, solver, &problems::beacons(13), 73_712);
}

#[divan::bench(
    args = [Solver::BitsetCount, Solver::BitsetVisit, Solver::Bitmask],
    sample_count = 1
)]
fn beacons_16(bencher: Bencher<'_, '_>, solver: Solver) {
    measure(bencher, solver, &problems::beacons(16), 14_772_512);
}

#[divan::bench(args = GENERAL, sample_count = 3)]
fn langford_12(bencher: Bencher<'_, '_>, solver: Solver) {
    measure(bencher, solver, &problems::langford(12), 216_288);
}

#[divan::bench(args = GENERAL, sample_count = 3)]
fn pentominoes_4x15(bencher: Bencher<'_, '_>, solver: Solver) {
    measure(bencher, solver, &problems::pentominoes(4, 15), 1472);
}

/// It has no symmetry and no sub-problem that recurs.
#[divan::bench(args = GENERAL, sample_count = 3)]
fn random_60(bencher: Bencher<'_, '_>, solver: Solver) {
    let problem = problems::random(60, 7, 900);
    measure(bencher, solver, &problem, crates::dlx(&problem));
}
