//! Why there is no solution: an irreducible set of primary items that cannot be satisfied together.
//!
//! Items are dropped from the model for as long as it stays unsolvable: twice as many after each
//! success, and half as many after each failure. Dropping items only ever makes a model easier to
//! satisfy, so an item that was once needed stays needed. Where a search was not easy and a
//! certificate shows the same, all the items that the certificate does not use are dropped at once.
//! Then the required options are dropped likewise, and last the built-in rules.

mod certificate;
mod reduced;
mod witness;

use std::collections::HashSet;

use fixedbitset::FixedBitSet;
use quadrille_base::{Choice, Instant, Item, Limits, OptionId, Question};
use quadrille_methods::schedule::Position;
use quadrille_search::Context;

use super::run::Run;
use super::{Error, Solver, Statistics};
use crate::model::Frozen;
use reduced::Reduced;
use witness::Witnesses;

pub use certificate::Certificate;

/// A search of less work is easy, and is not worth saving by a certificate or a repair.
const REFUTATION_PATIENCE: u64 = 3_000_000;
/// Work on a certificate beyond that of the last search: certificates found, against time in vain.
const CERTIFICATE_WORK: u64 = 300_000_000;
/// Tries at mending the last near-solution before a fresh search: searches saved, against time.
const REPAIR_TRIES: usize = 12;
/// The nodes of each such try.
const REPAIR_NODES: u64 = 5000;

/// Why a query has no solution, from [`Solver::explain`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    items: Vec<Item>,
    required: Vec<OptionId>,
    rules: Vec<usize>,
    certificate: Option<Certificate>,
}

impl Explanation {
    /// Primary items that cannot all be satisfied, even with every other primary item ignored.
    /// Ignoring any one of them as well would allow a solution. There are none if the assumptions
    /// and the constraints clash by themselves.
    ///
    /// A secondary item comes after them if it is part of the cause that it must have its
    /// [required color](Solver::require_colors).
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The required options that are part of the cause. With these items, none of them can be
    /// spared.
    pub fn required(&self) -> &[OptionId] {
        &self.required
    }

    /// The built-in rules that are part of the cause, each by its position among the model's
    /// constraints, from 0. None of them can be spared either. See
    /// [`Model::rule_name`](crate::Model::rule_name).
    pub fn rules(&self) -> &[usize] {
        &self.rules
    }

    /// An argument that a person can check, if one by counting or by parity was found. It is about
    /// these items if there is such a one, and may otherwise take in more.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_ref()
    }
}

impl Solver<'_> {
    /// Says why there is no solution, or gives `None` if there is one.
    ///
    /// The explanation is a set of primary items, required options and built-in rules. Secondary
    /// items, your own constraints, forbidden options and caps on the cost always apply. The set is
    /// irreducible, but there may be a smaller one. Finding it takes many searches, and some can be harder than the
    /// model itself.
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
        let frozen = self.frozen.clone();
        let declared = &frozen.declared;
        let primaries = declared
            .bounds
            .iter()
            .enumerate()
            .filter(|(_, bounds)| bounds.is_some());
        let rules = declared.constraints.rules().enumerate();
        let mut inquiry = Inquiry {
            kept: primaries.map(|(index, _)| index).collect(),
            required: self.required.clone(),
            rules: rules.filter_map(|(at, rule)| rule.map(|_| at)).collect(),
            started: Instant::now(),
            limits: self.limits(),
            solver: self,
            certificate: None,
            last_work: 0,
        };
        if inquiry.solve()?.is_some() {
            return Ok(None);
        }
        inquiry.keep_certified();
        inquiry.drop_items()?;
        inquiry.drop_from(|inquiry| &mut inquiry.required)?;
        inquiry.drop_from(|inquiry| &mut inquiry.rules)?;
        inquiry.certify();
        let stand_ins = &inquiry.solver.colors.stand_ins;
        let kept = inquiry.kept.ones().map(|index| declared.item(index as u32));
        let mut items =
            Vec::from_iter(kept.filter_map(|item| *stand_ins.get(&item).unwrap_or(&Some(item))));
        items.dedup();
        let is_of_model = |certificate: &Certificate| {
            let mut points = certificate.points().iter();
            points.all(|(item, _)| !stand_ins.contains_key(item))
        };
        Ok(Some(Explanation {
            items,
            required: inquiry.required,
            rules: inquiry.rules,
            certificate: inquiry.certificate.filter(is_of_model),
        }))
    }
}

/// A model with some of its primary items, required options and rules, which are too many.
struct Inquiry<'s, 'a> {
    solver: &'s mut Solver<'a>,
    kept: FixedBitSet,
    required: Vec<OptionId>,
    rules: Vec<usize>,
    started: Instant,
    limits: Limits,
    /// The latest that was found.
    certificate: Option<Certificate>,
    /// The work of the last search.
    last_work: u64,
}

