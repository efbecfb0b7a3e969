//! What to decide next, in each mode.

use quadrille_base::{Pace, Problem};

use super::beliefs::Beliefs;
use super::formula::Formula;
use super::guide::{Guide, Next};
use super::literal::Literal;
use super::modes::{Mode, Modes};
use super::phases::Phases;
use super::plan::Plan;
use super::propagate::Propagator;
use super::ranking::Ranking;
use super::scores::{Activity, LearningRates};
use super::trail::Trail;

/// How far the first order of variables is shuffled: varied searches, against the model's order.
const ORDER_NOISE: f64 = 0.05;

#[derive(Debug)]
pub(super) struct Decider {
    /// Only the present mode's measure is kept up to date.
    activity: Activity,
    rates: LearningRates,
    phases: Phases,
    modes: Modes,
    guide: Option<Guide>,
    /// If it has hints, they take the place of the guide.
    plan: Option<Plan>,
    /// Whether most entries are in items, where taking an option settles far more than skipping one,
    /// and none were compiled from conditions.
    prefers_taking: bool,
    /// The values of the integers in the solution to stay near.
    followed: Vec<i64>,
    /// How many variables the tables have room for.
    variables: usize,
}

impl Decider {
    pub fn new(
        problem: &Problem,
        formula: &Formula,
        pace: Pace,
        seed: u64,
        copy: usize,
    ) -> Decider {
        let (options, variables) = (&formula.options[..], formula.variables);
        let plan = problem.integers.as_ref().map(|it| Plan::new(it, formula));
        // Bounds and digits are many, and most never matter. Those that no conflict has involved are
        // left to the plan.
        let integers = problem.integers.iter().flat_map(|it| &it.integers);
        let digits = integers
            .flat_map(|it| &it.digits)
            .map(|&it| options[it as usize].variable());
        let left_out =
            Vec::from_iter(digits.chain(formula.first_bound..variables - formula.spares));
        let mut random = fastrand::Rng::with_seed(seed.wrapping_add(copy as u64)).fork();
        // The first scores only break ties. Colors come first, since each settles many options, and
        // neighbors in the model stay near each other.
        let first_color = options
            .iter()
            .map(|it| it.variable() + 1)
            .max()
            .unwrap_or(0);
        let mut score = |variable: usize| {
            let precedence =
                f64::from(variable >= first_color) + 1.0 - variable as f64 / variables as f64;
            (precedence + ORDER_NOISE * random.f64()) / 1e6
        };
        let mut ranking = || Ranking::new((0..variables).map(&mut score).collect(), &left_out);
        let beliefs =
            (!plan.as_ref().is_some_and(Plan::has_hints)).then(|| Beliefs::new(problem, options));
        Decider {
            activity: Activity::new(ranking()),
            rates: LearningRates::new(ranking(), variables),
            prefers_taking: plan.is_none() && problem.items.len() >= problem.constraints.size(),
            phases: Phases::new(variables, pace),
            modes: Modes::new(pace, copy),
            guide: beliefs
                .flatten()
                .map(|beliefs| Guide::new(beliefs, pace, random)),
            plan,
            followed: Vec::new(),
            variables,
        }
    }

    pub fn work(&self) -> u64 {
        let guiding =
            self.guide.as_ref().map_or(0, Guide::work) + self.plan.as_ref().map_or(0, |it| it.work);
        self.activity.ranking.work + self.rates.ranking.work + guiding
    }

    /// The ranking of the present mode.
    pub fn ranking(&mut self) -> &mut Ranking {
        match self.modes.mode {
            Mode::Proving => &mut self.rates.ranking,
            _ => &mut self.activity.ranking,
        }
    }

    /// Whether it is searching in the hinted order.
    pub fn is_planned(&self) -> bool {
        self.modes.mode == Mode::Guided && self.plan.as_ref().is_some_and(Plan::has_hints)
    }

