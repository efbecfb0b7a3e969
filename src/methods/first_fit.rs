//! Plain backtracking on the first item that is not covered, with the longest options first.
//!
//! It propagates nothing, so a node costs a few words. That wins where options are long, as in a packing
//! of large pieces: there a node of any other search costs thousands of times as much, and prunes little.

use quadrille_base::{Bounds, Lists, Problem, Question, Sort, Verdict};
use quadrille_search::Context;

use crate::schedule::{Entry, Method, Standing, Threads, Turn, Wait};

/// The least mean length of an option: models where it may win, against those where propagation does.
const LEAST_LENGTH: usize = 16;
/// Work before it begins, and more for each entry, and its share after that.
const WAIT: Wait = (50_000_000, 100);
const SHARE: f64 = 0.7;

pub(super) const ENTRY: Entry = Entry {
    threads: Threads::One,
    heeds_constraints: false,
    start: |context, _, _| {
        let problem = &context.problem;
        let least = context.settings.pace.wait(LEAST_LENGTH as u64) as usize;
        let is_suited = context.question == Question::Find
            && context.assumptions.is_empty()
            && problem.items.len() >= least * problem.option_count()
            && problem.sums.is_empty()
            && !problem.has_colors();
        is_suited.then(|| Box::new(None::<FirstFit>) as _)
    },
};

#[derive(Clone, Copy, Debug, Default)]
struct Candidate {
    /// The bits of the 64 items from its first on.
    window: u64,
    option: u32,
}

#[derive(Debug)]
struct FirstFit {
    /// Per item that is covered exactly once: the options in which it is the first such.
    candidates: Lists<Candidate>,
    /// Per option: the words and bits of those items, and its other items.
    masks: Lists<(u32, u64)>,
    others: Lists<u32>,
    /// A bit for each of the former, and a word of padding. Per item: its uses, and its bounds.
    covered: Vec<u64>,
    uses: Vec<(u32, Bounds)>,
    /// The items that were branched on, each with the place of its option among all candidates.
    path: Vec<(usize, usize)>,
    /// The item in hand, and the next candidate for it.
    next: (usize, usize),
    solutions: u32,
}

impl FirstFit {
    /// Gives nothing if an option has no item that is covered exactly once.
    fn new(problem: &Problem) -> Option<FirstFit> {
        let bounds = |item: usize| *problem.bounds.get(item).unwrap_or(&Bounds::AT_MOST_ONCE);
        let mut bits = 0..;
        let bit_of = |item| {
            (bounds(item) == Bounds::ONCE)
                .then(|| bits.next())
                .flatten()
        };
        let bit_of = Vec::<Option<usize>>::from_iter((0..problem.item_count()).map(bit_of));
        let (mut masks, mut others, mut firsts) = (Lists::default(), Lists::default(), Vec::new());
        for option in 0..problem.option_count() as u32 {
            let items = problem.items_of(option);
            let mut own = Vec::from_iter(items.iter().filter_map(|&it| bit_of[it as usize]));
            own.arrange();
            let first = *own.first()?;
            let near = own.iter().filter(|&it| it - first < 64);
            let window = near.map(|it| 1 << (it - first)).sum();
            firsts.push((first, Candidate { window, option }));
            let words = own.chunk_by(|one, other| one / 64 == other / 64);
            masks.push(
                words.map(|it| (it[0] as u32 / 64, it.iter().map(|it| 1 << (it % 64)).sum())),
            );
            others.push(
                items
                    .iter()
                    .copied()
                    .filter(|&it| bit_of[it as usize].is_none()),
            );
        }
        firsts.arrange_by_key(|it| (!problem.span(it.1.option).len(), it.1.option));
        let is_other = |item: &usize| bit_of[*item].is_none();
        let uses = (0..problem.item_count()).map(|it| Some(it).filter(is_other).map(bounds));
        Some(FirstFit {
            candidates: Lists::grouped(bits.start + 1, firsts.into_iter()),
            masks,
            others,
            covered: vec![0; bits.start / 64 + 2],
            uses: uses.map(|bounds| (0, bounds.unwrap_or_default())).collect(),
            path: Vec::new(),
            next: (0, 0),
            solutions: 0,
        })
    }

    #[inline(always)]
    fn fits(&self, option: usize) -> bool {
        let has_room = |&item: &u32| self.uses[item as usize].0 < self.uses[item as usize].1.upper;
        let is_free = |&(word, bits): &(u32, u64)| self.covered[word as usize] & bits == 0;
        self.others[option].iter().all(has_room) && self.masks[option].iter().all(is_free)
    }

