//! Planted and product models, which reach what is too large for brute force.

use proptest::prelude::*;
use quadrille_base::Counters;
use quadrille_search::Settings;
use quadrille_testing::{Case, Instance, Planted, chain, check, settings};

/// The first few of `cases` that have solutions, with no assumptions.
fn solvable(cases: &[Case], most: usize) -> Vec<Instance> {
    let has_few = |instance: &Instance| (1..30).contains(&instance.count_up_to(30));
    cases
        .iter()
        .map(|case| Instance::of(case.model()))
        .filter(has_few)
        .take(most)
        .collect()
}

fn agree(planted: &Planted, settings: Settings) -> Counters {
    let mut solver = planted.model.solver();
    *solver.settings() = settings;
    assert_eq!(solver.count().unwrap(), planted.count());
    let mut counters = solver.statistics().counters;
    planted
        .model
        .verify(&solver.first().unwrap().unwrap())
        .unwrap();
    counters += solver.statistics().counters;
    counters
}

#[test]
fn the_widest_kernels_find_the_planted_solutions() {
    let shape = (
        prop::collection::vec(chain(), 12),
        1100..4000usize,
        any::<u64>(),
        settings(),
    );
    let reached = check(30, shape, |(cases, decoys, seed, settings)| {
        let planted = Planted::new(&solvable(&cases, 2), decoys, seed);
        let settings = Settings {
            handoff: usize::MAX,
            memory: 1 << 30,
            ..settings
        };
        let mut solver = planted.model.solver();
        *solver.settings() = settings;
        assert_eq!(
            solver.minimize().unwrap().map(|cheapest| cheapest.cost()),
            planted.least_cost()
        );
        agree(&planted, settings)
    });
    assert!(
        reached.widest_nodes > 1000 && reached.repacks > 100 && reached.suspicions > 10,
        "{reached:?}"
    );
}

#[test]
fn links_hands_over_at_the_real_thresholds() {
    // More options than bitsets hold, and then more primary items than they are given.
    for (cases, parts, decoys) in [(12, 2, 33_200), (4000, 1000, 30)] {
        let reached = check(1, prop::collection::vec(chain(), cases), |cases| {
            let planted = Planted::new(&solvable(&cases, parts), decoys, 1);
            let problem = planted.model.problem();
            assert!(problem.option_count() > 32_767 || problem.primary_count() > 4096);
            let mut settings = *planted.model.solver().settings();
            settings.techniques.methods = 0;
            agree(&planted, settings)
        });
        assert!(
            reached.handoffs > 0 && reached.links_nodes > 0,
            "{reached:?}"
        );
    }
}
