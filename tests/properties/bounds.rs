//! Certificates, bounds, gaps and fixed options.

use proptest::prelude::*;
use quadrille::{Certificate, Error};
use quadrille_base::{Choice, Counters, Entry, Item, Limits, OptionId, Question, Solution};
use quadrille_methods::METHODS;
use quadrille_methods::schedule::{Position, Schedule};
use quadrille_search::Context;
use quadrille_testing::{Instance, chain, check, settings, symmetric, tight, tiny};

use super::queries::least_costs;

/// Checks a certificate against its documentation, with only the model's public methods.
fn verify(instance: &Instance, certificate: &Certificate) {
    let model = &instance.model;
    let bounds = |item: Item| model.bounds(item).unwrap_or(0..=1);
    let mut needed = 0;
    for &(item, points) in certificate.points() {
        let (lower, upper) = bounds(item).into_inner();
        assert!(points != 0 && (certificate.modulus().is_none() || lower == upper));
        needed += i128::from(points) * if points > 0 { lower } else { upper } as i128;
    }
    assert_eq!(certificate.needed(), needed);

    let points = |item: Item| certificate.points().iter().find(|pair| pair.0 == item);
    let score = |option: OptionId| -> i128 {
        let entries = model
            .entries(option)
            .filter(|entry| entry.color().is_none());
        let worth =
            |entry: Entry| Some(i128::from(points(entry.item())?.1) * entry.weight() as i128);
        entries.filter_map(worth).sum()
    };
    let exceptions = certificate.exceptions();
    let available: i128 = exceptions.iter().copied().map(score).sum();
    assert_eq!(certificate.available(), available);
    let modulus = certificate.modulus().map(i128::from);
    for option in model
        .options()
        .filter(|option| !instance.forbidden.contains(option))
    {
        let is_required = instance.required.contains(&option);
        assert!(match (exceptions.contains(&option), modulus) {
            (true, Some(_)) => is_required,
            (true, None) => is_required || score(option) > 0,
            (false, Some(modulus)) => score(option) % modulus == 0,
            (false, None) => score(option) <= 0,
        });
    }
    assert!(
        modulus.map_or(available < needed, |modulus| (needed - available) % modulus
            != 0)
    );
}

#[test]
fn every_certificate_adds_up() {
    let reached = check(
        700,
        (prop_oneof![tiny(), chain(), tight()], settings()),
        |(case, settings)| {
            let instance = Instance::new(&case);
            let explanation = instance.solver(settings).explain().unwrap();
            let certificate = explanation.as_ref().and_then(|found| found.certificate());
            certificate.inspect(|certificate| verify(&instance, certificate));
            Counters {
                refutations: certificate.is_some().into(),
                ..Counters::default()
            }
        },
    );
    assert!(reached.refutations > 100, "{reached:?}");
}

#[test]
fn a_gap_or_a_stop_leaves_true_bounds() {
    let gaps = prop_oneof![Just(0.0), 0.0..1.0];
    let inputs = (
        prop_oneof![chain(), tight()],
        settings(),
        1..4usize,
        gaps,
        0..60u64,
    );
    check(700, inputs, |(case, settings, count, gap, nodes)| {
        let instance = Instance::new(&case);
        let least = least_costs(&instance, &instance.solutions(), count);
        let mut solver = instance.solver(settings).gap(gap).node_limit(nodes);
        let best = match solver.cheapest(count) {
            Ok(best) => {
                assert_eq!(best.len(), least.len());
                assert!(best.iter().all(|costed| costed.gap() <= gap));
                best
            }
            Err(Error::Stopped(stopped)) => {
                let bound = stopped.bound().unwrap();
                assert!(least.iter().all(|&least| bound <= least));
                stopped.best().to_vec()
            }
            Err(error) => panic!("{error}"),
        };
        for (costed, least) in best.iter().zip(least) {
            assert!((costed.bound()..=costed.cost()).contains(&least));
        }
        Counters::default()
    });
}

/// Starts a question, searches a little, and fixes some of the options that brute force fixes.
fn fixed_on_the_way(context: Context, all: &[Solution], seed: u64) -> Schedule {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut schedule = Schedule::new(METHODS, context, Position::start());
    for _ in 0..random.usize(..8) {
        if !schedule.is_finished() && !schedule.has_solution() {
            schedule.run_round(None, 1);
        }
    }
    let context = &schedule.context;
    for option in (0..context.problem.option_count() as u32).filter(|_| random.bool()) {
        match all
            .iter()
            .filter(|solution| solution.contains(&OptionId(option)))
            .count()
        {
            0 => context.fix(&[Choice::skip(option)]),
            count if count == all.len() => context.fix(&[Choice::take(option)]),
            _ => {}
        }
    }
    schedule
}

#[test]
fn options_that_are_fixed_on_the_way_lose_no_solution() {
    let inputs = (
        prop_oneof![chain(), symmetric(), tight()],
        settings(),
        any::<u64>(),
    );
    check(600, inputs, |(case, settings, seed)| {
        let instance = Instance::new(&case);
        let all = instance.solutions();
        let answer = |question| {
            let problem = instance.model.problem();
            let given = instance.assumptions();
            let context = Context::new(problem, question, settings, Limits::default(), given);
            let mut schedule = fixed_on_the_way(context, &all, seed);
            let mut listed = Vec::new();
            while !schedule.is_finished() || schedule.has_solution() {
                match schedule.deliver() {
                    Some(solution) => listed.push(Solution::from(solution)),
                    None => schedule.run_round(None, u64::MAX),
                }
            }
            (schedule.found(), listed)
        };
        assert_eq!(answer(Question::Count).0, all.len() as u64);
        let mut listed = answer(Question::Visit).1;
        listed.sort();
        assert_eq!(listed, all);
        Counters::default()
    });
}
