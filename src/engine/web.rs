//! The dancing links themselves (Knuth, *The Art of Computer Programming*, section 7.2.2.1).
//!
//! Each item heads a circular list of the live options that hold it. Hiding an option unlinks its
//! nodes but leaves their own links alone, so hidden options can be put back, in reverse order, by
//! two stores a node.
//!
//! Each item also keeps its *spare*: its live options less the number that it still needs. Hiding
//! counts spares down, and so notices at once an item whose options have all become forced (0) or
//! too few (−1).

use fixedbitset::FixedBitSet;

use super::Starved;
use crate::model::{Problem, UNCOLORED};

/// An entry of an option, or the head of an item's list.
#[derive(Clone, Copy, Debug)]
struct Link {
    up: u32,
    down: u32,
    /// The option's next entry, and after its last the first.
    next: u32,
    item: u32,
}

#[derive(Debug)]
pub(super) struct Web {
    /// A node for each of the problem's entries, at the same position, and then a head for each
    /// item.
    links: Vec<Link>,
    /// Per entry.
    options: Vec<u32>,
    /// Per item.
    pub spares: Vec<i32>,
    /// Items whose spare has reached zero.
    pub forced: Vec<u32>,
    pub live: FixedBitSet,
    pub live_count: usize,
    /// The nodes unlinked so far, as a measure of work.
    pub unlinked: u64,
}

impl Web {
    /// Links all the options in. `spares` are those of the items with no options yet.
    pub fn new(problem: &Problem, mut spares: Vec<i32>) -> Web {
        let (entries, option_count) = (problem.items.len() as u32, problem.option_count());
        let mut links = vec![
            Link {
                up: 0,
                down: 0,
                next: 0,
                item: 0
            };
            problem.items.len()
        ];
        links.extend(
            (entries..)
                .zip(0..spares.len() as u32)
                .map(|(head, item)| Link {
                    up: head,
                    down: head,
                    next: head,
                    item,
                }),
        );
        let mut options = Vec::with_capacity(problem.items.len());
        for (option, span) in (0..option_count as u32).map(|option| (option, problem.span(option)))
        {
            for node in span.clone() {
                let (item, next) = (
                    problem.items[node],
                    if node + 1 == span.end {
                        span.start
                    } else {
                        node + 1
                    },
                );
                let up = std::mem::replace(&mut links[(entries + item) as usize].up, node as u32);
                links[up as usize].down = node as u32;
                links[node] = Link {
                    up,
                    down: entries + item,
                    next: next as u32,
                    item,
                };
                spares[item as usize] += 1;
                options.push(option);
            }
        }
        let mut live = FixedBitSet::with_capacity(option_count);
        live.insert_range(..);
        Web {
            links,
            options,
            spares,
            forced: Vec::new(),
            live,
            live_count: option_count,
            unlinked: 0,
        }
    }

    /// The live options of an item that is not covered.
    pub fn options_of(&self, item: u32) -> impl Iterator<Item = u32> {
        let head = self.head(item);
        let below =
            move |node: u32| Some(self.links[node as usize].down).filter(|&down| down != head);
        std::iter::successors(below(head), move |&node| below(node))
            .map(|node| self.options[node as usize])
    }

    /// Hides the option of an entry.
    pub fn hide(&mut self, node: u32) -> Result<(), Starved> {
        let (links, spares, mut starved) = (&mut self.links[..], &mut self.spares[..], false);
        unlink(links, spares, node, &mut self.forced, &mut starved);
        self.unlinked += 1 + for_siblings(links, node, |links, other| {
            unlink(links, spares, other, &mut self.forced, &mut starved)
        });
        self.live.remove(self.options[node as usize] as usize);
        self.live_count -= 1;
        if starved { Err(Starved) } else { Ok(()) }
    }

    pub fn unhide(&mut self, node: u32) {
        let (links, spares) = (&mut self.links[..], &mut self.spares[..]);
        relink(links, spares, node);
        for_siblings(links, node, |links, other| relink(links, spares, other));
        self.live.insert(self.options[node as usize] as usize);
        self.live_count += 1;
    }

    /// Hides the options of an item, except those that give it `color`. They stay in the item's own
    /// list, which nothing else reads until `uncover` walks it backward.
    #[inline]
    pub fn cover(&mut self, item: u32, color: u32, colors: &[u32]) -> Result<(), Starved> {
        let (head, links, spares) = (self.head(item), &mut self.links[..], &mut self.spares[..]);
        let (mut node, mut starved, mut hidden, mut unlinked) =
            (links[head as usize].down, false, 0, 0);
        while node != head {
            if color == UNCOLORED || colors[node as usize] != color {
                unlinked += for_siblings(links, node, |links, other| {
                    unlink(links, spares, other, &mut self.forced, &mut starved)
                });
                self.live.toggle(self.options[node as usize] as usize);
                hidden += 1;
            }
            node = links[node as usize].down;
        }
        (self.live_count, self.unlinked) = (self.live_count - hidden, self.unlinked + unlinked);
        if starved { Err(Starved) } else { Ok(()) }
    }

    #[inline]
    pub fn uncover(&mut self, item: u32, color: u32, colors: &[u32]) {
        let (head, links, spares) = (self.head(item), &mut self.links[..], &mut self.spares[..]);
        let (mut node, mut shown) = (links[head as usize].up, 0);
        while node != head {
            if color == UNCOLORED || colors[node as usize] != color {
                for_siblings(links, node, |links, other| relink(links, spares, other));
                self.live.toggle(self.options[node as usize] as usize);
                shown += 1;
            }
            node = links[node as usize].up;
        }
        self.live_count += shown;
    }

    fn head(&self, item: u32) -> u32 {
        self.options.len() as u32 + item
    }
}

/// Calls `visit` on the other entries of a node's option. Returns their number.
#[inline(always)]
fn for_siblings(links: &mut [Link], node: u32, mut visit: impl FnMut(&mut [Link], u32)) -> u64 {
    let (mut other, mut count) = (links[node as usize].next, 0);
    while other != node {
        let next = links[other as usize].next;
        visit(links, other);
        (other, count) = (next, count + 1);
    }
    count
}

#[inline(always)]
fn unlink(
    links: &mut [Link],
    spares: &mut [i32],
    node: u32,
    forced: &mut Vec<u32>,
    starved: &mut bool,
) {
    let Link { up, down, item, .. } = links[node as usize];
    links[up as usize].down = down;
    links[down as usize].up = up;
    spares[item as usize] -= 1;
    match spares[item as usize] {
        1.. => {}
        0 => forced.push(item),
        _ => *starved = true,
    }
}

/// The dance: the node still knows the neighbors that it had.
#[inline(always)]
fn relink(links: &mut [Link], spares: &mut [i32], node: u32) {
    let Link { up, down, item, .. } = links[node as usize];
    links[up as usize].down = node;
    links[down as usize].up = node;
    spares[item as usize] += 1;
}
