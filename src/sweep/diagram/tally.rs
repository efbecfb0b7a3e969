//! How many solutions hold each option, from one pass down a diagram.
//!
//! A node's *outer* count is the number of ways to complete one of its solutions to one of the
//! root's. The solutions through an edge are its parent's outer count times its child's own count.

use quadrille_base::{Budget, Count, StopReason, limbs};

use super::{Diagram, NodeId};

/// Buffers for one pass after another. Each leaves them empty.
#[derive(Debug)]
pub(super) struct Tallier<'a> {
    diagram: &'a Diagram,
    /// Per node: where its outer count is in `numbers`, from 1, while it has one.
    places: Vec<u32>,
    numbers: Vec<Vec<u64>>,
    unused: Vec<u32>,
    /// Per option.
    tallies: Vec<Vec<u64>>,
    /// The limbs of `numbers` and `tallies`.
    limbs: usize,
}

impl<'a> Tallier<'a> {
    pub fn new(diagram: &'a Diagram) -> Tallier<'a> {
        Tallier {
            diagram,
            places: vec![0; diagram.node_count()],
            numbers: Vec::new(),
            unused: Vec::new(),
            tallies: vec![Vec::new(); diagram.option_count],
            limbs: 0,
        }
    }

    /// The options that occur under `root`, each with its number of solutions.
    pub fn tally(
        &mut self,
        root: NodeId,
        budget: &mut Budget,
    ) -> Result<Vec<(u32, Count)>, StopReason> {
        let diagram = self.diagram;
        let mut outer = Vec::new();
        self.add_outer(root, &[1]);
        for node in (0..=root.index()).rev() {
            let Some(place) = std::mem::take(&mut self.places[node]).checked_sub(1) else {
                continue;
            };
            outer.clear();
            outer.append(&mut self.numbers[place as usize]);
            self.limbs -= outer.len();
            self.unused.push(place);
            for edge in &diagram.edges[node] {
                let mut inner = &diagram.counts[edge.child.index()];
                if diagram.is_product[node] {
                    let whole = &diagram.counts[node];
                    let others = limbs::to_big(whole) / limbs::to_big(inner);
                    self.add_outer(
                        edge.child,
                        &(others * limbs::to_big(&outer)).to_u64_digits(),
                    );
                    inner = whole;
                } else {
                    self.add_outer(edge.child, &outer);
                }
                for &option in diagram.options(edge.label) {
                    let tally = &mut self.tallies[option as usize];
                    self.limbs -= tally.len();
                    limbs::add_product(tally, &outer, inner);
                    self.limbs += tally.len();
                }
                budget.note(
                    outer.len() * inner.len(),
                    16 * self.limbs + 48 * self.numbers.len(),
                )?;
            }
            if self.unused.len() == self.numbers.len() {
                break;
            }
        }
        self.limbs = 0;
        let occurring = (0..)
            .zip(&mut self.tallies)
            .filter(|(_, tally)| !tally.is_empty());
        Ok(occurring
            .map(|(option, tally)| (option, limbs::to_count(&std::mem::take(tally))))
            .collect())
    }

    #[inline]
    fn add_outer(&mut self, node: NodeId, term: &[u64]) {
        if node == NodeId::UNIT {
            return;
        }
        let place = &mut self.places[node.index()];
        if *place == 0 {
            *place = 1 + self.unused.pop().unwrap_or(self.numbers.len() as u32);
            self.numbers
                .resize_with(self.numbers.len().max(*place as usize), Vec::new);
        }
        let number = &mut self.numbers[*place as usize - 1];
        self.limbs -= number.len();
        limbs::add(number, term);
        self.limbs += number.len();
    }
}
