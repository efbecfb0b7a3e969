//! Tilings as pictures.

use std::fmt::Write;

use super::Tiling;
use super::draw::{COLORS, Layout};
use super::geometry::Point;
use crate::OptionId;

/// The side of a cell, in pixels.
const CELL: usize = 32;

/// The red, green and blue of one of a terminal's colors from 16 to 231.
fn hex(color: u8) -> String {
    let [red, green, blue] =
        [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from(color - 16) / unit % 6]);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Text that XML takes as text. It has no way to write most control characters.
fn escape(text: &str) -> String {
    let text = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    text.replace(
        |symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}

impl Tiling {
    /// A tiling as an SVG picture, its layers side by side. Each piece has its name as a tooltip.
    pub fn svg(&self, solution: &[OptionId]) -> String {
        let (layout, [rows, columns, layers]) = (Layout::new(self, solution), self.board.extent);
        let corner = |[row, column, layer]: Point| (layer * (columns + 1) + column, row);
        let square = |point| {
            let (x, y) = corner(point);
            format!("M{x} {y}h1v1h-1z")
        };
        let (width, height) = (layers * (columns + 1) - 1, rows);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"-.25 -.25 {width}.5 {height}.5\">\n",
            width * CELL + CELL / 2,
            height * CELL + CELL / 2,
        );
        let empty: String = self
            .board
            .points
            .iter()
            .copied()
            .filter(|&point| layout.owner(point).is_none())
            .map(square)
            .collect();
        if !empty.is_empty() {
            let _ = writeln!(
                svg,
                r##"<path d="{empty}" fill="#eee" stroke="#bbb" stroke-width=".03"/>"##
            );
        }
        let mut walls = String::new();
        for (owner, (placement, color)) in self
            .model
            .labels(solution)
            .zip(layout.marks(COLORS.len()))
            .enumerate()
        {
            let points = || placement.cells.iter().map(|&cell| self.board.points[cell]);
            let (area, name) = (
                points().map(square).collect::<String>(),
                escape(self.pieces[placement.piece].name()),
            );
            let _ = writeln!(
                svg,
                r#"<path d="{area}" fill="{}"><title>{name}</title></path>"#,
                hex(COLORS[color])
            );
            for point @ [row, column, layer] in points() {
                let (x, y) = corner(point);
                let sides = [
                    ([row.wrapping_sub(1), column, layer], x, y, 'h'),
                    ([row + 1, column, layer], x, y + 1, 'h'),
                    ([row, column.wrapping_sub(1), layer], x, y, 'v'),
                    ([row, column + 1, layer], x + 1, y, 'v'),
                ];
                // A wall between two pieces is drawn by the later one.
                for (_, x, y, way) in sides
                    .into_iter()
                    .filter(|side| layout.owner(side.0) < Some(owner))
                {
                    let _ = write!(walls, "M{x} {y}{way}1");
                }
            }
        }
        svg + &format!(
            "<path d=\"{walls}\" fill=\"none\" stroke=\"#333\" stroke-width=\".08\" stroke-linecap=\"round\"/>\n</svg>\n"
        )
    }
}
