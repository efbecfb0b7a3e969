//! An automaton whose sets of states are bits.
//!
//! Each state is entered by the same symbols from wherever it is entered, so a step is "all that
//! follow these states", masked by the symbols that a position may spell. State 0 is the start.
//! Transitions that stay, or go on by one or two, are shifts of the whole set, and runs need no
//! others. The rest are *jumps*, made state by state.

use quadrille_base::Lists;

pub(super) const MOST_STATES: usize = 4096;
const MOST_TRANSITIONS: usize = 1 << 20;
/// The numbers of words for which sets are compiled.
const WIDTHS: [usize; 5] = [1, 2, 4, 16, 64];

/// An automaton as it is being built.
pub(super) struct Draft {
    /// Per state: the symbols that enter it, as bits.
    symbols: Vec<u64>,
    transitions: Vec<(u32, u32)>,
}

impl Draft {
    pub fn new() -> Draft {
        Draft {
            symbols: vec![0],
            transitions: Vec::new(),
        }
    }

    pub fn state(&mut self, symbols: u64) -> Result<u32, String> {
        if self.symbols.len() == MOST_STATES {
            return Err(format!("needs more than the limit of {MOST_STATES} states"));
        }
        self.symbols.push(symbols);
        Ok(self.symbols.len() as u32 - 1)
    }

    /// Lets each state of `to` follow each of `from`.
    pub fn link(&mut self, from: &[u32], to: &[u32]) -> Result<(), String> {
        if self.transitions.len() + from.len() * to.len() > MOST_TRANSITIONS {
            return Err(format!(
                "needs more than the limit of {MOST_TRANSITIONS} transitions"
            ));
        }
        for &from in from {
            self.transitions.extend(to.iter().map(|&to| (from, to)));
        }
        Ok(())
    }

    pub fn finish(mut self, accepting: &[u32], symbols: usize) -> Automaton {
        let states = self.symbols.len();
        let width = WIDTHS.into_iter().find(|width| 64 * width >= states);
        let width = width.expect("the states are within the limit");
        let mut sets = vec![0; (ENTERED + symbols) * width];
        let mut add = |set: usize, state: u32| {
            sets[set * width + state as usize / 64] |= 1 << (state % 64);
        };
        accepting.iter().for_each(|&state| add(ACCEPTING, state));
        for (state, entering) in (0..).zip(&self.symbols) {
            let entering = (0..symbols).filter(|symbol| entering >> symbol & 1 == 1);
            entering.for_each(|symbol| add(ENTERED + symbol, state));
        }
        self.transitions.retain(|&(from, to)| {
            let set = (to.wrapping_sub(from) as usize).min(JUMPING);
            add(set, from);
            set == JUMPING
        });
        let targets = self.transitions.iter().map(|it| (it.0 as usize, it.1));
        let mut jumps = Lists::default();
        for targets in Lists::grouped(states, targets).iter() {
            let mut words = vec![0; if targets.is_empty() { 0 } else { width }];
            (targets.iter()).for_each(|&to| words[to as usize / 64] |= 1 << (to % 64));
            jumps.push(words.into_iter().enumerate().filter(|word| word.1 != 0));
        }
        Automaton { width, sets, jumps }
    }
}

// The first three sets are the states that go on by 0, 1 and 2.
const JUMPING: usize = 3;
const ACCEPTING: usize = 4;
/// From here on, per symbol: the states that it enters.
const ENTERED: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct Automaton {
    /// The words of a set.
    pub width: usize,
    sets: Vec<u64>,
    /// Per state: where it jumps to, as the words that are not zero.
    jumps: Lists<(usize, u64)>,
}

impl Automaton {
    /// The most words that a step goes through.
    pub fn step_size(&self) -> usize {
        self.width + self.jumps.elements.len()
    }

    pub fn accepting(&self) -> &[u64] {
        &self.sets[ACCEPTING * self.width..][..self.width]
    }

