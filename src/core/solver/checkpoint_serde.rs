//! The stored form of a checkpoint, which `docs/formats.md` describes. Version 2 is version 1 with
//! an origin at its end. Version 3 has an origin or none, and then a tuning. The lowest that will do
//! is written.
//!
//! It holds whole numbers and strings only, so that it survives any serde format exactly and its
//! checksum can cover the values and not their spelling.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use quadrille_base::{Choice, Count, Cube, Cubes, Fingerprint, Portion, Question, Solution};
use quadrille_methods::schedule::{Origin, Position};
use quadrille_search::{BranchOrder, TuningSummary};
use serde_core::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Checkpoint;
use super::record::record;

const FORMAT: &str = "quadrille-checkpoint";
const DAMAGED: &str = "it is damaged: its contents do not match its checksum";

/// Shares are stored as multiples of 2⁻⁵², which every reader of JSON holds exactly.
const SHARE_UNIT: f64 = (1u64 << 52) as f64;

record!("a checkpoint", struct Stored {
    format: String,
    version: Version,
    model: String,
    question: String,
    /// How many cheapest solutions are wanted, or 0 for other questions.
    top: u64,
    assumptions: Vec<i32>,
    found: Count,
    held: Vec<Solution>,
    cubes: Vec<StoredCube>,
    checksum: String,
    origin: Option<StoredOrigin> where version.0 >= 2,
    lessons: Option<StoredTuning> where version.0 >= 3,
});

/// The choices kept from the cube before, the choices added, the share of the work, and how many
/// times its solutions count.
type StoredCube = (u64, Vec<i32>, u64, Count);

record!(
    "the origin of a count",
    struct StoredOrigin {
        found: Count,
        cubes: Vec<StoredCube>,
        leading: bool,
        /// In Base64.
        progress: String,
    }
);

record!(
    "the tuning of a search",
    struct StoredTuning {
        bands: Vec<[u32; 3]>,
        rates: Vec<u32>,
        /// The branch order.
        emphasis: Option<i64>,
    }
);

impl StoredTuning {
    fn new(summary: &TuningSummary) -> StoredTuning {
        StoredTuning {
            bands: summary.bands.clone(),
            rates: summary.rates.clone(),
            emphasis: summary.order.map(|order| match order {
                BranchOrder::Usual => 0,
                BranchOrder::First(most) => most.into(),
                BranchOrder::Last => -1,
            }),
        }
    }

    fn into_summary(self) -> TuningSummary {
        TuningSummary {
            bands: self.bands,
            rates: self.rates,
            order: self.emphasis.map(|number| match u32::try_from(number) {
                Ok(0) => BranchOrder::Usual,
                Ok(most) => BranchOrder::First(most),
                Err(_) => BranchOrder::Last,
            }),
        }
    }
}

