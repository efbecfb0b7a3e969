//! The rules of a variant file. Lines are gathered first, since the size may be told by any of
//! them.

use std::str::FromStr;

use super::drawing::Drawing;
use super::stray::stray_rule;
use super::words::{HEADER, VERSION, is_header, words};
use crate::error::PuzzleError;
use crate::sudoku::build::MOST_MARKINGS;
use crate::sudoku::cells::straight;
use crate::sudoku::marking::{KINDS, Kind, Shape, Stated};
use crate::sudoku::rules::{SudokuBuilder, TOO_MANY_CELLS};
use crate::text::{lines_of, quoted};

/// The most cages that a file may list, and the most sums.
const MOST_CAGES: usize = 2500;

/// Each keyword, and how its line is written.
const FORMS: [(&str, &str); 12] = [
    ("size", "size 9"),
    ("box", "box 2x3"),
    ("diagonals", "diagonals"),
    ("windows", "windows"),
    ("anti-knight", "anti-knight"),
    ("anti-king", "anti-king"),
    ("regions", "regions"),
    ("cages", "cages"),
    ("sums", "sums a=3 b=15"),
    ("cage", "cage 15 r1c1 r1c2"),
    ("allow", "allow pieces|overlap"),
    ("givens", "givens"),
];

/// Something that a line said.
#[derive(Debug)]
pub(super) struct Said<T> {
    pub(super) line: usize,
    pub(super) value: T,
}

/// A line `cage`. Its cells are `(row, column)`, from 1.
#[derive(Debug)]
pub(super) struct Listed {
    pub(super) line: usize,
    pub(super) sum: usize,
    pub(super) cells: Vec<(usize, usize)>,
}

#[derive(Debug, Default)]
pub struct RulesParser {
    /// The line of the header.
    pub(super) start: Option<usize>,
    /// The keyword of the last line that had one.
    keyword: String,
    pub(super) size: Option<Said<usize>>,
    pub(super) boxes: Option<Said<(usize, usize)>>,
    pub(super) regions: Option<Drawing>,
    pub(super) drawn_cages: Option<Drawing>,
    pub(super) sums: Vec<Said<(String, usize)>>,
    pub(super) listed_cages: Vec<Listed>,
    /// Their cells are from 1.
    pub(super) markings: Vec<Said<Stated>>,
    pub(super) has_diagonals: bool,
    /// The line that asked for them.
    pub(super) windows: Option<usize>,
    pub(super) is_anti_knight: bool,
    pub(super) is_anti_king: bool,
    pub(super) allows_pieces: bool,
    pub(super) allows_overlap: bool,
}

fn set_once<T>(slot: &mut Option<T>, keyword: &str, value: T) -> Result<(), String> {
    match slot.replace(value) {
        Some(_) => Err(format!("`{keyword}` is given twice")),
        None => Ok(()),
    }
}

fn number(word: &str) -> Result<usize, String> {
    let why = |_| format!("expected a whole number, not {}", quoted(word));
    word.parse().map_err(why)
}

/// Two numbers with one of these between them.
fn pair(word: &str, between: &[char]) -> Option<(usize, usize)> {
    let (one, other) = word.split_once(between)?;
    one.parse().ok().zip(other.parse().ok())
}

/// Those of `r1c2`, or of a straight run such as `r1c2-r4c5`.
fn cells_of(word: &str) -> Option<impl Iterator<Item = (usize, usize)>> {
    let cell = |word: &str| pair(word.strip_prefix(['r', 'R'])?, &['c', 'C']);
    let (first, last) = word.split_once(['-', '–']).unwrap_or((word, word));
    straight(cell(first)?, cell(last)?)
}

/// Stops soon after there are more than any grid has.
fn all_cells(owner: &str, words: &[&str]) -> Result<Vec<(usize, usize)>, String> {
    let mut cells = Vec::new();
    for word in words {
        let why = || {
            format!(
                "{owner} has {}, which is no cell such as r1c2 or straight run such as r1c2-r4c5",
                quoted(word)
            )
        };
        cells.extend(
            cells_of(word)
                .ok_or_else(why)?
                .take(TOO_MANY_CELLS - cells.len()),
        );
    }
    Ok(cells)
}

