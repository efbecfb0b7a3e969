//! Whether the pieces can have the area of the board at all.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::board::Board;
use super::piece::Piece;

/// Whether some choice of copies has as many cells as a tiling can cover. It tells `advance` how
/// many cells each step goes through, and ends if that fails.
pub(super) fn can_match<E>(
    board: &Board,
    pieces: &[Piece],
    mut advance: impl FnMut(usize) -> Result<(), E>,
) -> Result<bool, E> {
    let all = board.points.len();
    let required = board.optional.iter().filter(|&&optional| !optional).count();
    let mut least_area = 0usize;
    // Per size: how many copies there may be beyond the least.
    let mut extra = BTreeMap::<usize, usize>::new();
    for piece in pieces {
        let size = piece.shape.len();
        least_area = least_area.saturating_add(size.saturating_mul(piece.least));
        let copies = extra.entry(size).or_default();
        *copies = copies.saturating_add(piece.most - piece.least).min(all);
    }
    if least_area > all {
        return Ok(false);
    }
    let mut reachable = FixedBitSet::with_capacity(all + 1);
    reachable.insert(least_area);
    for (size, most) in extra {
        advance(all)?;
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
    Ok(reachable.contains_any_in_range(required..))
}
