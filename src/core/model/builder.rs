//! Collects items and options by their handles.

use std::ops::RangeBounds;
use std::sync::Arc;

use quadrille_base::{Constraint, Declared, Entry, Item, OptionId, Penalty, Wording, bounds_of};

use super::check::{self, BuildError};
use super::{Frozen, Model};

/// Builds a [`Model`]. Mistakes are reported by [`build`](Self::build), so the other calls need no
/// checking.
///
/// `L` is the type of the labels that options carry: whatever tells you what an option stands for.
/// To name items by keys of your own, in place of handles, call [`keyed`](Self::keyed).
///
/// ```
/// use quadrille::Model;
///
/// let mut builder = Model::builder();
/// let desk = builder.bounded(2..=3); // two or three people staff the desk
/// for person in ["Ada", "Ben", "Cy"] {
///     builder.option(person, [desk]);
/// }
/// assert_eq!(builder.build()?.count(), 4);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ModelBuilder<L> {
    pub(super) declared: Declared,
    pub(super) labels: Vec<L>,
    /// Entries that were given to an option when it was no longer the last.
    late_entries: Vec<(OptionId, Entry)>,
    /// The first mistake that the declarations themselves cannot record.
    mistake: Option<BuildError>,
}

impl<L> Default for ModelBuilder<L> {
    fn default() -> Self {
        Self::new()
    }
}

impl<L: Clone> Model<L> {
    /// A builder that starts with all that this model has, to extend it. The model's items and
    /// options keep their handles.
    ///
    /// ```
    /// # use quadrille::Model;
    /// let mut builder = Model::builder();
    /// let basket = builder.bounded(2..=2);
    /// let fruits = ["apple", "pear", "plum"].map(|fruit| builder.option(fruit, [basket]));
    /// let model = builder.build()?;
    ///
    /// // No apple with a pear, and figs as well.
    /// let mut builder = model.to_builder();
    /// let either = builder.secondary();
    /// builder.extend_option(fruits[0], [either]);
    /// builder.extend_option(fruits[1], [either]);
    /// builder.option("fig", [basket]);
    /// assert_eq!(builder.build()?.count(), 5);
    /// assert_eq!(model.count(), 3);
    /// # Ok::<(), quadrille::BuildError>(())
    /// ```
    pub fn to_builder(&self) -> ModelBuilder<L> {
        ModelBuilder {
            declared: self.frozen.declared.clone(),
            labels: self.labels.clone(),
            ..ModelBuilder::new()
        }
    }
}

impl<L> ModelBuilder<L> {
    /// A builder with no items and no options.
    pub fn new() -> Self {
        ModelBuilder {
            declared: Declared::default(),
            labels: Vec::new(),
            late_entries: Vec::new(),
            mistake: None,
        }
    }

    /// Makes room for so many more items, options and entries, which only saves time.
    pub fn reserve(&mut self, items: usize, options: usize, entries: usize) {
        let declared = &mut self.declared;
        // A wish that cannot be met is no mistake.
        let _ = declared.bounds.try_reserve(items);
        let _ = declared.items.try_reserve(entries);
        let _ = declared.ends.try_reserve(options);
        let _ = declared.costs.try_reserve(options);
        let _ = self.labels.try_reserve(options);
    }

    /// Adds a primary item: one that a solution covers exactly once. It takes no weights.
    pub fn primary(&mut self) -> Item {
        self.declared.add_item(Some((1, 1)))
    }

    /// Adds `count` primary items, or none if that is more than [`build`](Self::build) accepts.
    pub fn primaries(&mut self, count: usize) -> Vec<Item> {
        self.many(count, Self::primary)
    }

    /// Adds a primary item with a multiplicity: the number of a solution's options that hold it
    /// lies in `times`, for example `2..=2`, `0..=3` or `1..`. If options give it
    /// [weights](Item::weighted), their sum does.
    pub fn bounded(&mut self, times: impl RangeBounds<usize>) -> Item {
        let item = self.primary();
        self.set_bounds(item, times);
        item
    }

    /// Adds a secondary item: one that a solution covers at most once, or always in the same color.
    pub fn secondary(&mut self) -> Item {
        self.declared.add_item(None)
    }

