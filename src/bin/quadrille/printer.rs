//! The printing of a model file's solutions.

use quadrille::OptionId;
use quadrille::format::ModelFile;
use serde::Serialize;

use crate::exit::Failure;
use crate::{console, text};

/// The positions in the file of some options, in order.
pub fn positions(file: &ModelFile, options: &[OptionId]) -> Vec<usize> {
    let mut positions = Vec::from_iter(file.model().labels(options).copied());
    positions.sort_unstable();
    positions
}

#[derive(Serialize)]
struct Line<'a> {
    options: &'a [usize],
}

/// Prints solutions: as blocks of lines with a blank line after each, or as a JSON object each.
///
/// It keeps its buffers, so that a solution costs no allocation.
#[derive(Debug)]
pub struct Printer<'a> {
    file: &'a ModelFile,
    json: bool,
    /// Per position: the option's line, once it has been printed.
    lines: Vec<Option<Box<str>>>,
    positions: Vec<usize>,
    record: Vec<u8>,
}

impl<'a> Printer<'a> {
    pub fn new(file: &'a ModelFile, json: bool) -> Printer<'a> {
        Printer {
            file,
            json,
            lines: vec![None; if json { 0 } else { file.position_count() }],
            positions: Vec::new(),
            record: Vec::new(),
        }
    }

    pub fn print(&mut self, solution: &[OptionId]) -> Result<(), Failure> {
        self.positions.clear();
        self.positions.extend(self.file.model().labels(solution));
        self.positions.sort_unstable();
        if self.json {
            let options = &self.positions;
            return console::print_json_in(&mut self.record, &Line { options });
        }
        self.record.clear();
        for &position in &self.positions {
            let line = self.lines[position].get_or_insert_with(|| line_at(self.file, position));
            self.record.extend_from_slice(line.as_bytes());
        }
        self.record.push(b'\n');
        console::print(&self.record)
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
