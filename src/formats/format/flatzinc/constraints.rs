//! FlatZinc's constraints as conditions: its built-in ones, and those of our library.
//!
//! One that defines its last argument is written as an equation with that on the left, which is how
//! the compiler knows a definition.

use std::rc::Rc;

use quadrille_variables::{
    Expr, Integer, Operand, all, all_different, any, automaton, circuit, count, cumulative,
    element, inverse, lex_at_most, lex_less, max, min, no_overlap, sum, table,
};

use super::syntax::Span;
use crate::format::error::quote;
use crate::format::stated::Cell;

/// What a name or an argument stands for.
#[derive(Clone, Debug)]
pub enum Argument {
    One(Cell),
    Many(Rc<[Cell]>),
    Set(Rc<[Span]>),
    Other,
}

pub fn expr(cell: Cell) -> Expr {
    match cell {
        Cell::Number(number) => number.into(),
        Cell::Integer(integer) => integer.into(),
        Cell::Variable(variable) => variable.into(),
    }
}

pub fn is_in(expr: Expr, spans: &[Span]) -> Expr {
    match spans {
        [(first, last)] => expr.within(first..=last),
        _ => expr.among(spans.iter().map(|span| span.0)),
    }
}

struct Call<'a> {
    name: &'a str,
    args: &'a [Argument],
}

/// `defined` is the variable that an annotation says it defines.
pub fn condition(name: &str, args: &[Argument], defined: Option<Integer>) -> Result<Expr, String> {
    let stem = name
        .strip_suffix("_reif")
        .or_else(|| name.strip_suffix("_imp"));
    let (Some(stem), Some((_, others))) = (stem, args.split_last()) else {
        return Call { name, args }.condition(name, defined);
    };
    let control = Call { name, args }.one(others.len())?;
    let condition = Call { name, args: others }.condition(stem, None)?;
    Ok(match name.ends_with("_imp") {
        true => control.implies(condition),
        false => control.equals(condition),
    })
}

