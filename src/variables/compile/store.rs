//! The bases, the functions of them, and the few kinds of constraint that all others come to.
//!
//! A *base* is an unknown that gets options of its own. It is a range until something needs its values
//! one by one, and is then *listed*. Every base that the compiler adds is settled by the others, so
//! solutions and assignments correspond.

use std::rc::Rc;

use foldhash::HashMap;
use quadrille_base::{Budget, StopReason};

use super::term::{Atom, Atoms, BaseId, MOST, Term, View, add};
use crate::MAX_EXPANSION;
use crate::expr::Span;

/// The most values of a base for a function of it to be worked out where there is another way.
pub const FOLDED: i128 = 256;
/// The most pairs of two bases' values that become options where there is another way: strong
/// propagation and no helper, against size. Then the same for a whole model.
pub const PAIRED: i128 = 512;
const PAIRED_IN_ALL: usize = 1 << 17;
/// The most values, rows and entries that a model may take to compile: a few gigabytes.
const MOST_SIZE: usize = 1 << 25;
/// About the memory that each of those takes on its way to the model.
const ENTRY_BYTES: usize = 128;

/// Why compiling ends early.
#[derive(Debug)]
pub enum Halt {
    /// There is no solution.
    Impossible,
    Fault(String),
    Stopped(StopReason),
}

impl From<StopReason> for Halt {
    fn from(reason: StopReason) -> Halt {
        Halt::Stopped(reason)
    }
}

pub type Outcome<T = ()> = Result<T, Halt>;

#[derive(Debug, Default)]
pub struct Base {
    /// Of its live values.
    pub bounds: Span,
    pub size: i128,
    /// Once it is listed: its values in order, and whether each is live.
    pub values: Vec<i128>,
    pub is_live: Vec<bool>,
    /// If its values are the rows of a table: what must agree with each column.
    pub columns: Vec<(Atom, Vec<i128>)>,
    /// Whether it is only ever a column, and so needs no options.
    pub is_state: bool,
}

impl Base {
    /// The positions of its live values.
    pub fn live(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.values.len()).filter(|&position| self.is_live[position])
    }

    /// That of a live value.
    pub fn position(&self, value: i128) -> Option<usize> {
        let position = self.values.binary_search(&value).ok();
        position.filter(|&position| self.is_live[position])
    }
}

/// An automaton whose symbols are numbered from 0.
#[derive(Debug)]
pub struct Word {
    pub line: Vec<Term>,
    pub transitions: Vec<(usize, i128, usize)>,
    pub accepting: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Store {
    pub bases: Vec<Base>,
    /// Each has a value for each position of a base, and their bounds.
    maps: Vec<(Rc<[i128]>, Span)>,
    map_numbers: HashMap<Rc<[i128]>, usize>,
    /// The base whose values are the pairs of two others'.
    pub pairs: HashMap<[BaseId; 2], BaseId>,
    paired: usize,
    /// Bounds that some sums of atoms have been given, and the bases that stand for some.
    pub known: HashMap<Atoms, Span>,
    stand_ins: HashMap<Atoms, Term>,
    /// The condition that a term is at most zero, that it is zero, and that conditions all hold.
    pub conditions: HashMap<(u8, Term), Term>,
    /// Whether an unknown picks one of several others.
    pub has_elements: bool,
    size: usize,
    pub budget: Budget,

    /// Terms that must lie in a span.
    pub linears: Vec<(Term, Span)>,
    /// Terms of two bases that must not be zero.
    pub unequals: Vec<Term>,
    /// The terms of the rest have one listed base each, or none.
    pub differents: Vec<Vec<Term>>,
    pub words: Vec<Word>,
    pub circuits: Vec<Vec<Term>>,
}

impl Store {
    /// Counts toward the limits on a model's size and on the memory.
    pub fn grow(&mut self, size: usize) -> Outcome {
        self.size = self.size.saturating_add(size);
        match self.size > MOST_SIZE {
            true => Err(Halt::Fault(format!(
                "the model would be larger than the limit of {MOST_SIZE} entries"
            ))),
            false => Ok(self.budget.hold(size * ENTRY_BYTES)?),
        }
    }

    /// A new unknown.
    pub fn range(&mut self, (least, most): Span) -> Outcome<Term> {
        self.grow(8)?;
        if least > most {
            return Err(Halt::Impossible);
        } else if least == most {
            return Ok(Term::number(least));
        }
        self.bases.push(Base {
            bounds: (least, most),
            size: most.saturating_sub(least).saturating_add(1),
            ..Base::default()
        });
        self.checked(Term::of(self.bases.len() - 1, View::Itself))
    }

