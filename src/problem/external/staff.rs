//! Putting an external problem together, from a package, loose files or both.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::External;
use super::jury::Jury;
use super::official::{Convention, JudgeProgram, JudgeProgramSpec};
use crate::build::{Build, Builder, MissingTool, Options};
use crate::formats::kattis::{self as package, Package};
use crate::model::text::one_line;
use crate::model::{Limits, MIB};
use crate::problem::text::TextReducer;
use crate::problem::{Diagnostic, Problem, Purpose, Settings};
use crate::run::Pool;

const LOOSE_CONTESTANT: Limits = Limits {
    cpu: Duration::from_secs(2),
    wall: Duration::from_secs(6),
    memory_mib: 1024,
    output_bytes: 64 * MIB,
};
const LOOSE_OFFICIAL: Limits = Limits {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(12),
    memory_mib: 2048,
    output_bytes: 256 * MIB,
};
const HASTY_CPU: Duration = Duration::from_secs(1);

/// The programs that the user named on the command line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LooseFiles {
    pub generator: Option<PathBuf>,
    pub reference: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub convention: Option<Convention>,
}

/// Builds those of the judge's programs that the purpose needs, and settles the time limit.
pub fn open(
    package: Option<Package>,
    settings: &Settings,
    builder: &Builder,
    pool: &mut Pool,
) -> Result<Box<dyn Problem>> {
    ensure!(!settings.disputed, "--disputed is for built-in problems");
    ensure!(settings.max_steps.is_none(), "--max-steps is for built-in problems");
    let purpose = settings.purpose;
    let mut remarks = package.as_ref().map(|own| own.warnings(purpose)).unwrap_or_default();
    let posts = posts(package.as_ref(), settings)?;
    let mut officials = Vec::new();
    for (post, official) in
        posts.iter().zip(pool.map(posts.iter(), |_, post| Ok(post.fill(builder)))?)
    {
        match official {
            Err(error) if post.role == package::INPUT_VALIDATOR && error.is::<MissingTool>() => {
                remarks.push(Diagnostic::Warning(format!("skipped {error:#}")));
            }
            official => officials.push(official?),
        }
    }
    let mut take = |roles: &[&str]| -> Vec<JudgeProgram> {
        officials.extract_if(.., |official| roles.contains(&official.post.role)).collect()
    };
    let mut jury = Jury::default();
    jury.checkers = take(&["checker", package::OUTPUT_VALIDATOR]);
    jury.interactor = take(&["interactor"]).pop();
    jury.most_passes = package.as_ref().and_then(|package| package.manifest.most_passes);
    jury.refuses_scores = purpose == Purpose::Search;
    let validators = take(&["validator", package::INPUT_VALIDATOR]);
    let mut problem = External {
        limits: settings
            .limits(package.as_ref().map_or(LOOSE_CONTESTANT, |own| own.manifest.limits)),
        usual: package.as_ref().map(Package::usual_setup).unwrap_or_default(),
        generator: take(&["generator"]).pop(),
        reference: take(&["reference"]).pop(),
        hasty_reference: None,
        reducer: TextReducer::new(!validators.is_empty()),
        package,
        jury,
        validators,
        remarks,
    };
    problem.find_reference(builder, purpose)?;
    problem.settle_time_limit(settings, builder, pool)?;
    Ok(Box::new(problem))
}

