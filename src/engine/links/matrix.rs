//! The dancing links themselves (Knuth, *The Art of Computer Programming*, section 7.2.2.1).
//!
//! Each entry of each option is a link. The links of one item form a circular list with a head, and
//! those of one option form a ring. Here are the options `p q`, `q r` and `p r`:
//!
//! ```text
//!    head p    head q    head r
//!      ↕         ↕         ↕
//!     [0] ────→ [1]        │        option 0
//!      ↕         ↕         │
//!      │        [2] ────→ [3]       option 1
//!      │         ↕         ↕
//!     [4] ───────┼──────→ [5]       option 2
//!      ↕         ↕         ↕
//!    head p    head q    head r
//! ```
//!
//! `cover(p)` walks down p's list and *hides* options 0 and 2: their other links, 1 and 5, are
//! taken out of their lists. The list of p itself stays, as the record of what to put back.
//!
//! ```text
//!    head p    head q    head r
//!      ↕         ↕         ↕
//!     [0] ─→ (1) │         │        1 still points to head q and to 2
//!      │        [2] ────→ [3]
//!     [4] ───────┼───→ (5) │        5 still points to 3 and to head r
//!      ↕         ↕         ↕
//! ```
//!
//! A link that is out of its list keeps its own pointers, so two stores put it back. That is the
//! dance, and it works only if every operation is undone in exactly the reverse order.
//!
//! | Operation | Undone by | Takes out |
//! |---|---|---|
//! | `hide` | `unhide` | an option, from all its lists but one |
//! | `tweak` | `untweak` | an option, from all its lists |
//! | `cover` | `uncover` | every option of an item |
//! | `cover_until_starved` | `uncover_from` | the same, as far as a dead end |
//! | `purify` | `unpurify` | the options that do not give an item some color |
//! | `commit` | `uncommit` | covers or purifies, as an entry of a taken option demands |
//!
//! Unlike Knuth's, these notice at once when a list gets too short: see [`Shortages`].

use std::num::NonZeroU32;

use fixedbitset::FixedBitSet;
use quadrille_base::Problem;

use super::index::{ItemIndex, Length, Link, LinkIndex};

pub(super) type Color = NonZeroU32;

/// The needy items whose lists have become too short to leave a choice.
#[derive(Debug, Default)]
pub(super) struct Shortages {
    /// Those that came down to just as many options as they need.
    pub forced: Vec<ItemIndex>,
    /// Whether any came down to fewer.
    pub has_starved: bool,
}

#[derive(Debug)]
pub(super) struct Matrix {
    /// A link for each of the problem's entries, at the same position, and then a head for each
    /// item.
    pub links: Vec<Link>,
    /// Per item.
    pub lengths: Vec<Length>,
    /// Per entry: its option.
    options: Vec<u32>,
    /// Per entry, as far as the last one that has a color.
    colors: Vec<Option<Color>>,
    /// The options that are neither hidden nor tweaked, and their number.
    pub live: FixedBitSet,
    pub live_count: usize,
    pub shortages: Shortages,
    /// The links taken out so far, as a measure of work.
    pub unlinked: u64,
}

impl Matrix {
    /// Links all the options in. No item needs anything yet.
    pub fn new(problem: &Problem) -> Matrix {
        let entry_count = problem.items.len() as u32;
        let head_of = |item: u32| LinkIndex(entry_count + item);
        let alone = |link: LinkIndex, item: u32| Link {
            up: link,
            down: link,
            right: link,
            item: ItemIndex(item),
        };
        let entries = (0..)
            .zip(&problem.items)
            .map(|(entry, &item)| alone(LinkIndex(entry), item));
        let heads = (0..problem.item_count() as u32).map(|item| alone(head_of(item), item));
        let mut links = Vec::from_iter(entries.chain(heads));
        let mut lengths = vec![
            Length {
                links: 0,
                enough: 0
            };
            problem.item_count()
        ];
        let mut options = Vec::with_capacity(problem.items.len());
        for option in 0..problem.option_count() as u32 {
            let span = problem.span(option);
            for entry in span.clone() {
                let link = LinkIndex(entry as u32);
                let right = if entry + 1 == span.end {
                    span.start
                } else {
                    entry + 1
                };
                let head = head_of(problem.items[entry]);
                links[link].up = links[head].up;
                links[link].down = head;
                links[link].right = LinkIndex(right as u32);
                relink(&mut links, &mut lengths, link);
                options.push(option);
            }
        }
        let colored = problem
            .colors
            .iter()
            .rposition(|&color| Color::new(color).is_some());
        let colors = &problem.colors[..colored.map_or(0, |last| last + 1)];
        let mut live = FixedBitSet::with_capacity(problem.option_count());
        live.insert_range(..);
        Matrix {
            links,
            lengths,
            options,
            colors: colors.iter().copied().map(Color::new).collect(),
            live,
            live_count: problem.option_count(),
            shortages: Shortages::default(),
            unlinked: 0,
        }
    }

    #[inline(always)]
    pub fn head(&self, item: ItemIndex) -> LinkIndex {
        LinkIndex(self.options.len() as u32 + item.0)
    }

