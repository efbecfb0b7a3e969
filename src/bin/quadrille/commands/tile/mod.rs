//! `tile`: its flags, and which question they ask.

mod count;
mod print;
mod puzzle;

use std::num::NonZeroU64;
use std::ops::ControlFlow;

use clap::{ArgGroup, Args};
use quadrille::puzzles::tiling::{Distinct, Piece, Symmetry, Tiling};
use quadrille::{OptionId, Solver};

use super::keep;
use crate::exit::{Failure, Outcome, Status};
use crate::listing::Listing;
use crate::saving::Saving;
use crate::session::Session;
use crate::{console, output, stop};
use print::Printing;
use puzzle::Puzzle;

/// Tile a board of squares, cubes, triangles or hexagons with pieces
#[derive(Debug, Args)]
#[command(
    group = ArgGroup::new("many").args(["count", "all", "limit"]),
    mut_arg("checkpoint", |checkpoint| checkpoint.requires("many")),
    after_help = "Examples:
  quadrille tile --board 6x10 --pieces pentominoes --svg tiling.svg
  quadrille tile --board 3x3x3 --pieces soma --count --distinct
  quadrille tile --grid triangle --board 6x6 --pieces hexiamonds
  quadrille tile --board 4x4 --wrap torus --pieces dominoes --count"
)]
pub struct Tile {
    /// Print the number of tilings
    #[arg(long, conflicts_with_all = ["svg", "seed"])]
    count: bool,
    /// Print every tiling
    #[arg(long)]
    all: bool,
    /// Print at most this many tilings; with --checkpoint, the next this many
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// Draw only the pieces that lie the same in every tiling, as a hint
    #[arg(long, conflicts_with_all = ["many", "distinct", "seed"])]
    forced: bool,
    /// Print the pieces of --pieces as a tiling file has them, and tile nothing
    #[arg(long, requires = "pieces")]
    #[arg(conflicts_with_all = ["many", "forced", "distinct", "file", "board", "svg"])]
    list_pieces: bool,
    /// Take rotations and reflections of a tiling to be the same
    #[arg(long)]
    distinct: bool,
    /// What --distinct takes to be the same; with rotations, mirror images count apart [default:
    /// all]
    #[arg(long, value_name = "all|rotations", requires = "distinct")]
    symmetry: Option<Symmetry>,
    #[command(flatten)]
    printing: Printing,
    /// Shuffle the search, for a quick varied tiling. It is not uniform [default: no shuffling]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    puzzle: Puzzle,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    session: Session,
}

impl Tile {
    pub fn run(self) -> Outcome {
        let session = &self.session;
        if self.list_pieces {
            self.printing.pieces(&self.puzzle.pieces()?)?;
            return Ok(Status::Finished);
        }
        let tiling = keep(self.puzzle.build(session.memory)?);
        let rotation = rule(tiling, Piece::rotates, tiling.rotates());
        let flipping = rule(tiling, Piece::flips, tiling.flips());
        let rules = format!("rotation {rotation}, flipping {flipping}");
        if self.count || self.printing.json {
            console::note(rules);
        } else {
            console::print_line(format_args!("{rules}\n"))?;
        }
        tiling.note().into_iter().for_each(console::note);
        let symmetry = self.symmetry.unwrap_or_default();
        let distinct = self.distinct.then(|| tiling.distinct(symmetry));
        if self.count {
            let count = match &self.saving.checkpoint {
                Some(state) => count::resumable(tiling, distinct, session, &self.saving, state)?,
                None => count::at_once(tiling, distinct, session)?,
            };
            return super::count::print(&count, self.printing.json);
        }
        let solver = distinct.map_or_else(|| tiling.model().solver(), |one| one.solver());
        let solver = self.seed.into_iter().fold(solver, Solver::seed);
        let listing = Listing::new(self.all, self.limit);
        let options = if self.forced {
            let forced = session.ask(solver, Solver::forced)?;
            forced.map(|forced| forced.always().to_vec())
        } else if listing.wants_one() && self.saving.checkpoint.is_none() {
            session.ask(solver, Solver::first)?.map(Vec::from)
        } else {
            return self.list(tiling, distinct, solver, session, listing);
        };
        let options = options.ok_or_else(Failure::no_solution)?;
        self.printing.picture(tiling, &options)?;
        self.printing.tiling(tiling, &options)?;
        Ok(Status::Finished)
    }

    fn list(
        &self,
        tiling: &Tiling,
        distinct: Option<Distinct<'_>>,
        solver: Solver<'_>,
        session: &Session,
        mut listing: Listing,
    ) -> Outcome {
        let resume = self.saving.load()?;
        let had_tilings = resume.iter().any(|resume| !resume.found().is_zero());
        let saves = self.saving.checkpoint.is_some();
        if saves {
            output::keep_room();
        }
        let visit = |solution: &[OptionId]| {
            if distinct.is_some_and(|distinct| !distinct.is_representative(solution)) {
                return ControlFlow::Continue(());
            }
            let mut drawn = Ok(());
            if listing.is_empty() {
                drawn = self.printing.picture(tiling, solution);
                // Until the next save, a tiling that has been printed would be printed again.
                if saves {
                    stop::protect();
                }
            }
            listing.add(drawn.and_then(|()| self.printing.tiling(tiling, solution)))
        };
        let list = |solver: &mut Solver<'_>| solver.try_for_each(visit);
        let flow = self.saving.ask(session, solver, resume, list)??;
        flow.break_value().transpose()?;
        match listing.is_empty() && !had_tilings {
            true => Err(Failure::no_solution()),
            false => Ok(Status::Finished),
        }
    }
}

/// Whether the pieces may do something, by their `own` rules or else by the puzzle's.
fn rule(tiling: &Tiling, own: fn(&Piece) -> Option<bool>, otherwise: bool) -> &'static str {
    let pieces = tiling.pieces().iter();
    match pieces
        .filter(|piece| own(piece).unwrap_or(otherwise))
        .count()
    {
        0 => "off",
        allowed if allowed == tiling.pieces().len() => "on",
        _ => "on for some pieces",
    }
}
