//! Killer cages, and the sets of digits that can fill one.

use std::ops::{ControlFlow, RangeInclusive};

/// Cells whose digits all differ and have a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cage {
    pub sum: usize,
    pub cells: Vec<usize>,
}

/// What `count` different digits up to `largest` can add up to, if there are so many.
pub(super) fn sums(count: usize, largest: usize) -> Option<RangeInclusive<usize>> {
    let spare = largest.checked_sub(count)?;
    let least = count * (count + 1) / 2;
    Some(least..=least + count * spare)
}

/// Calls `visit` with the digits that each set leaves out, largest first.
type Visit<'a> = &'a mut dyn FnMut(&[usize]) -> ControlFlow<()>;

impl Cage {
    /// Visits each set of digits that has the cage's size and sum.
    pub fn for_each_set(&self, side: usize, visit: Visit<'_>) -> ControlFlow<()> {
        pick(self.cells.len(), side, self.sum, &mut Vec::new(), visit)
    }

    /// The number of those sets, unless it is above `most`.
    pub fn count_sets(&self, side: usize, most: usize) -> Option<usize> {
        let mut count = 0;
        let flow = self.for_each_set(side, &mut |_| {
            count += 1;
            if count > most {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        flow.is_continue().then_some(count)
    }
}

/// Goes through the ways to pick `count` digits up to `largest` with this `sum`.
fn pick(
    count: usize,
    largest: usize,
    sum: usize,
    left_out: &mut Vec<usize>,
    visit: Visit<'_>,
) -> ControlFlow<()> {
    if !sums(count, largest).is_some_and(|sums| sums.contains(&sum)) {
        return ControlFlow::Continue(());
    }
    if largest == 0 {
        return visit(left_out);
    }
    if count > 0 && sum >= largest {
        pick(count - 1, largest - 1, sum - largest, left_out, visit)?;
    }
    left_out.push(largest);
    pick(count, largest - 1, sum, left_out, visit)?;
    left_out.pop();
    ControlFlow::Continue(())
}
