//! How contest tools name an input file, and the answer that goes with it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::files;

const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "out", "ANS", "OUT"];
/// What stands for `in` or `input` in the name of the answer's file or folder.
const ANSWER_WORDS: [(&str, &[&str]); 2] =
    [("in", &["ans", "out"]), ("input", &["expected", "answer", "output"])];

/// `in1`, `in_1.txt`, `a.in1`, `sample_input_1.txt`, `1.in.txt`.
static NAMED_INPUT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.*[-_.]|)(input|in)([-_.]?\d+|[-_.]?\d*\.txt)$").expect("the pattern is valid")
});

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

/// What the case is called: the file's name, less an extension that tells it from no other.
pub fn case_name(input: &Path) -> String {
    let name = if has_numbered_extension(input) { input.file_name() } else { input.file_stem() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// `a.in1` or `a.in.1`.
fn has_numbered_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension != "txt")
        && !renamed_answers(path).is_empty()
}

pub fn answer_of(input: &Path) -> Option<PathBuf> {
    // The answer to `a.in` is not the `a.out` that a compiler left beside it.
    let is_binary = |path: &Path| files::head(path, 4).is_ok_and(|start| start == b"\x7fELF");
    possible_answers(input).find(|answer| answer != input && answer.is_file() && !is_binary(answer))
}

/// The likeliest first.
pub fn possible_answers(input: &Path) -> impl Iterator<Item = PathBuf> {
    let beside = with_answer_extensions(input).filter(|_| !has_numbered_extension(input));
    beside.chain(other_answers(input))
}

/// Where a new answer belongs, in the style of the input's name.
pub fn usual_answer(input: &Path) -> PathBuf {
    let folders = answer_folders(input);
    let in_folder = folders.iter().find(|folder| folder.is_dir()).or(folders.last());
    let in_folder = in_folder.and_then(|folder| answers_in(folder, input).into_iter().next());
    // cf-tool looks for `ans1.txt`, and atcoder-tools for `out_1.txt`.
    let name = input.file_name().unwrap_or_default().as_encoded_bytes();
    let is_cf_tool = matches!(name, [b'i', b'n', b'0'..=b'9', .., b't']);
    let mut renamed = renamed_answers(input).into_iter();
    let renamed = if is_cf_tool { renamed.next() } else { renamed.next_back() };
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
    // A plain `output.txt` is what a program wrote, so a number is required.
    let has_number = name.contains(|character: char| character.is_ascii_digit());
    let Some(parts) = NAMED_INPUT.captures(&name).filter(|_| has_number) else { return Vec::new() };
    let rename = |word| input.with_file_name(format!("{}{word}{}", &parts[1], &parts[3]));
    answer_words(&parts[2]).iter().map(rename).collect()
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
