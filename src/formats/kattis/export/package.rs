//! The files of an exported problem.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::folder::{self, Files};
use super::format::REJECTED;
use super::{ExportAssets, Format, zip};
use crate::builtin::BuiltIn;
use crate::model::{Dialogue, Speaker, Transcript};
use crate::problem::{Expected, Problem};
use crate::run::Pool;

pub struct ExportedPackage {
    format: Format,
    assets: &'static ExportAssets,
    files: Files,
    pub cases: u64,
    pub submissions: u64,
    /// The solutions that no folder of the format would hold, each with the reason.
    pub left_out: Vec<(String, &'static str)>,
}

impl ExportedPackage {
    pub fn new(built_in: &'static BuiltIn, format: Format) -> Result<Self> {
        let (problem, assets) = (built_in.load(&Default::default()), built_in.assets);
        let (files, left_out) = Default::default();
        let mut package = Self { format, assets, files, cases: 0, submissions: 0, left_out };
        package.add(folder::METADATA, format.metadata(assets, problem.limits));
        if format == Format::Legacy {
            // The format has no key for it, and without this file DOMjudge allows 10 s.
            package.add(".timelimit", format!("{}\n", problem.limits.cpu.as_secs_f64()));
        }
        package.add(format.statement(), assets.for_variant(assets.statement));
        package.add("input_validators/validator/validator.cpp", assets.input_validator);
        if let Some(game) = &assets.interactive {
            package.add(format.interactor(), assets.for_variant(game.interactor));
        }
        package.add_data(&problem)?;
        package.add_submissions(&problem)?;
        Ok(package)
    }

    /// Writes a zip or a folder. It must be new, an empty folder, or this very package already.
    pub fn write(&self, path: &Path) -> Result<()> {
        let publish = if zip::is_zip(path) { zip::publish } else { folder::publish };
        publish(&self.files, path)
    }

    fn add(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.files.insert(path.as_ref().to_owned(), contents.into());
    }

    fn add_data(&mut self, problem: &Problem) -> Result<()> {
        let suite = problem.tests.groups(&mut Pool::new(1))?.cases();
        let mut seen = HashSet::new();
        let mut secrets = 0;
        for case in &suite {
            let input = case.input.bytes()?;
            let answer = case.answer.as_ref().context("a case has no answer")?.bytes()?;
            // Tools complain about two cases with the same input.
            if !seen.insert(input.clone()) {
                continue;
            }
            let is_sample = case.name.starts_with("sample");
            secrets += usize::from(!is_sample);
            let stem = match is_sample {
                true => format!("data/sample/{}", case.name),
                // Judges go by name, and the suite's order puts small cases first.
                false => format!("data/secret/{secrets:03}-{}", case.name),
            };
            if is_sample && let Some(game) = &self.assets.interactive {
                self.add_interaction(
                    &stem,
                    &sample_game(problem, game.sample_moves, &input, &answer)?,
                );
            }
            self.add(format!("{stem}.in"), input);
            self.add(format!("{stem}.ans"), answer);
            self.cases += 1;
        }
        Ok(())
    }

    fn add_interaction(&mut self, stem: &str, transcript: &Transcript) {
        self.add(format!("{stem}.interaction"), transcript.as_bytes());
        if self.format == Format::V2025_09 {
            for (extension, speaker) in [("in", Speaker::Judge), ("ans", Speaker::Program)] {
                let lines = transcript.lines().filter(|&(who, _)| who == speaker);
                let text: Vec<u8> = lines.flat_map(|(_, line)| [line, b"\n"].concat()).collect();
                self.add(format!("{stem}.{extension}.download"), text);
            }
        }
    }

    fn add_submissions(&mut self, problem: &Problem) -> Result<()> {
        let mut requirements = String::new();
        for solution in &problem.solutions {
            let name = solution.path.file_name().unwrap_or_default().to_string_lossy();
            let Expected::Verdict(verdict) = solution.expected else { continue };
            let is_also_wrong = self.assets.also_wrong.contains(&&*name);
            match self.format.folder(verdict, is_also_wrong) {
                Ok(folder) => {
                    self.add(
                        format!("submissions/{folder}/{name}"),
                        solution.embedded.unwrap_or_default(),
                    );
                    self.submissions += 1;
                    if folder == REJECTED {
                        requirements += &format!(
                            "{folder}/{name}:\n  permitted: [AC, WA, {verdict}]\n  required: [{verdict}]\n"
                        );
                    }
                }
                Err(reason) => self.left_out.push((name.into_owned(), reason)),
            }
        }
        if !requirements.is_empty() {
            self.add("submissions/submissions.yaml", requirements);
        }
        Ok(())
    }
}

/// The replies come from the built-in interactor, so the sample cannot disagree with it.
fn sample_game(problem: &Problem, moves: &str, input: &[u8], answer: &[u8]) -> Result<Transcript> {
    let interactor = problem.visualizer.as_ref().and_then(|it| it.interactor(input, None));
    let mut dialogue = Dialogue::new(interactor.context("the sample cannot be played")?);
    dialogue.receive(&[moves.as_bytes(), answer].concat());
    dialogue.ruling().map_err(|mistake| anyhow!("the sample: {}", mistake.message))?;
    Ok(dialogue.transcript().clone())
}
