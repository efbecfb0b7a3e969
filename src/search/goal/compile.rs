//! Compiling: the search leaves a diagram of its solutions, with a node for each of its own that
//! has any. The memo holds nodes in place of counts, so a sub-problem that recurs is shared.

use quadrille_base::{Choice, Count};
use quadrille_engine::Engine;
use quadrille_sweep::diagram::{Diagram, Edge, Label, NodeId};

use super::{Goal, LeafUse};
use crate::Context;
use crate::goal::visit::LEAF_OUTPUT;
use crate::path::{Kind, Path};

/// What all the threads have compiled.
#[derive(Debug)]
pub struct Compiled {
    pub diagram: Diagram,
    /// For each cube that had solutions: its choices, and the edge to them.
    pub roots: Vec<(Vec<Choice>, Edge)>,
    reserved: usize,
}

impl Compiled {
    pub fn new(option_count: usize) -> Compiled {
        Compiled {
            diagram: Diagram::new(option_count),
            roots: Vec::new(),
            reserved: 0,
        }
    }

    /// Reserves room for the diagram, and as much again for passes over it. Says whether there is.
    pub fn fits(&mut self, context: &Context) -> bool {
        let wanted = self.diagram.bytes().saturating_mul(2);
        wanted <= self.reserved
            || context.reserve(&mut self.reserved, wanted.saturating_add(wanted / 8))
    }

    fn edge(&mut self, options: &[u32], child: NodeId) -> Edge {
        let label = match *options {
            [] => Label::EMPTY,
            [option] => Label::single(option),
            _ => self.diagram.label(options.iter().copied()),
        };
        Edge { label, child }
    }
}

#[derive(Debug, Default)]
pub struct Compiling {
    /// The solutions of the node that was finished last, if it has any.
    last: Option<NodeId>,
    /// The edges to the finished children of the frames on the path, each with its frame's depth.
    edges: Vec<Edge>,
    depths: Vec<usize>,
}

impl Compiling {
    /// Makes a node of the edges of the frame at `depth`.
    fn close(&mut self, context: &Context, depth: usize, kind: Kind) {
        let first = self.depths.partition_point(|&frame| frame < depth);
        let edges = &self.edges[first..];
        self.last = match (kind, edges.len()) {
            (_, 0) | (Kind::Product(_), 1) => None,
            (Kind::Sum(_), _) => context.compiled().diagram.sum(edges),
            (Kind::Product(_), _) => Some(context.compiled().diagram.product(edges)),
        };
        self.edges.truncate(first);
        self.depths.truncate(first);
    }

    fn link(&mut self, context: &Context, depth: usize, options: &[u32]) {
        if let Some(child) = self.last.take() {
            self.edges.push(context.compiled().edge(options, child));
            self.depths.push(depth);
        }
    }

    fn root(&mut self, context: &Context, cube: &[Choice], options: &[u32]) {
        if let Some(child) = self.last.take() {
            let mut compiled = context.compiled();
            let edge = compiled.edge(options, child);
            compiled.roots.push((cube.to_vec(), edge));
        }
    }

    /// Adds the solutions that the path has counted in its cube, which is then to be given up.
    pub fn wrap_up(&mut self, context: &Context, path: &Path) {
        let frames = Vec::from_iter(path.counted_frames());
        let kept = self.depths.partition_point(|&depth| depth < frames.len());
        self.edges.truncate(kept);
        self.depths.truncate(kept);
        for (depth, &(kind, options)) in frames.iter().enumerate().rev() {
            self.close(context, depth, kind);
            match depth.checked_sub(1) {
                Some(parent) => self.link(context, parent, options),
                None => self.root(context, &path.cube, options),
            }
        }
    }
}

impl Goal for Compiling {
    fn solved(&mut self, _context: &Context, _taken: &[u32]) {
        self.last = Some(NodeId::UNIT);
    }

    fn leaf_use(&self, _taken: &[u32]) -> LeafUse {
        LeafUse::List(LEAF_OUTPUT >> 8)
    }

    fn leaf_solved(
        &mut self,
        context: &Context,
        engine: &impl Engine,
        count: usize,
        _taken: &[u32],
        _random: Option<&mut fastrand::Rng>,
    ) {
        let diagram = &mut context.compiled().diagram;
        let first = self.edges.len();
        let edge = |index| Edge {
            label: diagram.label(engine.leaf_solution(index)),
            child: NodeId::UNIT,
        };
        self.edges.extend((0..count).map(edge));
        self.last = diagram.sum(&self.edges[first..]);
        self.edges.truncate(first);
    }

    /// One more than the node's number, or zero for no solution.
    fn memo_entry(
        &mut self,
        context: &Context,
        _count: &Count,
        since_key: &[u32],
    ) -> Option<Count> {
        let Some(child) = self.last else {
            return Some(Count::ZERO);
        };
        let mut compiled = context.compiled();
        let edge = compiled.edge(since_key, child);
        compiled
            .diagram
            .sum(&[edge])
            .map(|node| Count::from(u64::from(node.0) + 1))
    }

    fn recalled(&mut self, context: &Context, entry: Count) -> Count {
        self.last = entry
            .to_u64()
            .and_then(|entry| entry.checked_sub(1))
            .map(|node| NodeId(node as u32));
        self.last
            .map_or(Count::ZERO, |node| context.compiled().diagram.count(node))
    }

    fn child_finished(&mut self, context: &Context, path: &Path) {
        self.link(
            context,
            path.depth() - 1,
            &path.taken[path.taken_at_top()..],
        );
    }

    fn frame_finished(&mut self, context: &Context, depth: usize, kind: Kind) {
        self.close(context, depth, kind);
    }

    fn cube_entered(&mut self, _context: &Context, _path: &Path) {
        self.edges.clear();
        self.depths.clear();
    }

    fn cube_finished(&mut self, context: &Context, path: &Path) {
        self.root(context, &path.cube, &path.taken);
    }
}
