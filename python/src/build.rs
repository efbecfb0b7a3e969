//! Makes a model from options of hashable values, or from a plain matrix. The library's faults are
//! put in the user's own keys here, while those are at hand.

use std::num::NonZeroUsize;

use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{
    PyBool, PyDict, PyFrozenSet, PyIterator, PyList, PyRange, PySet, PyTuple, PyType,
};
use quadrille::{BuildError, Entry, Item, Model, ModelBuilder, OptionId, Penalty};

use crate::answers::value_error;
use crate::keys;
use crate::problem::Problem;
use crate::rules;
use crate::shortcuts::Shortcuts;
use crate::source::{Bounds, Source, range};

/// Entries between looks at the signals and the free memory.
const PAUSE_ENTRIES: usize = 1 << 16;
/// More than an entry, an item or an option adds to a model.
const PART_BYTES: usize = 64;
/// Freezing a smaller model takes less time than getting the GIL back may.
const DETACHED_ENTRIES: usize = 1 << 14;
/// Growing lists from nothing would be much of a tiny model's time.
const FIRST_CAPACITY: usize = 32;

static COLORED: PyOnceLock<Py<PyType>> = PyOnceLock::new();
static WEIGHTED: PyOnceLock<Py<PyType>> = PyOnceLock::new();
static READ_OPTION: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Primary,
    Secondary,
    /// Secondary, only because an option gave it a color.
    Colored,
}

#[derive(FromPyObject)]
pub enum Cost {
    One(i64),
    Several(Vec<i64>),
}

/// Python has checked it, and that its item has bounds.
#[derive(FromPyObject)]
pub struct PenaltyForm<'py> {
    item: Bound<'py, PyAny>,
    under: Option<usize>,
    over: Option<usize>,
    price: i64,
    objective: usize,
}

/// Costs, rules and penalties.
type Extras<'py> = (
    Option<Vec<Cost>>,
    Vec<Bound<'py, PyDict>>,
    Vec<PenaltyForm<'py>>,
);

struct Known {
    item: Item,
    kind: Kind,
    is_held: bool,
}

struct Reader<'a, 'py> {
    builder: ModelBuilder<()>,
    known: Vec<Known>,
    labels: &'a Bound<'py, PyAny>,
    item_numbers: &'a Bound<'py, PyDict>,
    /// Of items that are held.
    shortcuts: Shortcuts<'py, (Item, Kind)>,
    color_numbers: &'a Bound<'py, PyDict>,
    colored: &'a Bound<'py, PyType>,
    weighted: &'a Bound<'py, PyType>,
    is_closed: bool,
    /// The option being read.
    option: usize,
    entry_count: usize,
}

