//! What all readers of matrices share: how columns become items, and how large a stated size may
//! be.

use std::collections::HashSet;

use crate::format::error::quote;
use crate::format::hints::Hints;
use crate::format::sheet::Sheet;

/// How many more rows or columns a file may state than it has bytes. Each of those is all zeros,
/// and costs memory though it takes no room in the file.
const MOST_UNWRITTEN: usize = 100_000;

/// The names of columns that have no header.
pub(in crate::format) fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|column| column.to_string()).collect()
}

/// Declares an item for each name: primary, unless the hints make it secondary.
pub(in crate::format) fn declare(
    sheet: &mut Sheet,
    names: &[String],
    hints: &Hints,
) -> Result<(), String> {
    let secondary = HashSet::<&String>::from_iter(&hints.secondary);
    for name in names {
        sheet.declare(name, (!secondary.contains(name)).then_some((1, 1)))?;
    }
    let is_unknown = |name: &&String| sheet.find(name).is_err();
    let Some(unknown) = hints.secondary.iter().find(is_unknown) else {
        return Ok(());
    };
    let mut message = format!("there is no column {} to make secondary", quote(unknown));
    if let Some(first) = names.first() {
        message += &format!("; the first is {}", quote(first));
    }
    Err(message)
}

/// The message for a row of the wrong length.
pub(in crate::format) fn uneven(cells: usize, width: usize) -> String {
    format!("this row has {cells} cells, but the first has {width}")
}

/// A sheet with the columns of a file that states its size, and has no header or labels.
pub(super) fn of_stated_size(
    rows: usize,
    columns: usize,
    file_bytes: usize,
    hints: &Hints,
) -> Result<Sheet, String> {
    if hints.header == Some(true) || hints.row_labels == Some(true) {
        return Err("a matrix in this format has no header and no row labels".to_owned());
    }
    check_stated_size(rows, columns, file_bytes)?;
    let mut sheet = Sheet::default();
    declare(&mut sheet, &numbered(columns), hints)?;
    Ok(sheet)
}

pub(in crate::format) fn check_stated_size(
    rows: usize,
    columns: usize,
    file_bytes: usize,
) -> Result<(), String> {
    if rows.max(columns) > file_bytes + MOST_UNWRITTEN {
        return Err(format!(
            "a size of {rows} by {columns} is past the limit: \
             {MOST_UNWRITTEN} more rows or columns than the file has bytes"
        ));
    }
    Ok(())
}
