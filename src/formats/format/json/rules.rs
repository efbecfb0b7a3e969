//! Built-in rules in the JSON form. Each is an object that holds its [`Form`], so none is known
//! here by name.

use std::fmt;

use quadrille_base::{Form, Value};
use quadrille_rules::from_form;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::parse::parse;
use super::scalars::{describe, whole_number};
use super::write::string;
use crate::format::error::ReadError;
use crate::format::lookalikes::Lookalikes;
use crate::format::sheet::Sheet;
use crate::format::source::Source;

/// An object's fields in order, with any key that is repeated.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Fields<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object whose key names a rule")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

/// Adds the rule of this number to a sheet that has all its options.
pub(super) fn read<'a>(
    source: &Source<'a>,
    number: usize,
    json: &'a str,
    sheet: &mut Sheet,
) -> Result<(), ReadError> {
    let form = read_form(source, json);
    let form = form.map_err(|error| error.with_remark(&format!("in rule {number}")))?;
    let mut names = Lookalikes::default();
    // A string that is a whole field is no name.
    let mut lists = form
        .iter()
        .filter(|field| matches!(field.1, Value::List(_)));
    if let Some(slip) = lists.find_map(|field| slip_in(&field.1, &mut names)) {
        sheet.doubt(source.line_of(json), format!("{slip} in rule {number}"));
    }
    let rule =
        from_form(form).map_err(|why| source.fault(json, format!("rule {number}: {why}")))?;
    let fault = (rule.rule()).and_then(|rule| rule.fault_among(sheet.rows.len()));
    sheet.constraints.push(rule);
    fault.map_or(Ok(()), |fault| {
        let rule = sheet.constraints.describe(number);
        Err(source.fault(json, format!("{rule} {fault}")))
    })
}

fn read_form<'a>(source: &Source<'a>, json: &'a str) -> Result<Form, ReadError> {
    let Fields(fields) = parse(source, json)?;
    let field = |(key, raw): (String, &'a RawValue)| Ok((key, read_value(source, raw.get())?));
    fields.into_iter().map(field).collect()
}

pub(super) fn read_value<'a>(source: &Source<'a>, json: &'a str) -> Result<Value, ReadError> {
    if json.starts_with('"') {
        return parse(source, json).map(Value::Text);
    }
    if json.starts_with('[') {
        let parts: Vec<&RawValue> = parse(source, json)?;
        let values = parts.into_iter().map(|raw| read_value(source, raw.get()));
        return values.collect::<Result<_, _>>().map(Value::List);
    }
    let number = whole_number(json).and_then(|number| i64::try_from(number).ok());
    number.map(Value::Number).ok_or_else(|| {
        let expected = "expected a string, a list or a whole number within a signed 64-bit integer";
        source.fault(json, format!("{expected}, not {}", describe(json)))
    })
}

/// Words on the first name that looks like an earlier one.
fn slip_in(value: &Value, names: &mut Lookalikes) -> Option<String> {
    match value {
        Value::Number(_) => None,
        Value::Text(name) => names.check(name, "names"),
        Value::List(list) => list.iter().find_map(|part| slip_in(part, names)),
    }
}

pub(super) fn write(form: &Form) -> String {
    let field = |(key, value): &(String, Value)| format!("{}: {}", string(key), spell(value));
    format!("{{{}}}", Vec::from_iter(form.iter().map(field)).join(", "))
}

fn spell(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Text(text) => string(text),
        Value::List(list) => format!("[{}]", Vec::from_iter(list.iter().map(spell)).join(", ")),
    }
}
