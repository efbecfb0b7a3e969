use std::fs::File;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::BoolishValueParser;
use quadrille::puzzles::tiling::{Board, Piece, Placement, Tiling, TilingBuilder};
use quadrille::{Error, OptionId, Solver, Statistics};
use serde::Serialize;

use super::keep;
use crate::exit::{Failure, Outcome, Status};
use crate::listing::Listing;
use crate::session::{Search, Session};
use crate::{console, input, stop};

/// Building may take this much whatever --memory says, so that a small puzzle can be searched with
/// no memo.
const LEAST_MEMORY: usize = 16 << 20;

/// Tile a 2D or 3D board with pieces
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  quadrille tile --board 6x10 --pieces pentominoes --svg tiling.svg
  quadrille tile --board 3x3x3 --pieces soma --count --distinct")]
pub struct Tile {
    /// A board and pieces in ASCII art [default without --board: standard input, also named by -]
    #[arg(conflicts_with = "board")]
    file: Option<PathBuf>,
    /// Print the number of tilings
    #[arg(long, conflicts_with_all = ["all", "limit", "svg", "seed"])]
    count: bool,
    /// Print every tiling
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print at most this many tilings
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Take rotations and reflections of a tiling to be the same
    #[arg(long)]
    distinct: bool,
    /// Print an object on each line, whose "pieces" each have a "name" and "cells"
    #[arg(long)]
    json: bool,
    /// Also draw the first tiling in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Shuffle the search, for a quick varied tiling. It is not uniform [default: no shuffling]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Rows and columns, and layers if it is a box: 6x10 or 3x4x5
    #[arg(long, value_name = "SIZE", requires = "pieces")]
    #[arg(help_heading = "Puzzle")]
    board: Option<Board>,
    /// Built-in sets, beside a file's own pieces: dominoes, tetrominoes, pentominoes, soma
    #[arg(long, value_name = "SETS", value_delimiter = ',')]
    #[arg(help_heading = "Puzzle")]
    pieces: Vec<String>,
    /// How many of each of those: 2, 0..3 or any [default: any for dominoes, and otherwise 1]
    #[arg(long, value_name = "N", requires = "pieces", help_heading = "Puzzle")]
    copies: Option<String>,
    /// Whether pieces may be rotated [default: yes]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true, help_heading = "Puzzle")]
    rotate: Option<bool>,
    /// Whether pieces may be mirrored [default: yes in 2D, no in 3D]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true, help_heading = "Puzzle")]
    flip: Option<bool>,
    #[command(flatten)]
    search: Search,
}

#[derive(Serialize)]
struct Line<'a> {
    pieces: Vec<PlacedPiece<'a>>,
}

#[derive(Serialize)]
struct PlacedPiece<'a> {
    cells: Vec<[usize; 3]>,
    name: &'a str,
}

impl Tile {
    pub fn run(self) -> Outcome {
        let session = self.search.clone().begin();
        let tiling = keep(self.tiling(&session)?);
        let word = |allowed| if allowed { "on" } else { "off" };
        let rotation = word(tiling.rotates());
        let flipping = word(tiling.flips());
        let rules = format!("rotation {rotation}, flipping {flipping}");
        if self.count || self.json {
            console::note(rules);
        } else {
            console::print_line(format_args!("{rules}\n"))?;
        }
        if self.count {
            self.print_count(tiling, &session)
        } else {
            self.print_tilings(tiling, &session)
        }
    }

    fn tiling(&self, session: &Session) -> Result<Tiling, Failure> {
        let mut builder = match &self.board {
            Some(board) => Tiling::builder(board.clone()),
            None => self.read()?,
        };
        for set in &self.pieces {
            builder = builder.pieces(self.built_in(set)?);
        }
        builder = self.rotate.into_iter().fold(builder, TilingBuilder::rotate);
        builder = self.flip.into_iter().fold(builder, TilingBuilder::flip);
        builder = builder.memory_limit(session.memory().max(LEAST_MEMORY));
        let built = builder.build_until(stop::is_due);
        built.map_err(Failure::bad_input)?.ok_or_else(stop::failure)
    }

