//! A route as masks: how each step takes a state to the next ones.
//!
//! A state is `W` words of fields. A field has its bits only from the first step that holds its
//! item to the last, so later items use them again.

use std::hash::BuildHasher;
use std::ops::Range;

use quadrille_base::{Sort, SumBounds, UNCOLORED};

use super::fields::{self, Field, FieldKind};
use super::residue::Residue;
use super::route::{INDEXED_STEP, Route};
use super::rules::Rules;
use crate::diagram::Label;

/// The most words of a state: wider fronts, against one more instance to compile.
pub(super) const WIDEST: usize = 4;

pub(super) type Key<const W: usize> = [u64; W];

#[inline(always)]
fn combine<const W: usize>(
    one: &Key<W>,
    other: &Key<W>,
    operation: impl Fn(u64, u64) -> u64,
) -> Key<W> {
    let mut result = *one;
    for word in 0..W {
        result[word] = operation(one[word], other[word]);
    }
    result
}

#[inline(always)]
pub(super) fn common<const W: usize>(one: &Key<W>, other: &Key<W>) -> Key<W> {
    combine(one, other, |one, other| one & other)
}

#[inline(always)]
fn meet<const W: usize>(one: &Key<W>, other: &Key<W>) -> bool {
    common(one, other).iter().fold(0, |any, word| any | word) != 0
}

/// Where a field is.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct Place {
    pub word: usize,
    pub shift: u32,
    /// Its bits, in place.
    pub mask: u64,
}

/// What taking one option asks of a state, and does to it.
#[derive(Clone, Copy, Debug, Hash)]
struct Transition<const W: usize> {
    clear: Key<W>,
    set: Key<W>,
    add: Key<W>,
    option: u32,
}

#[derive(Clone, Copy, Debug, Hash)]
struct Counter {
    place: Place,
    lower: u64,
    upper: u64,
    /// The most that later steps can add.
    later: u64,
}

impl Counter {
    /// The field has under 64 bits. What is too large for it is cut down to what means the same.
    fn new(place: Place, limits: SumBounds, later: u128) -> Counter {
        const MOST: u128 = 1 << 63;
        let upper = if limits.upper > MOST {
            u64::MAX
        } else {
            limits.upper as u64
        };
        Counter {
            place,
            lower: limits.lower as u64,
            upper,
            later: later.min(MOST) as u64,
        }
    }
}

/// A step that follows another, and the fields that it is given.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Sequel<const W: usize> {
    pub step: u32,
    pub kept: Key<W>,
}

#[derive(Clone, Debug, Hash)]
struct Step<const W: usize> {
    transitions: Range<usize>,
    counters: Range<usize>,
    sequels: Range<usize>,
    /// Any of these bits rules all its options out.
    blocking: Key<W>,
    /// The bits that must be set after it.
    due: Key<W>,
    /// A color that all its options set, and by which they are sorted.
    index: Option<Place>,
}

#[derive(Debug, Default, Hash)]
pub(super) struct Program<const W: usize> {
    steps: Vec<Step<W>>,
    transitions: Vec<Transition<W>>,
    counters: Vec<Counter>,
    sequels: Vec<Sequel<W>>,
    /// The steps that depend on no other. Each begins with the state of all zeros.
    pub roots: Vec<u32>,
    rules: Rules,
}

impl<const W: usize> Program<W> {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Whether no step has two sequels.
    pub fn is_lines(&self) -> bool {
        let follows = |step: usize| {
            self.sequels(step)
                .iter()
                .all(|sequel| sequel.step as usize == step + 1)
        };
        (0..self.len()).all(follows)
    }

    /// Tells whether saved states are this program's.
    pub fn checksum(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one(self)
    }

    #[inline(always)]
    pub fn sequels(&self, step: usize) -> &[Sequel<W>] {
        &self.sequels[self.steps[step].sequels.clone()]
    }

    pub fn option_count(&self, step: usize) -> usize {
        self.steps[step].transitions.len()
    }

