//! Why there is no solution: an irreducible set of primary items that cannot be satisfied together.
//!
//! Items are dropped from the model for as long as it stays unsolvable, many at a time and then
//! ever fewer, down to one at a time. Dropping items only ever makes a model easier to satisfy, so
//! an item that was once needed stays needed.

use std::sync::Arc;
use std::time::Instant;

use fixedbitset::FixedBitSet;

use super::{Error, Solver, Statistics};
use crate::model::{Declared, Item, OptionId, Problem};

/// Why a query has no solution, from [`Solver::explain`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    items: Vec<Item>,
    required: Vec<OptionId>,
}

impl Explanation {
    /// Primary items that cannot all be satisfied, even with every other primary item ignored.
    /// Ignoring any one of them as well would allow a solution. There are none if the assumptions
    /// clash by themselves.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The required options that are part of the cause. With these items, none of them can be
    /// spared.
    pub fn required(&self) -> &[OptionId] {
        &self.required
    }
}

/// Drops members for as long as the rest stay unsolvable.
fn shrink<T: Clone>(
    mut kept: Vec<T>,
    mut is_solvable: impl FnMut(&[T]) -> Result<bool, Error>,
) -> Result<Vec<T>, Error> {
    let mut chunk = kept.len();
    while chunk > 0 {
        let mut start = 0;
        while start < kept.len() {
            let without = [&kept[..start], &kept[kept.len().min(start + chunk)..]].concat();
            if is_solvable(&without)? {
                start += chunk;
            } else {
                kept = without;
            }
        }
        chunk = if chunk == 1 { 0 } else { chunk.div_ceil(2) };
    }
    Ok(kept)
}

impl Solver<'_> {
    /// Says why there is no solution, or gives `None` if there is one.
    ///
    /// The explanation is a set of primary items and required options. Secondary items and
    /// forbidden options always apply. The set is irreducible, but there may be a smaller one.
    /// Finding it takes many searches, and some can be harder than the model itself.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder();
    /// let [morning, evening, night, ada] = ["morning", "evening", "night", "Ada"].map(|name| {
    ///     let item = builder.primary();
    ///     builder.name(item, name)
    /// });
    /// builder.option((), [morning, ada]);
    /// builder.option((), [evening, ada]);
    /// builder.option((), [night]);
    /// let model = builder.build()?;
    ///
    /// let culprits = model.solver().explain()?.expect("Ada cannot take both shifts");
    /// assert_eq!(culprits.items(), [morning, evening, ada]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count). The limits apply to all the searches together.
    pub fn explain(&mut self) -> Result<Option<Explanation>, Error> {
        self.fresh_assumptions()?;
        let started = Instant::now();
        self.statistics = Statistics::default();
        let primaries = (0..)
            .zip(&self.declared.bounds)
            .filter(|(_, bounds)| bounds.is_some());
        let (items, required) = (
            Vec::from_iter(primaries.map(|(index, _)| Item(index))),
            self.required.clone(),
        );
        if self.is_solvable_with(&items, &required, started)? {
            return Ok(None);
        }
        let items = shrink(items, |items| {
            self.is_solvable_with(items, &required, started)
        })?;
        let required = shrink(required, |required| {
            self.is_solvable_with(&items, required, started)
        })?;
        Ok(Some(Explanation { items, required }))
    }

    /// Whether there is a solution when `kept` are the only primary items that matter, and these
    /// the only required options.
    fn is_solvable_with(
        &mut self,
        kept: &[Item],
        required: &[OptionId],
        started: Instant,
    ) -> Result<bool, Error> {
        let Some((declared, required)) = self.reduced_to(kept, required) else {
            return Ok(false);
        };
        let problem = Arc::new(Problem::new(&declared));
        let mut solver = Solver::new(&declared, &problem).require(required);
        (solver.settings, solver.cancel) = (self.settings, self.cancel.clone());
        solver.time_limit = self
            .time_limit
            .map(|limit| limit.saturating_sub(started.elapsed()));
        solver.node_limit = self
            .node_limit
            .map(|limit| limit.saturating_sub(self.statistics.nodes()));
        let first = solver.first();
        let mut counters = self.statistics.counters;
        counters += solver.statistics.counters;
        self.statistics = Statistics::new(counters, started.elapsed());
        Ok(first?.is_some())
    }

    /// The model without its other primary items and the options that then serve no purpose, and
    /// the new numbers of the required options. Gives nothing if one of those is also forbidden.
    fn reduced_to(
        &self,
        kept: &[Item],
        required: &[OptionId],
    ) -> Option<(Declared, Vec<OptionId>)> {
        let mut reduced = Declared::default();
        reduced.bounds.extend(
            self.declared
                .bounds
                .iter()
                .map(|bounds| bounds.map(|_| (0, 0))),
        );
        let mut is_kept = FixedBitSet::with_capacity(reduced.bounds.len());
        for item in kept {
            reduced.bounds[item.index()] = self.declared.bounds[item.index()];
            is_kept.insert(item.index());
        }
        let [is_required, is_forbidden] = [required, &self.forbidden].map(|options| {
            options
                .iter()
                .map(|option| option.index())
                .collect::<FixedBitSet>()
        });
        let mut required = Vec::new();
        for option in
            (0..self.problem.option_count()).filter(|&option| !is_forbidden.contains(option))
        {
            let entries = self.declared.entries(OptionId::from_index(option));
            if is_required.contains(option) {
                // An item of its own keeps it a valid option, whatever else it loses.
                required.push(OptionId::from_index(reduced.ends.len()));
                reduced.push_entry(Item(reduced.bounds.len() as u32).into());
                reduced.bounds.push(Some((1, 1)));
            } else if !entries
                .clone()
                .any(|entry| is_kept.contains(entry.item().index()))
            {
                continue;
            }
            let stays = |item: Item| {
                is_kept.contains(item.index()) || self.declared.bounds[item.index()].is_none()
            };
            entries
                .filter(|entry| stays(entry.item()))
                .for_each(|entry| reduced.push_entry(entry));
            reduced.end_option(0);
        }
        is_required
            .is_disjoint(&is_forbidden)
            .then_some((reduced, required))
    }
}
