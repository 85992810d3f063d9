//! Which warm server a language uses, and how a program is started under it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::cache::{Cache, Entry, Key};
use super::template::Template;
use crate::sys::fs::ChangeStamp;
use crate::sys::{LaunchSpec, tool, warm};

/// The `warm` field of the language table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Warm {
    Native,
    Python,
    Jvm,
}

/// The placeholders for the native server, each with the file in the build folder that it names.
pub const PLACEHOLDERS: [(&str, &str); 2] =
    [("server", warm::NATIVE_SOURCE), ("server_object", warm::NATIVE_OBJECT)];

/// A finished build.
pub struct Built<'a> {
    pub cold: &'a LaunchSpec,
    pub folder: &'a Path,
    /// The source that holds the entry point.
    pub source: &'a Path,
    /// Whether it was compiled with the language's `optional` flags.
    pub has_optional_flags: bool,
    pub cache: &'a Cache,
}

/// The files to write into the build folder before compiling. A language that starts cold may
/// still name the native server in its `optional` flags.
pub fn server_files(warm: Option<Warm>, optional: &Template) -> warm::Files {
    match warm {
        Some(Warm::Python) => warm::PYTHON_FILES,
        _ if optional.mentions("server_object") => warm::NATIVE_OBJECT_FILES,
        _ if optional.mentions("server") => warm::NATIVE_SOURCE_FILES,
        _ => &[],
    }
}

impl Warm {
    /// How to start the server, if this build can have one, and any other folder that it needs.
    pub fn server(self, built: &Built<'_>) -> Option<(LaunchSpec, Option<Entry>)> {
        let mut spec = LaunchSpec { adopts_orphans: true, ..built.cold.clone() };
        match self {
            Self::Native if !built.has_optional_flags => return None,
            Self::Native => spec.environment.push((warm::SERVE_VARIABLE.into(), Some("1".into()))),
            Self::Python => {
                let index = spec.command.iter().position(|word| word == built.source)?;
                let server = ["-S", "-c", warm::PYTHON_SERVER].map(OsString::from);
                spec.command.splice(index..index, server.into_iter().chain([built.folder.into()]));
            }
            Self::Jvm => return jvm_server(spec, built.cache),
        }
        Some((spec, None))
    }
}

/// `spec` must end in `-cp CLASSPATH CLASS`.
fn jvm_server(mut spec: LaunchSpec, cache: &Cache) -> Option<(LaunchSpec, Option<Entry>)> {
    let [java, .., flag, class_path, _] = spec.command.as_mut_slice() else { return None };
    if flag != "-cp" {
        return None;
    }
    let entry = compile_jvm_server(Path::new(java), cache).ok()?;
    *class_path = [class_path.as_os_str(), entry.folder.as_os_str()].join(":".as_ref());
    let index = spec.command.len() - 1;
    let library = entry.folder.join(warm::JVM_LIBRARY);
    spec.command.splice(index..index, [warm::JVM_CLASS.into(), library.into()]);
    if let Some(sandbox) = &mut spec.sandbox {
        sandbox.readable.push(entry.folder.clone().into());
    }
    Some((spec, Some(entry)))
}

/// Happens once for each JDK.
fn compile_jvm_server(java: &Path, cache: &Cache) -> Result<Entry> {
    let javac = java.canonicalize()?.with_file_name("javac");
    let mut key = Key::default();
    key.add_debug((&javac, ChangeStamp::of(&javac.metadata()?)));
    warm::JVM_FILES.iter().for_each(|(_, bytes)| key.add(bytes));
    let key = key.finish();
    if let Some(entry) = cache.find(&key) {
        return Ok(entry);
    }
    let draft = cache.draft(true)?;
    let mut command = vec![javac.into()];
    command.extend(["-J-XX:TieredStopAtLevel=1", "-proc:none", "-d", "."].map(OsString::from));
    for (name, bytes) in warm::JVM_FILES {
        fs::write(draft.folder.join(name), bytes)?;
        command.extend(name.ends_with(".java").then(|| name.into()));
    }
    let folder = Some(draft.folder.clone().into());
    let finished = tool::run(&LaunchSpec { command, folder, ..LaunchSpec::default() })?;
    ensure!(finished.succeeded, "cannot compile the warm server");
    Ok(cache.keep(draft, &key))
}
