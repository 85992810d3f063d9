//! `export`: what a package holds, and how it reaches the disk.

use std::collections::BTreeSet;
use std::fs;

use crate::support::TestDir;

fn listing(dir: &TestDir, script: &str) -> Vec<String> {
    let run = dir.shell(&format!("{script} | LC_ALL=C sort")).exits(0);
    run.stdout.lines().map(str::to_owned).collect()
}

#[test]
fn each_format_has_its_own_layout_and_keys() {
    let dir = TestDir::new();
    dir.run("export bluff --out old").exits(0).complains("legacy format");
    dir.run("export bluff --out new --format 2025-09").exits(0);
    let parts = |folder| {
        listing(&dir, &format!("cd {folder}; find * -type f | grep -v 'secret/\\|submissions/'"))
    };
    assert_eq!(
        parts("old"),
        [
            "data/sample/sample.ans",
            "data/sample/sample.in",
            "data/sample/sample.interaction",
            "input_validators/validator/validator.cpp",
            "output_validators/interactor/interactor.cpp",
            "problem.yaml",
            "problem_statement/problem.en.tex",
        ]
    );
    assert_eq!(
        parts("new"),
        [
            "data/sample/sample.ans",
            "data/sample/sample.ans.download",
            "data/sample/sample.in",
            "data/sample/sample.in.download",
            "data/sample/sample.interaction",
            "input_validators/validator/validator.cpp",
            "output_validator/interactor.cpp",
            "problem.yaml",
            "statement/problem.en.tex",
        ]
    );
    let yaml = |path| serde_saphyr::from_str::<serde_json::Value>(&dir.read(path)).unwrap();
    let (old, new) = (yaml("old/problem.yaml"), yaml("new/problem.yaml"));
    assert_eq!(old["validation"], "custom interactive");
    assert_eq!(old["limits"], serde_json::json!({"memory": 1024, "output": 8}));
    assert_eq!(new["problem_format_version"], "2025-09");
    assert_eq!(new["type"], "interactive");
    assert_eq!(new["limits"]["time_limit"], 2.0);
    assert_eq!(new["limits"]["time_multipliers"]["ac_to_time_limit"], 1.0);
    assert_eq!(old["uuid"], new["uuid"]);
}

#[test]
fn a_zip_has_the_package_at_its_top_level_with_a_time_limit_for_domjudge() {
    needs!("python3");
    let dir = TestDir::new();
    dir.run("export bluff --out folder").exits(0);
    assert!(!dir.run("export bluff --out bluff.zip").exits(0).stderr.contains("warning"));
    dir.shell("python3 -m zipfile -e bluff.zip unpacked && diff -r folder unpacked").exits(0);
    assert_eq!(dir.read("unpacked/.timelimit"), "2\n");

    dir.run("export bluff --out bluff.zip").exits(0);
    dir.run("export froggie --out bluff.zip").exits(2).complains("left alone");
    dir.run("export froggie --out new/froggie.zip").exits(0);
    dir.run("judge new/froggie.zip --only sample/sample-1 -- callbluff solve froggie").exits(0);
}

#[test]
fn the_sample_interaction_is_the_statements_game() {
    let dir = TestDir::new();
    dir.run("export bluff --out peg --format 2025-09").exits(0);
    dir.run("export bluff-dmoj --out dmoj --format 2025-09").exits(0);
    let joined = |path| dir.read(path).replace('\n', " ");
    let walk = "<2 <2 <1 <1 <N >F <0 >R >F <1 >F <0 >R >F <1 >R >F <0";
    assert_eq!(joined("peg/data/sample/sample.interaction"), format!("{walk} >.. >X. "));
    assert_eq!(joined("dmoj/data/sample/sample.interaction"), format!("{walk} >A >.. >X. "));
    assert_eq!(joined("peg/data/sample/sample.in.download"), "2 2 1 1 N 0 1 0 1 0 ");
    assert_eq!(joined("peg/data/sample/sample.ans.download"), "F R F F R F R F .. X. ");
    let asks_for_a = |path| dir.read(path).contains("\\texttt{A}");
    assert!(asks_for_a("dmoj/statement/problem.en.tex"));
    assert!(!asks_for_a("peg/statement/problem.en.tex"));
}

#[test]
fn the_data_is_the_default_suite_with_its_answers() {
    let dir = TestDir::new();
    dir.run("export froggie --out froggie").exits(0);
    dir.run("validate froggie froggie/data --strict").exits(0);
    let names = |arguments: &str| -> BTreeSet<String> {
        let run = dir.run(&format!("judge froggie --json {arguments} -- callbluff solve froggie"));
        assert!(!format!("{run:?}").contains("disagrees with the reference"));
        let cases = run.exits(0).json()["programs"][0]["cases"].as_array().unwrap().clone();
        let name = |case: &serde_json::Value| {
            let name = case["name"].as_str().unwrap().rsplit('/').next().unwrap();
            name.trim_start_matches(|first: char| first.is_ascii_digit() || first == '-').to_owned()
        };
        cases.iter().map(name).collect()
    };
    assert_eq!(names("--case froggie/data"), names(""));
    assert_eq!(listing(&dir, "ls froggie/data/sample/*.ans").len(), 5);
}

