//! Where the cases of an external problem come from: files, a generator, or a search.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::External;
use super::jury::furnished;
use super::official::{Convention, JudgeProgram, KATTIS_YES, excerpt};
use super::setup::Setup;
use crate::build::Program;
use crate::files;
use crate::files::Content;
use crate::files::decode;
use crate::generators::{Extent, Request};
use crate::model::{JudgeFailure, MIB, Size};
use crate::problem::TestCase;
use crate::run::Worker;

/// Stands for a size that the user did not limit.
pub const ANY_SIZE: Size = Size::new(usize::MAX, usize::MAX);
/// A larger file is given as it is.
const TIDIED_BYTES: u64 = 64 * MIB;
const SHOWN_BYTES: u64 = 400;
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "out", "ANS", "OUT"];

impl External {
    pub(super) fn load_loose(&self, path: &Path) -> Result<TestCase> {
        let is_answer = |answer: &PathBuf| answer != path && answer.is_file();
        let answer = ANSWER_EXTENSIONS.iter().map(|own| path.with_extension(own)).find(is_answer);
        ensure!(
            answer.is_some() || self.reference.is_some() || !self.jury.compares(),
            "{} has no .ans or .out file beside it: add one, or give --reference",
            path.display()
        );
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(TestCase {
            input: tidied(path)?,
            answer: answer.as_deref().map(tidied).transpose()?,
            path: Some(path.to_owned()),
            ..TestCase::new(name, "")
        })
    }

    /// Why a validator rejects `input`, if one does.
    pub(super) fn objection(
        &self,
        worker: &mut Worker,
        input: &Content,
        setup: &Setup,
    ) -> Result<Option<String>> {
        for validator in &self.validators {
            let JudgeProgram { post, program } = validator;
            let arguments =
                setup.validators.of(&post.path).chain(setup.program.iter().map(Into::into));
            let run =
                worker.batch(&furnished(program, setup), &arguments.collect::<Vec<_>>(), input)?;
            // A failed `assert` is a common way to say no.
            let has_aborted = run.result.has_aborted();
            let status = if has_aborted { None } else { Some(validator.status(&run.result)?) };
            if status == Some(KATTIS_YES)
                || (post.convention, status) == (Convention::Testlib, Some(0))
            {
                continue;
            }
            let said = excerpt(&[run.output.head(1 << 16)?, run.result.stderr.clone()].concat());
            let ending = run.result.fault().map(|(_, cause)| cause);
            let ending =
                ending.unwrap_or_else(|| "exited with status 0, where 42 means valid".to_owned());
            return Ok(Some(format!(
                "{}: {}",
                post.name,
                if said.is_empty() { ending } else { said }
            )));
        }
        Ok(None)
    }

    pub(super) fn generated(&self, worker: &mut Worker, request: &Request<'_>) -> Result<TestCase> {
        ensure!(
            request.family.is_none(),
            "--family is for built-in problems: this one's cases come from --gen"
        );
        ensure!(
            matches!(request.extent, Extent::UpTo(ANY_SIZE) | Extent::Growing(ANY_SIZE)),
            "--size and --max-size are for built-in problems: here the generator chooses the size"
        );
        let generator =
            self.generator.as_ref().context("fresh cases need a generator: give --gen FILE")?;
        let seed = case_seed(request.seed, request.index);
        let origin = format!("{} {seed}", generator.post.name);
        let run = worker.batch(
            &generator.program,
            &[seed.to_string().into()],
            &Content::Bytes(Vec::new()),
        )?;
        generator.check_success(&run.result).with_context(|| format!("`{origin}`"))?;
        if run.output.size()? == 0 {
            return Err(
                generator.failure(&format!("it printed nothing for {seed}"), &run.result.stderr)
            );
        }
        let mut case = TestCase::new(format!("from-{seed}"), run.output.bytes()?);
        let shown = || excerpt(&case.input.head(SHOWN_BYTES).unwrap_or_default());
        if let Some(objection) = self.objection(worker, &case.input, &self.usual)? {
            bail!(JudgeFailure(format!(
                "`{origin}` printed an invalid case: {objection}\nthe case starts\n{}",
                shown()
            )));
        }
        // An interactor that rules alone needs no answer.
        if !self.jury.checkers.is_empty() || self.jury.compares() {
            let answer = self.answer_by(worker, None, &case.input);
            case.answer = answer.with_context(|| format!("on the case that `{origin}` prints"))?;
        }
        Ok(case)
    }

    pub(super) fn admitted(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<TestCase>> {
        let mut case = TestCase::new("shrunk", input);
        let mut admit = || {
            if self.objection(worker, &case.input, &self.usual)?.is_some() {
                return Ok(false);
            }
            case.answer = self.answer_by(worker, self.hasty_reference.as_ref(), &case.input)?;
            // On a broken input a checker may reject every program, the reference too.
            let doubted = self.hasty_reference.as_ref().filter(|_| !self.jury.checkers.is_empty());
            match doubted.filter(|_| self.validators.is_empty()) {
                Some(reference) => Ok(self
                    .jury
                    .judge(worker, reference, &case, &self.usual)?
                    .verdict
                    .is_accepted()),
                None => anyhow::Ok(true),
            }
        };
        match admit() {
            Err(error) if error.is::<JudgeFailure>() => Ok(None),
            is_fit => Ok(is_fit?.then_some(case)),
        }
    }

    /// The reference's answer, if there is a reference. `stand_in` is it under other limits.
    pub(super) fn answer_by(
        &self,
        worker: &mut Worker,
        stand_in: Option<&Program>,
        input: &Content,
    ) -> Result<Option<Content>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        let program = stand_in.unwrap_or(&reference.program);
        Ok(self.jury.answer(worker, (reference, program), input, &self.usual)?.map(Content::Bytes))
    }
}

/// Fits a signed 32-bit int, and differs for any two of a run's first 2^31 cases.
fn case_seed(seed: u64, index: u64) -> u32 {
    const MASK: u32 = u32::MAX >> 1;
    let start = (seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    // Neighbouring seeds give many simple generators similar first numbers.
    let mixed = start.wrapping_add(index as u32).wrapping_mul(0x2c1b_3c6d) & MASK;
    (mixed ^ (mixed >> 15)).wrapping_mul(0x297a_2d39) & MASK
}

/// A text file as a judge would hold it: UTF-8, with no mark and plain newlines.
pub fn tidied(path: &Path) -> Result<Content> {
    let unreadable = || format!("cannot read {}", path.display());
    let metadata = path.metadata().with_context(unreadable)?;
    let on_disk = Content::File(std::path::absolute(path)?);
    if metadata.len() > TIDIED_BYTES {
        return Ok(on_disk);
    }
    let bytes = files::read(path, TIDIED_BYTES)?;
    let text = decode(&bytes).unwrap_or_else(|error| error.lossy);
    Ok(if !text.contains(['\0', '\u{fffd}']) && text.as_bytes() != bytes {
        Content::Bytes(text.into_bytes())
    } else if metadata.is_file() {
        on_disk
    } else {
        // A pipe can be read only once.
        Content::Bytes(bytes)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn case_seeds_are_distinct_and_fit_an_int() {
        let seeds: HashSet<u32> = (0..100_000).map(|index| case_seed(7, index)).collect();
        assert_eq!(seeds.len(), 100_000);
        assert!(seeds.iter().all(|&seed| i32::try_from(seed).is_ok()));
        assert!((0..100).all(|index| !seeds.contains(&case_seed(8, index))));
    }
}
