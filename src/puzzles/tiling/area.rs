//! Whether the pieces can have the area of the board at all, and how many cells they leave empty.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;

use super::piece::Piece;
use super::stop::Stop;
use crate::error::PuzzleError;

#[derive(Debug)]
pub(super) enum Area {
    /// From the fewest to the most cells that a tiling can leave empty.
    Leaves(RangeInclusive<usize>),
    /// Why there is no tiling.
    Mismatch(String),
}

/// `placed` has the copies of each piece that are on the board already, and `required` says which
/// cells must be covered.
pub(super) fn compare(
    pieces: &[Piece],
    placed: &[usize],
    required: &[bool],
    stop: &mut Stop<'_>,
) -> Result<Area, PuzzleError> {
    let all = required.len();
    let required = required.iter().filter(|&&is_required| is_required).count();
    let mut covered = [0u128; 2];
    // Per size: how many copies there may be beyond the least.
    let mut extra = HashMap::<usize, usize>::new();
    for (piece, &placed) in pieces.iter().zip(placed) {
        let size = piece.shape.len();
        let least = piece.least.max(placed);
        covered[0] += size as u128 * least as u128;
        covered[1] += size as u128 * piece.most as u128;
        let copies = extra.entry(size).or_default();
        *copies = copies.saturating_add(piece.most - least).min(all);
    }
    let mismatch = || Area::Mismatch(describe(covered, required, all));
    if covered[0] > all as u128 {
        return Ok(mismatch());
    }
    let mut reachable = FixedBitSet::with_capacity(all + 1);
    reachable.insert(covered[0] as usize);
    for (size, most) in extra {
        stop.check(all)?;
        // Per area: the fewest further copies of this size that reach it.
        let mut copies = vec![usize::MAX; all + 1];
        for area in 0..=all {
            if reachable[area] {
                copies[area] = 0;
            } else if area >= size {
                copies[area] = copies[area - size].saturating_add(1);
            }
            reachable.set(area, copies[area] <= most);
        }
    }
    reachable.remove_range(..required);
    Ok(match reachable.minimum().zip(reachable.maximum()) {
        Some((least, most)) => Area::Leaves(all - most..=all - least),
        None => mismatch(),
    })
}

fn describe([least, most]: [u128; 2], required: usize, all: usize) -> String {
    let cells = |count: u128| format!("{count} cell{}", if count == 1 { "" } else { "s" });
    let board = match required == all {
        true => all.to_string(),
        false => format!("{required} to {all}"),
    };
    let pieces = if least == most {
        cells(least)
    } else if least > all as u128 {
        format!("at least {}", cells(least))
    } else if most < required as u128 {
        format!("at most {}", cells(most))
    } else {
        return format!("no choice of the pieces covers as many cells as the board has: {board}");
    };
    match required == all {
        true => format!("the pieces cover {pieces} and the board has {all}"),
        false => format!(
            "the pieces cover {pieces} and the board has {all}, of which {required} must be covered"
        ),
    }
}
