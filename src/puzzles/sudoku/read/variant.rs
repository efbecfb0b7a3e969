//! One variant of a file, from its header to the next: its rules, and then its puzzles.

use std::collections::VecDeque;
use std::sync::Arc;

use super::givens::Givens;
use super::record::Record;
use crate::puzzles::error::PuzzleError;
use crate::puzzles::sudoku::alphabet::Alphabet;
use crate::puzzles::sudoku::file::{RulesParser, keyword_of};
use crate::puzzles::sudoku::rules::SudokuBuilder;

type Ready = VecDeque<Result<Record, PuzzleError>>;

#[derive(Debug)]
pub(super) struct Variant {
    /// The line of the header.
    line: usize,
    alphabet: Option<Alphabet>,
    stage: Stage,
    /// Whether it still lacks the clues that a line `givens` promised.
    is_owed_givens: bool,
}

#[derive(Debug)]
enum Stage {
    Rules(Box<RulesParser>),
    Givens(Arc<SudokuBuilder>, Givens),
    /// There was an error, and the rest is skipped.
    Broken,
}

impl Variant {
    pub fn new(line: usize, alphabet: Option<Alphabet>) -> Variant {
        Variant {
            line,
            alphabet,
            stage: Stage::Rules(Box::default()),
            is_owed_givens: false,
        }
    }

    /// One that is all givens.
    pub fn of(rules: Arc<SudokuBuilder>, alphabet: Option<Alphabet>) -> Variant {
        let givens = Givens::new(rules.side, alphabet);
        Variant {
            stage: Stage::Givens(rules, givens),
            ..Variant::new(1, alphabet)
        }
    }

    pub fn take(&mut self, line: usize, text: &str, ready: &mut Ready) {
        match (self.advance(line, text), &self.stage) {
            (Ok(record), _) => ready.extend(record.map(Ok)),
            (Err(error), Stage::Givens(_, givens)) if givens.stands_alone(text) => {
                self.is_owed_givens = false;
                ready.push_back(Err(error));
            }
            (Err(error), _) => self.refuse(error, ready),
        }
    }

    pub fn refuse(&mut self, error: PuzzleError, ready: &mut Ready) {
        self.stage = Stage::Broken;
        ready.push_back(Err(error));
    }

    fn advance(&mut self, line: usize, text: &str) -> Result<Option<Record>, PuzzleError> {
        match &mut self.stage {
            Stage::Rules(parser) => {
                parser.take(line, text)?;
                if parser.is_done() {
                    let rules = parser.finish()?;
                    let givens = Givens::new(rules.side, self.alphabet);
                    self.stage = Stage::Givens(Arc::new(rules), givens);
                    self.is_owed_givens = true;
                }
                Ok(None)
            }
            Stage::Givens(rules, givens) => {
                // An alphabet of the user's own could spell a keyword.
                if let Some(keyword) = keyword_of(text).filter(|_| self.alphabet.is_none()) {
                    let why = format!("`{keyword}` stands among the givens, which must come last");
                    return Err(PuzzleError::at(line, why));
                }
                let record = givens.take(line, text)?;
                self.is_owed_givens &= record.is_none();
                record.map(|record| record.under(rules)).transpose()
            }
            Stage::Broken => Ok(None),
        }
    }

    pub fn finish(self, ready: &mut Ready) {
        match self.stage {
            Stage::Rules(parser) => ready.push_back(parser.finish().and_then(|rules| {
                Record::empty(rules.side, self.line, self.alphabet)?.under(&Arc::new(rules))
            })),
            Stage::Givens(rules, givens) => {
                let records = givens.finish();
                if records.is_empty() && self.is_owed_givens {
                    let why = "the variant has a line `givens`, but no grid after it";
                    ready.push_back(Err(PuzzleError::at(self.line, why)));
                }
                ready.extend(records.into_iter().map(|record| record?.under(&rules)));
            }
            Stage::Broken => {}
        }
    }
}
