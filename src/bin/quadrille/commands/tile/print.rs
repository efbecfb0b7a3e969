//! The flags that say how tilings are shown.

use std::path::PathBuf;

use clap::Args;
use quadrille::OptionId;
use quadrille::puzzles::tiling::{Cell, Piece, Placement, Tiling};
use serde::Serialize;

use crate::exit::Failure;
use crate::{console, picture};

#[derive(Debug, Args)]
pub struct Printing {
    /// Print an object on each line, whose "pieces" each have a "name" and "cells"
    #[arg(long)]
    pub json: bool,
    /// Also draw the first tiling in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Serialize)]
struct Line<'a, T> {
    pieces: Vec<NamedCells<'a, T>>,
}

#[derive(Serialize)]
struct NamedCells<'a, T> {
    cells: Vec<[T; 3]>,
    name: &'a str,
}

impl Printing {
    pub fn tiling(&self, tiling: &Tiling, solution: &[OptionId]) -> Result<(), Failure> {
        if self.json {
            let named = |placement: &Placement| NamedCells {
                cells: placement
                    .cells()
                    .iter()
                    .map(|&cell| tiling.board().cell(cell))
                    .collect(),
                name: tiling.pieces()[placement.piece()].name(),
            };
            let pieces = tiling.placements(solution).map(named).collect();
            return console::print_json(&Line { pieces });
        }
        console::print_line(if console::wants_color() {
            tiling.draw_colored(solution) + "\n" + &tiling.legend_colored(solution)
        } else if console::is_terminal() {
            tiling.draw(solution) + "\n" + &tiling.legend(solution)
        } else {
            tiling.draw(solution)
        })
    }

    /// Writes the SVG file, if one is wanted.
    pub fn picture(&self, tiling: &Tiling, solution: &[OptionId]) -> Result<(), Failure> {
        match &self.svg {
            Some(path) => picture::write(path, &tiling.svg(solution)),
            None => Ok(()),
        }
    }

    pub fn pieces(&self, pieces: &[Piece]) -> Result<(), Failure> {
        if !self.json {
            return pieces.iter().try_for_each(console::print_line);
        }
        let named = pieces.iter().map(|piece| NamedCells {
            cells: piece.cells().map(Cell::coordinates).collect(),
            name: piece.name(),
        });
        let pieces = named.collect();
        console::print_json(&Line { pieces })
    }
}
