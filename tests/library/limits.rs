//! Time limits, node limits and cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use quadrille::{Error, Model, Solver, Statistics, StopReason, Stopped};

use crate::{beacons, beacons_with_costs};

fn stopped<T: std::fmt::Debug>(outcome: Result<T, Error>) -> Stopped {
    match outcome {
        Err(Error::Stopped(stopped)) => *stopped,
        other => panic!("{other:?}"),
    }
}

/// A model that no technique answers. It is random and dense, so it has no symmetry, no narrow
/// frontier and no short proof. It has ten options for each item, of odd and even lengths, so
/// parity and fractions can cover it. Whole options almost surely cannot, and it takes some 10¹²
/// nodes to see that.
fn hopeless() -> Model<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut builder = Model::builder();
    let items = builder.primaries(300);
    for _ in 0..3000 {
        let length = random.usize(9..=11);
        let option = random.choose_multiple(&items, length);
        builder.option_with_cost((), option, random.i64(1..1000));
    }
    builder.build().unwrap()
}

/// Asks a question that is to be stopped.
type Query = fn(Solver<'_>) -> (Stopped, Statistics);

macro_rules! query {
    ($method:ident($($argument:expr)?)) => {
        (stringify!($method), |mut solver| {
            (stopped(solver.$method($($argument)?)), solver.statistics())
        })
    };
    ($method:ident().next()) => {
        (stringify!($method), |solver| {
            let mut iterator = solver.$method();
            (stopped(iterator.next().unwrap()), iterator.statistics())
        })
    };
}

const QUERIES: [(&str, Query); 13] = [
    query!(count()),
    query!(count_distinct()),
    query!(distinct_solutions().next()),
    query!(first()),
    query!(unique()),
    query!(for_each(|_| {})),
    query!(solutions().next()),
    query!(samples().next()),
    query!(minimize()),
    query!(cheapest(5)),
    query!(explain()),
    query!(estimate(Duration::from_secs(3600))),
    query!(split(1_000_000.try_into().unwrap())),
];

#[test]
fn every_query_obeys_every_limit_that_has_expired() {
    let model = beacons(24);
    for (name, query) in QUERIES {
        let solvers = [
            model.solver().time_limit(Duration::ZERO),
            model.solver().node_limit(0),
            model.solver().cancel_on(Arc::new(AtomicBool::new(true))),
        ];
        let expected = [
            StopReason::TimeLimit,
            StopReason::NodeLimit,
            StopReason::Canceled,
        ];
        let reasons = solvers.map(|solver| query(solver).0.reason());
        assert_eq!(reasons, expected, "{name}");
    }
}

#[test]
fn every_query_obeys_every_limit_that_expires_as_it_searches() {
    const NODES: u64 = 3000;
    const TIME: Duration = Duration::from_millis(40);
    let model = hopeless();
    for threads in [1, 3] {
        let solver = || model.solver().threads(threads);
        for (name, query) in QUERIES {
            let (stop, statistics) = query(solver().node_limit(NODES));
            assert_eq!(stop.reason(), StopReason::NodeLimit, "{name}");
            let nodes = statistics.nodes();
            assert!((NODES..10 * NODES).contains(&nodes), "{name}: {nodes}");

            let (stop, _) = query(solver().time_limit(TIME));
            assert_eq!(stop.reason(), StopReason::TimeLimit, "{name}");

            let flag = Arc::new(AtomicBool::new(false));
            let (stop, _) = std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(TIME);
                    flag.store(true, Ordering::Relaxed);
                });
                query(solver().cancel_on(Arc::clone(&flag)))
            });
            assert_eq!(stop.reason(), StopReason::Canceled, "{name}");
        }
    }
}

#[test]
fn every_query_polls_the_test_for_canceling_on_its_own_thread() {
    let model = hopeless();
    let own = std::thread::current().id();
    for threads in [1, 3] {
        for (name, query) in QUERIES {
            let polls = AtomicUsize::new(0);
            let test = move || {
                let is_own = std::thread::current().id() == own;
                polls.fetch_add(usize::from(is_own), Ordering::Relaxed) > 50
            };
            let (stop, _) = query(model.solver().threads(threads).cancel_when(test));
            assert_eq!(stop.reason(), StopReason::Canceled, "{name}");
        }
    }
}

