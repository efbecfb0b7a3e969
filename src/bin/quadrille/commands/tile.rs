use std::fs::File;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::tiling::{Board, Piece, Tiling, TilingBuilder};
use quadrille::{Error, OptionId, Solver, Statistics};
use serde_json::json;

use crate::exit::{Failure, Outcome, Status};
use crate::listing::Listing;
use crate::session::{Search, Session};
use crate::{console, input};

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
    /// Shuffle the search, for a quick varied tiling. It is not uniform
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Rows and columns, and layers if it is a box: 6x10 or 3x4x5
    #[arg(
        long,
        value_name = "SIZE",
        requires = "pieces",
        help_heading = "Puzzle"
    )]
    board: Option<Board>,
    /// Built-in sets, beside a file's own pieces: dominoes, tetrominoes, pentominoes, soma
    #[arg(
        long,
        value_name = "SETS",
        value_delimiter = ',',
        help_heading = "Puzzle"
    )]
    pieces: Vec<String>,
    /// How many of each of those: 2, 0..3 or any [default: any for dominoes, and otherwise 1]
    #[arg(long, value_name = "N", requires = "pieces", help_heading = "Puzzle")]
    copies: Option<String>,
    /// Whether pieces may be rotated [default: yes]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true, help_heading = "Puzzle")]
    rotate: Option<bool>,
    /// Whether pieces may be mirrored [default: yes in 2D, no in 3D]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true, help_heading = "Puzzle")]
    flip: Option<bool>,
    #[command(flatten)]
    search: Search,
}

impl Tile {
    pub fn run(self) -> Outcome {
        let tiling = self.tiling()?;
        let [rotation, flipping] =
            [tiling.rotates(), tiling.flips()].map(|allowed| if allowed { "on" } else { "off" });
        let (rules, session) = (
            format!("rotation {rotation}, flipping {flipping}"),
            self.search.clone().begin(),
        );
        if self.count || self.json {
            console::note(rules);
        } else {
            console::print_line(format_args!("{rules}\n"))?;
        }
        if self.count {
            self.print_count(&tiling, &session)
        } else {
            self.print_tilings(&tiling, &session)
        }
    }

    fn tiling(&self) -> Result<Tiling, Failure> {
        let mut builder = self
            .board
            .clone()
            .map_or_else(|| self.read(), |board| Ok(Tiling::builder(board)))?;
        for set in &self.pieces {
            let pieces = Piece::built_in(set)
                .map_err(|error| Failure::bad_input(format_args!("--pieces: {error}")))?;
            let counted = pieces.into_iter().map(|piece| {
                self.copies
                    .iter()
                    .try_fold(piece, |piece, text| piece.parse_copies(text))
            });
            let counted: Result<Vec<_>, PuzzleError> = counted.collect();
            builder = builder.pieces(
                counted.map_err(|error| Failure::bad_input(format_args!("--copies: {error}")))?,
            );
        }
        builder = self.rotate.into_iter().fold(builder, TilingBuilder::rotate);
        self.flip
            .into_iter()
            .fold(builder, TilingBuilder::flip)
            .build()
            .map_err(Failure::bad_input)
    }

    fn read(&self) -> Result<TilingBuilder, Failure> {
        let path = input::named_file(&self.file);
        let fault = |error: &dyn std::fmt::Display| {
            Failure::bad_input(format_args!("{}: {error}", input::title(path)))
        };
        match path {
            Some(path) => TilingBuilder::read(File::open(path).map_err(|error| fault(&error))?),
            None => TilingBuilder::read(std::io::stdin().lock()),
        }
        .map_err(|error| fault(&error))
    }

    fn print_count(&self, tiling: &Tiling, session: &Session) -> Outcome {
        let mut statistics = Statistics::default();
        let count = |solver: Solver<'_>| {
            let mut solver = session.configure(solver);
            let count = solver.count();
            statistics += solver.statistics();
            count
        };
        let count = if self.distinct {
            tiling.count_distinct_with(count)
        } else {
            tiling.count_with(count)
        };
        session.report(statistics);
        match count {
            // What one of its searches had found says little about the whole.
            Err(Error::Stopped(_)) => Err(Failure::new(
                Status::Stopped,
                "stopped before the count was complete",
            )),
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
            self.print(
                tiling,
                &session
                    .ask(solver, Solver::first)?
                    .ok_or_else(Failure::no_solution)?,
                true,
            )?;
            return Ok(Status::Finished);
        }
        let visit = |solution: &[OptionId]| {
            if self.distinct && !tiling.is_representative(solution) {
                return ControlFlow::Continue(());
            }
            listing.add(self.print(tiling, solution, listing.is_empty()))
        };
        session
            .ask(solver, |solver| solver.try_for_each(visit))?
            .break_value()
            .transpose()?;
        if listing.is_empty() {
            Err(Failure::no_solution())
        } else {
            Ok(Status::Finished)
        }
    }

    fn print(&self, tiling: &Tiling, solution: &[OptionId], is_first: bool) -> Result<(), Failure> {
        if let Some(path) = self.svg.as_ref().filter(|_| is_first) {
            let written = std::fs::write(path, tiling.svg(solution));
            written.map_err(|error| {
                Failure::bad_input(format_args!("{}: {error}", input::title(Some(path))))
            })?;
        }
        if self.json {
            let pieces = Vec::from_iter(tiling.model().labels(solution).map(|placement| {
                let cells = Vec::from_iter(
                    placement
                        .cells()
                        .iter()
                        .map(|&cell| tiling.board().cell(cell)),
                );
                json!({"name": tiling.pieces()[placement.piece()].name(), "cells": cells})
            }));
            return console::print_line(json!({ "pieces": pieces }));
        }
        console::print_line(if console::wants_color() {
            tiling.draw_colored(solution)
        } else {
            tiling.draw(solution)
        })
    }
}
