//! Puzzles that released programs can build keep their models, so that stored checkpoints and
//! option numbers stay good.

use quadrille::puzzles::tiling::Tiling;
use quadrille::{Checkpoint, Error, Solver};
use yafnv::Fnv;

use super::from_file;

const PUZZLES: [&str; 18] = [
    "board 6x10/pieces pentominoes",
    "board 10x6/pieces pentominoes/flip off",
    "board 8x8/pieces pentominoes",
    "board 3x4x5/pieces pentominoes",
    "board 3x3x3/pieces soma",
    "board 3x3x3/pieces soma/flip on",
    "board 3x9/pieces soma 0..2",
    "board 2x3x2/pieces soma 0..1/rotate off/flip on",
    "board 4x4/pieces dominoes",
    "board 5x4/pieces tetrominoes any/flip off",
    "board 4x6/pieces tetrominoes 0..2/pieces dominoes 2../rotate off",
    "board 4x4/pieces tetrominoes any/rotate off/flip off",
    "board/###?/#.#/###/piece corner 1..2/##/#/pieces dominoes any/flip off",
    "board/?????/?????/?????/?????/?????/pieces tetrominoes",
    "board/..????/..?##?/..?##?/..????/pieces tetrominoes 0..1/pieces dominoes 1",
    "board/##/##/layer/?#/##/layer/??/.?/pieces soma 0..1",
    "board/#?#/pieces pentominoes",
    "board/ ##/####/####/ ##/piece far 2/#.#/piece a 1/##/piece b 1/##/piece o any/#",
];

fn start_of(solver: Solver<'_>) -> Option<Checkpoint> {
    match solver.node_limit(0).count() {
        Err(Error::Stopped(stopped)) => stopped.checkpoint().cloned(),
        _ => None,
    }
}

/// The number of options, the fingerprint, and a hash of the names, the labels and the placements
/// that a listing of distinct tilings skips.
fn record(tiling: &Tiling) -> String {
    let model = tiling.model();
    let start = start_of(tiling.distinct_solver()).unwrap();
    let mut text = format!("{:?}", start.forbidden());
    text.extend(model.items().filter_map(|item| model.name(item)));
    for placement in model.options().map(|option| model.label(option)) {
        let cells = placement.cells().iter();
        let points = Vec::from_iter(cells.map(|&cell| tiling.board().cell(cell)));
        text += tiling.pieces()[placement.piece()].name();
        text += &format!("{:?}{points:?}", placement.cells());
    }
    let hash = u64::OFFSET_BASIS.fnv1a(text.bytes());
    let stored = serde_json::to_value(start).unwrap();
    let fingerprint = stored["model"].as_str().unwrap();
    format!("{} {fingerprint} {hash:016x}\n", model.options().len())
}

#[test]
fn released_puzzles_keep_their_options_and_fingerprints() {
    let records = String::from_iter(PUZZLES.map(|puzzle| record(&from_file(puzzle))));
    assert_eq!(records, include_str!("../../fixtures/tilings.txt"));
}

#[test]
fn filled_models_keep_their_fingerprints_on_every_lattice() {
    for (puzzle, fingerprint) in [
        (
            "grid triangle/board 4x9/pieces hexiamonds",
            "9b59d507dcb5cfddffbd6999d4f6b61a",
        ),
        (
            "grid hex/board 4x7/wrap cylinder/pieces tetrahexes",
            "ca4a68b673348548335f50bf2b74a2ed",
        ),
        (
            "board 2x4x4/wrap torus/pieces tetracubes",
            "ef7ab28355b56f148c19b8f3153e193f",
        ),
        (
            "board/???/#??/###/pieces trominoes/pieces dominoes 1/place D r2c0 r2c1",
            "b11d23961c4720809dbab5e8f91fe4ea",
        ),
    ] {
        let start = start_of(from_file(puzzle).filled_model().solver());
        assert_eq!(serde_json::to_value(start).unwrap()["model"], fingerprint);
    }
}
