//! From the store to items and options.
//!
//! | In the store | In the model |
//! |---|---|
//! | a listed base | a primary item, with an option for each value |
//! | a wide base in a sum | binary digits, each with two options |
//! | a column of a table | a secondary item, which the rows and the values give colors |
//! | an all-different | an item for each value, which is primary if every value is used |
//! | a linear constraint | an item with weights. See `linear` |

use std::collections::BTreeMap;

use foldhash::HashMap;
use quadrille_base::{OptionId, Style};
use quadrille_rules::SingleLoop;

use super::draft::{Choice, Draft, Kind, Numbered};
use super::linear::{Flag, Hints};
use super::store::{Halt, Outcome, Store};
use super::term::{Atom, BaseId, Term, View};

/// A base in sums is spelled in digits if it has more values than the second, or more than the first
/// and this many in all its uses: propagation by the items, against size.
const SPELLED: (i128, i128, i128) = (16, 128, 4096);

/// A number, and what each of some options adds to it.
#[derive(Clone, Debug)]
pub struct Reading<T> {
    pub constant: i128,
    pub addends: Vec<(T, i128)>,
    /// Whether a solution has just one of them.
    pub is_one_of: bool,
}

impl<T> Default for Reading<T> {
    fn default() -> Self {
        let addends = Vec::new();
        Reading {
            constant: 0,
            addends,
            is_one_of: true,
        }
    }
}

pub struct Emitter<'a> {
    pub store: &'a mut Store,
    pub draft: Draft,
    /// Per base and position: its option, if it is live.
    pub options: Vec<Vec<Option<Choice>>>,
    /// Per base: the term in digits that stands for it in sums.
    pub digits: Vec<Option<Term>>,
    pub flags: HashMap<Flag, Choice>,
    pub hints: Hints,
    /// Per base that has options: its item.
    pub items: Vec<Option<usize>>,
    /// It is in every solution.
    always: Option<Choice>,
}

