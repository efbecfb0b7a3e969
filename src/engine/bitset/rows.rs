//! The rows of a packing, which are filled on first use.
//!
//! Where it is cheaper, an option's row is *composed* of the columns of its exact items and the rows of
//! its classes. Otherwise it comes from the base in the first packing, and by packing the parent's row
//! in the others. Packings shrink geometrically, so that recursion is shallow.

use super::aligned::Aligned;
use super::base::Base;
use super::bits::{self, BLOCK, LEAST_WIDTH, LINE, WORD};
use super::isa::Isa;
use super::packing::{Packing, View};

#[derive(Debug, Default)]
pub(super) struct Rows {
    /// Per bit of a set: the options that can stand beside that one.
    options: Aligned,
    filled: Vec<u64>,
    /// Per counted item: the options without it.
    items: Aligned,
    /// Per class, if they are few: the options that can stand beside it.
    classes: Aligned,
    /// For the items and for the classes: which have their rows.
    known: [Vec<bool>; 2],
    /// Some options that are to be filled, as a set and as a list.
    missing: Vec<u64>,
    listed: Vec<u16>,
    missing_classes: Vec<u16>,
}

/// The rows of one kind, in any packing.
#[derive(Clone, Copy)]
enum Kind {
    Item,
    Class,
    Option,
}

impl Rows {
    #[inline(always)]
    pub fn reset(&mut self, base: &Base, width: usize) {
        let items = if base.counted { base.items.len() } else { 0 };
        self.options.make_room(width * WORD * width + LINE);
        self.items.make_room(items * width);
        self.classes.make_room(base.class_count() * width);
        self.filled.clear();
        self.filled.resize(width, 0);
        self.missing.resize(width, 0);
        for (known, count) in self.known.iter_mut().zip([items, base.class_count()]) {
            known.clear();
            known.resize(count, false);
        }
    }

    /// Has the options' rows filled again.
    pub fn forget(&mut self) {
        self.filled.fill(0);
    }

    /// Those of the options, of which some may not be filled.
    #[inline(always)]
    pub fn all(&self, width: usize) -> &[u64] {
        &self.options[..width * WORD * width]
    }

    /// The same, with at least a line of any words after them.
    #[inline(always)]
    pub fn padded(&self) -> &[u64] {
        &self.options
    }

    #[inline(always)]
    pub fn is_filled(&self, option: usize) -> bool {
        bits::contains(&self.filled, option)
    }

    /// Takes two options out of each other's rows, which are filled.
    #[inline(always)]
    pub fn part(&mut self, one: usize, other: usize) {
        let width = self.filled.len();
        bits::remove(&mut self.options[one * width..], other);
        bits::remove(&mut self.options[other * width..], one);
    }

    #[inline(always)]
    fn of(&mut self, kind: Kind) -> &mut [u64] {
        match kind {
            Kind::Option => &mut self.options,
            Kind::Item => &mut self.items,
            Kind::Class => &mut self.classes,
        }
    }
}

/// Fills some options' rows from their columns and the rows of their classes, `N` words at a time.
#[inline(always)]
fn compose<const N: usize>(packing: &mut Packing, base: &Base, options: &[u16]) {
    let length = if N == LINE { packing.width / N } else { 1 };
    let columns = packing.columns.as_chunks::<N>().0;
    let classes = packing.rows.classes.as_chunks::<N>().0;
    let rows = packing.rows.options.as_chunks_mut::<N>().0;
    for option in options.iter().map(|&it| usize::from(it)) {
        let origin = usize::from(packing.origins[option]);
        let (items, own_classes) = (base.exact_items(origin), base.classes_of(origin));
        let row = &mut rows[option * length..][..length];
        for (index, words) in row.iter_mut().enumerate() {
            let mut kept = [u64::MAX; N];
            for &item in items {
                let column = columns[usize::from(item) * length + index];
                kept = bits::lanes(|lane| kept[lane] & !column[lane]);
                bits::keep_loop_simple();
            }
            for &class in own_classes {
                let class = classes[usize::from(class) * length + index];
                kept = bits::lanes(|lane| kept[lane] & class[lane]);
                bits::keep_loop_simple();
            }
            *words = kept;
        }
        // Any other is left out already, and a store to one word would hold up a load of them all.
        if items.is_empty() {
            bits::remove(row.as_flattened_mut(), option);
        }
    }
}

