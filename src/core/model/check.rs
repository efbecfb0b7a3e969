//! The rules of a model, checked in one linear pass.

use std::fmt;

use quadrille_base::{Declared, Item, OptionId, Wording};

/// Items, options and entries are each numbered in 30 bits, which leaves the engines room for flags
/// and spacers.
const MOST_OF_EACH: u128 = (1 << 30) - 1;

pub(super) const MOST_OBJECTIVES: usize = 16;

pub(super) fn all(declared: &Declared, wording: &dyn Wording) -> Result<(), BuildError> {
    size(declared.bounds.len() as u128, "items")?;
    size(declared.ends.len() as u128, "options")?;
    size(declared.items.len() as u128, "entries")?;
    bounds(declared, wording)?;
    options(declared, wording)?;
    objectives(declared, wording)?;
    rules(declared)
}

pub(super) fn size(count: u128, what: &str) -> Result<(), BuildError> {
    if count <= MOST_OF_EACH {
        return Ok(());
    }
    let message = format!("the model has {count} {what}; the limit is {MOST_OF_EACH}");
    Err(BuildError::new(message, None, None))
}

fn bounds(declared: &Declared, wording: &dyn Wording) -> Result<(), BuildError> {
    let is_empty = |bounds: &Option<_>| bounds.is_some_and(|(lower, upper)| lower > upper);
    let Some(index) = declared.bounds.iter().position(is_empty) else {
        return Ok(());
    };
    let item = declared.item(index as u32);
    let name = wording.describe_item(item);
    let message = format!("{name} has a lower bound above its upper bound");
    Err(BuildError::new(message, None, Some(item)))
}

fn options(declared: &Declared, wording: &dyn Wording) -> Result<(), BuildError> {
    let mut last_holder = vec![u32::MAX; declared.bounds.len()];
    for option in (0..declared.ends.len() as u32).map(OptionId) {
        let mut has_primary = false;
        for position in declared.positions(option) {
            let index = declared.items[position];
            let is_primary = declared.bounds[index as usize].is_some();
            let weight = declared.weights.get(position).copied().unwrap_or(1);
            let fault = if last_holder[index as usize] == option.0 {
                "twice"
            } else if is_primary && matches!(declared.colors.get(position), Some(Some(_))) {
                "with a color, but only secondary items take colors"
            } else if !is_primary && weight != 1 {
                "with a weight, but only primary items take weights"
            } else if weight == 0 {
                "with weight 0, but a weight must be positive"
            } else if weight > 1 && !declared.has_stated_bounds(declared.item(index)) {
                "with a weight, but the item was given no bounds"
            } else {
                last_holder[index as usize] = option.0;
                has_primary |= is_primary;
                continue;
            };
            let item = declared.item(index);
            let message = format!("holds {} {fault}", wording.describe_item(item));
            return Err(BuildError {
                fault: Some(fault),
                ..BuildError::new(message, Some(option), Some(item))
            });
        }
        if !has_primary {
            let message = "holds no primary item".to_owned();
            return Err(BuildError::new(message, Some(option), None));
        }
    }
    Ok(())
}

fn objectives(declared: &Declared, wording: &dyn Wording) -> Result<(), BuildError> {
    for &(item, penalty) in &declared.penalties {
        let fault = if declared.bounds[item.index()].is_none() {
            "but only primary items take penalties".to_owned()
        } else if !declared.has_stated_bounds(item) {
            "but was given no bounds, so it must occur exactly once".to_owned()
        } else if penalty.price < 0 {
            format!("whose price is {}, but none may be negative", penalty.price)
        } else if penalty.objective >= MOST_OBJECTIVES {
            let last = MOST_OBJECTIVES - 1;
            format!(
                "in objective {}, but the limit is {last}",
                penalty.objective
            )
        } else {
            continue;
        };
        let message = format!("{} has a penalty {fault}", wording.describe_item(item));
        return Err(BuildError::new(message, None, Some(item)));
    }
    if declared.objective_count() > MOST_OBJECTIVES {
        let message = format!("an option has costs in more than {MOST_OBJECTIVES} objectives");
        return Err(BuildError::new(message, None, None));
    }
    Ok(())
}

fn rules(declared: &Declared) -> Result<(), BuildError> {
    for (position, rule) in declared.constraints.rules().enumerate() {
        if let Some(fault) = rule.and_then(|rule| rule.fault_among(declared.ends.len())) {
            let rule = declared.constraints.describe(position);
            return Err(BuildError::new(format!("{rule} {fault}"), None, None));
        }
    }
    Ok(())
}

/// Why [`ModelBuilder::build`](super::ModelBuilder::build) refused a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError {
    message: String,
    option: Option<OptionId>,
    item: Option<Item>,
    fault: Option<&'static str>,
}

impl BuildError {
    /// A `message` about an option goes on from that option's description, which is added later.
    pub(super) fn new(message: String, option: Option<OptionId>, item: Option<Item>) -> BuildError {
        BuildError {
            message,
            option,
            item,
            fault: None,
        }
    }

    pub(super) fn with_its_option(mut self, wording: &dyn Wording) -> BuildError {
        if let Some(option) = self.option {
            self.message = format!("{} {}", wording.describe_option(option), self.message);
        }
        self
    }

    /// The option at fault, if one is.
    pub fn option(&self) -> Option<OptionId> {
        self.option
    }

    /// The item at fault, if one is.
    pub fn item(&self) -> Option<Item> {
        self.item
    }

    /// If the fault is in how the option holds the item: the words that end "the option holds the
    /// item", such as "twice". With them, a caller can name both in its own way.
    pub fn entry_fault(&self) -> Option<&str> {
        self.fault
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for BuildError {}
