use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use quadrille::format::ModelFile;
use quadrille::store::{Part, Plan};
use quadrille::{Checkpoint, Error, Solver};

use super::merge::array_syntax;
use crate::console;
use crate::exit::{Failure, Outcome, Status};
use crate::saving::Interval;
use crate::session::Search;

/// Count one part of a plan
///
/// It saves as it goes and when it is stopped. It is safe to run again, and to run twice at once.
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  quadrille work plan --part 0\n  seq 0 63 | parallel quadrille work plan --threads 1 --part"
)]
pub struct Work {
    /// The plan's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The part to count, from 0
    #[arg(long, value_name = "I")]
    part: usize,
    #[command(flatten)]
    interval: Interval,
    #[command(flatten)]
    search: Search,
}

/// A solver that goes on from a part's checkpoint, under the assumptions that the plan was made
/// with.
pub fn resuming(file: &ModelFile, checkpoint: Checkpoint) -> Solver<'_> {
    file.model()
        .solver()
        .require(checkpoint.required())
        .forbid(checkpoint.forbidden())
        .resume(checkpoint)
}

impl Work {
    pub fn run(self) -> Outcome {
        let (plan, part, session) = (Plan::open(&self.folder)?, self.part, self.search.begin());
        let checkpoint = match plan.part(part)? {
            Part::Pending(checkpoint) => checkpoint,
            Part::Replaced(parts) => {
                return Err(Failure::new(
                    Status::Finished,
                    format_args!("part {part} is now parts {}", array_syntax(parts)),
                ));
            }
            _ => {
                return Err(Failure::new(
                    Status::Finished,
                    format_args!("part {part} is done already"),
                ));
            }
        };
        let (file, has_begun) = (plan.model()?, AtomicBool::new(false));
        // The first checkpoint is the one just read. Saving it could undo what another process has
        // saved since.
        let save = |checkpoint: &_| {
            if has_begun.swap(true, Ordering::Relaxed) {
                plan.save(part, checkpoint)
            } else {
                Ok(())
            }
        };
        let (count, saved) =
            self.interval
                .ask(&session, resuming(&file, checkpoint), save, Solver::count);
        saved?;
        match count {
            Ok(count) => console::note(format_args!("part {part} is done, with {count} solutions")),
            Err(Error::WrongCheckpoint(_)) => {
                return Err(Failure::bad_input(format_args!(
                    "{}: model.json is not the model that was split",
                    self.folder.display()
                )));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(Status::Finished)
    }
}
