//! Why there is no solution: an irreducible set of primary items that cannot be satisfied together.
//!
//! Items are dropped from the model for as long as it stays unsolvable: twice as many after each
//! success, and half as many after each failure. Dropping items only ever makes a model easier to
//! satisfy, so an item that was once needed stays needed.

mod witness;

use fixedbitset::FixedBitSet;

use super::run::Run;
use super::{Error, Solver, Statistics};
use crate::model::{Choice, Declared, Frozen, Item, OptionId};
use crate::runtime::{Instant, Limits};
use crate::search::{Context, Question};
use crate::strategy::Position;
use witness::Witnesses;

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

impl Solver<'_> {
    /// Says why there is no solution, or gives `None` if there is one.
    ///
    /// The explanation is a set of primary items and required options. Secondary items, constraints
    /// and forbidden options always apply. The set is irreducible, but there may be a smaller one.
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
        self.statistics = Statistics::default();
        let declared = &self.frozen.declared;
        let primaries = declared
            .bounds
            .iter()
            .enumerate()
            .filter(|(_, bounds)| bounds.is_some());
        let mut inquiry = Inquiry {
            kept: primaries.map(|(index, _)| index).collect(),
            required: self.required.clone(),
            started: Instant::now(),
            limits: self.limits(),
            solver: self,
        };
        if inquiry.solve()?.is_some() {
            return Ok(None);
        }
        inquiry.drop_items()?;
        inquiry.drop_required()?;
        let items = inquiry
            .kept
            .ones()
            .map(|index| declared.item(index as u32))
            .collect();
        Ok(Some(Explanation {
            items,
            required: inquiry.required,
        }))
    }
}

/// A model with some of its primary items and required options, which are too many.
struct Inquiry<'s, 'a> {
    solver: &'s mut Solver<'a>,
    kept: FixedBitSet,
    required: Vec<OptionId>,
    started: Instant,
    limits: Limits,
}

impl Inquiry<'_, '_> {
    fn drop_items(&mut self) -> Result<(), Error> {
        let declared = &self.solver.frozen.declared;
        let mut witnesses = Witnesses::new(
            declared,
            self.required.iter().chain(&self.solver.forbidden).copied(),
        );
        // The last of these are tried first.
        let mut doubtful = Vec::from_iter(
            self.kept
                .ones()
                .rev()
                .map(|index| declared.item(index as u32)),
        );
        let mut chunk = doubtful.len();
        while !doubtful.is_empty() {
            chunk = chunk.clamp(1, doubtful.len());
            let suspects = &doubtful[doubtful.len() - chunk..];
            suspects
                .iter()
                .for_each(|item| self.kept.remove(item.index()));
            let Some(options) = self.solve()? else {
                doubtful.truncate(doubtful.len() - chunk);
                chunk *= 2;
                continue;
            };
            self.kept.extend(suspects.iter().map(|item| item.index()));
            if witnesses.examine(&options, &self.kept, suspects) {
                doubtful.retain(|&item| !witnesses.is_needed(item));
            }
            chunk /= 2;
        }
        Ok(())
    }

    fn drop_required(&mut self) -> Result<(), Error> {
        // Those before this position are needed.
        let mut start = 0;
        let mut chunk = self.required.len();
        while start < self.required.len() {
            chunk = chunk.clamp(1, self.required.len() - start);
            let suspects = Vec::from_iter(self.required.drain(start..start + chunk));
            if self.solve()?.is_none() {
                chunk *= 2;
                continue;
            }
            self.required.splice(start..start, suspects);
            start += usize::from(chunk == 1);
            chunk /= 2;
        }
        Ok(())
    }

    /// Options that satisfy the kept items and include the required ones, if there are any.
    fn solve(&mut self) -> Result<Option<Vec<OptionId>>, Error> {
        let Some(reduced) = self.reduce() else {
            return Ok(None);
        };
        let frozen = Frozen::new(reduced.declared);
        let before = self.solver.statistics;
        let limits = self.limits.after(before.nodes());
        let context = Context::new(
            &frozen.problem,
            Question::Find,
            self.solver.settings,
            limits,
            reduced.assumptions,
        );
        let mut run = Run::part_of_query(self.solver, context);
        run.schedule.go_to(Position::start(&[]));
        let in_model = |solution: &[OptionId]| {
            Vec::from_iter(
                solution
                    .iter()
                    .map(|option| reduced.origins[option.index()]),
            )
        };
        let solution = run
            .next_solution(self.solver)
            .map(|solution| solution.map(in_model));
        let mut counters = before.counters;
        counters += run.schedule.counters();
        self.solver.statistics = Statistics::new(counters, self.started.elapsed());
        solution
    }

    /// Gives nothing if a required option is also forbidden.
    fn reduce(&self) -> Option<Reduced> {
        let whole = &self.solver.frozen.declared;
        let mut reduced = Reduced::default();
        // The other primary items stay, in no option, so that the indexes do.
        for (index, &bounds) in whole.bounds.iter().enumerate() {
            reduced.declared.add_item(bounds.map(|bounds| {
                if self.kept.contains(index) {
                    bounds
                } else {
                    (0, 0)
                }
            }));
        }
        let set_of = |options: &[OptionId]| {
            FixedBitSet::from_iter(options.iter().map(|option| option.index()))
        };
        let required = set_of(&self.required);
        let forbidden = set_of(&self.solver.forbidden);
        let is_kept = |item: Item| self.kept.contains(item.index());
        // Constraints know options by their numbers, and may want one that no item does.
        let keeps_all = !whole.constraints.is_empty();
        reduced.declared.constraints = whole.constraints.clone();
        for option in (0..whole.ends.len())
            .filter(|&option| keeps_all || !forbidden.contains(option))
            .map(OptionId::from_index)
        {
            let entries = whole.entries(option);
            if forbidden.contains(option.index()) {
                reduced.assumptions.push(Choice::skip(option.0));
            }
            if required.contains(option.index()) {
                reduced
                    .assumptions
                    .push(Choice::take(reduced.origins.len() as u32));
                // An item of its own keeps it a valid option, whatever else it loses.
                let own = reduced.declared.add_item(Some((1, 1)));
                reduced.declared.push_entry(own.into());
            } else if !entries.clone().any(|entry| is_kept(entry.item())) {
                if !keeps_all {
                    continue;
                }
                let own = reduced.declared.add_item(Some((0, 1)));
                reduced.declared.push_entry(own.into());
            }
            let stays = |item: Item| is_kept(item) || whole.bounds[item.index()].is_none();
            entries
                .filter(|entry| stays(entry.item()))
                .for_each(|entry| reduced.declared.push_entry(entry));
            reduced.declared.end_option(0);
            reduced.origins.push(option);
        }
        required.is_disjoint(&forbidden).then_some(reduced)
    }
}

/// A model without the primary items that were dropped, and the options that then serve no purpose.
#[derive(Default)]
struct Reduced {
    declared: Declared,
    assumptions: Vec<Choice>,
    /// Per option: its number in the whole model.
    origins: Vec<OptionId>,
}
