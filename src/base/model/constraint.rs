//! Rules of the user's own, and what they see of a search.

use std::cell::Cell;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use crate::{Choice, OptionId, Propagate, Rule, Tracker};

/// A rule on solutions that items cannot state. Add one with
/// `ModelBuilder::constraint`.
///
/// Searches show it partial solutions, from any thread and in any order. It must reject each one
/// that breaks the rule and has no open option. It may object sooner, and the search is the faster
/// for it. It must not count on the items being satisfied, since
/// `Solver::explain` drops some.
///
/// ```
/// use quadrille::constraints::{Constraint, Partial};
/// use quadrille::{Model, OptionId};
///
/// /// An even number of these options is taken.
/// struct Even(Vec<OptionId>);
///
/// impl Constraint for Even {
///     fn check(&self, partial: &mut Partial<'_>) {
///         let options = self.0.iter().copied();
///         let taken = options.clone().filter(|&option| partial.is_taken(option)).count();
///         if taken % 2 == 1 && !options.clone().any(|option| partial.is_open(option)) {
///             partial.reject(options);
///         }
///     }
/// }
///
/// let mut builder = Model::builder();
/// let basket = builder.bounded(..);
/// let eggs = (0..5).map(|egg| builder.option(egg, [basket])).collect();
/// builder.constraint(Even(eggs));
/// assert_eq!(builder.build()?.count(), 16);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
pub trait Constraint: Send + Sync + 'static {
    /// Looks at a partial solution, and objects if it can. Limits are not looked at meanwhile.
    fn check(&self, partial: &mut Partial<'_>);

    /// Bytes that differ whenever the rule does, such as its name and its parameters. Checkpoints
    /// hold a hash of them. Without any, a model's queries cannot be saved, resumed or split.
    fn identity(&self) -> Option<Vec<u8>> {
        None
    }

    /// The rest of a built-in rule.
    #[doc(hidden)]
    fn rule(&self) -> Option<&dyn Rule> {
        None
    }
}

impl Constraint for Arc<dyn Constraint> {
    fn check(&self, partial: &mut Partial<'_>) {
        (**self).check(partial);
    }

    fn identity(&self) -> Option<Vec<u8>> {
        (**self).identity()
    }

    fn rule(&self) -> Option<&dyn Rule> {
        (**self).rule()
    }
}

/// A point in a search, at which each option is taken, skipped or still open.
///
/// An objection comes with a *reason*: options that are not open, and whose present states alone
/// justify it. The search learns never to repeat that, so a short reason is worth much, and one
/// that leaves out a cause loses solutions. Objections take effect after [`Constraint::check`]
/// returns.
///
/// Its methods panic if the model has no such option, or if a reason has an open one.
pub struct Partial<'a> {
    /// Whether an option is taken, unless it is open.
    state: &'a dyn Fn(u32) -> Option<bool>,
    looks: Cell<u64>,
    /// Otherwise, reasons are never read.
    wants_reasons: bool,
    objections: &'a mut Objections,
}

