//! When a cached build is used. No compiler runs: a test writes the dependency file itself.

use std::sync::Arc;

use tempfile::TempDir;

use super::*;
use crate::build::language::Languages;

struct Fixture {
    root: TempDir,
    language: Arc<Language>,
    source: &'static str,
    options: Options,
}

impl Fixture {
    fn new() -> Self {
        let language = Arc::clone(Languages::overlaid("").unwrap().named("c").unwrap());
        let root = TempDir::new().unwrap();
        let fixture = Self { root, language, source: "one/a.c", options: Options::default() };
        fixture.write("cc", "a compiler");
        for folder in ["one", "two"] {
            fixture.write(&format!("{folder}/a.c"), "#include \"a.h\"\n#include PASTED\n");
            fixture.write(&format!("{folder}/a.h"), "#include \"b.h\"");
            fixture.write(&format!("{folder}/pasted.h"), "");
        }
        fixture.write("library/b.h", "");
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        files::replace(&self.path(name), text.as_bytes()).unwrap();
    }

    fn with<T>(&self, action: impl FnOnce(Compilation<'_>, &Cache) -> T) -> T {
        let (tool, sources) = (&self.path("cc"), &[self.path(self.source)]);
        let Self { language, options, .. } = self;
        action(Compilation { language, tool, sources, options }, &Cache::at(&self.path("cache")))
    }

    /// Caches a build whose compiler says that it read these files.
    fn build(&self, read: &[&str]) {
        self.with(|compilation, cache| {
            let draft = cache.draft(true).unwrap();
            let read: Vec<_> = read.iter().map(|name| self.path(name).into_os_string()).collect();
            let rule = format!("program: {}\n", read.join(" ".as_ref()).display());
            fs::write(draft.folder.join("program.d"), rule).unwrap();
            fs::write(draft.folder.join(PROGRAM), "").unwrap();
            let dependencies = Dependencies::record(compilation.inputs(), &draft.folder, None);
            Record { dependencies, ..Record::default() }.finish(&draft.folder).unwrap();
            cache.keep(draft, &compilation.key().unwrap());
        });
        assert!(self.is_cached());
    }

    fn is_cached(&self) -> bool {
        self.with(|compilation, cache| {
            compilation.find(cache, &compilation.key().unwrap()).is_some()
        })
    }
}

const READ: [&str; 4] = ["one/a.c", "one/a.h", "one/pasted.h", "library/b.h"];

#[test]
fn a_change_to_any_file_that_was_read_is_noticed() {
    let fixture = Fixture::new();
    for name in READ.into_iter().chain(["cc"]) {
        fixture.build(&READ);
        fixture.write(name, "changed");
        assert!(!fixture.is_cached(), "{name}");
    }
}

#[test]
fn other_files_and_a_save_without_changes_are_not() {
    let fixture = Fixture::new();
    fixture.build(&READ);
    fixture.write("one/other.h", "new");
    fixture.write("one/pasted.h", "");
    assert!(fixture.is_cached());
}

#[test]
fn a_copy_of_the_folder_shares_the_build_until_its_headers_differ() {
    let mut fixture = Fixture::new();
    fixture.build(&READ);
    fixture.source = "two/a.c";
    assert!(fixture.is_cached());
    fixture.write("two/pasted.h", "changed");
    assert!(!fixture.is_cached());
}

#[test]
fn a_new_header_that_hides_another_is_noticed() {
    let mut fixture = Fixture::new();
    fixture.write("first/unused.h", "");
    fixture.options.flags = vec!["-I".into(), fixture.path("first").into()];
    for name in ["first/pasted.h", "one/b.h"] {
        fixture.build(&READ);
        fixture.write(name, "");
        assert!(!fixture.is_cached(), "{name}");
    }
}

#[test]
fn without_a_complete_list_the_files_that_the_source_mentions_count() {
    let fixture = Fixture::new();
    fixture.build(&["library/b.h"]);
    fixture.write("one/a.h", "changed");
    assert!(!fixture.is_cached());
}

#[test]
fn flags_sanitizers_the_sandbox_and_the_language_row_are_part_of_the_key() {
    let changes: [fn(&mut Fixture); 4] = [
        |fixture| fixture.options.flags.push("-O0".into()),
        |fixture| fixture.options.sanitize = true,
        |fixture| fixture.options.sandbox = true,
        |fixture| {
            let languages = Languages::overlaid("language.c.optional = '-s'").unwrap();
            fixture.language = Arc::clone(languages.named("c").unwrap());
        },
    ];
    let mut fixture = Fixture::new();
    for (index, change) in changes.iter().enumerate() {
        fixture.build(&READ);
        change(&mut fixture);
        assert!(!fixture.is_cached(), "change {index}");
    }
}