impl View<'_> {
    /// The options that can stand beside `option`.
    #[inline(always)]
    pub fn row(&mut self, isa: impl Isa, option: usize, width: usize) -> &[u64] {
        if !self.packing.rows.is_filled(option) {
            bits::insert(&mut self.packing.rows.filled, option);
            self.fill(isa, Kind::Option, &[option as u16]);
        }
        &self.packing.rows.options[option * width..][..width]
    }

    /// Fills the rows of a set of options. That takes far less time together than one by one.
    #[inline(always)]
    pub fn fill_rows(&mut self, isa: impl Isa, options: &[u64]) {
        let rows = &mut self.packing.rows;
        let missing = &mut rows.missing[..options.len()];
        bits::set_to_difference(missing, options, &rows.filled);
        if isa.meet(missing, missing) {
            self.fill_missing(isa);
        }
    }

    #[inline(never)]
    fn fill_missing(&mut self, isa: impl Isa) {
        let rows = &mut self.packing.rows;
        let mut listed = std::mem::take(&mut rows.listed);
        listed.resize(listed.len().max((rows.filled.len() + 1) * WORD), 0);
        let count = isa.run(
            #[inline(always)]
            || {
                bits::add(&mut rows.filled, &rows.missing);
                isa.list(&rows.missing, 0, &mut listed)
            },
        );
        self.fill(isa, Kind::Option, &listed[..count]);
        self.packing.rows.listed = listed;
    }

    /// The options that do not hold a counted item.
    #[inline(always)]
    pub fn without(&mut self, isa: impl Isa, item: usize, width: usize) -> &[u64] {
        self.shared_row(isa, Kind::Item, item, width)
    }

    /// The row of an item or a class.
    #[inline(always)]
    fn shared_row(&mut self, isa: impl Isa, kind: Kind, row: usize, width: usize) -> &[u64] {
        if !std::mem::replace(&mut self.packing.rows.known[kind as usize][row], true) {
            self.fill(isa, kind, &[row as u16]);
        }
        &self.packing.rows.of(kind)[row * width..][..width]
    }

    /// Fills the rows of the classes of some options.
    fn fill_classes(&mut self, isa: impl Isa, options: &[u16]) {
        let mut missing = std::mem::take(&mut self.packing.rows.missing_classes);
        let filled = &mut self.packing.rows.known[Kind::Class as usize][..];
        missing.resize(filled.len() + 1, 0);
        let (origins, mut count) = (&self.packing.origins[..], 0);
        for &option in options {
            for &class in self.base.classes_of(origins[usize::from(option)].into()) {
                missing[count] = class;
                count += usize::from(!std::mem::replace(&mut filled[usize::from(class)], true));
            }
        }
        if count > 0 {
            self.fill(isa, Kind::Class, &missing[..count]);
        }
        self.packing.rows.missing_classes = missing;
    }

    /// It books no work in the first packing of a whole problem: those rows outlast a query, and a
    /// query's choices must not depend on earlier ones.
    #[inline(never)]
    fn fill(&mut self, isa: impl Isa, kind: Kind, rows: &[u16]) {
        let width = self.packing.width;
        let each = if matches!(kind, Kind::Option)
            && self.packing.is_composed
            && self.base.pairs.is_none()
        {
            if self.base.class_count() > 0 {
                self.fill_classes(isa, rows);
            }
            let (packing, base) = (&mut *self.packing, &*self.base);
            isa.run(
                #[inline(always)]
                || match width {
                    LEAST_WIDTH => compose::<LEAST_WIDTH>(packing, base, rows),
                    BLOCK => compose::<BLOCK>(packing, base, rows),
                    12 => compose::<12>(packing, base, rows),
                    _ => compose::<LINE>(packing, base, rows),
                },
            );
            20 + self.base.mean_parts * (3 + width / 3)
        } else if self.ancestors.is_empty() {
            self.fill_from_base(kind, rows);
            100 + 10 * width
        } else {
            isa.run(
                #[inline(always)]
                || self.fill_from_parent(isa, kind, rows),
            )
        };
        if !self.ancestors.is_empty() || self.base.options.len() < self.problem.option_count() {
            self.work += (30 + each * rows.len()) as u64;
        }
    }

    fn fill_from_base(&mut self, kind: Kind, rows: &[u16]) {
        let width = self.packing.width;
        for row in rows.iter().map(|&it| usize::from(it)) {
            let words = &mut self.packing.rows.of(kind)[row * width..][..width];
            words.fill(u64::MAX);
            let strike = |option| bits::remove(words, option);
            match kind {
                Kind::Option => self.base.compatible_with(self.problem, row, words),
                Kind::Item => self.base.column(row).for_each(strike),
                Kind::Class => self.base.rivals(row).for_each(strike),
            }
        }
    }

    /// Returns the work of each.
    #[inline(always)]
    fn fill_from_parent(&mut self, isa: impl Isa, kind: Kind, rows: &[u16]) -> usize {
        let mut parent = View::of(self.problem, self.base, self.ancestors);
        let (width, wider) = (self.packing.width, parent.packing.width);
        let (packer, all) = (&self.packing.packer, self.packing.rows.of(kind));
        for row in rows.iter().map(|&it| usize::from(it)) {
            let source = match kind {
                Kind::Option => parent.row(isa, packer.members()[row].into(), wider),
                _ => parent.shared_row(isa, kind, row, wider),
            };
            packer.pack(isa, source, &mut all[row * width..][..width]);
        }
        self.work += parent.work;
        // The rows of a wide parent are seldom in the cache.
        let misses = if wider > 8 * BLOCK && matches!(kind, Kind::Option) {
            wider
        } else {
            0
        };
        10 + packer.work() as usize * 2 / 3 + misses
    }
}
