//! The fast path for a lake in the contest's format, with LF or CRLF line ends.
//!
//! The text passes through a buffer that stays in the cache. Paging in a buffer for the whole file
//! would cost more than solving it.

use std::io::{self, Read};

use crate::lake::LakeBuilder;
use crate::{InstructionSet, Kind, Lake};

const BUFFER: usize = 48 * 1024;

pub(super) fn read(source: impl Read, len: u64, instructions: InstructionSet) -> io::Result<Option<Lake>> {
    let mut ahead = ReadAhead { source, buffer: vec![0; BUFFER], start: 0, end: 0 };
    let Some((rows, cols, used)) = size_line(ahead.at_least(64)?) else { return Ok(None) };
    if Kind::Lake.check_size(rows, cols).is_err() || (rows * cols) as u64 > len {
        return Ok(None);
    }
    ahead.start += used;
    let mut builder = LakeBuilder::new(rows, cols);
    for row in 0..rows {
        let text = ahead.at_least(cols + 2)?;
        let ending = match text.get(cols..) {
            Some([b'\n', ..]) => 1,
            Some([b'\r', b'\n', ..]) => 2,
            Some([]) => 0,
            _ => return Ok(None),
        };
        if !builder.add_row(instructions, row, text) {
            return Ok(None);
        }
        ahead.start += cols + ending;
    }
    let rest = ahead.at_least(64)?;
    Ok(if rest.len() < 64 && rest.trim_ascii().is_empty() { builder.into_lake() } else { None })
}

/// Rows, columns, and the length of the line.
fn size_line(text: &[u8]) -> Option<(usize, usize, usize)> {
    let end = text.iter().take(64).position(|&byte| byte == b'\n')?;
    let line = &text[..end];
    let (rows, cols) = str::from_utf8(line.strip_suffix(b"\r").unwrap_or(line)).ok()?.split_once(' ')?;
    let number = |word: &str| word.parse().ok().filter(|_| !word.starts_with('+'));
    Some((number(rows)?, number(cols)?, end + 1))
}

/// Unlike a `BufReader`, this keeps a row in one piece across refills.
struct ReadAhead<R> {
    source: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
}

impl<R: Read> ReadAhead<R> {
    /// The unread bytes: fewer than `wanted` only at the end of the source.
    fn at_least(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            self.buffer.resize(self.buffer.len().max(wanted), 0);
            while self.end < wanted {
                match self.source.read(&mut self.buffer[self.end..]) {
                    Ok(0) => break,
                    Ok(count) => self.end += count,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }
}
