//! Exact keys for sub-problems. They are made from the choices on the path alone, so every engine
//! has the same ones.
//!
//! A key has four parts:
//!
//! 1. A bit field for each item: how often a primary item is used, or the color of a secondary one.
//!    A secondary item has *guards*, primary items such that each of its options holds one. Once
//!    they are all full, its color can no longer matter, and its field is set to all ones so that
//!    more sub-problems share a key.
//!    A weighted item's field says only whether it is full, and a word of its own holds its sum.
//! 2. A scope, which is zero except below certain products; see `KeyStack::focus`.
//! 3. The options that the fields would still allow, but that have been skipped or already taken.
//! 4. If the model has rules: what is left of each, and the length of that.
//!
//! Options removed by look-ahead need no mention, since they are in no solution of the sub-problem
//! anyway.

use std::ops::Range;

use quadrille_base::{Lists, Problem, Propagation, Sum, UNCOLORED};
use quadrille_engine::Factor;

use crate::path::Path;

/// The longest key, in words: hits on huge models, against keys that cost more than a node.
const MOST_KEY_WORDS: usize = 1024;
/// The words of all the keys on one path: hits deep down, against memory beyond the budget.
const MOST_PATH_KEY_WORDS: usize = 1 << 20;
/// Guards are chosen among this many primary items of an option: shared keys, against set-up.
const GUARD_CANDIDATES: usize = 8;
/// They are judged by at most this many of the item's options, for the same reason.
const GUARD_SAMPLE: usize = 32;

#[derive(Clone, Copy, Debug)]
struct Field {
    word: u32,
    shift: u32,
    mask: u32,
    /// For a primary item: uses past this many make no difference.
    most: u32,
    /// For a primary item: the value that means that it can take no more options.
    full: u32,
}

impl Field {
    fn get(self, words: &[u64]) -> u32 {
        (words[self.word as usize] >> self.shift) as u32 & self.mask
    }

    fn set(self, words: &mut [u64], value: u32) {
        let word = &mut words[self.word as usize];
        *word = *word & !(u64::from(self.mask) << self.shift) | u64::from(value) << self.shift;
    }
}

/// Where each item is in a key.
#[derive(Debug)]
pub(super) struct KeyFormat {
    fields: Vec<Field>,
    /// The word of the first sum, and per sum the weight past which more makes no difference.
    first_sum: usize,
    most_weights: Vec<u64>,
    /// The words of the fields, of the sums, and of the scope.
    fixed_words: usize,
    /// Whether every item is primary and takes one option.
    is_plain: bool,
    /// Per item: a secondary item's guards, or the secondary items that a primary item guards.
    related: Vec<Vec<u32>>,
}

impl KeyFormat {
    /// The format for a problem, unless its keys would be too long to pay.
    pub fn new(problem: &Problem) -> Option<KeyFormat> {
        if problem.item_count() + problem.constraints.size() > MOST_KEY_WORDS * u64::BITS as usize {
            return None;
        }
        let holders = problem.holders();
        let mut fields = Vec::new();
        let mut word = 0;
        let mut shift = 0;
        for (item, holders) in holders.iter().enumerate() {
            let (most, full) = match problem.bounds.get(item) {
                _ if problem.sum(item as u32).is_some() => (0, 1),
                Some(bounds)
                    if bounds.lower < bounds.upper && bounds.upper as usize >= holders.len() =>
                {
                    (bounds.lower, bounds.lower + 1)
                }
                Some(bounds) => (bounds.upper, bounds.upper),
                None => (0, problem.palette[item] + 1),
            };
            let bits = full.max(1).ilog2() + 1;
            if shift + bits > u64::BITS {
                word += 1;
                shift = 0;
            }
            fields.push(Field {
                word,
                shift,
                mask: u32::MAX >> (u32::BITS - bits),
                most,
                full,
            });
            shift += bits;
        }
        let first_sum = word as usize + 1;
        let fixed_words = first_sum + problem.sums.len() + 1;
        let most_weight = |sum: &Sum| sum.limits.most_that_matters(sum.total());
        (fixed_words <= MOST_KEY_WORDS).then(|| KeyFormat {
            fields,
            first_sum,
            most_weights: problem.sums.iter().map(most_weight).collect(),
            fixed_words,
            is_plain: problem.item_count() == problem.primary_count() && problem.all_once,
            related: guards(problem, &holders),
        })
    }

    fn is_full(&self, words: &[u64], item: u32) -> bool {
        let field = self.fields[item as usize];
        field.get(words) == field.full
    }

