//! How much work the search of a tree has left, from the part of the tree that it has done lately.
//!
//! An easy first branch says nothing of the rest, so only the latest half or more of the work
//! counts. And a search speeds up as it learns, fills its memo and lowers its cutoff. So where that
//! pace promises more work than it has done so far, the forecast is the geometric mean of the two.

/// The work so far, and the part of the tree that was done by then.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    work: u64,
    done: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// Where the search was given its tree, and at the last two times that its work since doubled.
    began: u64,
    older: Mark,
    newer: Mark,
    /// The work to expect for each unit so far.
    factor: f64,
}

impl Default for Forecast {
    fn default() -> Forecast {
        Forecast {
            began: 0,
            older: Mark::default(),
            newer: Mark::default(),
            factor: Forecast::STUCK,
        }
    }
}

impl Forecast {
    /// The factor of a search that has made no progress that can be measured.
    pub const STUCK: f64 = 1e6;

    /// The search, after this much `work`, has been given another tree.
    pub fn restart(&mut self, work: u64) {
        self.began = work;
        self.older = Mark { work, done: 0.0 };
        self.newer = self.older;
    }

    /// Takes in the work so far, and the parts of the tree that are done and left.
    pub fn update(&mut self, work: u64, done: f64, left: f64) {
        if work - self.began >= 2 * (self.newer.work - self.began) {
            self.older = std::mem::replace(&mut self.newer, Mark { work, done });
        }
        let progress = (done - self.older.done).max(f64::MIN_POSITIVE);
        let ahead = (work - self.older.work) as f64 * left.max(0.0) / progress;
        let ratio = ahead / work.max(1) as f64;
        // A new tree is taken to be no worse than the last, until it has had some of the work.
        let is_new = 4 * (work - self.began) < work;
        let most = if is_new { self.factor } else { Forecast::STUCK };
        self.factor = ratio.min(ratio.sqrt()).min(most);
    }

    /// The work to expect for each unit so far.
    pub fn factor(self) -> f64 {
        self.factor
    }
}

#[test]
fn an_easy_first_branch_is_soon_forgotten() {
    let mut forecast = Forecast::default();
    forecast.update(100, 0.5, 0.5);
    assert_eq!(forecast.factor(), 1.0);
    forecast.update(200, 0.5, 0.5);
    forecast.update(400, 0.5, 0.5);
    assert_eq!(forecast.factor(), Forecast::STUCK);
}
