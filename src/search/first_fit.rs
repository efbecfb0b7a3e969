//! Plain backtracking on the first item that is not covered, with the longest options first.
//!
//! It propagates nothing, so a node is a few words, and is copied rather than undone. Items that are
//! covered once are a *window* of bits, which begins at the first open one. The others, and those that
//! lie too far from the rest of an option, are fields of one number, each with a guard bit on top that
//! is cleared when the item is used too often.

use std::array::from_fn;

use quadrille_base::{Bounds, Ledger, Lists, Problem, Sort};

/// The words of a window: the time of a node, against the models that it takes.
const NARROW: usize = 6;
const WIDE: usize = 48;

#[derive(Debug)]
pub struct FirstFit(Width);

#[derive(Debug)]
enum Width {
    Narrow(Search<NARROW>),
    Wide(Search<WIDE>),
}

impl FirstFit {
    /// Gives nothing if the items do not fit, an option has none in the windows, or it cannot `reserve`
    /// its bytes. It knows nothing of colors and weights.
    pub fn new(problem: &Problem, reserve: &mut dyn FnMut(usize) -> bool) -> Option<FirstFit> {
        let narrow = Search::new(problem, reserve).map(Width::Narrow);
        (narrow.or_else(|| Search::new(problem, reserve).map(Width::Wide))).map(FirstFit)
    }

    /// Searches until the ledger has the `most` work or nodes. Gives the options of the next solution,
    /// which are none if it has paused, or nothing once there are no more.
    pub fn search(&mut self, most: (u64, u64), ledger: &mut Ledger) -> Option<Vec<u32>> {
        match &mut self.0 {
            Width::Narrow(search) => search.search(most, ledger),
            Width::Wide(search) => search.search(most, ledger),
        }
    }
}

/// What rules most options out: the first word of its window, and a one in each of its fields.
#[derive(Clone, Copy, Debug, Default)]
struct Candidate {
    word: u64,
    uses: u64,
    option: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node<const WORDS: usize> {
    covered: [u64; WORDS],
    rooms: u64,
    item: usize,
    /// Of the 64 candidates from the one at `start` on: those that may fit and have not been tried.
    start: usize,
    untried: u64,
    /// The option that led here.
    option: u32,
}

/// `WORDS` is the width of a window.
#[derive(Debug)]
struct Search<const WORDS: usize> {
    /// Per item of the windows, and one more: the options in which it is the first.
    candidates: Lists<Candidate>,
    /// Per candidate.
    windows: Vec<[u64; WORDS]>,
    /// Per field: its lowest bit, and its bounds.
    fields: Vec<(u32, Bounds)>,
    guards: u64,
    path: Vec<Node<WORDS>>,
}

fn guard_of(bounds: Bounds) -> u32 {
    u32::BITS - bounds.upper.leading_zeros()
}

impl<const WORDS: usize> Search<WORDS> {
    fn new(problem: &Problem, reserve: &mut dyn FnMut(usize) -> bool) -> Option<Self> {
        let bytes = 3 * size_of::<Node<WORDS>>() * problem.option_count();
        reserve(bytes + 32 * problem.item_count()).then_some(())?;
        let bounds = |item: usize| *problem.bounds.get(item).unwrap_or(&Bounds::AT_MOST_ONCE);
        let options = 0..problem.option_count() as u32;
        let items_of = |option| problem.items_of(option).iter().map(|&it| it as usize);
        let mut is_near =
            Vec::from_iter((0..problem.item_count()).map(|it| bounds(it) == Bounds::ONCE));
        for option in options.clone() {
            let first = items_of(option).filter(|&it| is_near[it]).min()?;
            items_of(option).for_each(|it| is_near[it] &= it < first + 64 * WORDS);
        }

        let (mut places, mut fields) = (Vec::new(), Vec::new());
        let (mut near, mut shift, mut guards, mut rooms) = (0, 0, 0, 0);
        for (item, &is_near) in is_near.iter().enumerate() {
            places.push(if is_near { near } else { shift as usize });
            near += usize::from(is_near);
            if !is_near {
                guards |= 1u64.checked_shl(shift + guard_of(bounds(item)))?;
                rooms |= u64::from(bounds(item).upper) << shift;
                fields.push((shift, bounds(item)));
                shift += guard_of(bounds(item)) + 1;
            }
        }

        let (mut firsts, mut windows) = (Vec::new(), Vec::new());
        for option in options {
            let (near, far): (Vec<_>, Vec<_>) = items_of(option).partition(|&it| is_near[it]);
            let first = places[*near.iter().min()?];
            let mut window = [0; WORDS];
            for bit in near.iter().map(|&it| places[it] - first) {
                *window.get_mut(bit / 64)? |= 1 << (bit % 64);
            }
            let uses = far.iter().map(|&it| 1 << places[it]).sum();
            let word = window[0];
            firsts.push((first, Candidate { word, uses, option }));
            windows.push(window);
        }
        firsts.arrange_by_key(|it| (!problem.span(it.1.option).len(), it.1.option));
        let candidates = Lists::grouped(near + 1, firsts.into_iter());
        let mut search = Search {
            windows: Vec::from_iter(
                candidates
                    .elements
                    .iter()
                    .map(|it| windows[it.option as usize]),
            ),
            candidates,
            fields,
            guards,
            path: Vec::new(),
        };
        let mut root = Node {
            covered: [0; WORDS],
            rooms: rooms | guards,
            item: 0,
            start: 0,
            untried: 0,
            option: 0,
        };
        search.sift(&mut root);
        search.path.push(root);
        Some(search)
    }

