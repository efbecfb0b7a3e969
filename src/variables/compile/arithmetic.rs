//! The functions that are not linear. Each is worked out value by value if its operands are narrow,
//! and otherwise gets a base of its own.

use std::slice::from_ref;

use super::logic::{FAR, MATCHED};
use super::store::{Halt, Outcome, PAIRED, Store};
use super::term::Term;
use crate::MAX_EXPANSION;

/// The most values or pairs at which a product or a quotient is worked out: propagation, against size.
const TABULATED: i128 = 4096;

/// The most values of an operand that each bound a product by the other: propagation, against size.
const MOST_MULTIPLES: i128 = 32;
/// The most values of all the terms of an element for them to be matched one by one: the same.
const MATCHED_IN_ALL: i128 = 1024;

type Work<'a> = &'a dyn Fn(&[i128]) -> Option<i128>;

impl Store {
    /// A function of two terms, worked out if they have few values.
    fn worked_out(
        &mut self,
        terms: [&Term; 2],
        most: i128,
        work: Work<'_>,
    ) -> Outcome<Option<Term>> {
        let mut joined = self.joined(&terms.map(Term::clone), most, most)?;
        let widths = terms
            .map(|it| self.known_bounds(it))
            .map(|it| it.1 - it.0 + 1);
        if joined.is_none() && widths[0].saturating_mul(widths[1]) <= most {
            let singles = [self.single(terms[0])?, self.single(terms[1])?];
            joined = self.joined(&singles, most, most)?;
        }
        joined.map(|terms| self.apply(&terms, work)).transpose()
    }

    pub fn product(&mut self, one: &Term, other: &Term) -> Outcome<Term> {
        let is_flag = |term: &Term| term.base().is_some() && self.bounds(term) == (0, 1);
        match (one.as_number(), other.as_number()) {
            (Some(factor), _) => return Ok(other.times(factor)),
            (_, Some(factor)) => return Ok(one.times(factor)),
            _ if is_flag(one) && is_flag(other) => {
                return self.all(vec![one.clone(), other.clone()]);
            }
            _ if is_flag(one) => return self.element(one, &[Term::number(0), other.clone()], None),
            _ if is_flag(other) => return self.product(other, one),
            _ => {}
        }
        let work = |it: &[i128]| Some(it[0].saturating_mul(it[1]));
        let is_narrow = one.base().is_some_and(|it| other.base() == Some(it))
            || self.widest(one).max(self.widest(other)) <= MATCHED;
        if let Some(product) =
            self.worked_out([one, other], if is_narrow { TABULATED } else { 0 }, &work)?
        {
            return Ok(product);
        }
        // Long multiplication, by the binary digits of the narrower.
        let [(least, most), wide] = [one, other].map(|it| self.known_bounds(it));
        if most - least > wide.1 - wide.0 {
            return self.product(other, one);
        }
        let corners = [least, most].map(|it| [wide.0, wide.1].map(|by| it.saturating_mul(by)));
        let corners = corners.as_flattened().iter().copied();
        let product = self.range((
            corners.clone().fold(FAR, i128::min),
            corners.fold(-FAR, i128::max),
        ))?;
        let other = self.single(other)?;
        if self.bound_product(&product, one, &other)? {
            return Ok(product);
        }
        self.bound_product(&product, &other, one)?;
        let (mut spelled, mut total) = (Term::number(least), other.times(least));
        for weight in (0..)
            .map(|place| 1 << place)
            .take_while(|&it| it <= most - least)
        {
            let digit = self.range((0, 1))?;
            spelled = spelled.and(weight, &digit);
            total = total.and(weight, &self.product(&digit, &other)?);
        }
        self.confine(&one.minus(&spelled), &[(0, 0)])?;
        self.confine(&product.minus(&total), &[(0, 0)])?;
        Ok(product)
    }

    /// Bounds a product by multiples of its second operand, and says whether that settles it.
    fn bound_product(&mut self, product: &Term, one: &Term, other: &Term) -> Outcome<bool> {
        let (one, origin) = (self.single(one)?, self.bounds(other).0);
        let (least, most) = self.bounds(&one);
        // This is the first operand times one that is not negative.
        let (rest, factor) = (product.and(-origin, &one), other.plus(-origin));
        let stride = (most - least) / MOST_MULTIPLES + 1;
        for first in (least..=most).step_by(stride as usize) {
            let last = most.min(first + stride - 1);
            let is_reached = self.at_most_zero(&one.times(-1).plus(first))?;
            self.require_if(&is_reached, &factor.times(first).minus(&rest))?;
            let is_within = self.at_most_zero(&one.plus(-last))?;
            self.require_if(&is_within, &rest.and(-last, &factor))?;
        }
        Ok(stride == 1)
    }

