//! Which columns of a program are fixed, with all that this forces, and a trail to undo it by.

use quadrille_base::Choice;

use super::program::{Program, clash};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Free,
    Taken,
    Dead,
}

#[derive(Clone, Debug)]
pub struct Domain {
    states: Vec<State>,
    /// The fixed columns, in order.
    trail: Vec<u32>,
    /// Per row: the weight that may still be taken, and the weight that may still die.
    room: Vec<i128>,
    surplus: Vec<i128>,
    /// Per palette: how many of its columns are taken.
    painted: Vec<u32>,
    /// The rows that may force something.
    pending: Vec<u32>,
    is_pending: Vec<bool>,
    /// The palettes that have just been given a color: each with the column that gave it.
    fresh: Vec<(usize, usize, u32)>,
    /// Whether a column was fixed both ways.
    has_clash: bool,
    work: usize,
}

impl Domain {
    /// Every column is free, and nothing is settled.
    pub fn new(program: &Program) -> Domain {
        let spans = program.spans.iter();
        let surplus = spans.clone().zip(&program.totals);
        Domain {
            states: vec![State::Free; program.column_count()],
            trail: Vec::new(),
            room: spans.map(|span| span.upper).collect(),
            surplus: surplus.map(|(span, total)| total - span.lower).collect(),
            painted: vec![0; program.palettes.len()],
            pending: (0..program.row_count() as u32).collect(),
            is_pending: vec![true; program.row_count()],
            fresh: Vec::new(),
            has_clash: false,
            work: 10 * program.row_count(),
        }
    }

    /// A domain with these choices made, for a program that has a column for every option.
    pub fn assuming(program: &Program, choices: &[Choice]) -> Domain {
        let mut domain = Domain::new(program);
        for choice in choices {
            let state = if choice.is_skip() {
                State::Dead
            } else {
                State::Taken
            };
            domain.fix(program, choice.option() as usize, state);
        }
        domain
    }

    pub fn states(&self) -> &[State] {
        &self.states
    }

    #[inline]
    pub fn is_free(&self, column: usize) -> bool {
        self.states[column] == State::Free
    }

    pub fn columns(&self, state: State) -> impl Iterator<Item = usize> {
        (0..self.states.len()).filter(move |&column| self.states[column] == state)
    }

    /// The weight that a row can still take.
    pub fn room(&self, row: usize) -> i128 {
        self.room[row]
    }

    /// The weight that a row can still lose.
    pub fn surplus(&self, row: usize) -> i128 {
        self.surplus[row]
    }

    pub fn trail(&self) -> &[u32] {
        &self.trail
    }

    pub fn free_count(&self) -> usize {
        self.states.len() - self.trail.len()
    }

    /// The work since this was last asked.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// Takes or kills a column. What follows from that waits for `settle`.
    pub fn fix(&mut self, program: &Program, column: usize, state: State) {
        if !self.is_free(column) {
            self.has_clash |= self.states[column] != state;
            return;
        }
        self.states[column] = state;
        self.trail.push(column as u32);
        let slacks = if state == State::Taken {
            for (palette, color) in program.colors.line(column) {
                self.painted[palette] += 1;
                if self.painted[palette] == 1 {
                    self.fresh.push((palette, column, color));
                }
            }
            &mut self.room
        } else {
            &mut self.surplus
        };
        for (row, weight) in program.columns.line(column) {
            slacks[row] -= i128::from(weight);
            if slacks[row] < program.heaviest[row].into() && !self.is_pending[row] {
                self.is_pending[row] = true;
                self.pending.push(row as u32);
            }
        }
        self.work += 40 + 8 * program.columns.indexes(column).len();
    }

    /// Fixes all that is forced. If it says false there is no solution, and the domain is good only
    /// for undoing.
    pub fn settle(&mut self, program: &Program) -> bool {
        while !self.has_clash {
            if let Some((palette, painter, color)) = self.fresh.pop() {
                self.work += 3 * program.palettes.indexes(palette).len();
                for (column, other) in program.palettes.line(palette) {
                    if column != painter && clash(color, other) {
                        self.fix(program, column, State::Dead);
                    }
                }
            } else if let Some(row) = self.pending.pop() {
                self.is_pending[row as usize] = false;
                self.settle_row(program, row as usize);
            } else {
                return true;
            }
        }
        false
    }

    fn settle_row(&mut self, program: &Program, row: usize) {
        let span = program.spans[row];
        if self.room[row] < 0 || self.surplus[row] < 0 || span.lower > span.upper {
            self.has_clash = true;
            return;
        }
        if self.room[row].min(self.surplus[row]) >= program.heaviest[row].into() {
            return;
        }
        self.work += 20 + 3 * program.rows.indexes(row).len();
        for (column, weight) in program.rows.line(row) {
            if !self.is_free(column) {
                continue;
            }
            if self.room[row] < weight.into() {
                self.fix(program, column, State::Dead);
            } else if self.surplus[row] < weight.into() {
                self.fix(program, column, State::Taken);
            }
        }
    }

    /// Goes back to when the trail had this length, and the domain was settled.
    pub fn undo(&mut self, program: &Program, length: usize) {
        for column in self.trail.drain(length..).map(|column| column as usize) {
            let state = std::mem::replace(&mut self.states[column], State::Free);
            let slacks = if state == State::Taken {
                for &palette in program.colors.indexes(column) {
                    self.painted[palette as usize] -= 1;
                }
                &mut self.room
            } else {
                &mut self.surplus
            };
            for (row, weight) in program.columns.line(column) {
                slacks[row] += i128::from(weight);
            }
        }
        for row in self.pending.drain(..) {
            self.is_pending[row as usize] = false;
        }
        self.fresh.clear();
        self.has_clash = false;
    }

    /// The program of the free columns, without the rows and palettes that no longer say anything.
    /// The domain must be settled.
    pub fn restrict(&self, program: &Program) -> Program {
        let mut rest = Program {
            next_name: program.next_name,
            taken: program.taken.clone(),
            base_cost: program.base_cost,
            ..Program::default()
        };
        let mut places = Vec::with_capacity(self.states.len());
        for (column, state) in self.states.iter().enumerate() {
            places.push(rest.options.len());
            match state {
                State::Free => {
                    rest.options.push(program.options[column]);
                    rest.costs.push(program.costs[column]);
                }
                State::Taken => {
                    rest.taken.push(program.options[column]);
                    rest.base_cost += i128::from(program.costs[column]);
                }
                State::Dead => {}
            }
        }
        let mut terms = Vec::new();
        for (row, span) in program.spans.iter().enumerate() {
            terms.clear();
            let free = program.rows.line(row).filter(|term| self.is_free(term.0));
            terms.extend(free.map(|(column, weight)| (places[column], weight)));
            let lower = span.lower - (span.upper - self.room[row]);
            rest.push_simplified(program.names[row], &terms, lower, self.room[row]);
        }
        for palette in (0..self.painted.len()).filter(|&palette| self.painted[palette] == 0) {
            let line = program.palettes.line(palette);
            let free = line.filter(|entry| self.is_free(entry.0));
            let mut colors = free.clone().map(|entry| entry.1);
            let first = colors.next();
            if colors.any(|color| Some(color) != first) {
                let entries = free.map(|(column, color)| (places[column], color));
                rest.palettes.push_line(entries);
            }
        }
        rest.index()
    }
}
