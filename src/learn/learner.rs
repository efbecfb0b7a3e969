//! The loop: propagate, then learn from a conflict, or restart, or tidy up at the root, or decide.

use quadrille_base::{Choice, Ledger, OptionId, Pace, Problem, Question, Sort};

use super::analyze::Analyzer;
use super::clauses::Tag;
use super::decide::Decider;
use super::formula::Formula;
use super::guide::Next;
use super::literal::Literal;
use super::objective::Objective;
use super::propagate::{Conflict, Propagator};
use super::rules::Rules;
use super::simplify::Simplifier;
use super::{equivalence, lemmas};

/// Minimizing over integers simplifies this many times less: a probe moves many bounds, and seldom fails.
const THRIFT: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Going,
    /// The trail is a solution, until that is blocked.
    Solved,
    /// There is no solution but those that were blocked or cut off.
    Refuted,
}

#[derive(Debug)]
pub struct Learner {
    pub(super) propagator: Propagator,
    simplifier: Simplifier,
    pub(super) analyzer: Analyzer,
    decider: Decider,
    objective: Option<Objective>,
    /// Per option: the literal that takes it.
    pub(super) options: Vec<Literal>,
    /// The variables from this one on are bounds of integers, or spares.
    first_bound: usize,
    /// Clauses from outside that wait to be added.
    lemmas: Vec<(Vec<Literal>, Tag)>,
    /// Whether the constraints have seen the trail since the last decision or retreat.
    is_checked: bool,
    /// The part of the usual work that it gives to simplifying is one in this many.
    thrift: u64,
}

impl Learner {
    /// Copies with different numbers search in different ways. Gives `None` if the problem is
    /// unsolvable on its face.
    pub fn new(
        problem: &Problem,
        question: Question,
        assumptions: &[Choice],
        pace: Pace,
        seed: u64,
        copy: usize,
    ) -> Option<Box<Learner>> {
        let mut formula =
            equivalence::merge(Formula::new(problem, assumptions, question.is_minimizing()));
        let wants_one = question == Question::Minimize(1);
        let objective = (question.is_minimizing())
            .then(|| Objective::new(problem, &mut formula, wants_one, pace));
        let decider = Decider::new(problem, &formula, pace, seed, copy);
        let options = std::mem::take(&mut formula.options);
        let conjectures = std::mem::take(&mut formula.conjectures);
        let variables = formula.variables;
        let rules = (!problem.constraints.is_empty())
            .then(|| Box::new(Rules::new(&problem.constraints, &options, variables)));
        Some(Box::new(Learner {
            first_bound: formula.first_bound,
            propagator: Propagator::new(formula, rules)?,
            simplifier: Simplifier::new(pace, conjectures),
            analyzer: Analyzer::default(),
            decider,
            objective,
            options,
            lemmas: Vec::new(),
            is_checked: false,
            thrift: if question.is_minimizing() && problem.integers.is_some() {
                THRIFT
            } else {
                1
            },
        }))
    }

    /// Takes steps until one decides something, or the ledger has this much work or so many nodes.
    pub fn run(&mut self, work: u64, nodes: u64, ledger: &mut Ledger) -> Step {
        let mut step = Step::Going;
        while step == Step::Going && ledger.work < work && ledger.nodes < nodes {
            step = self.step(ledger);
        }
        step
    }

    /// The options of the solution that it has come to, which it will not come to again.
    pub fn take_solution(&mut self, ledger: &mut Ledger) -> Vec<u32> {
        ledger.work += 10 * self.options.len() as u64;
        let solution = self.taken().collect();
        if let Some(objective) = &mut self.objective {
            objective.note_solution(&self.propagator);
        }
        match self.objective.as_ref().is_some_and(|it| it.wants_one) {
            true => self.retreat(0),
            false => self.block(),
        }
        solution
    }

    /// Stays near these options, which need not be a solution.
    pub fn follow(&mut self, problem: &Problem, options: &[OptionId], ledger: &mut Ledger) {
        let mut values = vec![false; self.propagator.trail.spares.end];
        let mut set = |literal: Literal| {
            ledger.work += 4;
            values[literal.variable()] = literal.is_positive();
        };
        self.options.iter().for_each(|&taken| set(!taken));
        for taken in options.iter().map(|option| self.options[option.index()]) {
            // That gives the colors their values.
            self.propagator.excluded_by(taken).for_each(|it| set(!it));
            set(taken);
        }
        let is_taken = |option: u32| {
            let taken = self.options[option as usize];
            values[taken.variable()] == taken.is_positive()
        };
        let integers = problem.integers.iter().flat_map(|it| &it.integers);
        let integers = Vec::from_iter(integers.map(|it| it.value(&is_taken)));
        if !integers.is_empty() {
            values.truncate(self.first_bound);
        }
        self.decider.follow(values, integers);
    }

