//! What was found out about a puzzle, and how that is printed.

use quadrille::Count;
use quadrille::puzzles::sudoku::{Grid, Record, Sudoku};
use serde::Serialize;

use super::job::Style;
use crate::console::{self, json_line};

#[derive(PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    None,
    Unique,
    Multiple,
    Solved,
    Unsolved,
    Narrowed,
    Counted(Count),
}

#[derive(Serialize)]
struct Json<'a> {
    line: usize,
    status: &'a Verdict,
    solution: Option<String>,
    label: Option<&'a str>,
}

#[derive(Serialize)]
struct CountJson<'a> {
    line: usize,
    count: &'a Count,
    label: Option<&'a str>,
}

impl Verdict {
    pub fn text(
        &self,
        style: Style,
        rules: &Sudoku,
        record: &Record,
        grid: Option<&Grid>,
    ) -> String {
        let line = record.line();
        let label = record.label();
        let alphabet = record.alphabet();
        match (self, style, grid) {
            (Verdict::Counted(count), Style::Json, _) => {
                json_line(&CountJson { line, count, label })
            }
            (Verdict::Counted(count), _, _) => format!("{count}\n"),
            (status, Style::Json, _) => json_line(&Json {
                line,
                status,
                solution: grid.map(|grid| alphabet.spell(grid)),
                label,
            }),
            (_, Style::Drawn, _) => {
                let verdict = match self {
                    Verdict::None => "no solution",
                    Verdict::Unique => "one solution",
                    Verdict::Multiple => "multiple solutions; here is one",
                    Verdict::Solved => "solved",
                    Verdict::Unsolved | Verdict::Narrowed | Verdict::Counted(_) => "the puzzle",
                };
                let label = label.map(console::plain);
                let label = label.map(|label| format!(" ({label})")).unwrap_or_default();
                let drawing = rules.draw_with_rules(grid.unwrap_or(record.puzzle()), alphabet);
                format!("line {line}{label}: {verdict}\n{drawing}")
            }
            (_, Style::Plain, None) => "no solution\n".into(),
            (Verdict::Multiple, Style::Plain, Some(grid)) => {
                alphabet.spell(grid) + " (multiple solutions)\n"
            }
            (_, Style::Plain, Some(grid)) => alphabet.spell(grid) + "\n",
        }
    }
}

#[derive(Serialize)]
struct CandidatesJson<'a> {
    line: usize,
    candidates: Option<Vec<String>>,
    label: Option<&'a str>,
}

/// The candidates of each cell, on one line or in rows. Those of a 9×9 are read back as pencil marks.
pub fn candidates(style: Style, record: &Record, grid: Option<&Grid>) -> String {
    let candidates = grid.map(|grid| record.alphabet().spell_candidates(grid));
    match (style, candidates) {
        (Style::Json, candidates) => json_line(&CandidatesJson {
            line: record.line(),
            candidates,
            label: record.label(),
        }),
        (_, None) => "no solution\n".into(),
        (Style::Plain, Some(lists)) => lists.join(" ") + "\n",
        (Style::Drawn, Some(lists)) => {
            let width = lists.iter().map(String::len).max().unwrap_or(0);
            let padded = Vec::from_iter(lists.iter().map(|list| format!("{list:width$}")));
            let rows = padded.chunks(record.puzzle().side());
            String::from_iter(rows.map(|row| row.join(" ").trim_end().to_owned() + "\n")) + "\n"
        }
    }
}
