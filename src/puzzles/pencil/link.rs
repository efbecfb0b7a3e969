//! Addresses of puzz.link and its kin: `…/p?GENRE/COLUMNS/ROWS/DATA`. The ways to spell cells in the
//! data are those of pzprjs.

use std::str::Chars;

use super::{Clue, Genre, MOST_SIDE, Pencil};
use crate::text::quoted;

/// What is left of an address's data. Its readers give nothing if that ends too soon or is misspelled.
pub(super) struct Link<'a>(Chars<'a>);

pub(super) fn read(address: &str) -> Result<Pencil, String> {
    let query = address.split_once('?').map_or(address, |it| it.1);
    let query = query.split(['&', '#']).next().unwrap_or(query);
    let mut parts = query.trim_end_matches('/').splitn(4, '/');
    let name = parts.next().unwrap_or("");
    let genre = Genre::named(name.trim_end_matches("_edit").trim_end_matches("_play"))?;
    let mut side = || match parts.next().map(|part| (part, part.parse())) {
        Some((_, Ok(side @ 1..=MOST_SIDE))) => Ok(side),
        Some((part, Err(_))) if part.starts_with(|it: char| it.is_ascii_alphabetic()) => {
            Err(format!(
                "the address asks for the variant {}, which is not known",
                quoted(part)
            ))
        }
        _ => Err(format!(
            "the address must give from 1 to {MOST_SIDE} columns and rows"
        )),
    };
    let (columns, rows) = (side()?, side()?);
    let mut data = parts.next().unwrap_or("");
    let mut puzzle = Pencil {
        genre,
        parameter: 0,
        rows,
        columns,
        cells: Vec::new(),
    };
    if let Some(what) = genre.parameter {
        let parts = data
            .split_once('/')
            .and_then(|it| Some((it.0.parse::<u16>().ok()?.into(), it.1)));
        (puzzle.parameter, data) =
            parts.ok_or(format!("the address lacks the number of {what}"))?;
    }
    let mut link = Link(data.chars());
    let is_read = (genre.link)(&mut link, &mut puzzle).is_some();
    let read = data.len() - link.0.as_str().len();
    match (is_read, link.0.next()) {
        (true, None) if puzzle.cells.iter().all(|&it| (genre.allows)(it)) => Ok(puzzle),
        (true, None) => Err(format!(
            "the address has a cell that is not {}",
            genre.cells
        )),
        (true, Some(_)) => Err(format!(
            "the data goes on after the last cell, at its character {}",
            read + 1
        )),
        (false, None) => Err("the data is cut short, or its end is misspelled".into()),
        (false, Some(_)) => Err(format!("the data is misspelled at its character {read}")),
    }
}

impl Link<'_> {
    pub fn symbol(&mut self) -> Option<char> {
        self.0.next()
    }

    fn digits(&mut self, count: usize, base: u32) -> Option<usize> {
        (0..count).try_fold(0, |number, _| {
            Some(number * base as usize + self.symbol()?.to_digit(base)? as usize)
        })
    }

    /// Fills the grid by `read`, which gives a cell, and how many empty ones follow it.
    pub fn fill(
        &mut self,
        puzzle: &mut Pencil,
        read: fn(&mut Self) -> Option<(Clue, usize)>,
    ) -> Option<()> {
        while puzzle.cells.len() < puzzle.rows * puzzle.columns {
            let (clue, empty) = read(self)?;
            puzzle.cells.push(clue);
            puzzle.cells.resize(puzzle.cells.len() + empty, Clue::Empty);
        }
        puzzle.cells.truncate(puzzle.rows * puzzle.columns);
        Some(())
    }

    /// Numbers from 0 to 4: `decode4Cell`.
    pub fn small_numbers(&mut self, puzzle: &mut Pencil) -> Option<()> {
        self.fill(puzzle, |link| match link.symbol()? {
            '.' => Some((Clue::Unknown, 0)),
            symbol => match symbol.to_digit(36)? as usize {
                code @ ..15 => Some((Clue::Number(code % 5), code / 5)),
                code => Some((Clue::Empty, code.checked_sub(16)?)),
            },
        })
    }

    /// Any numbers: `decodeNumber16`.
    pub fn numbers(&mut self, puzzle: &mut Pencil) -> Option<()> {
        self.fill(puzzle, |link| match link.symbol()? {
            '.' => Some((Clue::Unknown, 0)),
            '-' => Some((Clue::Number(link.digits(2, 16)?), 0)),
            '+' => Some((Clue::Number(link.digits(3, 16)?), 0)),
            symbol => match symbol.to_digit(36)? as usize {
                code @ ..16 => Some((Clue::Number(code), 0)),
                code => Some((Clue::Empty, code - 16)),
            },
        })
    }

    /// So many values below `base`, of which a symbol has `each`, the highest first.
    fn packed(&mut self, count: usize, base: usize, each: u32) -> Option<Vec<usize>> {
        let mut values = Vec::new();
        while values.len() < count {
            let code = self.digits(1, base.pow(each) as u32)?;
            values.extend((0..each).rev().map(|power| code / base.pow(power) % base));
        }
        values.truncate(count);
        Some(values)
    }

    /// White and black circles: `decodeCircle`.
    pub fn circles(&mut self, puzzle: &mut Pencil) -> Option<()> {
        let values = self.packed(puzzle.rows * puzzle.columns, 3, 3)?.into_iter();
        puzzle
            .cells
            .extend(values.map(|it| [Clue::Empty, Clue::White, Clue::Black][it]));
        Some(())
    }

    /// Regions, by their walls: `decodeBorder`.
    pub fn regions(&mut self, puzzle: &mut Pencil) -> Option<()> {
        let (rows, columns) = (puzzle.rows, puzzle.columns);
        let right = self.packed(rows * (columns - 1), 2, 5)?;
        let below = self.packed((rows - 1) * columns, 2, 5)?;
        let wall = |one: usize, other: usize| match (one.min(other), one.abs_diff(other) == columns)
        {
            (first, true) => below[first],
            (first, false) => right[first - first / columns],
        };
        puzzle.cells = vec![Clue::Empty; rows * columns];
        let mut regions = 0..;
        for first in 0..rows * columns {
            let mut waiting = Vec::from_iter((puzzle.cells[first] == Clue::Empty).then_some(first));
            let region = Clue::Region(regions.start);
            regions.start += waiting.len();
            while let Some(cell) = waiting.pop() {
                if std::mem::replace(&mut puzzle.cells[cell], region) == Clue::Empty {
                    waiting.extend(puzzle.neighbors(cell).filter(|&next| wall(cell, next) == 0));
                }
            }
        }
        Some(())
    }
}