impl Inquiry<'_, '_> {
    /// Looks for a certificate for the items and options that are kept. Says whether it found one.
    fn certify(&mut self) -> bool {
        let solver = &*self.solver;
        let forbidden = HashSet::<_>::from_iter(&solver.forbidden);
        if self
            .required
            .iter()
            .any(|option| forbidden.contains(option))
        {
            return false;
        }
        let required = self.required.iter().map(|option| Choice::take(option.0));
        let forbidden = solver.forbidden.iter().map(|option| Choice::skip(option.0));
        let found = Certificate::find(
            &solver.frozen.declared,
            &self.kept,
            required.chain(forbidden).collect(),
            &solver.settings,
            &self.limits,
            CERTIFICATE_WORK.saturating_add(self.last_work),
        );
        found.map(|found| self.certificate = Some(found)).is_some()
    }

    /// After a search that failed and was not easy, keeps only the items of a certificate.
    fn keep_certified(&mut self) {
        if !self.was_easy() && self.certify() {
            let points = self.certificate.iter().flat_map(Certificate::points);
            let stand_ins = self.solver.colors.stand_ins.iter();
            let caps = stand_ins.filter(|it| it.1.is_none()).map(|it| it.0);
            let used = points.map(|(item, _)| item).chain(caps);
            let used = FixedBitSet::from_iter(used.map(|item| item.index()));
            self.kept.intersect_with(&used);
        }
    }

    fn drop_items(&mut self) -> Result<(), Error> {
        let frozen = self.solver.frozen.clone();
        let declared = &frozen.declared;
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
        doubtful.retain(|item| self.solver.colors.stand_ins.get(item) != Some(&None));
        let mut chunk = doubtful.len();
        while !doubtful.is_empty() {
            chunk = chunk.clamp(1, doubtful.len());
            let suspects = &doubtful[doubtful.len() - chunk..];
            suspects
                .iter()
                .for_each(|item| self.kept.remove(item.index()));
            let repaired = self.repair(&mut witnesses, suspects);
            let Some(options) =
                repaired.map_or_else(|| self.solve(), |options| Ok(Some(options)))?
            else {
                self.keep_certified();
                doubtful.retain(|item| self.kept.contains(item.index()));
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

    /// Where searches are not easy, looks for options that satisfy the kept items by changing a few
    /// of the last ones that nearly did.
    fn repair(
        &mut self,
        witnesses: &mut Witnesses<'_>,
        suspects: &[Item],
    ) -> Option<Vec<OptionId>> {
        if suspects.len() > 1 || self.was_easy() {
            return None;
        }
        let last_work = self.last_work;
        let found = (0..REPAIR_TRIES).find_map(|attempt| {
            let mut required = witnesses.most_of_last(&self.kept, suspects[0], 4 + attempt)?;
            required.extend(&self.required);
            // If a limit of the query is what stopped it, the next search will say so.
            self.solve_with(&required, REPAIR_NODES).ok()?
        });
        self.last_work = last_work;
        found
    }

    fn was_easy(&self) -> bool {
        self.last_work < self.solver.settings.pace.wait(REFUTATION_PATIENCE)
    }

    /// Drops all that can be spared from one of its lists.
    fn drop_from<T>(&mut self, list: fn(&mut Self) -> &mut Vec<T>) -> Result<(), Error> {
        // Those before this position are needed.
        let mut start = 0;
        let mut chunk = list(self).len();
        while start < list(self).len() {
            chunk = chunk.clamp(1, list(self).len() - start);
            let suspects = Vec::from_iter(list(self).drain(start..start + chunk));
            if self.solve()?.is_none() {
                chunk *= 2;
                continue;
            }
            list(self).splice(start..start, suspects);
            start += usize::from(chunk == 1);
            chunk /= 2;
        }
        Ok(())
    }

    /// Options that satisfy the kept items and include the required ones, if there are any.
    fn solve(&mut self) -> Result<Option<Vec<OptionId>>, Error> {
        self.solve_with(&self.required.clone(), u64::MAX)
    }

    fn solve_with(
        &mut self,
        required: &[OptionId],
        most_nodes: u64,
    ) -> Result<Option<Vec<OptionId>>, Error> {
        let whole = &self.solver.frozen.declared;
        let forbidden = &self.solver.forbidden;
        let Some(reduced) = Reduced::new(whole, &self.kept, required, forbidden, &self.rules)
        else {
            return Ok(None);
        };
        let frozen = Frozen::new(reduced.declared);
        let before = self.solver.statistics;
        let mut limits = self.limits.after(before.nodes());
        limits.nodes = Some(
            limits
                .nodes
                .map_or(most_nodes, |nodes| nodes.min(most_nodes)),
        );
        let context = Context::new(
            &frozen.problem,
            Question::Find,
            self.solver.settings,
            limits,
            reduced.assumptions,
        );
        let mut run = Run::part_of_query(self.solver, context, Position::start());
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
        self.last_work = run.schedule.work();
        let mut counters = before.counters;
        counters += run.schedule.counters();
        self.solver.statistics = Statistics::new(counters, self.started.elapsed());
        solution
    }
}
