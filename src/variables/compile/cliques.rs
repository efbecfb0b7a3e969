//! Gathers terms that must differ in pairs into sets that must all differ.
//!
//! A *node* is a function of one base, and a *member* is a node plus an offset. The queens of a board
//! make three cliques, one with offsets for each diagonal.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use quadrille_base::Budget;

use super::store::Outcome;
use super::term::Term;

/// Pairs of members that are tested for each pair that is given: large cliques, against time.
const WORK_PER_PAIR: usize = 200;

type Member = (usize, i128);

/// Each of the terms has two bases, and must not be zero.
pub fn gather(unequals: &[Term], budget: &mut Budget) -> Outcome<Vec<Vec<Term>>> {
    let mut numbers = HashMap::default();
    let mut nodes = Vec::new();
    // Per node: the members that differ from it.
    let mut neighbors: Vec<Vec<Member>> = Vec::new();
    // Whether each is in a clique yet.
    let mut pairs = HashMap::default();
    let mut order = Vec::new();
    for unequal in unequals {
        budget.spend(200)?;
        let unequal = unequal.times(unequal.atoms[0].1.signum());
        let [one, other] = unequal.sides().expect("it has two bases").map(|side| {
            *numbers.entry(side.atoms.clone()).or_insert_with(|| {
                nodes.push(side.plus(-side.constant));
                neighbors.push(Vec::new());
                nodes.len() - 1
            })
        });
        let pair = [(one, 0), (other, -unequal.constant)];
        if pairs.insert(key(pair[0], pair[1]), false).is_none() {
            neighbors[one].push(pair[1]);
            neighbors[other].push((one, unequal.constant));
            order.push(pair);
        }
    }
    let mut work_left = WORK_PER_PAIR * order.len();
    let mut cliques = Vec::new();
    for [one, other] in order {
        if pairs[&key(one, other)] {
            continue;
        }
        let differ = |one: Member, other: Member| pairs.contains_key(&key(one, other));
        let mut common = Vec::new();
        if let Some(left) = work_left.checked_sub(neighbors[one.0].len()) {
            common.extend(neighbors[one.0].iter().filter(|&&it| differ(it, other)));
            work_left = left.saturating_sub(common.len().pow(2));
        }
        budget.spend(10 * (neighbors[one.0].len() + common.len().pow(2)))?;
        // Those that differ from most of the others come first.
        let degree = |&it: &Member| common.iter().filter(|&&other| differ(it, other)).count();
        let ranked = (common.iter().enumerate()).map(|(place, it)| ((!degree(it), place), *it));
        let mut clique = vec![one, other];
        for candidate in BTreeMap::from_iter(ranked).into_values() {
            if clique.iter().all(|&member| differ(candidate, member)) {
                clique.push(candidate);
            }
        }
        for (place, &one) in clique.iter().enumerate() {
            pairs.extend(clique[..place].iter().map(|&other| (key(one, other), true)));
        }
        cliques.push(clique.iter().map(|it| nodes[it.0].plus(it.1)).collect());
    }
    Ok(cliques)
}

fn key(one: Member, other: Member) -> (usize, usize, i128) {
    let (low, high) = (one.min(other), one.max(other));
    (low.0, high.0, high.1 - low.1)
}

/// The differences that these pairs of values are all the pairs with, if there are only a few.
pub fn diagonals(barred: &[(i128, i128)], allowed: &[(i128, i128)]) -> Option<Vec<i128>> {
    let differences = HashSet::from_iter(barred.iter().map(|pair| pair.0 - pair.1));
    let is_whole = !allowed
        .iter()
        .any(|it| differences.contains(&(it.0 - it.1)));
    let mut differences = Vec::from_iter(differences);
    differences.sort_unstable();
    (is_whole && differences.len() <= 4).then_some(differences)
}