    /// Calls `emit` for each way through a step, taking one option or none, with the state after
    /// it. Returns the work.
    #[inline(always)]
    pub fn expand(&self, step: usize, state: Key<W>, mut emit: impl FnMut(Label, Key<W>)) -> usize {
        let (number, step) = (step, &self.steps[step]);
        if let Some(after) = self.settle(number, step, state, None) {
            emit(Label::EMPTY, after);
        }
        let mut transitions = &self.transitions[step.transitions.clone()];
        if let Some(Place { word, mask, .. }) = step
            .index
            .filter(|place| state[place.word] & place.mask != 0)
        {
            let color = state[word] & mask;
            transitions =
                &transitions[transitions.partition_point(|next| next.set[word] & mask < color)..];
            transitions =
                &transitions[..transitions.partition_point(|next| next.set[word] & mask == color)];
        }
        let mut ways = 1;
        for chunk in transitions.chunks(64) {
            // Most options do not fit, and a mask of those that do saves a misprediction at each.
            let mut fitting = chunk.iter().rev().fold(0u64, |fitting, next| {
                fitting << 1 | u64::from(!meet(&state, &next.clear))
            });
            while fitting != 0 {
                let next = &chunk[fitting.trailing_zeros() as usize];
                fitting &= fitting - 1;
                ways += 1;
                if let Some(after) = self.take(number, state, next) {
                    emit(Label::single(next.option), after);
                }
            }
        }
        let turns = self.rules.turns[number].len();
        3 * W * transitions.len() + ways * (50 + 10 * step.counters.len() + 40 * turns)
    }

    /// Takes a state that has been through `step` on, past the steps that leave it no choice. If
    /// `can_take`, that may take options. Returns the last step that it has then been through, and
    /// the state after that.
    #[inline(always)]
    pub fn skip(
        &self,
        mut step: usize,
        mut state: Key<W>,
        can_take: bool,
    ) -> Option<(usize, Key<W>)> {
        while let [sequel] = self.sequels(step) {
            let number = sequel.step as usize;
            let next = &self.steps[number];
            let entering = common(&state, &sequel.kept);
            let is_blocked = meet(&entering, &next.blocking);
            if !is_blocked && !self.rules.forced[number] {
                break;
            }
            state = match self.settle(number, next, entering, None) {
                Some(after) => after,
                None if is_blocked => return None,
                None if can_take => {
                    self.take(number, entering, &self.transitions[next.transitions.start])?
                }
                None => break,
            };
            step = number;
        }
        Some((step, state))
    }

    /// The state after an option that fits it.
    #[inline(always)]
    fn take(&self, step: usize, state: Key<W>, next: &Transition<W>) -> Option<Key<W>> {
        let marked = combine(&state, &next.set, |state, set| state | set);
        let marked = combine(&marked, &next.add, u64::wrapping_add);
        self.settle(step, &self.steps[step], marked, Some(next.option))
    }

    /// Checks the items that a step finishes, and the counters and rules that it touches.
    #[inline(always)]
    fn settle(
        &self,
        number: usize,
        step: &Step<W>,
        mut state: Key<W>,
        taken: Option<u32>,
    ) -> Option<Key<W>> {
        if common(&state, &step.due) != step.due {
            return None;
        }
        for &Counter {
            place,
            lower,
            upper,
            later,
        } in &self.counters[step.counters.clone()]
        {
            let word = &mut state[place.word];
            let uses = (*word & place.mask) >> place.shift;
            if uses > upper || uses + later < lower {
                return None;
            }
            // Once neither bound can be broken, all numbers are alike.
            if uses > lower && uses + later <= upper {
                *word = *word & !place.mask | lower << place.shift;
            }
        }
        if self.rules.is_empty() {
            return Some(state);
        }
        // A copy, so that the state itself can stay in registers.
        let mut copy = state;
        self.rules.advance(number, &mut copy, taken).then_some(copy)
    }
}

