//! `count --by`: a count with its breakdown, as a table or as JSON.

use std::fmt::Write;

use clap::ValueEnum;
use quadrille::format::ModelFile;
use quadrille::{Count, Solver};

use crate::exit::{Failure, Outcome, Status};
use crate::session::Session;
use crate::{console, printer};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum By {
    Option,
    Size,
    Cost,
}

/// What a line of JSON may take whatever the memory limit.
const LEAST_LINE_BYTES: usize = 1 << 20;

impl By {
    pub fn print(
        self,
        file: &ModelFile,
        solver: Solver<'_>,
        session: &Session,
        json: bool,
    ) -> Outcome {
        let print = |total: &Count, rows: Vec<(i64, &Count)>| match json {
            true => print_json(total, &rows, session.memory),
            false => self.print_table(file, total, &rows),
        };
        match self {
            By::Option => {
                let by = session.ask(solver, Solver::count_by_option)?;
                // An option that the reader left out is in no solution.
                let none = Count::ZERO;
                let count = |at| file.option_at(at).map_or(&none, |option| by.get(option));
                let counts = (0..file.position_count()).map(count);
                print(by.total(), (0..).zip(counts).collect())
            }
            By::Size => {
                let by = session.ask(solver, Solver::count_by_size)?;
                let rows = by.iter().map(|(size, count)| (size as i64, count));
                print(by.total(), rows.collect())
            }
            By::Cost => {
                let by = session.ask(solver, Solver::count_by_cost)?;
                print(by.total(), by.iter().collect())
            }
        }
    }

    fn print_table(self, file: &ModelFile, total: &Count, rows: &[(i64, &Count)]) -> Outcome {
        let (heading, last_column) = match self {
            By::Option => ("option", "  text"),
            By::Size => ("size", ""),
            By::Cost => ("cost", ""),
        };
        let total = total.to_string();
        let widths = rows.iter().map(|row| row.0.to_string().len());
        let keys = widths.fold("option".len(), usize::max);
        let line = |key: &str, count: &str, rest: &str| {
            // Format strings pad to no more than 65,535, and a count can be longer.
            let padding = " ".repeat(total.len().max("solutions".len()) - count.len());
            console::print_line(format_args!("{key:>keys$}  {padding}{count}{rest}"))
        };
        line(heading, "solutions", last_column)?;
        for (position, (key, count)) in rows.iter().enumerate() {
            let text = match self {
                By::Option => format!("  {}", printer::text_at(file, position)),
                _ => String::new(),
            };
            line(&key.to_string(), &count.to_string(), &text)?;
        }
        line("all", &total, "")?;
        Ok(Status::Finished)
    }
}

/// The line is made whole first, so that a stop does not cut it.
fn print_json(total: &Count, rows: &[(i64, &Count)], memory: usize) -> Outcome {
    let mut line = format!(r#"{{"count":"{total}","by":{{"#);
    for (index, (key, count)) in rows.iter().enumerate() {
        let comma = if index == 0 { "" } else { "," };
        let _ = write!(line, r#"{comma}"{key}":"{count}""#);
        if line.len() > (memory / 2).max(LEAST_LINE_BYTES) {
            let message = "stopped by the memory limit: the line of JSON is too long; \
                           give more --memory, or leave out --json";
            return Err(Failure::new(Status::Stopped, message));
        }
    }
    console::print(&(line + "}}\n"))?;
    Ok(Status::Finished)
}
