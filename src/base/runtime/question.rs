//! What a search is for, and what a slice of one comes to.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Count,
    /// Every solution, once.
    Visit,
    /// The first solution or two, soon. One may be reported more than once.
    Find,
    /// This many of the cheapest solutions.
    Minimize(usize),
    /// A diagram of all the solutions. Its symmetries keep the costs, if those will be asked about.
    Compile {
        keeps_costs: bool,
    },
}

impl Question {
    /// Whether the solutions are added up, and need not be met one by one.
    pub fn is_counting(self) -> bool {
        matches!(self, Question::Count | Question::Compile { .. })
    }

    /// Whether a few solutions answer it, so that a lucky guess helps.
    pub fn is_seeking(self) -> bool {
        matches!(self, Question::Find | Question::Minimize(_))
    }

    pub fn is_minimizing(self) -> bool {
        matches!(self, Question::Minimize(_))
    }
}

/// What a slice of a method came to. After any of the last three it is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Undecided,
    /// It wanted a cube, and there was none.
    Idle,
    /// It can do no more.
    GaveUp,
    /// It could do more with more memory, and the user is told so.
    OutOfMemory,
    /// It has reported every solution that matters to the question, under the assumptions. A count
    /// takes no reports, so there it says that there is no solution.
    Exhausted,
}
