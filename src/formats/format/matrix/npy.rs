//! Reads NumPy's `.npy` files, versions 1 to 3: a mark, a header that is a Python dictionary, and
//! the cells' bytes.
//!
//! A cell is compared with the bytes of 0 and of 1 in its type, so every width is read the same
//! way.

use serde::Deserialize;
use serde_json::Value;

use super::columns;
use crate::format::error::quote;
use crate::format::hints::Hints;
use crate::format::sheet::{Caption, Sheet};

pub(in crate::format) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit. The header of a plain array is a hundredth of it.
const MOST_HEADER_BYTES: usize = 10_000;

/// The value 1 in the 80 bits of x86's long double. The rest of its 12 or 16 bytes is arbitrary.
const EXTENDED_ONE: u128 = 0x3fff_8000_0000_0000_0000;

const NEITHER: &str = "not 0 or 1";

#[derive(Deserialize)]
struct Header {
    descr: Value,
    fortran_order: bool,
    shape: Vec<usize>,
}

/// How numbers are stored. A complex cell has two.
#[derive(Clone, Copy)]
struct Dtype {
    is_big_endian: bool,
    cell_bytes: usize,
    number_bytes: usize,
    /// The bits of the number 1.
    one: u128,
}

pub(in crate::format) fn read(bytes: &[u8], hints: &Hints) -> Result<Sheet, String> {
    let (header, data) = split(bytes)?;
    let dtype = Dtype::new(&header.descr, data)?;
    let [rows, columns] = header.shape[..] else {
        return Err(format!(
            "the array has {} dimensions, but a matrix has 2; for a row or a column, \
             save array.reshape(1, -1) or array.reshape(-1, 1)",
            header.shape.len()
        ));
    };
    let expected = (rows as u128 * columns as u128).saturating_mul(dtype.cell_bytes as u128);
    if expected != data.len() as u128 {
        return Err(format!(
            "an array of {rows} by {columns} takes {expected} bytes, \
             but the file has {} after its header",
            data.len()
        ));
    }
    let mut sheet = columns::of_stated_size(rows, columns, bytes.len(), hints)?;
    for row in 0..rows {
        for column in 0..columns {
            let index = if header.fortran_order {
                column * rows + row
            } else {
                row * columns + column
            };
            let cell = &data[index * dtype.cell_bytes..][..dtype.cell_bytes];
            let is_one = dtype
                .bit(cell)
                .map_err(|what| format!("the cell [{row}, {column}] is {what}"))?;
            if is_one {
                sheet.add(column as u32, None)?;
            }
        }
        sheet.end_row(0, 0, Caption::None);
    }
    Ok(sheet)
}

/// The header, and the bytes after it.
fn split(bytes: &[u8]) -> Result<(Header, &[u8]), String> {
    let cut_short = || "the .npy file ends inside its header".to_owned();
    let (length, rest) = match bytes[MAGIC.len()..] {
        [1, 0, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, 0, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        [] | [_] | [1..=3, 0, ..] => return Err(cut_short()),
        [major, minor, ..] => {
            return Err(format!(
                "the file is of .npy version {major}.{minor}; versions 1 to 3 are read"
            ));
        }
    };
    if length as usize > MOST_HEADER_BYTES {
        return Err(format!(
            "the .npy header is longer than the limit of {MOST_HEADER_BYTES} bytes"
        ));
    }
    let (header, data) = rest
        .split_at_checked(length as usize)
        .ok_or_else(cut_short)?;
    let header = String::from_utf8_lossy(header);
    let odd = |_| format!("NumPy writes no header like {}", quote(header.trim()));
    let header = serde_json::from_str(&python_to_json(&header)).map_err(odd)?;
    Ok((header, data))
}

/// Respells a header, in which no string that matters here holds any of these marks.
fn python_to_json(header: &str) -> String {
    const RESPELLINGS: [(&str, &str); 9] = [
        (" ", ""),
        ("'", "\""),
        ("(", "["),
        (")", "]"),
        ("True", "true"),
        ("False", "false"),
        // Python 2 marks its long integers.
        ("L", ""),
        (",]", "]"),
        (",}", "}"),
    ];
    let respell = |text: String, (python, json): &(&str, &str)| text.replace(python, json);
    RESPELLINGS.iter().fold(header.to_owned(), respell)
}

impl Dtype {
    /// The type that a header names, such as `<f8`, of the cells in `data`.
    fn new(descr: &Value, data: &[u8]) -> Result<Dtype, String> {
        let refusal = |what: &str| {
            format!("the array holds {what}, not numbers or booleans; save array.astype(int)")
        };
        let name = descr.as_str().ok_or_else(|| refusal("records"))?;
        let unknown = || refusal(&format!("values of type {}", quote(name)));
        let code = name.trim_start_matches(['<', '>', '|', '=']);
        let (letter, size) = code.split_at_checked(1).ok_or_else(unknown)?;
        let cell_bytes: usize = size.parse().map_err(|_| unknown())?;
        let one = match (letter, cell_bytes) {
            ("b", 1) | ("i" | "u", 1 | 2 | 4 | 8) => 1,
            ("f", 2) => 0x3c00,
            ("f", 4) | ("c", 8) => 1f32.to_bits().into(),
            ("f", 8) | ("c", 16) => 1f64.to_bits().into(),
            ("f", 12) | ("c", 24) => EXTENDED_ONE,
            ("f", 16) | ("c", 32) => 0x3fff << 112,
            _ => return Err(unknown()),
        };
        let dtype = Dtype {
            is_big_endian: name.starts_with('>'),
            cell_bytes,
            number_bytes: cell_bytes / if letter == "c" { 2 } else { 1 },
            one,
        };
        // The header does not say which of two machines' long doubles 16 bytes are. The ones do.
        let extended = Dtype {
            one: EXTENDED_ONE,
            ..dtype
        };
        let is_one = |number| extended.number(number) == Ok(true);
        let is_extended = dtype.number_bytes == 16 && data.chunks_exact(16).any(is_one);
        Ok(if is_extended { extended } else { dtype })
    }

    fn load(self, number: &[u8]) -> u128 {
        let append = |value: u128, &byte: &u8| value << 8 | u128::from(byte);
        if self.is_big_endian {
            number.iter().fold(0, append)
        } else {
            number.iter().rfold(0, append)
        }
    }

    /// Whether a cell is 1, or else what it is if it is not 0.
    fn bit(self, cell: &[u8]) -> Result<bool, &'static str> {
        let (real, imaginary) = cell.split_at(self.number_bytes);
        match (self.number(real)?, self.number(imaginary)?) {
            (is_one, false) => Ok(is_one),
            _ => Err(NEITHER),
        }
    }

    fn number(self, bytes: &[u8]) -> Result<bool, &'static str> {
        let value = self.load(bytes);
        if self.one == 1 {
            return (value <= 1).then_some(value == 1).ok_or(NEITHER);
        }
        // A float's exponent is all ones in infinity, and lacks only the top one in 1.
        let infinity = self.one | self.one << 1;
        let sign = infinity.next_power_of_two();
        match value & (sign - 1) {
            0 => Ok(false),
            magnitude if magnitude == self.one && value & sign == 0 => Ok(true),
            magnitude if magnitude > infinity => Err("NaN, not 0 or 1"),
            _ => Err(NEITHER),
        }
    }
}