fn posts(package: Option<&Package>, settings: &Settings) -> Result<Vec<JudgeProgramSpec>> {
    let (loose, purpose) = (&settings.loose, settings.purpose);
    let post = |role, path: &Option<PathBuf>| {
        path.as_ref().map(|path| loose_post(role, path, settings)).transpose()
    };
    let (checker, interactor) =
        (post("checker", &loose.checker)?, post("interactor", &loose.interactor)?);
    if let (Some(_), Some(JudgeProgramSpec { convention: Convention::Kattis, name, .. })) =
        (&checker, &interactor)
    {
        bail!(
            "{name} follows Kattis's convention, so it rules alone and leaves --checker nothing to read"
        );
    }
    let mut jury: Vec<JudgeProgramSpec> = checker.into_iter().chain(interactor).collect();
    let mut validators = Vec::from_iter(post("validator", &loose.validator)?);
    if let Some(package) = package {
        ensure!(
            jury.is_empty(),
            "a package brings its own judge: --checker and --interactor are for `custom`"
        );
        jury = package.output_validators()?;
        validators.extend(package.input_validators()?);
    }
    let (generator, reference) =
        (post("generator", &loose.generator)?, post("reference", &loose.reference)?);
    Ok(match purpose {
        Purpose::Validate => validators,
        Purpose::Judge | Purpose::Verify => jury.into_iter().chain(reference).collect(),
        Purpose::Search | Purpose::Generate => {
            jury.into_iter().chain(validators).chain(generator).chain(reference).collect()
        }
    })
}

fn loose_post(role: &'static str, path: &Path, settings: &Settings) -> Result<JudgeProgramSpec> {
    let name = one_line(path.as_os_str().as_encoded_bytes());
    ensure!(path.exists(), "the {role} {name}: no such file");
    let convention = settings.loose.convention.map_or_else(|| Convention::of_source(path), Ok)?;
    // A reference must not be held to less than the program that it is compared with.
    let cpu = LOOSE_OFFICIAL.cpu.max(settings.cpu.unwrap_or_default());
    let wall = cpu + (LOOSE_OFFICIAL.wall - LOOSE_OFFICIAL.cpu);
    let memory_mib = LOOSE_OFFICIAL.memory_mib.max(settings.memory_mib.unwrap_or_default());
    let limits = Limits { cpu, wall, memory_mib, ..LOOSE_OFFICIAL };
    Ok(JudgeProgramSpec { role, name, path: path.to_owned(), convention, limits })
}

impl External {
    fn find_reference(&mut self, builder: &Builder, purpose: Purpose) -> Result<()> {
        if !matches!(purpose, Purpose::Search | Purpose::Generate) {
            return Ok(());
        }
        if let (None, Some(package)) = (&self.reference, &self.package) {
            let limits = LOOSE_OFFICIAL;
            self.reference = package.reference_candidates().into_iter().find_map(|(name, path)| {
                let Ok(Build::Ready(program)) =
                    package.build(builder, path, &Options::default(), limits)
                else {
                    return None;
                };
                let (role, convention) = ("reference", Convention::Kattis);
                Some(JudgeProgram {
                    post: JudgeProgramSpec {
                        role,
                        name,
                        path: path.to_owned(),
                        convention,
                        limits,
                    },
                    program: *program,
                })
            });
        }
        self.hasty_reference = self.reference.as_ref().map(|own| own.program.with_cpu(HASTY_CPU));
        let lacks_answers = self.reference.is_none() && self.jury.compares();
        ensure!(
            !(lacks_answers && self.generator.is_some() && purpose == Purpose::Search),
            "nothing could tell a right output from a wrong one: give --reference, --checker or --interactor"
        );
        Ok(())
    }

    fn settle_time_limit(
        &mut self,
        settings: &Settings,
        builder: &Builder,
        pool: &mut Pool,
    ) -> Result<()> {
        self.jury.outlast(self.limits);
        let is_needed = !matches!(settings.purpose, Purpose::Validate | Purpose::Generate);
        let open = |package: &&Package| {
            is_needed && settings.cpu.is_none() && !package.manifest.has_time_limit
        };
        if let Some(package) = self.package.as_ref().filter(open) {
            let (cpu, remarks) = package.derive_time_limit(self, builder, pool)?;
            self.limits = self.limits.with_cpu(cpu);
            self.remarks.extend(remarks);
            self.jury.outlast(self.limits);
        }
        Ok(())
    }
}
