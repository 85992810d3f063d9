//! What a built-in problem needs, beyond its rules, to be judged somewhere else.

pub struct ExportAssets {
    /// As in the statement's heading.
    pub title: &'static str,
    /// Fixed, so that a judge takes a new export for an update of the old one.
    pub uuid: &'static str,
    pub source: &'static str,
    /// Other judges count a runtime's own memory against the program.
    pub memory_mib: u64,
    pub statement: &'static str,
    pub input_validator: &'static str,
    pub interactive: Option<InteractiveAssets>,
    /// Replacements in the statement and the interactor, which variants of a problem share.
    pub replacements: &'static [(&'static str, &'static str)],
    /// The solutions that get their folder's verdict on some cases, and WA on others.
    pub also_wrong: &'static [&'static str],
}

/// The parts that only an interactive problem has.
pub struct InteractiveAssets {
    pub interactor: &'static str,
    /// What a program prints on the sample before its answer.
    pub sample_moves: &'static str,
}

impl ExportAssets {
    pub fn for_variant(&self, text: &str) -> String {
        self.replacements.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    }
}
