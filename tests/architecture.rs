//! The rules of docs/architecture.md that the compiler does not check.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

/// A module may import those on its own line and on later ones.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["report", "tui"],
    &["stress"],
    &["judge"],
    &["formats"],
    &["builtin", "generators"],
    &["problem"],
    &["generators::spec", "generators::rng"],
    &["spec"],
    &["run"],
    &["build"],
    &["sys"],
    &["files"],
    &["model"],
];

/// For each file, its module's path and its code without comments, strings and unit tests.
fn modules() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let noise = Regex::new(r##"(?s)//[^\n]*|r#".*?"#|'\\?"'|"(\\.|[^"\\])*""##).unwrap();
    let mut modules = BTreeMap::new();
    for entry in ["src", "generators"].iter().flat_map(|folder| WalkDir::new(root.join(folder))) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(root).unwrap().to_str().unwrap();
        let Some(name) = name.trim_start_matches("src/").strip_suffix(".rs") else { continue };
        if ["lib", "main"].contains(&name) || name.split('/').any(|part| part == "tests") {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let module = name.trim_end_matches("/mod").replace('/', "::");
        modules.insert(module, noise.replace_all(code, "").into_owned());
    }
    modules
}

fn parent(path: &str) -> &str {
    path.rsplit_once("::").map_or("", |(parent, _)| parent)
}

fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// The paths in a tree such as `a::{b, c::{self, d as e}}`.
fn expand(tree: &str) -> Vec<String> {
    let (mut prefixes, mut paths) = (vec![String::new()], Vec::new());
    for piece in tree.split_inclusive(['{', ',', '}']) {
        let name = piece.trim_end_matches(['{', ',', '}']).split_whitespace().next();
        let path = format!("{}{}", prefixes.last().unwrap(), name.unwrap_or_default());
        if piece.ends_with('{') {
            prefixes.push(path);
            continue;
        }
        paths.extend(name.map(|_| path.trim_end_matches("::self").to_owned()));
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    paths
}

fn absolute(module: &str, path: &str) -> String {
    match path.split_once("::") {
        Some(("crate", rest)) => rest.to_owned(),
        Some(("super", rest)) => absolute(parent(module), rest),
        Some(("self", rest)) => absolute(module, rest),
        _ => format!("{module}::{path}").trim_start_matches("::").to_owned(),
    }
}

/// For each module, the modules that define what it names, past any re-export.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let modules = modules();
    let uses = Regex::new(r"\buse ([^;]+);|\b((?:crate|super)(?:::\w+)+)").unwrap();
    let paths_in = |module: &str, code: &str| -> Vec<String> {
        let trees = uses.captures_iter(code).filter_map(|found| found.get(1).or(found.get(2)));
        trees.flat_map(|tree| expand(tree.as_str())).map(|path| absolute(module, &path)).collect()
    };
    let paths: BTreeMap<&str, _> =
        modules.iter().map(|(module, code)| (module.as_str(), paths_in(module, code))).collect();
    let definer = |path: &String| {
        let mut path = path.clone();
        loop {
            let module = *paths.keys().rfind(|module| is_within(&path, module))?;
            let name = path[module.len()..].split("::").nth(1).map(|name| format!("::{name}"));
            let is_source = |source: &&String| {
                name.as_ref().is_some_and(|name| source.ends_with(name)) && **source != path
            };
            match paths[module].iter().find(is_source) {
                Some(source) => path = source.clone(),
                None => return Some(module.to_owned()),
            }
        }
    };
    let targets = |paths: &Vec<String>| paths.iter().filter_map(definer).collect();
    paths.iter().map(|(module, paths)| (module.to_string(), targets(paths))).collect()
}

#[test]
fn only_the_linux_back_end_is_unsafe_or_unix() {
    let platform = Regex::new(r"\b(unsafe|libc|rustix|signal_hook|os::(unix|linux|fd))\b").unwrap();
    let users: Vec<String> = (modules().into_iter())
        .filter_map(|(module, code)| platform.is_match(&code).then_some(module))
        .collect();
    let outside: Vec<_> = users.iter().filter(|module| !is_within(module, "sys::linux")).collect();
    assert!(!users.is_empty() && outside.is_empty(), "{outside:#?}");
}

#[test]
fn imports_point_down_the_layers() {
    let layer = |module: &str| {
        let index =
            LAYERS.iter().rposition(|names| names.iter().any(|name| is_within(module, name)));
        index.unwrap_or_else(|| panic!("{module} is in no layer"))
    };
    let imports = imports();
    assert!(imports["run::pool"].contains("model::failure"), "imports are not understood");
    let edges = imports.iter().flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
    let upward: Vec<_> = edges.filter(|(from, to)| layer(to) < layer(from)).collect();
    assert!(upward.is_empty(), "{upward:?}");
}

#[test]
fn no_files_import_each_other_apart_from_a_module_and_its_children() {
    let mut imports = imports();
    for (module, targets) in &mut imports {
        targets.retain(|target| !is_within(module, target));
    }
    // What remains after removing every file that is at either end of a chain lies on a cycle.
    loop {
        let before = imports.clone();
        imports.retain(|module, targets| {
            targets.retain(|target| before.contains_key(target));
            !targets.is_empty() && before.values().any(|targets| targets.contains(module))
        });
        if imports == before {
            break;
        }
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
