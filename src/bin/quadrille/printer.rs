//! The printing of a model file's solutions.

use std::fmt::Write;

use quadrille::OptionId;
use quadrille::format::ModelFile;

use crate::console;
use crate::exit::Failure;

/// The positions in the file of a solution's options, in order, as a JSON list.
pub fn json_positions(file: &ModelFile, solution: &[OptionId]) -> String {
    let mut positions = Vec::from_iter(file.model().labels(solution));
    positions.sort_unstable();
    serde_json::to_string(&positions).expect("numbers are JSON")
}

/// Prints solutions: as blocks of lines with a blank line after each, or as a JSON object each.
#[derive(Debug)]
pub struct Printer<'a> {
    file: &'a ModelFile,
    json: bool,
    sorted: Vec<OptionId>,
    text: String,
}

impl<'a> Printer<'a> {
    pub fn new(file: &'a ModelFile, json: bool) -> Printer<'a> {
        Printer {
            file,
            json,
            sorted: Vec::new(),
            text: String::new(),
        }
    }

    pub fn print(&mut self, solution: &[OptionId]) -> Result<(), Failure> {
        if self.json {
            return console::print_line(format_args!(
                r#"{{"options":{}}}"#,
                json_positions(self.file, solution)
            ));
        }
        solution.clone_into(&mut self.sorted);
        self.sorted.sort_unstable();
        self.text.clear();
        for &option in &self.sorted {
            let _ = writeln!(self.text, "{}", console::plain(self.file.text(option)));
        }
        self.text.push('\n');
        console::print(&self.text)
    }
}
