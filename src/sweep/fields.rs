//! What a state has to remember of each item, and between which steps.

use foldhash::HashMap;
use quadrille_base::{Bounds, SumBounds};

use super::residue::Residue;
use super::route::Route;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FieldKind {
    /// One bit: whether the item is used. If `must`, it has to be in the end.
    Bit { must: bool },
    /// One bit for any number of items that the same options of one last step hold: whether those
    /// options are ruled out. So a state does not tell which earlier option did it.
    Veto,
    /// A color, as a word with half of its bits set. No such word lies within another, so an option
    /// clashes exactly if the state has a bit that its own word lacks. No color is all ones.
    Color,
    /// The number of uses, by their weights.
    Counter(SumBounds),
    /// The state of a rule, or a part of it.
    Rule,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub kind: FieldKind,
    pub bits: u32,
    /// The last step that holds the item.
    pub last: usize,
}

/// The fields, and per item the one that it has, unless it needs none.
pub(super) fn fields(residue: &Residue, route: &Route) -> (Vec<Field>, Vec<Option<u32>>) {
    let problem = &residue.problem;
    // Per item: its last step, and its number of steps.
    let mut spans = vec![(0, 0); residue.holders.len()];
    let mut step_of = vec![0; problem.option_count()];
    for step in 0..route.len() {
        for &option in route.options(step) {
            step_of[option as usize] = step;
            for item in residue.items(option) {
                let (last, steps) = spans[item];
                spans[item] = (step, steps + u32::from(steps == 0 || last != step));
            }
        }
    }
    let mut fields = Vec::new();
    let mut vetoes = HashMap::default();
    let field_of = |(item, (last, steps)): (usize, (usize, u32))| {
        let (kind, bits) = match (residue.load(item), residue.bounds.get(item)) {
            _ if steps == 0 || residue.ties.items.contains(&item) => return None,
            (Some(load), _) => (FieldKind::Counter(load.limits), load.bits()),
            (_, Some(&Bounds::ONCE)) => (FieldKind::Bit { must: true }, 1),
            // At most one option of a step is taken anyway.
            _ if steps == 1 => return None,
            (_, None) if problem.palette[item] > 0 => {
                (FieldKind::Color, color_bits(problem.palette[item]))
            }
            _ if steps == 2 => (FieldKind::Veto, 1),
            _ => (FieldKind::Bit { must: false }, 1),
        };
        let mut add = || {
            fields.push(Field { kind, bits, last });
            fields.len() as u32 - 1
        };
        if kind != FieldKind::Veto {
            return Some(add());
        }
        let vetoed = residue.holders[item]
            .iter()
            .filter(|&&option| step_of[option as usize] == last);
        Some(*vetoes.entry(Vec::from_iter(vetoed)).or_insert_with(add))
    };
    let of_items = spans.into_iter().enumerate().map(field_of).collect();
    (fields, of_items)
}

fn binomial(n: u32, k: u32) -> u64 {
    if k > n {
        0
    } else {
        (0..u64::from(k)).fold(1, |product, index| {
            product * (u64::from(n) - index) / (index + 1)
        })
    }
}

fn color_bits(colors: u32) -> u32 {
    (2..)
        .find(|&bits| binomial(bits, bits / 2) >= u64::from(colors))
        .expect("enough bits hold any palette")
}

/// The word of a color, counted from 1: the subset of that rank.
pub(super) fn color_word(color: u32, bits: u32) -> u64 {
    let mut rank = u64::from(color - 1);
    let mut ones = bits / 2;
    let mut word = 0;
    // The subsets of `ones` members that leave out the present bit and all above it.
    let mut without = binomial(bits - 1, ones);
    for bit in (0..bits).rev() {
        let is_set = rank >= without;
        if is_set {
            word |= 1 << bit;
            rank -= without;
        }
        let factor = if is_set { ones } else { bit - ones };
        without = without * u64::from(factor) / u64::from(bit.max(1));
        ones -= u32::from(is_set);
        if ones == 0 {
            break;
        }
        // Once the bits that are left must all be set, no subset leaves one out.
        without = if ones >= bit { 0 } else { without };
    }
    word
}

#[cfg(test)]
mod tests {
    use super::{color_bits, color_word};

    #[test]
    fn colors_have_different_words_with_equally_many_bits() {
        for colors in [1, 2, 3, 6, 7, 20, 21, 1000] {
            let bits = color_bits(colors);
            let words = Vec::from_iter((1..=colors).map(|color| color_word(color, bits)));
            assert!(words.is_sorted_by(|one, other| one < other), "{words:?}");
            assert!(
                words
                    .iter()
                    .all(|word| word.count_ones() == bits / 2 && word >> bits == 0)
            );
        }
    }
}
