//! Sweeps that carry rules, against brute force and known numbers.

use std::ops::RangeInclusive;

use proptest::prelude::*;
use quadrille_base::{Counters, Ledger, OptionId};
use quadrille_core::Model;
use quadrille_testing::{Instance, Rule, chain, check, tiny};

use super::program::{Program, WIDEST};
use super::route::{self, Route};
use super::tests::{grid, residue_of, sweep};

type Edges = Vec<(OptionId, [usize; 2])>;
type MakeRule = fn(Edges) -> Rule;

/// An option for each edge, with an item of its own, and then an item for each point.
fn graph(
    edges: &[[usize; 2]],
    mut degrees: impl FnMut() -> RangeInclusive<usize>,
    rules: impl FnOnce(Edges) -> Vec<Rule>,
) -> Instance {
    let mut builder = Model::builder();
    let own = Vec::from_iter(edges.iter().map(|_| builder.bounded(0..=1)));
    let points = 0..=*edges.as_flattened().iter().max().unwrap();
    let points = Vec::from_iter(points.map(|_| builder.bounded(degrees())));
    let edges = edges.iter().zip(own).map(|(&ends, own)| {
        let mut items = vec![own, points[ends[0]], points[ends[1]]];
        items.dedup();
        (builder.option((), items), ends)
    });
    let rules = rules(edges.collect());
    rules.iter().for_each(|rule| rule.add_to(&mut builder));
    Instance {
        rules,
        ..Instance::of(builder.build().unwrap())
    }
}

fn regions(edges: Edges) -> Rule {
    Rule::Connected(edges.iter().map(|it| (it.0, it.1.to_vec())).collect())
}

/// Sweeps along a random line. Only a sweep of some solutions is counted.
fn sweep_shuffled(instance: &Instance, random: &mut fastrand::Rng) -> Counters {
    let expected = instance.solutions().len();
    let mut ledger = Ledger::default();
    match residue_of(instance) {
        Some(residue) => {
            let mut order = Vec::from_iter(0..residue.primary_count() as u32);
            random.shuffle(&mut order);
            let route = Route::new(&residue, route::line(order));
            sweep::<WIDEST>(&residue, &route, expected, &mut ledger);
        }
        None => assert_eq!(expected, 0),
    }
    ledger.counters.sweeps *= u64::from(expected > 0);
    ledger.counters
}

#[test]
fn rules_beside_any_items_give_the_count_of_brute_force() {
    let cases = (prop_oneof![tiny(), chain()], any::<u64>());
    let reached = check(1500, cases, |(case, seed)| {
        let instance = Instance::constrained(&case);
        match super::can_carry(instance.model.problem()) {
            true => sweep_shuffled(&instance, &mut fastrand::Rng::with_seed(seed)),
            false => Counters::default(),
        }
    });
    assert!(reached.sweeps > 100, "{reached:?}");
}

#[test]
fn rules_beside_items_for_their_points_give_the_count_of_brute_force() {
    let reached = check(1500, any::<u64>(), |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let points = random.usize(1..8);
        let edge_count = random.usize(1..12);
        let edges =
            Vec::from_iter((0..edge_count).map(|_| [(); 2].map(|()| random.usize(..points))));
        let mut other = random.fork();
        let degrees =
            || [0..=2, 0..=2, 0..=9, 1..=9, 1..=9, 2..=2, 0..=1, 1..=2][other.usize(..8)].clone();
        let mut instance = graph(&edges, degrees, |edges| {
            let rule = |_| match random.u8(..5) {
                0 => Rule::SingleLoop(edges.clone()),
                1 => Rule::Tree(edges.clone()),
                2 => Rule::Forest(edges.clone()),
                3 => regions(edges.clone()),
                _ => {
                    let ends = [0, 1].map(|end| edges[random.usize(..edge_count)].1[end]);
                    Rule::SimplePath(edges.clone(), ends)
                }
            };
            (0..=seed % 3 / 2).map(rule).collect()
        });
        for option in instance.model.options() {
            match random.u8(..12) {
                0 => instance.required.push(option),
                1 => instance.forbidden.push(option),
                _ => {}
            }
        }
        sweep_shuffled(&instance, &mut random)
    });
    assert!(reached.sweeps > 400, "{reached:?}");
}

#[test]
fn a_state_of_more_than_a_word_counts_the_parts_of_a_ring() {
    // Eight edges that share no point come first.
    let mut starts = Vec::from_iter(0..18);
    starts.sort_by_key(|&start| start % 2 == 1 || start >= 16);
    let ring = Vec::from_iter(starts.iter().map(|&start| [start, (start + 1) % 18]));
    let rules: [(MakeRule, usize); 5] = [
        (Rule::SingleLoop, 1),
        (|edges| Rule::SimplePath(edges, [3, 8]), 2),
        (Rule::Tree, 1 + 18 * 17),
        (regions, 2 + 18 * 17),
        (Rule::Forest, (1 << 18) - 1),
    ];
    for (rule, expected) in rules {
        let residue = residue_of(&graph(&ring, || 0..=2, |edges| vec![rule(edges)])).unwrap();
        let route = Route::new(&residue, route::line(0..residue.primary_count() as u32));
        assert_eq!(Program::new(&residue, &route).unwrap().1, 2);
        sweep::<2>(&residue, &route, expected, &mut Ledger::default());
    }
}

#[test]
fn the_solver_sweeps_grids_that_have_too_many_solutions_to_visit() {
    let count = |side, degrees: RangeInclusive<usize>, rule: MakeRule| {
        let mut edges = grid(side, side);
        fastrand::Rng::with_seed(0).shuffle(&mut edges);
        let instance = graph(&edges, || degrees.clone(), |edges| vec![rule(edges)]);
        instance
            .model
            .solver()
            .node_limit(5_000_000)
            .count()
            .unwrap()
            .to_string()
    };
    // From the OEIS: A140517, A003763, A007764 and A007341.
    assert_eq!(count(8, 0..=2, Rule::SingleLoop), "603841648931");
    assert_eq!(count(10, 2..=2, Rule::SingleLoop), "467260456608");
    let corners = |edges| Rule::SimplePath(edges, [0, 63]);
    assert_eq!(count(8, 0..=2, corners), "789360053252");
    assert_eq!(count(7, 1..=4, Rule::Tree), "19872369301840986112");
}
