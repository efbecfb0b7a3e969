//! The sub-problem that the bitset engine was given, in small local numbers.
//!
//! Items that allow at most one option, secondary items among them, act only through conflict rows.
//! The others fall in three classes: *exact* items need one option and allow one; *counted* items
//! allow several, and are *needy* if they also need some. Local item numbers put the exact and
//! needy items first, in the model's order.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::fast::FixedState;
use quadrille_base::{Bounds, Lists, Problem, Sort, UNCOLORED};

use super::{Pairs, bits};

/// Classes get rows if each has this many options: quick rows, against `Bitset::footprint`.
const OPTIONS_PER_CLASS: usize = 4;

/// An option's local items, as ranges of `Base::lists`: exact from `start`, then needy counted,
/// then other counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct ItemRanges {
    start: u32,
    exact_end: u32,
    needy_end: u32,
    end: u32,
}

/// A tally takes an option's items four at a time. These are filled up with items that stand for
/// nothing, and follow the needy ones.
pub(super) type Quad = [u16; 4];

/// The items that stand for nothing: one for each place of a quad.
pub(super) const FILLERS: usize = size_of::<Quad>() / size_of::<u16>();

/// A group of options that hold one item in one color, and so conflict with the same others.
#[derive(Debug)]
struct Class {
    size: usize,
    /// The options that this class does not rule out, once that has been worth storing.
    compatible: Vec<u64>,
}

#[derive(Debug, Default)]
pub(super) struct Base {
    /// Per local option: its number in the model.
    pub options: Vec<u32>,
    /// Per local item: its number in the model.
    pub items: Vec<u32>,
    /// Per local item.
    pub bounds: Vec<Bounds>,
    /// How many local items need options.
    pub needy_count: usize,
    /// Whether every option has an exact item and no counted one.
    pub plain: bool,
    /// Whether each needy item has the same number here as in the model.
    pub in_model_order: bool,
    /// Whether any item is counted.
    pub counted: bool,
    /// The counted items.
    pub multiples: Vec<u16>,
    /// Whether every option has an item that needs all that it allows. Then no option is live once
    /// the needs are met.
    pub is_anchored: bool,
    /// Whether any item allows one option or one color, and needs none.
    pub has_optional_items: bool,
    /// The needy items of an option, on average.
    pub mean_needy: usize,
    /// Work to tally one dead option.
    pub tally_work: usize,
    /// The rows of the options, if it is the whole problem and they have been pruned.
    pub pairs: Option<Arc<Pairs>>,
    ranges: Vec<ItemRanges>,
    lists: Vec<u16>,
    /// The needy items again: per option, a first quad and a range of `more_quads`.
    quads: Vec<(Quad, Range<u32>)>,
    more_quads: Vec<Quad>,
    /// Per item of the model: its slot, while it occurs here.
    slots: Vec<u32>,
    /// Per slot: the item of the model, and whether it allows only one option or one color.
    slotted: Vec<(u32, bool)>,
    /// Per slot: the local options that hold the item, each with its color.
    holders: Lists<(u16, u32)>,
    classes: HashMap<(u32, u32), Class, FixedState>,
    /// Whether the classes are so few that each has a row. Those of exact items need none.
    pub has_few_classes: bool,
    /// The exact items and the classes of an option, on average.
    pub mean_parts: usize,
    /// Per class, if they are few: its slot and its color.
    few_classes: Vec<(u32, u32)>,
    /// Per option, and one more: where its classes start in `class_lists`.
    class_starts: Vec<u32>,
    class_lists: Vec<u16>,
    /// A class of at least this many options stores its row, which bounds them by a quarter of the
    /// conflict rows.
    large_class: usize,
}

/// Marks an item of the problem that is not in the base.
const NO_SLOT: u32 = u32::MAX;

impl Base {
    /// Takes in `options`, whose primary items have the remaining `bounds`, none with an upper
    /// bound of zero.
    pub fn load(
        &mut self,
        problem: &Problem,
        options: impl Iterator<Item = u32>,
        bounds: impl Fn(u32) -> Bounds,
    ) {
        self.options.clear();
        self.options.extend(options);
        self.gather_holders(problem, &bounds);

        let primaries = self
            .slotted
            .iter()
            .map(|&(item, _)| item)
            .filter(|&item| item < problem.bounds.len() as u32);
        let mut items: Vec<u32> = primaries.collect();
        // A sum may bind where the number of options does not, and joins them in one component.
        let binds = |item| {
            let upper = bounds(item).upper;
            upper > 1
                && ((upper as usize) < self.holders_of(item).len() || problem.sum(item).is_some())
        };
        items.retain(|&item| bounds(item).lower > 0 || binds(item));
        items.arrange_by_key(|&item| (bounds(item).lower == 0, item));
        self.bounds = items.iter().map(|&item| bounds(item)).collect();
        self.items = items;
        self.needy_count = self.bounds.partition_point(|bounds| bounds.lower > 0);
        let is_counted = |&item: &u16| self.bounds[usize::from(item)] != Bounds::ONCE;
        self.multiples = (0..self.items.len() as u16).filter(is_counted).collect();
        self.counted = !self.multiples.is_empty();
        self.in_model_order = self.items[..self.needy_count]
            .iter()
            .copied()
            .eq(0..self.needy_count as u32);
        self.lay_out_lists(problem);
        self.lay_out_quads();
        self.has_few_classes = self.lay_out_classes(problem, bounds).is_some();
        if !self.has_few_classes {
            self.few_classes.clear();
        }
        let exact = (0..self.options.len()).map(|option| self.exact_items(option).len());
        self.mean_parts =
            (exact.sum::<usize>() + self.class_lists.len()) / self.options.len().max(1);
    }

