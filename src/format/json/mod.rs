//! The JSON forms: an object of items and options or of variables and constraints, both of version
//! 1, or a bare list.
//!
//! Values are first cut out as raw text, so that a fault in their meaning can be given a line too.

mod items;
pub(super) mod lists;
mod parse;
mod scalars;
mod variables;
pub(super) mod write;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::ReadError;
use super::sheet::Sheet;
use super::source::Source;
use parse::{VERSION, parse, scan};
use scalars::Whole;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Whole<u64>>,
    variables: Option<IgnoredAny>,
}

/// Whether the text opens as a JSON object does.
pub(super) fn is_likely(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with(['"', '}']))
}

/// Reads an object.
pub(super) fn read(text: &str) -> Result<Sheet, ReadError> {
    let source = &Source::new(text);
    scan(source)?;
    let start = text.trim_start();
    if !start.starts_with('{') {
        let expected =
            "expected an object with \"version\", \"primary\" and \"options\", or a list";
        return Err(source.fault(start, expected));
    }
    let versioned: Versioned = parse(source, text)?;
    if let Some(Whole(version)) = versioned.version
        && version != VERSION
    {
        let message =
            format!("the file is of version {version}; this release reads version {VERSION}");
        return Err(source.fault(start, message));
    }
    match versioned.variables {
        Some(_) => variables::read(source),
        None => items::read(source),
    }
}
