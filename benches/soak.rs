//! Whether verdicts hold on a busy machine, and whether a long run leaks.
//!
//! `cargo bench --bench soak [-- verdicts | leaks]`

mod common;
#[path = "../tests/zoo/mod.rs"]
mod zoo;

use std::process::{ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use common::{WORK, bring, command, document, status_kib, wanted};

const RUNS: usize = 10_000;
const FUZZ_CASES: u64 = 1_000_000;
/// The allocator's free lists settle within this.
const MEMORY_SLACK_KIB: u64 = 1024;
/// The streams of the runs that happen to be in flight, for each worker.
const DESCRIPTOR_SLACK: usize = 6;
const SOLVERS: [&str; 4] = ["depth_first.cpp", "depth_first.py", "DepthFirst.java", "nearest.rs"];

type Check = fn() -> bool;

fn main() -> ExitCode {
    let parts: [(&str, Check); 2] =
        [("verdicts", || while_busy(verdicts_hold)), ("leaks", nothing_leaks)];
    let failures = wanted(&parts).iter().filter(|holds| !holds()).count();
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn cores() -> usize {
    thread::available_parallelism().unwrap().get()
}

fn while_busy(work: Check) -> bool {
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    for _ in 0..cores() {
        thread::spawn(|| {
            while !IS_DONE.load(Ordering::Relaxed) {
                std::hint::spin_loop();
            }
        });
    }
    let result = work();
    IS_DONE.store(true, Ordering::Relaxed);
    result
}

fn verdicts_hold() -> bool {
    let (mut runs, mut differing) = (0, 0);
    let mut judge = |arguments: &str, act: &str, expected: &str| {
        let results =
            document(command(&format!("callbluff judge bluff --json {arguments}")).env("ACT", act));
        let cases = results["programs"][0]["cases"].as_array().unwrap();
        assert!(!cases.is_empty(), "{results}");
        for case in cases.iter().filter(|case| case["verdict"] != expected) {
            println!("{act}: expected {expected}, got {case}");
            differing += 1;
        }
        runs += cases.len();
        runs
    };
    let mut solver_runs = 0;
    for solver in SOLVERS {
        bring(&[&format!("solutions/bluff/accepted/{solver}")]);
        solver_runs = judge(solver, solver, "AC");
    }
    let copies = (RUNS - solver_runs).div_ceil(zoo::behaviours().count());
    fs::write(format!("{WORK}/sample.in"), "2\n2\n1\n1\nN\n..\nX.\n").unwrap();
    for behaviour in zoo::behaviours() {
        bring(&[&format!("tests/zoo/{}", behaviour.file)]);
        let cases = "--case sample.in ".repeat(copies);
        let arguments =
            format!("{} {cases} --time-limit {}", behaviour.file, behaviour.time_limit());
        let so_far = judge(&arguments, behaviour.act, behaviour.verdict);
        eprintln!(
            "{so_far:>6} {} {} {} {}",
            behaviour.file, behaviour.act, behaviour.verdict, behaviour.cause
        );
    }
    println!("{differing} differing verdicts in {runs} runs, beside {} spinning threads", cores());
    differing == 0
}

fn nothing_leaks() -> bool {
    bring(&["solutions/froggie/accepted/simulation.cpp"]);
    let line = format!("callbluff fuzz froggie simulation.cpp --seed 1 --cases {FUZZ_CASES}");
    let mut fuzz = command(&line).stdout(Stdio::inherit()).spawn().unwrap();
    let mut samples = Vec::new();
    while fuzz.try_wait().unwrap().is_none() {
        let descriptors = fs::read_dir(format!("/proc/{}/fd", fuzz.id())).map(Iterator::count);
        samples.extend(status_kib(fuzz.id(), "VmRSS").zip(descriptors.ok()));
        thread::sleep(Duration::from_millis(100));
    }
    // The first tenth holds the compilation and the start.
    let tenths: Vec<_> = samples.chunks_exact(samples.len() / 10).collect();
    let [early, late] = [tenths[1], tenths[9]].map(|tenth| {
        let (memory, descriptors): (Vec<u64>, Vec<usize>) = tenth.iter().copied().unzip();
        (memory.into_iter().max().unwrap(), descriptors.into_iter().max().unwrap())
    });
    println!("second tenth: {} KiB resident, {} descriptors", early.0, early.1);
    println!("last tenth:   {} KiB resident, {} descriptors", late.0, late.1);
    fuzz.wait().unwrap().success()
        && late.0 <= early.0 + MEMORY_SLACK_KIB
        && late.1 <= early.1 + DESCRIPTOR_SLACK * cores()
}
