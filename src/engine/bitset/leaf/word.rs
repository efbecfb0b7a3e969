//! The options of a leaf, packed into one word.

use crate::bitset::isa::Isa;
use crate::bitset::level::Level;
use crate::bitset::packer::Packer;
use crate::bitset::packing::View;

/// The most live options of a leaf of one word.
pub const LEAF_OPTIONS: usize = u64::BITS as usize;

/// The live options of a level, in one word.
#[derive(Debug)]
pub(super) struct Options {
    packer: Packer,
    pub all: u64,
    /// Per option: the options that can stand beside it.
    pub rows: [u64; LEAF_OPTIONS],
    /// Per option: its number in the base.
    pub origins: [u16; LEAF_OPTIONS],
}

impl Default for Options {
    fn default() -> Options {
        Options {
            packer: Packer::default(),
            all: 0,
            rows: [0; LEAF_OPTIONS],
            origins: [0; LEAF_OPTIONS],
        }
    }
}

impl Options {
    #[inline(always)]
    pub fn load(&mut self, isa: impl Isa, view: &mut View<'_>, level: &Level) {
        self.packer.select(isa, &level.live);
        view.fill_rows(isa, &level.live);
        let width = level.live.len();
        let rows = view.packing.rows.all(width);
        for (index, &option) in self.packer.members().iter().enumerate() {
            let option = usize::from(option);
            let index = index % LEAF_OPTIONS;
            self.rows[index] = self.pack(isa, &rows[option * width..][..width]);
            self.origins[index] = view.origin(option) as u16;
        }
        self.all = u64::MAX >> (LEAF_OPTIONS - level.live_count);
        view.work += 150 + (level.live_count + level.open_count) as u64 * self.packer.work();
    }

    /// The members of one of the level's sets.
    #[inline(always)]
    pub fn pack(&self, isa: impl Isa, set: &[u64]) -> u64 {
        self.packer.pack_word(isa, set)
    }
}
