//! Propagation along a line: the states that the start reaches, and those that reach the end.

use std::ops::Range;

use quadrille_base::{Lists, Propagate, pack_states};

use super::automaton::{Automaton, Steps, and, meet, or};

/// The number of the symbol that a position spells if none of its options is taken.
const BLANK: usize = 0;

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub automaton: Automaton,
    /// Per position and option: the number of its symbol.
    pub symbols: Lists<u8>,
}

macro_rules! at_width {
    ($line:ident.$method:ident$arguments:tt) => {
        match $line.automaton.width {
            1 => $line.$method::<1>$arguments,
            2 => $line.$method::<2>$arguments,
            4 => $line.$method::<4>$arguments,
            16 => $line.$method::<16>$arguments,
            _ => $line.$method::<64>$arguments,
        }
    };
}

impl Propagate for Line {
    fn work(&self) -> u64 {
        let steps = self.symbols.len() * (12 + 6 * self.automaton.step_size());
        (100 + steps + 8 * self.symbols.elements.len()) as u64
    }

    fn propagate(
        &self,
        states: &[Option<bool>],
        decided: &mut Vec<(u32, bool)>,
        scratch: &mut Vec<u64>,
    ) -> bool {
        at_width!(self.narrow(states, decided, scratch))
    }

    fn relax(&self, states: &mut [Option<bool>], is_given: &[bool], scratch: &mut Vec<u64>) {
        at_width!(self.widen(states, is_given, scratch));
    }

    /// The sets on either side of the stretch that has the open entries, and that stretch itself.
    fn residue(&self, states: &[Option<bool>], words: &mut Vec<u64>) {
        let is_open = |&position: &usize| states[self.symbols.span(position)].contains(&None);
        let positions = 0..self.symbols.len();
        let first = positions.clone().find(is_open).expect("some are open");
        let last = positions.clone().rfind(is_open).expect("some are open");
        let start = words.len();
        words.extend(self.ends());
        self.pass(
            states,
            0..first,
            last + 1..positions.end,
            &mut words[start..],
        );
        words.push((first as u64) << 32 | last as u64);
        pack_states(
            &states[self.symbols.span(first).start..self.symbols.span(last).end],
            words,
        );
    }
}

impl Line {
    /// Two sets: the start, and the states that accept.
    pub fn ends(&self) -> impl Iterator<Item = u64> {
        let start = (0..self.automaton.width).map(|word| u64::from(word == 0));
        start.chain(self.automaton.accepting().iter().copied())
    }

    /// Takes the first of two sets forward through some positions, and the other back through some.
    pub fn pass(
        &self,
        states: &[Option<bool>],
        forward: Range<usize>,
        back: Range<usize>,
        sets: &mut [u64],
    ) {
        at_width!(self.pass_at(states, forward, back, sets));
    }

    fn pass_at<const W: usize>(
        &self,
        states: &[Option<bool>],
        forward: Range<usize>,
        back: Range<usize>,
        sets: &mut [u64],
    ) {
        let steps = self.automaton.steps::<W>();
        let sets = sets.as_chunks_mut().0;
        let allowed = |position| self.allowed(&steps, states, self.symbols.span(position));
        for position in forward {
            sets[0] = and(steps.after(sets[0]), allowed(position));
        }
        for position in back.rev() {
            sets[1] = steps.before(and(sets[1], allowed(position)), [u64::MAX; W]);
        }
    }

