//! The two usual programs for beacons alone.

use std::collections::HashSet;

/// The textbook recursion, with a set each for the columns and the two families of diagonals in
/// use.
pub fn three_sets(n: usize) -> u64 {
    fn place(n: usize, row: usize, used: &mut [HashSet<usize>; 3]) -> u64 {
        let mut count = u64::from(row == n);
        for column in 0..if row < n { n } else { 0 } {
            let lines = [column, row + column, row + n - column];
            if used
                .iter()
                .zip(&lines)
                .all(|(set, line)| !set.contains(line))
            {
                for (set, line) in used.iter_mut().zip(lines) {
                    set.insert(line);
                }
                count += place(n, row + 1, used);
                for (set, line) in used.iter_mut().zip(&lines) {
                    set.remove(line);
                }
            }
        }
        count
    }
    place(n, 0, &mut Default::default())
}

/// The same with each set in a word, shifted from row to row.
pub fn bitmask(n: usize) -> u64 {
    fn place(columns: u32, rising: u32, falling: u32) -> u64 {
        let mut free = columns & !(rising | falling);
        let mut count = u64::from(columns == 0);
        while free != 0 {
            let pad = free & free.wrapping_neg();
            free ^= pad;
            count += place(columns ^ pad, (rising | pad) << 1, (falling | pad) >> 1);
        }
        count
    }
    place((1 << n) - 1, 0, 0)
}
