//! Tells a matrix's header and row labels from its zeros and ones.
//!
//! The danger is to take a row or a column with a wrong value in it for names. So names must look
//! unlike data as a whole, and anything in between is left as data, to be refused. Each guess that
//! could be wrong gets a warning, which names the flag that settles it.

use super::cells::{
    LABEL_HEADING, are_distinct, are_names, are_numbers, count_from, is_bit, is_nan, is_number,
    is_written_zero, not_a_bit,
};
use super::columns::{self, TAKEN_FOR_LABELS};
use super::lines::Line;
use crate::format::error::ReadError;
use crate::format::hints::Hints;
use crate::format::sheet::Sheet;

/// What people put in a cell of a spreadsheet to mean 1.
const TICKS: [&str; 7] = ["x", "y", "yes", "*", "×", "✓", "✔"];

/// What people and pandas call a column of row numbers.
const INDEX_HEADINGS: [&str; 4] = ["id", "index", "idx", "Unnamed: 0"];

pub(super) struct Arrangement {
    /// The line of the header, or else of the first row.
    pub first_line: usize,
    /// The items. Cells to the right of theirs are all empty.
    pub names: Vec<String>,
    pub has_header: bool,
    pub has_labels: bool,
    /// The cells in each row.
    pub width: usize,
}

/// The first row and the first column, which may be names.
struct Margins<'a> {
    /// The first row, as far as any row has a cell that is not empty.
    top: &'a [&'a str],
    /// The first column, without its top cell.
    below: &'a [&'a str],
}

/// Finds the arrangement of `lines`, which begin with the header or the first row.
pub(super) fn of(
    lines: &[Line],
    hints: &Hints,
    sheet: &mut Sheet,
) -> Result<Arrangement, ReadError> {
    let Some((first, others)) = lines.split_first() else {
        return Err(ReadError::at(1, "the file has no rows"));
    };
    let mut top = Vec::from_iter(&first.cells);
    let below = Vec::from_iter(others.iter().map(|row| &row.cells[0]));
    // R leaves out the cell over the row labels.
    let is_short = !others.is_empty() && others.iter().all(|row| row.cells.len() == top.len() + 1);
    let is_denied = hints.header == Some(false) || hints.row_labels == Some(false);
    let seem_named = || are_names(&top) || are_names(&below) || count_from(0, &top);
    let lacks_corner = is_short && !is_denied && seem_named();
    if lacks_corner {
        top.insert(0, "");
    }
    let width = top.len();
    let used_below = others.iter().map(|row| used_width(&row.cells));
    let used = used_below
        .fold(used_width(top.iter().copied()), usize::max)
        .clamp(1, width);
    let writes_zeros = lines
        .iter()
        .flat_map(|line| &line.cells)
        .any(is_written_zero);

    let margins = Margins {
        top: &top[..used],
        below: &below,
    };
    let has_header = hints
        .header
        .unwrap_or_else(|| lacks_corner || margins.seem_headed(writes_zeros));
    let has_labels = hints
        .row_labels
        .unwrap_or_else(|| margins.seem_labeled(has_header, width));
    if hints.header.is_none()
        && let Some(doubt) = margins.doubt_about_header(has_header, has_labels)
    {
        sheet.warn(first.number, doubt);
    }
    if hints.row_labels.is_none() {
        if has_labels {
            margins.refuse_ticks(lines, has_header)?;
            sheet.warn(first.number, TAKEN_FOR_LABELS);
        } else if has_header && margins.may_have_index() {
            let doubt = "the first column is taken for an item; \
                         if it numbers the rows, give --row-labels yes";
            sheet.warn(first.number, doubt);
        }
    }

    // A spreadsheet may add empty columns on the right. They can be told from zeros only if zeros
    // are written out.
    let end = if has_header || writes_zeros {
        used
    } else {
        width
    };
    let start = usize::from(has_labels);
    let names = if has_header {
        if let Some(column) = (start..end).find(|&column| top[column].is_empty()) {
            return Err(
                ReadError::at(first.number, "this column has no name").in_column(column + 1)
            );
        }
        top[start..end]
            .iter()
            .map(|&name| name.to_owned())
            .collect()
    } else {
        columns::numbered(end - start)
    };
    Ok(Arrangement {
        first_line: first.number,
        names,
        has_header,
        has_labels,
        width,
    })
}

