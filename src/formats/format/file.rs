//! A model that was read from a file, or is to be written to one.

use quadrille_base::{Item, OptionId};
use quadrille_core::Model;

use super::error::{ExportError, ReadError, Warning};
use super::nonogram::Nonogram;
use super::sheet::{Caption, Sheet};
use super::stated::Variables;
use super::{cnf, dlx, json, lp, matrix};

/// A form in which a model can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// DLX text. A name that it cannot spell is replaced, and recorded in a comment, as labels are.
    Dlx,
    /// DLX text within the limits of Knuth's own programs, which take no weights.
    StrictDlx,
    /// The JSON form, which alone holds built-in rules, penalties and several objectives. It can
    /// express every model that has no constraint of your own.
    Json,
    /// A 0/1 matrix, which has no secondary items, multiplicities, weights or costs.
    Csv,
    /// DIMACS CNF, with one satisfying assignment for each solution. It has no costs.
    Cnf,
    /// CPLEX's LP text, for solvers of integer programs. Its numbers have at most 15 digits.
    Lp,
}

/// A model as a file has it.
///
/// Each option's label is its *position* in the file, from 0. That can differ from its
/// [`OptionId`], because an option with no primary item is left out of the model, with a warning,
/// but keeps its position.
#[derive(Clone, Debug)]
pub struct ModelFile {
    sheet: Sheet,
    model: Model<usize>,
    /// Per position.
    ids: Vec<Option<OptionId>>,
}

impl ModelFile {
    pub(super) fn new(mut sheet: Sheet) -> Result<ModelFile, ReadError> {
        sheet.warnings.append(&mut sheet.doubts);
        sheet.warnings.sort_by_key(Warning::line);
        let (model, ids) = sheet
            .build()
            .map_err(|error| ReadError::new(error.to_string()))?;
        Ok(ModelFile { sheet, model, ids })
    }

    /// A file for a model made in code, to export. `label` gives each option's label in the file,
    /// if it is to have one. An item with no name, or with the name of an earlier one, is given a
    /// new one.
    pub fn from_model<L>(model: &Model<L>, label: impl FnMut(&L) -> Option<String>) -> ModelFile {
        ModelFile::new(Sheet::of_model(model, label))
            .expect("the model has been built once already")
    }

    /// The model. Its items have the file's names.
    pub fn model(&self) -> &Model<usize> {
        &self.model
    }

    /// The item of this name, if the file has one.
    pub fn item(&self, name: &str) -> Option<Item> {
        let index = self.sheet.find(name).ok()?;
        Some(self.model.declared().item(index))
    }

    /// The number that the model has for the color of this name, if any option gives it.
    pub fn color(&self, name: &str) -> Option<usize> {
        self.sheet.colors.find(name).map(|number| number as usize)
    }

    /// The names of the colors, in the order of their numbers.
    pub fn color_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.sheet.colors.iter()
    }

    /// The puzzle, if the file was a nonogram.
    pub fn nonogram(&self) -> Option<&Nonogram> {
        self.sheet.nonogram.as_ref()
    }

    /// The variables, if the file was FlatZinc or had expressions. Its items are then the compiler's.
    pub fn variables(&self) -> Option<&Variables> {
        let variables = self.sheet.variables.as_deref();
        variables.filter(|variables| !variables.network.is_direct())
    }

    /// What was odd about the file but not wrong.
    pub fn warnings(&self) -> &[Warning] {
        &self.sheet.warnings
    }

    /// How many options the file has, counting those left out of the model.
    pub fn position_count(&self) -> usize {
        self.ids.len()
    }

    /// The option at a position in the file, unless there is none or it was left out.
    pub fn option_at(&self, position: usize) -> Option<OptionId> {
        *self.ids.get(position)?
    }

    /// An option as the file wrote it: its line of DLX text, or else its label, or else its items.
    ///
    /// # Panics
    ///
    /// If the model has no such option.
    pub fn text(&self, option: OptionId) -> &str {
        self.sheet.text(&self.sheet.rows[*self.model.label(option)])
    }

    /// The label that the file gives the option at a position, as JSON: a string or a number.
    pub fn label_json(&self, position: usize) -> Option<String> {
        json::write::label(&self.sheet, self.sheet.rows.get(position)?)
    }

    /// The file in another form, with its options at the same positions. Only strict DLX leaves out
    /// those that have no primary item.
    ///
    /// # Errors
    ///
    /// Says what the target cannot express.
    pub fn export(&self, target: Target) -> Result<String, ExportError> {
        export(&self.sheet, target)
    }
}

/// What a file calls the parts of a model that was made in code.
#[doc(hidden)]
#[derive(Debug)]
pub struct Spellings {
    /// Per item. All differ.
    pub items: Vec<String>,
    /// Per color. Any later one is called by its number.
    pub colors: Vec<String>,
    /// Per option, as far as any has one: its label, and whether that is a number.
    pub labels: Vec<Option<(String, bool)>>,
}

impl Spellings {
    pub fn export(&self, model: &Model<()>, target: Target) -> Result<String, ExportError> {
        export(&Sheet::spelled(model, self, Caption::Line("")), target)
    }
}

fn export(sheet: &Sheet, target: Target) -> Result<String, ExportError> {
    let constraints = &sheet.constraints;
    if constraints.rules().any(|rule| rule.is_none()) {
        return Err(ExportError(
            "no file can hold constraints that are written in code".into(),
        ));
    }
    if !constraints.is_empty() && target != Target::Json {
        let rule = constraints.describe(0);
        return Err(ExportError(format!("only JSON can express {rule}")));
    }
    if !sheet.has_plain_costs() && target != Target::Json {
        let message = "only JSON can express penalties and several objectives";
        return Err(ExportError(message.into()));
    }
    if sheet.chosen.is_some() && target != Target::Json {
        let message = "only JSON can express that solutions go by chosen options or variables";
        return Err(ExportError(message.into()));
    }
    match target {
        Target::Dlx => dlx::write::superset(sheet),
        Target::StrictDlx => dlx::write::strict(sheet),
        Target::Json => Ok(json::write::write(sheet)),
        Target::Csv => matrix::write::write(sheet),
        Target::Cnf => cnf::write(sheet),
        Target::Lp => lp::write(sheet),
    }
}