impl Program<WIDEST> {
    /// Also gives the number of words that it uses, or nothing if some front does not fit.
    pub fn new(residue: &Residue, route: &Route) -> Option<(Self, usize)> {
        let (fields, of_items) = fields::fields(residue, route);
        let mut children = vec![Vec::new(); route.len()];
        // Per step: the end of its subtree.
        let mut ends = Vec::from_iter(1..=route.len());
        for step in (0..route.len()).rev() {
            if let Some(parent) = route.parents[step].map(|parent| parent as usize) {
                children[parent].push(step);
                ends[parent] = ends[parent].max(ends[step]);
            }
        }
        let mut assembler = Assembler {
            residue,
            places: vec![None; fields.len()],
            later: vec![0; fields.len()],
            fields,
            of_items,
            program: Program {
                rules: Rules::new(residue, route)?,
                ..Program::default()
            },
        };
        if assembler.fields.iter().any(|field| field.bits >= u64::BITS) {
            return None;
        }
        for step in 0..route.len() {
            for (field, weight) in assembler.heaviest(route.options(step)) {
                assembler.later[field] += u128::from(weight);
            }
        }
        // Per step: the fields that it is given.
        let mut fronts = vec![Vec::new(); route.len()];
        for step in 0..route.len() {
            let mut front = std::mem::take(&mut fronts[step]);
            if front.is_empty() {
                assembler.program.roots.push(step as u32);
            }
            let mut assembled = assembler.step(step, route.options(step), &mut front)?;
            for &child in children[step].iter().rev() {
                let is_needed =
                    |&&field: &&usize| (child..ends[child]).contains(&assembler.fields[field].last);
                fronts[child] = front.iter().filter(is_needed).copied().collect();
                if !fronts[child].is_empty() {
                    let kept = assembler.bits_of(&fronts[child]);
                    assembler.program.sequels.push(Sequel {
                        step: child as u32,
                        kept,
                    });
                }
            }
            assembled.sequels.end = assembler.program.sequels.len();
            assembler.program.steps.push(assembled);
        }
        let last_word = assembler
            .places
            .iter()
            .flatten()
            .map(|place| place.word)
            .max();
        Some((assembler.program, last_word.unwrap_or(0) + 1))
    }

    /// The same program on the first `W` words, which must hold every field.
    pub fn narrow<const W: usize>(self) -> Program<W> {
        let cut = |key: Key<WIDEST>| std::array::from_fn(|word| key[word]);
        let steps = self.steps.into_iter().map(|step| Step {
            transitions: step.transitions,
            counters: step.counters,
            sequels: step.sequels,
            blocking: cut(step.blocking),
            due: cut(step.due),
            index: step.index,
        });
        let transitions = self.transitions.into_iter().map(|next| Transition {
            clear: cut(next.clear),
            set: cut(next.set),
            add: cut(next.add),
            option: next.option,
        });
        let sequels = self.sequels.iter().map(|sequel| Sequel {
            step: sequel.step,
            kept: cut(sequel.kept),
        });
        Program {
            steps: steps.collect(),
            transitions: transitions.collect(),
            counters: self.counters,
            sequels: sequels.collect(),
            roots: self.roots,
            rules: self.rules,
        }
    }
}

struct Assembler<'a> {
    residue: &'a Residue,
    fields: Vec<Field>,
    /// Per field: the most that the steps not yet assembled can add to it.
    later: Vec<u128>,
    of_items: Vec<Option<u32>>,
    places: Vec<Option<Place>>,
    program: Program<WIDEST>,
}

