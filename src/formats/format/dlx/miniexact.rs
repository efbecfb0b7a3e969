//! Reads miniexact's bracketed form, in which line ends mean nothing:
//!
//! ```text
//! < a b:2 c:0;3 >  [ x y ]  a x:red $5;  b c;
//! ```

use super::tokens::{add_cost, bound, is_space};
use crate::format::error::{ReadError, quote};
use crate::format::sheet::{Caption, Sheet};
use crate::format::source::Source;

/// Each is a token alone, and ends a word.
const PUNCTUATION: [char; 8] = ['<', '>', '[', ']', ':', ';', '$', '|'];

/// Whether the text opens with a list of items in angle brackets, and has the `;` or the spaced
/// bracket that DLX text with names such as `<a>` would not.
pub(super) fn is_likely(text: &str) -> bool {
    let Some(rest) = text.trim_start_matches(is_space).strip_prefix('<') else {
        return false;
    };
    let Some((items, options)) = rest.split_once('>') else {
        return rest.starts_with(is_space) && rest.contains(';');
    };
    options.contains(';') || items.contains(is_space)
}

pub(super) fn read(text: &str) -> Result<Sheet, ReadError> {
    let mut parser = Parser {
        source: Source::new(text),
        rest: text,
        sheet: Sheet::default(),
    };
    parser.expect("<")?;
    while !parser.accept(">") {
        parser.primary()?;
    }
    if parser.accept("[") {
        while !parser.accept("]") {
            let name = parser.word("an item or \"]\"")?;
            parser.declare(name, None)?;
        }
    }
    while !parser.peek().is_empty() {
        parser.option()?;
    }
    Ok(parser.sheet)
}

struct Parser<'a> {
    source: Source<'a>,
    /// The text after the last token taken.
    rest: &'a str,
    sheet: Sheet,
}

impl<'a> Parser<'a> {
    /// The next token. At the end of the file it is empty, and follows the last one.
    fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start_matches(is_space);
        match rest.find(|character| is_space(character) || PUNCTUATION.contains(&character)) {
            Some(0) => &rest[..1],
            Some(end) => &rest[..end],
            None if rest.is_empty() => &self.rest[..0],
            None => rest,
        }
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = &self.source.text[self.source.offset_of(token) + token.len()..];
        token
    }

    fn accept(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), ReadError> {
        if self.accept(token) {
            Ok(())
        } else {
            Err(self.unexpected(&quote(token)))
        }
    }

    fn unexpected(&self, expected: &str) -> ReadError {
        let token = self.peek();
        let found = match token {
            "" => "the end of the file".to_owned(),
            _ => quote(token),
        };
        self.source
            .fault(token, format!("expected {expected}, not {found}"))
    }

    fn word(&mut self, expected: &str) -> Result<&'a str, ReadError> {
        let token = self.peek();
        if token.is_empty() || token.starts_with(PUNCTUATION) {
            return Err(self.unexpected(expected));
        }
        Ok(self.take())
    }

    fn bound(&mut self) -> Result<usize, ReadError> {
        let number = bound(self.peek()).ok_or_else(|| self.unexpected("a bound such as 2"))?;
        let token = self.take();
        number.map_err(|message| self.source.fault(token, message))
    }

    fn declare(&mut self, name: &str, bounds: Option<(usize, usize)>) -> Result<(), ReadError> {
        let declared = self.sheet.declare(name, bounds);
        declared.map_err(|message| self.source.fault(name, message))
    }

    fn primary(&mut self) -> Result<(), ReadError> {
        let name = self.word("an item or \">\"")?;
        if !self.accept(":") {
            return self.declare(name, Some((1, 1)));
        }
        let lower = self.bound()?;
        let is_range = self.accept(";") || self.accept(":");
        let upper = if is_range { self.bound()? } else { lower };
        self.declare(name, Some((lower, upper)))
    }

    /// Reads an option. The last in the file may go without its `;`.
    fn option(&mut self) -> Result<(), ReadError> {
        let first = self.peek();
        self.entry()?;
        while !["$", ";", ""].contains(&self.peek()) {
            self.entry()?;
        }
        let mut cost = 0;
        if self.accept("$") {
            let amount = self.take();
            cost =
                add_cost(0, '$', amount).map_err(|message| self.source.fault(amount, message))?;
        }
        let span = self.source.offset_of(first)..self.source.offset_of(self.rest);
        let written = self.source.text[span].replace('\n', " ");
        if !self.peek().is_empty() {
            self.expect(";")?;
        }
        self.sheet
            .end_row(self.source.line_of(first), cost, Caption::Line(&written));
        Ok(())
    }

    fn entry(&mut self) -> Result<(), ReadError> {
        let name = self.word("an item")?;
        let color = if self.accept(":") {
            Some(self.word("a color")?)
        } else {
            None
        };
        let added = self.sheet.add_named(name, color);
        added.map_err(|message| self.source.fault(name, message))
    }
}
