//! The flags that save a search as it goes, and resume it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use clap::Args;
use quadrille::store::StoreError;
use quadrille::{Checkpoint, Error, Solver};

use crate::exit::Failure;
use crate::session::Session;
use crate::{args, console, ending, lock, output, stop};

#[derive(Clone, Debug, Args)]
pub struct Interval {
    /// Time between saves
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    #[arg(default_value = "60", help_heading = "Checkpoints")]
    checkpoint_interval: Duration,
}

impl Interval {
    /// Asks a question. Calls `begin` with the checkpoint that it starts from, unless that leaves
    /// nothing to do, and `save` with each other one.
    ///
    /// A save that fails on the way is only a warning, since the disk may recover and the search is
    /// worth more. Returns the answer, and how the last save went.
    pub fn ask<'a, T>(
        &self,
        session: &Session,
        solver: Solver<'a>,
        begin: impl FnOnce(&Checkpoint) + Send + 'a,
        save: impl Fn(&Checkpoint) -> Result<(), StoreError> + Send + 'a,
        question: impl FnOnce(&mut Solver<'a>) -> T,
    ) -> (T, Option<Unsaved>) {
        let last = Arc::new(Mutex::new(None));
        let shared = Arc::clone(&last);
        let mut begin = Some(begin);
        let on_checkpoint = move |checkpoint: &Checkpoint| {
            stop::protect();
            let is_finished = checkpoint.is_finished();
            if let Some(begin) = begin.take().filter(|_| !is_finished) {
                begin(checkpoint);
                // Nothing is at stake until the search is under way.
                return stop::release();
            }
            // A checkpoint vouches for the solutions before it, so they must be out first.
            if output::flush().is_err() {
                return;
            }
            let unsaved = save(checkpoint).err().map(|error| {
                console::note(format_args!("warning: not saved: {error}"));
                Unsaved { error, is_finished }
            });
            *lock(&shared) = unsaved;
        };
        let solver = solver.on_checkpoint(self.checkpoint_interval, on_checkpoint);
        let answer = session.protected().ask(solver, question);
        let unsaved = lock(&last).take();
        (answer, unsaved)
    }
}

/// A checkpoint that could not be saved.
#[derive(Debug)]
pub struct Unsaved {
    pub error: StoreError,
    is_finished: bool,
}

#[derive(Debug, Args)]
#[command(mut_arg("checkpoint_interval", |interval| interval.requires("checkpoint")))]
pub struct Saving {
    /// Save the search in this file as it goes and when it stops, and resume from the file if it
    /// exists
    #[arg(long, value_name = "STATE", help_heading = "Checkpoints")]
    pub checkpoint: Option<PathBuf>,
    #[command(flatten)]
    interval: Interval,
}

impl Saving {
    /// The same for a further search, which has another file.
    pub fn in_file(&self, path: PathBuf) -> Saving {
        Saving {
            checkpoint: Some(path),
            interval: self.interval.clone(),
        }
    }

    /// The checkpoint to resume from, if there is one.
    pub fn load(&self) -> Result<Option<Checkpoint>, Failure> {
        match &self.checkpoint {
            Some(path) => Ok(Checkpoint::load(path)?),
            None => Ok(None),
        }
    }

    /// Asks a question that can be resumed, from `resume` if there is one. The outer error is about
    /// the checkpoint.
    pub fn ask<'a, T>(
        &'a self,
        session: &Session,
        solver: Solver<'a>,
        resume: Option<Checkpoint>,
        question: impl FnOnce(&mut Solver<'a>) -> Result<T, Error>,
    ) -> Result<Result<T, Error>, Failure> {
        let Some(path) = &self.checkpoint else {
            return Ok(session.ask(solver, question));
        };
        let save = move |checkpoint: &Checkpoint| checkpoint.save(path);
        // A place that cannot be written is a mistake, and better found now than after days.
        let begin = move |checkpoint: &Checkpoint| {
            if let Err(error) = save(checkpoint) {
                ending::conclude(Err(error.into()));
            }
        };
        let solver = resume.into_iter().fold(solver, Solver::resume);
        match self.interval.ask(session, solver, begin, save, question) {
            (Err(Error::WrongCheckpoint(mismatch)), _) => {
                Err(Failure::at(path.display(), mismatch))
            }
            (_, Some(unsaved)) if !unsaved.is_finished => Err(unsaved.error.into()),
            (answer, _) => Ok(answer),
        }
    }
}
