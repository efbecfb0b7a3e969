//! Work at the root between restarts: forgetting clauses, shortening those that stay, proving
//! conjectures, and probing for literals that fail at once. The last three each keep to a share of
//! all the work.

use quadrille_base::{Ledger, Pace, Sort};

use super::analyze::Analyzer;
use super::clauses::Tag;
use super::formula::Conjecture;
use super::literal::Literal;
use super::propagate::Propagator;
use super::ranking::Ranking;

/// Conflicts before the first reduction: what is known, against the speed of propagation.
const REDUCTION_CONFLICTS: u64 = 400;
/// It gives up if memory runs out twice within this many conflicts: its chance, against thrashing.
const LEAST_PRESSED_CONFLICTS: u64 = 50;
/// Vivifying gets one part in this many of the work: short clauses, against new ones.
const VIVIFY_SHARE: u64 = 10;
/// The most glue of a clause that is likely to stay, and so is worth vivifying.
const VIVIFIED_GLUE: u16 = 8;
/// Work for conjectures about colors beyond such a part: propagation, against easy problems' time.
const CONJECTURE_WORK: u64 = 100_000_000;
/// Probing gets one part in this many of the work: fixed literals, against probes in vain.
const PROBE_SHARE: u64 = 40;
/// A probe that succeeds earns probing this many times its work.
const PROBE_REWARD: u64 = 20;

#[derive(Debug)]
pub(super) struct Simplifier {
    /// The conflicts before the first reduction. The intervals grow, so the search is complete.
    interval: u64,
    reductions: u64,
    conflicts_left: u64,
    /// Whether memory is short, so that a harsh reduction is due.
    is_pressed: bool,
    /// The conflicts since the last harsh reduction.
    conflicts_unpressed: u64,
    /// The clauses to vivify, the most promising last.
    candidates: Vec<u32>,
    vivify_work: u64,
    conjectures: Vec<Conjecture>,
    conjecture_work: u64,
    last_probe: usize,
    probe_work: u64,
}

impl Simplifier {
    pub fn new(pace: Pace, conjectures: Vec<Conjecture>) -> Simplifier {
        let interval = pace.wait(REDUCTION_CONFLICTS).max(2);
        Simplifier {
            interval,
            reductions: 0,
            conflicts_left: interval,
            is_pressed: false,
            conflicts_unpressed: LEAST_PRESSED_CONFLICTS,
            candidates: Vec::new(),
            vivify_work: 0,
            conjectures,
            conjecture_work: 0,
            last_probe: 0,
            probe_work: 0,
        }
    }

    pub fn note_conflict(&mut self) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        self.conflicts_unpressed += 1;
    }

    /// Asks for a harsh reduction. Says whether that is worth it: not if the last made little room.
    pub fn press(&mut self) -> bool {
        self.is_pressed |= self.conflicts_unpressed >= LEAST_PRESSED_CONFLICTS;
        self.conflicts_unpressed = 0;
        self.is_pressed
    }

    pub fn is_reduction_due(&self) -> bool {
        self.conflicts_left == 0 || self.is_pressed
    }

    /// Does one thing to a propagated root, if any is due after this much `work` in all. Says
    /// whether one was.
    pub fn step(
        &mut self,
        propagator: &mut Propagator,
        analyzer: &mut Analyzer,
        ranking: &Ranking,
        work: u64,
        ledger: &mut Ledger,
    ) -> bool {
        let work_before = propagator.work;
        if self.is_reduction_due() {
            ledger.counters.reductions += 1;
            self.reduce(propagator);
        } else if self.conjecture_work < CONJECTURE_WORK + work / VIVIFY_SHARE
            && let Some(conjecture) = self.conjectures.pop()
        {
            let rest = prove(propagator, analyzer, conjecture);
            ledger.counters.conjectures += u64::from(rest.is_some());
            self.conjectures.extend(rest);
            self.conjecture_work += propagator.work - work_before;
        } else if self.probe_work < work / PROBE_SHARE {
            self.last_probe = (self.last_probe + 1) % (2 * propagator.trail.spares.start);
            let has_failed = probe(propagator, analyzer, Literal(self.last_probe as u32));
            let spent = propagator.work - work_before;
            self.probe_work = match has_failed {
                true => self.probe_work.saturating_sub(PROBE_REWARD * spent),
                false => self.probe_work + spent,
            };
        } else if self.vivify_work < work / VIVIFY_SHARE
            && let Some(clause) = self.candidates.pop()
        {
            ledger.counters.vivified += u64::from(vivify(propagator, analyzer, ranking, clause));
            self.vivify_work += propagator.work - work_before;
        } else {
            return false;
        }
        true
    }

    fn reduce(&mut self, propagator: &mut Propagator) {
        self.reductions += 1;
        self.conflicts_left = self.interval * self.reductions.isqrt();
        let clauses = &mut propagator.clauses;
        let is_pressed = std::mem::take(&mut self.is_pressed);
        clauses.reduce(&propagator.trail, is_pressed, &mut propagator.work);
        let is_promising = |&clause: &u32| {
            let tag = clauses.tag(clause);
            !tag.is_vivified && tag.glue <= VIVIFIED_GLUE
        };
        self.candidates = clauses.offsets().filter(is_promising).collect();
        self.candidates
            .arrange_by_key(|&clause| !clauses.tag(clause).glue);
    }
}

