//! The text form: a genre's name, and then a row of cells on each line.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use super::{Clue, Genre, MOST_SIDE, Pencil, link};
use crate::error::PuzzleError;
use crate::text::{lines_of, quoted};

const HEADER: &str = "quadrille-puzzle";
const VERSION: &str = "1";

fn number(word: &str) -> Option<usize> {
    let is_plain = word.bytes().all(|it| it.is_ascii_digit());
    word.parse().ok().filter(|_| is_plain && word.len() <= 5)
}

fn clue(word: &str) -> Option<Clue> {
    let sum = |part: &str| {
        if matches!(part, "" | "-" | ".") {
            Some(0)
        } else {
            number(part)
        }
    };
    Some(match (word, word.split_once('\\')) {
        ("." | "_" | "-" | "·", _) => Clue::Empty,
        ("?", _) => Clue::Unknown,
        ("o" | "O" | "w" | "W" | "○", _) => Clue::White,
        ("*" | "b" | "B" | "●", _) => Clue::Black,
        ("#" | "x" | "X", _) => Clue::Block([0, 0]),
        (_, Some((down, across))) => Clue::Block([sum(down)?, sum(across)?]),
        _ => Clue::Number(number(word)?),
    })
}

/// The cells of a row. If nothing sets them apart, each is one character.
fn words(line: &str, is_packed: bool) -> Vec<&str> {
    if is_packed {
        return line.split_inclusive(|_| true).collect();
    }
    match line.contains([',', ';']) {
        true => Vec::from_iter(
            line.split([',', ';'])
                .map(|it| Some(it.trim()).filter(|it| !it.is_empty()).unwrap_or(".")),
        ),
        false => line.split_whitespace().collect(),
    }
}

impl Pencil {
    /// From a line that has a genre's name, and its number if it takes one.
    pub(super) fn of_title(title: &str) -> Result<Pencil, String> {
        let title = title.trim_end_matches([',', ';', ' ', '\t']);
        let name = title.trim_end_matches(|it: char| it.is_ascii_digit());
        let genre = Genre::named(name.trim_end_matches([',', ';', ' ', '\t']))?;
        let parameter = match (genre.parameter, &title[name.len()..]) {
            (None, "") => 0,
            (None, _) => return Err(format!("{} takes no number", genre.names[0])),
            (Some(what), digits) => number(digits).ok_or_else(|| {
                format!(
                    "give the number of {what} after the name, as in \"{} 2\"",
                    genre.names[0]
                )
            })?,
        };
        Ok(Pencil {
            genre,
            parameter,
            rows: 0,
            columns: 0,
            cells: Vec::new(),
        })
    }

    fn add_row<'a>(
        &mut self,
        words: &[&'a str],
        regions: &mut HashMap<&'a str, usize>,
    ) -> Result<(), String> {
        if self.rows == MOST_SIDE || words.len() > MOST_SIDE {
            return Err(format!("a grid has at most {MOST_SIDE} rows and columns"));
        } else if self.rows > 0 && words.len() != self.columns {
            return Err(format!(
                "this row has {} cells, and the first has {}",
                words.len(),
                self.columns
            ));
        }
        (self.rows, self.columns) = (self.rows + 1, words.len());
        for (&word, place) in words.iter().zip(1..) {
            let next = regions.len();
            let clue = match (self.genre.allows)(Clue::Region(0)) && word != "#" {
                true => Some(Clue::Region(*regions.entry(word).or_insert(next))),
                false => clue(word).filter(|&clue| (self.genre.allows)(clue)),
            };
            let Genre { names, cells, .. } = self.genre;
            let why = || {
                format!(
                    "cell {place} is {}, but one of {} is {cells}",
                    quoted(word),
                    names[0]
                )
            };
            self.cells.push(clue.ok_or_else(why)?);
        }
        Ok(())
    }
}

#[cfg(feature = "files")]
impl Pencil {
    /// Reads a file of up to a megabyte, which has the text form or an address.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or has a mistake, which is named with its line.
    pub fn read(input: impl std::io::Read) -> Result<Pencil, PuzzleError> {
        let mut text = String::new();
        for line in crate::lines::Lines::new(input) {
            text += &(line? + "\n");
            if text.len() > 1 << 20 {
                return Err(PuzzleError::new(
                    "the file is larger than the limit of a megabyte",
                ));
            }
        }
        text.parse()
    }
}

impl FromStr for Pencil {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Pencil, PuzzleError> {
        let lines = (1..).zip(lines_of(text).flatten().map(str::trim));
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("//"));
        let mut title = lines.find(|(_, line)| !line.starts_with('#'));
        if let Some((at, line)) = title
            && let Some(version) = line.strip_prefix(HEADER)
        {
            if version.trim_matches([',', ';', ' ', '\t']) != VERSION {
                let why = format!(
                    "this release reads version {VERSION}, and not {}",
                    quoted(version.trim())
                );
                return Err(PuzzleError::at(at, why));
            }
            title = lines.find(|(_, line)| !line.starts_with('#'));
        }
        let (at, title) = title.ok_or_else(|| PuzzleError::new("there is no puzzle"))?;
        if title.contains('/') {
            return match lines.next() {
                None => link::read(title).map_err(|why| PuzzleError::at(at, why)),
                Some((at, _)) => Err(PuzzleError::at(at, "nothing may follow the address")),
            };
        }
        let mut puzzle = Pencil::of_title(title).map_err(|why| PuzzleError::at(at, why))?;
        let is_apart = |it: char| it.is_whitespace() || matches!(it, ',' | ';' | '\\');
        let lines = Vec::from_iter(lines);
        let is_packed = !lines.iter().any(|(_, line)| line.contains(is_apart));
        let mut regions = HashMap::new();
        for (at, line) in lines {
            let words = words(line, is_packed);
            puzzle
                .add_row(&words, &mut regions)
                .map_err(|why| PuzzleError::at(at, why))?;
        }
        match puzzle.rows {
            0 => Err(PuzzleError::at(at, "no rows follow the genre's name")),
            _ => Ok(puzzle),
        }
    }
}

impl Clue {
    pub(super) fn word(self) -> String {
        let sum = |sum: usize| {
            if sum == 0 {
                String::new()
            } else {
                sum.to_string()
            }
        };
        match self {
            Clue::Empty => ".".into(),
            Clue::Number(number) => number.to_string(),
            Clue::Unknown => "?".into(),
            Clue::White => "o".into(),
            Clue::Black => "*".into(),
            Clue::Block([0, 0]) => "#".into(),
            Clue::Block([down, across]) => format!("{}\\{}", sum(down), sum(across)),
            Clue::Region(region @ ..26) => char::from(b'A' + region as u8).into(),
            Clue::Region(region) => region.to_string(),
        }
    }
}

impl fmt::Display for Pencil {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{HEADER} {VERSION}\n{}", self.genre())?;
        if self.genre.parameter.is_some() {
            write!(f, " {}", self.parameter)?;
        }
        let words = Vec::from_iter(self.cells.iter().map(|clue| clue.word()));
        let width = words.iter().map(String::len).max().unwrap_or(0);
        for row in words.chunks(self.columns) {
            let row = Vec::from_iter(row.iter().map(|word| format!("{word:>width$}")));
            write!(f, "\n{}", row.join(" "))?;
        }
        writeln!(f)
    }
}
