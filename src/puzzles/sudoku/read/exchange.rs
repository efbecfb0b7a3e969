//! The forms in which setters exchange variants: f-puzzles' links and JSON, and killers on one line.
//! Each becomes the lines of a variant file, and is checked as those are.

use std::sync::Arc;

use super::record::Record;
use super::{fpuzzles, lz};
use crate::error::PuzzleError;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::file::{HEADER, RulesParser, VERSION, stray_rule};
use crate::sudoku::grid::Grid;
use crate::text::quoted;

/// The longest JSON, in a link or not. A 16×16 takes some 20,000.
pub(super) const LONGEST_JSON: usize = 1 << 20;

/// How lz-string begins an object.
const PACKED: &str = "N4Ig";

pub(super) struct Translation {
    /// The words of each line, and what a message about it begins with.
    lines: Vec<(String, Vec<String>)>,
    /// The same for the next lines.
    pub source: String,
    pub givens: Grid,
    pub label: String,
}

impl Translation {
    pub fn new(side: usize) -> Translation {
        let mut translation = Translation {
            lines: Vec::new(),
            source: "the grid".into(),
            givens: Grid::new(side, vec![0; side * side]),
            label: String::new(),
        };
        translation.add(HEADER, [VERSION.into()]);
        translation.add("size", [side.to_string()]);
        translation.add("allow", ["pieces".into()]);
        translation.add("allow", ["overlap".into()]);
        translation
    }

    pub fn add(&mut self, keyword: &str, words: impl IntoIterator<Item = String>) {
        let words = [keyword.to_owned()].into_iter().chain(words);
        self.lines.push((self.source.clone(), words.collect()));
    }

    fn record(self, line: usize, alphabet: Option<Alphabet>) -> Result<Record, String> {
        let mut parser = RulesParser::default();
        let mut lines = self.lines.iter().enumerate();
        let taken = lines.try_for_each(|(number, line)| {
            parser.take_words(number, &Vec::from_iter(line.1.iter().map(String::as_str)))
        });
        let blame = |error: PuzzleError| {
            format!(
                "{}: {}",
                self.lines[error.line().unwrap_or(0)].0,
                error.message()
            )
        };
        let rules = taken.and_then(|()| parser.finish()).map_err(blame)?;
        Record::of_grid(line, self.givens, self.label, alphabet)
            .and_then(|it| it.under(&Arc::new(rules)))
            .map_err(|error| error.message().into())
    }
}

/// Gathers the lines of a JSON object.
#[derive(Debug, Default)]
pub(super) struct Object {
    /// The first of them.
    pub line: usize,
    pub text: String,
    /// The braces that are open.
    pub depth: isize,
}

impl Object {
    /// Takes a line if it begins one or goes on with it, and says whether it did.
    pub fn add(&mut self, line: usize, text: &str) -> bool {
        if self.text.is_empty() {
            self.line = line;
            if !text.trim_start().starts_with('{') {
                return false;
            }
        }
        let unescaped = text.replace("\\\\", "").replace("\\\"", "");
        for outside in unescaped.split('"').step_by(2) {
            self.depth +=
                outside.matches('{').count() as isize - outside.matches('}').count() as isize;
        }
        self.text.extend([text, "\n"]);
        true
    }
}

/// Whether some JSON is meant for f-puzzles.
pub(super) fn is_fpuzzles(json: &str) -> bool {
    let is_list = |(at, key): (usize, &str)| {
        json[at + key.len()..]
            .trim_start_matches([':', ' ', '\t', '\n'])
            .starts_with('[')
    };
    json.contains("\"size\"") && json.match_indices("\"grid\"").any(is_list)
}

