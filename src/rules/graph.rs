//! Options that touch each other at points.

use std::collections::HashMap;
use std::hash::Hash;

use quadrille_base::{Form, OptionId, Partial, Sort, Tie, Value};

use super::form::{self, Fields};

/// A *link* is an option with some points. An option may have several links.
#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    /// Per link, but for any at the end that are always taken.
    pub options: Vec<OptionId>,
    /// Per link.
    pub points: Vec<Vec<usize>>,
    /// Per point, in order of first mention.
    pub links: Vec<Vec<usize>>,
    /// Per point, if the rule was given as data.
    names: Vec<Value>,
}

/// Per link: whether it is taken, unless it is open.
pub(super) type States = [Option<bool>];

impl Graph {
    pub fn new<P: Eq + Hash>(
        links: impl IntoIterator<Item = (OptionId, impl IntoIterator<Item = P>)>,
    ) -> Graph {
        Graph::numbered(links).0
    }

    /// Gives the points' numbers too.
    pub fn numbered<P: Eq + Hash>(
        links: impl IntoIterator<Item = (OptionId, impl IntoIterator<Item = P>)>,
    ) -> (Graph, HashMap<P, usize>) {
        let mut graph = Graph::default();
        let mut numbers = HashMap::new();
        for (link, (option, points)) in links.into_iter().enumerate() {
            let number = |point| {
                let next = numbers.len();
                *numbers.entry(point).or_insert(next)
            };
            let points = Vec::from_iter(points.into_iter().map(number));
            graph.links.resize(numbers.len(), Vec::new());
            for &point in &points {
                graph.links[point].push(link);
            }
            graph.options.push(option);
            graph.points.push(points);
        }
        (graph, numbers)
    }

    /// Reads the links under a rule's name. If `are_edges`, each must have two points.
    pub fn read(fields: &mut Fields, are_edges: bool) -> Result<Graph, String> {
        let name = fields.name;
        let link = |(place, value): (usize, Value)| {
            let wanted = if are_edges { "two points" } else { "points" };
            let misshapen =
                || format!("entry {place} of {name:?} must list an option and its {wanted}");
            let Value::List(mut list) = value else {
                return Err(misshapen());
            };
            let is_nested = list.iter().any(|part| matches!(part, Value::List(_)));
            if is_nested || list.is_empty() || are_edges && list.len() != 3 {
                return Err(misshapen());
            }
            Ok((form::option(&list.remove(0))?, list))
        };
        let links = fields.list(name)?.into_iter().enumerate().map(link);
        let (mut graph, numbers) = Graph::numbered(links.collect::<Result<Vec<_>, _>>()?);
        graph.names = vec![Value::Number(0); numbers.len()];
        for (name, &number) in &numbers {
            graph.names[number] = name.clone();
        }
        // An item's name is the same either way, so one point may be meant.
        let has_twin = |point: &&Value| {
            matches!(point, Value::Number(_))
                && numbers.contains_key(&Value::Text(point.to_string()))
        };
        match graph.names.iter().find(has_twin) {
            Some(point) => Err(format!(
                "both {point} and \"{point}\" are points: spell them alike"
            )),
            None => Ok(graph),
        }
    }

