//! What stands above a matrix and its header: remarks, titles, or a line with its size.

use super::cells::{are_names, is_bit, is_digits, is_nan};
use super::lines::{Line, are_packed};
use crate::format::error::ReadError;
use crate::format::hints::Hints;

/// The two numbers of a line that has nothing else.
fn two_numbers(line: &Line) -> Option<[usize; 2]> {
    let words = line.cells.iter().flat_map(str::split_whitespace);
    match Vec::from_iter(words.take(3))[..] {
        [first, second] if is_digits(first) && is_digits(second) => {
            Some([first.parse().ok()?, second.parse().ok()?])
        }
        _ => None,
    }
}

/// Drops a first line that gives the numbers of rows and columns, in either order. They are only
/// compared with what follows, and size nothing.
pub(super) fn drop_size_line(lines: &mut Vec<Line>, hints: &Hints) -> Result<(), ReadError> {
    let Some(start) = lines.iter().position(|line| !line.is_remark()) else {
        return Ok(());
    };
    let top = &lines[start];
    let rest = &lines[start + 1..];
    let Some(stated) = two_numbers(top) else {
        return Ok(());
    };
    let rows = rest.iter().filter(|line| !line.is_remark());
    let first_column = Vec::from_iter(rows.clone().map(|row| &row.cells[0]));
    let is_packed = are_packed(rest);
    let width = match rows.clone().next() {
        None => return Ok(()),
        Some(row) if is_packed => row.cells[0].len(),
        Some(row) => row.cells.len(),
    };
    let height = first_column.len();

    let is_as_wide_as_rows = top.cells.len() == width && !is_packed;
    let seems_header = is_as_wide_as_rows && are_names(&Vec::from_iter(&top.cells));
    let seem_labeled = !is_packed && width > 1 && are_names(&first_column);
    if hints.header.unwrap_or(seems_header) || hints.row_labels.unwrap_or(seem_labeled) {
        return Ok(());
    }
    if stated == [height, width] || stated == [width, height] {
        lines.drain(..=start);
        return Ok(());
    }
    // Left in, it would pass for a short header, and the first column for labels.
    let is_half_right = stated.contains(&height) || stated.contains(&width);
    let is_short_header = top.cells.len() == 2 && width == 3 && ![[0, 1], [1, 2]].contains(&stated);
    if is_packed || is_half_right && is_short_header {
        let [rows, columns] = stated;
        let message = format!(
            "the size is given as {rows} by {columns}, but the matrix is {height} by {width}; \
             if this line is a header, give --header yes"
        );
        return Err(ReadError::at(top.number, message));
    }
    Ok(())
}

/// Drops remarks and titles from above the matrix, and remarks from below it. NumPy writes a header
/// as a remark, so one of the right width stays.
pub(super) fn drop_remarks_and_titles(lines: &mut Vec<Line>) {
    let is_footer = |line: &Line| line.is_remark() && line.cells.len() == 1;
    while lines.len() > 1 && lines.last().is_some_and(is_footer) {
        lines.pop();
    }
    let width = lines.last().map_or(0, |line| line.cells.len());
    let mut start = 0;
    while let Some([line, next]) = lines.get(start..start + 2) {
        let is_above_data = !next.is_remark() && next.cells.iter().skip(1).all(is_bit);
        if line.is_remark() {
            if let Some(header) = header_in_remark(line, width).filter(|_| is_above_data) {
                lines[start] = header;
                break;
            }
        } else if line.filled_cells() > 0 {
            let is_lone_word =
                !is_bit(&line.cells[0]) && !is_nan(&line.cells[0]) && line.filled_cells() == 1;
            let may_be_header =
                is_above_data && line.cells.len() + 1 >= width && next.filled_cells() > 0;
            if !is_lone_word || width < 2 || may_be_header {
                break;
            }
        } else if start == 0 && is_above_data {
            break;
        }
        start += 1;
    }
    lines.drain(..start);
}

/// A remark without its `#`, if that leaves it `width` cells.
fn header_in_remark(remark: &Line, width: usize) -> Option<Line> {
    let mut cells = Vec::from_iter(&remark.cells);
    cells[0] = cells[0].strip_prefix("# ").unwrap_or(cells[0]);
    if cells[0] == "#" && cells.len() > width {
        cells.remove(0);
    }
    (cells.len() == width).then(|| Line {
        number: remark.number,
        cells: cells.into(),
    })
}
