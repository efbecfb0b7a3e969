use clap::Args;
use quadrille::{Explanation, Solver};
use serde::Serialize;

use super::keep;
use crate::exit::{Outcome, Status};
use crate::input::Query;
use crate::session::Search;
use crate::{console, text};

/// Name primary items that cannot be satisfied together
///
/// Prints one on each line. Together they are impossible even if all other primary items are
/// ignored, and each of them is needed for that. Prints none if there is a solution.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille explain model.dlx --forbid 0,2")]
pub struct Explain {
    /// Print one object, with "solvable", "items", and the "required" options that are part of the
    /// cause
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    search: Search,
}

#[derive(Serialize)]
struct Line<'a> {
    items: Vec<&'a str>,
    required: Vec<usize>,
    solvable: bool,
}

impl Explain {
    pub fn run(self) -> Outcome {
        let file = keep(self.query.input.read()?);
        let model = file.model();
        let solver = self.query.solver(file)?;
        let culprits = self.search.begin().ask(solver, Solver::explain)?;
        let items = culprits.iter().flat_map(Explanation::items);
        let names = Vec::from_iter(items.filter_map(|&item| model.name(item)));
        let required = culprits.as_ref().map_or(&[][..], Explanation::required);
        if self.json {
            console::print_json(&Line {
                items: names,
                required: model.labels(required).copied().collect(),
                solvable: culprits.is_none(),
            })?;
            return Ok(Status::Finished);
        }
        console::note(match culprits {
            None => "there is a solution, so nothing to explain",
            Some(_) if names.is_empty() => {
                "no solution: the required and forbidden options clash by themselves"
            }
            Some(_) => "no solution: these items cannot be satisfied together",
        });
        for &option in required {
            let position = model.label(option);
            let line = text::plain(file.text(option));
            console::note(format_args!("with required option {position}: {line}"));
        }
        for name in names {
            console::print_line(text::plain(name))?;
        }
        Ok(Status::Finished)
    }
}
