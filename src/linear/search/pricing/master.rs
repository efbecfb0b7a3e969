//! The relaxation in which each block takes a mixture of its whole lines (Dantzig and Wolfe, 1960).
//!
//! The *master* program has the linking rows, a row for each block, the columns that are in no block,
//! and some lines. Its multipliers price the columns, each block offers its cheapest line, and so on
//! until none is of use. Any prices give a bound, which is worked out exactly. They are drawn toward
//! those of the best bound so far, since the master's own swing wildly (Wentges, 1997).

use std::sync::Arc;

use quadrille_base::task::{Hold, Meter};
use quadrille_base::{Lists, Problem, Sort, Verdict};

use crate::blocks::{Block, Blocks, Lines, Values, compile};
use crate::domain::{Domain, State};
use crate::program::{Program, Span};
use crate::proof::Proof;
use crate::relaxation::{NEARLY_WHOLE, Relaxation, Start};
use crate::sparse::Sparse;

/// The weight of the best prices so far: fewer rounds, against lines that the master does not need.
const SMOOTHING: f64 = 0.7;
/// Unused lines that are kept for each block: fewer rounds, against slower ones.
const SPARE_LINES: usize = 6;

/// One solution of a block.
#[derive(Debug)]
pub(super) struct Line {
    /// Its name as a column of the master.
    name: u32,
    pub block: usize,
    pub columns: Vec<u32>,
    cost: i64,
    terms: Vec<(usize, u64)>,
}

/// All that a node hands down to start from.
#[derive(Clone, Debug, Default)]
pub(super) struct Heritage {
    /// By name, each with its last value.
    pub lines: Vec<(Arc<Line>, f64)>,
    start: Start,
    /// The prices of the best bound.
    center: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub domain: Domain,
    /// Per block: its lines that may still matter.
    pub lines: Vec<Arc<Lines>>,
    pub heritage: Heritage,
    pub floor: i128,
}

#[derive(Debug)]
pub(super) struct Master<'a> {
    pub program: &'a Program,
    /// The same with only the linking rows.
    linking: Program,
    /// Per block, from the major ones: its columns. The others are *plain*.
    pub blocks: Lists<u32>,
    pub major_count: usize,
    plain: Vec<usize>,
    /// The cost of the columns that stand in for lines until there are enough.
    penalty: i64,
    next_name: u32,
    /// Whether a palette links blocks, which the master cannot say.
    is_loose: bool,
    /// Of the last prices: the proof, and per block its values, in units of two to this power of the proof's.
    proof: Proof,
    values: Vec<Values>,
    shift: u32,
    /// Per column: its value in the last master.
    pub fractions: Vec<f64>,
    meter: &'a Meter,
    _memory: Vec<Hold<'a>>,
}

impl<'a> Master<'a> {
    /// With its root.
    pub async fn new(
        program: &'a Program,
        problem: &Problem,
        meter: &'a Meter,
    ) -> Result<(Master<'a>, Node), Verdict> {
        // A line's cost and weights must fit a word, with room for penalties.
        let is_small = |&total: &i128| total < (Lines::PROHIBITIVE / 4).into();
        let is_fit = program
            .totals
            .iter()
            .chain([&program.total_cost])
            .all(is_small);
        let mut tied = Lists::default();
        for rule in problem.constraints.rules().flatten() {
            let columns = rule
                .options()
                .iter()
                .filter_map(|it| program.column_of(it.0));
            tied.push(columns.map(|column| column as u32));
        }
        let firsts = tied
            .iter()
            .zip(0..)
            .filter_map(|(it, rule)| Some((*it.first()? as usize, rule)));
        let rules_from = Lists::grouped(program.column_count(), firsts);
        let found = Blocks::find(program, &tied, meter).await.filter(|_| is_fit);
        let found = found.ok_or(Verdict::GaveUp)?;
        let mut is_linking = vec![true; program.row_count() + program.palettes.len()];
        let mut is_plain = vec![true; program.column_count()];
        let (mut blocks, mut all, mut memory) = (Lists::default(), Vec::new(), Vec::new());
        let mut major_count = 0;
        for (tried, columns) in found.columns.iter().enumerate() {
            let rules = columns.iter().flat_map(|&it| &rules_from[it as usize]);
            let mut block = Block {
                columns,
                nets: found.nets[tried].to_vec(),
                rules: rules.copied().collect(),
                problem,
            };
            block.rules.arrange();
            if let Some(lines) = compile(program, &mut block, meter).await? {
                // A search has its own beside these, as has one inside it.
                memory.push(meter.hold(4 * lines.bytes()).ok_or(Verdict::GaveUp)?);
                major_count += usize::from(tried < found.major_count);
                all.push(Arc::new(lines));
                blocks.push(columns.iter().copied());
                block
                    .nets
                    .iter()
                    .for_each(|&net| is_linking[net as usize] = false);
                columns.iter().for_each(|&it| is_plain[it as usize] = false);
            } else if 2 * all.len() <= tried {
                return Err(Verdict::GaveUp);
            }
        }
        if tied.elements.iter().any(|&it| is_plain[it as usize]) {
            return Err(Verdict::GaveUp);
        }
        let largest = program.costs.iter().map(|cost| cost.abs()).max();
        let master = Master {
            program,
            linking: program.clone().with_rows(|row| is_linking[row], &[]),
            plain: (0..is_plain.len()).filter(|&it| is_plain[it]).collect(),
            penalty: 16 * largest.unwrap_or(0).max(1),
            next_name: (program.column_count() + program.row_count() + blocks.len()) as u32,
            is_loose: is_linking[program.row_count()..].contains(&true),
            proof: Proof::default(),
            values: vec![Vec::new(); blocks.len()],
            shift: 0,
            fractions: vec![0.0; program.column_count()],
            blocks,
            major_count,
            meter,
            _memory: memory,
        };
        let root = Node {
            domain: Domain::new(program),
            lines: all,
            heritage: Heritage {
                center: vec![0.0; master.linking.row_count()],
                ..Heritage::default()
            },
            floor: program.base_cost - program.total_cost,
        };
        Ok((master, root))
    }

