//! Model JSON that gives no bounds to an item whose weights must add up to 1.

use serde_json::value::RawValue;

use crate::format::sheet::Sheet;
use crate::format::{ReadError, json};

/// The line of the primary items, from 0. The writer's layout must stay as it is for this.
const PRIMARY_LINE: usize = 2;

/// Reads a file that was refused with `error`, if it is line for line what was once written.
pub(crate) fn read(text: &str, error: ReadError) -> Result<Sheet, ReadError> {
    let sheet = with_bounds(text).and_then(|text| json::read(&text, &Default::default()).ok());
    let is_as_written =
        |sheet: &Sheet| other_lines(&json::write::write(sheet)) == other_lines(text);
    let Some(mut sheet) = sheet.filter(is_as_written) else {
        return Err(error);
    };
    let message = "this weight is on an item with no bounds, \
                   which are 1 and 1 in a file that an earlier release wrote";
    sheet.warn(error.line().unwrap_or(1), message);
    Ok(sheet)
}

fn with_bounds(text: &str) -> Option<String> {
    let line = text.lines().nth(PRIMARY_LINE)?;
    let list = line.strip_prefix(r#"  "primary": "#)?.strip_suffix(',')?;
    let bounded = |item: &RawValue| match item.get() {
        name if name.starts_with('"') => format!(r#"{{"name": {name}, "lower": 1, "upper": 1}}"#),
        other => other.to_owned(),
    };
    let items: Vec<&RawValue> = serde_json::from_str(list).ok()?;
    let items = Vec::from_iter(items.into_iter().map(bounded)).join(", ");
    Some(text.replacen(list, &format!("[{items}]"), 1))
}

fn other_lines(text: &str) -> Vec<&str> {
    let others = (0..)
        .zip(text.lines())
        .filter(|line| line.0 != PRIMARY_LINE);
    others.map(|line| line.1).collect()
}