/// `item_numbers` comes with the declared items, each with its bounds or else whether it is
/// primary, and is left with the number of every item. If the model `is_closed`, no other is
/// primary. `color_numbers` comes empty, and gets those of the colors.
#[pyfunction]
pub fn build_model<'py>(
    options: &Bound<'py, PyAny>,
    labels: &Bound<'py, PyAny>,
    extras: Extras<'py>,
    is_closed: bool,
    item_numbers: &Bound<'py, PyDict>,
    color_numbers: &Bound<'py, PyDict>,
) -> PyResult<Problem> {
    let py = options.py();
    let (costs, forms, penalties) = extras;
    let mut reader = Reader {
        builder: Model::builder(),
        known: Vec::with_capacity(FIRST_CAPACITY),
        labels,
        item_numbers,
        shortcuts: Shortcuts::new(),
        color_numbers,
        colored: COLORED.import(py, "quadrille._entries", "Colored")?,
        weighted: WEIGHTED.import(py, "quadrille._entries", "Weighted")?,
        is_closed,
        option: 0,
        entry_count: item_numbers.len(),
    };
    reader.check_memory()?;
    reader
        .builder
        .reserve(FIRST_CAPACITY, FIRST_CAPACITY, 4 * FIRST_CAPACITY);
    for (key, bounds) in item_numbers {
        match bounds.cast::<PyBool>().map(|flag| flag.is_true()) {
            Ok(true) => reader.add_item(&key, Kind::Primary, None)?,
            Ok(false) => reader.add_item(&key, Kind::Secondary, None)?,
            Err(_) => reader.add_item(&key, Kind::Primary, Some(bounds.extract()?))?,
        };
    }
    let declared = reader.known.len();
    let mut costs = costs.into_iter().flatten();
    let mut options = options.try_iter()?;
    for option in options.by_ref().take(labels.len()?) {
        reader.read_option(&option?, costs.next().unwrap_or(Cost::One(0)))?;
    }
    if reader.option < labels.len()? || options.next().is_some() {
        return Err(value_error("the options changed while they were read"));
    }
    reader.check_spellings(declared)?;
    let mut builder = std::mem::take(&mut reader.builder);
    for form in penalties {
        let (item, _) = reader.hold(&form.item, Kind::Primary)?;
        let penalty = match form.over {
            Some(target) => Penalty::over(target, form.price),
            None => Penalty::under(form.under.unwrap_or(0), form.price),
        };
        builder.penalize(item, penalty.in_objective(form.objective));
    }
    for (number, form) in forms.iter().enumerate() {
        builder.constraint(rules::read(number, form)?);
    }
    freeze(py, builder, reader.entry_count).or_else(|error| Err(reader.reworded(&error)?))
}