impl<'a> Emitter<'a> {
    pub fn new(store: &'a mut Store, objective: &Term) -> Outcome<Emitter<'a>> {
        let digits = spell_wide_bases(store)?;
        let mut emitter = Emitter {
            store,
            draft: Draft::default(),
            options: Vec::new(),
            digits,
            flags: HashMap::default(),
            hints: Hints::default(),
            items: Vec::new(),
            always: None,
        };
        emitter.add_values();
        emitter.add_tables()?;
        for terms in emitter.store.differents.clone() {
            emitter.add_different(&terms)?;
        }
        for base in 0..emitter.digits.len() {
            emitter.tie_digits(base)?;
        }
        for (term, span) in std::mem::take(&mut emitter.store.linears) {
            emitter.add_linear(&term, span)?;
        }
        let mut costs = emitter.reading(objective);
        if costs.constant != 0 {
            costs.addends.push((emitter.always(), costs.constant));
        }
        for (option, cost) in costs.addends {
            emitter.draft.costs[option] += cost;
        }
        Ok(emitter)
    }

    fn always(&mut self) -> Choice {
        *self.always.get_or_insert_with(|| {
            let option = self.draft.option();
            self.draft.exactly_one([option]);
            option
        })
    }

    fn add_values(&mut self) {
        for base in &self.store.bases {
            let has_options = !base.is_state && !base.values.is_empty();
            let option = |&is_live: &bool| (is_live && has_options).then(|| self.draft.option());
            let options = Vec::from_iter(base.is_live.iter().map(option));
            self.items
                .push(has_options.then_some(self.draft.items.len()));
            if has_options {
                self.draft.exactly_one(options.iter().flatten().copied());
            }
            self.options.push(options);
        }
    }

    /// The options of a base, each with its position.
    fn options_of(&self, base: BaseId) -> impl Iterator<Item = (usize, Choice)> {
        let options = self.options[base].iter().enumerate();
        options.filter_map(|(position, option)| Some((position, (*option)?)))
    }

    /// For a term of at most one listed base: options of which one is taken, each with its value.
    pub fn cases(&mut self, term: &Term) -> Vec<(Choice, i128)> {
        let Some(base) = term.base() else {
            return vec![(self.always(), term.constant)];
        };
        let case = |(position, option)| (option, self.store.value(term, position));
        self.options_of(base).map(case).collect()
    }

    pub fn reading(&self, term: &Term) -> Reading<Choice> {
        let term = self.spelled(term, &|base| self.options[base].is_empty());
        let mut addends = Vec::new();
        for part in term.parts() {
            let addend = |(position, option)| (option, self.store.total(part, position));
            addends.extend(self.options_of(part[0].0.base).map(addend));
        }
        let constant = term.constant;
        Reading {
            constant,
            addends,
            is_one_of: term.base().is_some(),
        }
    }

    /// The term with the digits of the bases that pass in their place, if they have any.
    pub fn spelled(&self, term: &Term, test: &dyn Fn(BaseId) -> bool) -> Term {
        let mut rest = term.clone();
        let mut parts = Vec::new();
        rest.atoms.retain(|&mut (Atom { base, view }, times)| {
            let digits = self.digits[base].as_ref();
            let digits = digits.filter(|_| view == View::Itself && test(base));
            parts.extend(digits.map(|digits| (digits, times)));
            digits.is_none()
        });
        match parts.is_empty() {
            true => rest,
            false => Term::total(parts.into_iter().chain([(&rest, 1)])),
        }
    }

    fn add_tables(&mut self) -> Outcome {
        let mut columns = BTreeMap::<Atom, Vec<_>>::new();
        for (table, base) in self.store.bases.iter().enumerate() {
            for (atom, values) in &base.columns {
                let cells = self
                    .options_of(table)
                    .map(|(row, option)| (option, values[row]));
                columns.entry(*atom).or_default().extend(cells);
            }
        }
        for (atom, mut entries) in columns {
            entries.extend(self.cases(&Term::of(atom.base, atom.view)));
            let least = entries.iter().map(|entry| entry.1).min().unwrap_or(0);
            entries.iter_mut().for_each(|entry| entry.1 -= least);
            self.store.grow(entries.len())?;
            self.draft.item(Kind::Colored, entries);
        }
        Ok(())
    }

    fn add_different(&mut self, terms: &[Term]) -> Outcome {
        let mut holders = Vec::new();
        for (place, term) in terms.iter().enumerate() {
            let cases = self.cases(term);
            self.store.grow(cases.len())?;
            holders.extend(
                cases
                    .into_iter()
                    .map(|(option, value)| (value, place, option)),
            );
        }
        holders.sort_unstable();
        let values = Vec::from_iter(holders.chunk_by(|one, other| one.0 == other.0));
        if values.len() < terms.len() {
            return Err(Halt::Impossible);
        }
        let is_permutation = values.len() == terms.len();
        for holders in values {
            if is_permutation || holders[0].1 != holders[holders.len() - 1].1 {
                let entries = holders.iter().map(|holder| (holder.2, 1)).collect();
                self.draft
                    .item(Kind::Weighted(is_permutation.into(), 1), entries);
            }
        }
        Ok(())
    }

    pub fn finish(mut self, objective: &Term) -> Outcome<Numbered> {
        let has_sums = self.hints.has_integers();
        let is_logical = self.hints.has_logic
            || self.store.has_elements
            || self.digits.iter().any(Option::is_some)
            || !self.store.conditions.is_empty()
            || has_sums && !self.store.differents.is_empty();
        if is_logical || has_sums {
            self.add_objective(objective)?;
        }
        for terms in std::mem::take(&mut self.store.differents) {
            self.add_different_integers(&terms)?;
        }
        self.add_thresholds();
        let has_pairs = self
            .store
            .pairs
            .values()
            .any(|&pair| !self.store.bases[pair].is_state);
        let style = match (is_logical, has_pairs) {
            (true, _) => Style::Logic,
            (false, true) => Style::Pairs,
            (false, false) => Style::Mixed,
        };
        let words = std::mem::take(&mut self.store.words);
        let circuits = std::mem::take(&mut self.store.circuits);
        let lines = words.iter().map(|word| &word.line).chain(&circuits);
        let mut cases = |line: &Vec<Term>| Vec::from_iter(line.iter().map(|term| self.cases(term)));
        let lines = Vec::from_iter(lines.map(&mut cases));
        let mut numbered = self.draft.number(&mut self.store.budget)?;
        for (number, line) in lines.into_iter().enumerate() {
            let line = Vec::from_iter(line.iter().map(|cases| numbered.cases(cases)));
            if let Some(word) = words.get(number) {
                numbered.builder.constraint(word.rule(line));
                continue;
            }
            let edges = (0..).zip(line).flat_map(|(from, cases)| {
                cases
                    .into_iter()
                    .map(move |(option, to)| (option, [from, to]))
            });
            numbered.builder.constraint(SingleLoop::new(edges));
        }
        self.hints.attach(&mut numbered, style);
        Ok(numbered)
    }
}

impl Numbered {
    /// Those of some options that can be taken, with what each comes with.
    pub fn cases(&self, cases: &[(Choice, i128)]) -> Vec<(OptionId, i128)> {
        let case = |&(option, value): &(Choice, i128)| Some((self.options[option]?, value));
        cases.iter().filter_map(case).collect()
    }
}

/// Gives every base either its values, or digits, or both.
fn spell_wide_bases(store: &mut Store) -> Outcome<Vec<Option<Term>>> {
    let mut uses = vec![0; store.bases.len()];
    for (atom, _) in store.linears.iter().flat_map(|linear| &linear.0.atoms) {
        uses[atom.base] += i128::from(atom.view == View::Itself);
    }
    let mut all = Vec::new();
    for (base, uses) in uses.into_iter().enumerate() {
        let ((least, most), size) = (store.bases[base].bounds, store.bases[base].size);
        let is_wide = size > SPELLED.1 || size > SPELLED.0 && size * uses > SPELLED.2;
        if !is_wide || uses == 0 && !store.bases[base].values.is_empty() {
            store.list(base)?;
            all.push(None);
            continue;
        }
        let mut digits = Term::number(least);
        for place in (0..=(most - least).ilog2()).rev() {
            let digit = Term::of(store.listing(vec![0, 1])?, View::Itself);
            digits = digits.and(1 << place, &digit);
        }
        all.push(Some(digits));
    }
    all.resize(store.bases.len(), None);
    Ok(all)
}
