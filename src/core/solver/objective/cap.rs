//! A cap on the cost. The query is put to a copy of the model, in which the costs are the weights of
//! one more item. Where they have both signs or there are penalties, it is a constraint.

use std::sync::Arc;

use quadrille_base::{Constraint, Declared, Fingerprint, OptionId, Partial};

use crate::model::Frozen;
use crate::solver::Solver;

/// In the first objective of a model, `sign` times the costs, and the penalties, are at most `limit`.
#[derive(Clone, Debug)]
pub(in crate::solver) struct Cap {
    pub model: Arc<Frozen>,
    pub sign: i128,
    pub limit: i128,
}

impl Solver<'_> {
    /// Considers only solutions whose cost, with its penalties, is at most this. That is in the
    /// first objective. It copies the model, so its checkpoints resume under the same calls, but
    /// cannot be the parts of a cluster plan.
    ///
    /// ```
    /// let mut builder = quadrille::Model::builder();
    /// let basket = builder.bounded(2..=2);
    /// for price in [3, 4, 5, 9] {
    ///     builder.option_with_cost((), [basket], price);
    /// }
    /// let model = builder.build()?;
    ///
    /// assert_eq!(model.solver().max_cost(8).count()?, 2);
    /// assert_eq!(model.solver().max_cost(6).minimize()?, None);
    /// assert_eq!(model.solver().min_value(13).count()?, 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn max_cost(self, cost: i64) -> Self {
        self.capped(1, cost.into())
    }

    /// The same for solutions whose *value* is at least this: their costs less their penalties,
    /// which is what [`maximize`](Self::maximize) makes greatest.
    pub fn min_value(self, value: i64) -> Self {
        self.capped(-1, -i128::from(value))
    }

    fn capped(mut self, sign: i128, limit: i128) -> Self {
        let model = Arc::clone(&self.frozen);
        let cap = Cap { model, sign, limit };
        let mut declared = cap.model.declared.clone();
        if let Some((bounds, weights)) = cap.as_item() {
            let item = declared.add_item(Some(bounds));
            let weighed = (0..).zip(weights).filter(|it| it.1 > 0);
            let entries = weighed.map(|(option, weight)| (OptionId(option), item.weighted(weight)));
            declared.insert_entries(entries.collect());
            self.colors.stand_ins.insert(item, None);
        } else {
            declared.constraints.push(cap.clone());
        }
        self.replace_model(declared);
        self.aim.cap = Some(cap);
        self
    }
}

impl Cap {
    /// The bounds of an item that says the same, and each option's weight there.
    fn as_item(&self) -> Option<((usize, usize), Vec<usize>)> {
        let declared = &self.model.declared;
        if declared.penalties.iter().any(|it| it.1.objective == 0) {
            return None;
        }
        let weights = |sign: i128| -> Option<Vec<usize>> {
            let costs = declared.costs.iter().map(|&cost| sign * i128::from(cost));
            costs.map(|cost| cost.try_into().ok()).collect()
        };
        match weights(self.sign) {
            Some(weights) => {
                let upper = usize::try_from(self.limit + 1).ok()?.checked_sub(1)?;
                Some(((0, upper), weights))
            }
            None => {
                let lower = (-self.limit).max(0).try_into().ok()?;
                Some(((lower, usize::MAX), weights(-self.sign)?))
            }
        }
    }

    /// Tells it from any other cap on the same options.
    pub fn mark(&self, print: &mut Fingerprint) {
        let penalties = self.model.declared.penalties.iter();
        for (item, it) in penalties.filter(|it| it.1.objective == 0) {
            let numbers = [item.index(), it.target, it.is_over.into()].map(|it| it as u64);
            numbers.into_iter().for_each(|number| print.add(number));
            print.add(it.price as u64);
        }
        print.add_bytes(&self.sign.to_le_bytes());
        print.add_bytes(&self.limit.to_le_bytes());
    }
}

impl Constraint for Cap {
    fn check(&self, partial: &mut Partial<'_>) {
        let declared: &Declared = &self.model.declared;
        let mut least = 0;
        let mut reason = Vec::new();
        // Per item: the least and the most that it can come to.
        let mut loads = vec![[0; 2]; declared.bounds.len()];
        for (option, &cost) in (0..).map(OptionId).zip(&declared.costs) {
            let states = [partial.is_taken(option), !partial.is_skipped(option)];
            let cost = self.sign * i128::from(cost);
            least += cost * i128::from(states[usize::from(cost < 0)]);
            reason.extend((states[0] == states[1]).then_some(option));
            for entry in declared.entries(option) {
                for (load, is_in) in loads[entry.item().index()].iter_mut().zip(states) {
                    *load += u128::from(is_in) * entry.weight() as u128;
                }
            }
        }
        for (item, penalty) in declared.penalties.iter().filter(|it| it.1.objective == 0) {
            let paid = penalty.at(loads[item.index()][usize::from(!penalty.is_over)]);
            least = least.saturating_add(paid);
        }
        if least > self.limit {
            partial.reject(reason);
        }
    }

    fn identity(&self) -> Option<Vec<u8>> {
        let mut print = Fingerprint::EMPTY;
        self.mark(&mut print);
        Some(print.0.to_le_bytes().into())
    }
}
