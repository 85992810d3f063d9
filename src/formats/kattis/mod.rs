//! Reading a Kattis/ICPC problem package, from a folder or a zip.

mod data;
pub mod export;
mod glob;
mod manifest;
mod programs;
mod submissions;
mod yaml;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use self::data::Data;
use self::manifest::{Format, Manifest};
use self::submissions::Example;
use crate::build::Builder;
use crate::build::folder;
use crate::files;
use crate::files::Content;
use crate::model::text::one_line;
use crate::model::{JudgeFailure, Verdict};
use crate::problem::compare::Comparison;
use crate::problem::{
    Diagnostic, Group, JurySolution, Problem, ProgramEvaluator, Reference, Rule, TestCase,
    TestData, Timing, Topic,
};
use crate::run::Pool;

/// Folders that would change a verdict or a score, and what they hold.
const UNIMPLEMENTED: [(&str, &str); 2] =
    [("static_validator", "static validators"), ("graders", "graders")];
const VALIDATION_DATA: [&str; 3] =
    ["data/invalid_input", "data/invalid_output", "data/valid_output"];

pub struct Package {
    pub name: String,
    pub manifest: Manifest,
    /// Canonical.
    root: PathBuf,
    builder: Arc<Builder>,
    data: Data,
    examples: Vec<Example>,
    example_warnings: Vec<String>,
    input_validators: Vec<PathBuf>,
    output_validators: Vec<PathBuf>,
    /// Holds an unpacked zip, and the copies of programs.
    workspace: TempDir,
}

pub fn load(path: &Path, builder: &Arc<Builder>) -> Result<Problem> {
    let package = Arc::new(Package::open(path, builder)?);
    let Manifest { limits, has_time_limit, headroom, slow_margin, resolution, .. } =
        package.manifest;
    let mut checkers = package.output_validator_programs();
    let interactor = checkers.pop_if(|_| package.manifest.is_interactive);
    let (max_passes, is_scored) = (package.manifest.most_passes, package.manifest.is_scoring);
    let evaluator =
        ProgramEvaluator { checkers, interactor, max_passes, is_scored, ..Default::default() };
    Ok(Problem {
        timing: Timing { is_stated: has_time_limit, headroom, slow_margin, resolution },
        default_options: Arc::new(package.data.usual.clone()),
        solutions: package.solutions(),
        reference: Reference::first_that_builds(package.reference_programs()),
        validator_programs: package.input_validator_programs(),
        submission_builder: Some(Arc::clone(&package) as _),
        diagnostics: package.diagnostics(),
        ..Problem::new(&package.name, limits, Arc::clone(&package), evaluator)
    })
}

impl TestData for Arc<Package> {
    fn groups(&self, _: &mut Pool) -> Result<Group> {
        let package = &self.name;
        ensure!(
            !self.data.cases.is_empty(),
            "{package}: there is no .in file in data/sample or data/secret"
        );
        for TestCase { name, input, answer, .. } in self.data.cases.iter().map(Arc::as_ref) {
            ensure!(
                input.path().is_some_and(Path::is_file),
                "{package}: cannot read data/{name}.in"
            );
            ensure!(
                answer.is_some() || self.manifest.is_interactive,
                "{package}: data/{name}.ans is missing"
            );
        }
        Ok(self.data.root.clone())
    }

    fn case_at(&self, path: &Path) -> Result<Option<TestCase>> {
        // A case that is a link to another has its own name and arguments.
        let real = || {
            Some(
                std::path::absolute(path)
                    .ok()?
                    .parent()?
                    .canonicalize()
                    .ok()?
                    .join(path.file_name()?),
            )
        };
        let index = real().and_then(|real| self.data.by_input.get(&real));
        Ok(index.map(|&index| TestCase::clone(&self.data.cases[index])))
    }
}

impl Package {
    fn open(path: &Path, builder: &Arc<Builder>) -> Result<Self> {
        let path = match path.parent().filter(|_| path.ends_with(manifest::FILE)) {
            Some(folder) if folder.as_os_str().is_empty() => Path::new("."),
            folder => folder.unwrap_or(path),
        };
        Self::read(path, builder).with_context(|| format!("the package {}", path.display()))
    }

