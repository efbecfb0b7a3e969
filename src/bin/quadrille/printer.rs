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

/// The longest solution that is sorted by counting the positions below each. That takes more steps
/// than a usual sort, but none of them is a branch to mispredict.
const SHORT: usize = 32;

/// A position and a comma, in a space of fixed size that is copied whole.
#[derive(Clone, Copy, Debug, Default)]
struct Numeral {
    bytes: [u8; 15],
    length: u8,
}

impl Numeral {
    #[cold]
    fn new(position: u32) -> Numeral {
        let text = format!("{position},");
        let mut bytes = [0; 15];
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
    file: &'a ModelFile,
    json: bool,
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
        if self.json {
            self.write_json();
        } else {
            self.write_lines();
        }
        console::print(&self.record)
    }

    fn write_json(&mut self) {
        self.record.extend_from_slice(br#"{"options":["#);
        for &position in &self.positions {
            let numeral = &mut self.numerals[position as usize];
            if numeral.length == 0 {
                *numeral = Numeral::new(position);
            }
            let end = self.record.len() + usize::from(numeral.length);
            self.record.extend_from_slice(&numeral.bytes);
            self.record.truncate(end);
        }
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
    if positions.len() > SHORT {
        return positions.sort_unstable();
    }
    let mut padded = [u32::MAX; SHORT];
    padded[..positions.len()].copy_from_slice(positions);
    let compared = &padded[..positions.len().next_multiple_of(8)];
    for &position in &padded[..positions.len()] {
        let below = compared.iter().map(|&other| u32::from(other < position));
        positions[below.sum::<u32>() as usize] = position;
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
