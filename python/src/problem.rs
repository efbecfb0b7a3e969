//! The questions that every model and kit answers.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use quadrille::{Certificate, Entry, Error, Solver, Uniqueness};

use crate::answers::{Costed, Int, costed, ids, numbers};
use crate::descent::Descent;
use crate::query::{Query, Settings, duration};
use crate::rules;
use crate::source::{ItemFacts, Source};
use crate::stream::{Solutions, Stream};

/// Each gives the image of every option.
type Generators = Option<Vec<Vec<usize>>>;
/// Points by item, modulus, needed, exceptions and available.
type Argument = (Vec<(usize, i64)>, Option<u32>, i128, Vec<usize>, i128);
/// Items, required options, rules, and a certificate.
type Culprits = (Vec<usize>, Vec<usize>, Vec<usize>, Option<Argument>);
/// The exact count; the rough one, its logarithm and its error; seconds, and whether at most that.
type Forecast = (Option<Int>, f64, f64, f64, f64, bool);
/// Item, color and weight.
type EntryFacts = (usize, Option<usize>, usize);
/// Item, whether it is paid over the target, target, price and objective.
type PenaltyFacts = (usize, bool, usize, i64, usize);

#[pyclass(frozen, module = "quadrille._native")]
pub struct Problem(pub Arc<Source>);

impl From<Source> for Problem {
    fn from(source: Source) -> Problem {
        Problem(Arc::new(source))
    }
}

impl Problem {
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        question: impl FnOnce(Solver<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        Query::run(py, settings, |query| question(query.solver(&self.0)))
    }

    fn stream(
        &self,
        settings: Option<Settings>,
        question: impl for<'a> FnOnce(Solver<'a>) -> Solutions<'a>,
    ) -> Stream {
        let (query, _) = Query::new(settings);
        Stream::new(&self.0, &query.watch, |source| {
            question(query.solver(source))
        })
    }
}

#[pymethods]
impl Problem {
    fn items(&self) -> Vec<ItemFacts> {
        self.0.items()
    }

    /// Those of a model. A kit gives none.
    fn options(&self) -> Vec<Vec<EntryFacts>> {
        let Source::Model(model) = &*self.0 else {
            return Vec::new();
        };
        let parts = |entry: Entry| (entry.item().index(), entry.color(), entry.weight());
        let entries = |id| model.entries(id).map(parts).collect();
        model.options().map(entries).collect()
    }

    /// Those of a model's options. A kit gives none.
    fn costs(&self) -> Vec<Vec<i64>> {
        let Source::Model(model) = &*self.0 else {
            return Vec::new();
        };
        model.options().map(|id| model.costs(id)).collect()
    }

    /// Those of a model. A kit gives none.
    fn penalties(&self) -> Vec<PenaltyFacts> {
        let Source::Model(model) = &*self.0 else {
            return Vec::new();
        };
        let penalties = model.penalties().iter();
        penalties
            .map(|(item, it)| (item.index(), it.is_over, it.target, it.price, it.objective))
            .collect()
    }