    /// `W` is its width.
    #[inline(always)]
    pub fn steps<const W: usize>(&self) -> Steps<'_, W> {
        let sets = self.sets.as_chunks().0;
        Steps {
            shifting: [sets[0], sets[1], sets[2]],
            jumping: sets[JUMPING],
            accepting: sets[ACCEPTING],
            entered: &sets[ENTERED..],
            jumps: &self.jumps,
        }
    }
}

/// Steps of wider sets are called: a call, against compiling their unrolled loops at each use.
const MOST_INLINED_WORDS: usize = 4;

pub(super) struct Steps<'a, const W: usize> {
    shifting: [[u64; W]; 3],
    jumping: [u64; W],
    pub accepting: [u64; W],
    /// Per symbol.
    pub entered: &'a [[u64; W]],
    jumps: &'a Lists<(usize, u64)>,
}

impl<const W: usize> Steps<'_, W> {
    #[inline(always)]
    pub fn start(&self) -> [u64; W] {
        let mut set = [0; W];
        set[0] = 1;
        set
    }

    /// The states that follow one of these.
    #[inline(always)]
    pub fn after(&self, set: [u64; W]) -> [u64; W] {
        match W <= MOST_INLINED_WORDS {
            true => self.step_forward(set),
            false => self.wide_after(set),
        }
    }

    /// The states of `among` that one of these follows.
    #[inline(always)]
    pub fn before(&self, set: [u64; W], among: [u64; W]) -> [u64; W] {
        match W <= MOST_INLINED_WORDS {
            true => self.step_back(set, among),
            false => self.wide_before(set, among),
        }
    }

    #[inline(never)]
    fn wide_after(&self, set: [u64; W]) -> [u64; W] {
        self.step_forward(set)
    }

    #[inline(never)]
    fn wide_before(&self, set: [u64; W], among: [u64; W]) -> [u64; W] {
        self.step_back(set, among)
    }

    #[inline(always)]
    fn step_forward(&self, set: [u64; W]) -> [u64; W] {
        let mut next = [0; W];
        let mut carry = 0;
        for word in 0..W {
            let one = set[word] & self.shifting[1][word];
            let two = set[word] & self.shifting[2][word];
            next[word] |= set[word] & self.shifting[0][word] | one << 1 | two << 2 | carry;
            carry = one >> 63 | two >> 62;
            let mut jumping = set[word] & self.jumping[word];
            while jumping != 0 {
                for &(word, bits) in &self.jumps[64 * word + jumping.trailing_zeros() as usize] {
                    next[word % W] |= bits;
                }
                jumping &= jumping - 1;
            }
        }
        next
    }

    #[inline(always)]
    fn step_back(&self, set: [u64; W], among: [u64; W]) -> [u64; W] {
        let mut previous = [0; W];
        for word in 0..W {
            let above = if word + 1 < W { set[word + 1] } else { 0 };
            let mut bits = set[word] & self.shifting[0][word]
                | (set[word] >> 1 | above << 63) & self.shifting[1][word]
                | (set[word] >> 2 | above << 62) & self.shifting[2][word];
            let mut jumping = among[word] & self.jumping[word];
            while jumping != 0 {
                let bit = jumping.trailing_zeros() as usize;
                let mut targets = self.jumps[64 * word + bit].iter();
                bits |= u64::from(targets.any(|&(word, bits)| set[word % W] & bits != 0)) << bit;
                jumping &= jumping - 1;
            }
            previous[word] = bits & among[word];
        }
        previous
    }
}

#[inline(always)]
pub(super) fn and<const W: usize>(mut one: [u64; W], other: [u64; W]) -> [u64; W] {
    (0..W).for_each(|word| one[word] &= other[word]);
    one
}

#[inline(always)]
pub(super) fn or<const W: usize>(mut one: [u64; W], other: [u64; W]) -> [u64; W] {
    (0..W).for_each(|word| one[word] |= other[word]);
    one
}

#[inline(always)]
pub(super) fn meet<const W: usize>(one: [u64; W], other: [u64; W]) -> bool {
    (0..W).fold(0, |common, word| common | one[word] & other[word]) != 0
}
