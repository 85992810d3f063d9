//! Confining a program without root: Landlock for what it covers on this kernel, seccomp for the rest.

mod calls;

use std::ffi::OsString;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::BpfProgram;
use serde::{Deserialize, Serialize};

const SYSTEM_FOLDERS: [&str; 11] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/proc",
    "/sys",
    "/nix/store",
    "/var/lib/ghc",
];
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sandbox {
    /// Files and folders that it may read and execute, beside the system's.
    pub readable: Vec<OsString>,
    /// Folders to search for commands before the system's.
    pub path: Vec<OsString>,
    /// Where a compiler writes. Any other program has only its scratch folder.
    pub build_folder: Option<OsString>,
}

impl Sandbox {
    /// Whether the program could read the file at this canonical path.
    pub fn exposes(&self, path: &Path) -> bool {
        let granted = self.readable.iter().map(Path::new).chain(SYSTEM_FOLDERS.map(Path::new));
        granted.filter_map(|folder| folder.canonicalize().ok()).any(|open| path.starts_with(open))
    }

    pub(super) fn environment(&self, scratch: &Path) -> [(OsString, OsString); 4] {
        let path = [self.path.as_slice(), &[SYSTEM_PATH.into()]].concat().join(":".as_ref());
        [
            ("PATH".into(), path),
            ("HOME".into(), scratch.into()),
            ("TMPDIR".into(), scratch.into()),
            ("LANG".into(), "C.UTF-8".into()),
        ]
    }

    pub(super) fn prepare(&self, scratch: &Path) -> io::Result<Confinement> {
        Ok(Confinement {
            files: self.file_rules(scratch).map_err(io::Error::other)?,
            calls: calls::filters(self.build_folder.is_some(), landlock_version())
                .map_err(io::Error::other)?,
            scopes_signals: scopes_signals(),
        })
    }

    fn file_rules(&self, scratch: &Path) -> Result<RulesetCreated, RulesetError> {
        let version = landlock_version();
        let read = AccessFs::from_read(version);
        let write = AccessFs::from_all(version) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let device = (AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate) & write;
        let writable = self.build_folder.iter().map(Path::new).chain([scratch]);
        empty_ruleset()?
            .add_rules(path_beneath_rules(SYSTEM_FOLDERS, read))?
            .add_rules(path_beneath_rules(&self.readable, read))?
            .add_rules(path_beneath_rules(DEVICES, device))?
            .add_rules(path_beneath_rules(writable, write))
    }
}

/// Fails unless the kernel can enforce all of the sandbox.
pub fn check_support() -> Result<()> {
    ensure!(
        landlock_version() >= ABI::V1 && empty_ruleset().is_ok(),
        "--sandbox needs Landlock (Linux 5.13 or later, with Landlock enabled), \
         and will not run a program unconfined",
    );
    // A filter binds only the thread that applies it.
    let trial = std::thread::spawn(|| -> Result<()> {
        calls::filters(false, landlock_version())?
            .iter()
            .try_for_each(|filter| Ok(seccompiler::apply_filter(filter)?))
    });
    let applied = trial.join().ok().context("the seccomp trial failed")?;
    applied.context("--sandbox needs seccomp filters, and will not run a program unconfined")
}

/// Whether Landlock keeps signals inside the sandbox, as it does from Linux 6.12.
pub(super) fn scopes_signals() -> bool {
    landlock_version() >= ABI::V6
}

/// Later versions add nothing that the sandbox needs.
fn landlock_version() -> ABI {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and creates nothing.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    ABI::from(version.min(6) as i32)
}

fn empty_ruleset() -> Result<RulesetCreated, RulesetError> {
    let version = landlock_version();
    let ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(version))?;
    if scopes_signals() { ruleset.scope(Scope::from_all(version))? } else { ruleset }.create()
}

/// A sandbox that is ready to be entered, any number of times.
pub(super) struct Confinement {
    files: RulesetCreated,
    calls: Vec<BpfProgram>,
    scopes_signals: bool,
}

impl Confinement {
    pub fn enter(&self) -> io::Result<()> {
        self.files.try_clone()?.restrict_self().map_err(io::Error::other)?;
        // Root's capabilities reach past Landlock. Without new privileges, `execve` cannot restore them.
        let none = CapabilitySet::empty();
        let capabilities = CapabilitySets { effective: none, permitted: none, inheritable: none };
        rustix::thread::set_capabilities(None, capabilities)?;
        let signals = (!self.scopes_signals).then(calls::signal_filter);
        let signals = signals.transpose().map_err(io::Error::other)?;
        for filter in self.calls.iter().chain(&signals) {
            seccompiler::apply_filter(filter).map_err(io::Error::other)?;
        }
        Ok(())
    }
}
