//! From bytes, as people's tools save them, to text with plain line feeds. Every reader of files
//! gets its text here.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Why some bytes are not text.
#[derive(Debug)]
pub struct NotText {
    /// The line at fault, from 1.
    pub line: usize,
    /// The encoding that they break, or `None` if the fault is a NUL byte.
    encoding: Option<&'static Encoding>,
}

impl fmt::Display for NotText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.encoding {
            Some(encoding) => write!(f, "this is not valid {}", encoding.name())?,
            None => f.write_str("a NUL byte: this is not text, or it lacks a byte-order mark")?,
        }
        f.write_str("; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")")
    }
}

/// Decodes UTF-8, or what a byte-order mark announces.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let (mut text, encoding, is_damaged) = UTF_8.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let fault = |offset, encoding| NotText {
        line: line_at(&text, offset),
        encoding,
    };
    if let Some(offset) = text.find('\0') {
        return Err(fault(offset, None));
    }
    if is_damaged {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(fault(offset, Some(encoding)));
    }
    Ok(text)
}

/// A source of bytes that can be cut at its line ends, for [`decode`] to take a line at a time.
pub type Stream<R> = DecodeReaderBytes<R, Vec<u8>>;

/// Turns UTF-16 into UTF-8 as it is read, and passes any other bytes through.
pub fn stream<R: Read>(input: R) -> Stream<R> {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input)
}

/// The number of the line that a byte of `text` is in.
pub fn line_at(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset];
    1 + before.iter().filter(|&&byte| byte == b'\n').count()
}
