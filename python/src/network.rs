//! Variables and constraints. A value is its own number if it fits an `i64`, and otherwise a larger
//! one that Python chose, so that sums can tell which values are numbers.

use std::collections::HashSet;

use pyo3::prelude::*;
use quadrille::variables::Network;

use crate::answers::value_error;
use crate::problem::Problem;
use crate::source::Source;

/// Each begins with the numbers of its variables.
#[derive(FromPyObject)]
pub enum Rule {
    /// Coefficients, and the lower and the upper bound.
    Sum(Vec<usize>, Vec<i64>, Option<i64>, Option<i64>),
    /// Rows, and whether they came from a predicate.
    Table(Vec<usize>, Vec<Vec<i128>>, bool),
    AllDifferent(Vec<usize>),
}

/// A variable is a name, and values with their costs.
#[pyfunction]
pub fn build_network(
    py: Python<'_>,
    variables: Vec<(String, Vec<(i128, i64)>)>,
    rules: Vec<Rule>,
) -> PyResult<Problem> {
    let network = py.detach(|| {
        let mut builder = Network::builder();
        let declare = |(name, values): (String, Vec<_>)| builder.variable_with_costs(name, values);
        let variables = Vec::from_iter(variables.into_iter().map(declare));
        let named = |scope: Vec<usize>| scope.into_iter().map(|number| variables[number]);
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
            }
        }
        builder.build()
    });
    Ok(Source::Network(network.map_err(value_error)?).into())
}

fn inclusive(end: Option<i64>) -> std::ops::Bound<i64> {
    end.map_or(std::ops::Bound::Unbounded, std::ops::Bound::Included)
}
