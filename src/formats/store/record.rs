//! The envelope around each record of a plan, which gives it a version and a checksum.
//! `docs/formats.md` describes it.

use std::path::Path;

use quadrille_base::Fingerprint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::error::StoreError;
use super::file;

const FORMAT: &str = "quadrille-plan";

/// A record has the lowest version that can express it, so that more releases can read it.
pub(super) const FIRST_VERSION: u32 = 1;
pub(super) const LATEST_VERSION: u32 = 2;

/// The checksum is of the content's text.
#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    version: u32,
    content: Box<RawValue>,
    checksum: String,
}

impl Envelope {
    fn content<T: DeserializeOwned>(self, path: &Path) -> Result<T, StoreError> {
        let version = self.version;
        let fault = if self.format != FORMAT {
            "not a file of a plan".to_owned()
        } else if !(FIRST_VERSION..=LATEST_VERSION).contains(&version) {
            format!("it is of version {version}; this release reads up to version {LATEST_VERSION}")
        } else if self.checksum != checksum(self.content.get()) {
            "damaged: its contents do not match its checksum".to_owned()
        } else {
            match serde_json::from_str(self.content.get()) {
                Ok(content) => return Ok(content),
                Err(error) => format!("not the file that belongs here: {error}"),
            }
        };
        Err(StoreError::new(path, fault))
    }
}

pub(super) fn checksum(text: &str) -> String {
    let mut print = Fingerprint::EMPTY;
    print.add_bytes(text.as_bytes());
    print.to_string()
}

pub(super) fn to_raw(content: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(content).expect("records hold only numbers, strings and lists")
}

/// A record, as one line.
pub(super) fn seal(version: u32, content: &impl Serialize) -> String {
    let content = to_raw(content);
    file::to_json(&Envelope {
        format: FORMAT.into(),
        version,
        checksum: checksum(content.get()),
        content,
    })
}

/// The content of a file that is one record, or `None` if there is no file.
pub(super) fn open<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, StoreError> {
    let envelope = file::load::<Envelope>(path)?;
    envelope.map(|envelope| envelope.content(path)).transpose()
}

/// The content of a record that is a line of the file at `path`.
pub(super) fn parse<T: DeserializeOwned>(path: &Path, line: &[u8]) -> Result<T, StoreError> {
    let envelope = serde_json::from_slice::<Envelope>(line);
    envelope
        .map_err(|error| file::damaged(path, error))?
        .content(path)
}
