//! What the two ways of carrying a front through a program have in common.

use std::fmt;

use quadrille_base::{Count, Ledger};

use super::tape::{Reader, Writer};
use crate::diagram::{Diagram, NodeId};

/// What a sweep of one cube came to.
#[derive(Debug)]
pub enum Swept {
    Count(Count),
    /// With its root, unless there is no solution.
    Diagram(Box<Diagram>, Option<NodeId>),
}

/// The most that a front does in one call.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    /// For each thread.
    pub work: u64,
    pub states: usize,
    pub threads: usize,
    pub threaded_batch: usize,
}

pub(super) trait Front: Send {
    /// Takes some states through the present step, or moves on to the next.
    fn advance(&mut self, stride: Stride, ledger: &mut Ledger) -> Option<Swept>;

    fn step(&self) -> usize;

    /// How many states are waiting, at this step and later ones.
    fn size(&self) -> usize;

    /// The memory to reserve for it.
    fn bytes(&self) -> usize;

    /// Whether it keeps every step's states, and not only the present ones.
    fn accumulates(&self) -> bool;

    fn save(&self, tape: &mut Writer);

    /// Goes on from what `save` wrote. Gives nothing if that was of another program.
    fn load(&mut self, tape: &mut Reader<'_>) -> Option<()>;
}

/// As a bound of the trait, it would be compiled for all that any front holds.
impl fmt::Debug for dyn Front {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Front")
    }
}
