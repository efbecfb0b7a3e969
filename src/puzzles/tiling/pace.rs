//! Chances to stop a build.

use crate::error::PuzzleError;

/// The cells that are handled between two chances to stop.
const CELLS_PER_CHECK: usize = 1 << 12;

#[derive(Debug)]
pub(super) enum Unbuilt {
    Stopped,
    Refused(PuzzleError),
}

impl Unbuilt {
    /// Gives a refusal this line, unless it has one.
    pub fn on(self, line: usize) -> Unbuilt {
        match self {
            Unbuilt::Stopped => self,
            Unbuilt::Refused(error) => Unbuilt::Refused(error.on(line)),
        }
    }
}

impl From<PuzzleError> for Unbuilt {
    fn from(error: PuzzleError) -> Unbuilt {
        Unbuilt::Refused(error)
    }
}

/// Asks whether to stop, once enough has been done since the last time.
pub(super) struct Pace<'a> {
    stop: &'a mut dyn FnMut() -> bool,
    cells: usize,
}

impl Pace<'_> {
    /// What a task makes, or `None` if it was stopped.
    pub fn until<T>(
        stop: &mut dyn FnMut() -> bool,
        task: impl FnOnce(&mut Pace<'_>) -> Result<T, Unbuilt>,
    ) -> Result<Option<T>, PuzzleError> {
        match task(&mut Pace { stop, cells: 0 }) {
            Ok(made) => Ok(Some(made)),
            Err(Unbuilt::Stopped) => Ok(None),
            Err(Unbuilt::Refused(error)) => Err(error),
        }
    }

    /// What a task makes when nothing stops it.
    pub fn unstopped<T>(
        task: impl FnOnce(&mut Pace<'_>) -> Result<T, Unbuilt>,
    ) -> Result<T, PuzzleError> {
        Ok(Pace::until(&mut || false, task)?.expect("nothing stops it"))
    }

    pub fn advance(&mut self, cells: usize) -> Result<(), Unbuilt> {
        self.cells += cells;
        if self.cells >= CELLS_PER_CHECK {
            self.cells = 0;
            if (self.stop)() {
                return Err(Unbuilt::Stopped);
            }
        }
        Ok(())
    }
}
