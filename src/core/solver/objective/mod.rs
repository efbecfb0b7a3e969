//! What a query minimizes, as the one cost for each option that the methods take.
//!
//! Maximizing changes the sign. Each objective is multiplied by more than all the later ones can
//! vary, and so is the last if nearness to a start is to break ties. Penalties become more options,
//! after the model's own. All that is in a copy of the model, which no other question sees.

mod cap;
mod fillers;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use quadrille_base::{Declared, Fingerprint, OptionId, Solution, Sort, common_divisor, verify};
use quadrille_search::Context;
use quadrille_search::goal::Scale;

use super::{CostedSolution, Error, Solver};
use crate::model::Frozen;
use cap::Cap;
use fillers::Fillers;

/// The settings of a solver that say which solutions are better.
#[derive(Clone, Debug, Default)]
pub(super) struct Aim {
    pub is_maximizing: bool,
    pub start: Option<Solution>,
    pub change_cost: u32,
    /// The latest, with the model before it, unless the model has changed again since.
    pub cap: Option<Cap>,
}

#[derive(Debug)]
pub(super) struct Objective {
    /// The model that is asked, and the one that is searched.
    model: Arc<Frozen>,
    pub compiled: Arc<Frozen>,
    /// Any cap is the search's first cutoff, and is in neither model.
    aim: Aim,
    /// How many of the model's objectives count.
    count: usize,
    scale: Scale,
    fillers: Vec<Fillers>,
    /// That of a search with a cap, which would lose solutions if it were resumed without.
    fingerprint: Option<Fingerprint>,
}

impl Objective {
    /// Of a solver's first `count` objectives, and then of nearness if it `breaks_ties`.
    pub fn new(solver: &Solver<'_>, count: usize, breaks_ties: bool) -> Result<Objective, Error> {
        let mut aim = solver.aim.clone();
        aim.check_start(&solver.frozen)?;
        let objectives = solver.frozen.declared.objective_count();
        if aim.start.is_none() || count < objectives {
            aim.change_cost = 0;
        }
        let sign = aim.sign();
        let is_of_first = count > 0 && (aim.change_cost == 0 || objectives > 1);
        aim.cap.take_if(|cap| cap.sign != sign || !is_of_first);
        let model = aim.cap.as_ref().map_or(&*solver.frozen, |cap| &cap.model);
        let mut objective = Objective {
            model: Arc::clone(model),
            compiled: Arc::clone(model),
            aim,
            count: count.min(objectives),
            scale: Scale::PLAIN,
            fillers: Vec::new(),
            fingerprint: None,
        };
        let is_plain = objective.count == 1 && sign == 1 && objective.aim.change_cost == 0;
        if !is_plain || breaks_ties || !objective.model.declared.has_plain_costs() {
            objective
                .compile(breaks_ties)
                .ok_or(Error::ObjectiveTooLarge)?;
        }
        if let Some(cap) = &objective.aim.cap {
            let mut print = Fingerprint::of_model(&objective.compiled.declared);
            cap.mark(&mut print);
            objective.fingerprint = Some(print);
        }
        Ok(objective)
    }

    /// Per option: its part in an objective, or in the nearness that comes after them all.
    fn costs(&self, objective: usize) -> Vec<i128> {
        let declared = &self.model.declared;
        let (own, change) = match self.count - objective {
            0 => (&[][..], 1),
            1 => (declared.costs_in(objective), self.aim.change_cost.into()),
            _ => (declared.costs_in(objective), 0),
        };
        let mut costs = vec![change; declared.ends.len()];
        for option in self.aim.start.iter().flatten() {
            costs[option.index()] = -change;
        }
        for (cost, &own) in costs.iter_mut().zip(own) {
            *cost += self.aim.sign() * i128::from(own);
        }
        costs
    }

    /// What the options of the start would cost to drop, which `costs` leaves out.
    fn cost_of_dropping(&self) -> i128 {
        i128::from(self.aim.change_cost) * self.aim.start.iter().flatten().count() as i128
    }

    /// Gives nothing if a number does not fit.
    fn compile(&mut self, breaks_ties: bool) -> Option<()> {
        let model = &self.model.declared;
        let totals = model.loads(&mut (0..model.ends.len()).map(OptionId::from_index));
        let mut combined = vec![0; model.ends.len()];
        let mut penalties = Vec::new();
        for objective in (0..self.count + usize::from(breaks_ties)).rev() {
            let factor = self.scale.factor;
            let costs = self.costs(objective);
            for (sum, cost) in combined.iter_mut().zip(&costs) {
                *sum = cost.checked_mul(factor)?.checked_add(*sum)?;
            }
            let [least, mut most] = extremes(&self.model, &costs);
            let own = model.penalties.iter();
            for &(item, penalty) in
                own.filter(|it| it.1.objective == objective && objective < self.count)
            {
                let (lower, upper) = model.bounds[item.index()]?;
                let loads = [lower as u128, totals[item.index()].min(upper as u128)];
                most = most.checked_add(penalty.at(loads[usize::from(penalty.is_over)]))?;
                penalties.push((item, (penalty, factor)));
            }
            if objective > 0 {
                self.scale.offset = self.scale.offset.checked_sub(least.checked_mul(factor)?)?;
                self.scale.factor = i64::try_from(factor.checked_mul(most - least + 1)?)
                    .ok()?
                    .into();
            } else if self.count == 1 {
                self.scale.offset += self.cost_of_dropping().checked_mul(factor)?;
            }
        }
        let mut declared = model.clone();
        declared.later_costs.clear();
        declared.penalties.clear();
        for (cost, sum) in declared.costs.iter_mut().zip(combined) {
            *cost = sum.try_into().ok()?;
        }
        let mut steps = vec![0; model.bounds.len()];
        for entry in (0..model.items.len()).map(|position| model.entry(position)) {
            let step = &mut steps[entry.item().index()];
            *step = common_divisor([*step, entry.weight() as u64].into_iter());
        }
        penalties.arrange_by_key(|it| it.0);
        for same in penalties.chunk_by(|one, other| one.0 == other.0) {
            let item = same[0].0;
            let weights = (totals[item.index()], steps[item.index()].max(1) as usize);
            let own = Vec::from_iter(same.iter().map(|it| it.1));
            self.fillers
                .push(Fillers::add(&mut declared, item, weights, &own)?);
        }
        self.compiled = Arc::new(Frozen::new(declared));
        Some(())
    }