impl Assembler<'_> {
    fn place(&self, field: usize) -> Place {
        self.places[field].expect("the field is in the front")
    }

    fn bits_of(&self, front: &[usize]) -> Key<WIDEST> {
        let mut bits = [0; WIDEST];
        front
            .iter()
            .map(|&field| self.place(field))
            .for_each(|place| bits[place.word] |= place.mask);
        bits
    }

    /// The counters that some options add to, each with the most that one of them adds.
    fn heaviest(&self, options: &[u32]) -> Vec<(usize, u64)> {
        let problem = &self.residue.problem;
        let entries = options
            .iter()
            .flat_map(|&option| problem.weighted_primaries(option));
        let fields = entries
            .filter_map(|(item, weight)| Some((self.of_items[item as usize]? as usize, weight)));
        let is_counter =
            |term: &(usize, u64)| matches!(self.fields[term.0].kind, FieldKind::Counter(_));
        let mut terms = Vec::from_iter(fields.filter(is_counter));
        terms.arrange_by_key(|&(field, weight)| (field, std::cmp::Reverse(weight)));
        terms.dedup_by_key(|term| term.0);
        terms
    }

    /// Assembles a step but for its sequels, and adds the fields that it begins to `front`.
    fn step(
        &mut self,
        step: usize,
        options: &[u32],
        front: &mut Vec<usize>,
    ) -> Option<Step<WIDEST>> {
        let items = options
            .iter()
            .flat_map(|&option| self.residue.items(option));
        let mut touched = Vec::from_iter(
            items
                .filter_map(|item| self.of_items[item])
                .map(|field| field as usize),
        );
        touched.arrange();
        let held_by_all = touched
            .chunk_by(usize::eq)
            .filter(|run| run.len() == options.len())
            .map(|run| run[0]);
        let old_colors = held_by_all.filter(|&field| {
            self.fields[field].kind == FieldKind::Color && self.places[field].is_some()
        });
        let index = old_colors
            .max_by_key(|&field| self.fields[field].bits)
            .filter(|_| options.len() >= INDEXED_STEP);
        let index = index.map(|field| self.place(field));
        touched.dedup();

        for (field, weight) in self.heaviest(options) {
            self.later[field] -= u128::from(weight);
        }
        let mut occupied = self.bits_of(front);
        let mut due = [0; WIDEST];
        let first_counter = self.program.counters.len();
        for field in touched {
            if self.places[field].is_none() {
                self.places[field] = Some(allocate(&mut occupied, self.fields[field].bits)?);
                front.push(field);
            }
            let place = self.place(field);
            let Field { kind, last, .. } = self.fields[field];
            match kind {
                FieldKind::Bit { must: true } if last == step => due[place.word] |= place.mask,
                FieldKind::Counter(limits) => {
                    let counter = Counter::new(place, limits, self.later[field]);
                    self.program.counters.push(counter);
                }
                _ => {}
            }
        }

        self.begin_rules(step, &mut occupied, front)?;

        let mut transitions =
            Vec::from_iter(options.iter().map(|&option| self.transition(step, option)));
        if let Some(Place { word, mask, .. }) = index {
            transitions.arrange_by_key(|next| next.set[word] & mask);
        }
        let blocking = transitions
            .iter()
            .fold([u64::MAX; WIDEST], |all, next| common(&all, &next.clear));
        let program = &mut self.program;
        let first_transition = program.transitions.len();
        program.transitions.append(&mut transitions);
        Some(Step {
            transitions: first_transition..program.transitions.len(),
            counters: first_counter..program.counters.len(),
            sequels: program.sequels.len()..program.sequels.len(),
            blocking,
            due,
            index,
        })
    }

    /// Gives fields to the rules that have their first turn.
    fn begin_rules(
        &mut self,
        step: usize,
        occupied: &mut Key<WIDEST>,
        front: &mut Vec<usize>,
    ) -> Option<()> {
        let Rules { carried, turns, .. } = &mut self.program.rules;
        for &(rule, _) in turns[step].iter().filter(|turn| turn.1 == 0) {
            let rule = &mut carried[rule as usize];
            let last = *rule.machine.steps().last()? as usize;
            for (bits, place) in rule.bits().into_iter().zip(&mut rule.places) {
                if bits > 0 {
                    *place = allocate(occupied, bits)?;
                    front.push(self.fields.len());
                    self.places.push(Some(*place));
                    self.fields.push(Field {
                        kind: FieldKind::Rule,
                        bits,
                        last,
                    });
                }
            }
        }
        Some(())
    }

    fn transition(&self, step: usize, option: u32) -> Transition<WIDEST> {
        let problem = &self.residue.problem;
        let mut next = Transition {
            clear: [0; WIDEST],
            set: [0; WIDEST],
            add: [0; WIDEST],
            option,
        };
        for entry in problem.span(option) {
            let Some(field) = self.of_items[problem.items[entry] as usize] else {
                continue;
            };
            let Field {
                kind, bits, last, ..
            } = self.fields[field as usize];
            let Place { word, shift, mask } = self.place(field as usize);
            match (kind, problem.colors[entry]) {
                (FieldKind::Counter(_), _) => next.add[word] += problem.weight(entry) << shift,
                (FieldKind::Veto, _) if last == step => next.clear[word] |= mask,
                (FieldKind::Veto, _) => next.set[word] |= mask,
                (_, UNCOLORED) => {
                    next.clear[word] |= mask;
                    next.set[word] |= mask;
                }
                (_, color) => {
                    let own = fields::color_word(color, bits) << shift;
                    next.clear[word] |= mask & !own;
                    next.set[word] |= own;
                }
            }
        }
        next
    }
}

/// Takes the first free run of so many bits within one word.
fn allocate(occupied: &mut Key<WIDEST>, bits: u32) -> Option<Place> {
    let run = u64::MAX >> (u64::BITS - bits);
    let places = (0..WIDEST).flat_map(|word| {
        (0..=u64::BITS - bits).map(move |shift| Place {
            word,
            shift,
            mask: run << shift,
        })
    });
    let place = places
        .into_iter()
        .find(|place| occupied[place.word] & place.mask == 0)?;
    occupied[place.word] |= place.mask;
    Some(place)
}