    fn read(path: &Path, builder: &Arc<Builder>) -> Result<Self> {
        let workspace = tempfile::Builder::new().prefix("callbluff-").tempdir();
        let workspace = workspace.context(JudgeFailure::new("cannot make a temporary folder"))?;
        let real = path.canonicalize()?;
        let (root, name) = match real.is_dir() {
            true => (real.clone(), real.file_name()),
            false => (
                unpack(&real, &workspace.path().join("package"))?.canonicalize()?,
                path.file_stem(),
            ),
        };
        let name = one_line(name.unwrap_or_default().as_encoded_bytes());
        let name =
            Some(name.trim_start_matches('.')).filter(|name| !name.is_empty()).unwrap_or("package");
        let manifest = Manifest::read(&root)?;
        let data = Data::read(&root, real.is_dir().then_some(path), &manifest)?;
        let (examples, example_warnings) = submissions::read(&root, &manifest, &data)?;
        let mut input_validators = paths(&root.join("input_validators"))?;
        input_validators.extend(paths(&root.join("input_format_validators"))?);
        let output_validators = match manifest.is_custom {
            Some(false) => Vec::new(),
            _ => output_validators(&root)?,
        };
        let package = Self {
            name: name.to_owned(),
            manifest,
            root,
            builder: Arc::clone(builder),
            data,
            examples,
            example_warnings,
            input_validators,
            output_validators,
            workspace,
        };
        package.check_output_validation().map(|()| package)
    }

    fn check_output_validation(&self) -> Result<()> {
        let (manifest, validators) = (&self.manifest, &self.output_validators);
        ensure!(
            manifest.is_custom != Some(true) || !validators.is_empty(),
            "problem.yaml asks for an output validator, and there is none"
        );
        let needs_one = manifest.is_interactive || manifest.most_passes.is_some();
        ensure!(
            !needs_one || validators.len() == 1,
            "this type of problem can have only one output validator"
        );
        for case in &self.data.cases {
            let (name, checkers) = (&case.name, &case.options.checkers);
            let is_chosen = checkers.named.is_empty()
                || validators.iter().any(|own| checkers.named_for(own).is_some());
            ensure!(is_chosen, "{name}: its group names an output validator that is not there");
            if validators.is_empty() {
                Comparison::with_flags(&checkers.shared).with_context(|| name.clone())?;
            }
            if validators.is_empty() && manifest.format == Format::Current {
                Comparison::check_single_tolerances(&checkers.shared)
                    .with_context(|| name.clone())?;
            }
        }
        Ok(())
    }

    fn diagnostics(&self) -> Vec<Diagnostic> {
        let has =
            |folder: &str| entries(&self.root.join(folder)).is_ok_and(|found| !found.is_empty());
        let mut warnings = [&self.manifest.warnings[..], &self.data.warnings].concat();
        let is_unused = self.output_validators.is_empty()
            && (has("output_validators") || has("output_validator"));
        let lacks = [
            (!has("statement") && !has("problem_statement"), "there is no statement"),
            (!has("data/sample"), "there is no sample"),
            (self.input_validators.is_empty(), "there is no input validator"),
            (
                is_unused,
                "the output validator is not used, since problem.yaml lacks `validation: custom`",
            ),
            (
                self.manifest.is_scoring,
                "scores are not implemented: each case gets a verdict, and AC means that all passed",
            ),
        ];
        warnings.extend(
            lacks.into_iter().filter(|&(applies, _)| applies).map(|(_, text)| text.to_owned()),
        );
        for (folder, what) in UNIMPLEMENTED.into_iter().filter(|(folder, _)| has(folder)) {
            warnings.push(format!("{folder}/ is not run: {what} are not implemented"));
        }
        warnings.extend(self.untidy_file().map(|name| {
            format!("data/{name} has Windows line ends or a byte-order mark, and is used as it is")
        }));
        let unchecked = VALIDATION_DATA.into_iter().filter(|folder| has(folder));
        let of_solutions = self
            .example_warnings
            .iter()
            .cloned()
            .chain(unchecked.map(|folder| format!("{folder}/ is not checked")));
        let grammars = self
            .input_validators
            .iter()
            .filter(|path| is_grammar(path))
            .filter_map(|path| path.file_name());
        let skipped = grammars.map(|name| {
            format!("skipped {}: Checktestdata and VIVA are not implemented", name.display())
        });
        let about =
            |topic| move |text| Diagnostic { topic, message: format!("{}: {text}", self.name) };
        let general = warnings.into_iter().map(about(Topic::General));
        general
            .chain(of_solutions.map(about(Topic::Solutions)))
            .chain(skipped.map(about(Topic::Validators)))
            .collect()
    }

