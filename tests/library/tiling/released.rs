//! Puzzles that released programs can build keep their option numbers, and the checkpoints that
//! were stored for them are resumed.

use quadrille::puzzles::sudoku::{Grid, Sudoku};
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

/// The checkpoints that a release stored under this name.
fn stored(name: &str) -> impl Iterator<Item = Checkpoint> {
    let lines = include_str!("../../fixtures/kit-checkpoints.tsv").lines();
    let texts = lines.filter_map(move |line| line.strip_prefix(name)?.strip_prefix('\t'));
    texts.map(|text| serde_json::from_str(text).unwrap())
}

fn start_of(solver: Solver<'_>) -> Option<Checkpoint> {
    match solver.node_limit(0).count() {
        Err(Error::Stopped(stopped)) => stopped.checkpoint().cloned(),
        _ => None,
    }
}

/// The number of options, the fingerprint, and a hash of the names, the labels and the placements
/// that a listing of distinct tilings skips.
fn record(puzzle: &str) -> String {
    let tiling = from_file(puzzle);
    let model = tiling.model();
    let start = start_of(stored(puzzle).fold(tiling.distinct_solver(), Solver::resume)).unwrap();
    let mut text = format!("{:?}", start.forbidden());
    let names = model.items().filter_map(|item| model.name(item));
    text.extend(names.filter(|&name| name != "empty"));
    let options = Vec::from_iter(model.options());
    for placement in tiling.placements(&options) {
        let cells = placement.cells().iter();
        let points = Vec::from_iter(cells.map(|&cell| tiling.board().cell(cell)));
        text += tiling.pieces()[placement.piece()].name();
        text += &format!("{:?}{points:?}", placement.cells());
    }
    let hash = u64::OFFSET_BASIS.fnv1a(text.bytes());
    let stored = serde_json::to_value(start).unwrap();
    let fingerprint = stored["model"].as_str().unwrap();
    format!(
        "{} {fingerprint} {hash:016x}\n",
        tiling.placements(&options).count()
    )
}

#[test]
fn released_puzzles_keep_their_options_and_fingerprints() {
    let records = String::from_iter(PUZZLES.map(record));
    assert_eq!(records, include_str!("../../fixtures/tilings.txt"));
}

#[test]
fn models_keep_their_fingerprints_on_every_lattice() {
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
        let start = start_of(from_file(puzzle).model().solver());
        assert_eq!(serde_json::to_value(start).unwrap()["model"], fingerprint);
    }
}

#[test]
fn checkpoints_of_a_model_without_gaps_are_resumed() {
    let tiling =
        from_file("board/?##?/####/####/?##?/pieces dominoes cost 3/piece o 0..2 cost 1/#");
    let resumed = |name| tiling.model().solver().resume(stored(name).next().unwrap());
    assert_eq!(*stored("count").next().unwrap().found(), 102);
    assert_eq!(resumed("count").count().unwrap(), 2328);
    let again = start_of(resumed("count")).unwrap();
    let counted = tiling.count_with(|solver| solver.resume(again.clone()).count());
    assert_eq!(counted.unwrap(), 2328);
    assert_eq!(resumed("minimize").minimize().unwrap().unwrap().cost(), 17);

    let rest = tiling
        .distinct_solver()
        .resume(stored("list").next().unwrap());
    let rest = rest
        .solutions()
        .filter(|one| tiling.is_representative(one.as_ref().unwrap()));
    assert_eq!(5 + rest.count(), 329);

    let other = from_file("board/?##?/####/####/?##?/pieces dominoes");
    let mixed = other.model().solver().resume(again).count();
    assert!(matches!(mixed, Err(Error::WrongCheckpoint(_))));
}

#[test]
fn a_count_that_was_made_of_several_searches_is_resumed() {
    let tiling = from_file("board 2x4/pieces tetrominoes 0..2/pieces dominoes 1/piece o 2/#");
    let mut resumed = 0;
    let count = tiling.count_with(|mut solver| {
        let mut outcome = Ok(quadrille::Count::ZERO);
        for checkpoint in stored("anchor") {
            solver = solver.resume(checkpoint);
            outcome = solver.count();
            if outcome.is_ok() {
                resumed += 1;
                break;
            }
        }
        outcome
    });
    assert_eq!((count.unwrap(), resumed), (52u64.into(), 2));
}

#[test]
fn a_checkpoint_of_a_killer_without_implied_cages_is_resumed() {
    let rules = Sudoku::builder(4).cage(6, [(0, 0), (0, 1), (0, 2)]);
    let killer = rules.cage(5, [(1, 0), (1, 1)]).build().unwrap();
    let solver = || killer.solver(&Grid::empty(4).unwrap());
    let checkpoint = stored("killer").next().unwrap();
    let print = |checkpoint| serde_json::to_value(checkpoint).unwrap()["model"].take();
    assert_ne!(
        print(start_of(solver()).unwrap()),
        print(checkpoint.clone())
    );
    assert_eq!(solver().resume(checkpoint).count().unwrap(), 24);
}
