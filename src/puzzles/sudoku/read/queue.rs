//! The records that have been read. The latest are held back, since a rule below them voids them.

use std::collections::VecDeque;

use super::record::Record;
use crate::error::PuzzleError;

#[derive(Debug, Default)]
pub(super) struct Queue {
    pub ready: VecDeque<Result<Record, PuzzleError>>,
    pub held: Vec<Result<Record, PuzzleError>>,
}

impl Queue {
    pub fn release(&mut self) {
        self.ready.extend(self.held.drain(..));
    }

    /// Puts an error in place of what is held.
    pub fn retract(&mut self, error: PuzzleError) {
        self.held.retain(Result::is_err);
        self.refuse(error);
    }

    pub fn refuse(&mut self, error: PuzzleError) {
        self.release();
        self.ready.push_back(Err(error));
    }
}
