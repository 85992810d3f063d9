//! Commands with `{placeholders}`, from the language table.

use std::collections::HashMap;
use std::ffi::OsString;

use serde::Deserialize;

/// Split into words before anything is filled in, so a file name is never read as syntax.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<String>);

impl TryFrom<String> for Template {
    type Error = &'static str;

    fn try_from(command: String) -> Result<Self, Self::Error> {
        shlex::split(&command).map(Self).ok_or("a quote is not closed")
    }
}

impl Template {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.0.iter().any(|word| word.contains(&format!("{{{name}}}")))
    }

    /// Leaves out a flag and the value that follows it.
    pub fn without(mut self, flag: &str) -> Self {
        if let Some(index) = self.0.iter().position(|word| word == flag) {
            self.0.drain(index..self.0.len().min(index + 2));
        }
        self
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }
}

/// What each placeholder stands for: any number of words.
#[derive(Clone, Default)]
pub struct Values(HashMap<&'static str, Vec<OsString>>);

impl Values {
    pub fn set(&mut self, name: &'static str, word: impl Into<OsString>) {
        self.set_all(name, [word]);
    }

    pub fn set_all(&mut self, name: &'static str, words: impl IntoIterator<Item: Into<OsString>>) {
        self.0.insert(name, words.into_iter().map(Into::into).collect());
    }

    pub fn fill(&self, template: &Template) -> Vec<OsString> {
        let fill_word = |word: &String| match self.leading(word) {
            Some((words, "")) => words.to_vec(),
            _ => vec![self.fill_text(word)],
        };
        template.0.iter().flat_map(fill_word).collect()
    }

    /// Braces around anything but a known name stay as they are.
    pub fn fill_text(&self, mut text: &str) -> OsString {
        let mut filled = OsString::new();
        while let Some(brace) = text.find('{') {
            filled.push(&text[..brace]);
            text = match self.leading(&text[brace..]) {
                Some((words, rest)) => {
                    filled.push(words.join(" ".as_ref()));
                    rest
                }
                None => {
                    filled.push("{");
                    &text[brace + 1..]
                }
            };
        }
        filled.push(text);
        filled
    }

    fn leading<'a>(&self, text: &'a str) -> Option<(&[OsString], &'a str)> {
        let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
        Some((self.0.get(name)?, rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_stays_one_word_and_is_not_filled_again() {
        let mut values = Values::default();
        values.set("source", "my {flags} file.c");
        values.set_all("flags", ["-a", "-b"]);
        let template = Template::try_from("cc {flags} -o{source} {source} {x}".to_owned()).unwrap();
        let expected = ["cc", "-a", "-b", "-omy {flags} file.c", "my {flags} file.c", "{x}"];
        assert_eq!(values.fill(&template), expected);
    }
}