impl Partial<'_> {
    fn state(&self, option: OptionId) -> Option<bool> {
        self.looks.set(self.looks.get() + 1);
        (self.state)(option.0)
    }

    /// Whether the option is in every solution from here on.
    pub fn is_taken(&self, option: OptionId) -> bool {
        self.state(option) == Some(true)
    }

    /// Whether the option is in no solution from here on.
    pub fn is_skipped(&self, option: OptionId) -> bool {
        self.state(option) == Some(false)
    }

    /// Whether the option is neither taken nor skipped.
    pub fn is_open(&self, option: OptionId) -> bool {
        self.state(option).is_none()
    }

    /// Says that no solution has the options of `reason` as they are now.
    pub fn reject(&mut self, reason: impl IntoIterator<Item = OptionId>) {
        let reason = self.choices(reason);
        self.objections.offer_rejection(reason);
    }

    /// Says that no solution has any of `options`, and those of `reason` as they are now.
    pub fn rule_out(
        &mut self,
        options: impl IntoIterator<Item = OptionId>,
        reason: impl IntoIterator<Item = OptionId>,
    ) {
        self.imply(options, false, reason);
    }

    /// Says that a solution with the options of `reason` as they are now has all of `options`.
    pub fn require(
        &mut self,
        options: impl IntoIterator<Item = OptionId>,
        reason: impl IntoIterator<Item = OptionId>,
    ) {
        self.imply(options, true, reason);
    }

    /// The check of a rule that propagates, with every reason made at once.
    #[doc(hidden)]
    pub fn propagate(&mut self, options: &[OptionId], rule: &dyn Propagate) {
        let states = Vec::from_iter(options.iter().map(|&option| self.state(option)));
        let (mut decided, mut scratch) = (Vec::new(), Vec::new());
        let can_be_kept = rule.propagate(&states, &mut decided, &mut scratch);
        let mut reason = |denied: Option<(u32, bool)>| {
            let mut states = states.clone();
            let mut is_given = vec![false; states.len()];
            if let Some((place, is_taken)) = denied {
                states[place as usize] = Some(!is_taken);
                is_given[place as usize] = true;
            }
            rule.relax(&mut states, &is_given, &mut scratch);
            let is_cause = move |&place: &usize| states[place].is_some() && !is_given[place];
            (0..options.len())
                .filter(is_cause)
                .map(|place| options[place])
        };
        if !can_be_kept {
            return self.reject(reason(None));
        }
        for (place, is_taken) in decided {
            self.imply(
                [options[place as usize]],
                is_taken,
                reason(Some((place, is_taken))),
            );
        }
    }

    /// The same for a rule that is tracked, given a new tracker.
    #[doc(hidden)]
    pub fn track(&mut self, options: &[OptionId], tracker: &mut dyn Tracker) {
        let states = Vec::from_iter(options.iter().map(|&option| self.state(option)));
        let places = Vec::from_iter(0..options.len() as u32);
        let mut decided = Vec::new();
        let can_be_kept = tracker.update(&places, &states, &mut decided, &mut 0);
        let states = &states;
        let reason = |denied: Option<(u32, bool)>| {
            let state = move |place| match denied {
                Some((own, is_taken)) if own == place => Some(!is_taken),
                _ => states[place as usize],
            };
            let denied = denied.map(|it| it.0);
            let blamed = tracker.blame(denied, &state, &mut 0).into_iter();
            let causes = blamed.filter(move |&place| Some(place) != denied);
            causes.map(|place| options[place as usize])
        };
        if !can_be_kept {
            return self.reject(reason(None));
        }
        for (place, is_taken) in decided {
            let reason = reason(Some((place, is_taken)));
            self.imply([options[place as usize]], is_taken, reason);
        }
    }

    fn imply(
        &mut self,
        options: impl IntoIterator<Item = OptionId>,
        are_taken: bool,
        reason: impl IntoIterator<Item = OptionId>,
    ) {
        let reason = self.choices(reason);
        let mut open = Vec::new();
        for option in options {
            match self.state(option) {
                None => open.push(choice(option, are_taken)),
                Some(is_taken) if is_taken == are_taken => {}
                Some(is_taken) => {
                    let reason = [&reason[..], &[choice(option, is_taken)]].concat();
                    return self.objections.offer_rejection(reason);
                }
            }
        }
        if !open.is_empty() {
            self.objections.implications.push(Implication {
                choices: open,
                reason,
            });
        }
    }

    fn choices(&self, reason: impl IntoIterator<Item = OptionId>) -> Vec<Choice> {
        if !self.wants_reasons {
            return Vec::new();
        }
        let made = |option: OptionId| match self.state(option) {
            Some(is_taken) => choice(option, is_taken),
            None => panic!("a constraint gave option {option} as a reason, but it is open"),
        };
        reason.into_iter().map(made).collect()
    }
}

fn choice(option: OptionId, is_taken: bool) -> Choice {
    match is_taken {
        true => Choice::take(option.0),
        false => Choice::skip(option.0),
    }
}

