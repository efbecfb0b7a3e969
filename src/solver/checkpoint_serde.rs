//! The stored form of a checkpoint, version 1. `docs/formats.md` describes it.
//!
//! It holds whole numbers and strings only, so that it survives any serde format exactly and its
//! checksum can cover the values and not their spelling.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::Checkpoint;
use super::fingerprint::Fingerprint;
use crate::count::Count;
use crate::model::Choice;
use crate::model::Solution;
use crate::runtime::{Cube, Cubes, Portion};
use crate::search::Question;
use crate::strategy::Position;

const FORMAT: &str = "quadrille-checkpoint";
const VERSION: u32 = 1;

/// Shares are stored as multiples of 2⁻⁵², which every reader of JSON holds exactly.
const SHARE_UNIT: f64 = (1u64 << 52) as f64;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: String,
    #[serde(deserialize_with = "known_version")]
    version: u32,
    model: String,
    question: String,
    /// How many cheapest solutions are wanted, or 0 for other questions.
    top: u64,
    assumptions: Vec<i32>,
    found: Count,
    held: Vec<Solution>,
    /// Each: the choices kept from the cube before, the choices added, the share of the work, and
    /// how many times its solutions count.
    cubes: Vec<(u64, SmallVec<[i32; 4]>, u64, Count)>,
    checksum: String,
}

/// Checked as soon as it is read, so that a later version is named as such and not by its first
/// unknown field.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(serde::de::Error::custom(format!(
            "it is of version {other}; this release reads version {VERSION}"
        ))),
    }
}

/// Taking option `o` is `o`, and skipping it is `-1 - o`.
fn encode(choice: Choice) -> i32 {
    if choice.is_skip() {
        !(choice.option() as i32)
    } else {
        choice.option() as i32
    }
}

fn decode(number: i32) -> Choice {
    if number < 0 {
        Choice::skip(!number as u32)
    } else {
        Choice::take(number as u32)
    }
}

impl Stored {
    fn new(checkpoint: &Checkpoint) -> Stored {
        let (question, top) = match checkpoint.question {
            Question::Count => ("count", 0),
            Question::Visit | Question::Find => ("list", 0),
            Question::Minimize(top) => ("minimize", top as u64),
        };
        let store = |cube: Cube| {
            (
                cube.kept as u64,
                cube.added.into_iter().map(encode).collect(),
                (cube.portion.share * SHARE_UNIT).round() as u64,
                cube.portion.times.into(),
            )
        };
        let mut stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            model: checkpoint.model.to_string(),
            question: question.into(),
            top,
            assumptions: checkpoint.assumptions.iter().copied().map(encode).collect(),
            found: checkpoint.position.found.clone(),
            held: checkpoint.position.held.clone(),
            cubes: checkpoint.position.cubes.iter().map(store).collect(),
            checksum: String::new(),
        };
        stored.checksum = stored.sum();
        stored
    }

    fn sum(&self) -> String {
        fn add_list(print: &mut Fingerprint, numbers: impl ExactSizeIterator<Item = u32>) {
            print.add(numbers.len() as u64);
            numbers.for_each(|number| print.add(number.into()));
        }
        let mut print = Fingerprint::EMPTY;
        for text in [&self.model, &self.question, &self.found.to_string()] {
            add_list(&mut print, text.bytes().map(u32::from));
        }
        print.add(self.top);
        add_list(
            &mut print,
            self.assumptions.iter().map(|&number| number as u32),
        );
        print.add(self.held.len() as u64);
        self.held
            .iter()
            .for_each(|solution| add_list(&mut print, solution.iter().map(|option| option.0)));
        for (kept, added, share, times) in &self.cubes {
            print.add(*kept);
            add_list(&mut print, added.iter().map(|&number| number as u32));
            print.add(*share);
            add_list(&mut print, times.to_string().bytes().map(u32::from));
        }
        print.to_string()
    }

    fn into_checkpoint(self) -> Result<Checkpoint, &'static str> {
        const DAMAGED: &str = "it is damaged: its contents do not match its checksum";
        if self.format != FORMAT {
            return Err("it is not a checkpoint");
        }
        if self.checksum != self.sum() {
            return Err(DAMAGED);
        }
        let question = match self.question.as_str() {
            "count" => Question::Count,
            "list" => Question::Visit,
            "minimize" => Question::Minimize(self.top.try_into().unwrap_or(usize::MAX)),
            _ => return Err(DAMAGED),
        };
        let mut cubes = Cubes::default();
        let mut length = 0;
        for (kept, added, share, times) in self.cubes {
            let kept = usize::try_from(kept)
                .ok()
                .filter(|&kept| kept <= length)
                .ok_or(DAMAGED)?;
            length = kept + added.len();
            cubes.extend([Cube {
                kept,
                added: added.into_iter().map(decode).collect(),
                portion: Portion {
                    share: share as f64 / SHARE_UNIT,
                    times: times.to_u64().ok_or(DAMAGED)?,
                },
            }]);
        }
        Ok(Checkpoint {
            model: Fingerprint(u128::from_str_radix(&self.model, 16).map_err(|_| DAMAGED)?),
            question,
            assumptions: self.assumptions.into_iter().map(decode).collect(),
            position: Position {
                found: self.found,
                held: self.held,
                cubes,
            },
        })
    }
}

impl Serialize for Checkpoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::new(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Checkpoint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Checkpoint, D::Error> {
        Stored::deserialize(deserializer)?
            .into_checkpoint()
            .map_err(serde::de::Error::custom)
    }
}
