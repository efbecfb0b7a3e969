//! The flags that describe a puzzle.

use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;
use quadrille::puzzles::tiling::{Board, Lattice, Piece, Tiling, TilingBuilder, Wrap};

use crate::exit::Failure;
use crate::{input, stop, tiling_input};

#[derive(Debug, Args)]
pub struct Puzzle {
    /// A board and pieces in ASCII art, or an .xmpuzzle file of BurrTools, whose assemblies are
    /// `--count --distinct`. Whether they come apart is not tested [default without --board: standard input, also named by -]
    #[arg(conflicts_with = "board")]
    file: Option<PathBuf>,
    /// Which problem of a BurrTools file: its number from 1, or its name [default: the first]
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "board",
        help_heading = "Puzzle"
    )]
    problem: Option<String>,
    /// Rows and columns, and layers if it is a box: 6x10 or 3x4x5. Hexagons make a parallelogram,
    /// and so do rhombi of two triangles
    #[arg(
        long,
        value_name = "SIZE",
        requires = "pieces",
        help_heading = "Puzzle"
    )]
    board: Option<String>,
    /// What the board is made of [default: what the file says, or else what --pieces are made of]
    #[arg(long, value_name = "square|triangle|hex", help_heading = "Puzzle")]
    grid: Option<Lattice>,
    /// Join the left and right edges, or the top and bottom too [default: none]
    #[arg(long, value_name = "none|cylinder|torus", help_heading = "Puzzle")]
    wrap: Option<Wrap>,
    /// Built-in sets, beside a file's own pieces: soma, or polyforms such as dominoes, pentominoes,
    /// hexiamonds, tetrahexes and pentacubes, with or without free-, one-sided- or fixed- in front
    #[arg(
        long,
        value_name = "SETS",
        value_delimiter = ',',
        help_heading = "Puzzle"
    )]
    pieces: Vec<String>,
    /// How many of each of those: 2, 0..3 or any [default: any for pieces of one or two cells, and
    /// otherwise 1]
    #[arg(long, value_name = "N", requires = "pieces", help_heading = "Puzzle")]
    copies: Option<String>,
    /// Start with this piece on these cells, such as 'D r0c0 r0c1'; may be repeated
    #[arg(long, value_name = "PLACEMENT", help_heading = "Puzzle")]
    place: Vec<String>,
    /// Whether pieces with no rule of their own may be rotated [default: yes]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true, help_heading = "Puzzle")]
    rotate: Option<bool>,
    /// Whether pieces with no rule of their own may be mirrored [default: yes in 2D, no in 3D]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true, help_heading = "Puzzle")]
    flip: Option<bool>,
}

impl Puzzle {
    pub fn build(&self, memory: usize) -> Result<Tiling, Failure> {
        let pieces = self.pieces()?;
        let of_pieces = pieces.first().map(Piece::lattice);
        let is_usual = |lattice: &Lattice| matches!(lattice, Lattice::Square | Lattice::Cube);
        let lattice = self.grid.or(of_pieces.filter(|lattice| !is_usual(lattice)));
        let path = input::named_file(&self.file);
        let title = input::title(path);
        let mut builder = match &self.board {
            Some(size) => {
                let board = Board::from_size(lattice.unwrap_or_default(), size);
                Tiling::builder(board.map_err(|error| Failure::at("--board", error))?)
            }
            None => tiling_input::read(path, &title, lattice, self.problem.as_deref())?,
        };
        builder = builder.pieces(pieces);
        builder = self.wrap.into_iter().fold(builder, TilingBuilder::wrap);
        builder = self.rotate.into_iter().fold(builder, TilingBuilder::rotate);
        builder = self.flip.into_iter().fold(builder, TilingBuilder::flip);
        for text in &self.place {
            let placed = builder.parse_placement(text);
            builder = placed.map_err(|error| Failure::at("--place", error))?;
        }
        tiling_input::build(builder, &title, memory)
    }

    /// Those of the built-in sets.
    pub fn pieces(&self) -> Result<Vec<Piece>, Failure> {
        let mut pieces = Vec::new();
        for set in &self.pieces {
            let made = Piece::built_in_until(set, stop::is_due);
            let made = made.map_err(|error| Failure::at("--pieces", error))?;
            pieces.extend(made.ok_or_else(stop::failure)?);
        }
        let Some(copies) = &self.copies else {
            return Ok(pieces);
        };
        let counted = pieces.into_iter().map(|piece| piece.parse_copies(copies));
        let counted: Result<_, _> = counted.collect();
        counted.map_err(|error| Failure::at("--copies", error))
    }
}
