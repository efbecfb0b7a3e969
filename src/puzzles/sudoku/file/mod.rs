//! Variant files: a header, rules under keywords, and then the clues, which `read` takes.

mod assemble;
mod check;
mod drawing;
mod parse;
mod stray;
mod words;
mod write;

#[cfg(feature = "files")]
pub(super) use {
    parse::{RulesParser, check_givens},
    stray::{names_a_variant, stray_rule},
    words::{HEADER, VERSION, is_header},
};
