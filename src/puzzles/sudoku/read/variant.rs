//! One variant of a file, from its header to the next: its rules, and then its puzzles.

use std::sync::Arc;

use super::givens::Givens;
use super::queue::Queue;
use super::record::Record;
use super::symbols::Token;
use crate::error::PuzzleError;
use crate::sudoku::alphabet::Alphabet;
use crate::sudoku::file::{RulesParser, check_givens};
use crate::sudoku::rules::SudokuBuilder;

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

    pub fn take(&mut self, line: usize, text: &str, queue: &mut Queue) {
        if let Stage::Givens(..) = self.stage
            && let Err(error) = check_givens(line, text)
        {
            self.stage = Stage::Broken;
            return queue.retract(error);
        }
        match (self.advance(line, text), &self.stage) {
            (Ok(None), _) => {}
            (Ok(Some(record)), _) => {
                queue.release();
                queue.held.push(Ok(record));
            }
            (Err(error), Stage::Givens(_, givens)) if givens.stands_alone(text) => {
                self.is_owed_givens = false;
                queue.refuse(error);
            }
            (Err(error), _) => self.refuse(error, queue),
        }
    }

    pub fn refuse(&mut self, error: PuzzleError, queue: &mut Queue) {
        self.stage = Stage::Broken;
        queue.refuse(error);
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
                let record = givens.take(line, text)?;
                self.is_owed_givens &= record.is_none();
                record.map(|record| record.under(rules)).transpose()
            }
            Stage::Broken => Ok(None),
        }
    }

    pub fn finish(self, queue: &mut Queue) {
        match self.stage {
            Stage::Rules(parser) => queue.held.push(parser.finish().and_then(|rules| {
                let cells = vec![Token::Blank; rules.side * rules.side];
                Record::of_side(rules.side, &cells, &[self.line], self.alphabet)?
                    .under(&Arc::new(rules))
            })),
            Stage::Givens(rules, givens) => {
                let records = givens.finish();
                if records.is_empty() && self.is_owed_givens {
                    let why = "the variant has a line `givens`, but no grid after it";
                    queue.refuse(PuzzleError::at(self.line, why));
                }
                queue
                    .held
                    .extend(records.into_iter().map(|record| record?.under(&rules)));
            }
            Stage::Broken => {}
        }
    }
}
