//! Built-in rules, from the forms that files have too. None is known here by name.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use quadrille::constraints::{Constraint, Form, Value, from_form};

use crate::answers::value_error;

/// The rule of this number.
pub fn read(number: usize, form: &Bound<'_, PyDict>) -> PyResult<impl Constraint + use<>> {
    let field = |(key, part): (Bound<'_, PyAny>, _)| Ok((key.extract()?, value(&part)?));
    let form = form.iter().map(field).collect::<PyResult<_>>()?;
    from_form(form).map_err(|why| value_error(format!("rule {number}: {why}")))
}

pub fn value(part: &Bound<'_, PyAny>) -> PyResult<Value> {
    if part.is_instance_of::<PyList>() || part.is_instance_of::<PyTuple>() {
        let values = part.try_iter()?.map(|part| value(&part?));
        values.collect::<PyResult<_>>().map(Value::List)
    } else if part.is_instance_of::<PyString>() {
        part.extract().map(Value::Text)
    } else {
        part.extract().map(Value::Number)
    }
}

/// The reverse of [`read`].
pub fn write<'py>(py: Python<'py>, form: Form) -> PyResult<Bound<'py, PyDict>> {
    let dict = PyDict::new(py);
    for (key, value) in form {
        dict.set_item(key, object(py, value)?)?;
    }
    Ok(dict)
}

fn object(py: Python<'_>, value: Value) -> PyResult<Bound<'_, PyAny>> {
    match value {
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::List(list) => {
            let parts = list.into_iter().map(|part| object(py, part));
            parts.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
    }
}
