//! Tilings as pictures.

use std::fmt::Write;

use super::Tiling;
use super::draw::{COLORS, Layout};
use super::geometry::Point;
use crate::model::OptionId;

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
        let layout = Layout::new(self, solution);
        let mut svg = self.svg_start();
        let points = self.board.points.iter().copied();
        let empty = self.squares(points.filter(|&point| layout.owner(point).is_none()));
        if !empty.is_empty() {
            let style = r##"fill="#eee" stroke="#bbb" stroke-width=".03""##;
            let _ = writeln!(svg, r#"<path d="{empty}" {style}/>"#);
        }
        let marks = layout.marks(COLORS.len());
        let mut walls = String::new();
        for (owner, placement) in self.model.labels(solution).enumerate() {
            let points = || placement.cells.iter().map(|&cell| self.board.points[cell]);
            let area = self.squares(points());
            let fill = hex(COLORS[marks[owner]]);
            let name = escape(self.pieces[placement.piece].name());
            let _ = writeln!(
                svg,
                r#"<path d="{area}" fill="{fill}"><title>{name}</title></path>"#
            );
            points().for_each(|point| self.add_walls(&mut walls, &layout, point));
        }
        let style = r##"fill="none" stroke="#333" stroke-width=".08" stroke-linecap="round""##;
        let _ = writeln!(svg, "<path d=\"{walls}\" {style}/>\n</svg>");
        svg
    }

    fn svg_start(&self) -> String {
        let [rows, columns, layers] = self.board.extent;
        let across = layers * (columns + 1) - 1;
        let [width, height] = [across, rows].map(|cells| cells * CELL + CELL / 2);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"-.25 -.25 {across}.5 {rows}.5\">\n"
        )
    }

    /// The x and y of a cell's top left corner.
    fn corner(&self, [row, column, layer]: Point) -> (usize, usize) {
        (layer * (self.board.extent[1] + 1) + column, row)
    }

    fn squares(&self, points: impl Iterator<Item = Point>) -> String {
        let mut path = String::new();
        for (x, y) in points.map(|point| self.corner(point)) {
            let _ = write!(path, "M{x} {y}h1v1h-1z");
        }
        path
    }

    fn add_walls(&self, path: &mut String, layout: &Layout<'_>, point: Point) {
        let [row, column, layer] = point;
        let (x, y) = self.corner(point);
        for (neighbor, x, y, way) in [
            ([row.wrapping_sub(1), column, layer], x, y, 'h'),
            ([row + 1, column, layer], x, y + 1, 'h'),
            ([row, column.wrapping_sub(1), layer], x, y, 'v'),
            ([row, column + 1, layer], x + 1, y, 'v'),
        ] {
            // A wall between two pieces is drawn by the later one.
            if layout.owner(neighbor) < layout.owner(point) {
                let _ = write!(path, "M{x} {y}{way}1");
            }
        }
    }
}
