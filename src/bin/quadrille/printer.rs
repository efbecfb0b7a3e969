//! The printing of a model file's solutions.

use quadrille::OptionId;
use quadrille::format::ModelFile;

use crate::exit::Failure;
use crate::{console, text};

/// The positions in the file of some options, in order.
pub fn positions(file: &ModelFile, options: &[OptionId]) -> Vec<usize> {
    let mut positions = Vec::from_iter(file.model().labels(options).copied());
    positions.sort_unstable();
    positions
}

const NUMERAL_BYTES: usize = 16;

/// A position and a comma, in a space of fixed size that is copied whole.
#[derive(Clone, Copy, Debug, Default)]
struct Numeral {
    bytes: [u8; NUMERAL_BYTES],
    length: u8,
}

impl Numeral {
    #[cold]
    fn new(position: u32) -> Numeral {
        let text = format!("{position},");
        let mut bytes = [0; NUMERAL_BYTES];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        let length = text.len() as u8;
        Numeral { bytes, length }
    }
}

/// Prints solutions: as blocks of lines with a blank line after each, or as a JSON object each.
///
/// It keeps its buffers, so that a solution costs no allocation.
#[derive(Debug)]
pub struct Printer<'a> {
    pub file: &'a ModelFile,
    pub json: bool,
    /// Per position: the option's line, or its numeral, once it has been printed.
    lines: Vec<Option<Box<str>>>,
    numerals: Vec<Numeral>,
    positions: Vec<u32>,
    record: Vec<u8>,
}

impl<'a> Printer<'a> {
    pub fn new(file: &'a ModelFile, json: bool) -> Printer<'a> {
        Printer {
            file,
            json,
            lines: vec![None; if json { 0 } else { file.position_count() }],
            numerals: vec![Numeral::default(); if json { file.position_count() } else { 0 }],
            positions: Vec::new(),
            record: Vec::new(),
        }
    }

    pub fn print(&mut self, solution: &[OptionId]) -> Result<(), Failure> {
        let positions = self.file.model().labels(solution);
        self.positions.clear();
        self.positions
            .extend(positions.map(|&position| position as u32));
        sort(&mut self.positions);
        self.record.clear();
        match (self.json, self.file.variables()) {
            (true, variables) => {
                self.write_json();
                if let Some(variables) = variables {
                    self.record.truncate(self.record.len() - "}\n".len());
                    let values = format!(",\"values\":{}}}\n", variables.show_json(solution));
                    self.record.extend(values.bytes());
                }
            }
            (false, Some(variables)) => {
                for line in variables.show(solution).lines().chain([""]) {
                    self.record.extend(text::plain(line).bytes().chain([b'\n']));
                }
            }
            (false, None) => self.write_lines(),
        }
        console::print(&self.record)
    }

    fn write_json(&mut self) {
        self.record.extend_from_slice(br#"{"options":["#);
        let mut end = self.record.len();
        self.record
            .resize(end + NUMERAL_BYTES * self.positions.len(), 0);
        let record = &mut self.record[..];
        for &position in &self.positions {
            let numeral = &mut self.numerals[position as usize];
            if numeral.length == 0 {
                *numeral = Numeral::new(position);
            }
            record[end..end + NUMERAL_BYTES].copy_from_slice(&numeral.bytes);
            end += usize::from(numeral.length);
        }
        self.record.truncate(end);
        self.record.pop_if(|last| *last == b',');
        self.record.extend_from_slice(b"]}\n");
    }

    fn write_lines(&mut self) {
        for position in self.positions.iter().map(|&position| position as usize) {
            let line = self.lines[position].get_or_insert_with(|| line_at(self.file, position));
            self.record.extend_from_slice(line.as_bytes());
        }
        self.record.push(b'\n');
    }
}

/// Sorts positions, which all differ.
fn sort(positions: &mut [u32]) {
    match positions.len() {
        0..=8 => sort_by_rank::<8>(positions),
        9..=16 => sort_by_rank::<16>(positions),
        _ => positions.sort_unstable(),
    }
}

/// Sorts at most `N` by counting those below each. That takes more steps than a usual sort, but
/// they are vector steps with no branch to mispredict.
#[inline(never)]
fn sort_by_rank<const N: usize>(positions: &mut [u32]) {
    let mut padded = [0; N];
    padded[..positions.len()].copy_from_slice(positions);
    let mut ranks = [0; N];
    for &position in &*positions {
        for (rank, other) in ranks.iter_mut().zip(padded) {
            // Every processor compares signed numbers in vectors, and positions are below 2³¹.
            *rank += u32::from((position as i32) < other as i32);
        }
    }
    for (rank, position) in ranks.into_iter().zip(padded).take(positions.len()) {
        positions[rank as usize] = position;
    }
}

/// The option at a position, as the file wrote it and safe for a terminal.
pub fn text_at(file: &ModelFile, position: usize) -> std::borrow::Cow<'_, str> {
    let option = file.option_at(position);
    text::plain(
        option.map_or("(left out: it has no primary item)", |option| {
            file.text(option)
        }),
    )
}

fn line_at(file: &ModelFile, position: usize) -> Box<str> {
    format!("{}\n", text_at(file, position)).into()
}

#[test]
fn positions_are_sorted_at_every_length() {
    for length in 0..40 {
        let expected = Vec::from_iter((0..length).map(|index| index * index * 1000));
        let mut positions = expected.clone();
        fastrand::Rng::with_seed(1).shuffle(&mut positions);
        sort(&mut positions);
        assert_eq!(positions, expected);
    }
}
