//! Making puzzles: grow a region, clue its outline in full, and erase clues while it stays the only
//! solution.

use super::{Clues, solve};

/// A puzzle with one solution, at most half of its cells clued, and a loop through at least half of
/// its points.
pub fn puzzle(size: usize, seed: u64) -> Clues {
    let mut random = fastrand::Rng::with_seed(seed);
    loop {
        let mut clues = clues_of(&region(size, &mut random));
        if !solve(&clues).is_ok_and(|edges| 2 * edges.len() >= (size + 1).pow(2)) {
            continue;
        }
        let mut cells = Vec::from_iter(0..size * size);
        random.shuffle(&mut cells);
        let mut given = cells.len();
        for cell in cells {
            let clue = clues[cell / size][cell % size].take();
            match solve(&clues) {
                Ok(_) => given -= 1,
                Err(_) => clues[cell / size][cell % size] = clue,
            }
            if 2 * given <= size * size {
                return clues;
            }
        }
    }
}

/// The eight cells around one, clockwise from the one above.
fn ring(inside: &[Vec<bool>], row: usize, column: usize) -> [bool; 8] {
    let offsets = [
        (0, 1),
        (0, 2),
        (1, 2),
        (2, 2),
        (2, 1),
        (2, 0),
        (1, 0),
        (0, 0),
    ];
    offsets.map(|(down, right)| inside[row + down - 1][column + right - 1])
}

/// A winding region with no holes, in a grid with an empty margin.
fn region(size: usize, random: &mut fastrand::Rng) -> Vec<Vec<bool>> {
    let mut inside = vec![vec![false; size + 2]; size + 2];
    inside[size / 2 + 1][size / 2 + 1] = true;
    for _ in 0..40 * size * size {
        let row = random.usize(1..=size);
        let column = random.usize(1..=size);
        let ring = ring(&inside, row, column);
        let changes = (0..8).filter(|&at| ring[at] != ring[(at + 1) % 8]).count();
        let sides = ring.iter().step_by(2).filter(|&&side| side).count();
        // A cell that touches the region on one side makes the outline longer.
        if changes == 2 && (sides == 1 || sides == 2 && random.u8(..100) == 0) {
            inside[row][column] = true;
        }
    }
    inside
}

fn clues_of(inside: &[Vec<bool>]) -> Clues {
    let cells = 1..inside.len() - 1;
    let clue = |row: usize, column: usize| {
        let sides = ring(inside, row, column).into_iter().step_by(2);
        Some(sides.filter(|&side| side != inside[row][column]).count() as u32)
    };
    let row = |row| cells.clone().map(|column| clue(row, column)).collect();
    cells.clone().map(row).collect()
}
