//! From a run of rows to groups that are each meant as one puzzle.
//!
//! A run is held until it ends, since only the number of its rows shows that one is missing. Rows
//! that do not divide into grids stay one group, to be refused together.

use super::symbols::Token;
use crate::error::PuzzleError;
use crate::sudoku::rules::{box_height, is_side};

#[derive(Debug)]
pub(super) struct Row {
    pub line: usize,
    /// The blank lines and comments before it.
    pub gap: usize,
    /// Never empty.
    pub cells: Vec<Token>,
}

impl Row {
    /// Whether it may be a rule or a spreadsheet's empty row, and not a grid's own.
    fn is_filler(&self) -> bool {
        matches!(self.cells[0], Token::Blank | Token::Symbol('-' | '?'))
            && self.cells.iter().all(|&cell| cell == self.cells[0])
    }

    /// Whether it is the header that pandas writes above a grid with an index.
    pub fn is_header(&self) -> bool {
        self.cells.starts_with(&[Token::Blank, Token::Symbol('0')]) && counts_up(&self.cells[1..])
    }

    pub fn is_rule(&self) -> bool {
        self.cells[0] != Token::Blank && self.is_filler()
    }
}

/// The commonest width of the first few rows, and of equals the first that a grid can have.
pub(super) fn width<'a>(rows: impl IntoIterator<Item = &'a Row>) -> usize {
    let written = rows.into_iter().take(64).filter(|row| !row.is_rule());
    let widths = Vec::from_iter(written.take(5).map(|row| row.cells.len()));
    let count = |width| widths.iter().filter(|&&other| other == width).count();
    let ranked = widths
        .iter()
        .rev()
        .max_by_key(|&&it| (count(it), is_side(it)));
    ranked.copied().unwrap_or(0)
}

/// Drops pandas's header and index, or the empty column that a delimiter after each row makes.
/// At the start of a file, it drops a count of puzzles or a list of symbols too.
pub(super) fn drop_margins(rows: &mut Vec<Row>, is_start: bool) {
    let written = rows.iter().filter(|row| !row.is_rule());
    let columns = written
        .clone()
        .map(|row| row.cells.len())
        .max()
        .unwrap_or(0);
    if columns > 4 && is_side(columns - 1) && rows.len() + 1 >= columns {
        let (corner, header) = rows[0].cells.split_at(1);
        let index = rows[1..].iter().map(|row| &row.cells[0]);
        let has_labels = corner == [Token::Blank] && counts_up(header) && counts_up(index);
        let ends_empty =
            |row: &Row| matches!(row.cells.get(columns - 1), None | Some(Token::Blank));
        if has_labels && rows.len() == columns {
            rows.remove(0);
            let labeled = rows.iter_mut().filter(|row| row.cells.len() > 1);
            labeled.for_each(|row| _ = row.cells.remove(0));
        } else if ![6, 9, 16, 25, rows.len()].contains(&columns) && written.clone().all(ends_empty)
        {
            rows.iter_mut()
                .for_each(|row| row.cells.truncate(columns - 1));
        }
    }
    let first = &rows[0].cells;
    let side = width(&rows[1..]);
    let written = rows.iter().filter(|row| !row.is_rule()).count();
    let is_legend = side > 0 && [written, rows.len()].contains(&(side + 1)) && counts_up(first);
    let is_count = first
        .iter()
        .all(|cell| matches!(cell, Token::Symbol('0'..='9')))
        && !first[0].may_be_empty()
        && first.len() < 8
        && (side == 0 || first.len() != width(&*rows));
    if is_start && (is_legend || is_count) {
        rows.remove(0);
    }
}

fn counts_up<'a>(cells: impl IntoIterator<Item = &'a Token>) -> bool {
    let values: Option<Vec<u32>> = cells.into_iter().map(|cell| cell.value()).collect();
    values.is_some_and(|values| values.is_sorted_by(|one, next| one + 1 == *next))
}

/// Whether a run may end before a row with this `gap` above it: it ends with a grid that stands
/// apart, or its rows are whole puzzles.
pub(super) fn may_end(rows: &[Row], gap: usize, symbols: &str) -> bool {
    let side = width(rows);
    let last = rows.iter().rev().take(2 * side);
    let height = last
        .clone()
        .position(|row| row.gap >= gap)
        .map(|top| top + 1);
    let written = |height| last.take(height).filter(|row| !row.is_rule()).count();
    gap > 0 && height.map(written) == Some(if side == 81 { 9 } else { side })
        || side == 16 && are_4x4(rows, symbols)
}

/// The groups among the first rows, up to a grid of another size, and the number of rows used.
pub(super) fn divide<'a>(rows: &'a [Row], symbols: &str) -> (Vec<Vec<&'a Row>>, usize) {
    let width = width(rows);
    let side = if width == 81 && rows.len() > 4 {
        9
    } else {
        width
    };
    if side == 0 || side > 25 || side == 16 && are_4x4(rows, symbols) {
        let line = (!rows[0].is_rule()).then(|| vec![&rows[0]]);
        return (Vec::from_iter(line), 1);
    }
    let end = end_of_width(rows, side);
    let own = drop_spacers(drop_rules(&rows[..end], side), side);
    let mut groups = Vec::new();
    for stretch in stretches(&own, side) {
        let is_whole = stretch.len() % side == 0;
        let height = if is_whole { side } else { stretch.len() };
        groups.extend(stretch.chunks(height).map(<[_]>::to_vec));
    }
    (groups, end)
}

