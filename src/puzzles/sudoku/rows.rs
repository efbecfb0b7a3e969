//! From a run of rows to grids.
//!
//! The run is read a little ahead. Its commonest width says how many rows make the next grid, and
//! its blank lines say where a grid ends if it has too few or too many. So a damaged row spoils its
//! own grid and no other.

use std::collections::VecDeque;

use super::line::is_side;
use super::rules::box_height;
use super::symbols::Token;

/// Rows that are read ahead: two of the largest grids, with a header and rules of dashes.
const LOOK_AHEAD: usize = 64;

#[derive(Debug)]
pub(super) struct Row {
    pub line: usize,
    pub follows_gap: bool,
    pub tokens: Vec<Token>,
}

impl Row {
    fn is_all(&self, token: Token) -> bool {
        self.tokens.iter().all(|&own| own == token)
    }

    fn is_dashes(&self) -> bool {
        self.is_all(Token::Symbol('-'))
    }

    fn is_blank(&self) -> bool {
        self.is_all(Token::Blank)
    }

    /// Whether it may be the number of puzzles in the file.
    pub fn is_count(&self) -> bool {
        let is_digit = |token: &Token| matches!(token, Token::Symbol('0'..='9'));
        self.tokens.len() < 8
            && self.tokens.iter().all(is_digit)
            && self.tokens[0] != Token::Symbol('0')
    }
}

/// Whether cells count up by ones, as an index or a list of the symbols does.
fn counts_up(tokens: impl Iterator<Item = Token>) -> bool {
    let value = |token| match token {
        Token::Symbol(symbol) => symbol.to_digit(36),
        Token::Number(number) => Some(number.into()),
        Token::Blank => None,
    };
    tokens
        .map(value)
        .collect::<Option<Vec<_>>>()
        .is_some_and(|values| values.windows(2).all(|pair| pair[0] + 1 == pair[1]))
}

/// The commonest value, and of equals the first that is preferred.
fn commonest(values: &[usize], is_preferred: impl Fn(usize) -> bool) -> Option<usize> {
    values.iter().copied().rev().max_by_key(|&value| {
        (
            values.iter().filter(|&&other| other == value).count(),
            is_preferred(value),
        )
    })
}

pub(super) enum Taken {
    Nothing,
    /// Rows that are each meant as a whole puzzle.
    Lines(Vec<Row>),
    /// Rows that are meant as a grid of this side.
    Grid(Vec<Row>, usize),
}

#[derive(Debug, Default)]
pub(super) struct Rows(pub VecDeque<Row>);

impl Rows {
    pub fn is_full(&self) -> bool {
        self.0.len() >= LOOK_AHEAD
    }

    /// Whether the rows so far stop in the middle of a grid.
    pub fn is_mid_grid(&self) -> bool {
        self.side()
            .is_some_and(|side| !self.written().count().is_multiple_of(side))
    }

    /// Uses up at least one row. `is_small` says whether a cell can be in a 4×4.
    pub fn take(&mut self, is_start: bool, is_small: impl Fn(Token) -> bool) -> Taken {
        self.drop_margins();
        let Some(side) = self.side() else {
            self.0.clear();
            return Taken::Nothing;
        };
        self.drop_rules(side);
        let first = &self.0[0];
        let is_legend = self.0.len() == side + 1 && counts_up(first.tokens.iter().copied());
        if is_start && (is_legend || first.is_count() && first.tokens.len() != side)
            || self.is_at_separator(side, is_start)
        {
            self.0.pop_front();
            Taken::Nothing
        } else if side > 25 || side == 16 && self.are_small(is_small) {
            Taken::Lines(self.0.drain(..1).collect())
        } else {
            Taken::Grid(self.0.drain(..self.height(side)).collect(), side)
        }
    }

    fn written(&self) -> impl Iterator<Item = &Row> {
        self.0.iter().filter(|row| !row.is_dashes())
    }

    fn side(&self) -> Option<usize> {
        commonest(
            &Vec::from_iter(self.written().take(5).map(|row| row.tokens.len())),
            is_side,
        )
    }

