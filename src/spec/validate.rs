//! Validates an input, and says what is wrong with one that is not valid.

use std::collections::BTreeSet;

use super::Spec;
use super::case::{At, Case};
use super::check::{Breach, Reason};
use super::limits::{MAX_CASE_BYTES, MAX_ROWS};
use super::model::{Field, Item, Kind, ROOT, VarId};
use super::read::{Mismatch, Reader};

const MAX_QUOTED_CHARACTERS: usize = 40;

/// Why an input is not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Violation {
    /// From 1.
    pub line: usize,
    /// Names the value and the rule.
    pub message: String,
}

impl Spec {
    /// Parses a valid input. It may have CRLF, extra blanks and no last newline.
    pub fn read(&self, input: &[u8]) -> Result<Case, Violation> {
        self.read_lines(input).map(|(case, _)| case)
    }

    /// Like `read`, but whitespace must be exactly as `Case::render` writes it.
    pub fn read_strict(&self, input: &[u8]) -> Result<Case, Violation> {
        let (case, expected) = self.read_lines(input)?;
        let mut count = 0;
        for (line, text) in (1..).zip(input.split_inclusive(|&byte| byte == b'\n')) {
            count = line;
            let problem = if line > expected {
                Some("an empty line follows the input")
            } else {
                spacing_problem(text)
            };
            if let Some(problem) = problem {
                return Err(Violation { line, message: problem.to_owned() });
            }
        }
        match count < expected {
            true => {
                Err(Violation { line: count + 1, message: "an empty line is missing".to_owned() })
            }
            false => Ok(case),
        }
    }

    /// Whether the bytes of a case that obeys the rules are valid. They may not be where the
    /// layout leaves the reader a choice, and the reader chooses otherwise.
    pub(crate) fn reads_back(&self, input: &[u8]) -> Result<(), Violation> {
        let mut vars = self.model.vars.iter().zip(self.domains.iter());
        let has_empty_words =
            vars.any(|(var, domain)| var.kind == Kind::WordLength && domain.lo == 0);
        match has_empty_words || self.model.layout.iter().any(is_ambiguous) {
            true => self.read_strict(input).map(drop),
            false => Ok(()),
        }
    }

    /// The case, and how many lines it has.
    fn read_lines(&self, input: &[u8]) -> Result<(Case, usize), Violation> {
        if input.len() > MAX_CASE_BYTES {
            let message = format!("the input is larger than {} MiB", MAX_CASE_BYTES >> 20);
            return Err(Violation { line: 1, message });
        }
        let mut reader = Reader::new(&self.model, input);
        let outcome = reader.read();
        let Reader { mut case, line, .. } = reader;
        let mut breaches = Vec::new();
        if outcome.is_ok() {
            breaches.extend(case.compute_totals().err());
            breaches
                .extend(self.model.properties.iter().filter_map(|p| case.check_property(p).err()));
        }
        // A count that is out of bounds is the cause of a mismatch further on.
        breaches.splice(..0, case.rule_breaches());
        let violations = breaches.iter().map(|breach| self.explain_breach(&case, breach));
        match (violations.min_by_key(|violation| violation.line), outcome) {
            (Some(violation), _) => Err(violation),
            (None, Err(mismatch)) => {
                Err(Violation { line, message: self.explain_mismatch(&case, &mismatch) })
            }
            (None, Ok(())) => Ok((case, line)),
        }
    }

