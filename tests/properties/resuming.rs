//! Any sequence of running, stopping, saving, splitting and resuming gives what one unbroken run
//! gives.

use std::ops::ControlFlow;
use std::time::Duration;

use proptest::prelude::*;
use quadrille::{Checkpoint, Error, Solver};
use quadrille_base::{Count, Counters, Solution};
use quadrille_search::Settings;
use quadrille_testing::{Case, Instance, any_case, chain, check, favoring_others, settings};

use super::queries::least_costs;

/// One stretch of a broken run: how it searches, after how many nodes it stops, and a number for
/// its own use.
type Leg = (Settings, u64, usize);

/// Some legs that stop early, and a last one that does not.
fn legs() -> impl Strategy<Value = Vec<Leg>> {
    (
        prop::collection::vec((settings(), 0..40u64, 0..6usize), 0..12),
        settings(),
    )
        .prop_map(|(mut legs, last)| {
            legs.push((last, u64::MAX, 0));
            legs
        })
}

/// A solver that goes on from what is left of `checkpoint` after it has been saved and loaded.
fn resumed<'a>(
    instance: &'a Instance,
    (settings, nodes, _): Leg,
    checkpoint: Option<Checkpoint>,
) -> Solver<'a> {
    let checkpoint = checkpoint
        .map(|saved| serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap());
    checkpoint
        .into_iter()
        .fold(instance.solver(settings).node_limit(nodes), Solver::resume)
}

fn checkpoint_of(error: Error) -> Option<Checkpoint> {
    let Error::Stopped(stopped) = error else {
        panic!("{error}")
    };
    Some(stopped.checkpoint().unwrap().clone())
}

fn count_in_legs(
    cases: u32,
    shape: impl Strategy<Value = Case> + 'static,
    adjust: fn(Settings) -> Settings,
) -> Counters {
    check(cases, (shape, legs()), |(case, legs)| {
        let instance = Instance::new(&case);
        let mut pending = vec![None];
        let mut total = Count::ZERO;
        let mut counters = Counters::default();
        for (settings, nodes, own) in legs {
            let leg = (adjust(settings), nodes, own);
            for (position, checkpoint) in std::mem::take(&mut pending).into_iter().enumerate() {
                let mut solver = resumed(&instance, leg, checkpoint);
                if position == 0 && leg.2 > 3 {
                    let parts = solver
                        .node_limit(u64::MAX)
                        .split((leg.2 - 2).try_into().unwrap())
                        .unwrap();
                    pending.extend(parts.into_iter().map(Some));
                    continue;
                }
                match solver.count() {
                    Ok(count) => total += count,
                    Err(error) => pending.push(checkpoint_of(error)),
                }
                counters += solver.statistics().counters;
            }
        }
        assert_eq!(
            (total, pending.len()),
            (Count::from(instance.solutions().len() as u64), 0)
        );
        counters
    })
}

#[test]
fn a_sweep_survives_stops_and_splits() {
    let reached = count_in_legs(400, chain(), favoring_others);
    assert!(reached.sweeps > 50, "{reached:?}");
}

#[test]
fn a_count_survives_stops_and_splits() {
    let reached = count_in_legs(700, any_case(), |settings| settings);
    assert!(
        reached.memo_hits > 50 && reached.products > 10 && reached.symmetries > 10,
        "{reached:?}"
    );
}

#[test]
fn every_checkpoint_on_the_way_resumes_to_the_full_count() {
    check(
        300,
        (any_case(), settings(), settings()),
        |(case, first, second)| {
            let instance = Instance::new(&case);
            let mut checkpoints = Vec::new();
            let count = instance
                .solver(first)
                .on_checkpoint(Duration::ZERO, |saved| checkpoints.push(saved.clone()))
                .count();
            assert!(checkpoints.last().unwrap().is_finished());
            let stride = checkpoints.len().div_ceil(12);
            for checkpoint in checkpoints.into_iter().step_by(stride) {
                assert_eq!(
                    resumed(&instance, (second, u64::MAX, 0), Some(checkpoint)).count(),
                    count
                );
            }
            Counters::default()
        },
    );
}

#[test]
fn a_listing_goes_on_with_nothing_repeated_or_missed() {
    check(600, (any_case(), legs()), |(case, legs)| {
        let instance = Instance::new(&case);
        let mut listed = Vec::new();
        let mut checkpoint = None;
        for leg in legs {
            // A leg also ends after its own number of solutions, with others found but not
            // delivered.
            let enough = if leg.2 == 0 {
                usize::MAX
            } else {
                listed.len() + leg.2
            };
            let solver = resumed(&instance, leg, checkpoint.take());
            let outcome = solver
                .on_checkpoint(Duration::MAX, |last| checkpoint = Some(last.clone()))
                .try_for_each(|solution| {
                    listed.push(Solution::from(solution));
                    if listed.len() < enough {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                });
            assert!(outcome.is_ok() || outcome.err().and_then(checkpoint_of) == checkpoint);
            assert_eq!(*checkpoint.as_ref().unwrap().found(), listed.len() as u64);
        }
        listed.sort();
        assert_eq!(listed, instance.solutions());
        Counters::default()
    });
}

#[test]
fn minimizing_goes_on_to_the_cheapest() {
    check(
        500,
        (any_case(), legs(), 1..4usize),
        |(case, legs, count)| {
            let instance = Instance::new(&case);
            let mut checkpoint = None;
            let found = legs.into_iter().find_map(|leg| {
                let cheapest = resumed(&instance, leg, checkpoint.take()).cheapest(count);
                cheapest
                    .map_err(|error| checkpoint = checkpoint_of(error))
                    .ok()
            });
            let costs = Vec::from_iter(found.unwrap().iter().map(|found| found.cost()));
            assert_eq!(costs, least_costs(&instance, &instance.solutions(), count));
            Counters::default()
        },
    );
}
