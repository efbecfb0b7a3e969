//! The parts that one split made, as a folder that never changes.
//!
//! A few parts have a file each. Many are *packed* as the lines of one file, with an index, since
//! each file costs a wait for the disk.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use quadrille_base::Fingerprint;
use quadrille_core::Checkpoint;
use serde::{Deserialize, Serialize};

use super::error::StoreError;
use super::file;
use super::record::{self, FIRST_VERSION};

/// The most parts that one split may make. A later release may raise it.
pub const MAX_PARTS: usize = 100_000;

/// The most parts that get a file each: files to read by eye, against waits for the disk.
const MOST_UNPACKED: usize = 100;

/// The version of a packed batch's header.
const PACKED_VERSION: u32 = 2;

pub(super) const HEADER: &str = "batch.json";
const PACK: &str = "parts.jsonl";
const INDEX: &str = "index.txt";

/// The digits of a line of the index.
const OFFSET_DIGITS: usize = 15;

/// A file that is yet to be written: its name and its contents.
pub(super) type NewFile = (String, Vec<u8>);

/// Parts that were made together: by the first split, or by splitting one part again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Batch {
    /// A fingerprint of the parts, which every record about one of them repeats.
    pub id: String,
    pub parts: Range<usize>,
    /// The part whose place they take, and the id of its batch.
    pub replaces: Option<(usize, String)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    packed: bool,
}

/// One part at its start, on its way, or finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct State<C = Checkpoint> {
    pub batch: String,
    pub part: usize,
    pub checkpoint: C,
}

pub(super) fn folder_name(first_part: usize) -> String {
    format!("parts-{first_part}")
}

impl Batch {
    /// A batch of parts that are numbered from `first`, and the files of its folder.
    pub fn new(
        first: usize,
        parts: Vec<Checkpoint>,
        replaces: Option<(usize, String)>,
    ) -> (Batch, Vec<NewFile>) {
        let numbers = first..first + parts.len();
        let texts = Vec::from_iter(parts.into_iter().map(|part| record::to_raw(&part)));
        let mut id = Fingerprint::EMPTY;
        id.add_bytes(file::to_json(&(&numbers, &replaces)).as_bytes());
        for text in &texts {
            id.add_bytes(text.get().as_bytes());
        }
        let batch = Batch {
            id: id.to_string(),
            packed: numbers.len() > MOST_UNPACKED,
            parts: numbers.clone(),
            replaces,
        };
        let sealed = |(part, text)| batch.seal_state(part, text).into_bytes();
        let records = numbers.clone().zip(texts).map(sealed);
        let (version, mut files) = if batch.packed {
            (PACKED_VERSION, pack(records))
        } else {
            let names = numbers.map(|part| format!("{part}.json"));
            (FIRST_VERSION, names.zip(records).collect())
        };
        files.push((HEADER.into(), record::seal(version, &batch).into_bytes()));
        (batch, files)
    }

    /// The record that says where one of its parts stands.
    pub fn seal_state(&self, part: usize, checkpoint: impl Serialize) -> String {
        let state = State {
            batch: self.id.clone(),
            part,
            checkpoint,
        };
        record::seal(FIRST_VERSION, &state)
    }

    /// Reads the start of one of its parts, and says which file that was in.
    pub fn start(&self, plan: &Path, part: usize) -> Result<(State, PathBuf), StoreError> {
        let folder = plan.join(folder_name(self.parts.start));
        if !self.packed {
            let path = folder.join(format!("{part}.json"));
            let missing = || StoreError::new(&path, "the file is missing");
            return Ok((record::open(&path)?.ok_or_else(missing)?, path));
        }
        let offset = read_offset(&folder.join(INDEX), part - self.parts.start)?;
        let path = folder.join(PACK);
        let line = line_at(&path, offset).map_err(StoreError::io(&path))?;
        Ok((record::parse(&path, &line)?, path))
    }
}

fn pack(records: impl Iterator<Item = Vec<u8>>) -> Vec<NewFile> {
    let mut lines = Vec::new();
    let mut index = Vec::new();
    for record in records {
        index.extend(format!("{:0OFFSET_DIGITS$}\n", lines.len()).bytes());
        lines.extend(record);
    }
    vec![(PACK.into(), lines), (INDEX.into(), index)]
}

/// The index needs no checksum: a wrong offset leads to no record, or to that of another part.
fn read_offset(index: &Path, position: usize) -> Result<u64, StoreError> {
    let place = position * (OFFSET_DIGITS + 1);
    let line = line_at(index, place as u64).map_err(StoreError::io(index))?;
    let offset = String::from_utf8_lossy(&line).trim_end().parse();
    offset.map_err(|error| file::damaged(index, error))
}

fn line_at(path: &Path, offset: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    let mut line = Vec::new();
    BufReader::new(file).read_until(b'\n', &mut line)?;
    Ok(line)
}
