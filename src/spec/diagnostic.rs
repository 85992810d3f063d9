//! Faults and warnings in the text of a spec.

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
        let snippet = Snippet::source(text.as_str())
            .path(name.as_str())
            .annotation(AnnotationKind::Primary.span(span.start..span.end));
        let report = level
            .no_name()
            .primary_title(message.as_str())
            .element(snippet)
            .element(Level::HELP.with_name("hint").message(hint.as_str()));
        Diagnostic(Renderer::plain().render(&[report]))
    }
}

/// A fault or a warning: the message, its line and column, that line marked, and the hint.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Diagnostic(String);
