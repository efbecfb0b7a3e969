//! Finds names that differ as a slip of typing would make them differ. Colors, values and the
//! elements of sets are not declared, so nothing else catches one that is misspelled.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::error::quote;

#[derive(Clone, Debug, Default)]
pub(super) struct Lookalikes {
    /// By folded spelling: the first name that had it.
    first: HashMap<String, String>,
}

impl Lookalikes {
    /// A message if an earlier name differs from this only in case, width, the coding of accents,
    /// outer spaces or a final period. `what` is their kind, in the plural.
    pub fn check(&mut self, name: &str, what: &str) -> Option<String> {
        let folded = String::from_iter(name.trim().trim_end_matches('.').nfkc()).to_lowercase();
        let first = self.first.entry(folded).or_insert_with(|| name.to_owned());
        // Knuth's colors are single bytes, and `a` beside `A` is usual among them.
        let are_letters = name.chars().count() < 2 && first.chars().count() < 2;
        (first != name && !are_letters)
            .then(|| format!("{} and {} are different {what}", quote(name), quote(first)))
    }
}
