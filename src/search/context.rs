//! What all the threads and methods of one search have in common.

use std::any::Any;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use quadrille_base::threads::lock;
use quadrille_base::{Choice, Limits, Memory, Problem, Question, Solution, StopReason, clock};
use quadrille_engine::{Capacity, Hybrid, Pairs};

use super::goal::{Compiled, Incumbents};
use super::memo::Memo;
use super::symmetry::{Images, Reducer};
use super::{Settings, Spares};

/// Bytes that a bitset engine may always have: keeping to a tiny budget, against links' slowness.
const LEAST_ENGINE_BYTES: usize = 1 << 18;
/// Bytes that the methods may always have for each entry of the model, within these bounds: keeping
/// to a tiny budget, against a search that never ends.
const LEAST_BYTES_PER_ENTRY: usize = 512;
const LEAST_MEMORY: (usize, usize) = (1 << 20, 1 << 24);

#[derive(Debug)]
pub struct Context {
    pub problem: Arc<Problem>,
    pub question: Question,
    pub settings: Settings,
    pub limits: Limits,
    /// The choices that precede every cube.
    pub assumptions: Vec<Choice>,
    /// Options to stay near, which need not be a solution.
    pub start: Option<Solution>,
    /// The number of solutions that answers the question as well as any more would.
    pub enough: u64,
    /// What each engine of the first thread may hold in bitsets, and each of the others'.
    pub capacity: Capacity,
    later_capacity: Capacity,
    /// Those of the model, if the query has one.
    pub spares: Option<Arc<Spares>>,
    /// What the cubes stand for, where symmetry has cut them down and solutions are wanted.
    pub images: Images,
    pub(super) memo: Memo,
    memory: Memory,
    /// The part of that which is beyond the limit, and is not for the memo.
    allowance: usize,
    /// The nodes of all threads, as of their last slices.
    nodes: AtomicU64,
    incumbents: Mutex<Incumbents>,
    compiled: Option<Box<Mutex<Compiled>>>,
    is_solvable: AtomicBool,
    fixed: Mutex<Vec<Choice>>,
    pairs: Mutex<Option<Arc<Pairs>>>,
    shared: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

/// Beside each thread's depth-first search, a method may run one more for a first solution.
fn engines_per_thread(question: Question) -> usize {
    1 + usize::from(question == Question::Find)
}

/// Those of the first thread and of the others. The engines share half of the memory evenly. But if
/// one thread alone would hold the whole problem in bitsets, the first still does, and they share
/// three quarters: links would slow it by more than the others could make up.
fn capacities(problem: &Problem, question: Question, settings: &Settings) -> [Capacity; 2] {
    let within =
        |bytes: usize| Capacity::within(problem, settings.handoff, bytes.max(LEAST_ENGINE_BYTES));
    let half = settings.memory / 2 / engines_per_thread(question);
    let even = within(half / settings.threads);
    if settings.threads == 1 || even.options == problem.option_count() {
        return [even; 2];
    }
    match within(half) {
        whole if whole.options == problem.option_count() => [
            whole,
            within((half + half / 2).saturating_sub(whole.bytes) / (settings.threads - 1)),
        ],
        _ => [even; 2],
    }
}

/// What the methods may have whatever the limit, since each needs a copy of the model to run at all.
fn least_memory(problem: &Problem, settings: &Settings) -> usize {
    let size = problem.size() + problem.option_count();
    let bytes = size.saturating_mul(LEAST_BYTES_PER_ENTRY);
    let bytes = bytes.clamp(LEAST_MEMORY.0, LEAST_MEMORY.1);
    settings.pace.wait(bytes as u64) as usize
}

impl Context {
    /// The query's one value of a type, through which the copies of a method work together.
    pub fn shared<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut all = lock(&self.shared);
        let known = all.iter().find_map(|it| Arc::clone(it).downcast().ok());
        known.unwrap_or_else(|| {
            let new = Arc::<T>::default();
            all.push(new.clone());
            new
        })
    }

    pub fn new(
        problem: &Arc<Problem>,
        question: Question,
        mut settings: Settings,
        limits: Limits,
        assumptions: Vec<Choice>,
    ) -> Context {
        settings.techniques = settings.techniques.sound_for(question, problem);
        let [capacity, later_capacity] = capacities(problem, question, &settings);
        let bytes = later_capacity
            .bytes
            .saturating_mul(settings.threads - 1)
            .saturating_add(capacity.bytes);
        let free = settings
            .memory
            .saturating_sub(bytes.saturating_mul(engines_per_thread(question)));
        let allowance = least_memory(problem, &settings).saturating_sub(free);
        let wanted = if let Question::Minimize(wanted) = question {
            wanted
        } else {
            0
        };
        Context {
            problem: Arc::clone(problem),
            question,
            settings,
            limits,
            assumptions,
            start: None,
            enough: if question == Question::Find {
                2
            } else {
                u64::MAX
            },
            capacity,
            later_capacity,
            spares: None,
            compiled: matches!(question, Question::Compile { .. })
                .then(|| Box::new(Mutex::new(Compiled::new(problem.option_count())))),
            images: Images::default(),
            memo: Memo::default(),
            shared: Mutex::default(),
            memory: Memory::new(free + allowance),
            allowance,
            nodes: AtomicU64::new(0),
            incumbents: Mutex::new(Incumbents::new(problem, wanted, settings.gap)),
            is_solvable: AtomicBool::new(false),
            fixed: Mutex::default(),
            pairs: Mutex::default(),
        }
    }

