//! Lines, and the characters in them that matter.

use gridwave_base::{is_filler, is_invisible};

use crate::Kind;

/// The lines of a text that are not blank. Copy it to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

/// A line without its ending.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub(super) number: usize,
    pub(super) text: &'a str,
}

/// A character that is not filler, in its plain ASCII form if it has one.
#[derive(Clone, Copy)]
pub(super) struct Symbol {
    pub(super) char: char,
    /// Where it starts in the line, in bytes.
    pub(super) offset: usize,
    pub(super) starts_word: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, number: 0 }
    }

    /// The lines of `rest`, which follows line `number`.
    pub(super) fn after(number: usize, rest: &'a str) -> Self {
        Self { rest, number }
    }

    pub(super) fn peek(mut self) -> Option<Line<'a>> {
        self.next()
    }

    pub(super) fn next(&mut self) -> Option<Line<'a>> {
        let mut ahead = *self;
        let line = std::iter::from_fn(|| ahead.next_even_if_blank()).find(|line| !line.is_blank())?;
        *self = ahead;
        Some(line)
    }

    pub(super) fn next_even_if_blank(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(end);
        self.rest = ["\r\n", "\n", "\r"].iter().find_map(|ending| rest.strip_prefix(ending)).unwrap_or(rest);
        self.number += 1;
        Some(Line { number: self.number, text })
    }

    /// The number of the line last taken.
    pub(super) fn last_number(&self) -> usize {
        self.number
    }

    pub(super) fn bytes_left(&self) -> usize {
        self.rest.len()
    }
}

