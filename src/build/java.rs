//! What a Java or Kotlin source must be called, and which class starts it.
//!
//! Contestants name the file anything, while `javac` insists on the public class's name.

use std::path::Path;

use anyhow::Result;

use crate::files;
use crate::model::MIB;

const SOURCE_BYTES: u64 = 64 * MIB;

#[derive(Debug, PartialEq, Eq)]
pub struct Names {
    /// A file stem that the compiler accepts.
    pub stem: String,
    /// With its package.
    pub main_class: Option<String>,
}

impl Names {
    pub fn of_file(path: &Path) -> Result<Self> {
        let text = files::decode(&files::read(path, SOURCE_BYTES)?).unwrap_or_else(|e| e.lossy);
        Ok(Self::of(&text, &path.file_stem().unwrap_or_default().to_string_lossy()))
    }

    fn of(source: &str, stem: &str) -> Self {
        let tokens = tokens(source);
        let mut names = Self { stem: stem.to_owned(), main_class: None };
        let (mut package, mut class, mut is_public, mut depth) = (String::new(), "", false, 0);
        for (index, &token) in tokens.iter().enumerate() {
            let next = tokens.get(index + 1).copied().unwrap_or_default();
            match (depth, token) {
                (_, "{") => depth += 1,
                (_, "}") => (depth, is_public) = (depth - 1, is_public && depth > 1),
                (0, "package") => package = format!("{next}."),
                (0, "public") => is_public = true,
                (0, "class" | "interface" | "enum" | "record" | "object") => {
                    class = next;
                    if is_public {
                        class.clone_into(&mut names.stem);
                    }
                }
                // Outside any class, the file's name gives the class's.
                (0, "void" | "fun") if next == "main" => {
                    let stem = stem.replace(|next: char| !next.is_ascii_alphanumeric(), "_");
                    // Stack traces show this name. In Java it could clash with a keyword or a class.
                    let can_stay = token == "fun" && stem.starts_with(char::is_alphabetic);
                    let stem = if can_stay { stem } else { format!("Main_{stem}") };
                    let usual = format!("{}{}Kt", stem[..1].to_uppercase(), &stem[1..]);
                    let class = match token {
                        "fun" => jvm_name(source).map_or(usual, str::to_owned),
                        _ => stem.clone(),
                    };
                    return Self { stem, main_class: Some(package + &class) };
                }
                (1, "void") | (1 | 2, "fun")
                    if next == "main" && (is_public || names.main_class.is_none()) =>
                {
                    names.main_class = Some(format!("{package}{class}"));
                }
                _ => {}
            }
        }
        names
    }
}

/// The name that a Kotlin file chooses for its class.
fn jvm_name(source: &str) -> Option<&str> {
    source.lines().find_map(|line| line.trim().strip_prefix("@file:JvmName("))?.split('"').nth(1)
}

/// Names and braces, outside comments and literals.
fn tokens(mut source: &str) -> Vec<&str> {
    let is_name = |character: char| character.is_alphanumeric() || "_$.".contains(character);
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let enclosures =
            [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
        if let Some((open, close)) = enclosures.iter().find(|(open, _)| source.starts_with(open)) {
            source = after(&source[open.len()..], close, !open.starts_with('/'));
            continue;
        }
        let length = source.find(|character| !is_name(character)).unwrap_or(source.len());
        let (token, rest) = source.split_at(length.max(first.len_utf8()));
        if is_name(first) || "{}".contains(first) {
            tokens.push(token);
        }
        source = rest;
    }
    tokens
}

fn after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if let Some(rest) = text[index..].strip_prefix(close) {
            return rest;
        }
        if has_escapes && character == '\\' {
            characters.next();
        }
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_helpers_do_not_hide_the_main_class() {
        let source = r#"package a.b; // public class Wrong {
            class Helper { String s = "\" } void main"; char c = '{'; }
            /* class Gone { */ public final class Sol { public static void main(String[] a) {} }"#;
        let names = Names::of(source, "any");
        assert_eq!((&*names.stem, names.main_class.as_deref()), ("Sol", Some("a.b.Sol")));
    }

    #[test]
    fn a_main_outside_any_class_is_named_after_the_file() {
        for (source, stem, class) in [
            ("public record P(int x) {} void main() {}", "Main_1A", "Main_1A"),
            ("void main() {} public record P(int x) {}", "Main_1A", "Main_1A"),
            ("package p\nclass P(val x: Int)\nfun main() {}", "Main_1A", "p.Main_1AKt"),
            ("@file:JvmName(\"Go\")\nfun main() {}", "Main_1A", "Go"),
            (
                "class A { companion object { @JvmStatic fun main(a: Array<String>) {} } }",
                "1A",
                "A",
            ),
        ] {
            let names = Names::of(source, "1A");
            assert_eq!((&*names.stem, names.main_class.as_deref()), (stem, Some(class)));
        }
    }

    #[test]
    fn a_kotlin_file_keeps_a_name_that_the_compiler_accepts() {
        let names = Names::of("fun main() {}", "a_b");
        assert_eq!((&*names.stem, names.main_class.as_deref()), ("a_b", Some("A_bKt")));
    }
}
