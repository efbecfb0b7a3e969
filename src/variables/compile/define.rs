//! Decides which unknowns get a base, and which are defined by others.
//!
//! An equation that waits for just one unknown may define it. When none does, the likeliest decision
//! gets a base. So no definition is circular, and they are found however a model was written.

use std::collections::VecDeque;

use super::bounds::{self, Linear};
use super::lower::Lowering;
use super::store::{FOLDED, Halt, Outcome, PAIRED};
use super::term::{MOST, Term, View};
use crate::expr::{Expr, Op, Span};

/// The most atoms of a wide sum, times its other uses, for it to be written out in each of them.
const MOST_REPEATED: usize = 256;
/// The most values of an unknown with gaps among them for those to be listed.
const MOST_SCATTERED: i128 = 1 << 16;

/// One of the conditions that a statement's `and`s join.
struct Condition<'a> {
    expr: &'a Expr,
    statement: usize,
    unknowns: Vec<usize>,
    /// How many of them are not ready.
    waiting: usize,
    is_done: bool,
}

struct Definer<'a, 'b> {
    lowering: &'b mut Lowering<'a>,
    domains: Vec<Vec<Span>>,
    conditions: Vec<Condition<'a>>,
    /// Per unknown: its conditions; whether it is one side of an equation, whose other side is no
    /// unknown; and whether an equation settles it by those that were ready before it.
    uses: Vec<Vec<usize>>,
    is_result: Vec<bool>,
    is_settled: Vec<bool>,
    /// The conditions that have come to wait for one unknown or none.
    queue: VecDeque<usize>,
}

/// Gives every unknown its term, and lowers every statement. Says whether the unknowns that are
/// shown are known to settle the others.
pub fn lower_all(lowering: &mut Lowering<'_>) -> Outcome<bool> {
    let program = lowering.program;
    let count = program.unknowns.len();
    let conditions = split(program);
    let exprs = Vec::from_iter(conditions.iter().map(|it| it.expr));
    let mut definer = Definer {
        domains: bounds::domains(program, &exprs, &mut lowering.store.budget)?,
        lowering,
        uses: vec![Vec::new(); count],
        is_result: vec![false; count],
        is_settled: vec![false; count],
        queue: (0..conditions.len())
            .filter(|&it| conditions[it].waiting < 2)
            .collect(),
        conditions,
    };
    if definer.domains.iter().any(Vec::is_empty) {
        return Err(Halt::Impossible);
    }
    for (number, condition) in definer.conditions.iter().enumerate() {
        condition
            .unknowns
            .iter()
            .for_each(|&it| definer.uses[it].push(number));
        result_of(program, condition.expr)
            .into_iter()
            .for_each(|it| definer.is_result[it] = true);
    }
    let costed = program.unknowns_of(&program.objective);
    for (unknown, domain) in definer.domains.iter_mut().enumerate() {
        let is_idle = definer.uses[unknown].is_empty() && costed.binary_search(&unknown).is_err();
        if is_idle && !program.unknowns[unknown].is_shown {
            let any = 0.clamp(domain[0].0, domain[0].1);
            *domain = vec![(any, any)];
        }
    }
    let mut order = Vec::from_iter(0..count);
    order.sort_by_key(|&unknown| {
        let size = definer.size(unknown);
        let is_helper = !program.unknowns[unknown].is_shown;
        (
            size > 1,
            size > MOST,
            definer.is_result[unknown],
            is_helper,
            size > MOST_SCATTERED,
        )
    });
    let mut are_all_settled = true;
    for unknown in order {
        definer.drain()?;
        if definer.lowering.terms[unknown].is_none() {
            let is_free = !definer.is_settled[unknown] && definer.size(unknown) > 1;
            are_all_settled &= program.unknowns[unknown].is_shown || !is_free;
            definer.give_base(unknown)?;
        }
    }
    definer.drain()?;
    (0..definer.conditions.len()).try_for_each(|condition| definer.impose(condition))?;
    Ok(are_all_settled)
}

fn split(program: &super::Program) -> Vec<Condition<'_>> {
    let mut conditions = Vec::new();
    let mut seen = foldhash::HashSet::default();
    let mut pending = Vec::new();
    for (statement, (_, expr)) in program.statements.iter().enumerate() {
        pending.push(expr);
        while let Some(expr) = pending.pop() {
            match expr.0.op {
                Op::And if seen.insert(expr.address()) => pending.extend(expr.0.args.iter().rev()),
                Op::And => {}
                Op::Defined(_) => pending.push(&expr.0.args[0]),
                _ => {
                    let unknowns = program.unknowns_of(expr);
                    conditions.push(Condition {
                        expr,
                        statement,
                        waiting: unknowns.len(),
                        unknowns,
                        is_done: false,
                    });
                }
            }
        }
    }
    conditions
}

/// The unknown that an equation is written as a definition of.
fn result_of(program: &super::Program, expr: &Expr) -> Option<usize> {
    let (Op::Equal, [one, other]) = (&expr.0.op, &expr.0.args[..]) else {
        return None;
    };
    let is_plain = |side: &Expr| matches!(side.0.op, Op::Variable(_) | Op::Integer(_));
    let result = [one, other].into_iter().find(|side| is_plain(side))?;
    program.index(&result.0.op)
}

