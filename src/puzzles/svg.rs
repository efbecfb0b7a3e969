//! The SVG elements that every kit's pictures are made of.

use std::fmt::Write;

use super::text::printable;

/// A whole picture with this top left corner. Its white ground keeps it readable on a dark page.
pub(super) fn document([x, y]: [i64; 2], [width, height]: [i64; 2], body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"{x} {y} {width} {height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n\
         {body}</svg>\n"
    )
}

/// Text that XML takes as text.
pub(super) fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// Adds a path, unless it is empty.
pub(super) fn add_path(svg: &mut String, class: Option<&str>, path: &str, style: &str) {
    if !path.is_empty() {
        let class = class.map(|class| format!(r#" class="{class}""#));
        let class = class.unwrap_or_default();
        let _ = writeln!(svg, r#"<path{class} d="{path}" {style}/>"#);
    }
}

pub(super) fn add_text(svg: &mut String, attributes: &str, text: &str) {
    let _ = writeln!(svg, "<text {attributes}>{}</text>", escape(text));
}
