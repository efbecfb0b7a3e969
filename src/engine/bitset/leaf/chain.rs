//! The search of a large leaf whose items have a few options each, and whose options are short.
//!
//! Each item has one number: the count of its live options, and above that the sum of their places.
//! A dead option is subtracted from its items, and an item that comes down to one option goes on a
//! list, with no branch. The sum is then the option that is forced.
//!
//! The branch is on the item with the most activity for its number of options. An item gains
//! activity when it starves, or is served on the way to that, and keeps it from one leaf to the next.

use quadrille_base::Ledger;

use super::memo::{LeafMemo, MOST_COUNT};
use crate::LeafLimits;
use crate::bitset::aligned::Aligned;
use crate::bitset::bits::{self, WORD};
use crate::bitset::isa::Isa;
use crate::bitset::level::Level;
use crate::bitset::packing::View;

/// The activity for being served on the way to a dead end, where starving adds one: its causes,
/// against its place.
const SERVED_ACTIVITY: f32 = 0.25;

/// How much more each dead end counts than the last: following the search, against steadiness.
const ACTIVITY_GROWTH: f32 = 1.01;

/// The activity of an item that has had none. All are rescaled when the increment is its inverse.
const LEAST_ACTIVITY: f32 = 1.0 / 1024.0;

/// The most tallies of all the forks together: deep leaves, against memory.
const MOST_SAVED: usize = 1 << 16;

/// The most items of an option. Shorter ones are filled up with items that stand for nothing.
pub(super) const MOST_LANES: usize = 8;

/// Room for the items and the fillers: a power of two, so that an index is masked, not checked.
const ROOM: usize = 2048;

/// The most open items of a chain leaf.
pub(super) const MOST_ITEMS: usize = ROOM - MOST_LANES;

/// Items are copied and compared this many at a time.
const VECTOR: usize = 16;

/// The count of an item that is served. It stays far above any real one.
const CLOSED: u32 = 0xffff;

/// A node whose branch has options left to try.
#[derive(Clone, Copy, Debug)]
struct Fork {
    /// The lengths of the lists of untried and taken options when it was pushed.
    untried: usize,
    taken: usize,
}

#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct ChainLeaf {
    tallies: [u32; ROOM],
    activities: [f32; ROOM],
    /// Items that have come down to one option.
    tight: [u16; ROOM],
    /// Per item: its number in the base.
    items: Vec<u16>,
    /// Per needy item of the base: its number here, and its activity between leaves.
    numbers: Vec<u16>,
    memory: Vec<f32>,
    /// What starving adds to an activity. It grows, so that the past fades.
    increment: f32,
    /// Per place of the packing: the items of its option, if that is live.
    lanes: Vec<[u16; MOST_LANES]>,
    /// The live options, and those as of which the tallies are right.
    sets: Aligned,
    members: Vec<u16>,
    forks: Vec<Fork>,
    /// Each fork's tallies and live options, end to end.
    saved_tallies: Vec<u32>,
    saved_sets: Vec<u64>,
    untried: Vec<u16>,
    taken: Vec<u16>,
    memo: LeafMemo,
}

impl Default for ChainLeaf {
    fn default() -> ChainLeaf {
        ChainLeaf {
            tallies: [0; ROOM],
            activities: [0.0; ROOM],
            tight: [0; ROOM],
            items: Vec::new(),
            numbers: Vec::new(),
            memory: Vec::new(),
            increment: 1.0,
            lanes: Vec::new(),
            sets: Aligned::default(),
            members: Vec::new(),
            forks: Vec::new(),
            saved_tallies: Vec::new(),
            saved_sets: Vec::new(),
            untried: Vec::new(),
            taken: Vec::new(),
            memo: LeafMemo::default(),
        }
    }
}

/// What an option adds to the tally of each of its items.
#[inline(always)]
fn share_of(place: u16) -> u32 {
    u32::from(place) << 16 | 1
}

impl ChainLeaf {
    /// Drops the activities.
    pub fn forget(&mut self) {
        self.memory.clear();
        self.increment = 1.0;
    }