    #[inline(always)]
    pub fn color(&self, link: LinkIndex) -> Option<Color> {
        self.colors.get(link.0 as usize).copied().flatten()
    }

    pub fn option(&self, link: LinkIndex) -> u32 {
        self.options[link.0 as usize]
    }

    /// The links in an item's list, from the top.
    pub fn list(&self, item: ItemIndex) -> impl Iterator<Item = LinkIndex> {
        let head = self.head(item);
        let below = move |link: LinkIndex| Some(self.links[link].down).filter(|&down| down != head);
        std::iter::successors(below(head), move |&link| below(link))
    }

    /// The live options of an item that is not committed.
    pub fn options_of(&self, item: ItemIndex) -> impl Iterator<Item = u32> {
        self.list(item).map(|link| self.option(link))
    }

    /// Takes the other links of a link's option out of their lists.
    #[inline(always)]
    fn hide(&mut self, link: LinkIndex) {
        let links = &mut self.links[..];
        let lengths = &mut self.lengths[..];
        let mut other = links[link].right;
        let mut unlinked = 0;
        while other != link {
            let right = links[other].right;
            unlink(links, lengths, other, &mut self.shortages);
            other = right;
            unlinked += 1;
        }
        self.unlinked += unlinked;
        self.live.toggle(self.options[link.0 as usize] as usize);
        self.live_count -= 1;
    }

    /// An option's links are in different lists, so they need not go back in reverse.
    #[inline(always)]
    fn unhide(&mut self, link: LinkIndex) {
        let links = &mut self.links[..];
        let lengths = &mut self.lengths[..];
        let mut other = links[link].right;
        while other != link {
            let right = links[other].right;
            relink(links, lengths, other);
            other = right;
        }
        self.live.toggle(self.options[link.0 as usize] as usize);
        self.live_count += 1;
    }

    /// Takes a link's option out of every list.
    pub fn tweak(&mut self, link: LinkIndex) {
        debug_assert!(self.live[self.options[link.0 as usize] as usize]);
        unlink(
            &mut self.links,
            &mut self.lengths,
            link,
            &mut self.shortages,
        );
        self.unlinked += 1;
        self.hide(link);
    }

    pub fn untweak(&mut self, link: LinkIndex) {
        self.unhide(link);
        relink(&mut self.links, &mut self.lengths, link);
    }

    /// Hides every option of an item.
    pub fn cover(&mut self, item: ItemIndex) {
        let head = self.head(item);
        let mut link = self.links[head].down;
        while link != head {
            self.hide(link);
            link = self.links[link].down;
        }
    }

    /// The same, but it stops once an item starves. Returns the last link that it hid.
    #[inline]
    pub fn cover_until_starved(&mut self, item: ItemIndex) -> LinkIndex {
        let head = self.head(item);
        let mut last = head;
        while self.links[last].down != head && !self.shortages.has_starved {
            last = self.links[last].down;
            self.hide(last);
        }
        last
    }

    pub fn uncover(&mut self, item: ItemIndex) {
        self.uncover_from(item, self.links[self.head(item)].up);
    }

    #[inline]
    pub fn uncover_from(&mut self, item: ItemIndex, mut link: LinkIndex) {
        let head = self.head(item);
        while link != head {
            self.unhide(link);
            link = self.links[link].up;
        }
    }

    /// Hides the options of an item that do not give it `color`. They stay in the item's own list,
    /// where `unpurify` finds them.
    pub fn purify(&mut self, item: ItemIndex, color: Color) {
        let head = self.head(item);
        let mut link = self.links[head].down;
        while link != head {
            if self.color(link) != Some(color) {
                self.hide(link);
            }
            link = self.links[link].down;
        }
    }

    pub fn unpurify(&mut self, item: ItemIndex, color: Color) {
        let head = self.head(item);
        let mut link = self.links[head].up;
        while link != head {
            if self.color(link) != Some(color) {
                self.unhide(link);
            }
            link = self.links[link].up;
        }
    }

    /// Hides the options that clash with a use of an item in `color`, or in none.
    #[inline]
    pub fn commit(&mut self, item: ItemIndex, color: Option<Color>) {
        match color {
            None => self.cover(item),
            Some(color) => self.purify(item, color),
        }
    }

    #[inline]
    pub fn uncommit(&mut self, item: ItemIndex, color: Option<Color>) {
        match color {
            None => self.uncover(item),
            Some(color) => self.unpurify(item, color),
        }
    }
}

#[inline(always)]
fn unlink(links: &mut [Link], lengths: &mut [Length], link: LinkIndex, shortages: &mut Shortages) {
    let Link { up, down, item, .. } = links[link];
    links[up].down = down;
    links[down].up = up;
    let length = &mut lengths[item];
    length.links -= 1;
    if length.links < length.enough {
        if length.links + 1 == length.enough {
            shortages.forced.push(item);
        } else {
            shortages.has_starved = true;
        }
    }
}

/// The dance: the link still knows the neighbors that it had.
#[inline(always)]
fn relink(links: &mut [Link], lengths: &mut [Length], link: LinkIndex) {
    let Link { up, down, item, .. } = links[link];
    links[up].down = link;
    links[down].up = link;
    lengths[item].links += 1;
}
