//! Propagation, and the explanation of what it did.
//!
//! A literal that holds rules out the rest of each group that it is in, uses up the slack of its
//! sums, and wakes the clauses that watch its negation. The first is cheapest and gives the
//! shortest reasons, so it runs ahead of the others. Inequalities come next. Rules are dearest, and run one at a time when
//! nothing else is left.

use quadrille_base::Lists;

use super::bounds::Bounds;
use super::clauses::{Clauses, Tag};
use super::formula::{Formula, Term};
use super::literal::Literal;
use super::rules::Rules;
use super::trail::{Reason, Trail};

/// Work of rules in one step, after which the limits may be looked at.
const RULE_WORK: u64 = 1_000_000;
/// The reductions that a protected reason outlives, which span the turns of the other modes.
const PROTECTED_LIVES: u8 = 8;

/// A literal that fails, and the reason why it should hold.
pub(super) type Conflict = (Literal, Reason);

#[derive(Debug)]
pub(super) struct Propagator {
    pub trail: Trail,
    pub clauses: Clauses,
    pub rules: Option<Box<Rules>>,
    pub bounds: Option<Box<Bounds>>,
    /// The formula's groups, and then for each literal those that it excludes by a pair.
    members: Vec<Literal>,
    /// Per literal: the spans of `members` in which it excludes every other.
    spans: Lists<(u32, u32)>,
    sums: Lists<Term>,
    limits: Vec<u128>,
    /// Per sum: the coefficients of its literals that hold and have been propagated.
    pub loads: Vec<u128>,
    /// Per literal: its sums, and its coefficient in each.
    shares: Lists<(u32, u64)>,
    /// How much of the trail has been through the groups, and how much through all the rest.
    excluded: usize,
    propagated: usize,
    pub work: u64,
}

fn shares(sums: &Lists<Term>, literal_count: usize) -> Lists<(u32, u64)> {
    let terms = sums.pairs();
    let shares = terms.map(|(sum, term)| (term.literal.index(), (sum as u32, term.coefficient)));
    Lists::grouped(literal_count, shares)
}

impl Propagator {
    /// Gives `None` if the formula is false on its face.
    pub fn new(formula: Formula, rules: Option<Box<Rules>>) -> Option<Propagator> {
        let literal_count = 2 * formula.variables;
        let pairs = formula.excluded_by_pairs();
        let groups = &formula.groups;
        let shift = groups.elements.len();
        let of_pairs = (0..literal_count)
            .map(|literal| (literal, pairs.span(literal)))
            .filter(|(_, span)| !span.is_empty())
            .map(|(literal, span)| (literal, span.start + shift..span.end + shift));
        let of_groups = groups
            .pairs()
            .map(|(group, literal)| (literal.index(), groups.span(group)));
        let spans = of_pairs
            .chain(of_groups)
            .map(|(literal, span)| (literal, (span.start as u32, span.end as u32)));
        let mut propagator = Propagator {
            trail: Trail::new(formula.variables, formula.spares),
            clauses: Clauses::new(formula.variables),
            rules,
            bounds: Bounds::new(formula.inequalities, &formula.clauses, formula.variables),
            members: [&groups.elements[..], &pairs.elements].concat(),
            spans: Lists::grouped(literal_count, spans),
            shares: shares(&formula.sums, literal_count),
            loads: vec![0; formula.limits.len()],
            sums: formula.sums,
            limits: formula.limits,
            excluded: 0,
            propagated: 0,
            work: 0,
        };
        for clause in formula.clauses.iter() {
            match *clause {
                [] => return None,
                [only] if propagator.trail.fails(only) => return None,
                [only] if propagator.trail.holds(only) => {}
                [only] => propagator.trail.assign(only, Reason::None),
                [_, _] => {}
                _ => _ = propagator.clauses.add(clause, Tag::KEPT),
            }
        }
        (0..propagator.sums.len() as u32).for_each(|sum| propagator.tighten(sum));
        Some(propagator)
    }

    /// Whether every variable that is in use and every integer has a value.
    pub fn is_complete(&self) -> bool {
        let bounds = self.bounds.as_deref();
        let unused = self.trail.spares.len() + bounds.map_or(0, Bounds::idle);
        self.trail.literals.len() + unused == self.trail.variables()
            && bounds.is_none_or(Bounds::are_all_fixed)
    }

