//! The builder's calls that take expressions, and the program that all its calls come to.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::RangeBounds;

use quadrille_base::Pick;

use crate::compile::{Hint, MOST, Program, Unknown};
use crate::expr::{Expr, Op, merged};
use crate::operators::span;
use crate::{Integer, NetworkBuilder, Operand, Value, Variable, all_different, sum, table};

impl<V: Clone + Eq + Hash + Value> NetworkBuilder<V> {
    /// Adds an unknown whole number in a range, which may be as wide as ±2⁶². An end may be left open
    /// if equations define the integer, or linear constraints bound it.
    ///
    /// It gets no option for each value unless a constraint needs those, so use it for times, totals
    /// and other wide quantities.
    pub fn integer(&mut self, name: impl Into<String>, range: impl RangeBounds<i64>) -> Integer {
        self.number = V::number;
        self.integers.push(Unknown {
            name: name.into(),
            domain: merged([span(&range)]),
            is_numeric: true,
            is_shown: true,
            ..Unknown::default()
        });
        Integer(self.integer_handles.primary())
    }

    /// Adds an [`integer`](Self::integer) that is no part of an assignment. Solutions that differ only
    /// in helpers are [one and the same](quadrille_core::Solver::over).
    ///
    /// ```
    /// # use quadrille::variables::{Network, Operand};
    /// let mut builder = Network::builder();
    /// let composite = builder.variable("composite", 1..=12);
    /// let [a, b] = ["a", "b"].map(|name| builder.helper(name, 2..=6));
    /// builder.require(composite.equals(a * b));
    /// assert_eq!(builder.build()?.model().count(), 6);
    /// # Ok::<(), quadrille::variables::NetworkError>(())
    /// ```
    pub fn helper(&mut self, name: impl Into<String>, range: impl RangeBounds<i64>) -> Integer {
        let helper = self.integer(name, range);
        self.integers[helper.index()].is_shown = false;
        helper
    }

    /// Requires a condition to hold.
    pub fn require(&mut self, condition: impl Into<Expr>) {
        let condition = self.accepted(condition.into());
        self.statements.push((None, condition));
    }

    /// The same, under a name for [`explain`](crate::Network::explain) and for messages.
    pub fn require_named(&mut self, name: impl Into<String>, condition: impl Into<Expr>) {
        let condition = self.accepted(condition.into());
        self.statements.push((Some(name.into()), condition));
    }

    /// Makes an expression the cost of a solution, beside those of its values, in place of any
    /// earlier one.
    pub fn minimize(&mut self, objective: impl Into<Expr>) {
        self.objective = Some(self.accepted(objective.into()));
    }

    /// [Minimizes](Self::minimize) the opposite, so the cost of a solution is that.
    pub fn maximize(&mut self, objective: impl Into<Expr>) {
        self.minimize(-objective.into());
    }

    /// Suggests deciding these integers of its own next. No answer depends on it.
    #[doc(hidden)]
    pub fn hint(&mut self, integers: Vec<Integer>, pick: Pick, is_descending: bool, halves: bool) {
        self.hints.push(Hint {
            integers,
            pick,
            is_descending,
            halves,
        });
    }

    /// The number that a function gives for a variable's value, which need be no number itself.
    pub fn lookup(&self, variable: Variable, mut number: impl FnMut(&V) -> i64) -> Expr {
        if !self.model.has_made(variable.0) {
            return variable.into();
        }
        let values = self.domains[variable.index()].values.iter();
        lookup(variable, values.map(|value| number(value).into()))
    }

    /// The condition that a variable has a value, which need be no number.
    ///
    /// ```
    /// # use quadrille::variables::{Network, Operand, sum};
    /// let mut builder = Network::builder();
    /// let days = (0..14).map(|day| builder.variable(format!("day {day}"), ["day", "night", "off"]));
    /// let days = Vec::from_iter(days);
    /// builder.require(sum(days.iter().map(|&day| builder.is(day, "night"))).equals(4));
    /// assert_eq!(builder.build()?.model().count(), 1001 * 1024);
    /// # Ok::<(), quadrille::variables::NetworkError>(())
    /// ```
    pub fn is(&self, variable: Variable, value: V) -> Expr {
        self.lookup(variable, |it| (*it == value).into())
    }