    #[inline(always)]
    fn fit(&mut self, trail: &Trail) {
        if self.variables < trail.variables() {
            self.variables = trail.variables();
            self.activity.ranking.grow(self.variables);
            self.rates.grow(self.variables);
            self.phases.grow(self.variables);
        }
    }

    /// Stays near these values of the variables and of the integers from now on.
    pub fn follow(&mut self, values: Vec<bool>, integers: Vec<i64>) {
        self.phases.followed = values;
        self.followed = integers;
    }

    /// The next step from a trail that has an open variable, after this much `work` in all. The
    /// decisions up to level `base` are not its own.
    pub fn next(&mut self, propagator: &mut Propagator, base: u32, work: u64) -> Next {
        let trail = &propagator.trail;
        self.fit(trail);
        if self.modes.is_turn_over(work) {
            if trail.level() > base {
                return Next::Restart;
            }
            let has_hints = self.plan.as_ref().is_some_and(Plan::has_hints);
            self.modes
                .switch(work, self.guide.as_ref().map(Guide::is_near), has_hints);
            self.ranking().fill();
        }
        let mode = self.modes.mode;
        // Beliefs know nothing of costs, or of a solution to stay near.
        let is_guided = mode == Mode::Guided && base == 0 && self.phases.followed.is_empty();
        let is_planned = self.is_planned();
        let guide = self.guide.as_mut().filter(|_| is_guided);
        let is_diving = guide.as_deref().is_some_and(Guide::is_diving);
        if !is_diving && !is_planned && self.modes.end_run() {
            self.phases.refresh();
            return Next::Restart;
        }
        if let Some(next) = guide.and_then(|guide| guide.next(trail)) {
            return next;
        }
        let plan = self.plan.as_mut().filter(|_| mode == Mode::Guided);
        if let Some(hinted) = plan.and_then(|plan| plan.next(propagator, true)) {
            return Next::Decide(hinted);
        }
        let trail = &propagator.trail;
        let is_open = |variable| {
            !trail.spares.contains(&variable) && trail.is_open(Literal::positive(variable))
        };
        let Some(variable) = self.ranking().best(is_open) else {
            let bound = self
                .plan
                .as_mut()
                .and_then(|plan| plan.next(propagator, false));
            return Next::Decide(
                bound.expect("an integer is open, since they settle their digits"),
            );
        };
        let literal = Literal::positive(variable);
        let bound = propagator
            .bounds
            .as_ref()
            .and_then(|it| it.meaning(literal, 0));
        let followed = bound.and_then(|(view, value)| {
            let own = *self.followed.get(view as usize / 2)?;
            Some(value <= if view & 1 == 0 { own } else { -own })
        });
        let is_taken = mode == Mode::Proving && self.prefers_taking;
        let value = followed.unwrap_or(is_taken || self.phases.of(variable));
        Next::Decide(literal.signed(value))
    }

    pub fn note_conflict(&mut self, trail: &Trail, involved: &[Literal], glue: usize) {
        self.fit(trail);
        self.modes.note_conflict(glue);
        for literal in involved.iter().filter(|_| self.plan.is_some()) {
            self.activity.ranking.admit(literal.variable());
            self.rates.ranking.admit(literal.variable());
        }
        match self.modes.mode {
            Mode::Proving => return self.rates.note_conflict(trail, involved),
            Mode::Guided => self.guide.iter_mut().for_each(Guide::note_conflict),
            Mode::Stable => self.phases.note_conflict(trail),
        }
        self.activity.note_conflict(involved);
    }

    /// Is told before the levels after this one are undone.
    pub fn note_retreat(&mut self, trail: &Trail, level: u32) {
        self.fit(trail);
        let length = trail.length_at(level);
        self.rates.note_retreat(trail, length);
        for &literal in &trail.literals[length..] {
            self.phases.save(literal);
            self.ranking().insert(literal.variable());
        }
        self.guide.iter_mut().for_each(Guide::note_retreat);
        self.plan.iter_mut().for_each(Plan::note_retreat);
    }
}
