//! A solid tiling as it looks from the front, the right and above. Its last layer is on top.

use std::fmt::Write;

use super::canvas::{self, Pixel};
use super::{Picture, markup};
use crate::svg;
use crate::tiling::lattice::{self, Point};

/// The side of a cube in pixels, at the nearest corner.
const SIDE: f64 = 40.0;
/// The ways to the right, down and away from the eye, by rows, columns and layers.
const VIEW: [[f64; 3]; 3] = [
    [-0.574, 0.819, 0.0],
    [0.410, 0.287, -0.866],
    [-0.709, -0.497, -0.5],
];

impl Picture<'_> {
    /// Draws it with its top left corner here. Returns its bottom right one.
    pub(super) fn add_perspective(&mut self, start: Pixel) -> Pixel {
        let extent = self.board.extent;
        let distance = 3.0 * f64::from(extent.iter().sum::<i32>());
        let project = |point: Point| {
            let along = |way: [f64; 3]| {
                (0..3)
                    .map(|it| way[it] * f64::from(point[it] - extent[it]))
                    .sum::<f64>()
            };
            [0, 1].map(|axis| {
                (SIDE * along(VIEW[axis]) * distance / (distance + along(VIEW[2]))).round() as i64
            })
        };
        let corners = Vec::from_iter(
            (0..8).map(|bits| project([0, 1, 2].map(|it| (bits >> it & 1) * extent[it]))),
        );
        let [least, most] = [i64::min, i64::max]
            .map(|pick| [0, 1].map(|axis| corners.iter().map(|it| it[axis]).fold(0, pick)));
        let place = |pixel: Pixel| [0, 1].map(|axis| pixel[axis] - least[axis] + start[axis]);
        // The eye is beyond the last row, column and layer, so a cube hides only ones that come before it.
        let mut points = Vec::from_iter(self.board.cells.iter().map(|cell| cell.point));
        points.sort_unstable();
        for point in points {
            let Some(owner) = self.covering.shown_at(point) else {
                continue;
            };
            for (axis, shadow) in [".15", ".3", "0"].into_iter().enumerate() {
                let step = |steps: [i32; 3]| {
                    lattice::add(point, [0, 1, 2].map(|it| steps[(it + 3 - axis) % 3]))
                };
                if self.covering.shown_at(step([1, 0, 0])).is_some() {
                    continue;
                }
                let corners = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]
                    .map(|[u, v]| place(project(step([1, u, v]))));
                let (mut face, mut walls) = (String::new(), String::new());
                canvas::add_line(&mut face, &corners);
                for (side, [u, v]) in corners.windows(2).zip([[0, -1], [1, 0], [0, 1], [-1, 0]]) {
                    if [0, 1].map(|out| self.covering.shown_at(step([out, u, v])))
                        != [Some(owner), None]
                    {
                        canvas::add_line(&mut walls, side);
                    }
                }
                let fill = markup::fill(self.colors[owner]);
                let _ = writeln!(self.body, r#"<path d="{face}" {fill} {}/>"#, markup::GRID);
                svg::add_path(
                    &mut self.body,
                    None,
                    &face,
                    &format!(r#"fill-opacity="{shadow}""#),
                );
                svg::add_path(
                    &mut self.body,
                    None,
                    &walls,
                    r##"fill="none" stroke="#333" stroke-width="2" stroke-linecap="round""##,
                );
            }
        }
        place(most)
    }
}
