//! `count --by`: a count with its breakdown, as a table or as JSON.

use std::fmt::Display;

use clap::ValueEnum;
use quadrille::format::ModelFile;
use quadrille::{Breakdown, Count, Solver};
use serde::{Serialize, Serializer};

use crate::exit::{Outcome, Status};
use crate::session::Session;
use crate::{console, printer};

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum By {
    Option,
    Size,
    Cost,
}

#[derive(Serialize)]
struct Line<'a> {
    count: &'a Count,
    #[serde(serialize_with = "as_map")]
    by: &'a [Row<'a>],
}

struct Row<'a> {
    key: String,
    count: &'a Count,
}

fn as_map<S: Serializer>(rows: &&[Row<'_>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(rows.iter().map(|row| (&row.key, row.count)))
}

fn rows<K: Copy + Ord + Display>(breakdown: &Breakdown<K>) -> Vec<Row<'_>> {
    breakdown
        .iter()
        .map(|(key, count)| Row {
            key: key.to_string(),
            count,
        })
        .collect()
}

impl By {
    pub fn print(
        self,
        file: &ModelFile,
        solver: Solver<'_>,
        session: &Session,
        json: bool,
    ) -> Outcome {
        match self {
            By::Option => {
                let by = session.ask(solver, Solver::count_by_option)?;
                // An option that the reader left out is in no solution.
                let none = Count::ZERO;
                let row = |position: usize| Row {
                    key: position.to_string(),
                    count: file
                        .option_at(position)
                        .map_or(&none, |option| by.get(option)),
                };
                self.print_rows(
                    file,
                    by.total(),
                    &Vec::from_iter((0..file.position_count()).map(row)),
                    json,
                )
            }
            By::Size => {
                let by = session.ask(solver, Solver::count_by_size)?;
                self.print_rows(file, by.total(), &rows(&by), json)
            }
            By::Cost => {
                let by = session.ask(solver, Solver::count_by_cost)?;
                self.print_rows(file, by.total(), &rows(&by), json)
            }
        }
    }

    fn print_rows(self, file: &ModelFile, total: &Count, rows: &[Row<'_>], json: bool) -> Outcome {
        if json {
            console::print_json(&Line {
                count: total,
                by: rows,
            })?;
            return Ok(Status::Finished);
        }
        let (heading, last_column) = match self {
            By::Option => ("option", "  text"),
            By::Size => ("size", ""),
            By::Cost => ("cost", ""),
        };
        let total = total.to_string();
        let keys = rows
            .iter()
            .map(|row| row.key.len())
            .fold("option".len(), usize::max);
        let line = |key: &str, count: &str, rest: &str| {
            // Format strings pad to no more than 65,535, and a count can be longer.
            let padding = " ".repeat(total.len().max("solutions".len()) - count.len());
            console::print_line(format_args!("{key:>keys$}  {padding}{count}{rest}"))
        };
        line(heading, "solutions", last_column)?;
        for (position, row) in rows.iter().enumerate() {
            let text = match self {
                By::Option => format!("  {}", printer::text_at(file, position)),
                _ => String::new(),
            };
            line(&row.key, &row.count.to_string(), &text)?;
        }
        line("all", &total, "")?;
        Ok(Status::Finished)
    }
}