    /// A view's least and greatest value now.
    pub fn range(&self, view: u32) -> (i64, i64) {
        self.bounds.as_ref().expect("there is a view").range(view)
    }

    /// As [`Bounds::at_most`].
    pub fn at_most(&mut self, view: u32, value: i64) -> Literal {
        let bounds = self.bounds.as_mut().expect("there is a view");
        let literal = bounds.at_most(view, value, &mut self.trail);
        self.take_in_variables();
        literal
    }

    /// Makes room for those that bounds have been given.
    #[inline]
    fn take_in_variables(&mut self) {
        while self.spans.len() < 2 * self.trail.variables() {
            self.clauses.add_variable();
            for _ in 0..2 {
                self.spans.push([]);
                self.shares.push([]);
            }
        }
    }

    /// Keeps the reasons on the trail through the next reductions, so that the same decisions lead here again.
    pub fn protect_reasons(&mut self) {
        for &literal in &self.trail.literals[self.trail.length_at(0)..] {
            if let Reason::Clause(clause) = self.trail.place(literal).reason {
                self.clauses.set_tag(
                    clause,
                    Tag {
                        lives: PROTECTED_LIVES,
                        ..self.clauses.tag(clause)
                    },
                );
            }
        }
    }

    /// Lowers a sum's limit at the root. Says whether its load is within that.
    pub fn limit(&mut self, sum: u32, limit: u128) -> bool {
        let is_within = self.loads[sum as usize] <= limit;
        if is_within {
            self.limits[sum as usize] = limit;
            self.tighten(sum);
        }
        is_within
    }

    /// Adds sums with their limits at the root, which must not break them.
    pub fn add_sums(&mut self, sums: Vec<(Vec<Term>, u128)>) {
        for (terms, limit) in sums {
            let is_counted = |term: &&Term| {
                let position = self.trail.place(term.literal).position as usize;
                self.trail.holds(term.literal) && position < self.propagated
            };
            let counted = terms.iter().filter(is_counted);
            self.loads
                .push(counted.map(|term| u128::from(term.coefficient)).sum());
            self.limits.push(limit);
            self.sums.push(terms);
            self.tighten(self.limits.len() as u32 - 1);
        }
        self.shares = shares(&self.sums, self.shares.len());
        self.work += 20 * (self.sums.elements.len() + self.shares.len()) as u64;
    }

    /// How many terms the sums after this one have.
    pub fn terms_after(&self, sum: u32) -> usize {
        self.sums.elements.len() - self.sums.span(sum as usize).end
    }

    /// Some of the literals that one rules out by itself.
    pub fn excluded_by(&self, literal: Literal) -> impl Iterator<Item = Literal> {
        let spans = self.spans[literal.index()].iter();
        let members = spans.flat_map(|&(start, end)| &self.members[start as usize..end as usize]);
        members.copied().filter(move |&member| member != literal)
    }

