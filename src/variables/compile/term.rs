//! What an expression comes to: a sum of functions that each depend on one base.

use smallvec::{SmallVec, smallvec};

use crate::expr::Span;

/// No value of an expression is larger in size, so that nothing which is made of a few can wrap.
pub const MOST: i128 = 1 << 62;

/// The position of a [`Base`](super::store::Base) in the store.
pub type BaseId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum View {
    /// The base's value.
    Itself,
    /// Whether it has the value at this position.
    Is(usize),
    /// By the map at this position in the store.
    Map(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Atom {
    pub base: BaseId,
    pub view: View,
}

/// Most terms have one.
pub type Atoms = SmallVec<[(Atom, i128); 1]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// In order, each once, with a coefficient that is not zero.
    pub atoms: Atoms,
    pub constant: i128,
}

impl Term {
    pub fn number(constant: i128) -> Term {
        let atoms = Atoms::new();
        Term { atoms, constant }
    }

    pub fn of(base: BaseId, view: View) -> Term {
        let atoms = smallvec![(Atom { base, view }, 1)];
        Term { atoms, constant: 0 }
    }

    /// The total of some terms, each times a factor. What would wrap saturates, and is then refused.
    pub fn total<'a>(parts: impl IntoIterator<Item = (&'a Term, i128)>) -> Term {
        let mut total = Term::default();
        for (term, factor) in parts {
            let scaled = |&(atom, times): &(Atom, i128)| (atom, times.saturating_mul(factor));
            total.atoms.extend(term.atoms.iter().map(scaled));
            total.constant = add(total.constant, term.constant.saturating_mul(factor));
        }
        if total.atoms.len() > 1 {
            total.atoms.sort_unstable_by_key(|it| it.0);
        }
        total.atoms.dedup_by(|next, last| {
            if next.0 == last.0 {
                last.1 = add(last.1, next.1);
            }
            next.0 == last.0
        });
        total.atoms.retain(|atom| atom.1 != 0);
        total
    }

    pub fn sum(terms: &[Term]) -> Term {
        Term::total(terms.iter().map(|term| (term, 1)))
    }

    /// With a multiple of another added.
    pub fn and(&self, factor: i128, other: &Term) -> Term {
        Term::total([(self, 1), (other, factor)])
    }

    pub fn minus(&self, other: &Term) -> Term {
        self.and(-1, other)
    }

    pub fn times(&self, factor: i128) -> Term {
        Term::total([(self, factor)])
    }

    pub fn plus(&self, number: i128) -> Term {
        Term {
            atoms: self.atoms.clone(),
            constant: add(self.constant, number),
        }
    }

    /// The opposite of a condition.
    pub fn not(&self) -> Term {
        let mut opposite = self.times(-1);
        opposite.constant = add(opposite.constant, 1);
        opposite
    }

    pub fn as_number(&self) -> Option<i128> {
        self.atoms.is_empty().then_some(self.constant)
    }

    /// Its base and that one's coefficient, if it is no other function of it.
    pub fn as_affine(&self) -> Option<(BaseId, i128)> {
        match self.atoms[..] {
            [(atom, times)] if atom.view == View::Itself => Some((atom.base, times)),
            _ => None,
        }
    }

    /// Its base, if it has just one.
    pub fn base(&self) -> Option<BaseId> {
        let (first, last) = (self.atoms.first()?.0.base, self.atoms.last()?.0.base);
        (first == last).then_some(first)
    }

    /// Its atoms, base by base.
    pub fn parts(&self) -> impl Iterator<Item = &[(Atom, i128)]> {
        self.atoms.chunk_by(|one, other| one.0.base == other.0.base)
    }

    pub fn bases(&self) -> Vec<BaseId> {
        self.parts().map(|part| part[0].0.base).collect()
    }

    /// Two terms of one base each, of which it is the first less the second.
    pub fn sides(&self) -> Option<[Term; 2]> {
        let mut parts = self.parts();
        let (Some(first), Some(_), None) = (parts.next(), parts.next(), parts.next()) else {
            return None;
        };
        let one = Term {
            atoms: first.into(),
            constant: self.constant,
        };
        let other = one.minus(self);
        Some([one, other])
    }
}

/// A sum in which a part that has saturated cannot be canceled.
pub fn add(one: i128, other: i128) -> i128 {
    match (one.unsigned_abs() >> 126, other.unsigned_abs() >> 126) {
        (0, 0) => one + other,
        (0, _) => other,
        _ => one,
    }
}

pub fn contains(spans: &[Span], value: i128) -> bool {
    let place = spans.partition_point(|span| span.1 < value);
    spans.get(place).is_some_and(|span| span.0 <= value)
}

/// The parts of some spans that lie in another.
pub fn clipped(spans: &[Span], (least, most): Span) -> Vec<Span> {
    let clipped = spans.iter().map(|it| (it.0.max(least), it.1.min(most)));
    clipped.filter(|span| span.0 <= span.1).collect()
}

/// The numbers of a span that are in none of some others.
pub fn outside(spans: &[Span], whole: Span) -> Vec<Span> {
    let firsts = [whole.0].into_iter().chain(spans.iter().map(|it| it.1 + 1));
    let lasts = spans.iter().map(|it| it.0 - 1).chain([whole.1]);
    clipped(&Vec::from_iter(firsts.zip(lasts)), whole)
}

/// The numbers that a factor takes into a span.
pub fn divided((least, most): Span, factor: i128) -> Span {
    match factor > 0 {
        true => (-(-least).div_euclid(factor), most.div_euclid(factor)),
        false => divided((-most, -least), -factor),
    }
}
