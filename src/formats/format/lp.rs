//! Writes CPLEX's LP text, for solvers of integer programs. Variable `x7` says that the option at
//! position 7 is taken, and the rows that start with `i3` are those of item 3.
//!
//! Readers differ in the names that they allow, and some take a name for a number or a keyword. So
//! users' text goes only into comments. A row has one bound, since ranges are not read everywhere.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::error::{ExportError, quote};
use super::sheet::{Cell, Sheet, binding_upper};
use super::source::check_export_size;

/// A line is broken before it has more bytes than this. Some readers stop at 255.
const LINE_BYTES: usize = 100;

/// Solvers hold numbers as floats, which keep 15 digits.
const GREATEST_NUMBER: u128 = 999_999_999_999_999;

/// A variable, and its coefficient.
type Term = (String, i128);

#[derive(Default)]
struct Program {
    text: String,
    /// The bytes of the last line.
    line_bytes: usize,
    variables: Vec<String>,
    has_rows: bool,
}

pub(super) fn write(sheet: &Sheet) -> Result<String, ExportError> {
    let mut program = Program::default();
    program.comment("Exact cover as an integer program. Variable xP is the option at position P.");
    for (position, row) in sheet.rows.iter().enumerate() {
        if row.is_labeled {
            program.comment(&format!("x{position} is {:?}", sheet.text(row)));
        }
    }
    program.objective(sheet)?;
    program.line("Subject To");
    for (position, row) in sheet.rows.iter().enumerate() {
        if !row.has_primary {
            program.row(&format!("out{position}"), &[(option(position), 1)], "=", 0);
        }
    }
    for (item, (column, holders)) in sheet.columns.iter().zip(sheet.holders().iter()).enumerate() {
        let name = format!("i{item}");
        program.comment(&format!("{name} is {:?}", sheet.name(column)));
        match column.bounds {
            Some(bounds) => program.primary(&name, sheet.name(column), bounds, holders)?,
            None => program.secondary(&name, sheet, holders),
        }
        check_export_size("LP text", program.text.len())?;
    }
    if !program.has_rows {
        // Some readers need one.
        program.row("always", &[], ">=", 0);
    }
    program.finish()
}

fn option(position: usize) -> String {
    format!("x{position}")
}

fn check_number(number: u128, what: impl FnOnce() -> String) -> Result<(), ExportError> {
    if number <= GREATEST_NUMBER {
        return Ok(());
    }
    let what = what();
    Err(ExportError(format!(
        "LP text cannot express {what}: its readers keep only 15 digits"
    )))
}

impl Program {
    /// It has every option, even at no cost, so that solvers number them as the file does.
    fn objective(&mut self, sheet: &Sheet) -> Result<(), ExportError> {
        let mut terms = Vec::new();
        for (position, row) in sheet.rows.iter().enumerate() {
            let what = || format!("the cost of option {position}");
            check_number(row.cost.unsigned_abs().into(), what)?;
            terms.push((option(position), row.cost.into()));
            self.variables.push(option(position));
        }
        if terms.is_empty() {
            // A sum cannot be written without a variable.
            self.variables.push("none".to_owned());
        }
        self.line("Minimize");
        self.sum("cost", &terms);
        self.end_line();
        Ok(())
    }

    fn primary(
        &mut self,
        name: &str,
        original: &str,
        bounds: (usize, usize),
        holders: &[(usize, Cell)],
    ) -> Result<(), ExportError> {
        let lower = bounds.0;
        let weights = holders.iter().map(|(_, cell)| cell.weight);
        let upper = binding_upper(bounds.1, weights.clone());
        if lower == 0 && upper.is_none() {
            return Ok(());
        }
        let greatest = weights.chain(upper).fold(lower, usize::max);
        let what = || format!("the number {greatest} of item {}", quote(original));
        check_number(greatest as u128, what)?;
        let term = |&(position, cell): &(usize, Cell)| (option(position), cell.weight as i128);
        let terms = Vec::from_iter(holders.iter().map(term));
        match upper {
            _ if lower == bounds.1 => self.row(name, &terms, "=", lower),
            None => self.row(name, &terms, ">=", lower),
            Some(upper) if lower == 0 => self.row(name, &terms, "<=", upper),
            Some(upper) => {
                self.row(&format!("{name}_lower"), &terms, ">=", lower);
                self.row(&format!("{name}_upper"), &terms, "<=", upper);
            }
        }
        Ok(())
    }

