//! The variables in a heap, by how much they took part in recent conflicts.

const ABSENT: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Activity {
    scores: Vec<f64>,
    /// What a bump adds. It grows, in place of all the scores fading.
    increment: f64,
    /// Every open variable, and some others.
    heap: Vec<u32>,
    positions: Vec<u32>,
    pub work: u64,
}

impl Activity {
    /// The first scores, each below 1, only break ties.
    pub fn new(scores: Vec<f64>) -> Activity {
        let mut activity = Activity {
            increment: 1.0,
            heap: Vec::with_capacity(scores.len()),
            positions: vec![ABSENT; scores.len()],
            scores,
            work: 0,
        };
        (0..activity.scores.len()).for_each(|variable| activity.insert(variable));
        activity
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
    pub fn bump(&mut self, variable: usize) {
        self.scores[variable] += self.increment;
        if self.positions[variable] != ABSENT {
            self.raise(variable, self.positions[variable] as usize);
        }
    }

    /// Makes all the bumps so far count for this much of what they did.
    pub fn fade(&mut self, factor: f64) {
        self.increment /= factor;
        if self.increment > 1e100 {
            let scale = self.increment.recip();
            self.scores.iter_mut().for_each(|score| *score *= scale);
            self.increment = 1.0;
        }
    }

    /// The most active variable that is open. Those before it leave the heap.
    pub fn best(&mut self, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let top = *self.heap.first()? as usize;
            if is_open(top) {
                return Some(top);
            }
            self.heap.swap_remove(0);
            self.positions[top] = ABSENT;
            if let Some(&moved) = self.heap.first() {
                self.lower(moved as usize);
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

    fn lower(&mut self, variable: usize) {
        let mut position = 0;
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
