//! The legend under a picture.

use super::canvas::Pixel;
use super::markup;
use crate::svg::add_path;

/// The side of a swatch, and the room that one takes.
const SWATCH: i64 = 14;
const STEP: i64 = 18;

/// The width that is allowed for a narrow character. Others are allowed twice that.
const CHARACTER: i64 = 8;

const LINE: i64 = 22;

/// Entries go side by side up to the width of the board, or this if it is more.
const LEAST_WIDTH: i64 = 260;

pub(super) enum Sample {
    /// A square in each of these styles.
    Swatches(Vec<String>),
    /// A cell's color, and its rank.
    Dot(char, usize),
}

pub(super) struct Entry {
    pub sample: Sample,
    pub caption: String,
}

impl Entry {
    fn sample_width(&self) -> i64 {
        match &self.sample {
            Sample::Swatches(styles) => STEP * styles.len() as i64,
            Sample::Dot(..) => STEP,
        }
    }

    fn width(&self) -> i64 {
        let is_narrow = |symbol: char| symbol < '\u{100}' && !"MWmw@%".contains(symbol);
        let units = self
            .caption
            .chars()
            .map(|symbol| 2 - i64::from(is_narrow(symbol)));
        self.sample_width() + CHARACTER * units.sum::<i64>()
    }

    fn add_to(&self, svg: &mut String, [x, y]: Pixel) {
        match &self.sample {
            Sample::Swatches(styles) => {
                for (rank, style) in (0..).zip(styles) {
                    let corner = format!("{} {}", x + rank * STEP, y - SWATCH / 2);
                    let square = format!("M{corner}h{SWATCH}v{SWATCH}h-{SWATCH}z");
                    add_path(svg, None, &square, style);
                }
            }
            &Sample::Dot(color, rank) => markup::add_dot(svg, [x + SWATCH / 2, y], color, rank),
        }
        markup::add_text(svg, [x + self.sample_width(), y], &self.caption, "");
    }
}

/// Adds the entries under a board with these bounds, and gives the bottom right of the whole.
pub(super) fn add(svg: &mut String, entries: &[Entry], bounds: [Pixel; 2]) -> Pixel {
    let [[left, _], [mut right, bottom]] = bounds;
    let limit = right.max(left + LEAST_WIDTH);
    let mut x = left;
    let mut y = bottom + LINE;
    for entry in entries {
        if x > left && x + entry.width() > limit {
            x = left;
            y += LINE;
        }
        entry.add_to(svg, [x, y]);
        right = right.max(x + entry.width());
        x += entry.width() + SWATCH;
    }
    [right, y + SWATCH / 2]
}
