//! Packings: the columns and conflict rows of some options, numbered densely.
//!
//! The first packing holds all the options of the base. When few of a packing's options are still
//! live, they are *re-packed* into a narrower packing, where every operation touches fewer words.
//! Rows are filled on first use. Where it is cheaper, an option's row is *composed* of the columns
//! of its exact items and the rows of its classes. Otherwise it comes from the base in the first
//! packing, and by packing the parent's row in the others.

use std::ops::Range;

use quadrille_base::Problem;

use super::aligned::Aligned;
use super::base::Base;
use super::bits::{self, BLOCK, WIDEST_FIXED, WORD};
use super::isa::Isa;
use super::packer::Packer;

/// The bits of a packing's sets past its last option are arbitrary. Every use masks them with the
/// live options.
#[derive(Debug, Default)]
pub(super) struct Packing {
    pub width: usize,
    /// Per option here: its number in the base.
    pub origins: Vec<u16>,
    /// Per needy item of the base: the options that hold it. Valid for the items open when the
    /// packing was made.
    columns: Aligned,
    /// Per needy item, in a wide packing: the blocks of words outside which its column is empty.
    extents: Vec<Range<u16>>,
    /// Per bit of a set: the options that can stand beside that one. Then, if any item is counted,
    /// per item: the options without it. Then per class, if they are few: those that can stand
    /// beside it.
    rows: Aligned,
    filled: Vec<bool>,
    /// Whether an option's row is made from its columns and classes, unless pairs have been pruned.
    pub is_composed: bool,
    /// Its members are the options here, by their numbers in the parent packing.
    packer: Packer,
}

impl Packing {
    /// Makes this the first packing of `base`.
    pub fn fill_from(&mut self, base: &Base) {
        self.origins.clear();
        self.origins.extend(0..base.options.len() as u16);
        self.reserve(base);
        self.columns[..base.needy_count * self.width].fill(0);
        for item in 0..base.needy_count {
            let column = &mut self.columns[item * self.width..][..self.width];
            base.column(item)
                .for_each(|option| bits::insert(column, option));
            self.note_extent(item);
        }
    }

    /// Makes this the packing of the `live` options of `parent`, with columns for the `open` items.
    /// Returns the work.
    #[inline(always)]
    pub fn narrow(
        &mut self,
        isa: impl Isa,
        base: &Base,
        parent: &Packing,
        live: &[u64],
        open: &[u64],
    ) -> u64 {
        self.packer.select(isa, live);
        let places = self.packer.members().iter();
        self.origins.clear();
        self.origins
            .extend(places.map(|&place| parent.origins[place as usize]));
        self.reserve(base);
        let composing = base.mean_parts * (3 + self.width / 4);
        self.is_composed &= composing < self.packer.work() as usize + parent.width;
        let work = 150 + 4 * self.origins.len() as u64;
        let open_count = bits::count(open) as u64;
        let packing_work = open_count * self.packer.work();
        let listing_work = open_count * (4 + self.width as u64 / 2)
            + 2 * (self.origins.len() * base.tally_work) as u64;
        if listing_work < packing_work {
            for item in bits::ones(open) {
                bits::clear(&mut self.columns[item * self.width..][..self.width]);
                self.extents[item] = 0..0;
            }
            self.list_columns(base);
            return work + listing_work;
        }
        for item in bits::ones(open) {
            let column = &mut self.columns[item * self.width..][..self.width];
            self.packer
                .pack(isa, parent.column(item, parent.width), column);
            self.note_extent(item);
        }
        work + packing_work
    }

    /// Puts each option in the columns of its needy items. That suits short columns.
    #[inline(always)]
    fn list_columns(&mut self, base: &Base) {
        for (option, &origin) in self.origins.iter().enumerate() {
            let block = (option / (WORD * BLOCK)) as u16;
            for item in base
                .needy_items(origin.into())
                .iter()
                .map(|&item| usize::from(item))
            {
                bits::insert(&mut self.columns[item * self.width..], option);
                let extent = &mut self.extents[item];
                let start = if extent.end == 0 { block } else { extent.start };
                *extent = start..block + 1;
            }
        }
    }