    /// Counts the solutions of the level that was loaded, and appends them if it is to list some.
    /// Gives up at the limits. No option has more than `LANES` items.
    #[inline(always)]
    pub fn search<const LANES: usize>(
        &mut self,
        isa: impl Isa,
        view: &mut View<'_>,
        level: &Level,
        limits: LeafLimits,
        solutions: &mut Vec<u64>,
        ledger: &mut Ledger,
    ) -> Option<u64> {
        self.tally_all::<LANES>(view, level);
        let width = level.live.len();
        let length = (self.items.len() + MOST_LANES).next_multiple_of(VECTOR);
        let (mut nodes, mut count) = (0, 0);
        let mut is_alive = true;
        let outcome = loop {
            let live = &self.sets[..width];
            if is_alive && count > 0 && limits.listed.is_none() && isa.meet(live, live) {
                let known = self.memo.recall(live, self.untried.len(), count);
                count += known.unwrap_or(0);
                is_alive = known.is_none();
                view.work += (40 + 4 * width) as u64;
            }
            if let Some(item) = is_alive.then(|| self.choose(length)).flatten() {
                self.forks.push(Fork {
                    untried: self.untried.len(),
                    taken: self.taken.len(),
                });
                self.saved_tallies
                    .extend_from_slice(&self.tallies[..length]);
                self.saved_sets.extend_from_slice(live);
                let (live, scratch) = self.sets.split_at_mut(width);
                let ways = view.packing.list_column(
                    isa,
                    item,
                    live,
                    &mut scratch[width..],
                    &mut self.members,
                );
                self.untried.extend(self.members[..ways].iter().rev());
                view.work += (150 + length / 2 + 2 * width) as u64;
            } else {
                count += u64::from(is_alive);
                if is_alive && limits.listed.is_some() {
                    let start = solutions.len();
                    solutions.resize(start + width, 0);
                    let solution = &mut solutions[start..];
                    self.taken
                        .iter()
                        .for_each(|&place| bits::insert(solution, place.into()));
                }
                self.memo.retreat(self.untried.len(), count);
                match self.forks.last() {
                    None => break Some(count),
                    Some(_) if count >= limits.enough => break Some(count),
                    Some(&fork) => self.return_to(fork, length, width),
                }
                view.work += (40 + length / 8) as u64;
            }
            let is_too_large = self.saved_tallies.len() > MOST_SAVED || count > MOST_COUNT;
            if limits.are_passed(nodes, view.work, count) || is_too_large {
                break None;
            }
            nodes += 1;
            let option = self.untried.pop().expect("a fork has an option left");
            if self
                .forks
                .pop_if(|fork| fork.untried == self.untried.len())
                .is_some()
            {
                self.saved_tallies.truncate(self.forks.len() * length);
                self.saved_sets.truncate(self.forks.len() * width);
            }
            is_alive = self.propagate::<LANES>(isa, view, width, option);
        };
        for (&item, &activity) in self.items.iter().zip(&self.activities) {
            self.memory[usize::from(item)] = activity;
        }
        ledger.nodes += nodes;
        ledger.counters.leaf_memo_hits += std::mem::take(&mut self.memo.hits);
        outcome
    }

    /// Takes in a settled level of a plain base.
    #[inline(always)]
    pub fn load(&mut self, isa: impl Isa, view: &View<'_>, level: &Level) {
        let width = level.live.len();
        let needy = view.base.needy_count;
        self.items.resize(level.open_count + WORD, 0);
        isa.list(&level.open, 0, &mut self.items);
        self.items.truncate(level.open_count);
        self.numbers.resize(needy, 0);
        self.memory.resize(needy, LEAST_ACTIVITY);
        let count = self.items.len();
        for (number, &item) in self.items.iter().enumerate() {
            self.numbers[usize::from(item)] = number as u16;
            self.activities[number % ROOM] = self.memory[usize::from(item)];
        }
        self.tallies[..count].fill(0);

        self.members.resize(level.live_count + WORD, 0);
        isa.list(&level.live, 0, &mut self.members);
        self.lanes.resize(
            view.packing.origins.len().max(self.lanes.len()),
            [0; MOST_LANES],
        );

        self.sets.make_room(3 * width);
        self.sets[..width].copy_from_slice(&level.live);
        self.sets[width..2 * width].copy_from_slice(&level.live);
        self.forks.clear();
        self.saved_tallies.clear();
        self.saved_sets.clear();
        self.untried.clear();
        self.taken.clear();
        self.memo.clear();
    }

    #[inline(always)]
    fn tally_all<const LANES: usize>(&mut self, view: &mut View<'_>, level: &Level) {
        let count = self.items.len();
        for &place in &self.members[..level.live_count] {
            let items = view.base.exact_items(view.origin(place.into()));
            let lanes = &mut self.lanes[usize::from(place)][..LANES];
            for (lane, number) in lanes.iter_mut().enumerate() {
                *number = items.get(lane).map_or((count + lane) as u16, |&item| {
                    self.numbers[usize::from(item)]
                });
                let tally = &mut self.tallies[usize::from(*number) % ROOM];
                *tally = tally.wrapping_add(share_of(place));
            }
        }
        self.tallies[count..(count + MOST_LANES).next_multiple_of(VECTOR)].fill(CLOSED);
        view.work +=
            (300 + 8 * count + level.live_count * (6 + 4 * view.problem.most_primaries)) as u64;
    }

