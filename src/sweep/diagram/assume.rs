//! Counting under assumptions, by one pass up a diagram.
//!
//! A solution holds an option at most once. So those that hold all the required options are those
//! that hold the most of them, if that is all. Each node keeps its most, and how many solutions
//! reach it.

use quadrille_base::{Budget, Choice, Count, StopReason, limbs};

use super::{Diagram, Edge, Lists, NodeId};

impl Diagram {
    /// The solutions of each root that agree with `choices`, of which none is repeated.
    pub(super) fn counts_under(
        &self,
        roots: &[NodeId],
        choices: &[Choice],
        budget: &mut Budget,
    ) -> Result<Vec<Count>, StopReason> {
        // Per option: how many required options it is, or nothing if it is forbidden.
        let mut worth = vec![Some(0u32); self.option_count];
        for choice in choices {
            let worth = &mut worth[choice.option() as usize];
            *worth = worth.filter(|_| !choice.is_skip()).map(|_| 1);
        }
        let mut most = Vec::with_capacity(self.node_count());
        let mut counts = Lists::default();
        let mut sum = Vec::new();
        for node in 0..self.node_count() {
            let edges = &self.edges[node];
            let held = |edge: &Edge| -> Option<u32> {
                let own = self
                    .options(edge.label)
                    .iter()
                    .map(|&option| worth[option as usize]);
                own.chain([most[edge.child.index()]]).sum()
            };
            let count = |edge: &Edge| &counts[edge.child.index()];
            sum.clear();
            let best = if self.is_product[node] {
                sum = limbs::of_count(&limbs::product(
                    &mut edges.iter().map(|edge| limbs::to_count(count(edge))),
                ));
                edges.iter().map(held).sum()
            } else {
                let best = edges.iter().filter_map(held).max();
                let reaching = edges
                    .iter()
                    .filter(|edge| best.is_some() && held(edge) == best);
                reaching.for_each(|edge| limbs::add(&mut sum, count(edge)));
                best
            };
            most.push(best);
            counts.push(sum.iter().copied());
            budget.note(edges.len() * (sum.len() + 4), counts.bytes())?;
        }
        let required = choices.iter().filter(|choice| !choice.is_skip()).count() as u32;
        let count = |root: &NodeId| match most[root.index()] {
            Some(most) if most == required => limbs::to_count(&counts[root.index()]),
            _ => Count::ZERO,
        };
        Ok(roots.iter().map(count).collect())
    }
}
