//! Text that lz-string has compressed and spelled in base 64. Its crate sets no limit on the result,
//! which can grow as the square of the input.

use std::ops::Range;

const SYMBOLS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// `most` bounds the text's length.
pub(super) fn expand(packed: &str, most: usize) -> Result<String, String> {
    const DAMAGED: &str = "the link is damaged or cut short";
    // The spelling for addresses has `-` for `/`.
    let sextets = packed
        .chars()
        .map_while(|symbol| SYMBOLS.find(if symbol == '-' { '/' } else { symbol }));
    let mut bits = sextets.flat_map(|sextet| (0..6).rev().map(move |place| sextet >> place & 1));
    let mut read = |count: u32| {
        (0..count)
            .try_fold(0, |number, place| Some(number | bits.next()? << place))
            .ok_or(DAMAGED)
    };
    let mut text: Vec<u16> = Vec::new();
    // Each code from 3 on stands for a part of the text.
    let mut phrases: Vec<Range<usize>> = Vec::new();
    let mut last = None;
    loop {
        let start = text.len();
        match read((phrases.len() + 2 + usize::from(last.is_some())).ilog2() + 1)? {
            code @ (0 | 1) => {
                text.push(read(8 << code)? as u16);
                phrases.push(start..start + 1);
                phrases.extend(last.map(|last| last..start + 1));
            }
            2 => return Ok(String::from_utf16_lossy(&text)),
            code => {
                // The newest phrase ends with the first unit of this one, and may be this one.
                phrases.extend(last.map(|last| last..start + 1));
                let phrase = phrases.get(code - 3).ok_or(DAMAGED)?;
                phrase.clone().for_each(|at| text.push(text[at]));
            }
        }
        if text.len() > most {
            return Err(format!(
                "the link holds more than the limit of {most} characters"
            ));
        }
        last = Some(start);
    }
}
