//! The definition of a solution, as code. It reads the declarations only, so it can judge the
//! engines.

use std::fmt;

use fixedbitset::FixedBitSet;

use super::wording::Wording;
use crate::{Declared, Item, OptionId};

pub fn verify(declared: &Declared, solution: &[OptionId]) -> Result<(), VerifyError> {
    verify_in(declared, solution, declared)
}

pub fn verify_in(
    declared: &Declared,
    solution: &[OptionId],
    wording: &dyn Wording,
) -> Result<(), VerifyError> {
    let refuse = |message, item| Err(VerifyError { message, item });
    let mut seen = FixedBitSet::with_capacity(declared.ends.len());
    let mut uses = vec![(0u128, None); declared.bounds.len()];
    for &option in solution {
        if option.index() >= seen.len() {
            return refuse(format!("the model has no option {option}"), None);
        }
        if seen.put(option.index()) {
            return refuse(
                format!("{} is used twice", wording.describe_option(option)),
                None,
            );
        }
        for entry in declared.entries(option) {
            let item = entry.item();
            let color = entry.color();
            let (times, earlier_color) = uses[item.index()];
            if declared.bounds[item.index()].is_none()
                && times > 0
                && (color.is_none() || color != earlier_color)
            {
                let message = format!(
                    "{} clashes with another on {}",
                    wording.describe_option(option),
                    wording.describe_item(item)
                );
                return refuse(message, Some(item));
            }
            uses[item.index()] = (times + entry.weight() as u128, color);
        }
    }
    for (index, (&bounds, &(times, _))) in declared.bounds.iter().zip(&uses).enumerate() {
        let (side, bound) = match bounds {
            Some((lower, _)) if times < lower as u128 => ("below its lower", lower),
            Some((_, upper)) if times > upper as u128 && upper != usize::MAX => {
                ("above its upper", upper)
            }
            _ => continue,
        };
        let item = declared.item(index as u32);
        let message = format!(
            "{} occurs {times} times, {side} bound of {bound}",
            wording.describe_item(item)
        );
        return refuse(message, Some(item));
    }
    let is_taken = |option: OptionId| {
        assert!(
            option.index() < seen.len(),
            "the model has no option {option}"
        );
        seen.contains(option.index())
    };
    if let Some(broken) = declared.constraints.first_broken(&is_taken) {
        let rule = declared.constraints.describe(broken);
        return refuse(format!("{rule} rejects these options"), None);
    }
    Ok(())
}

/// Why some options are not a solution, from `Model::verify`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    message: String,
    item: Option<Item>,
}

impl VerifyError {
    /// The item whose rule is broken, unless the fault is an unknown or repeated option, or a
    /// constraint's objection.
    pub fn item(&self) -> Option<Item> {
        self.item
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for VerifyError {}
