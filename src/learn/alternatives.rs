//! What several rows agree on, if one of their guards must hold.
//!
//! A maximum, an element or any other disjunction is stated as a clause of flags, each of which guards a
//! row. Rows say nothing until a flag is raised. But a view that is in a row of each flag is at most the
//! greatest bound that the open ones would give it.

use foldhash::HashMap;
use quadrille_base::Lists;

use super::integers::Inequalities;
use super::literal::Literal;

/// The most cases for each term of the rows: propagation, against size.
const MOST_CASES: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Case {
    pub row: u32,
    /// The places in it of the view that is bounded, and of the flag.
    pub target: u32,
    pub flag: u32,
    pub guard: Literal,
}

/// Each list has one view as its target, and one of its guards holds in every solution.
pub(super) fn find(
    inequalities: &Inequalities,
    guards: &[Option<(u32, Literal)>],
    clauses: &Lists<Literal>,
    variables: usize,
) -> Lists<Case> {
    let mut cases = HashMap::default();
    let mut targets = Vec::new();
    for (row, &guard) in (0..).zip(guards) {
        let Some((flag, guard)) = guard else { continue };
        for (target, &(view, _)) in (0..).zip(&inequalities.rows[row as usize]) {
            if inequalities.flag(view).is_none() {
                cases.entry((guard, view)).or_insert_with(|| {
                    targets.push((guard.index(), view));
                    Case {
                        row,
                        target,
                        flag,
                        guard,
                    }
                });
            }
        }
    }
    let targets = Lists::grouped(2 * variables, targets.into_iter());
    let either = Vec::from_iter((0..variables).map(Literal::positive).map(|it| [it, !it]));
    let mut found = Lists::default();
    let mut tries_left = MOST_CASES * inequalities.rows.elements.len();
    for clause in clauses.iter().chain(either.iter().map(|it| &it[..])) {
        let fewest = clause
            .iter()
            .map(|it| &targets[it.index()])
            .min_by_key(|it| it.len());
        for &view in fewest.filter(|_| clause.len() > 1).unwrap_or_default() {
            let all = clause
                .iter()
                .map_while(|&guard| cases.get(&(guard, view)).copied());
            let count = all.clone().count();
            let Some(left) = tries_left.checked_sub(count) else {
                return found;
            };
            tries_left = left;
            if count == clause.len() {
                found.push(all);
            }
        }
    }
    found
}
