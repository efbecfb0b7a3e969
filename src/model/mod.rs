//! Models: the builder, the frozen result, and a verifier that shares no code with the search.
//!
//! A model is held twice. `Declared` is what its author said, and `Problem` is the same thing
//! renumbered for the engines. Options have the same numbers in both.

mod builder;
mod check;
mod choice;
mod constraint;
mod declared;
mod groups;
mod handles;
mod identity;
mod iter;
mod keyed;
mod predecessor;
mod problem;
mod sum;
mod verify;
mod wording;

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::search::Spares;
pub use builder::ModelBuilder;
pub use check::BuildError;
pub(crate) use choice::Choice;
pub use constraint::{Constraint, Partial};
pub(crate) use constraint::{Constraints, Objections};
pub(crate) use declared::Declared;
pub use handles::{Entry, Item, OptionId, Solution};
pub use iter::{Entries, Items, Labels, OptionIds};
pub use keyed::{KeyedBuilder, KeyedModel, OptionBuilder};
pub(crate) use problem::{Bounds, Problem, UNCOLORED};
pub(crate) use sum::{Group, Limits, Sum, Term, common_divisor};
pub use verify::VerifyError;
pub(crate) use verify::verify;

/// All of a model but its labels. What it says never changes.
#[derive(Debug)]
pub(crate) struct Frozen {
    pub declared: Declared,
    pub problem: Arc<Problem>,
    pub predecessor: Option<predecessor::Predecessor>,
    pub spares: Arc<Spares>,
}

impl Frozen {
    /// Freezes declarations that have been checked.
    pub fn new(declared: Declared) -> Frozen {
        Frozen {
            problem: Arc::new(Problem::new(&declared)),
            declared,
            predecessor: None,
            spares: Arc::default(),
        }
    }
}

/// An exact-cover problem: items, and options that cover them.
///
/// A solution is a set of options in which every primary item occurs within its bounds (exactly
/// once unless stated), and every secondary item occurs at most once or always in the same color. A
/// [weighted](Item::weighted) entry counts as that many occurrences. A model with no items has one
/// solution, the empty one. Equal options stay distinct.
///
/// A model never changes, and answers any number of queries from any number of threads. Methods
/// that take an [`Item`] or an [`OptionId`] panic, like indexing, if the model has no such item or
/// option.
///
/// ```
/// use quadrille::Model;
///
/// let mut builder = Model::builder();
/// let tea = builder.primary();
/// let cake = builder.primary();
/// builder.option("tea", [tea]);
/// builder.option("cake", [cake]);
/// builder.option("tea with cake", [tea, cake]);
/// let model = builder.build()?;
///
/// let mut orders = Vec::new();
/// for order in model.solutions() {
///     orders.push(Vec::from_iter(model.labels(&order).copied()));
/// }
/// orders.sort();
/// assert_eq!(orders, [vec!["tea", "cake"], vec!["tea with cake"]]);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model<L> {
    pub(crate) frozen: Arc<Frozen>,
    labels: Vec<L>,
}

impl Model<()> {
    pub(crate) fn unlabeled(frozen: Arc<Frozen>) -> Model<()> {
        let labels = vec![(); frozen.declared.ends.len()];
        Model { frozen, labels }
    }
}

impl<L> Model<L> {
    /// Starts a model.
    pub fn builder() -> ModelBuilder<L> {
        ModelBuilder::new()
    }

    /// All items, in order of creation.
    pub fn items(&self) -> Items {
        Items {
            frozen: Arc::clone(&self.frozen),
            indexes: 0..self.frozen.declared.bounds.len() as u32,
        }
    }

    /// All options, in order of creation.
    pub fn options(&self) -> OptionIds {
        OptionIds(0..self.labels.len() as u32)
    }

    /// The options whose labels pass `test`, to [`require`](crate::Solver::require) or to
    /// [`forbid`](crate::Solver::forbid).
    pub fn options_where(&self, mut test: impl FnMut(&L) -> bool) -> Vec<OptionId> {
        let passing = self.options().filter(|&option| test(self.label(option)));
        passing.collect()
    }

    /// The item's name, if it was given one.
    pub fn name(&self, item: Item) -> Option<&str> {
        self.frozen.declared.name(item)
    }

    /// How often a primary item must occur, weights counted, or `None` for a secondary item. No
    /// upper bound reads as `usize::MAX`.
    pub fn bounds(&self, item: Item) -> Option<RangeInclusive<usize>> {
        self.frozen.declared.bounds[item.index()].map(|(lower, upper)| lower..=upper)
    }

    /// The option's entries, in the order given.
    pub fn entries(&self, option: OptionId) -> Entries<'_> {
        self.frozen.declared.entries(option)
    }

    /// The option's cost.
    pub fn cost(&self, option: OptionId) -> i64 {
        self.frozen.declared.costs[option.index()]
    }

    /// The option's label.
    pub fn label(&self, option: OptionId) -> &L {
        &self.labels[option.index()]
    }

    /// The labels of a solution's options.
    pub fn labels<'s>(&self, solution: &'s [OptionId]) -> Labels<'_, 's, L> {
        Labels {
            labels: &self.labels,
            options: solution.iter(),
        }
    }

    /// Checks a claimed solution against the definition, without the search.
    ///
    /// # Errors
    ///
    /// Says which rule the options break.
    pub fn verify(&self, solution: &[OptionId]) -> Result<(), VerifyError> {
        verify(&self.frozen.declared, solution)
    }
}
