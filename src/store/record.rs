//! The files of a plan, version 1. `docs/formats.md` describes them.

use std::ops::Range;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{StoreError, file};
use crate::Checkpoint;
use crate::solver::Fingerprint;

const FORMAT: &str = "quadrille-plan";
const VERSION: u32 = 1;

/// Parts that were made together: by the first split, or by splitting one part again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Batch {
    /// A fingerprint of the parts, which every file about one of them repeats.
    pub id: String,
    pub parts: Range<usize>,
    /// The part whose place they take, and the id of its batch.
    pub replaces: Option<(usize, String)>,
}

/// One part at its start, on its way, or finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct State {
    pub batch: String,
    pub part: usize,
    pub checkpoint: Checkpoint,
}

/// What every file of a plan is wrapped in. The checksum is of the content's text.
#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    version: u32,
    content: Box<RawValue>,
    checksum: String,
}

pub(super) fn fingerprint<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut print = Fingerprint::EMPTY;
    texts
        .into_iter()
        .for_each(|text| print.add_bytes(text.as_bytes()));
    print.to_string()
}

pub(super) fn seal(content: &impl Serialize) -> String {
    let content =
        RawValue::from_string(file::to_json(content)).expect("it was just written as JSON");
    file::to_json(&Envelope {
        format: FORMAT.into(),
        version: VERSION,
        checksum: fingerprint([content.get()]),
        content,
    })
}

/// The content of a sealed file, or `None` if there is no file.
pub(super) fn open<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, StoreError> {
    let Some(Envelope {
        format,
        version,
        content,
        checksum,
    }) = file::load(path)?
    else {
        return Ok(None);
    };
    let content = if format != FORMAT {
        Err("not a file of a plan".to_owned())
    } else if version != VERSION {
        Err(format!(
            "it is of version {version}; this release reads version {VERSION}"
        ))
    } else if checksum != fingerprint([content.get()]) {
        Err("damaged: its contents do not match its checksum".to_owned())
    } else {
        serde_json::from_str(content.get())
            .map_err(|error| format!("not the file that belongs here: {error}"))
    };
    content.map_err(|message| StoreError::new(path, message))
}