    /// Drops the header and index that pandas writes, or the empty column that a delimiter ending
    /// each row makes.
    fn drop_margins(&mut self) {
        let rows = &mut self.0;
        let width = rows.iter().map(|row| row.tokens.len()).max().unwrap_or(0);
        if width <= 4 || !is_side(width - 1) {
            return;
        }
        let has_index = rows.len() == width
            && rows.iter().all(|row| !row.tokens.is_empty())
            && rows[0].tokens[0] == Token::Blank
            && counts_up(rows[0].tokens[1..].iter().copied())
            && counts_up(rows.iter().skip(1).map(|row| row.tokens[0]));
        let ends_empty =
            |row: &Row| row.tokens.len() < width || row.tokens.last() == Some(&Token::Blank);
        if has_index {
            rows.pop_front();
            rows.iter_mut()
                .filter(|row| row.tokens.len() > 1)
                .for_each(|row| _ = row.tokens.remove(0));
        } else if ![6, 9, 16, 25, rows.len()].contains(&width)
            && rows.len() + 1 >= width
            && rows.iter().all(ends_empty)
        {
            rows.iter_mut()
                .for_each(|row| row.tokens.truncate(width - 1));
        }
    }

    /// Drops the lines of dashes that are no rows of the next grid. They can be rows only if it
    /// uses dashes for empty cells, and even then not if there is one after each band.
    fn drop_rules(&mut self, side: usize) {
        let uses_dashes = self
            .written()
            .take(side)
            .any(|row| row.tokens.contains(&Token::Symbol('-')));
        let band = box_height(side).unwrap_or(side);
        let (mut position, mut kept, extent) = (0, 0, side + side / band - 1);
        let is_ruled = self.0.len() >= extent
            && (band..extent)
                .step_by(band + 1)
                .all(|rule| self.0[rule].is_dashes());
        self.0.retain(|row| {
            let may_be_row = uses_dashes
                && row.tokens.len() == side
                && !(is_ruled && position % (band + 1) == band);
            let stays = kept >= side || !row.is_dashes() || may_be_row;
            (position, kept) = (position + 1, kept + usize::from(stays));
            stays
        });
    }

    /// Whether the next row is a spreadsheet's empty one around grids, and not a grid's own.
    fn is_at_separator(&self, side: usize, is_start: bool) -> bool {
        let (rows, has_ended) = (&self.0, !self.is_full());
        let is_uneven = !rows.len().is_multiple_of(side);
        let is_surplus = has_ended && is_uneven && !rows[rows.len() - 1].is_blank();
        let is_between =
            !is_start && rows.get(side + 1).is_some_and(Row::is_blank) && (is_uneven || !has_ended);
        rows[0].is_blank()
            && (is_surplus || is_between || rows.len() != side && rows.iter().all(Row::is_blank))
    }

    /// Whether lines of sixteen are whole 4×4 puzzles: most can be, or they are too few for a grid
    /// and some can be. Sixteen empty ones are one grid.
    fn are_small(&self, is_small: impl Fn(Token) -> bool) -> bool {
        let has_clues = |row: &&Row| {
            !row.tokens
                .iter()
                .all(|&token| token.is_surely_empty() || token == Token::Symbol('0'))
        };
        let sample = || self.0.iter().take(16).filter(has_clues);
        let (small, all) = (
            sample()
                .filter(|row| row.tokens.iter().all(|&token| is_small(token)))
                .count(),
            sample().count(),
        );
        3 * small > 2 * all || self.0.len() < 12 && (small > 0 || all < 3)
    }

    /// How many rows are meant as the next grid. If blank lines do not agree with `side` rows, and
    /// usually come after each grid or each band, they decide.
    fn height(&self, side: usize) -> usize {
        let starts = (1..self.0.len())
            .filter(|&row| self.0[row].follows_gap)
            .chain([self.0.len()]);
        let ends = Vec::from_iter(starts.take(12));
        let lengths = Vec::from_iter(
            [0].iter()
                .chain(&ends)
                .zip(&ends)
                .map(|(start, end)| end - start),
        );
        let usual = commonest(&lengths, |length| side.is_multiple_of(length))
            .filter(|&usual| usual > 1 && side.is_multiple_of(usual));
        let is_regular = |&usual: &usize| {
            ends.len() > side / usual
                && lengths[..side / usual]
                    .iter()
                    .all(|&length| length <= usual + 2)
        };
        match usual.filter(is_regular) {
            Some(usual) if !ends.contains(&side) => ends[side / usual - 1],
            _ => side.min(self.0.len()),
        }
    }
}