    /// The forms of a model's rules. A kit gives none.
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let Source::Model(model) = &*self.0 else {
            return Ok(Vec::new());
        };
        let built_in = model.declared().constraints.rules().flatten();
        built_in.map(|rule| rules::write(py, rule.form())).collect()
    }

    fn solve(&self, py: Python<'_>, settings: Option<Settings>) -> PyResult<Option<Vec<usize>>> {
        let first = self.ask(py, settings, |mut solver| solver.first())?;
        Ok(first.as_deref().map(numbers))
    }

    fn unique(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        is_distinct: bool,
    ) -> PyResult<Vec<Vec<usize>>> {
        let uniqueness = self.ask(py, settings, |mut solver| match is_distinct {
            true => solver.unique_distinct(),
            false => solver.unique(),
        })?;
        Ok(match uniqueness {
            Uniqueness::None => vec![],
            Uniqueness::Unique(only) => vec![numbers(&only)],
            Uniqueness::Multiple(first, second) => vec![numbers(&first), numbers(&second)],
        })
    }

    fn solutions(&self, settings: Option<Settings>) -> Stream {
        self.stream(settings, |solver| Box::new(solver.solutions()))
    }

    fn count(&self, py: Python<'_>, settings: Option<Settings>) -> PyResult<Int> {
        self.ask(py, settings, |mut solver| solver.count().map(Int))
    }

    fn count_by_option(&self, py: Python<'_>, settings: Option<Settings>) -> PyResult<Vec<Int>> {
        let breakdown = self.ask(py, settings, |mut solver| solver.count_by_option())?;
        let counts = breakdown.iter().map(|(_, count)| Int(count.clone()));
        Ok(counts.collect())
    }

    fn count_by_size(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
    ) -> PyResult<Vec<(usize, Int)>> {
        if let Source::Tiling(tiling) = &*self.0 {
            return crate::tiling::count_by_pieces(py, settings, tiling);
        }
        let breakdown = self.ask(py, settings, |mut solver| solver.count_by_size())?;
        Ok(owned(breakdown.iter()))
    }

    fn count_by_cost(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
    ) -> PyResult<Vec<(i64, Int)>> {
        let breakdown = self.ask(py, settings, |mut solver| solver.count_by_cost())?;
        Ok(owned(breakdown.iter()))
    }

    fn forced(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        is_distinct: bool,
    ) -> PyResult<Option<(Vec<usize>, Vec<usize>)>> {
        let forced = self.ask(py, settings, |mut solver| match is_distinct {
            true => solver.forced_distinct(),
            false => solver.forced(),
        })?;
        Ok(forced.map(|forced| (numbers(forced.always()), numbers(forced.never()))))
    }

    /// The clues and the solution.
    fn generate(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        places: Vec<Vec<usize>>,
    ) -> PyResult<Option<(Vec<usize>, Vec<usize>)>> {
        let places = places
            .iter()
            .map(|it| it.iter().copied().map(quadrille::OptionId::from_index));
        let puzzle = self.ask(py, settings, |mut solver| solver.generate(places.clone()))?;
        Ok(puzzle.map(|puzzle| (numbers(puzzle.clues()), numbers(puzzle.solution()))))
    }

    fn cheapest(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        count: usize,
        gap: f64,
        is_maximizing: bool,
    ) -> PyResult<Vec<Costed>> {
        let cheapest = self.ask(py, settings, |solver| {
            solver.gap(gap).maximizing(is_maximizing).cheapest(count)
        })?;
        Ok(cheapest.iter().map(costed).collect())
    }

    fn improving(&self, settings: Settings, gap: f64, is_maximizing: bool) -> Descent {
        let (query, _) = Query::new(Some(settings));
        Descent::new(&self.0, &query.watch, |source| {
            query
                .solver(source)
                .gap(gap)
                .maximizing(is_maximizing)
                .improving()
        })
    }

    fn sample(&self, settings: Option<Settings>, count: usize) -> Stream {
        let draws = self.stream(settings, |solver| Box::new(solver.samples().take(count)));
        draws.eager()
    }

    fn estimate(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        seconds: f64,
    ) -> PyResult<Forecast> {
        let time = duration(seconds);
        let estimate = self.ask(py, settings, |mut solver| solver.estimate(time))?;
        let solutions = estimate.solutions();
        Ok((
            estimate.exact().cloned().map(Int),
            solutions.value(),
            solutions.log10(),
            solutions.relative_error(),
            estimate.seconds().value(),
            estimate.memo_helps(),
        ))
    }

    fn explain(&self, py: Python<'_>, settings: Option<Settings>) -> PyResult<Option<Culprits>> {
        let explanation = self.ask(py, settings, |mut solver| solver.explain())?;
        Ok(explanation.map(|why| {
            let items = why.items().iter().map(|item| item.index()).collect();
            let certificate = why.certificate().map(argument);
            let rules = why.rules().to_vec();
            (items, numbers(why.required()), rules, certificate)
        }))
    }

    fn count_distinct(
        &self,
        py: Python<'_>,
        settings: Option<Settings>,
        generators: Generators,
    ) -> PyResult<Int> {
        self.ask(py, settings, |solver| {
            under(solver, &generators).count_distinct().map(Int)
        })
    }

    fn distinct_solutions(&self, settings: Option<Settings>, generators: Generators) -> Stream {
        self.stream(settings, |solver| {
            Box::new(under(solver, &generators).distinct_solutions())
        })
    }
}

fn under<'a>(solver: Solver<'a>, generators: &Generators) -> Solver<'a> {
    match generators {
        Some(generators) => solver.generators(generators.iter().map(|images| ids(images))),
        None => solver,
    }
}

fn owned<'a, K>(counts: impl Iterator<Item = (K, &'a quadrille::Count)>) -> Vec<(K, Int)> {
    Vec::from_iter(counts.map(|(key, count)| (key, Int(count.clone()))))
}

fn argument(certificate: &Certificate) -> Argument {
    let points = certificate.points().iter();
    (
        Vec::from_iter(points.map(|&(item, points)| (item.index(), points))),
        certificate.modulus(),
        certificate.needed(),
        numbers(certificate.exceptions()),
        certificate.available(),
    )
}