impl Definer<'_, '_> {
    fn size(&self, unknown: usize) -> i128 {
        self.domains[unknown]
            .iter()
            .map(|span| span.1 - span.0 + 1)
            .sum()
    }

    fn drain(&mut self) -> Outcome {
        while let Some(number) = self.queue.pop_front() {
            let condition = &self.conditions[number];
            let statement = condition.statement;
            match condition.waiting {
                // What narrows one unknown is worth having before anything is built on that.
                0 if condition.unknowns.len() < 2 => self.impose(number)?,
                1 => self
                    .define(number)
                    .map_err(|halt| self.lowering.program.blame(statement, halt))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn impose(&mut self, number: usize) -> Outcome {
        let condition = &mut self.conditions[number];
        if std::mem::replace(&mut condition.is_done, true) {
            return Ok(());
        }
        let outcome = self.lowering.require(condition.expr, true);
        outcome.map_err(|halt| self.lowering.program.blame(condition.statement, halt))
    }

    fn give_base(&mut self, unknown: usize) -> Outcome {
        let domain = &self.domains[unknown];
        let (hull, size) = (
            (domain[0].0, domain[domain.len() - 1].1),
            self.size(unknown),
        );
        if hull.0 < -MOST || hull.1 > MOST {
            let name = &self.lowering.program.unknowns[unknown].name;
            return Err(Halt::Fault(format!(
                "variable {name:?} needs bounds, of at most 2^62 in size"
            )));
        }
        let store = &mut self.lowering.store;
        let term = if domain.len() > 1 && size <= MOST_SCATTERED {
            let values = domain.iter().flat_map(|span| span.0..=span.1);
            Term::of(store.listing(values.collect())?, View::Itself)
        } else {
            store.range(hull)?
        };
        self.settle(unknown, term)
    }

    fn settle(&mut self, unknown: usize, term: Term) -> Outcome {
        self.lowering.store.confine(&term, &self.domains[unknown])?;
        self.lowering.terms[unknown] = Some(term);
        for &number in &self.uses[unknown] {
            self.conditions[number].waiting -= 1;
            self.queue
                .extend((self.conditions[number].waiting < 2).then_some(number));
        }
        Ok(())
    }

    /// Defines the one unknown that a condition waits for, if that is possible and pays.
    fn define(&mut self, number: usize) -> Outcome {
        let program = self.lowering.program;
        let Condition { expr, unknowns, .. } = &self.conditions[number];
        let is_waiting = |&&it: &&usize| self.lowering.terms[it].is_none();
        let (Op::Equal, Some(&unknown)) = (&expr.0.op, unknowns.iter().find(is_waiting)) else {
            return Ok(());
        };
        let Some(mut linear) = Linear::new(program, &expr.0.args) else {
            return Ok(());
        };
        let is_inside = |other: &(&Expr, i128)| program.unknowns_of(other.0).contains(&unknown);
        let place = linear.unknowns.iter().position(|it| it.0 == unknown);
        let factor = place.map(|place| linear.unknowns.remove(place).1);
        let Some(factor) = factor.filter(|_| !linear.others.iter().any(is_inside)) else {
            return Ok(());
        };
        self.is_settled[unknown] = true;
        let is_result = result_of(program, expr) == Some(unknown);
        if factor.abs() != 1 {
            return Ok(());
        }
        let mut parts = vec![(Term::number(linear.constant), -factor)];
        for (other, times) in linear.unknowns {
            let term = self.lowering.terms[other]
                .clone()
                .expect("only one is waited for");
            parts.push((term, -factor * times));
        }
        for (other, times) in linear.others {
            parts.push((self.lowering.term(other)?, -factor * times));
        }
        let total = Term::total(parts.iter().map(|(term, times)| (term, *times)));
        let total = self.lowering.store.checked(total)?;
        if self.is_worth_writing_out(unknown, &total, is_result) {
            self.conditions[number].is_done = true;
            return self.settle(unknown, total);
        } else if is_result {
            let bounds = self.lowering.store.bounds(&total);
            self.domains[unknown] = super::term::clipped(&self.domains[unknown], bounds);
            self.domains[unknown].first().ok_or(Halt::Impossible)?;
            self.give_base(unknown)?;
        }
        Ok(())
    }

    /// Writing an unknown out saves its options, but may blur the constraints that it is in.
    fn is_worth_writing_out(&self, unknown: usize, total: &Term, is_result: bool) -> bool {
        let store = &self.lowering.store;
        let sizes = Vec::from_iter(total.bases().into_iter().map(|it| store.bases[it].size));
        let (least, most) = store.bounds(total);
        let size = self.size(unknown).min(most - least + 1);
        let uses = self.uses[unknown].len() - 1;
        let is_result = is_result || self.size(unknown) > 3 * store.widest(total) / 2;
        // A running total of flags is worth learning about at each step.
        let is_plain = total.atoms.iter().all(|it| it.0.view == View::Itself);
        match sizes[..] {
            [] | [_] => true,
            _ if !is_result => false,
            [one, other] if one.saturating_mul(other) <= PAIRED && size > 2 && is_plain => true,
            _ if !self.lowering.program.unknowns[unknown].positions.is_empty() => false,
            _ => uses <= 1 || size > FOLDED && uses * total.atoms.len() <= MOST_REPEATED,
        }
    }
}
