//! The constraints on many terms, stated in the store's few kinds.

use std::collections::{BTreeMap, BTreeSet};
use std::slice::from_ref;

use super::logic::{COMPARED, FAR};
use super::store::{Halt, Outcome, Store, Word};
use super::term::{Atom, Term, View};

/// A load is summed at each moment if the tasks' windows have at most so many in all, and so many more
/// for each pair of tasks: propagation, against size.
const MOST_MOMENTS: (i128, i128) = (100, 8);
/// The most values of a term of an all-different for each to be an item.
const MOST_SHARED: i128 = 1 << 13;

impl Store {
    fn all_listed(&mut self, terms: &[Term]) -> Outcome<Vec<Term>> {
        terms.iter().map(|term| self.listed(term)).collect()
    }

    pub fn require_different(&mut self, terms: &[Term]) -> Outcome {
        let is_narrow = |term: &Term| {
            let (least, most) = self.known_bounds(term);
            most - least < MOST_SHARED || term.base().is_some() && self.widest(term) <= MOST_SHARED
        };
        if terms.iter().all(is_narrow) {
            let terms = self.all_listed(terms)?;
            self.differents.push(terms);
            return Ok(());
        }
        for (place, one) in terms.iter().enumerate() {
            for other in &terms[..place] {
                self.confine(&one.minus(other), &[(-FAR, -1), (1, FAR)])?;
            }
        }
        Ok(())
    }

    pub fn are_different(&mut self, terms: &[Term]) -> Outcome<Term> {
        let mut conditions = Vec::new();
        for (place, one) in terms.iter().enumerate() {
            self.grow(place)?;
            for other in &terms[..place] {
                conditions.push(self.equal(one, other)?.not());
            }
        }
        self.all(conditions)
    }

    /// The conditions that each term has its value in a row.
    pub fn matches(&mut self, terms: &[Term], row: &[i64]) -> Outcome<Vec<Term>> {
        let cells = terms.iter().zip(row);
        cells
            .map(|(term, &value)| self.is(term, value.into()))
            .collect()
    }

    pub fn require_row(&mut self, terms: &[Term], mut rows: Vec<Vec<i128>>) -> Outcome {
        let mut terms = self.all_listed(terms)?;
        for (place, term) in terms.iter_mut().enumerate() {
            let values = self.values(term);
            rows.retain(|row| values.binary_search(&row[place]).is_ok());
            if term.atoms.len() > 1 {
                *term = self.apply(from_ref(term), &|it| Some(it[0]))?;
            }
        }
        rows.sort_unstable();
        rows.dedup();
        // A term that stands twice must have one value.
        let mut firsts = BTreeMap::new();
        let cell = |row: &[i128], at: usize| (row[at] - terms[at].constant) / terms[at].atoms[0].1;
        for (place, term) in terms.iter().enumerate() {
            if let Some(&(atom, _)) = term.atoms.first() {
                let first = *firsts.entry(atom).or_insert(place);
                rows.retain(|row| cell(row, place) == cell(row, first));
            }
        }
        if rows.is_empty() {
            return Err(Halt::Impossible);
        }
        let mut columns = Vec::new();
        for (atom, place) in firsts {
            let column = Vec::from_iter(rows.iter().map(|row| cell(row, place)));
            let used = BTreeSet::from_iter(&column);
            self.restrict(&Term::of(atom.base, atom.view), &|it| used.contains(&it))?;
            columns.push((atom, column));
        }
        if columns.len() > 1 && !self.forbid_others(&columns)? {
            self.rows(columns, rows.len())?;
        }
        Ok(())
    }

    /// States a table by the rows that it lacks, if those are few, and says whether they were.
    fn forbid_others(&mut self, columns: &[(Atom, Vec<i128>)]) -> Outcome<bool> {
        let terms = Vec::from_iter(columns.iter().map(|it| Term::of(it.0.base, it.0.view)));
        let domains = Vec::from_iter(terms.iter().map(|it| self.values(it)));
        let all = domains.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let count = columns[0].1.len();
        if all / 2 >= count || columns.iter().any(|it| self.bases[it.0.base].is_state) {
            return Ok(false);
        }
        let mut is_allowed = vec![false; all];
        for row in 0..count {
            let number =
                columns
                    .iter()
                    .zip(&domains)
                    .rev()
                    .try_fold(0, |number, (column, values)| {
                        Some(number * values.len() + values.binary_search(&column.1[row]).ok()?)
                    });
            number.into_iter().for_each(|it| is_allowed[it] = true);
        }
        for mut number in (0..all).filter(|&it| !is_allowed[it]) {
            let mut differences = Vec::new();
            for (term, values) in terms.iter().zip(&domains) {
                differences.push(self.is(term, values[number % values.len()])?.not());
                number /= values.len();
            }
            self.clause(differences)?;
        }
        Ok(true)
    }

