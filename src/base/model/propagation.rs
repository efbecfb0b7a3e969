//! Which constraints have something new to look at. Both searches run theirs through this.
//!
//! An *entry* is a place in a rule's list of options. Its state follows a *variable* of the search,
//! and a rule is *due* from when one of its entries changes until it has had its say. Those that
//! have a [`Propagate`] or a [`Tracker`] wait in a queue. The others are checked, and the user's own,
//! which list no options, are always due.

use std::collections::VecDeque;
use std::ops::Range;

use crate::{Constraints, Lists, Objections, Propagate, Rule, Tracker};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    rule: u32,
    variable: u32,
    /// Whether its option is taken when the variable is false.
    is_negated: bool,
    is_tracked: bool,
}

/// An entry that a rule has decided, and so a value of its variable.
#[derive(Clone, Copy, Debug)]
pub struct Forced {
    pub entry: u32,
    pub variable: u32,
    pub value: bool,
}

/// The rule at this position cannot be kept.
#[derive(Clone, Copy, Debug)]
pub struct Broken(pub u32);

/// A rule's tracker, and the places that have changed since that was told.
type Tracked = (Option<Box<dyn Tracker>>, Vec<u32>);

#[derive(Debug)]
pub struct Propagation {
    constraints: Constraints,
    entries: Vec<Entry>,
    /// Per rule and entry: whether its option is taken, unless it is open.
    states: Lists<Option<bool>>,
    /// Per variable: its entries.
    uses: Lists<u32>,
    queue: VecDeque<u32>,
    /// Per constraint. One that is checked counts as queued, so that it never is.
    is_queued: Vec<bool>,
    is_changed: Vec<bool>,
    /// Per rule.
    trackers: Vec<Tracked>,
    /// The constraints that have neither that nor a `Propagate`.
    checked: Vec<u32>,
    decided: Vec<(u32, bool)>,
    scratch: Vec<u64>,
}

