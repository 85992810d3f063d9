//! A problem as a user brings it: the largest sum of a subarray, with a generator and a brute force
//! in Python.

use std::cell::Cell;
use std::fs;

use crate::common::{WORK, bring};
use crate::{ROUNDS, medians, output, peer, python, rate, seconds};

/// The cases of `gen.py`.
const SPEC: &str = "n; a[n] where 1 <= n <= 8; -1000 <= a <= 1000";

fn bring_own(files: &[&str]) {
    files.iter().for_each(|file| bring(&[&format!("benches/speed/own_problem/{file}")]));
}

/// `oj` is timed over `peer_cases`.
pub fn fuzz(language: &str, file: &str, peer_cases: usize) {
    bring_own(&["gen.py", "brute.py", if language == "PyPy" { "solution.py" } else { file }]);
    let python = python();
    let (prepare, direct) = match language {
        "C++" => ("g++ -O2 solution.cpp -o solution", "./solution".to_owned()),
        "Rust" => ("rustc -O solution.rs", "./solution".to_owned()),
        "Java" => ("javac Solution.java", "java -cp . Solution".to_owned()),
        "PyPy" => ("cp solution.py solution.pypy", "pypy3 solution.pypy".to_owned()),
        _ => ("true", format!("{python} solution.py")),
    };
    output(prepare);
    let [generator, reference] = ["gen.py", "brute.py"].map(|script| format!("{python} {script}"));
    let ours = |cases: &str| rate(&format!("custom {file} --reference brute.py {cases} -j 2"), 5);
    let [with_generator, with_spec, oj] = medians(
        3,
        [&|| ours("--gen gen.py"), &|| ours(&format!("--spec '{SPEC}'")), &|| {
            peer::fuzz(&generator, &reference, &direct, peer_cases)
        }],
    );
    println!(
        "{language}, cases/s: oj {oj:.0}, --gen {with_generator:.0} ({:.1}×), --spec {with_spec:.0} ({:.1}×)",
        with_generator / oj,
        with_spec / oj
    );
}

/// Each round changes a program that includes `bits/stdc++.h`.
pub fn edit_and_judge() {
    bring_own(&["solution.cpp"]);
    fs::write(format!("{WORK}/edit.in"), "2\n3 4\n").unwrap();
    fs::write(format!("{WORK}/edit.ans"), "7\n").unwrap();
    let source = fs::read_to_string(format!("{WORK}/solution.cpp")).unwrap();
    let edits = Cell::new(u64::from(std::process::id()) << 16);
    let judge = || {
        let edit = edits.replace(edits.get() + 1);
        fs::write(format!("{WORK}/edit.cpp"), format!("{source}long edit = {edit};\n")).unwrap();
        seconds("callbluff judge custom edit.cpp --case edit.in")
    };
    let plain = || seconds("g++ -O2 -std=gnu++20 edit.cpp -o edit");
    // The header is precompiled in the background after the first build, while a user would edit.
    judge();
    std::thread::sleep(std::time::Duration::from_secs(15));
    let [ours, plain] = medians(ROUNDS, [&judge, &plain]);
    println!("Edit and judge again: {ours:.2} s, plain g++ {plain:.2} s ({:.2}×)", ours / plain);
}