    /// All the options of one color count as a single use.
    fn secondary(&mut self, name: &str, sheet: &Sheet, holders: &[(usize, Cell)]) {
        let mut uses = Vec::new();
        let mut by_color = BTreeMap::<u32, Vec<String>>::new();
        for &(position, cell) in holders {
            let variable = option(position);
            match cell.color {
                Some(color) => by_color.entry(color).or_default().push(variable),
                None => uses.push((variable, 1)),
            }
        }
        if uses.len() + by_color.len() < 2 {
            return;
        }
        for (color, mut options) in by_color {
            if options.len() > 1 {
                let any = format!("{name}_c{color}");
                let text = sheet.colors.get(color);
                self.comment(&format!("{any} is the color {text:?}"));
                self.define_any(&any, options);
                options = vec![any];
            }
            uses.extend(options.into_iter().map(|variable| (variable, 1)));
        }
        self.row(name, &uses, "<=", 1);
    }

    /// Adds a variable that is 1 just when one of `options` is.
    fn define_any(&mut self, any: &str, options: Vec<String>) {
        let mut terms = vec![(any.to_owned(), 1)];
        for option in options {
            let name = format!("{any}_{option}");
            let term = (option, -1);
            self.row(&name, &[terms[0].clone(), term.clone()], ">=", 0);
            terms.push(term);
        }
        self.row(&format!("{any}_used"), &terms, "<=", 0);
        self.variables.push(any.to_owned());
    }

    fn finish(mut self) -> Result<String, ExportError> {
        self.line("Binary");
        for variable in std::mem::take(&mut self.variables) {
            self.word(variable);
        }
        self.end_line();
        self.line("End");
        check_export_size("LP text", self.text.len())?;
        Ok(self.text)
    }

    fn row(&mut self, name: &str, terms: &[Term], relation: &str, bound: usize) {
        self.has_rows = true;
        self.sum(name, terms);
        self.word(format_args!("{relation} {bound}"));
        self.end_line();
    }

    fn sum(&mut self, name: &str, terms: &[Term]) {
        self.word(format_args!("{name}:"));
        if terms.is_empty() {
            self.word(format!("0 {}", self.variables[0]));
        }
        for (variable, coefficient) in terms {
            let sign = if *coefficient < 0 { '-' } else { '+' };
            match coefficient.abs() {
                1 => self.word(format_args!("{sign} {variable}")),
                size => self.word(format_args!("{sign} {size} {variable}")),
            }
        }
    }

    fn word(&mut self, word: impl Display) {
        let word = format!(" {word}");
        if self.line_bytes + word.len() > LINE_BYTES {
            self.end_line();
        }
        self.line_bytes += word.len();
        self.text.push_str(&word);
    }

    /// Writes text that has no control characters, on as many lines as it takes.
    fn comment(&mut self, mut text: &str) {
        while !text.is_empty() {
            let mut ends = (0..=LINE_BYTES - 2).rev();
            let end = ends.find(|&end| text.is_char_boundary(end));
            let (line, rest) = text.split_at(end.unwrap_or(text.len()));
            self.text.push_str("\\ ");
            self.line(line);
            text = rest;
        }
    }

    fn line(&mut self, text: &str) {
        self.text.push_str(text);
        self.end_line();
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        self.line_bytes = 0;
    }
}
