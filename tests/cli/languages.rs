//! The language table. Each program in `tests/languages` maps a board of one row and two columns,
//! as it is, in the sandbox, with a byte-order mark and as UTF-16.

mod errors;
mod jvm;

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
    let source = format!("\u{feff}{}", dir.read(file));
    let utf16: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    dir.write(file, source).run(&judge).exits(0);
    dir.write(file, utf16).run(&judge).exits(0);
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
    light bash_plays: "bash" "peek.sh",
    heavy kotlin_plays: "kotlinc" "peek.kt",
    heavy python2_plays: "python2" "peek.py2",
    light pypy_plays: "pypy3" "peek.pypy",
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

#[test]
fn includes_and_imports_are_found_from_a_utf16_source_and_may_be_utf16_themselves() {
    needs!("gcc", "python3");
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()
    };
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL).write("word.h", utf16("#define WORD \"safe\"\r\n"));
    let source = "#include <stdio.h>\n#include \"../word.h\"\nint main() { puts(WORD); }\n";
    dir.write("c/wide.c", utf16(source)).write("c/narrow.c", source);
    dir.write("a.py", utf16("import word\n")).write("word.py", "print('safe')\n");
    dir.run("judge froggie c/wide.c c/narrow.c a.py --case a.in").exits(0);
    dir.write("word.h", utf16("#define WORD nowhere\n"));
    let header = format!(" {}", dir.path("c/wide.c").display());
    dir.run("judge froggie c/wide.c --case a.in --json").rules("CE", &header);
    dir.write("unmarked.c", &utf16(source)[2..]);
    dir.run("judge froggie unmarked.c --case a.in --json").rules("CE", "UTF-16");
}

#[test]
fn a_comment_in_a_windows_code_page_still_compiles() {
    needs!("gcc", "javac");
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    dir.write("a.c", b"// caf\xe9\n#include <stdio.h>\nint main() { puts(\"safe\"); }\n");
    let java = b"// caf\xe9\nclass A { public static void main(String[] a) { System.out.println(\"safe\"); } }";
    dir.write("A.java", java).run("judge froggie a.c A.java --case a.in --time-limit 10").exits(0);
}

#[test]
fn online_judge_is_set_in_each_languages_usual_way() {
    needs!("python3", "javac", "rustc", "php", "node");
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    dir.write("a.py", "import os\nif 'ONLINE_JUDGE' in os.environ: print('safe')");
    dir.write("a.js", "if (process.env.ONLINE_JUDGE) console.log('safe')");
    dir.write("a.php", "<?php if (get_cfg_var('ONLINE_JUDGE')) echo 'safe';");
    dir.write("a.rs", r#"#[cfg(ONLINE_JUDGE)] fn main() { env!("ONLINE_JUDGE"); print!("safe") }"#);
    let java = "class A { public static void main(String[] a) {
        if (Boolean.getBoolean(\"ONLINE_JUDGE\")) System.out.println(\"safe\"); } }";
    dir.write("A.java", java);
    let judge = "judge froggie --case a.in --time-limit 10";
    dir.run(&format!("{judge} a.py a.js a.php a.rs A.java -- python3 a.py")).exits(0);
}

#[test]
fn a_stack_overflow_in_a_rust_thread_is_mle() {
    needs!("rustc");
    let source = "fn f(n: u64) -> u64 { std::hint::black_box(f(std::hint::black_box(n + 1))) + 1 }
        fn main() { std::thread::spawn(|| f(0)).join().unwrap(); }";
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL).write("a.rs", source);
    dir.run("judge froggie a.rs --case a.in --json").rules("MLE", "stack");
}

#[test]
fn a_users_flag_replaces_one_that_the_compiler_takes_only_once() {
    needs!("rustc");
    let dir = TestDir::new();
    let source = r#"fn main() { if let Some(word) = Some("safe") && true { println!("{word}") } }"#;
    dir.write("a.in", SAMPLE_LEVEL).write("a.rs", source);
    let judge = "judge froggie a.rs --case a.in";
    dir.run(&format!("{judge} --json")).rules("CE", "2024");
    dir.run(&format!("{judge} --compile-flags '--edition 2024'")).exits(0);
    dir.run(&format!("{judge} --compile-flags='--edition=2024 --crate-name mine'")).exits(0);
}

#[test]
fn the_gmp_rows_link_the_library_or_say_that_it_is_missing() {
    needs!("gcc");
    let dir = TestDir::new();
    let source = "#include <stdio.h>\n#include <gmp.h>\n\
        int main() { mpz_t n; mpz_init_set_ui(n, 1); if (mpz_sgn(n)) puts(\"safe\"); }\n";
    dir.write("a.in", SAMPLE_LEVEL).write("a.c", source);
    let judge = "judge froggie a.c --case a.in --language cgmp";
    dir.write("b.c", "#include <gmp.h>\n");
    let hidden = "judge froggie b.c --language cgmp --compile-flags 'c: -nostdinc'";
    if dir.shell("gcc -E b.c").status == Some(0) {
        dir.run(judge).exits(0);
    } else {
        skip("libgmp-dev is not installed");
    }
    dir.write("b.c", "#include \"gmp.h\"\n").run(hidden).exits(2).complains("libgmp-dev");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn an_edited_assembly_include_causes_a_new_build() {
    needs!("nasm");
    let source = "global _start\n_start: mov eax, 1\nmov edi, 1\nmov rsi, word_\nmov edx, 4\n\
                  syscall\nmov eax, 60\nxor edi, edi\nsyscall\nword_:\n%include \"word.mac\"\n";
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL).write("src/a.asm", source);
    for (word, status) in [("safe", 0), ("sure", 1)] {
        dir.write("word.mac", format!("db '{word}'\n"));
        dir.run("judge froggie src/a.asm --case a.in").exits(status);
    }
}

#[test]
fn an_edited_pascal_unit_or_include_causes_a_new_build() {
    if !heavy("fpc") {
        return;
    }
    let dir = TestDir::new();
    dir.write("a.in", SAMPLE_LEVEL);
    dir.write("a.pas", "uses\n  math,\n  start;\n{$I rest.inc}\nbegin writeln(A, B) end.");
    for (start, rest, status) in
        [("sa", "fe", 0), ("sa", "ne", 1), ("s", "afe", 0), ("c", "afe", 1)]
    {
        let unit = format!("unit start; interface const A = '{start}'; implementation end.");
        dir.write("start.pas", unit).write("rest.inc", format!("const B = '{rest}';"));
        dir.run("judge froggie a.pas --case a.in").exits(status);
    }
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
        ("[language.c]\nuncaught_error = '('", "uncaught_error"),
        ("[language.new]\nbase = 'none'", "`base` must name"),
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
