//! Rules from the data that files and other languages give.

use std::sync::Arc;

use quadrille_base::{Constraint, Form, OptionId, Value};

use crate::{loops, parts, sequence};

type Reader = fn(&mut Fields) -> Result<Arc<dyn Constraint>, String>;

/// Each rule's name, and what reads it.
const RULES: &[(&str, Reader)] = &[
    ("loop", loops::read_loop),
    ("path", loops::read_path),
    ("tree", parts::read),
    ("forest", parts::read),
    ("connected", parts::read),
    ("sequence", sequence::read),
];

/// The rule that has this form, or else words on what is wrong with it.
pub fn from_form(form: Form) -> Result<Arc<dyn Constraint>, String> {
    let is_named = |rule: &&(&str, Reader)| form.iter().any(|field| field.0 == rule.0);
    let Some(&(name, read)) = RULES.iter().find(is_named) else {
        let names = Vec::from_iter(RULES.iter().map(|rule| rule.0)).join(", ");
        return Err(match form.first() {
            Some((key, _)) => format!("{key:?} is not a rule; the rules are {names}"),
            None => format!("a rule needs one of the keys {names}"),
        });
    };
    let mut fields = Fields { name, form };
    let rule = read(&mut fields)?;
    match fields.form.first() {
        Some((key, _)) => Err(format!("a {name} rule has no use for this {key:?}")),
        None => Ok(rule),
    }
}

/// The fields of a rule that have not been read.
pub(crate) struct Fields {
    pub name: &'static str,
    form: Form,
}

impl Fields {
    pub fn has(&self, key: &str) -> bool {
        self.form.iter().any(|field| field.0 == key)
    }

    pub fn take(&mut self, key: &str) -> Option<Value> {
        let place = self.form.iter().position(|field| field.0 == key)?;
        Some(self.form.remove(place).1)
    }

    pub fn list(&mut self, key: &str) -> Result<Vec<Value>, String> {
        match self.take(key) {
            Some(Value::List(list)) => Ok(list),
            Some(other) => Err(format!("{key:?} must be a list, and not {other}")),
            None => Err(format!("a {} rule needs {key:?}", self.name)),
        }
    }
}

/// Bytes that differ whenever the form does. Checkpoints hold their hash, so they can never change.
pub(crate) fn identity(form: &Form) -> Vec<u8> {
    fn write(value: &Value, bytes: &mut Vec<u8>) {
        let (kind, number) = match value {
            Value::Number(number) => (b'n', *number),
            Value::Text(text) => (b't', text.len() as i64),
            Value::List(list) => (b'l', list.len() as i64),
        };
        bytes.push(kind);
        bytes.extend(number.to_le_bytes());
        match value {
            Value::Number(_) => {}
            Value::Text(text) => bytes.extend(text.as_bytes()),
            Value::List(list) => list.iter().for_each(|part| write(part, bytes)),
        }
    }
    let mut bytes = Vec::new();
    for (key, value) in form {
        bytes.extend(key.as_bytes());
        write(value, &mut bytes);
    }
    bytes
}

/// The option at a position. Building the model checks that there is one.
pub(crate) fn option(value: &Value) -> Result<OptionId, String> {
    match *value {
        Value::Number(position @ 0..0x4000_0000) => Ok(OptionId::from_index(position as usize)),
        _ => Err(format!("{value} is not the position of an option")),
    }
}
