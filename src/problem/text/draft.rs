//! An input part-way through shrinking: the original's layout, less what has been dropped.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::layout::{Layout, List};

#[derive(Clone)]
pub enum Edit {
    /// Drops a range of a list's remaining items.
    Drop {
        list: usize,
        items: Range<usize>,
    },
    /// Caps the size of the numbers in a range of words.
    Cap {
        words: Range<usize>,
        size: u64,
    },
    /// Puts a whole number in the place of a word.
    Set {
        word: usize,
        number: i64,
    },
    Spell {
        byte: usize,
        letter: u8,
    },
}

#[derive(Clone)]
pub struct Draft {
    pub layout: Arc<Layout>,
    /// For each byte of the original, what is left of it.
    pub bytes: Vec<Option<u8>>,
    pub numbers: Vec<Option<i64>>,
    /// The words that no edit may change alone: counts, and the labels of a permutation or a tree.
    is_bound: Arc<Vec<bool>>,
    /// For each list, its least label if its numbers are labels.
    least_labels: Arc<Vec<Option<i64>>>,
}

impl Draft {
    pub fn of(input: &[u8]) -> Self {
        let mut text = input.to_vec();
        text.extend((!input.ends_with(b"\n")).then_some(b'\n'));
        let layout = Arc::new(Layout::of(&text));
        let mut draft = Self {
            bytes: text.into_iter().map(Some).collect(),
            numbers: layout.words.iter().map(|word| word.number).collect(),
            layout: Arc::clone(&layout),
            is_bound: Arc::default(),
            least_labels: Arc::default(),
        };
        let least_labels: Vec<_> =
            layout.lists.iter().map(|list| draft.least_label(list)).collect();
        let mut is_bound = vec![false; layout.words.len()];
        for (list, least) in layout.lists.iter().zip(&least_labels) {
            let labels = least.iter().flat_map(|_| draft.words_of(list));
            labels.chain(list.counts.iter().copied()).for_each(|word| is_bound[word] = true);
        }
        (draft.is_bound, draft.least_labels) = (Arc::new(is_bound), Arc::new(least_labels));
        draft
    }

    /// `Some` if the list's numbers are just the `n` labels from 0 or 1 on, for its count `n`.
    fn least_label(&self, list: &List) -> Option<i64> {
        let count = self.numbers[*list.counts.first()?].filter(|&count| count > 3)?;
        let words = self.words_of(list);
        let is_permutation = words.len() as i64 == count;
        let is_tree = words.len() as i64 == 2 * (count - 1) && list.items.len() as i64 == count - 1;
        let labels = (is_permutation || is_tree).then(|| self.labels(&words))??;
        let (&least, &most) = (labels.first()?, labels.last()?);
        let is_dense =
            (0..=1).contains(&least) && labels.len() as i64 == count && most - least + 1 == count;
        is_dense.then_some(least)
    }

    fn labels(&self, words: &[usize]) -> Option<BTreeSet<i64>> {
        words.iter().map(|&word| self.numbers[word]).collect()
    }

    fn words_of(&self, list: &List) -> Vec<usize> {
        let layout = &self.layout;
        let spans = list.items.iter().flatten();
        let words = spans.flat_map(|span| layout.word_at(span.start)..layout.word_at(span.end));
        words.filter(|&word| self.letters(word).next().is_some()).collect()
    }

    /// The places in the list of the items that remain.
    pub fn items(&self, list: usize) -> Vec<usize> {
        let remains = |item: &[Range<usize>]| {
            item.iter().any(|span| self.bytes[span.clone()].iter().any(Option::is_some))
        };
        let items = &self.layout.lists[list].items;
        (0..items.len()).filter(|&place| remains(&items[place])).collect()
    }

    /// What remains of a word as the original spelled it, with each letter's place.
    pub fn letters(&self, word: usize) -> impl Iterator<Item = (usize, u8)> {
        self.layout.words[word].span.clone().filter_map(|byte| Some((byte, self.bytes[byte]?)))
    }

    pub fn is_free(&self, word: usize) -> bool {
        !self.is_bound[word] && self.letters(word).next().is_some()
    }

    /// `None` if the edit would leave a tree in pieces.
    pub fn edited(&self, edit: &Edit) -> Option<Self> {
        let mut draft = self.clone();
        match edit {
            Edit::Drop { list, items } => draft.drop(*list, items.clone())?,
            Edit::Cap { words, size } => {
                let size = i64::try_from(*size).ok()?;
                for word in words.clone().filter(|&word| self.is_free(word)) {
                    draft.numbers[word] =
                        self.numbers[word].map(|number| number.clamp(-size, size));
                }
            }
            Edit::Set { word, number } => draft.numbers[*word] = Some(*number),
            Edit::Spell { byte, letter } => draft.bytes[*byte] = Some(*letter),
        }
        Some(draft)
    }

    fn drop(&mut self, place: usize, items: Range<usize>) -> Option<()> {
        let layout = Arc::clone(&self.layout);
        let list = &layout.lists[place];
        for &item in &self.items(place)[items.clone()] {
            list.items[item].iter().for_each(|span| self.bytes[span.clone()].fill(None));
        }
        for &count in &list.counts {
            self.numbers[count] = self.numbers[count].map(|count| count - items.len() as i64);
        }
        let Some(least) = self.least_labels[place] else { return Some(()) };
        let words = self.words_of(list);
        let labels = Vec::from_iter(self.labels(&words)?);
        for word in words {
            self.numbers[word] =
                Some(least + labels.binary_search(&self.numbers[word]?).ok()? as i64);
        }
        (self.numbers[list.counts[0]] == Some(labels.len() as i64)).then_some(())
    }

    /// Words are set one space apart.
    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for (words, span) in
            self.layout.lines.iter().filter(|(_, span)| self.bytes[span.end - 1].is_some())
        {
            let start = text.len();
            for word in words.clone().filter(|&word| self.letters(word).next().is_some()) {
                text.extend((text.len() > start).then_some(b' '));
                match self.numbers[word] {
                    Some(number) => text.extend(number.to_string().bytes()),
                    None => text.extend(self.letters(word).map(|(_, letter)| letter)),
                }
            }
            text.extend(self.bytes[span.end - 1]);
        }
        text
    }
}
