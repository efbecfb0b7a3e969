//! The JSON forms: an object of items and options or of variables and constraints, or a bare
//! list.
//!
//! Values are first cut out as raw text, so that a fault in their meaning can be given a line too.

mod items;
pub(super) mod lists;
mod parse;
mod rules;
mod scalars;
mod variables;
pub(crate) mod write;

use quadrille_base::Budget;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::ReadError;
use super::sheet::Sheet;
use super::source::Source;
use parse::{FIRST_VERSION, RULES_VERSION, parse, scan};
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
pub(crate) fn read(text: &str, budget: &Budget) -> Result<Sheet, ReadError> {
    let source = &Source::new(text);
    scan(source)?;
    let start = text.trim_start();
    if !start.starts_with('{') {
        let expected =
            "expected an object with \"version\", \"primary\" and \"options\", or a list";
        return Err(source.fault(start, expected));
    }
    let versioned: Versioned = parse(source, text)?;
    let version = versioned.version.map(|version| version.0);
    if let Some(version) = version
        && !(FIRST_VERSION..=RULES_VERSION).contains(&version)
    {
        let message = format!(
            "the file is of version {version}; \
             this release reads versions {FIRST_VERSION} to {RULES_VERSION}"
        );
        return Err(source.fault(start, message));
    }
    match versioned.variables {
        Some(_) => variables::read(source, document(source, version)?, budget),
        None => items::read(source, document(source, version)?),
    }
}

/// The outermost object. A file whose fields are not ours may be another program's, so a fault in
/// them says what was expected of it.
fn document<'a, T: Deserialize<'a>>(
    source: &Source<'a>,
    version: Option<u64>,
) -> Result<T, ReadError> {
    parse(source, source.text).map_err(|error| match version {
        Some(version) => error.with_remark(&format!("read as a model of version {version}")),
        None => error,
    })
}