/// Tries a literal, and says whether that fixed any. If it fails, the negation of the cause is fixed.
///
/// Rules draw much from either value of a variable, so with them a positive literal stands for both,
/// and what follows from both is fixed too.
fn probe(propagator: &mut Propagator, analyzer: &mut Analyzer, literal: Literal) -> bool {
    propagator.work += 60;
    let tries_both = propagator.rules.is_some();
    if !propagator.trail.is_open(literal) || tries_both && !literal.is_positive() {
        return false;
    }
    let mut common = Vec::new();
    for &tried in &[literal, !literal][..=usize::from(tries_both)] {
        propagator.trail.decide(tried);
        if let Err(conflict) = propagator.propagate() {
            analyzer.analyze(propagator, conflict);
            propagator.retreat(0);
            propagator.assert(&analyzer.clause, Tag::KEPT);
            return true;
        }
        let trail = &propagator.trail;
        if tried != literal {
            common.retain(|&implied| trail.holds(implied));
        } else if tries_both {
            let implied = trail.literals[trail.length_at(0)..].iter();
            common.extend(implied.filter(|it| it.variable() < trail.spares.start));
        }
        propagator.retreat(0);
    }
    for &implied in &common {
        propagator.assert(&[implied], Tag::KEPT);
    }
    !common.is_empty()
}

/// Denies some literals in turn until that is contradictory. If it is, leaves the clause of those
/// that were needed with the analyzer, and says so.
fn refute_denial(
    propagator: &mut Propagator,
    analyzer: &mut Analyzer,
    literals: &[Literal],
) -> bool {
    propagator.work += 60 * literals.len() as u64;
    let mut causes = Vec::new();
    let mut implied = None;
    for &literal in literals {
        if propagator.trail.holds(literal) {
            implied = Some(literal);
            break;
        }
        if propagator.trail.is_open(literal) {
            propagator.trail.decide(!literal);
        }
        if let Err((failed, reason)) = propagator.propagate() {
            causes.push(!failed);
            propagator.all_causes(failed, reason, |cause| {
                causes.push(cause);
                true
            });
            break;
        }
    }
    causes.extend(implied);
    let is_refuted = !causes.is_empty();
    analyzer.blame_decisions(propagator, causes);
    analyzer.clause.extend(implied);
    propagator.retreat(0);
    is_refuted
}

/// Adds a clause of open literals at the root.
fn adopt(propagator: &mut Propagator, clause: &[Literal], tag: Tag) {
    match clause {
        [_] => propagator.assert(clause, tag),
        _ => _ = propagator.clauses.add(clause, tag),
    }
}

/// Adds the part of a conjecture that propagation proves, if there is one. Then gives back the
/// rest, which may have a proof of its own: a cell's color needs an option of its row, and one of
/// its column.
fn prove(
    propagator: &mut Propagator,
    analyzer: &mut Analyzer,
    mut conjecture: Conjecture,
) -> Option<Conjecture> {
    let denial = conjecture.premise.map(|premise| !premise);
    let literals = Vec::from_iter(denial.iter().chain(&conjecture.literals).copied());
    propagator.work += 10 * literals.len() as u64;
    let is_settled = literals
        .iter()
        .any(|&literal| propagator.trail.holds(literal));
    if is_settled || !refute_denial(propagator, analyzer, &literals) {
        return None;
    }
    adopt(propagator, &analyzer.clause, Tag::KEPT);
    analyzer.clause.arrange();
    let count = conjecture.literals.len();
    conjecture
        .literals
        .retain(|literal| analyzer.clause.binary_search(literal).is_err());
    (conjecture.literals.len() < count).then_some(conjecture)
}

/// Replaces a clause by a part of it that propagation proves, if there is one, and says so.
fn vivify(
    propagator: &mut Propagator,
    analyzer: &mut Analyzer,
    ranking: &Ranking,
    clause: u32,
) -> bool {
    let mut tag = propagator.clauses.tag(clause);
    tag.is_vivified = true;
    propagator.clauses.set_tag(clause, tag);
    let mut literals = propagator.clauses.literals(clause).to_vec();
    propagator.work += 10 * literals.len() as u64;
    if literals
        .iter()
        .any(|&literal| propagator.trail.holds(literal))
    {
        return false;
    }
    let score = |literal: &Literal| ranking.score(literal.variable());
    literals.arrange_by(|one, other| score(other).total_cmp(&score(one)));
    if !refute_denial(propagator, analyzer, &literals) || analyzer.clause.len() == literals.len() {
        return false;
    }
    tag.glue = tag.glue.min(Tag::learned(analyzer.clause.len() - 1).glue);
    adopt(propagator, &analyzer.clause, tag);
    propagator.clauses.drop_later(clause);
    true
}
