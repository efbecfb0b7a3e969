//! A model with the names that a file gives its parts. Every reader fills one in, and every writer
//! works from one, so the rules of a model are checked in one place, while the line is still known.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use quadrille_base::{Constraints, Integers, Lists, OptionId, Penalty, Texts};
use quadrille_core::{BuildError, Model};

use super::error::{Warning, quote};
use super::file::Spellings;
use super::lookalikes::Lookalikes;
use super::names::Names;
use super::nonogram::Nonogram;
use super::stated::Variables;

#[derive(Clone, Debug)]
pub(crate) struct Column {
    number: u32,
    /// `None` for a secondary item.
    pub bounds: Option<(usize, usize)>,
    /// Whether it occurs once only because the file gives it no bounds.
    has_default_bounds: bool,
    /// Whether an option gives it a weight above 1, or it has a penalty. Either needs stated bounds.
    pub is_weighted: bool,
    /// The number of options that hold it, and the position after the last.
    pub degree: u32,
    after_last_row: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    position: u32,
    cells: Range<u32>,
    pub cost: i64,
    pub is_labeled: bool,
    /// Whether its label is a JSON number.
    pub is_numbered: bool,
    pub has_primary: bool,
}

/// An entry of an option, with its item and its color by number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cell {
    pub item: u32,
    pub color: Option<u32>,
    pub weight: usize,
}

