//! `--csv`, and the submissions that cannot be run.

use std::collections::HashMap;

use crate::support::TestDir;

fn class() -> TestDir {
    let dir = TestDir::new();
    dir.write("t/1.in", "1\n").write("t/1.ans", "1\n").write("s/ann.sh", "cat\n");
    dir
}

fn rows(dir: &TestDir) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(dir.path("grades.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn every_submission_has_a_row_with_its_reason() {
    needs!("gcc", "zip");
    let dir = class();
    dir.write("s/bo.sh", "echo 2\n").write("s/cy.c", "int main( {").write("s/di.docx", "an essay");
    dir.write("ed/main.sh", "cat\n").shell("zip -qr s/ed.zip ed").exits(0);
    let judge = "callbluff judge custom s/* --case t --csv grades.csv";
    dir.shell(judge).exits(2).prints("not run");
    let rows = rows(&dir);
    let column = |name: &str| rows.iter().map(|row| row[name].as_str()).collect::<Vec<_>>();
    assert_eq!(column("program"), ["s/ann.sh", "s/bo.sh", "s/cy.c", "s/di.docx", "s/ed.zip"]);
    assert_eq!(column("verdict"), ["AC", "WA", "CE", "not run", "AC"]);
    assert_eq!(column("score"), [""; 5]);
    for (reason, cause) in
        column("reason").iter().zip(["", "expected 1, got 2", "error", "names no language"])
    {
        assert!(reason.contains(cause), "{reason}");
    }
    dir.run("judge custom s/ed.zip --case t").exits(0).complains("taken as one program");
    let essay = &dir.shell(&format!("{judge} --json")).json()["programs"][4];
    assert!(
        essay["verdict"].is_null() && essay["message"].as_str().unwrap().contains("di.docx"),
        "{essay}"
    );
}

#[test]
fn names_and_messages_stay_text() {
    let dir = class();
    dir.write("=1+1.sh", "cat\n")
        .write("Åsa, \"A\".sh", "cat\n")
        .write("check.sh", "printf ' @SUM(1)\\n=2' >&2; exit 1\n");
    dir.run(r#"judge custom =1+1.sh 'Åsa, "A".sh' --case t --checker check.sh --csv grades.csv"#)
        .exits(1);
    assert!(dir.read("grades.csv").starts_with('\u{feff}'));
    let rows = rows(&dir);
    assert_eq!(
        [&rows[0]["program"], &rows[0]["reason"], &rows[1]["program"]],
        ["'=1+1.sh", "'@SUM(1)", "Åsa, \"A\".sh"]
    );
}

#[test]
fn a_forgotten_file_name_does_not_cost_a_submission() {
    let dir = class();
    dir.run("judge custom --case t --csv s/ann.sh s/ann.sh").exits(2).complains("left alone");
    assert_eq!(dir.read("s/ann.sh"), "cat\n");
}
