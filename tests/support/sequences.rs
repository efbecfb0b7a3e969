//! Random sequence rules, with a definition that shares no code with them.

use fastrand::Rng;
use quadrille_base::OptionId;
use quadrille_rules::Sequence;

const SYMBOLS: [char; 3] = ['_', 'a', 'b'];

#[derive(Clone, Debug)]
pub struct Spelled {
    line: Vec<Vec<(OptionId, char)>>,
    language: Language,
}

#[derive(Clone, Debug)]
enum Language {
    Runs(Vec<(usize, char)>),
    Regex(Regex),
    Table(Vec<(usize, char, usize)>, Vec<usize>),
}

#[derive(Clone, Debug)]
enum Regex {
    /// As it is written, and the symbols that it stands for.
    Class(&'static str, &'static str),
    Series(Vec<Regex>),
    Either(Box<[Regex; 2]>),
    Repeat(Box<Regex>, &'static str, usize, usize),
}

impl Regex {
    fn random(depth: u32, random: &mut Rng) -> Regex {
        let kind = if depth == 0 { 0 } else { random.u8(..7) };
        let parts = [(); 2].map(|()| (kind > 0).then(|| Regex::random(depth - 1, random)));
        let [Some(one), Some(other)] = parts else {
            let classes = [
                ("a", "a"),
                ("b", "b"),
                ("_", "_"),
                (r"\_", "_"),
                (".", "_ab"),
                ("[a-c]", "ab"),
                ("[^a]", "_b"),
            ];
            let (text, symbols) = random.choice(classes).unwrap();
            return Regex::Class(text, symbols);
        };
        let repeats = [
            ("*", 0, 99),
            ("*", 0, 99),
            ("+", 1, 99),
            ("?", 0, 1),
            ("{2}", 2, 2),
            ("{2,}", 2, 99),
            ("{0,3}", 0, 3),
        ];
        let (text, least, most) = random.choice(repeats).unwrap();
        match kind {
            1 | 2 => Regex::Series(vec![one, other]),
            3 => Regex::Either(Box::new([one, other])),
            _ => Regex::Repeat(Box::new(one), text, least, most),
        }
    }

    fn text(&self) -> String {
        match self {
            Regex::Class(text, _) => (*text).to_owned(),
            Regex::Series(parts) => parts.iter().map(Regex::text).collect(),
            Regex::Either(pair) => format!("({}|{})", pair[0].text(), pair[1].text()),
            Regex::Repeat(body, text, ..) => format!("({}){text}", body.text()),
        }
    }

    /// Where a match can end that begins at one of `starts`. Both are bits.
    fn ends(&self, word: &[char], starts: u64) -> u64 {
        match self {
            Regex::Class(_, symbols) => {
                let fits = (0..word.len()).filter(|&at| symbols.contains(word[at]));
                fits.map(|at| (starts & 1 << at) << 1).sum()
            }
            Regex::Series(parts) => parts.iter().fold(starts, |at, part| part.ends(word, at)),
            Regex::Either(pair) => pair[0].ends(word, starts) | pair[1].ends(word, starts),
            &Regex::Repeat(ref body, _, least, most) => {
                let mut ends = (0..least).fold(starts, |at, _| body.ends(word, at));
                for _ in least..most {
                    let more = ends | body.ends(word, ends);
                    if std::mem::replace(&mut ends, more) == more {
                        break;
                    }
                }
                ends
            }
        }
    }
}

impl Spelled {
    /// Its line has some of these options.
    pub fn random(options: &[OptionId], random: &mut Rng) -> Spelled {
        let mut options = options.to_vec();
        random.shuffle(&mut options);
        let mut line = vec![Vec::new()];
        for option in options.into_iter().take(12) {
            let symbol = ['a', 'a', 'a', 'b', 'b', '_'][random.usize(..6)];
            let last: &Vec<(OptionId, char)> = line.last().unwrap();
            if !last.is_empty() && random.u8(..4) > 0 || last.iter().any(|it| it.0 == option) {
                line.push(Vec::new());
            }
            line.last_mut().unwrap().push((option, symbol));
        }
        let language = match random.u8(..3) {
            0 => {
                let run = |_| {
                    (
                        1 + random.usize(..4) / 3,
                        ['a', 'a', 'b'][random.usize(..3)],
                    )
                };
                Language::Runs((0..line.len().div_ceil(4)).map(run).collect())
            }
            1 => {
                let any = Regex::Repeat(Box::new(Regex::Class("[_a]", "_a")), "*", 0, 99);
                Language::Regex(Regex::Series(vec![Regex::random(3, random), any]))
            }
            _ => {
                let states = random.usize(1..5);
                let step = |_| {
                    (
                        random.usize(..states),
                        SYMBOLS[random.usize(..3)],
                        random.usize(..states),
                    )
                };
                let steps = (0..4 * states).map(step).collect();
                Language::Table(steps, (0..states).filter(|_| random.u8(..3) > 0).collect())
            }
        };
        Spelled { line, language }
    }

    /// How many of these options are taken, modulo 2. Several such rules need a search.
    pub fn parity(options: &[OptionId], remainder: usize) -> Spelled {
        let steps = vec![(0, '_', 0), (0, 'a', 1), (1, '_', 1), (1, 'a', 0)];
        Spelled {
            line: options.iter().map(|&option| vec![(option, 'a')]).collect(),
            language: Language::Table(steps, vec![remainder]),
        }
    }

    pub fn rule(&self) -> Sequence {
        let line = self.line.clone();
        match self.language.clone() {
            Language::Runs(runs) => Sequence::runs(line, runs),
            Language::Regex(regex) => Sequence::regex(line, &regex.text()),
            Language::Table(steps, accepting) => Sequence::table(line, steps, accepting),
        }
    }

    pub fn allows(&self, chosen: &[OptionId]) -> bool {
        let mut word = Vec::new();
        for position in &self.line {
            match Vec::from_iter(position.iter().filter(|it| chosen.contains(&it.0)))[..] {
                [] => word.push('_'),
                [only] => word.push(only.1),
                _ => return false,
            }
        }
        match &self.language {
            Language::Runs(runs) => {
                let text = String::from_iter(word)
                    .replace("ab", "a_b")
                    .replace("ba", "b_a");
                let wanted = runs.iter().map(|run| run.1.to_string().repeat(run.0));
                text.split('_').filter(|run| !run.is_empty()).eq(wanted)
            }
            Language::Regex(regex) => regex.ends(&word, 1) >> word.len() == 1,
            Language::Table(steps, accepting) => {
                let before = |after: u32, &symbol: &char| {
                    let fits = steps
                        .iter()
                        .filter(|it| it.1 == symbol && after >> it.2 & 1 == 1);
                    fits.fold(0, |states, step| states | 1 << step.0)
                };
                let last = accepting.iter().map(|state| 1 << state).sum();
                word.iter().rev().fold(last, before) & 1 == 1
            }
        }
    }
}
