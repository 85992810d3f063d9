//! What a Java source must be called, and which class starts it.
//!
//! Contestants name the file anything, while `javac` insists on the public class's name.

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Names {
    pub public_class: Option<String>,
    /// With its package.
    pub main_class: Option<String>,
}

pub fn names(source: &str) -> Names {
    let tokens = tokens(source);
    let mut names = Names::default();
    let (mut package, mut class, mut is_public, mut depth) = (String::new(), "", false, 0);
    for (index, &token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).copied().unwrap_or_default();
        match (depth, token) {
            (_, "{") => depth += 1,
            (_, "}") => (depth, is_public) = (depth - 1, is_public && depth > 1),
            (0, "package") => package = format!("{next}."),
            (0, "public") => is_public = true,
            (0, "class" | "interface" | "enum" | "record") => {
                class = next;
                if is_public {
                    names.public_class = Some(class.to_owned());
                }
            }
            (1, "void") if next == "main" && (is_public || names.main_class.is_none()) => {
                names.main_class = Some(format!("{package}{class}"));
            }
            _ => {}
        }
    }
    names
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
        let names = names(source);
        assert_eq!(names.public_class.as_deref(), Some("Sol"));
        assert_eq!(names.main_class.as_deref(), Some("a.b.Sol"));
    }
}
