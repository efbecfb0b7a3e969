//! Looks over the user's own values for those that were not meant as they stand. It is here because
//! every item of a model is looked at.

use std::collections::HashMap;
use std::fmt::Write;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyString, PyTuple};

type Key<'py> = Bound<'py, PyAny>;

/// What a number or a date gains by a change of type.
const EMPTY_ENDINGS: [&str; 5] = [".0", ".000000000", ".000000", " 00:00:00", "t00:00:00"];
/// Marks of no width, and the quotes that a tuple's strings gain in a file.
const UNSEEN: [char; 3] = ['\u{200b}', '\u{feff}', '\''];
/// Tuples within more than this are not looked into, which spares the stack.
const MOST_DEPTH: usize = 16;

/// Those of the values that stand for a missing one.
#[pyfunction]
pub fn missing<'py>(values: &Key<'py>, allow_blank: bool) -> PyResult<Vec<Key<'py>>> {
    let mut found = Vec::new();
    for value in values.try_iter()? {
        let value = value?;
        if has_nan(&value, 0) || !allow_blank && is_blank(&value) {
            found.push(value);
        }
    }
    Ok(found)
}

pub fn is_missing(key: &Key<'_>) -> bool {
    is_blank(key) || has_nan(key, 0)
}

fn is_blank(key: &Key<'_>) -> bool {
    key.is_none() || key.is_instance_of::<PyString>() && key.is_empty().unwrap_or(false)
}

/// NaN and NaT differ from themselves, and pandas' NA answers with itself.
fn has_nan(key: &Key<'_>, depth: usize) -> bool {
    if key.is_exact_instance_of::<PyString>() || key.is_instance_of::<PyInt>() {
        return false;
    }
    if let Ok(tuple) = key.cast::<PyTuple>() {
        return depth < MOST_DEPTH && tuple.iter().any(|member| has_nan(&member, depth + 1));
    }
    let differs = key.rich_compare(key, pyo3::basic::CompareOp::Ne);
    differs.is_ok_and(|answer| answer.extract().unwrap_or_else(|_| answer.is(key)))
}

/// One of `ours` and one of `theirs` that differ only in case, spaces or type.
#[pyfunction]
pub fn near_miss<'py>(
    ours: Vec<Key<'py>>,
    theirs: Vec<Key<'py>>,
) -> PyResult<Option<(Key<'py>, Key<'py>)>> {
    if ours.is_empty() || theirs.is_empty() {
        return Ok(None);
    }
    let mut by_text = HashMap::with_capacity(ours.len());
    let mut text = String::new();
    for key in ours {
        text.clear();
        spell(&key, 0, &mut text)?;
        by_text.insert(text.clone(), key);
    }
    for key in theirs {
        key.py().check_signals()?;
        text.clear();
        spell(&key, 0, &mut text)?;
        if let Some(ours) = by_text.remove(&text) {
            return Ok(Some((ours, key)));
        }
    }
    Ok(None)
}

/// Adds a text that is the same whatever the key's case, spaces and type.
fn spell(key: &Key<'_>, depth: usize, text: &mut String) -> PyResult<()> {
    if let Some(tuple) = key.cast::<PyTuple>().ok().filter(|_| depth < MOST_DEPTH) {
        for (position, member) in tuple.iter().enumerate() {
            text.push(if position == 0 { '(' } else { ',' });
            spell(&member, depth + 1, text)?;
        }
        text.push(')');
    } else if let Some(number) = small_integer(key) {
        write!(text, "{number}").expect("a string takes any text");
    } else if let Ok(bytes) = key.cast::<PyBytes>() {
        fold(&String::from_utf8_lossy(bytes.as_bytes()), text);
    } else {
        fold(&key.str()?.to_string_lossy(), text);
    }
    Ok(())
}

fn small_integer(key: &Key<'_>) -> Option<i64> {
    key.cast_exact::<PyInt>().ok()?.extract().ok()
}

fn fold(given: &str, text: &mut String) {
    if given.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return text.push_str(given);
    }
    let mut has_gap = false;
    for letter in given.chars().filter(|letter| !UNSEEN.contains(letter)) {
        if !letter.is_whitespace() {
            // "1 12" is not "11 2".
            if has_gap && letter.is_numeric() && text.ends_with(char::is_numeric) {
                text.push(' ');
            }
            text.extend(letter.to_lowercase());
        }
        has_gap = letter.is_whitespace();
    }
    for ending in EMPTY_ENDINGS {
        text.truncate(text.strip_suffix(ending).map_or(text.len(), str::len));
    }
}
