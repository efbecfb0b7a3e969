//! Finds colors that differ as a slip of typing would make them differ. Colors are not declared, so
//! nothing else catches one that is misspelled.

use foldhash::HashMap;

use super::error::quote;

/// The distance from a full-width form to its ASCII character.
const FULL_WIDTH_SHIFT: u32 = 0xfee0;

#[derive(Clone, Debug, Default)]
pub(super) struct Lookalikes {
    /// The number of colors seen.
    seen: usize,
    /// By folded spelling: the first color that had it.
    first: HashMap<String, usize>,
}

impl Lookalikes {
    /// A message for each of the `colors`, since the last call, that looks like an earlier one.
    pub fn check(&mut self, colors: &[String]) -> Vec<String> {
        let mut warnings = Vec::new();
        for (number, color) in colors.iter().enumerate().skip(self.seen) {
            // Knuth's colors are single bytes, and `a` beside `A` is usual among them.
            let folded = fold(color);
            if folded.chars().count() < 2 {
                continue;
            }
            let first = *self.first.entry(folded).or_insert(number);
            if first != number {
                let earlier = quote(&colors[first]);
                warnings.push(format!(
                    "{} and {earlier} are different colors",
                    quote(color)
                ));
            }
        }
        self.seen = colors.len();
        warnings
    }
}

/// A color without regard to case, width, outer spaces or a final period.
pub(super) fn fold(color: &str) -> String {
    let narrow = |character: char| match character {
        '！'..='～' => char::from_u32(character as u32 - FULL_WIDTH_SHIFT).unwrap_or(character),
        _ => character,
    };
    let core = color.trim().trim_end_matches('.');
    core.chars()
        .map(narrow)
        .flat_map(char::to_lowercase)
        .collect()
}
