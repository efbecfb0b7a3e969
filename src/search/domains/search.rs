//! Settles the filters, and branches on the variable that has had the most part in failures.

use quadrille_base::{Choice, Ledger, Problem};

use super::network::{
    Cells, Group, Linear, MOST_VALUES, MOST_VARIABLES, Network, Values, members, size, sum_of,
};
use super::state::{State, Sum};

/// A bit for each filter.
type Filters = [u64; 4];
const MOST_FILTERS: usize = 256;

/// An implied sum has *credit*: so much at first, and at most so much. Each call costs 1, and it
/// sleeps once it has none: few nodes, against quick ones.
const CREDIT: (i32, i32) = (200, 2000);
/// What it earns by a failure, and by taking a value away.
const EARNINGS: (i32, i32) = (30, 5);
/// The nodes after which all wake.
const NAP: u64 = 4096;
/// How much more each failure counts than the last.
const GROWTH: f32 = 1.002;
/// A branch on a variable's values is worth its score over the square of their number, and one on a
/// value's two places in a house is worth it over this.
const TWO_PLACES: f32 = 3.0;
/// The work of a filter's call, and of setting up.
const WORK: (u64, u64) = (200, 6_000_000);

#[derive(Debug)]
enum Filter {
    Group(Group),
    Sum(Sum),
}

/// A search for all the solutions of a problem of small variables, one node at a time.
#[derive(Debug)]
pub struct DomainSearch {
    network: Network,
    /// With their variables. Those from `stated` on are implied.
    filters: Vec<(Cells, Filter)>,
    stated: usize,
    credits: Vec<i32>,
    awake: Filters,
    /// Per variable.
    watchers: Vec<Filters>,
    scores: Vec<f32>,
    bump: f32,
    /// The nodes to come, each with the variable that was branched on.
    stack: Vec<(State, usize)>,
    nodes: u64,
    random: Option<fastrand::Rng>,
}

impl DomainSearch {
    /// The most options of a problem that it takes, and about the most bytes that it then holds.
    pub const MOST_OPTIONS: usize = 1 << 13;
    pub const MOST_BYTES: usize = MOST_VARIABLES * MOST_VALUES * size_of::<(State, usize)>();

    /// Gives nothing unless the problem, which must have no colors or constraints, has a group and
    /// something that this filters better than the engines do. A seed shuffles the values.
    pub fn new(
        problem: &Problem,
        assumptions: &[Choice],
        seed: Option<u64>,
        ledger: &mut Ledger,
    ) -> Option<DomainSearch> {
        ledger.work += 100 * problem.size() as u64;
        let network = Network::of(problem, assumptions)?;
        let is_plain = network.groups.iter().all(|group| group.is_house)
            && network.linears.is_empty()
            && network.links.iter().all(Vec::is_empty);
        let stated = network.groups.len() + network.linears.len();
        if is_plain || network.groups.is_empty() || stated > MOST_FILTERS {
            return None;
        }
        ledger.work += WORK.1;
        let groups = network
            .groups
            .iter()
            .map(|group| (group.cells, Filter::Group(group.clone())));
        let linears = network.linears.iter().copied().chain(network.implied());
        let sums = linears.map(|linear| (linear.plus | linear.minus, filter_of(&network, linear)));
        let filters = Vec::from_iter(groups.chain(sums).take(MOST_FILTERS));
        let mut watchers = vec![Filters::default(); network.domains.len()];
        let mut scores = vec![1.0; network.domains.len()];
        for (number, &(cells, _)) in filters.iter().enumerate() {
            for cell in members(cells) {
                watchers[cell][number / 64] |= 1 << (number % 64);
                scores[cell] += 4.0 / size(cells) as f32;
            }
        }
        let root = (!network.domains.contains(&0)).then(|| (State::new(&network.domains), 0));
        Some(DomainSearch {
            stack: Vec::from_iter(root),
            credits: vec![CREDIT.0; filters.len()],
            awake: [!0; 4],
            network,
            filters,
            stated,
            watchers,
            scores,
            bump: 1.0,
            nodes: 0,
            random: seed.map(fastrand::Rng::with_seed),
        })
    }

    pub fn is_done(&self) -> bool {
        self.stack.is_empty()
    }

    /// Looks at one node, and gives its options if it is a solution.
    pub fn step(&mut self, ledger: &mut Ledger) -> Option<Vec<u32>> {
        let (mut state, branched) = self.stack.pop()?;
        ledger.nodes += 1;
        ledger.work += 5 * WORK.0;
        self.nodes += 1;
        if self.nodes.is_multiple_of(NAP) {
            self.awake = [!0; 4];
        }
        let open = state.open;
        match self.settle(&mut state, ledger) {
            Err(culprits) => self.blame(branched, culprits & open),
            Ok(()) if state.open == 0 => return Some(self.options(&state)),
            Ok(()) => self.branch(state),
        }
        None
    }

