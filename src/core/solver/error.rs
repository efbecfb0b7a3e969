//! Why a query gave no answer.

use std::fmt;

use quadrille_base::{Count, Item, OptionId, StopReason};

use super::{Checkpoint, CheckpointMismatch, CostedSolution};

/// Why a query gave no answer. Having no solution is an answer, and never an error.
///
/// ```
/// use quadrille::Error;
/// # let mut builder = quadrille::Model::builder();
/// # let item = builder.primary();
/// # builder.option((), [item]);
/// # let model = builder.build().unwrap();
///
/// match model.solver().node_limit(0).count() {
///     Ok(count) => println!("exactly {count}"),
///     Err(Error::Stopped(stopped)) => println!("at least {}", stopped.found()),
///     Err(error) => eprintln!("{error}"),
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A limit was reached, or the query was canceled.
    Stopped(Box<Stopped>),
    /// A required or forbidden option, or one of the start, is not one of the model's.
    UnknownOption(OptionId),
    /// The checkpoint to resume from is not one of this query.
    WrongCheckpoint(CheckpointMismatch),
    /// The total cost of a solution to be reported does not fit in an `i64`.
    CostOverflow,
    /// The objectives, the penalties and the cost of changes do not fit in one `i64` for each option.
    /// An objective is multiplied there by as much as all the later ones can vary.
    ObjectiveTooLarge,
    /// A [`SolutionSet`](super::SolutionSet) was asked about costs, but the model has penalties.
    HasPenalties,
    /// A count was to be split into more than 2²² parts.
    TooManyParts(usize),
    /// A query was to be saved, resumed or split, but one of the model's constraints has no
    /// [identity](crate::Constraint::identity).
    NoIdentity,
    /// A color was required or forbidden of an item that is not a secondary item of the model.
    NotSecondary(Item),
    /// This color was required or forbidden of this item, but no option gives it to any item.
    UnknownColor(Item, usize),
    /// The [gap](super::Solver::gap) is 1 or more, as a percentage in place of a fraction would be.
    GapTooLarge(f64),
    /// All the places that were given to [`generate`](super::Solver::generate) leave several solutions.
    TooFewClues,
    /// One of the [generators](super::Solver::generators) is no symmetry of the model.
    BadGenerator(BadGenerator),
    /// Solutions were wanted up to symmetry, but the model has a constraint of the user's own,
    /// penalties or several objectives, whose symmetries cannot be established.
    UnknownSymmetry,
    /// This was wanted, but it cannot go by [chosen options](super::Solver::over).
    NotOverChosen(&'static str),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Stopped(stopped) => stopped.fmt(f),
            Error::UnknownOption(option) => write!(f, "the model has no option {option}"),
            Error::WrongCheckpoint(mismatch) => mismatch.fmt(f),
            Error::TooManyParts(parts) => write!(
                f,
                "{parts} parts are too many; the limit is {}",
                super::split::MOST_PARTS
            ),
            Error::NoIdentity => f.write_str("a checkpoint needs an identity for each constraint"),
            Error::NotSecondary(item) => write!(
                f,
                "a color is assumed of item {}, which is not a secondary item of the model",
                item.index()
            ),
            Error::UnknownColor(item, color) => write!(
                f,
                "color {color} is assumed of item {}, but no option has that color",
                item.index()
            ),
            Error::GapTooLarge(gap) => write!(
                f,
                "a gap is a fraction below 1, not {gap}; for {gap}%, give {}",
                gap / 100.0
            ),
            Error::TooFewClues => f.write_str("all the clues together leave several solutions"),
            Error::BadGenerator(generator) => generator.fmt(f),
            Error::UnknownSymmetry => f.write_str(
                "the symmetries of a constraint of your own cannot be established, nor those of \
                 penalties, several objectives, or a cap on costs of both signs",
            ),
            Error::ObjectiveTooLarge => f.write_str(
                "the costs and penalties of all objectives together overflow a signed 64-bit \
                 integer; use smaller numbers, tighter bounds or fewer objectives",
            ),
            Error::HasPenalties => f.write_str(
                "a compiled set of solutions has no penalties; count by cost with a solver",
            ),
            Error::NotOverChosen(query) => write!(
                f,
                "{query} is not available where solutions go by chosen options or variables"
            ),
            Error::CostOverflow => {
                f.write_str("the total cost of a solution overflows a signed 64-bit integer")
            }
        }
    }
}

