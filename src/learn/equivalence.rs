//! Merging literals that imply each other: the two options of an item, two colors of a cell, or a
//! color and its one option. What is learned of one then holds for all.

use super::formula::Formula;
use super::literal::Literal;

const UNSEEN: u32 = 0;
const DONE: u32 = u32::MAX;

/// The formula with one variable for each class of equivalent literals.
pub(super) fn merge(formula: Formula) -> Formula {
    let leaders = leaders(&formula);
    let mut images: Vec<Literal> = Vec::with_capacity(formula.variables);
    let mut variables = 0;
    for variable in 0..formula.variables {
        let leader = leaders[Literal::positive(variable).index()];
        if leader.variable() == variable {
            images.push(Literal::positive(variables));
            variables += 1;
        } else {
            images.push(images[leader.variable()].signed(leader.is_positive()));
        }
    }
    let is_absurd = leaders.chunks(2).any(|pair| pair[0] == pair[1]);
    let mut merged = formula.renamed(&images, variables);
    if is_absurd {
        merged.clauses.push([]);
    }
    merged
}

/// For each literal, the least of its strong component in the graph of implications, by Tarjan's
/// algorithm.
fn leaders(formula: &Formula) -> Vec<Literal> {
    let excluded = formula.excluded_by_pairs();
    let mut leaders = vec![Literal::default(); excluded.len()];
    // The lowest height in `open` that a literal is known to reach, counting from 1.
    let mut lows = vec![UNSEEN; excluded.len()];
    let mut open = Vec::new();
    let mut path = Vec::new();
    for root in (0..excluded.len() as u32).map(Literal) {
        let mut entering = Some(root).filter(|root| lows[root.index()] == UNSEEN);
        loop {
            if let Some(literal) = entering.take() {
                open.push(literal);
                lows[literal.index()] = open.len() as u32;
                path.push((literal, open.len(), excluded.span(literal.index())));
            }
            let Some((literal, height, edges)) = path.last_mut() else {
                break;
            };
            if edges.start < edges.end {
                let next = !excluded.elements[edges.start];
                if lows[next.index()] == UNSEEN {
                    entering = Some(next);
                } else {
                    lows[literal.index()] = lows[literal.index()].min(lows[next.index()]);
                    edges.start += 1;
                }
                continue;
            }
            if lows[literal.index()] as usize == *height {
                let leader = open[*height - 1..].iter().fold(*literal, |a, &b| a.min(b));
                for member in open.drain(*height - 1..) {
                    leaders[member.index()] = leader;
                    lows[member.index()] = DONE;
                }
            }
            path.pop();
        }
    }
    leaders
}
