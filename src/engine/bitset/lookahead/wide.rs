//! Look-ahead in a wide packing, where a row is many cache lines and an item has many options.
//!
//! Neighboring options are alike, and strike out much the same. So rows are taken four at a time,
//! from the four quarters of the item's options. Once far fewer options are under suspicion than
//! there are rows to go, each suspect's own row is asked instead.

use crate::bitset::bits::{self, BLOCK, LINE};
use crate::bitset::isa::Isa;
use crate::bitset::settle::Kernel;

/// Suspects are asked once this many rows are left for each: their own rows, against the item's.
const ROWS_PER_SUSPECT: usize = 4;

impl<I: Isa, const WIDTH: usize> Kernel<'_, I, WIDTH> {
    #[inline(always)]
    pub(super) fn kill_doomed_in_wide(&mut self, item: usize) -> bool {
        let width = self.width();
        let Kernel {
            isa,
            view,
            level,
            scratch,
            ..
        } = self;
        let live = &mut level.live[..width];
        let doomed = &mut scratch.set[..width];
        let count = view
            .packing
            .list_column(*isa, item, live, doomed, &mut scratch.options);
        let options = &scratch.options[..count];
        bits::combine(doomed, live, |_, live| live);
        let column = view.packing.column(item, width);
        bits::combine(doomed, column, |live, column| live & !column);
        view.work += 50 + 3 * width as u64 + count as u64 / 2;
        let steps = count.div_ceil(4);
        for step in 0..steps {
            let mut four = [0; 4];
            for (quarter, option) in four.iter_mut().enumerate() {
                *option = usize::from(options[(step + quarter * steps).min(count - 1)]);
                view.row(*isa, *option, width);
            }
            let rows = view.packing.rows(width).0;
            view.work += 16 + 3 * width as u64 / 2;
            if !strike(
                *isa,
                doomed,
                std::array::from_fn(|quarter| &rows[four[quarter] * width..][..width]),
            ) {
                return false;
            }
            let rows_left = 4 * (steps - 1 - step);
            if (step + 1).is_power_of_two() && rows_left > 2 * ROWS_PER_SUSPECT {
                view.work += width as u64;
                if ROWS_PER_SUSPECT * isa.count_common(doomed, doomed) as usize <= rows_left {
                    self.ledger.counters.suspicions += 1;
                    return self.kill_suspects_of(item);
                }
            }
        }
        bits::combine(live, doomed, |live, doomed| live & !doomed);
        true
    }

    /// Kills those options of the scratch set that can stand beside no option of an item.
    #[inline(always)]
    fn kill_suspects_of(&mut self, item: usize) -> bool {
        let width = self.width();
        let Kernel {
            isa,
            view,
            level,
            scratch,
            ..
        } = self;
        let count = isa.list(&scratch.set[..width], 0, &mut scratch.options);
        let extent = view.packing.extent(item, width);
        let own = &mut scratch.set[..extent.len()];
        bits::combine(own, &level.live[extent.clone()], |_, live| live);
        let column = &view.packing.column(item, width)[extent.clone()];
        bits::combine(own, column, |live, column| live & column);
        let own = own.as_chunks::<BLOCK>().0;
        let mut has_killed = false;
        for suspect in scratch.options[..count]
            .iter()
            .map(|&option| usize::from(option))
        {
            let row = view.row(*isa, suspect, width)[extent.clone()]
                .as_chunks::<BLOCK>()
                .0;
            let mut support = None;
            for (index, (row, own)) in row.iter().zip(own).enumerate() {
                if isa.any(std::array::from_fn(|lane| row[lane] & own[lane])) {
                    support = Some(index);
                    break;
                }
            }
            view.work += 40 + 2 * support.unwrap_or(own.len()) as u64;
            if support.is_none() {
                bits::remove(&mut level.live, suspect);
                has_killed = true;
            }
        }
        has_killed
    }
}

/// Takes the members of some rows out of a set of whole cache lines. Says whether any is left.
#[inline(always)]
fn strike(isa: impl Isa, set: &mut [u64], rows: [&[u64]; 4]) -> bool {
    let lines = set.as_chunks_mut::<LINE>().0;
    let cut = |row: usize| &rows[row].as_chunks::<LINE>().0[..lines.len()];
    let [a, b, c, d] = [cut(0), cut(1), cut(2), cut(3)];
    let mut any = [0; LINE];
    for (at, line) in lines.iter_mut().enumerate() {
        let own = *line;
        let struck = |lane: usize| a[at][lane] | b[at][lane] | c[at][lane] | d[at][lane];
        *line = std::array::from_fn(|lane| own[lane] & !struck(lane));
        any = std::array::from_fn(|lane| any[lane] | line[lane]);
        bits::keep_loop_simple();
    }
    isa.any(std::array::from_fn(|lane| any[lane] | any[BLOCK + lane]))
}