/// The keyword that a word is, and how its line is written.
fn form_of(word: &str) -> Option<(&'static str, &'static str)> {
    let mut forms = FORMS.into_iter();
    forms.find(|(keyword, _)| keyword.eq_ignore_ascii_case(word))
}

fn unknown_keyword(word: &str) -> String {
    let is_cell = |symbol: char| symbol.is_ascii_digit() || "._".contains(symbol);
    let hint = match &*word.to_lowercase() {
        "jigsaw" => "; draw a jigsaw under a line `regions`",
        "killer" => "; a killer needs only its `cages` and `sums`, or `cage` lines",
        _ if word.starts_with(is_cell) => "; clues go under a line `givens`",
        _ => "",
    };
    let known = FORMS
        .iter()
        .map(|form| form.0)
        .chain(KINDS.iter().map(|kind| kind.name));
    let known = Vec::from_iter(known).join(", ");
    format!("{} is none of the keywords: {known}{hint}", quoted(word))
}

/// Refuses a line of givens that states a rule.
pub fn check_givens(line: usize, text: &str) -> Result<(), PuzzleError> {
    let Some(rule) = stray_rule(text) else {
        return Ok(());
    };
    let why = format!("`{rule}` stands among the givens, which must come last");
    Err(PuzzleError::at(line, why))
}

impl RulesParser {
    /// Takes a line, the first of which is the header.
    pub fn take(&mut self, line: usize, text: &str) -> Result<(), PuzzleError> {
        self.take_words(line, &Vec::from_iter(words(text)))
    }

    pub fn take_words(&mut self, line: usize, words: &[&str]) -> Result<(), PuzzleError> {
        let taken = match words {
            [] => Ok(()),
            _ if self.start.is_none() => self.take_header(line, words),
            _ => self.take_rule(line, words),
        };
        taken.map_err(|why| PuzzleError::at(line, why))
    }

    /// Whether the line `givens` has come, which ends the rules.
    pub fn is_done(&self) -> bool {
        self.keyword == "givens"
    }

    fn take_header(&mut self, line: usize, words: &[&str]) -> Result<(), String> {
        self.start = Some(line);
        match *words {
            [header, version] if header.eq_ignore_ascii_case(HEADER) => match version {
                VERSION => Ok(()),
                _ => Err(format!(
                    "this release reads version {VERSION}, not {}",
                    quoted(version)
                )),
            },
            _ => Err(format!(
                "a variant begins with the line `{HEADER} {VERSION}`"
            )),
        }
    }

    fn take_rule(&mut self, line: usize, words: &[&str]) -> Result<(), String> {
        let Some((keyword, form)) = form_of(words[0]) else {
            // A drawn cage or region may be called `x`, as a marking is.
            let may_go_on = ["regions", "cages", "sums"].contains(&&*self.keyword);
            let has_cell = || words[1..].iter().any(|word| cells_of(word).is_some());
            return match Kind::named(words[0]) {
                Some(kind) if !may_go_on || kind.shape == Shape::Grid || has_cell() => {
                    self.take_marking(line, kind, &words[1..])
                }
                _ => self.take_more(line, words),
            };
        };
        self.keyword = keyword.into();
        match (keyword, &words[1..]) {
            ("size", [size]) => {
                let value = number(size)?;
                set_once(&mut self.size, keyword, Said { line, value })?;
            }
            ("box", [shape]) => {
                let value = pair(shape, &['x', 'X', '×']).ok_or("expected a shape, such as 2x3")?;
                set_once(&mut self.boxes, keyword, Said { line, value })?;
            }
            ("diagonals", []) => self.has_diagonals = true,
            ("windows", []) => self.windows = Some(line),
            ("anti-knight", []) => self.is_anti_knight = true,
            ("anti-king", []) => self.is_anti_king = true,
            ("regions", []) => set_once(&mut self.regions, keyword, Drawing::new(line))?,
            ("cages", []) => set_once(&mut self.drawn_cages, keyword, Drawing::new(line))?,
            ("sums", sums) => self.take_sums(line, sums)?,
            ("cage", [sum, cells @ ..]) if !cells.is_empty() => self.take_cage(line, sum, cells)?,
            ("allow", [what]) if what.eq_ignore_ascii_case("pieces") => self.allows_pieces = true,
            ("allow", [what]) if what.eq_ignore_ascii_case("overlap") => self.allows_overlap = true,
            ("givens", []) => {}
            (_, [next, ..]) if form_of(next).is_some() => {
                return Err(format!("{} needs a line of its own", quoted(next)));
            }
            _ => return Err(format!("expected a line such as `{form}`")),
        }
        Ok(())
    }