    /// Values that every state treats alike become one symbol.
    pub fn require_word(
        &mut self,
        terms: &[Term],
        transitions: &[(usize, i64, usize)],
        accepting: &[usize],
    ) -> Outcome {
        let mut effects = BTreeMap::<i128, Vec<_>>::new();
        for &(from, value, to) in transitions {
            effects.entry(value.into()).or_default().push((from, to));
        }
        let mut classes = BTreeMap::new();
        let mut symbols = BTreeMap::new();
        for (value, effect) in effects {
            let next = classes.len() as i128;
            symbols.insert(value, *classes.entry(effect).or_insert(next));
        }
        let mut word = Word {
            line: Vec::new(),
            transitions: Vec::new(),
            accepting: accepting.to_vec(),
        };
        for (effect, symbol) in classes {
            (word.transitions).extend(effect.into_iter().map(|(from, to)| (from, symbol, to)));
        }
        for term in self.all_listed(terms)? {
            word.line
                .push(self.apply(&[term], &|it| symbols.get(&it[0]).copied())?);
        }
        self.words.push(word);
        Ok(())
    }

    pub fn is_word(
        &mut self,
        terms: &[Term],
        transitions: &[(usize, i64, usize)],
        accepting: &[usize],
    ) -> Outcome<Term> {
        // Per state: the condition that the terms so far lead to it.
        let mut reached = BTreeMap::from([(0, Term::number(1))]);
        for term in terms {
            self.grow(transitions.len())?;
            let mut ways = BTreeMap::<_, Vec<_>>::new();
            for &(from, value, to) in transitions {
                if let Some(is_there) = reached.get(&from) {
                    let step = vec![is_there.clone(), self.is(term, value.into())?];
                    ways.entry(to).or_default().push(self.all(step)?);
                }
            }
            let states = ways.iter().map(|(&to, ways)| Ok((to, self.any(ways)?)));
            reached = states.collect::<Outcome<_>>()?;
        }
        reached.retain(|state, _| accepting.contains(state));
        self.any(&Vec::from_iter(reached.into_values()))
    }

    /// States an automaton as a table for each step, with the states between them.
    pub fn unroll(&mut self, word: &Word) -> Outcome {
        let mut reached = BTreeSet::from([0]);
        let mut layers = Vec::new();
        for term in &word.line {
            self.grow(word.transitions.len())?;
            let symbols = self.values(term);
            let mut steps = word.transitions.clone();
            steps.retain(|it| reached.contains(&it.0) && symbols.binary_search(&it.1).is_ok());
            reached = steps.iter().map(|step| step.2).collect();
            layers.push(steps);
        }
        reached.retain(|state| word.accepting.contains(state));
        let mut after = self.state(&reached)?;
        for (term, mut steps) in word.line.iter().zip(layers).rev() {
            steps.retain(|step| reached.contains(&step.2));
            reached = steps.iter().map(|step| step.0).collect();
            let before = self.state(&reached)?;
            let rows = steps
                .iter()
                .map(|it| vec![it.0 as i128, it.1, it.2 as i128]);
            self.require_row(&[before.clone(), term.clone(), after], rows.collect())?;
            after = before;
        }
        Ok(())
    }

    fn state(&mut self, states: &BTreeSet<usize>) -> Outcome<Term> {
        let base = self.listing(states.iter().map(|&state| state as i128).collect())?;
        self.bases[base].is_state = true;
        Ok(Term::of(base, View::Itself))
    }

    pub fn require_circuit(&mut self, terms: &[Term]) -> Outcome {
        let count = terms.len() as i128;
        for term in terms {
            self.confine(term, &[(0, count - 1)])?;
        }
        let terms = self.all_listed(terms)?;
        for (own, term) in (0..).zip(&terms) {
            self.restrict(term, &|next| {
                (0..count).contains(&next) && (next != own || count == 1)
            })?;
        }
        self.differents.push(terms.clone());
        // Three points that each lead to another can only make one round.
        self.circuits.extend((count > 3).then_some(terms));
        Ok(())
    }

    /// The walk from the first position comes back to it only after all the others.
    pub fn is_circuit(&mut self, terms: &[Term]) -> Outcome<Term> {
        let mut conditions = Vec::new();
        let mut successors = Vec::new();
        for term in terms {
            let is_position = self.within(term, &[(0, terms.len() as i128 - 1)])?;
            successors.push(self.product(&is_position, term)?);
            conditions.push(is_position);
        }
        let mut here = Term::number(0);
        for steps in 1..=terms.len() {
            here = self.element(&here, &successors, None)?;
            let is_back = self.is(&here, 0)?;
            conditions.push(if steps < terms.len() {
                is_back.not()
            } else {
                is_back
            });
        }
        self.all(conditions)
    }

