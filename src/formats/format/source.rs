//! The text of a model file: the limit on its size, and the places of its parts.

use std::cell::Cell;
use std::io::Read;

use quadrille_text::line_at;

use super::error::{ExportError, ReadError};

/// The longest model file that is read or written: 512 MiB. A later release may raise it.
pub const MAX_FILE_BYTES: usize = 512 << 20;

pub(super) fn check_size(bytes: u64) -> Result<(), ReadError> {
    if bytes > MAX_FILE_BYTES as u64 {
        return Err(ReadError::new(format!(
            "the file is larger than the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(())
}

pub(super) fn read_all(input: impl Read) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    let mut input = input.take(MAX_FILE_BYTES as u64 + 1);
    input.read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

/// Refuses to write `what` if it would take this many bytes.
pub(super) fn check_export_size(what: &str, bytes: usize) -> Result<(), ExportError> {
    if bytes > MAX_FILE_BYTES {
        return Err(ExportError(format!(
            "the {what} would be larger than the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(())
}

/// A file's text. Each `part` that its methods take is a slice of that text.
pub(super) struct Source<'a> {
    pub text: &'a str,
    /// The offset last asked about, and its line. Asking in order takes linear time in all.
    counted: Cell<(usize, usize)>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Source<'a> {
        let counted = Cell::new((0, 1));
        Source { text, counted }
    }

    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr() as usize - self.text.as_ptr() as usize
    }

    /// The line in which `part` starts, from 1.
    pub fn line_of(&self, part: &str) -> usize {
        let offset = self.offset_of(part);
        let (known_offset, known_line) = self.counted.get();
        let line = match offset.checked_sub(known_offset) {
            Some(distance) => known_line - 1 + line_at(&self.text[known_offset..], distance),
            None => line_at(self.text, offset),
        };
        self.counted.set((offset, line));
        line
    }

    /// An error at the start of `part`.
    pub fn fault(&self, part: &str, message: impl Into<String>) -> ReadError {
        let before = &self.text[..self.offset_of(part)];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let column = before[line_start..].chars().count() + 1;
        ReadError::at(self.line_of(part), message).in_column(column)
    }
}
