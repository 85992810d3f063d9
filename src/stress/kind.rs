//! Whether two failures are of one kind, so that shrinking does not trade one bug for another.

use std::collections::BTreeSet;

use crate::files::Content;
use crate::model::{Outcome, Verdict};
use crate::problem::TestCase;

/// How much of an input or an answer is searched for the words of a message.
const SEARCHED_BYTES: u64 = 64 << 10;

pub struct FailureKind {
    pub verdict: Verdict,
    class: &'static str,
    /// The words of what the judge or the runtime said.
    message: BTreeSet<String>,
    /// Those of them that come from the case or the program's output, and so change with the case.
    data: BTreeSet<String>,
}

impl FailureKind {
    pub fn of(case: &TestCase, outcome: &Outcome) -> Self {
        let message = match outcome.verdict {
            Verdict::WrongAnswer => words(&unquoted(first_line(&outcome.judge_message))),
            Verdict::RunTimeError => {
                let stderr = String::from_utf8_lossy(&outcome.stderr);
                words(&format!("{} {}", first_line(&outcome.message), exception(&stderr)))
            }
            _ => BTreeSet::new(),
        };
        let mut data = BTreeSet::new();
        if outcome.verdict == Verdict::WrongAnswer && !message.is_empty() {
            let head = |content: &Content| content.head(SEARCHED_BYTES).unwrap_or_default();
            let transcript = outcome.transcript.as_ref().map(|lines| lines.as_bytes().into());
            let answer = case.answer.as_ref().map(head);
            let texts = [Some(head(&case.input)), answer, Some(outcome.output.clone()), transcript];
            for text in texts.into_iter().flatten() {
                data.extend(&words(&String::from_utf8_lossy(&text)) & &message);
            }
        }
        Self { verdict: outcome.verdict, class: outcome.kind, message, data }
    }

    pub fn has_verdict_of(&self, outcome: &Outcome) -> bool {
        (self.verdict, self.class) == (outcome.verdict, outcome.kind)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let is_covered_by =
            |a: &Self, b: &Self| a.message.difference(&b.message).all(|word| a.data.contains(word));
        (self.verdict, self.class) == (other.verdict, other.class)
            && is_covered_by(self, other)
            && is_covered_by(other, self)
    }
}

fn first_line(text: &str) -> &str {
    text.trim_start().lines().next().unwrap_or_default()
}

/// The words without digits, in lower case and without the `s` of a plural.
fn words(text: &str) -> BTreeSet<String> {
    let words = text.split(|character: char| !character.is_alphanumeric());
    let plain = words.filter(|word| !word.is_empty() && !word.contains(char::is_numeric));
    plain.map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).collect()
}

/// Checkers quote tokens, and may shorten them.
fn unquoted(line: &str) -> String {
    let is_quoted = |word: &&str| word.starts_with(['\'', '"', '`']);
    line.split_whitespace().filter(|word| !is_quoted(word)).collect::<Vec<_>>().join(" ")
}

/// The last name such as `IndexError` or `NullPointerException`, since all exit with one status.
fn exception(stderr: &str) -> &str {
    let mut names = stderr.rsplit(|character: char| !character.is_ascii_alphabetic());
    names.find(|name| name.ends_with("Error") || name.ends_with("Exception")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rejected(input: &str, judge_message: &str) -> FailureKind {
        let outcome = Outcome::new(Verdict::WrongAnswer, "");
        let outcome = Outcome { judge_message: judge_message.to_owned(), ..outcome };
        FailureKind::of(&TestCase::new("case", input), &outcome)
    }

    #[test]
    fn messages_are_alike_apart_from_numbers_quotes_and_words_from_the_case() {
        let is_like = |a, b| rejected("alice", a).is_like(&rejected("bob", b));
        assert!(is_like("21st numbers differ: 3 tokens", "2nd numbers differ: 1 token"));
        assert!(is_like("expected 'abc...xyz', found \"q\"", "expected 'a', found \"b\""));
        assert!(is_like("alice is missing", "bob is missing"));
        assert!(!is_like("wrong answer: too many queries", "wrong answer: wrong guess"));
        assert!(!is_like("query out of range", "guess out of range"));
    }
}