    fn explain_breach(&self, case: &Case, breach: &Breach) -> Violation {
        let last_line = |values: &[(VarId, usize)]| {
            values.iter().map(|&(var, row)| deciding_line(case, var, row)).max().unwrap_or(1)
        };
        let is_word = |var| self.model.word_length(var).is_some() && !self.is_alphabet_rule(breach);
        let show = |&(var, row): &(VarId, usize)| show_value(case, var, row, is_word(var));
        let show_all = |values: &[_]| values.iter().map(show).collect::<Vec<_>>().join(", ");
        let (values, rule) = (show_all(&breach.values), self.text(breach.span));
        let detail = match &breach.reason {
            Reason::Values => String::new(),
            Reason::Undefined(undefined) => format!(": it leads to {undefined}"),
            Reason::Repeats(earlier) => {
                format!(": line {} has {}", last_line(earlier), show_all(earlier))
            }
            Reason::Follows(var, row) => format!(": it follows {}", show(&(*var, *row))),
            Reason::Loop => ": the edge is a loop".to_owned(),
            Reason::Cycle => ": the edge closes a cycle".to_owned(),
            Reason::OutOfRange { first, last } => format!(": the numbers are {first} to {last}"),
            Reason::Unreachable { from, to } => {
                let message =
                    format!("no path joins vertices {from} and {to}, which breaks `{rule}`");
                return Violation { line: last_line(&breach.values), message };
            }
        };
        let subject = if values.is_empty() { "the input" } else { &values };
        Violation {
            line: last_line(&breach.values),
            message: format!("{subject} breaks `{rule}`{detail}"),
        }
    }

    /// Whether the breach is about single characters, not about whole words.
    fn is_alphabet_rule(&self, breach: &Breach) -> bool {
        let mut rules = self.model.rules.iter().filter(|rule| rule.span == breach.span);
        rules.any(|rule| rule.condition.words().is_empty())
    }

    fn explain_mismatch(&self, case: &Case, mismatch: &Mismatch<'_>) -> String {
        match *mismatch {
            Mismatch::Field { field, at, found } => {
                let found = found.map_or("the end of the line".to_owned(), quote);
                format!("expected {}, found {found}", self.describe_field(case, field, at))
            }
            Mismatch::EndOfInput(fields) => {
                let names: Vec<_> =
                    fields.iter().map(|field| self.field_as_written(field)).collect();
                format!("expected `{}`, found the end of the input", names.join(" "))
            }
            Mismatch::ExtraToken(token) => {
                format!("expected the end of the line, found {}", quote(token))
            }
            Mismatch::ExtraLine(line) => {
                format!("expected the end of the input, found {}", quote(line))
            }
            Mismatch::TextLength { var, expected, found } => {
                let declared = &self.model.vars[var];
                let length = self.text(self.model.scopes[declared.scope].span);
                format!(
                    "{} has {found} characters, but its length `{length}` is {expected}",
                    declared.name
                )
            }
            Mismatch::Length { scope, value } => {
                let length = self.text(self.model.scopes[scope].span);
                match value {
                    Err(undefined) => format!("the length `{length}` leads to {undefined}"),
                    Ok(value @ ..0) => format!("the length `{length}` is {value}"),
                    Ok(value) => format!(
                        "the length `{length}` is {value}, and a list has at most {MAX_ROWS} values in all"
                    ),
                }
            }
            Mismatch::NoBranch([]) => "expected a branch of the `either`, found nothing".to_owned(),
            Mismatch::NoBranch(line) => format!("{} fits no branch of the `either`", quote(line)),
            Mismatch::Rule => "the line fits no branch of the `either`".to_owned(),
        }
    }

    fn field_as_written(&self, field: &Field) -> String {
        match field {
            Field::Literal(token) => token.clone(),
            Field::Value(var) | Field::Text(var) => self.model.vars[*var].name.clone(),
            Field::List(scope, item) => {
                format!(
                    "{}[{}]",
                    self.field_as_written(item),
                    self.text(self.model.scopes[*scope].span)
                )
            }
        }
    }

    fn describe_field(&self, case: &Case, field: &Field, at: At) -> String {
        let (Field::Value(var) | Field::Text(var)) = field else {
            return format!("`{}`", self.field_as_written(field));
        };
        let kind = match self.model.vars[*var].kind {
            Kind::Number { scale: 0 } => "an integer".to_owned(),
            Kind::Number { scale } => format!("a number with up to {scale} decimals"),
            Kind::Token => {
                let set = self.model.vars[*var].set.iter().flatten();
                let tokens: Vec<_> = set.map(|&code| self.model.show(*var, code)).collect();
                format!("one of {}", tokens.join(" "))
            }
            _ => "a string".to_owned(),
        };
        format!("{kind} for {}", label(case, *var, at))
    }
}

