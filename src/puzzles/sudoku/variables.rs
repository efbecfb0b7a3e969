//! A Sudoku as variables, for rules of the user's own.

use quadrille_variables::{Network, NetworkBuilder, Variable, automaton};

use super::cells::spell;
use super::grid::Grid;
use super::marking::Statement;
use super::solve::Sudoku;

impl Sudoku {
    /// A puzzle as a network to add to, and the variable of each cell, by row and then by column. They
    /// are named `r1c1` and so on, and their values are the cells' [candidates](Grid::candidates).
    ///
    /// ```
    /// use quadrille::puzzles::sudoku::{Grid, Sudoku};
    /// use quadrille::variables::Operand;
    ///
    /// let sudoku = Sudoku::builder(4).mark("thermo", [], [(0, 0), (0, 1), (0, 2)]).build()?;
    /// let (mut builder, cells) = sudoku.variables(&Grid::empty(4)?);
    /// builder.require((cells[0][0] * cells[0][3]).equals(3));
    /// assert_eq!(builder.build()?.model().count(), 12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the puzzle is of another size.
    pub fn variables(&self, puzzle: &Grid) -> (NetworkBuilder<i64>, Vec<Vec<Variable>>) {
        self.assert_fits(puzzle);
        let side = self.side();
        let mut builder = Network::builder();
        let variable = |cell: usize| {
            let digits = puzzle.candidates((cell / side, cell % side));
            builder.variable(spell(side, &[cell]), digits.map(i64::from))
        };
        let variables = Vec::from_iter((0..side * side).map(variable));
        let of = |cell: usize| variables[cell];
        for statement in self.statements() {
            match statement {
                Statement::Different(cells) => builder.all_different(cells.into_iter().map(of)),
                Statement::Sum(terms, sum) => builder
                    .sum_with_coefficients(terms.iter().map(|it| (of(it.0), it.1)), sum..=sum),
                Statement::Pair(cells, allowed) => builder.allowed(cells.map(of), allowed),
                Statement::Word(cells, steps, accepting) => {
                    builder.require(automaton(cells.into_iter().map(of), steps, accepting))
                }
            }
        }
        (builder, variables.chunks(side).map(<[_]>::to_vec).collect())
    }

    /// All the rules, as data.
    #[doc(hidden)]
    pub fn statements(&self) -> Vec<Statement> {
        let layout = &self.layout;
        let groups = layout
            .houses()
            .into_iter()
            .chain(layout.pairs.iter().map(Vec::from));
        let mut statements = Vec::from_iter(groups.map(Statement::Different));
        for cage in &layout.cages {
            let terms = cage.cells.iter().map(|&cell| (cell, 1)).collect();
            statements.push(Statement::Different(cage.cells.clone()));
            statements.push(Statement::Sum(terms, cage.sum.try_into().unwrap_or(0)));
        }
        let parts = layout
            .markings
            .iter()
            .flat_map(|marking| marking.parts(layout));
        statements.extend(parts.map(|part| part.statement(layout.side)));
        statements
    }
}
