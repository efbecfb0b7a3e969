//! A linear constraint as an item with weights, and as inequalities on integers.
//!
//! Weights are positive, so each base's function is counted from its least value, in the sum or in
//! its negation. A function with two values is a *flag*, whose weight goes on one option that is taken
//! just if it is raised. That makes a clause of a clause, whichever way its conditions go.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use quadrille_base::{
    Addend, Inequality, Integer, Integers, LinearCost, Lists, Stage, Style, Target, common_divisor,
};
use smallvec::{SmallVec, smallvec};

use super::Hint;
use super::draft::{Choice, Kind, Numbered};
use super::emit::Emitter;
use super::store::{Halt, Outcome};
use super::term::{Atom, BaseId, Term, View};
use crate::expr::Span;

/// The most values of an integer that has only digits: bounds, against their creeping through them all.
/// Any other stands as its digits in the inequalities too.
const MOST_ORDERED: i128 = 1 << 26;
/// The most terms of an all-different that is told to the learner, whose work on it grows with the square.
const MOST_DIFFERENT: usize = 100;
/// The most that the terms of an inequality may come to.
const MOST_HINTED: i128 = 1 << 59;

/// That a base has one of these positions, or else that it has none. They are at most half of all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Flag {
    base: BaseId,
    positions: SmallVec<[usize; 2]>,
    is_inside: bool,
}

impl Flag {
    fn signed(&self, is_same: bool) -> Flag {
        let is_inside = self.is_inside == is_same;
        Flag {
            is_inside,
            ..self.clone()
        }
    }
}

/// A function of one base, counted from its least value.
enum Part {
    /// With its greatest value, which it has if the flag is raised.
    Flag(Flag, i128),
    /// Per option.
    Graded(Vec<(Choice, i128)>),
}

impl Part {
    fn height(&self) -> i128 {
        match self {
            Part::Flag(_, height) => *height,
            Part::Graded(cases) => cases.iter().map(|case| case.1).max().unwrap_or(0),
        }
    }
}

struct Addends {
    terms: Vec<(Addend, i64)>,
    constant: i128,
    /// The bounds of their sum and the constant.
    reach: Span,
}

/// The integers, with the options of the draft in place of the model's.
#[derive(Default)]
pub struct Hints {
    all: Integers,
    /// Whether there is a clause, or an inequality on an integer and on whether another has a value.
    pub has_logic: bool,
    by_cases: HashMap<Vec<(Choice, i128)>, u32>,
    by_base: HashMap<BaseId, u32>,
    /// The bases whose values are in inequalities.
    bounded: HashSet<BaseId>,
}

