//! The bounds of the integers during a search, and the rows that move them.
//!
//! A bound of a lazy integer that has no literal gets a *temporary* one, whose variable is given back
//! when it is undone, unless a clause has been learned with it. So a bound costs the same however far it
//! moves. Every literal that a lazy integer's bounds decide is on the trail before a row runs.

mod hall;
mod reasons;

use std::cell::{Cell, OnceCell};
use std::collections::VecDeque;

use quadrille_base::Lists;

use super::alternatives::{self, Case};
use super::integers::Inequalities;
use super::literal::Literal;
use super::propagate::Conflict;
use super::trail::{Reason, Trail};
use hall::Member;
use reasons::Causes;

const NONE: u32 = u32::MAX;
/// The most bounds that one trail moves by temporary literals: propagation, against the memory of
/// bounds that creep.
const MOST_RISES: usize = 1 << 18;

/// A view's lower bound was raised, above the root.
#[derive(Clone, Copy, Debug)]
struct Rise {
    literal: Literal,
    /// That of the literal on the trail.
    position: u32,
    view: u32,
    from: i64,
    /// The view's rise before this one.
    earlier: u32,
}

/// That a row or some alternatives keep a view below a value.
#[derive(Debug)]
struct Deduction {
    /// The alternatives are numbered after the rows, and the sets that differ after those.
    source: u32,
    /// That of the view in a row.
    place: u32,
    barred: i64,
    /// How many rises there were, and how long the trail was.
    seen: u32,
    position: u32,
    causes: OnceCell<Causes>,
}

/// That a view is at least a value, which is what a variable that was made in the search says.
#[derive(Clone, Copy, Debug)]
struct Meaning {
    view: u32,
    value: i64,
    is_temporary: bool,
}

#[derive(Debug)]
pub(super) struct Bounds {
    inequalities: Inequalities,
    alternatives: Lists<Case>,
    /// Per list of alternatives: the case that last allowed the most.
    supports: Vec<u32>,
    differents: Vec<Vec<Member>>,
    /// Per literal of the formula: the views that it raises, and to what.
    raised: Lists<(u32, i64)>,
    /// Per later variable, and those that stand for nothing now.
    meanings: Vec<Meaning>,
    free: Vec<Literal>,
    /// Per view: what its rise wakes unless a guard fails, its lower bound now and at the root, and its
    /// last rise.
    uses: Lists<(u32, Option<Literal>)>,
    lows: Vec<i64>,
    roots: Vec<i64>,
    last_rises: Vec<u32>,
    rises: Vec<Rise>,
    deductions: Vec<Deduction>,
    /// Of rows, and of all else.
    queues: [VecDeque<u32>; 2],
    is_queued: Vec<bool>,
    /// How much of the trail it has been through.
    told: usize,
    /// Whether it has forced a literal that clauses may have.
    has_forced: bool,
    /// Of making reasons.
    work: Cell<u64>,
}

