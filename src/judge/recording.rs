//! A saved case and its transcript, found from any one of their files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::build::{Build, Builder, Options, Submission};
use crate::builtin::{self, BUILT_IN};
use crate::files;
use crate::files::Content;
use crate::model::{JudgeFailure, Limits, MIB, Outcome, Transcript};
use crate::problem::Problem;
use crate::problem::TestCase;
use crate::problem::interaction;
use crate::run::Pool;

/// Four times what is saved of a game, which leaves room for UTF-16 and blanks.
const MAX_TRANSCRIPT_BYTES: u64 = 8 * MIB;
const INSPECTED_BYTES: u64 = 256;

pub struct Recording {
    /// `None` unless it is built in.
    pub problem: Option<Problem>,
    pub case: TestCase,
    pub transcript: Option<Transcript>,
    /// A file does not say how its program ended, so this is known only if the lines decide it.
    pub outcome: Option<Outcome>,
    pub explanation: String,
}

struct Files {
    input: Option<PathBuf>,
    transcript: Option<PathBuf>,
}

impl Recording {
    pub fn open(problem: Option<&str>, path: &Path) -> Result<Self> {
        let files = Files::around(path)?;
        let folder = std::path::absolute(path)?;
        let folder = folder.parent().and_then(Path::file_name).and_then(|name| name.to_str());
        let is_built_in = |name: &&str| builtin::named(name).is_ok();
        match problem.or(folder.filter(is_built_in)) {
            Some(name) if !is_built_in(&name) && (name == "custom" || Path::new(name).exists()) => {
                files.without_rules()
            }
            Some(name) => files.as_problem(builtin::named(name)?.name)?.with_game(),
            None => files.as_likeliest()?.with_game(),
        }
    }

    /// A game that nobody has played is played by the bundled solver.
    fn with_game(mut self) -> Result<Self> {
        let Some(problem) = &self.problem else { return Ok(self) };
        let input = self.case.input.bytes()?;
        let is_interactive =
            problem.visualizer.as_ref().is_some_and(|it| it.interactor(&input, None).is_some());
        if self.transcript.is_some() || !is_interactive {
            return Ok(self);
        }
        let solver =
            vec![std::env::current_exe()?.into(), "solve".into(), problem.name.clone().into()];
        let solver = Submission::Command(solver);
        // It is not being judged, and our own executable can take more than the problem allows.
        let limits = Limits { memory_mib: 1024, ..problem.limits };
        let Build::Ready(solver) = Builder::new()?.build(&solver, &Options::default(), limits)?
        else {
            bail!(JudgeFailure::new("cannot start the bundled solver"));
        };
        let outcome = Pool::new(1).run(|worker| problem.judge(worker, &solver, &self.case))?;
        self.transcript = outcome.transcript;
        let name = &mut self.case.name;
        self.case.notes.push(format!(
            "there is no {name}.interaction, so this is the bundled solver's game; \
             for your own, give this case to `callbluff judge` with --trace or --html"
        ));
        *name += ", played by the bundled solver";
        Ok(self)
    }
}

impl Files {
    fn around(path: &Path) -> Result<Self> {
        let beside = |kind| Some(path.with_extension(kind)).filter(|it| it.is_file() && it != path);
        let name = path.display();
        ensure!(!path.is_dir(), "{name} is a folder: name one of the saved cases in it");
        let is_stem = !path.exists() && path.extension().is_none() && beside("in").is_some();
        let kind = path.extension().and_then(|kind| kind.to_str());
        if is_stem || (kind == Some("ans") && path.exists()) {
            let input =
                beside("in").with_context(|| format!("{name} has no .in file beside it"))?;
            return Ok(Self { input: Some(input), transcript: beside("interaction") });
        }
        // Looking at the start would consume a pipe.
        let metadata = path.metadata().with_context(|| format!("cannot read {name}"))?;
        ensure!(metadata.is_file(), "{name} is not a plain file: save it to one first");
        let start =
            files::head(path, INSPECTED_BYTES).with_context(|| format!("cannot read {name}"))?;
        let has_marks = crate::files::decode(&start)
            .unwrap_or_else(|error| error.lossy)
            .trim_start()
            .starts_with(['<', '>']);
        Ok(match kind == Some("interaction") || (has_marks && kind != Some("in")) {
            true => Self { input: beside("in"), transcript: Some(path.to_owned()) },
            false => Self { input: Some(path.to_owned()), transcript: beside("interaction") },
        })
    }

