//! Clauses, given and learned, each watched at its first two literals.
//!
//! They lie end to end in one arena, and are known by their offsets:
//!
//! ```text
//! | length | cursor | tag | literal 0 | literal 1 | … |
//! ```
//!
//! The cursor is where the last search for a literal to watch ended. A clause of two literals is in
//! the watch lists alone.

use quadrille_base::Sort;

use super::literal::Literal;
use super::trail::{Reason, Trail};

/// Clauses of up to this glue are kept for good: what is known, against the speed of propagation.
pub const CORE_GLUE: u16 = 2;
/// Idle clauses of up to this glue outlast two more reductions than the rest.
pub const MIDDLE_GLUE: u16 = 4;
/// The idle clauses that a reduction drops: the speed of propagation, against what is known.
const FORGOTTEN_PERCENT: usize = 75;

const CURSOR: usize = 1;
const TAG: usize = 2;
const HEADER: usize = 3;
/// In place of an offset, for a clause of two literals.
const PAIR: u32 = u32::MAX;

/// What decides how long a clause is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag {
    /// The fewest levels that its literals have been seen to span. Zero keeps it for good.
    pub glue: u16,
    /// How many more reductions it outlives without being used.
    pub lives: u8,
    pub is_vivified: bool,
    pub is_dropped: bool,
}

impl Tag {
    pub const KEPT: Tag = Tag {
        glue: 0,
        lives: 0,
        is_vivified: true,
        is_dropped: false,
    };

    pub fn learned(glue: usize) -> Tag {
        let glue = glue.clamp(1, u16::MAX.into()) as u16;
        Tag {
            glue,
            lives: if glue <= MIDDLE_GLUE { 2 } else { 0 },
            is_vivified: false,
            is_dropped: false,
        }
    }

    fn pack(self) -> Literal {
        let flags = u32::from(self.is_vivified) | u32::from(self.is_dropped) << 1;
        Literal(u32::from(self.glue) | u32::from(self.lives) << 16 | flags << 24)
    }

