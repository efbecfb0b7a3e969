//! Sweeping into a diagram, along lines or a tree.
//!
//! On the way forward each state gets a number, and its ways on are written down as a *trace*.
//! Where a step has several sequels, a state divides into one for each, and their solutions
//! multiply. The trace is then read backward, so that each state comes after all that it leads to,
//! and those that lead to a solution become nodes.

use fixedbitset::FixedBitSet;
use quadrille_base::Ledger;

use super::front::{Front, Stride, Swept};
use super::program::{Key, Program, common};
use super::states::{States, hash};
use super::tape::{Reader, Writer};
use crate::diagram::{Diagram, Edge, Label, NodeId};

/// The number of the state that has nothing left to decide.
const END: u32 = 0;

/// The number of the product of all the roots.
const WHOLE: u32 = 1;

/// Sizes are summed over this many steps. Later ones are roots of other parts, with a state each.
const NEAR_TABLES: usize = 256;

/// The end of a record of the trace. Before it come its pairs of a label and a state's number.
#[derive(Clone, Copy, Debug)]
struct Footer {
    number: u32,
    pairs: usize,
    is_product: bool,
}

impl Footer {
    fn pack(self) -> [u32; 2] {
        [
            self.number,
            (self.pairs as u32) << 1 | u32::from(self.is_product),
        ]
    }

    fn unpack([number, rest]: [u32; 2]) -> Footer {
        Footer {
            number,
            pairs: rest as usize >> 1,
            is_product: rest & 1 == 1,
        }
    }
}

/// The states that are waiting, each with its number, and the records of those that are not.
#[derive(Debug)]
struct Trace<const W: usize> {
    /// Per step.
    waiting: Vec<States<W>>,
    /// The steps that have any, for quick sums.
    open: FixedBitSet,
    numbered: u32,
    records: Vec<[u32; 2]>,
    /// Records of products, which must follow that of the state that they come from.
    products: Vec<[u32; 2]>,
}

impl<const W: usize> Trace<W> {
    fn new_number(&mut self) -> u32 {
        self.numbered += 1;
        self.numbered - 1
    }

    #[inline(always)]
    fn number_of(&mut self, step: usize, key: Key<W>) -> u32 {
        let states = &mut self.waiting[step];
        let before = states.len();
        let row = states.entry(&key, hash(&key), 1);
        if row == before {
            states.extra_mut(row)[0] = self.numbered.into();
            self.numbered += 1;
            if before == 0 {
                self.open.insert(step);
            }
        }
        states.get(row).1[0] as u32
    }

    /// The number of what follows a state that has been through `step`.
    #[inline(always)]
    fn sequel(&mut self, program: &Program<W>, step: usize, after: Key<W>) -> u32 {
        match program.sequels(step) {
            [] => END,
            [only] => self.number_of(only.step as usize, common(&after, &only.kept)),
            several => self.product(
                several
                    .iter()
                    .map(|sequel| (sequel.step, common(&after, &sequel.kept))),
            ),
        }
    }

    fn product(&mut self, factors: impl ExactSizeIterator<Item = (u32, Key<W>)>) -> u32 {
        let footer = Footer {
            number: self.new_number(),
            pairs: factors.len(),
            is_product: true,
        };
        for (step, key) in factors {
            let factor = self.number_of(step as usize, key);
            self.products.push([Label::EMPTY.0, factor]);
        }
        self.products.push(footer.pack());
        footer.number
    }

    fn tables(&self) -> impl Iterator<Item = (usize, &States<W>)> {
        self.open.ones().map(|step| (step, &self.waiting[step]))
    }
}

/// A diagram that is being read off a trace.
#[derive(Debug)]
struct Reading {
    diagram: Box<Diagram>,
    /// Per number: its node, if it has been read and leads to a solution.
    nodes: Vec<Option<NodeId>>,
    /// How much of the trace is still to read.
    left: usize,
}

#[derive(Debug)]
pub(super) struct TracingFront<const W: usize> {
    program: Program<W>,
    option_count: usize,
    trace: Trace<W>,
    step: usize,
    /// The present step's states before this one are done.
    cursor: usize,
    reading: Option<Reading>,
}

impl<const W: usize> TracingFront<W> {
    pub fn new(program: Program<W>, option_count: usize) -> TracingFront<W> {
        let mut trace = Trace::empty(program.len(), WHOLE);
        trace.product(program.roots.iter().map(|&root| (root, [0; W])));
        trace.records.append(&mut trace.products);
        TracingFront {
            program,
            option_count,
            trace,
            step: 0,
            cursor: 0,
            reading: None,
        }
    }