impl Bounds {
    pub fn new(
        inequalities: Inequalities,
        clauses: &Lists<Literal>,
        variables: usize,
    ) -> Option<Box<Bounds>> {
        let Inequalities { steps, rows, .. } = &inequalities;
        if steps.is_empty() {
            return None;
        }
        let guards = Vec::from_iter((0..rows.len()).map(|row| inequalities.guard(row)));
        let alternatives = alternatives::find(&inequalities, &guards, clauses, variables);
        let mut queues = [VecDeque::new(), VecDeque::new()];
        let mut uses = Vec::new();
        for ((number, row), guard) in (0..).zip(rows.iter()).zip(guards) {
            if !inequalities.is_clausal(row) {
                queues[0].push_back(number);
                uses.extend(
                    row.iter()
                        .map(|it| (it.0 as usize, (number, guard.map(|it| it.1)))),
                );
            }
        }
        for (number, cases) in (rows.len() as u32..).zip(alternatives.iter()) {
            queues[1].push_back(number);
            for case in cases {
                let terms = (0..).zip(&rows[case.row as usize]);
                let others = terms.filter(|it| it.0 != case.target);
                uses.extend(others.map(|(place, &(view, _))| match place == case.flag {
                    true => (view as usize ^ 1, (number, None)),
                    false => (view as usize, (number, Some(case.guard))),
                }));
            }
        }
        let first = (rows.len() + alternatives.len()) as u32;
        let mut differents = Vec::new();
        for (number, set) in (first..).zip(inequalities.differents.iter()) {
            queues[1].push_back(number);
            uses.extend(
                set.iter()
                    .flat_map(|it| [0, 1].map(|side| (it.0 as usize ^ side, (number, None)))),
            );
            let member = |&(view, offset)| Member {
                view,
                offset,
                ..Member::default()
            };
            differents.push(set.iter().map(member).collect());
        }
        let raised = (0..).zip(steps).flat_map(|(view, steps)| {
            steps[1..]
                .iter()
                .map(move |it| (it.1.index(), (view, it.0)))
        });
        let lows = Vec::from_iter(steps.iter().map(|steps| steps[0].0));
        Some(Box::new(Bounds {
            supports: vec![0; alternatives.len()],
            raised: Lists::grouped(2 * variables, raised),
            meanings: Vec::new(),
            free: Vec::new(),
            uses: Lists::grouped(steps.len(), uses.into_iter()),
            roots: lows.clone(),
            lows,
            last_rises: vec![NONE; steps.len()],
            rises: Vec::new(),
            deductions: Vec::new(),
            queues,
            is_queued: vec![true; first as usize + differents.len()],
            differents,
            told: 0,
            has_forced: false,
            work: Cell::new(0),
            inequalities,
            alternatives,
        }))
    }

    /// A view's least and greatest value now.
    #[inline(always)]
    pub fn range(&self, view: u32) -> (i64, i64) {
        (self.lows[view as usize], -self.lows[view as usize ^ 1])
    }

    pub fn are_all_fixed(&self) -> bool {
        self.lows.chunks(2).all(|pair| pair[0] == -pair[1])
    }

    /// About the memory that its search has taken, with that of the other tables for its variables.
    pub fn bytes(&self) -> usize {
        300 * self.meanings.len()
            + 2 * (size_of_val(&self.rises[..]) + size_of_val(&self.deductions[..]))
    }

    /// How many variables stand for nothing now.
    pub fn idle(&self) -> usize {
        self.free.len()
    }

    #[inline(always)]
    fn number_of(&self, literal: Literal) -> Option<usize> {
        literal.variable().checked_sub(self.raised.len() / 2)
    }

    #[inline(always)]
    pub fn is_temporary(&self, literal: Literal) -> bool {
        self.number_of(literal)
            .is_some_and(|it| self.meanings[it].is_temporary)
    }

    /// The bound at this place among those that a literal states.
    #[inline(always)]
    pub fn meaning(&self, literal: Literal, place: usize) -> Option<(u32, i64)> {
        let Some(number) = self.number_of(literal) else {
            return self.raised[literal.index()].get(place).copied();
        };
        let Meaning { view, value, .. } = self.meanings[number];
        (place == 0).then_some(if literal.is_positive() {
            (view, value)
        } else {
            (view ^ 1, 1 - value)
        })
    }

    /// The open literal for a view being at most a value in its range, short of the greatest.
    pub fn at_most(&mut self, view: u32, value: i64, trail: &mut Trail) -> Literal {
        self.inequalities
            .reaching(view ^ 1, -value)
            .unwrap_or_else(|| {
                let literal = self.temporary(view ^ 1, -value, trail);
                self.keep(literal);
                literal
            })
    }

    fn temporary(&mut self, view: u32, value: i64, trail: &mut Trail) -> Literal {
        let meaning = Meaning {
            view,
            value,
            is_temporary: true,
        };
        let literal = self.free.pop().unwrap_or_else(|| {
            self.meanings.push(meaning);
            trail.add_variable()
        });
        self.meanings[literal.variable() - self.raised.len() / 2] = meaning;
        literal
    }

