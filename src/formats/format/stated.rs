//! A model that a file states in variables, and the way from its solutions back to those.

use std::fmt::Write;

use foldhash::HashMap;
use quadrille_base::OptionId;
use quadrille_core::{Error, Model, Solver};
use quadrille_variables::{Assignment, Integer, Network, Value, Variable};
use serde_json::json;

use super::sheet::Sheet;

/// A value as a file spells it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Token(pub String);

impl Value for Token {
    /// Only the usual spelling is a number, so that values that differ stand for numbers that do.
    fn number(&self) -> Option<i64> {
        let number = self.0.parse().ok();
        number.filter(|number: &i64| number.to_string() == self.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cell {
    Number(i64),
    Integer(Integer),
    Variable(Variable),
}

/// A variable or an array that a solution shows.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub name: String,
    /// The first and the last index of each dimension, if it is an array.
    pub dimensions: Option<Vec<(i64, i64)>>,
    pub is_bool: bool,
    pub cells: Vec<Cell>,
}

/// What a file asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// Any solution.
    Satisfy,
    /// The least objective, which is a solution's cost.
    Minimize,
    /// The greatest objective, whose opposite is a solution's cost.
    Maximize,
}

/// The variables of a FlatZinc file, or of a JSON file with expressions, and their model.
#[derive(Clone, Debug)]
pub struct Variables {
    pub(crate) network: Network<Token>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) goal: Goal,
}

impl Variables {
    /// The model. Its options have the numbers that they have in the file's.
    pub fn model(&self) -> &Model<Option<Variable>> {
        self.network.model()
    }

    /// What the file asks for.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// A solution as FlatZinc's solvers print it, with a line such as `x = 3;` for each output.
    pub fn show(&self, solution: &[OptionId]) -> String {
        let values = self.network.values(solution);
        let mut text = String::new();
        for output in &self.outputs {
            let cells = output.cells.iter().map(|&cell| output.value(&values, cell));
            let cells = Vec::from_iter(cells.map(|value| value.to_string())).join(", ");
            let _ = match &output.dimensions {
                None => writeln!(text, "{} = {cells};", output.name),
                Some(dimensions) => {
                    let ranges = dimensions.iter().map(|it| format!("{}..{}, ", it.0, it.1));
                    let (count, ranges) = (dimensions.len(), String::from_iter(ranges));
                    writeln!(text, "{} = array{count}d({ranges}[{cells}]);", output.name)
                }
            };
        }
        text
    }

    /// The same as a JSON object, in which an array is one flat list.
    pub fn show_json(&self, solution: &[OptionId]) -> String {
        let values = self.network.values(solution);
        let field = |output: &Output| {
            let mut cells = output.cells.iter().map(|&cell| output.value(&values, cell));
            let value = match output.dimensions {
                None => cells.next().unwrap_or_default(),
                Some(_) => cells.collect(),
            };
            format!("{}:{value}", json!(output.name))
        };
        format!(
            "{{{}}}",
            Vec::from_iter(self.outputs.iter().map(field)).join(",")
        )
    }

    /// As [`Network::explain`].
    ///
    /// # Errors
    ///
    /// Those of any of the searches.
    pub fn explain(
        &self,
        configure: &mut dyn for<'a> FnMut(Solver<'a>) -> Solver<'a>,
    ) -> Result<Option<Vec<String>>, Error> {
        self.network.explain(configure)
    }

    /// An option that is the only one to give an output a value is labeled like `x[2] = 3`.
    pub(crate) fn into_sheet(self) -> Sheet {
        let mut labels = HashMap::default();
        for output in &self.outputs {
            for (place, &cell) in output.cells.iter().enumerate() {
                let cases = match cell {
                    Cell::Number(_) => continue,
                    Cell::Integer(integer) => {
                        let cases = self.network.cases_of_integer(integer);
                        Vec::from_iter(cases.map(|it| (output.number(it.1).to_string(), it.0)))
                    }
                    Cell::Variable(variable) => {
                        let cases = self.network.cases(variable);
                        Vec::from_iter(cases.map(|it| (it.1.0.clone(), it.0)))
                    }
                };
                let mut tallies = HashMap::<_, usize>::default();
                cases
                    .iter()
                    .for_each(|it| *tallies.entry(&it.0).or_default() += 1);
                for (value, option) in cases.iter().filter(|it| tallies[&it.0] == 1) {
                    let label = || format!("{} = {value}", output.name_at(place));
                    labels.entry(*option).or_insert_with(label);
                }
            }
        }
        let mut options = self.model().options();
        let label = |_: &_| Some(labels.remove(&options.next()?).unwrap_or_default());
        let mut sheet = Sheet::of_model(self.model(), label);
        sheet.variables = Some(self.into());
        sheet
    }
}

impl Output {
    fn number(&self, number: i64) -> serde_json::Value {
        if self.is_bool {
            json!(number == 1)
        } else {
            json!(number)
        }
    }

    fn value(&self, values: &Assignment<'_, Token>, cell: Cell) -> serde_json::Value {
        match cell {
            Cell::Number(number) => self.number(number),
            Cell::Integer(integer) => self.number(values[integer]),
            Cell::Variable(it) => values[it]
                .number()
                .map_or(json!(values[it].0), |it| json!(it)),
        }
    }

    /// That of a cell, such as `x[2,3]`.
    pub fn name_at(&self, mut place: usize) -> String {
        let Some(dimensions) = &self.dimensions else {
            return self.name.clone();
        };
        let mut indexes = Vec::new();
        for &(first, last) in dimensions.iter().rev() {
            let length = last.abs_diff(first) as usize + 1;
            indexes.insert(0, (first + (place % length) as i64).to_string());
            place /= length;
        }
        format!("{}[{}]", self.name, indexes.join(","))
    }
}
