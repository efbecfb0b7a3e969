//! The values that each variable has left, and the filters that take some away.

use super::network::{Cells, Group, Linear, MOST_VALUES, MOST_VARIABLES, Network, Values, members};

/// A variable has no value left.
pub struct Wipeout;

pub type Outcome = Result<(), Wipeout>;

#[derive(Clone, Debug)]
pub struct State {
    pub domains: [Values; MOST_VARIABLES],
    /// Per value: the variables that may have it.
    holders: [Cells; MOST_VALUES],
    /// The variables that have lost a value since their filters were queued.
    pub changed: Cells,
    /// Those whose rivals have not yet been denied their one value, if they have just one.
    pub open: Cells,
}

/// A sum, ready to filter.
#[derive(Debug)]
pub struct Sum {
    /// Variables that differ and have one sign, and whether that is minus.
    pub cliques: Vec<(Vec<u8>, bool)>,
    pub linear: Linear,
}

/// A sum with this much room both ways takes no value away: few nodes, against quick ones.
const ROOMY: i32 = 5;
/// The most that a value can be. A negated variable stands as this less its value.
const TOP: i32 = MOST_VALUES as i32 - 1;

fn mirrored(values: Values, is_mirrored: bool) -> Values {
    if is_mirrored {
        values.reverse_bits()
    } else {
        values
    }
}

/// The values that make `total` with one of `values`.
fn partners(values: Values, total: i32) -> Values {
    match total {
        0..=30 => (u64::from(values.reverse_bits()) << total >> TOP) as Values,
        _ => 0,
    }
}

/// Each of some variables that differ has taken the first free value from its least. No assignment
/// adds up to less.
#[derive(Clone, Copy)]
struct Parking {
    /// The values that are taken, or that none of them has.
    full: u32,
    /// The values of those that are still open.
    moving: Values,
    sum: i32,
}

impl Parking {
    /// The values that one of them can have if the sum may grow by `room`. Taking it away frees at
    /// most the last place of its run.
    fn allowed(&self, values: Values, room: u32) -> Values {
        let run = self.full & !(self.full + u32::from(values & values.wrapping_neg()));
        let last = (run as Values & self.moving | 1).ilog2();
        ((2u32 << (last + room)) - 1) as Values
    }
}

impl State {
    pub fn new(domains: &[Values]) -> State {
        let all = Cells::MAX >> (MOST_VARIABLES - domains.len());
        let mut state = State {
            domains: [0; MOST_VARIABLES],
            holders: [0; MOST_VALUES],
            changed: all,
            open: all,
        };
        for (cell, &values) in domains.iter().enumerate() {
            state.domains[cell] = values;
            members(values.into()).for_each(|value| state.holders[value] |= 1 << cell);
        }
        state
    }