/// The puzzle of a text, if that is in one of these forms.
pub(super) fn read(
    line: usize,
    text: &str,
    alphabet: Option<Alphabet>,
    skips_drawings: bool,
) -> Option<Result<Record, PuzzleError>> {
    let text =
        text.trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == '\u{feff}');
    let translation = if text.starts_with('{') && is_fpuzzles(text) {
        fpuzzles::translate(text, skips_drawings)
    } else if text.contains("x3:") || text.contains(PACKED) {
        let is_end = |symbol: char| symbol.is_whitespace() || ",;\"'<>()[]".contains(symbol);
        let mut fields = text
            .split(is_end)
            .take_while(|field| !field.starts_with(['#', '%']) && !field.starts_with("//"))
            .filter(|field| field.starts_with("3x3:") || packed_in(field).is_some());
        let field = fields.next()?;
        let label = text.replacen(field, "", 1).trim_matches(is_end).to_owned();
        let translation = match packed_in(field) {
            _ if fields.next().is_some() => Err("each puzzle needs a line of its own".into()),
            Some(packed) => lz::expand(&unescaped(packed), LONGEST_JSON)
                .and_then(|json| fpuzzles::translate(&json, skips_drawings)),
            None => killer(field, &label),
        };
        translation.map(|it| {
            if label.is_empty() {
                it
            } else {
                Translation { label, ..it }
            }
        })
    } else {
        return None;
    };
    Some(
        translation
            .and_then(|it| it.record(line, alphabet))
            .map_err(|why| PuzzleError::at(line, why)),
    )
}

/// The compressed part of a link to f-puzzles or to a player that takes its form, or that part alone.
fn packed_in(field: &str) -> Option<&str> {
    let (before, packed) = field.split_at(field.find(PACKED)?);
    let is_link = ["load=", "fpuzzles", "fpuz"]
        .iter()
        .any(|mark| before.ends_with(mark));
    (is_link || before.is_empty()).then_some(packed)
}

fn unescaped(packed: &str) -> String {
    let escapes = [
        ("%2B", "+"),
        ("%2b", "+"),
        ("%20", "+"),
        ("%2F", "/"),
        ("%2f", "/"),
    ];
    escapes
        .iter()
        .fold(packed.to_owned(), |text, (escape, symbol)| {
            text.replace(escape, symbol)
        })
}

/// `3x3::k:` or `3x3:d:k:`, and for each cell 256 times its cage's sum plus its cage's number.
fn killer(text: &str, label: &str) -> Result<Translation, String> {
    let mut puzzle = Translation::new(9);
    puzzle.source = "the killer".into();
    let fields = Vec::from_iter(text.trim_end_matches(':').split(':'));
    let cells = match fields[..] {
        [_, "" | "d", "k", ref cells @ ..] if cells.len() == 81 => cells,
        [_, "" | "d", "k", ref cells @ ..] => {
            return Err(format!("the killer has {} cells, not 81", cells.len()));
        }
        _ => {
            return Err(format!(
                "{} names a rule that is not known",
                quoted(&fields[..fields.len().min(3)].join(":"))
            ));
        }
    };
    if let Some(rule) = stray_rule(label).filter(|rule| !["killer", "cages"].contains(&&**rule)) {
        return Err(format!(
            "`{rule}` is no part of a killer on one line; if it is only a remark, put `#` before it"
        ));
    } else if fields[1] == "d" {
        puzzle.add("diagonals", []);
    }
    let code = |cell: &&str| {
        cell.parse::<usize>()
            .map_err(|_| format!("the killer has {} for a cell", quoted(cell)))
    };
    let codes = cells.iter().map(code).collect::<Result<Vec<_>, _>>()?;
    let name = |cell: usize| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1);
    for (first, &code) in codes.iter().enumerate().filter(|it| *it.1 >= 256) {
        let cage = Vec::from_iter(
            (0..81).filter(|&cell| codes[cell] >= 256 && codes[cell] % 256 == code % 256),
        );
        if codes[cage[0]] != code {
            return Err(format!(
                "{} and {} give one cage two sums",
                name(cage[0]),
                name(first)
            ));
        } else if cage[0] == first {
            puzzle.add(
                "cage",
                [(code / 256).to_string()]
                    .into_iter()
                    .chain(cage.into_iter().map(name)),
            );
        }
    }
    Ok(puzzle)
}
