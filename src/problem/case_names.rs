//! How contest tools name an input file, and the answer that goes with it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::files;

const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "out", "ANS", "OUT"];
/// What stands for `in` or `input` in the name of the answer's file or folder.
const ANSWER_WORDS: [(&str, &[&str]); 2] =
    [("in", &["ans", "out"]), ("input", &["answer", "output"])];

/// `in1.txt`, `in_1.txt`, `input01.txt`. A plain `output.txt` is what a program wrote, so a
/// number is required.
static NUMBERED_INPUT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(input|in)([-_]?\d+\.txt)$").expect("the pattern is valid"));

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub fn is_input(path: &Path) -> bool {
    has_extension(path, "in")
        || is_number(path)
        || !renamed_answers(path).is_empty()
        || (!answer_folders(path).is_empty()
            && (has_extension(path, "txt") || path.extension().is_none()))
}

/// Polygon's inputs are named `01`, `02` and so on.
pub fn is_number(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit))
}

pub fn answer_of(input: &Path) -> Option<PathBuf> {
    // The answer to `a.in` is not the `a.out` that a compiler left beside it.
    let is_binary = |path: &Path| files::head(path, 4).is_ok_and(|start| start == b"\x7fELF");
    let mut answers = with_answer_extensions(input).chain(other_answers(input));
    answers.find(|answer| answer != input && answer.is_file() && !is_binary(answer))
}

/// Where a new answer belongs, in the style of the input's name.
pub fn usual_answer(input: &Path) -> PathBuf {
    let in_folder = answer_folders(input).into_iter().find(|folder| folder.is_dir());
    let in_folder = in_folder.and_then(|folder| answers_in(&folder, input).into_iter().next());
    let is_underscored =
        input.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'_'));
    let mut renamed = renamed_answers(input).into_iter();
    // cf-tool looks for `ans1.txt`, and atcoder-tools for `out_1.txt`.
    let renamed = if is_underscored { renamed.next_back() } else { renamed.next() };
    let beside = input.with_extension(if is_number(input) { "a" } else { "ans" });
    in_folder.or(renamed).unwrap_or(beside)
}

fn with_answer_extensions(path: &Path) -> impl Iterator<Item = PathBuf> {
    ANSWER_EXTENSIONS.iter().map(|extension| path.with_extension(extension))
}

fn other_answers(input: &Path) -> Vec<PathBuf> {
    let mut answers = renamed_answers(input);
    answers.extend(is_number(input).then(|| input.with_extension("a")));
    answers.extend(answer_folders(input).iter().flat_map(|folder| answers_in(folder, input)));
    answers
}

fn renamed_answers(input: &Path) -> Vec<PathBuf> {
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let Some(parts) = NUMBERED_INPUT.captures(&name) else { return Vec::new() };
    let rename = |word| input.with_file_name(format!("{word}{}", &parts[2]));
    answer_words(&parts[1]).iter().map(rename).collect()
}

/// `out/` for a file in `in/`.
fn answer_folders(input: &Path) -> Vec<PathBuf> {
    let folder = input.parent().unwrap_or(input);
    let words = answer_words(&folder.file_name().unwrap_or_default().to_string_lossy());
    words.iter().map(|word| folder.with_file_name(word)).collect()
}

fn answers_in(folder: &Path, input: &Path) -> Vec<PathBuf> {
    let same_name = folder.join(input.file_name().unwrap_or_default());
    let mut answers: Vec<_> = renamed_answers(&same_name).into_iter().rev().collect();
    answers.extend((!has_extension(input, "in")).then(|| same_name.clone()));
    answers.extend(with_answer_extensions(&same_name).chain([same_name.clone()]));
    answers
}

fn answer_words(input_word: &str) -> &'static [&'static str] {
    ANSWER_WORDS.iter().find(|(word, _)| *word == input_word).map_or(&[], |(_, words)| words)
}