    /// The item to branch on, in the base's numbering, unless none is open.
    #[inline(always)]
    fn choose(&self, length: usize) -> Option<usize> {
        let tallies = self.tallies[..length].as_chunks::<VECTOR>().0;
        let activities = self.activities.as_chunks::<VECTOR>().0;
        let mut best = [0; VECTOR];
        let mut numbers: [u32; VECTOR] = std::hint::black_box(bits::lanes(|lane| lane as u32));
        for (tallies, activities) in tallies.iter().zip(activities) {
            best = bits::lanes(|lane| {
                let count = (tallies[lane] & CLOSED) as i32;
                // The bits of a positive float are about its logarithm, so subtracting them divides.
                let divisor = (count as f32).to_bits() - 1f32.to_bits();
                let score = activities[lane].to_bits().wrapping_sub(divisor);
                let key = (score | (ROOM - 1) as u32) ^ numbers[lane];
                best[lane].max(key & u32::from(count < 1 << 15).wrapping_neg())
            });
            numbers = bits::lanes(|lane| numbers[lane] + VECTOR as u32);
            bits::keep_loop_simple();
        }
        let best = best.into_iter().fold(0, u32::max);
        (best > 0).then(|| self.items[!best as usize % ROOM].into())
    }

    #[inline(always)]
    fn return_to(&mut self, fork: Fork, length: usize, width: usize) {
        let tallies = &self.saved_tallies[self.saved_tallies.len() - length..];
        self.tallies[..length].copy_from_slice(tallies);
        let saved = &self.saved_sets[self.saved_sets.len() - width..];
        let (live, counted) = self.sets[..2 * width].split_at_mut(width);
        bits::copy(live, saved);
        bits::copy(counted, saved);
        self.taken.truncate(fork.taken);
    }

    /// Takes an option, and all that this forces. Says whether no item starves.
    #[inline(always)]
    fn propagate<const LANES: usize>(
        &mut self,
        isa: impl Isa,
        view: &mut View<'_>,
        width: usize,
        option: u16,
    ) -> bool {
        let ChainLeaf {
            tallies,
            activities,
            tight,
            taken,
            ..
        } = self;
        let (lanes, members) = (&self.lanes[..], &mut self.members[..]);
        let (live, counted) = self.sets[..2 * width].split_at_mut(width);
        let (size, taken_before) = (view.problem.most_primaries, taken.len());
        let mut option = option;
        let mut waiting = 0..0;
        let starved = 'taking: loop {
            bits::keep(live, view.row(isa, option.into(), width));
            for &item in &lanes[usize::from(option)][..LANES] {
                tallies[usize::from(item) % ROOM] = CLOSED;
            }
            taken.push(option);
            view.work += 25 + width as u64 / 2;
            loop {
                for position in &mut waiting {
                    let item = usize::from(tight[position % ROOM]) % ROOM;
                    let count = tallies[item] as u16;
                    option = (tallies[item] >> 16) as u16;
                    if count > 1 {
                        continue;
                    }
                    if count == 0 || !bits::contains(live, option.into()) {
                        break 'taking item;
                    }
                    continue 'taking;
                }
                bits::flip(counted, live);
                let dead = isa.list(counted, 0, members);
                bits::copy(counted, live);
                let mut length = 0;
                for &place in &members[..dead] {
                    for &item in &lanes[usize::from(place)][..LANES] {
                        let tally = &mut tallies[usize::from(item) % ROOM];
                        *tally = tally.wrapping_sub(share_of(place));
                        tight[length % ROOM] = item;
                        length += usize::from(*tally as u16 == 1);
                    }
                }
                view.work += (60 + 2 * width + dead * (4 + 3 * size)) as u64;
                if length == 0 {
                    return true;
                }
                waiting = 0..length;
            }
        };
        activities[starved] += self.increment;
        let served_increment = SERVED_ACTIVITY * self.increment;
        for &option in &taken[taken_before..] {
            for &item in &lanes[usize::from(option)][..LANES] {
                activities[usize::from(item) % ROOM] += served_increment;
            }
        }
        view.work += (size * (taken.len() - taken_before)) as u64;
        self.increment *= ACTIVITY_GROWTH;
        if self.increment > 1.0 / LEAST_ACTIVITY {
            self.rescale();
        }
        false
    }

    #[cold]
    fn rescale(&mut self) {
        for activity in self.activities.iter_mut().chain(&mut self.memory) {
            *activity = (*activity / self.increment).max(LEAST_ACTIVITY);
        }
        self.increment = 1.0;
    }
}