    /// Makes a literal stand for the same from now on.
    pub fn keep(&mut self, literal: Literal) {
        let meaning = self
            .number_of(literal)
            .map(|number| &mut self.meanings[number]);
        if let Some(meaning) = meaning.filter(|it| it.is_temporary) {
            meaning.is_temporary = false;
            let reaching = Literal::positive(literal.variable());
            self.inequalities
                .insert(meaning.view, meaning.value, reaching);
        }
    }

    /// Runs what is due until clauses may have something to add or the work is used up, and says whether it
    /// stopped for that. The clauses must have been propagated, so that each bound has brought the weaker ones.
    pub fn run(
        &mut self,
        trail: &mut Trail,
        work: &mut u64,
        most_work: u64,
    ) -> Result<bool, Conflict> {
        *work += self.work.take();
        let length = trail.literals.len();
        loop {
            self.catch_up(trail, work)?;
            if std::mem::take(&mut self.has_forced) || *work > most_work {
                return Ok(true);
            }
            let Some(source) = self.queues.iter_mut().find_map(VecDeque::pop_front) else {
                return Ok(trail.literals.len() > length);
            };
            self.is_queued[source as usize] = false;
            match (source as usize).checked_sub(self.inequalities.rows.len()) {
                None => self.tighten(source, trail, work)?,
                Some(number) if number < self.alternatives.len() => {
                    self.agree(number, source, trail, work)?
                }
                Some(number) => {
                    let number = number - self.alternatives.len();
                    let mut members = std::mem::take(&mut self.differents[number]);
                    let outcome = self.keep_apart(&mut members, trail, work);
                    self.differents[number] = members;
                    outcome?;
                }
            }
        }
    }

    #[inline(always)]
    fn catch_up(&mut self, trail: &mut Trail, work: &mut u64) -> Result<(), Conflict> {
        while let Some(&literal) = trail.literals.get(self.told) {
            *work += 10;
            self.told += 1;
            let mut place = 0;
            while let Some((view, value)) = self.meaning(literal, place) {
                place += 1;
                if value > self.lows[view as usize] {
                    self.raise(view, value, Some(literal), trail, work)?;
                }
            }
        }
        Ok(())
    }

