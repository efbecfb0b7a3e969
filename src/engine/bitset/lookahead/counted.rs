//! Look-ahead at an item that needs several options: one that can stand beside too few of them is
//! in no solution.
//!
//! Each option has a binary counter of those that it can stand beside. The same digit of 512
//! counters is one line of words, so adding a row to them all takes two operations for each digit.

use crate::bitset::bits::{self, LINE};
use crate::bitset::isa::Isa;
use crate::bitset::level::Scratch;
use crate::bitset::packing::View;

/// Kills the `live` options that would leave an item fewer than it will `need`. Says whether there
/// were any. Most models never come here, so one copy serves every width.
#[inline(never)]
pub(super) fn kill_crowding(
    isa: impl Isa,
    view: &mut View<'_>,
    (item, need): (usize, u32),
    live: &mut [u64],
    scratch: &mut Scratch,
) -> bool {
    isa.run(
        #[inline(always)]
        || {
            let width = live.len();
            let Scratch { set, options, .. } = scratch;
            let own = &mut set[..width];
            bits::set_to_common(own, live, view.packing.column(item, width));
            view.fill_rows(isa, own);
            let count = isa.list(own, 0, options);
            let options = &options[..count];
            let rows = view.packing.rows.padded();
            let column = view.packing.column(item, width);
            let mut work = 50 + 2 * (width + count) as u64;
            let mut has_killed = false;
            for start in (0..width).step_by(LINE) {
                // Past the width, only `live` need be empty.
                let (mut members, mut own) = ([0; LINE], [0; LINE]);
                let length = LINE.min(width - start);
                bits::copy(&mut members[..length], &live[start..]);
                // An option of the item is one of those that it needs.
                bits::copy(&mut own[..length], &column[start..]);
                let row = |&option: &u16| rows[usize::from(option) * width + start..].first_chunk();
                let rows = options
                    .iter()
                    .map(|it| row(it).expect("the rows are padded"));
                let supports = [&own].into_iter().chain(rows);
                let doomed = in_too_few(isa, &mut members, supports, need, &mut work);
                has_killed |= doomed;
                bits::strike(&mut live[start..start + length], &members);
            }
            view.work += work;
            has_killed
        },
    )
}

/// Keeps those of some `members` that are in fewer than `need` of the `sets`. Says whether there are any.
#[inline(always)]
fn in_too_few<'a>(
    isa: impl Isa,
    members: &mut [u64; LINE],
    sets: impl Iterator<Item = &'a [u64; LINE]>,
    need: u32,
    work: &mut u64,
) -> bool {
    let mut digits = [[0; LINE]; u16::BITS as usize];
    let digits = &mut digits[..need.next_power_of_two().ilog2() as usize];
    // A counter starts so that it overflows on reaching the need.
    for (place, digit) in digits.iter_mut().enumerate() {
        *digit = [u64::from(need.wrapping_neg() >> place & 1).wrapping_neg(); LINE];
    }
    *work += 20;
    for set in sets {
        let mut carry = *set;
        for digit in &mut *digits {
            let before = *digit;
            bits::flip(digit, &carry);
            bits::keep(&mut carry, &before);
            bits::keep_loop_simple();
        }
        *work += 4 + 2 * digits.len() as u64;
        bits::strike(members, &carry);
        if !isa.any(*members) {
            return false;
        }
    }
    true
}
