//! The library through its public API.

mod bounds;
mod burrtools;
mod colors;
mod damage;
mod distinct;
mod exports;
mod expressions;
mod extremes;
mod formats;
mod graphs;
mod integers;
mod keys;
mod limits;
mod lp;
mod model;
mod nonograms;
mod orlib;
mod plans;
mod rule_files;
mod sequences;
mod solver;
mod store;
mod sudoku;
mod sudoku_files;
mod sudoku_markings;
mod sudoku_programs;
mod sudoku_variant_files;
mod sudoku_variants;
mod sums;
mod sweeping;
mod tiling;
mod variables;
mod weights;

use proptest::test_runner::{Config, RngSeed};
use quadrille::Model;
use quadrille::format::{ModelFile, Reader};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn beacons(n: usize) -> Model<(usize, usize)> {
    beacons_with_costs(n, || 0)
}

fn beacons_with_costs(n: usize, mut cost: impl FnMut() -> i64) -> Model<(usize, usize)> {
    let mut builder = Model::builder();
    let lines = builder.primaries(2 * n);
    let diagonals = builder.secondaries(4 * n);
    for (r, c) in (0..n * n).map(|pad| (pad / n, pad % n)) {
        builder.option_with_cost(
            (r, c),
            [
                lines[r],
                lines[n + c],
                diagonals[r + c],
                diagonals[3 * n + r - c],
            ],
            cost(),
        );
    }
    builder.build().unwrap()
}

fn read(text: impl AsRef<[u8]>) -> ModelFile {
    Reader::new().read(text.as_ref()).unwrap()
}

/// A text as different tools save it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{crlf}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let plain = [
        text.into(),
        format!("\u{feff}{text}"),
        text.replace('\n', "\r"),
        text.trim_end_matches('\n').into(),
    ];
    let spaced = [
        format!("\n\n{text}\n\n"),
        text.replace('\n', "\n\n"),
        text.replacen('\n', "\n \n", 2),
        crlf.clone(),
    ];
    plain
        .into_iter()
        .chain(spaced)
        .map(String::into_bytes)
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        .collect()
}