impl Emitter<'_> {
    /// A term's least value, and the parts that make up the rest.
    fn parts(&self, term: &Term) -> (i128, Vec<Part>) {
        let mut constant = term.constant;
        let mut parts = Vec::with_capacity(term.atoms.len());
        for atoms in term.parts() {
            let id = atoms[0].0.base;
            let base = &self.store.bases[id];
            let flag = |positions, is_inside| Flag {
                base: id,
                positions,
                is_inside,
            };
            if let [
                (
                    Atom {
                        view: View::Is(at), ..
                    },
                    times,
                ),
            ] = *atoms
                && base.size > 2
            {
                if base.is_live[at] {
                    constant += times.min(0);
                    parts.push(Part::Flag(flag(smallvec![at], times > 0), times.abs()));
                }
                continue;
            }
            let cases = SmallVec::<[_; 4]>::from_iter(
                base.live().map(|at| (at, self.store.total(atoms, at))),
            );
            let least = cases.iter().map(|case| case.1).min().unwrap_or(0);
            let most = cases.iter().map(|case| case.1).max().unwrap_or(0);
            constant += least;
            let having =
                |value| SmallVec::from_iter(cases.iter().filter(|it| it.1 == value).map(|it| it.0));
            let (lows, highs): (SmallVec<_>, SmallVec<_>) = (having(least), having(most));
            if least == most {
            } else if lows.len() + highs.len() == cases.len() {
                let is_inside = (highs.len(), highs[0]) < (lows.len(), lows[0]);
                parts.push(Part::Flag(
                    flag(if is_inside { highs } else { lows }, is_inside),
                    most - least,
                ));
            } else {
                let case =
                    |&(at, value): &(usize, i128)| Some((self.options[id][at]?, value - least));
                parts.push(Part::Graded(cases.iter().filter_map(case).collect()));
            }
        }
        (constant, parts)
    }

    /// How many values raise a flag.
    fn breadth(&self, flag: &Flag) -> usize {
        match flag.is_inside {
            true => flag.positions.len(),
            false => self.store.bases[flag.base].size as usize - flag.positions.len(),
        }
    }

    /// The options of those values.
    fn raising(&self, flag: &Flag) -> SmallVec<[Choice; 2]> {
        let options = &self.options[flag.base];
        if flag.is_inside {
            return flag
                .positions
                .iter()
                .filter_map(|&at| options[at])
                .collect();
        }
        let outside = (0..options.len()).filter(|at| flag.positions.binary_search(at).is_err());
        outside.filter_map(|at| options[at]).collect()
    }

    /// The option that is taken just if a flag is raised.
    fn option_for(&mut self, flag: &Flag) -> Outcome<Choice> {
        if self.breadth(flag) == 1 {
            return Ok(self.raising(flag)[0]);
        } else if let Some(&option) = self.flags.get(flag) {
            return Ok(option);
        }
        let option = self.draft.option();
        self.flags.insert(flag.clone(), option);
        let opposite = flag.signed(false);
        let others = self.raising(&opposite);
        self.store.grow(others.len())?;
        if others.len() > 1 {
            let is_new = !self.flags.contains_key(&opposite);
            let opposite = self.option_for(&opposite)?;
            is_new.then(|| self.draft.exactly_one([option, opposite]));
        }
        self.draft.exactly_one(others.into_iter().chain([option]));
        Ok(option)
    }

    pub fn add_linear(&mut self, term: &Term, span: Span) -> Outcome {
        let sizes = term
            .atoms
            .iter()
            .map(|it| self.store.bases[it.0.base].values.len());
        self.store
            .budget
            .spend(sizes.map(|size| 100 + size).sum())?;
        if let Some(item) = self.add_weights(&self.spelled(term, &|_| true), span)? {
            self.draft.items[item].is_restated = self.add_inequalities(term, span)?;
        }
        Ok(())
    }

    /// Makes a base's digits spell one of its values.
    pub fn tie_digits(&mut self, base: BaseId) -> Outcome {
        let Some(digits) = self.digits[base].clone() else {
            return Ok(());
        };
        let difference = Term::of(base, View::Itself).minus(&digits);
        let item = match self.options[base].is_empty() {
            true => self.add_weights(&digits, self.store.bases[base].bounds)?,
            false => self.add_weights(&difference, (0, 0))?,
        };
        let is_restated = self.add_inequalities(&difference, (0, 0))?;
        item.into_iter()
            .for_each(|item| self.draft.items[item].is_restated = is_restated);
        Ok(())
    }

    /// Returns the item, if it takes one.
    fn add_weights(&mut self, term: &Term, span: Span) -> Outcome<Option<usize>> {
        let (constant, parts) = self.parts(term);
        let total: i128 = parts.iter().map(Part::height).sum();
        let (least, most) = ((span.0 - constant).max(0), (span.1 - constant).min(total));
        if least > most {
            return Err(Halt::Impossible);
        } else if (least, most) == (0, total) {
            return Ok(None);
        }
        if let [Part::Flag(one, height), Part::Flag(other, same)] = &parts[..]
            && [least, most, *same] == [*height; 3]
            && self.merge_opposites(one, other)
        {
            return Ok(None);
        }
        let (is_kept, is_exclusive) = self.orientation(&parts, (least, most), total);
        let is_clause = total == parts.len() as i128 && most - least + 1 == total && total > 2;
        let mut entries = Vec::new();
        for part in &parts {
            let height = part.height();
            match part {
                Part::Flag(flag, _) if is_exclusive => {
                    entries.extend(
                        self.raising(&flag.signed(is_kept))
                            .iter()
                            .map(|&it| (it, height)),
                    );
                }
                Part::Flag(flag, _) => {
                    entries.push((self.option_for(&flag.signed(is_kept))?, height))
                }
                Part::Graded(cases) if is_kept => entries.extend(cases),
                Part::Graded(cases) => entries.extend(cases.iter().map(|it| (it.0, height - it.1))),
            }
        }
        entries.retain(|entry| entry.1 > 0);
        self.store.grow(entries.len())?;
        let (least, most) = if is_kept {
            (least, most)
        } else {
            (total - most, total - least)
        };
        self.hints.has_logic |= is_clause;
        // A bound that the variables keep by themselves would only look like a constraint.
        let most = if most == total {
            super::logic::FAR
        } else {
            most
        };
        self.draft.item(Kind::Weighted(least, most), entries);
        Ok(Some(self.draft.items.len() - 1))
    }

    /// Just one of two flags is raised. Says whether merging options could state that.
    fn merge_opposites(&mut self, one: &Flag, other: &Flag) -> bool {
        let mut is_merged = false;
        for pair in [
            [one.clone(), other.signed(false)],
            [one.signed(false), other.clone()],
        ] {
            if pair.iter().all(|flag| self.breadth(flag) == 1) {
                let [one, other] = pair.map(|flag| self.raising(&flag)[0]);
                self.draft.merge(one, other);
                is_merged = true;
            }
        }
        is_merged
    }

    /// Whether to count the parts as they are and not negated, and whether that leaves several flags
    /// of which at most one is raised.
    fn orientation(&self, parts: &[Part], (least, most): Span, total: i128) -> (bool, bool) {
        let flags = parts.iter().filter_map(|part| match part {
            Part::Flag(flag, 1) => Some(flag),
            _ => None,
        });
        let flags = Vec::from_iter(flags);
        if flags.len() < parts.len() {
            return (most < total, false);
        }
        let rank = |is_kept: bool| {
            let (least, most) = if is_kept {
                (least, most)
            } else {
                (total - most, total - least)
            };
            let is_clause = total > 2 && (least, most) == (1, total);
            let broad = flags
                .iter()
                .filter(|it| self.breadth(&it.signed(is_kept)) > 1);
            (!is_clause, most > 1, broad.count(), most, !is_kept)
        };
        let best = rank(true).min(rank(false));
        (!best.4, total > 2 && !best.1)
    }

    /// A term as a sum of integers and options, if it has any integer and is small enough.
    fn addends(&mut self, term: &Term) -> Outcome<Option<Addends>> {
        for &(Atom { base, .. }, _) in &term.atoms {
            self.order(base);
        }
        let mut rest = self.spelled(term, &|base| !self.hints.by_base.contains_key(&base));
        let reach = self.store.bounds(&rest);
        let size = |it: &(Atom, i128)| {
            let (least, most) = self.store.bounds(&Term::of(it.0.base, it.0.view));
            (least.abs() + most.abs()) * it.1.abs()
        };
        if rest.atoms.iter().map(size).sum::<i128>() + rest.constant.abs() > MOST_HINTED {
            return Ok(None);
        }
        let mut terms = Vec::new();
        rest.atoms.retain(|&mut (atom, times)| {
            let integer = self
                .hints
                .by_base
                .get(&atom.base)
                .filter(|_| atom.view == View::Itself);
            terms.extend(integer.map(|&integer| (Addend::Integer(integer), times)));
            integer.is_none()
        });
        let (mut constant, parts) = self.parts(&rest);
        if terms.is_empty() && parts.iter().all(|part| matches!(part, Part::Flag(..))) {
            return Ok(None);
        }
        for part in parts {
            let height = part.height();
            let (addend, times) = match part {
                Part::Flag(flag, _) => {
                    let option = self.option_for(&flag.signed(flag.is_inside))?;
                    (
                        Addend::Option(option as u32),
                        if flag.is_inside { height } else { -height },
                    )
                }
                Part::Graded(cases) => {
                    let (integer, factor) = self.hints.integer(cases, height);
                    (Addend::Integer(integer), factor)
                }
            };
            constant += if times < 0 { height } else { 0 };
            terms.push((addend, times));
        }
        let terms = terms.iter().map(|it| (it.0, it.1 as i64)).collect();
        Ok(Some(Addends {
            terms,
            constant,
            reach,
        }))
    }

    /// Says that the integers among some terms all differ.
    pub fn add_different_integers(&mut self, terms: &[Term]) -> Outcome {
        let mut members = Vec::new();
        for term in terms.iter().filter(|_| terms.len() <= MOST_DIFFERENT) {
            if term
                .as_affine()
                .is_some_and(|it| self.hints.bounded.contains(&it.0))
                && let Some(Addends {
                    terms, constant, ..
                }) = self.addends(term)?
                && let [(Addend::Integer(integer), factor @ (1 | -1))] = terms[..]
            {
                members.push((integer, factor, constant as i64));
            }
        }
        self.hints
            .all
            .differents
            .extend((members.len() > 2).then_some(members));
        Ok(())
    }

    pub fn add_objective(&mut self, objective: &Term) -> Outcome {
        self.hints.all.objective = self.addends(objective)?.map(|it| LinearCost {
            terms: it.terms,
            constant: it.constant as i64,
            costs: Vec::new(),
        });
        Ok(())
    }

    /// Says whether it had any integer, and so was added.
    fn add_inequalities(&mut self, term: &Term, span: Span) -> Outcome<bool> {
        let Some(Addends {
            terms,
            constant,
            reach,
        }) = self.addends(term)?
        else {
            return Ok(false);
        };
        self.hints.has_logic |= term.atoms.iter().any(|it| matches!(it.0.view, View::Is(_)));
        let plain = term.atoms.iter().filter(|it| it.0.view == View::Itself);
        self.hints.bounded.extend(plain.map(|it| it.0.base));
        for (sign, limit, reach) in [(1, span.1, reach.1), (-1, -span.0, -reach.0)] {
            if limit < reach {
                self.hints.all.inequalities.push(Inequality {
                    terms: terms.iter().map(|it| (it.0, sign as i64 * it.1)).collect(),
                    limit: (limit - sign * constant) as i64,
                });
            }
        }
        Ok(true)
    }

    /// Says which options of flags are bounds, so that what is learned is of those and not of values.
    pub fn add_thresholds(&mut self) {
        let mut flags = Vec::from_iter(self.flags.iter().map(|(flag, &option)| (option, flag)));
        flags.sort_unstable_by_key(|it| it.0);
        for (option, flag) in flags {
            let base = &self.store.bases[flag.base];
            let is_raised = |at: usize| flag.positions.binary_search(&at).is_ok() == flag.is_inside;
            let raised = Vec::from_iter(base.live().map(is_raised));
            let rank = raised.iter().position(|&it| it != raised[0]).unwrap_or(0);
            let (least, most) = base.bounds;
            if raised[rank..].contains(&raised[0])
                || !base.columns.is_empty()
                || most.max(-least) > MOST_HINTED / 4
            {
                continue;
            }
            let integer = match self.hints.by_base.get(&flag.base) {
                Some(&integer) => integer,
                None => {
                    let case =
                        |at: usize| Some((self.options[flag.base][at]?, base.values[at] - least));
                    self.hints
                        .integer(base.live().filter_map(case).collect(), most - least)
                        .0
                }
            };
            let values = &self.hints.all.integers[integer as usize].values;
            let (first, threshold, last) = (values[0], values[rank], values[values.len() - 1]);
            // The integer reaches the threshold just if `offset + sign * option` is 1.
            let (offset, sign) = if raised[0] { (1, -1) } else { (0, 1) };
            for (factor, weight, limit) in [
                (-1, threshold - first, -first),
                (1, threshold - 1 - last, threshold - 1),
            ] {
                self.hints.all.inequalities.push(Inequality {
                    terms: vec![
                        (Addend::Integer(integer), factor),
                        (Addend::Option(option as u32), sign * weight),
                    ],
                    limit: limit - offset * weight,
                });
            }
        }
    }

    /// Hints at deciding these terms next.
    pub fn add_stage(
        &mut self,
        &Hint {
            pick,
            is_descending,
            halves,
            ..
        }: &Hint,
        terms: &[Term],
    ) {
        let mut targets = Vec::new();
        for term in terms {
            let Some(base) = term.base() else { continue };
            let integer = self.hints.by_base.get(&base).zip(term.as_affine());
            targets.push(match integer {
                Some((&integer, (_, factor))) => {
                    Target::Integer(integer, is_descending == (factor > 0))
                }
                None => {
                    let cases = self.cases(term).into_iter();
                    let mut cases = Vec::from_iter(cases.map(|it| (it.0 as u32, it.1 as i64)));
                    cases.sort_by_key(|case| if is_descending { -case.1 } else { case.1 });
                    Target::Options(cases)
                }
            });
        }
        self.hints.all.stages.push(Stage {
            pick,
            halves,
            targets,
        });
    }

    /// Makes an integer of a base that has digits, unless it is too wide.
    fn order(&mut self, id: BaseId) {
        let (base, hints) = (&self.store.bases[id], &mut self.hints);
        let is_too_wide =
            base.size > MOST_ORDERED || base.bounds.1.max(-base.bounds.0) > MOST_HINTED;
        if self.digits[id].is_none() || hints.by_base.contains_key(&id) || is_too_wide {
            return;
        }
        let mut options = Lists::default();
        self.options[id]
            .iter()
            .flatten()
            .for_each(|&it| _ = options.push([it as u32]));
        let values = match base.values.is_empty() {
            true => vec![base.bounds.0 as i64, base.bounds.1 as i64],
            false => base.live().map(|at| base.values[at] as i64).collect(),
        };
        hints.by_base.insert(id, hints.all.integers.len() as u32);
        let bits = self.digits[id].iter().flat_map(|digits| &digits.atoms);
        let digits = bits.flat_map(|bit| self.options[bit.0.base].iter().flatten());
        let digits = digits.map(|&option| option as u32).collect();
        hints.all.integers.push(Integer {
            values,
            options,
            digits,
        });
    }
}

