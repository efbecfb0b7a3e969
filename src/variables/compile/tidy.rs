//! What can be done only once every constraint is in the store.

use std::collections::BTreeSet;

use quadrille_base::{Constraint, OptionId};
use quadrille_rules::Sequence;

use super::cliques;
use super::store::{Halt, Outcome, Store, Word};
use super::term::{BaseId, Term, View, divided};
use crate::expr::Span;

/// The most steps of all automata for them to be tables, and the same if one is large: counts that visit
/// no solution and states to learn about, against size.
const MOST_UNROLLED: (usize, usize) = (30_000, 1_000_000);
/// With more transitions, a rule is slow to propagate.
const LARGE_AUTOMATON: usize = 256;
/// The most values that the terms of a sum have among them, and the most sets of those with its total,
/// for each set to be an option: propagation, against size.
const MOST_SETS: (usize, usize) = (16, 256);
/// Rounds of ruling out values. The searches would find the same, but not that an item is primary.
const ROUNDS: usize = 4;

impl Word {
    /// As a rule, given the options of each position with their symbols.
    pub fn rule(&self, line: Vec<Vec<(OptionId, i128)>>) -> Sequence {
        let letter = |symbol: i128| {
            char::from_u32(0x100 + symbol.min(0x100) as u32).expect("it is a letter")
        };
        let position = |entries: Vec<_>| {
            entries
                .into_iter()
                .map(move |(it, symbol)| (it, letter(symbol)))
        };
        let transitions = self.transitions.iter().map(|it| (it.0, letter(it.1), it.2));
        Sequence::table(
            line.into_iter().map(position),
            transitions,
            self.accepting.clone(),
        )
    }

    fn fits_a_rule(&self) -> bool {
        let symbols = self.transitions.iter().map(|it| it.1).max().unwrap_or(0);
        let position = (0..=symbols).map(|it| (OptionId::from_index(it as usize), it));
        let rule = || self.rule(vec![position.collect(); self.line.len()]);
        symbols < 63 && rule().rule().is_some_and(|rule| rule.fault().is_none())
    }
}

impl Store {
    /// `wanted` are the terms that the caller will read.
    pub fn tidy(&mut self, wanted: &[&Term]) -> Outcome {
        let words = std::mem::take(&mut self.words);
        let steps: usize = words
            .iter()
            .map(|it| it.line.len() * it.transitions.len())
            .sum();
        let has_large = words
            .iter()
            .any(|it| it.transitions.len() > LARGE_AUTOMATON);
        let most = if has_large {
            MOST_UNROLLED.1
        } else {
            MOST_UNROLLED.0
        };
        for word in words {
            match steps > most && word.fits_a_rule() {
                true => self.words.push(word),
                false => self.unroll(&word)?,
            }
        }
        self.fold_into_pairs()?;
        self.drop_idle_pairs(wanted);
        self.differents
            .extend(cliques::gather(&self.unequals, &mut self.budget)?);
        self.choose_sets()?;
        for _ in 0..ROUNDS {
            let mut has_changed = false;
            for number in 0..self.differents.len() {
                has_changed |= self.take_out_numbers(number)?;
            }
            for table in 0..self.bases.len() {
                has_changed |= !self.bases[table].columns.is_empty() && self.prune_rows(table)?;
            }
            if !has_changed {
                break;
            }
        }
        Ok(())
    }

    /// A constraint on two bases that have a base of pairs only rules some of those out.
    fn fold_into_pairs(&mut self) -> Outcome {
        let paired = |store: &mut Store, term: &Term| {
            let bases = <[_; 2]>::try_from(term.bases());
            match bases.is_ok_and(|bases| store.pairs.contains_key(&bases)) {
                true => store.listed(term).map(Some),
                false => Ok(None),
            }
        };
        for (term, span) in std::mem::take(&mut self.linears) {
            match paired(self, &term)? {
                Some(term) => _ = self.restrict(&term, &|it| (span.0..=span.1).contains(&it))?,
                None => self.linears.push((term, span)),
            }
        }
        for term in std::mem::take(&mut self.unequals) {
            match paired(self, &term)? {
                Some(term) => _ = self.restrict(&term, &|it| it != 0)?,
                None => self.unequals.push(term),
            }
        }
        Ok(())
    }

