//! The loop on each engine by itself, with an audit after every change.

use proptest::prelude::*;
use quadrille_base::{Counters, Limits, Portion, Question, Solution};
use quadrille_engine::{Audited, Bitset, Engine, Hybrid, Links};
use quadrille_search::goal::{AnyGoal, Outbox};
use quadrille_search::{Context, Searcher, Settings, Slice};
use quadrille_testing::{Case, Instance, chain, check, settings, symmetric, tiny, weighted, wide};

fn search(engine: impl Engine, context: &Context, expected: &[Solution]) -> Counters {
    let mut searcher = Searcher::new(Audited::new(engine), context);
    let mut goal = AnyGoal::new(context.question);
    searcher.path.set_cube(&[], Portion::default());
    goal.pursue(
        &mut searcher,
        context,
        Slice {
            work: u64::MAX,
            nodes: u64::MAX,
            outbox: usize::MAX,
        },
    );
    if let Question::Minimize(_) = context.question {
        let cost = |solution: &Solution| {
            context
                .problem
                .total_cost(solution.iter().map(|option| option.0))
        };
        let found = context
            .incumbents()
            .sorted()
            .first()
            .map(|cheapest| cheapest.0);
        assert_eq!(found, expected.iter().map(cost).min());
    } else {
        assert_eq!(searcher.path.found(), expected.len() as u64);
    }
    if context.question == Question::Visit {
        let mut outbox = Outbox::default();
        goal.swap_outbox(&mut outbox);
        let mut listed = Vec::from_iter(outbox.undelivered().map(Solution::from));
        listed.sort();
        assert_eq!(listed, expected);
    }
    searcher.ledger.report()
}

fn audit_each_engine(cases: u32, shape: impl Strategy<Value = Case> + 'static) -> Counters {
    let questions = prop::sample::select(vec![
        Question::Count,
        Question::Visit,
        Question::Minimize(1),
    ]);
    check(
        cases,
        (shape, settings(), questions),
        |(case, settings, question)| {
            let instance = Instance::new(&case);
            let problem = instance.model.problem();
            let expected = instance.solutions();
            let settings = Settings {
                threads: 1,
                ..settings
            };
            let context = || {
                Context::new(
                    problem,
                    question,
                    settings,
                    Limits::default(),
                    instance.assumptions(),
                )
            };
            let mut counters = search(context().new_engine(), &context(), &expected);
            counters += search(Hybrid::of_links(problem), &context(), &expected);
            if !problem.sums.is_empty() {
                return counters;
            }
            counters += search(Links::new(problem.clone()), &context(), &expected);
            if let Some(bitset) = Bitset::whole(problem, settings.cpu) {
                counters += search(bitset, &context(), &expected);
            }
            counters
        },
    )
}

#[test]
fn every_engine_passes_its_audit_after_every_change() {
    let reached = audit_each_engine(800, prop_oneof![tiny(), chain(), chain(), symmetric()]);
    assert!(
        reached.handoffs > 50 && reached.products > 20 && reached.prunings > 100,
        "{reached:?}"
    );
}

#[test]
fn wide_packings_pass_their_audits() {
    let reached = audit_each_engine(25, wide());
    assert!(
        reached.wide_nodes > 100 && reached.repacks > 100,
        "{reached:?}"
    );
}

#[test]
fn sums_pass_their_audits() {
    let reached = audit_each_engine(500, weighted());
    assert!(
        reached.weighings > 1000 && reached.handoffs > 10 && reached.products > 200,
        "{reached:?}"
    );
}
