//! A cheapest solution: up with each node's least cost, and down along the edges that have it.

use quadrille_base::{Budget, StopReason};

use super::{Diagram, Edge, NodeId};

impl Diagram {
    /// The options of a solution of `root` whose costs add up to the least.
    pub fn cheapest(
        &self,
        root: NodeId,
        cost: &dyn Fn(u32) -> i64,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, StopReason> {
        let through = |edge: &Edge, least: &[i128]| {
            let own = self
                .options(edge.label)
                .iter()
                .map(|&it| i128::from(cost(it)));
            least[edge.child.index()] + own.sum::<i128>()
        };
        let mut least = Vec::with_capacity(root.index() + 1);
        for node in 0..=root.index() {
            budget.spend(20 * self.edges[node].len())?;
            let costs = self.edges[node].iter().map(|edge| through(edge, &least));
            least.push(match self.is_product[node] {
                true => costs.sum(),
                false => costs.min().expect("every node has a solution"),
            });
        }
        let (mut options, mut pending) = (Vec::new(), vec![root.index()]);
        while let Some(node) = pending.pop() {
            let mut edges = &self.edges[node];
            if !self.is_product[node] {
                let best = edges
                    .iter()
                    .find(|edge| through(edge, &least) == least[node]);
                edges = std::slice::from_ref(best.expect("some edge has the least"));
            }
            for edge in edges {
                options.extend(self.options(edge.label));
                pending.push(edge.child.index());
            }
        }
        Ok(options)
    }
}