impl fmt::Debug for Partial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Partial").finish_non_exhaustive()
    }
}

/// Choices about open options, which follow from some that were made.
#[derive(Debug)]
pub struct Implication {
    pub choices: Vec<Choice>,
    pub reason: Vec<Choice>,
}

/// What the constraints said of a partial solution.
#[derive(Debug, Default)]
pub struct Objections {
    /// The shortest reason for rejecting it.
    pub rejection: Option<Vec<Choice>>,
    pub implications: Vec<Implication>,
    /// It goes by how often they asked about an option, which is all that is known of it.
    pub work: u64,
}

impl Objections {
    /// Shows a partial solution to one more constraint. Says whether that objected.
    pub fn hear(
        &mut self,
        constraint: &dyn Constraint,
        state: &dyn Fn(u32) -> Option<bool>,
        wants_reasons: bool,
    ) -> bool {
        let known = self.implications.len();
        let mut partial = Partial {
            state,
            looks: Cell::new(0),
            wants_reasons,
            objections: self,
        };
        constraint.check(&mut partial);
        self.work += 300 + 60 * partial.looks.get();
        self.rejection.is_some() || self.implications.len() > known
    }

    fn offer_rejection(&mut self, reason: Vec<Choice>) {
        let is_shorter = |known: &Vec<Choice>| reason.len() < known.len();
        if self.rejection.as_ref().is_none_or(is_shorter) {
            self.rejection = Some(reason);
        }
    }
}

/// A model's constraints. They are only ever read, so a panic in one leaves the model whole.
#[derive(Default)]
pub struct Constraints(AssertUnwindSafe<Vec<Arc<dyn Constraint>>>);

impl Constraints {
    pub fn push(&mut self, constraint: impl Constraint) {
        self.0.push(Arc::new(constraint));
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn at(&self, position: usize) -> &dyn Constraint {
        &*self.0[position]
    }

    pub fn are_built_in(&self) -> bool {
        self.rules().all(|rule| rule.is_some())
    }

    /// How many options the built-in rules list in all.
    pub fn size(&self) -> usize {
        self.rules()
            .flatten()
            .map(|rule| rule.options().len())
            .sum()
    }

    pub fn identities(&self) -> impl Iterator<Item = Option<Vec<u8>>> {
        self.0.iter().map(|constraint| constraint.identity())
    }

    /// Per constraint: the built-in rule that it is, unless it is the user's own.
    pub fn rules(&self) -> impl Iterator<Item = Option<&dyn Rule>> {
        self.0.iter().map(|constraint| constraint.rule())
    }

    /// The user's own, and the built-in rules at these positions, which are in order.
    pub fn with_rules(&self, positions: &[usize]) -> Constraints {
        let all = self.0.iter().enumerate();
        let kept =
            all.filter(|(at, it)| it.rule().is_none() || positions.binary_search(at).is_ok());
        Constraints(AssertUnwindSafe(kept.map(|it| it.1.clone()).collect()))
    }

    /// The position of the first that a whole solution breaks.
    pub fn first_broken(&self, is_taken: &dyn Fn(OptionId) -> bool) -> Option<usize> {
        self.0
            .iter()
            .position(|constraint| match constraint.rule() {
                Some(rule) => !rule.holds(is_taken),
                None => {
                    let state = |option| Some(is_taken(OptionId(option)));
                    Objections::default().hear(&**constraint, &state, true)
                }
            })
    }

    /// The one at a position, as a message calls it.
    pub fn describe(&self, position: usize) -> String {
        match self.0[position].rule() {
            Some(rule) => format!("rule {position} ({})", rule.name()),
            None => "a constraint".to_owned(),
        }
    }
}

impl Clone for Constraints {
    fn clone(&self) -> Constraints {
        Constraints(AssertUnwindSafe(self.0.to_vec()))
    }
}

impl fmt::Debug for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} constraints", self.0.len())
    }
}
