//! The text of a `.non` file: lines that begin with a key, and the clues under two of them. The
//! format has a reader pass over any line that it does not know.

use std::collections::{BTreeMap, BTreeSet};

use super::{Clue, INK, Nonogram};
use crate::format::error::{ReadError, Warning, quote};
use crate::format::sheet::Sheet;

const LONGEST_SIDE: usize = 1000;
/// Of cells times colors. A short file can ask for any number.
const MOST_OPTIONS: usize = 500_000;

/// A line of the file, with its number.
type Line<'a> = (usize, &'a str);

/// A key's line, with what follows the key, and the clues and empty lines below it.
type Entry<'a> = (Line<'a>, Vec<Line<'a>>);

pub fn read(text: &str) -> Result<Sheet, ReadError> {
    let mut entries = BTreeMap::<String, Entry<'_>>::new();
    let mut shades = BTreeMap::new();
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|line| !line.1.starts_with('#')).peekable();
    while let Some((number, line)) = lines.next() {
        let (key, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (key, rest) = (key.trim_end_matches(':').to_ascii_lowercase(), rest.trim());
        match &*key {
            "====" => {
                let message = "this begins another puzzle of a bundle; give each its own file";
                return Err(ReadError::at(number, message));
            }
            "color" => {
                let message =
                    "a color is a letter from a to z and its shade, as in `color a #ff0000`";
                shades.extend([shade(rest).ok_or_else(|| ReadError::at(number, message))?]);
            }
            "width" | "height" | "rows" | "columns" => {
                let is_clue = |line: &Line<'_>| line.1.chars().next().is_none_or(char::is_numeric);
                let below = std::iter::from_fn(|| lines.next_if(is_clue)).collect();
                if entries
                    .insert(key.clone(), ((number, rest), below))
                    .is_some()
                {
                    return Err(ReadError::at(number, format!("`{key}` is given twice")));
                }
            }
            _ => {}
        }
    }
    let entry = |key: &str| {
        let missing = || ReadError::new(format!("a nonogram needs a line `{key}`"));
        entries.get(key).ok_or_else(missing)
    };
    let width = side("width", entry("width")?.0)?;
    let height = side("height", entry("height")?.0)?;
    let mut warnings = Vec::new();
    let mut clues = |key, count, length| -> Result<Vec<Clue>, ReadError> {
        let read = |(number, line): Line<'_>| {
            let mut warn = |message| {
                warnings.push(Warning {
                    line: number,
                    message,
                })
            };
            clue(line, length, &mut warn).map_err(|message| ReadError::at(number, message))
        };
        clue_lines(key, entry(key)?, count)?
            .into_iter()
            .map(read)
            .collect()
    };
    let rows = clues("rows", height, width)?;
    let columns = clues("columns", width, height)?;
    let mut colors = BTreeSet::from_iter(rows.iter().chain(&columns).flatten().map(|run| run.1));
    colors.extend(colors.is_empty().then_some(INK));
    let options = width * height * colors.len();
    if options > MOST_OPTIONS {
        let message =
            format!("the cells times the colors are {options}; the limit is {MOST_OPTIONS}");
        return Err(ReadError::new(message));
    }
    let nonogram = Nonogram {
        rows,
        columns,
        colors: Vec::from_iter(colors),
        shades,
    };
    let mut sheet = nonogram.sheet();
    sheet.warnings.append(&mut warnings);
    Ok(sheet)
}

fn shade(text: &str) -> Option<(char, u32)> {
    let (letter, digits) = text.split_once('#')?;
    let letter = letter
        .trim()
        .parse()
        .ok()
        .filter(char::is_ascii_lowercase)?;
    let is_hex = digits.len() == 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit());
    Some((
        letter,
        u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?,
    ))
}

fn side(key: &str, (number, text): Line<'_>) -> Result<usize, ReadError> {
    let side = text
        .parse()
        .ok()
        .filter(|side| (1..=LONGEST_SIDE).contains(side));
    side.ok_or_else(|| {
        let message = format!(
            "the {key} must be from 1 to {LONGEST_SIDE}, and not {}",
            quote(text)
        );
        ReadError::at(number, message)
    })
}

/// The `count` lines that are clues. Empty ones are among them only if the others are too few.
fn clue_lines<'a>(key: &str, entry: &Entry<'a>, count: usize) -> Result<Vec<Line<'a>>, ReadError> {
    let &((number, rest), ref below) = entry;
    let is_filled = |line: &Line<'_>| !line.1.is_empty();
    let filled = Vec::from_iter(below.iter().copied().filter(is_filled));
    if !rest.is_empty() {
        let message = format!("the clues begin on the line after `{key}`");
        return Err(ReadError::at(number, message));
    } else if filled.len() == count {
        return Ok(filled);
    }
    match below.split_at_checked(count) {
        Some((clues, after)) if !after.iter().any(is_filled) => Ok(clues.to_vec()),
        _ => {
            let found = filled.len();
            let remark = if found < count {
                "; write 0 for one that is empty"
            } else {
                ""
            };
            let message = format!("there are {count} {key}, but {found} clues follow{remark}");
            Err(ReadError::at(number, message))
        }
    }
}

/// The clue of a row or a column of so many cells.
fn clue(line: &str, cells: usize, warn: &mut dyn FnMut(String)) -> Result<Clue, String> {
    let mut clue = Clue::new();
    let mut needed = 0usize;
    let words = line.split(|mark: char| ",;".contains(mark) || mark.is_whitespace());
    for word in words.filter(|word| !word.is_empty()) {
        let rest = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let digits = &word[..word.len() - rest.len()];
        if digits.is_empty() || rest.contains(char::is_numeric) {
            return Err(format!(
                "{} is not a run, such as 3, or 3a with a color",
                quote(word)
            ));
        }
        let color = rest.chars().next().filter(char::is_ascii_lowercase);
        if rest.len() > usize::from(color.is_some()) {
            warn(format!(
                "the end of {} is ignored; a color is one letter from a to z",
                quote(word)
            ));
        }
        let run = (digits.parse().unwrap_or(usize::MAX), color.unwrap_or(INK));
        if run.0 > 0 {
            let gap = clue.last().is_some_and(|last| last.1 == run.1);
            needed = (needed + usize::from(gap)).saturating_add(run.0);
            clue.push(run);
        }
        if needed > cells {
            return Err(format!(
                "the clue {} does not fit in {cells} cells",
                quote(line)
            ));
        }
    }
    Ok(clue)
}
