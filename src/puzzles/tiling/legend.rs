//! What the letters of a text picture stand for.

use quadrille_base::OptionId;

use super::Tiling;
use super::covering::{Covering, paint};
use crate::text::printable;

/// A line is broken before an entry that would take it past this many characters.
const WIDTH: usize = 80;

impl Tiling {
    /// The letters that each piece has in a [drawing](Self::draw), with its name and its number of
    /// copies: `A B = domino ×8`. A line feed ends each line.
    pub fn legend(&self, solution: &[OptionId]) -> String {
        legend(&Covering::new(self, solution), false)
    }

    /// The same for a [drawing in color](Self::draw_colored).
    pub fn legend_colored(&self, solution: &[OptionId]) -> String {
        legend(&Covering::new(self, solution), true)
    }
}

/// A piece's name, and its copies if there are several.
pub(super) fn caption(name: &str, copies: usize) -> String {
    match copies {
        1 => printable(name),
        _ => format!("{} ×{copies}", printable(name)),
    }
}

fn legend(covering: &Covering<'_>, is_colored: bool) -> String {
    let letters = covering.letters();
    let colors = covering.colors();
    let mut entries = Vec::new();
    for (piece, owners) in covering.by_piece() {
        let look = |letter: char| {
            let &owner = owners.iter().rfind(|&&owner| letters[owner] == letter)?;
            Some((letter, is_colored.then_some(colors[owner])))
        };
        let caption = caption(covering.tiling.pieces[piece].name(), owners.len());
        entries.push((Vec::from_iter(('0'..='z').filter_map(look)), caption));
    }
    if covering.has_empty_cells() {
        entries.push((vec![('.', None)], "empty".into()));
    }
    let mut text = String::new();
    let mut used = 0;
    for (looks, caption) in entries {
        let width = 2 * looks.len() + 2 + caption.chars().count();
        if used + width > WIDTH && used > 0 {
            text.push('\n');
            used = 0;
        } else if used > 0 {
            text += "   ";
        }
        for (letter, color) in looks {
            paint(&mut text, &[letter, ' '], color);
        }
        text += &format!("= {caption}");
        used += width + 3;
    }
    text + "\n"
}
