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
        ("" | "." | "_" | "-" | "·", _) => Clue::Empty,
        ("?", _) => Clue::Unknown,
        ("o" | "O" | "w" | "W" | "○", _) => Clue::White,
        ("*" | "b" | "B" | "●", _) => Clue::Black,
        ("#" | "x" | "X", _) => Clue::BLOCK,
        (_, Some((down, across))) => Clue::Block([sum(down)?, sum(across)?]),
        _ => Clue::Number(number(word)?),
    })
}

/// What spreadsheets put between cells.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

fn is_gap(symbol: char) -> bool {
    symbol.is_whitespace() || DELIMITERS.contains(&symbol)
}

/// The cells of each row, with its line. If nothing sets them apart, each is one character. Where
/// `may_be_blank` and no empty cell is written out, a blank field is one.
fn rows<'a>(lines: &[(usize, &'a str)], may_be_blank: bool) -> Vec<(usize, Vec<&'a str>)> {
    let words = |line: &'a str| line.split(is_gap).filter(|word| !word.is_empty());
    let texts = || lines.iter().map(|line| line.1);
    let has_blanks = may_be_blank
        && texts().any(|line| line.contains(DELIMITERS))
        && !texts().flat_map(words).any(|word| {
            word.chars()
                .all(|it| clue(&it.to_string()) == Some(Clue::Empty))
        });
    let is_packed = texts().all(|line| words(line).count() < 2 && !line.contains('\\'));
    let cells = |line: &'a str| match (has_blanks, is_packed) {
        (true, _) => Vec::from_iter(line.split(DELIMITERS).map(str::trim)),
        (_, true) => line
            .trim_matches(is_gap)
            .split_inclusive(|_| true)
            .collect(),
        _ => words(line).collect(),
    };
    let rows = lines.iter().map(|&(at, line)| (at, cells(line)));
    rows.filter(|row| !row.1.is_empty()).collect()
}

impl Pencil {
    /// From a line that has a genre's name, and its number if it takes one.
    pub(super) fn of_title(title: &str) -> Result<Pencil, String> {
        let title = title.trim_matches(is_gap);
        let name = title.trim_end_matches(|it: char| it.is_ascii_digit());
        let genre = Genre::named(name.trim_end_matches(is_gap)).or_else(|_| Genre::named(title))?;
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
        let text = text.replace('"', "");
        let lines = (1..).zip(lines_of(&text).flatten());
        let lines = lines.map(|(at, line)| {
            (
                at,
                line.split(" //").next().unwrap_or(line).trim_matches(' '),
            )
        });
        let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("//"));
        let is_said = |&(_, line): &(usize, &str)| {
            !line.starts_with('#') && !line.starts_with("sep=") && !line.chars().all(is_gap)
        };
        let mut title = lines.find(is_said);
        if let Some((at, line)) = title
            && let Some(version) = line.strip_prefix(HEADER)
        {
            if version.trim_matches(is_gap) != VERSION {
                let why = format!(
                    "this release reads version {VERSION}, and not {}",
                    quoted(version.trim())
                );
                return Err(PuzzleError::at(at, why));
            }
            title = lines.find(is_said);
        }
        let (at, title) = title.ok_or_else(|| PuzzleError::new("there is no puzzle"))?;
        if title.contains('/') {
            return match lines.find(is_said) {
                None => {
                    link::read(title.trim_matches(is_gap)).map_err(|why| PuzzleError::at(at, why))
                }
                Some((at, _)) => Err(PuzzleError::at(at, "nothing may follow the address")),
            };
        }
        let mut puzzle = Pencil::of_title(title).map_err(|why| PuzzleError::at(at, why))?;
        let [has_blocks, has_empty] = [Clue::BLOCK, Clue::Empty].map(puzzle.genre.allows);
        let lines = Vec::from_iter(lines.filter(|(_, line)| has_blocks || !line.starts_with('#')));
        let mut regions = HashMap::new();
        for (at, words) in rows(&lines, has_empty) {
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
            Clue::BLOCK => "#".into(),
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