    /// Finds a node's untried candidates, with no branch. Returns how many it has looked at.
    #[inline(always)]
    fn sift(&self, node: &mut Node<WORDS>) -> usize {
        let end = self.candidates.span(node.item).end.min(node.start + 64);
        let may_fit = |it: &Candidate| {
            let lost = !(node.rooms - it.uses) & self.guards;
            u64::from(it.word & node.covered[0] | lost == 0)
        };
        let some = &self.candidates.elements[node.start..end];
        node.untried = some.iter().rfold(0, |all, it| all << 1 | may_fit(it));
        some.len()
    }

    fn search(&mut self, most: (u64, u64), ledger: &mut Ledger) -> Option<Vec<u32>> {
        while ledger.work < most.0 && ledger.nodes < most.1 {
            let node = self.path.last_mut()?;
            ledger.work += 15;
            if node.untried == 0 {
                let mut node = self.path.pop()?;
                node.start += 64;
                if node.start < self.candidates.span(node.item).end {
                    ledger.work += 2 * self.sift(&mut node) as u64;
                    self.path.push(node);
                }
                continue;
            }
            let place = node.start + node.untried.trailing_zeros() as usize;
            node.untried &= node.untried - 1;
            let (Candidate { uses, option, .. }, window) =
                (self.candidates.elements[place], &self.windows[place]);
            if (1..WORDS).fold(0, |common, word| common | window[word] & node.covered[word]) != 0 {
                continue;
            }
            let (mut covered, mut item) =
                (from_fn(|word| node.covered[word] | window[word]), node.item);
            while covered[0] & 1 == 1 {
                let shift = covered[0].trailing_ones().min(63);
                covered = shifted(covered, shift);
                item += shift as usize;
            }
            let mut child = Node {
                covered,
                rooms: node.rooms - uses,
                item,
                start: self.candidates.span(item).start,
                untried: 0,
                option,
            };
            ledger.nodes += 1;
            let sifted = self.sift(&mut child);
            ledger.work += (10 + 4 * WORDS + 2 * sifted) as u64;
            if child.untried != 0 || sifted == 64 {
                self.path.push(child);
            } else if item + 1 == self.candidates.len() && self.are_needs_met(child.rooms) {
                return Some(
                    self.path[1..]
                        .iter()
                        .chain([&child])
                        .map(|it| it.option)
                        .collect(),
                );
            }
        }
        Some(Vec::new())
    }

    fn are_needs_met(&self, rooms: u64) -> bool {
        self.fields.iter().all(|&(shift, bounds)| {
            let room = (rooms >> shift) % (1 << guard_of(bounds));
            bounds.upper - room as u32 >= bounds.lower
        })
    }
}

/// Moves a window on by 1 to 63 items.
#[inline(always)]
fn shifted<const WORDS: usize>(window: [u64; WORDS], shift: u32) -> [u64; WORDS] {
    from_fn(|word| window[word] >> shift | window.get(word + 1).unwrap_or(&0) << (64 - shift))
}
