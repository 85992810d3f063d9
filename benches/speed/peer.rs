//! online-judge-tools, the fastest peer.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use crate::common::{WORK, bring, command};
use crate::{output, seconds};

/// Starts `oj` without its check for updates.
const OJ: &str = "oj/bin/python -c 'import onlinejudge_command.update_checking as u; \
                  u.run = lambda: True; from onlinejudge_command.main import main; main()'";

pub fn install() {
    if !fs::exists(format!("{WORK}/oj/bin/oj")).unwrap() {
        output("python3 -m venv oj");
        output(&format!("{WORK}/oj/bin/pip install setuptools online-judge-tools==11.5.1"));
    }
    bring(&["benches/speed/level.c"]);
    output("gcc -O2 -static level.c -o level");
}

/// Cases a second, start-up aside.
pub fn fuzz(generator: &str, reference: &str, program: &str, count: usize) -> f64 {
    let programs = format!("--hack-actual '{program}' --hack-expected '{reference}'");
    let mut oj = command(&format!("{WORK}/{OJ} generate-input {programs} -j 2 '{generator}'"));
    let mut oj = oj.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // It runs until a case fails, so its log is the only counter.
    let log = BufReader::new(oj.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut attempts = log.filter(|line| line.ends_with("-th attempt"));
    attempts.next().unwrap();
    let started = Instant::now();
    attempts.nth(count - 1).unwrap();
    let rate = count as f64 / started.elapsed().as_secs_f64();
    oj.kill().unwrap();
    oj.wait().unwrap();
    rate
}

/// Seconds for one game, end to end.
pub fn game(program: &str) -> f64 {
    let referee = std::env::current_exe().unwrap();
    seconds(&format!("{WORK}/{OJ} test-reactive -c {program} '{} referee'", referee.display()))
}
