//! The flags that save a search as it goes, and resume it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use clap::Args;
use quadrille::store::StoreError;
use quadrille::{Checkpoint, Error, Solver};

use crate::exit::Failure;
use crate::session::Session;
use crate::{args, console};

#[derive(Debug, Args)]
pub struct Interval {
    /// Time between saves
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds, default_value = "60", help_heading = "Checkpoints")]
    checkpoint_interval: Duration,
}

impl Interval {
    /// Asks a question, and calls `save` with each checkpoint.
    ///
    /// A save that fails on the way is only a warning, since the disk may recover and the search is
    /// worth more. Returns the answer, and how the last save went.
    pub fn ask<'a, T>(
        &self,
        session: &Session,
        solver: Solver<'a>,
        save: impl Fn(&Checkpoint) -> Result<(), StoreError> + Send + 'a,
        question: impl FnOnce(&mut Solver<'a>) -> T,
    ) -> (T, Result<(), StoreError>) {
        let last = Arc::new(Mutex::new(Ok(())));
        let shared = Arc::clone(&last);
        let solver = solver.on_checkpoint(self.checkpoint_interval, move |checkpoint| {
            // A checkpoint vouches for the solutions before it, so they must be out first.
            if console::flush().is_ok() {
                let saved = save(checkpoint).inspect_err(|error| {
                    console::note(format_args!("warning: not saved: {error}"))
                });
                *shared.lock().unwrap_or_else(PoisonError::into_inner) = saved;
            }
        });
        let answer = session.ask(solver, question);
        (
            answer,
            std::mem::replace(
                &mut last.lock().unwrap_or_else(PoisonError::into_inner),
                Ok(()),
            ),
        )
    }
}

#[derive(Debug, Args)]
pub struct Saving {
    /// Save the search in this file as it goes and when it stops, and resume from the file if it
    /// exists
    #[arg(long, value_name = "STATE", help_heading = "Checkpoints")]
    pub checkpoint: Option<PathBuf>,
    #[command(flatten)]
    interval: Interval,
}

impl Saving {
    /// The checkpoint to resume from, if there is one.
    pub fn load(&self) -> Result<Option<Checkpoint>, Failure> {
        Ok(self
            .checkpoint
            .as_ref()
            .map(Checkpoint::load)
            .transpose()?
            .flatten())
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
        let (interrupt, has_saved) = (session.interrupt_flag(), AtomicBool::new(false));
        let save = move |checkpoint: &Checkpoint| {
            let saved = checkpoint.save(path);
            // A place that cannot be written at the start is a mistake, and better found now than
            // after days.
            if !has_saved.swap(true, Ordering::Relaxed) && saved.is_err() {
                interrupt.store(true, Ordering::Relaxed);
            }
            saved
        };
        match self.interval.ask(
            session,
            resume.into_iter().fold(solver, Solver::resume),
            save,
            question,
        ) {
            (Err(Error::WrongCheckpoint(mismatch)), _) => Err(Failure::bad_input(format_args!(
                "{}: {mismatch}",
                path.display()
            ))),
            (Err(Error::Stopped(_)), Err(unsaved)) => Err(unsaved.into()),
            (answer, _) => Ok(answer),
        }
    }
}
