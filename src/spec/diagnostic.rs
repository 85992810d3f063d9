//! Faults and warnings in the text of a spec.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// One text that a spec was built from: the spec itself, or rules added to it.
#[derive(Clone, Debug)]
pub struct Source {
    /// A file name or a flag.
    pub name: String,
    pub text: String,
}

/// A range of bytes in one of a spec's sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub source: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }

    pub fn text(self, sources: &[Source]) -> &str {
        &sources[self.source].text[self.start..self.end]
    }
}

/// A diagnostic whose line and column are not yet worked out.
#[derive(Clone, Debug)]
pub struct Fault {
    span: Span,
    message: String,
    hint: String,
}

impl Fault {
    pub fn new(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: hint.into() }
    }

    pub fn into_error(self, sources: &[Source]) -> Diagnostic {
        self.locate(Level::ERROR, sources)
    }

    pub fn into_warning(self, sources: &[Source]) -> Diagnostic {
        self.locate(Level::WARNING, sources)
    }

    fn locate(self, level: Level<'_>, sources: &[Source]) -> Diagnostic {
        let Self { span, message, hint } = self;
        let Source { name, text } = &sources[span.source];
        let before = &text[..span.start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let snippet = Snippet::source(text.as_str())
            .path(name.as_str())
            .annotation(AnnotationKind::Primary.span(span.start..span.end));
        let report = level
            .no_name()
            .primary_title(message.as_str())
            .element(snippet)
            .element(Level::HELP.with_name("hint").message(hint.as_str()));
        Diagnostic {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            rendered: Renderer::plain().render(&[report]),
            message,
            hint,
        }
    }
}

/// A fault or a warning. It displays as the message, the line with the fault marked, and the hint.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub message: String,
    pub hint: String,
    rendered: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl std::error::Error for Diagnostic {}
