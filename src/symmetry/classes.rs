//! The options of one item, sorted into classes that have equally many solutions.
//!
//! If a renaming of items, colors and options leaves a sub-problem as it was, keeps an item in
//! place and takes one of its options to another, then it takes the solutions of the one to the
//! other's.

use std::collections::{HashMap, HashSet};

use super::Orbits;
use super::graph::{Graph, Marks, Vertex, variety};
use crate::model::Bounds;
use crate::tuning::SYMMETRY_CANDIDATES;

/// Options are named by their vertices.
#[derive(Debug)]
pub(crate) struct Classes {
    /// The first option and the size of each class.
    pub classes: Vec<(usize, u64)>,
    /// Automorphisms that make just these classes: per option, its image.
    pub generators: Vec<Vec<u32>>,
}

impl Classes {
    /// The classes of some item that occurs once, if they are fewer than the ways of any plain
    /// branch.
    pub fn best(graph: &mut Graph) -> Option<Classes> {
        let marks = graph.first_marks()?;
        let items = graph.option_count..marks.len();
        let ways = |item: usize| match graph.kinds[item] {
            Vertex::Primary(Bounds { lower, .. }) if lower > 0 => {
                Some(graph.neighbors(item).len() + 1 - lower as usize)
            }
            _ => None,
        };
        let plain = items.clone().filter_map(ways).min()?;
        let class_count = |graph: &Graph, marks: &Marks, item| {
            variety(graph.neighbors(item).map(|option| marks[option]))
        };

        // Holding an item in place can only split classes, so these are lower bounds. Alike items
        // need only one try.
        let mut seen = HashSet::new();
        let once = items.filter(|&item| {
            graph.kinds[item] == Vertex::Primary(Bounds::ONCE) && seen.insert(marks[item])
        });
        let mut candidates =
            Vec::from_iter(once.map(|item| (class_count(graph, &marks, item), item)));
        candidates.sort_unstable();
        let mut fewest = plain;
        let mut best = None;
        for (least, item) in candidates.into_iter().take(SYMMETRY_CANDIDATES) {
            if least < fewest {
                let held = graph.single_out(&marks, &[item])?;
                let count = class_count(graph, &held, item);
                if count < fewest {
                    fewest = count;
                    best = Some((item, held));
                }
            }
        }
        let (item, held) = best?;
        Some(Classes::prove(graph, &held, item)).filter(|proven| proven.classes.len() < plain)
    }

    /// Joins the options of an item that have one mark, wherever an automorphism justifies it.
    fn prove(graph: &mut Graph, marks: &Marks, item: usize) -> Classes {
        let options = Vec::from_iter(graph.neighbors(item));
        let mut orbits = Orbits::new(graph.option_count);
        let mut generators = Vec::new();
        let mut firsts = HashMap::new();
        for &option in &options {
            let first = *firsts.entry(marks[option]).or_insert(option);
            if orbits.first(option) != option || first == option || graph.budget <= 0 {
                continue;
            }
            let sides = graph
                .single_out(marks, &[first])
                .zip(graph.single_out(marks, &[option]));
            let found = sides.and_then(|(from, to)| graph.automorphism(from, to));
            if let Some(mapping) = found.filter(|mapping| mapping[item] == item) {
                orbits.join(options.iter().copied(), |option| mapping[option]);
                generators.push(
                    mapping[..graph.option_count]
                        .iter()
                        .map(|&image| image as u32)
                        .collect(),
                );
            }
        }
        Classes {
            classes: orbits.classes(options),
            generators,
        }
    }
}
