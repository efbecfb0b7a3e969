//! Collects items and options, then checks them all in one linear pass.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use super::{Constraint, Declared, Entry, Frozen, Item, Model, OptionId};

/// Items, options and entries are each numbered in 30 bits, which leaves the engines room for flags
/// and spacers.
const MOST_OF_EACH: u128 = (1 << 30) - 1;

/// Builds a [`Model`]. Mistakes are reported by [`build`](Self::build), so the other calls need no
/// checking.
///
/// `L` is the type of the labels that options carry: whatever tells you what an option stands for.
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
    declared: Declared,
    labels: Vec<L>,
    /// The first mistake that the declarations themselves cannot record.
    mistake: Option<BuildError>,
}

impl<L> Default for ModelBuilder<L> {
    fn default() -> Self {
        Self::new()
    }
}

impl<L> ModelBuilder<L> {
    /// A builder with no items and no options.
    pub fn new() -> Self {
        ModelBuilder {
            declared: Declared::default(),
            labels: Vec::new(),
            mistake: None,
        }
    }

    /// Adds a primary item: one that a solution covers exactly once.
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
        let lower = match times.start_bound() {
            Bound::Included(&lower) => Some(lower),
            Bound::Excluded(&below) => below.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let upper = match times.end_bound() {
            Bound::Included(&upper) => Some(upper),
            Bound::Excluded(&above) => above.checked_sub(1),
            Bound::Unbounded => Some(usize::MAX),
        };
        // A range that is empty at either end of `usize` stands as another empty one, for `build`
        // to refuse.
        self.declared
            .add_item(Some(lower.zip(upper).unwrap_or((1, 0))))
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
        let names = &mut self.declared.names;
        if names.len() <= item.index() {
            names.resize(item.index() + 1, None);
        }
        names[item.index()] = Some(name.into().into_boxed_str());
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
        for entry in entries.into_iter().map(Into::<Entry>::into) {
            let item = entry.item();
            if self.has_made(item) {
                self.declared.push_entry(entry);
            } else {
                self.refuse_foreign(&format!("option {id} holds"), Some(id), item);
            }
        }
        self.declared.end_option(cost);
        id
    }

    /// Adds a rule that items cannot state, which every solution must obey as well. See
    /// [`constraints`](crate::constraints).
    pub fn constraint(&mut self, constraint: impl Constraint) {
        self.declared.constraints.push(constraint);
    }

    /// Adds the constraints of another model, whose options have the same numbers.
    #[cfg(feature = "files")]
    pub(crate) fn inherit(&mut self, constraints: &super::Constraints) {
        self.declared.constraints = constraints.clone();
    }

    /// Checks everything that was added and freezes it, in time linear in its size.
    ///
    /// # Errors
    ///
    /// Names the first of these: an empty range of multiplicities, an item twice in an option, a
    /// color on a primary item, a weight of zero or on a secondary item, an option with no primary
    /// item, an item that this builder did not make, or more than 2³⁰ − 1 items, options or
    /// entries.
    pub fn build(self) -> Result<Model<L>, BuildError> {
        match self.mistake {
            Some(mistake) => return Err(mistake),
            None => check(&self.declared)?,
        }
        Ok(Model {
            frozen: Arc::new(Frozen::new(self.declared)),
            labels: self.labels,
        })
    }

    /// Whether an item is of this builder, or of one that it was cloned from.
    pub(crate) fn has_made(&self, item: Item) -> bool {
        self.declared.has_made(item)
    }

    fn many(&mut self, count: usize, add: fn(&mut Self) -> Item) -> Vec<Item> {
        let total = self.declared.bounds.len() as u128 + count as u128;
        if let Err(mistake) = check_size(total, "items") {
            self.mistake.get_or_insert(mistake);
            return Vec::new();
        }
        (0..count).map(|_| add(self)).collect()
    }

    fn refuse_foreign(&mut self, place: &str, option: Option<OptionId>, item: Item) {
        let index = item.index;
        let message = format!("{place} item {index}, which this builder did not make");
        self.mistake
            .get_or_insert(BuildError::new(message, option, Some(item)));
    }
}

fn check(declared: &Declared) -> Result<(), BuildError> {
    check_size(declared.bounds.len() as u128, "items")?;
    check_size(declared.ends.len() as u128, "options")?;
    check_size(declared.items.len() as u128, "entries")?;
    check_bounds(declared)?;
    check_options(declared)
}

fn check_size(count: u128, what: &str) -> Result<(), BuildError> {
    if count <= MOST_OF_EACH {
        return Ok(());
    }
    let message = format!("the model has {count} {what}; the limit is {MOST_OF_EACH}");
    Err(BuildError::new(message, None, None))
}

fn check_bounds(declared: &Declared) -> Result<(), BuildError> {
    let is_empty = |bounds: &Option<_>| bounds.is_some_and(|(lower, upper)| lower > upper);
    let Some(index) = declared.bounds.iter().position(is_empty) else {
        return Ok(());
    };
    let item = declared.item(index as u32);
    let name = declared.describe(item);
    let message = format!("{name} has a lower bound above its upper bound");
    Err(BuildError::new(message, None, Some(item)))
}

fn check_options(declared: &Declared) -> Result<(), BuildError> {
    let mut last_holder = vec![None; declared.bounds.len()];
    for option in (0..declared.ends.len()).map(OptionId::from_index) {
        let mut has_primary = false;
        for entry in declared.entries(option) {
            let item = entry.item();
            let is_primary = declared.bounds[item.index()].is_some();
            let refuse = |fault| {
                let message = format!("option {option} holds {} {fault}", declared.describe(item));
                Err(BuildError::new(message, Some(option), Some(item)))
            };
            if last_holder[item.index()] == Some(option) {
                return refuse("twice");
            }
            if is_primary && entry.color().is_some() {
                return refuse("with a color, but only secondary items take colors");
            }
            if !is_primary && entry.weight() != 1 {
                return refuse("with a weight, but only primary items take weights");
            }
            if entry.weight() == 0 {
                return refuse("with weight 0, but a weight must be positive");
            }
            last_holder[item.index()] = Some(option);
            has_primary |= is_primary;
        }
        if !has_primary {
            let message = format!("option {option} holds no primary item");
            return Err(BuildError::new(message, Some(option), None));
        }
    }
    Ok(())
}

/// Why [`ModelBuilder::build`] refused a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError {
    message: String,
    option: Option<OptionId>,
    item: Option<Item>,
}

impl BuildError {
    fn new(message: String, option: Option<OptionId>, item: Option<Item>) -> BuildError {
        BuildError {
            message,
            option,
            item,
        }
    }

    /// The option at fault, if one is.
    pub fn option(&self) -> Option<OptionId> {
        self.option
    }

    /// The item at fault, if one is.
    pub fn item(&self) -> Option<Item> {
        self.item
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for BuildError {}
