//! DLX text: Knuth's own form, and two dialects that are tried only where that fails.

mod comments;
mod knuth;
mod limits;
mod miniexact;
mod tokens;
pub(super) mod write;

use super::error::ReadError;
use super::sheet::Sheet;
use super::source::Source;

/// Whether the text opens as that of our writers does.
pub(super) fn is_ours(text: &str) -> bool {
    text.starts_with(write::OPENING)
}

pub(super) fn read(text: &str) -> Result<Sheet, ReadError> {
    // On one line, miniexact's form passes for a list of items.
    let is_one_line = |sheet: &Sheet| sheet.rows.is_empty() && text.trim_end().ends_with(';');
    let outcome = knuth::read(text);
    if outcome.as_ref().map_or(true, is_one_line) && miniexact::is_likely(text) {
        miniexact::read(text)
    } else if outcome.is_err() && comments::may_occur(text) {
        knuth::read_lines(&Source::new(text), comments::remove(text))
    } else {
        outcome
    }
}