    /// The columns of the major blocks.
    pub fn major_columns(&self) -> impl Iterator<Item = usize> {
        let blocks = self.blocks.iter().take(self.major_count);
        blocks.flatten().map(|&column| column as usize)
    }

    /// The bound of some prices of the linking rows, roughly, unless it closes the node.
    async fn price(
        &mut self,
        node: &mut Node,
        prices: &[f64],
        cutoff: Option<i128>,
    ) -> Option<f64> {
        let states = node.domain.states();
        let work = self.proof.bound_cost(&self.linking, states, prices);
        self.meter.spend(work + 15 * states.len()).await;
        self.shift = self
            .proof
            .set_aside(&self.blocks.elements, states, Lines::PROHIBITIVE / 4);
        for (block, values) in self.values.iter_mut().enumerate() {
            values.clear();
            // A column that is taken is made so cheap that a cheapest line has it.
            let mut owed = 0;
            for &column in &self.blocks[block] {
                let price = (self.proof.reduced_cost(column as usize) >> self.shift) as i64;
                owed += i64::from(states[column as usize] == State::Taken) * Lines::PROHIBITIVE;
                values.push(match states[column as usize] {
                    State::Free => price,
                    State::Taken => price - Lines::PROHIBITIVE,
                    State::Dead => Lines::PROHIBITIVE,
                });
            }
            let least = node.lines[block].price(values) + owed;
            self.meter
                .spend(100 + 5 * node.lines[block].edge_count())
                .await;
            (least < Lines::PROHIBITIVE / 2).then_some(())?;
            self.proof.add(i128::from(least) << self.shift);
        }
        node.floor = node.floor.max(self.proof.floor(self.program));
        let is_open = node.floor - self.program.base_cost <= self.program.allowance(cutoff);
        is_open.then(|| self.proof.rough())
    }

    fn line(&mut self, block: usize, places: &[u32]) -> Arc<Line> {
        let mut columns = Vec::from_iter(places.iter().map(|&it| self.blocks[block][it as usize]));
        columns.arrange();
        let entries = columns
            .iter()
            .flat_map(|&it| self.linking.columns.line(it as usize));
        let mut entries = Vec::from_iter(entries);
        entries.arrange();
        let rows = entries.chunk_by(|one, other| one.0 == other.0);
        let terms = rows.map(|row| (row[0].0, row.iter().map(|it| it.1).sum()));
        self.next_name += 1;
        self.meter.book(1000 + 200 * columns.len());
        Arc::new(Line {
            name: self.next_name,
            block,
            cost: columns
                .iter()
                .map(|&it| self.program.costs[it as usize])
                .sum(),
            terms: terms
                .chain([(self.linking.row_count() + block, 1)])
                .collect(),
            columns,
        })
    }

