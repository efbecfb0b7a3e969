//! From what a file's lines said to rules, once the size is known.

use super::check::{self, Written};
use super::drawing::{Drawing, Shape};
use super::parse::{Listed, RulesParser, Said};
use super::words::{HEADER, VERSION};
use crate::error::PuzzleError;
use crate::sudoku::cage::Cage;
use crate::sudoku::grid::check_side;
use crate::sudoku::marking::Stated;
use crate::sudoku::rules::SudokuBuilder;
use crate::text::quoted;

impl RulesParser {
    /// Rules that are sure to build.
    pub fn finish(&self) -> Result<SudokuBuilder, PuzzleError> {
        let missing = || PuzzleError::new(format!("there is no line `{HEADER} {VERSION}`"));
        let start = self.start.ok_or_else(missing)?;
        let side = self.side()?;
        let mut rules = self.with_regions(SudokuBuilder::new(side))?;
        let line = self.boxes.as_ref().map(|said| said.line);
        let line = line.or(self.size.as_ref().map(|said| said.line));
        rules
            .regions()
            .map_err(|error| error.on(line.unwrap_or(start)))?;
        rules.diagonals = self.has_diagonals;
        rules.windows = self.windows.is_some();
        rules.anti_knight = self.is_anti_knight;
        rules.anti_king = self.is_anti_king;
        let line = self.windows.unwrap_or(start);
        rules.window_cells().map_err(|error| error.on(line))?;
        let mut cages = self.drawn_cages(side)?;
        for listed in &self.listed_cages {
            cages.push(listed.place(side)?);
        }
        check::cages(side, &cages, self.allows_overlap)?;
        for Written { cage, .. } in cages {
            let places = cage.cells.iter().map(|cell| (cell / side, cell % side));
            rules = rules.cage(cage.sum, places);
        }
        for Said { line, value } in &self.markings {
            let cells = from_zero(side, &format!("`{}`", value.kind), &value.cells);
            let marking = cells.map(|cells| Stated {
                cells,
                ..value.clone()
            });
            let placed = marking.and_then(|marking| marking.place(side).and(Ok(marking)));
            rules
                .markings
                .push(placed.map_err(|why| PuzzleError::at(*line, why))?);
        }
        Ok(rules)
    }

    fn side(&self) -> Result<usize, PuzzleError> {
        let (line, side) = match (&self.size, &self.boxes) {
            (Some(size), _) => (size.line, size.value),
            (None, Some(Said { line, value })) => (*line, value.0.saturating_mul(value.1)),
            (None, None) => {
                let mut drawings = self.regions.iter().chain(&self.drawn_cages);
                return Ok(drawings.find_map(Drawing::side).unwrap_or(9));
            }
        };
        check_side(side).map_err(|error| error.on(line))?;
        Ok(side)
    }

    fn with_regions(&self, rules: SudokuBuilder) -> Result<SudokuBuilder, PuzzleError> {
        let side = rules.side;
        let regions = match (&self.boxes, &self.regions) {
            (None, None) => return Ok(rules),
            (Some(Said { value, .. }), None) => return Ok(rules.boxes(value.0, value.1)),
            (None, Some(drawing)) => drawing.shapes(side, "regions")?,
            (Some(boxes), Some(_)) => {
                let why = "regions take the place of boxes, so give only one of them";
                return Err(PuzzleError::at(boxes.line, why));
            }
        };
        check::region_sizes(side, &regions)?;
        for region in regions.iter().filter(|_| !self.allows_pieces) {
            check::in_one_piece(side, "region", region)?;
        }
        let owner = |cell| regions.iter().position(|it| it.cells.contains(&cell));
        Ok(rules.jigsaw((0..side * side).map(owner)))
    }

    fn drawn_cages(&self, side: usize) -> Result<Vec<Written>, PuzzleError> {
        let drawing = self.drawn_cages.as_ref();
        let shapes = drawing.map(|drawing| drawing.shapes(side, "cages"));
        let mut shapes = shapes.transpose()?.unwrap_or_default();
        shapes.retain(|shape| shape.name != ".");
        let is_unused = |said: &&Said<(String, _)>| shapes.iter().all(|it| it.name != said.value.0);
        if let Some(Said { line, value }) = self.sums.iter().find(is_unused) {
            let why = format!("cage {} has a sum, but is not drawn", quoted(&value.0));
            return Err(PuzzleError::at(*line, why));
        }
        let with_sum = |shape| self.with_sum(side, shape);
        shapes.into_iter().map(with_sum).collect()
    }

    fn with_sum(&self, side: usize, shape: Shape) -> Result<Written, PuzzleError> {
        let title = format!("cage {}", quoted(&shape.name));
        let Some(said) = self.sums.iter().find(|said| said.value.0 == shape.name) else {
            return Err(PuzzleError::at(shape.line, format!("{title} has no sum")));
        };
        if !self.allows_pieces {
            check::in_one_piece(side, "cage", &shape)?;
        }
        let cage = Cage {
            sum: said.value.1,
            cells: shape.cells,
        };
        let line = said.line;
        Ok(Written { line, title, cage })
    }
}

impl Listed {
    fn place(&self, side: usize) -> Result<Written, PuzzleError> {
        let line = self.line;
        let title = format!("the cage at r{}c{}", self.cells[0].0, self.cells[0].1);
        let cells =
            from_zero(side, &title, &self.cells).map_err(|why| PuzzleError::at(line, why))?;
        let cells = cells
            .iter()
            .map(|(row, column)| row * side + column)
            .collect();
        let sum = self.sum;
        let cage = Cage { sum, cells };
        Ok(Written { line, title, cage })
    }
}

/// The places of cells that a file counts from 1.
fn from_zero(
    side: usize,
    title: &str,
    cells: &[(usize, usize)],
) -> Result<Vec<(usize, usize)>, String> {
    let place =
        |&(row, column): &(usize, usize)| match row.min(column) > 0 && row.max(column) <= side {
            true => Ok((row - 1, column - 1)),
            false => Err(format!(
                "{title} has r{row}c{column}, which is off a {side}×{side} grid: \
             its cells are r1c1 to r{side}c{side}"
            )),
        };
    cells.iter().map(place).collect()
}