/// It is checked as soon as it is read, so that a later version is named as such and not by its
/// first unknown field.
#[derive(PartialEq)]
struct Version(u32);

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Version, D::Error> {
        match u32::deserialize(deserializer)? {
            version @ 1..=3 => Ok(Version(version)),
            version => Err(de::Error::custom(format!(
                "it is of version {version}; this release reads versions 1 to 3"
            ))),
        }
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

fn store_cubes(cubes: &Cubes) -> Vec<StoredCube> {
    let store = |cube: Cube| {
        let share = (cube.portion.share * SHARE_UNIT).round() as u64;
        (
            cube.kept as u64,
            cube.added.into_iter().map(encode).collect(),
            share,
            cube.portion.times.into(),
        )
    };
    cubes.iter().map(store).collect()
}

fn load_cubes(stored: Vec<StoredCube>) -> Option<Cubes> {
    let mut cubes = Cubes::default();
    let mut length = 0;
    for (kept, added, share, times) in stored {
        let kept = usize::try_from(kept).ok().filter(|&kept| kept <= length)?;
        length = kept + added.len();
        let portion = Portion {
            share: share as f64 / SHARE_UNIT,
            times: times.to_u64()?,
        };
        cubes.extend([Cube {
            kept,
            added: added.into_iter().map(decode).collect(),
            portion,
        }]);
    }
    Some(cubes)
}

fn add_list(print: &mut Fingerprint, numbers: impl ExactSizeIterator<Item = u32>) {
    print.add(numbers.len() as u64);
    numbers.for_each(|number| print.add(number.into()));
}

fn add_text(print: &mut Fingerprint, text: &str) {
    add_list(print, text.bytes().map(u32::from));
}

fn add_cubes(print: &mut Fingerprint, cubes: &[StoredCube]) {
    for (kept, added, share, times) in cubes {
        print.add(*kept);
        add_list(print, added.iter().map(|&number| number as u32));
        print.add(*share);
        add_text(print, &times.to_string());
    }
}

impl StoredOrigin {
    fn new(origin: &Origin) -> StoredOrigin {
        StoredOrigin {
            found: origin.found.clone(),
            cubes: store_cubes(&origin.cubes),
            leading: origin.is_leading,
            progress: BASE64_STANDARD.encode(&*origin.progress),
        }
    }

    fn into_origin(self) -> Option<Origin> {
        Some(Origin {
            found: self.found,
            cubes: load_cubes(self.cubes)?,
            progress: Arc::new(BASE64_STANDARD.decode(self.progress).ok()?),
            is_leading: self.leading,
        })
    }
}

impl Stored {
    fn new(checkpoint: &Checkpoint) -> Stored {
        let position = &checkpoint.position;
        let (question, top) = match checkpoint.question {
            Question::Count | Question::Compile { .. } => ("count", 0),
            Question::Visit | Question::Find => ("list", 0),
            Question::Minimize(top) => ("minimize", top as u64),
        };
        let mut stored = Stored {
            format: FORMAT.into(),
            version: Version(0),
            model: checkpoint.model.to_string(),
            question: question.into(),
            top,
            assumptions: checkpoint.assumptions.iter().copied().map(encode).collect(),
            found: position.found.clone(),
            held: position.held.clone(),
            cubes: store_cubes(&position.cubes),
            checksum: String::new(),
            origin: position.origin.as_deref().map(StoredOrigin::new),
            lessons: position.tuning.as_deref().map(StoredTuning::new),
        };
        stored.version = stored.lowest_version();
        stored.checksum = stored.sum();
        stored
    }

    fn lowest_version(&self) -> Version {
        Version(match (&self.origin, &self.lessons) {
            (None, None) => 1,
            (Some(_), None) => 2,
            (_, Some(_)) => 3,
        })
    }

    fn sum(&self) -> String {
        let mut print = Fingerprint::EMPTY;
        for text in [&self.model, &self.question, &self.found.to_string()] {
            add_text(&mut print, text);
        }
        print.add(self.top);
        add_list(
            &mut print,
            self.assumptions.iter().map(|&number| number as u32),
        );
        print.add(self.held.len() as u64);
        for solution in &self.held {
            add_list(&mut print, solution.iter().map(|option| option.0));
        }
        add_cubes(&mut print, &self.cubes);
        if let Some(origin) = &self.origin {
            add_text(&mut print, &origin.found.to_string());
            print.add(origin.cubes.len() as u64);
            add_cubes(&mut print, &origin.cubes);
            print.add(origin.leading.into());
            print.add_bytes(origin.progress.as_bytes());
        }
        if let Some(lessons) = &self.lessons {
            add_list(&mut print, lessons.bands.as_flattened().iter().copied());
            add_list(&mut print, lessons.rates.iter().copied());
            lessons
                .emphasis
                .iter()
                .for_each(|&number| print.add(number as u64));
        }
        print.to_string()
    }

    fn into_checkpoint(self) -> Result<Checkpoint, &'static str> {
        if self.format != FORMAT {
            return Err("it is not a checkpoint");
        }
        if self.version != self.lowest_version() {
            return Err("it is damaged: its fields are not those of its version");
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
        let position = Position {
            found: self.found,
            held: self.held,
            cubes: load_cubes(self.cubes).ok_or(DAMAGED)?,
            origin: self
                .origin
                .map(|origin| origin.into_origin().map(Box::new).ok_or(DAMAGED))
                .transpose()?,
            tuning: self.lessons.map(|lessons| Arc::new(lessons.into_summary())),
        };
        Ok(Checkpoint {
            model: Fingerprint(u128::from_str_radix(&self.model, 16).map_err(|_| DAMAGED)?),
            question,
            assumptions: self.assumptions.into_iter().map(decode).collect(),
            position,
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
        let stored = Stored::deserialize(deserializer)?;
        stored.into_checkpoint().map_err(de::Error::custom)
    }
}
