//! The tuner on made-up searches, in which the work of each choice is known.

use quadrille_base::{Ledger, Limits, Question};
use quadrille_engine::LeafSize;
use quadrille_testing::problem_of;

use super::{Decision, Tuner, WARM_UP};
use crate::{Context, Settings, Techniques};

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
        let decision = tuner.decide(live_count, live_count, &late());
        let work = node(tuner, decision);
        tuner.record_subtree(decision, noise.u64(work / 2..=work * 3 / 2), true);
        used += u32::from(index >= 20_000 && is_used(decision));
    }
    f64::from(used) / 20_000.0
}

#[test]
fn each_band_keeps_a_setting_only_where_it_saves_work() {
    let settings: [fn(Decision) -> bool; 2] = [
        |decision| decision.tactic.reach() > 0,
        |decision| decision.tactic.failure_rates,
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
fn wide_leaves_are_kept_where_they_pay_and_not_tried_above_a_clear_loss() {
    let is_wide = |decision: Decision| decision.tactic.leaf == LeafSize::Wide;
    let costing =
        |work| move |_: &mut Tuner, decision| if is_wide(decision) { work } else { 20_000 };
    let mut tuner = tuner(Techniques::ALL);
    assert!(play(&mut tuner, 100, costing(10_000), is_wide) > 0.95);
    let below_a_failure = tuner.decide(100, 99, &late());
    assert!(!is_wide(below_a_failure) && below_a_failure.tactic.reach() > 0);
    assert!(play(&mut tuner, 250, costing(80_000), is_wide) < 0.01);
    let never = |_: &mut Tuner, decision| {
        assert!(!is_wide(decision));
        20_000
    };
    play(&mut tuner, 300, never, is_wide);
}

#[test]
fn it_knows_the_largest_nodes_that_have_often_been_finished() {
    let mut tuner = tuner(Techniques::ALL);
    assert_eq!(tuner.largest_finished(), 0);
    let once = tuner.decide(5000, 5000, &late());
    tuner.record_subtree(once, 1000, true);
    for (live_count, most) in [(3, 16), (17, 24), (64, 64), (65, 96), (1000, 1024)] {
        play(&mut tuner, live_count, |_, _| 1000, |_| true);
        assert_eq!(tuner.largest_finished(), most);
    }
}

#[test]
fn a_taught_tuner_goes_on_with_the_tactics_of_its_teacher() {
    let is_used = |decision: Decision| decision.tactic.failure_rates;
    let mut teacher = tuner(Techniques::ALL);
    let node = |_: &mut Tuner, decision| if is_used(decision) { 20_000 } else { 10_000 };
    play(&mut teacher, 500, node, is_used);
    let mut pupil = tuner(Techniques::ALL);
    pupil.adopt(&teacher.summary());
    assert_eq!(pupil.summary(), teacher.summary());
    assert!(!is_used(pupil.decide(500, 500, &Ledger::default())));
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
            || tactic.leaf != LeafSize::None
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
    let early = tuner.decide(50, 50, &Ledger { work: 0, ..late() });
    assert!(
        !early.memo
            && !early.product
            && early.tactic.leaf == LeafSize::Chained
            && early.tactic.reach() == 0
    );
    assert_eq!(
        tuner
            .decide(
                50,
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
    let late = tuner.decide(50, 50, &late());
    assert!(
        late.memo && late.product && late.tactic.leaf == LeafSize::Word && late.tactic.reach() > 0
    );
}
