//! Clauses, as the text that they are written in.

use std::fmt::Write;

use crate::format::error::ExportError;
use crate::format::source::check_export_size;

/// Constants, which `clause` folds away. Negating one gives the other.
pub(super) const TRUE: i64 = i64::MAX;
pub(super) const FALSE: i64 = -TRUE;

/// A literal, and what it adds to a sum if it is true.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub literal: i64,
    pub weight: usize,
}

pub(super) struct Formula {
    pub variables: i64,
    pub clauses: usize,
    pub text: String,
}

impl Formula {
    pub fn variable(&mut self) -> i64 {
        self.variables += 1;
        self.variables
    }

    pub fn clause(&mut self, literals: &[i64]) {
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
    pub fn any(&mut self, literals: &[i64]) -> i64 {
        let any = self.variable();
        for &literal in literals {
            self.clause(&[-literal, any]);
        }
        self.clause(&[&[-any], literals].concat());
        any
    }

    /// Refuses to go on if this many more bytes would be past the limit.
    pub fn make_room(&self, bytes: usize) -> Result<(), ExportError> {
        check_export_size("CNF", self.text.len().saturating_add(bytes))
    }
}