    /// A set for each position.
    #[inline(always)]
    fn sets<'a, const W: usize>(&self, scratch: &'a mut Vec<u64>) -> &'a mut [[u64; W]] {
        let words = W * self.symbols.len();
        scratch.resize(scratch.len().max(words), 0);
        scratch[..words].as_chunks_mut().0
    }

    /// The states that can be entered at the position with these entries.
    #[inline(always)]
    fn allowed<const W: usize>(
        &self,
        steps: &Steps<'_, W>,
        states: &[Option<bool>],
        entries: Range<usize>,
    ) -> [u64; W] {
        let entered = |entry: usize| steps.entered[usize::from(self.symbols.elements[entry])];
        if entries.len() == 1 {
            // No branch depends on the state, which nothing could predict.
            let unless =
                |state| [u64::from(states[entries.start] == Some(state)).wrapping_sub(1); W];
            let ink = and(entered(entries.start), unless(false));
            return or(ink, and(steps.entered[BLANK], unless(true)));
        }
        let mut open = steps.entered[BLANK];
        let mut taken = None;
        for entry in entries {
            match states[entry] {
                None => open = or(open, entered(entry)),
                Some(true) if taken.is_some() => return [0; W],
                Some(true) => taken = Some(entered(entry)),
                Some(false) => {}
            }
        }
        taken.unwrap_or(open)
    }

    fn narrow<const W: usize>(
        &self,
        states: &[Option<bool>],
        decided: &mut Vec<(u32, bool)>,
        scratch: &mut Vec<u64>,
    ) -> bool {
        let steps = self.automaton.steps::<W>();
        let reached = self.sets::<W>(scratch);
        let mut set = steps.start();
        for (position, before) in reached.iter_mut().enumerate() {
            *before = set;
            let allowed = self.allowed(&steps, states, self.symbols.span(position));
            set = and(steps.after(set), allowed);
        }
        if !meet(set, steps.accepting) {
            return false;
        }
        set = and(set, steps.accepting);
        for (position, &before) in reached.iter().enumerate().rev() {
            let entries = self.symbols.span(position);
            let can_spell = |symbol: usize| meet(set, steps.entered[symbol]);
            let fits = |entry: usize| can_spell(self.symbols.elements[entry].into());
            if entries.len() == 1 {
                let is_inked = fits(entries.start);
                if states[entries.start].is_none() & (is_inked != can_spell(BLANK)) {
                    decided.push((entries.start as u32, is_inked));
                }
            } else {
                let is_filled = states[entries.clone()].contains(&Some(true));
                let mut fitting = (0, 0);
                for entry in entries.filter(|&entry| states[entry].is_none()) {
                    match !is_filled && fits(entry) {
                        true => fitting = (fitting.0 + 1, entry),
                        false => decided.push((entry as u32, false)),
                    }
                }
                if fitting.0 == 1 && !can_spell(BLANK) {
                    decided.push((fitting.1 as u32, true));
                }
            }
            set = steps.before(set, before);
        }
        true
    }

    /// Goes along the line, and opens each entry unless that would let the states reached so far
    /// go on to the end. So no skipped entry that is left can be spared.
    fn widen<const W: usize>(
        &self,
        states: &mut [Option<bool>],
        is_given: &[bool],
        scratch: &mut Vec<u64>,
    ) {
        let steps = self.automaton.steps::<W>();
        let finishing = self.sets::<W>(scratch);
        let mut set = steps.accepting;
        for (position, after) in finishing.iter_mut().enumerate().rev() {
            *after = set;
            let allowed = self.allowed(&steps, states, self.symbols.span(position));
            set = steps.before(and(set, allowed), [u64::MAX; W]);
        }
        set = steps.start();
        for (position, &after) in finishing.iter().enumerate() {
            let entries = self.symbols.span(position);
            set = steps.after(set);
            let barred = and(set, after);
            let is_filled = entries.len() > 1 && states[entries.clone()].contains(&Some(true));
            for entry in entries.clone() {
                let is_needed = match states[entry] {
                    Some(true) => meet(barred, barred),
                    _ => {
                        !is_filled
                            && meet(
                                barred,
                                steps.entered[usize::from(self.symbols.elements[entry])],
                            )
                    }
                };
                if !(is_needed | is_given[entry]) {
                    states[entry] = None;
                }
            }
            set = and(set, self.allowed(&steps, states, entries));
        }
    }
}
