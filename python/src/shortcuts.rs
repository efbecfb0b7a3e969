//! Finds the usual kinds of key without calling Python to hash and compare them, which would be most
//! of the time that building a model takes.
//!
//! A key's *signature* has the value of an integer, the address of a string, or those of a short
//! tuple's members. Keys with the same signature are equal. Equal keys may have different ones, so a
//! key that is not found here may still be known.

use foldhash::{HashMap, HashMapExt};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyTuple};

/// The most keys: look-ups saved, against a second table as large as the model's own.
const MOST_KEYS: usize = 1 << 16;
/// Growing from nothing would be much of a tiny model's time.
const FIRST_CAPACITY: usize = 14;

/// The bits of an integer's field, which is odd, and of an address, which is even.
const NUMBER_BITS: u32 = 24;
const ADDRESS_BITS: u32 = 48;
/// What comes before the fields of a tuple, and before the one of any other key.
const TUPLE: u128 = 1;
const ALONE: u128 = 2;

pub struct Shortcuts<'py, T> {
    values: HashMap<u128, T>,
    /// While these live, no other string can get the address of one of theirs.
    keys: Vec<Bound<'py, PyAny>>,
}

impl<'py, T: Copy> Shortcuts<'py, T> {
    pub fn new() -> Self {
        Shortcuts {
            values: HashMap::with_capacity(FIRST_CAPACITY),
            keys: Vec::with_capacity(FIRST_CAPACITY),
        }
    }

    #[inline(always)]
    pub fn find(&self, key: &Bound<'py, PyAny>) -> Option<T> {
        self.values.get(&signature(key)?).copied()
    }

    pub fn add(&mut self, key: &Bound<'py, PyAny>, value: T) {
        if let Some(signature) = signature(key).filter(|_| self.keys.len() < MOST_KEYS) {
            self.values.insert(signature, value);
            self.keys.push(key.clone());
        }
    }
}

#[inline(always)]
fn signature(key: &Bound<'_, PyAny>) -> Option<u128> {
    if !key.is_exact_instance_of::<PyTuple>() {
        return extended(ALONE, key);
    }
    let mut signature = TUPLE;
    for member in key.cast_exact::<PyTuple>().ok()?.iter_borrowed() {
        signature = extended(signature, &member)?;
    }
    Some(signature)
}

/// A signature with one more field, if that fits.
#[inline(always)]
fn extended(signature: u128, part: &Bound<'_, PyAny>) -> Option<u128> {
    let append = |field: u64, bits: u32| {
        let fits = field >> bits == 0 && signature >> (u128::BITS - bits) == 0;
        fits.then(|| signature << bits | u128::from(field))
    };
    if part.is_exact_instance_of::<PyString>() {
        append(part.as_ptr().addr() as u64, ADDRESS_BITS)
    } else if part.is_exact_instance_of::<PyInt>() {
        let number = part.extract::<i64>().ok()?;
        let raised = number.checked_add(1 << (NUMBER_BITS - 2))?;
        append(u64::try_from(raised).ok()? << 1 | 1, NUMBER_BITS)
    } else {
        None
    }
}
