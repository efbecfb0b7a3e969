//! The rules that propagate by themselves. What they force goes straight on the trail, and its
//! reason is made only when a conflict asks for it.

use std::cell::{Cell, OnceCell, RefCell};

use quadrille_base::{Broken, Constraints, Forced, Propagation};

use super::literal::Literal;
use super::propagate::Conflict;
use super::trail::{Reason, Trail};

#[derive(Debug)]
pub(super) struct Rules {
    pub propagation: Propagation,
    /// How much of the trail the propagation has been told.
    told: usize,
    forced: Vec<Forced>,
    /// Per variable that a rule has forced: how much of the trail the rule saw, and the causes.
    reasons: Vec<(u32, OnceCell<Box<[Literal]>>)>,
    /// The causes of the last conflict in a rule.
    pub conflict: Box<[Literal]>,
    scratch: RefCell<Scratch>,
    /// Of making reasons, and of keeping them.
    pub work: Cell<u64>,
    pub bytes: Cell<usize>,
}

#[derive(Debug, Default)]
struct Scratch {
    states: Vec<Option<bool>>,
    is_given: Vec<bool>,
    causes: Vec<Literal>,
    words: Vec<u64>,
}

impl Rules {
    /// `options` has the literal that takes each.
    pub fn new(constraints: &Constraints, options: &[Literal], variables: usize) -> Rules {
        let variable_of = |option: u32| {
            let literal = options[option as usize];
            (literal.variable() as u32, !literal.is_positive())
        };
        Rules {
            propagation: Propagation::new(constraints, variables, &variable_of),
            told: 0,
            forced: Vec::new(),
            reasons: vec![(0, OnceCell::new()); variables],
            conflict: Box::default(),
            scratch: RefCell::default(),
            work: Cell::new(0),
            bytes: Cell::new(0),
        }
    }

    /// Runs a rule that is due, if there is one, and says whether there was.
    pub fn run_next(&mut self, trail: &mut Trail, work: &mut u64) -> Result<bool, Conflict> {
        let is_known = |literal: &&Literal| literal.variable() < self.reasons.len();
        for literal in trail.literals[self.told..].iter().filter(is_known) {
            let value = Some(literal.is_positive());
            self.propagation.set(literal.variable() as u32, value);
            *work += 30;
        }
        self.told = trail.literals.len();
        if !self.propagation.has_queue() {
            return Ok(false);
        }
        if let Err(Broken(rule)) = self.propagation.run_next(&mut self.forced, work) {
            self.conflict = self.explain(trail, rule, self.told as u32, None);
            // There are no causes only at the root, where no conflict is looked into.
            let cause = self.conflict.first().copied().unwrap_or_default();
            return Err((!cause, Reason::Broken));
        }
        for forced in &self.forced {
            let literal = Literal::positive(forced.variable as usize).signed(forced.value);
            if trail.is_open(literal) {
                trail.assign(literal, Reason::Rule(forced.entry));
                let (seen, causes) = &mut self.reasons[literal.variable()];
                *seen = self.told as u32;
                *self.bytes.get_mut() -= causes.take().map_or(0, |old| size_of_val(&*old));
            }
        }
        Ok(true)
    }

    /// Is told before the trail is cut to this length.
    pub fn retreat(&mut self, trail: &Trail, length: usize) {
        if length < trail.literals.len() {
            let undone = trail.literals[length..]
                .iter()
                .filter(|it| it.variable() < self.reasons.len());
            self.propagation
                .retreat(undone.map(|it| it.variable() as u32));
            self.told = self.told.min(length);
        }
    }

    /// Why a literal holds, which a rule forced through this entry.
    pub fn causes(&self, trail: &Trail, implied: Literal, entry: u32) -> &[Literal] {
        let (seen, causes) = &self.reasons[implied.variable()];
        causes.get_or_init(|| {
            let rule = self.propagation.rule_of(entry);
            let causes = self.explain(trail, rule, *seen, Some(entry as usize));
            self.bytes.set(self.bytes.get() + size_of_val(&*causes));
            causes
        })
    }

    /// A few of the first `seen` literals of the trail that break a rule, if an entry is `denied`
    /// the state that it has.
    fn explain(
        &self,
        trail: &Trail,
        rule: u32,
        seen: u32,
        denied: Option<usize>,
    ) -> Box<[Literal]> {
        let (entries, way) = self.propagation.rule(rule);
        let taking = |place: u32| {
            let (variable, is_negated) =
                self.propagation.variable_of(entries.start + place as usize);
            Literal::positive(variable as usize).signed(!is_negated)
        };
        let denied = denied.map(|entry| (entry - entries.start) as u32);
        let state = |place| {
            let literal = taking(place);
            let is_denied = denied == Some(place);
            let is_seen = !trail.is_open(literal) && trail.place(literal).position < seen;
            (is_denied || is_seen).then_some(trail.holds(literal) != is_denied)
        };
        let is_given = |place| denied == Some(place) || trail.place(taking(place)).level == 0;
        let cause = |place| taking(place).signed(trail.holds(taking(place)));
        let mut work = self.work.get();
        let scratch = &mut *self.scratch.borrow_mut();
        scratch.causes.clear();
        match way {
            Ok(tracker) => {
                let blamed = tracker.blame(denied, &state, &mut work).into_iter();
                let causes = blamed.filter(|&place| !is_given(place));
                scratch.causes.extend(causes.map(cause));
            }
            Err(propagator) => {
                let places = 0..entries.len() as u32;
                scratch.states.clear();
                scratch.states.extend(places.clone().map(state));
                scratch.is_given.clear();
                scratch.is_given.extend(places.clone().map(is_given));
                propagator.relax(&mut scratch.states, &scratch.is_given, &mut scratch.words);
                let is_cause = |&place: &u32| {
                    scratch.states[place as usize].is_some() && !scratch.is_given[place as usize]
                };
                scratch.causes.extend(places.filter(is_cause).map(cause));
                work += 2 * propagator.work();
            }
        }
        self.work.set(work);
        scratch.causes[..].into()
    }
}
