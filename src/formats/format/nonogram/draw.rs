//! A nonogram's picture, as text and as SVG.

use quadrille_base::OptionId;

use super::{INK, Nonogram};

const EMPTY: char = '.';
/// The side of a cell in pixels.
const SCALE: usize = 12;

impl Nonogram {
    /// A solution's picture, row by row: `.` for an empty cell, and `#` or its color's letter for a
    /// filled one.
    ///
    /// # Panics
    ///
    /// If the file's model has no such option.
    pub fn rows(&self, solution: &[OptionId]) -> Vec<String> {
        let mut cells = vec![EMPTY; self.rows.len() * self.columns.len()];
        let colors = self.colors.len();
        for option in solution {
            cells[option.index() / colors] = self.colors[option.index() % colors];
        }
        cells
            .chunks(self.columns.len())
            .map(String::from_iter)
            .collect()
    }

    /// The same picture as an SVG document, in the file's colors.
    ///
    /// # Panics
    ///
    /// If the file's model has no such option.
    pub fn svg(&self, solution: &[OptionId]) -> String {
        let (width, height) = (self.columns.len(), self.rows.len());
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" \
             viewBox=\"0 0 {width} {height}\" shape-rendering=\"crispEdges\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n",
            SCALE * width,
            SCALE * height
        );
        let rows = self.rows(solution);
        for (place, &color) in self.colors.iter().enumerate() {
            let fill = match self.shades.get(&color) {
                Some(shade) => format!("#{shade:06x}"),
                None if color == INK => "#000000".to_owned(),
                None => format!("hsl({}, 70%, 45%)", 360 * place / self.colors.len()),
            };
            svg += &format!("<path fill=\"{fill}\" d=\"");
            for (y, row) in rows.iter().enumerate() {
                let mut x = 0;
                for run in row.as_bytes().chunk_by(|one, other| one == other) {
                    if char::from(run[0]) == color {
                        svg += &format!("M{x} {y}h{0}v1h-{0}z", run.len());
                    }
                    x += run.len();
                }
            }
            svg += "\"/>\n";
        }
        svg + "</svg>\n"
    }
}
