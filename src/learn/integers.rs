//! Integers, with a literal for each bound, and linear inequalities on them.
//!
//! A *view* is an integer or its negation, so only lower bounds are ever raised. An inequality says
//! that views times positive factors come to at most a limit. Its reason is made only when a conflict
//! asks, from the weakest bounds that will do.

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;

use quadrille_base::{Addend, Integer, Integers, Lists};

use super::formula::Formula;
use super::literal::Literal;
use super::propagate::Conflict;
use super::trail::{Reason, Trail};

const NONE: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Inequalities {
    /// Per view: its values in order, each but the first with the literal for reaching it. A view's
    /// negation has the same number but for the last bit.
    pub steps: Lists<(i64, Literal)>,
    /// Views and their factors.
    rows: Lists<(u32, i64)>,
    limits: Vec<i64>,
}

impl Inequalities {
    fn add_views(&mut self, values: &[i64], reaching: &[Literal]) -> u32 {
        let padded = || [Literal::default()].into_iter();
        let view = self.steps.push(
            values
                .iter()
                .copied()
                .zip(padded().chain(reaching.iter().copied())),
        );
        let opposites = padded().chain(reaching.iter().rev().map(|&literal| !literal));
        self.steps
            .push(values.iter().rev().map(|value| -value).zip(opposites));
        view
    }
}

impl Formula {
    /// The new variables each say "at most", from the lowest bound up, so that deciding them as they
    /// come gives the least values.
    pub fn add_integers(&mut self, integers: &Integers) {
        integers.integers.iter().for_each(|it| self.add_integer(it));
        let mut views = vec![NONE; self.options.len()];
        for inequality in &integers.inequalities {
            let mut row = Vec::new();
            for &(addend, factor) in &inequality.terms {
                let view = match addend {
                    Addend::Integer(integer) => 2 * integer,
                    Addend::Option(option) => {
                        let view = &mut views[option as usize];
                        if *view == NONE {
                            *view = self
                                .inequalities
                                .add_views(&[0, 1], &[self.options[option as usize]]);
                        }
                        *view
                    }
                };
                row.push((view ^ u32::from(factor < 0), factor.abs()));
            }
            self.add_inequality(row, inequality.limit);
        }
    }

    fn add_integer(
        &mut self,
        Integer {
            values, options, ..
        }: &Integer,
    ) {
        let variables = self.variables..self.variables + values.len() - 1;
        self.variables = variables.end;
        let reaching = Vec::from_iter(variables.map(|it| !Literal::positive(it)));
        for pair in reaching.windows(2) {
            self.clauses.push([pair[0], !pair[1]]);
        }
        for (place, options) in options.iter().enumerate() {
            let below = place.checked_sub(1).map(|before| !reaching[before]);
            let outside = below.into_iter().chain(reaching.get(place).copied());
            let taken = options.iter().map(|&it| self.options[it as usize]);
            for taken in taken.clone() {
                outside
                    .clone()
                    .for_each(|it| _ = self.clauses.push([!taken, !it]));
            }
            self.clauses.push(taken.chain(outside));
        }
        self.inequalities.add_views(values, &reaching);
    }

    /// One on a view and a flag is two clauses at most.
    fn add_inequality(&mut self, mut row: Vec<(u32, i64)>, limit: i64) {
        let steps = &self.inequalities.steps;
        row.sort_by_key(|term| steps[term.0 as usize].len());
        let (&[(flag, weight), (view, factor)], 2) = (
            &row[..],
            row.first().map_or(0, |it| steps[it.0 as usize].len()),
        ) else {
            self.inequalities.rows.push(row);
            return self.inequalities.limits.push(limit);
        };
        for (place, &(value, reached)) in steps[flag as usize].iter().enumerate() {
            let steps = &steps[view as usize];
            let barred = steps.partition_point(|step| factor * step.0 + weight * value <= limit);
            if barred < steps.len() {
                let causes = [(place, reached), (barred, steps[barred].1)];
                self.clauses
                    .push(causes.iter().filter(|it| it.0 > 0).map(|it| !it.1));
            }
        }
    }
}

