//! callbluff, the bare loops and `oj`, measured in turns in one run.
//!
//! `cargo bench --bench speed [-- PART...]`, with the parts that `main` names.

mod bare;
#[path = "../common/mod.rs"]
mod common;
mod generate;
mod own_problem;
mod peer;

use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use common::{WORK, bring, command, document, status_kib, wanted};

const ROUNDS: usize = 5;
const SHORT_ROUNDS: usize = 21;

fn main() {
    if std::env::args().nth(1).as_deref() == Some("referee") {
        return bare::referee();
    }
    bring(&[
        "solutions/froggie/accepted/simulation.cpp",
        "solutions/froggie/accepted/simulation.py",
        "solutions/froggie/accepted/Simulation.java",
        "solutions/froggie/wrong_answer/leftward_sign.cpp",
        "solutions/bluff/accepted/depth_first.cpp",
    ]);
    peer::install();
    let parts: [(&str, fn()); 11] = [
        ("fuzz", fuzzing),
        ("game", game),
        ("relay", relay),
        ("cpp", || own_problem::fuzz("C++", "solution.cpp", 200)),
        ("cpython", || own_problem::fuzz("CPython", "solution.py", 100)),
        ("pypy", || own_problem::fuzz("PyPy", "solution.pypy", 60)),
        ("java", || own_problem::fuzz("Java", "Solution.java", 30)),
        ("rust", || own_problem::fuzz("Rust", "solution.rs", 100)),
        ("edit", own_problem::edit_and_judge),
        ("generate", generate::large_cases),
        ("rest", rest),
    ];
    wanted(&parts).iter().for_each(|part| part());
}

/// Past any version manager's shim, which would slow the peer down.
fn python() -> String {
    output("python3 -c 'import sys; print(sys.executable)'").trim().to_owned()
}

fn fuzzing() {
    output("g++ -O2 simulation.cpp -o simulation");
    let python = format!("{} simulation.py", python());
    let executable = format!("{WORK}/simulation");
    println!("| Froggie fuzz, cases/s | callbluff | oj | bare loop | × oj | × bare loop |");
    for (work, given, direct, count) in [
        ("C++ source", "simulation.cpp", &executable, 2000),
        ("Python source", "simulation.py", &python, 200),
        ("executable", "simulation", &executable, 2000),
    ] {
        let [ours, oj, bare] = medians(
            ROUNDS,
            [
                &|| rate(&format!("froggie {given} -j 2"), 2),
                &|| peer::fuzz("./level", "./simulation", direct, count.min(600)),
                &|| bare::runs(direct, count as u32, 2),
            ],
        );
        println!(
            "| {work} | {ours:.0} | {oj:.0} | {bare:.0} | {:.1} | {:.2} |",
            ours / oj,
            ours / bare
        );
    }
}

fn game() {
    output("g++ -O2 depth_first.cpp -o depth_first");
    let rows = format!("{}\n", ".".repeat(100)).repeat(100);
    fs::write(format!("{WORK}/open.in"), format!("{}{rows}", bare::OPEN_HEADER)).unwrap();
    let judge = "callbluff judge bluff depth_first --case open.in";
    let in_game = || {
        let results = document(&mut command(&format!("{judge} --json")));
        assert_eq!(results["programs"][0]["verdict"], "AC");
        results["programs"][0]["cases"][0]["wall_s"].as_f64().unwrap()
    };
    let solver = format!("{WORK}/depth_first");
    let [whole, ours, bare, oj] = medians(
        SHORT_ROUNDS,
        [&|| seconds(judge), &in_game, &|| bare::game(&solver), &|| peer::game(&solver)],
    );
    println!("Open 100×100 game: bare loop {bare:.4} s, oj {oj:.3} s");
    println!("  callbluff, start-up aside {ours:.4} s ({:.2}× bare)", ours / bare);
    println!("  callbluff, end to end {whole:.4} s ({:.2}× bare)", whole / bare);
}

fn relay() {
    bring(&["benches/speed/ping.c"]);
    output("gcc -O2 -DINTERACTOR ping.c -o ping_interactor");
    output("gcc -O2 ping.c -o ping");
    output("sh -c 'echo > empty.in; rm -f ping.fifo; mkfifo ping.fifo'");
    let judge = "callbluff judge custom ping --interactor ping_interactor --convention kattis \
                 --case empty.in --time-limit 60";
    let core = rustix::thread::sched_getcpu();
    let pipes =
        format!("taskset -c {core} sh -c './ping_interactor < ping.fifo | ./ping > ping.fifo'");
    let [ours, bare] = medians(3, [&|| seconds(judge), &|| seconds(&pipes)]);
    println!("1,000,000 round trips with an external interactor: {ours:.2} s");
    println!("  bare pipes on one core {bare:.2} s ({:.2}× bare)", ours / bare);
}

fn rest() {
    for arguments in [
        "froggie simulation.cpp -j 1",
        "froggie simulation.cpp -j 2",
        "froggie simulation.cpp -j 4",
        "froggie simulation.cpp --cold",
        "froggie simulation.cpp --sandbox",
        "froggie Simulation.java",
        "bluff depth_first.cpp --max-size 5x5",
        "bluff depth_first.cpp",
    ] {
        let [rate] = medians(3, [&|| rate(arguments, 2)]);
        println!("fuzz {arguments}: {rate:.0} cases/s");
    }
    for (rounds, line) in [
        (SHORT_ROUNDS, "callbluff judge froggie simulation.cpp --only sample-1"),
        (SHORT_ROUNDS, "callbluff judge bluff depth_first.cpp --only sample"),
        (ROUNDS, "callbluff judge froggie simulation.cpp"),
        (ROUNDS, "callbluff judge bluff depth_first.cpp"),
    ] {
        let [seconds] = medians(rounds, [&|| seconds(line)]);
        println!("{line}: {:.1} ms", seconds * 1e3);
    }
    let [shrink] = medians(
        ROUNDS,
        [&|| {
            let results =
                document(&mut command("callbluff fuzz froggie leftward_sign.cpp --seed 1 --json"));
            results["elapsed_s"].as_f64().unwrap()
        }],
    );
    println!("finding and shrinking a C++ failure: {:.0} ms", shrink * 1e3);
    for line in ["callbluff fuzz bluff depth_first.cpp --time 3", "callbluff judge bluff -- yes F"]
    {
        println!("{line}: the harness peaks at {:.1} MiB", peak_kib(line) as f64 / 1024.0);
    }
}

/// Takes the measurements in turns, so that a change in the machine's load hits all alike.
fn medians<const N: usize>(rounds: usize, measures: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds).map(|_| measures.map(|measure| measure())).collect();
    std::array::from_fn(|index| {
        let mut values: Vec<f64> = rounds.iter().map(|round| round[index]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    })
}

fn rate(arguments: &str, seconds: u32) -> f64 {
    let line = format!("callbluff fuzz {arguments} --seed 1 --time {seconds} --json");
    let results = document(&mut command(&line));
    assert_eq!(results["verdict"], "AC");
    results["cases"].as_f64().unwrap() / results["elapsed_s"].as_f64().unwrap()
}

fn output(line: &str) -> String {
    let output = command(line).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn seconds(line: &str) -> f64 {
    let started = Instant::now();
    output(line);
    started.elapsed().as_secs_f64()
}

fn peak_kib(line: &str) -> u64 {
    let mut child = command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(status_kib(child.id(), "VmHWM").unwrap_or(0));
        thread::sleep(Duration::from_millis(2));
    }
    peak
}
