//! Matching the numbers of an input with the lists that they count.

use std::ops::Range;

use super::{Axis, HEADER_WORDS, Layout, List};

/// How many header lines may stand between a count and what it counts.
const HEADER_LINES: usize = 3;

impl Layout {
    pub(super) fn counted(&self) -> Vec<List> {
        let end =
            self.lines.iter().rposition(|(words, _)| !words.is_empty()).map_or(0, |last| last + 1);
        let Some(starts) = self.tests(end) else { return self.records(0..end) };
        let tests = || starts.windows(2).map(|pair| pair[0]..pair[1]);
        let items = tests().map(|test| vec![self.bytes_of(test)]).collect();
        let whole_tests = List { counts: vec![0], items, axis: Axis::Lines };
        [whole_tests].into_iter().chain(tests().flat_map(|test| self.records(test))).collect()
    }

    /// Where each test starts and the last one ends, if the first line counts tests of several lines.
    fn tests(&self, end: usize) -> Option<Vec<usize>> {
        let count = (end > 0 && self.width(0) == 1).then(|| self.count(0))??;
        let length = Some((end - 1) / count).filter(|&length| length > 1)?;
        let tile = |next: &dyn Fn(usize) -> Option<usize>| {
            let step = |&start: &usize| (start < end).then(|| next(start))?;
            let starts: Vec<usize> = std::iter::successors(Some(1), step).take(count + 1).collect();
            (starts.get(count) == Some(&end)).then_some(starts)
        };
        // A test has as many rows as one of its first numbers says, and up to two lines more.
        let mut shapes = (0..HEADER_WORDS).flat_map(|place| [1, 0, 2].map(|more| (place, more)));
        let by_rows = shapes.find_map(|(place, more)| {
            tile(&|start| {
                let rows = self.words[self.lines[start].0.clone().nth(place)?].number?;
                start
                    .checked_add(usize::try_from(rows).ok()?)?
                    .checked_add(more)
                    .filter(|&next| next > start)
            })
        });
        let by_records = || {
            tile(&|start| {
                let mut lists = Vec::new();
                Some(self.record(start..end, &mut lists)).filter(|_| !lists.is_empty())
            })
        };
        // Lines of `count` words each are parallel arrays.
        let are_arrays = count > 1 && (1..end).all(|line| self.width(line) == count);
        let by_division = || tile(&|start| Some(start + length));
        by_rows.or_else(|| by_records().or_else(by_division).filter(|_| !are_arrays))
    }

    fn records(&self, lines: Range<usize>) -> Vec<List> {
        let (mut lists, mut line) = (Vec::new(), lines.start);
        while line < lines.end {
            line = self.record(line..lines.end, &mut lists);
        }
        lists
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

    /// Explains the first of `lines` by the header, adding each list with its count, or with 0 if
    /// it counts itself. Returns the line after those explained.
    fn body(
        &self,
        header: &[usize],
        lines: Range<usize>,
        found: &mut Vec<(usize, List)>,
    ) -> Option<usize> {
        let counts: Vec<usize> = header.iter().filter_map(|&word| self.count(word)).collect();
        let (first, width, known) = (lines.start, self.width(lines.start), found.len());
        // A count of 1 fits almost anything, so each explains one line only.
        let spare_one = counts.iter().filter(|&&own| own == 1).count()
            > found.iter().filter(|(own, _)| *own == 1).count();
        let is_array = counts.contains(&width) && (width > 1 || spare_one);
        let length_of =
            |lines| self.letters(lines).filter(|length| *length > 1 && counts.contains(length));
        let is_lone_list =
            self.alike[first] == 1 && (is_array || length_of(first..first + 1).is_some());
        let block = self.rows(&counts, lines.clone()).filter(|_| !(is_lone_list && known == 0));
        let block = block
            .or((spare_one && !is_array && !is_lone_list && self.alike[first] == 1)
                .then_some((1, 1)));
        let rows = first..first + block.map_or(1, |(_, rows)| rows);
        if let Some((count, _)) = block {
            let items = rows.clone().map(|line| vec![self.lines[line].1.clone()]).collect();
            found.push((count, List { counts: Vec::new(), items, axis: Axis::Lines }));
        }
        // Pairs under a header that happens to hold a 2 are still pairs.
        let is_announced = width == 3 && counts.windows(2).any(|pair| pair == [rows.len(), width]);
        let are_tuples = block.is_some() && width <= 3 && !is_announced;
        if is_array && !are_tuples && self.alike[first] >= rows.len() {
            found.push((width, self.columns(rows.clone(), 0)));
        } else if let Some(length) = length_of(rows.clone()) {
            found.push((length, self.letter_columns(rows.clone(), length)));
        } else if block.is_some() {
            found.extend(
                rows.clone().filter_map(|line| Some((0, self.inline(line, rows.clone())?))),
            );
        }
        (found.len() > known).then_some(rows.end)
    }

    /// One of `counts` that counts the first few of `lines`, and how many they are.
    fn rows(&self, counts: &[usize], lines: Range<usize>) -> Option<(usize, usize)> {
        let (alike, width) = (self.alike[lines.start].min(lines.len()), self.width(lines.start));
        let find = |fits: &dyn Fn(usize, usize) -> bool| {
            counts
                .iter()
                .enumerate()
                .find(|&(place, &count)| fits(place, count))
                .map(|(_, &count)| count)
        };
        let whole_run = find(&|_, count| count > 1 && (count == alike || count == lines.len()));
        let edges =
            || find(&|_, count| count > 2 && count - 1 == alike && width > 1 && width != count);
        // Edges and then queries can look like one run.
        let first_of_two = || {
            find(&|place, count| {
                count < alike
                    && !counts.contains(&width)
                    && counts[place + 1..].contains(&(alike - count))
            })
        };
        let exact = |count| (count, count);
        whole_run
            .map(exact)
            .or_else(|| edges().map(|count| (count, count - 1)))
            .or_else(|| first_of_two().map(exact))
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
}

/// The edges of a tree are one fewer than its vertices, so lists are matched from their ends.
fn merge(list: &mut List, other: List) {
    let surplus = list.items.len().saturating_sub(other.items.len());
    list.items.drain(..surplus);
    for (item, more) in list.items.iter_mut().rev().zip(other.items.into_iter().rev()) {
        item.extend(more);
    }
}