    /// The quotient rounded toward zero, or else the remainder.
    pub fn division(
        &mut self,
        dividend: &Term,
        divisor: &Term,
        is_remainder: bool,
    ) -> Outcome<Term> {
        let work = |it: &[i128]| match is_remainder {
            true => it[0].checked_rem(it[1]),
            false => it[0].checked_div(it[1]),
        };
        if let Some(result) = self.worked_out([dividend, divisor], TABULATED, &work)? {
            return Ok(result);
        }
        let size = self.abs(divisor)?;
        self.confine(&size, &[(1, FAR)])?;
        let ((least, most), (smallest, largest)) =
            (self.known_bounds(dividend), self.bounds(&size));
        let ends = (
            least.min(0) / smallest.max(1),
            most.max(0) / smallest.max(1),
        );
        let quotient = match self.bounds(divisor).0 >= 0 {
            true => self.range(ends)?,
            false => self.range((ends.0.min(-ends.1), ends.1.max(-ends.0)))?,
        };
        let remainder = self.range((least.clamp(1 - largest, 0), most.clamp(0, largest - 1)))?;
        let whole = self.product(&quotient, divisor)?.and(1, &remainder);
        self.confine(&whole.minus(dividend), &[(0, 0)])?;
        for sign in [1, -1] {
            self.require_at_most_zero(&remainder.times(sign).minus(&size).plus(1))?;
            let has_sign = self.at_most_zero(&dividend.times(-sign).plus(1))?;
            let is_not_beyond = self.at_most_zero(&remainder.times(sign))?;
            self.clause(vec![has_sign, is_not_beyond])?;
        }
        Ok(if is_remainder { remainder } else { quotient })
    }

    pub fn power(&mut self, base: &Term, exponent: &Term) -> Outcome<Term> {
        if exponent.as_number() == Some(2) {
            return self.product(base, base);
        }
        let work = |it: &[i128]| {
            // Past 128 only its parity can matter.
            let exponent = it[1].min(128 + it[1] % 2);
            Some(it[0].saturating_pow(exponent.try_into().ok()?))
        };
        let power = self.worked_out([base, exponent], MAX_EXPANSION as i128, &work)?;
        power.ok_or_else(|| {
            Halt::Fault(format!(
                "the operands of pow have more pairs of values than the limit of {MAX_EXPANSION}"
            ))
        })
    }

    pub fn abs(&mut self, term: &Term) -> Outcome<Term> {
        let (least, most) = self.known_bounds(term);
        if least >= 0 || most <= 0 {
            return Ok(term.times(if least >= 0 { 1 } else { -1 }));
        } else if let Some(joined) = self.joined(from_ref(term), TABULATED, PAIRED)? {
            return self.apply(&joined, &|it| Some(it[0].abs()));
        }
        let size = self.max(vec![term.clone(), term.times(-1)])?;
        self.confine(&size, &[(0, FAR)])?;
        Ok(size)
    }

    pub fn max(&mut self, mut terms: Vec<Term>) -> Outcome<Term> {
        let bounds = Vec::from_iter(terms.iter().map(|it| self.known_bounds(it)));
        let least = bounds.iter().fold(-FAR, |all, it| all.max(it.0));
        let most = bounds.iter().fold(-FAR, |all, it| all.max(it.1));
        if least >= most {
            return Ok(Term::number(least));
        }
        terms.retain(|term| self.known_bounds(term).1 >= least);
        if let [only] = &terms[..] {
            return Ok(only.clone());
        } else if let Some(joined) = self.joined(&terms, TABULATED, 0)? {
            return self.apply(&joined, &|all| all.iter().copied().max());
        } else if most - least == 1 {
            let reach = terms.iter().map(|it| self.at_most(&Term::number(most), it));
            let reach = reach.collect::<Outcome<Vec<_>>>()?;
            return Ok(self.any(&reach)?.plus(least));
        }
        let max = self.range((least, most))?;
        let mut reach = Vec::new();
        for term in &terms {
            self.require_at_most_zero(&term.minus(&max))?;
            reach.push(self.at_most(&max, term)?);
        }
        self.clause(reach)?;
        Ok(max)
    }

    /// It gets no base of its own if it must equal a `result`, which is then returned.
    pub fn element(
        &mut self,
        position: &Term,
        terms: &[Term],
        result: Option<&Term>,
    ) -> Outcome<Term> {
        self.confine(position, &[(0, terms.len() as i128 - 1)])?;
        let position = self.listed(position)?;
        self.restrict(&position, &|it| (0..terms.len() as i128).contains(&it))?;
        let places = self.values(&position);
        let picked = Vec::from_iter(places.iter().map(|&at| &terms[at as usize]));
        if picked.iter().all(|it| it.atoms.is_empty()) {
            return self.apply(from_ref(&position), &|it| {
                Some(terms[it[0] as usize].constant)
            });
        } else if picked.iter().all(|&it| it == picked[0]) {
            return Ok(picked[0].clone());
        }
        let bounds = picked.iter().map(|it| self.known_bounds(it));
        let hull = bounds.fold((FAR, -FAR), |all, it| (all.0.min(it.0), all.1.max(it.1)));
        let result = result.map_or_else(|| self.range(hull), |it| Ok(it.clone()))?;
        self.confine(&result, &[hull])?;
        self.has_elements = true;
        let widest = picked
            .iter()
            .map(|it| self.widest(it))
            .fold(self.widest(&result), i128::max);
        let is_matched = widest * picked.len() as i128 <= MATCHED_IN_ALL;
        for (&place, term) in places.iter().zip(picked) {
            let is_picked = self.is(&position, place)?;
            self.require_equal_if(
                &is_picked,
                &result,
                term,
                if is_matched { MATCHED } else { 2 },
            )?;
        }
        Ok(result)
    }
}