/// The number of cells up to the last that is not empty.
fn used_width<'a>(cells: impl IntoIterator<Item = &'a str>) -> usize {
    let filled = (1..).zip(cells).filter(|(_, cell)| !cell.is_empty());
    filled.last().map_or(0, |(width, _)| width)
}

impl Margins<'_> {
    fn corner(&self) -> &str {
        self.top[0]
    }

    /// The first row without its first cell.
    fn headings(&self) -> &[&str] {
        &self.top[1..]
    }

    /// Whether the headings are 0, 1 and so on, as pandas numbers columns.
    fn has_numbered_columns(&self) -> bool {
        !self.headings().is_empty() && count_from(0, self.headings())
    }

    /// Whether the first column counts from 0, even if it has too few rows to get past 1.
    fn has_row_numbers(&self) -> bool {
        self.top.len() > 1 && !self.below.is_empty() && count_from(0, self.below)
    }

    /// Whether the corner is a word, or nothing, above numbers that tell the rows apart.
    fn has_heading_over_numbers(&self) -> bool {
        let corner = self.corner();
        let is_word = !is_bit(corner) && !is_number(corner) && !is_nan(corner);
        let are_labels = are_numbers(self.below) && are_names(self.below);
        is_word && self.has_row_numbers() || (is_word || corner.is_empty()) && are_labels
    }

    fn seem_headed(&self, writes_zeros: bool) -> bool {
        let is_over_index =
            self.corner().is_empty() && writes_zeros || self.has_heading_over_numbers();
        self.corner() == LABEL_HEADING
            || is_over_index && self.has_numbered_columns()
            || are_names(self.headings())
            || are_names(self.top) && !are_names(self.below)
    }

    fn seem_labeled(&self, has_header: bool, width: usize) -> bool {
        if !has_header {
            return width > 1 && are_names(&[&self.top[..1], self.below].concat());
        }
        // Beside headings that are no more than 0 and 1, the corner cannot be the name of an item.
        let is_only_name = self.has_numbered_columns() && !are_names(self.headings());
        ["", LABEL_HEADING].contains(&self.corner())
            || width > 1 && are_names(self.below)
            || is_only_name && self.has_heading_over_numbers()
    }

    /// Whether a first column of zeros and ones could be an index that has too few rows to show it.
    fn may_have_index(&self) -> bool {
        let is_corner = |heading: &&str| self.corner().eq_ignore_ascii_case(heading);
        self.has_row_numbers() || INDEX_HEADINGS.iter().any(is_corner)
    }

    fn doubt_about_header(&self, has_header: bool, has_labels: bool) -> Option<&'static str> {
        let names = &self.top[usize::from(has_labels)..];
        if has_header {
            let are_bits = !names.is_empty() && names.iter().all(|name| is_bit(name));
            let is_doubtful = are_numbers(self.top) || are_bits && !self.corner().is_empty();
            return is_doubtful.then_some(
                "these numbers are taken for the names of the columns; \
                 if they are a row, give --header no",
            );
        }
        let has_corner =
            has_labels && (self.corner().is_empty() || self.has_heading_over_numbers());
        let is_doubtful =
            names == ["0"] || names == ["0", "1"] || has_corner && are_distinct(names);
        is_doubtful.then_some(
            "this is taken for a row; if it is the header that pandas writes, give --header yes",
        )
    }

    /// Refuses a first column that has one mark in some rows and nothing in the others.
    fn refuse_ticks(&self, lines: &[Line], has_header: bool) -> Result<(), ReadError> {
        if has_header && ["", LABEL_HEADING].contains(&self.corner()) {
            return Ok(());
        }
        let rows = &lines[usize::from(has_header)..];
        let mut marked = rows.iter().filter(|row| !is_bit(&row.cells[0]));
        let Some(first) = marked.next() else {
            return Ok(());
        };
        let mark = &first.cells[0];
        let is_tick = is_nan(mark) || TICKS.iter().any(|tick| mark.eq_ignore_ascii_case(tick));
        let has_unmarked = rows
            .iter()
            .any(|row| row.filled_cells() > 0 && is_bit(&row.cells[0]));
        if is_tick && has_unmarked && marked.all(|row| row.cells[0].eq_ignore_ascii_case(mark)) {
            let message = format!(
                "{}; if this column holds row labels, give --row-labels yes",
                not_a_bit(mark)
            );
            return Err(ReadError::at(first.number, message).in_column(1));
        }
        Ok(())
    }
}