impl Hints {
    pub fn has_integers(&self) -> bool {
        !self.all.integers.is_empty()
    }

    /// An integer and a factor that give each option's number, or that less the height if the
    /// factor is negative. A function, its multiples and its opposite share one.
    fn integer(&mut self, mut cases: Vec<(Choice, i128)>, height: i128) -> (u32, i128) {
        let mut factor = i128::from(common_divisor(cases.iter().map(|case| case.1 as u64)));
        if cases[0].1 > cases[cases.len() - 1].1 {
            cases.iter_mut().for_each(|case| case.1 -= height);
            factor = -factor;
        }
        cases.iter_mut().for_each(|case| case.1 /= factor);
        let number = *self.by_cases.entry(cases).or_insert_with_key(|cases| {
            let mut cases = Vec::from_iter(cases.iter().map(|it| (it.1, it.0 as i128)));
            cases.sort_unstable();
            let (mut values, mut options) = (Vec::new(), Lists::default());
            for alike in cases.chunk_by(|one, other| one.0 == other.0) {
                values.push(alike[0].0 as i64);
                options.push(alike.iter().map(|case| case.1 as u32));
            }
            let digits = Vec::new();
            self.all.integers.push(Integer {
                values,
                options,
                digits,
            });
            self.all.integers.len() as u32 - 1
        });
        (number, factor)
    }

