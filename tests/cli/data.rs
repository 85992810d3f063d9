//! `gen`, `validate`, `solve`, and the commands that describe callbluff.

use crate::support::{SAMPLE_BOARD, TestDir};

#[test]
fn generated_cases_are_fair_and_come_with_their_answers() {
    let dir = TestDir::new();
    for problem in ["bluff", "froggie"] {
        dir.run(&format!("gen {problem} --seed 1 --count 30 --max-size 9x9 --out {problem}"))
            .exits(0);
        assert_eq!(dir.path(problem).read_dir().unwrap().count(), 60);
        dir.run(&format!("validate {problem} {problem} --strict")).exits(0);
        let run = dir.run(&format!(
            "judge {problem} --memory-limit 256 --case {problem} -- callbluff solve {problem}"
        ));
        assert_eq!(run.exits(0).prints("30 of 30").stderr, "");
    }
    dir.shell(
        "for f in froggie/*.in; do callbluff solve froggie < $f | cmp - ${f%in}ans || exit; done",
    )
    .exits(0);
}

#[test]
fn the_printed_seed_makes_the_same_case_again() {
    let dir = TestDir::new();
    let first = dir.run("gen bluff --size 7x12").exits(0);
    assert!(first.stdout.starts_with("7\n12\n"));
    assert_eq!(dir.run(&format!("gen bluff --size 7x12 --{}", first.stderr)).stdout, first.stdout);
}

#[test]
fn gen_overwrites_nothing() {
    let dir = TestDir::new();
    let arguments = "gen bluff --seed 1 --family maze --size 5x5 --out data";
    dir.run(arguments).exits(0);
    dir.run(arguments).exits(0);
    dir.write("data/seed1-001-maze-5x5.in", "mine");
    dir.run(arguments).exits(2).complains("left alone");
    assert_eq!(dir.read("data/seed1-001-maze-5x5.in"), "mine");
}

#[test]
fn gen_refuses_what_it_cannot_make() {
    let dir = TestDir::new();
    dir.run("gen bluff --size 101x5").exits(2).complains("outside the limits");
    dir.run("gen bluff --count 2").exits(2).complains("--out");
}

#[test]
fn disputed_cases_pass_validation_unless_it_is_strict() {
    let dir = TestDir::new();
    for problem in ["bluff", "froggie"] {
        dir.write("a.in", dir.run(&format!("gen {problem} --disputed --seed 1")).stdout);
        dir.run(&format!("validate {problem} a.in")).exits(0).prints("disputed  a.in: ");
        dir.run(&format!("validate {problem} a.in --strict")).exits(1);
    }
}

#[test]
fn validate_names_the_line_and_goes_on_to_the_next_file() {
    let dir = TestDir::new();
    dir.write("crlf.in", SAMPLE_BOARD.replace('\n', "\r\n"))
        .write("six.in", format!("2\n{SAMPLE_BOARD}"));
    dir.run("validate bluff six.in crlf.in")
        .exits(1)
        .prints("invalid   six.in: line")
        .prints("fair      crlf.in");
    dir.run("validate bluff crlf.in --strict").exits(1).prints("line 1: not canonical");
    dir.run("validate bluff gone.in crlf.in").exits(2).prints("fair").complains("gone.in");
}

#[test]
fn callbluff_describes_itself() {
    let dir = TestDir::new();
    dir.run("list")
        .exits(0)
        .prints("bluff-dmoj")
        .prints("maze")
        .prints("closed-form")
        .prints(".hs");
    dir.run("doctor").exits(0).prints("Rust").prints("Landlock");
    dir.run("man").exits(0).prints(".TH callbluff 1").prints(r"\-\-exhaustive");
    dir.shell("source <(callbluff completions bash) && complete -p callbluff").exits(0);
    dir.run("solve bluff depthfirst").exits(2).complains("did you mean depth-first?");
    let help = dir.run("--help").exits(0).stdout;
    let commands = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands =
        commands.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    for command in
        commands.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help")
    {
        dir.run(&format!("{command} --help")).exits(0).prints("Examples:");
    }
}

#[test]
fn junit_is_valid_whatever_the_program_printed() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write_executable(
        "a<&\"\x01",
        "#!/bin/sh\nprintf '\\0\\1\\377]]><\\357\\277\\277' | tee /dev/stderr\n",
    );
    let count =
        "import xml.etree.ElementTree as E; print(len(E.parse('out.xml').findall('.//failure')))";
    for command in ["judge froggie a* --fail-fast", "fuzz bluff a*"] {
        dir.shell(&format!("callbluff {command} --junit out.xml")).exits(1);
        assert_eq!(dir.shell(&format!("python3 -c \"{count}\"")).exits(0).stdout, "1\n");
    }
}

#[test]
fn a_report_replaces_only_a_report() {
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_BOARD).write("log", "earlier\n");
    let judge = |flags| {
        format!(
            "callbluff judge bluff --memory-limit 256 --case a.in {flags} -- callbluff solve bluff"
        )
    };
    for flags in ["--junit a.in", "--html a.in"] {
        dir.shell(&judge(flags)).exits(2).complains("left alone");
    }
    assert_eq!(dir.read("a.in"), SAMPLE_BOARD);
    dir.shell(&[judge("--junit x --html y"), judge("--junit x --html y")].join(" && ")).exits(0);
    dir.shell(&format!("{} >> log", judge("--junit /dev/stdout"))).exits(0);
    assert!(dir.read("log").starts_with("earlier\nAC") && dir.read("log").contains("<?xml"));
}
