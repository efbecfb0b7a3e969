//! The text of a model file, within the limit on its size.

use std::io::Read;

use super::ReadError;
pub(super) use crate::text::line_at;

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

/// Reads all of `input`.
pub(super) fn read(input: impl Read) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    input
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    let text = crate::text::decode(&bytes);
    Ok(text
        .map_err(|fault| ReadError::at(fault.line, fault.to_string()))?
        .into_owned())
}

/// Where `part`, a slice of `text`, starts in it.
pub(super) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}
