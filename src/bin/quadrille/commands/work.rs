use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};
use quadrille::format::ModelFile;
use quadrille::store::{Merged, Part, Plan};
use quadrille::{Checkpoint, Error, Solver};

use super::keep;
use crate::exit::{Failure, Outcome, Status};
use crate::saving::Interval;
use crate::session::Session;
use crate::slurm::{self, Submission};
use crate::{console, stop, text};

/// Count one part of a plan, or submit all the unfinished ones to Slurm
///
/// It saves as it goes and when it is stopped. It is safe to run again, and to run twice at once.
#[derive(Debug, Args)]
// The last of a repeated flag counts, so that a job's arguments override those in its script.
#[command(args_override_self = true)]
#[command(after_help = "Examples:
  quadrille work plan --part 0
  quadrille work plan --submit -- --partition=long --time=8:00:00
  seq 0 63 | parallel quadrille work plan --threads 1 --part")]
pub struct Work {
    /// The plan's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The folder to take in place of the one that a job script names
    #[arg(long, value_name = "DIR", hide = true)]
    plan: Option<PathBuf>,
    /// The part to count, from 0
    #[arg(long, value_name = "I", required_unless_present = "submit")]
    part: Option<usize>,
    /// Go on to parts I + N, I + 2N and so on. With --submit: keep array indexes below N [default
    /// there: 1001]
    #[arg(long, value_name = "N")]
    stride: Option<NonZeroUsize>,
    /// Submit the unfinished parts as a Slurm job array, whose tasks get the other flags
    #[arg(long, conflicts_with = "part")]
    submit: bool,
    /// With --submit: options for sbatch
    #[arg(last = true, conflicts_with = "part")]
    sbatch_options: Vec<OsString>,
    #[command(flatten)]
    interval: Interval,
    #[command(flatten)]
    session: Session,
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

/// What an error in resuming a part means for its plan.
pub fn blame_model(folder: &Path, error: Error) -> Failure {
    match error {
        Error::WrongCheckpoint(_) | Error::UnknownOption(_) => Failure::at(
            folder.display(),
            "model.json is not the model that was split",
        ),
        error => error.into(),
    }
}

impl Work {
    pub fn run(mut self, flags: &ArgMatches) -> Outcome {
        self.folder = self.plan.take().unwrap_or(self.folder);
        let plan = Plan::open(&self.folder)?;
        match self.part {
            Some(first) => self.count_from(plan, first)?,
            None => self.submit(&plan, flags)?,
        }
        Ok(Status::Finished)
    }

    fn count_from(&self, mut plan: Plan, mut part: usize) -> Result<(), Failure> {
        let stride = self.stride.map_or(usize::MAX, usize::from);
        let mut file = None;
        plan.clear_temporary_files();
        loop {
            match plan.part(part)? {
                Part::Pending(checkpoint) => {
                    plan.check_writable(part)?;
                    let file = match file {
                        Some(file) => file,
                        None => *file.insert(keep(plan.model()?)),
                    };
                    self.count(&plan, part, resuming(file, checkpoint))?;
                }
                Part::Replaced(parts) => {
                    let parts = text::ranges(parts);
                    console::note(format_args!("part {part} is now parts {parts}"));
                }
                _ => console::note(format_args!("part {part} is done already")),
            }
            part = part.saturating_add(stride);
            if part >= plan.part_count() {
                return Ok(());
            }
            if stop::is_due() {
                return Err(stop::failure());
            }
            // The next part may have been split meanwhile.
            let latest = Plan::open(&self.folder)?;
            if latest.part_count() > plan.part_count() {
                plan = latest;
            }
        }
    }

    fn count(&self, plan: &Plan, part: usize, solver: Solver<'_>) -> Result<(), Failure> {
        // The first checkpoint is the one just read. Saving it could undo what another process has
        // saved since.
        let begin = |_: &_| {};
        let save = |checkpoint: &_| plan.save(part, checkpoint);
        let session = &self.session;
        let (count, unsaved) = self
            .interval
            .ask(session, solver, begin, save, Solver::count);
        if let Some(unsaved) = unsaved {
            return Err(unsaved.error.into());
        }
        let count = count.map_err(|error| blame_model(&self.folder, error))?;
        console::note(format_args!("part {part} is done, with {count} solutions"));
        Ok(())
    }

    fn submit(&self, plan: &Plan, flags: &ArgMatches) -> Result<(), Failure> {
        let Merged::Missing(parts) = plan.merge()? else {
            console::note("every part is done, so there is nothing to submit");
            return Ok(());
        };
        let submission = Submission {
            folder: &self.folder,
            parts,
            stride: self.stride.map_or(slurm::ARRAY_SIZE, usize::from),
            sbatch_options: &self.sbatch_options,
            work_options: options_for_tasks(flags),
        };
        submission.run()
    }
}

/// The flags about searching and saving that were given, as they were given.
fn options_for_tasks(flags: &ArgMatches) -> Vec<OsString> {
    let command = Session::augment_args(Interval::augment_args(Command::new("work")));
    let mut options = Vec::new();
    for flag in command.get_arguments() {
        let id = flag.get_id().as_str();
        if flags.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        options.extend(flag.get_long().map(|name| format!("--{name}").into()));
        if flag.get_action().takes_values() {
            options.extend(flags.get_raw(id).into_iter().flatten().map(OsString::from));
        }
    }
    options
}