    /// Adds each block's cheapest line by the last prices, if it is new and the master's `prices`
    /// favor it. Says whether there was any.
    fn offer(&mut self, node: &mut Node, prices: Option<&[f64]>) -> bool {
        let known = node.heritage.lines.len();
        for block in 0..self.blocks.len() {
            let mut cheapest = Vec::new();
            node.lines[block].list(&self.values[block], 0, &mut |places| {
                cheapest = places.to_vec();
                false
            });
            cheapest.arrange();
            self.meter.book(300 + 150 * cheapest.len() + 3 * known);
            let own = &self.blocks[block];
            let is_same = |(old, _): &(Arc<Line>, _)| {
                old.block == block
                    && old
                        .columns
                        .iter()
                        .eq(cheapest.iter().map(|&it| &own[it as usize]))
            };
            if node.heritage.lines.iter().any(is_same) {
                continue;
            }
            let line = self.line(block, &cheapest);
            let is_favored = prices.is_none_or(|prices| {
                let paid = line.terms.iter().map(|it| prices[it.0] * it.1 as f64);
                paid.sum::<f64>() - line.cost as f64 > 1e-3 * self.program.granule as f64
            });
            if is_favored {
                node.heritage.lines.push((line, 0.0));
            }
        }
        node.heritage.lines.len() > known
    }

    /// The program of the live plain columns and some lines, in that order, with its domain. If it
    /// `is_padded`, there is a dear column between them for each row that needs any.
    fn master(
        &self,
        node: &Node,
        lines: &[(Arc<Line>, f64)],
        is_padded: bool,
    ) -> (Program, Domain) {
        let (mut columns, mut names, mut costs) = (Sparse::default(), Vec::new(), Vec::new());
        let mut taken = Vec::new();
        for &column in &self.plain {
            let state = node.domain.states()[column];
            if state != State::Dead {
                taken.extend((state == State::Taken).then_some(names.len()));
                columns.push_line(self.linking.columns.line(column));
                names.push(column as u32);
                costs.push(self.program.costs[column]);
            }
        }
        let mut spans = self.linking.spans.clone();
        spans.resize(spans.len() + self.blocks.len(), Span { lower: 1, upper: 1 });
        for (row, span) in spans
            .iter()
            .enumerate()
            .filter(|it| is_padded && it.1.lower > 0)
        {
            columns.push_line([(row, span.lower as u64)]);
            names.push((self.program.column_count() + row) as u32);
            costs.push(self.penalty);
        }
        for (line, _) in lines {
            columns.push_line(line.terms.iter().copied());
            names.push(line.name);
            costs.push(line.cost);
        }
        let mut master = Program::from_columns(&columns, spans);
        (master.options, master.costs) = (names, costs);
        master.base_cost = self.program.base_cost;
        let master = master.index();
        self.meter.book(30 * master.size());
        let mut domain = Domain::new(&master);
        taken
            .into_iter()
            .for_each(|it| domain.fix(&master, it, State::Taken));
        (master, domain)
    }

    /// Solves the master. Gives its multipliers, its cost, and whether it needed no padding.
    async fn solve(&mut self, node: &mut Node) -> Option<(Vec<f64>, f64, bool)> {
        let (master, domain) = self.master(node, &node.heritage.lines, true);
        let Heritage { lines, start, .. } = &mut node.heritage;
        let mut relaxation = Relaxation::new(master, domain, start, self.meter).await?;
        relaxation.solve_unsettled().await.then_some(())?;
        *start = relaxation.start();
        let first_line = relaxation.program.column_count() - lines.len();
        let mut is_real = true;
        self.fractions.fill(0.0);
        for (column, &name) in relaxation.program.options[..first_line].iter().enumerate() {
            match self.fractions.get_mut(name as usize) {
                Some(fraction) => *fraction = relaxation.value(column),
                None => is_real &= relaxation.value(column) < NEARLY_WHOLE,
            }
        }
        let prices = relaxation.prices();
        let mut losses = Vec::new();
        for (column, (line, value)) in (first_line..).zip(lines.iter_mut()) {
            *value = relaxation.value(column);
            if *value > NEARLY_WHOLE {
                line.columns
                    .iter()
                    .for_each(|&it| self.fractions[it as usize] += *value);
            }
            let paid = line.terms.iter().map(|it| prices[it.0] * it.1 as f64);
            losses.push((line.cost as f64 - paid.sum::<f64>()).max(0.0).to_bits());
        }
        let kept = prices.len() + SPARE_LINES * self.major_count + 2 * self.blocks.len();
        if lines.len() > kept + kept / 4 {
            let mut sorted = losses.clone();
            sorted.arrange();
            let mut losses = losses.into_iter();
            lines.retain(|line| losses.next() <= Some(sorted[kept]) || line.1 > NEARLY_WHOLE);
        }
        Some((prices, relaxation.objective(), is_real))
    }

