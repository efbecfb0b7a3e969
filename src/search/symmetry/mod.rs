//! Counting only one of several alternatives that a symmetry exchanges.
//!
//! If a renaming of items, colors and options leaves a sub-problem as it was, keeps an item in
//! place and takes one of its options to another, then the two options have equally many solutions.
//! So the item's options are sorted into such classes, one of each class becomes a cube, and the
//! cube counts as many times as its class has members. The cubes are then treated in the same way,
//! for as long as the budget lasts.

mod graph;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::agenda::{Agenda, Weight};
use crate::engine::{Capacity, Choice, Cpu, Hybrid, Ledger, Node};
use crate::model::{Bounds, Problem};
use graph::{Graph, Marks, variety};

/// Larger problems are not examined, since the graph takes several times their memory.
const MOST_ENTRIES: usize = 1 << 22;

/// Work that may be spent: a few milliseconds, and some dozens of refinements. Where there is no
/// symmetry, it is one.
const BUDGET: i64 = 30_000_000;
const BUDGET_PER_ENTRY: i64 = 2000;

/// No limit is looked at meanwhile, so it is never more than about half a second.
const MOST_BUDGET: i64 = 1 << 30;

/// Cubes that may be examined in vain, at first and for each that was not.
const TRIES: u32 = 2;

/// Cubes are not divided further once there are this many.
const MOST_CUBES: usize = 1024;

/// The work that a count does before symmetry is looked for, so that looking costs short counts
/// little.
pub(super) fn patience(problem: &Problem) -> u64 {
    2_000_000 + 100 * problem.items.len() as u64
}

/// Cubes with the same total count as `cube` under the assumptions, if symmetry makes them less
/// work.
pub(crate) fn reduce(
    problem: &Arc<Problem>,
    assumptions: &[Choice],
    cube: &[Choice],
    weight: Weight,
) -> Option<Agenda> {
    if problem.items.len() > MOST_ENTRIES {
        return None;
    }
    let (mut engine, mut ledger) = (
        Hybrid::new(problem, Capacity::NONE, Cpu::detect()),
        Ledger::default(),
    );
    let mut budget = (BUDGET + BUDGET_PER_ENTRY * problem.items.len() as i64).min(MOST_BUDGET);
    let (mut pending, mut settled) = (VecDeque::from([(cube.to_vec(), weight)]), Vec::new());
    let mut tries = TRIES;
    while let Some((cube, weight)) = pending.pop_front() {
        let mut classes = Vec::new();
        if budget > 0
            && tries > 0
            && pending.len() + settled.len() < MOST_CUBES
            && engine.start(assumptions.iter().chain(&cube).copied(), &mut ledger) == Node::Open
        {
            let mut moves = Vec::new();
            engine.live_options(&mut moves);
            let live = Vec::from_iter(moves.iter().map(|live| live.choice.option()));
            let mut graph = Graph::new(
                problem,
                &live,
                &ledger.taken,
                budget - std::mem::take(&mut ledger.work) as i64,
            );
            classes.extend(
                best_classes(&mut graph)
                    .into_iter()
                    .flatten()
                    .map(|(option, size)| (live[option], size)),
            );
            (budget, tries) = (
                graph.budget,
                if classes.is_empty() {
                    tries - 1
                } else {
                    tries + TRIES
                },
            );
            // The smaller a class, the more symmetries its cube keeps.
            classes.sort_by_key(|&(_, size)| size);
        }
        let share = weight.share / classes.len() as f64;
        let divide = |&(option, size): &(u32, u64)| {
            Some((
                [&cube[..], &[Choice::take(option)]].concat(),
                Weight {
                    share,
                    times: weight.times.checked_mul(size)?,
                },
            ))
        };
        match classes.iter().map(divide).collect::<Option<Vec<_>>>() {
            Some(cubes) if !cubes.is_empty() => pending.extend(cubes),
            _ => settled.push((cube, weight)),
        }
    }
    let mut agenda = Agenda::default();
    settled
        .iter()
        .for_each(|(cube, weight)| agenda.push(cube, *weight));
    (settled[0].0.len() > cube.len()).then_some(agenda)
}

/// The first option and the size of each class of some item, if they are fewer than the ways of any
/// plain branch.
fn best_classes(graph: &mut Graph) -> Option<Vec<(usize, u64)>> {
    let marks = graph.first_marks()?;
    let items = graph.option_count..marks.len();
    let ways = |item: usize| {
        let Bounds { lower, upper } = graph.kinds[item];
        (1..=upper)
            .contains(&lower)
            .then(|| graph.neighbors(item).len() + 1 - lower as usize)
    };
    let plain = items.clone().filter_map(ways).min()?;
    let classes_of = |graph: &Graph, marks: &Marks, item| {
        variety(graph.neighbors(item).map(|option| marks[option]))
    };
    // Holding an item in place can only split classes, so these are lower bounds. Alike items need
    // only one try.
    let mut seen = std::collections::HashSet::new();
    let once = items.filter(|&item| graph.kinds[item] == Bounds::ONCE && seen.insert(marks[item]));
    let mut candidates = Vec::from_iter(once.map(|item| (classes_of(graph, &marks, item), item)));
    candidates.sort_unstable();
    let (mut fewest, mut best) = (plain, None);
    for (least, item) in candidates.into_iter().take(8) {
        if least < fewest {
            let held = graph.single_out(&marks, &[item])?;
            if classes_of(graph, &held, item) < fewest {
                (fewest, best) = (classes_of(graph, &held, item), Some((item, held)));
            }
        }
    }
    let (item, held) = best?;
    Some(prove_classes(graph, &held, item)).filter(|classes| classes.len() < plain)
}

/// Joins the options of an item that have one mark, wherever an automorphism is found to justify
/// it.
fn prove_classes(graph: &mut Graph, marks: &Marks, item: usize) -> Vec<(usize, u64)> {
    let options = Vec::from_iter(graph.neighbors(item));
    // A forest in which each class's root is its first option.
    let mut parents = Vec::from_iter(0..graph.option_count);
    let mut firsts = HashMap::new();
    for &option in &options {
        let first = *firsts.entry(marks[option]).or_insert(option);
        if root(&mut parents, option) != option || first == option || graph.budget <= 0 {
            continue;
        }
        let sides = graph
            .single_out(marks, &[first])
            .zip(graph.single_out(marks, &[option]));
        if let Some(mapping) = sides
            .and_then(|(from, to)| graph.automorphism(from, to))
            .filter(|mapping| mapping[item] == item)
        {
            for &option in &options {
                let (one, other) = (
                    root(&mut parents, option),
                    root(&mut parents, mapping[option]),
                );
                parents[one.max(other)] = one.min(other);
            }
        }
    }
    let mut sizes = vec![0; graph.option_count];
    options
        .iter()
        .for_each(|&option| sizes[root(&mut parents, option)] += 1);
    sizes
        .into_iter()
        .enumerate()
        .filter(|&(_, size)| size > 0)
        .collect()
}

fn root(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}
