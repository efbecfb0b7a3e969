//! Run lengths that are within a logarithmic factor of the best, whatever the problem.

/// The `index`th of 1, 1, 2, 1, 1, 2, 4, 1, …, counting from 1.
pub fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}

#[test]
fn run_lengths_follow_lubys_sequence() {
    assert_eq!(
        (1..=15).map(luby).collect::<Vec<_>>(),
        [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]
    );
}
