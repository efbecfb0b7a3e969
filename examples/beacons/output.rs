//! Prints sitings as they come: side by side, as JSON, or only their number.

use std::io::{self, Write};

use super::{Arguments, draw};

/// Sitings stand side by side within this many characters.
const PAGE_WIDTH: usize = 80;

pub struct Printer<'a, W> {
    out: W,
    arguments: &'a Arguments,
    across: usize,
    waiting: Vec<Vec<String>>,
    count: u64,
}

impl<'a, W: Write> Printer<'a, W> {
    pub fn new(out: W, n: usize, arguments: &'a Arguments) -> Self {
        Printer {
            out,
            arguments,
            across: (PAGE_WIDTH / (n + 3)).max(1),
            waiting: Vec::new(),
            count: 0,
        }
    }

    pub fn add(&mut self, columns: &[usize]) -> io::Result<()> {
        self.count += 1;
        if self.arguments.json {
            let before = if self.count == 1 { "[" } else { "," };
            // Rows hold nothing that JSON escapes.
            let rows = draw(columns).join(r#"",""#);
            write!(self.out, "{before}\n  [\"{rows}\"]")?;
        } else if !self.arguments.count {
            self.waiting.push(draw(columns));
        }
        if self.waiting.len() == self.across {
            self.print_waiting()
        } else {
            Ok(())
        }
    }

    fn print_waiting(&mut self) -> io::Result<()> {
        let Some(first) = self.waiting.first() else {
            return Ok(());
        };
        for row in 0..first.len() {
            let parts = Vec::from_iter(self.waiting.iter().map(|siting| &*siting[row]));
            writeln!(self.out, "{}", parts.join("   "))?;
        }
        self.waiting.clear();
        writeln!(self.out)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.print_waiting()?;
        let Arguments {
            n,
            count,
            first,
            json,
            distinct,
            ..
        } = *self.arguments;
        match self.count {
            0 if json => writeln!(self.out, "[]"),
            _ if json => writeln!(self.out, "\n]"),
            number if count => writeln!(self.out, "{number}"),
            1 if first => Ok(()),
            number => {
                let kind = if distinct { "distinct " } else { "" };
                let plural = if number == 1 { "" } else { "s" };
                writeln!(self.out, "{number} {kind}siting{plural} for n = {n}")
            }
        }
    }
}
