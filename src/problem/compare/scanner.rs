//! Reading a text of any length as runs of white space and tokens, in bounded memory.

use std::io::{self, BufRead, Read};
use std::ops::Range;

use crate::files::Content;
use crate::model::Excerpt;

/// A longer token comes in several pieces, of which only the last is shorter than this.
pub const PIECE_BYTES: usize = 4096;
const REFILL_BYTES: u64 = 64 << 10;
const BYTES_BEFORE_MARK: u64 = 2048;
const EXCERPT_BYTES: u64 = 8192;

pub struct Scanner<'a> {
    /// `None` at its end.
    reader: Option<Box<dyn BufRead + 'a>>,
    buffer: Vec<u8>,
    /// How many bytes came before the buffer.
    offset: u64,
    /// The piece taken last, in the buffer.
    piece: Range<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a Content) -> io::Result<Self> {
        Ok(Self { reader: Some(text.open()?), buffer: Vec::new(), offset: 0, piece: 0..0 })
    }

    /// The next piece of white space, or of a token. It may be empty.
    pub fn take(&mut self, spaces: bool) -> io::Result<&[u8]> {
        let mut start = self.piece.end;
        if let Some(reader) =
            self.reader.as_mut().filter(|_| self.buffer.len() - start < PIECE_BYTES)
        {
            self.buffer.drain(..start);
            (self.offset, start) = (self.offset + start as u64, 0);
            if (reader.take(REFILL_BYTES).read_to_end(&mut self.buffer)? as u64) < REFILL_BYTES {
                self.reader = None;
            }
        }
        let ahead = self.buffer[start..].iter().take(PIECE_BYTES);
        self.piece = start..start + ahead.take_while(|&&byte| is_space(byte) == spaces).count();
        Ok(&self.buffer[self.piece.clone()])
    }

    pub fn skip_spaces(&mut self) -> io::Result<()> {
        while self.take(true)?.len() == PIECE_BYTES {}
        Ok(())
    }

    /// Where the piece taken last lies in the text, less its first `skipped` bytes.
    pub fn piece_range(&self, skipped: usize) -> Range<u64> {
        self.offset + (self.piece.start + skipped) as u64..self.offset + self.piece.end as u64
    }
}

/// The part of `content` around `mark`.
pub fn excerpt(content: &Content, mark: Range<u64>) -> io::Result<Excerpt> {
    let start = mark.start.saturating_sub(BYTES_BEFORE_MARK);
    let (mut reader, mut position) =
        (content.open()?, Position { line: 1, tokens: 0, last: b'\n' });
    io::copy(&mut reader.by_ref().take(start), &mut position)?;
    let (first_line, starts_mid_line) = (position.line, position.last != b'\n');
    let mut text = Vec::new();
    reader.by_ref().take(EXCERPT_BYTES).read_to_end(&mut text)?;
    let mark = (mark.start - start) as usize..(mark.end - start) as usize;
    io::Write::write_all(&mut position, &text[..mark.start])?;
    let token = position.tokens + u64::from(is_space(position.last));
    let is_cut = !reader.fill_buf()?.is_empty();
    Ok(Excerpt { text, mark, first_line, line: position.line, token, starts_mid_line, is_cut })
}

/// Counts the lines of what is written to it, and the tokens that start on the last.
struct Position {
    line: u64,
    tokens: u64,
    last: u8,
}

impl io::Write for Position {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for &byte in bytes {
            if byte == b'\n' {
                (self.line, self.tokens) = (self.line + 1, 0);
            }
            self.tokens += u64::from(is_space(self.last) && !is_space(byte));
            self.last = byte;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'\x0b'
}
