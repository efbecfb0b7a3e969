//! Variant files: a header, rules under keywords, and then the clues, which `read` takes.

mod assemble;
mod check;
mod drawing;
mod parse;
mod words;
mod write;

#[cfg(feature = "files")]
pub(super) use parse::{RulesParser, keyword_of};
#[cfg(feature = "files")]
pub(super) use words::{HEADER, VERSION, is_header};
