//! A model with the names that a file gives its parts. Every reader fills one in, and every writer
//! works from one, so the rules of a model are checked in one place, while the line is still known.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::error::{Warning, quote};
use crate::{BuildError, Entry, Model, OptionId};

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub name: String,
    /// `None` for a secondary item.
    pub bounds: Option<(usize, usize)>,
    /// The number of options that hold it, and the position of the last.
    pub degree: usize,
    last_row: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    cells: Range<usize>,
    pub cost: i64,
    /// What to show for it, which is its label if it `is_labeled`.
    pub text: Box<str>,
    pub is_labeled: bool,
    pub has_primary: bool,
}

/// An item, and its color if it has one, by number.
pub(super) type Cell = (u32, Option<u32>);

/// What a reader knows of an option beside its entries.
pub(super) enum Caption<'a> {
    Label(&'a str),
    Line(&'a str),
    None,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub colors: Vec<String>,
    pub warnings: Vec<Warning>,
    cells: Vec<Cell>,
    column_numbers: HashMap<String, u32>,
    color_numbers: HashMap<String, u32>,
}

impl Sheet {
    pub fn declare(&mut self, name: &str, bounds: Option<(usize, usize)>) -> Result<(), String> {
        if let Some((lower, upper)) = bounds.filter(|(lower, upper)| lower > upper) {
            return Err(format!(
                "item {} has a lower bound of {lower}, above its upper bound of {upper}",
                quote(name)
            ));
        }
        if self
            .column_numbers
            .insert(name.to_owned(), self.columns.len() as u32)
            .is_some()
        {
            return Err(format!("item {} is declared twice", quote(name)));
        }
        self.columns.push(Column {
            name: name.to_owned(),
            bounds,
            degree: 0,
            last_row: None,
        });
        Ok(())
    }

    pub fn find(&self, name: &str) -> Result<u32, String> {
        self.column_numbers
            .get(name)
            .copied()
            .ok_or_else(|| format!("unknown item {}", quote(name)))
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
        let color = color.map(|color| {
            self.color_numbers.get(color).copied().unwrap_or_else(|| {
                self.color_numbers
                    .insert(color.to_owned(), self.colors.len() as u32);
                self.colors.push(color.to_owned());
                self.colors.len() as u32 - 1
            })
        });
        self.cells.push((item, color));
        Ok(())
    }

    /// Ends the option being read, which is on `line`.
    pub fn end_row(&mut self, line: usize, cost: i64, caption: Caption<'_>) {
        let cells = self.rows.last().map_or(0, |row| row.cells.end)..self.cells.len();
        let has_primary = self.cells[cells.clone()]
            .iter()
            .any(|cell| self.columns[cell.0 as usize].bounds.is_some());
        if !has_primary {
            self.warn(
                line,
                format!(
                    "option {} has no primary item, and is left out",
                    self.rows.len()
                ),
            );
        }
        let spell = |&(item, color): &Cell| {
            let name = &self.columns[item as usize].name;
            color.map_or_else(
                || name.clone(),
                |color| format!("{name}:{}", self.colors[color as usize]),
            )
        };
        let text = match caption {
            Caption::Label(text) | Caption::Line(text) => text.into(),
            Caption::None => Vec::from_iter(self.cells[cells.clone()].iter().map(spell))
                .join(" ")
                .into(),
        };
        self.rows.push(Row {
            cells,
            cost,
            text,
            is_labeled: matches!(caption, Caption::Label(_)),
            has_primary,
        });
    }

    pub fn warn(&mut self, line: usize, message: String) {
        self.warnings.push(Warning { line, message });
    }

    pub fn cells(&self, row: &Row) -> &[Cell] {
        &self.cells[row.cells.clone()]
    }

    /// The model, and each row's option in it.
    pub fn build(&self) -> Result<(Model<usize>, Vec<Option<OptionId>>), BuildError> {
        let mut builder = Model::builder();
        let items = Vec::from_iter(self.columns.iter().map(|column| {
            let item = match column.bounds {
                Some((lower, upper)) => builder.bounded(lower..=upper),
                None => builder.secondary(),
            };
            builder.name(item, &column.name)
        }));
        let entry = |&(item, color): &Cell| {
            let item = items[item as usize];
            color.map_or(Entry::from(item), |color| item.colored(color as usize))
        };
        let ids = Vec::from_iter(self.rows.iter().enumerate().map(|(position, row)| {
            row.has_primary.then(|| {
                builder.option_with_cost(position, self.cells(row).iter().map(entry), row.cost)
            })
        }));
        Ok((builder.build()?, ids))
    }

    pub fn of_model<L>(model: &Model<L>, mut label: impl FnMut(&L) -> Option<String>) -> Sheet {
        const VALID: &str = "a built model obeys the rules";
        let mut sheet = Sheet::default();
        for (item, name) in model.items().zip(unique_names(
            model.items().map(|item| model.name(item)),
            "i",
        )) {
            sheet
                .declare(&name, model.bounds(item).map(|bounds| bounds.into_inner()))
                .expect(VALID);
        }
        for option in model.options() {
            for entry in model.entries(option) {
                let color = entry.color().map(|color| color.to_string());
                sheet
                    .add(entry.item().index() as u32, color.as_deref())
                    .expect(VALID);
            }
            let label = label(model.label(option));
            sheet.end_row(
                0,
                model.cost(option),
                label.as_deref().map_or(Caption::None, Caption::Label),
            );
        }
        sheet
    }
}

/// Keeps the first use of each name, and fills the gaps with `prefix` and a number.
pub(super) fn unique_names<'a>(
    names: impl Iterator<Item = Option<&'a str>>,
    prefix: &str,
) -> Vec<String> {
    let mut taken = HashSet::new();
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