    /// Gives nothing if the classes are not few.
    fn lay_out_classes(&mut self, problem: &Problem, bounds: impl Fn(u32) -> Bounds) -> Option<()> {
        self.few_classes.clear();
        self.class_lists.clear();
        self.class_starts.clear();
        self.class_starts.reserve(self.options.len() + 1);
        self.class_starts.push(0);
        let mut numbers = HashMap::with_hasher(FixedState::default());
        for &option in &self.options {
            for entry in problem.span(option) {
                let item = problem.items[entry];
                let slot = self.slots[item as usize];
                let is_exact = (item as usize) < problem.primary_count() && bounds(item).lower > 0;
                if is_exact || !self.slotted[slot as usize].1 {
                    continue;
                }
                let class = (slot, problem.colors[entry]);
                self.class_lists
                    .push(*numbers.entry(class).or_insert_with(|| {
                        self.few_classes.push(class);
                        self.few_classes.len() as u16 - 1
                    }));
                if OPTIONS_PER_CLASS * self.few_classes.len() > self.options.len() {
                    return None;
                }
            }
            self.class_starts.push(self.class_lists.len() as u32);
        }
        Some(())
    }

    #[inline(always)]
    pub fn class_count(&self) -> usize {
        self.few_classes.len()
    }

    /// An option's classes, if they are few.
    #[inline(always)]
    pub fn classes_of(&self, option: usize) -> &[u16] {
        &self.class_lists
            [self.class_starts[option] as usize..self.class_starts[option + 1] as usize]
    }

    /// The options that clash with those of one of the few classes.
    pub fn rivals(&self, class: usize) -> impl Iterator<Item = usize> {
        let (slot, color) = self.few_classes[class];
        let holders = self.holders[slot as usize].iter();
        let rivals = holders.filter(move |holder| color == UNCOLORED || holder.1 != color);
        rivals.map(|&(rival, _)| rival.into())
    }

    fn gather_holders(&mut self, problem: &Problem, bounds: impl Fn(u32) -> Bounds) {
        self.slots.resize(problem.item_count(), NO_SLOT);
        for (item, _) in self.slotted.drain(..) {
            self.slots[item as usize] = NO_SLOT;
        }
        self.slotted
            .reserve(problem.item_count().min(self.options.len()));
        for &item in self.options.iter().flat_map(|&it| problem.items_of(it)) {
            if self.slots[item as usize] == NO_SLOT {
                self.slots[item as usize] = self.slotted.len() as u32;
                let is_single = item as usize >= problem.primary_count() || bounds(item).upper == 1;
                self.slotted.push((item, is_single));
            }
        }
        let slots = &self.slots;
        let entries = (0..).zip(&self.options).flat_map(|(local, &option)| {
            let slot = |entry: usize| slots[problem.items[entry] as usize] as usize;
            (problem.span(option)).map(move |entry| (slot(entry), (local, problem.colors[entry])))
        });
        self.holders = Lists::grouped(self.slotted.len(), entries);
        let entries = self.holders.elements.len();
        self.classes.clear();
        self.large_class = 4 * entries / self.options.len().max(1) + 1;
    }

    fn lay_out_lists(&mut self, problem: &Problem) {
        let mut local_items = vec![None; self.slotted.len()];
        for (local, (&item, &bounds)) in self.items.iter().zip(&self.bounds).enumerate() {
            let class = usize::from(bounds != Bounds::ONCE) + usize::from(bounds.lower == 0);
            local_items[self.slots[item as usize] as usize] = Some((class, local as u16));
        }
        self.lists.clear();
        self.lists.reserve(self.holders.elements.len());
        self.ranges.clear();
        self.ranges.reserve(self.options.len());
        for &option in &self.options {
            let start = self.lists.len() as u32;
            let held = problem
                .primaries(option)
                .iter()
                .filter_map(|&item| local_items[self.slots[item as usize] as usize]);
            let [exact_end, needy_end, end] = [0, 1, 2].map(|class| {
                self.lists.extend(
                    held.clone()
                        .filter(|held| held.0 == class)
                        .map(|held| held.1),
                );
                self.lists.len() as u32
            });
            self.ranges.push(ItemRanges {
                start,
                exact_end,
                needy_end,
                end,
            });
        }
        let is_anchor = |&item: &u16| {
            let bounds = self.bounds[usize::from(item)];
            bounds.lower == bounds.upper
        };
        self.is_anchored =
            (0..self.options.len()).all(|option| self.needy_items(option).iter().any(is_anchor));
        self.plain = !self.counted && self.is_anchored;
        let tallied: usize = self
            .ranges
            .iter()
            .map(|ranges| (ranges.needy_end - ranges.start) as usize)
            .sum();
        self.mean_needy = (tallied / self.options.len().max(1)).max(1);
        self.tally_work = 7 + self.mean_needy;
        self.has_optional_items = self.slotted.len() > self.items.len();
    }