impl<'a> Line<'a> {
    /// The line's symbols, without a Markdown quote mark before them or a comment after them.
    pub(super) fn symbols(self) -> impl Iterator<Item = Symbol> + Clone + 'a {
        let mut chars = self.text.char_indices();
        let (mut at_start, mut starts_word) = (true, true);
        // Word processors turn three dots into an ellipsis.
        let (mut dots_owed, mut ellipsis) = (0, 0);
        std::iter::from_fn(move || {
            if dots_owed > 0 {
                dots_owed -= 1;
                return Some(Symbol { char: '.', offset: ellipsis, starts_word: false });
            }
            loop {
                let (offset, char) = chars.next()?;
                let mut char = narrowed(char);
                if !char.is_ascii_alphanumeric() && char != '.' {
                    if is_filler(char) || at_start && char == '>' {
                        starts_word |= !is_invisible(char);
                        continue;
                    }
                    if starts_word && !at_start && is_comment(&self.text[offset..]) {
                        chars = "".char_indices();
                        return None;
                    }
                    if char == '…' {
                        (char, dots_owed, ellipsis) = ('.', 2, offset);
                    }
                }
                let symbol = Symbol { char, offset, starts_word };
                (at_start, starts_word) = (false, false);
                return Some(symbol);
            }
        })
    }

    /// The line from byte `offset` on.
    pub(super) fn tail(self, offset: usize) -> Self {
        Self { text: &self.text[offset..], ..self }
    }

    pub(super) fn is_blank(self) -> bool {
        self.symbols().next().is_none()
    }

    /// A ruler, a code fence, or the line under the head of a Markdown table.
    pub(super) fn is_decoration(self) -> bool {
        ["```", "~~~"].iter().any(|fence| self.text.trim_start().starts_with(fence))
            || self.symbols().all(|symbol| matches!(symbol.char, '-' | '=' | '_' | '~' | ':' | '*' | '+' | '─' | '—'))
    }

    /// Whether every symbol is a cell of a `kind` grid.
    pub(super) fn is_row_of(self, kind: Kind) -> bool {
        self.symbols().all(|symbol| symbol.is_cell_of(kind))
    }

    /// Whether this is a row, perhaps with a few slips of the keyboard.
    pub(super) fn resembles_row_of(self, kind: Kind) -> bool {
        let lead = |symbol: Symbol| match kind {
            _ if symbol.is_cell_of(kind) => 1,
            Kind::Garden if symbol.char.is_ascii_digit() => 1,
            _ => -1,
        };
        self.symbols().map(lead).sum::<isize>() >= 0
    }

    /// Whether this is a row with a swan or a site in it, as a ruler or a stray number is not.
    pub(super) fn has_landmark(self, kind: Kind) -> bool {
        let is_landmark = |symbol: Symbol| matches!(symbol.char, 'L' | 'l' | '2');
        self.is_row_of(kind) && self.width() > 1 && self.symbols().any(is_landmark)
    }

    /// Whether the first word has a swan, among cells and the marks that people mistake for cells.
    pub(super) fn starts_like_a_lake(self) -> bool {
        let word = self.symbols().enumerate().take_while(|&(at, symbol)| at == 0 || !symbol.starts_word);
        let mut word = word.map(|(_, symbol)| symbol.char);
        word.clone().count() > 1
            && word.clone().all(|char| "LXO01.#*_~-".contains(char))
            && word.any(|char| char == 'L')
    }

    /// Whether this is rows of several grids side by side, as the problem's statement has.
    pub(super) fn is_drawing(self) -> bool {
        let is_split_by = |gap| {
            let parts = self.text.split(gap).map(|text| Self { text, ..self }.width());
            let mut widths = parts.filter(|&width| width > 0).peekable();
            widths
                .next()
                .is_some_and(|first| first > 1 && widths.peek().is_some() && widths.all(|width| width == first))
        };
        let is_spaced_out = || is_split_by("  ") || is_split_by("\t") || is_split_by("|");
        self.is_row_of(Kind::Lake) && (self.has_equal_words() || is_spaced_out())
            || self.is_row_of(Kind::Garden) && is_spaced_out()
    }

    fn has_equal_words(self) -> bool {
        let mut starts = self.symbols().enumerate().filter(|(_, symbol)| symbol.starts_word).map(|(at, _)| at);
        let (words, width) = (self.word_count(), self.width());
        words > 1
            && width > words
            && (0..words).all(|word| starts.next() == Some(word * width / words))
            && width % words == 0
    }

    pub(super) fn starts_with_a_number(self) -> bool {
        self.symbols().take(2).any(|symbol| symbol.char.is_ascii_digit())
    }

    pub(super) fn width(self) -> usize {
        self.symbols().count()
    }

    pub(super) fn word_count(self) -> usize {
        self.symbols().filter(|symbol| symbol.starts_word).count()
    }

    /// The whole numbers that the line starts with, at most `N`; how many; and where the rest starts.
    pub(super) fn leading_numbers<const N: usize>(self) -> ([u64; N], usize, Option<usize>) {
        let (mut numbers, mut count, mut word_start) = ([0u64; N], 0, 0);
        for symbol in self.symbols() {
            if symbol.starts_word {
                if count == N {
                    return (numbers, count, Some(symbol.offset));
                }
                (count, word_start) = (count + 1, symbol.offset);
            }
            match symbol.char.to_digit(10) {
                Some(digit) => numbers[count - 1] = numbers[count - 1].saturating_mul(10).saturating_add(digit.into()),
                None => return (numbers, count - 1, Some(word_start)),
            }
        }
        (numbers, count, None)
    }

    pub(super) fn lone_number(self) -> Option<u64> {
        // It may be bold, in Markdown.
        let text = self.text.trim().strip_prefix("**").and_then(|rest| rest.strip_suffix("**")).unwrap_or(self.text);
        match (Self { text, ..self }).leading_numbers() {
            ([number], 1, None) => Some(number),
            _ => gridwave_base::whole_number(text.trim()),
        }
    }

    /// Splits `Output: 5` into the label, in lower case, and the rest.
    pub(super) fn split_label(self) -> Option<(String, Self)> {
        let (colon, mark) = self.text.char_indices().take(40).find(|&(_, char)| matches!(char, ':' | '：' | '='))?;
        Some((self.text[..colon].to_lowercase(), self.tail(colon + mark.len_utf8())))
    }
}

impl Symbol {
    pub(super) fn is_cell_of(self, kind: Kind) -> bool {
        match kind {
            Kind::Lake => matches!(self.char, '.' | 'X' | 'x' | 'L' | 'l'),
            Kind::Garden => matches!(self.char, '0'..='2'),
        }
    }
}

fn is_comment(rest: &str) -> bool {
    ["#", "//", "<-", "←"].iter().any(|mark| rest.starts_with(mark))
}

/// Korean and Japanese keyboards can type full-width forms of ASCII.
#[inline]
fn narrowed(char: char) -> char {
    match char {
        '！'..='～' => char::from((char as u32 - '！' as u32) as u8 + b'!'),
        _ => char,
    }
}
