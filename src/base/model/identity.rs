//! Which builder made an item, so that another can refuse it.

use std::sync::atomic::{AtomicU32, Ordering};

/// The mark that one builder puts on its items. Marks repeat only after 2³² builders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Maker(u32);

impl Maker {
    fn fresh() -> Maker {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Maker(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The makers of one model's items. A clone of a builder shares the items made before it, and marks
/// its later ones as its own.
#[derive(Debug)]
pub struct Makers {
    /// For each earlier builder: its mark, and the index at which its items end.
    earlier: Vec<(Maker, usize)>,
    current: Maker,
    pub item_count: usize,
}

impl Default for Makers {
    fn default() -> Makers {
        Makers {
            earlier: Vec::new(),
            current: Maker::fresh(),
            item_count: 0,
        }
    }
}

impl Makers {
    #[inline]
    pub fn of(&self, index: usize) -> Maker {
        let position = self.earlier.partition_point(|&(_, end)| end <= index);
        self.earlier
            .get(position)
            .map_or(self.current, |&(maker, _)| maker)
    }
}

impl Clone for Makers {
    fn clone(&self) -> Makers {
        let mut earlier = self.earlier.clone();
        if earlier.last().map_or(0, |&(_, end)| end) < self.item_count {
            earlier.push((self.current, self.item_count));
        }
        Makers {
            earlier,
            current: Maker::fresh(),
            ..*self
        }
    }
}
