//! Collects items and options, then checks them all in one linear pass.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use super::{Declared, Entry, Frozen, Item, Model, OptionId};

/// Items, options and entries are each numbered in 30 bits, which leaves the engines room for flags
/// and spacers.
const MOST_OF_EACH: usize = (1 << 30) - 1;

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

    /// Adds `count` primary items.
    pub fn primaries(&mut self, count: usize) -> Vec<Item> {
        (0..count).map(|_| self.primary()).collect()
    }

    /// Adds a primary item with a multiplicity: the number of a solution's options that hold it
    /// lies in `times`, for example `2..=2`, `0..=3` or `1..`.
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

    /// Adds `count` secondary items.
    pub fn secondaries(&mut self, count: usize) -> Vec<Item> {
        (0..count).map(|_| self.secondary()).collect()
    }

    /// Names an item, for error messages, explanations and exported files. Returns the item.
    pub fn name(&mut self, item: Item, name: impl Into<String>) -> Item {
        if !self.declared.has_made(item) {
            self.note(
                format!(
                    "a name was given to item {}, which this builder did not make",
                    item.index
                ),
                None,
                item,
            );
            return item;
        }
        let names = &mut self.declared.names;
        if names.len() <= item.index() {
            names.resize(item.index() + 1, None);
        }
        names[item.index()] = Some(name.into().into_boxed_str());
        item
    }

    /// Adds an option that covers `entries`: items, or [colored](Item::colored) secondary items.
    /// At least one must be primary.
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
            if self.declared.has_made(item) {
                self.declared.push_entry(entry);
            } else {
                self.note(
                    format!(
                        "option {id} holds item {}, which this builder did not make",
                        item.index
                    ),
                    Some(id),
                    item,
                );
            }
        }
        self.declared.end_option(cost);
        id
    }

    /// Checks everything that was added and freezes it, in time linear in its size.
    ///
    /// # Errors
    ///
    /// Names the first of these: an empty range of multiplicities, an item twice in an option, a
    /// color on a primary item, an option with no primary item, an item that this builder did not
    /// make, or more than 2³⁰ − 1 items, options or entries.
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

    fn note(&mut self, message: String, option: Option<OptionId>, item: Item) {
        self.mistake.get_or_insert(BuildError {
            message,
            option,
            item: Some(item),
        });
    }
}

fn check(declared: &Declared) -> Result<(), BuildError> {
    let fail = |message, option, item| {
        Err(BuildError {
            message,
            option,
            item,
        })
    };
    for (what, count) in [
        ("items", declared.bounds.len()),
        ("options", declared.ends.len()),
        ("entries", declared.items.len()),
    ] {
        if count > MOST_OF_EACH {
            return fail(
                format!("the model has {count} {what}; the limit is {MOST_OF_EACH}"),
                None,
                None,
            );
        }
    }
    if let Some(index) = declared
        .bounds
        .iter()
        .position(|bounds| bounds.is_some_and(|(lower, upper)| lower > upper))
    {
        let item = declared.item(index as u32);
        return fail(
            format!(
                "{} has a lower bound above its upper bound",
                declared.describe(item)
            ),
            None,
            Some(item),
        );
    }
    let mut last_holder = vec![None; declared.bounds.len()];
    for option in (0..declared.ends.len()).map(OptionId::from_index) {
        let mut has_primary = false;
        for entry in declared.entries(option) {
            let item = entry.item();
            let fault = match declared.bounds[item.index()] {
                _ if last_holder[item.index()] == Some(option) => " twice",
                Some(_) if entry.color().is_some() => {
                    " with a color, but only secondary items take colors"
                }
                bounds => {
                    last_holder[item.index()] = Some(option);
                    has_primary |= bounds.is_some();
                    continue;
                }
            };
            return fail(
                format!("option {option} holds {}{fault}", declared.describe(item)),
                Some(option),
                Some(item),
            );
        }
        if !has_primary {
            return fail(
                format!("option {option} holds no primary item"),
                Some(option),
                None,
            );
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
