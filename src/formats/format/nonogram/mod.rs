//! Nonograms in the `.non` format, as a sequence rule for each row and each column.

mod draw;
mod read;

use std::collections::BTreeMap;

use quadrille_base::OptionId;
use quadrille_rules::Sequence;

use super::sheet::{Caption, Sheet};

pub(super) use read::read;

/// The symbol of a run that is given no color.
const INK: char = '#';

/// The runs of a row or a column, each a length and a color.
type Clue = Vec<(usize, char)>;

/// The nonogram that a [`ModelFile`](super::ModelFile) was read from, which draws its solutions.
///
/// ```
/// use quadrille::format::Reader;
///
/// let file = Reader::new().read("width 2\nheight 2\nrows\n2\n1\ncolumns\n1\n2\n".as_bytes())?;
/// let solution = file.model().solver().first()?.expect("it has a solution");
/// let nonogram = file.nonogram().expect("it is one");
/// assert_eq!(nonogram.rows(&solution), ["##", ".#"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Nonogram {
    rows: Vec<Clue>,
    columns: Vec<Clue>,
    /// Those that the clues use, in order. Each cell has an option for each, row by row.
    colors: Vec<char>,
    /// Red, green and blue, where the file gives them.
    shades: BTreeMap<char, u32>,
}

impl Nonogram {
    fn sheet(self) -> Sheet {
        const NEW: &str = "each name is new";
        let mut sheet = Sheet::default();
        let (height, width) = (self.rows.len(), self.columns.len());
        for cell in 0..height * width {
            let name = format!("r{}c{}", cell / width + 1, cell % width + 1);
            sheet.declare(&name, Some((0, 1))).expect(NEW);
            for &color in &self.colors {
                sheet.add(cell as u32, None).expect(NEW);
                match color {
                    INK => sheet.end_row(0, 0, Caption::Label(&name)),
                    _ => sheet.end_row(0, 0, Caption::Label(&format!("{name}={color}"))),
                }
            }
        }
        let options = |cell: usize| {
            let options = (cell * self.colors.len()..).map(OptionId::from_index);
            options.zip(self.colors.iter().copied())
        };
        for (row, clue) in self.rows.iter().enumerate() {
            let line = (0..width).map(|column| options(row * width + column));
            sheet.constraints.push(Sequence::runs(line, clue.clone()));
        }
        for (column, clue) in self.columns.iter().enumerate() {
            let line = (0..height).map(|row| options(row * width + column));
            sheet.constraints.push(Sequence::runs(line, clue.clone()));
        }
        if let Some(message) = self.imbalance() {
            sheet.warn(0, message);
            // An item with no option says so at once, where a search might never end.
            sheet.declare_primary("equal-totals").expect(NEW);
        }
        sheet.nonogram = Some(self);
        sheet
    }

    /// Words on a color of which the rows and the columns have different amounts.
    fn imbalance(&self) -> Option<String> {
        self.colors.iter().find_map(|&color| {
            let [across, down] = [&self.rows, &self.columns].map(|clues| {
                let runs = clues.iter().flatten().filter(|run| run.1 == color);
                runs.map(|run| run.0).sum::<usize>()
            });
            let kind = match color {
                INK => String::new(),
                _ => format!(" of color {color}"),
            };
            (across != down).then(|| {
                format!("the rows fill {across} cells{kind} and the columns {down}, so there is no solution")
            })
        })
    }
}