    #[inline(always)]
    fn reserve(&mut self, base: &Base) {
        self.width = bits::width_for(self.origins.len());
        self.is_composed = base.has_few_classes && self.origins.len() >= base.class_count();
        let row_count = self.width * WORD + base.first_class_row() + base.class_count();
        self.rows.make_room(row_count * self.width);
        let column_count = base.needy_count.next_multiple_of(WORD);
        self.columns.make_room(column_count * self.width);
        self.extents.resize(base.needy_count, 0..0);
        self.filled.clear();
        self.filled.resize(row_count, false);
    }

    #[inline(always)]
    fn note_extent(&mut self, item: usize) {
        if self.width > WIDEST_FIXED {
            let used = self.origins.len().div_ceil(WORD);
            let column = &self.column(item, self.width)[..used];
            let first = column.iter().position(|&word| word != 0).unwrap_or(0);
            let last = column.iter().rposition(|&word| word != 0).unwrap_or(0);
            self.extents[item] = (first / BLOCK) as u16..(last / BLOCK + 1) as u16;
        }
    }

    /// `width` is the packing's own, passed in so that it can be a constant.
    #[inline(always)]
    pub fn column(&self, item: usize, width: usize) -> &[u64] {
        &self.columns[item * width..][..width]
    }

    /// The options' rows, and which of them are filled.
    #[inline(always)]
    pub fn rows(&self, width: usize) -> (&[u64], &[bool]) {
        (
            &self.rows[..width * WORD * width],
            &self.filled[..width * WORD],
        )
    }

    pub fn forget_rows(&mut self) {
        self.filled.fill(false);
    }

    /// Takes two options out of each other's rows, which are filled.
    #[inline(always)]
    pub fn part(&mut self, one: usize, other: usize) {
        bits::remove(&mut self.rows[one * self.width..], other);
        bits::remove(&mut self.rows[other * self.width..], one);
    }

    /// Fills an option's row from those of its classes, which are filled, and from its columns.
    #[inline(always)]
    fn compose(&mut self, base: &Base, option: usize) {
        let width = self.width;
        let origin = usize::from(self.origins[option]);
        let (rows, others) = self.rows.split_at_mut(width * WORD * width);
        let row = &mut rows[option * width..][..width];
        let classes = &others[base.first_class_row() * width..];
        let parts = (base.exact_items(origin), base.classes_of(origin));
        match width {
            1 => compose::<1>(row, &self.columns, classes, parts),
            2 => compose::<2>(row, &self.columns, classes, parts),
            3 => compose::<3>(row, &self.columns, classes, parts),
            _ if width.is_multiple_of(2 * BLOCK) => {
                compose::<{ 2 * BLOCK }>(row, &self.columns, classes, parts)
            }
            _ => compose::<BLOCK>(row, &self.columns, classes, parts),
        }
        bits::remove(row, option);
    }

    /// The columns of the 64 items that one word of a set of items stands for.
    #[inline(always)]
    pub fn columns_of_group(&self, group: usize, width: usize) -> &[u64] {
        &self.columns[group * WORD * width..][..WORD * width]
    }

    /// Writes an item's `live` options at the start of `out`, with `set` for scratch. Returns their
    /// number.
    #[inline(always)]
    pub fn list_column(
        &self,
        isa: impl Isa,
        item: usize,
        live: &[u64],
        set: &mut [u64],
        out: &mut [u16],
    ) -> usize {
        let extent = self.extent(item, live.len());
        let set = &mut set[..extent.len()];
        bits::combine(set, &live[extent.clone()], |_, live| live);
        let column = &self.column(item, live.len())[extent.clone()];
        bits::combine(set, column, |live, column| live & column);
        isa.list(set, extent.start * WORD, out)
    }

    /// The words in which an item's column can have members.
    #[inline(always)]
    pub fn extent(&self, item: usize, width: usize) -> Range<usize> {
        if width <= WIDEST_FIXED {
            return 0..width;
        }
        self.extents[item].start as usize * BLOCK..self.extents[item].end as usize * BLOCK
    }
}

/// Makes `row` the options that are in none of some columns, and in the rows of all of some
/// classes. It works on `N` words at a time.
#[inline(always)]
fn compose<const N: usize>(
    row: &mut [u64],
    columns: &[u64],
    class_rows: &[u64],
    (items, classes): (&[u16], &[u16]),
) {
    let row = row.as_chunks_mut::<N>().0;
    let length = row.len();
    for (index, words) in row.iter_mut().enumerate() {
        let part =
            |sets: &[u64], set: u16| sets.as_chunks::<N>().0[usize::from(set) * length + index];
        let mut kept = [u64::MAX; N];
        for &item in items {
            let column = part(columns, item);
            kept = std::array::from_fn(|lane| kept[lane] & !column[lane]);
            bits::keep_loop_simple();
        }
        for &class in classes {
            let class = part(class_rows, class);
            kept = std::array::from_fn(|lane| kept[lane] & class[lane]);
            bits::keep_loop_simple();
        }
        *words = kept;
    }
}

