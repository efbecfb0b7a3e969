//! Tells a matrix's header and row labels from its zeros and ones.
//!
//! The danger is to take a row or a column with a wrong value in it for names. So names must look
//! unlike data as a whole, and anything in between is left as data, to be refused. Where both
//! readings are likely, the error names the flag that settles it.

use super::cells::{
    LABEL_HEADING, are_distinct, are_names, are_numbers, count_from, is_bit, is_nan, is_number,
    is_written_zero,
};
use super::columns;
use super::lines::Line;
use crate::format::error::ReadError;
use crate::format::hints::Hints;

/// What people put in a cell of a spreadsheet to mean 1 or 0.
const MARKS: [&str; 13] = [
    "x", "y", "yes", "t", "*", "×", "✓", "✔", "n", "no", "f", "o", "-",
];

/// What people and pandas call a column of row labels.
const INDEX_HEADINGS: [&str; 7] = ["id", "index", "idx", "row", "piece", "label", "unnamed: 0"];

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
pub(super) fn of(lines: &[Line], hints: &Hints) -> Result<Arrangement, ReadError> {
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
    if hints.header.is_none() && margins.is_header_in_doubt(has_header, has_labels) {
        let message = "this line may be a header or a row; give --header yes or --header no";
        return Err(ReadError::at(first.number, message));
    }
    if hints.row_labels.is_none()
        && let Some(row) = margins.doubt_about_labels(has_header, has_labels)
    {
        let message = "the first column may be labels or an item, whose cells are 0 or 1; \
                       give --row-labels yes or --row-labels no";
        return Err(ReadError::at(lines[row].number, message).in_column(1));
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
            let error = ReadError::at(first.number, "this column has no name");
            return Err(error.in_column(column + 1));
        }
        Vec::from_iter(top[start..end].iter().map(|&name| name.to_owned()))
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

    fn has_index_heading(&self) -> bool {
        let corner = self.corner().to_lowercase();
        INDEX_HEADINGS.contains(&&*corner) || corner.ends_with("_id") || corner.ends_with(" id")
    }

    /// A header is in doubt if it may be a row with a slip, and a row if pandas heads columns so.
    fn is_header_in_doubt(&self, has_header: bool, has_labels: bool) -> bool {
        let names = &self.top[usize::from(has_labels)..];
        if !has_header {
            let lacks_label = has_labels && self.corner().is_empty() && names == ["1"];
            return lacks_label || names == ["0"] || names == ["0", "1"];
        }
        let bits = names.iter().filter(|name| !name.is_empty() && is_bit(name));
        let is_numbered = count_from(0, names) || count_from(1, names);
        2 * bits.count() >= names.len() && !is_numbered && self.corner() != LABEL_HEADING
    }

    /// If the first column may be labels as well as an item, the first row to show that.
    fn doubt_about_labels(&self, has_header: bool, has_labels: bool) -> Option<usize> {
        if has_header && self.has_index_heading() && self.top.len() > 1 {
            return (!has_labels).then_some(0);
        } else if !has_labels || has_header && self.corner() == LABEL_HEADING {
            return None;
        } else if has_header && self.corner().is_empty() {
            // One column with decimal commas looks like this.
            let repeats = self.below.iter().all(|cell| is_bit(cell)) && !are_distinct(self.below);
            return repeats.then_some(1);
        }
        let start = usize::from(has_header);
        let column = &[&self.top[..1], self.below].concat()[start..];
        let odd = Vec::from_iter(column.iter().copied().filter(|cell| !is_bit(cell)));
        let is_mark = |cell: &&str| is_nan(cell) || MARKS.contains(&&*cell.to_lowercase());
        let is_one_slip = odd.len() < 2 && column.len() > odd.len();
        // Numbers that do not count the rows may be costs or weights.
        let may_be_data = are_numbers(&odd) && !count_from(0, column) && !count_from(1, column);
        let row = column.iter().position(|cell| !is_bit(cell)).unwrap_or(0);
        (is_one_slip || may_be_data || odd.iter().all(is_mark)).then_some(start + row)
    }
}
