//! What a branch and bound is after, and where its solutions go.

use crate::search::Question;
use crate::strategy::background::Link;

/// The cheapest solutions of the whole problem, or a cheapest one of an independent part.
#[derive(Debug)]
pub(super) struct Quest<'a> {
    pub link: &'a Link,
    is_whole: bool,
    /// The cheapest solution of a part so far, with its cost.
    part_best: Option<(i128, Vec<u32>)>,
}

/// How far a branch and bound goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    /// To the end. Its program has all the solutions that matter, so its bounds hold for the quest.
    Proof,
    /// Until the meter has this reading, on a program that has only some of them.
    Until(u64),
}

impl Effort {
    pub fn deadline(self) -> u64 {
        match self {
            Effort::Proof => u64::MAX,
            Effort::Until(deadline) => deadline,
        }
    }
}

impl<'a> Quest<'a> {
    pub fn whole(link: &'a Link) -> Quest<'a> {
        Quest {
            link,
            is_whole: true,
            part_best: None,
        }
    }

    pub fn part(link: &'a Link) -> Quest<'a> {
        Quest {
            is_whole: false,
            ..Quest::whole(link)
        }
    }

    /// Whether any one cheapest solution will do.
    pub fn wants_one(&self) -> bool {
        self.link.question == Question::Minimize(1)
    }

    /// The cost that a solution must be under.
    pub fn cutoff(&self) -> Option<i128> {
        match self.is_whole {
            true => self.link.board().cutoff,
            false => self.part_best.as_ref().map(|best| best.0),
        }
    }

    /// The cheapest solution so far, with its cost.
    pub fn best(&self) -> Option<(i128, Vec<u32>)> {
        if !self.is_whole {
            return self.part_best.clone();
        }
        let board = self.link.board();
        let (cost, solution) = board.best.as_ref()?;
        Some((*cost, solution.iter().map(|option| option.0).collect()))
    }

    pub async fn report(&mut self, options: Vec<u32>) {
        let cost = self.link.problem.total_cost(options.iter().copied());
        if self.cutoff().is_some_and(|cutoff| cost >= cutoff) {
            return;
        }
        self.link.board().last_success = self.link.meter.spent();
        if self.is_whole {
            self.link.report(options).await;
        } else {
            self.part_best = Some((cost, options));
        }
    }

    /// Says that no solution that matters, and has not been reported, costs less than `floor`, and
    /// that about this part of the search is `done`.
    pub fn advance(&self, effort: Effort, floor: i128, done: f64) {
        if self.is_whole && effort == Effort::Proof {
            let mut board = self.link.board();
            board.floor = Some(floor);
            board.done = done;
        }
    }
}
