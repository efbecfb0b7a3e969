//! From a conflict to a short clause that prevents it.
//!
//! Causes are traced back until one literal of the last level is left. Then each literal that the
//! others imply is dropped, and the literals of each earlier level are replaced by one where that
//! brings in no new level. Taking an option rules out many at once, so this shortens a great deal.

use super::clauses::Tag;
use super::literal::Literal;
use super::propagate::{Conflict, Propagator};
use super::trail::{Reason, Trail};
use crate::clauses::{CORE_GLUE, MIDDLE_GLUE};

/// Reasons that are followed to drop a literal: shorter clauses, against the stack.
const DEEPEST_MINIMIZATION: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    None,
    /// It is among the causes, or follows from them.
    Implied,
    NotImplied,
}

/// What the causes have on one level.
#[derive(Clone, Copy, Debug, Default)]
struct Causes {
    count: u32,
    earliest: u32,
}

#[derive(Debug, Default)]
pub(super) struct Analyzer {
    /// The result. Its first literal is the one to assert, and its second is the latest other.
    pub clause: Vec<Literal>,
    /// Whether the literals of a level stay as they are. In a fixed order the one that would replace them is
    /// a decision, which will not come again.
    pub keeps_blocks: bool,
    /// The literals that took part, other than temporary ones.
    pub involved: Vec<Literal>,
    /// Literals of earlier levels that hold, and lead to the conflict.
    causes: Vec<Literal>,
    marks: Vec<Mark>,
    marked: Vec<Literal>,
    levels: Vec<Causes>,
    /// Per variable and per level: the stamp of the last pass that met it.
    met: Vec<u64>,
    levels_met: Vec<u64>,
    stamp: u64,
    work: u64,
}

impl Analyzer {
    /// Makes room for every variable.
    fn fit(&mut self, trail: &Trail) {
        let variables = trail.variables();
        self.marks.resize(variables, Mark::None);
        self.levels.resize(variables + 1, Causes::default());
        self.met.resize(variables, 0);
        self.levels_met.resize(variables + 1, 0);
    }

    /// Makes the clause for a conflict above the root. Returns its glue.
    pub fn analyze(&mut self, propagator: &mut Propagator, conflict: Conflict) -> usize {
        self.fit(&propagator.trail);
        let asserted = !self.trace(propagator, conflict);
        let trail = &propagator.trail;
        let mut causes = std::mem::take(&mut self.causes);
        causes.sort_unstable_by_key(|&cause| !trail.place(cause).position);
        let level_of = |literal: Literal| trail.place(literal).level;
        let blocks = || causes.chunk_by(|&one, &other| level_of(one) == level_of(other));
        for block in blocks() {
            self.levels[level_of(block[0]) as usize] = Causes {
                count: block.len() as u32,
                earliest: trail.place(block[block.len() - 1]).position,
            };
        }
        self.clause.clear();
        self.clause.push(asserted);
        for block in blocks() {
            let start = self.clause.len();
            for &cause in block {
                if !self.follows(propagator, cause, 0) {
                    self.clause.push(!cause);
                }
            }
            if self.clause.len() > start + 1
                && !self.keeps_blocks
                && let Some(single) = self.dominator(propagator, block)
            {
                self.clause.truncate(start);
                self.clause.push(!single);
            }
        }
        let mut glue = 0;
        for block in blocks() {
            self.levels[level_of(block[0]) as usize] = Causes::default();
            glue += 1;
        }
        self.work += 60 * causes.len() as u64;
        self.causes = causes;
        for literal in self.marked.drain(..).chain(self.involved.iter().copied()) {
            self.marks[literal.variable()] = Mark::None;
        }
        if let Some(bounds) = &mut propagator.bounds {
            self.clause.iter().for_each(|&it| bounds.keep(it));
            self.involved.retain(|&it| !bounds.is_temporary(it));
        }
        propagator.work += std::mem::take(&mut self.work);
        glue
    }

    /// Finds the causes on earlier levels, and returns the one on the last.
    fn trace(&mut self, propagator: &mut Propagator, conflict: Conflict) -> Literal {
        self.causes.clear();
        self.involved.clear();
        let (mut implied, mut reason) = conflict;
        let mut pending = self.involve(&propagator.trail, !implied);
        let mut position = propagator.trail.literals.len();
        loop {
            if let Reason::Clause(clause) = reason {
                self.refresh(propagator, clause);
            }
            let trail = &propagator.trail;
            propagator.all_causes(implied, reason, |cause| {
                pending += self.involve(trail, cause);
                true
            });
            let is_involved = |literal: &Literal| self.marks[literal.variable()] == Mark::Implied;
            position = trail.literals[..position]
                .iter()
                .rposition(is_involved)
                .expect("a conflict has a cause on the last level");
            implied = trail.literals[position];
            pending -= 1;
            if pending == 0 {
                return implied;
            }
            reason = trail.place(implied).reason;
        }
    }

