//! The forms that a problem comes in. Each has a loader that returns a `Problem`.

pub mod companion;
pub mod config;
pub mod folder;
pub mod input_spec;
pub mod kattis;
pub mod loose;
mod polygon;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use self::loose::LooseFiles;
use crate::build::{self, Builder};
use crate::builtin::{self, BUILT_IN};
use crate::model::Listener;
use crate::model::text::unknown_name;
use crate::problem::Problem;

/// What the user may change about a problem.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub cpu: Option<Duration>,
    pub memory_mib: Option<u64>,
    pub builtin: builtin::Options,
    pub loose: LooseFiles,
    pub build: build::Options,
}

/// Loads a built-in problem, `custom`, or the package at a path, in that order. Nothing is built.
pub fn load(
    name: &Path,
    options: &LoadOptions,
    builder: &Arc<Builder>,
    listener: &'static dyn Listener,
) -> Result<Problem> {
    let text = name.to_string_lossy();
    let mut problem = if let Ok(entry) = builtin::named(&text) {
        ensure!(
            options.loose == LooseFiles::default(),
            "{text} brings its own judge: --gen, --reference, --checker, --interactor, \
             --validator, --spec and the like are for `custom` and for packages"
        );
        entry.load(&options.builtin)
    } else if text == loose::NAME {
        refuse_builtin_options(&options.builtin)?;
        loose::load(options, builder)?
    } else if name.exists() {
        refuse_builtin_options(&options.builtin)?;
        let package = match polygon::is_package(name) {
            true => polygon::load(name, builder, listener)?,
            false => kattis::load(name, builder)?,
        };
        loose::add_to_package(package, options, builder)?
    } else if text.contains(['/', '.']) {
        bail!("the package {text}: no such file or folder")
    } else {
        let names: Vec<&str> =
            BUILT_IN.iter().map(|entry| entry.name).chain([loose::NAME]).collect();
        bail!(unknown_name("problem", &text, &names))
    };
    if let Some(max) = options.builtin.max_steps.filter(|_| builtin::named(&text).is_err()) {
        problem.evaluator.cap_exchanges(max)?;
    }
    if let Some(cpu) = options.cpu {
        (problem.limits, problem.timing.is_stated) = (problem.limits.with_cpu(cpu), true);
    }
    problem.limits.memory_mib = options.memory_mib.unwrap_or(problem.limits.memory_mib);
    Ok(problem)
}

fn refuse_builtin_options(options: &builtin::Options) -> Result<()> {
    ensure!(!options.disputed, "--disputed is for built-in problems");
    ensure!(
        options.family.is_none(),
        "--family is for built-in problems: this one's cases come from --gen"
    );
    ensure!(
        options.size.or(options.max_size).is_none(),
        "--size and --max-size are for built-in problems: here the generator chooses the size"
    );
    Ok(())
}