    fn expand(&mut self, stride: Stride, ledger: &mut Ledger) {
        let TracingFront {
            program,
            trace,
            step,
            ..
        } = self;
        let end = trace.waiting[*step]
            .len()
            .min(self.cursor.saturating_add(stride.states));
        let work_end = ledger.work + stride.work;
        while self.cursor < end && ledger.work < work_end {
            let (state, number) = trace.waiting[*step].get(self.cursor);
            let mut footer = Footer {
                number: number[0] as u32,
                pairs: 0,
                is_product: false,
            };
            let work = program.expand(*step, state, |label, after| {
                if let Some((last, after)) = program.skip(*step, after, false) {
                    let sequel = trace.sequel(program, last, after);
                    trace.records.push([label.0, sequel]);
                    footer.pairs += 1;
                }
            });
            ledger.work += (30 + work + 120 * (footer.pairs + trace.products.len())) as u64;
            ledger.nodes += 1;
            ledger.counters.sweep_products += u64::from(!trace.products.is_empty());
            if footer.pairs > 0 {
                trace.records.push(footer.pack());
                trace.records.append(&mut trace.products);
            }
            self.cursor += 1;
        }
        if self.cursor == trace.waiting[*step].len() {
            trace.waiting[*step] = States::default();
            trace.open.remove(*step);
            ledger.work += 300;
            *step += 1;
            self.cursor = 0;
        }
    }

    fn read(&mut self, stride: Stride, ledger: &mut Ledger) -> Option<Swept> {
        let reading = self.reading.get_or_insert_with(|| {
            let mut nodes = vec![None; self.trace.numbered as usize];
            nodes[END as usize] = Some(NodeId::UNIT);
            Reading {
                diagram: Box::new(Diagram::new(self.option_count)),
                nodes,
                left: self.trace.records.len(),
            }
        });
        let mut edges = Vec::new();
        let bytes_before = reading.diagram.bytes();
        let work_end = ledger.work + stride.work;
        while reading.left > 0
            && ledger.work + ((reading.diagram.bytes() - bytes_before) as u64) < work_end
        {
            let footer = Footer::unpack(self.trace.records[reading.left - 1]);
            reading.left -= footer.pairs + 1;
            let edge = |&[label, number]: &[u32; 2]| {
                Some(Edge {
                    label: Label(label),
                    child: reading.nodes[number as usize]?,
                })
            };
            edges.clear();
            edges.extend(
                self.trace.records[reading.left..][..footer.pairs]
                    .iter()
                    .filter_map(edge),
            );
            reading.nodes[footer.number as usize] = match footer.is_product {
                true => (edges.len() == footer.pairs).then(|| reading.diagram.product(&edges)),
                false => reading.diagram.sum(&edges),
            };
            ledger.work += 60 + 30 * footer.pairs as u64;
        }
        let done = self.reading.take_if(|reading| reading.left == 0)?;
        Some(Swept::Diagram(done.diagram, done.nodes[WHOLE as usize]))
    }
}

impl<const W: usize> Trace<W> {
    fn empty(steps: usize, numbered: u32) -> Trace<W> {
        let waiting = (0..steps).map(|_| States::default()).collect();
        Trace {
            waiting,
            open: FixedBitSet::with_capacity(steps),
            numbered,
            records: Vec::new(),
            products: Vec::new(),
        }
    }
}

impl<const W: usize> Front for TracingFront<W> {
    fn advance(&mut self, stride: Stride, ledger: &mut Ledger) -> Option<Swept> {
        if self.step == self.program.len() {
            return self.read(stride, ledger);
        }
        self.expand(stride, ledger);
        None
    }

    fn step(&self) -> usize {
        self.step
    }

    fn size(&self) -> usize {
        self.trace
            .tables()
            .take(NEAR_TABLES)
            .map(|(_, states)| states.len())
            .sum()
    }

    fn bytes(&self) -> usize {
        let read = self.reading.as_ref().map_or(0, |reading| {
            reading.diagram.bytes() + size_of_val(&reading.nodes[..])
        });
        let waiting: usize = self
            .trace
            .tables()
            .take(NEAR_TABLES)
            .map(|(_, states)| states.bytes())
            .sum();
        let numbers = if self.trace.numbered < 1 << 31 {
            0
        } else {
            usize::MAX >> 2
        };
        size_of_val(&self.trace.records[..]) + read + waiting + numbers
    }

    fn accumulates(&self) -> bool {
        true
    }

    /// Reading begins again, since it is quick beside the tracing.
    fn save(&self, tape: &mut Writer) {
        tape.numbers([
            self.program.checksum(),
            self.step as u64,
            self.trace.numbered.into(),
        ]);
        tape.list(
            self.trace
                .records
                .as_flattened()
                .iter()
                .map(|&word| word.into()),
        );
        for (step, states) in self.trace.tables() {
            states.save(step, if step == self.step { self.cursor } else { 0 }, tape);
        }
        tape.number(0);
    }

    fn load(&mut self, tape: &mut Reader<'_>) -> Option<()> {
        (tape.number()? == self.program.checksum()).then_some(())?;
        self.step = tape.size().filter(|&step| step <= self.program.len())?;
        let mut trace = Trace::empty(self.program.len(), tape.number()?.try_into().ok()?);
        trace.records = tape.list::<u32>()?.as_chunks().0.to_vec();
        States::<W>::load(tape, |step, key, number| {
            trace.waiting.get_mut(step)?.add(&key, hash(&key), number);
            trace.open.insert(step);
            Some(())
        })?;
        self.trace = trace;
        Some(())
    }
}
