//! The elements that the board and its legend have in common.

use std::fmt::Write;

use super::canvas::Pixel;
use crate::svg;

pub(super) const EMPTY: &str = r##"fill="#eee" stroke="#bbb""##;
pub(super) const GRID: &str = r##"stroke="#fff" stroke-opacity=".3""##;
pub(super) const PLACED: &str = r#"fill="url(#placed)""#;
pub(super) const SEAM: &str = r##"fill="none" stroke="#333" stroke-dasharray="3 4""##;

/// What [`PLACED`] refers to.
pub(super) const HATCHING: &str = "<defs><pattern id=\"placed\" width=\"6\" height=\"6\" \
    patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">\
    <path d=\"M3 0v6\" stroke=\"#000\" stroke-opacity=\".3\"/></pattern></defs>\n";

/// The fills of the dots on colored cells, all dark enough for white letters.
const DOTS: [&str; 8] = [
    "#222", "#b22", "#25b", "#172", "#82a", "#a50", "#077", "#666",
];

/// The fill for one of a terminal's colors from 16 to 231.
pub(super) fn fill(color: u8) -> String {
    let [red, green, blue] =
        [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from(color - 16) / unit % 6]);
    format!(r##"fill="#{red:02x}{green:02x}{blue:02x}""##)
}

/// Adds a line of text, about level with `y`.
pub(super) fn add_text(svg: &mut String, [x, y]: Pixel, text: &str, style: &str) {
    let attributes = format!(r#"x="{x}" y="{y}" dy=".35em"{style}"#);
    svg::add_text(svg, &attributes, text);
}

/// Adds the mark of a cell's color, which has this rank among the board's.
pub(super) fn add_dot(svg: &mut String, [x, y]: Pixel, color: char, rank: usize) {
    let fill = DOTS[rank % DOTS.len()];
    let _ = writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="5" fill="{fill}"/>"#);
    let style = r##" text-anchor="middle" font-size="8" fill="#fff""##;
    add_text(svg, [x, y], &color.to_string(), style);
}