    /// Adds `count` secondary items, or none if that is more than [`build`](Self::build) accepts.
    pub fn secondaries(&mut self, count: usize) -> Vec<Item> {
        self.many(count, Self::secondary)
    }

    /// Names an item, for error messages, explanations and exported files. Returns the item.
    pub fn name(&mut self, item: Item, name: impl Into<String>) -> Item {
        if !self.has_made(item) {
            self.refuse_foreign("a name was given to", None, item);
            return item;
        }
        self.declared.names.set(item.index(), &name.into());
        item
    }

    /// Adds an option that covers `entries`: items, [weighted](Item::weighted) primary items, or
    /// [colored](Item::colored) secondary items. At least one must be primary.
    pub fn option(
        &mut self,
        label: L,
        entries: impl IntoIterator<Item = impl Into<Entry>>,
    ) -> OptionId {
        self.option_with_cost(label, entries, 0)
    }

    /// Adds an option with a cost, which may be negative. Only minimizing looks at costs.
    pub fn option_with_cost(
        &mut self,
        label: L,
        entries: impl IntoIterator<Item = impl Into<Entry>>,
        cost: i64,
    ) -> OptionId {
        let id = OptionId::from_index(self.labels.len());
        self.labels.push(label);
        self.declared.end_option(cost);
        self.extend_option(id, entries);
        id
    }

    /// Gives an option more entries, after those that it has.
    #[inline]
    pub fn extend_option(
        &mut self,
        option: OptionId,
        entries: impl IntoIterator<Item = impl Into<Entry>>,
    ) {
        if !self.accepts_option(option) {
            return;
        }
        for entry in entries.into_iter().map(Into::<Entry>::into) {
            if self.has_made(entry.item()) {
                self.add_entry(option, entry);
            } else {
                self.refuse_foreign("holds", Some(option), entry.item());
            }
        }
    }

    /// Adds an entry whose item is of this builder.
    #[inline]
    pub(super) fn add_entry(&mut self, option: OptionId, entry: Entry) {
        if option.index() + 1 == self.labels.len() {
            self.declared.extend_last_option(entry);
        } else {
            self.late_entries.push((option, entry));
        }
    }

    /// Changes an option's cost.
    pub fn set_cost(&mut self, option: OptionId, cost: i64) {
        if self.accepts_option(option) {
            self.declared.costs[option.index()] = cost;
        }
    }

    /// Gives an option a cost in each of several objectives, at most 16, in order of priority. A
    /// later one only decides between solutions that are equal in all before it. In any further
    /// objective the option costs 0.
    pub fn set_costs(&mut self, option: OptionId, costs: &[i64]) {
        if !self.accepts_option(option) {
            return;
        }
        let cost = |objective: usize| costs.get(objective).copied().unwrap_or(0);
        self.declared.costs[option.index()] = cost(0);
        let later = &mut self.declared.later_costs;
        // One too many is enough for `build` to refuse.
        let count = costs.len().saturating_sub(1).min(check::MOST_OBJECTIVES);
        later.resize(later.len().max(count), Vec::new());
        for (objective, costs) in (1..).zip(later) {
            costs.resize(costs.len().max(option.index() + 1), 0);
            costs[option.index()] = cost(objective);
        }
    }

    /// Adds a price for each unit by which an item misses a target. The item must have been given
    /// [bounds](Self::bounded), which say how far it may.
    pub fn penalize(&mut self, item: Item, penalty: Penalty) {
        if self.has_made(item) {
            self.declared.penalties.push((item, penalty));
        } else {
            self.refuse_foreign("a penalty was given to", None, item);
        }
    }

    /// Changes an item's [bounds](Self::bounded). A secondary item becomes primary.
    pub fn set_bounds(&mut self, item: Item, times: impl RangeBounds<usize>) {
        if self.has_made(item) {
            self.declared.state_bounds(item, bounds_of(&times));
        } else {
            self.refuse_foreign("bounds were given to", None, item);
        }
    }