/// Whether lines of sixteen are whole 4×4 puzzles: most can be, or they are too few for a grid and
/// some can be. Sixteen empty ones are one grid.
fn are_4x4(rows: &[Row], symbols: &str) -> bool {
    let has_clues = |row: &&Row| !row.cells.iter().all(|cell| cell.may_be_empty());
    let is_small = |row: &&Row| symbols.len() == 4 || row.cells.iter().all(|it| it.fits(4, ""));
    let sample = rows.iter().take(16).filter(has_clues);
    let small = sample.clone().filter(is_small).count();
    let all = sample.count();
    3 * small > 2 * all || rows.len() < 12 && (small > 0 || all < 3)
}

/// Where rows of another width begin, after a gap or after whole grids.
fn end_of_width(rows: &[Row], side: usize) -> usize {
    let own = width(rows);
    let all = rows.iter().enumerate().filter(|(_, row)| !row.is_rule());
    for (written, (at, row)) in all.enumerate() {
        let may_start = written > 0 && (row.gap > 0 || written % side == 0 || at % side == 0);
        if may_start && row.cells.len() != own && width(&rows[at..]) != own {
            return at;
        }
    }
    rows.len()
}

/// Dashes can be a row only near rows that use them for empty cells.
fn drop_rules(rows: &[Row], side: usize) -> Vec<&Row> {
    let may_be_row = |&(at, row): &(usize, &Row)| {
        let mut near = rows[at.saturating_sub(side)..].iter().take(2 * side);
        let uses_it = |other: &Row| !other.is_rule() && other.cells.contains(&row.cells[0]);
        !row.is_rule() || row.cells.len() == side && near.any(uses_it)
    };
    let kept = rows.iter().enumerate().filter(may_be_row);
    kept.map(|(_, row)| row).collect()
}

/// Drops the fillers that lie in a regular pattern around the grids and between their bands.
fn drop_spacers(rows: Vec<&Row>, side: usize) -> Vec<&Row> {
    let mut blocks = rows.chunk_by(|_, next| next.gap == 0);
    if blocks.all(|block| block.len() == side) {
        return rows;
    }
    let filled = Vec::from_iter((0..rows.len()).filter(|&at| !rows[at].is_filler()));
    let Some((&first, &last)) = filled.first().zip(filled.last()) else {
        return if rows.len() == side { rows } else { Vec::new() };
    };
    let band = box_height(side).unwrap_or(side);
    // How many fillers there are between bands, and between grids.
    for (within, between) in [(1, 1), (1, 2), (1, 0), (0, 1), (0, 2), (0, 0)] {
        let height = side + within * (side / band - 1);
        let period = height + between;
        for top in first.saturating_sub(side)..=first {
            let end = last - (last - top) % period + height;
            let is_own = |&at: &usize| {
                let offset = (at - top) % period;
                offset < height && offset % (band + within) < band
            };
            // Many rows bear a pattern out even if the last grid is cut short.
            let is_borne_out = end <= rows.len() || period > side && end > top + 3 * period.max(8);
            if is_borne_out && filled.iter().all(is_own) {
                let has_empty_grid = top % side == 0 && end - top + side == rows.len();
                let is_plain = has_empty_grid && (period == side || end - top == side);
                let own = (top..end.min(rows.len())).filter(is_own);
                return if is_plain {
                    rows
                } else {
                    own.map(|at| rows[at]).collect()
                };
            }
        }
    }
    rows
}

/// Cuts rows at the gaps that end grids: after a whole one, or else nearest to where one should
/// end. Gaps are strays if the rows come out even, unless a whole grid stands apart and one row
/// off.
fn stretches<'a, 'b>(rows: &'a [&'b Row], side: usize) -> Vec<&'a [&'b Row]> {
    let band = box_height(side).unwrap_or(side);
    let mut stretches = Vec::new();
    let mut rest = rows;
    let mut height = 0;
    let mut is_even = rows.len().is_multiple_of(side);
    for block in rows.chunk_by(|_, next| next.gap == 0).map(<[_]>::len) {
        let offset = (rows.len() - rest.len() + height) % side;
        is_even &= block != side || offset != 1 && offset != side - 1;
        let is_nearest = height.max(block) <= side + 1 && 2 * height + block >= 2 * side;
        let are_bands = height % band == 0 && block % band == 0;
        let is_short = is_nearest && !are_bands && height + block != side;
        let is_end = height % side == 0 || block == side || is_short;
        if height > 0 && is_end {
            stretches.extend(rest.split_off(..std::mem::take(&mut height)));
        }
        height += block;
    }
    stretches.extend((height > 0).then_some(rest));
    if is_even { vec![rows] } else { stretches }
}

/// Says why a group of rows is no grid.
pub(super) fn check_shape(rows: &[&Row]) -> Result<(), PuzzleError> {
    let width = width(rows.iter().copied());
    let side = if width == 81 { 9 } else { width };
    let first = rows[0].line;
    let height = rows.len();
    let (line, why) = if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
        let own = row.cells.len();
        (
            row.line,
            format!("the row has {own} cells, and the others have {width}"),
        )
    } else if !is_side(side) {
        (
            first,
            format!("no Sudoku with boxes has rows of {width} cells"),
        )
    } else if height > side + 1 {
        let last = rows[height - height % side].line;
        let why = format!(
            "the grid has {} rows of {width} cells, unless one from line {first} on is at fault; \
             set them apart by blank lines to have the others read",
            height % side
        );
        (last, why)
    } else if height != side {
        (
            first,
            format!("the grid has {height} rows of {width} cells"),
        )
    } else {
        return Ok(());
    };
    Err(PuzzleError::at(line, why))
}
