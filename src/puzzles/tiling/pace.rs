//! Chances to stop a build.

use crate::puzzles::error::PuzzleError;

/// The cells that are handled between two chances to stop.
const CELLS_PER_CHECK: usize = 1 << 12;

#[derive(Debug)]
pub(super) enum Unbuilt {
    Stopped,
    Refused(PuzzleError),
}

impl From<PuzzleError> for Unbuilt {
    fn from(error: PuzzleError) -> Unbuilt {
        Unbuilt::Refused(error)
    }
}

/// Asks whether to stop, once enough has been done since the last time. By default it never stops.
#[derive(Default)]
pub(super) struct Pace<'a> {
    stop: Option<&'a mut dyn FnMut() -> bool>,
    cells: usize,
}

impl<'a> Pace<'a> {
    pub fn new(stop: &'a mut dyn FnMut() -> bool) -> Pace<'a> {
        Pace {
            stop: Some(stop),
            cells: 0,
        }
    }

    pub fn advance(&mut self, cells: usize) -> Result<(), Unbuilt> {
        self.cells += cells;
        if self.cells >= CELLS_PER_CHECK {
            self.cells = 0;
            if self.stop.as_mut().is_some_and(|stop| stop()) {
                return Err(Unbuilt::Stopped);
            }
        }
        Ok(())
    }
}
