//! The shape of a graph's taken links, for the verifier. It shares no code with the searches.

use quadrille_base::OptionId;

use super::graph::Graph;

pub(super) struct Shape {
    /// Per point: the ends of taken links at it.
    pub degrees: Vec<usize>,
    /// The connected parts that the taken links form.
    pub parts: usize,
    pub has_cycle: bool,
}

impl Shape {
    /// A link that has no option is taken.
    pub fn new(graph: &Graph, is_taken: &dyn Fn(OptionId) -> bool) -> Shape {
        let point_count = graph.links.len();
        let mut shape = Shape {
            degrees: vec![0; point_count],
            parts: 0,
            has_cycle: false,
        };
        // Sets of points and links together, in which a link joins each of its points.
        let mut parents = Vec::from_iter(0..point_count + graph.points.len());
        for (link, points) in graph.points.iter().enumerate() {
            if graph.options.get(link).is_some_and(|&it| !is_taken(it)) {
                continue;
            }
            let own = point_count + link;
            shape.parts += 1;
            for &point in points {
                let mut root = point;
                while parents[root] != root {
                    parents[root] = parents[parents[root]];
                    root = parents[root];
                }
                shape.has_cycle |= root == own;
                shape.parts -= usize::from(root != own && root >= point_count);
                shape.degrees[point] += 1;
                parents[root] = own;
            }
        }
        shape
    }
}