    /// The first of the case files that starts as the format forbids.
    fn untidy_file(&self) -> Option<String> {
        let mut files = self.data.cases.iter().flat_map(|case| {
            [(case, "in", Some(&case.input)), (case, "ans", case.answer.as_ref())]
        });
        let (case, kind, _) = files.find(|(_, _, file)| {
            let start = file.and_then(|file: &Content| file.head(1024).ok()).unwrap_or_default();
            matches!(start[..], [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..])
                || start.windows(2).any(|own| own == b"\r\n")
        })?;
        Some(format!("{}.{kind}", case.name))
    }

    /// The accepted submissions by name: the model solution first, then those that run fast.
    pub fn reference_candidates(&self) -> Vec<(String, &Path)> {
        let mut accepted: Vec<&Example> =
            self.examples.iter().filter(|own| own.folder() == "accepted").collect();
        let is_native =
            |example: &Example| [".c", ".cc", ".cpp"].iter().any(|end| example.name.ends_with(end));
        accepted.sort_by_key(|example| (!example.is_model, !is_native(example)));
        accepted
            .into_iter()
            .map(|own| (format!("submissions/{}", own.name), own.path.as_path()))
            .collect()
    }

    fn solutions(&self) -> Vec<JurySolution> {
        let solution = |example: &Example| {
            let mut example = example.clone();
            // With the default validator, only a failed case can cost points.
            if example.folder() == "partially_accepted" && self.output_validators.is_empty() {
                let required =
                    vec![Verdict::WrongAnswer, Verdict::TimeLimit, Verdict::RunTimeError];
                example.rules.push(Rule { required, ..Rule::default() });
            }
            let name = one_line(format!("submissions/{}", example.name).as_bytes());
            Some(JurySolution {
                name,
                embedded: None,
                expected: example.expected()?,
                path: example.path,
            })
        };
        self.examples.iter().filter_map(solution).collect()
    }
}

/// What `folder` holds by name, sorted, less what the format says to ignore.
fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut entries = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with(['.', '-']) && !name.ends_with('~') && name != "__pycache__" {
            entries.push((name, entry.path()));
        }
    }
    entries.sort();
    Ok(entries)
}

/// Returns the folder that holds `problem.yaml`.
fn unpack(zip: &Path, target: &Path) -> Result<PathBuf> {
    files::archive::unpack(zip, target, crate::sys::signals::check_interrupt)?;
    let is_root = |folder: &PathBuf| folder.join(manifest::FILE).is_file();
    if is_root(&target.to_owned()) {
        return Ok(target.to_owned());
    }
    let mut roots: Vec<PathBuf> =
        entries(target)?.into_iter().map(|(_, path)| path).filter(is_root).collect();
    ensure!(roots.len() <= 1, "it holds {} packages: unpack it and name one", roots.len());
    roots.pop().context("it has no problem.yaml")
}

/// The programs in `folder`. Headers and notes that lie beside them are none.
fn paths(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_aside = |name: &str| {
        name.starts_with("README")
            || [".h", ".hpp", ".md", ".txt"].iter().any(|end| name.ends_with(end))
    };
    Ok(entries(folder)?
        .into_iter()
        .filter(|(name, _)| !is_aside(name))
        .map(|(_, path)| path)
        .collect())
}

fn output_validators(root: &Path) -> Result<Vec<PathBuf>> {
    let single = root.join("output_validator");
    Ok(match &paths(&single)?[..] {
        [] => paths(&root.join("output_validators"))?,
        // The draft format lets the program lie one folder further down.
        [only] if !folder::has_scripts(&single) => vec![only.clone()],
        _ => vec![single],
    })
}

/// Whether an input validator is written in a language of its own.
fn is_grammar(validator: &Path) -> bool {
    validator.extension().is_some_and(|extension| extension == "ctd" || extension == "viva")
}