/// What a reader knows of an option beside its entries.
#[derive(Clone, Copy)]
pub(crate) enum Caption<'a> {
    Label(&'a str),
    /// A label that is a JSON number, as it was written.
    Number(&'a str),
    Line(&'a str),
    None,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub names: Names,
    pub colors: Names,
    pub warnings: Vec<Warning>,
    /// What is valid, but more likely a slip. The file is refused unless its format is given.
    pub doubts: Vec<Warning>,
    /// They name options by position, so with any, every row must have a primary item.
    pub constraints: Constraints,
    /// Each with the number of its item.
    pub penalties: Vec<(u32, Penalty)>,
    /// The puzzle, if it was read from one.
    pub nonogram: Option<Nonogram>,
    /// The variables, if it was stated in those.
    pub variables: Option<Arc<Variables>>,
    /// As a model has them. They name options by position, as rules do.
    pub chosen: Option<Arc<[OptionId]>>,
    integers: Option<Arc<Integers>>,
    /// Per row: what to show for it, which is its label if it `is_labeled`.
    texts: Texts,
    /// Per row, as far as the last one that has costs in further objectives.
    later_costs: Vec<Box<[i64]>>,
    /// Per entry.
    items: Vec<u32>,
    /// Per entry, as far as the last one that has a color.
    entry_colors: Vec<Option<u32>>,
    /// Per entry, as far as the last one whose weight is not 1.
    weights: Vec<usize>,
    lookalikes: Lookalikes,
    /// How many colors `lookalikes` has seen.
    checked_colors: usize,
}

impl Sheet {
    pub fn declare(&mut self, name: &str, bounds: Option<(usize, usize)>) -> Result<(), String> {
        if let Some((lower, upper)) = bounds.filter(|(lower, upper)| lower > upper) {
            return Err(format!(
                "item {} has a lower bound of {lower}, above its upper bound of {upper}",
                quote(name)
            ));
        }
        let number = self.columns.len() as u32;
        if self.names.add(name) != number {
            return Err(format!("item {} is declared twice", quote(name)));
        }
        self.columns.push(Column {
            number,
            bounds,
            has_default_bounds: false,
            is_weighted: false,
            degree: 0,
            after_last_row: 0,
        });
        Ok(())
    }

    /// Declares a primary item to which the file gives no bounds, so that it takes no weights.
    pub fn declare_primary(&mut self, name: &str) -> Result<(), String> {
        let number = self.columns.len();
        self.declare(name, Some((1, 1)))?;
        self.columns[number].has_default_bounds = true;
        Ok(())
    }

    pub fn find(&self, name: &str) -> Result<u32, String> {
        (self.names.find(name)).ok_or_else(|| format!("unknown item {}", quote(name)))
    }

    pub fn name(&self, column: &Column) -> &str {
        self.names.get(column.number)
    }

    /// What to show for a row, which is its label if it `is_labeled`.
    pub fn text(&self, row: &Row) -> &str {
        self.texts.get(row.position as usize).unwrap_or_default()
    }

    /// A row's costs in the objectives after the first.
    pub fn later_costs(&self, row: &Row) -> &[i64] {
        (self.later_costs.get(row.position as usize)).map_or(&[], |costs| costs)
    }

    /// Gives those to the row that was ended last.
    pub fn set_later_costs(&mut self, costs: Box<[i64]>) {
        if !costs.is_empty() {
            self.later_costs.resize(self.rows.len() - 1, Box::default());
            self.later_costs.push(costs);
        }
    }

    /// Adds an entry to the option being read.
    pub fn add(&mut self, item: u32, color: Option<&str>) -> Result<(), String> {
        let column = &mut self.columns[item as usize];
        let after = self.rows.len() as u32 + 1;
        if std::mem::replace(&mut column.after_last_row, after) == after {
            return Err(format!(
                "item {} is in this option twice",
                quote(self.names.get(item))
            ));
        }
        if color.is_some() && column.bounds.is_some() {
            return Err(format!(
                "item {} is primary, and only secondary items take colors",
                quote(self.names.get(item))
            ));
        }
        column.degree += 1;
        if let Some(color) = color {
            self.entry_colors.resize(self.items.len(), None);
            self.entry_colors.push(Some(self.colors.add(color)));
        }
        self.items.push(item);
        Ok(())
    }

    /// Adds an entry to the option being read, by its item's name.
    pub fn add_named(&mut self, name: &str, color: Option<&str>) -> Result<(), String> {
        self.add(self.find(name)?, color)
    }

    /// Gives a weight to the entry that was added last.
    pub fn weigh(&mut self, weight: usize) -> Result<(), String> {
        let last = self.items.len() - 1;
        let item = self.items[last];
        let column = &mut self.columns[item as usize];
        if column.bounds.is_none() {
            return Err(format!(
                "item {} is secondary, and only primary items take weights",
                quote(self.names.get(item))
            ));
        }
        if weight == 0 {
            return Err(format!(
                "item {} has a weight of 0, but a weight must be positive",
                quote(self.names.get(item))
            ));
        }
        if weight != 1 && column.has_default_bounds {
            return Err(format!(
                "item {} has a weight of {weight}, but was given no bounds; \
                 say what its weights must add up to where it is declared",
                quote(self.names.get(item))
            ));
        }
        if weight != 1 {
            column.is_weighted = true;
            self.weights.resize(last, 1);
            self.weights.push(weight);
        }
        Ok(())
    }

    /// Adds a penalty to an item, by its name.
    pub fn penalize(&mut self, name: &str, penalty: Penalty) -> Result<(), String> {
        let item = self.find(name)?;
        let column = &mut self.columns[item as usize];
        if column.bounds.is_none() || column.has_default_bounds {
            return Err(format!(
                "item {} has a penalty, but was given no bounds; \
                 declare it as primary, with how far it may be from its target",
                quote(name)
            ));
        }
        column.is_weighted = true;
        self.penalties.push((item, penalty));
        Ok(())
    }

    /// Whether the options' first costs say all that there is to say of a solution's cost.
    pub fn has_plain_costs(&self) -> bool {
        self.penalties.is_empty() && self.later_costs.is_empty()
    }

    pub fn has_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    /// The first entry whose weight is not 1, as a refusal names it.
    pub fn first_weight(&self) -> Option<String> {
        let entry = self.weights.iter().position(|&weight| weight != 1)?;
        let name = quote(self.names.get(self.items[entry]));
        let position = self
            .rows
            .partition_point(|row| row.cells.end as usize <= entry);
        Some(format!("the weight of item {name} in option {position}"))
    }

    /// Ends the option being read, which is on `line`.
    pub fn end_row(&mut self, line: usize, cost: i64, caption: Caption<'_>) {
        let start = self.rows.last().map_or(0, |row| row.cells.end);
        let cells = start..self.items.len() as u32;
        let position = self.rows.len();
        let is_primary = |&item: &u32| self.columns[item as usize].bounds.is_some();
        let has_primary = self.items[start as usize..].iter().any(is_primary);
        if !has_primary {
            self.warn(
                line,
                format!("option {position} has no primary item, and is left out"),
            );
        }
        for number in self.checked_colors..self.colors.len() {
            let color = self.colors.get(number as u32);
            let message = self.lookalikes.check(color, "colors");
            self.doubts
                .extend(message.map(|message| Warning { line, message }));
        }
        self.checked_colors = self.colors.len();
        let text = match caption {
            Caption::Label(text) | Caption::Number(text) | Caption::Line(text) => text,
            Caption::None => &self.spell(cells.clone()),
        };
        self.texts.set(position, text);
        self.rows.push(Row {
            position: position as u32,
            cells,
            cost,
            is_labeled: matches!(caption, Caption::Label(_) | Caption::Number(_)),
            is_numbered: matches!(caption, Caption::Number(_)),
            has_primary,
        });
    }

    /// Entries as DLX text has them.
    fn spell(&self, entries: Range<u32>) -> String {
        let mut text = String::with_capacity(8 * entries.len());
        for cell in self.cells_in(entries) {
            if cell.weight != 1 {
                let _ = write!(text, "{}|", cell.weight);
            }
            text += self.names.get(cell.item);
            if let Some(color) = cell.color {
                text.extend([":", self.colors.get(color)]);
            }
            text.push(' ');
        }
        text.pop();
        text
    }

    pub fn warn(&mut self, line: usize, message: impl Into<String>) {
        let message = message.into();
        self.warnings.push(Warning { line, message });
    }

    pub fn doubt(&mut self, line: usize, message: impl Into<String>) {
        let message = message.into();
        self.doubts.push(Warning { line, message });
    }

    pub fn cells(&self, row: &Row) -> impl ExactSizeIterator<Item = Cell> + Clone + use<'_> {
        self.cells_in(row.cells.clone())
    }

    fn cells_in(&self, entries: Range<u32>) -> impl ExactSizeIterator<Item = Cell> + Clone {
        (entries.start as usize..entries.end as usize).map(|entry| Cell {
            item: self.items[entry],
            color: self.entry_colors.get(entry).copied().flatten(),
            weight: self.weights.get(entry).copied().unwrap_or(1),
        })
    }

    /// Per item: the options that hold it, in order, each by its position.
    pub fn holders(&self) -> Lists<(usize, Cell)> {
        let cells = self.rows.iter().enumerate().flat_map(|(position, row)| {
            self.cells(row)
                .map(move |cell| (cell.item as usize, (position, cell)))
        });
        Lists::grouped(self.columns.len(), cells)
    }

    /// The model, and each row's option in it.
    pub fn build(&self) -> Result<(Model<usize>, Vec<Option<OptionId>>), BuildError> {
        let mut builder = Model::builder();
        builder.inherit(&self.constraints);
        builder.declared().chosen = self.chosen.clone();
        builder.declared().integers = self.integers.clone();
        builder.declared().names = self.names.texts.clone();
        builder.reserve(self.columns.len(), self.rows.len(), self.items.len());
        let items = Vec::from_iter(self.columns.iter().map(|column| match column.bounds {
            Some((1, 1)) if !column.is_weighted => builder.primary(),
            Some((lower, upper)) => builder.bounded(lower..=upper),
            None => builder.secondary(),
        }));
        let entry = |cell: Cell| match cell.color {
            Some(color) => items[cell.item as usize].colored(color as usize),
            None => items[cell.item as usize].weighted(cell.weight),
        };
        let ids = Vec::from_iter(self.rows.iter().enumerate().map(|(position, row)| {
            row.has_primary
                .then(|| builder.option_with_cost(position, self.cells(row).map(entry), row.cost))
        }));
        for ((row, later), &id) in self.rows.iter().zip(&self.later_costs).zip(&ids) {
            if let Some(id) = id.filter(|_| !later.is_empty()) {
                builder.set_costs(id, &[&[row.cost], &**later].concat());
            }
        }
        for &(item, penalty) in &self.penalties {
            builder.penalize(items[item as usize], penalty);
        }
        let mut model = builder.build()?;
        if let Some(variables) = &self.variables {
            model = model.with_predecessor_of(variables.model());
        }
        Ok((model, ids))
    }

    pub fn of_model<L>(model: &Model<L>, mut label: impl FnMut(&L) -> Option<String>) -> Sheet {
        let labels = model.options().map(|option| label(model.label(option)));
        let spellings = Spellings {
            items: unique_names(model.items().map(|item| model.name(item)), "i"),
            colors: Vec::new(),
            labels: labels.map(|label| Some((label?, false))).collect(),
        };
        Sheet::spelled(&model.map_labels(|_| ()), &spellings, Caption::None)
    }

    /// An option with no label gets the `usual` caption.
    pub fn spelled(model: &Model<()>, spellings: &Spellings, usual: Caption<'_>) -> Sheet {
        const VALID: &str = "a built model obeys the rules";
        let mut sheet = Sheet {
            constraints: model.declared().constraints.clone(),
            chosen: model.declared().chosen.clone(),
            integers: model.problem().integers.clone(),
            ..Sheet::default()
        };
        for (item, name) in model.items().zip(&spellings.items) {
            let bounds = model.bounds(item).map(|bounds| bounds.into_inner());
            sheet.declare(name, bounds).expect(VALID);
        }
        let color = |color: usize| match spellings.colors.get(color) {
            Some(name) => Cow::from(name),
            None => color.to_string().into(),
        };
        for option in model.options() {
            for entry in model.entries(option) {
                let item = entry.item().index() as u32;
                (sheet.add(item, entry.color().map(color).as_deref())).expect(VALID);
                if entry.weight() != 1 {
                    sheet.weigh(entry.weight()).expect(VALID);
                }
            }
            let caption = match spellings.labels.get(option.index()) {
                Some(Some((number, true))) => Caption::Number(number),
                Some(Some((label, false))) => Caption::Label(label),
                _ => usual,
            };
            sheet.end_row(0, model.cost(option), caption);
            let later = model.declared().later_costs.iter();
            let later = later.map(|costs| costs.get(option.index()).copied().unwrap_or(0));
            sheet.set_later_costs(later.collect());
        }
        for &(item, penalty) in model.penalties() {
            let name = sheet.names.get(item.index() as u32).to_owned();
            sheet.penalize(&name, penalty).expect(VALID);
        }
        sheet
    }
}

/// An item's upper bound, if it has one and all its `weights` together would break it.
pub(super) fn binding_upper(upper: usize, weights: impl Iterator<Item = usize>) -> Option<usize> {
    (upper < weights.fold(0, usize::saturating_add)).then_some(upper)
}

/// Keeps the first use of each name, and fills the gaps with `prefix` and a number.
pub(super) fn unique_names<'a>(
    names: impl Iterator<Item = Option<&'a str>>,
    prefix: &str,
) -> Vec<String> {
    let mut taken = HashSet::default();
    let kept: Vec<_> = names
        .map(|name| name.filter(|&name| taken.insert(name)))
        .collect();
    let mut fresh = (0u64..)
        .map(|number| format!("{prefix}{number}"))
        .filter(|name| !taken.contains(name.as_str()));
    kept.into_iter()
        .filter_map(|name| name.map(str::to_owned).or_else(|| fresh.next()))
        .collect()
}
