//! Variables and constraints. A value is its own number if it fits an `i64`, and otherwise a larger
//! one that Python chose, so that sums can tell which values are numbers.

use std::collections::HashSet;
use std::ops::Bound::{Included, Unbounded};

use pyo3::prelude::*;
use quadrille::Model;
use quadrille::constraints::Value;
use quadrille::format::{ModelFile, Target};
use quadrille::variables::{Expr, Integer, Network, NetworkBuilder, Variable, from_form};

use crate::answers::{ids, query_error, value_error};
use crate::problem::Problem;
use crate::query::{Query, Settings};
use crate::source::Source;

/// A network, with its variables and the integers that are no helpers.
pub struct Stated {
    pub network: Network<i128>,
    variables: Vec<Variable>,
    shown: Vec<Integer>,
}

/// An expression. A variable is named by `v` and its number, and an integer by `i` and its.
pub struct Form(Value);

impl FromPyObject<'_, '_> for Form {
    type Error = PyErr;

    fn extract(form: Borrowed<'_, '_, PyAny>) -> PyResult<Form> {
        crate::rules::value(&form).map(Form)
    }
}

/// Most begin with the numbers of their variables.
#[derive(FromPyObject)]
pub enum Rule {
    /// Coefficients, and the lower and the upper bound.
    Sum(Vec<usize>, Vec<i64>, Option<i64>, Option<i64>),
    /// Rows, and whether they came from a predicate.
    Table(Vec<usize>, Vec<Vec<i128>>, bool),
    /// A name, and a condition.
    Require {
        name: Option<String>,
        form: Form,
    },
    AllDifferent(Vec<usize>),
}

/// A variable is a name, and values with their costs. An integer is a name, bounds, and whether it
/// is a helper.
#[pyfunction]
pub fn build_network(
    py: Python<'_>,
    variables: Vec<(String, Vec<(i128, i64)>)>,
    integers: Vec<(String, Option<i64>, Option<i64>, bool)>,
    rules: Vec<Rule>,
    objective: Option<Form>,
    settings: Settings,
) -> PyResult<Problem> {
    let (query, hooks) = Query::new(Some(settings));
    let stated = query.watch.run(py, hooks, || {
        let mut builder = Network::builder();
        let declare = |(name, values): (String, Vec<_>)| builder.variable_with_costs(name, values);
        let variables = Vec::from_iter(variables.into_iter().map(declare));
        let (mut all, mut shown) = (Vec::new(), Vec::new());
        for (name, lower, upper, is_helper) in integers {
            all.push(match is_helper {
                true => builder.helper(name, (inclusive(lower), inclusive(upper))),
                false => builder.integer(name, (inclusive(lower), inclusive(upper))),
            });
            shown.extend(all.last().filter(|_| !is_helper));
        }
        let named = |scope: Vec<usize>| scope.into_iter().map(|number| variables[number]);
        let read = |builder: &_, form: Form| {
            expression(builder, &variables, &all, &form.0).map_err(value_error)
        };
        for rule in rules {
            match rule {
                Rule::AllDifferent(scope) => builder.all_different(named(scope)),
                Rule::Table(scope, rows, false) => builder.allowed(named(scope), rows),
                Rule::Table(scope, rows, true) => {
                    let rows = HashSet::<_>::from_iter(rows);
                    builder.predicate_over(named(scope), |values| {
                        rows.contains(&Vec::from_iter(values.iter().map(|&&value| value)))
                    });
                }
                Rule::Sum(scope, coefficients, lower, upper) => {
                    let terms = named(scope).zip(coefficients);
                    builder.sum_with_coefficients(terms, (inclusive(lower), inclusive(upper)));
                }
                Rule::Require { name: None, form } => builder.require(read(&builder, form)?),
                Rule::Require {
                    name: Some(name),
                    form,
                } => builder.require_named(name, read(&builder, form)?),
            }
        }
        if let Some(form) = objective {
            builder.minimize(read(&builder, form)?);
        }
        let empty = Model::<()>::builder().build().expect("it has no mistake");
        let network = builder.build_on(query.configure(empty.solver()).budget());
        let network = network.map_err(|error| match error.stop_reason() {
            Some(reason) => query_error(reason.into()),
            None => value_error(error),
        })?;
        Ok(Stated {
            network,
            variables,
            shown,
        })
    });
    Ok(Source::Network(Box::new(stated?)).into())
}

fn expression(
    builder: &NetworkBuilder<i128>,
    variables: &[Variable],
    integers: &[Integer],
    form: &Value,
) -> Result<Expr, String> {
    from_form(form, &|key, numbers| {
        let number = |prefix| key.strip_prefix(prefix)?.parse::<usize>().ok();
        let variable = number('v').and_then(|it| variables.get(it));
        match (
            variable,
            number('i').and_then(|it| integers.get(it)),
            numbers,
        ) {
            (Some(variable), _, None) => Ok(variable.into()),
            (_, Some(integer), None) => Ok(integer.into()),
            (Some(&variable), _, Some(numbers)) => {
                let mut numbers = numbers.iter().copied();
                Ok(builder.lookup(variable, |_| numbers.next().unwrap_or(0)))
            }
            _ => Err(format!("{key} is no variable that can be used here")),
        }
    })
}

fn inclusive(end: Option<i64>) -> std::ops::Bound<i64> {
    end.map_or(Unbounded, Included)
}

fn stated(problem: &Problem) -> PyResult<&Stated> {
    match &*problem.0 {
        Source::Network(stated) => Ok(stated),
        _ => Err(value_error("this is no network")),
    }
}

/// Per variable: its options, each with its value.
#[pyfunction]
pub fn network_cases(problem: &Problem) -> PyResult<Vec<Vec<(usize, i128)>>> {
    let Stated {
        network, variables, ..
    } = stated(problem)?;
    let cases = |&it| {
        network
            .cases(it)
            .map(|case| (case.0.index(), *case.1))
            .collect()
    };
    Ok(variables.iter().map(cases).collect())
}

/// The values of the variables, and then of the integers that are no helpers.
#[pyfunction]
pub fn network_values(problem: &Problem, options: Vec<usize>) -> PyResult<Vec<i128>> {
    let Stated { network, shown, .. } = stated(problem)?;
    let values = network.values(&Vec::from_iter(ids(&options)));
    let integers = shown.iter().map(|&integer| values[integer].into());
    Ok(values
        .as_slice()
        .iter()
        .map(|&&it| it)
        .chain(integers)
        .collect())
}

/// Its model in the JSON form.
#[pyfunction]
pub fn network_model(problem: &Problem) -> PyResult<String> {
    let file = ModelFile::from_model(stated(problem)?.network.model(), |_| None);
    file.export(Target::Json).map_err(value_error)
}

#[pyfunction]
pub fn network_culprits(
    py: Python<'_>,
    problem: &Problem,
    settings: Option<Settings>,
) -> PyResult<Option<Vec<String>>> {
    let network = &stated(problem)?.network;
    Query::run(py, settings, |query| {
        network.explain(|solver| query.configure(solver))
    })
}
