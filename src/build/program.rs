//! A program that is ready to run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::cache::Entry;
use super::language::Language;
use super::options::Options;
use super::pattern::matches;
use super::warm::Warm;
use crate::model::Limits;
use crate::sys::LaunchSpec;
use crate::sys::warm::IN_PLACE_VARIABLE;

/// Lifts the limit under sanitizers, while still stopping a runaway.
const SANITIZER_MIB: u64 = 4096;

#[derive(Clone)]
pub struct Program {
    id: u64,
    pub limits: Limits,
    /// The languages that it is known to use.
    pub languages: Vec<Arc<Language>>,
    /// For a command or an executable, the runtimes that it may yet turn out to start.
    pub possible_languages: Vec<Arc<Language>>,
    /// Memory beyond the limit that no language's allowance covers, such as the sanitizers'.
    pub extra_mib: u64,
    /// Folders whose files are copied into its working folder before each run.
    pub working_files: Vec<PathBuf>,
    /// Whether stderr has an output limit too.
    pub counts_stderr: bool,
    pub(super) origin: Option<Arc<Origin>>,
    /// For a language whose row does not say how errors are reported, all the rows.
    pub(super) other_reporters: Vec<Arc<Language>>,
    cold: LaunchSpec,
    pub(super) warm: Option<LaunchSpec>,
    is_warm_disabled: Arc<AtomicBool>,
    /// Keeps the folders that it needs from being evicted.
    entries: Vec<Arc<Entry>>,
}

/// What a program was compiled from, and what the compiler made of it.
pub(super) struct Origin {
    pub language: Arc<Language>,
    pub sources: Vec<PathBuf>,
    pub options: Options,
    pub standard: Option<String>,
    pub warnings: Vec<String>,
}

impl Program {
    pub(super) fn new(
        cold: LaunchSpec,
        languages: Vec<Arc<Language>>,
        options: &Options,
        limits: Limits,
    ) -> Self {
        Self {
            id: fresh_id(),
            limits,
            languages,
            possible_languages: Vec::new(),
            extra_mib: if options.sanitize { SANITIZER_MIB } else { 0 },
            working_files: Vec::new(),
            counts_stderr: false,
            origin: None,
            other_reporters: Vec::new(),
            cold,
            warm: None,
            is_warm_disabled: Arc::default(),
            entries: Vec::new(),
        }
    }

    /// Differs between any two programs that are not started alike, their CPU limits aside.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn with_cpu(&self, cpu: Duration) -> Self {
        Self { limits: self.limits.with_cpu(cpu), ..self.clone() }
    }

    pub fn cold_spec(&self) -> LaunchSpec {
        // The kernel counts in whole ticks for this, and on a busy machine can run well ahead.
        LaunchSpec { cpu_seconds: Some(2 * self.limits.cpu.as_secs() + 3), ..self.cold.clone() }
    }

    pub fn warm_spec(&self) -> Option<&LaunchSpec> {
        self.warm.as_ref().filter(|_| !self.is_warm_disabled.load(Ordering::Relaxed))
    }

    /// For a program whose warm runs need not each have a peak memory of their own.
    pub fn allow_warm_runs_in_place(&mut self) {
        let is_python = self.languages.iter().any(|language| language.warm == Some(Warm::Python));
        if let Some(spec) = self.warm.as_mut().filter(|_| is_python) {
            spec.environment.push((IN_PLACE_VARIABLE.into(), Some("1".into())));
        }
    }

    /// From now on this program and all its clones start cold.
    pub fn disable_warm_start(&self) {
        self.is_warm_disabled.store(true, Ordering::Relaxed);
    }

    /// Whether `stderr` holds its runtime's report of an uncaught error. Many runtimes then exit
    /// with 1 or 2, which a checker also uses to reject an output.
    pub fn died_of_uncaught_error(&self, stderr: &[u8]) -> bool {
        let text = String::from_utf8_lossy(stderr);
        self.reporters().any(|language| matches(&language.uncaught_error, &text))
    }

    /// Whether `stderr` holds its runtime's report of a failed `assert`.
    pub fn failed_assertion(&self, stderr: &[u8]) -> bool {
        let text = String::from_utf8_lossy(stderr);
        self.reporters().any(|language| matches(&language.failed_assertion, &text))
    }

    /// Whether `stderr` says that one of its threads died, after which the exit status can be 0.
    pub fn lost_a_thread(&self, stderr: &[u8]) -> bool {
        let text = String::from_utf8_lossy(stderr);
        self.reporters().flat_map(|language| &language.thread_error).any(|mark| text.contains(mark))
    }

    fn reporters(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.languages.iter().chain(&self.possible_languages).chain(&self.other_reporters)
    }

    /// How it was built, such as `PyPy 3` or `C++ (-std=gnu++23)`. `None` for a command.
    pub fn toolchain(&self) -> Option<String> {
        let Origin { language, standard, .. } = self.origin.as_deref()?;
        let standard = standard.as_ref().map(|flag| format!(" ({flag})")).unwrap_or_default();
        Some(format!("{}{standard}", language.title))
    }

    /// The compiler's warnings that point to a likely bug, one line each and safe to print.
    pub fn warnings(&self) -> &[String] {
        self.origin.as_ref().map_or(&[], |origin| &origin.warnings)
    }

    /// Whether it is sandboxed, and yet could read the file at `path`.
    pub fn sandbox_exposes(&self, path: &Path) -> bool {
        let sandbox = self.cold.sandbox.as_ref();
        sandbox.is_some_and(|sandbox| path.canonicalize().is_ok_and(|path| sandbox.exposes(&path)))
    }

    pub(super) fn allow_reading(&mut self, folder: &Path) {
        let specs = [Some(&mut self.cold), self.warm.as_mut()].into_iter().flatten();
        for sandbox in specs.filter_map(|spec| spec.sandbox.as_mut()) {
            sandbox.readable.push(folder.into());
        }
    }

    pub(super) fn hold(&mut self, entry: Entry) {
        self.entries.push(Arc::new(entry));
    }
}

fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