/// A view's lower bound was raised.
#[derive(Clone, Copy, Debug)]
struct Rise {
    /// That of the literal on the trail.
    position: u32,
    view: u32,
    from: u32,
    /// The view's rise before this one.
    earlier: u32,
}

/// That a row keeps one of its views below a step.
#[derive(Debug)]
struct Deduction {
    row: u32,
    place: u32,
    step: u32,
    /// How much of the trail the row saw.
    seen: u32,
    causes: OnceCell<Box<[Literal]>>,
}

#[derive(Debug)]
pub(super) struct Bounds {
    inequalities: Inequalities,
    /// Per literal: the views that it raises, and the steps.
    raised: Lists<(u32, u32)>,
    /// Per view: its rows, the step and the value of its lower bound, and its last rise.
    uses: Lists<u32>,
    lows: Vec<(u32, i64)>,
    last_rises: Vec<u32>,
    rises: Vec<Rise>,
    deductions: Vec<Deduction>,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// How much of the trail it has been through.
    told: usize,
    /// Of making reasons.
    pub work: Cell<u64>,
}

impl Bounds {
    pub fn new(inequalities: Inequalities, variables: usize) -> Option<Box<Bounds>> {
        let Inequalities { steps, rows, .. } = &inequalities;
        if rows.is_empty() {
            return None;
        }
        let uses = rows
            .pairs()
            .map(|(row, term)| (term.0 as usize, row as u32));
        let raised = (0..).zip(steps.iter()).flat_map(|(view, steps)| {
            (0..)
                .zip(steps)
                .skip(1)
                .map(move |(step, it)| (it.1.index(), (view, step)))
        });
        Some(Box::new(Bounds {
            raised: Lists::grouped(2 * variables, raised),
            uses: Lists::grouped(steps.len(), uses),
            lows: steps.iter().map(|steps| (0, steps[0].0)).collect(),
            last_rises: vec![NONE; steps.len()],
            rises: Vec::new(),
            deductions: Vec::new(),
            queue: (0..rows.len() as u32).collect(),
            is_queued: vec![true; rows.len()],
            told: 0,
            work: Cell::new(0),
            inequalities,
        }))
    }