    /// Takes in a cause. Returns 1 if it is a new one on the last level.
    #[inline(always)]
    fn involve(&mut self, trail: &Trail, cause: Literal) -> u32 {
        self.work += 12;
        if self.marks[cause.variable()] == Mark::Implied {
            return 0;
        }
        let level = trail.place(cause).level;
        if level == 0 {
            return 0;
        }
        self.marks[cause.variable()] = Mark::Implied;
        self.involved.push(cause);
        if level < trail.level() {
            self.causes.push(cause);
        }
        u32::from(level == trail.level())
    }

    /// Notes that a clause was of use, and what its glue is now.
    fn refresh(&mut self, propagator: &mut Propagator, clause: u32) {
        let tag = propagator.clauses.tag(clause);
        if tag.glue <= CORE_GLUE {
            return;
        }
        self.stamp += 1;
        let mut levels = 0;
        for &literal in propagator.clauses.literals(clause) {
            let met = &mut self.levels_met[propagator.trail.place(literal).level as usize];
            levels += usize::from(*met != self.stamp);
            *met = self.stamp;
        }
        let glue = tag.glue.min(Tag::learned(levels - 1).glue);
        let lives = if glue <= MIDDLE_GLUE { 2 } else { 1 };
        let tag = Tag { glue, lives, ..tag };
        propagator.clauses.set_tag(clause, tag);
    }

    /// Whether a literal follows from the causes, or at depth 0 from the other causes.
    fn follows(&mut self, propagator: &Propagator, literal: Literal, depth: u32) -> bool {
        self.work += 15;
        let mark = self.marks[literal.variable()];
        if depth > 0 && mark != Mark::None {
            return mark == Mark::Implied;
        }
        let place = propagator.trail.place(literal);
        if place.level == 0 {
            return true;
        }
        let level = self.levels[place.level as usize];
        if level.count == 0 || place.position <= level.earliest || depth > DEEPEST_MINIMIZATION {
            return false;
        }
        let follows = propagator.all_causes(literal, place.reason, |cause| {
            self.follows(propagator, cause, depth + 1)
        });
        if depth > 0 {
            self.marks[literal.variable()] = if follows {
                Mark::Implied
            } else {
                Mark::NotImplied
            };
            self.marked.push(literal);
        }
        follows
    }

    /// One literal that implies all the causes of its level, given those of earlier levels.
    fn dominator(&mut self, propagator: &Propagator, block: &[Literal]) -> Option<Literal> {
        let trail = &propagator.trail;
        let latest = trail.place(block[0]);
        self.stamp += 1;
        for cause in block {
            self.met[cause.variable()] = self.stamp;
        }
        let mut pending = block.len();
        for &literal in trail.literals[..=latest.position as usize].iter().rev() {
            self.work += 3;
            if self.met[literal.variable()] != self.stamp {
                continue;
            }
            pending -= 1;
            if pending == 0 {
                return Some(literal);
            }
            let is_traced = propagator.all_causes(literal, trail.place(literal).reason, |cause| {
                if trail.place(cause).level < latest.level {
                    return self.follows(propagator, cause, 1);
                }
                self.work += 12;
                pending += usize::from(self.met[cause.variable()] != self.stamp);
                self.met[cause.variable()] = self.stamp;
                true
            });
            if !is_traced {
                break;
            }
        }
        None
    }

    /// Makes the clause of the negated decisions that lead to some literals, which hold.
    pub fn blame_decisions(&mut self, propagator: &mut Propagator, mut pending: Vec<Literal>) {
        self.fit(&propagator.trail);
        self.clause.clear();
        self.stamp += 1;
        while let Some(literal) = pending.pop() {
            propagator.work += 15;
            let place = propagator.trail.place(literal);
            if place.level == 0 || self.met[literal.variable()] == self.stamp {
                continue;
            }
            self.met[literal.variable()] = self.stamp;
            if place.reason == Reason::None {
                self.clause.push(!literal);
            }
            propagator.all_causes(literal, place.reason, |cause| {
                pending.push(cause);
                true
            });
        }
    }
}
