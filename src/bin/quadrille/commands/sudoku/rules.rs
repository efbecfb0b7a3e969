//! The flags that state rules, and the models that are built from them.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use clap::Args;
use quadrille::puzzles::PuzzleError;
use quadrille::puzzles::sudoku::{Sudoku, SudokuBuilder};

use crate::exit::Failure;
use crate::lock;

#[derive(Debug, Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleFlags {
    /// The rows and columns of a box, such as 3x2 [default: as square as can be, and no taller than
    /// wide]
    #[arg(long = "box", value_name = "RxC", value_parser = box_shape)]
    pub boxes: Option<(usize, usize)>,
    /// Each long diagonal holds every digit
    #[arg(long)]
    diagonals: bool,
    /// Each window holds every digit, as in Windoku
    #[arg(long)]
    windows: bool,
    /// Cells a knight's move apart differ
    #[arg(long)]
    anti_knight: bool,
    /// Cells that touch at a corner differ
    #[arg(long)]
    anti_king: bool,
    /// Take the rules of every puzzle, such as jigsaw regions and killer cages, from a variant file
    #[arg(long, value_name = "FILE", conflicts_with = "boxes")]
    rules: Option<PathBuf>,
}

fn box_shape(text: &str) -> Result<(usize, usize), String> {
    let length = |text: &str| text.parse::<u8>().ok().map(usize::from);
    let parts = text.split_once(['x', 'X', '×']);
    let shape = parts.and_then(|(rows, columns)| length(rows).zip(length(columns)));
    shape.ok_or("expected a shape, such as 2x3".into())
}

pub struct Rules {
    pub flags: RuleFlags,
    /// Those of `--rules`.
    pub shared: Option<SudokuBuilder>,
    by_side: [OnceLock<Result<Sudoku, PuzzleError>>; 26],
    /// The last variant that was built, since many puzzles in a row may be of it.
    latest: Mutex<Option<Arc<Sudoku>>>,
}

impl Rules {
    pub fn new(flags: RuleFlags) -> Result<Rules, Failure> {
        let read = |path: &PathBuf| {
            let file = File::open(path).map_err(|error| Failure::at(path.display(), error))?;
            SudokuBuilder::read(file).map_err(|error| Failure::at(path.display(), error))
        };
        Ok(Rules {
            shared: flags.rules.as_ref().map(read).transpose()?,
            flags,
            by_side: Default::default(),
            latest: Mutex::default(),
        })
    }

    /// For puzzles that state no rules.
    pub fn of_side(&self, side: usize) -> Result<&Sudoku, PuzzleError> {
        let build = || match self.flags.boxes {
            Some((rows, columns)) => self.add_flags(Sudoku::builder(side).boxes(rows, columns)),
            None => self.add_flags(Sudoku::builder(side)),
        };
        // A side that is too large shares the slot of 0, which is as wrong.
        let slot = self.by_side.get(side).unwrap_or(&self.by_side[0]);
        let built = slot.get_or_init(|| build().build());
        built.as_ref().map_err(Clone::clone)
    }

    /// For puzzles that do.
    pub fn of_variant(&self, stated: &SudokuBuilder) -> Result<Arc<Sudoku>, PuzzleError> {
        let rules = self.add_flags(stated.clone());
        let latest = || lock(&self.latest);
        let known = latest().clone();
        if let Some(sudoku) = known.filter(|sudoku| *sudoku.rules() == rules) {
            return Ok(sudoku);
        }
        let sudoku = Arc::new(rules.build()?);
        *latest() = Some(Arc::clone(&sudoku));
        Ok(sudoku)
    }

    fn add_flags(&self, mut rules: SudokuBuilder) -> SudokuBuilder {
        if self.flags.diagonals {
            rules = rules.diagonals();
        }
        if self.flags.windows {
            rules = rules.windows();
        }
        if self.flags.anti_knight {
            rules = rules.anti_knight();
        }
        if self.flags.anti_king {
            rules = rules.anti_king();
        }
        rules
    }
}
