//! The lines of a text file of any size, as people's tools save it: UTF-8, or UTF-16 with a
//! byte-order mark, with any line endings.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::PuzzleError;

/// A longer line is an error.
const LONGEST_LINE: usize = 1 << 16;

/// Reading goes on after a line that is too long, unless it is this long.
const HOPELESS_LINE: usize = 1 << 26;

#[derive(Debug)]
pub(super) struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The number of the last line given.
    pub number: usize,
    after_return: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        let decoder = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        Lines {
            input: BufReader::with_capacity(1 << 16, decoder),
            number: 0,
            after_return: false,
            ended: false,
        }
    }

    /// The start of the next line, and its whole length.
    fn read(&mut self) -> io::Result<Option<(Vec<u8>, usize)>> {
        let (mut line, mut length) = (Vec::new(), 0);
        while length < HOPELESS_LINE {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) if length == 0 => return Ok(None),
                Ok([]) => break,
                other => other?,
            };
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer
                .iter()
                .position(|&byte| byte == b'\n' || byte == b'\r');
            let part = &buffer[..end.unwrap_or(buffer.len())];
            length += part.len();
            if line.len() <= LONGEST_LINE {
                line.extend_from_slice(part);
            }
            self.after_return = buffer.get(part.len()) == Some(&b'\r');
            let used = part.len() + usize::from(end.is_some());
            self.input.consume(used);
            if end.is_some() {
                break;
            }
        }
        Ok(Some((line, length)))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String, PuzzleError>;

    fn next(&mut self) -> Option<Self::Item> {
        if std::mem::replace(&mut self.ended, true) {
            return None;
        }
        let read = self.read().transpose()?;
        self.number += 1;
        let fault = match read {
            Err(error) => return Some(Err(PuzzleError::new(error.to_string()))),
            Ok((line, _)) if line.contains(&0) => {
                "a NUL byte: this is not text, or it is UTF-16 with no byte-order mark; save it as UTF-8".into()
            }
            Ok((_, length)) if length > LONGEST_LINE => {
                self.ended = length >= HOPELESS_LINE;
                format!("the line is longer than the limit of {LONGEST_LINE} bytes")
            }
            Ok((line, _)) => {
                self.ended = false;
                let text = String::from_utf8(line).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into());
                // Files that were joined end to end keep their byte-order marks.
                return Some(Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)));
            }
        };
        Some(Err(PuzzleError::at(self.number, fault)))
    }
}