    /// A new unknown that has these values, which are in order.
    pub fn listing(&mut self, values: Vec<i128>) -> Outcome<BaseId> {
        self.grow(values.len())?;
        let ends = values.first().zip(values.last()).ok_or(Halt::Impossible)?;
        self.bases.push(Base {
            bounds: (*ends.0, *ends.1),
            size: values.len() as i128,
            is_live: vec![true; values.len()],
            values,
            ..Base::default()
        });
        Ok(self.bases.len() - 1)
    }

    pub fn list(&mut self, base: BaseId) -> Outcome {
        let Base { bounds, size, .. } = self.bases[base];
        if !self.bases[base].values.is_empty() {
            return Ok(());
        } else if size > MAX_EXPANSION as i128 {
            return Err(Halt::Fault(format!(
                "an operand has {size} values, but the limit for its use here is {MAX_EXPANSION}"
            )));
        }
        self.bases[base].values.extend(bounds.0..=bounds.1);
        self.bases[base].is_live.resize(size as usize, true);
        self.grow(size as usize)
    }

    /// Keeps the values of a listed base whose positions pass. Says whether any did not.
    pub fn keep(&mut self, base: BaseId, test: &dyn Fn(&Store, usize) -> bool) -> Outcome<bool> {
        self.budget.spend(8 * self.bases[base].values.len())?;
        let failing = Vec::from_iter(self.bases[base].live().filter(|&at| !test(self, at)));
        let base = &mut self.bases[base];
        failing.iter().for_each(|&at| base.is_live[at] = false);
        base.size -= failing.len() as i128;
        let first = base.is_live.iter().position(|&is_live| is_live);
        let last = base.is_live.iter().rposition(|&is_live| is_live);
        let (first, last) = first.zip(last).ok_or(Halt::Impossible)?;
        base.bounds = (base.values[first], base.values[last]);
        Ok(!failing.is_empty())
    }

    /// Keeps the values of a term of at most one listed base that pass.
    pub fn restrict(&mut self, term: &Term, test: &dyn Fn(i128) -> bool) -> Outcome<bool> {
        match term.base() {
            Some(base) => self.keep(base, &|store, at| test(store.value(term, at))),
            None if test(term.constant) => Ok(false),
            None => Err(Halt::Impossible),
        }
    }

    pub fn view(&self, atom: Atom, position: usize) -> i128 {
        match atom.view {
            View::Itself => self.bases[atom.base].values[position],
            View::Is(at) => (at == position).into(),
            View::Map(map) => self.maps[map].0[position],
        }
    }

    /// That of a term of one listed base, at a position.
    pub fn value(&self, term: &Term, position: usize) -> i128 {
        self.total(&term.atoms, position) + term.constant
    }

    pub fn total(&self, atoms: &[(Atom, i128)], position: usize) -> i128 {
        let mut total = 0;
        for &(atom, times) in atoms {
            total += times * self.view(atom, position);
        }
        total
    }

    /// Those of a term of at most one listed base, in order and each once.
    pub fn values(&self, term: &Term) -> Vec<i128> {
        let Some(base) = term.base() else {
            return vec![term.constant];
        };
        let mut values = Vec::from_iter(self.bases[base].live().map(|at| self.value(term, at)));
        values.sort_unstable();
        values.dedup();
        values
    }

    fn atom_bounds(&self, atom: Atom) -> Span {
        let base = &self.bases[atom.base];
        match atom.view {
            View::Itself => base.bounds,
            View::Is(at) if !base.is_live[at] => (0, 0),
            _ if base.size == 1 && !base.values.is_empty() => {
                let value = self.view(atom, base.position(base.bounds.0).expect("it is live"));
                (value, value)
            }
            View::Is(_) => (0, 1),
            View::Map(map) => self.maps[map].1,
        }
    }

    pub fn bounds(&self, term: &Term) -> Span {
        let (mut least, mut most) = (term.constant, term.constant);
        for &(atom, times) in &term.atoms {
            let (low, high) = self.atom_bounds(atom);
            let ends = (low.saturating_mul(times), high.saturating_mul(times));
            least = add(least, ends.0.min(ends.1));
            most = add(most, ends.0.max(ends.1));
        }
        (least, most)
    }

    /// The same, or tighter if it has been given bounds. They hold only while that constraint does.
    pub fn known_bounds(&self, term: &Term) -> Span {
        let (least, most) = self.bounds(term);
        let known = self.known.get(&term.atoms);
        known.map_or((least, most), |&(low, high)| {
            (
                least.max(low + term.constant),
                most.min(high + term.constant),
            )
        })
    }

