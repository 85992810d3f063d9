//! `--sandbox`, tried only against files, processes and a listener that the test makes.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Run, SAMPLE_LEVEL, TestDir, skip};
use crate::surroundings::old_kernel;

/// `None` where the kernel cannot confine, after checking that callbluff then refuses to run.
fn sandboxed_dir() -> Option<TestDir> {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL).write("a.ans", "safe\n");
    let run = dir.run("judge froggie --case a.in --sandbox -- echo safe");
    if run.status == Some(0) {
        return Some(dir);
    }
    run.exits(2).complains("will not run a program unconfined");
    assert!(std::env::var("CI").as_deref() != Ok("true"), "the sandbox must work in CI");
    skip("this kernel cannot enforce the sandbox");
    None
}

/// Checks that a Python `statement` works unconfined, and fails in the sandbox, cold and warm.
fn is_denied(dir: &TestDir, statement: &str) {
    is_denied_under(dir, &[], statement);
}

fn is_denied_under(dir: &TestDir, variables: &[(&str, &str)], statement: &str) {
    let attempt = format!(
        "import os, socket, resource\ntry:\n    {statement}\nexcept (OSError, KeyError):\n    print('.')\n"
    );
    dir.write("attempt.py", attempt);
    for (flags, status) in [("--sandbox --cold", 0), ("--sandbox", 0), ("", 1)] {
        let arguments = format!(
            "fuzz bluff attempt.py --max-size 1x1 --cases 1 --seed 1 --shrink-time 0 {flags}"
        );
        println!("{statement} {flags}");
        let run =
            Run::of(dir.command(&arguments).env("SECRET", "1").envs(variables.iter().copied()))
                .exits(status);
        assert!(status == 0 || run.stdout.starts_with("WA"), "{}", run.stdout);
    }
}

#[test]
fn files_outside_the_scratch_folder_are_out_of_reach() {
    needs!("python3");
    let Some(dir) = sandboxed_dir() else { return };
    let answer = dir.path("a.ans");
    is_denied(&dir, &format!("open({answer:?}).read()"));
    is_denied(&dir, &format!("os.listdir({:?})", dir.path("")));
    is_denied(&dir, &format!("open({:?}, 'w')", dir.path("new")));
    is_denied(&dir, &format!("os.truncate({answer:?}, 0)"));
    is_denied(&dir, &format!("os.chmod({answer:?}, 0o600)"));
    is_denied(&dir, "open(__file__, 'a')");
    is_denied(&dir, "os.environ['SECRET']");
}

#[test]
fn the_network_and_other_processes_are_out_of_reach() {
    needs!("python3");
    let Some(dir) = sandboxed_dir() else { return };
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    is_denied(&dir, &format!("socket.create_connection(('127.0.0.1', {port}))"));
    let mut other = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    let pid = other.id();
    is_denied(&dir, &format!("os.kill({pid}, 18)"));
    is_denied(&dir, &format!("open('/proc/{pid}/mem')"));
    is_denied(&dir, &format!("resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))"));
    other.kill().unwrap();
    other.wait().unwrap();
}

#[test]
fn a_program_keeps_its_scratch_folder_its_children_and_the_files_in_its_command() {
    let Some(dir) = sandboxed_dir() else { return };
    dir.write_executable(
        "own",
        "#!/bin/sh\nset -e\nsleep 600 & kill $!\necho safe > file\ncat file\n",
    );
    dir.run("judge froggie --case a.in --sandbox own").exits(0);
    dir.write("named", "safe").run("judge froggie --case a.in --sandbox -- cat named").exits(0);
    dir.run("judge froggie --case a.in --sandbox -- sh -c 'cat a.an?'").exits(1);
    dir.run("judge froggie --case a.in --sandbox -- cat a.in").complains("the sandbox lets");
}

#[test]
fn a_compiler_sees_headers_but_not_answers() {
    needs!("gcc");
    let Some(dir) = sandboxed_dir() else { return };
    let source =
        "#include \"own.h\"\nint main() { char *safe = \"safe\"; puts(\n#include FILE\n); }\n";
    dir.write("own.h", "#include <stdio.h>\n").write("fine.h", "safe\n");
    dir.write("cheat.c", source.replace("FILE", "\"a.ans\""))
        .write("fair.c", source.replace("FILE", "\"fine.h\""));
    dir.run("judge froggie --case a.in cheat.c").exits(0);
    dir.run("judge froggie --case a.in cheat.c --sandbox --json").rules("CE", "Permission denied");
    dir.run("judge froggie --case a.in fair.c --sandbox").exits(0);
    assert_eq!(dir.path("a.ans").metadata().unwrap().permissions().mode() & 0o111, 0);
}

#[test]
fn without_landlock_nothing_is_run() {
    let Some(dir) = sandboxed_dir() else { return };
    // A filter binds this thread and its children, for which the kernel then seems to lack Landlock.
    let rules = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let (allow, missing) =
        (seccompiler::SeccompAction::Allow, seccompiler::SeccompAction::Errno(libc::ENOSYS as u32));
    let filter = seccompiler::SeccompFilter::new(
        rules,
        allow,
        missing,
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter: seccompiler::BpfProgram = filter.unwrap().try_into().unwrap();
    let confined = || {
        seccompiler::apply_filter(&filter).unwrap();
        dir.run("judge froggie --case a.in --sandbox -- touch ran")
    };
    let run = std::thread::scope(|scope| scope.spawn(confined).join().unwrap());
    run.exits(2).complains("will not run a program unconfined");
    assert!(!dir.path("ran").exists());
}

#[test]
fn seccomp_covers_what_an_old_landlock_lacks() {
    needs!("python3", "gcc");
    let Some(dir) = sandboxed_dir() else { return };
    let (library, answer) = (old_kernel(&dir), dir.path("a.ans"));
    let landlock = |version| [("LD_PRELOAD", library.to_str().unwrap()), ("LANDLOCK", version)];
    let mut other = std::process::Command::new("sleep").arg("600").spawn().unwrap();
    for (version, statement) in [
        ("1", format!("open({answer:?}).read()")),
        ("1", format!("os.truncate({answer:?}, 0)")),
        ("2", "os.open(__file__, os.O_RDONLY | os.O_TRUNC)".to_owned()),
        ("5", format!("os.kill({}, 18)", other.id())),
        ("5", format!("__import__('fcntl').fcntl(0, 8, {})", other.id())),
    ] {
        is_denied_under(&dir, &landlock(version), &statement);
    }
    other.kill().unwrap();
    other.wait().unwrap();

    let source = "#include <stdio.h>\n#include <stdlib.h>\n\
                  int main(void) { if (fopen(\"new\", \"w\")) abort(); }";
    let mut command =
        dir.write("a.c", source).command("judge froggie a.c --case a.in --sandbox --json");
    command.envs(landlock("1")).env("XDG_CACHE_HOME", dir.path("cache"));
    Run::of(&mut command).rules("RTE", "SIGABRT");
}

#[test]
fn a_large_input_can_be_opened_again_in_the_sandbox() {
    let Some(dir) = sandboxed_dir() else { return };
    dir.write("1.in", "7\n".repeat(1 << 20)).write("1.ans", "7\n");
    dir.run("judge custom --case 1.in --sandbox -- sh -c 'head -n 1 < /dev/stdin'").exits(0);
}
