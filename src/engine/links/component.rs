//! Options that are independent of all the others, found by a flood through shared items.

use foldhash::HashSet;
use quadrille_base::{Ledger, Sort};

use super::Links;
use super::index::ItemIndex;
use crate::Status;

impl Links {
    /// The live options connected to the first needy item, in order, unless they are more than
    /// `most`.
    pub fn component(&self, most: usize, ledger: &mut Ledger) -> Option<Vec<u32>> {
        let first = self.needy.iter().next()?;
        let mut seen_items = HashSet::from_iter([first.0]);
        let mut pending = vec![first];
        let mut options = HashSet::default();
        while let Some(item) = pending.pop() {
            for option in self.matrix.options_of(item) {
                if options.insert(option) {
                    let items = self.problem.items_of(option);
                    let binding = items.iter().filter(|&&item| !self.committed[item as usize]);
                    pending.extend(
                        binding
                            .map(|&item| ItemIndex(item))
                            .filter(|&item| seen_items.insert(item.0)),
                    );
                    ledger.work += 100 * items.len() as u64;
                }
                if options.len() > most {
                    return None;
                }
            }
        }
        let mut options = Vec::from_iter(options);
        options.arrange();
        Some(options)
    }

    /// Removes a whole component from the top level: its options, and its items' needs.
    pub fn remove_component(&mut self, options: &[u32], ledger: &mut Ledger) -> Status {
        for &option in options {
            for position in 0..self.problem.primaries(option).len() {
                self.excuse(ItemIndex(self.problem.primaries(option)[position]));
            }
        }
        for &option in options {
            self.tweak(option);
        }
        debug_assert!(
            !self.matrix.shortages.has_starved,
            "no other item holds these options"
        );
        self.conclude(false, ledger)
    }
}
