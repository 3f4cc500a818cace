//! The tokens of an element's text.

use crate::error::{Fault, Result, excerpt};

/// A position in a text. Every method skips white space first, unless it says otherwise.
pub struct Cursor<'t> {
    text: &'t str,
    at: usize,
}

fn is_in_word(byte: u8) -> bool {
    !byte.is_ascii_whitespace()
        && !matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b'|')
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, at: 0 }
    }

    pub fn consumed(&self) -> &'t [u8] {
        &self.text.as_bytes()[..self.at]
    }

    /// What is left, white space included.
    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Steps over ASCII bytes that the caller has read from [`Cursor::rest`].
    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(byte) if byte.is_ascii_whitespace() => self.at += 1,
                next => return next.copied(),
            }
        }
    }

    #[inline]
    pub fn is_done(&mut self) -> bool {
        self.peek().is_none()
    }

    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        self.peek();
        self.eat_adjacent(token)
    }

    /// Takes `token` only if no white space comes before it.
    #[inline]
    pub fn eat_adjacent(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token.as_bytes());
        self.at += if found { token.len() } else { 0 };
        found
    }

    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expect_end(&mut self) -> Result<()> {
        if self.is_done() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    #[cold]
    pub fn expected(&mut self, what: &str) -> Fault {
        Fault::malformed(match self.peek() {
            Some(_) => format!("expected {what} at `{}`", excerpt(self.text[self.at..].trim_end())),
            None => format!("expected {what} at the end of the text"),
        })
    }

    pub fn is_at_integer(&mut self) -> bool {
        matches!(self.peek(), Some(b'0'..=b'9' | b'-' | b'+'))
    }

    #[inline]
    pub fn integer(&mut self) -> Result<i64> {
        let negative = self.eat("-");
        if !negative {
            self.eat_adjacent("+");
        }
        let (start, mut magnitude) = (self.at, 0_i64);
        while let Some(digit @ b'0'..=b'9') = self.text.as_bytes().get(self.at) {
            let next = magnitude.checked_mul(10).and_then(|m| m.checked_add((digit - b'0').into()));
            magnitude = next.ok_or_else(|| Fault::too_large("a number is beyond 64 bits"))?;
            self.at += 1;
        }
        match self.rest() {
            [b'i', b'n', b'f', ..] => Err(Fault::unsupported("infinity")),
            [b'.', b'0'..=b'9', ..] => Err(Fault::unsupported("a real number")),
            _ if self.at == start => Err(self.expected("an integer")),
            // `1-5` and `1a` are neither one token nor two. An `x` starts a number of repeats.
            &[next, ..] if is_in_word(next) && next != b'.' && next != b'x' => {
                Err(self.expected("the end of a number"))
            }
            _ => Ok(if negative { -magnitude } else { magnitude }),
        }
    }

    /// An integer or `a..b`, as its two ends.
    pub fn range(&mut self) -> Result<(i64, i64)> {
        let low = self.integer()?;
        Ok((low, if self.eat("..") { self.integer()? } else { low }))
    }

    /// A name: anything up to white space or punctuation.
    pub fn word(&mut self) -> Result<&'t str> {
        self.peek();
        let length = self.rest().iter().take_while(|&&byte| is_in_word(byte)).count();
        if length == 0 {
            return Err(self.expected("a name or a value"));
        }
        self.at += length;
        Ok(&self.text[self.at - length..self.at])
    }

    /// Items up to the end of the text.
    pub fn all<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.is_done() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Calls `item` for each of the items between commas, and takes `close`.
    pub fn until(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(",") {
                return self.expect(close);
            }
        }
    }
}