    /// Runs the filters in rounds until none has more to say. A failure gives its variables.
    fn settle(&mut self, state: &mut State, ledger: &mut Ledger) -> Result<(), Cells> {
        let (mut due, mut round) = (Filters::default(), Filters::default());
        loop {
            while state.changed != 0 {
                for cell in members(std::mem::take(&mut state.changed)) {
                    due = std::array::from_fn(|word| due[word] | self.watchers[cell][word]);
                    state.spread(cell, &self.network)?;
                }
            }
            if round == Filters::default() {
                round = std::array::from_fn(|word| due[word] & self.awake[word]);
            }
            let Some(word) = round.iter().position(|&word| word != 0) else {
                return Ok(());
            };
            let bit = round[word].trailing_zeros() as usize;
            let number = 64 * word + bit;
            round[word] ^= 1 << bit;
            due[word] &= !(1 << bit);
            ledger.work += WORK.0;
            let (cells, filter) = &self.filters[number];
            let outcome = match filter {
                Filter::Group(group) => state.filter_group(group, &self.network.rivals),
                Filter::Sum(sum) => state.filter_sum(sum, &self.network.rivals),
            };
            let earned = match outcome {
                Err(_) => EARNINGS.0,
                Ok(()) if state.changed != 0 => EARNINGS.1,
                Ok(()) => -i32::from(number >= self.stated),
            };
            let credit = &mut self.credits[number];
            *credit = CREDIT.1.min(*credit + earned);
            if *credit < 0 {
                *credit = CREDIT.0;
                self.awake[word] &= !(1 << bit);
            }
            outcome.map_err(|_| *cells)?;
        }
    }

    fn blame(&mut self, branched: usize, culprits: Cells) {
        self.scores[branched] += 2.0 * self.bump;
        let share = self.bump / size(culprits).max(1) as f32;
        members(culprits).for_each(|cell| self.scores[cell] += share);
        self.bump *= GROWTH;
        if self.bump > 1e20 {
            self.scores.iter_mut().for_each(|score| *score /= self.bump);
            self.bump = 1.0;
        }
    }

    fn branch(&mut self, state: State) {
        // The merit, the variable, and its values of which one is tried.
        let mut best: (f32, usize, Values) = (-1.0, 0, 0);
        for cell in members(state.open) {
            let merit = self.scores[cell] / state.domains[cell].count_ones().pow(2) as f32;
            if merit > best.0 {
                best = (merit, cell, state.domains[cell]);
            }
        }
        if best.2.count_ones() > 2 {
            for house in self.network.groups.iter().filter(|group| group.is_house) {
                let twice = state.held_twice(house.cells);
                for cell in members(house.cells).filter(|&it| state.domains[it] & twice != 0) {
                    let merit = self.scores[cell] / TWO_PLACES;
                    if merit > best.0 {
                        best = (merit, cell, state.domains[cell] & twice);
                    }
                }
            }
        }
        let (_, cell, values) = best;
        let skipped = self
            .random
            .as_mut()
            .map_or(0, |random| random.u32(..values.count_ones()));
        let rest = (0..skipped).fold(values, |rest, _| rest & (rest - 1));
        let first = rest & rest.wrapping_neg();
        for part in [!first, first] {
            let mut child = state.clone();
            let _ = child.keep(cell, part);
            self.stack.push((child, cell));
        }
    }

    fn options(&self, state: &State) -> Vec<u32> {
        let mut options = self.network.constants.clone();
        let variables = self.network.options.iter().zip(state.domains);
        options.extend(variables.map(|(options, value)| options[value.trailing_zeros() as usize]));
        for group in &self.network.groups {
            let used: Values = members(group.cells).map(|cell| state.domains[cell]).sum();
            options.extend(
                group
                    .sets
                    .iter()
                    .zip(&group.options)
                    .find(|it| *it.0 == used)
                    .map(|it| it.1),
            );
        }
        options
    }
}

/// An equation on variables that all differ is filtered by its sets of values.
fn filter_of(network: &Network, linear: Linear) -> Filter {
    let [plus, minus] = [linear.plus, linear.minus].map(|cells| network.cliques(cells));
    if plus.len() == 1 && minus.is_empty() && linear.least == linear.most {
        let fits =
            |&set: &Values| size(set.into()) == size(linear.plus) && sum_of(set) == linear.most;
        let sets = (0..=network.all_values()).filter(fits).collect();
        return Filter::Group(Group {
            cells: linear.plus,
            sets,
            options: Vec::new(),
            is_house: false,
        });
    }
    let listed =
        |cells: Cells, is_minus| (members(cells).map(|cell| cell as u8).collect(), is_minus);
    let cliques = plus
        .iter()
        .map(|&it| listed(it, false))
        .chain(minus.iter().map(|&it| listed(it, true)));
    Filter::Sum(Sum {
        cliques: cliques.collect(),
        linear,
    })
}
