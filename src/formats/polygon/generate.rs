//! Making the tests and answers that a package lacks, in the cache and never in the package.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::groups::blank_case;
use super::manifest::{Source, Test};
use super::programs::Package;
use crate::build::cache::{Entry, Key};
use crate::files::{self, Content};
use crate::model::{JudgeFailure, Listener};
use crate::problem::{Evaluator, JudgeProgram, ProgramEvaluator, Role, TestCase};
use crate::run::{FileIo, Pool, Worker};

pub struct Maker {
    pub package: Arc<Package>,
    pub evaluator: ProgramEvaluator,
    pub main: Option<Arc<JudgeProgram>>,
    pub listener: &'static dyn Listener,
}

impl Maker {
    /// Every test with its input and answer, and the cache entry that holds what was made.
    pub fn cases(&self, pool: &mut Pool) -> Result<(Vec<TestCase>, Option<Entry>)> {
        let Package { root, manifest, builder, .. } = &*self.package;
        let is_whole =
            |test: &Test| root.join(&test.input).is_file() && root.join(&test.answer).is_file();
        let mut entry = None;
        if !manifest.tests.iter().all(is_whole) {
            let key = self.key()?;
            entry = Some(match builder.cache.find(&key) {
                Some(found) => found,
                None => {
                    let draft = builder.cache.draft(true)?;
                    self.fill(pool, &draft.folder)?;
                    builder.cache.keep(draft, &key)
                }
            });
        }
        let made = entry.as_ref().map_or(root, |entry| &entry.folder);
        let cases = pool.map(manifest.tests.iter(), |_, test| {
            let (input, answer) = (self.read(&test.input, made)?, self.read(&test.answer, made)?);
            Ok(TestCase { input, answer: Some(answer), ..blank_case(&self.package.manifest, test) })
        })?;
        Ok((cases, entry))
    }

    /// Packages made on Windows have its line ends.
    fn read(&self, file: &Path, made: &Path) -> Result<Content> {
        let path = Some(self.package.root.join(file)).filter(|path| path.is_file());
        let saved = Content::File(path.unwrap_or_else(|| made.join(file)));
        let normalized = files::normalize(&saved).with_context(|| file.display().to_string())?;
        Ok(normalized.unwrap_or(saved).on_disk()?)
    }

    /// Of everything that a generator or the main solution could depend on.
    fn key(&self) -> Result<String> {
        let Package { root, manifest, .. } = &*self.package;
        let sources = manifest
            .executables
            .iter()
            .chain(&manifest.interactor)
            .map(|source| root.join(&source.path));
        let resources = manifest.resources.iter().map(|resource| root.join(&resource.path));
        let tests = manifest
            .tests
            .iter()
            .flat_map(|test| [root.join(&test.input), root.join(&test.answer)]);
        let mut key = Key::default();
        key.add(manifest.text.as_bytes());
        for path in sources
            .chain(resources)
            .chain(tests)
            .chain(self.main.iter().map(|main| main.spec.path.clone()))
        {
            let scanned = Content::File(path).scan(|piece| {
                key.add(piece);
                Ok(())
            });
            key.add_debug(scanned.is_ok());
        }
        Ok(key.finish())
    }

    fn fill(&self, pool: &mut Pool, folder: &Path) -> Result<()> {
        let Package { root, manifest, .. } = &*self.package;
        let lacks = |file: &PathBuf| !root.join(file).is_file();
        let mut generators = BTreeMap::new();
        for test in manifest.tests.iter().filter(|test| lacks(&test.input)) {
            let name = test.command.first().with_context(|| {
                format!("{} is missing, and no command makes it", test.input.display())
            })?;
            let is_named = |source: &&Source| {
                source.path.file_stem() == Some(name.as_ref()) || source.path.ends_with(name)
            };
            let source = manifest.executables.iter().find(is_named);
            let source = source.with_context(|| {
                format!("test {}: the generator {name} is not among the executables", test.number)
            })?;
            generators
                .entry(name)
                .or_insert_with(|| self.package.judge_program(Role::Generator, source));
        }
        let main =
            self.main.as_ref().filter(|_| manifest.tests.iter().any(|test| lacks(&test.answer)));
        let progress = self.listener.waiting("compiling what makes the missing tests");
        let programs = generators.values().chain(main).chain(&self.evaluator.interactor);
        pool.map(programs, |_, program| program.program().map(drop))?;
        drop(progress);

        let make = |worker: &mut Worker, test: &Test| {
            if lacks(&test.input) {
                files::create_from(
                    &folder.join(&test.input),
                    &generate(worker, &generators[&test.command[0]], test)?,
                )?;
            }
            if lacks(&test.answer) {
                let main = main.context("it has no answer, and no solution is tagged main")?;
                let case = TestCase {
                    input: self.read(&test.input, folder)?,
                    ..blank_case(&self.package.manifest, test)
                };
                let answer = self.evaluator.make_answer(worker, main, main.program()?, &case)?;
                files::create_from(&folder.join(&test.answer), &answer.unwrap_or(Content::EMPTY))?;
            }
            anyhow::Ok(())
        };
        let total = manifest.tests.len() as u64;
        let progress = self.listener.counting("making the missing tests", Some(total));
        pool.map(manifest.tests.iter(), |worker, test| {
            make(worker, test).with_context(|| format!("test {}", test.number))?;
            progress.advance();
            Ok(())
        })
        .map(drop)
    }
}

fn generate(worker: &mut Worker, generator: &JudgeProgram, test: &Test) -> Result<Content> {
    let arguments: Vec<_> = test.command[1..].iter().map(Into::into).collect();
    // A generator that writes its tests to files may pad their numbers with zeros.
    let outputs = match &test.from_file {
        Some(name) => ["", "0", "00"].map(|zeros| Some(format!("{zeros}{name}").into())).to_vec(),
        None => vec![None],
    };
    for output in outputs {
        let run = worker.batch_with_files(
            generator.program()?,
            &arguments,
            &Content::EMPTY,
            &FileIo { output, ..FileIo::default() },
        )?;
        generator.check_success(&run.result)?;
        if run.output.size()? > 0 {
            return Ok(run.output);
        }
    }
    bail!(JudgeFailure(format!("`{}` made no test", test.command.join(" "))))
}
