//! A user's folder to run callbluff in, and what came of running it.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const CALLBLUFF: &str = env!("CARGO_BIN_EXE_callbluff");
/// The board of the statement's sample game.
pub const SAMPLE_BOARD: &str = "2\n2\n1\n1\nN\n..\nX.\n";
/// The first sample, whose answer is `safe`.
pub const SAMPLE_LEVEL: &str = "3 7\n0 3 1\n1 2 1\n2 3 2\n2 UUUU\n";

/// A folder with a link to the system's `python3`, which starts several times as fast as one
/// behind a version manager. Without such a Python the link is dead, and the PATH goes on.
static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("python");
    fs::create_dir_all(&folder).unwrap();
    let _ = std::os::unix::fs::symlink("/usr/bin/python3", folder.join("python3"));
    folder
});

/// Ends the test unless all these commands are installed.
macro_rules! needs {
    ($($tool:expr),+) => {
        if !$crate::support::has_tools(&[$($tool),+]) {
            return;
        }
    };
}

fn is_installed(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(tool).is_file())
}

pub fn has_tools(tools: &[&str]) -> bool {
    let missing = tools.iter().find(|tool| !is_installed(tool));
    if let Some(tool) = missing {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{tool} must be installed in CI");
        skip(&format!("{tool} is not installed"));
    }
    missing.is_none()
}

/// Writes past the test harness's capture, so that the skip shows.
pub fn skip(reason: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}

/// Waits for something that must happen, however loaded the machine is.
#[track_caller]
pub fn eventually(what: &str, has_happened: impl Fn() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// How far a case shrinks must not depend on the machine's load.
pub fn with_time_to_shrink(arguments: &str) -> String {
    match arguments.split_once(' ') {
        Some((command, rest))
            if (["fuzz", "harden"].contains(&command) || rest.contains("--shrink"))
                && !rest.contains("--shrink-time") =>
        {
            format!("{command} --shrink-time 600 {rest}")
        }
        _ => arguments.to_owned(),
    }
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty folder, with a configuration of its own and the build cache of all tests.
pub struct TestDir(TempDir);

impl TestDir {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn write_executable(&self, name: &str, contents: &str) -> &Self {
        // A descriptor open for writing here could leak into another test's fork, and make the
        // file busy. A copy by another process cannot.
        let draft = format!("{name}.draft");
        self.write(&draft, contents);
        assert!(self.tool("cp").args([&draft, name]).status().unwrap().success());
        fs::remove_file(self.path(&draft)).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Copies a file of the repository here, under its own file name.
    pub fn bring(&self, path: &str) -> &Self {
        self.write(path.rsplit('/').next().unwrap(), fs::read(repository(path)).unwrap())
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The living processes that were started from this dir, known by their environment.
    pub fn processes(&self) -> Vec<u32> {
        let mark = format!("XDG_CONFIG_HOME={}\0", self.path("config").display());
        let marked_pid = |entry: fs::DirEntry| {
            let environment = fs::read(entry.path().join("environ")).ok()?;
            let pid = entry.file_name().to_str()?.parse().ok()?;
            String::from_utf8_lossy(&environment).contains(&mark).then_some(pid)
        };
        fs::read_dir("/proc").unwrap().flatten().filter_map(marked_pid).collect()
    }

    /// Any program, started here with callbluff on its PATH.
    pub fn tool(&self, program: &str) -> Command {
        let (folder, python) = (Path::new(CALLBLUFF).parent().unwrap().display(), PYTHON.display());
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env("PATH", format!("{folder}:{python}:{}", std::env::var("PATH").unwrap()))
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .env("CALLBLUFF_PRECOMPILE", "0")
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// callbluff with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.tool(CALLBLUFF);
        command.args(shlex::split(&with_time_to_shrink(arguments)).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn shell(&self, script: &str) -> Run {
        Run::of(self.tool("bash").args(["-c", script]))
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("callbluff prints only UTF-8");
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        assert!(!stderr.contains("panicked at"), "{stderr}");
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in\n{}{}", self.stdout, self.stderr))
    }

    /// The first case of the first program in a `--json` document.
    #[track_caller]
    pub fn first_case(&self) -> Value {
        self.json()["programs"][0]["cases"][0].clone()
    }

    /// Checks the first program's verdict, and that its first failure's message has `cause` in it.
    #[track_caller]
    pub fn rules(self, verdict: &str, cause: &str) -> Self {
        let program = &self.json()["programs"][0];
        let mut cases = program["cases"].as_array().unwrap().iter();
        let failure = cases.find(|case| case["verdict"] != "AC").unwrap_or(program);
        assert_eq!(program["verdict"], verdict, "{failure:#}\n{}", self.stderr);
        assert!(failure["message"].as_str().unwrap_or_default().contains(cause), "{failure:#}");
        self
    }
}
