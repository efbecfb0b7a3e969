//! The usual constraints, and the functions of many operands.

use std::ops::RangeBounds;

use crate::expr::{Expr, Op};
use crate::operators::defined;
use crate::{MAX_EXPANSION, Operand};

/// Any list of variables, integers, expressions or numbers.
pub trait Operands: IntoIterator<Item: Into<Expr>> {}

impl<T: IntoIterator<Item: Into<Expr>>> Operands for T {}

fn listed(operands: impl Operands) -> Vec<Expr> {
    let operands = operands.into_iter().take(MAX_EXPANSION + 1);
    let operands = Vec::from_iter(operands.map(Into::into));
    match operands.len() > MAX_EXPANSION {
        true => vec![too_many()],
        false => operands,
    }
}

fn too_many() -> Expr {
    Expr::fault(format!(
        "the operands of one function are more than the limit of {MAX_EXPANSION}"
    ))
}

/// Their total.
pub fn sum(operands: impl Operands) -> Expr {
    Expr::new(Op::Sum, listed(operands))
}

/// That each of them holds.
pub fn all(conditions: impl Operands) -> Expr {
    Expr::new(Op::And, listed(conditions))
}

/// That at least one of them holds.
pub fn any(conditions: impl Operands) -> Expr {
    let conditions = listed(conditions);
    defined("or", !all(conditions.iter().map(|it| !it)), conditions)
}

/// The greatest of them. There must be one.
pub fn max(operands: impl Operands) -> Expr {
    let operands = listed(operands);
    match operands.is_empty() {
        true => Expr::fault("max and min need an operand"),
        false => Expr::new(Op::Max, operands),
    }
}

/// The least of them. There must be one.
pub fn min(operands: impl Operands) -> Expr {
    let operands = listed(operands);
    defined("min", -max(operands.iter().map(|it| -it)), operands)
}

/// How many of them equal a value.
pub fn count(operands: impl Operands, value: impl Into<Expr>) -> Expr {
    let (mut operands, value) = (listed(operands), value.into());
    let total = sum(operands.iter().map(|it| it.equals(&value)));
    operands.push(value);
    defined("count", total, operands)
}

/// That each of these values is taken by a number of them that is in its range.
pub fn cardinality(
    operands: impl Operands,
    counts: impl IntoIterator<Item = (i64, impl RangeBounds<i64>)>,
) -> Expr {
    let operands = listed(operands);
    let counts = counts.into_iter();
    let each = counts.map(|(value, range)| count(&operands, value).within(range));
    defined("cardinality", all(each), operands)
}

/// The one at a position, from 0. It is undefined if there is none.
pub fn element(operands: impl Operands, position: impl Into<Expr>) -> Expr {
    let args = [position.into()].into_iter().chain(listed(operands));
    Expr::new(Op::Element, args.collect())
}

/// That no two of them are equal.
pub fn all_different(operands: impl Operands) -> Expr {
    Expr::new(Op::AllDifferent, listed(operands))
}

/// That their values are one of these rows. With `!` before it, the rows are forbidden.
pub fn table(operands: impl Operands, rows: impl IntoIterator<Item = impl AsRef<[i64]>>) -> Expr {
    let operands = listed(operands);
    let rows = rows.into_iter().take(MAX_EXPANSION + 1);
    let rows = Vec::from_iter(rows.map(|row| row.as_ref().to_vec()));
    match rows.iter().position(|row| row.len() != operands.len()) {
        _ if rows.len() > MAX_EXPANSION => too_many(),
        Some(row) => Expr::fault(format!(
            "row {row} of a table has {} values, not {}",
            rows[row].len(),
            operands.len()
        )),
        None => Expr::new(Op::Table(rows), operands),
    }
}

/// That their values lead from state 0 to an accepting state, by transitions that are each a state,
/// a value and the next state. A state has at most one for each value.
pub fn automaton(
    operands: impl Operands,
    transitions: impl IntoIterator<Item = (usize, i64, usize)>,
    accepting: impl IntoIterator<Item = usize>,
) -> Expr {
    let mut transitions = Vec::from_iter(transitions);
    transitions.sort_unstable();
    transitions.dedup();
    let is_fork = |pair: &&[(usize, i64, usize)]| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1);
    if let Some([(state, value, _), _]) = transitions.windows(2).find(is_fork) {
        return Expr::fault(format!(
            "state {state} of an automaton has two transitions for the value {value}"
        ));
    }
    let op = Op::Automaton(transitions, accepting.into_iter().collect());
    Expr::new(op, listed(operands))
}

/// That going from each position to the one that it names, from 0, makes one round of them all.
pub fn circuit(successors: impl Operands) -> Expr {
    Expr::new(Op::Circuit, listed(successors))
}

/// That each list names positions of the other, from 0, and `one[i] == j` just if `other[j] == i`.
pub fn inverse(one: impl Operands, other: impl Operands) -> Expr {
    let (one, other) = (listed(one), listed(other));
    if one.len().saturating_mul(other.len()) > MAX_EXPANSION / 2 {
        return too_many();
    }
    let mut conditions = Vec::new();
    for (list, length) in [(&one, other.len()), (&other, one.len())] {
        conditions.extend(list.iter().map(|it| it.within(0..length as i64)));
    }
    for (i, forth) in one.iter().enumerate() {
        let agree = |(j, back): (usize, &Expr)| forth.equals(j).equals(back.equals(i));
        conditions.extend(other.iter().enumerate().map(agree));
    }
    defined("inverse", all(conditions), [one, other].concat())
}

/// That one list comes before the other, as words do in a dictionary.
pub fn lex_less(one: impl Operands, other: impl Operands) -> Expr {
    lex(listed(one), listed(other), true)
}

/// That one list [comes before](lex_less) the other or equals it.
pub fn lex_at_most(one: impl Operands, other: impl Operands) -> Expr {
    lex(listed(one), listed(other), false)
}

fn lex(one: Vec<Expr>, other: Vec<Expr>, is_strict: bool) -> Expr {
    let is_strict = one.len() > other.len() || one.len() == other.len() && is_strict;
    let shared = one.len().min(other.len());
    let args = [&one[..shared], &other[..shared]].concat();
    Expr::new(Op::Lex { is_strict }, args)
}

/// That the tasks under way never demand more than the capacity. A task is its start, its duration
/// and its demand, and is over at its start plus its duration. Only starts may be negative.
pub fn cumulative(
    tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
    capacity: impl Into<Expr>,
) -> Expr {
    let tasks = tasks.into_iter();
    let parts = tasks.flat_map(|task| [task.0.into(), task.1.into(), task.2.into()]);
    let args = [capacity.into()].into_iter().chain(listed(parts));
    Expr::new(Op::Cumulative, args.collect())
}

/// That no two tasks, each a start and a duration, are under way at once. It is [`cumulative`] with
/// demands and a capacity of 1.
pub fn no_overlap(tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>)>) -> Expr {
    let tasks = tasks.into_iter().take(MAX_EXPANSION);
    let tasks = Vec::from_iter(tasks.map(|task| (task.0.into(), task.1.into(), 1)));
    let starts = tasks.iter().map(|task| task.0.clone()).collect();
    defined("no_overlap", cumulative(tasks, 1), starts)
}
