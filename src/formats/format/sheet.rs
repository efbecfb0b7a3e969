//! A model with the names that a file gives its parts. Every reader fills one in, and every writer
//! works from one, so the rules of a model are checked in one place, while the line is still known.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use quadrille_base::{Constraints, Integers, Lists, OptionId, Penalty};
use quadrille_core::{BuildError, Model};

use super::error::{Warning, quote};
use super::lookalikes::Lookalikes;
use super::nonogram::Nonogram;
use super::stated::Variables;

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub name: String,
    /// `None` for a secondary item.
    pub bounds: Option<(usize, usize)>,
    /// Whether it occurs once only because the file gives it no bounds.
    has_default_bounds: bool,
    /// Whether an option gives it a weight above 1, or it has a penalty. Either needs stated bounds.
    pub is_weighted: bool,
    /// The number of options that hold it, and the position of the last.
    pub degree: usize,
    last_row: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    cells: Range<usize>,
    pub cost: i64,
    /// Its costs in further objectives.
    pub later_costs: Box<[i64]>,
    /// What to show for it, which is its label if it `is_labeled`.
    pub text: Box<str>,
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
    pub colors: Vec<String>,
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
    /// The item and the color of each entry.
    cells: Vec<(u32, Option<u32>)>,
    /// Per entry, as far as the last one whose weight is not 1.
    weights: Vec<usize>,
    column_numbers: HashMap<String, u32>,
    color_numbers: HashMap<String, u32>,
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
        if self
            .column_numbers
            .insert(name.to_owned(), number)
            .is_some()
        {
            return Err(format!("item {} is declared twice", quote(name)));
        }
        self.columns.push(Column {
            name: name.to_owned(),
            bounds,
            has_default_bounds: false,
            is_weighted: false,
            degree: 0,
            last_row: None,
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
        self.column_numbers
            .get(name)
            .copied()
            .ok_or_else(|| format!("unknown item {}", quote(name)))
    }

    pub fn find_color(&self, color: &str) -> Option<u32> {
        self.color_numbers.get(color).copied()
    }

    /// Adds an entry to the option being read.
    pub fn add(&mut self, item: u32, color: Option<&str>) -> Result<(), String> {
        let column = &mut self.columns[item as usize];
        if column.last_row.replace(self.rows.len()) == Some(self.rows.len()) {
            return Err(format!(
                "item {} is in this option twice",
                quote(&column.name)
            ));
        }
        if color.is_some() && column.bounds.is_some() {
            return Err(format!(
                "item {} is primary, and only secondary items take colors",
                quote(&column.name)
            ));
        }
        column.degree += 1;
        let color = color.map(|color| self.color_number(color));
        self.cells.push((item, color));
        Ok(())
    }

    /// Adds an entry to the option being read, by its item's name.
    pub fn add_named(&mut self, name: &str, color: Option<&str>) -> Result<(), String> {
        self.add(self.find(name)?, color)
    }

    /// Gives a weight to the entry that was added last.
    pub fn weigh(&mut self, weight: usize) -> Result<(), String> {
        let last = self.cells.len() - 1;
        let column = &mut self.columns[self.cells[last].0 as usize];
        if column.bounds.is_none() {
            return Err(format!(
                "item {} is secondary, and only primary items take weights",
                quote(&column.name)
            ));
        }
        if weight == 0 {
            return Err(format!(
                "item {} has a weight of 0, but a weight must be positive",
                quote(&column.name)
            ));
        }
        if weight != 1 && column.has_default_bounds {
            return Err(format!(
                "item {} has a weight of {weight}, but was given no bounds; \
                 say what its weights must add up to where it is declared",
                quote(&column.name)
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
        self.penalties.is_empty() && self.rows.iter().all(|row| row.later_costs.is_empty())
    }

    pub fn has_weights(&self) -> bool {
        !self.weights.is_empty()
    }

    /// The first entry whose weight is not 1, as a refusal names it.
    pub fn first_weight(&self) -> Option<String> {
        let entry = self.weights.iter().position(|&weight| weight != 1)?;
        let name = quote(&self.columns[self.cells[entry].0 as usize].name);
        let position = self.rows.partition_point(|row| row.cells.end <= entry);
        Some(format!("the weight of item {name} in option {position}"))
    }

    fn color_number(&mut self, color: &str) -> u32 {
        if let Some(number) = self.find_color(color) {
            return number;
        }
        let number = self.colors.len() as u32;
        self.color_numbers.insert(color.to_owned(), number);
        self.colors.push(color.to_owned());
        number
    }

    /// Ends the option being read, which is on `line`.
    pub fn end_row(&mut self, line: usize, cost: i64, caption: Caption<'_>) {
        let start = self.rows.last().map_or(0, |row| row.cells.end);
        let cells = start..self.cells.len();
        let is_primary = |cell: Cell| self.columns[cell.item as usize].bounds.is_some();
        let has_primary = self.cells_in(cells.clone()).any(is_primary);
        if !has_primary {
            let position = self.rows.len();
            self.warn(
                line,
                format!("option {position} has no primary item, and is left out"),
            );
        }
        for color in &self.colors[self.checked_colors..] {
            let message = self.lookalikes.check(color, "colors");
            self.doubts
                .extend(message.map(|message| Warning { line, message }));
        }
        self.checked_colors = self.colors.len();
        let text = match caption {
            Caption::Label(text) | Caption::Number(text) | Caption::Line(text) => text.into(),
            Caption::None => self.spell(cells.clone()).into(),
        };
        self.rows.push(Row {
            cells,
            cost,
            later_costs: Box::default(),
            text,
            is_labeled: matches!(caption, Caption::Label(_) | Caption::Number(_)),
            is_numbered: matches!(caption, Caption::Number(_)),
            has_primary,
        });
    }

    /// Entries as DLX text has them.
    fn spell(&self, entries: Range<usize>) -> String {
        let entry = |cell: Cell| {
            let name = &self.columns[cell.item as usize].name;
            match (cell.color, cell.weight) {
                (Some(color), _) => format!("{name}:{}", self.colors[color as usize]),
                (None, 1) => name.clone(),
                (None, weight) => format!("{weight}|{name}"),
            }
        };
        Vec::from_iter(self.cells_in(entries).map(entry)).join(" ")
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

    fn cells_in(&self, entries: Range<usize>) -> impl ExactSizeIterator<Item = Cell> + Clone {
        entries.map(|entry| Cell {
            item: self.cells[entry].0,
            color: self.cells[entry].1,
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
        let items = Vec::from_iter(self.columns.iter().map(|column| {
            let item = match column.bounds {
                Some((1, 1)) if !column.is_weighted => builder.primary(),
                Some((lower, upper)) => builder.bounded(lower..=upper),
                None => builder.secondary(),
            };
            builder.name(item, &column.name)
        }));
        let entry = |cell: Cell| match cell.color {
            Some(color) => items[cell.item as usize].colored(color as usize),
            None => items[cell.item as usize].weighted(cell.weight),
        };
        let ids = Vec::from_iter(self.rows.iter().enumerate().map(|(position, row)| {
            row.has_primary
                .then(|| builder.option_with_cost(position, self.cells(row).map(entry), row.cost))
        }));
        for (row, &id) in self.rows.iter().zip(&ids) {
            if let Some(id) = id.filter(|_| !row.later_costs.is_empty()) {
                builder.set_costs(id, &[&[row.cost], &*row.later_costs].concat());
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
        const VALID: &str = "a built model obeys the rules";
        let mut sheet = Sheet {
            constraints: model.declared().constraints.clone(),
            chosen: model.declared().chosen.clone(),
            integers: model.problem().integers.clone(),
            ..Sheet::default()
        };
        let names = unique_names(model.items().map(|item| model.name(item)), "i");
        for (item, name) in model.items().zip(names) {
            let bounds = model.bounds(item).map(|bounds| bounds.into_inner());
            sheet.declare(&name, bounds).expect(VALID);
        }
        for option in model.options() {
            for entry in model.entries(option) {
                let color = entry.color().map(|color| color.to_string());
                let item = entry.item().index() as u32;
                sheet.add(item, color.as_deref()).expect(VALID);
                if entry.weight() != 1 {
                    sheet.weigh(entry.weight()).expect(VALID);
                }
            }
            let label = label(model.label(option));
            let caption = label.as_deref().map_or(Caption::None, Caption::Label);
            sheet.end_row(0, model.cost(option), caption);
            let later = model.declared().later_costs.iter();
            let later = later.map(|costs| costs.get(option.index()).copied().unwrap_or(0));
            sheet.rows[option.index()].later_costs = later.collect();
        }
        for &(item, penalty) in model.penalties() {
            let name = sheet.columns[item.index()].name.clone();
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