impl<'py> Reader<'_, 'py> {
    fn read_option(&mut self, option: &Bound<'py, PyAny>, cost: Cost) -> PyResult<()> {
        let id = self.builder.option((), None::<Entry>);
        if let Ok(list) = option.cast_exact::<PyList>() {
            for place in 0..list.len() {
                self.read_entry(id, &list.get_item(place)?)?;
            }
        } else {
            for entry in self.entries_of(option)? {
                self.read_entry(id, &entry?)?;
            }
        }
        match cost {
            Cost::One(cost) => self.builder.set_cost(id, cost),
            Cost::Several(costs) => self.builder.set_costs(id, &costs),
        }
        self.option += 1;
        Ok(())
    }

    /// Python reads any collection that could give something else than its author meant.
    fn entries_of(&self, option: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyIterator>> {
        let is_plain = option.is_instance_of::<PyTuple>()
            || option.is_instance_of::<PySet>()
            || option.is_instance_of::<PyFrozenSet>()
            || option.is_instance_of::<PyRange>()
            || option.is_instance_of::<PyIterator>();
        if is_plain {
            return option.try_iter();
        }
        let read = READ_OPTION.import(option.py(), "quadrille._data", "option")?;
        read.call1((option, self.labels.get_item(self.option)?))?
            .try_iter()
    }

    #[inline(always)]
    fn read_entry(&mut self, option: OptionId, entry: &Bound<'py, PyAny>) -> PyResult<()> {
        let py = entry.py();
        self.entry_count += 1;
        if self.entry_count.is_multiple_of(PAUSE_ENTRIES) {
            py.check_signals()?;
            self.check_memory()?;
        }
        let class = entry.get_type_ptr();
        let entry = if class == self.colored.as_type_ptr() {
            self.read_colored(entry)?
        } else if class == self.weighted.as_type_ptr() {
            self.read_weighted(entry)?
        } else {
            let (item, kind) = self.hold(entry, Kind::Primary)?;
            if kind == Kind::Colored {
                let fault = "with no color, but it has one elsewhere: list it in secondary";
                return Err(self.refuse(entry, fault));
            }
            // Apart from the others, so that it is known to have no color and no weight.
            self.builder.extend_option(option, [item]);
            return Ok(());
        };
        self.builder.extend_option(option, [entry]);
        Ok(())
    }

    fn read_colored(&mut self, entry: &Bound<'py, PyAny>) -> PyResult<Entry> {
        let key = entry.getattr(intern!(entry.py(), "item"))?;
        let color = entry.getattr(intern!(entry.py(), "color"))?;
        let (item, _) = self.hold(&key, Kind::Colored)?;
        if let Some(number) = self.look_up(self.color_numbers, &color)? {
            return Ok(item.colored(number));
        }
        let number = self.color_numbers.len();
        self.color_numbers.set_item(color, number)?;
        Ok(item.colored(number))
    }

    fn read_weighted(&mut self, entry: &Bound<'py, PyAny>) -> PyResult<Entry> {
        let key = entry.getattr(intern!(entry.py(), "item"))?;
        let weight = entry.getattr(intern!(entry.py(), "weight"))?.extract()?;
        let (item, _) = self.hold(&key, Kind::Primary)?;
        Ok(item.weighted(weight))
    }

    /// Notes that the option holds an item, which is of this `kind` if it is new.
    #[inline(always)]
    fn hold(&mut self, key: &Bound<'py, PyAny>, kind: Kind) -> PyResult<(Item, Kind)> {
        match self.shortcuts.find(key) {
            Some(found) => Ok(found),
            None => self.hold_by_value(key, kind),
        }
    }

    #[inline(never)]
    fn hold_by_value(&mut self, key: &Bound<'py, PyAny>, kind: Kind) -> PyResult<(Item, Kind)> {
        let number = self.number(key, kind)?;
        let known = &mut self.known[number];
        if !std::mem::replace(&mut known.is_held, true) {
            self.shortcuts.add(key, (known.item, known.kind));
        }
        Ok((known.item, known.kind))
    }

    fn number(&mut self, key: &Bound<'py, PyAny>, kind: Kind) -> PyResult<usize> {
        if let Some(number) = self.look_up(self.item_numbers, key)? {
            return Ok(number);
        }
        if keys::is_missing(key) {
            return Err(self.refuse(key, "but that stands for a missing value: leave it out"));
        }
        if self.is_closed && kind == Kind::Primary {
            return Err(self.refuse(key, "but it is in neither primary nor secondary"));
        }
        self.add_item(key, kind, None)
    }

    fn add_item(
        &mut self,
        key: &Bound<'py, PyAny>,
        kind: Kind,
        bounds: Option<Bounds>,
    ) -> PyResult<usize> {
        let number = self.known.len();
        self.item_numbers.set_item(key, number)?;
        let item = match (kind, bounds) {
            (Kind::Primary, Some(bounds)) => self.builder.bounded(range(bounds)),
            (Kind::Primary, None) => self.builder.primary(),
            _ => self.builder.secondary(),
        };
        let is_held = false;
        self.known.push(Known {
            item,
            kind,
            is_held,
        });
        Ok(number)
    }

    fn look_up(
        &self,
        numbers: &Bound<'py, PyDict>,
        key: &Bound<'py, PyAny>,
    ) -> PyResult<Option<usize>> {
        match numbers.get_item(key) {
            Ok(number) => number.map(|number| number.extract()).transpose(),
            Err(error) if error.is_instance_of::<PyTypeError>(key.py()) => {
                let fault = format!("holds {}, which is not hashable", key.repr()?);
                Err(PyTypeError::new_err(self.about_option(&fault)?))
            }
            Err(error) => Err(error),
        }
    }

    /// The first items were `declared`. One that no option holds may be meant for a later one.
    fn check_spellings(&self, declared: usize) -> PyResult<()> {
        let (ours, theirs) = self.known.split_at(declared);
        if theirs.is_empty() || ours.iter().all(|known| known.is_held) {
            return Ok(());
        }
        let mut keys = self.item_numbers.iter().map(|(key, _)| key);
        let unused = ours
            .iter()
            .zip(&mut keys)
            .filter(|(known, _)| !known.is_held);
        let unused = unused.map(|(_, key)| key).collect();
        let Some((unused, held)) = keys::near_miss(unused, keys.collect())? else {
            return Ok(());
        };
        Err(value_error(format!(
            "no option holds item {}, but {} is held and not declared: spell them alike",
            unused.repr()?,
            held.repr()?
        )))
    }

    fn reworded(&mut self, error: &BuildError) -> PyResult<PyErr> {
        let Some(option) = error.option() else {
            return Ok(value_error(error));
        };
        self.option = option.index();
        if let Some((item, fault)) = error.item().zip(error.entry_fault()) {
            return Ok(self.refuse(&self.item_numbers.keys().get_item(item.index())?, fault));
        }
        let fault = error
            .to_string()
            .replacen(&format!("option {option} "), "", 1);
        self.about_option(&fault).map(value_error)
    }

    fn check_memory(&self) -> PyResult<()> {
        check_memory(self.entry_count + self.known.len() + self.option)
    }

    fn about_option(&self, fault: &str) -> PyResult<String> {
        let label = self.labels.get_item(self.option)?.repr()?;
        Ok(format!("option {label} {fault}"))
    }

    fn refuse(&self, key: &Bound<'py, PyAny>, fault: &str) -> PyErr {
        let word = |key| self.about_option(&format!("holds item {key} {fault}"));
        match key.repr().and_then(word) {
            Ok(message) => PyValueError::new_err(message),
            Err(error) => error,
        }
    }
}