impl Call<'_> {
    fn misfit(&self, place: usize, expected: &str) -> String {
        format!("argument {} of {} must be {expected}", place + 1, self.name)
    }

    fn one(&self, place: usize) -> Result<Expr, String> {
        match self.args[place] {
            Argument::One(cell) => Ok(expr(cell)),
            _ => Err(self.misfit(place, "an integer or a Boolean")),
        }
    }

    fn cells(&self, place: usize) -> Result<&[Cell], String> {
        match &self.args[place] {
            Argument::Many(cells) => Ok(cells),
            _ => Err(self.misfit(place, "an array of integers or Booleans")),
        }
    }

    fn many(&self, place: usize) -> Result<Vec<Expr>, String> {
        Ok(self.cells(place)?.iter().copied().map(expr).collect())
    }

    /// An array that is as long as the first.
    fn parallel(&self, place: usize) -> Result<Vec<Expr>, String> {
        match self.cells(0)?.len() == self.cells(place)?.len() {
            true => self.many(place),
            false => Err(self.misfit(place, "as long as the first")),
        }
    }

    fn numbers(&self, place: usize) -> Result<Vec<i64>, String> {
        let number = |cell: &Cell| match *cell {
            Cell::Number(number) => Ok(number),
            _ => Err(self.misfit(place, "an array of constants")),
        };
        self.cells(place)?.iter().map(number).collect()
    }

    fn number(&self, place: usize) -> Result<i64, String> {
        match self.args[place] {
            Argument::One(Cell::Number(number)) => Ok(number),
            _ => Err(self.misfit(place, "a constant")),
        }
    }

    /// An array of constants, as rows of this length.
    fn rows(&self, place: usize, length: usize) -> Result<Vec<Vec<i64>>, String> {
        let numbers = self.numbers(place)?;
        match numbers.len().checked_rem(length) {
            Some(0) => Ok(numbers.chunks(length).map(Vec::from).collect()),
            _ => Err(self.misfit(place, "a whole number of rows")),
        }
    }

    /// Each of an array, less the constant at another place.
    fn shifted(&self, place: usize, by: usize) -> Result<Vec<Expr>, String> {
        let by = self.one(by)?;
        Ok(self.many(place)?.into_iter().map(|it| it - &by).collect())
    }

    fn linear(&self, left_out: Option<usize>) -> Result<Expr, String> {
        let terms = self
            .numbers(0)?
            .into_iter()
            .zip(self.parallel(1)?)
            .enumerate();
        let terms = terms.filter(|term| Some(term.0) != left_out);
        Ok(sum(terms.map(
            |(_, (factor, it))| if factor == 1 { it } else { factor * it },
        )))
    }

    fn equation(&self, defined: Option<Integer>) -> Result<Expr, String> {
        let factors = self.numbers(0)?;
        let is_defined = |(cell, factor): (&Cell, &i64)| {
            matches!(cell, Cell::Integer(it) if Some(*it) == defined) && matches!(factor, 1 | -1)
        };
        let place = self.cells(1)?.iter().zip(&factors).position(is_defined);
        Ok(match place.zip(defined) {
            Some((at, defined)) => {
                defined.equals(factors[at] * (self.one(2)? - self.linear(place)?))
            }
            None => self.linear(None)?.equals(self.one(2)?),
        })
    }

    /// A negative exponent gives 1 divided by the power.
    fn power(&self) -> Result<Expr, String> {
        let (base, exponent) = (self.one(0)?, self.one(1)?);
        let power = base.pow(exponent.abs());
        if self.number(1).is_ok_and(|exponent| exponent >= 0) {
            return Ok(power);
        }
        let is_negative = exponent.less_than(0);
        let reciprocal = 1 / element([Expr::from(1), power.clone()], &is_negative);
        Ok(element([power, reciprocal], is_negative))
    }

    /// The states are numbered from 1, and 0 is none.
    fn regular(&self) -> Result<Expr, String> {
        let start = self.number(3)?;
        let state = |it: i64| {
            if it == start {
                0
            } else {
                it.unsigned_abs() as usize + 1
            }
        };
        let mut transitions = Vec::new();
        for (from, row) in (1..).zip(self.rows(2, self.number(1)?.try_into().unwrap_or(0))?) {
            let steps = (1..).zip(row).filter(|step| step.1 > 0);
            transitions.extend(steps.map(|(value, to)| (state(from), value, state(to))));
        }
        Ok(automaton(
            self.many(0)?,
            transitions,
            self.numbers(4)?.into_iter().map(state),
        ))
    }

    fn condition(&self, stem: &str, defined: Option<Integer>) -> Result<Expr, String> {
        let (one, many) = (|at| self.one(at), |at| self.many(at));
        let result = match (stem, self.args.len()) {
            ("int_eq" | "bool_eq", 2) => return Ok(one(0)?.equals(one(1)?)),
            ("int_ne" | "bool_ne" | "bool_xor", 2) => return Ok(one(0)?.differs_from(one(1)?)),
            ("int_le" | "bool_le", 2) => return Ok(one(0)?.at_most(one(1)?)),
            ("int_lt" | "bool_lt", 2) => return Ok(one(0)?.less_than(one(1)?)),
            ("int_lin_eq" | "bool_lin_eq", 3) => return self.equation(defined),
            ("int_lin_ne", 3) => return Ok(self.linear(None)?.differs_from(one(2)?)),
            ("int_lin_le" | "bool_lin_le", 3) => return Ok(self.linear(None)?.at_most(one(2)?)),
            ("bool_clause", 2) => {
                let holding = many(0)?.into_iter().map(|it| !it);
                return Ok(!all(holding.chain(many(1)?)));
            }
            ("array_bool_xor", 1) => return Ok((sum(many(0)?) % 2).equals(1)),
            ("set_in", 2) => match &self.args[1] {
                Argument::Set(spans) => return Ok(is_in(one(0)?, spans)),
                _ => return Err(self.misfit(1, "a constant set of integers")),
            },
            ("array_int_maximum", 2) => return Ok(one(0)?.equals(max(many(1)?))),
            ("array_int_minimum", 2) => return Ok(one(0)?.equals(min(many(1)?))),

            ("fzn_all_different_int", 1) => return Ok(all_different(many(0)?)),
            ("quadrille_lex_less", 2) => return Ok(lex_less(many(0)?, many(1)?)),
            ("quadrille_lex_lesseq", 2) => return Ok(lex_at_most(many(0)?, many(1)?)),
            ("quadrille_table", 2) => {
                return Ok(table(many(0)?, self.rows(1, self.cells(0)?.len())?));
            }
            ("quadrille_regular", 5) => return self.regular(),
            ("quadrille_circuit", 2) => return Ok(circuit(self.shifted(0, 1)?)),
            ("quadrille_inverse", 4) => {
                return Ok(inverse(self.shifted(0, 3)?, self.shifted(2, 1)?));
            }
            ("fzn_disjunctive", 2) => {
                return Ok(no_overlap(many(0)?.into_iter().zip(self.parallel(1)?)));
            }
            ("fzn_cumulative", 4) => {
                let tasks = many(0)?
                    .into_iter()
                    .zip(self.parallel(1)?)
                    .zip(self.parallel(2)?);
                return Ok(cumulative(tasks.map(|it| (it.0.0, it.0.1, it.1)), one(3)?));
            }

            ("fzn_count_eq", 3) => count(many(0)?, one(1)?),
            ("bool2int", 2) => one(0)?,
            ("bool_not", 2) => !one(0)?,
            ("int_abs", 2) => one(0)?.abs(),
            ("int_plus", 3) => one(0)? + one(1)?,
            ("int_times", 3) => one(0)? * one(1)?,
            ("int_div", 3) => one(0)? / one(1)?,
            ("int_mod", 3) => one(0)? % one(1)?,
            ("int_pow" | "int_pow_fixed", 3) => self.power()?,
            ("int_max", 3) => max([one(0)?, one(1)?]),
            ("int_min", 3) => min([one(0)?, one(1)?]),
            ("bool_and", 3) => one(0)? & one(1)?,
            ("bool_or", 3) => one(0)? | one(1)?,
            ("bool_xor", 3) => one(0)?.differs_from(one(1)?),
            ("array_bool_and", 2) => all(many(0)?),
            ("array_bool_or", 2) => any(many(0)?),
            (
                "array_int_element"
                | "array_bool_element"
                | "array_var_int_element"
                | "array_var_bool_element",
                3,
            ) => element(many(1)?, one(0)? - 1),
            _ => {
                return Err(format!(
                    "constraint {} is not supported with these arguments; \
                     flatten the model with `minizinc --solver quadrille`",
                    quote(self.name)
                ));
            }
        };
        if stem != self.name && !stem.starts_with("array_bool_") && stem != "fzn_count_eq" {
            // A function may be undefined, which would be no solution and not a false condition.
            return Err(format!("constraint {} is not supported", quote(self.name)));
        }
        Ok(one(self.args.len() - 1)?.equals(result))
    }
}
