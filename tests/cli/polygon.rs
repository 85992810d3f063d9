//! Polygon packages, standard and full.

use serde_json::json;

use crate::support::TestDir;

const DOUBLE: &str = "read n; echo $((2 * n))\n";
const GROUPS: &str = r#"<groups>
    <group name="small" points="30.0" points-policy="complete-group"/>
    <group name="odd" points-policy="each-test"/>
    <group name="large" points="50.0" points-policy="complete-group">
        <dependencies><dependency group="small"/></dependencies>
    </group></groups>"#;
const SCORED_TESTS: &str = r#"
    <test method="manual" group="small" points="30.0" sample="true"/>
    <test method="generated" cmd="gen 03" group="odd" points="5.0"/>
    <test method="generated" cmd="gen 2" group="small" points="0.0"/>
    <test method="generated" cmd="gen 5" group="odd" points="15.0"/>
    <test method="generated" cmd="gen 1000" group="large" points="50.0"/>"#;

#[derive(Default)]
struct Package<'a> {
    judging: &'a str,
    tests: &'a str,
    groups: &'a str,
    resources: &'a str,
    assets: &'a str,
    /// Each with its tag, its file name and its source.
    solutions: &'a [(&'a str, &'a str, &'a str)],
}

impl Package<'_> {
    /// A standard package in `p`: one manual test with Windows line ends, and no answers.
    fn write(&self) -> TestDir {
        let Self { judging, tests, groups, resources, assets, solutions } = self;
        let dir = TestDir::new();
        let solution = |&(tag, name, source): &(&str, &str, &str)| {
            dir.write(&format!("p/solutions/{name}"), source);
            format!(
                r#"<solution tag="{tag}"><source path="solutions/{name}" type="x"/></solution>"#
            )
        };
        let solutions: String = solutions.iter().map(solution).collect();
        let tests =
            if tests.is_empty() { r#"<test method="manual"/><test cmd="gen 7"/>"# } else { tests };
        let manifest = format!(
            r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
            <problem short-name="double"><judging {judging}><testset name="tests">
                <time-limit>1000</time-limit><memory-limit>67108864</memory-limit>
                <input-path-pattern>tests/%02d</input-path-pattern>
                <answer-path-pattern>tests/%02d.a</answer-path-pattern>
                <tests>{tests}</tests>{groups}</testset></judging>
            <files><resources>{resources}</resources>
                <executables><executable><source path="files/gen.sh"/></executable></executables></files>
            <assets><checker type="testlib"><source path="files/check.sh"/></checker>{assets}
                <validators><validator><source path="files/val.sh"/></validator></validators>
                <solutions>{solutions}</solutions></assets></problem>"#
        );
        let log = dir.path("generated").display().to_string();
        dir.write("p/problem.xml", manifest).write("p/tests/01", "1\r\n");
        dir.write("p/files/gen.sh", format!("echo $1 >> {log}; echo $((10#$1))\n"));
        dir.write(
            "p/files/check.sh",
            "cmp -s $2 $3 || { echo wrong answer differs >&2; exit 1; }\n",
        );
        dir.write(
            "p/files/val.sh",
            "read n; [ \"$*\" != '--testset tests --group small' ] || [ $n -le 2 ]\n",
        );
        dir
    }
}

const MAIN: (&str, &str, &str) = ("main", "main.sh", DOUBLE);

#[test]
fn missing_tests_and_answers_are_made_once_and_outside_the_package() {
    let dir =
        Package { tests: SCORED_TESTS, groups: GROUPS, solutions: &[MAIN], ..Default::default() }
            .write();
    let listing = || dir.shell("find p -type f | sort | xargs cksum").stdout;
    let before = listing();
    for _ in 0..2 {
        dir.run("judge p p/solutions/main.sh -j 1").exits(0).prints("passed 5 of 5");
    }
    assert_eq!((dir.read("generated").as_str(), listing()), ("03\n2\n5\n1000\n", before));
    dir.write("p/solutions/main.sh", "read n; echo $((3 * n))\n").write("double.sh", DOUBLE);
    dir.run("judge p double.sh").exits(1);
}