    /// Takes a line with no keyword, which goes on from the last that had one.
    fn take_more(&mut self, line: usize, words: &[&str]) -> Result<(), String> {
        match (&*self.keyword, &mut self.regions, &mut self.drawn_cages) {
            ("regions", Some(drawing), _) | ("cages", _, Some(drawing)) => drawing.add(line, words),
            ("sums", _, _) if words.len() > 1 => self.take_sums(line, words)?,
            _ => return Err(unknown_keyword(words[0])),
        }
        Ok(())
    }

    fn take_sums(&mut self, line: usize, words: &[&str]) -> Result<(), String> {
        for pair in words.chunks(2) {
            let title = format!("cage {}", quoted(pair[0]));
            let sum = pair.get(1).ok_or(format!("{title} has no sum"))?;
            let sum = number(sum).map_err(|why| format!("the sum of {title}: {why}"))?;
            if self.sums.iter().any(|said| said.value.0 == pair[0]) {
                return Err(format!("{title} has two sums"));
            } else if self.sums.len() == MOST_CAGES {
                return Err(format!("there are more than {MOST_CAGES} sums"));
            }
            let value = (pair[0].to_owned(), sum);
            self.sums.push(Said { line, value });
        }
        Ok(())
    }

    fn take_cage(&mut self, line: usize, sum: &str, cells: &[&str]) -> Result<(), String> {
        if self.listed_cages.len() == MOST_CAGES {
            return Err(format!("there are more than {MOST_CAGES} cages"));
        }
        let sum = number(sum).map_err(|why| format!("the sum of the cage: {why}"))?;
        let cells = all_cells("the cage", cells)?;
        self.listed_cages.push(Listed { line, sum, cells });
        Ok(())
    }

    fn take_marking(&mut self, line: usize, kind: &Kind, words: &[&str]) -> Result<(), String> {
        if self.markings.len() == MOST_MARKINGS {
            return Err(format!("there are more than {MOST_MARKINGS} markings"));
        }
        self.keyword = kind.name.into();
        let numbers = Vec::from_iter(words.iter().map_while(|word| word.parse().ok()));
        let cells = all_cells(&format!("`{}`", kind.name), &words[numbers.len()..])?;
        let value = Stated {
            kind: kind.name.into(),
            numbers,
            cells,
        };
        self.markings.push(Said { line, value });
        Ok(())
    }
}

/// The rules of one variant. Its givens play no part.
fn parse(
    lines: impl Iterator<Item = Result<impl AsRef<str>, PuzzleError>>,
) -> Result<SudokuBuilder, PuzzleError> {
    let mut parser = RulesParser::default();
    for (number, line) in (1..).zip(lines) {
        let line = line?;
        if parser.start.is_some() && is_header(line.as_ref()) {
            let why = "a second variant begins, where the rules of one were expected";
            return Err(PuzzleError::at(number, why));
        } else if parser.is_done() {
            check_givens(number, line.as_ref())?;
        } else {
            parser.take(number, line.as_ref())?;
        }
    }
    parser.finish()
}

impl FromStr for SudokuBuilder {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<SudokuBuilder, PuzzleError> {
        parse(lines_of(text))
    }
}

#[cfg(feature = "files")]
impl SudokuBuilder {
    /// Reads the rules of a file that has one variant. For its givens too, or for several variants,
    /// use a [`Reader`](crate::sudoku::Reader). Needs the `files` feature.
    ///
    /// # Errors
    ///
    /// Names the line and the cause of the first fault, and the region or cage that it is in.
    pub fn read(input: impl std::io::Read) -> Result<SudokuBuilder, PuzzleError> {
        parse(crate::lines::Lines::new(input))
    }
}
