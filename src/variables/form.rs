//! Expressions from the data that files and other languages give: a number, a name, or a list of an
//! operation and its operands.

use std::ops::Bound;

use quadrille_base::Value;

use crate::{
    Expr, Operand, all, all_different, any, automaton, circuit, count, cumulative, element,
    inverse, lex_at_most, lex_less, max, min, no_overlap, sum, table,
};

/// The expression of a name, given a number for each of its values if it is in a `lookup`.
pub type Resolve<'a> = &'a dyn Fn(&str, Option<&[i64]>) -> Result<Expr, String>;

/// The expression that has this form, or else words on what is wrong with it.
pub fn from_form(form: &Value, resolve: Resolve<'_>) -> Result<Expr, String> {
    let (name, args) = match form {
        Value::Number(number) => return Ok(number.into()),
        Value::Text(name) => return resolve(name, None),
        Value::List(list) => match &list[..] {
            [Value::Text(name), args @ ..] => (&**name, args),
            _ => return Err("an expression that is a list begins with its operation".into()),
        },
    };
    let one = |form| from_form(form, resolve);
    let each = |forms: &'_ [Value]| {
        forms
            .iter()
            .map(|it| from_form(it, resolve))
            .collect::<Result<Vec<_>, _>>()
    };
    let many = |form| each(list(form)?);
    let rows = |form| {
        list(form)?
            .iter()
            .map(numbers)
            .collect::<Result<Vec<_>, _>>()
    };
    Ok(match (name, args) {
        ("+", _) => sum(each(args)?),
        ("and", _) => all(each(args)?),
        ("or", _) => any(each(args)?),
        ("min", _) => min(each(args)?),
        ("max", _) => max(each(args)?),
        ("all_different", _) => all_different(each(args)?),
        ("circuit", _) => circuit(each(args)?),
        ("-", [only]) => -one(only)?,
        ("not", [only]) => !one(only)?,
        ("abs", [only]) => one(only)?.abs(),
        ("lookup", [Value::Text(name), table]) => resolve(name, Some(&numbers(table)?))?,
        ("in", [only, values]) => one(only)?.among(numbers(values)?),
        ("within", [only, Value::Number(least), Value::Number(most)]) => {
            one(only)?.within((Bound::Included(*least), Bound::Included(*most)))
        }
        ("count", [operands, value]) => count(many(operands)?, one(value)?),
        ("element", [operands, position]) => element(many(operands)?, one(position)?),
        ("table", [operands, allowed]) => table(many(operands)?, rows(allowed)?),
        ("inverse", [first, second]) => inverse(many(first)?, many(second)?),
        ("lex_less", [first, second]) => lex_less(many(first)?, many(second)?),
        ("lex_at_most", [first, second]) => lex_at_most(many(first)?, many(second)?),
        ("automaton", [operands, transitions, accepting]) => {
            let state = |it: i64| usize::try_from(it).map_err(|_| format!("{it} is not a state"));
            let step = |row: Vec<i64>| match row[..] {
                [from, value, to] => Ok((state(from)?, value, state(to)?)),
                _ => Err("a transition is a state, a value and a state".to_owned()),
            };
            let steps: Result<Vec<_>, _> = rows(transitions)?.into_iter().map(step).collect();
            let accepting: Result<Vec<_>, _> = numbers(accepting)?.into_iter().map(state).collect();
            automaton(many(operands)?, steps?, accepting?)
        }
        ("no_overlap", [starts, durations]) => {
            let [starts, durations] = alike(name, [many(starts)?, many(durations)?])?;
            no_overlap(starts.into_iter().zip(durations))
        }
        ("cumulative", [starts, durations, demands, capacity]) => {
            let [starts, durations, demands] =
                alike(name, [many(starts)?, many(durations)?, many(demands)?])?;
            let tasks = (0..starts.len()).map(|at| (&starts[at], &durations[at], &demands[at]));
            cumulative(tasks, one(capacity)?)
        }
        _ => match (binary(name), args) {
            (Some(operate), [first, second]) => operate(one(first)?, one(second)?),
            _ => {
                return Err(format!(
                    "there is no operation {name:?} on {} such operands",
                    args.len()
                ));
            }
        },
    })
}

fn binary(name: &str) -> Option<fn(Expr, Expr) -> Expr> {
    Some(match name {
        "-" => |one, other| one - other,
        "*" => |one, other| one * other,
        "/" => |one, other| one / other,
        "%" => |one, other| one % other,
        "//" => |one, other| &one / &other - is_rounded_up(&one, &other),
        "mod" => |one, other| &one % &other + is_rounded_up(&one, &other) * other,
        "pow" => |one, other| one.pow(other),
        "==" => |one, other| one.equals(other),
        "!=" => |one, other| one.differs_from(other),
        "<" => |one, other| one.less_than(other),
        "<=" => |one, other| one.at_most(other),
        ">" => |one, other| one.greater_than(other),
        ">=" => |one, other| one.at_least(other),
        "xor" => |one, other| one ^ other,
        "implies" => |one, other| one.implies(other),
        _ => return None,
    })
}

/// That rounding a quotient toward zero raises it.
fn is_rounded_up(dividend: &Expr, divisor: &Expr) -> Expr {
    let remainder = dividend % divisor;
    remainder.less_than(0) & divisor.greater_than(0)
        | remainder.greater_than(0) & divisor.less_than(0)
}

fn list(form: &Value) -> Result<&[Value], String> {
    match form {
        Value::List(list) => Ok(list),
        _ => Err(format!("expected a list, and not {form}")),
    }
}

fn numbers(form: &Value) -> Result<Vec<i64>, String> {
    let number = |form: &Value| match form {
        Value::Number(number) => Ok(*number),
        _ => Err(format!("expected a number, and not {form}")),
    };
    list(form)?.iter().map(number).collect()
}

fn alike<const N: usize>(name: &str, lists: [Vec<Expr>; N]) -> Result<[Vec<Expr>; N], String> {
    match lists.iter().all(|list| list.len() == lists[0].len()) {
        true => Ok(lists),
        false => Err(format!("the lists of {name} differ in length")),
    }
}