#[test]
fn groups_pay_by_their_policies_and_dependencies() {
    let dir =
        Package { tests: SCORED_TESTS, groups: GROUPS, solutions: &[MAIN], ..Default::default() }
            .write();
    for (wrong_on, status, total, groups) in [
        (0, 0, 100, [30, 20, 50]),
        (2, 1, 20, [0, 20, 0]),
        (5, 1, 85, [30, 5, 50]),
        (1000, 1, 50, [30, 20, 0]),
    ] {
        dir.write("a.sh", format!("read n; echo $((2 * n + (n == {wrong_on})))\n"));
        let program = &dir.run("judge p a.sh --json").exits(status).json()["programs"][0];
        let score = |name| {
            program["groups"]
                .as_array()
                .unwrap()
                .iter()
                .find(|group| group["name"] == name)
                .unwrap()["score"]
                .as_f64()
        };
        assert_eq!(program["score"].as_f64(), Some(total.into()), "{program:#}");
        assert_eq!(["small", "odd", "large"].map(score), groups.map(|score| Some(score.into())));
    }
}

#[test]
fn a_checkers_points_may_be_percentages() {
    let judging = r#"treat-points-from-checker-as-percent="true""#;
    let solutions = &[MAIN];
    let dir =
        Package { judging, tests: SCORED_TESTS, groups: GROUPS, solutions, ..Default::default() }
            .write();
    dir.write("p/files/check.sh", "echo points $(cat $2) >&2; exit 7\n");
    // The test 2 is worth nothing itself, but lowers its group and the one that depends on that.
    for (input, percent, total) in [(0, 0, 100), (2, 50, 60), (2, 0, 20), (5, 20, 88)] {
        dir.write("a.sh", format!("read n; echo $((n == {input} ? {percent} : 100))\n"));
        dir.run("judge p a.sh").exits((total < 100).into()).prints(&format!("score {total}/100"));
    }
    dir.run("judge p -- echo 101").exits(3).prints("must be a percentage");
}

#[test]
fn a_checkers_points_add_up_where_the_tests_state_none() {
    let dir = Package { solutions: &[MAIN], ..Default::default() }.write();
    dir.write("p/files/check.sh", "echo points $(cat $2) >&2; exit 7\n");
    dir.run("judge p -- echo 2.5").exits(0).prints("score 5,");
    dir.run("judge p -- echo 0").exits(1);
}

