//! Writes DIMACS CNF. Variable `p + 1` says that the option at position `p` is taken.
//!
//! Every other variable is defined by an equivalence, so each solution has exactly one satisfying
//! assignment and model counters get the right count.

mod adder;
mod counter;
mod formula;

use std::collections::BTreeMap;

use super::error::ExportError;
use super::sheet::{Cell, Sheet, binding_upper};
use formula::{Formula, Term};

/// Up to this many literals, forbidding each pair takes no more clauses than a counter.
const MOST_PAIRWISE: usize = 8;

/// The highest that a counter of weights goes. Adders are smaller, but propagate less.
const MOST_WEIGHED_HEIGHT: usize = 256;

pub(super) fn write(sheet: &Sheet) -> Result<String, ExportError> {
    if let Some(position) = sheet.rows.iter().position(|row| row.cost != 0) {
        return Err(ExportError(format!(
            "CNF cannot express the cost of option {position}"
        )));
    }
    let mut formula = Formula {
        variables: sheet.rows.len() as i64,
        clauses: 0,
        text: String::new(),
    };
    for (variable, row) in (1..).zip(&sheet.rows) {
        if !row.has_primary {
            formula.clause(&[-variable]);
        }
    }
    for (column, holders) in sheet.columns.iter().zip(sheet.holders().iter()) {
        let terms = uses(&mut formula, holders);
        let (lower, upper) = column.bounds.unwrap_or((0, 1));
        bound(&mut formula, &terms, lower, upper)?;
    }
    let Formula {
        variables,
        clauses,
        text,
    } = formula;
    let options = sheet.rows.len();
    Ok(format!(
        "c Exact cover as CNF. The first {options} variables are the options, in order.\n\
         p cnf {variables} {clauses}\n{text}"
    ))
}

/// The uses of an item. All the options of one color count as a single one.
fn uses(formula: &mut Formula, holders: &[(usize, Cell)]) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut by_color = BTreeMap::<u32, Vec<i64>>::new();
    for &(position, Cell { color, weight, .. }) in holders {
        let literal = position as i64 + 1;
        match color {
            Some(color) => by_color.entry(color).or_default().push(literal),
            None => terms.push(Term { literal, weight }),
        }
    }
    for options in by_color.values() {
        let literal = formula.any(options);
        terms.push(Term { literal, weight: 1 });
    }
    terms
}

/// Requires that the terms add up to something from `lower` to `upper`.
fn bound(
    formula: &mut Formula,
    terms: &[Term],
    lower: usize,
    upper: usize,
) -> Result<(), ExportError> {
    let literals = Vec::from_iter(terms.iter().map(|term| term.literal));
    let weights = terms.iter().map(|term| term.weight);
    let is_weighted = weights.clone().any(|weight| weight != 1);
    if lower == 1 {
        formula.clause(&literals);
    }
    if upper == 1 && !is_weighted && literals.len() <= MOST_PAIRWISE {
        for (position, first) in literals.iter().enumerate() {
            for second in &literals[..position] {
                formula.clause(&[-first, -second]);
            }
        }
        return Ok(());
    }
    let upper = binding_upper(upper, weights.clone());
    let height = match upper {
        Some(upper) => upper,
        None if lower > 1 => lower.min(weights.fold(0, usize::saturating_add)),
        None => return Ok(()),
    };
    if is_weighted && height > MOST_WEIGHED_HEIGHT {
        adder::bound(formula, terms, lower, upper)
    } else {
        counter::bound(formula, terms, lower, upper, height)
    }
}
