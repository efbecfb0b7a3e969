//! The parts of the sweep against brute force, on every kind of route.

use proptest::prelude::*;
use quadrille_base::{Count, Counters, Ledger, Limits};
use quadrille_core::Model;
use quadrille_testing::{Instance, any_case, chain, check, tiny};

use super::counting::CountingFront;
use super::elimination::ItemGraph;
use super::front::{Front, Stride, Swept};
use super::greedy::Neighbors;
use super::planner::Planner;
use super::program::Program;
use super::residue::Residue;
use super::route::{self, Route};
use super::tape::{Reader, Writer};
use super::tracing::TracingFront;

/// Saves the front after every stride, and goes on in a new one with other shards.
fn run_in_legs(new: impl Fn(usize) -> Box<dyn Front>, ledger: &mut Ledger) -> Count {
    let mut front = new(1);
    for leg in 0.. {
        let threads = 1 + leg % 3;
        let mut tape = Writer::default();
        front.save(&mut tape);
        front = new(threads);
        front.load(&mut Reader(&tape.0)).unwrap();
        let stride = Stride {
            work: u64::MAX / 2,
            states: 1 + leg * leg,
            threads,
            threaded_batch: 16,
        };
        for _ in 0..3 {
            match front.advance(stride, ledger) {
                Some(Swept::Count(count)) => return count,
                Some(Swept::Diagram(diagram, root)) => {
                    return root.map_or(Count::ZERO, |root| diagram.count(root));
                }
                None => {}
            }
        }
    }
    unreachable!("the legs never run out")
}

pub(super) fn sweep<const W: usize>(
    residue: &Residue,
    route: &Route,
    expected: usize,
    ledger: &mut Ledger,
) {
    let program = || {
        let (program, words) = Program::new(residue, route)?;
        (words <= W).then(|| program.narrow::<W>())
    };
    let Some(is_lines) = program().map(|program| program.is_lines()) else {
        return;
    };
    let option_count = residue.problem.option_count();
    assert_eq!(
        run_in_legs(
            |_| Box::new(TracingFront::new(program().unwrap(), option_count)),
            ledger
        ),
        expected as u64
    );
    if is_lines {
        assert_eq!(
            run_in_legs(
                |shards| Box::new(CountingFront::new(program().unwrap(), shards)),
                ledger
            ),
            expected as u64
        );
    }
    ledger.counters.sweeps += 1;
}

pub(super) fn residue_of(instance: &Instance) -> Option<Residue> {
    let assumptions = instance.assumptions();
    Residue::with_rules(
        instance.model.problem(),
        &assumptions,
        &mut Ledger::default(),
    )
}

#[test]
fn any_line_or_tree_gives_the_count_of_brute_force_through_saving_and_loading() {
    let reached = check(
        600,
        (prop_oneof![tiny(), chain(), chain()], any::<u64>()),
        |(case, seed)| {
            let instance = Instance::new(&case);
            let expected = instance.solutions().len();
            let Some(residue) = residue_of(&instance) else {
                assert_eq!(expected, 0);
                return Counters::default();
            };
            let mut ledger = Ledger::default();
            let mut random = fastrand::Rng::with_seed(seed);
            let mut order = Vec::from_iter(0..residue.primary_count() as u32);
            random.shuffle(&mut order);
            sweep::<1>(
                &residue,
                &Route::new(&residue, route::line(order)),
                expected,
                &mut ledger,
            );
            let graph =
                ItemGraph::new(&Neighbors::new(&residue), &Limits::default(), &mut 0).unwrap();
            let tree = graph
                .decompose(
                    random.f32(),
                    (usize::MAX, f64::INFINITY),
                    &mut random,
                    &mut 0,
                )
                .unwrap();
            sweep::<2>(
                &residue,
                &Route::new(&residue, tree.forest),
                expected,
                &mut ledger,
            );
            ledger.counters
        },
    );
    assert!(
        reached.sweeps > 400 && reached.sweep_products > 100 && reached.threaded_batches > 100,
        "{reached:?}"
    );
}