    fn unpack(Literal(word): Literal) -> Tag {
        Tag {
            glue: word as u16,
            lives: (word >> 16) as u8,
            is_vivified: word >> 24 & 1 == 1,
            is_dropped: word >> 25 & 1 == 1,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Watch {
    /// Another of its literals. While that holds, the clause need not be looked at.
    blocker: Literal,
    clause: u32,
}

#[derive(Debug)]
pub(super) struct Clauses {
    arena: Vec<Literal>,
    /// Per literal: the clauses to look at when it fails.
    watches: Vec<Vec<Watch>>,
    watch_count: usize,
}

impl Clauses {
    pub fn new(variables: usize) -> Clauses {
        Clauses {
            arena: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            watch_count: 0,
        }
    }

    pub fn add_variable(&mut self) {
        self.watches.extend([Vec::new(), Vec::new()]);
    }

    /// About the memory that it holds, with room for lists to grow and for the arena to be rebuilt.
    pub fn bytes(&self) -> usize {
        3 * self.arena.len() * size_of::<Literal>() + 3 * self.watch_count * size_of::<Watch>()
    }

    /// Whether offsets will soon run out.
    pub fn is_full(&self) -> bool {
        self.arena.len() > 1 << 31
    }

    /// Adds a clause of two literals or more. Returns it as the reason for its first.
    pub fn add(&mut self, literals: &[Literal], tag: Tag) -> Reason {
        if let [first, second] = *literals {
            self.watch(first, second, PAIR);
            return Reason::Literal(!second);
        }
        let clause = self.arena.len() as u32;
        let length = Literal(literals.len() as u32);
        self.arena.extend([length, Literal(2), tag.pack()]);
        self.arena.extend(literals);
        self.watch(literals[0], literals[1], clause);
        Reason::Clause(clause)
    }

    fn watch(&mut self, first: Literal, second: Literal, clause: u32) {
        for (literal, blocker) in [(first, second), (second, first)] {
            self.watches[literal.index()].push(Watch { blocker, clause });
        }
        self.watch_count += 2;
    }

    #[inline(always)]
    pub fn literals(&self, clause: u32) -> &[Literal] {
        let start = clause as usize;
        &self.arena[start + HEADER..][..self.arena[start].index()]
    }

    #[inline(always)]
    pub fn tag(&self, clause: u32) -> Tag {
        Tag::unpack(self.arena[clause as usize + TAG])
    }

    #[inline(always)]
    pub fn set_tag(&mut self, clause: u32, tag: Tag) {
        self.arena[clause as usize + TAG] = tag.pack();
    }

    /// The clauses of three literals or more, oldest first.
    pub fn offsets(&self) -> impl Iterator<Item = u32> {
        let within = |offset: usize| (offset < self.arena.len()).then_some(offset as u32);
        let next = move |&clause: &u32| {
            within(clause as usize + HEADER + self.arena[clause as usize].index())
        };
        std::iter::successors(within(0), next)
    }

    #[cfg(test)]
    pub fn all(&self) -> impl Iterator<Item = Vec<Literal>> {
        let pairs = (0..).zip(&self.watches).flat_map(|(index, watches)| {
            let pairs = watches.iter().filter(|watch| watch.clause == PAIR);
            pairs.map(move |watch| vec![Literal(index), watch.blocker])
        });
        pairs.chain(self.offsets().map(|clause| self.literals(clause).to_vec()))
    }

    /// Visits the clauses that watch a literal which has just failed. If all of one's literals
    /// fail, gives one of them and the reason why it should hold.
    #[inline(always)]
    pub fn propagate(
        &mut self,
        failed: Literal,
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<(), (Literal, Reason)> {
        if self.watches[failed.index()].is_empty() {
            return Ok(());
        }
        let mut list = std::mem::take(&mut self.watches[failed.index()]);
        let watches = &mut list[..];
        let mut outcome = Ok(());
        let mut kept = 0;
        let mut next = 0;
        let mut effort = 20 + 6 * watches.len();
        while next < watches.len() {
            let watch = watches[next];
            next += 1;
            watches[kept] = watch;
            kept += 1;
            if trail.holds(watch.blocker) {
                continue;
            }
            let mut implied = watch.blocker;
            let mut reason = Reason::Literal(!failed);
            if watch.clause != PAIR {
                effort += 50;
                let (header, rest) = self.arena[watch.clause as usize..].split_at_mut(HEADER);
                let literals = &mut rest[..header[0].index()];
                implied = Literal(literals[0].0 ^ literals[1].0 ^ failed.0);
                watches[kept - 1].blocker = implied;
                if trail.holds(implied) {
                    continue;
                }
                let cursor = header[CURSOR].index();
                let is_alive = |&literal: &Literal| !trail.fails(literal);
                let found = match literals[cursor..].iter().position(is_alive) {
                    Some(offset) => Some(cursor + offset),
                    None => literals[2..cursor]
                        .iter()
                        .position(is_alive)
                        .map(|at| at + 2),
                };
                if let Some(position) = found {
                    effort += 2 * position.abs_diff(cursor);
                    header[CURSOR] = Literal(position as u32);
                    let other = literals[position];
                    if trail.holds(other) {
                        watches[kept - 1].blocker = other;
                        continue;
                    }
                    literals[0] = implied;
                    literals[1] = other;
                    literals[position] = failed;
                    kept -= 1;
                    self.watches[other.index()].push(watches[kept]);
                    continue;
                }
                effort += 2 * literals.len();
                reason = Reason::Clause(watch.clause);
            }
            if trail.fails(implied) {
                outcome = Err((implied, reason));
                break;
            }
            trail.assign(implied, reason);
        }
        if kept < next {
            list.drain(kept..next);
        }
        self.watches[failed.index()] = list;
        *work += effort as u64;
        outcome
    }

    /// Drops most of the learned clauses that have not been used of late, the loosest first. If
    /// `is_pressed`, it spares none for its glue or its use. The trail must be at the root, and
    /// propagated.
    pub fn reduce(&mut self, trail: &Trail, is_pressed: bool, work: &mut u64) {
        let mut candidates = Vec::new();
        for clause in Vec::from_iter(self.offsets()) {
            let mut tag = self.tag(clause);
            let is_spared = !is_pressed && (tag.glue <= CORE_GLUE || tag.lives > 0);
            if tag.glue > 0 && !is_spared && !tag.is_dropped {
                candidates.push((tag.glue, self.literals(clause).len(), !clause));
            }
            tag.lives = tag.lives.saturating_sub(1);
            self.set_tag(clause, tag);
        }
        candidates.arrange();
        let spared = candidates.len() * (100 - FORGOTTEN_PERCENT) / 100;
        for &(_, _, inverted) in &candidates[spared..] {
            self.drop_later(!inverted);
        }
        *work += (8 * self.arena.len() + 40 * self.watch_count + 10 * self.watches.len()) as u64;
        self.collect(trail);
    }

    /// Marks a clause to go at the next reduction.
    pub fn drop_later(&mut self, clause: u32) {
        let mut tag = self.tag(clause);
        tag.is_dropped = true;
        self.set_tag(clause, tag);
    }

    /// Rebuilds the arena without dropped clauses, and without what the root has settled.
    fn collect(&mut self, trail: &Trail) {
        self.watch_count = 0;
        for (index, watches) in self.watches.iter_mut().enumerate() {
            let is_open = trail.is_open(Literal(index as u32));
            let length = watches.len();
            watches.retain(|watch| is_open && watch.clause == PAIR && trail.is_open(watch.blocker));
            watches.shrink_to(2 * length);
            self.watch_count += watches.len();
        }
        let old = std::mem::take(&mut self.arena);
        let mut rest = &old[..];
        let mut open = Vec::new();
        while let Some((header, tail)) = rest.split_at_checked(HEADER) {
            let literals;
            (literals, rest) = tail.split_at(header[0].index());
            let tag = Tag::unpack(header[TAG]);
            if !tag.is_dropped && !literals.iter().any(|&literal| trail.holds(literal)) {
                open.clear();
                open.extend(literals.iter().filter(|&&literal| trail.is_open(literal)));
                self.add(&open, tag);
            }
        }
    }
}