    /// Looks only for solutions with these choices from now on.
    pub fn narrow(&mut self, choices: &[Choice]) {
        let unit =
            |choice: &Choice| self.options[choice.option() as usize].signed(!choice.is_skip());
        self.lemmas
            .extend(choices.iter().map(|it| (vec![unit(it)], Tag::KEPT)));
    }

    /// When minimizing: looks only for solutions that cost less than this.
    pub fn cut_off(&mut self, cutoff: i128) {
        self.objective.iter_mut().for_each(|it| it.cut_off(cutoff));
    }

    /// When minimizing: no solution under the cutoff costs less than this.
    pub fn bound(&self) -> Option<i128> {
        Some(self.objective.as_ref()?.bound())
    }

    /// The memory of its clauses, which is more than any budget once their offsets run out.
    pub fn learned_bytes(&self) -> usize {
        let clauses = &self.propagator.clauses;
        let rules = self.propagator.rules.as_ref();
        let cores = self.objective.as_ref();
        let cores = cores.map_or(0, |objective| objective.bytes(&self.propagator));
        let bounds = self.propagator.bounds.as_ref().map_or(0, |it| it.bytes());
        match clauses.is_full() {
            true => usize::MAX,
            false => clauses.bytes() + cores + bounds + rules.map_or(0, |rules| rules.bytes.get()),
        }
    }

    /// Makes it drop more clauses than usual. Says whether that is likely to help.
    pub fn forget_more(&mut self) -> bool {
        self.simplifier.press()
    }

    fn work(&self) -> u64 {
        self.propagator.work + self.decider.work()
    }

    /// The options that are taken.
    pub(super) fn taken(&self) -> impl Iterator<Item = u32> + Clone {
        let is_taken = |&option: &u32| self.propagator.trail.holds(self.options[option as usize]);
        (0..self.options.len() as u32).filter(is_taken)
    }

    /// Rules out the solution on the trail, which is the only one with its decisions.
    pub fn block(&mut self) {
        let clause = self.propagator.trail.decided().map(|literal| !literal);
        self.lemmas.push((clause.collect(), Tag::KEPT));
    }

    pub(super) fn step(&mut self, ledger: &mut Ledger) -> Step {
        let work_before = self.work();
        let step = match self.propagator.propagate_some() {
            Err(conflict) => self.learn(conflict, ledger),
            Ok(false) => Step::Going,
            Ok(true) => match self.lemmas.pop() {
                Some((clause, tag)) => self.add_lemma(clause, tag, ledger),
                None => self.go_on(ledger),
            },
        };
        ledger.work += self.work() - work_before + 1;
        step
    }

    /// Takes a step from a trail that has no conflict.
    fn go_on(&mut self, ledger: &mut Ledger) -> Step {
        let work = self.work();
        if let Some(step) = self.pursue_objective(work) {
            return step;
        }
        let propagator = &mut self.propagator;
        let trail = &propagator.trail;
        if propagator.is_complete() {
            if self.deny_next(ledger) {
                return Step::Going;
            }
            return if self.check(ledger) {
                Step::Solved
            } else {
                Step::Going
            };
        }
        let is_at_root = trail.level() == 0;
        if is_at_root {
            let ranking = self.decider.ranking();
            let simplifier = &mut self.simplifier;
            if simplifier.step(
                propagator,
                &mut self.analyzer,
                ranking,
                work / self.thrift,
                ledger,
            ) {
                return Step::Going;
            }
        } else if self.simplifier.is_reduction_due() {
            self.restart(0);
            return Step::Going;
        }
        if !self.is_checked && !self.check(ledger) || self.deny_next(ledger) {
            return Step::Going;
        }
        let base = self.objective.as_ref().map_or(0, |it| it.level);
        match self.decider.next(&mut self.propagator, base, work) {
            Next::Wait => {}
            Next::Restart => {
                ledger.counters.restarts += 1;
                self.restart(base);
            }
            Next::Decide(literal) => {
                ledger.nodes += 1;
                self.is_checked = false;
                self.propagator.trail.decide(literal);
            }
        }
        Step::Going
    }

