//! Damaged files give an error or a right answer, and never a panic.

use proptest::prelude::*;
use quadrille::format::{Format, Reader, Target};
use quadrille::puzzles::sudoku::{self, Sudoku};
use quadrille::puzzles::tiling::TilingBuilder;
use quadrille::{Checkpoint, Model};

use crate::{as_saved, formats, orlib, read, seeded, sudoku_files, sudoku_variant_files, tiling};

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
        "a 4:6|t | x\n2|t x:r |1\na 3|t\n12|t\n",
        include_str!("../fixtures/model-v2.json"),
        include_str!("../fixtures/variables-v2.json"),
        orlib::PARTITIONING,
        orlib::COVERING,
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

fn check_model_readers(bytes: &[u8]) {
    let formats = [
        Format::Dlx,
        Format::Json,
        Format::Matrix,
        Format::Sets,
        Format::Spp,
        Format::Scp,
        Format::Rail,
    ];
    let forced = formats.map(|format| Reader::new().format(format));
    for reader in forced.into_iter().chain([Reader::new()]) {
        let Ok(file) = reader.read(bytes) else {
            continue;
        };
        check_first(file.model());
        let copy = read(file.export(Target::Json).unwrap());
        assert_eq!(copy.model().count(), file.model().count());
    }
}

fn check_sudoku_reader(bytes: &[u8]) {
    for record in sudoku::Reader::new(bytes) {
        match record {
            Err(error) => assert!(error.line().is_some()),
            Ok(record) => {
                let puzzle = record.puzzle();
                if let Some(solution) = Sudoku::new(puzzle.side()).unwrap().solve(puzzle) {
                    let mut pairs = solution.cells().iter().zip(puzzle.cells());
                    assert!(pairs.all(|(digit, clue)| [0, *digit].contains(clue)));
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn model_readers_survive(bytes in damaged(model_files())) {
        check_model_readers(&bytes);
    }

    #[test]
    fn the_npy_reader_survives(seed: u64) {
        let whole = formats::npy(1, "<i2", "True", "(2, 2)", &[1, 0, 0, 0, 0, 0, 1, 0]);
        check_model_readers(&damage(whole, &mut fastrand::Rng::with_seed(seed)));
    }

    #[test]
    fn the_sudoku_reader_survives(bytes in damaged(sudoku_files::forms())) {
        check_sudoku_reader(&bytes);
    }

    #[test]
    fn the_variant_reader_survives(bytes in damaged(vec![sudoku_variant_files::FILE.into()])) {
        for record in sudoku::Reader::new(&bytes[..]).take(2) {
            match record.as_ref().map(sudoku::Record::rules) {
                Ok(Some(rules)) if rules.side() < 9 => assert!(rules.clone().build().is_ok()),
                Ok(_) => {}
                Err(error) => assert!(error.line().is_some()),
            }
        }
    }

    #[test]
    fn the_tiling_reader_survives(bytes in damaged(tiling::FILES.map(Into::into).into())) {
        if let Ok(tiling) = TilingBuilder::read(&bytes[..]).and_then(TilingBuilder::build) {
            check_first(tiling.model());
        }
    }

    #[test]
    fn a_damaged_checkpoint_is_refused_or_unchanged(seed: u64) {
        let text = include_str!("../fixtures/count-v1.json");
        let bytes = damage(text.into(), &mut fastrand::Rng::with_seed(seed));
        if let Ok(loaded) = serde_json::from_slice::<Checkpoint>(&bytes) {
            prop_assert_eq!(loaded, serde_json::from_str(text).unwrap());
        }
    }
}