#[test]
fn solutions_go_where_the_format_allows_their_verdicts() {
    let dir = TestDir::new();
    dir.run("export bluff --out old").exits(0).complains("left out spins.cpp");
    dir.run("export bluff --out new --format 2025-09").exits(0).complains("left out no_flush");
    let failing = |folder| {
        listing(&dir, &format!("cd {folder}/submissions; ls */* | grep -v '^accepted\\|^wrong_'"))
    };
    let crash = "run_time_error/header_on_one_line.py";
    assert_eq!(
        failing("old"),
        [crash, "time_limit_exceeded/endless_turn.cpp", "time_limit_exceeded/no_flush.cpp"]
    );
    assert_eq!(failing("new"), ["rejected/endless_turn.cpp", crash]);
    assert_eq!(
        dir.read("new/submissions/submissions.yaml"),
        "rejected/endless_turn.cpp:\n  permitted: [AC, WA, TLE]\n  required: [TLE]\n"
    );
}

#[test]
fn the_rust_submissions_compile_on_a_judge_that_names_no_edition() {
    needs!("rustc");
    let dir = TestDir::new();
    dir.run("export bluff --out bluff").exits(0);
    dir.run("export froggie --out froggie").exits(0);
    dir.shell("for file in */submissions/*/*.rs; do rustc --emit=metadata $file || exit; done")
        .exits(0);
}

#[test]
fn an_export_is_the_same_in_a_new_folder_an_empty_one_and_again() {
    let dir = TestDir::new();
    dir.run("export bluff --out deep/down/first/").exits(0);
    dir.shell("mkdir second && cd second && callbluff export bluff --out . && ls problem.yaml")
        .exits(0);
    dir.run("export bluff --out second").exits(0);
    dir.shell("diff -r deep/down/first second").exits(0);
    assert_eq!(listing(&dir, "ls -A deep/down"), ["first"]);
}

#[test]
fn nothing_of_the_users_is_overwritten_or_added_to() {
    let dir = TestDir::new();
    dir.write("notes/mine.txt", "mine").write("file", "mine");
    dir.run("export bluff --out edited").exits(0);
    dir.write("edited/problem.yaml", "mine").shell("ln -s nowhere link").exits(0);
    let before = listing(&dir, "find .");
    dir.run("export bluff --out notes").exits(2).complains("notes holds something else");
    dir.run("export bluff --out edited").exits(2).complains("left alone");
    for path in ["file", "file/inside", "link"] {
        dir.run(&format!("export bluff --out {path}")).exits(2).complains(path);
    }
    assert_eq!(listing(&dir, "find ."), before);
    assert_eq!(dir.read("edited/problem.yaml") + &dir.read("file"), "minemine");
}

#[test]
fn an_export_that_fails_half_way_leaves_nothing() {
    let dir = TestDir::new();
    fs::create_dir(dir.path("empty")).unwrap();
    for folder in ["new", "empty"] {
        // The solutions and small boards fit in 8 KiB, and the largest boards do not.
        dir.shell(&format!("trap '' XFSZ; ulimit -f 8; callbluff export bluff --out {folder}"))
            .exits(2)
            .complains(&format!("cannot export to {folder}"));
    }
    assert_eq!(listing(&dir, "find ."), [".", "./empty"]);
}

#[test]
fn a_folder_name_that_other_tools_refuse_gets_a_warning() {
    let dir = TestDir::new();
    dir.run("export bluff-dmoj --out bluff-dmoj").exits(0).complains("a-z and 0-9");
    assert!(!dir.run("export bluff-dmoj --out dmoj2").exits(0).stderr.contains("warning"));
}

#[test]
fn callbluff_verifies_its_own_exports() {
    needs!("g++", "python3");
    let dir = TestDir::new();
    for (problem, format) in
        ["bluff", "froggie"].iter().flat_map(|p| [(p, "legacy"), (p, "2025-09")])
    {
        dir.run(&format!("export {problem} --out package --format {format}")).exits(0);
        // A few small cases, and one submission for each verdict that is quick to get.
        let kept = "depth_first.py|header_on_one_line|transposed|simulation.py|no_entering_cars";
        let cases = "secret/(00[1-3]|.*entering-car)";
        dir.shell(&format!("ls package/submissions/*/* | grep -vE '{kept}' | xargs rm")).exits(0);
        dir.shell(&format!("ls package/data/secret/* | grep -vE '{cases}' | xargs rm")).exits(0);
        dir.shell("rm -f package/submissions/submissions.yaml").exits(0);

        let results = dir.run("verify package --time-limit 20 --json").exits(0).json();
        let programs = results["programs"].as_array().unwrap().iter();
        let verdicts: BTreeSet<_> =
            programs.map(|program| program["verdict"].as_str().unwrap()).collect();
        assert!(verdicts.contains("AC") && verdicts.contains("WA"), "{results:#}");
        dir.run("validate package package/data").exits(0);
        fs::remove_dir_all(dir.path("package")).unwrap();
    }
}
