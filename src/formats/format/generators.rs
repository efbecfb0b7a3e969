//! Files of permutations of a model's options, by their positions.
//!
//! A permutation is a line of images, a line of cycles in parentheses, or a list of images in
//! square brackets, which may run over several lines and be one of a list of lists.

use std::io::Read;

use quadrille_base::OptionId;
use quadrille_text::decode;

use super::error::{ReadError, quote};
use super::file::ModelFile;
use super::source::{MAX_FILE_BYTES, Source, read_all};

const MARKS: [char; 5] = ['(', ')', '[', ']', '\n'];

impl ModelFile {
    /// Reads permutations of this file's options, for [`Solver::generators`](quadrille_core::Solver).
    /// `docs/symmetry.md` describes the format.
    ///
    /// ```
    /// let file = quadrille::format::Reader::new().read("a\na\na\n".as_bytes())?;
    /// let generators = file.read_generators("(0 1)\n".as_bytes())?;
    /// assert_eq!(generators, file.read_generators("1 0\n".as_bytes())?);
    /// assert_eq!(file.model().solver().generators(generators).count_distinct()?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Names the place of anything that is no permutation of the positions. Whether each is a
    /// symmetry is checked by the query.
    pub fn read_generators(&self, input: impl Read) -> Result<Vec<Vec<OptionId>>, ReadError> {
        let bytes = read_all(input)?;
        let text = decode(&bytes).map_err(|fault| ReadError::at(fault.line, fault.to_string()))?;
        let mut parser = Parser {
            file: self,
            source: Source::new(&text),
            brackets: Vec::new(),
            words: Vec::new(),
            cycles: Vec::new(),
            generators: Vec::new(),
        };
        tokens(&text).try_for_each(|token| parser.take(token))?;
        if let Some(open) = parser.brackets.last() {
            return Err(parser.source.fault(open, "this is never closed"));
        }
        parser.finish()?;
        if tokens(&text).all(|token| token == "\n") {
            let message = "it has no permutation; for the identity alone, write ()";
            return Err(ReadError::new(message));
        }
        Ok(parser.generators)
    }
}

/// The words and marks, without comments and separators.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let without_comment = |line| match str::split_once(line, '#') {
        Some((code, comment)) => [code, &comment[comment.trim_end_matches('\n').len()..]],
        None => [line, ""],
    };
    let is_separator = |c: char| c != '\n' && c.is_whitespace() || matches!(c, ',' | ';' | '"');
    let parts = text.split_inclusive('\n').flat_map(without_comment);
    let words = parts.flat_map(move |part| part.split(is_separator));
    words
        .flat_map(|word| word.split_inclusive(MARKS))
        .flat_map(|word| <[_; 2]>::from(word.split_at(word.trim_end_matches(MARKS).len())))
        .filter(|token| !token.is_empty())
}

struct Parser<'a> {
    file: &'a ModelFile,
    source: Source<'a>,
    /// Those that are open, parentheses too.
    brackets: Vec<&'a str>,
    /// The numbers of the permutation being read, and where each of its closed cycles ends.
    words: Vec<&'a str>,
    cycles: Vec<usize>,
    generators: Vec<Vec<OptionId>>,
}

impl<'a> Parser<'a> {
    fn take(&mut self, token: &'a str) -> Result<(), ReadError> {
        let is_in_cycles = !self.cycles.is_empty();
        let has_images = self.words.len() > self.cycles.last().copied().unwrap_or(0);
        match (self.brackets.last().copied(), token) {
            (Some("("), ")") => {
                self.brackets.pop();
                self.cycles.push(self.words.len());
            }
            (Some("["), "]") => {
                self.brackets.pop();
                self.finish()?;
            }
            (None, "\n") => self.finish()?,
            (Some(_), "\n") => {}
            (None, "(") if !has_images => self.brackets.push(token),
            (None | Some("["), "[") if !has_images && !is_in_cycles => self.brackets.push(token),
            (_, "(" | ")" | "[" | "]") => {
                let message = format!("{} is out of place", quote(token));
                return Err(self.source.fault(token, message));
            }
            (None, _) if is_in_cycles => {
                return Err(self.source.fault(token, "this is outside the cycles"));
            }
            _ => self.words.push(token),
        }
        Ok(())
    }

    /// Makes a generator of the words so far.
    fn finish(&mut self) -> Result<(), ReadError> {
        let words = std::mem::take(&mut self.words);
        let cycles = std::mem::take(&mut self.cycles);
        let Some(first) = words.first() else {
            return Ok(());
        };
        let count = self.file.position_count();
        if (self.generators.len() + 1) * count > MAX_FILE_BYTES / 4 {
            let message = format!("there are more than {} images in all", MAX_FILE_BYTES / 4);
            return Err(self.source.fault(first, message));
        }
        let positions = self.positions(&words)?;
        if cycles.is_empty() && positions.len() != count {
            let message = format!(
                "this has {} images, but the model has {count} options; cycles go in parentheses",
                positions.len()
            );
            return Err(self.source.fault(first, message));
        }
        let images = match cycles.is_empty() {
            true => positions,
            false => images_of_cycles(&positions, &cycles, count),
        };
        let mut generator = Vec::new();
        for (position, image) in images.into_iter().enumerate() {
            let target = self.file.option_at(image);
            if self.file.option_at(position).is_some() != target.is_some() {
                let message =
                    format!("{position} goes to {image}, but only one of them has a primary item");
                return Err(self.source.fault(first, message));
            }
            generator.extend(target);
        }
        self.generators.push(generator);
        Ok(())
    }

    /// The positions that some words name, none of them twice.
    fn positions(&self, words: &[&str]) -> Result<Vec<usize>, ReadError> {
        let count = self.file.position_count();
        let mut is_seen = vec![false; count];
        let position = |word: &&str| {
            // Numeric programs write whole numbers as 3.0 or 3.000e+00.
            let number = word.parse::<f64>().ok();
            let message = match number.filter(|number| *number >= 0.0 && number.fract() == 0.0) {
                None => format!("{} is not an option's position", quote(word)),
                Some(number) if number >= count as f64 => {
                    format!(
                        "there is no option {}: the model has {count}, from 0",
                        quote(word)
                    )
                }
                Some(number) if std::mem::replace(&mut is_seen[number as usize], true) => {
                    format!("{number} comes twice in one permutation")
                }
                Some(number) => return Ok(number as usize),
            };
            Err(self.source.fault(word, message))
        };
        words.iter().map(position).collect()
    }
}

/// The images of `count` positions, given some cycles end to end and where each ends.
fn images_of_cycles(positions: &[usize], ends: &[usize], count: usize) -> Vec<usize> {
    let mut images = Vec::from_iter(0..count);
    let mut start = 0;
    for &end in ends {
        let cycle = &positions[start..end];
        for (&position, &next) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
            images[position] = next;
        }
        start = end;
    }
    images
}
