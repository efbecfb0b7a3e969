//! Conditions, as numbers and as constraints.
//!
//! A condition is a term of at most one base that is 0 or 1. One that depends on several bases gets a
//! base of its own, which linear constraints tie to them both ways.

use super::store::{FOLDED, Halt, Outcome, PAIRED, Store, too_large};
use super::term::{Term, View, clipped, contains, divided, outside};
use crate::expr::Span;

/// The most values of a base for a comparison with it to be a set of options: no helper, against
/// entries that grow with the square.
pub const COMPARED: i128 = 32;
/// The most values of two terms for them to be matched one by one: propagation, against size.
pub const MATCHED: i128 = 64;
/// The most values of a base that are listed so that it can be kept from some of them.
const SINGLED_OUT: i128 = 4096;
/// The most values that a term of two bases is kept from one by one.
const MOST_HOLES: i128 = 4;
/// No term reaches it.
pub const FAR: i128 = 1 << 100;

impl Store {
    /// Requires a term to lie in some spans, which are in order and apart.
    pub fn confine(&mut self, term: &Term, spans: &[Span]) -> Outcome {
        self.budget.spend(20 * (term.atoms.len() + spans.len()))?;
        let bounds = self.bounds(term);
        if bounds.0 < -FAR / 1024 || bounds.1 > FAR / 1024 {
            return Err(too_large());
        }
        let has_gaps = spans.len() > 1;
        let spans = clipped(spans, bounds);
        let ends = spans.first().zip(spans.last()).ok_or(Halt::Impossible)?;
        let hull = (ends.0.0, ends.1.1);
        if spans == [bounds] {
            return Ok(());
        }
        let bare = (hull.0 - term.constant, hull.1 - term.constant);
        if let Some((id, times)) = term.as_affine()
            && self.bases[id].values.is_empty()
        {
            let base = &mut self.bases[id];
            base.bounds = divided(bare, times);
            base.size = base.bounds.1 - base.bounds.0 + 1;
            if base.size <= 0 {
                return Err(Halt::Impossible);
            } else if spans.len() > 1 && base.size <= SINGLED_OUT {
                self.list(id)?;
            }
        }
        if term
            .base()
            .is_some_and(|it| !self.bases[it].values.is_empty())
        {
            return self.restrict(term, &|it| contains(&spans, it)).map(drop);
        }
        let is_paired = has_gaps && term.sides().is_some() && self.widest(term) <= SINGLED_OUT;
        let holes = |gaps: &[Span]| gaps.iter().map(|gap| gap.1 - gap.0 + 1).sum::<i128>();
        let mut gaps = outside(&spans, bounds);
        if !is_paired || holes(&gaps) > MOST_HOLES {
            gaps = outside(&spans, hull);
            if term.base().is_none() && hull != bounds {
                let known = self.known.entry(term.atoms.clone()).or_insert(bare);
                *known = (known.0.max(bare.0), known.1.min(bare.1));
                self.bound(term, hull)?;
            }
        }
        if is_paired && holes(&gaps) <= MOST_HOLES {
            for hole in gaps.into_iter().flat_map(|gap| gap.0..=gap.1) {
                term.bases().into_iter().try_for_each(|it| self.list(it))?;
                self.grow(2)?;
                self.unequals.push(term.plus(-hole));
            }
        } else if gaps.len() > 1 && hull.1 - hull.0 < FOLDED {
            let listed = self.listed(term)?;
            self.restrict(&listed, &|it| contains(&spans, it))?;
        } else {
            for (first, last) in gaps {
                let below = self.at_most_zero(&term.plus(1 - first))?;
                let above = self.at_most_zero(&term.times(-1).plus(last + 1))?;
                self.clause(vec![below, above])?;
            }
        }
        Ok(())
    }

    /// The same for one span, and a term of several bases.
    fn bound(&mut self, term: &Term, span: Span) -> Outcome {
        self.grow(term.atoms.len())?;
        let is_matched = span.0 == span.1 && self.widest(term) <= FOLDED;
        let Some(sides) = term.plus(-span.0).sides().filter(|_| is_matched) else {
            self.linears.push((term.clone(), span));
            return Ok(());
        };
        let [one, other] = [self.listed(&sides[0])?, self.listed(&sides[1])?];
        for (side, opposite) in [(&one, &other), (&other, &one)] {
            let values = self.values_of(opposite);
            self.restrict(side, &|value| values.binary_search(&value).is_ok())?;
        }
        let values = self.values_of(&one);
        for &value in &values[usize::from(values.len() <= 2)..] {
            let (one, other) = (self.is(&one, value)?, self.is(&other, value)?);
            self.linears.push((one.minus(&other), (0, 0)));
        }
        Ok(())
    }

    /// Those that a term of at most one listed base may have. A mere flag is not gone through.
    fn values_of(&self, term: &Term) -> Vec<i128> {
        match (&term.atoms[..], self.bounds(term)) {
            ([(atom, _)], (least, most)) if matches!(atom.view, View::Is(_)) && least < most => {
                vec![least, most]
            }
            _ => self.values(term),
        }
    }