    /// The term without the atoms that can have only one value, unless it may be too large.
    pub fn checked(&self, mut term: Term) -> Outcome<Term> {
        let mut is_small = true;
        term.atoms.retain(|&mut (atom, times)| {
            let (least, most) = self.atom_bounds(atom);
            if least == most {
                term.constant = add(term.constant, least.saturating_mul(times));
            }
            let size = least.unsigned_abs().max(most.unsigned_abs());
            is_small &= size.saturating_mul(times.unsigned_abs()) <= 4 * MOST as u128;
            least < most
        });
        let (least, most) = self.bounds(&term);
        match is_small && least >= -MOST && most <= MOST {
            true => Ok(term),
            false => Err(too_large()),
        }
    }

    /// The most values of any of its bases.
    pub fn widest(&self, term: &Term) -> i128 {
        let sizes = term.atoms.iter().map(|it| self.bases[it.0.base].size);
        sizes.max().unwrap_or(1)
    }

    /// The function of a listed base that has these values at its live positions, in its simplest form.
    pub fn map(&mut self, base: BaseId, values: &[i128]) -> Outcome<Term> {
        let (mut least, mut most) = (values[0], values[0]);
        for &value in values {
            (least, most) = (least.min(value), most.max(value));
        }
        if least < -MOST || most > MOST {
            return Err(too_large());
        } else if least == most {
            return Ok(Term::number(least));
        }
        let live = Vec::from_iter(self.bases[base].live());
        let input = |place: usize| self.bases[base].values[live[place]];
        let slope = (values[1] - values[0]) / (input(1) - input(0));
        let offset = values[0] - slope * input(0);
        let is_affine = |place| values[place] == offset + slope * input(place);
        if offset.abs() <= MOST && (0..live.len()).all(is_affine) {
            return Ok(Term::of(base, View::Itself).times(slope).plus(offset));
        }
        // A function, its multiples and its opposite share one map.
        let is_flag = values.iter().all(|&it| it == least || it == most);
        let mut step = if is_flag { most - least } else { 1 };
        let mut origin = least;
        let highs = values.iter().filter(|&&it| it == most).count();
        if is_flag && (2 * highs, values[0]) > (values.len(), least) {
            (origin, step) = (most, -step);
        }
        let view = if is_flag && (highs == 1 || highs + 1 == values.len()) {
            View::Is(
                live[values
                    .iter()
                    .position(|&it| it != origin)
                    .expect("two differ")],
            )
        } else {
            let mut map = vec![0; self.bases[base].values.len()];
            for (&position, value) in live.iter().zip(values) {
                map[position] = (value - origin) / step;
            }
            let map = Rc::<[i128]>::from(map);
            let number = *self
                .map_numbers
                .entry(map.clone())
                .or_insert(self.maps.len());
            if number == self.maps.len() {
                self.grow(map.len())?;
                self.maps.push((map, (0, (most - least) / step.abs())));
            }
            View::Map(number)
        };
        Ok(Term::of(base, view).times(step).plus(origin))
    }

    /// A function of terms that have at most one listed base among them. The values at which it is
    /// undefined are ruled out.
    pub fn apply(
        &mut self,
        terms: &[Term],
        work: &dyn Fn(&[i128]) -> Option<i128>,
    ) -> Outcome<Term> {
        let mut inputs = Vec::from_iter(terms.iter().map(|term| term.constant));
        let Some(base) = terms.iter().find_map(Term::base) else {
            return self.checked(Term::number(work(&inputs).ok_or(Halt::Impossible)?));
        };
        self.budget.spend(8 * self.bases[base].values.len())?;
        let mut results = vec![None; self.bases[base].values.len()];
        for position in self.bases[base].live() {
            for (input, term) in inputs.iter_mut().zip(terms) {
                *input = self.value(term, position);
            }
            results[position] = work(&inputs);
        }
        let values = Vec::from_iter(results.iter().flatten().copied());
        if values.len() as i128 != self.bases[base].size {
            self.keep(base, &|_, position| results[position].is_some())?;
        }
        self.map(base, &values)
    }

