//! Fill the white cells with digits from 1 to 9. Those of a *run*, down or across, all differ, and add up
//! to the sum in the block before it.

use super::super::generate::Draft;
use super::super::link::Link;
use super::super::{Builder, Clue, Mark, Pencil, WAYS};
use super::{Genre, USUAL};

pub(super) const GENRE: Genre = Genre {
    names: &["kakuro"],
    allows: |clue| {
        matches!(
            clue,
            Clue::Empty | Clue::Number(1..=9) | Clue::Block([..=45, ..=45])
        )
    },
    cells: "a dot, a digit from 1, # for a block, or its sums down and across, as in 17\\4 or \\23",
    link,
    model,
    draft,
    vary,
    ..USUAL
};

/// A draft breaks longer runs where it can.
const LONGEST: usize = 4;

/// A sum is one symbol: 0 to 9, a to j, and then A to Z.
fn sum(symbol: char) -> Option<usize> {
    let digit = if symbol == '-' {
        0
    } else {
        symbol.to_digit(36)? as usize
    };
    (!('k'..='z').contains(&symbol))
        .then_some(digit + 10 * usize::from(symbol.is_ascii_uppercase()))
}

/// The blocks of the top row and the left column are not counted, and their sums come last.
fn link(link: &mut Link<'_>, puzzle: &mut Pencil) -> Option<()> {
    link.fill(puzzle, |link| match link.symbol()? {
        '.' => Some((Clue::BLOCK, 0)),
        run @ 'k'..='z' => Some((Clue::Empty, run as usize - 'k' as usize)),
        down => Some((Clue::Block([sum(down)?, sum(link.symbol()?)?]), 0)),
    })?;
    let mut sum_before = |clue: Clue| {
        if clue == Clue::Empty {
            sum(link.symbol()?)
        } else {
            Some(0)
        }
    };
    let mut cells = vec![Clue::BLOCK];
    for &clue in &puzzle.cells[..puzzle.columns] {
        cells.push(Clue::Block([sum_before(clue)?, 0]));
    }
    for row in puzzle.cells.chunks(puzzle.columns) {
        cells.push(Clue::Block([0, sum_before(row[0])?]));
        cells.extend(row);
    }
    (puzzle.rows, puzzle.columns, puzzle.cells) = (puzzle.rows + 1, puzzle.columns + 1, cells);
    Some(())
}

/// The white cells next to a cell, as far as they go one way.
fn run(puzzle: &Pencil, cell: usize, way: usize) -> impl Iterator<Item = usize> {
    puzzle
        .ray(cell, WAYS[way])
        .take_while(|&it| !matches!(puzzle.cells[it], Clue::Block(_)))
}

/// A run has an item for each digit, and an option for each set that fits, which has the others.
fn model(puzzle: &Pencil, builder: &mut Builder) {
    for (cell, &clue) in puzzle.cells.iter().enumerate() {
        if let Clue::Block(sums) = clue {
            for axis in (0..2).filter(|&axis| sums[axis] > 0) {
                let (length, name) = (run(puzzle, cell, axis).count(), 2 * cell + axis);
                builder.declare(("set", name, 0), 1..=1);
                for set in (0..1 << 9).filter(|set: &usize| set.count_ones() as usize == length) {
                    let (inside, rest): (Vec<_>, Vec<_>) =
                        (1..=9).partition(|it| set >> (it - 1) & 1 == 1);
                    if inside.into_iter().sum::<usize>() == sums[axis] {
                        let rest = rest.into_iter().map(|digit| ("run", name, digit));
                        builder
                            .option(None)
                            .primary(("set", name, 0))
                            .primaries(rest);
                    }
                }
            }
            continue;
        }
        for digit in (1..=9).filter(|&digit| clue == Clue::Empty || clue == Clue::Number(digit)) {
            let mut option = builder.option(Some(Mark::Digit(cell, digit)));
            option.primary(("cell", cell, 0));
            for axis in 0..2 {
                let first = run(puzzle, cell, axis + 2).last().unwrap_or(cell);
                match puzzle
                    .step(first, WAYS[axis + 2])
                    .map(|it| (it, puzzle.cells[it]))
                {
                    Some((block, Clue::Block(sums))) if sums[axis] > 0 => {
                        option.primary(("run", 2 * block + axis, digit))
                    }
                    _ => option.secondary(("free run", 2 * first + axis, digit)),
                };
            }
        }
    }
}

/// Makes a cell a block, unless that leaves a run of one.
fn block(puzzle: &mut Pencil, cell: usize) -> bool {
    let is_allowed = (0..4).all(|way| run(puzzle, cell, way).count() != 1);
    if is_allowed {
        puzzle.cells[cell] = Clue::BLOCK;
    }
    is_allowed
}

/// Hides a new digit in a cell. Sums that are very low or very high say most, so it leans to those.
fn choose_digit(
    Draft {
        puzzle,
        hidden,
        random,
    }: &mut Draft,
    cell: usize,
) {
    let beside = |axis: usize| {
        run(puzzle, cell, axis)
            .chain(run(puzzle, cell, axis + 2))
            .map(|it| hidden[it])
    };
    let worth = |&digit: &usize| {
        let lean = |axis| {
            beside(axis)
                .chain([digit])
                .filter(|&it| it > 0)
                .map(|it| it as i32 - 5)
                .sum::<i32>()
        };
        lean(0).abs() + lean(1).abs() + random.i32(0..8)
    };
    let free = (1..=9)
        .filter(|&digit| digit != hidden[cell] && beside(0).chain(beside(1)).all(|it| it != digit));
    hidden[cell] = free.max_by_key(worth).unwrap_or(hidden[cell]);
}

fn write_sums(Draft { puzzle, hidden, .. }: &mut Draft) {
    for cell in 0..hidden.len() {
        if puzzle.cells[cell] != Clue::Empty {
            puzzle.cells[cell] =
                Clue::Block([0, 1].map(|axis| run(puzzle, cell, axis).map(|it| hidden[it]).sum()));
        }
    }
}

fn draft(draft: &mut Draft) {
    let columns = draft.puzzle.columns;
    let edge = (0..draft.hidden.len()).filter(|cell| cell / columns == 0 || cell % columns == 0);
    edge.for_each(|cell| draft.puzzle.cells[cell] = Clue::BLOCK);
    for cell in [draft.shuffled_cells(), draft.shuffled_cells()].concat() {
        let length = |axis| {
            run(&draft.puzzle, cell, axis).count() + run(&draft.puzzle, cell, axis + 2).count()
        };
        if length(0).max(length(1)) >= LONGEST {
            block(&mut draft.puzzle, cell);
        }
    }
    for cell in draft.shuffled_cells() {
        if draft.puzzle.cells[cell] == Clue::Empty {
            choose_digit(draft, cell);
        }
    }
    write_sums(draft);
}

fn vary(draft: &mut Draft, cell: usize) {
    if draft.random.u8(..8) > 0 || !block(&mut draft.puzzle, cell) {
        choose_digit(draft, cell);
    }
    write_sums(draft);
}