    pub fn require_at_most_zero(&mut self, term: &Term) -> Outcome {
        self.confine(term, &[(-FAR, 0)])
    }

    /// Requires a term to be at most zero if a condition holds.
    pub fn require_if(&mut self, condition: &Term, term: &Term) -> Outcome {
        let most = self.bounds(term).1.max(0);
        self.require_at_most_zero(&term.and(-most, &condition.not()))
    }

    /// Requires one of some conditions to hold.
    pub fn clause(&mut self, conditions: Vec<Term>) -> Outcome {
        let opposites = self.conjuncts(conditions.iter().map(Term::not).collect())?;
        let mut holding = Term::total(opposites.iter().map(|it| (it, -1)));
        holding.constant += opposites.len() as i128;
        let (least, most) = self.bounds(&holding);
        if holding.parts().count() < 3 || least > 0 || most < 2 {
            return self.confine(&holding, &[(1, FAR)]);
        }
        self.grow(holding.atoms.len())?;
        self.linears.push((holding, (1, most)));
        Ok(())
    }

    /// Conditions of different bases that all hold just if these do.
    fn conjuncts(&mut self, mut conditions: Vec<Term>) -> Outcome<Vec<Term>> {
        conditions.retain(|it| self.bounds(it).0 == 0);
        if conditions.iter().any(|it| self.bounds(it).1 == 0) {
            return Ok(vec![Term::number(0)]);
        }
        conditions.sort_unstable();
        if conditions.windows(2).all(|it| it[0].base() != it[1].base()) {
            return Ok(conditions);
        }
        let mut merged = Vec::new();
        for alike in conditions.chunk_by(|one, other| one.base() == other.base()) {
            merged.push(match alike {
                [only] => only.clone(),
                _ => self.tabulated(alike, &|all| Some(all.iter().all(|&it| it == 1).into()))?,
            });
        }
        Ok(merged)
    }

    /// A function of terms that have at most one base among them.
    fn tabulated(
        &mut self,
        terms: &[Term],
        work: &dyn Fn(&[i128]) -> Option<i128>,
    ) -> Outcome<Term> {
        (terms.iter().find_map(Term::base)).map_or(Ok(()), |base| self.list(base))?;
        self.apply(terms, work)
    }

    /// The condition of this kind on a term, which `tie` ties to it if it is new.
    fn condition(
        &mut self,
        kind: u8,
        term: &Term,
        tie: &dyn Fn(&mut Store, &Term) -> Outcome,
    ) -> Outcome<Term> {
        let key = (kind, term.clone());
        if let Some(condition) = self.conditions.get(&key) {
            return Ok(condition.clone());
        }
        let condition = self.range((0, 1))?;
        tie(self, &condition)?;
        self.conditions.insert(key, condition.clone());
        Ok(condition)
    }

    pub fn all(&mut self, conditions: Vec<Term>) -> Outcome<Term> {
        let mut conditions = self.conjuncts(conditions)?;
        if conditions.len() < 2 || conditions.contains(&Term::number(0)) {
            return Ok(conditions.iter().min().cloned().unwrap_or(Term::number(1)));
        }
        conditions.retain(|it| it.base().is_some());
        self.condition(0, &Term::sum(&conditions), &|store, all| {
            for each in &conditions {
                store.clause(vec![all.not(), each.clone()])?;
            }
            store.clause(
                conditions
                    .iter()
                    .map(Term::not)
                    .chain([all.clone()])
                    .collect(),
            )
        })
    }

    pub fn any(&mut self, conditions: &[Term]) -> Outcome<Term> {
        Ok(self.all(conditions.iter().map(Term::not).collect())?.not())
    }

    pub fn at_most_zero(&mut self, term: &Term) -> Outcome<Term> {
        let (least, most) = self.bounds(term);
        let is_wide = term.as_affine().is_some() && self.widest(term) > COMPARED;
        if most <= 0 || least > 0 {
            Ok(Term::number((most <= 0).into()))
        } else if term.base().is_some() && !is_wide {
            self.tabulated(std::slice::from_ref(term), &|it| Some((it[0] <= 0).into()))
        } else if let Some(joined) = self.joined(std::slice::from_ref(term), 0, 0)? {
            self.apply(&joined, &|it| Some((it[0] <= 0).into()))
        } else if term.atoms[0].1 < 0 {
            Ok(self.at_most_zero(&term.not())?.not())
        } else {
            self.condition(1, term, &|store, holds| {
                store.require_if(holds, term)?;
                store.require_if(&holds.not(), &term.not())
            })
        }
    }