    /// Draws every consequence of the trail, as far as the first conflict.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while !self.propagate_some()? {}
        Ok(())
    }

    /// The same, but says whether it got to the end, which it may not if rules take long.
    pub fn propagate_some(&mut self) -> Result<bool, Conflict> {
        let work_limit = self.work + RULE_WORK;
        loop {
            self.propagate_formula()?;
            if let Some(bounds) = &mut self.bounds {
                let has_more = bounds.run(&mut self.trail, &mut self.work, work_limit);
                self.take_in_variables();
                match (has_more?, self.work > work_limit) {
                    (true, true) => return Ok(false),
                    (true, false) => continue,
                    (false, _) => {}
                }
            }
            let Some(rules) = &mut self.rules else {
                return Ok(true);
            };
            self.work += rules.work.take();
            if !rules.run_next(&mut self.trail, &mut self.work)? {
                return Ok(true);
            } else if self.work > work_limit {
                return Ok(false);
            }
        }
    }

    fn propagate_formula(&mut self) -> Result<(), Conflict> {
        loop {
            while let Some(&literal) = self.trail.literals.get(self.excluded) {
                self.excluded += 1;
                self.exclude(literal)?;
            }
            let Some(&literal) = self.trail.literals.get(self.propagated) else {
                return Ok(());
            };
            self.propagated += 1;
            if !self.loads.is_empty() {
                self.load(literal)?;
            }
            self.clauses
                .propagate(!literal, &mut self.trail, &mut self.work)?;
        }
    }

    #[inline(always)]
    fn exclude(&mut self, literal: Literal) -> Result<(), Conflict> {
        self.work += 40;
        for &(start, end) in &self.spans[literal.index()] {
            self.work += 20 + 3 * u64::from(end - start);
            for &member in &self.members[start as usize..end as usize] {
                if self.trail.fails(member) || member == literal {
                    continue;
                }
                if self.trail.holds(member) {
                    return Err((!member, Reason::Literal(literal)));
                }
                self.trail.assign(!member, Reason::Literal(literal));
            }
        }
        Ok(())
    }

    fn load(&mut self, literal: Literal) -> Result<(), Conflict> {
        let mut outcome = Ok(());
        for index in self.shares.span(literal.index()) {
            let (sum, coefficient) = self.shares.elements[index];
            self.work += 15;
            self.loads[sum as usize] += u128::from(coefficient);
            if self.loads[sum as usize] > self.limits[sum as usize] {
                outcome = Err((!literal, Reason::Sum(sum)));
            } else {
                self.tighten(sum);
            }
        }
        outcome
    }

    /// Rules out the literals for which a sum has no room.
    #[inline]
    fn tighten(&mut self, sum: u32) {
        let slack = self.limits[sum as usize] - self.loads[sum as usize];
        let terms = self.sums[sum as usize].iter();
        for term in terms.take_while(|term| u128::from(term.coefficient) > slack) {
            self.work += 4;
            if self.trail.is_open(term.literal) {
                self.trail.assign(!term.literal, Reason::Sum(sum));
            }
        }
    }

    /// Adds a clause whose first literal is open and whose others fail, and makes that one hold.
    pub fn assert(&mut self, clause: &[Literal], tag: Tag) {
        let reason = match clause {
            [_] => Reason::None,
            _ => self.clauses.add(clause, tag),
        };
        self.trail.assign(clause[0], reason);
    }

    /// Undoes the levels after this one.
    pub fn retreat(&mut self, level: u32) {
        let length = self.trail.length_at(level);
        if !self.loads.is_empty() && length < self.propagated {
            for literal in &self.trail.literals[length..self.propagated] {
                for &(sum, coefficient) in &self.shares[literal.index()] {
                    self.loads[sum as usize] -= u128::from(coefficient);
                }
            }
        }
        if let Some(rules) = &mut self.rules {
            rules.retreat(&self.trail, length);
        }
        if let Some(bounds) = &mut self.bounds {
            bounds.retreat(&self.trail, length);
        }
        self.excluded = self.excluded.min(length);
        self.propagated = self.propagated.min(length);
        self.trail.retreat(level);
    }

    /// Whether `test` passes for all the literals, each of which holds, that make up the reason for
    /// `implied`. That either holds, or is in conflict.
    #[inline(always)]
    pub fn all_causes(
        &self,
        implied: Literal,
        reason: Reason,
        mut test: impl FnMut(Literal) -> bool,
    ) -> bool {
        match reason {
            Reason::None => true,
            Reason::Literal(cause) => test(cause),
            Reason::Clause(clause) => {
                let mut literals = self.clauses.literals(clause).iter();
                literals.all(|&literal| literal == implied || test(!literal))
            }
            Reason::Sum(sum) => {
                let trail = &self.trail;
                let end = trail.place(implied).position;
                let literals = self.sums[sum as usize].iter().map(|term| term.literal);
                literals
                    .filter(|&literal| trail.holds(literal) && trail.place(literal).position < end)
                    .all(test)
            }
            Reason::Row(_) | Reason::Rule(_) | Reason::Broken => self
                .causes_in_rule(implied, reason)
                .iter()
                .copied()
                .all(test),
        }
    }

    #[inline(never)]
    fn causes_in_rule(&self, implied: Literal, reason: Reason) -> &[Literal] {
        if let (Reason::Row(deduction), Some(bounds)) = (reason, &self.bounds) {
            return bounds.causes(&self.trail, deduction);
        }
        let rules = self.rules.as_ref().expect("a rule gave the reason");
        match reason {
            Reason::Rule(entry) => rules.causes(&self.trail, implied, entry),
            _ => &rules.conflict,
        }
    }
}