    /// A base of pairs that nothing uses may say no more than that a few differences are barred.
    fn drop_idle_pairs(&mut self, wanted: &[&Term]) {
        let mut is_used = vec![false; self.bases.len()];
        let lists = (self.differents.iter().chain(&self.circuits))
            .chain(self.words.iter().map(|word| &word.line));
        let terms = (lists.flatten().chain(&self.unequals))
            .chain(self.linears.iter().map(|linear| &linear.0))
            .chain(wanted.iter().copied());
        let atoms = terms.flat_map(|term| term.atoms.iter().map(|it| it.0));
        let columns = self.bases.iter().flat_map(|base| &base.columns);
        atoms
            .chain(columns.map(|it| it.0))
            .for_each(|atom| is_used[atom.base] = true);
        let mut pairs = Vec::from_iter(self.pairs.iter().map(|(&bases, &pair)| (pair, bases)));
        pairs.sort_unstable();
        for (pair, bases) in pairs.into_iter().filter(|pair| !is_used[pair.0]) {
            let rows = &self.bases[pair];
            let mut sorted = [Vec::new(), Vec::new()];
            for (row, &is_live) in rows.is_live.iter().enumerate() {
                let values = [0, 1].map(|at| rows.columns[at].1[row]);
                if (0..2).all(|at| self.bases[bases[at]].position(values[at]).is_some()) {
                    sorted[usize::from(is_live)].push((values[0], values[1]));
                }
            }
            if let Some(barred) = cliques::diagonals(&sorted[0], &sorted[1]) {
                let [one, other] = bases.map(|base| Term::of(base, View::Itself));
                self.unequals
                    .extend(barred.iter().map(|it| one.minus(&other).plus(-it)));
                self.bases[pair].columns.clear();
                self.bases[pair].is_state = true;
            }
        }
    }

    /// A total of bases that all differ becomes a choice of the set of their values. Each value is then
    /// taken by just one of them, or left out by the set.
    fn choose_sets(&mut self) -> Outcome {
        let mut sets_of = vec![Vec::new(); self.bases.len()];
        for (number, terms) in self.differents.iter().enumerate() {
            let plain = terms
                .iter()
                .filter(|term| term.constant == 0)
                .filter_map(Term::as_affine);
            plain
                .filter(|it| it.1 == 1)
                .for_each(|it| sets_of[it.0].push(number));
        }
        for (term, span) in std::mem::take(&mut self.linears) {
            let (bases, factor) = (term.bases(), term.atoms.first().map_or(1, |it| it.1));
            let is_shared = |set: &usize| bases.iter().all(|&it| sets_of[it].contains(set));
            let is_plain = term
                .atoms
                .iter()
                .all(|it| it.0.view == View::Itself && it.1 == factor);
            let is_total = is_plain
                && bases.len() > 2
                && span.0 == span.1
                && sets_of[bases[0]].iter().any(is_shared);
            if !is_total
                || !self.choose_set(
                    &bases,
                    divided((span.0 - term.constant, span.1 - term.constant), factor),
                )?
            {
                self.linears.push((term, span));
            }
        }
        Ok(())
    }

    /// Says whether the sets were few enough.
    fn choose_set(&mut self, bases: &[BaseId], total: Span) -> Outcome<bool> {
        let terms = Vec::from_iter(bases.iter().map(|&base| Term::of(base, View::Itself)));
        let values = Vec::from_iter(BTreeSet::from_iter(
            terms.iter().flat_map(|it| self.values(it)),
        ));
        if values.len() > MOST_SETS.0 {
            return Ok(false);
        }
        let has_total = |&set: &i128| {
            let members = (0..values.len()).filter(|at| set >> at & 1 == 1);
            set.count_ones() as usize == bases.len()
                && (total.0..=total.1).contains(&members.map(|at| values[at]).sum())
        };
        self.budget.spend(4 << values.len())?;
        let sets = Vec::from_iter((0..1 << values.len()).filter(has_total));
        if sets.len() > MOST_SETS.1 {
            return Ok(false);
        }
        let set = [Term::of(self.listing(sets)?, View::Itself)];
        for (at, &value) in values.iter().enumerate() {
            let mut holders = vec![self.apply(&set, &|set| Some(!set[0] >> at & 1))?];
            for term in &terms {
                holders.push(self.is(term, value)?);
            }
            self.linears.push((Term::sum(&holders), (1, 1)));
        }
        Ok(true)
    }

    /// Takes the terms that have one value out of an all-different, and their values from the rest.
    fn take_out_numbers(&mut self, number: usize) -> Outcome<bool> {
        let mut terms = std::mem::take(&mut self.differents[number]);
        let mut taken = Vec::new();
        terms.retain(|term| {
            let (least, most) = self.bounds(term);
            taken.extend((least == most).then_some(least));
            least < most
        });
        taken.sort_unstable();
        if taken.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Halt::Impossible);
        }
        for term in terms.iter().filter(|_| !taken.is_empty()) {
            self.restrict(term, &|value| taken.binary_search(&value).is_err())?;
        }
        self.differents[number] = terms;
        Ok(!taken.is_empty())
    }
}