    fn lay_out_quads(&mut self) {
        let mut quads = std::mem::take(&mut self.quads);
        let mut more = std::mem::take(&mut self.more_quads);
        quads.clear();
        quads.reserve(self.options.len());
        more.clear();
        let filler = |lane: usize| (self.needy_count + lane) as u16;
        let quad = |items: &[u16]| -> Quad {
            bits::lanes(|lane| items.get(lane).copied().unwrap_or(filler(lane)))
        };
        for items in (0..self.options.len()).map(|option| self.needy_items(option)) {
            let start = more.len() as u32;
            more.extend(items.chunks(4).skip(1).map(quad));
            quads.push((quad(items), start..more.len() as u32));
        }
        self.quads = quads;
        self.more_quads = more;
    }

    fn holders_of(&self, item: u32) -> &[(u16, u32)] {
        &self.holders[self.slots[item as usize] as usize]
    }

    #[inline(always)]
    fn list(&self, range: Range<u32>) -> &[u16] {
        &self.lists[range.start as usize..range.end as usize]
    }

    /// An option's exact items.
    #[inline(always)]
    pub fn exact_items(&self, option: usize) -> &[u16] {
        self.list(self.ranges[option].start..self.ranges[option].exact_end)
    }

    /// The same as a function, which a loop can keep in registers.
    #[inline(always)]
    pub fn exact_lists<'a>(&'a self) -> impl Copy + Fn(u16) -> &'a [u16] {
        let (ranges, lists) = (&self.ranges[..], &self.lists[..]);
        #[inline(always)]
        move |option| {
            let ranges = &ranges[usize::from(option)];
            &lists[ranges.start as usize..ranges.exact_end as usize]
        }
    }

    /// An option's items that needed options at the start, exact or counted.
    #[inline(always)]
    pub fn needy_items(&self, option: usize) -> &[u16] {
        self.list(self.ranges[option].start..self.ranges[option].needy_end)
    }

    /// An option's first needy items, and whether it has more.
    #[inline(always)]
    pub fn first_quad(&self, option: usize) -> (Quad, bool) {
        let (first, more) = &self.quads[option];
        (*first, more.start < more.end)
    }

    #[inline(always)]
    pub fn more_quads(&self, option: usize) -> &[Quad] {
        let more = &self.quads[option].1;
        &self.more_quads[more.start as usize..more.end as usize]
    }

    /// An option's counted items.
    #[inline(always)]
    pub fn counted_items(&self, option: usize) -> &[u16] {
        self.list(self.ranges[option].exact_end..self.ranges[option].end)
    }

    /// The options that hold a local item.
    pub fn column(&self, item: usize) -> impl Iterator<Item = usize> {
        self.holders_of(self.items[item])
            .iter()
            .map(|&(option, _)| option as usize)
    }

    /// Cuts a full `row` down to the options that can stand beside `option`, going by the items
    /// that allow only one, or by the pruned pairs.
    pub fn compatible_with(&mut self, problem: &Problem, option: usize, row: &mut [u64]) {
        if let Some(pairs) = &self.pairs {
            return row.copy_from_slice(pairs.row(option));
        }
        bits::remove(row, option);
        for entry in problem.span(self.options[option]) {
            let slot = self.slots[problem.items[entry] as usize];
            let color = problem.colors[entry];
            let holders = &self.holders[slot as usize];
            let strike_rivals = |row: &mut [u64]| {
                let rivals = holders
                    .iter()
                    .filter(|holder| color == UNCOLORED || holder.1 != color);
                rivals.for_each(|&(rival, _)| bits::remove(row, rival as usize));
            };
            if !self.slotted[slot as usize].1 {
                continue;
            }
            if holders.len() < self.large_class.max(row.len()) {
                strike_rivals(row);
                continue;
            }
            let class = self.classes.entry((slot, color)).or_insert_with(|| Class {
                size: holders.iter().filter(|holder| holder.1 == color).count(),
                compatible: Vec::new(),
            });
            if class.size < self.large_class {
                strike_rivals(row);
                continue;
            }
            if class.compatible.is_empty() {
                class.compatible.resize(row.len(), u64::MAX);
                strike_rivals(&mut class.compatible);
            }
            bits::keep(row, &class.compatible);
        }
    }
}
