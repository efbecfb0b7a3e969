//! The library's answers and errors as plain Python values.

use std::fmt::Display;

use num_bigint::BigUint;
use pyo3::exceptions::{PyException, PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyInt;
use quadrille::{CostedSolution, Count, Error, OptionId, StopReason};

pyo3::create_exception!(
    quadrille._native,
    Stop,
    PyException,
    "A query was stopped. Its arguments are the reason, the count, the cheapest and the bound."
);

/// A count on its way to an `int`.
pub struct Int(pub Count);

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Some(small) = self.0.to_u64() {
            return Ok(small.into_pyobject(py)?.into_any());
        }
        // By way of bytes, because `int` refuses a text of more than 4300 digits.
        let large: BigUint = self.0.to_string().parse().map_err(value_error)?;
        let arguments = (large.to_bytes_le(), "little");
        py.get_type::<PyInt>().call_method1("from_bytes", arguments)
    }
}

/// Options, costs and bound.
pub type Costed = (Vec<usize>, Vec<i64>, i64);

pub fn costed(solution: &CostedSolution) -> Costed {
    (
        numbers(solution),
        solution.costs().to_vec(),
        solution.bound(),
    )
}

pub fn numbers(options: &[OptionId]) -> Vec<usize> {
    options.iter().map(|option| option.index()).collect()
}

pub fn ids(numbers: &[usize]) -> impl Iterator<Item = OptionId> {
    numbers.iter().copied().map(OptionId::from_index)
}

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn query_error(error: Error) -> PyErr {
    match error {
        Error::Stopped(stopped) => {
            let reason = match stopped.reason() {
                StopReason::TimeLimit => "time_limit",
                StopReason::NodeLimit => "node_limit",
                StopReason::MemoryLimit => "memory_limit",
                _ => "cancel",
            };
            let found = Int(stopped.found().clone());
            let best = Vec::from_iter(stopped.best().iter().map(costed));
            Stop::new_err((reason, found, best, stopped.bound()))
        }
        Error::CostOverflow | Error::ObjectiveTooLarge => {
            PyOverflowError::new_err(error.to_string())
        }
        _ => value_error(error),
    }
}