#[test]
fn planned_routes_decide_every_option_once() {
    check(200, any_case(), |case| {
        let Some(residue) = residue_of(&Instance::new(&case)) else {
            return Counters::default();
        };
        let (mut planner, _) = Planner::new(&residue);
        (0..7).for_each(|_| _ = planner.try_line(&residue));
        let (route, _) = planner.finish(&residue, &Limits::default(), 1.0);
        let mut options = Vec::from_iter((0..route.len()).flat_map(|step| route.options(step)));
        options.sort_unstable();
        options.dedup();
        assert_eq!(options.len(), residue.live_count);
        Counters::default()
    });
}

/// The perfect matchings of a graph, with its vertices and edges in random order.
fn matchings(vertices: usize, mut edges: Vec<[usize; 2]>, seed: u64) -> Instance {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut builder = Model::builder();
    let mut items = builder.primaries(vertices);
    random.shuffle(&mut items);
    random.shuffle(&mut edges);
    edges
        .iter()
        .for_each(|edge| _ = builder.option((), edge.map(|vertex| items[vertex])));
    Instance::of(builder.build().unwrap())
}

/// The widest front of the planned route, and whether that is a line.
fn plan(instance: &Instance) -> (f32, bool) {
    let residue = residue_of(instance).unwrap();
    let (mut planner, _) = Planner::new(&residue);
    while planner.wants_more(f64::INFINITY) {
        planner.try_line(&residue);
    }
    let (route, _) = planner.finish(&residue, &Limits::default(), 1.0);
    let is_lines = Program::new(&residue, &route).unwrap().0.is_lines();
    (
        route.entropies.iter().copied().fold(0.0, f32::max),
        is_lines,
    )
}

pub(super) fn grid(rows: usize, columns: usize) -> Vec<[usize; 2]> {
    let across = (0..rows * columns)
        .filter(|cell| cell % columns + 1 < columns)
        .map(|cell| [cell, cell + 1]);
    across
        .chain((columns..rows * columns).map(|cell| [cell - columns, cell]))
        .collect()
}

#[test]
fn a_shuffled_strip_is_swept_along_its_length() {
    for seed in 0..3 {
        let (width, is_lines) = plan(&matchings(10 * 60, grid(10, 60), seed));
        assert!(width <= 11.0 && is_lines, "{width}");
    }
}

#[test]
fn a_tree_is_taken_where_every_line_is_far_wider() {
    // Each vertex of a complete binary tree is a ring of six, joined to its parent's by six edges.
    let rings = 1023;
    let around = (0..6 * rings).map(|vertex| [vertex, vertex / 6 * 6 + (vertex + 1) % 6]);
    let upward = (6..6 * rings).map(|vertex| [vertex, (vertex / 6 - 1) / 2 * 6 + vertex % 6]);
    let (width, is_lines) = plan(&matchings(6 * rings, around.chain(upward).collect(), 1));
    assert!(width <= 16.0 && !is_lines, "{width}");
}

#[test]
fn a_step_finds_its_options_by_their_color() {
    let mut builder = Model::builder();
    let shared = builder.secondary();
    for item in builder.primaries(3) {
        for color in 0..40 {
            builder.option((), [item.into(), shared.colored(color / 2)]);
        }
        builder.option((), [item, shared]);
    }
    let instance = Instance::of(builder.build().unwrap());
    let residue = residue_of(&instance).unwrap();
    let route = Route::new(&residue, route::line(0..3));
    let program = Program::new(&residue, &route).unwrap().0.narrow::<1>();
    let mut states = Vec::new();
    program.expand(0, [0], |_, after| {
        states.push(super::program::common(&after, &program.sequels(0)[0].kept))
    });
    let scan = program.expand(1, [0], |_, _| {});
    assert!(
        states
            .into_iter()
            .all(|state| program.expand(1, state, |_, _| {}) < scan / 12)
    );
    sweep::<1>(&residue, &route, 20 * 8, &mut Ledger::default());
}
