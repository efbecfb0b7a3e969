//! The variables in a heap, by their scores.

const ABSENT: u32 = u32::MAX;
const LEFT_OUT: u32 = u32::MAX - 1;

#[derive(Debug)]
pub(super) struct Ranking {
    scores: Vec<f64>,
    /// Every open variable that is not left out, and some others.
    heap: Vec<u32>,
    /// Per variable: its place in the heap, or else why it has none.
    positions: Vec<u32>,
    pub work: u64,
}

impl Ranking {
    /// Those that are `left_out` stay so until they are admitted.
    pub fn new(scores: Vec<f64>, left_out: &[usize]) -> Ranking {
        let mut ranking = Ranking {
            heap: Vec::with_capacity(scores.len()),
            positions: vec![ABSENT; scores.len()],
            scores,
            work: 0,
        };
        left_out
            .iter()
            .for_each(|&it| ranking.positions[it] = LEFT_OUT);
        ranking.fill();
        ranking
    }

    /// Adds variables that are left out, up to this many.
    pub fn grow(&mut self, variables: usize) {
        self.scores.resize(variables, 0.0);
        self.positions.resize(variables, LEFT_OUT);
    }

    /// Lets a variable in when it is next inserted.
    #[inline(always)]
    pub fn admit(&mut self, variable: usize) {
        if self.positions[variable] == LEFT_OUT {
            self.positions[variable] = ABSENT;
        }
    }

    /// Puts every variable back in.
    pub fn fill(&mut self) {
        (0..self.scores.len()).for_each(|variable| self.insert(variable));
    }

    #[inline(always)]
    pub fn score(&self, variable: usize) -> f64 {
        self.scores[variable]
    }

    #[inline(always)]
    pub fn insert(&mut self, variable: usize) {
        if self.positions[variable] == ABSENT {
            self.heap.push(variable as u32);
            self.raise(variable, self.heap.len() - 1);
        }
    }

    #[inline]
    pub fn set(&mut self, variable: usize, score: f64) {
        let before = std::mem::replace(&mut self.scores[variable], score);
        match self.positions[variable] {
            ABSENT | LEFT_OUT => {}
            position if score > before => self.raise(variable, position as usize),
            position => self.lower(variable, position as usize),
        }
    }

    pub fn scale(&mut self, factor: f64) {
        self.scores.iter_mut().for_each(|score| *score *= factor);
    }

    /// The best variable that is open. Those before it leave the heap.
    pub fn best(&mut self, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let top = *self.heap.first()? as usize;
            if is_open(top) {
                return Some(top);
            }
            self.heap.swap_remove(0);
            self.positions[top] = ABSENT;
            if let Some(&moved) = self.heap.first() {
                self.lower(moved as usize, 0);
            }
        }
    }

    fn raise(&mut self, variable: usize, mut position: usize) {
        self.work += 30;
        while position > 0 {
            let parent = self.heap[(position - 1) / 2] as usize;
            if self.scores[parent] >= self.scores[variable] {
                break;
            }
            self.put(parent, position);
            position = (position - 1) / 2;
        }
        self.put(variable, position);
    }

    fn lower(&mut self, variable: usize, mut position: usize) {
        while 2 * position + 1 < self.heap.len() {
            let score_at = |position: usize| self.scores[self.heap[position] as usize];
            let left = 2 * position + 1;
            let right = (left + 1).min(self.heap.len() - 1);
            let child = left + usize::from(score_at(right) > score_at(left));
            if score_at(child) <= self.scores[variable] {
                break;
            }
            self.put(self.heap[child] as usize, position);
            position = child;
        }
        self.put(variable, position);
    }

    #[inline(always)]
    fn put(&mut self, variable: usize, position: usize) {
        self.work += 12;
        self.heap[position] = variable as u32;
        self.positions[variable] = position as u32;
    }
}
