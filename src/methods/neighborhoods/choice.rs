//! Which options of a solution to release.

use fastrand::Rng;
use quadrille_base::{Problem, Sort};

use super::layout::Layout;

/// Steps that may release nothing, for each option that is wanted, before it looks elsewhere.
const IDLE_STEPS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Options that could take each other's places.
    Rivals,
    /// All that could hold some items, which are alike and lie close together: a stretch of days.
    Near,
    /// The same for items that are only alike: a few nurses.
    Alike,
    Random,
    /// Outward from the options that came in last.
    Recent,
    /// Whole blocks, and what `Near` finds in a few blocks.
    Blocks,
    NearInBlocks,
}

impl Kind {
    pub fn suits(self, layout: &Layout) -> bool {
        !matches!(self, Kind::Blocks | Kind::NearInBlocks) || !layout.blocks.is_empty()
    }
}

pub(super) const KINDS: [Kind; 7] = [
    Kind::Recent,
    Kind::Rivals,
    Kind::Near,
    Kind::Alike,
    Kind::Random,
    Kind::Blocks,
    Kind::NearInBlocks,
];

#[derive(Debug)]
pub(super) struct Choice<'a> {
    problem: &'a Problem,
    layout: &'a Layout,
    random: Rng,
    /// The solution's options, and those of them that are no followers.
    solution: &'a [u32],
    pub leaders: Vec<u32>,
    /// Per item: one of the solution's options that holds it.
    occupants: Vec<Option<u32>>,
    /// Per option: whether it is in the solution, and not released.
    pub is_kept: Vec<bool>,
    pub released: Vec<u32>,
    /// Per item: whether options that hold it may come in.
    pub is_open: Vec<bool>,
    /// If there are any: the only blocks in which to release more.
    blocks: Vec<u32>,
    /// The options that came in last, in random order.
    pub recent: Vec<u32>,
    pub work: usize,
}

impl<'a> Choice<'a> {
    pub fn new(problem: &'a Problem, layout: &'a Layout, solution: &'a [u32], random: Rng) -> Self {
        let mut is_kept = vec![false; problem.option_count()];
        let mut occupants = vec![None; problem.item_count()];
        for &option in solution {
            is_kept[option as usize] = true;
            for &item in problem.items_of(option) {
                occupants[item as usize] = Some(option);
            }
        }
        let leaders = solution
            .iter()
            .filter(|&&it| !layout.is_follower[it as usize]);
        Choice {
            problem,
            layout,
            random,
            solution,
            leaders: leaders.copied().collect(),
            occupants,
            is_kept,
            released: Vec::new(),
            is_open: vec![false; problem.item_count()],
            blocks: Vec::new(),
            recent: Vec::new(),
            work: problem.size(),
        }
    }

    /// Releases the solution's option that is this one or stands in its place.
    fn release(&mut self, option: u32) {
        self.work += 10;
        let block = self.layout.block_of[option as usize];
        if !self.blocks.is_empty() && block.is_some_and(|block| !self.blocks.contains(&block)) {
            return;
        }
        let rival =
            self.layout.homes[option as usize].and_then(|home| self.occupants[home as usize]);
        for option in [option].into_iter().chain(rival) {
            if self.is_kept[option as usize] && !self.layout.is_follower[option as usize] {
                self.is_kept[option as usize] = false;
                self.released.push(option);
                let items = self.problem.items_of(option).iter();
                items.for_each(|&item| self.is_open[item as usize] = true);
            }
        }
    }

    /// Releases all that could hold an item, from some place on, until `size` are released.
    fn release_item(&mut self, item: u32, size: usize) {
        self.is_open[item as usize] = true;
        let holders = self.layout.holders(item);
        let (before, after) = holders.split_at(self.random.usize(..=holders.len()));
        for &holder in after.iter().chain(before) {
            if self.released.len() < size {
                self.release(holder);
            }
        }
    }

    /// Opens an item whose rule is broken. Releases all that could hold it, unless a follower may.
    pub fn release_broken(&mut self, item: u32) {
        let holders = self.layout.holders(item);
        self.is_open[item as usize] = true;
        if holders
            .iter()
            .any(|&it| self.layout.is_follower[it as usize])
        {
            return;
        }
        self.release_item(item, usize::MAX);
        // Whatever is in the way of a home that is empty is at the items of its options.
        let housed = holders
            .iter()
            .filter(|&&it| self.layout.homes[it as usize] == Some(item));
        for &item in housed.flat_map(|&option| self.problem.items_of(option)) {
            self.is_open[item as usize] = true;
        }
    }

    /// Releases `size` options, which must be fewer than the leaders.
    pub fn grow(&mut self, kind: Kind, size: usize) {
        if kind == Kind::Recent {
            while self.released.len() < size
                && let Some(option) = self.recent.pop()
            {
                self.release(option);
            }
            return self.spread(size);
        }
        let seed = self.seed(kind);
        if matches!(kind, Kind::Blocks | Kind::NearInBlocks) {
            let stretch = if kind == Kind::Blocks {
                1.0
            } else {
                1.5 + 2.5 * self.random.f64()
            };
            self.choose_blocks(seed, (stretch * size as f64) as usize);
        }
        if kind == Kind::Blocks {
            for place in 0..self.leaders.len() {
                self.release(self.leaders[place]);
            }
            return;
        }
        let mut items = Vec::new();
        let mut idle = usize::MAX;
        while self.released.len() < size {
            let count = self.released.len();
            self.work += 200;
            let item = if idle >= IDLE_STEPS {
                idle = 0;
                let item = match items.is_empty() {
                    true => seed,
                    false => None,
                };
                if item.is_none() {
                    let any = self.leaders[self.random.usize(..self.leaders.len())];
                    self.release(any);
                }
                item
            } else {
                self.step(kind, &items)
            };
            if let Some(item) = item {
                items.push(item);
                let is_whole = matches!(kind, Kind::Near | Kind::NearInBlocks | Kind::Alike);
                self.release_item(
                    item,
                    if is_whole {
                        size
                    } else {
                        self.released.len() + 1
                    },
                );
            }
            idle = if self.released.len() > count {
                0
            } else {
                idle + 1
            };
        }
    }