/// A packing, with all that it takes to fill its rows.
pub(super) struct View<'a> {
    pub problem: &'a Problem,
    pub base: &'a mut Base,
    pub ancestors: &'a mut [Packing],
    pub packing: &'a mut Packing,
    /// Work done, for the ledger.
    pub work: u64,
}

impl<'a> View<'a> {
    /// A view of the last of `packings`.
    #[inline(always)]
    pub fn of(problem: &'a Problem, base: &'a mut Base, packings: &'a mut [Packing]) -> View<'a> {
        let (packing, ancestors) = packings.split_last_mut().expect("there is a first packing");
        View {
            problem,
            base,
            ancestors,
            packing,
            work: 0,
        }
    }

    /// The options that can stand beside `option`.
    #[inline(always)]
    pub fn row(&mut self, isa: impl Isa, option: usize, width: usize) -> &[u64] {
        if !self.packing.filled[option] {
            self.work += fill(
                isa,
                self.problem,
                self.base,
                self.ancestors,
                self.packing,
                option,
            );
        }
        &self.packing.rows[option * width..][..width]
    }

    /// The options that do not hold a counted item.
    #[inline(always)]
    pub fn without(&mut self, isa: impl Isa, item: usize, width: usize) -> &[u64] {
        self.row(isa, width * WORD + item, width)
    }

    /// The number in the base of an option of the packing.
    #[inline(always)]
    pub fn origin(&self, option: usize) -> usize {
        self.packing.origins[option] as usize
    }
}

/// Fills one row, and those of the ancestors that it is packed from. Packings shrink geometrically,
/// so the recursion is shallow. Returns the work, leaving out the first packing of a whole problem:
/// its rows outlast a query, and a query's choices must not depend on earlier ones.
#[inline(never)]
fn fill(
    isa: impl Isa,
    problem: &Problem,
    base: &mut Base,
    ancestors: &mut [Packing],
    packing: &mut Packing,
    row: usize,
) -> u64 {
    packing.filled[row] = true;
    let item = row.checked_sub(packing.width * WORD);
    let is_kept = ancestors.is_empty() && base.options.len() == problem.option_count();
    if item.is_none() && packing.is_composed && base.pairs.is_none() {
        let origin = usize::from(packing.origins[row]);
        let class_count = base.classes_of(origin).len();
        let parts = class_count + base.exact_items(origin).len();
        let mut work = 30 + (parts * (3 + packing.width / 4)) as u64;
        for position in 0..class_count {
            let class = usize::from(base.classes_of(origin)[position]);
            let class = packing.width * WORD + base.first_class_row() + class;
            if !packing.filled[class] {
                work += fill(isa, problem, base, ancestors, packing, class);
            }
        }
        isa.run(
            #[inline(always)]
            || packing.compose(base, row),
        );
        return if is_kept { 0 } else { work };
    }
    let words = &mut packing.rows[row * packing.width..][..packing.width];
    if ancestors.is_empty() {
        words.fill(u64::MAX);
        let strike = |option| bits::remove(words, option);
        match item.map(|item| (item, item.checked_sub(base.first_class_row()))) {
            None => base.compatible_with(problem, row, words),
            Some((item, None)) => base.column(item).for_each(strike),
            Some((_, Some(class))) => base.rivals(class).for_each(strike),
        }
        return if is_kept {
            0
        } else {
            100 + 10 * packing.width as u64
        };
    }
    let mut parent = View::of(problem, base, ancestors);
    let place = item.map_or_else(
        || packing.packer.members()[row] as usize,
        |item| parent.packing.width * WORD + item,
    );
    let source = parent.row(isa, place, parent.packing.width);
    isa.run(
        #[inline(always)]
        || packing.packer.pack(isa, source, words),
    );
    let mut work = parent.work + 40 + packing.packer.work();
    if parent.packing.width > 8 * BLOCK {
        // The rows of a wide parent are seldom in the cache.
        work += 2 * parent.packing.width as u64;
    }
    work
}