    pub fn lex(&mut self, terms: &[Term], is_strict: bool) -> Outcome<Term> {
        let (ones, others) = terms.split_at(terms.len() / 2);
        let mut holds = Term::number((!is_strict).into());
        for (one, other) in ones.iter().zip(others).rev() {
            holds = self.at_most_zero(&one.minus(other).and(1, &holds.not()))?;
        }
        Ok(holds)
    }

    pub fn require_cumulative(&mut self, capacity: &Term, tasks: &[Term]) -> Outcome {
        self.confine(capacity, &[(0, FAR)])?;
        let mut tasks = tasks.as_chunks::<3>().0.to_vec();
        for [_, duration, demand] in &tasks {
            self.confine(duration, &[(0, FAR)])?;
            self.confine(demand, &[(0, FAR)])?;
        }
        tasks.retain(|task| task[1..].iter().all(|it| self.bounds(it).1 > 0));
        self.grow(tasks.len().saturating_pow(2))?;
        let window = |[start, duration, _]: &[Term; 3]| {
            let (earliest, latest) = self.known_bounds(start);
            earliest..latest + self.bounds(duration).1
        };
        let windows = Vec::from_iter(tasks.iter().map(window));
        let moments: i128 = windows.iter().map(|it| it.end - it.start).sum();
        // Those of a task that has any.
        let demands = Vec::from_iter(tasks.iter().map(|task| self.bounds(&task[2]).0.max(1)));
        let mut least = demands.clone();
        least.sort_unstable();
        let most = self.bounds(capacity).1;
        let is_exclusive = least.iter().take(2).sum::<i128>() > most;
        let is_narrow = tasks.iter().all(|task| self.widest(&task[0]) <= COMPARED);
        if moments <= MOST_MOMENTS.0 + MOST_MOMENTS.1 * (tasks.len() as i128).pow(2)
            && (is_narrow || !is_exclusive)
        {
            let moments = BTreeSet::from_iter(windows.into_iter().flatten());
            return (moments.into_iter())
                .try_for_each(|at| self.limit_load(&Term::number(at), capacity, &tasks));
        }
        for (place, one) in tasks.iter().enumerate() {
            let ways = vec![
                self.at_most_zero(&one[1])?,
                self.at_most(&one[2], capacity)?,
            ];
            self.clause(ways)?;
            for other in (0..place).filter(|&it| demands[it] + demands[place] > most) {
                self.keep_apart(one, &tasks[other])?;
            }
        }
        // The load rises only where a task starts.
        let mut checked = tasks.iter().filter(|_| !is_exclusive);
        checked.try_for_each(|task| self.limit_load(&task[0], capacity, &tasks))
    }

    fn keep_apart(&mut self, one: &[Term; 3], other: &[Term; 3]) -> Outcome {
        let overlaps =
            [(one, other), (other, one)].map(|(it, later)| it[0].and(1, &it[1]).minus(&later[0]));
        let amounts = one[1..].iter().chain(&other[1..]);
        if amounts.clone().all(|it| self.bounds(it).0 > 0) {
            return self.require_either(&overlaps[0], &overlaps[1]);
        }
        let ways = amounts.chain(&overlaps).map(|it| self.at_most_zero(it));
        let ways = ways.collect::<Outcome<_>>()?;
        self.clause(ways)
    }

    pub fn is_cumulative(&mut self, capacity: &Term, tasks: &[Term]) -> Outcome<Term> {
        let tasks = tasks.as_chunks::<3>().0;
        let mut conditions = vec![self.at_most_zero(&capacity.times(-1))?];
        for [start, duration, demand] in tasks {
            let excess = self.load(start, tasks)?.minus(capacity);
            for term in [duration.times(-1), demand.times(-1), excess] {
                conditions.push(self.at_most_zero(&term)?);
            }
        }
        self.all(conditions)
    }

    fn limit_load(&mut self, moment: &Term, capacity: &Term, tasks: &[[Term; 3]]) -> Outcome {
        let load = self.load(moment, tasks)?;
        self.require_at_most_zero(&load.minus(capacity))
    }

    fn load(&mut self, moment: &Term, tasks: &[[Term; 3]]) -> Outcome<Term> {
        let mut loads = Vec::new();
        for [start, duration, demand] in tasks {
            let has_begun = self.at_most(start, moment)?;
            let is_over = self.at_most(&start.and(1, duration), moment)?;
            let is_under_way = self.all(vec![has_begun, is_over.not()])?;
            loads.push(self.product(&is_under_way, demand)?);
        }
        Ok(Term::sum(&loads))
    }
}
