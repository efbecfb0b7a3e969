//! The tuner on made-up searches, in which the work of each choice is known.

use super::{Decision, Tuner};
use crate::runtime::{Ledger, Limits};
use crate::search::{Context, Question, Settings, Techniques};
use crate::testing::problem_of;
use crate::tuning::WARM_UP;

/// Past the warm-up, and the first dead end.
fn late() -> Ledger {
    Ledger {
        work: 10 * WARM_UP,
        nodes: 100,
        dead_ends: 1,
        ..Ledger::default()
    }
}

fn tuner(techniques: Techniques) -> Tuner {
    let settings = Settings {
        techniques,
        ..Settings::default()
    };
    let problem = problem_of("a", &["a"]);
    Tuner::new(&Context::new(
        &problem,
        Question::Count,
        settings,
        Limits::default(),
        Vec::new(),
    ))
}

/// Plays many nodes of one size. Returns the share of the last half at which `is_used` held.
fn play(
    tuner: &mut Tuner,
    live_count: usize,
    mut node: impl FnMut(&mut Tuner, Decision) -> u64,
    is_used: impl Fn(Decision) -> bool,
) -> f64 {
    let mut noise = fastrand::Rng::with_seed(1);
    let mut used = 0;
    for index in 0..40_000 {
        let decision = tuner.decide(live_count, &late());
        let work = node(tuner, decision);
        tuner.record_subtree(decision, noise.u64(work / 2..=work * 3 / 2));
        used += u32::from(index >= 20_000 && is_used(decision));
    }
    f64::from(used) / 20_000.0
}

#[test]
fn each_band_keeps_a_setting_only_where_it_saves_work() {
    let settings: [fn(Decision) -> bool; 4] = [
        |decision| decision.tactic.reach() > 0,
        |decision| decision.tactic.failure_rates,
        |decision| decision.tactic.repack,
        |decision| decision.tactic.leaf,
    ];
    for is_used in settings {
        let mut tuner = tuner(Techniques::ALL);
        for (live_count, pays) in [(50, false), (20, true)] {
            let node = |tuner: &mut Tuner, decision| {
                tuner.record_look_ahead(decision, 5000);
                if is_used(decision) == pays {
                    10_000
                } else {
                    20_000
                }
            };
            let share = play(&mut tuner, live_count, node, is_used);
            assert!(
                (share - f64::from(pays)).abs() < 0.05,
                "{share} where paying is {pays}"
            );
        }
    }
}

#[test]
fn the_memo_and_products_are_used_where_they_succeed() {
    for succeeds in [false, true] {
        let node = |tuner: &mut Tuner, decision: Decision| {
            if decision.memo {
                tuner.record_memo(decision, 500, succeeds);
            }
            if decision.product {
                tuner.record_product(decision, 500, succeeds);
            }
            5000
        };
        let uses: [fn(Decision) -> bool; 3] = [
            |decision| decision.memo,
            |decision| decision.product,
            |decision| decision.earliest,
        ];
        for is_used in uses {
            let share = play(&mut tuner(Techniques::ALL), 100, node, is_used);
            assert!(
                (share - f64::from(succeeds)).abs() < 0.02,
                "{share} where success is {succeeds}"
            );
        }
    }
}

#[test]
fn a_technique_that_is_off_is_never_used() {
    let is_any_used = |Decision {
                           tactic,
                           memo,
                           product,
                           earliest,
                           ..
                       }| {
        tactic.reach() > 0
            || tactic.failure_rates
            || tactic.repack
            || tactic.leaf
            || memo
            || product
            || earliest
    };
    assert_eq!(
        play(&mut tuner(Techniques::NONE), 50, |_, _| 10_000, is_any_used),
        0.0
    );
}

#[test]
fn nothing_dear_is_used_while_warming_up_or_before_a_dead_end() {
    let mut tuner = tuner(Techniques::ALL);
    let early = tuner.decide(50, &Ledger { work: 0, ..late() });
    assert!(!early.memo && !early.product && !early.tactic.leaf && early.tactic.reach() == 0);
    assert_eq!(
        tuner
            .decide(
                50,
                &Ledger {
                    dead_ends: 0,
                    ..late()
                }
            )
            .tactic
            .reach(),
        0
    );
    let late = tuner.decide(50, &late());
    assert!(late.memo && late.product && late.tactic.leaf && late.tactic.reach() > 0);
}