    /// Some options of the model, with the fillers that go with them.
    fn completed(&self, options: &[OptionId]) -> Solution {
        let loads = self.model.declared.loads(&mut options.iter().copied());
        let mut options = options.to_vec();
        for fillers in &self.fillers {
            fillers.complete(loads[fillers.item.index()], &mut options);
        }
        options.into()
    }

    /// Tells a search of the scale, the cap and the start. Gives it `known` if that is a solution.
    pub fn brief(&self, context: &mut Context, known: Option<&Solution>) {
        context.start = self.aim.start.as_ref().map(|start| self.completed(start));
        let known = known.map(|known| self.completed(known));
        let mut incumbents = context.incumbents();
        incumbents.scale = self.scale;
        incumbents.cap = (self.aim.cap.as_ref()).map(|cap| self.scale.least_of(cap.limit + 1));
        if let Some(known) = known.filter(|it| solves(&self.compiled.declared, context, it)) {
            incumbents.offer(&context.problem, known.iter().map(|option| option.0));
            context.note_solvable();
        }
    }

    /// A cost of the search, or a bound on one, as it is reported.
    pub fn reported(&self, cost: i128) -> i128 {
        self.aim.sign() * self.scale.first_of(cost)
    }

    /// A solution of the search, without its fillers.
    pub fn own<'s>(&self, found: &'s Solution) -> &'s [OptionId] {
        &found[..found.partition_point(|it| it.index() < self.model.declared.ends.len())]
    }

    /// A solution of the search as one of the model. No other costs less than `floor` there.
    pub fn costed(
        &self,
        (cost, found): &(i128, Solution),
        floor: i128,
    ) -> Result<CostedSolution, Error> {
        let declared = &self.model.declared;
        let own = self.own(found);
        let mut later = Vec::new();
        for objective in 1..self.count {
            let costs = self.costs(objective);
            later.push(own.iter().map(|it| costs[it.index()]).sum::<i128>());
        }
        if let Some(last) = later.last_mut() {
            *last += self.cost_of_dropping();
            let loads = declared.loads(&mut own.iter().copied());
            for (item, penalty) in declared.penalties.iter().filter(|it| it.1.objective > 0) {
                later[penalty.objective - 1] += penalty.at(loads[item.index()]);
            }
        }
        let later = later.into_iter().map(|total| self.aim.sign() * total);
        let costs = std::iter::once(self.reported(*cost)).chain(later).collect();
        CostedSolution::new(
            costs,
            own.into(),
            self.reported(floor.min(*cost)),
            floor >= *cost,
        )
    }

    /// Has a solver work on the compiled model for a while.
    pub fn apply<'a, T>(
        &self,
        solver: &mut Solver<'a>,
        work: impl FnOnce(&mut Solver<'a>) -> T,
    ) -> T {
        if Arc::ptr_eq(&solver.frozen, &self.compiled) {
            return work(solver);
        }
        let print = self.fingerprint.map_or_else(OnceCell::new, OnceCell::from);
        let frozen = std::mem::replace(&mut solver.frozen, Cow::Owned(Arc::clone(&self.compiled)));
        let print = std::mem::replace(&mut solver.fingerprint, print);
        let result = work(solver);
        (solver.frozen, solver.fingerprint) = (frozen, print);
        result
    }
}

impl Aim {
    pub fn check_start(&self, model: &Frozen) -> Result<(), Error> {
        let mut options = self.start.iter().flatten();
        let unknown = options.find(|it| it.index() >= model.problem.option_count());
        unknown.map_or(Ok(()), |&option| Err(Error::UnknownOption(option)))
    }

    fn sign(&self) -> i128 {
        if self.is_maximizing { -1 } else { 1 }
    }
}

/// Whether some options are a solution under the assumptions of a search.
pub(super) fn solves(declared: &Declared, context: &Context, options: &Solution) -> bool {
    let has = |option| options.binary_search(&OptionId(option)).is_ok();
    let mut assumptions = context.assumptions.iter();
    assumptions.all(|it| has(it.option()) != it.is_skip()) && verify(declared, options).is_ok()
}

/// Bounds on the least and the most that these costs add up to in any solution. Each option is
/// counted with the item that allows it the fewest companions.
fn extremes(model: &Frozen, costs: &[i128]) -> [i128; 2] {
    let problem = &model.problem;
    [-1, 1].map(|sign: i128| {
        let mut items = vec![(0, 0); problem.primary_count()];
        for (option, cost) in (0..).zip(costs) {
            let own = problem.primaries(option).iter();
            let item = own.min_by_key(|&&item| problem.bounds[item as usize].upper);
            let (sum, largest) = &mut items[*item.expect("every option has one") as usize];
            *sum += (sign * cost).max(0);
            *largest = (sign * cost).max(*largest);
        }
        let items = items.iter().zip(&problem.bounds);
        let parts = items.map(|(&(sum, largest), it)| sum.min(largest * i128::from(it.upper)));
        sign * parts.sum::<i128>()
    })
}