#[test]
fn a_tag_holds_on_the_tests_that_scoring_skips_unless_their_group_has_its_own() {
    let source = "read n; [ $n != $CRASH ] && echo $((2 * n + (n == 1)))\n";
    for (crash, extra, status) in [
        (0, "", 0),
        (2, "", 1),
        (1000, "", 1),
        (1000, r#"<extra-tag group="large" tag="failed"/>"#, 0),
        (2, r#"<extra-tag group="large" tag="rejected"/>"#, 1),
        (0, r#"<extra-tag group="small" tag="accepted"/>"#, 1),
        (2, r#"<extra-tag testset="tests" tag="rejected"/>"#, 0),
        (2, r#"<extra-tag testset="pretests" tag="rejected"/>"#, 1),
    ] {
        let source = source.replace("$CRASH", &crash.to_string());
        let solutions = &[MAIN, ("wrong-answer", "wa.sh", &source)];
        let dir = Package { tests: SCORED_TESTS, groups: GROUPS, solutions, ..Default::default() }
            .write();
        let end = r#"wa.sh" type="x"/>"#;
        let tagged = format!("{end}<extra-tags>{extra}</extra-tags>");
        dir.write("p/problem.xml", dir.read("p/problem.xml").replace(end, &tagged));
        dir.run("verify p -s wa.sh").exits(status).prints("20/100");
    }
}

#[test]
fn verify_holds_each_solution_to_its_tag() {
    let (wrong, slow) = ("echo 2\n", "read n; while [ $n = 7 ]; do :; done; echo 2\n");
    let solutions = [
        MAIN,
        ("wrong-answer", "wa.sh", wrong),
        ("rejected", "crash.sh", "exit 1\n"),
        ("time-limit-exceeded-or-memory-limit-exceeded", "slow.sh", slow),
        ("time-limit-exceeded-or-accepted", "either.sh", DOUBLE),
        ("do-not-run", "idle.sh", "exit 1\n"),
        ("accepted", "other.d", "void main() {}\n"),
        ("accepted", "mistagged.sh", wrong),
        ("memory-limit-exceeded", "small.sh", "exit 1\n"),
    ];
    let run = Package { solutions: &solutions, ..Default::default() }
        .write()
        .run("verify p --json")
        .exits(1);
    let document =
        run.complains("skipped solutions/idle.sh").complains("skipped solutions/other.d").json();
    let named = |as_expected: bool| {
        let programs = document["programs"].as_array().unwrap().iter();
        programs
            .filter(|program| program["as_expected"] == as_expected)
            .map(|program| program["program"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(json!(named(false)), json!(["solutions/mistagged.sh", "solutions/small.sh"]));
    assert_eq!(named(true).len(), 5);
}

#[test]
fn validators_get_each_tests_group() {
    let dir =
        Package { tests: SCORED_TESTS, groups: GROUPS, solutions: &[MAIN], ..Default::default() }
            .write();
    dir.run("validate p").exits(0);
    dir.write("p/tests/01", "3\r\n").run("validate p").exits(1).prints("invalid   01");
}

#[test]
fn a_full_package_needs_no_generator_and_may_be_a_zip() {
    needs!("zip");
    let dir = Package::default().write();
    dir.write("p/tests/01.a", "2\r\n")
        .write("p/tests/02", "4\n")
        .write("p/tests/02.a", "8\n")
        .write("a.sh", DOUBLE);
    dir.shell("zip -qr nested.zip p && cd p && zip -qr '../double-7$linux.zip' .").exits(0);
    for package in ["p", "p/problem.xml", "nested.zip", "'double-7$linux.zip'"] {
        dir.run(&format!("judge {package} a.sh")).exits(0).prints("passed 2 of 2");
    }
    assert!(!dir.path("generated").exists());
}

#[test]
fn an_interactors_output_goes_to_the_checker() {
    let assets = r#"<interactor><source path="files/interactor.sh"/></interactor>"#;
    let dir = Package { assets, solutions: &[MAIN], ..Default::default() }.write();
    dir.write("p/files/interactor.sh", "cat $1; read reply; echo $reply > $2\n");
    dir.run("verify p").exits(0);
    dir.run("judge p --json -- sh -c 'read n; echo 2'").exits(1).rules("WA", "differs");
}

#[test]
fn a_grader_is_compiled_with_each_solution() {
    needs!("gcc");
    let resources = r#"<file path="files/twice.h"/><file for-types="c.*" path="files/grader.c">
        <stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>"#;
    let main = ("main", "main.c", "#include \"twice.h\"\nint twice(int n) { return 2 * n; }\n");
    let dir = Package { resources, solutions: &[main], ..Default::default() }.write();
    dir.write("p/files/twice.h", "int twice(int n);\n");
    dir.write("p/files/grader.c", "#include <stdio.h>\n#include \"twice.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n");
    dir.write("a.c", "#include \"twice.h\"\nint twice(int n) { return n + 1; }\n");
    dir.run("judge p a.c").exits(1).prints("passed 1 of 2");
}

#[test]
fn programs_may_use_files_and_a_generator_may_write_its_tests() {
    let judging = r#"input-file="input.txt" output-file="output.txt""#;
    let tests =
        r#"<test method="manual"/><test cmd="gen" from-file="2"/><test cmd="gen" from-file="3"/>"#;
    let main = ("main", "main.sh", "read n < input.txt; echo $((2 * n)) > output.txt\n");
    let dir = Package { judging, tests, solutions: &[main], ..Default::default() }.write();
    dir.write("p/files/gen.sh", "echo 5 > 02; echo 6 > 03\n")
        .write("a.sh", "echo 12 > output.txt\n");
    let document = dir.run("judge p a.sh --json").exits(1).json();
    let verdicts: Vec<_> = document["programs"][0]["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["verdict"].clone())
        .collect();
    assert_eq!(verdicts, ["WA", "WA", "AC"]);
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    for (package, status, cause) in [
        (Package { judging: r#"run-count="2""#, ..Default::default() }, 2, "run-count"),
        (Package { tests: "<test", ..Default::default() }, 2, "problem.xml"),
        (
            Package { tests: r#"<test/><test cmd="other 1"/>"#, ..Default::default() },
            2,
            "other is not among the executables",
        ),
        (Package { tests: "<test/><test/>", ..Default::default() }, 2, "tests/02 is missing"),
        (
            Package { resources: r#"<file path="../../secret"/>"#, ..Default::default() },
            2,
            "outside the package",
        ),
        (Package::default(), 2, "no solution is tagged main"),
        (
            Package { solutions: &[("main", "main.sh", "exit 4")], ..Default::default() },
            3,
            "test 1: the reference",
        ),
    ] {
        package.write().run("judge p -- true").exits(status).complains(cause);
    }
}
