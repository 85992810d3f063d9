//! The language table. Each program in `tests/languages` maps a board of one row and two columns.

use crate::support::{SAMPLE_LEVEL, TestDir, has_tools, skip};

fn plays(file: &str) {
    let dir = TestDir::new();
    dir.write("free.in", "1 2 1 1 E ..").write("wall.in", "1 2 1 1 E .X");
    dir.bring(&format!("tests/languages/{file}"));
    let judge = format!("judge bluff {file} --case free.in --case wall.in");
    dir.run(&judge).exits(0);
    let confined = dir.run(&format!("{judge} --sandbox"));
    if !confined.stderr.contains("will not run a program unconfined") {
        confined.exits(0);
    }
}

/// CI installs the light toolchains. The heavy ones are tried wherever they happen to be.
macro_rules! languages {
    ($($weight:ident $test:ident: $tool:literal $file:literal,)+) => {$(
        #[test]
        fn $test() {
            if $weight($tool) {
                plays($file);
            }
        }
    )+};
}

fn light(tool: &str) -> bool {
    has_tools(&[tool])
}

fn heavy(tool: &str) -> bool {
    // A version manager's shim can be there without its tool, and then exits as a shell would.
    let asked = TestDir::new().tool(tool).arg("--version").output();
    let works = asked.is_ok_and(|output| output.status.code() != Some(127));
    if !works {
        skip(&format!("{tool} is not installed"));
    }
    works
}

languages! {
    light c_plays: "gcc" "peek.c",
    light cpp_plays: "g++" "peek.cpp",
    light rust_plays: "rustc" "peek.rs",
    light python_plays: "python3" "peek.py",
    light java_plays: "javac" "peek.java",
    light javascript_plays: "node" "peek.js",
    light perl_plays: "perl" "peek.pl",
    light ruby_plays: "ruby" "peek.rb",
    light php_plays: "php" "peek.php",
    heavy python2_plays: "python2" "peek.py2",
    heavy pypy_plays: "pypy3" "peek.pypy",
    heavy go_plays: "go" "peek.go",
    heavy pascal_plays: "fpc" "peek.pas",
    heavy haskell_plays: "ghc" "peek.hs",
    heavy scheme_plays: "guile" "peek.scm",
    heavy ocaml_plays: "ocamlopt" "peek.ml",
    heavy csharp_plays: "mcs" "peek.cs",
}

#[test]
#[cfg(target_arch = "x86_64")]
fn assembly_plays() {
    needs!("nasm");
    plays("peek.asm");
}

const CONFIGURATION: &str = "config/callbluff/languages.toml";

#[test]
fn users_add_a_language_in_a_file_saved_any_way() {
    let dir = TestDir::new();
    let row = "\u{feff}format = 1\r\n[language.text]\r\nextensions = ['txt']\r\ntools = ['cat']\r\nrun = '{tool} {source}'\r\n";
    dir.write(CONFIGURATION, row)
        .write("a.in", SAMPLE_LEVEL)
        .write("my answer.txt", "safe")
        .write("other", "safe");
    dir.run("judge froggie --case a.in 'my answer.txt'").exits(0);
    dir.run("judge froggie --case a.in other --language text").exits(0);
    dir.run("list languages").prints(".txt").prints(".cpp");
}

#[test]
fn users_override_one_field_and_keep_the_rest() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL)
        .write("a.c", "#include <stdio.h>\nint main() { puts(ANSWER); }\n");
    dir.run("judge froggie --case a.in a.c").exits(1).prints("CE");
    dir.write(
        CONFIGURATION,
        r#"language.c.compile = ["{tool} '-DANSWER=\"safe\"' -o {program} {source}"]"#,
    );
    dir.run("judge froggie --case a.in a.c").exits(0);
}

#[test]
fn a_bad_configuration_is_named_with_its_cause() {
    let dir = TestDir::new();
    for (contents, cause) in [
        ("[language.c]\nalowance_mib = 1", "alowance_mib"),
        ("[language.new]\ntools = ['cat']", "needs `tools` and `run`"),
        ("[language.c]\nrun = \"'\"", "quote"),
        ("format = 2", "format 2"),
        ("[language", "line 1"),
    ] {
        dir.write(CONFIGURATION, contents)
            .run("list")
            .exits(2)
            .complains("languages.toml")
            .complains(cause);
    }
}
