//! The list of needy items: Knuth's horizontal list, which dances as the vertical ones do.

use super::index::ItemIndex;

/// Knuth's LLINK and RLINK, as positions in the list's own array.
#[derive(Clone, Copy, Debug)]
struct Neighbors {
    left: u32,
    right: u32,
}

/// A circular list of some primary items, in the model's order.
#[derive(Debug)]
pub(super) struct ItemList {
    /// Per primary item, and last the head.
    neighbors: Vec<Neighbors>,
}

impl ItemList {
    /// The list of `members`, which are increasing and below `primary_count`.
    pub fn new(primary_count: usize, members: impl Iterator<Item = ItemIndex>) -> ItemList {
        let head = primary_count as u32;
        let neighbors = vec![
            Neighbors {
                left: head,
                right: head
            };
            primary_count + 1
        ];
        let mut list = ItemList { neighbors };
        for item in members {
            list.neighbors[item.0 as usize].left = list.neighbors[primary_count].left;
            list.restore(item);
        }
        list
    }

    pub fn iter(&self) -> impl Iterator<Item = ItemIndex> {
        let head = self.neighbors.len() as u32 - 1;
        let after = move |position: u32| {
            Some(self.neighbors[position as usize].right).filter(|&right| right != head)
        };
        std::iter::successors(after(head), move |&position| after(position)).map(ItemIndex)
    }

    #[inline]
    pub fn remove(&mut self, item: ItemIndex) {
        let Neighbors { left, right } = self.neighbors[item.0 as usize];
        debug_assert_eq!(self.neighbors[left as usize].right, item.0);
        self.neighbors[left as usize].right = right;
        self.neighbors[right as usize].left = left;
    }

    /// Puts back the item that was removed last.
    #[inline]
    pub fn restore(&mut self, item: ItemIndex) {
        let Neighbors { left, right } = self.neighbors[item.0 as usize];
        self.neighbors[left as usize].right = item.0;
        self.neighbors[right as usize].left = item.0;
    }
}
