//! Chances to stop a build.

use crate::error::PuzzleError;

/// The cells that are handled between two chances to stop.
const CELLS_PER_CHECK: usize = 1 << 12;

/// Asks whether to stop, once enough has been done since the last time. By default it never stops.
#[derive(Default)]
pub(super) struct Stop<'a> {
    test: Option<&'a mut dyn FnMut() -> bool>,
    cells: usize,
    is_due: bool,
}

impl Stop<'_> {
    /// What a task makes, or `None` if it was stopped.
    pub fn when<T>(
        test: &mut dyn FnMut() -> bool,
        task: impl FnOnce(&mut Stop<'_>) -> Result<T, PuzzleError>,
    ) -> Result<Option<T>, PuzzleError> {
        let mut stop = Stop {
            test: Some(test),
            ..Stop::default()
        };
        let made = task(&mut stop);
        (!stop.is_due).then_some(made).transpose()
    }

    /// Its error only unwinds the task, and is never shown.
    pub fn check(&mut self, cells: usize) -> Result<(), PuzzleError> {
        self.cells += cells;
        if self.cells >= CELLS_PER_CHECK {
            self.cells = 0;
            self.is_due = self.test.as_mut().is_some_and(|test| test());
        }
        match self.is_due {
            true => Err(PuzzleError::new("stopped")),
            false => Ok(()),
        }
    }
}
