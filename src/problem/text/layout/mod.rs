//! Guessing the structure of a contest input: which numbers count which lines, tokens or letters.

mod counts;

use std::ops::Range;

/// A line with more tokens than this is data, and counts nothing.
const HEADER_WORDS: usize = 5;

pub type Span = Range<usize>;

pub struct Word {
    pub span: Span,
    /// Set for a whole number in its usual spelling.
    pub number: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    Lines,
    Words,
    Letters,
}

/// Things that can be dropped one by one.
pub struct List {
    /// The words that fall by one with each item dropped.
    pub counts: Vec<usize>,
    /// The bytes of each item.
    pub items: Vec<Vec<Span>>,
    pub axis: Axis,
}

pub struct Layout {
    pub words: Vec<Word>,
    /// The words of each line, and its bytes with the newline.
    pub lines: Vec<(Range<usize>, Span)>,
    pub lists: Vec<List>,
    /// For each line, how many lines from it on have as many words.
    alike: Vec<usize>,
}

impl Layout {
    /// `text` ends in a newline.
    pub fn of(text: &[u8]) -> Self {
        let mut layout = Self::split(text);
        let mut lists = layout.counted();
        let uncounted = layout.uncounted(text, &lists);
        lists.extend(uncounted);
        // A string of digits whose letters can be dropped is no number.
        for span in lists.iter().flat_map(|list| &list.items[0]).filter(|span| span.len() == 1) {
            let place = layout.word_at(span.start);
            let is_spelled =
                |word: &&mut Word| word.span.len() > 1 && word.span.contains(&span.start);
            if let Some(word) = layout.words.get_mut(place).filter(is_spelled) {
                word.number = None;
            }
        }
        Self { lists, ..layout }
    }

    fn split(text: &[u8]) -> Self {
        let (mut words, mut lines, mut at) = (Vec::new(), Vec::new(), 0);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let (first, start) = (words.len(), at);
            for piece in line.split_inclusive(u8::is_ascii_whitespace) {
                let word = piece.trim_ascii_end();
                if !word.is_empty() {
                    let number =
                        str::from_utf8(word).ok().and_then(|word| word.parse::<i64>().ok());
                    let number = number.filter(|number| number.to_string().as_bytes() == word);
                    words.push(Word { span: at..at + word.len(), number });
                }
                at += piece.len();
            }
            lines.push((first..words.len(), start..at));
        }
        let runs = lines.chunk_by(|a, b| a.0.len() == b.0.len());
        let alike = runs.flat_map(|run| (1..=run.len()).rev()).collect();
        Self { words, lines, lists: Vec::new(), alike }
    }

    pub fn word_at(&self, byte: usize) -> usize {
        self.words.partition_point(|word| word.span.end <= byte)
    }

    fn width(&self, line: usize) -> usize {
        self.lines[line].0.len()
    }

    fn count(&self, word: usize) -> Option<usize> {
        usize::try_from(self.words[word].number?).ok().filter(|&count| count > 0)
    }

    fn bytes_of(&self, lines: Range<usize>) -> Span {
        self.lines[lines.start].1.start..self.lines[lines.end - 1].1.end
    }

    fn columns(&self, lines: Range<usize>, skipped: usize) -> List {
        let cell =
            |line: usize, column: usize| self.words[self.lines[line].0.start + column].span.clone();
        let items = (skipped..self.width(lines.start))
            .map(|column| lines.clone().map(|line| cell(line, column)).collect());
        List { counts: Vec::new(), items: items.collect(), axis: Axis::Words }
    }

    /// The length of the lone word on each of `lines`, if they agree.
    fn letters(&self, mut lines: Range<usize>) -> Option<usize> {
        let length = |line: usize| {
            (self.width(line) == 1).then(|| self.words[self.lines[line].0.start].span.len())
        };
        let first = length(lines.start)?;
        lines.all(|line| length(line) == Some(first)).then_some(first)
    }

    fn letter_columns(&self, lines: Range<usize>, length: usize) -> List {
        let starts: Vec<usize> =
            lines.map(|line| self.words[self.lines[line].0.start].span.start).collect();
        let items = (0..length)
            .map(|column| starts.iter().map(|start| start + column..start + column + 1).collect());
        List { counts: Vec::new(), items: items.collect(), axis: Axis::Letters }
    }

    /// Runs of lines, long lines and strings that nothing counts, so that any length may do.
    fn uncounted(&self, text: &[u8], counted: &[List]) -> Vec<List> {
        // For each line: whether a count covers it, and whether one covers its words.
        let mut is_fixed: Vec<[bool; 2]> = vec![[false; 2]; self.lines.len()];
        let line_at =
            |byte: usize| -> usize { self.lines.partition_point(|(_, span)| span.end <= byte) };
        for list in counted {
            let counts = list.counts.iter().map(|&word| &self.words[word].span);
            for span in list.items.iter().flatten().chain(counts) {
                let is_within_a_line = text[span.end - 1] != b'\n';
                for flags in &mut is_fixed[line_at(span.start)..=line_at(span.end - 1)] {
                    *flags = [true, flags[1] || is_within_a_line];
                }
            }
        }
        let mut lists = Vec::new();
        let all: Vec<usize> = (0..self.lines.len()).collect();
        for run in all
            .chunk_by(|&a, &b| is_fixed[a][0] == is_fixed[b][0])
            .filter(|run| run.len() > 2 && !is_fixed[run[0]][0])
        {
            let items = run.iter().map(|&line| vec![self.lines[line].1.clone()]).collect();
            lists.push(List { counts: Vec::new(), items, axis: Axis::Lines });
        }
        for line in all.into_iter().filter(|&line| !is_fixed[line][1]) {
            let is_prose = self.lines[line].0.clone().all(|word| self.words[word].number.is_none());
            if self.width(line) > if is_prose { 2 } else { HEADER_WORDS } {
                lists.push(self.columns(line..line + 1, 0));
            }
            for word in &self.words[self.lines[line].0.clone()] {
                let spelling = &text[word.span.clone()];
                let is_decimal =
                    spelling.contains(&b'.') && spelling.iter().any(u8::is_ascii_digit);
                let is_keyword = !is_prose && spelling.len() <= 8;
                if word.number.is_none() && spelling.is_ascii() && !is_decimal && !is_keyword {
                    let items = word
                        .span
                        .clone()
                        .map(|byte| std::iter::once(byte..byte + 1).collect())
                        .collect();
                    lists.push(List { counts: Vec::new(), items, axis: Axis::Letters });
                }
            }
        }
        lists
    }
}
