//! Guessing the structure of a contest input: which numbers count which lines, tokens or letters.

use std::ops::Range;

/// A line with more tokens than this is data, and counts nothing.
const HEADER_WORDS: usize = 5;
/// How many header lines may stand between a count and what it counts.
const HEADER_LINES: usize = 3;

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
}

impl Layout {
    /// `text` ends in a newline.
    pub fn of(text: &[u8]) -> Self {
        let mut layout = Self::split(text);
        let end = layout
            .lines
            .iter()
            .rposition(|(words, _)| !words.is_empty())
            .map_or(0, |last| last + 1);
        let mut lists = layout.tests(end).unwrap_or_else(|| {
            let (mut lists, mut line) = (Vec::new(), 0);
            while line < end {
                line = layout.record(line..end, &mut lists);
            }
            lists
        });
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
        Self { words, lines, lists: Vec::new() }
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

    /// A first line that counts records of several lines each, which fill the input exactly.
    fn tests(&self, end: usize) -> Option<Vec<List>> {
        let count = (end > 0 && self.width(0) == 1).then(|| self.count(0))??;
        let is_too_few = end - 1 < count.checked_mul(2)?;
        let by_records = || {
            let (mut lists, mut starts) = (Vec::new(), vec![1]);
            for _ in 0..count {
                let start = starts.last().copied().filter(|&start| start < end)?;
                let known = lists.len();
                starts.push(self.record(start..end, &mut lists));
                (lists.len() > known).then_some(())?;
            }
            (starts.last() == Some(&end)).then_some((lists, starts))
        };
        let by_division = || {
            let length = (end - 1) / count;
            let starts: Vec<usize> = (0..=count).map(|test| 1 + test * length).collect();
            let mut lists = Vec::new();
            for pair in starts.windows(2) {
                let mut line = pair[0];
                while line < pair[1] {
                    line = self.record(line..pair[1], &mut lists);
                }
            }
            // Two lines of `count` words each are parallel arrays, not tests.
            let are_arrays = count > 1 && (1..end).all(|line| self.width(line) == count);
            (starts.last() == Some(&end) && !are_arrays).then_some((lists, starts))
        };
        let (mut lists, starts) = (!is_too_few).then(|| by_records().or_else(by_division))??;
        let items = starts.windows(2).map(|pair| vec![self.bytes_of(pair[0]..pair[1])]).collect();
        lists.insert(0, List { counts: vec![0], items, axis: Axis::Lines });
        Some(lists)
    }

    /// Reads a header and what it counts from the start of `lines`. Returns the line after them.
    fn record(&self, lines: Range<usize>, lists: &mut Vec<List>) -> usize {
        let (mut found, mut line) = (Vec::new(), lines.start);
        let mut header: Vec<usize> = Vec::new();
        while line < lines.end {
            if let Some(next) = self.body(&header, line..lines.end, &mut found) {
                line = next;
            } else if found.is_empty()
                && line - lines.start < HEADER_LINES
                && self.width(line) <= HEADER_WORDS
            {
                header
                    .extend(self.lines[line].0.clone().filter(|&word| self.count(word).is_some()));
                line += 1;
            } else {
                break;
            }
        }
        if found.is_empty() {
            lists.extend(self.inline(lines.start, lines.clone()));
            return lines.start + 1;
        }
        lists.extend(self.shared_out(&header, found));
        line
    }

    /// Explains the first of `lines` by a number of the header. Returns the line after those explained.
    fn body(
        &self,
        header: &[usize],
        lines: Range<usize>,
        found: &mut Vec<(usize, List)>,
    ) -> Option<usize> {
        let counts = || header.iter().filter_map(|&word| self.count(word));
        let is_new = |count: usize| {
            counts().filter(|&own| own == count).count()
                > found.iter().filter(|(own, _)| *own == count).count()
        };
        let (first, width) = (lines.start, self.width(lines.start));
        let is_alike = |line: &usize| self.width(*line) == width;
        let longest = counts().max()?;
        let alike = lines.clone().take(longest.saturating_add(1)).take_while(is_alike).count();
        let is_whole_run = |rows: usize| rows == alike || rows == lines.len();
        // An array of one is told from a row only by what came first.
        let is_array = |count: usize| count == width && (count > 1 || is_new(count));
        let rows = counts().find(|&count| {
            count > 1
                && is_whole_run(count)
                && !(found.is_empty() && alike == 1 && counts().any(is_array))
        });
        let rows = rows.map(|count| (count, count));
        let edges = || {
            counts()
                .find(|&count| count > 2 && count - 1 == alike && width > 1 && width != count)
                .map(|count| (count, count - 1))
        };
        let has_array = counts().any(is_array)
            || self
                .letters(first..first + 1)
                .is_some_and(|length| counts().any(|own| own == length && length > 1));
        let part_of_run = || {
            counts()
                .find(|&count| count <= alike && is_new(count) && !has_array)
                .map(|count| (count, count))
        };
        let block = rows.or_else(edges).or_else(part_of_run);
        let block_lines = first..first + block.map_or(1, |(_, rows)| rows);

        let mut new = Vec::new();
        if let Some((count, _)) = block {
            let items = block_lines.clone().map(|line| vec![self.lines[line].1.clone()]).collect();
            new.push((count, List { counts: Vec::new(), items, axis: Axis::Lines }));
        }
        let is_even = block_lines.clone().all(|line| is_alike(&line));
        // Pairs under a header that happens to hold a 2 are still pairs.
        let is_tuple = block.is_some()
            && width <= 3
            && !header.windows(2).any(|pair| {
                (self.count(pair[0]), self.count(pair[1])) == (Some(block_lines.len()), Some(width))
                    && width == 3
            });
        if is_even && !is_tuple && counts().any(is_array) {
            new.push((width, self.columns(block_lines.clone(), 0)));
        } else if let Some(length) = self
            .letters(block_lines.clone())
            .filter(|&length| length > 1 && counts().any(|own| own == length))
        {
            new.push((length, self.letter_columns(block_lines.clone(), length)));
        } else if block.is_some() {
            new.extend(
                block_lines
                    .clone()
                    .filter_map(|line| self.inline(line, block_lines.clone()))
                    .map(|list| (0, list)),
            );
        }
        let is_explained = !new.is_empty();
        found.extend(new);
        is_explained.then_some(block_lines.end)
    }

    /// Gives each list its count. Lists that share a count shrink together.
    fn shared_out(&self, header: &[usize], found: Vec<(usize, List)>) -> Vec<List> {
        let mut lists: Vec<(usize, List)> = Vec::new();
        for (count, list) in found {
            let places: Vec<usize> =
                header.iter().copied().filter(|&word| self.count(word) == Some(count)).collect();
            let mut kin: Vec<&mut List> = lists
                .iter_mut()
                .filter(|_| count > 0)
                .filter(|(own, _)| *own == count)
                .map(|(_, list)| list)
                .collect();
            match &mut kin[..] {
                _ if count == 0 => lists.push((count, list)),
                [] => lists.push((count, List { counts: places, ..list })),
                // In `n m` with both equal, the first counts what comes first.
                [first] if first.counts.len() == 2 && first.axis != list.axis => {
                    let counts = first.counts.split_off(1);
                    lists.push((count, List { counts, ..list }));
                }
                [.., last] => merge(last, list),
            }
        }
        lists.into_iter().map(|(_, list)| list).collect()
    }

    /// A line that starts with the number of its other words, unless its neighbours show that to be chance.
    fn inline(&self, line: usize, among: Range<usize>) -> Option<List> {
        let counts_itself = |line: usize| {
            let words = &self.lines[line].0;
            words.len() > 1 && self.count(words.start) == Some(words.len() - 1)
        };
        let mut neighbours = (line.saturating_sub(3).max(among.start)..among.end).take(7);
        let is_chance = self.width(line) <= HEADER_WORDS
            && neighbours
                .any(|other| self.width(other) == self.width(line) && !counts_itself(other));
        let counts = vec![self.lines[line].0.start];
        (counts_itself(line) && !is_chance)
            .then(|| List { counts, ..self.columns(line..line + 1, 1) })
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
        let mut is_fixed: Vec<[bool; 2]> = vec![[false; 2]; self.lines.len()];
        let line_at =
            |byte: usize| -> usize { self.lines.partition_point(|(_, span)| span.end <= byte) };
        for list in counted {
            let spans: Vec<Span> =
                if list.axis == Axis::Lines { list.items.concat() } else { list.items[0].clone() };
            let counts = list.counts.iter().map(|&word| (self.words[word].span.clone(), true));
            for (span, is_shaped) in
                spans.into_iter().map(|span| (span, list.axis != Axis::Lines)).chain(counts)
            {
                for flags in &mut is_fixed[line_at(span.start)..=line_at(span.end - 1)] {
                    *flags = [true, flags[1] || is_shaped];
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

/// The edges of a tree are one fewer than its vertices, so lists are matched from their ends.
fn merge(list: &mut List, other: List) {
    let surplus = list.items.len().saturating_sub(other.items.len());
    list.items.drain(..surplus);
    for (item, more) in list.items.iter_mut().rev().zip(other.items.into_iter().rev()) {
        item.extend(more);
    }
}
