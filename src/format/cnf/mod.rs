//! Writes DIMACS CNF. Variable `p + 1` says that the option at position `p` is taken.
//!
//! Every other variable is defined by an equivalence, so each solution has exactly one satisfying
//! assignment and model counters get the right count. Bounds use a sequential counter (Sinz, CP
//! 2005), except on the smallest items.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::error::ExportError;
use super::sheet::Sheet;
use super::source::MAX_FILE_BYTES;

/// Up to this many literals, forbidding each pair takes no more clauses than a counter.
const MOST_PAIRWISE: usize = 8;

/// Bytes of text for one cell of a counter, at least.
const COUNTER_CELL_BYTES: usize = 64;

/// Constants, which `clause` folds away. Negating one gives the other.
const TRUE: i64 = i64::MAX;
const FALSE: i64 = -TRUE;

struct Formula {
    variables: i64,
    clauses: usize,
    text: String,
}

impl Formula {
    fn variable(&mut self) -> i64 {
        self.variables += 1;
        self.variables
    }

    fn clause(&mut self, literals: &[i64]) {
        if literals.contains(&TRUE) {
            return;
        }
        if literals.iter().all(|&literal| literal == FALSE) {
            // Some solvers reject an empty clause, so contradict a new variable instead.
            let variable = self.variable();
            self.clause(&[variable]);
            self.clause(&[-variable]);
            return;
        }
        for literal in literals.iter().filter(|&&literal| literal != FALSE) {
            let _ = write!(self.text, "{literal} ");
        }
        self.text.push_str("0\n");
        self.clauses += 1;
    }

    /// A variable that is true when any of `literals` is.
    fn any(&mut self, literals: &[i64]) -> i64 {
        let any = self.variable();
        for &literal in literals {
            self.clause(&[-literal, any]);
        }
        self.clause(&[&[-any], literals].concat());
        any
    }

    /// Requires that from `lower` to `upper` of the literals are true.
    fn bound(&mut self, literals: &[i64], lower: usize, upper: usize) -> Result<(), ExportError> {
        if lower == 1 {
            self.clause(literals);
        }
        if upper == 1 && literals.len() <= MOST_PAIRWISE {
            for (position, first) in literals.iter().enumerate() {
                for second in &literals[..position] {
                    self.clause(&[-first, -second]);
                }
            }
            return Ok(());
        }
        let height = if upper < literals.len() {
            upper
        } else if lower > 1 {
            lower.min(literals.len())
        } else {
            return Ok(());
        };
        let counter_bytes = literals.len().saturating_mul(height * COUNTER_CELL_BYTES);
        if self.text.len().saturating_add(counter_bytes) > MAX_FILE_BYTES {
            return Err(ExportError(format!(
                "the CNF would be larger than the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        // `at_least[k]` says that k or more of the literals so far are true.
        let mut at_least = vec![FALSE; height + 1];
        at_least[0] = TRUE;
        for (position, &literal) in literals.iter().enumerate() {
            self.clause(&[-literal, -at_least.get(upper).unwrap_or(&FALSE)]);
            for count in (1..=height.min(position + 1)).rev() {
                let now = self.variable();
                let before = at_least[count];
                let one_fewer = at_least[count - 1];
                self.clause(&[-before, now]);
                self.clause(&[-one_fewer, -literal, now]);
                self.clause(&[-now, before, literal]);
                self.clause(&[-now, one_fewer]);
                at_least[count] = now;
            }
        }
        if lower > 1 {
            self.clause(&[*at_least.get(lower).unwrap_or(&FALSE)]);
        }
        Ok(())
    }
}

pub(super) fn write(sheet: &Sheet) -> Result<String, ExportError> {
    if let Some(position) = sheet.rows.iter().position(|row| row.cost != 0) {
        return Err(ExportError(format!(
            "CNF cannot express the cost of option {position}"
        )));
    }
    if let Some(weight) = sheet.first_weight() {
        return Err(ExportError(format!("CNF cannot express {weight}")));
    }
    let mut formula = Formula {
        variables: sheet.rows.len() as i64,
        clauses: 0,
        text: String::new(),
    };
    let mut holders = vec![BTreeMap::<Option<u32>, Vec<i64>>::new(); sheet.columns.len()];
    for (variable, row) in (1..).zip(&sheet.rows) {
        if !row.has_primary {
            formula.clause(&[-variable]);
        }
        for cell in sheet.cells(row) {
            let options = holders[cell.item as usize].entry(cell.color).or_default();
            options.push(variable);
        }
    }
    for (column, mut by_color) in sheet.columns.iter().zip(holders) {
        // All the options of one color count as a single use.
        let mut uses = by_color.remove(&None).unwrap_or_default();
        uses.extend(by_color.values().map(|options| formula.any(options)));
        let (lower, upper) = column.bounds.unwrap_or((0, 1));
        formula.bound(&uses, lower, upper)?;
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
