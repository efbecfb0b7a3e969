//! Reads a matrix that is text with a line for each row.

use super::arrangement::{self, Arrangement};
use super::cells::{LABEL_HEADING, bit, is_written_zero, not_a_bit};
use super::lines::{self, Line};
use super::{columns, preamble};
use crate::format::error::ReadError;
use crate::format::hints::Hints;
use crate::format::sheet::{Caption, Sheet};

const MISSING: &str = "an empty cell among written zeros is a missing value, \
                       which is how pandas writes NaN; write 0 or 1";

pub(in crate::format) fn read(text: &str, hints: &Hints) -> Result<Sheet, ReadError> {
    let mut sheet = Sheet::default();
    let mut lines = lines::cut(text)?;
    let mut hints = hints.clone();
    preamble::drop_size_line(&mut lines, &hints)?;
    let may_be_packed = hints.header != Some(true) && hints.row_labels != Some(true);
    if may_be_packed && lines::are_packed(&lines) {
        lines::unpack(&mut lines);
        hints.header = Some(false);
        hints.row_labels = Some(false);
    } else {
        preamble::drop_remarks_and_titles(&mut lines);
    }
    let arrangement = arrangement::of(&lines, &hints)?;
    columns::declare(&mut sheet, &arrangement.names, &hints)
        .map_err(|message| ReadError::at(arrangement.first_line, message))?;
    let rows = &lines[usize::from(arrangement.has_header)..];
    let mut cells = rows.iter().flat_map(|row| item_cells(row, &arrangement));
    let writes_zeros = cells.clone().any(is_written_zero);
    // A spreadsheet saves an empty line as a row of empty cells.
    let is_blank = |row: &Line| writes_zeros && row.filled_cells() == 0 && row.cells.len() > 1;
    for row in rows.iter().filter(|row| !is_blank(row)) {
        read_row(row, &arrangement, writes_zeros, &hints, &mut sheet)?;
    }
    // Any text at all passes for a header and labels.
    if cells.all(str::is_empty) && !hints.is_stated && &lines[0].cells[0] != LABEL_HEADING {
        let message = "no cell is 0 or 1; if this is a matrix all the same, give --format matrix";
        return Err(ReadError::at(arrangement.first_line, message));
    }
    Ok(sheet)
}

/// The cells of a row that stand under items.
fn item_cells<'a>(
    row: &'a Line,
    arrangement: &Arrangement,
) -> impl Iterator<Item = &'a str> + Clone {
    let cells = row.cells.iter().skip(usize::from(arrangement.has_labels));
    cells.take(arrangement.names.len())
}

fn read_row(
    row: &Line,
    arrangement: &Arrangement,
    writes_zeros: bool,
    hints: &Hints,
    sheet: &mut Sheet,
) -> Result<(), ReadError> {
    if row.cells.len() != arrangement.width {
        let message = columns::uneven(row.cells.len(), arrangement.width);
        return Err(ReadError::at(row.number, message));
    }
    for (item, cell) in item_cells(row, arrangement).enumerate() {
        let column = usize::from(arrangement.has_labels) + item + 1;
        let added = match bit(cell) {
            _ if cell.is_empty() && writes_zeros => Err(MISSING.to_owned()),
            Some(true) => sheet.add(item as u32, None),
            Some(false) => Ok(()),
            None if row.number == arrangement.first_line && hints.header.is_none() => {
                Err(not_a_bit(cell) + "; if this row is a header, give --header yes")
            }
            None if column == 1 && hints.row_labels.is_none() => {
                Err(not_a_bit(cell) + "; if this column holds row labels, give --row-labels yes")
            }
            None => Err(not_a_bit(cell)),
        };
        added.map_err(|message| ReadError::at(row.number, message).in_column(column))?;
    }
    let caption = match &row.cells[0] {
        label if arrangement.has_labels && !label.is_empty() => Caption::Label(label),
        _ => Caption::None,
    };
    sheet.end_row(row.number, 0, caption);
    Ok(())
}
