//! A line in the order of a sweep, as a decision diagram with a layer for each turn. A state is the
//! number of a node.
//!
//! It is built forward. The positions at either end that are wholly decided are summed up by a set
//! of the automaton's states each, and the entries taken between them are listed. Then it is reduced
//! from the last layer back, so that no node is a dead end and no two have the same future.

use std::hash::BuildHasher;

use foldhash::HashMap;
use quadrille_base::{Fate, Lists, Machine, OptionId, Sort};

use super::line::Line;

/// The most edges for each entry, and for any line: wider lines that are swept, against the set-up.
const MOST_EDGES: (usize, usize) = (256, 1 << 14);
const DEAD: u32 = u32::MAX;

#[derive(Debug, Default)]
struct Layers {
    bits: u32,
    steps: Vec<u32>,
    /// Per turn: its options.
    options: Lists<u32>,
    /// Per turn, node and option, with none as the last: the next node.
    edges: Vec<Vec<u32>>,
}

pub(super) fn machine(
    line: &Line,
    options: &[OptionId],
    fates: &[Fate],
) -> Option<Box<dyn Machine>> {
    let fate = |entry: usize| fates[options[entry].index()];
    let mut live = Vec::from_iter((0..options.len()).filter_map(|entry| match fate(entry) {
        Fate::At(step) => Some((step, options[entry].index() as u32, entry)),
        _ => None,
    }));
    live.arrange();
    let mut states = Vec::from_iter((0..options.len()).map(|it| Some(fate(it) == Fate::Taken)));
    let is_done = |position, now| {
        let is_later = |entry| matches!(fate(entry), Fate::At(step) if step > now);
        !line.symbols.span(position).any(is_later)
    };
    let mut layers = Layers::default();
    let mut room = MOST_EDGES.0 * options.len() + MOST_EDGES.1;
    // A node is its two sets, and then its entries.
    let sets = 2 * line.automaton.width;
    let mut nodes = vec![Vec::from_iter(line.ends())];
    let mut between = 0..line.symbols.len();
    for turn in live.chunk_by(|one, other| one.0 == other.0) {
        let step = turn[0].0;
        let old = between.clone();
        between.start = old
            .clone()
            .find(|&it| !is_done(it, step))
            .unwrap_or(old.end);
        between.end = between
            .clone()
            .rfind(|&it| !is_done(it, step))
            .map_or(between.start, |it| it + 1);
        let kept = match between.is_empty() {
            true => 0..0,
            false => line.symbols.span(between.start).start..line.symbols.span(between.end - 1).end,
        };
        let choices = Vec::from_iter(turn.chunk_by(|one, other| one.1 == other.1));
        layers.steps.push(step);
        layers.options.push(choices.iter().map(|it| it[0].1));
        room = room.checked_sub(nodes.len() * (choices.len() + 1))?;
        let (mut numbers, mut next, mut edges) = (HashMap::default(), Vec::new(), Vec::new());
        for node in &nodes {
            for choice in choices.iter().copied().chain([&[][..]]) {
                let mut child = node.clone();
                child.extend(choice.iter().map(|it| it.2 as u64));
                let mut taken = child.split_off(sets);
                taken
                    .iter()
                    .for_each(|&it| states[it as usize] = Some(true));
                line.pass(
                    &states,
                    old.start..between.start,
                    between.end..old.end,
                    &mut child,
                );
                taken
                    .iter()
                    .for_each(|&it| states[it as usize] = Some(false));
                let is_alive = child
                    .chunks(sets / 2)
                    .all(|set| set.iter().any(|&word| word != 0));
                taken.retain(|&entry| kept.contains(&(entry as usize)));
                child.extend(taken);
                edges.push(match is_alive {
                    true => *numbers.entry(child).or_insert_with_key(|child| {
                        next.push(child.clone());
                        next.len() as u32 - 1
                    }),
                    false => DEAD,
                });
            }
        }
        layers.edges.push(edges);
        nodes = next;
    }
    let accepts = |node: &Vec<u64>| (0..sets / 2).any(|at| node[at] & node[sets / 2 + at] != 0);
    layers.reduce(
        nodes
            .iter()
            .map(|it| if accepts(it) { 0 } else { DEAD })
            .collect(),
    );
    Some(Box::new(layers))
}

impl Layers {
    /// `numbers` has what becomes of each node after the last turn.
    fn reduce(&mut self, mut numbers: Vec<u32>) {
        for (turn, edges) in self.edges.iter_mut().enumerate().rev() {
            for edge in edges.iter_mut().filter(|edge| **edge != DEAD) {
                *edge = numbers[*edge as usize];
            }
            let (mut known, mut kept) = (HashMap::default(), Vec::new());
            numbers.clear();
            for node in edges.chunks(self.options[turn].len() + 1) {
                let next = known.len() as u32;
                let is_dead = turn > 0 && node.iter().all(|&edge| edge == DEAD);
                let number = if is_dead {
                    DEAD
                } else {
                    *known.entry(node).or_insert(next)
                };
                if number == next {
                    kept.extend(node);
                }
                numbers.push(number);
            }
            self.bits = self
                .bits
                .max(known.len().next_power_of_two().ilog2().max(1));
            *edges = kept;
        }
    }
}

impl Machine for Layers {
    fn bits(&self) -> u32 {
        self.bits
    }

    fn steps(&self) -> &[u32] {
        &self.steps
    }

    fn advance(&self, turn: usize, state: u128, taken: Option<u32>) -> Option<u128> {
        let options = &self.options[turn];
        let choice = options.iter().position(|&it| Some(it) == taken);
        let edge = state as usize * (options.len() + 1) + choice.unwrap_or(options.len());
        let next = *self.edges[turn].get(edge)?;
        (next != DEAD).then_some(next.into())
    }

    fn is_forced(&self, _: usize) -> bool {
        false
    }

    fn checksum(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one((&self.edges, &self.options.elements))
    }
}