    pub fn point_named(&self, name: &Value) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    pub fn names_of<'a>(&'a self, points: &'a [usize]) -> impl Iterator<Item = Value> {
        let number = |point| Value::Number(point as i64);
        (points.iter()).map(move |&point| self.names.get(point).cloned().unwrap_or(number(point)))
    }

    /// What [`Graph::read`] reads.
    pub fn form(&self, name: &str) -> Form {
        let link = |(option, points): (&OptionId, &Vec<usize>)| {
            let option = Value::Number(option.index() as i64);
            Value::List([option].into_iter().chain(self.names_of(points)).collect())
        };
        let links = self.options.iter().zip(&self.points).map(link);
        vec![(name.to_owned(), Value::List(links.collect()))]
    }

    /// Per point: its options, of which a rule may take any number.
    pub fn ties(&self) -> impl Iterator<Item = Tie> {
        self.links.iter().map(|links| {
            let mut options = Vec::from_iter(self.options_of(links).map(|it| it.index() as u32));
            options.arrange();
            options.dedup();
            Tie {
                least: 1,
                most: options.len() as u32,
                options,
            }
        })
    }

    /// Bytes that describe it, for the rule of this name. Checkpoints hold their hash, so they can
    /// never change.
    pub fn identity(&self, name: &str) -> Vec<u8> {
        let mut bytes = name.as_bytes().to_vec();
        for (option, points) in self.options.iter().zip(&self.points) {
            let numbers = [option.index(), points.len()].into_iter();
            let numbers = numbers.chain(points.iter().copied());
            bytes.extend(numbers.flat_map(|number| (number as u64).to_le_bytes()));
        }
        bytes
    }

    pub fn states(&self, partial: &Partial<'_>) -> Vec<Option<bool>> {
        let state = |&option| (!partial.is_open(option)).then(|| partial.is_taken(option));
        let mut states = Vec::from_iter(self.options.iter().map(state));
        states.resize(self.points.len(), Some(true));
        states
    }

    pub fn other_end(&self, edge: usize, point: usize) -> usize {
        let ends = &self.points[edge];
        ends[0] + ends[1] - point
    }

    pub fn options_of<'a>(
        &self,
        links: impl IntoIterator<Item = &'a usize>,
    ) -> impl Iterator<Item = OptionId> {
        links
            .into_iter()
            .filter_map(|&link| self.options.get(link).copied())
    }

    /// Objects to the links that skipped ones have cut off from a taken one.
    pub fn keep_connected(&self, states: &States, partial: &mut Partial<'_>) {
        let Some(root) = states.iter().position(|&state| state == Some(true)) else {
            return;
        };
        let mut flood = Flood {
            is_link_reached: vec![false; states.len()],
            starts: vec![None; self.links.len()],
            region: Vec::new(),
            fence: Vec::new(),
        };
        flood.spread(self, states, root);
        let root_fence = std::mem::take(&mut flood.fence);
        for (link, &state) in states.iter().enumerate() {
            if state != Some(false) && !flood.is_link_reached[link] {
                flood.spread(self, states, link);
                // Either fence parts the two regions.
                let fence = std::cmp::min_by_key(&flood.fence, &root_fence, |fence| fence.len());
                let reason = self.options_of(fence.iter().chain([&root]));
                match flood.region.iter().all(|&link| link < self.options.len()) {
                    true => partial.rule_out(self.options_of(&flood.region), reason),
                    false => partial.reject(reason),
                }
            }
        }
    }
}

struct Flood {
    is_link_reached: Vec<bool>,
    /// Per point: the link from which it was reached.
    starts: Vec<Option<usize>>,
    /// The links that the last spread reached, and the skipped ones that stopped it.
    region: Vec<usize>,
    fence: Vec<usize>,
}

impl Flood {
    fn spread(&mut self, graph: &Graph, states: &States, start: usize) {
        self.region.clear();
        self.fence.clear();
        self.region.push(start);
        self.is_link_reached[start] = true;
        let mut done = 0;
        while let Some(&link) = self.region.get(done) {
            done += 1;
            for &point in &graph.points[link] {
                if self.starts[point].replace(start).is_some() {
                    continue;
                }
                for &other in &graph.links[point] {
                    if states[other] == Some(false) {
                        self.fence.push(other);
                    } else if !std::mem::replace(&mut self.is_link_reached[other], true) {
                        self.region.push(other);
                    }
                }
            }
        }
        // A skipped link that lies within the region would lead nowhere new.
        let is_outside = |&point: &usize| self.starts[point] != Some(start);
        self.fence
            .retain(|&link| graph.points[link].iter().any(is_outside));
    }
}
