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
            let rows = view.packing.rows.all(width);
            let column = view.packing.column(item, width);
            let mut work = 50 + 2 * (width + count) as u64;
            let mut has_killed = false;
            for start in (0..width).step_by(LINE) {
                // Past the width, only `live` need be empty.
                let block = |set: &[u64]| match set[start..].first_chunk() {
                    Some(&block) => block,
                    None => bits::lanes(|lane| set.get(start + lane).copied().unwrap_or(0)),
                };
                let rows = options
                    .iter()
                    .map(|&option| block(&rows[usize::from(option) * width..]));
                // An option of the item is one of those that it needs.
                let supports = [block(column)].into_iter().chain(rows);
                let doomed = in_too_few(isa, block(live), supports, need, &mut work);
                has_killed |= isa.any(doomed);
                for (live, doomed) in live[start..].iter_mut().zip(doomed) {
                    *live &= !doomed;
                }
            }
            view.work += work;
            has_killed
        },
    )
}

/// Those of some `members` that are in fewer than `need` of the `sets`.
#[inline(always)]
fn in_too_few(
    isa: impl Isa,
    mut members: [u64; LINE],
    sets: impl Iterator<Item = [u64; LINE]>,
    need: u32,
    work: &mut u64,
) -> [u64; LINE] {
    let mut digits = [[0; LINE]; u16::BITS as usize];
    let digits = &mut digits[..need.next_power_of_two().ilog2() as usize];
    // A counter starts so that it overflows on reaching the need.
    for (place, digit) in digits.iter_mut().enumerate() {
        *digit = [u64::from(need.wrapping_neg() >> place & 1).wrapping_neg(); LINE];
    }
    *work += 20;
    for mut carry in sets {
        for digit in &mut *digits {
            let before = *digit;
            *digit = bits::lanes(|lane| before[lane] ^ carry[lane]);
            carry = bits::lanes(|lane| before[lane] & carry[lane]);
            bits::keep_loop_simple();
        }
        *work += 4 + 2 * digits.len() as u64;
        members = bits::lanes(|lane| members[lane] & !carry[lane]);
        if !isa.any(members) {
            break;
        }
    }
    members
}
