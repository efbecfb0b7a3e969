//! A set of solutions in compiled form, and the questions that it answers with no search.
//!
//! A [`Diagram`] is an acyclic graph whose edges carry options. A *sum* node stands for the
//! solutions of any one of its edges, and a *product* node for one of each edge's, put together. An
//! edge's solutions are its child's, with its own options added. No solution is made in two ways,
//! and every node has one. The depth-first search and the sweep both build diagrams.
//!
//! A [`Family`] is a diagram together with the symmetries that spared the search some of it.

mod assume;
mod cheapest;
mod draw;
mod family;
mod spectrum;
mod tally;

use quadrille_base::{Count, Lists, limbs};

pub use family::{Family, Subfamily};
pub use spectrum::{Spectrum, SpectrumSum};

/// Children are numbered before their parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub u32);

impl NodeId {
    /// The product of nothing, whose one solution is empty.
    pub const UNIT: NodeId = NodeId(0);

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// A list of options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

impl Label {
    pub const EMPTY: Label = Label(0);

    #[inline]
    pub fn single(option: u32) -> Label {
        Label(option + 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub label: Label,
    pub child: NodeId,
}

#[derive(Debug)]
pub struct Diagram {
    option_count: usize,
    labels: Lists<u32>,
    /// Per node.
    edges: Lists<Edge>,
    is_product: Vec<bool>,
    counts: Lists<u64>,
    sum: Vec<u64>,
}

impl Diagram {
    pub fn new(option_count: usize) -> Diagram {
        let mut labels = Lists::default();
        labels.push([]);
        (0..option_count as u32).for_each(|option| _ = labels.push([option]));
        let mut diagram = Diagram {
            option_count,
            labels,
            edges: Lists::default(),
            is_product: Vec::new(),
            counts: Lists::default(),
            sum: Vec::new(),
        };
        diagram.counts.push([1]);
        diagram.push(&[], true);
        diagram
    }

    pub fn label(&mut self, options: impl IntoIterator<Item = u32>) -> Label {
        Label(self.labels.push(options))
    }

    /// The node for any one of some edges, unless there are none.
    #[inline]
    pub fn sum(&mut self, edges: &[Edge]) -> Option<NodeId> {
        match *edges {
            [] => return None,
            [
                Edge {
                    label: Label::EMPTY,
                    child,
                },
            ] => return Some(child),
            _ => {}
        }
        self.sum.clear();
        edges
            .iter()
            .for_each(|edge| limbs::add(&mut self.sum, &self.counts[edge.child.index()]));
        self.counts.push(self.sum.iter().copied());
        Some(self.push(edges, false))
    }

    /// The node for one of each of some edges, which have no option in common.
    pub fn product(&mut self, edges: &[Edge]) -> NodeId {
        if let [one, other] = edges {
            self.sum.clear();
            limbs::add_product(
                &mut self.sum,
                &self.counts[one.child.index()],
                &self.counts[other.child.index()],
            );
            self.sum.pop_if(|top| *top == 0);
        } else {
            self.sum = limbs::of_count(&limbs::product(
                &mut edges.iter().map(|edge| self.count(edge.child)),
            ));
        }
        self.counts.push(self.sum.iter().copied());
        self.push(edges, true)
    }

    #[inline]
    fn push(&mut self, edges: &[Edge], is_product: bool) -> NodeId {
        debug_assert!(
            edges
                .iter()
                .all(|edge| edge.child.index() < self.is_product.len())
        );
        self.is_product.push(is_product);
        NodeId(self.edges.push(edges.iter().copied()))
    }

    pub fn count(&self, node: NodeId) -> Count {
        limbs::to_count(&self.counts[node.index()])
    }

    /// The memory that it has written to, apart from what it began with.
    pub fn bytes(&self) -> usize {
        let at_first = 8 * self.option_count;
        self.labels.bytes() - at_first
            + self.edges.bytes()
            + self.counts.bytes()
            + self.is_product.len()
    }

    #[inline]
    pub fn options(&self, label: Label) -> &[u32] {
        &self.labels[label.0 as usize]
    }

    /// In order: whether each is a product, and its edges.
    pub fn nodes(&self) -> impl Iterator<Item = (bool, &[Edge])> {
        self.is_product.iter().copied().zip(self.edges.iter())
    }

    fn node_count(&self) -> usize {
        self.is_product.len()
    }
}