    /// Raises a node's floor as far as it goes, or until the meter has a reading. Gives nothing if
    /// that closes it, and otherwise whether `fractions` are a solution of the relaxation.
    pub async fn bound(
        &mut self,
        node: &mut Node,
        cutoff: &(dyn Fn() -> Option<i128> + Sync),
        deadline: u64,
    ) -> Option<bool> {
        node.domain.settle(self.program).then_some(())?;
        self.meter.book(node.domain.take_work());
        let states = node.domain.states();
        let is_taken = |&&column: &&u32| states[column as usize] == State::Taken;
        let taken = Vec::from_iter(
            self.blocks
                .iter()
                .map(|it| it.iter().filter(is_taken).count()),
        );
        node.heritage.lines.retain(|(line, _)| {
            line.columns.iter().filter(is_taken).count() == taken[line.block]
                && line
                    .columns
                    .iter()
                    .all(|&it| states[it as usize] != State::Dead)
        });
        let mut center = std::mem::take(&mut node.heritage.center);
        let mut best = self.price(node, &center, cutoff()).await?;
        self.offer(node, None);
        let mut is_solved = false;
        while self.meter.spent() < deadline
            && let Some((prices, objective, is_real)) = self.solve(node).await
        {
            // The floor is a whole number, which the master may show to be final.
            let floor = (node.floor - self.program.base_cost) as f64;
            let mut has_offer = false;
            for weight in [SMOOTHING, 0.0] {
                if has_offer || is_real && objective <= floor + 0.06 * self.program.granule as f64 {
                    break;
                }
                let pairs = center.iter().zip(&prices);
                let mixed =
                    Vec::from_iter(pairs.map(|(old, new)| weight * old + (1.0 - weight) * new));
                let bound = self.price(node, &mixed, cutoff()).await?;
                if bound > best {
                    (best, center) = (bound, mixed);
                }
                has_offer = self.offer(node, Some(&prices));
            }
            is_solved = is_real && !has_offer;
            if is_solved || !has_offer && self.penalty >= 1 << 56 {
                break;
            }
            self.penalty *= if has_offer { 1 } else { 8 };
        }
        self.price(node, &center, cutoff()).await?;
        node.heritage.center = center;
        Some(is_solved)
    }

    /// How much dearer than its cheapest a block's line can be, by the last prices.
    fn slack(&self, cutoff: Option<i128>) -> i64 {
        let slack = self.proof.slack(self.program.allowance(cutoff)) >> self.shift;
        slack.clamp(0, (Lines::PROHIBITIVE / 2).into()) as i64
    }

    /// Drops the lines and fixes the columns that the last bound decides.
    pub async fn narrow(&self, node: &mut Node, cutoff: Option<i128>) {
        for (block, lines) in node.lines.iter_mut().enumerate() {
            let (rest, is_used) = lines.within(&self.values[block], self.slack(cutoff));
            self.meter
                .spend(20 * is_used.len() + 12 * lines.edge_count())
                .await;
            *lines = Arc::new(rest);
            for (&column, _) in self.blocks[block].iter().zip(is_used).filter(|it| !it.1) {
                node.domain.fix(self.program, column as usize, State::Dead);
            }
        }
        let allowance = self.program.allowance(cutoff);
        for &column in &self.plain {
            if node.domain.is_free(column)
                && let Some(state) = self.proof.verdict(column, allowance)
            {
                node.domain.fix(self.program, column, state);
            }
        }
    }

    /// The master with every line that the last bound leaves, unless there are more than `most`. Also
    /// gives the options of each of its columns.
    pub async fn whole(
        &mut self,
        node: &Node,
        cutoff: Option<i128>,
        most: usize,
    ) -> Option<(Program, Domain, Lists<u32>)> {
        let mut listed = (!self.is_loose).then(Vec::new)?;
        for (block, values) in self.values.iter().enumerate() {
            let before = listed.len();
            let is_whole = node.lines[block].list(values, self.slack(cutoff), &mut |places| {
                listed.push((block, places.to_vec()));
                listed.len() <= most
            });
            self.meter.spend(1500 * (listed.len() - before)).await;
            is_whole.then_some(())?;
        }
        let lines = Vec::from_iter(listed.iter().map(|it| (self.line(it.0, &it.1), 0.0)));
        let (mut master, domain) = self.master(node, &lines, false);
        let mut spelled = Lists::default();
        let option = |&column: &u32| self.program.options[column as usize];
        let plain = &master.options[..master.column_count() - lines.len()];
        plain.iter().for_each(|it| _ = spelled.push([option(it)]));
        lines
            .iter()
            .for_each(|it| _ = spelled.push(it.0.columns.iter().map(option)));
        // One more name stands for the options that have no column.
        master.options = (0..spelled.len() as u32).collect();
        master.taken = vec![spelled.push(self.program.taken.iter().copied())];
        Some((master, domain, spelled))
    }
}
