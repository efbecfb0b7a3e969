//! Reads NumPy's `.npy` files, versions 1 to 3: a mark, a header that is a Python dictionary, and
//! the cells' bytes.
//!
//! A cell is compared with the bytes of 0 and of 1 in its type, so every width is read the same
//! way.

use serde::Deserialize;
use serde_json::Value;

use super::columns;
use crate::format::error::{ReadError, quote};
use crate::format::hints::Hints;
use crate::format::sheet::{Caption, Sheet};

pub(in crate::format) const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit. The header of a plain array is a hundredth of it.
const MOST_HEADER_BYTES: usize = 10_000;

/// The value 1 in the 80 bits of x86's long double. The rest of its 12 or 16 bytes is arbitrary.
const EXTENDED_ONE: u128 = 0x3fff_8000_0000_0000_0000;
const EXTENDED_BITS: u32 = 80;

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
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Boolean,
    Integer,
    /// With the bits that hold its value, and how many of those are the exponent.
    Float {
        bits: u32,
        exponent_bits: u32,
    },
}

pub(in crate::format) fn read(bytes: &[u8], hints: &Hints) -> Result<Sheet, ReadError> {
    read_array(bytes, hints).map_err(ReadError::new)
}

fn read_array(bytes: &[u8], hints: &Hints) -> Result<Sheet, String> {
    let (header, data) = split(bytes)?;
    let dtype = Dtype::new(&header.descr, data)?;
    let (rows, columns) = match header.shape[..] {
        [rows, columns] => (rows, columns),
        [_] => {
            return Err("an array of one dimension may be a row or a column; \
                        save array.reshape(1, -1) or array.reshape(-1, 1)"
                .to_owned());
        }
        _ => {
            return Err(format!(
                "the array has {} dimensions, but a matrix has 2",
                header.shape.len()
            ));
        }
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
    match serde_json::from_str(&python_to_json(&header)) {
        Ok(header) => Ok((header, data)),
        Err(_) => Err(format!(
            "the .npy header {} is not one that NumPy writes",
            quote(header.trim())
        )),
    }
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
        let number_bytes = if letter == "c" {
            cell_bytes / 2
        } else {
            cell_bytes
        };
        let float = |bits, exponent_bits| Kind::Float {
            bits,
            exponent_bits,
        };
        let kind = match (letter, cell_bytes) {
            ("b", 1) => Kind::Boolean,
            ("i" | "u", 1 | 2 | 4 | 8) => Kind::Integer,
            ("f", 2) => float(16, 5),
            ("f", 4) | ("c", 8) => float(32, 8),
            ("f", 8) | ("c", 16) => float(64, 11),
            ("f", 12) | ("c", 24) => float(EXTENDED_BITS, 15),
            ("f", 16) | ("c", 32) => float(128, 15),
            _ => return Err(unknown()),
        };
        let mut dtype = Dtype {
            is_big_endian: name.starts_with('>'),
            cell_bytes,
            number_bytes,
            kind,
        };
        // The header does not say which of two machines' long doubles 16 bytes are. The ones do.
        let is_extended_one = |number| low_bits(dtype.load(number), EXTENDED_BITS) == EXTENDED_ONE;
        if number_bytes == 16 && data.chunks_exact(16).any(is_extended_one) {
            dtype.kind = float(EXTENDED_BITS, 15);
        }
        Ok(dtype)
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
        let is_one = self.kind.bit(self.load(real))?;
        if self.kind.bit(self.load(imaginary))? {
            return Err(NEITHER);
        }
        Ok(is_one)
    }
}

const NEITHER: &str = "not 0 or 1";

fn low_bits(value: u128, bits: u32) -> u128 {
    value & (u128::MAX >> (128 - bits))
}

impl Kind {
    fn bit(self, value: u128) -> Result<bool, &'static str> {
        match self {
            _ if value == 0 => Ok(false),
            Kind::Boolean => Ok(true),
            Kind::Integer if value == 1 => Ok(true),
            Kind::Integer => Err(NEITHER),
            Kind::Float {
                bits,
                exponent_bits,
            } => {
                // Of all floats, only x86's long double stores the 1 before its fraction.
                let fraction_bits = bits - 1 - exponent_bits;
                let stored_one = u128::from(bits == EXTENDED_BITS) << (fraction_bits - 1);
                let top_exponent = (1 << exponent_bits) - 1;
                let one = (top_exponent / 2) << fraction_bits | stored_one;
                let infinity = top_exponent << fraction_bits | stored_one;
                match low_bits(value, bits - 1) {
                    0 => Ok(false),
                    _ if low_bits(value, bits) == one => Ok(true),
                    magnitude if magnitude > infinity => Err("NaN, not 0 or 1"),
                    _ => Err(NEITHER),
                }
            }
        }
    }
}