    /// Takes the option of a candidate, or gives it back.
    #[inline(always)]
    fn toggle(&mut self, place: usize, change: i32) {
        let option = self.candidates.elements[place].option as usize;
        for &(word, bits) in &self.masks[option] {
            self.covered[word as usize] ^= bits;
        }
        for &item in &self.others[option] {
            let uses = &mut self.uses[item as usize].0;
            *uses = uses.wrapping_add_signed(change);
        }
    }

    fn search(&mut self, turn: &mut Turn) -> Verdict {
        let (mut item, mut start) = self.next;
        let most_nodes = turn.context.nodes_left();
        while turn.ledger.work < turn.context.settings.pace.slice && turn.ledger.nodes < most_nodes
        {
            let words = &self.covered[item / 64..][..2];
            let window =
                ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (item % 64)) as u64;
            let rest = &self.candidates.elements[start..self.candidates.span(item).end];
            let fits = |it: &Candidate| it.window & window == 0 && self.fits(it.option as usize);
            let found = rest.iter().position(fits);
            turn.ledger.work += 40 + 4 * found.unwrap_or(rest.len()) as u64;
            if let Some(skipped) = found {
                turn.ledger.nodes += 1;
                self.toggle(start + skipped, 1);
                self.path.push((item, start + skipped));
                let word = (item / 64..)
                    .find(|&it| self.covered[it] != u64::MAX)
                    .expect("there is padding");
                item = 64 * word + self.covered[word].trailing_ones() as usize;
                start = self.candidates.span(item).start;
                continue;
            }
            let is_complete = item + 1 == self.candidates.len();
            if is_complete && self.uses.iter().all(|it| it.0 >= it.1.lower) {
                turn.report(
                    self.path
                        .iter()
                        .map(|it| self.candidates.elements[it.1].option),
                );
                self.solutions += 1;
            }
            turn.ledger.work += u64::from(is_complete) * self.uses.len() as u64;
            let Some((earlier, place)) = self.path.pop().filter(|_| self.solutions < 2) else {
                return Verdict::Exhausted;
            };
            self.toggle(place, -1);
            (item, start) = (earlier, place + 1);
            if is_complete {
                break;
            }
        }
        self.next = (item, start);
        Verdict::Undecided
    }
}

impl Method for Option<FirstFit> {
    fn forecast(&self, context: &Context, standing: Standing) -> Option<f64> {
        standing.by_share(context, WAIT, SHARE)
    }

    fn advance(&mut self, turn: &mut Turn) -> Verdict {
        if let Some(search) = self {
            return search.search(turn);
        }
        let problem = &turn.context.problem;
        if !turn.reserve(32 * (problem.size() + 2 * problem.option_count())) {
            return Verdict::OutOfMemory;
        }
        turn.ledger.work += 30 * problem.size() as u64;
        *self = FirstFit::new(problem);
        self.as_ref()
            .map_or(Verdict::GaveUp, |_| Verdict::Undecided)
    }
}

#[cfg(test)]
mod tests {
    use quadrille_base::{Counters, Verdict};
    use quadrille_core::Model;
    use quadrille_search::Settings;
    use quadrille_testing::{HASTY, Instance, check};

    use crate::schedule::testing::find_alone;

    /// Runs of a line of several words, some of which need a piece that has few copies.
    fn runs(seed: u64) -> Instance {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut builder = Model::builder();
        let pieces = [builder.bounded(random.usize(..2)..=2), builder.secondary()];
        let stride = random.usize(1..50);
        let cells = builder.primaries(5 * stride);
        for _ in 0..12 {
            let first = random.usize(..5);
            let end = random.usize(first + 1..=5.min(first + 3));
            let piece = pieces.get(random.usize(..5));
            builder.option((), cells[first * stride..end * stride].iter().chain(piece));
        }
        Instance::of(builder.build().unwrap())
    }

    #[test]
    fn alone_it_finds_two_solutions_of_brute_force_or_all_that_there_are() {
        let reached = check(300, proptest::num::u64::ANY, |seed| {
            let instance = runs(seed);
            let all = instance.solutions();
            let settings = Settings {
                pace: HASTY,
                ..Settings::default()
            };
            let run = find_alone(&super::ENTRY, &instance, settings);
            assert_eq!(run.verdict, Verdict::Exhausted);
            assert!(run.solutions.iter().all(|solution| all.contains(solution)));
            assert_eq!(run.solutions.len(), all.len().min(2));
            Counters {
                repeats: run.solutions.len() as u64,
                ..run.counters
            }
        });
        assert!(
            reached.repeats >= 100 && reached.nodes >= 1000,
            "{reached:?}"
        );
    }
}
