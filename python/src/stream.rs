//! Solutions as they are asked for, in batches, since taking the GIL back for each would be slow.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use quadrille::{Error, Solution};

use crate::answers::query_error;
use crate::source::Source;
use crate::watch::{Hooks, Watch};

/// The options in a batch: memory and the wait for signals, against changes of the GIL.
const BATCH_OPTIONS: usize = 1 << 14;

/// The lower bound of its `size_hint` is above zero if it has a solution ready.
pub type Solutions<'a> = Box<dyn Iterator<Item = Result<Solution, Error>> + Send + 'a>;

self_cell::self_cell!(
    struct Search {
        owner: Arc<Source>,
        #[not_covariant]
        dependent: Solutions,
    }
);

#[pyclass(frozen, module = "quadrille._native")]
pub struct Stream {
    /// Only one Python generator has the stream, so this is never waited for.
    search: Mutex<Search>,
    watch: Watch,
    is_eager: bool,
}

impl Stream {
    pub fn new(
        source: &Arc<Source>,
        watch: &Watch,
        start: impl for<'a> FnOnce(&'a Source) -> Solutions<'a>,
    ) -> Stream {
        let search = Search::new(Arc::clone(source), |source| start(source));
        Stream {
            search: Mutex::new(search),
            watch: watch.clone(),
            is_eager: false,
        }
    }

    /// Makes it fill each batch, for a caller who is going to wait for all the solutions.
    pub fn eager(mut self) -> Stream {
        self.is_eager = true;
        self
    }
}

#[pymethods]
impl Stream {
    /// The next solutions as tuples of `labels`, or else of numbers. There are none at the end.
    fn batch<'py>(
        &self,
        py: Python<'py>,
        labels: Option<Bound<'py, PyTuple>>,
        hooks: Option<Hooks>,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let batch = self.watch.run(py, hooks.unwrap_or_default(), || {
            let mut search = self.search.lock().unwrap_or_else(PoisonError::into_inner);
            let batch =
                search.with_dependent_mut(|_, solutions| next_batch(solutions, self.is_eager));
            batch.map_err(query_error)
        })?;
        let mut row = Vec::new();
        let tuple = |solution: Solution| {
            let numbers = solution.iter().map(|option| option.index());
            let Some(labels) = &labels else {
                return PyTuple::new(py, numbers);
            };
            for number in numbers {
                row.push(labels.get_borrowed_item(number)?);
            }
            PyTuple::new(py, row.drain(..))
        };
        batch.into_iter().map(tuple).collect()
    }
}

/// Searches for one solution, and adds those that were found with it. So none is held back by the
/// search for a later one, or lost to a stop.
fn next_batch(solutions: &mut Solutions<'_>, is_eager: bool) -> Result<Vec<Solution>, Error> {
    let mut batch = Vec::new();
    let mut options = 0;
    while let Some(solution) = solutions.next().transpose()? {
        options += solution.len() + 1;
        batch.push(solution);
        if options >= BATCH_OPTIONS || !is_eager && solutions.size_hint().0 == 0 {
            break;
        }
    }
    Ok(batch)
}
