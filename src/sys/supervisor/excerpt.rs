//! The head and tail of a stream of any length.

use crate::model::text::grouped;

const HEAD_BYTES: usize = 8 << 10;
const TAIL_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Excerpt {
    kept: Vec<u8>,
    dropped: u64,
}

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        self.kept.extend_from_slice(bytes);
        let surplus = self.kept.len().saturating_sub(HEAD_BYTES + TAIL_BYTES);
        if surplus > 0 {
            self.kept.drain(HEAD_BYTES..HEAD_BYTES + surplus);
            self.dropped += surplus as u64;
        }
    }

    /// Of the whole stream.
    pub fn length(&self) -> u64 {
        self.kept.len() as u64 + self.dropped
    }

    /// What was kept, less the lines that start with any of `noise`.
    pub fn without<'a>(&self, noise: impl Iterator<Item = &'a str> + Clone) -> Vec<u8> {
        let mut text = self.kept.clone();
        if self.dropped > 0 {
            let gap = format!("\n[{} bytes left out]\n", grouped(self.dropped));
            text.splice(HEAD_BYTES..HEAD_BYTES, gap.into_bytes());
        }
        let is_noise = |line: &[u8]| noise.clone().any(|start| line.starts_with(start.as_bytes()));
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        lines.filter(|line| !is_noise(line)).flatten().copied().collect()
    }
}