impl Propagation {
    /// All entries are open and all rules due. `variable_of` gives an option's variable, and
    /// whether it is negated.
    pub fn new(
        constraints: &Constraints,
        variables: usize,
        variable_of: &dyn Fn(u32) -> (u32, bool),
    ) -> Propagation {
        let mut entries = Vec::new();
        let mut states = Lists::default();
        let mut queue = VecDeque::new();
        let mut checked = Vec::new();
        let mut trackers = Vec::new();
        for (position, rule) in (0..).zip(constraints.rules()) {
            let options = rule.map_or(&[][..], |rule| rule.options());
            states.push(options.iter().map(|_| None));
            let tracker = rule.and_then(|rule| rule.tracker());
            let is_tracked = tracker.is_some();
            trackers.push((tracker, Vec::new()));
            for option in options {
                let (variable, is_negated) = variable_of(option.0);
                entries.push(Entry {
                    rule: position,
                    variable,
                    is_negated,
                    is_tracked,
                });
            }
            match is_tracked || rule.is_some_and(|rule| rule.propagator().is_some()) {
                true => queue.push_back(position),
                false => checked.push(position),
            }
        }
        let uses = entries.iter().zip(0..);
        Propagation {
            constraints: constraints.clone(),
            uses: Lists::grouped(variables, uses.map(|(of, at)| (of.variable as usize, at))),
            is_queued: vec![true; states.len()],
            is_changed: vec![true; states.len()],
            entries,
            states,
            queue,
            trackers,
            checked,
            decided: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// Gives a variable a value or none, which makes its rules due.
    #[inline]
    pub fn set(&mut self, variable: u32, value: Option<bool>) {
        for at in self.uses.span(variable as usize) {
            if let Some(rule) = self.change(self.uses.elements[at], value)
                && !std::mem::replace(&mut self.is_queued[rule as usize], true)
            {
                self.queue.push_back(rule);
            }
        }
    }

    /// Sets an entry by the value of its variable. Gives its rule, if that is a change.
    #[inline(always)]
    fn change(&mut self, at: u32, value: Option<bool>) -> Option<u32> {
        let entry = self.entries[at as usize];
        let state = value.map(|value| value != entry.is_negated);
        if std::mem::replace(&mut self.states.elements[at as usize], state) == state {
            return None;
        }
        self.is_changed[entry.rule as usize] = true;
        if entry.is_tracked {
            let start = self.states.span(entry.rule as usize).start;
            self.trackers[entry.rule as usize].1.push(at - start as u32);
        }
        Some(entry.rule)
    }

    /// Opens variables, to go back to a point at which the queue was empty.
    #[inline]
    pub fn retreat(&mut self, variables: impl Iterator<Item = u32>) {
        for variable in variables {
            for at in self.uses.span(variable as usize) {
                self.change(self.uses.elements[at], None);
            }
        }
        for rule in self.queue.drain(..) {
            self.is_queued[rule as usize] = false;
        }
    }

    pub fn has_queue(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Runs the first rule of the queue. The caller must then [`set`](Self::set) each variable in
    /// `forced`. One may be there with both values: either will do, and breaks the rule.
    pub fn run_next(&mut self, forced: &mut Vec<Forced>, work: &mut u64) -> Result<(), Broken> {
        forced.clear();
        let Some(&rule) = self.queue.front() else {
            return Ok(());
        };
        let span = self.states.span(rule as usize);
        self.decided.clear();
        let states = &mut self.states.elements[span.clone()];
        let (tracker, changed) = &mut self.trackers[rule as usize];
        let can_be_kept = if let Some(tracker) = tracker {
            tracker.update(changed, states, &mut self.decided, work)
        } else {
            let propagator = propagator(&self.constraints, rule);
            *work += propagator.work();
            let can_be_kept = propagator.propagate(states, &mut self.decided, &mut self.scratch);
            // It has no need to hear of these again.
            for &(place, is_taken) in self.decided.iter().filter(|_| can_be_kept) {
                states[place as usize] = Some(is_taken);
            }
            can_be_kept
        };
        changed.clear();
        if !can_be_kept {
            return Err(Broken(rule));
        }
        self.queue.pop_front();
        self.is_queued[rule as usize] = false;
        for &(place, is_taken) in &self.decided {
            let entry = span.start as u32 + place;
            let of = self.entries[entry as usize];
            forced.push(Forced {
                entry,
                variable: of.variable,
                value: is_taken != of.is_negated,
            });
        }
        Ok(())
    }

    /// Whether any constraint is checked, and not propagated.
    pub fn has_checks(&self) -> bool {
        !self.checked.is_empty()
    }

    /// Shows a partial solution to those that are checked and due, as far as the first that rejects
    /// it. Built-in rules give reasons only if they are wanted.
    pub fn check(
        &mut self,
        state: &dyn Fn(u32) -> Option<bool>,
        wants_reasons: bool,
    ) -> Objections {
        let mut objections = Objections::default();
        for &position in &self.checked {
            let constraint = self.constraints.at(position as usize);
            let is_own = constraint.rule().is_none();
            let is_changed = &mut self.is_changed[position as usize];
            if objections.rejection.is_none() && (is_own || *is_changed) {
                *is_changed = objections.hear(constraint, state, wants_reasons || is_own);
            }
        }
        objections
    }

    pub fn rule_of(&self, entry: u32) -> u32 {
        self.entries[entry as usize].rule
    }

    /// The entries of a rule in the queue, and its tracker or else its propagator.
    pub fn rule(&self, rule: u32) -> (Range<usize>, Result<&dyn Tracker, &dyn Propagate>) {
        let tracker = self.trackers[rule as usize].0.as_deref();
        let tracker = tracker.ok_or_else(|| propagator(&self.constraints, rule));
        (self.states.span(rule as usize), tracker)
    }

    /// Whether [`residues`](Self::residues) can tell all that is left of these constraints.
    pub fn has_residues(constraints: &Constraints) -> bool {
        let is_queued = |rule: &dyn Rule| rule.propagator().is_some() || rule.tracker().is_some();
        constraints.rules().all(|rule| rule.is_some_and(is_queued))
    }

    /// With the queue empty: appends the residue of each rule that is still open, and then which
    /// rule that was and its length. Returns the work.
    pub fn residues(&self, words: &mut Vec<u64>) -> u64 {
        for (rule, states) in self.states.iter().enumerate() {
            if states.contains(&None) {
                let start = words.len();
                match self.rule(rule as u32).1 {
                    Ok(tracker) => tracker.residue(words),
                    Err(propagator) => propagator.residue(states, words),
                }
                words.push((rule as u64) << 32 | (words.len() - start) as u64);
            }
        }
        12 * self.entries.len() as u64
    }

    /// An entry's variable, and whether it is negated.
    #[inline]
    pub fn variable_of(&self, entry: usize) -> (u32, bool) {
        (self.entries[entry].variable, self.entries[entry].is_negated)
    }
}

fn propagator(constraints: &Constraints, rule: u32) -> &dyn Propagate {
    let rule = constraints.at(rule as usize).rule();
    let propagator = rule.and_then(|rule| rule.propagator());
    propagator.expect("only such rules are queued")
}