    /// Marks a primary item as full. Returns the work.
    fn fill(&self, words: &mut [u64], item: u32) -> u64 {
        let field = self.fields[item as usize];
        field.set(words, field.full);
        let guarded = &self.related[item as usize];
        let mut work = 0;
        for &secondary in guarded {
            let guards = &self.related[secondary as usize];
            let full = guards
                .iter()
                .take_while(|&&guard| self.is_full(words, guard))
                .count();
            if full == guards.len() {
                let field = self.fields[secondary as usize];
                field.set(words, field.mask);
            }
            work += 15 + 5 * full as u64;
        }
        work
    }

    /// Records a taken option. Returns the work.
    fn take(&self, problem: &Problem, words: &mut [u64], option: u32) -> u64 {
        let mut work = 10 + 8 * problem.span(option).len() as u64;
        for (item, color) in problem.secondaries(option) {
            let field = self.fields[item as usize];
            field.set(
                words,
                if color == UNCOLORED {
                    field.mask
                } else {
                    color
                },
            );
        }
        for &item in problem.primaries(option) {
            let field = self.fields[item as usize];
            match (field.get(words) + 1).min(field.most) {
                uses if uses == field.full => work += self.fill(words, item),
                uses => field.set(words, uses),
            }
        }
        if !problem.sums.is_empty() {
            work += self.weigh(problem, words, option);
        }
        work
    }

    /// Adds a taken option's weights to their sums. Returns the work.
    fn weigh(&self, problem: &Problem, words: &mut [u64], option: u32) -> u64 {
        let mut work = 0;
        for (item, weight) in problem.weighted_primaries(option) {
            work += 15;
            if let Some(sum) = problem.sum_index(item) {
                let used = &mut words[self.first_sum + sum];
                *used = used.saturating_add(weight).min(self.most_weights[sum]);
                if u128::from(*used) == problem.sums[sum].limits.upper {
                    work += self.fill(words, item);
                }
            }
        }
        work
    }
}

/// Picks each secondary item's guards greedily: for each option not yet guarded, its most widely
/// shared primary item.
fn guards(problem: &Problem, holders: &Lists<u32>) -> Vec<Vec<u32>> {
    let mut related = vec![Vec::new(); problem.item_count()];
    let mut shared = vec![0u32; problem.primary_count()];
    let candidates = |option: u32| {
        problem
            .primaries(option)
            .iter()
            .take(GUARD_CANDIDATES)
            .map(|&item| item as usize)
    };
    for secondary in problem.primary_count()..problem.item_count() {
        let options = &holders[secondary];
        let sample = options.iter().step_by(1 + options.len() / GUARD_SAMPLE);
        let sampled = sample.flat_map(|&option| candidates(option));
        sampled.clone().for_each(|item| shared[item] += 1);
        for &option in options {
            if !candidates(option).any(|item| shared[item] == u32::MAX) {
                let best = candidates(option).rev().max_by_key(|&item| shared[item]);
                let best = best.expect("options have a primary item");
                shared[best] = u32::MAX;
                related[secondary].push(best as u32);
                related[best].push(secondary as u32);
            }
        }
        sampled.for_each(|item| shared[item] = 0);
        (related[secondary].iter()).for_each(|&item| shared[item as usize] = 0);
    }
    related
}

/// A key on the stack, and how much of the path it accounts for.
#[derive(Clone, Debug, Default)]
struct Mark {
    /// That of its node.
    depth: usize,
    words: Range<usize>,
    /// How many of them are the rules'.
    rule_words: usize,
    taken: usize,
    skipped: usize,
}

/// The keys of some of the nodes on a path. Each is made from the one before.
#[derive(Debug, Default)]
pub(super) struct KeyStack {
    words: Vec<u64>,
    marks: Vec<Mark>,
    gone: Vec<u64>,
}

impl KeyStack {
    /// Drops the keys of the nodes at `depth` and below.
    #[inline]
    pub fn retreat(&mut self, depth: usize) {
        while self.marks.pop_if(|mark| mark.depth >= depth).is_some() {}
    }

