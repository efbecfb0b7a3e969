//! Damaged files give an error or a right answer, and never a panic.

use proptest::prelude::*;
use quadrille::format::{Format, Reader, Target};
use quadrille::puzzles::sudoku::{self, Sudoku};
use quadrille::puzzles::tiling::TilingBuilder;
use quadrille::{Checkpoint, Model};

use crate::{as_saved, formats, read, seeded, sudoku_files, tiling};

/// A few bytes changed, added, dropped or repeated, or the end cut off.
fn damage(mut bytes: Vec<u8>, random: &mut fastrand::Rng) -> Vec<u8> {
    const SCRAPS: [&str; 20] = [
        "|",
        ":",
        ",",
        ";",
        "\"",
        "\n",
        "\t",
        " ",
        "-",
        ".",
        "0",
        "1",
        "9",
        "é",
        "│",
        "[",
        "{",
        "\0",
        "#",
        "99999999999999999999",
    ];
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes
            .len()
            .min(start + [0, 1, 1, 20, 9999][random.usize(..5)]);
        let new = match random.u8(..5) {
            0 => vec![],
            1 => vec![random.u8(..)],
            2 => bytes[start..end].repeat(2),
            _ => SCRAPS[random.usize(..SCRAPS.len())].into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

fn damaged(samples: Vec<String>) -> impl Strategy<Value = Vec<u8>> {
    (prop::sample::select(samples), any::<u64>()).prop_map(|(sample, seed)| {
        let mut random = fastrand::Rng::with_seed(seed);
        damage(random.choice(as_saved(&sample)).unwrap(), &mut random)
    })
}

fn model_files() -> Vec<String> {
    let rich = [
        "a 1:2|b | x y\na x:red |3\nb x:red y\na b |-2\n",
        include_str!("../fixtures/model-v1.json"),
        include_str!("../fixtures/variables-v1.json"),
    ];
    formats::SAMPLES
        .into_iter()
        .chain(rich)
        .map(str::to_owned)
        .collect()
}

fn check_first<L>(model: &Model<L>) {
    if let Ok(Some(solution)) = model.solver().node_limit(1000).first() {
        model.verify(&solution).unwrap();
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn model_readers_survive(bytes in damaged(model_files())) {
        let forced = [Format::Dlx, Format::Json, Format::Matrix].map(|format| Reader::new().format(format));
        for file in forced.iter().chain([&Reader::new()]).filter_map(|reader| reader.read(&bytes[..]).ok()) {
            check_first(file.model());
            prop_assert_eq!(read(file.export(Target::Json).unwrap()).model().count(), file.model().count());
        }
    }

    #[test]
    fn the_sudoku_reader_survives(bytes in damaged(sudoku_files::forms())) {
        for record in sudoku::Reader::new(&bytes[..]) {
            match record {
                Err(error) => prop_assert!(error.line().is_some()),
                Ok(record) => {
                    let solution = Sudoku::new(record.puzzle().side()).unwrap().solve(record.puzzle());
                    let mut pairs = solution.iter().flat_map(|solution| solution.cells().iter().zip(record.puzzle().cells()));
                    prop_assert!(pairs.all(|(digit, clue)| [0, *digit].contains(clue)));
                }
            }
        }
    }

    #[test]
    fn the_tiling_reader_survives(bytes in damaged(vec![tiling::FILE.into()])) {
        if let Ok(tiling) = TilingBuilder::read(&bytes[..]).and_then(TilingBuilder::build) {
            check_first(tiling.model());
        }
    }

    #[test]
    fn a_damaged_checkpoint_is_refused_or_unchanged(seed: u64) {
        let text = include_str!("../fixtures/count-v1.json");
        if let Ok(loaded) = serde_json::from_slice::<Checkpoint>(&damage(text.into(), &mut fastrand::Rng::with_seed(seed))) {
            prop_assert_eq!(loaded, serde_json::from_str(text).unwrap());
        }
    }
}
