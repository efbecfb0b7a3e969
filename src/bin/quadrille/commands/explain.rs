use clap::Args;
use quadrille::format::Variables;
use quadrille::{Explanation, Solver};
use serde::Serialize;

use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::{argument, console, text};

/// Name primary items that cannot be satisfied together
///
/// Prints one on each line. Together they are impossible even if all other primary items are
/// ignored, and each of them is needed for that. Prints none if there is a solution.
///
/// The required options and the rules that are part of the cause are given on standard error. So is
/// an argument by counting or by parity, if one shows it. For FlatZinc, or JSON with expressions, it
/// names constraints in place of items.
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  quadrille explain model.dlx --forbid 0,2")]
pub struct Explain {
    /// Print one object, with "solvable", "items", the "required" options and any "rules" that are
    /// part of the cause, and the "certificate"
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    query: Query,
}

#[derive(Serialize)]
struct Line<'a> {
    items: Vec<&'a str>,
    required: Vec<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    rules: &'a [usize],
    solvable: bool,
    certificate: Option<argument::Json<'a>>,
}

impl Explain {
    /// A file with expressions is explained by its constraints, and not by the items they became.
    fn name_constraints(&self, variables: &Variables) -> Outcome {
        if self.query.has_assumptions() {
            return Err(Failure::bad_input(
                "a model with expressions is explained without assumptions; state them in it",
            ));
        }
        let session = &self.query.session;
        let culprits =
            variables.explain(&mut |solver| session.limit(solver).threads(session.threads()))?;
        let mut names = Vec::from_iter(culprits.iter().flatten().map(String::as_str));
        names.dedup();
        if self.json {
            console::print_json(&Line {
                items: names,
                required: Vec::new(),
                rules: &[],
                solvable: culprits.is_none(),
                certificate: None,
            })?;
            return Ok(Status::Finished);
        }
        console::note(match culprits {
            None => "there is a solution, so nothing to explain",
            Some(_) if names.is_empty() => "no solution: a variable has no values",
            Some(_) => "no solution: these constraints cannot hold together",
        });
        names
            .iter()
            .try_for_each(|name| console::print_line(text::plain(name)))?;
        Ok(Status::Finished)
    }

    pub fn run(self) -> Outcome {
        let (file, solver) = self.query.load()?;
        if let Some(variables) = file.variables() {
            return self.name_constraints(variables);
        }
        let model = file.model();
        let culprits = self.query.session.ask(solver, Solver::explain)?;
        let items = culprits.iter().flat_map(Explanation::items);
        let names = Vec::from_iter(items.filter_map(|&item| model.name(item)));
        let required = culprits.as_ref().map_or(&[][..], Explanation::required);
        let rules = culprits.as_ref().map_or(&[][..], Explanation::rules);
        let certificate = culprits.as_ref().and_then(Explanation::certificate);
        if self.json {
            console::print_json(&Line {
                certificate: certificate.map(|certificate| argument::Json::new(file, certificate)),
                items: names,
                required: model.labels(required).copied().collect(),
                rules,
                solvable: culprits.is_none(),
            })?;
            return Ok(Status::Finished);
        }
        console::note(match culprits {
            None => "there is a solution, so nothing to explain",
            Some(_) if names.is_empty() && (!rules.is_empty() || self.query.is_capped()) => {
                "no solution"
            }
            Some(_) if names.is_empty() => {
                "no solution: the required and forbidden options clash by themselves"
            }
            Some(_) => "no solution: these items cannot be satisfied together",
        });
        if culprits.is_some() && self.query.is_capped() {
            console::note("with the cap on the cost");
        }
        for &option in required {
            let position = model.label(option);
            let line = text::plain(file.text(option));
            console::note(format_args!("with required option {position}: {line}"));
        }
        for &position in rules {
            let name = model.rule_name(position).unwrap_or_default();
            console::note(format_args!("with rule {position} ({name})"));
        }
        if let Some(certificate) = certificate {
            argument::lines(file, certificate)
                .into_iter()
                .for_each(console::note);
        }
        for name in names {
            console::print_line(text::plain(name))?;
        }
        Ok(Status::Finished)
    }
}