    /// There need be no literal at the root.
    fn raise(
        &mut self,
        view: u32,
        value: i64,
        literal: Option<Literal>,
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        let index = view as usize;
        let from = std::mem::replace(&mut self.lows[index], value);
        match literal.filter(|_| trail.level() > 0) {
            None => self.roots[index] = value,
            Some(literal) => {
                let earlier =
                    std::mem::replace(&mut self.last_rises[index], self.rises.len() as u32);
                let position = trail.place(literal).position;
                self.rises.push(Rise {
                    literal,
                    position,
                    view,
                    from,
                    earlier,
                });
            }
        }
        *work += 30 + 4 * self.uses[index].len() as u64;
        for &(source, guard) in &self.uses[index] {
            let is_queued = &mut self.is_queued[source as usize];
            if !*is_queued && !guard.is_some_and(|guard| trail.fails(guard)) {
                *is_queued = true;
                let kind = source as usize >= self.inequalities.rows.len();
                self.queues[usize::from(kind)].push_back(source);
            }
        }
        if !self.inequalities.is_lazy[index] {
            return Ok(());
        }
        let reason = literal.map_or(Reason::None, Reason::Literal);
        let steps = &self.inequalities.steps[index];
        let passed = steps[steps.partition_point(|step| step.0 <= from)..].iter();
        for &(_, weaker) in passed.take_while(|step| step.0 <= value) {
            if trail.fails(weaker) {
                return Err((weaker, reason));
            } else if trail.is_open(weaker) {
                trail.assign(weaker, reason);
                self.has_forced = true;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn slack(&self, row: u32) -> i64 {
        let terms = self.inequalities.rows[row as usize].iter();
        let least: i64 = terms.map(|it| it.1 * self.lows[it.0 as usize]).sum();
        self.inequalities.limits[row as usize] - least
    }

    fn tighten(&mut self, row: u32, trail: &mut Trail, work: &mut u64) -> Result<(), Conflict> {
        let span = self.inequalities.rows.span(row as usize);
        *work += 20 + 8 * span.len() as u64;
        let slack = self.slack(row);
        if slack < 0 {
            return Err(self.conflict(row, trail));
        }
        for (place, index) in (0..).zip(span) {
            let (view, factor) = self.inequalities.rows.elements[index];
            let (low, high) = self.range(view);
            if factor * (high - low) > slack {
                let room = if factor == 1 { slack } else { slack / factor };
                self.lower(view, low + room, (row, place), trail, work)?;
            }
        }
        Ok(())
    }

    /// That of a broken row, as its denial of the latest rise.
    fn conflict(&mut self, row: u32, trail: &Trail) -> Conflict {
        let terms = (0..).zip(&self.inequalities.rows[row as usize]);
        let rises = terms.map(|(place, it)| (self.last_rises[it.0 as usize], place));
        let Some((rise, place)) = rises.filter(|it| it.0 != NONE).max() else {
            // It is broken at the root, where no conflict is looked into.
            return (Literal::default(), Reason::None);
        };
        let Rise { view, literal, .. } = self.rises[rise as usize];
        (
            !literal,
            self.deduce((row, place), self.lows[view as usize], trail),
        )
    }

    /// Bounds a view by the most that any open alternative allows it.
    fn agree(
        &mut self,
        number: usize,
        source: u32,
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        let cases = &self.alternatives[number];
        let summand = |row: u32, place: u32| self.inequalities.rows[row as usize][place as usize];
        let view = summand(cases[0].row, cases[0].target).0;
        let (low, high) = self.range(view);
        let (mut most, support) = (low, self.supports[number] as usize);
        for index in (support..cases.len()).chain(0..support) {
            let Case {
                row,
                target,
                flag,
                guard,
            } = cases[index];
            *work += 5;
            if trail.fails(guard) {
                continue;
            }
            *work += 30;
            let (flag, weight) = summand(row, flag);
            let (off, on) = self.range(flag);
            let room = (self.slack(row) - weight * (on - off)) / summand(row, target).1;
            most = most.max(low + room);
            if most >= high {
                self.supports[number] = index as u32;
                return Ok(());
            }
        }
        self.lower(view, most, (source, 0), trail, work)
    }

    /// Keeps a view at most a value in its range, short of the greatest.
    fn lower(
        &mut self,
        view: u32,
        most: i64,
        source: (u32, u32),
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        *work += 60;
        let (barred, literal) = match self.inequalities.exact_step(view, most + 1) {
            Some((barred, reached)) => (barred, !reached),
            None if trail.level() == 0 => return self.raise(view ^ 1, -most, None, trail, work),
            None if self.rises.len() >= MOST_RISES => return Ok(()),
            None => (most + 1, self.temporary(view ^ 1, -most, trail)),
        };
        if trail.holds(literal) {
            return Ok(());
        }
        let reason = self.deduce(source, barred, trail);
        if trail.fails(literal) {
            return Err((literal, reason));
        }
        trail.assign(literal, reason);
        self.has_forced |= !self.is_temporary(literal);
        Ok(())
    }

    fn deduce(&mut self, (source, place): (u32, u32), barred: i64, trail: &Trail) -> Reason {
        self.deductions.push(Deduction {
            source,
            place,
            barred,
            seen: self.rises.len() as u32,
            position: trail.literals.len() as u32,
            causes: OnceCell::new(),
        });
        Reason::Row(self.deductions.len() as u32 - 1)
    }

    /// Is told before the trail is cut to this length, at which nothing was due.
    pub fn retreat(&mut self, trail: &Trail, length: usize) {
        if length >= trail.literals.len() {
            return;
        }
        while let Some(rise) = self.rises.pop_if(|rise| rise.position as usize >= length) {
            self.lows[rise.view as usize] = rise.from;
            self.last_rises[rise.view as usize] = rise.earlier;
        }
        while let Some(deduction) = self.deductions.pop_if(|it| it.position as usize >= length) {
            // That of a conflict has no literal.
            let literal = trail.literals.get(deduction.position as usize);
            self.free
                .extend(literal.filter(|&&it| self.is_temporary(it)));
        }
        for source in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.is_queued[source as usize] = false;
        }
        self.told = self.told.min(length);
        self.has_forced = false;
    }
}