    /// Requires one of two terms to be at most zero, which both cannot be. So one flag tells of both.
    pub fn require_either(&mut self, one: &Term, other: &Term) -> Outcome {
        let sides = [one, other].map(|term| match term.atoms.first().is_some_and(|it| it.1 < 0) {
            true => ((1, term.not()), false),
            false => ((1, term.clone()), true),
        });
        if sides
            .iter()
            .any(|it| it.0.1.base().is_some() || self.conditions.contains_key(&it.0))
        {
            let [one, other] = [self.at_most_zero(one)?, self.at_most_zero(other)?];
            return self.confine(&one.and(1, &other), &[(1, 1)]);
        }
        let mut holds = self.range((0, 1))?;
        for (term, (key, is_same)) in [one, other].into_iter().zip(sides) {
            self.require_if(&holds, term)?;
            let opposite = holds.not();
            self.conditions
                .insert(key, if is_same { holds } else { opposite.clone() });
            holds = opposite;
        }
        Ok(())
    }

    pub fn at_most(&mut self, one: &Term, other: &Term) -> Outcome<Term> {
        self.at_most_zero(&one.minus(other))
    }

    /// The condition that a term has a value.
    pub fn is(&mut self, term: &Term, value: i128) -> Outcome<Term> {
        let (least, most) = self.bounds(term);
        if value < least || value > most || least == most {
            return Ok(Term::number((value == least && least == most).into()));
        }
        if let Some((base, times)) = term.as_affine()
            && (self.bases[base].size <= FOLDED || !self.bases[base].values.is_empty())
        {
            self.list(base)?;
            let wanted = value - term.constant;
            let position = self.bases[base].position(wanted / times);
            let position = position.filter(|_| wanted % times == 0);
            return Ok(position.map_or(Term::number(0), |at| Term::of(base, View::Is(at))));
        } else if term.base().is_some() && most - least == 1 {
            let is_most = term.plus(-least);
            return Ok(if value == most {
                is_most
            } else {
                is_most.not()
            });
        } else if term.as_affine().is_none()
            && let Some(joined) = self.joined(std::slice::from_ref(term), FAR, 0)?
        {
            return self.apply(&joined, &|it| Some((it[0] == value).into()));
        }
        let difference = term.plus(-value).times(term.atoms[0].1.signum());
        let Some([one, other]) = difference.sides().filter(|_| self.widest(term) <= MATCHED) else {
            let sides = [1, -1].map(|sign| self.at_most_zero(&difference.times(sign)));
            return self.all(sides.into_iter().collect::<Outcome<_>>()?);
        };
        self.condition(2, &difference, &|store, are_equal| {
            store.require_equal_if(are_equal, &one, &other, MATCHED)?;
            let one = store.listed(&one)?;
            for value in store.values(&one) {
                let has = [store.is(&one, value)?, store.is(&other, value)?];
                store.clause(vec![has[0].not(), has[1].not(), are_equal.clone()])?;
            }
            Ok(())
        })
    }

    pub fn equal(&mut self, one: &Term, other: &Term) -> Outcome<Term> {
        self.is(&one.minus(other), 0)
    }

    /// They are matched value by value if neither has more than `most`.
    pub fn require_equal_if(
        &mut self,
        condition: &Term,
        one: &Term,
        other: &Term,
        most: i128,
    ) -> Outcome {
        let is_narrow = |term: &Term| term.parts().count() <= 1 && self.widest(term) <= most;
        if one.atoms.is_empty() || other.atoms.is_empty() {
            let are_equal = self.equal(one, other)?;
            return self.clause(vec![condition.not(), are_equal]);
        } else if !is_narrow(one) || !is_narrow(other) {
            self.require_if(condition, &one.minus(other))?;
            return self.require_if(condition, &other.minus(one));
        }
        let (one, other) = (self.listed(one)?, self.listed(other)?);
        for (side, opposite) in [(&one, &other), (&other, &one)] {
            for value in self.values(side) {
                let has = [self.is(side, value)?, self.is(opposite, value)?];
                self.clause(vec![condition.not(), has[0].not(), has[1].clone()])?;
            }
        }
        Ok(())
    }

    /// The condition that a term lies in some spans.
    pub fn within(&mut self, term: &Term, spans: &[Span]) -> Outcome<Term> {
        let spans = clipped(spans, self.bounds(term));
        let most = if spans.len() > 1 { FOLDED } else { COMPARED };
        let most_pairs = if spans.len() > 2 { PAIRED } else { 0 };
        if let Some(joined) = self.joined(std::slice::from_ref(term), most, most_pairs)? {
            return self.apply(&joined, &|it| Some(contains(&spans, it[0]).into()));
        }
        let mut conditions = Vec::new();
        for (first, last) in spans {
            conditions.push(if first == last {
                self.is(term, first)?
            } else {
                let ends = [term.times(-1).plus(first), term.plus(-last)];
                let ends = ends.iter().map(|end| self.at_most_zero(end));
                let ends = ends.collect::<Outcome<_>>()?;
                self.all(ends)?
            });
        }
        self.any(&conditions)
    }

    /// The condition that a term is not zero.
    pub fn truth(&mut self, term: &Term) -> Outcome<Term> {
        let (least, most) = self.bounds(term);
        match term.base().is_some() && least >= 0 && most <= 1 {
            true => Ok(term.clone()),
            false => Ok(self.is(term, 0)?.not()),
        }
    }
}