    /// Runs the rows that are due until one has forced a literal, and says whether one has. The
    /// clauses must have been propagated, so that each bound has brought the weaker ones.
    pub fn run(&mut self, trail: &mut Trail, work: &mut u64) -> Result<bool, Conflict> {
        *work += self.work.take();
        self.catch_up(trail, work);
        while let Some(row) = self.queue.pop_front() {
            self.is_queued[row as usize] = false;
            self.tighten(row, trail, work)?;
            if self.told < trail.literals.len() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn catch_up(&mut self, trail: &Trail, work: &mut u64) {
        for (position, literal) in (self.told as u32..).zip(&trail.literals[self.told..]) {
            *work += 10;
            for &(view, step) in &self.raised[literal.index()] {
                let low = &mut self.lows[view as usize];
                if step <= low.0 {
                    continue;
                }
                let earlier =
                    std::mem::replace(&mut self.last_rises[view as usize], self.rises.len() as u32);
                self.rises.push(Rise {
                    position,
                    view,
                    from: low.0,
                    earlier,
                });
                *low = (
                    step,
                    self.inequalities.steps[view as usize][step as usize].0,
                );
                for &row in &self.uses[view as usize] {
                    *work += 4;
                    if !std::mem::replace(&mut self.is_queued[row as usize], true) {
                        self.queue.push_back(row);
                    }
                }
            }
        }
        self.told = trail.literals.len();
    }

    fn tighten(&mut self, row: u32, trail: &mut Trail, work: &mut u64) -> Result<(), Conflict> {
        let terms = &self.inequalities.rows[row as usize];
        *work += 20 + 8 * terms.len() as u64;
        let least: i64 = terms
            .iter()
            .map(|it| it.1 * self.lows[it.0 as usize].1)
            .sum();
        let slack = self.inequalities.limits[row as usize] - least;
        for (place, &(view, factor)) in (0..).zip(terms) {
            let (low, high) = (self.lows[view as usize], -self.lows[view as usize ^ 1].1);
            if factor * (high - low.1) <= slack || slack < 0 && low.0 == 0 {
                continue;
            }
            let steps = &self.inequalities.steps[view as usize];
            let barred = steps.partition_point(|step| factor * (step.0 - low.1) <= slack);
            let step = barred.max(low.0 as usize);
            let literal = !steps[step].1;
            if trail.holds(literal) {
                continue;
            }
            let reason = Reason::Row(self.deductions.len() as u32);
            self.deductions.push(Deduction {
                row,
                place,
                step: step as u32,
                seen: self.told as u32,
                causes: OnceCell::new(),
            });
            *work += 60;
            if trail.fails(literal) {
                return Err((literal, reason));
            }
            trail.assign(literal, reason);
        }
        // With no bound raised it is broken at the root, where no conflict is looked into.
        if slack < 0 {
            Err((Literal::default(), Reason::None))
        } else {
            Ok(())
        }
    }

    /// Is told before the trail is cut to this length, at which no row was due.
    pub fn retreat(&mut self, trail: &Trail, length: usize) {
        if length >= trail.literals.len() {
            return;
        }
        while let Some(rise) = self.rises.pop_if(|rise| rise.position as usize >= length) {
            let view = rise.view as usize;
            self.lows[view] = (
                rise.from,
                self.inequalities.steps[view][rise.from as usize].0,
            );
            self.last_rises[view] = rise.earlier;
        }
        while self
            .deductions
            .pop_if(|it| it.seen as usize > length)
            .is_some()
        {}
        for row in self.queue.drain(..) {
            self.is_queued[row as usize] = false;
        }
        self.told = self.told.min(length);
    }

    /// The step that a view had reached within so much of the trail.
    fn step_at(&self, view: u32, seen: u32) -> usize {
        let (mut step, mut last) = (self.lows[view as usize].0, self.last_rises[view as usize]);
        while let Some(rise) = self
            .rises
            .get(last as usize)
            .filter(|it| it.position >= seen)
        {
            (step, last) = (rise.from, rise.earlier);
        }
        step as usize
    }

    #[inline(never)]
    pub fn causes(&self, trail: &Trail, deduction: u32) -> &[Literal] {
        let deduction = &self.deductions[deduction as usize];
        deduction
            .causes
            .get_or_init(|| self.explain(trail, deduction))
    }

    fn explain(&self, trail: &Trail, deduction: &Deduction) -> Box<[Literal]> {
        let terms = &self.inequalities.rows[deduction.row as usize];
        self.work
            .set(self.work.get() + 100 + 40 * terms.len() as u64);
        let mut surplus = -1 - self.inequalities.limits[deduction.row as usize];
        let mut raised = Vec::new();
        for (place, &(view, factor)) in (0..).zip(terms) {
            let steps = &self.inequalities.steps[view as usize];
            let is_barred = place == deduction.place;
            let step = if is_barred {
                deduction.step as usize
            } else {
                self.step_at(view, deduction.seen)
            };
            surplus += factor * steps[step].0;
            if !is_barred && step > 0 && trail.place(steps[step].1).level > 0 {
                raised.push((&steps[..=step], factor));
            }
        }
        // The surplus goes first to doing without a bound, and then to weakening one.
        let fall = |steps: &[(i64, Literal)], factor: i64, to: i64| {
            factor * (steps[steps.len() - 1].0 - to)
        };
        raised.retain(|&(steps, factor)| {
            let needed = fall(steps, factor, steps[0].0);
            let is_spared = needed <= surplus;
            surplus -= if is_spared { needed } else { 0 };
            !is_spared
        });
        let weakened = |(steps, factor): (&[(i64, Literal)], i64)| {
            let weakest = steps[steps.partition_point(|it| fall(steps, factor, it.0) > surplus)];
            surplus -= fall(steps, factor, weakest.0);
            weakest.1
        };
        raised.into_iter().map(weakened).collect()
    }
}