impl std::error::Error for Error {}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Error {
        Error::Stopped(Box::new(stopped))
    }
}

impl From<StopReason> for Error {
    fn from(reason: StopReason) -> Error {
        Stopped::new(reason).into()
    }
}

/// Which of the [generators](super::Solver::generators) is no symmetry. It prints with the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadGenerator {
    pub(super) index: usize,
    pub(super) count: usize,
    pub(super) flaw: Flaw,
}

/// What a generator is not, or does not keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    NoPermutation,
    Costs,
    Assumptions,
    Items,
    Rules,
}

impl BadGenerator {
    /// Its place among the generators, from 0.
    pub fn index(&self) -> usize {
        self.index
    }
}

impl fmt::Display for BadGenerator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.flaw {
            Flaw::NoPermutation => "it does not name each of the model's options once",
            Flaw::Costs => "it takes an option to one of another cost",
            Flaw::Assumptions => "it does not keep the required and the forbidden options",
            Flaw::Items => "no renaming of the items and colors goes with it",
            Flaw::Rules => "it does not keep the rules",
        };
        let number = self.index + 1;
        let count = self.count;
        write!(
            f,
            "generator {number} of {count} is no automorphism: {reason}"
        )
    }
}

/// What a query had found when it was stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Stopped {
    reason: StopReason,
    pub(super) found: Count,
    pub(super) best: Vec<CostedSolution>,
    pub(super) bound: Option<i64>,
    pub(super) checkpoint: Option<Checkpoint>,
    /// Whether it needed a symmetry group, and had not established it.
    lacks_group: bool,
    pub(super) lacked_memory: bool,
}

impl Stopped {
    pub(super) fn new(reason: StopReason) -> Stopped {
        Stopped {
            reason,
            found: Count::ZERO,
            best: Vec::new(),
            bound: None,
            checkpoint: None,
            lacks_group: false,
            lacked_memory: false,
        }
    }

    pub(super) fn without_group(reason: StopReason) -> Stopped {
        Stopped {
            lacks_group: true,
            ..Stopped::new(reason)
        }
    }

    /// Which limit was reached.
    pub fn reason(&self) -> StopReason {
        self.reason
    }

    /// The model has at least this many solutions: those that were counted, listed or met while
    /// minimizing.
    pub fn found(&self) -> &Count {
        &self.found
    }

    /// The cheapest solutions that minimizing had found, cheapest first. Cheaper ones may exist.
    /// Any whose cost does not fit in an `i64` is left out.
    pub fn best(&self) -> &[CostedSolution] {
        &self.best
    }

    /// If the query was minimizing: no solution costs less than this. If it was maximizing: none is
    /// worth more. It is the nearest `i64`.
    pub fn bound(&self) -> Option<i64> {
        self.bound
    }

    /// Where to [resume](super::Solver::resume), if the query was counting, listing or minimizing,
    /// and each of the model's constraints has an identity.
    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_ref()
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = self.reason;
        if self.lacks_group {
            return write!(f, "{cause} before the symmetry group was established");
        }
        write!(f, "{cause} before the answer was complete")?;
        if !self.found.is_zero() {
            write!(f, "; solutions so far: {}", self.found)?;
        }
        if self.lacked_memory {
            f.write_str("; a method ran out of memory, so a higher memory limit may finish")?;
        }
        Ok(())
    }
}