    /// Whether the model has constraints of the user's own.
    #[inline(always)]
    pub fn has_constraints(&self) -> bool {
        !self.problem.constraints.is_empty()
    }

    pub fn new_engine(&self) -> Hybrid {
        self.new_engine_for(0)
    }

    pub fn new_engine_for(&self, thread: usize) -> Hybrid {
        let capacity = if thread == 0 {
            self.capacity
        } else {
            self.later_capacity
        };
        Hybrid::new(&self.problem, capacity, self.settings.cpu)
    }

    pub fn incumbents(&self) -> MutexGuard<'_, Incumbents> {
        lock(&self.incumbents)
    }

    /// What has been compiled, if that is the question.
    pub fn compiled(&self) -> MutexGuard<'_, Compiled> {
        lock(self.compiled.as_ref().expect("the question is to compile"))
    }

    /// Whether the diagram being compiled has outgrown the memory budget.
    pub fn is_full(&self) -> bool {
        self.compiled
            .as_ref()
            .is_some_and(|compiled| !lock(compiled).fits(self))
    }

    /// Whether a solution is known to exist. That may lag, and only ever saves work.
    pub fn is_solvable(&self) -> bool {
        self.is_solvable.load(Ordering::Relaxed)
    }

    pub fn note_solvable(&self) {
        self.is_solvable.store(true, Ordering::Relaxed);
    }

    /// Whether the question is to minimize, and a solution is known.
    pub fn has_incumbent(&self) -> bool {
        self.question.is_minimizing() && self.is_solvable()
    }

    /// Whether the question is to minimize, and the solutions in hand are within the gap.
    pub fn is_good_enough(&self) -> bool {
        self.question.is_minimizing() && self.incumbents().is_good_enough()
    }

    /// The choices that methods have shown every solution under the assumptions to make. A search
    /// may add them to its assumptions whenever it starts from the root.
    pub fn fixed(&self) -> MutexGuard<'_, Vec<Choice>> {
        lock(&self.fixed)
    }

    /// Adds to them, unless the question is to compile.
    pub fn fix(&self, choices: &[Choice]) {
        if self.compiled.is_none() {
            self.fixed().extend(choices);
        }
    }

    /// The pairs of options that a solution under the assumptions may have, if a method has pruned
    /// them.
    pub fn pairs(&self) -> MutexGuard<'_, Option<Arc<Pairs>>> {
        lock(&self.pairs)
    }

    /// A seed that differs from thread to thread.
    pub fn seed_for(&self, thread: usize) -> u64 {
        self.settings.seed.unwrap_or(0).wrapping_add(thread as u64)
    }

    /// Counts a slice against the limits.
    pub fn charge(&self, work: u64, nodes: u64) {
        clock::charge(work);
        self.nodes.fetch_add(nodes, Ordering::Relaxed);
    }

    /// Fails if a limit has been reached.
    pub fn check_limits(&self) -> Result<(), StopReason> {
        if let Question::Minimize(2..) = self.question {
            self.incumbents().check_memory(self)?;
        }
        self.limits.check(self.nodes.load(Ordering::Relaxed))
    }

    /// The nodes that the limit still allows, at least one.
    #[inline]
    pub fn nodes_left(&self) -> u64 {
        let left = |limit: u64| {
            limit
                .saturating_sub(self.nodes.load(Ordering::Relaxed))
                .max(1)
        };
        self.limits.nodes.map_or(u64::MAX, left)
    }

    /// The bytes of the budget that nothing but the memo is using.
    pub fn free_memory(&self) -> usize {
        self.memory.free()
    }

    /// The same, but for what is beyond the limit.
    pub(super) fn memo_memory(&self) -> usize {
        self.memory.free().saturating_sub(self.allowance)
    }

    /// What looks for symmetry in this search, within the memory that is free.
    pub fn reducer(&self, is_steady: bool, quick_size: usize) -> Reducer<'_> {
        Reducer {
            problem: &self.problem,
            question: self.question,
            assumptions: &self.assumptions,
            limits: &self.limits,
            memory: self.free_memory(),
            is_steady,
            quick_size,
        }
    }

    /// About the most bytes that one method could ever have.
    pub fn most_memory(&self) -> usize {
        self.settings.memory.max(self.allowance)
    }

    /// Changes a reservation that is `held` to one of `wanted` bytes, and makes the memo give way.
    /// Says whether the budget allowed it.
    pub fn reserve(&self, held: &mut usize, wanted: usize) -> bool {
        match wanted.checked_sub(*held) {
            Some(0) => return true,
            Some(more) if !self.memory.reserve(more) => return false,
            Some(_) => {}
            None => self.memory.release(*held - wanted),
        }
        *held = wanted;
        self.memo.fit(self.memo_memory());
        true
    }
}

#[cfg(test)]
mod tests {
    use quadrille_testing::problem_of;

    use super::*;

    #[test]
    fn more_threads_do_not_take_the_whole_problem_from_the_first() {
        let problem = problem_of("a", &["a"; 4000]);
        let whole = Capacity::within(&problem, usize::MAX, usize::MAX);
        let memory = 2 * whole.bytes + 100;
        for threads in [1, 2, 4] {
            let settings = Settings {
                threads,
                memory,
                ..Settings::default()
            };
            let [first, later] = capacities(&problem, Question::Count, &settings);
            assert_eq!(first, whole);
            assert!(first.bytes + (threads - 1) * later.bytes <= memory / 4 * 3);
        }
    }
}
