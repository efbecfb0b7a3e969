//! Ever better solutions, as they are asked for.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use quadrille::Improving;

use crate::answers::{Costed, costed, query_error};
use crate::source::Source;
use crate::watch::{Hooks, Watch};

self_cell::self_cell!(
    struct Search {
        owner: Arc<Source>,
        #[not_covariant]
        dependent: Improving,
    }
);

#[pyclass(frozen, module = "quadrille._native")]
pub struct Descent {
    /// Only one Python generator has it, so this is never waited for.
    search: Mutex<Search>,
    watch: Watch,
}

impl Descent {
    pub fn new(
        source: &Arc<Source>,
        watch: &Watch,
        start: impl for<'a> FnOnce(&'a Source) -> Improving<'a>,
    ) -> Descent {
        Descent {
            search: Mutex::new(Search::new(Arc::clone(source), |source| start(source))),
            watch: watch.clone(),
        }
    }
}

#[pymethods]
impl Descent {
    /// The next solution, or none at the end.
    fn batch(&self, py: Python<'_>, hooks: Hooks) -> PyResult<Vec<Costed>> {
        self.watch.run(py, hooks, || {
            let mut search = self.search.lock().unwrap_or_else(PoisonError::into_inner);
            let next = search.with_dependent_mut(|_, improving| improving.next());
            Ok(next
                .transpose()
                .map_err(query_error)?
                .iter()
                .map(costed)
                .collect())
        })
    }
}
