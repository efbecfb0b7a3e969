//! DLX text: Knuth's own form, and two dialects that are tried only where that fails.

mod comments;
pub(super) mod knuth;
mod limits;
pub(super) mod miniexact;
mod tokens;
pub(super) mod write;

use super::error::ReadError;
use super::sheet::Sheet;
use super::source::Source;

pub(super) fn read(text: &str) -> Result<Sheet, ReadError> {
    knuth::read(text).or_else(|error| read_dialect(text, error))
}

/// Reads text in which Knuth's reading finds an `error`, which stands if no dialect applies.
pub(super) fn read_dialect(text: &str, error: ReadError) -> Result<Sheet, ReadError> {
    if miniexact::is_likely(text) {
        miniexact::read(text)
    } else if comments::may_occur(text) {
        knuth::read_lines(&Source::new(text), comments::remove(text))
    } else {
        Err(error)
    }
}