    /// The same, outward from what is released, through the smallest items first.
    pub fn spread(&mut self, size: usize) {
        let mut is_done = vec![false; self.is_open.len()];
        while self.released.len() < size {
            let open = (0..is_done.len()).filter(|&it| self.is_open[it] && !is_done[it]);
            let mut items = Vec::from_iter(
                open.map(|item| ((self.layout.holders[item].len() + 1).ilog2(), item)),
            );
            self.work += 3 * is_done.len() + 50 * items.len();
            if items.is_empty() {
                return self.grow(Kind::Rivals, size);
            }
            self.random.shuffle(&mut items);
            items.arrange_by_key(|it| it.0);
            for &(_, item) in items.iter().take_while(|it| it.0 == items[0].0) {
                is_done[item] = true;
                self.release_item(item as u32, size);
            }
        }
    }

    /// Keeps to some blocks that have at least `size` leaders, if there are so many. The first could
    /// hold the `seed`.
    fn choose_blocks(&mut self, seed: Option<u32>, size: usize) {
        let layout = self.layout;
        let mut blocks = Vec::from_iter(0..layout.blocks.len() as u32);
        self.random.shuffle(&mut blocks);
        let holder = seed.and_then(|seed| self.random.choice(layout.holders(seed)));
        let first = holder.and_then(|&holder| layout.block_of[holder as usize]);
        let others = blocks.into_iter().filter(|&block| Some(block) != first);
        let mut count = 0;
        for block in first.into_iter().chain(others) {
            let options = layout.blocks[block as usize].iter().map(|&it| it as usize);
            let own = options
                .filter(|&it| self.is_kept[it] && !layout.is_follower[it])
                .count();
            count += own;
            self.blocks.push(block);
            if count >= size {
                break;
            }
        }
    }

    /// An item to begin with. Half of the time it is near an option that is dear for its home.
    fn seed(&mut self, kind: Kind) -> Option<u32> {
        let regrets = self
            .solution
            .iter()
            .map(|&it| self.layout.regrets[it as usize]);
        let mut left = self.random.f64() * regrets.clone().sum::<f64>();
        let dear = regrets.clone().position(|regret| {
            left -= regret;
            left < 0.0
        });
        let mut option = match dear.filter(|_| self.random.bool()) {
            Some(place) => self.solution[place],
            None => *self.random.choice(&self.leaders)?,
        };
        if kind == Kind::Alike || !self.layout.is_follower[option as usize] {
            option = self.neighbor(option, false)?;
        }
        self.item_of(option, true)
    }

    fn step(&mut self, kind: Kind, items: &[u32]) -> Option<u32> {
        let first = items.first().copied();
        let option = match kind {
            Kind::Random => {
                let any = *self.random.choice(&self.leaders)?;
                self.release(any);
                return None;
            }
            Kind::Rivals => {
                let from = *self.random.choice(&self.released)?;
                let rivals = Vec::from_iter((0..4).filter_map(|_| self.neighbor(from, true)));
                let price = |&it: &u32| {
                    self.problem.costs[it as usize] / self.problem.span(it).len() as i64
                };
                let rival = rivals.into_iter().min_by_key(price)?;
                let item = *self.random.choice(self.problem.items_of(rival))?;
                self.release(self.occupants[item as usize]?);
                return None;
            }
            Kind::Near | Kind::NearInBlocks => {
                let item = *self.random.choice(items)?;
                let from = *self.random.choice(self.layout.holders(item))?;
                self.neighbor(from, true)?
            }
            _ => *self.random.choice(&self.leaders)?,
        };
        // Items are alike if they have about as many options, and as high a bound.
        let first = first?;
        let upper = |item: u32| {
            self.problem
                .bounds
                .get(item as usize)
                .map_or(1, |it| it.upper)
        };
        let ratio =
            |one: usize, other: usize| one.max(other).max(1) as f64 / one.min(other).max(1) as f64;
        let distance = |&item: &u32| {
            let degrees = ratio(
                self.layout.holders(item).len(),
                self.layout.holders(first).len(),
            );
            (100.0 * degrees * ratio(upper(item) as usize, upper(first) as usize)) as u64
        };
        let likest = self
            .problem
            .items_of(option)
            .iter()
            .copied()
            .min_by_key(distance);
        likest.filter(|item| distance(item) <= 200 && !items.contains(item))
    }

    /// One of an option's items, which tends to be large or else small.
    fn item_of(&mut self, option: u32, is_large: bool) -> Option<u32> {
        let items = self.problem.items_of(option);
        let sample = (0..1 + items.len() / 2).filter_map(|_| self.random.choice(items).copied());
        let size = |&item: &u32| self.layout.holders(item).len();
        match is_large {
            true => sample.max_by_key(size),
            false => sample.take(2).min_by_key(size),
        }
    }

    /// An option that shares an item with this one: a small item if it `is_close`, or else any.
    fn neighbor(&mut self, option: u32, is_close: bool) -> Option<u32> {
        let item = match is_close {
            true => self.item_of(option, false)?,
            false => *self.random.choice(self.problem.items_of(option))?,
        };
        self.random.choice(self.layout.holders(item)).copied()
    }
}