/// The model of a matrix with only primary columns, whose cells are either zero bytes or those of
/// `one`. There is none if a cell is neither, or a row has no one. It saves the look-up of each entry.
#[pyfunction]
pub fn build_matrix(
    py: Python<'_>,
    cells: &[u8],
    one: &[u8],
    columns: NonZeroUsize,
) -> PyResult<Option<Problem>> {
    let build = match one.len() {
        1 => build_cells::<1>,
        2 => build_cells::<2>,
        4 => build_cells::<4>,
        8 => build_cells::<8>,
        _ => return Ok(None),
    };
    build(py, cells, one, columns.get())
}

fn build_cells<const WIDTH: usize>(
    py: Python<'_>,
    cells: &[u8],
    one: &[u8],
    columns: usize,
) -> PyResult<Option<Problem>> {
    let (cells, _) = cells.as_chunks::<WIDTH>();
    let one = one.as_chunks::<WIDTH>().0[0];
    let count = |value| cells.iter().filter(|&&cell| cell == value).count();
    let ones = count(one);
    let rows = cells.chunks(columns);
    if ones + count([0; WIDTH]) < cells.len() || !rows.clone().all(|row| row.contains(&one)) {
        return Ok(None);
    }
    check_memory(ones + columns + rows.len())?;
    let mut builder = Model::builder();
    builder.reserve(columns, rows.len(), ones);
    let items = builder.primaries(columns);
    let mut held = items.clone();
    for row in rows {
        // No branch depends on a cell, which nothing could predict.
        let mut length = 0;
        for (&item, &cell) in items.iter().zip(row) {
            held[length] = item;
            length += usize::from(cell == one);
        }
        builder.option((), &held[..length]);
    }
    freeze(py, builder, ones).map(Some).map_err(value_error)
}

fn freeze(
    py: Python<'_>,
    builder: ModelBuilder<()>,
    entry_count: usize,
) -> Result<Problem, BuildError> {
    let model = match entry_count < DETACHED_ENTRIES {
        true => builder.build(),
        false => py.detach(|| builder.build()),
    };
    Ok(Source::Model(model?).into())
}

/// Rust aborts when it runs out of memory, so this asks in good time for what a model needs that
/// has so many entries, items and options in all.
fn check_memory(parts: usize) -> PyResult<()> {
    if parts < PAUSE_ENTRIES {
        return Ok(());
    }
    let mut room = Vec::<u8>::new();
    let outcome = room.try_reserve_exact(PART_BYTES.saturating_mul(parts));
    std::hint::black_box(room);
    outcome.map_err(|_| PyMemoryError::new_err("the model does not fit in memory"))
}
