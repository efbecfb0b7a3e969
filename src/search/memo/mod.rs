//! The memo: the counts of finished sub-problems, under exact keys, shared by all threads.
//!
//! `key` makes a sub-problem's key from the path, and `table` holds the counts. A searcher's
//! [`Keys`] are its way to both.

mod key;
mod table;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use quadrille_base::{Count, Ledger, Propagation};
use quadrille_engine::Factor;

use super::Context;
use super::path::Path;
use key::{KeyFormat, KeyStack};
use table::Table;

/// Work to look in the memo or store in it, which is mostly cache misses: use, against disuse.
pub const MEMO_WORK: u64 = 200;

#[derive(Debug)]
struct Store {
    table: Table,
    format: KeyFormat,
    /// How many scopes have been given out.
    scopes: AtomicU64,
}

/// It is set up on first use, and holds nothing if the search may not use it.
#[derive(Debug, Default)]
pub(super) struct Memo(OnceLock<Option<Store>>);

impl Memo {
    /// Makes it keep to a new budget.
    pub fn fit(&self, bytes: usize) {
        if let Some(Some(store)) = self.0.get() {
            store.table.fit(bytes);
        }
    }
}

#[inline]
fn store_of(context: &Context) -> Option<&Store> {
    let set_up = || {
        let format = context
            .settings
            .techniques
            .memo
            .is_on()
            .then(|| KeyFormat::new(&context.problem))??;
        Some(Store {
            table: Table::new(context.memo_memory()),
            format,
            scopes: AtomicU64::new(0),
        })
    };
    context.memo.0.get_or_init(set_up).as_ref()
}

pub(super) enum Recall {
    Known(Count),
    /// The node has a key now, under which its count may be stored.
    Unknown,
    NoKey,
}

/// The keys of some of the nodes on one searcher's path.
#[derive(Debug, Default)]
pub(super) struct Keys(KeyStack);

impl Keys {
    pub fn clear(&mut self) {
        self.0.retreat(0);
    }

    /// Drops the keys of the nodes at `depth` and below.
    #[inline]
    pub fn retreat(&mut self, depth: usize) {
        self.0.retreat(depth);
    }

    /// Looks up the node at the end of the path.
    #[inline]
    pub fn recall(
        &mut self,
        context: &Context,
        path: &Path,
        rules: Option<&Propagation>,
        ledger: &mut Ledger,
    ) -> Recall {
        let Some(store) = store_of(context).filter(|_| self.0.has_room()) else {
            return Recall::NoKey;
        };
        ledger.work += MEMO_WORK + self.0.push(&context.problem, &store.format, path);
        ledger.work += rules.map_or(0, |rules| self.0.add_rules(rules));
        let known = store.table.get(self.0.top());
        ledger.counters.memo_hits += u64::from(known.is_some());
        known.map_or(Recall::Unknown, Recall::Known)
    }

    /// Makes the keys below a product tell its factors apart. If there is no room for that, there
    /// is none for a key below either.
    pub fn enter_factor(
        &mut self,
        context: &Context,
        path: &Path,
        factor: Factor,
        ledger: &mut Ledger,
    ) {
        let Some(store) = store_of(context).filter(|_| self.0.has_room()) else {
            return;
        };
        let new_scope = || store.scopes.fetch_add(1, Ordering::Relaxed) + 1;
        ledger.work += self.0.push(&context.problem, &store.format, path);
        ledger.work += self
            .0
            .focus(&context.problem, &store.format, path, factor, new_scope);
    }

    /// Stores the count of the node at the end of the path, which has a key and took `work`.
    #[inline]
    pub fn store(
        &self,
        context: &Context,
        path: &Path,
        count: &Count,
        work: u64,
        ledger: &mut Ledger,
    ) {
        let store = store_of(context).expect("the node has a key");
        let worth = table::worth(work, path.taken_at_top(), path.taken.len());
        store.table.insert(self.0.top(), count, worth);
        ledger.work += MEMO_WORK;
    }
}

#[cfg(test)]
mod tests {
    use quadrille_base::{Limits, Question};
    use quadrille_engine::{Engine, Links};
    use quadrille_testing::problem_of;

    use super::*;
    use crate::Settings;
    use crate::path::{Kind, Visit};
    use crate::tuner::Tuner;

    /// Look-ahead may have removed one of a factor's options for the other factor's sake.
    #[test]
    fn a_factor_is_known_again_only_if_nothing_was_pruned_above_it() {
        let problem = problem_of("a b | x", &["a", "a x", "b", "b"]);
        for has_pruned in [false, true] {
            let context = Context::new(
                &problem,
                Question::Count,
                Settings::default(),
                Limits::default(),
                Vec::new(),
            );
            let mut ledger = Ledger::default();
            let mut path = Path::default();
            Links::new(problem.clone()).live_options(&mut path.moves);
            path.moves.truncate(2);
            let decision = Tuner::new(&context).decide(4, 4, &ledger);
            let visit = Visit {
                decision,
                is_keyed: false,
                work_before: 0,
                live_count: 4,
                widest_leaf: 4,
                outgrows_leaf: false,
                taken: 0,
            };
            path.push(Kind::Product(None), 0, visit, has_pruned);
            let recalls = [(); 2].map(|()| {
                let mut keys = Keys::default();
                keys.enter_factor(&context, &path, Factor::Component, &mut ledger);
                let recall = keys.recall(&context, &path, None, &mut ledger);
                keys.store(&context, &path, &Count::from(2u64), 1, &mut ledger);
                matches!(recall, Recall::Known(_))
            });
            assert_eq!(recalls, [false, !has_pruned]);
        }
    }
}
