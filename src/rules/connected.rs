//! Options that hang together.

use std::hash::Hash;

use quadrille_base::{Constraint, OptionId, Partial};

use super::graph::Graph;

/// Those of some options that are taken form one connected whole, or none is taken.
///
/// Each option comes with *points*, of any type, and two options touch if they share one. For
/// roads, give each its two ends. For the cells of a grid, give each its four sides.
///
/// ```
/// use quadrille::Model;
/// use quadrille::constraints::Connected;
///
/// // Two of five plots in a row, side by side.
/// let mut builder = Model::builder();
/// let purchase = builder.bounded(2..=2);
/// let plots = (0..5).map(|plot| (builder.option(plot, [purchase]), [plot, plot + 1]));
/// let adjoining = Connected::new(plots);
/// builder.constraint(adjoining);
/// assert_eq!(builder.build()?.count(), 4);
/// # Ok::<(), quadrille::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Connected(Graph);

impl Connected {
    /// Takes each option with its points. An option that is given twice stands for two parts, which
    /// must both be connected to the rest.
    pub fn new<P: Eq + Hash>(
        options: impl IntoIterator<Item = (OptionId, impl IntoIterator<Item = P>)>,
    ) -> Connected {
        Connected(Graph::new(options))
    }
}

impl Constraint for Connected {
    fn check(&self, partial: &mut Partial<'_>) {
        self.0.keep_connected(&self.0.states(partial), partial);
    }

    fn identity(&self) -> Option<Vec<u8>> {
        Some(self.0.identity("connected"))
    }
}