fn is_ambiguous(item: &Item) -> bool {
    match item {
        Item::Line(_) => false,
        Item::Repeat { body, .. } => body.iter().any(is_ambiguous),
        Item::OpenRepeat { .. } => true,
        Item::Either(either) => {
            let tags = either.branches.iter().filter_map(|branch| match &branch[0] {
                Item::Line(fields) => match fields.first() {
                    Some(Field::Literal(tag)) => Some(tag),
                    _ => None,
                },
                _ => None,
            });
            tags.collect::<BTreeSet<_>>().len() < either.branches.len()
                || either.branches.iter().flatten().any(is_ambiguous)
        }
    }
}

fn spacing_problem(line: &[u8]) -> Option<&'static str> {
    Some(match line {
        [.., b'\r', b'\n'] => "the line ends in CRLF",
        [.., b' ', b'\n'] => "the line ends in a blank",
        [b' ', ..] => "the line starts with a blank",
        [text @ .., b'\n']
            if text.iter().any(|&byte| byte != b' ' && byte.is_ascii_whitespace()) =>
        {
            "the line has a tab or another control character"
        }
        _ if line.windows(2).any(|pair| pair == b"  ") => "the line has two blanks in a row",
        [.., b'\n'] => return None,
        _ => "the last line has no newline",
    })
}

fn quote(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * MAX_QUOTED_CHARACTERS + 1)]);
    let mut quoted = String::new();
    for character in text.chars().take(MAX_QUOTED_CHARACTERS) {
        match character.is_control() || character == '\u{feff}' {
            true => quoted.extend(character.escape_default()),
            false => quoted.push(character),
        }
    }
    format!("`{quoted}{}`", if text.chars().count() > MAX_QUOTED_CHARACTERS { "…" } else { "" })
}

/// A name with its position, such as `a[3]` or `g[2][5]`.
fn label(case: &Case, var: VarId, at: At) -> String {
    let declared = &case.model.vars[var];
    let position = |at| format!("[{}]", case.position(at) + 1);
    match at.scope {
        _ if at.scope == ROOT || declared.is_derived() => declared.name.clone(),
        _ if case.model.matrices.contains(&var) && at.scope == declared.scope => {
            format!("{}{}{}", declared.name, position(case.parent(at)), position(at))
        }
        _ if declared.is_printed() => format!("{}{}", declared.name, position(at)),
        _ => declared.name.clone(),
    }
}

fn show_value(case: &Case, var: VarId, row: usize, as_word: bool) -> String {
    let model = &case.model;
    let at = At { scope: model.vars[var].scope, row };
    if as_word {
        let word: String =
            case.word(var, at).into_iter().flatten().map(|c| model.show(var, c)).collect();
        return format!("{} = {}", label(case, var, case.parent(at)), quote(word.as_bytes()));
    }
    match (case.get(var, row), &model.vars[var].kind) {
        (None, _) => label(case, var, at),
        (Some(value), Kind::Character) => {
            format!("{} = {}", label(case, var, at), quote(model.show(var, value).as_bytes()))
        }
        (Some(value), _) => format!("{} = {}", label(case, var, at), model.show(var, value)),
    }
}

/// The line of a value, or the last line that a derived value depends on.
fn deciding_line(case: &Case, var: VarId, row: usize) -> usize {
    let model = &case.model;
    let at = At { scope: model.vars[var].scope, row };
    match &model.vars[var].kind {
        Kind::Index => 1,
        Kind::Element { list, .. } => {
            case.element_row(var, at).map_or(1, |row| case.line_of(*list, row))
        }
        Kind::Total { .. } => {
            let last_line = |input: VarId| {
                let mut rows = case.rows_beside(model.vars[input].scope, at);
                Some(case.line_of(input, rows.rfind(|&row| case.get(input, row).is_some())?))
            };
            model.inputs(var).into_iter().filter_map(last_line).max().unwrap_or(1)
        }
        _ => case.line_of(var, row),
    }
}
