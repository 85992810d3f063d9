//! The edits worth trying on a text, the boldest first.

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use super::draft::{Draft, Edit};

/// Each candidate costs its length to write out, so a long input is cut in fewer places.
const BYTES_PER_LEVEL: usize = 4 << 20;
const FEWEST_CHUNKS: usize = 8;
/// Rough edits grow with the square of the input.
const ROUGH_WORDS: usize = 200;

/// Edits that keep the layout whole. Work goes on from where the `last` edit succeeded.
pub fn careful(
    draft: Arc<Draft>,
    last: Option<&Edit>,
    bytes: usize,
) -> impl Iterator<Item = Edit> + Send + use<> {
    let most_chunks = (BYTES_PER_LEVEL / bytes.max(1)).max(FEWEST_CHUNKS);
    let words = draft.numbers.len();
    let resume = match last {
        Some(Edit::Set { word, .. }) => *word,
        Some(Edit::Spell { byte, .. }) => draft.layout.word_at(*byte),
        _ => words,
    };
    let each_word = |range: Range<usize>| {
        let draft = Arc::clone(&draft);
        range.flat_map(move |word| simpler_words(&draft, word))
    };
    let (later, earlier) = (each_word(resume..words), each_word(0..resume));
    let caps = caps(&draft, most_chunks);
    let drops = (0..draft.layout.lists.len()).flat_map(move |list| {
        chunks(draft.items(list).len(), most_chunks).map(move |items| Edit::Drop { list, items })
    });
    later.chain(drops).chain(caps).chain(earlier)
}

/// Halves, quarters and so on down to single items, from the end. Never everything.
fn chunks(length: usize, most: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = successors(Some(length), |&size| (size > 1).then(|| size.div_ceil(2))).skip(1);
    sizes.flat_map(move |size| {
        (0..length).step_by(size).rev().take(most).map(move |start| start..length.min(start + size))
    })
}

/// Lowers many numbers at once, which also keeps equal ones equal.
fn caps(draft: &Draft, most_chunks: usize) -> Vec<Edit> {
    let free: Vec<usize> = (0..draft.numbers.len())
        .filter(|&word| draft.is_free(word) && draft.numbers[word].is_some())
        .collect();
    let largest = free.iter().filter_map(|&word| draft.numbers[word]).map(i64::unsigned_abs).max();
    let everywhere =
        lower(largest.unwrap_or(0)).map(|size| Edit::Cap { words: 0..draft.numbers.len(), size });
    let parts = chunks(free.len(), most_chunks).filter(|part| part.len() > 3);
    let in_parts =
        parts.map(|part| Edit::Cap { words: free[part.start]..free[part.end - 1] + 1, size: 1 });
    everywhere.chain(in_parts).collect()
}

/// A few small numbers, then a binary search whose probes stay the same as `size` falls, so that
/// none is run twice. Last come steps that keep the low bits, for faults that need them.
fn lower(size: u64) -> impl Iterator<Item = u64> {
    let bits = (0..u64::BITS).rev().filter(move |bit| size >> bit & 1 == 1);
    let probes = bits.clone().map(move |bit| (size >> bit << bit) - 1);
    let small = [0, 1, 2, 10, 100].into_iter().take_while(move |&own| own < size);
    small.chain(probes).chain(bits.map(move |bit| size - (1 << bit)))
}

fn simpler_words(draft: &Draft, word: usize) -> Vec<Edit> {
    if !draft.is_free(word) {
        return Vec::new();
    }
    let set = |number| Edit::Set { word, number };
    if let Some(number) = draft.numbers[word] {
        let nearer = lower(number.unsigned_abs()).map(|size| size as i64 * number.signum());
        return number
            .checked_neg()
            .filter(|&own| own > 0)
            .into_iter()
            .chain(nearer)
            .map(set)
            .collect();
    }
    let letters: Vec<u8> = draft.letters(word).map(|(_, letter)| letter).collect();
    let decimal = str::from_utf8(&letters).ok().filter(|text| text.contains('.'));
    if let Some(decimal) = decimal.and_then(|text| text.parse::<f64>().ok()) {
        return [0, 1, decimal as i64, decimal.ceil() as i64].map(set).into();
    }
    // Only letters that the word has already are sure to be allowed in it.
    let is_string = letters.len() < draft.layout.words[word].span.len() || letters.len() > 8;
    let is_plain =
        letters.iter().all(u8::is_ascii_lowercase) || letters.iter().all(u8::is_ascii_digit);
    let least = letters.iter().copied().min().filter(|_| is_string && is_plain);
    let spell =
        |(byte, own)| least.filter(|&least| least < own).map(|letter| Edit::Spell { byte, letter });
    draft.letters(word).filter_map(spell).collect()
}

/// Edits that pay no heed to the layout, for a validator to sort out: a line or a word goes,
/// alone or with an earlier number lowered by one, or a number is lowered alone.
pub fn rough(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    let text =
        str::from_utf8(input).ok().filter(|text| text.split_whitespace().count() <= ROUGH_WORDS);
    let split = |line: &str| line.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let lines: Arc<Vec<Vec<String>>> =
        Arc::new(text.unwrap_or_default().lines().map(split).collect());
    let places = lines
        .iter()
        .enumerate()
        .flat_map(|(line, words)| (0..words.len()).map(move |word| (line, word)));
    let numbers: Vec<((usize, usize), u64)> = places
        .clone()
        .filter_map(|(line, word)| Some(((line, word), lines[line][word].parse().ok()?)))
        .collect();
    let gaps = (0..lines.len())
        .map(|line| (line, None))
        .chain(places.map(|(line, word)| (line, Some(word))));

    let mut plans = Vec::new();
    for gap @ (line, word) in gaps {
        let is_count = |&&(place, number): &&((usize, usize), u64)| {
            place < (line, word.unwrap_or(0)) && (1..=ROUGH_WORDS as u64).contains(&number)
        };
        let counts: Vec<_> = numbers.iter().filter(is_count).collect();
        let likely = counts.iter().take(4).chain(counts.iter().skip(4).rev().take(4));
        plans.extend(likely.map(|&&(place, number)| (Some(gap), Some((place, number - 1)))));
        plans.push((Some(gap), None));
    }
    for &(place, number) in &numbers {
        plans.extend(lower(number).map(|lowered| (None, Some((place, lowered)))));
    }
    plans.into_iter().map(move |(gap, change)| {
        let mut lines = Vec::clone(&lines);
        if let Some(((line, word), number)) = change {
            lines[line][word] = number.to_string();
        }
        match gap {
            Some((line, Some(word))) => drop(lines[line].remove(word)),
            Some((line, None)) => drop(lines.remove(line)),
            None => {}
        }
        lines.iter().flat_map(|words| (words.join(" ") + "\n").into_bytes()).collect()
    })
}