    #[inline]
    pub fn keep(&mut self, cell: usize, values: Values) -> Outcome {
        let mut lost = self.domains[cell] & !values;
        if lost == 0 {
            return Ok(());
        }
        self.domains[cell] &= values;
        self.changed |= 1 << cell;
        while lost != 0 {
            self.holders[lost.trailing_zeros() as usize] &= !(1 << cell);
            lost &= lost - 1;
        }
        if self.domains[cell] == 0 {
            Err(Wipeout)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn deny(&mut self, cells: Cells, value: usize) -> Outcome {
        let losers = self.holders[value] & cells;
        self.holders[value] ^= losers;
        self.changed |= losers;
        for cell in members(losers) {
            self.domains[cell] &= !(1 << value);
            if self.domains[cell] == 0 {
                return Err(Wipeout);
            }
        }
        Ok(())
    }

    /// The values that just two of these variables may have.
    pub fn held_twice(&self, cells: Cells) -> Values {
        let (mut once, mut twice, mut thrice) = (0, 0, 0);
        for values in members(cells & self.open).map(|cell| self.domains[cell]) {
            thrice |= twice & values;
            twice |= once & values;
            once |= values;
        }
        twice & !thrice
    }

    /// Tells a variable's rivals and links of a change. A failure gives the variables at fault.
    #[inline]
    pub fn spread(&mut self, cell: usize, network: &Network) -> Result<(), Cells> {
        let values = self.domains[cell];
        if values & (values - 1) == 0 && self.open >> cell & 1 == 1 {
            self.open ^= 1 << cell;
            let denied = self.deny(network.rivals[cell], values.trailing_zeros() as usize);
            denied.map_err(|_| Cells::from(true) << cell)?;
        }
        for (other, supports) in &network.links[cell] {
            let supported = members(values.into()).fold(0, |all, value| all | supports[value]);
            self.keep(*other, supported)
                .map_err(|_| Cells::from(true) << cell | 1 << other)?;
        }
        Ok(())
    }

    /// Keeps the values of the sets that still fit. A value that all of those have is denied to the
    /// variables that are rivals of all its holders.
    pub fn filter_group(&mut self, group: &Group, rivals: &[Cells]) -> Outcome {
        let open = group.cells & self.open;
        if open == 0 && group.is_house {
            return Ok(());
        }
        let (mut placed, mut once, mut twice) = (0, 0, 0);
        members(group.cells ^ open).for_each(|cell| placed |= self.domains[cell]);
        let mut domains = [0; MOST_VALUES];
        let mut count = 0;
        for cell in members(open) {
            let values = self.domains[cell];
            twice |= once & values;
            once |= values;
            domains[count] = values;
            count += 1;
        }
        let (mut possible, mut needed) = (0, Values::MAX);
        for &set in &group.sets {
            if set & !once == placed && domains[..count].iter().all(|values| values & set != 0) {
                possible |= set;
                needed &= set;
            }
        }
        if possible == 0 {
            return Err(Wipeout);
        }
        let needed = needed & !placed;
        if once & !possible != 0 || needed & !twice != 0 {
            for cell in members(open) {
                match self.domains[cell] & needed & !twice {
                    0 => self.keep(cell, possible)?,
                    only if only.is_power_of_two() => self.keep(cell, only)?,
                    _ => return Err(Wipeout),
                }
            }
        }
        // In a house, this takes longer than it saves.
        if group.is_house {
            return Ok(());
        }
        for value in members((needed & twice).into()) {
            let mut losers = self.holders[value] & !group.cells;
            for cell in members(self.holders[value] & open) {
                losers &= rivals[cell];
            }
            self.deny(losers, value)?;
        }
        Ok(())
    }

    /// An equation with two or three open variables is filtered exactly, and anything else by its bounds.
    pub fn filter_sum(&mut self, sum: &Sum, rivals: &[Cells]) -> Outcome {
        let Linear {
            plus,
            minus,
            least,
            most,
        } = sum.linear;
        let open = (plus | minus) & self.open;
        let mut cells = members(open);
        if let (true, [Some(one), Some(other), third, None]) =
            (least == most, [(); 4].map(|()| cells.next()))
        {
            let value = |cell: usize| self.domains[cell].trailing_zeros() as i32;
            let mut placed: i32 = members(plus & !open).map(value).sum();
            placed -= members(minus & !open).map(value).sum::<i32>();
            return self.filter_few([one, other], third, minus, most - placed, rivals);
        }
        let mut rooms = [most, -least];
        for (cells, is_minus) in &sum.cliques {
            let [low, high] = self.park(cells)?.map(|it| it.sum);
            let high = TOP * cells.len() as i32 - high;
            rooms[usize::from(*is_minus)] -= low;
            rooms[usize::from(!is_minus)] += high;
        }
        if rooms[0].min(rooms[1]) < 0 {
            return Err(Wipeout);
        } else if rooms[0].min(rooms[1]) >= ROOMY {
            return Ok(());
        }
        for (cells, is_minus) in &sum.cliques {
            let parkings = self.park(cells)?;
            let [below, above] =
                [*is_minus, !is_minus].map(|it| rooms[usize::from(it)].min(TOP) as u32);
            for &cell in cells {
                let values = self.domains[usize::from(cell)];
                if !values.is_power_of_two() {
                    let low = parkings[0].allowed(values, below);
                    let high = parkings[1].allowed(values.reverse_bits(), above);
                    self.keep(cell.into(), low & high.reverse_bits())?;
                }
            }
        }
        Ok(())
    }

    /// Parks variables that differ from below, and from above with their values mirrored.
    #[inline(always)]
    fn park(&self, cells: &[u8]) -> Result<[Parking; 2], Wipeout> {
        let (mut union, mut placed) = (0, 0);
        for &cell in cells {
            let values = self.domains[usize::from(cell) % MOST_VARIABLES];
            union |= values;
            placed |= if values & (values - 1) == 0 {
                values
            } else {
                0
            };
        }
        let (mut low, mut high) = (u32::from(!union), u32::from(!union) << 16);
        let mut sums = [0; 2];
        for &cell in cells {
            let values = u32::from(self.domains[usize::from(cell) % MOST_VARIABLES]);
            let lowest = (!low & (values | values.wrapping_neg())).trailing_zeros();
            let highest = (!high & u32::MAX >> (values << 16 | 1).leading_zeros() | 1).ilog2();
            low |= 1 << (lowest % 32);
            high |= 1 << highest;
            sums = [sums[0] + lowest, sums[1] + 31 - highest];
        }
        if low > 0xffff || high & 0xffff != 0 {
            return Err(Wipeout);
        }
        let parking = |full: u32, moving: Values, sum: u32| Parking {
            full,
            moving,
            sum: sum as i32,
        };
        let moving = union & !placed;
        Ok([
            parking(low, moving, sums[0]),
            parking(high.reverse_bits(), moving.reverse_bits(), sums[1]),
        ])
    }

    /// Keeps just the values with which two or three variables make `total`.
    fn filter_few(
        &mut self,
        pair: [usize; 2],
        third: Option<usize>,
        minus: Cells,
        mut total: i32,
        rivals: &[Cells],
    ) -> Outcome {
        let is_minus = |cell: usize| minus >> cell & 1 == 1;
        let differ = |one: usize, other: usize| rivals[one] >> other & 1 == 1;
        let [one, other] = pair;
        total += TOP * (i32::from(is_minus(one)) + i32::from(is_minus(other)));
        let pair_with = |total: i32, barred: [Values; 2]| {
            let ones = mirrored(self.domains[one] & !barred[0], is_minus(one));
            let others = mirrored(self.domains[other] & !barred[1], is_minus(other));
            let mut ones = ones & partners(others, total);
            if ones != 0 && differ(one, other) {
                match is_minus(one) == is_minus(other) {
                    true if total % 2 == 0 => ones &= !(1 << (total / 2)),
                    false if total == TOP => ones = 0,
                    _ => {}
                }
            }
            [ones, partners(ones, total)]
        };
        let (mut kept, mut thirds) = ([0; 2], 0);
        match third {
            None => kept = pair_with(total, [0; 2]),
            Some(third) => {
                for value in members(self.domains[third].into()) {
                    let barred = pair.map(|cell| Values::from(differ(cell, third)) << value);
                    let addend = if is_minus(third) {
                        -(value as i32)
                    } else {
                        value as i32
                    };
                    let [ones, others] = pair_with(total - addend, barred);
                    kept = [kept[0] | ones, kept[1] | others];
                    thirds |= Values::from(ones != 0) << value;
                }
                self.keep(third, thirds)?;
            }
        }
        self.keep(one, mirrored(kept[0], is_minus(one)))?;
        self.keep(other, mirrored(kept[1], is_minus(other)))
    }
}
