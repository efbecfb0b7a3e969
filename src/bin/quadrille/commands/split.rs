use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use quadrille::store::{Draft, MAX_PARTS, Part, Plan};
use quadrille::{Checkpoint, Error, Solver};

use super::keep;
use super::work::{blame_model, resuming};
use crate::exit::{Failure, Outcome, Status};
use crate::input::Query;
use crate::{console, slurm, stop, text};

/// Divide a count into parts for a cluster
///
/// Writes a self-contained plan with a ready Slurm script, and prints the parts' numbers. Given a
/// plan's folder and --part, it divides what is left of that part instead, and keeps what the part
/// has done.
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  quadrille split model.dlx --parts 64 --out plan
  quadrille split plan --part 7 --parts 8")]
pub struct Split {
    /// How many parts to make
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_PARTS as u64))]
    parts: usize,
    /// The new or empty folder to write the plan in
    #[arg(long, value_name = "DIR", required_unless_present = "part")]
    out: Option<PathBuf>,
    /// The part to divide again, of the plan in the folder FILE
    #[arg(long, value_name = "I", requires = "file")]
    #[arg(conflicts_with_all = ["out", "require", "forbid", "require_color", "forbid_color"])]
    part: Option<usize>,
    #[command(flatten)]
    query: Query,
}

impl Split {
    pub fn run(self) -> Outcome {
        if self.query.is_capped() {
            let message = "a plan cannot hold --max-cost or --min-value; \
                           give the costs to an item of the model, as its weights";
            return Err(Failure::bad_input(message));
        }
        let draft = match (&self.out, self.part, &self.query.input.file) {
            (Some(folder), ..) => self.new_plan(folder)?,
            (None, Some(part), Some(folder)) => self.new_parts(folder, part)?,
            _ => unreachable!("the flags' rules leave no other case"),
        };
        let numbers = draft.parts();
        stop::protect();
        let written = draft.write_until(stop::is_due);
        stop::release();
        written?.ok_or_else(stop::failure)?;
        console::print_line(text::ranges(numbers))?;
        Ok(Status::Finished)
    }

    fn new_plan(&self, folder: &Path) -> Result<Draft, Failure> {
        let file = self.query.input.read(self.query.session.memory)?;
        let mut assumptions = self.query.assumptions(&file)?;
        let file = keep(assumptions.build_into(file));
        let script = slurm::script(folder, self.parts)?;
        let parts = self.divide(assumptions.solver(file))?;
        Ok(Draft::new(folder, file, parts)?.attach(slurm::SCRIPT_NAME, script))
    }

    fn new_parts(&self, folder: &Path, part: usize) -> Result<Draft, Failure> {
        let plan = Plan::open(folder)?;
        let file = keep(plan.model()?);
        let Part::Pending(checkpoint) = plan.part(part)? else {
            let message = format!("part {part} is done or has been split already");
            return Err(Failure::bad_input(message));
        };
        let parts = self.divide(resuming(file, checkpoint));
        let parts = parts.map_err(|error| blame_model(folder, error))?;
        Ok(Draft::replacing(&plan, part, parts)?)
    }

    fn divide(&self, solver: Solver<'_>) -> Result<Vec<Checkpoint>, Error> {
        let parts = NonZeroUsize::new(self.parts).unwrap_or(NonZeroUsize::MIN);
        self.query.session.ask(solver, |solver| solver.split(parts))
    }
}
