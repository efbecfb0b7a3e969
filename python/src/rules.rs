//! Built-in rules, from the forms that files have too. None is known here by name.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use quadrille::constraints::{Constraint, Value, from_form};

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
