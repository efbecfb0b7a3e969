//! Exactly uniform draws: a random number below a node's count picks one way down from it.

use quadrille_base::limbs;

use super::{Diagram, NodeId};

impl Diagram {
    /// Appends the options of one solution of a node.
    pub fn draw(&self, node: NodeId, random: &mut fastrand::Rng, options: &mut Vec<u32>) {
        let mut pending = vec![node];
        while let Some(mut node) = pending.pop() {
            let mut rank = None;
            while !self.is_product[node.index()] {
                let rank = rank
                    .get_or_insert_with(|| limbs::random_below(random, &self.counts[node.index()]));
                let mut edges = self.edges[node.index()].iter();
                let edge =
                    edges.find(|edge| !limbs::try_subtract(rank, &self.counts[edge.child.index()]));
                let edge = edge.expect("the edges' counts add up to the node's");
                options.extend(self.options(edge.label));
                node = edge.child;
            }
            // The factors of a product are independent, so each gets a number of its own.
            for edge in &self.edges[node.index()] {
                options.extend(self.options(edge.label));
                pending.push(edge.child);
            }
        }
    }
}
