//! Cages that follow from the others, by the rule of 45.
//!
//! The digits of whole houses have a known sum. Take away the cages that lie inside them, and the
//! cells left, the *innies*, have a known sum too. So have the *outies*, where the cages that cover
//! the houses stick out. If those cells must all differ, they are a cage. Sums of cells that may
//! repeat a digit cost the search more than they save, and are left out.
//!
//! Which cages are added is part of a model's fingerprint, so the limits here are part of the
//! checkpoint format.

use fixedbitset::FixedBitSet;

use super::cage::Cage;
use super::layout::Layout;

/// The most sets of digits that one implied cage may have.
const MOST_SETS_EACH: usize = 200;
/// The most that all of them may have together.
const MOST_SETS: usize = 1 << 13;

/// The implied cages, smallest first.
pub(super) fn cages(layout: &Layout) -> Vec<Cage> {
    if layout.cages.is_empty() {
        return Vec::new();
    }
    let marked = layout.cages.iter().zip(layout.disjoint_cages());
    let given = Vec::from_iter(marked.filter_map(|(cage, is_kept)| is_kept.then_some(cage)));
    let rivals = rivals(layout);
    let all_differ = |cells: &[usize]| {
        let sees_all = |&cell: &usize| cells.iter().all(|&other| rivals[cell][other]);
        (1..layout.side).contains(&cells.len()) && cells.iter().all(sees_all)
    };
    let mut found = Vec::new();
    for area in areas(layout) {
        let rests = leftovers(layout.side, &area, &given).into_iter();
        let rests = rests.filter(|rest| all_differ(&rest.cells));
        found.extend(rests.map(|rest| (rest.cells.len(), rest.cells, rest.sum)));
    }
    found.sort_unstable();
    found.dedup();
    for cage in given {
        let mut cells = cage.cells.clone();
        cells.sort_unstable();
        let stated = (cells.len(), cells, cage.sum);
        found.retain(|cage| *cage != stated);
    }
    let mut room = MOST_SETS;
    let fits = |cage: &Cage| {
        let sets = cage.count_sets(layout.side, room.min(MOST_SETS_EACH));
        room -= sets.unwrap_or(0);
        sets.is_some()
    };
    let found = found.into_iter().map(|(_, cells, sum)| Cage { sum, cells });
    found.filter(fits).collect()
}

/// Per cell: itself, and the cells that cannot have its digit.
fn rivals(layout: &Layout) -> Vec<FixedBitSet> {
    let count = layout.regions.len();
    let mut rivals = vec![FixedBitSet::with_capacity(count); count];
    let houses = layout.houses();
    let groups = houses.iter().map(Vec::as_slice);
    let groups = groups.chain(layout.cages.iter().map(|cage| &cage.cells[..]));
    for group in groups.chain(layout.pairs.iter().map(|pair| &pair[..])) {
        for &cell in group {
            rivals[cell].extend(group.iter().copied());
        }
    }
    rivals
}

/// Unions of houses that share no cell: each house, each two regions, and bands of rows or columns.
fn areas(layout: &Layout) -> Vec<Vec<usize>> {
    let side = layout.side;
    let mut areas = layout.houses();
    let regions = layout.region_cells();
    for last in 0..side {
        for first in 0..last {
            let rows = first * side..(last + 1) * side;
            let columns = rows.clone().map(|cell| cell % side * side + cell / side);
            areas.push(rows.collect());
            areas.push(columns.collect());
            areas.push([&regions[first][..], &regions[last]].concat());
        }
    }
    areas
}

/// An area's innies, and its outies if the cages cover it, with their cells in order. A sum that
/// would be negative is 0, which is as impossible.
fn leftovers(side: usize, area: &[usize], cages: &[&Cage]) -> Vec<Cage> {
    let total = area.len() * (side + 1) / 2;
    let is_inside = FixedBitSet::from_iter(area.iter().copied());
    let mut innies = is_inside.clone();
    let mut uncovered = area.len();
    let mut outies = Vec::new();
    let mut sum_inside = 0usize;
    let mut sum_touching = 0usize;
    for cage in cages {
        let cells = cage.cells.iter().copied();
        let outside = cells.clone().filter(|&cell| !is_inside[cell]);
        let shared = cage.cells.len() - outside.clone().count();
        if shared == cage.cells.len() {
            cells.for_each(|cell| innies.remove(cell));
            sum_inside = sum_inside.saturating_add(cage.sum);
        }
        if shared > 0 {
            outies.extend(outside);
            uncovered -= shared;
            sum_touching = sum_touching.saturating_add(cage.sum);
        }
    }
    let mut leftovers = vec![Cage {
        sum: total.saturating_sub(sum_inside),
        cells: innies.ones().collect(),
    }];
    if uncovered == 0 {
        outies.sort_unstable();
        leftovers.push(Cage {
            sum: sum_touching.saturating_sub(total),
            cells: outies,
        });
    }
    leftovers
}
