//! From bytes, as people's tools save them, to text with plain line feeds.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::ReadError;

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

/// Reads all of `input`. Bytes that are not UTF-8 are taken for Windows-1252, which keeps different
/// names different.
pub(super) fn read(input: impl Read) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    input
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    let (mut text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if damaged && mark == 0 {
        text = WINDOWS_1252.decode_without_bom_handling(&bytes).0;
    }
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    if let Some(offset) = text.find('\0') {
        return Err(ReadError::at(line_at(&text, offset), NUL_BYTE));
    }
    match text
        .find(char::REPLACEMENT_CHARACTER)
        .filter(|_| damaged && mark > 0)
    {
        Some(offset) => Err(ReadError::at(
            line_at(&text, offset),
            format!("this is not valid {}", encoding.name()),
        )),
        None => Ok(text),
    }
}

pub(super) const NUL_BYTE: &str =
    "a NUL byte: this is not text, or it is UTF-16 with no byte-order mark; save it as UTF-8";

/// The number of the line that a byte of `text` is in.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.as_bytes()[..offset]
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count()
}

/// Where `part`, a slice of `text`, starts in it.
pub(super) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}