    /// Gives the integers to the model, in its numbering.
    pub fn attach(self, numbered: &mut Numbered, style: Style) {
        let mut all = self.all;
        all.style = style;
        let renumbered =
            |option: u32| numbered.options[option as usize].map(|it| it.index() as u32);
        for integer in &mut all.integers {
            integer.digits = integer
                .digits
                .iter()
                .filter_map(|&it| renumbered(it))
                .collect();
            for options in std::mem::take(&mut integer.options).iter() {
                integer
                    .options
                    .push(options.iter().filter_map(|&it| renumbered(it)));
            }
        }
        for target in all.stages.iter_mut().flat_map(|stage| &mut stage.targets) {
            if let Target::Options(cases) = target {
                cases.retain_mut(|case| renumbered(case.0).map(|it| case.0 = it).is_some());
            }
        }
        let sums = all.inequalities.iter_mut().map(|it| &mut it.terms);
        for terms in sums.chain(all.objective.as_mut().map(|it| &mut it.terms)) {
            terms.retain_mut(|term| match &mut term.0 {
                Addend::Option(option) => renumbered(*option).map(|it| *option = it).is_some(),
                Addend::Integer(_) => true,
            });
        }
        all.objective.take_if(|it| it.terms.is_empty());
        if let Some(objective) = &mut all.objective {
            objective
                .costs
                .clone_from(&numbered.builder.declared().costs);
        }
        if style != Style::Logic {
            // Beliefs about its items guide a search better.
            all.stages.clear();
        }
        if style != Style::Mixed || !all.integers.is_empty() {
            all.restated = std::mem::take(&mut numbered.restated);
            all.follow_from(numbered.builder.declared());
            numbered.builder.declared().integers = Some(Arc::new(all));
        }
    }
}
