//! Commands, executables and scripts, which need no compiling.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{BASH, Build, Builder};
use crate::build::options::Options;
use crate::build::program::Program;
use crate::build::template::Values;
use crate::build::{command, encoding, folder, launch, toolchain};
use crate::model::Limits;

/// `callbluff solve` maps this whole binary, which alone can be as large as Bluff's memory limit.
const CALLBLUFF_MIB: u64 = 32;

impl Builder {
    /// Whether it is a file for a shell, or for an interpreter that only its `#!` line names.
    pub fn is_script(&self, path: &Path) -> bool {
        path.is_file()
            && match self.languages.of_extension(path) {
                // The language's row converts a file that a shell could not read.
                Some(language) => language.is(BASH) && encoding::byte_order_mark(path).is_none(),
                None => !command::shebang(path).is_empty(),
            }
    }

    /// Runs a script through its interpreter, so that it needs no execute permission.
    pub fn build_script(&self, path: &Path, options: &Options, limits: Limits) -> Result<Build> {
        command::shebang(path)
            .iter()
            .take(1)
            .try_for_each(|word| command::check_installed(path, word))?;
        let words = [folder::interpreter_of(path), vec![std::path::absolute(path)?.into()]];
        Ok(self.wrap_command(words.concat(), None, options, limits)?.into())
    }

    /// Runs `words` as they are, in `folder` or else in a scratch folder.
    pub fn wrap_command(
        &self,
        mut words: Vec<OsString>,
        folder: Option<OsString>,
        options: &Options,
        limits: Limits,
    ) -> Result<Program> {
        let first = words.first_mut().context("no command follows --")?;
        *first = command::find_executable(first)?.into();
        let words = self.start_directly(words, limits);
        command::check_interpreter(Path::new(&words[0]))?;
        let mut cold = launch::spec(words.clone(), self.languages.all(), options, limits);
        cold.folder = folder;

        let (mut languages, mut runs_callbluff) = (Vec::new(), false);
        for word in command::all_words(&words) {
            let name = word.to_string_lossy();
            runs_callbluff |= command::file_name(&name) == env!("CARGO_PKG_NAME");
            let Some(language) = self.languages.of_runtime(command::file_name(&name)) else {
                continue;
            };
            languages.push(Arc::clone(language));
            if let Some(sandbox) = &mut cold.sandbox
                && let Some(path) = toolchain::on_path(&word)
                && let Some(runtime) = self.toolchains.behind_shim(&path, language)
            {
                sandbox.readable.extend(toolchain::installation(&runtime));
                sandbox.path.extend(runtime.parent().map(Into::into));
            }
        }
        if let Some(sandbox) = &mut cold.sandbox {
            let named = command::direct_words(&words).into_iter().map(PathBuf::from);
            let files = named.filter(|path| path.is_file()).flat_map(std::path::absolute);
            sandbox.readable.extend(files.map(Into::into));
        }
        let mut program = Program::new(cold, languages, options, limits);
        program.possible_languages = self.languages.all().to_vec();
        program.extra_mib += if runs_callbluff { CALLBLUFF_MIB } else { 0 };
        Ok(program)
    }

    /// Names a known runtime by its real path, past any `#!` line and shim, and gives it its flags.
    fn start_directly(&self, words: Vec<OsString>, limits: Limits) -> Vec<OsString> {
        let executable = Path::new(&words[0]);
        if command::is_bare_script(executable) {
            return [folder::interpreter_of(executable), words].concat();
        }
        let interpreter = command::shebang(executable).into_iter().map(OsString::from);
        let interpreted: Vec<OsString> = interpreter.chain(words.iter().cloned()).collect();
        let with_runtime = |words: &[OsString]| {
            let language = self.languages.of_runtime(command::file_name(words[0].to_str()?))?;
            let runtime = self.toolchains.behind_shim(&toolchain::on_path(&words[0])?, language)?;
            let values = launch::with_memory(Values::default(), limits);
            Some([&[runtime.into()], &*values.fill(&language.runtime_flags), &words[1..]].concat())
        };
        with_runtime(&words).or_else(|| with_runtime(&interpreted)).unwrap_or(words)
    }
}
