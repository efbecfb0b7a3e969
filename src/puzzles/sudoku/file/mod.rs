//! Variant files: a header, rules under keywords, and then the clues, which `read` takes.

mod assemble;
mod check;
mod drawing;
mod parse;
mod stray;
mod words;
mod write;

#[cfg(feature = "files")]
pub(super) use parse::{RulesParser, check_givens};
#[cfg(feature = "files")]
pub(super) use stray::stray_rule;
#[cfg(feature = "files")]
pub(super) use words::{HEADER, VERSION, is_header};