#[test]
fn a_solution_that_is_said_to_be_ready_takes_no_search() {
    let model = beacons(8);
    let mut solutions = model.solver().solutions();
    let mut ready = 0;
    for _ in 0..92 {
        let is_ready = solutions.size_hint().0 > 0;
        let nodes = solutions.statistics().nodes();
        assert!(solutions.next().unwrap().is_ok());
        assert!(!is_ready || solutions.statistics().nodes() == nodes);
        ready += usize::from(is_ready);
    }
    assert!(ready > 0);
    assert_eq!(solutions.size_hint().0, 0);
}

#[test]
fn progress_is_reported_and_another_thread_can_cancel() {
    let model = beacons(24);
    let flag = Arc::new(AtomicBool::new(false));
    let (sender, receiver) = std::sync::mpsc::channel();
    let solver = model.solver().threads(2).cancel_on(Arc::clone(&flag));
    let mut solver = solver.on_progress(Duration::from_millis(1), move |progress| {
        _ = sender.send(progress.clone())
    });
    let canceler = std::thread::spawn(move || {
        let seen = receiver
            .iter()
            .find(|progress| !progress.found().is_zero())
            .unwrap();
        flag.store(true, Ordering::Relaxed);
        seen
    });
    assert_eq!(stopped(solver.count()).reason(), StopReason::Canceled);
    assert!((0.0..0.5).contains(&canceler.join().unwrap().fraction()));
}

#[test]
fn a_stopped_minimization_reports_no_overflow() {
    let mut random = fastrand::Rng::with_seed(1);
    let all_too_dear = beacons_with_costs(60, || i64::MAX - random.i64(0..1000));
    let stop = stopped(all_too_dear.solver().node_limit(5000).minimize());
    assert!(!stop.found().is_zero());
    assert_eq!(stop.best(), []);

    // A solution of an odd number of beacons at these costs overflows unless they nearly cancel.
    let mixed = beacons_with_costs(25, || [i64::MAX, -i64::MAX][random.usize(..2)]);
    let stop = stopped(mixed.solver().node_limit(20_000).cheapest(usize::MAX));
    assert!(*stop.found() > stop.best().len() as u64);
    assert!(stop.best().iter().all(|best| best.cost().abs() == i64::MAX));
}

#[test]
fn the_cheapest_solutions_stop_at_the_memory_limit_and_go_on_with_more() {
    let mut builder = Model::builder();
    for (index, item) in builder.primaries(200).into_iter().enumerate() {
        builder.option((), [item]);
        if index < 13 {
            builder.option_with_cost((), [item], 1 << index);
        }
    }
    let model = builder.build().unwrap();
    let Err(Error::Stopped(stopped)) = model.solver().memory_limit(2 << 20).cheapest(8000) else {
        panic!("they take 6 MB");
    };
    assert_eq!(stopped.reason(), StopReason::MemoryLimit);
    assert!(
        stopped.best().len() * 800 < 600 << 10,
        "{}",
        stopped.best().len()
    );
    let mut solver = model.solver().resume(stopped.checkpoint().unwrap().clone());
    assert!(
        solver
            .cheapest(8000)
            .unwrap()
            .iter()
            .map(|costed| costed.cost())
            .eq(0..8000)
    );
    assert_eq!(model.solver().memory_limit(0).cheapest(3).unwrap().len(), 3);
}

#[test]
fn a_listing_has_its_checkpoint_before_the_first_step() {
    let model = beacons(6);
    let mut checkpoint = model.solver().solutions().checkpoint().unwrap();
    let mut listed = Vec::new();
    for size in [0, 1, 0, 2, 0, 9] {
        let mut page = model.solver().resume(checkpoint).solutions();
        listed.extend(page.by_ref().take(size).map(Result::unwrap));
        checkpoint = page.checkpoint().unwrap();
    }
    listed.sort();
    assert!(listed.len() == 4 && listed.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(checkpoint.is_finished());
}