    fn built_in(&self, set: &str) -> Result<Vec<Piece>, Failure> {
        let pieces = Piece::built_in(set).map_err(|error| Failure::at("--pieces", error))?;
        let Some(copies) = &self.copies else {
            return Ok(pieces);
        };
        let counted = pieces.into_iter().map(|piece| piece.parse_copies(copies));
        let counted: Result<_, _> = counted.collect();
        counted.map_err(|error| Failure::at("--copies", error))
    }

    fn read(&self) -> Result<TilingBuilder, Failure> {
        let path = input::named_file(&self.file);
        let title = input::title(path);
        let file = path.map(File::open).transpose();
        let builder = match file.map_err(|error| Failure::at(&title, error))? {
            Some(file) => TilingBuilder::read(file),
            None => TilingBuilder::read(std::io::stdin().lock()),
        };
        builder.map_err(|error| Failure::at(&title, error))
    }

    fn print_count(&self, tiling: &Tiling, session: &Session) -> Outcome {
        let mut statistics = Statistics::default();
        let mut count = |solver: Solver<'_>| {
            let mut solver = session.configure(solver);
            let count = solver.count();
            statistics += solver.statistics();
            count
        };
        let count = if self.distinct {
            tiling.count_distinct_with(count)
        } else if session.uses_symmetry() {
            tiling.count_with(count)
        } else {
            count(tiling.model().solver())
        };
        session.report(statistics);
        match count {
            // What one of its searches had found says little about the whole.
            Err(Error::Stopped(_)) => Err(stop::failure()),
            count => super::count::print(&count?, self.json),
        }
    }

    fn print_tilings(&self, tiling: &Tiling, session: &Session) -> Outcome {
        let mut listing = Listing::new(self.all, self.limit);
        let solver = if self.distinct {
            tiling.distinct_solver()
        } else {
            tiling.model().solver()
        };
        let solver = self.seed.into_iter().fold(solver, Solver::seed);
        if listing.wants_one() {
            let first = session.ask(solver, Solver::first)?;
            self.print(tiling, &first.ok_or_else(Failure::no_solution)?, true)?;
            return Ok(Status::Finished);
        }
        let visit = |solution: &[OptionId]| {
            if self.distinct && !tiling.is_representative(solution) {
                return ControlFlow::Continue(());
            }
            listing.add(self.print(tiling, solution, listing.is_empty()))
        };
        let flow = session.ask(solver, |solver| solver.try_for_each(visit))?;
        flow.break_value().transpose()?;
        if listing.is_empty() {
            return Err(Failure::no_solution());
        }
        Ok(Status::Finished)
    }

    fn print(&self, tiling: &Tiling, solution: &[OptionId], is_first: bool) -> Result<(), Failure> {
        if is_first && let Some(path) = &self.svg {
            write_picture(path, &tiling.svg(solution))?;
        }
        if self.json {
            let placements = tiling.model().labels(solution);
            let pieces = placements.map(|one| placed_piece(tiling, one)).collect();
            console::print_json(&Line { pieces })
        } else if console::wants_color() {
            console::print_line(tiling.draw_colored(solution))
        } else {
            console::print_line(tiling.draw(solution))
        }
    }
}

fn placed_piece<'a>(tiling: &'a Tiling, placement: &Placement) -> PlacedPiece<'a> {
    let cells = placement.cells().iter();
    PlacedPiece {
        cells: cells.map(|&cell| tiling.board().cell(cell)).collect(),
        name: tiling.pieces()[placement.piece()].name(),
    }
}

fn write_picture(path: &Path, picture: &str) -> Result<(), Failure> {
    // A stop must not leave half a picture, but neither may it wait for the reader of a pipe.
    if path.is_file() || !path.exists() {
        stop::protect();
    }
    let written = std::fs::write(path, picture);
    stop::release();
    written.map_err(|error| Failure::at(path.display(), error))
}