    fn read_transcript(&self, speaks_first: bool) -> Result<Option<Transcript>> {
        let read = |path: &PathBuf| {
            interaction::parse(&files::read(path, MAX_TRANSCRIPT_BYTES)?, speaks_first)
                .map_err(|cause| anyhow!("{}: {cause}", path.display()))
        };
        self.transcript.as_ref().map(read).transpose()
    }

    fn name(&self) -> String {
        let path = self.input.as_ref().or(self.transcript.as_ref());
        path.and_then(|path| path.file_stem()).unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Among the built-in problems that the files fit, one whose protocol the game keeps to.
    fn as_likeliest(&self) -> Result<Recording> {
        let attempts = BUILT_IN.iter().map(|problem| self.as_problem(problem.name));
        let (fits, errors): (Vec<_>, Vec<_>) = attempts.partition(Result::is_ok);
        let breaks_protocol = |recording: &Recording| {
            recording.outcome.as_ref().is_some_and(|it| it.kind == "protocol")
        };
        if let Some(recording) = fits.into_iter().flatten().min_by_key(breaks_protocol) {
            return Ok(recording);
        }
        if let Some(error) =
            errors.into_iter().filter_map(Result::err).find(|it| it.is::<Mismatch>())
        {
            return Err(error);
        }
        let mut recording = self.without_rules()?;
        ensure!(
            recording.transcript.is_some() || recording.case.answer.is_some(),
            "{} is no case of a built-in problem; name the problem before it to see why",
            self.input.as_deref().unwrap_or(Path::new("")).display()
        );
        let note = "no built-in problem fits, so there is no picture; name one to see why";
        recording.case.notes.push(note.to_owned());
        Ok(recording)
    }

    fn as_problem(&self, name: &str) -> Result<Recording> {
        let problem = builtin::named(name)?.load(&Default::default());
        let visualizer = problem.visualizer.as_deref().context("this problem has no replays")?;
        let recorded = self.read_transcript(true)?.map(|it| visualizer.corrected(it));
        let mut case = match &self.input {
            Some(path) => problem.read_case(path)?,
            None => {
                let (name, input) =
                    (self.name(), recorded.as_ref().and_then(|it| visualizer.infer_input(it)));
                let advice = format!(
                    "{name}: the transcript does not reveal its whole case: save that beside it as {name}.in"
                );
                TestCase::new(name, input.context(advice)?)
            }
        };
        let (mut transcript, mut outcome, mut explanation) = (None, None, String::new());
        if let Some((recorded, interactor)) =
            recorded.zip(visualizer.interactor(&case.input.bytes()?, None))
        {
            let replay = interaction::replay(interactor, &recorded).map_err(|cause| {
                let path = self.transcript.as_deref().unwrap_or(Path::new("")).display();
                Mismatch(format!("{path} is not a game on this case: {cause}"))
            })?;
            let replayed = replay.outcome();
            if !replayed.verdict.is_accepted() {
                explanation = problem.evaluator.explain(&case, &replayed);
            }
            if interaction::is_decided(&replay) || replay.ruling_so_far().is_err() {
                outcome = Some(replayed);
            } else {
                case.notes.push("the transcript stops before the game is over".to_owned());
            }
            transcript =
                Some(if recorded.is_cut() { recorded } else { replay.transcript().clone() });
        }
        Ok(Recording { problem: Some(problem), case, transcript, outcome, explanation })
    }

    fn without_rules(&self) -> Result<Recording> {
        let mut case = TestCase::new(self.name(), "");
        if let Some(path) = &self.input {
            case.input = Content::File(path.clone());
            case.answer =
                Some(path.with_extension("ans")).filter(|it| it.is_file()).map(Content::File);
        }
        let transcript = self.read_transcript(false)?;
        Ok(Recording { problem: None, case, transcript, outcome: None, explanation: String::new() })
    }
}

/// The case is one of this problem's, but the transcript is of another.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Mismatch(String);
