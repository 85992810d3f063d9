//! What a program and its judge said to each other.
//!
//! It is kept as the text of a Kattis `.interaction` file: `<` starts a line that the program
//! reads, and `>` a line that it writes.

/// Room for about 700,000 one-letter lines. Past it, only the latest lines are kept.
const HEAD_BYTES: usize = 2 << 20;
const TAIL_BYTES: usize = 4 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Judge,
    Program,
}

impl Speaker {
    fn mark(self) -> u8 {
        match self {
            Self::Judge => b'<',
            Self::Program => b'>',
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    head: Vec<u8>,
    tail: Vec<u8>,
}

impl Transcript {
    /// Records each line of `text`. The last needs no newline.
    pub fn record(&mut self, speaker: Speaker, text: &[u8]) {
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            self.record_line(speaker, line.strip_suffix(b"\n").unwrap_or(line));
        }
    }

    pub fn record_line(&mut self, speaker: Speaker, mut line: &[u8]) {
        let mut part = &mut self.head;
        if !self.tail.is_empty() || part.len() + line.len() > HEAD_BYTES {
            part = &mut self.tail;
            line = &line[..line.len().min(TAIL_BYTES)];
            drop_old_lines(part);
        }
        part.push(speaker.mark());
        part.extend_from_slice(line);
        part.push(b'\n');
    }

    /// Whether the exchange outgrew the record, so that `lines` ends early.
    pub fn is_cut(&self) -> bool {
        !self.tail.is_empty()
    }

    /// The exchange from its start, without gaps.
    pub fn lines(&self) -> impl Iterator<Item = (Speaker, &[u8])> {
        marked_lines(&self.head)
    }

    /// The latest lines of the exchange, oldest first.
    pub fn last_lines(&self, count: usize) -> Vec<(Speaker, &[u8])> {
        let latest = if self.is_cut() { &self.tail } else { &self.head };
        let mut lines: Vec<_> = marked_lines(latest).rev().take(count).collect();
        lines.reverse();
        lines
    }

    /// The contents of an `.interaction` file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.head
    }
}

fn drop_old_lines(tail: &mut Vec<u8>) {
    if tail.len() > 2 * TAIL_BYTES {
        let old = &tail[..tail.len() - TAIL_BYTES];
        let whole_lines = old.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        tail.drain(..whole_lines);
    }
}

fn marked_lines(text: &[u8]) -> impl DoubleEndedIterator<Item = (Speaker, &[u8])> {
    text.split(|&byte| byte == b'\n').filter_map(|line| {
        let (&mark, line) = line.split_first()?;
        Some((if mark == Speaker::Judge.mark() { Speaker::Judge } else { Speaker::Program }, line))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_exchange_keeps_its_start_and_its_end() {
        let mut transcript = Transcript::default();
        for number in 0..1_000_000 {
            transcript.record_line(Speaker::Program, number.to_string().as_bytes());
        }
        assert!(transcript.is_cut());
        assert!(transcript.as_bytes().starts_with(b">0\n>1\n"));
        assert!(transcript.head.len() + transcript.tail.len() < HEAD_BYTES + 3 * TAIL_BYTES);
        let expected = [(Speaker::Program, &b"999998"[..]), (Speaker::Program, b"999999")];
        assert_eq!(transcript.last_lines(2), expected);
    }
}
