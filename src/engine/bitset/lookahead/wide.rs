//! Look-ahead in a wide packing, where a row is many cache lines and an item has many options.
//!
//! Neighboring options are alike, and strike out much the same. So rows are taken four at a time,
//! from the four quarters of the item's options. Once far fewer options are under suspicion than
//! there are rows to go, each suspect's own row is asked instead.

use crate::bitset::bits::{self, LINE, WORD};
use crate::bitset::isa::Isa;
use crate::bitset::level::Scratch;
use crate::bitset::settle::Kernel;

/// Suspects are asked once this many rows are left for each: their own rows, against the item's.
const ROWS_PER_SUSPECT: usize = 4;

/// The rows of an item with so few options are filled together, as most will be needed.
const FEW_OPTIONS: usize = 64;

impl<I: Isa, const WIDTH: usize> Kernel<'_, I, WIDTH> {
    #[inline(always)]
    pub(super) fn kill_doomed_in_wide(&mut self, item: usize) -> bool {
        let width = self.width() / LINE * LINE;
        let (isa, view) = (self.isa, &mut self.view);
        let Scratch { set, options, .. } = self.scratch;
        let live = &mut self.level.live[..width];
        let (doomed, own) = set[..2 * width].split_at_mut(width);
        let column = view.packing.column(item, width);
        bits::set_to_common(own, live, column);
        bits::set_to_difference(doomed, live, column);
        let extent = view.packing.extent(item, width);
        let count = isa.list(&own[extent.clone()], extent.start * WORD, options);
        if count <= FEW_OPTIONS {
            view.fill_rows(isa, own);
        }
        view.work += (80 + width + count) as u64;
        let steps = count.div_ceil(4);
        for step in 0..steps {
            let four: [usize; 4] =
                bits::lanes(|quarter| options[(step + quarter * steps).min(count - 1)].into());
            for option in four {
                view.row(isa, option, width);
            }
            let rows = view.packing.rows.all(width);
            let row = |quarter: usize| &rows[four[quarter] * width..];
            view.work += 20 + 3 * width as u64 / 2;
            if !strike(isa, doomed, [row(0), row(1), row(2), row(3)]) {
                return false;
            }
            let rows_left = 4 * (steps - 1 - step);
            if (step + 1).is_power_of_two()
                && rows_left > 2 * ROWS_PER_SUSPECT
                && ROWS_PER_SUSPECT * isa.count_common(doomed, doomed) as usize <= rows_left
            {
                self.ledger.counters.suspicions += 1;
                let count = isa.list(doomed, 0, options);
                let own = own[extent.clone()].as_chunks::<LINE>().0;
                for suspect in options[..count].iter().map(|&it| usize::from(it)) {
                    let row = view.row(isa, suspect, width)[extent.clone()]
                        .as_chunks::<LINE>()
                        .0;
                    for (row, own) in row.iter().zip(own) {
                        if isa.any(bits::lanes(|lane| row[lane] & own[lane])) {
                            bits::remove(doomed, suspect);
                            break;
                        }
                    }
                }
                view.work += (count * (35 + extent.len() / 8)) as u64;
                break;
            }
        }
        bits::strike(live, doomed);
        isa.meet(doomed, doomed)
    }
}

/// Takes the members of some rows out of a set of whole lines. Says whether any is left.
#[inline(always)]
fn strike(isa: impl Isa, set: &mut [u64], rows: [&[u64]; 4]) -> bool {
    let lines = set.as_chunks_mut::<LINE>().0;
    let cut = |row: usize| &rows[row].as_chunks::<LINE>().0[..lines.len()];
    let [a, b, c, d] = [cut(0), cut(1), cut(2), cut(3)];
    let mut any = [0; LINE];
    for (at, line) in lines.iter_mut().enumerate() {
        let own = *line;
        let struck = |lane: usize| a[at][lane] | b[at][lane] | c[at][lane] | d[at][lane];
        *line = bits::lanes(|lane| own[lane] & !struck(lane));
        any = bits::lanes(|lane| any[lane] | line[lane]);
        bits::keep_loop_simple();
    }
    isa.any(any)
}
