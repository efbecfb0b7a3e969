//! What the threads share, whether they solve or generate.

use std::path::PathBuf;
use std::sync::Mutex;

use quadrille::Statistics;
use quadrille::puzzles::sudoku::Alphabet;

use super::rules::Rules;
use crate::exit::Failure;
use crate::session::Session;
use crate::{console, lock, picture};

#[derive(Clone, Copy)]
pub enum Style {
    Json,
    Drawn,
    Plain,
}

impl Style {
    pub fn new(json: bool, draw: bool) -> Style {
        if json {
            Style::Json
        } else if draw || console::is_terminal() {
            Style::Drawn
        } else {
            Style::Plain
        }
    }
}

pub struct Job {
    pub session: Session,
    pub rules: Rules,
    pub alphabet: Option<Alphabet>,
    pub style: Style,
    /// Where the first puzzle is to be drawn.
    pub svg: Option<PathBuf>,
    pub statistics: Mutex<Statistics>,
}

impl Job {
    /// Writes the picture that `--svg` asked for.
    pub fn save(&self, picture: Option<String>) -> Result<(), Failure> {
        match (&self.svg, picture) {
            (Some(path), Some(picture)) => picture::write(path, &picture),
            _ => Ok(()),
        }
    }

    pub fn tally(&self, statistics: Statistics) {
        if self.session.stats {
            *lock(&self.statistics) += statistics;
        }
    }
}
