//! The lines of a text file of any size, with any line endings.
//!
//! Each line is decoded alone, so files that were joined end to end may keep their byte-order
//! marks.

use std::io::{self, BufRead, BufReader, Read};

use quadrille_text::{self as text, Stream};

use super::error::PuzzleError;

/// A longer line is an error.
const LONGEST_LINE: usize = 1 << 16;

/// Reading goes on after a line that is too long, unless it is this long.
const HOPELESS_LINE: usize = 1 << 26;

#[derive(Debug)]
pub(super) struct Lines<R> {
    input: BufReader<Stream<R>>,
    /// The number of the last line given.
    pub number: usize,
    after_return: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        Lines {
            input: BufReader::with_capacity(1 << 16, text::stream(input)),
            number: 0,
            after_return: false,
            ended: false,
        }
    }

    /// Whether the next line that is not blank may be slow to come.
    pub fn may_wait(&self) -> bool {
        self.input.buffer().trim_ascii_start().is_empty()
    }

    /// The start of the next line, and its whole length.
    fn read(&mut self) -> io::Result<Option<(Vec<u8>, usize)>> {
        let mut line = Vec::new();
        let mut length = 0;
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
        let (line, length) = match read {
            Ok(read) => read,
            Err(error) => return Some(Err(PuzzleError::new(error.to_string()))),
        };
        let fault = match text::decode(&line) {
            // The start of a long line may end in the middle of a character.
            _ if length > LONGEST_LINE && !line.contains(&0) => {
                self.ended = length >= HOPELESS_LINE;
                format!("the line is longer than the limit of {LONGEST_LINE} bytes")
            }
            Err(not_text) => not_text.to_string(),
            Ok(text) => {
                self.ended = false;
                return Some(Ok(text.into_owned()));
            }
        };
        Some(Err(PuzzleError::at(self.number, fault)))
    }
}
