//! Packings: the columns and conflict rows of some options, numbered densely.
//!
//! The first packing holds all the options of the base. When few of a packing's options are still
//! live, they are *re-packed* into a narrower packing, where every operation touches fewer words.

use std::ops::Range;

use quadrille_base::Problem;

use super::aligned::Aligned;
use super::base::Base;
use super::bits::{self, LINE, WIDEST_FIXED, WORD};
use super::isa::Isa;
use super::packer::Packer;
use super::rows::Rows;

/// The bits of a packing's sets past its last option are arbitrary. Every use masks them with the
/// live options.
#[derive(Debug, Default)]
pub(super) struct Packing {
    pub width: usize,
    /// Per option here: its number in the base.
    pub origins: Vec<u16>,
    /// Per needy item of the base: the options that hold it. Valid for the items open when the
    /// packing was made.
    pub columns: Aligned,
    /// Per needy item, in a wide packing: the lines outside which its column is empty.
    extents: Vec<Range<u16>>,
    pub rows: Rows,
    /// Whether an option's row is made from its columns and classes, unless pairs have been pruned.
    pub is_composed: bool,
    /// Its members are the options here, by their numbers in the parent packing.
    pub packer: Packer,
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
            let line = (option / (WORD * LINE)) as u16;
            for item in base
                .needy_items(origin.into())
                .iter()
                .map(|&item| usize::from(item))
            {
                bits::insert(&mut self.columns[item * self.width..], option);
                let extent = &mut self.extents[item];
                let start = if extent.end == 0 { line } else { extent.start };
                *extent = start..line + 1;
            }
        }
    }

    #[inline(always)]
    fn reserve(&mut self, base: &Base) {
        self.width = bits::width_for(self.origins.len());
        self.is_composed = base.has_few_classes && self.origins.len() >= base.class_count();
        self.rows.reset(base, self.width);
        let column_count = base.needy_count.next_multiple_of(WORD);
        self.columns.make_room(column_count * self.width);
        self.extents.resize(base.needy_count, 0..0);
    }

    #[inline(always)]
    fn note_extent(&mut self, item: usize) {
        if self.width > WIDEST_FIXED {
            let used = self.origins.len().div_ceil(WORD);
            let column = &self.column(item, self.width)[..used];
            let first = column.iter().position(|&word| word != 0).unwrap_or(0);
            let last = column.iter().rposition(|&word| word != 0).unwrap_or(0);
            self.extents[item] = (first / LINE) as u16..(last / LINE + 1) as u16;
        }
    }

    /// `width` is the packing's own, passed in so that it can be a constant.
    #[inline(always)]
    pub fn column(&self, item: usize, width: usize) -> &[u64] {
        &self.columns[item * width..][..width]
    }

    /// A set without its padding, unless it is narrow.
    #[inline(always)]
    pub fn words_in_use<'a>(&self, set: &'a [u64]) -> &'a [u64] {
        let used = self.origins.len().div_ceil(WORD);
        &set[..used.max(set.len().min(bits::BLOCK))]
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
        let column = &self.column(item, live.len())[extent.clone()];
        bits::set_to_common(set, &live[extent.clone()], column);
        isa.list(set, extent.start * WORD, out)
    }

    /// The words in which an item's column can have members.
    #[inline(always)]
    pub fn extent(&self, item: usize, width: usize) -> Range<usize> {
        if width <= WIDEST_FIXED {
            return 0..width;
        }
        self.extents[item].start as usize * LINE..self.extents[item].end as usize * LINE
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

    /// The number in the base of an option of the packing.
    #[inline(always)]
    pub fn origin(&self, option: usize) -> usize {
        self.packing.origins[option] as usize
    }
}