    fn accepted(&mut self, expr: Expr) -> Expr {
        self.number = V::number;
        let mut fault = None;
        expr.leaves(&mut |op| {
            let is_own = match op {
                Op::Fault(message) => return fault = Some(message.clone()),
                Op::Variable(it) | Op::Lookup(it, _) => self.model.has_made(it.0),
                Op::Integer(it) => self.integer_handles.has_made(it.0),
                _ => true,
            };
            if !is_own {
                fault = Some("an expression has a variable that this builder did not make".into());
            }
        });
        fault.into_iter().for_each(|fault| self.refuse(fault));
        expr
    }
}

fn lookup(variable: Variable, numbers: impl Iterator<Item = i128>) -> Expr {
    Expr::new(Op::Lookup(variable, numbers.collect()), Vec::new())
}

impl<V: Clone + Eq + Hash> NetworkBuilder<V> {
    /// All that it has been told, as expressions.
    pub(crate) fn program(&self) -> Program {
        let mut unknowns = Vec::new();
        for domain in &self.domains {
            let number = |value| {
                (self.number)(value)
                    .map(i128::from)
                    .filter(|it| it.abs() <= MOST)
            };
            let numbers: Option<Vec<_>> = domain.values.iter().map(number).collect();
            let positions =
                |numbers: Vec<i128>| foldhash::HashMap::from_iter(numbers.into_iter().zip(0..));
            let numbered = numbers
                .map(positions)
                .filter(|it| it.len() == domain.values.len());
            let is_numeric = numbered.is_some();
            let positions =
                numbered.unwrap_or_else(|| positions((0..domain.values.len() as i128).collect()));
            unknowns.push(Unknown {
                name: domain.name.clone(),
                domain: merged(positions.keys().map(|&value| (value, value))),
                is_numeric,
                is_shown: true,
                positions,
                codes: Vec::new(),
            });
        }
        if unknowns.iter().any(|unknown| !unknown.is_numeric) {
            let mut codes = HashMap::new();
            for (unknown, domain) in unknowns.iter_mut().zip(&self.domains) {
                for value in &domain.values {
                    let next = codes.len() as i128;
                    unknown.codes.push(*codes.entry(value).or_insert(next));
                }
            }
        }
        unknowns.extend(self.integers.iter().cloned());

        let variable = |&index: &usize| self.domains[index].variable;
        let mut statements = Vec::new();
        for (name, scope) in &self.all_different {
            statements.push((
                Some(name.clone()),
                all_different(scope.iter().map(variable)),
            ));
        }
        for it in &self.tables {
            let position =
                |at: &usize| lookup(variable(at), 0..self.domains[*at].values.len() as i128);
            let rows = it
                .rows
                .iter()
                .map(|row| Vec::from_iter(row.iter().map(|&at| at as i64)));
            statements.push((
                Some(it.name.clone()),
                table(it.scope.iter().map(position), rows),
            ));
        }
        for knapsack in &self.knapsacks {
            let load = self.total(knapsack.weights.iter().map(|it| (it.0, it.1 as i128)));
            let most = Expr::number(knapsack.most.map_or(-1, |most| most as i128));
            statements.push((Some(knapsack.name.clone()), load.at_most(most)));
        }
        statements.extend(self.statements.iter().cloned());
        let costs = self.costs.iter().map(|&cost| cost.into()).enumerate();
        let costs = self.total(costs.filter(|cost| cost.1 != 0));
        Program {
            unknowns,
            variables: self.domains.len(),
            statements,
            hints: self.hints.clone(),
            objective: self.objective.iter().fold(costs, |costs, it| costs + it),
        }
    }

    /// The sum of some numbers for the values that are taken. Values are numbered over all variables.
    fn total(&self, numbers: impl Iterator<Item = (usize, i128)>) -> Expr {
        let mut tables = std::collections::BTreeMap::new();
        for (option, number) in numbers {
            let domain =
                &self.domains[self.domains.partition_point(|it| it.first_option <= option) - 1];
            let table = tables
                .entry(domain.variable)
                .or_insert_with(|| vec![0; domain.values.len()]);
            table[option - domain.first_option] = number;
        }
        sum(tables
            .into_iter()
            .map(|(variable, table)| lookup(variable, table.into_iter())))
    }
}
