//! The flags that make a problem of loose files.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::formats::config;
use crate::formats::input_spec::SpecOptions;
use crate::formats::loose::{Compare, LooseFiles};
use crate::problem::Convention;
use crate::report::console;
use crate::report::rerun::not_a_flag;
use crate::run::FileIo;

const LOOSE: &str = "Loose files";
/// What makes new cases and their answers.
pub const MAKING_FLAGS: &[&str] = &["--gen", "--reference", "--reference-where"];
/// What a package settles for itself.
pub const JUDGING_FLAGS: &[&str] =
    &["--checker", "--interactor", "--tolerance", "--compare", "--input-file", "--output-file"];

#[derive(clap::Args, Clone, Default)]
pub struct LooseArgs {
    /// A program that prints a case; it gets a seed last, or where its arguments say: 'gen.cpp 10 {seed}'
    #[arg(long = "gen", value_name = "FILE", help_heading = LOOSE)]
    generator: Option<PathBuf>,
    /// What a valid input is, as a file or as text: 'n; a[n] where 1 <= n <= 2e5; 1 <= a <= 1e9'
    #[arg(long, value_name = "FILE|TEXT", help_heading = LOOSE)]
    spec: Option<PathBuf>,
    /// More rules for the spec, such as a subtask's: 'n <= 1000'
    #[arg(long = "where", value_name = "RULES", allow_hyphen_values = true, help_heading = LOOSE)]
    rules: Vec<String>,
    /// The spec's cases that the reference may be given [default: those near what it answers quickly]
    #[arg(long = "reference-where", value_name = "RULES", allow_hyphen_values = true, help_heading = LOOSE)]
    reference_rules: Option<String>,
    /// A solution that is known to be right
    #[arg(long, value_name = "FILE", help_heading = LOOSE)]
    reference: Option<PathBuf>,
    /// A program that judges an output [default: compare tokens, ignoring case]
    #[arg(long, value_name = "FILE", help_heading = LOOSE)]
    checker: Option<PathBuf>,
    /// A program that plays the judge's side of an interactive problem
    #[arg(long, value_name = "FILE", help_heading = LOOSE)]
    interactor: Option<PathBuf>,
    /// A program that tells whether an input is valid
    #[arg(long, value_name = "FILE", help_heading = LOOSE)]
    validator: Option<PathBuf>,
    /// How checker, interactor and validator are called [default: told from each one's source]
    #[arg(long, value_name = "NAME", help_heading = LOOSE)]
    convention: Option<Convention>,
    /// Let numbers match within this error, absolute or relative
    #[arg(long, value_name = "EPS", value_parser = tolerance, help_heading = LOOSE)]
    tolerance: Option<f64>,
    /// How an output is compared with the answer [default: tokens]
    #[arg(long, value_name = "HOW", help_heading = LOOSE)]
    compare: Option<Compare>,
    #[command(flatten)]
    file_io: FileIoArgs,
}

#[derive(clap::Args, Clone, Default)]
pub struct FileIoArgs {
    /// The program reads this file, in place of stdin
    #[arg(long, value_name = "NAME", value_parser = file_name(), help_heading = LOOSE)]
    input_file: Option<PathBuf>,
    /// The program writes this file, in place of stdout
    #[arg(long, value_name = "NAME", value_parser = file_name(), help_heading = LOOSE)]
    output_file: Option<PathBuf>,
}

impl FileIoArgs {
    pub fn names(&self) -> FileIo {
        FileIo {
            input: self.input_file.clone(),
            output: self.output_file.clone(),
            is_optional: false,
        }
    }
}

impl LooseArgs {
    pub fn files(&self) -> LooseFiles {
        LooseFiles {
            generator: self.generator.clone(),
            reference: self.reference.clone(),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            validator: self.validator.clone(),
            convention: self.convention,
            tolerance: self.tolerance,
            compare: self.compare,
            file_io: self.file_io.names(),
            spec: SpecOptions {
                spec: self.spec.clone(),
                rules: self.rules.clone(),
                reference_rules: self.reference_rules.clone(),
            },
        }
    }

    /// A validator or a spec that the user names is run on the user's cases too.
    pub fn has_validator(&self) -> bool {
        self.validator.is_some() || self.spec.is_some()
    }

    /// Warns of each given flag that is among `unused`, or that the other `files` overrule.
    pub fn warn_of_unused(&self, files: &LooseFiles, unused: &[&str]) {
        let has_judge = files.checker.is_some() || files.interactor.is_some();
        for (flag, _) in self.given() {
            let is_overruled = match flag {
                "--tolerance" | "--compare" => has_judge,
                "--convention" => !has_judge && files.validator.is_none(),
                "--reference" => files.interactor.is_some() && files.checker.is_none(),
                "--input-file" | "--output-file" => files.interactor.is_some(),
                _ => false,
            };
            if is_overruled || unused.contains(&flag) {
                console::warn(&format!("{flag} has no effect here"));
            }
        }
    }

    /// Each flag that was given, with its value.
    pub fn given(&self) -> Vec<(&'static str, OsString)> {
        fn name(choice: Option<impl ValueEnum>) -> Option<OsString> {
            Some(choice?.to_possible_value()?.get_name().into())
        }
        let path = |path: &Option<PathBuf>| path.as_deref().map(not_a_flag);
        let flags = [
            ("--gen", path(&self.generator)),
            ("--spec", self.spec.clone().map(Into::into)),
            ("--reference", path(&self.reference)),
            ("--reference-where", self.reference_rules.clone().map(Into::into)),
            ("--checker", path(&self.checker)),
            ("--interactor", path(&self.interactor)),
            ("--validator", path(&self.validator)),
            ("--convention", name(self.convention)),
            ("--tolerance", self.tolerance.map(|error| format!("{error:e}").into())),
            ("--compare", name(self.compare)),
            ("--input-file", path(&self.file_io.input_file)),
            ("--output-file", path(&self.file_io.output_file)),
        ];
        let rules = self.rules.iter().map(|rules| ("--where", rules.into()));
        flags.into_iter().filter_map(|(flag, value)| Some((flag, value?))).chain(rules).collect()
    }
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    config::tolerance(text.parse().unwrap_or(f64::NAN))
}

fn file_name() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(config::file_name)
}