    /// The same terms over one listed base, if they have one of at most `most` values, or two with
    /// at most `most_pairs` pairs, or if a table has them all already.
    pub fn joined(
        &mut self,
        terms: &[Term],
        most: i128,
        most_pairs: i128,
    ) -> Outcome<Option<Vec<Term>>> {
        let mut bases = Vec::from_iter(terms.iter().flat_map(Term::bases));
        bases.sort_unstable();
        bases.dedup();
        let size = |base: BaseId| self.bases[base].size;
        let has_room = most_pairs > PAIRED || self.paired < PAIRED_IN_ALL;
        let pair = match bases[..] {
            [] => return Ok(Some(terms.to_vec())),
            [base] if size(base) <= most => return self.list(base).map(|()| Some(terms.to_vec())),
            [one, other] if self.pairs.contains_key(&[one, other]) => self.pairs[&[one, other]],
            [ref parts @ .., last]
                if !parts.is_empty() && parts.iter().all(|&it| self.column(last, it).is_some()) =>
            {
                last
            }
            [one, other] if has_room && size(one).saturating_mul(size(other)) <= most_pairs => {
                self.pair([one, other])?
            }
            _ => return Ok(None),
        };
        self.budget
            .spend(terms.len() * self.bases[pair].size as usize)?;
        self.prune_rows(pair)?;
        let rewrite = |term: &Term| {
            let mut values = vec![term.constant; self.bases[pair].size as usize];
            for part in term.parts() {
                let base = part[0].0.base;
                let column = self.column(pair, base);
                for (value, row) in values.iter_mut().zip(self.bases[pair].live()) {
                    let position =
                        column.map_or(Some(row), |it| self.bases[base].position(it[row]));
                    *value += self.total(part, position.expect("the rows were pruned"));
                }
            }
            self.map(pair, &values)
        };
        terms.iter().map(rewrite).collect::<Outcome<_>>().map(Some)
    }

    /// The values that the rows of a table give a base.
    fn column(&self, table: BaseId, base: BaseId) -> Option<&[i128]> {
        let is_of_base = |it: &&(Atom, _)| {
            it.0 == Atom {
                base,
                view: View::Itself,
            }
        };
        Some(&self.bases[table].columns.iter().find(is_of_base)?.1)
    }

    fn pair(&mut self, bases: [BaseId; 2]) -> Outcome<BaseId> {
        bases.iter().try_for_each(|&base| self.list(base))?;
        let terms = bases.map(|base| Term::of(base, View::Itself));
        let [ones, others] = terms.each_ref().map(|term| self.values(term));
        let firsts = ones.iter().flat_map(|&one| others.iter().map(move |_| one));
        let columns = [firsts.collect(), others.repeat(ones.len())];
        let atoms = terms.iter().map(|term| term.atoms[0].0);
        let pair = self.rows(atoms.zip(columns).collect(), ones.len() * others.len())?;
        self.paired += ones.len() * others.len();
        self.pairs.insert(bases, pair);
        Ok(pair)
    }

    /// A base whose values are the rows of a table, which all differ.
    pub fn rows(&mut self, columns: Vec<(Atom, Vec<i128>)>, count: usize) -> Outcome<BaseId> {
        self.grow(count * columns.len())?;
        let base = self.listing((0..count as i128).collect())?;
        self.bases[base].columns = columns;
        Ok(base)
    }

    /// Rules out the rows that have a value which is not live. Says whether there were any.
    pub fn prune_rows(&mut self, table: BaseId) -> Outcome<bool> {
        let values = |column: &(Atom, _)| self.values(&Term::of(column.0.base, column.0.view));
        let live = Vec::from_iter(self.bases[table].columns.iter().map(values));
        self.keep(table, &|store, row| {
            let mut columns = store.bases[table].columns.iter().zip(&live);
            columns.all(|(column, live)| live.binary_search(&column.1[row]).is_ok())
        })
    }

    /// An equal term that has at most one base, which is listed.
    pub fn listed(&mut self, term: &Term) -> Outcome<Term> {
        let most = MAX_EXPANSION as i128;
        if let Some(mut joined) = self.joined(std::slice::from_ref(term), most, PAIRED)? {
            return Ok(joined.remove(0));
        }
        let single = self.single(term)?;
        single.base().map_or(Ok(()), |base| self.list(base))?;
        Ok(single)
    }

    /// An equal term that is a number, or a base and an offset, so that the two go one to one.
    pub fn single(&mut self, term: &Term) -> Outcome<Term> {
        if term.as_affine().is_some() || term.atoms.is_empty() {
            return Ok(term.clone());
        }
        let bare = term.plus(-term.constant);
        if !self.stand_ins.contains_key(&term.atoms) {
            let stand_in = match bare.base() {
                Some(_) => Term::of(self.listing(self.values(&bare))?, View::Itself),
                None => self.range(self.known_bounds(&bare))?,
            };
            self.confine(&bare.minus(&stand_in), &[(0, 0)])?;
            self.stand_ins.insert(bare.atoms, stand_in);
        }
        Ok(self.stand_ins[&term.atoms].plus(term.constant))
    }
}

pub fn too_large() -> Halt {
    Halt::Fault("a value may be larger in size than the limit of 2^62".into())
}
