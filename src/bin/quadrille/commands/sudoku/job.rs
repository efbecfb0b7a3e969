//! What the threads share, whether they solve or generate.

use std::sync::{Mutex, OnceLock, PoisonError};

use quadrille::Statistics;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::sudoku::{Alphabet, Sudoku};
use serde::Serialize;

use crate::console;
use crate::session::Session;

#[derive(Clone, Copy)]
pub enum Style {
    Json,
    Drawn,
    Plain,
}

pub struct Job {
    pub session: Session,
    pub boxes: Option<(usize, usize)>,
    pub alphabet: Option<Alphabet>,
    pub style: Style,
    /// By side.
    rules: [OnceLock<Result<Sudoku, PuzzleError>>; 26],
    statistics: Mutex<Statistics>,
}

impl Job {
    pub fn new(
        session: Session,
        boxes: Option<(usize, usize)>,
        alphabet: Option<Alphabet>,
        json: bool,
    ) -> Job {
        let style = if json {
            Style::Json
        } else if console::is_terminal() {
            Style::Drawn
        } else {
            Style::Plain
        };
        Job {
            session,
            boxes,
            alphabet,
            style,
            rules: Default::default(),
            statistics: Mutex::default(),
        }
    }

    pub fn rules(&self, side: usize) -> Result<&Sudoku, PuzzleError> {
        let build = || match self.boxes {
            Some((rows, columns)) => Sudoku::builder(side).boxes(rows, columns).build(),
            None => Sudoku::new(side),
        };
        // A side that is too large shares the slot of 0, which is as wrong.
        let slot = self.rules.get(side).unwrap_or(&self.rules[0]);
        slot.get_or_init(build).as_ref().map_err(Clone::clone)
    }

    pub fn tally(&self, statistics: Statistics) {
        if self.session.wants_statistics() {
            let total = self.statistics.lock();
            *total.unwrap_or_else(PoisonError::into_inner) += statistics;
        }
    }

    pub fn finish(self) {
        let total = self.statistics.into_inner();
        self.session
            .report(total.unwrap_or_else(PoisonError::into_inner));
    }
}

pub fn json_line(object: &impl Serialize) -> String {
    serde_json::to_string(object).expect("it holds only strings and numbers") + "\n"
}
