//! A file with one Sudoku, as a model.

use quadrille_puzzles::PuzzleError;
use quadrille_puzzles::sudoku::{Reader, Sudoku};

use super::error::ReadError;
use super::sheet::Sheet;

/// Whether it has a variant's header, a link to f-puzzles, its JSON, or a killer on one line.
pub(super) fn has_rules(text: &str) -> bool {
    let has = |mark: &&str| text.contains(mark);
    ["quadrille-sudoku", "N4Ig", "3x3::", "3x3:d:"]
        .iter()
        .any(has)
        || ["\"size\"", "\"grid\""].iter().all(has)
}

pub(super) fn read(text: &str) -> Result<Sheet, ReadError> {
    let refusal = |error: PuzzleError| match error.line() {
        Some(line) => ReadError::at(line, error.message()),
        None => ReadError::new(error.message()),
    };
    let mut records = Reader::new(text.as_bytes()).map(|record| record.map_err(refusal));
    let record = records
        .next()
        .ok_or_else(|| ReadError::new("there is no Sudoku in it"))??;
    if let Some(second) = records.next() {
        let why = "a second Sudoku begins, but a model is one; `quadrille sudoku` takes any number";
        return Err(ReadError::at(second?.line(), why));
    } else if record.may_be_cut_short() {
        let why = "this may be a 9×9 that was cut short; if it is whole, write it in rows";
        return Err(ReadError::at(record.line(), why));
    }
    let rules = record
        .rules()
        .cloned()
        .unwrap_or_else(|| Sudoku::builder(record.puzzle().side()));
    let model = rules.build().map_err(refusal)?.model(record.puzzle());
    Ok(Sheet::of_model(&model, Clone::clone))
}
