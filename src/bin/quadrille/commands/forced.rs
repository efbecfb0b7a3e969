use clap::Args;
use quadrille::Solver;
use serde_json::json;

use crate::distinct::Distinct;
use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::{console, printer};

/// Print the options that are in every solution, and those in none
///
/// Each line has `always` or `never`, the option's position in the file from 0, and its text. With
/// `--distinct`, each solution is first turned by a symmetry to have the options that are `always`.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille forced model.dlx --require 3")]
pub struct Forced {
    /// Print one object, with "always" and "never": lists of positions in the file from 0
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    distinct: Distinct,
    #[command(flatten)]
    query: Query,
}

impl Forced {
    pub fn run(self) -> Outcome {
        let (file, solver) = self.query.load()?;
        let question = match self.distinct.is_wanted() {
            true => Solver::forced_distinct,
            false => Solver::forced,
        };
        let answer = (self.query.session).ask(self.distinct.configure(solver, file)?, question);
        let answer = answer.map_err(|error| self.distinct.failure(error))?;
        let forced = answer.ok_or_else(Failure::no_solution)?;
        let mut always = printer::positions(file, forced.always());
        let mut never = printer::positions(file, forced.never());
        never.extend(
            (0..file.position_count()).filter(|&position| file.option_at(position).is_none()),
        );
        never.sort_unstable();
        if file.variables().is_some() {
            let is_of_a_variable = |&position: &usize| !printer::text_at(file, position).is_empty();
            always.retain(is_of_a_variable);
            never.retain(is_of_a_variable);
        }
        if self.json {
            console::print_json(&json!({"always": always, "never": never}))?;
            return Ok(Status::Finished);
        }
        for (word, positions) in [("always", always), ("never", never)] {
            for position in positions {
                let text = printer::text_at(file, position);
                console::print_line(format_args!("{word} {position}: {text}"))?;
            }
        }
        Ok(Status::Finished)
    }
}