    /// Takes the step that a new cutoff or a new turn calls for, if there is one.
    fn pursue_objective(&mut self, work: u64) -> Option<Step> {
        let objective = self.objective.as_mut().filter(|it| it.is_due(work))?;
        let spares = self.propagator.trail.spares.len();
        if self.propagator.trail.level() > 0 {
            self.restart(0);
        } else if !objective.update(&mut self.propagator, work) {
            return Some(Step::Refuted);
        } else if self.propagator.trail.spares.len() < spares {
            self.decider.ranking().fill();
        }
        self.is_checked = false;
        Some(Step::Going)
    }

    /// Denies a dear literal, or finds the core that prevents it. Says whether there was one to deny.
    fn deny_next(&mut self, ledger: &mut Ledger) -> bool {
        let propagator = &mut self.propagator;
        let Some(objective) = &mut self.objective else {
            return false;
        };
        let Some(dear) = objective.next_denial(&propagator.trail, &mut propagator.work) else {
            return false;
        };
        if propagator.trail.is_open(dear) {
            self.is_checked = false;
            propagator.trail.decide(!dear);
            return true;
        }
        ledger.counters.cores += 1;
        self.analyzer.blame_decisions(propagator, vec![dear]);
        self.analyzer.clause.push(dear);
        objective.relax(&self.analyzer.clause);
        self.retreat(0);
        true
    }

    /// Shows the trail to the constraints that do not propagate, and makes lemmas of their objections. Says
    /// whether they had none.
    fn check(&mut self, ledger: &mut Ledger) -> bool {
        let trail = &self.propagator.trail;
        let Some(rules) = &mut self.propagator.rules else {
            return true;
        };
        let state = |option| {
            let literal = self.options[option as usize];
            (!trail.is_open(literal)).then(|| trail.holds(literal))
        };
        let objections = rules.propagation.check(&state, true);
        self.propagator.work += objections.work;
        self.lemmas = lemmas::of(objections, &self.options, trail);
        self.is_checked = self.lemmas.is_empty();
        ledger.counters.objections += u64::from(!self.is_checked);
        self.is_checked
    }

    fn learn(&mut self, conflict: Conflict, ledger: &mut Ledger) -> Step {
        if self.propagator.trail.level() == 0 {
            return Step::Refuted;
        }
        ledger.dead_ends += 1;
        self.analyzer.keeps_blocks = self.decider.is_planned();
        ledger.counters.conflicts += 1;
        let glue = self.analyzer.analyze(&mut self.propagator, conflict);
        let trail = &self.propagator.trail;
        self.decider
            .note_conflict(trail, &self.analyzer.involved, glue);
        self.simplifier.note_conflict();
        let second = self.analyzer.clause.get(1);
        self.retreat(second.map_or(0, |&literal| trail.place(literal).level));
        self.propagator
            .assert(&self.analyzer.clause, Tag::learned(glue));
        Step::Going
    }

    /// Adds a clause that may fail or force a literal at any level, and goes back to that level.
    fn add_lemma(&mut self, mut clause: Vec<Literal>, tag: Tag, ledger: &mut Ledger) -> Step {
        self.propagator.work += 60 * clause.len() as u64;
        let trail = &self.propagator.trail;
        let failed_at = |literal: Literal| match trail.fails(literal) {
            true => trail.place(literal).level,
            false => u32::MAX,
        };
        clause.arrange_by_key(|&literal| (!failed_at(literal), literal));
        clause.dedup();
        clause.retain(|&literal| failed_at(literal) > 0);
        let Some(&first) = clause.first() else {
            return Step::Refuted;
        };
        let level = clause.get(1).map_or(0, |&second| failed_at(second));
        if level == u32::MAX || trail.holds(first) && trail.place(first).level <= level {
            if clause.len() > 1 {
                self.propagator.clauses.add(&clause, tag);
            }
            return Step::Going;
        }
        self.retreat(level);
        if self.propagator.trail.fails(first) {
            let reason = self.propagator.clauses.add(&clause, tag);
            return self.learn((first, reason), ledger);
        }
        self.propagator.assert(&clause, tag);
        Step::Going
    }

    /// A fixed order will want to go on where it was.
    fn restart(&mut self, level: u32) {
        if self.decider.is_planned() {
            self.propagator.protect_reasons();
        }
        self.retreat(level);
    }

    fn retreat(&mut self, level: u32) {
        self.is_checked = false;
        self.objective
            .iter_mut()
            .for_each(|it| it.note_retreat(level));
        self.decider.note_retreat(&self.propagator.trail, level);
        self.propagator.retreat(level);
    }
}