    /// Whether more keys may be pushed. Those of a very long path would take quadratic memory.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.marks
            .last()
            .is_none_or(|mark| mark.words.end < MOST_PATH_KEY_WORDS)
    }

    pub fn top(&self) -> &[u64] {
        &self.words[self.marks.last().expect("a key was pushed").words.clone()]
    }

    /// Pushes the key of the node at the end of the path. Returns the work.
    pub fn push(&mut self, problem: &Problem, format: &KeyFormat, path: &Path) -> u64 {
        let Path { taken, skipped, .. } = path;
        let last = self.copy_top(format);
        let words = &mut self.words[last.words.end..];
        let mut work = 40 + 4 * format.fixed_words as u64;
        for &option in &taken[last.taken..] {
            work += format.take(problem, words, option);
        }
        let newly_taken = if problem.all_once {
            &[]
        } else {
            &taken[last.taken..]
        };
        self.gone.extend(
            newly_taken
                .iter()
                .chain(&skipped[last.skipped..])
                .map(|&option| u64::from(option)),
        );
        work + self.finish(
            problem,
            format,
            Mark {
                depth: path.depth(),
                words: last.words,
                rule_words: 0,
                taken: taken.len(),
                skipped: skipped.len(),
            },
        )
    }

    /// Ends the top key with what is left of the rules. Returns the work.
    pub fn add_rules(&mut self, rules: &Propagation) -> u64 {
        let mark = self.marks.last_mut().expect("a key was pushed");
        let work = rules.residues(&mut self.words);
        mark.rule_words = self.words.len() + 1 - mark.words.end;
        self.words.push(mark.rule_words as u64);
        mark.words.end = self.words.len();
        work
    }

    /// Pushes the key of one factor of the top key's node, which is the path's product. The
    /// other factor's items are marked full.
    ///
    /// The fields cannot describe a factor in three cases, and its keys then get a scope that nothing
    /// else has. If look-ahead has pruned, it may have removed an option of one factor for a
    /// clash, on a secondary item, with the other. Both factors may hold an item that needs nothing
    /// and has room for all. And a pair of the component may have been pruned because the rest then
    /// has no solution. Returns the work.
    pub fn focus(
        &mut self,
        problem: &Problem,
        format: &KeyFormat,
        path: &Path,
        factor: Factor,
        new_scope: impl FnOnce() -> u64,
    ) -> u64 {
        let last = self.copy_top(format);
        let words = &mut self.words[last.words.end..];
        let part = path.component().iter().map(|member| member.option());
        let is_pruned = path.top().is_some_and(|frame| frame.is_pruned);
        let mut in_part = fixedbitset::FixedBitSet::with_capacity(problem.primary_count());
        in_part.extend(
            part.flat_map(|option| problem.primaries(option))
                .map(|&item| item as usize),
        );
        let may_be_shared = in_part.ones().any(|item| {
            let bounds = problem.bounds[item];
            let is_satisfied = format.fields[item].get(words) >= bounds.lower;
            bounds.upper > 1 && is_satisfied && problem.sum(item as u32).is_none()
        });
        if may_be_shared {
            in_part.clear();
        } else if factor == Factor::Component {
            in_part.toggle_range(..);
        }
        let work: u64 = in_part
            .ones()
            .map(|item| 8 + format.fill(words, item as u32))
            .sum();
        let may_lack_pairs = factor == Factor::Component && path.pairs.is_some();
        if !format.is_plain && is_pruned || may_be_shared || may_lack_pairs {
            words[format.fixed_words - 1] = new_scope();
        }
        200 + work + self.finish(problem, format, last)
    }

    /// Starts a key as a copy of the top one's fixed part, with the rest in `gone`. Returns the top
    /// one's mark.
    fn copy_top(&mut self, format: &KeyFormat) -> Mark {
        self.gone.clear();
        let Some(last) = self.marks.last().cloned() else {
            self.words.clear();
            self.words.resize(format.fixed_words, 0);
            return Mark::default();
        };
        let fixed_end = last.words.start + format.fixed_words;
        self.words.truncate(last.words.end);
        self.words.extend_from_within(last.words.start..fixed_end);
        let halves = self.words[fixed_end..last.words.end - last.rule_words]
            .iter()
            .flat_map(|pair| [pair >> 32, pair & 0xffff_ffff]);
        self.gone.extend(halves);
        last
    }

    /// Ends the key that follows `last.words` with the gone options that still matter, two to a
    /// word.
    fn finish(&mut self, problem: &Problem, format: &KeyFormat, last: Mark) -> u64 {
        let start = last.words.end;
        let work = (self.gone.len() * (20 + 2 * problem.most_primaries)) as u64;
        if !self.gone.is_empty() {
            let words = &self.words[start..];
            self.gone.retain(|&option| {
                !problem
                    .primaries(option as u32)
                    .iter()
                    .any(|&item| format.is_full(words, item))
            });
            self.gone.sort_unstable();
            self.gone.dedup();
            self.words.extend(
                self.gone
                    .chunks(2)
                    .map(|pair| pair[0] << 32 | pair[pair.len() - 1]),
            );
        }
        self.marks.push(Mark {
            words: start..self.words.len(),
            ..last
        });
        work
    }
}
