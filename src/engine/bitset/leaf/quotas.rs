//! The counted items of a dense leaf: how many options each still needs, at each node.

use crate::bitset::bits;
use crate::bitset::isa::{Isa, STRIPE, Stripes};
use crate::bitset::level::{Level, Uses};
use crate::bitset::packing::View;

/// The most counted items that the base may have.
pub const MOST_QUOTAS: usize = 8 * STRIPE;

/// The groups of needs of all the nodes that a leaf holds at once.
const STACK_GROUPS: usize = 1 << 12;

/// Each counted item has a *lane*. The open ones come first.
#[derive(Debug, Default)]
pub(super) struct Quotas {
    /// Per lane: its item.
    items: Vec<u16>,
    /// Per item of the base, if it is counted.
    lanes: Vec<u8>,
    /// Per lane: the need at which its item is full.
    full_at: Vec<i16>,
    /// The columns of the open ones.
    stripes: Stripes,
    /// Per node of the stack, `groups` of these. A need is below zero if the item has had more.
    needs: Vec<[i16; STRIPE]>,
    groups: usize,
}

impl Quotas {
    /// Takes in a settled level as the first node. Returns the sum of its needs.
    #[inline(always)]
    pub fn load(&mut self, view: &mut View<'_>, (level, uses): (&Level, &Uses)) -> u32 {
        let counted = &view.base.multiples;
        let is_open = |&item: &u16| {
            usize::from(item) < view.base.needy_count && bits::contains(&level.open, item.into())
        };
        self.items.clear();
        self.items.extend(counted.iter().copied().filter(is_open));
        let open_count = self.items.len();
        self.items
            .extend(counted.iter().filter(|item| !is_open(item)));

        let width = level.live.len();
        let live = view.packing.words_in_use(&level.live);
        self.stripes.clear();
        for items in self.items[..open_count].chunks(STRIPE) {
            let column = |&item: &u16| view.packing.column(item.into(), width);
            self.stripes.push(items.iter().map(column), live);
        }

        self.groups = self.items.len().div_ceil(STRIPE);
        self.needs.resize(STACK_GROUPS, [0; STRIPE]);
        self.needs[..self.groups].fill([0; STRIPE]);
        self.lanes.resize(view.base.items.len(), 0);
        self.full_at.clear();
        let mut wanted = 0;
        for (lane, item) in self.items.iter().map(|&it| usize::from(it)).enumerate() {
            let need = uses.need[item] * i32::from(lane < open_count);
            let allowed = (uses.need[item] - uses.full_at[item]).min(i16::MAX.into());
            self.lanes[item] = lane as u8;
            self.needs.as_flattened_mut()[lane] = need as i16;
            self.full_at.push((need - allowed) as i16);
            wanted += need as u32;
        }
        view.work += (8 * self.items.len() + 2 * open_count * live.len()) as u64;
        wanted
    }

    /// How many nodes it can hold.
    pub fn room(&self) -> usize {
        STACK_GROUPS / self.groups
    }

    /// The work that they add to a node.
    pub fn work(&self) -> usize {
        30 + self.stripes.work() + 8 * self.groups
    }

    /// Of the items that a node needs options of: the least surplus, and an item that has it.
    #[inline(always)]
    pub fn scarcest<const WIDTH: usize>(&self, node: usize, live: &[u64]) -> Option<(i32, u16)> {
        let needs = &self.needs[node * self.groups..][..self.groups];
        let (surplus, lane) = self.stripes.least_surplus::<WIDTH>(live, needs)?;
        Some((surplus, self.items[lane]))
    }

    /// How many options a node needs of a counted item.
    #[inline(always)]
    pub fn need(&self, node: usize, item: u16) -> usize {
        let lane = usize::from(self.lanes[usize::from(item)]);
        self.needs.as_flattened()[node * self.groups * STRIPE + lane] as usize
    }

    #[inline(always)]
    pub fn copy(&mut self, from: usize, to: usize) {
        for group in 0..self.groups {
            self.needs[to * self.groups + group] = self.needs[from * self.groups + group];
            bits::keep_loop_simple();
        }
    }

    /// Counts an option toward a node's items, and kills the `live` options of those that it fills.
    /// Returns by how much the sum of the needs has fallen.
    #[inline(always)]
    pub fn take(
        &mut self,
        isa: impl Isa,
        view: &mut View<'_>,
        (node, option): (usize, usize),
        live: &mut [u64],
    ) -> u32 {
        let needs = self.needs[node * self.groups..].as_flattened_mut();
        let origin = view.origin(option);
        let mut met = 0;
        for position in 0..view.base.counted_items(origin).len() {
            let item = usize::from(view.base.counted_items(origin)[position]);
            let lane = usize::from(self.lanes[item]);
            met += u32::from(needs[lane] > 0);
            needs[lane] -= 1;
            if needs[lane] == self.full_at[lane] {
                let without = view.without(isa, item, live.len());
                bits::keep(live, without);
            }
            view.work += 8;
        }
        met
    }
}