    /// Replaces each label, so that the options of an [extension](Model::to_builder) can stand for
    /// something new.
    pub fn map_labels<M>(self, label: impl FnMut(L) -> M) -> ModelBuilder<M> {
        ModelBuilder {
            declared: self.declared,
            labels: self.labels.into_iter().map(label).collect(),
            late_entries: self.late_entries,
            mistake: self.mistake,
        }
    }

    /// Adds a rule that items cannot state, which every solution must obey as well. See
    /// `quadrille::constraints`.
    pub fn constraint(&mut self, constraint: impl Constraint) {
        self.declared.constraints.push(constraint);
    }

    /// Takes solutions that agree on these options for one and the same, so that the other options
    /// do not multiply them. See [`Solver::over`](crate::Solver::over).
    pub fn choose(&mut self, options: impl IntoIterator<Item = OptionId>) {
        let mut options = Vec::from_iter(options);
        options.retain(|&option| self.accepts_option(option));
        self.declared.chosen = Some(options.into());
    }

    /// What has been said so far, for the other crates of the project.
    #[doc(hidden)]
    pub fn declared(&mut self) -> &mut Declared {
        &mut self.declared
    }

    /// Adds the constraints of another model, whose options have the same numbers.
    #[doc(hidden)]
    pub fn inherit(&mut self, constraints: &quadrille_base::Constraints) {
        self.declared.constraints = constraints.clone();
    }

    /// Checks everything that was added and freezes it, in time linear in its size.
    ///
    /// # Errors
    ///
    /// Names the first of these: an empty range of multiplicities, an item twice in an option, a
    /// color on a primary item, a weight of zero or on an item that was given no bounds, an option
    /// with no primary item, an item or an option that this builder did not make, a rule that names
    /// a missing option or point, a penalty that is negative or whose item was given no bounds,
    /// more than 16 objectives, or more than 2³⁰ − 1 items, options or entries.
    pub fn build(mut self) -> Result<Model<L>, BuildError> {
        self.place_late_entries();
        self.check(&self.declared)?;
        Ok(self.freeze())
    }

    pub(super) fn place_late_entries(&mut self) {
        let entries = std::mem::take(&mut self.late_entries);
        self.declared.insert_entries(entries);
    }

    pub(super) fn check(&self, wording: &dyn Wording) -> Result<(), BuildError> {
        let outcome = match &self.mistake {
            Some(mistake) => Err(mistake.clone()),
            None => check::all(&self.declared, wording),
        };
        outcome.map_err(|mistake| mistake.with_its_option(wording))
    }

    /// The model, once it has been checked.
    pub(super) fn freeze(self) -> Model<L> {
        Model {
            frozen: Arc::new(Frozen::new(self.declared)),
            labels: self.labels,
        }
    }

    /// Whether the option is one of this builder's. Any other is a mistake.
    #[inline]
    pub(super) fn accepts_option(&mut self, option: OptionId) -> bool {
        let is_known = option.index() < self.labels.len();
        if !is_known {
            self.refuse(|| {
                let message = format!("option {option} was changed, but there is no such option");
                BuildError::new(message, None, None)
            });
        }
        is_known
    }

    /// Records a mistake, unless there has been one.
    #[cold]
    pub(super) fn refuse(&mut self, mistake: impl FnOnce() -> BuildError) {
        self.mistake.get_or_insert_with(mistake);
    }

    /// Whether an item is of this builder, or of one that it was cloned from.
    #[doc(hidden)]
    pub fn has_made(&self, item: Item) -> bool {
        self.declared.has_made(item)
    }

    fn many(&mut self, count: usize, add: fn(&mut Self) -> Item) -> Vec<Item> {
        let total = self.declared.bounds.len() as u128 + count as u128;
        if let Err(mistake) = check::size(total, "items") {
            self.refuse(|| mistake);
            return Vec::new();
        }
        (0..count).map(|_| add(self)).collect()
    }

    fn refuse_foreign(&mut self, place: &str, option: Option<OptionId>, item: Item) {
        let index = item.index();
        let message = format!("{place} item {index}, which this builder did not make");
        self.refuse(|| BuildError::new(message, option, Some(item)));
    }
}
