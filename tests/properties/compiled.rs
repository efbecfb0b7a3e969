//! Breakdowns, forced options and the compiled set, however they are compiled.

use std::collections::BTreeMap;

use proptest::prelude::*;
use quadrille::{Breakdown, Error, Forced};
use quadrille_base::{Count, Counters, OptionId, Solution, StopReason};
use quadrille_search::Settings;
use quadrille_testing::{
    Case, HASTY, Instance, any_case, chain, check, favoring_others, settings, symmetric, tiny,
};

fn assert_breakdown<K: Copy + Ord + std::fmt::Debug>(
    found: &Breakdown<K>,
    total: usize,
    keys: impl Iterator<Item = K>,
) {
    let mut expected = BTreeMap::<K, Count>::new();
    keys.for_each(|key| *expected.entry(key).or_default() += Count::from(1u64));
    let occurring = found
        .iter()
        .filter(|(_, count)| !count.is_zero())
        .map(|(key, count)| (key, count.clone()));
    assert_eq!(Vec::from_iter(occurring), Vec::from_iter(expected));
    assert_eq!(*found.total(), total as u64);
}

fn assert_breakdowns(
    instance: &Instance,
    all: &[Solution],
    option: Breakdown<OptionId>,
    size: Breakdown<usize>,
    cost: Breakdown<i64>,
) {
    let cost_of = |solution: &Solution| {
        solution
            .iter()
            .map(|&option| instance.model.cost(option))
            .sum()
    };
    assert_breakdown(&option, all.len(), all.iter().flatten().copied());
    assert_breakdown(&size, all.len(), all.iter().map(|solution| solution.len()));
    assert_breakdown(&cost, all.len(), all.iter().map(cost_of));
    assert_eq!(option.iter().len(), instance.model.options().len());
    assert!(
        size.iter()
            .map(|entry| entry.1)
            .chain(cost.iter().map(|entry| entry.1))
            .all(|count| !count.is_zero())
    );
}

fn assert_forced(instance: &Instance, all: &[Solution], found: Option<Forced>) {
    let held_by = |count: usize| {
        let is_held = |option: &OptionId| {
            all.iter()
                .filter(|solution| solution.contains(option))
                .count()
                == count
        };
        Vec::from_iter(instance.model.options().filter(is_held))
    };
    let found = found.map(|forced| (forced.always().to_vec(), forced.never().to_vec()));
    assert_eq!(
        found,
        (!all.is_empty()).then(|| (held_by(all.len()), held_by(0)))
    );
}

fn breakdowns_agree(
    cases: u32,
    shape: impl Strategy<Value = Case> + 'static,
    adjust: impl Fn(Settings) -> Settings,
) -> Counters {
    check(cases, (shape, settings()), |(case, settings)| {
        let instance = Instance::new(&case);
        let all = instance.solutions();
        let mut solver = instance.solver(adjust(settings));
        let size = solver.count_by_size().unwrap();
        let cost = solver.count_by_cost().unwrap();
        assert_breakdowns(
            &instance,
            &all,
            solver.count_by_option().unwrap(),
            size,
            cost,
        );
        solver.statistics().counters
    })
}

#[test]
fn breakdowns_are_those_of_brute_force() {
    let mut reached = breakdowns_agree(800, prop_oneof![tiny(), chain()], |settings| settings);
    reached += breakdowns_agree(60, any_case(), |settings| Settings {
        memory: 1 << 30,
        ..settings
    });
    assert!(
        reached.memo_hits > 50 && reached.products > 10 && reached.leaves > 20,
        "{reached:?}"
    );
}

#[test]
fn the_sweeps_breakdowns_are_those_of_brute_force() {
    let reached = breakdowns_agree(400, chain(), favoring_others);
    assert!(reached.sweeps > 50, "{reached:?}");
}

#[test]
fn breakdowns_go_through_symmetries_and_pieces() {
    let reached = breakdowns_agree(600, symmetric(), |mut settings| {
        settings.techniques.symmetry = true;
        Settings {
            pace: HASTY,
            memory: settings.memory % 4000,
            // With so little memory, a run on several threads can stop at the limit by chance.
            threads: 1,
            ..settings
        }
    });
    assert!(
        reached.symmetries > 30 && reached.pieces > 500,
        "{reached:?}"
    );
}

#[test]
fn forced_options_are_those_of_brute_force() {
    check(
        600,
        (prop_oneof![tiny(), chain(), symmetric()], settings()),
        |(case, settings)| {
            let instance = Instance::new(&case);
            assert_forced(
                &instance,
                &instance.solutions(),
                instance.solver(settings).forced().unwrap(),
            );
            Counters::default()
        },
    );
}

#[test]
fn a_compiled_set_answers_as_brute_force_does() {
    let shape = (
        prop_oneof![
            chain(),
            symmetric(),
            symmetric().prop_map(Case::without_costs)
        ],
        settings(),
        any::<u64>(),
    );
    let reached = check(900, shape, |(case, settings, seed)| {
        let instance = Instance::new(&case);
        let all = instance.solutions();
        let mut solver = instance.solver(if seed % 3 == 0 {
            favoring_others(settings)
        } else {
            settings
        });
        let set = match solver.compile() {
            Err(Error::Stopped(stopped)) if settings.memory < 1 << 30 => {
                assert_eq!(stopped.reason(), StopReason::MemoryLimit);
                return Counters::default();
            }
            set => set.unwrap(),
        };
        assert_breakdowns(
            &instance,
            &all,
            set.count_by_option().unwrap(),
            set.count_by_size().unwrap(),
            set.count_by_cost().unwrap(),
        );
        assert_forced(&instance, &all, set.forced().unwrap());
        assert!(
            set.samples(seed)
                .take(5)
                .all(|sample| all.contains(&sample))
        );
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..6 {
            let [required, forbidden] = [3, 3].map(|most| {
                let count = random.usize(..most);
                random.choose_multiple(instance.model.options(), count)
            });
            let agrees = |solution: &&Solution| {
                required.iter().all(|option| solution.contains(option))
                    && !forbidden.iter().any(|option| solution.contains(option))
            };
            assert_eq!(
                set.count_assuming(&required, &forbidden).unwrap(),
                all.iter().filter(agrees).count() as u64
            );
        }
        solver.statistics().counters
    });
    assert!(
        reached.sweeps > 20 && reached.symmetries > 10,
        "{reached:?}"
    );
}
