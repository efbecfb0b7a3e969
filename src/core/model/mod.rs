//! Models: their builders, and the frozen result.

mod builder;
mod check;
mod iter;
mod keyed;
mod predecessor;

use std::ops::RangeInclusive;
use std::sync::Arc;

use quadrille_base::{Declared, Entries, Item, OptionId, Penalty, Problem, VerifyError, verify};
use quadrille_search::Spares;

pub use builder::ModelBuilder;
pub use check::BuildError;
pub use iter::{Items, Labels, OptionIds};
pub use keyed::{KeyedBuilder, KeyedModel, OptionBuilder};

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

    /// The option's cost in each of the model's objectives, of which there is at least one.
    pub fn costs(&self, option: OptionId) -> Vec<i64> {
        let declared = &self.frozen.declared;
        let later = (1..declared.objective_count()).map(|objective| declared.costs_in(objective));
        let later = later.map(|costs| costs.get(option.index()).copied().unwrap_or(0));
        std::iter::once(self.cost(option)).chain(later).collect()
    }

    /// Its penalties, each with its item, in the order given.
    pub fn penalties(&self) -> &[(Item, Penalty)] {
        &self.frozen.declared.penalties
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

    /// The same model with other labels. The two share all else.
    pub fn map_labels<M>(&self, label: impl FnMut(&L) -> M) -> Model<M> {
        Model {
            frozen: Arc::clone(&self.frozen),
            labels: self.labels.iter().map(label).collect(),
        }
    }

    /// The name that a file has for the constraint at a position, such as `"loop"`, if that is a
    /// built-in rule. Constraints are numbered from 0, in the order in which they were added.
    pub fn rule_name(&self, position: usize) -> Option<&'static str> {
        let rule = self.frozen.declared.constraints.rules().nth(position)??;
        Some(rule.name())
    }

    /// What its author said, for the other crates of the project.
    #[doc(hidden)]
    pub fn declared(&self) -> &Declared {
        &self.frozen.declared
    }

    /// What the engines see, for the same.
    #[doc(hidden)]
    pub fn problem(&self) -> &Arc<Problem> {
        &self.frozen.problem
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
