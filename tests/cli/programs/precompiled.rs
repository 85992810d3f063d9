//! Precompiled headers. A small stand-in for `bits/stdc++.h` keeps these quick.

use std::fs;

use crate::support::{SAMPLE_LEVEL, TestDir, eventually};

const LIBRARY: &str =
    "#pragma once\n#include <stdio.h>\n#ifndef WORD\n#define WORD \"safe\"\n#endif\n";
const MAIN: &str = "int main() { puts(WORD); }\n";

/// Its `g++` adds to the file `used` whenever the compiler takes a precompiled header.
fn dir() -> TestDir {
    let dir = TestDir::new();
    let compiler = format!(
        "#!/bin/sh\nPATH=${{PATH#*:}} g++ -H \"$@\" 2>{0:?}.$$\nstatus=$?\n\
         grep '^! ' {0:?}.$$ >> {0:?}\nexit $status\n",
        dir.path("used")
    );
    dir.write_executable("bin/g++", &compiler).write("a.in", SAMPLE_LEVEL);
    dir.write("lib/bits/stdc++.h", LIBRARY);
    dir
}

/// Runs `script`, waits for the background, and says whether a precompiled header was used.
fn uses_one(dir: &TestDir, script: &str, status: i32) -> bool {
    let setup = "export PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache CALLBLUFF_PRECOMPILE=1
        judge() { callbluff judge froggie --case a.in --compile-flags -Ilib \"$@\"; }";
    dir.write("used", "").shell(&format!("{setup}\n{script}")).exits(status);
    eventually("the background process ends", || dir.processes().is_empty());
    !dir.read("used").is_empty()
}

fn headers(dir: &TestDir) -> usize {
    let entries = fs::read_dir(dir.path("cache/callbluff/builds")).unwrap().flatten();
    entries.filter(|entry| entry.path().join("include").exists()).count()
}

#[test]
fn a_header_is_made_once_and_used_only_where_it_changes_nothing() {
    needs!("g++");
    let dir = dir();
    let save = |name: &str, before: &str| {
        dir.write(name, format!("{before}\n#include <bits/stdc++.h>\n{MAIN}"));
    };
    save("a.cpp", "// first");
    save("b.cpp", "// at the same time");
    uses_one(&dir, "judge a.cpp & judge b.cpp && wait $!", 0);
    assert_eq!(headers(&dir), 1);
    save("a.cpp", "// edited");
    assert!(uses_one(&dir, "judge a.cpp", 0));

    save("b.cpp", "#define WORD \"squish\"");
    assert!(!uses_one(&dir, "judge b.cpp", 1));
    save("b.cpp", "#pragma GCC optimize(\"O3\")");
    assert!(!uses_one(&dir, "judge b.cpp", 0));

    dir.write("lib/bits/stdc++.h", LIBRARY.replace("safe", "squish"));
    assert!(!uses_one(&dir, "judge a.cpp", 1));
    save("a.cpp", "// edited again");
    assert!(uses_one(&dir, "judge a.cpp", 1));
    assert_eq!(headers(&dir), 1);
}

#[test]
fn folders_with_the_same_testlib_share_its_header() {
    needs!("g++");
    let dir = dir();
    let testlib = "#ifndef _TESTLIB_H_\n#define _TESTLIB_H_\n#include <stdio.h>\n\
                   const char *WORD = \"safe\";\n#endif\n";
    for (folder, word, status, is_used) in
        [("a", "safe", 0, false), ("b", "safe", 0, true), ("c", "squish", 1, false)]
    {
        dir.write(&format!("{folder}/testlib.h"), testlib.replace("safe", word));
        dir.write(&format!("{folder}/a.cpp"), format!("#include \"testlib.h\"\n{MAIN}//{folder}"));
        assert_eq!(uses_one(&dir, &format!("judge {folder}/a.cpp"), status), is_used, "{folder}");
    }
}

#[test]
fn a_header_waits_its_turn_while_another_is_being_made() {
    needs!("g++");
    let dir = dir();
    dir.write("a.cpp", format!("#include <bits/stdc++.h>\n{MAIN}"));
    let hold_lock = "mkdir -p cache/callbluff; exec 9> cache/callbluff/precompile.lock; flock 9";
    uses_one(&dir, &format!("{hold_lock}; judge a.cpp && judge a.cpp"), 0);
    assert_eq!(headers(&dir), 1);
}

#[test]
fn none_is_made_in_a_small_cache_or_when_told_not_to() {
    needs!("g++");
    let dir = dir();
    for setting in ["CALLBLUFF_CACHE_MIB=100", "CALLBLUFF_PRECOMPILE=0"] {
        dir.write("a.cpp", format!("#include <bits/stdc++.h>\n{MAIN}// {setting}"));
        uses_one(&dir, &format!("{setting} judge a.cpp"), 0);
        assert_eq!(headers(&dir), 0, "{setting}");
    }
}
