//! A model may stand in for another, whose checkpoints are then resumed on that other.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::{Frozen, Model};

type Make = dyn Fn(&Model<()>) -> Model<()> + Send + Sync + RefUnwindSafe;

#[derive(Clone)]
pub(crate) struct Predecessor(Arc<Make>);

impl<L> Model<L> {
    /// For the kits: a checkpoint of the model that `make` makes of this one is resumed on that.
    /// The model must be newly built.
    #[doc(hidden)]
    #[must_use]
    pub fn with_predecessor(
        mut self,
        make: impl Fn(&Model<()>) -> Model<()> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Model<L> {
        let frozen = Arc::get_mut(&mut self.frozen).expect("nothing shares a new model");
        frozen.predecessor = Some(Predecessor(Arc::new(make)));
        self
    }

    /// The same, with the predecessor of a model that this one is a copy of.
    #[doc(hidden)]
    #[must_use]
    pub fn with_predecessor_of<M>(mut self, original: &Model<M>) -> Model<L> {
        let frozen = Arc::get_mut(&mut self.frozen).expect("nothing shares a new model");
        frozen.predecessor = original.frozen.predecessor.clone();
        self
    }
}

impl Frozen {
    pub fn make_predecessor(self: &Arc<Frozen>) -> Option<Arc<Frozen>> {
        let Predecessor(make) = self.predecessor.as_ref()?;
        Some(make(&Model::unlabeled(Arc::clone(self))).frozen)
    }
}

impl fmt::Debug for Predecessor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Predecessor")
    }
}
