//! The test data: cases in nested groups, each inheriting its arguments from above.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::manifest::Manifest;
use super::yaml::Table;
use crate::files::Content;
use crate::problem::{Arguments, CaseOptions, Group, Node, TestCase};

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const KEYS: &str = "args input_validator_args output_validator_args input_validator_flags \
    output_validator_flags static_validator_args input_visualizer_args output_visualizer_args \
    full_feedback hint description max_score score_aggregation static_validation_score \
    require_pass scoring on_reject grading grader_flags accept_score reject_score range";
const DEEPEST_GROUP: usize = 32;

#[derive(Default)]
pub struct Data {
    pub root: Group,
    /// In the order of judging.
    pub cases: Vec<Arc<TestCase>>,
    /// The index in `cases` of each input file.
    pub by_input: BTreeMap<PathBuf, usize>,
    /// That of the last group with cases, which is as a rule the least restricted.
    pub usual: CaseOptions,
    pub warnings: Vec<String>,
}

impl Data {
    /// `shown_root` is the folder as the user wrote it, unless the package is a zip.
    pub fn read(root: &Path, shown_root: Option<&Path>, manifest: &Manifest) -> Result<Self> {
        let mut walk = Walk { root, shown_root, manifest, data: Self::default() };
        let mut top = CaseOptions::default();
        top.checkers.shared.clone_from(&manifest.validator_flags);
        let top = walk.group_setup("data", top)?;
        walk.data.usual = top.clone();
        for group in ["data/sample", "data/secret"] {
            let group = walk.group(group, &top)?;
            walk.data.root.children.push(Node::Group(group));
        }
        Ok(walk.data)
    }
}

struct Walk<'a> {
    root: &'a Path,
    shown_root: Option<&'a Path>,
    manifest: &'a Manifest,
    data: Data,
}

impl Walk<'_> {
    fn group(&mut self, group: &str, inherited: &CaseOptions) -> Result<Group> {
        ensure!(
            group.matches('/').count() <= DEEPEST_GROUP,
            "{group}: groups nest over {DEEPEST_GROUP} deep"
        );
        let setup = self.group_setup(group, inherited.clone())?;
        let mut entries = super::entries(&self.root.join(group))?;
        entries.sort_by_key(|(name, _)| name.strip_suffix(".in").unwrap_or(name).to_owned());
        let mut children = Vec::new();
        for (name, path) in entries {
            if path.is_dir() {
                if !(name.ends_with(".files") && path.with_extension("in").exists()) {
                    children.push(Node::Group(self.group(&format!("{group}/{name}"), &setup)?));
                }
            } else if let Some(stem) = name.strip_suffix(".in") {
                let case = format!("{group}/{stem}");
                let mut own = self.overlay(&format!("{case}.yaml"), setup.clone())?;
                own.files = Some(path.with_extension("files")).filter(|folder| folder.is_dir());
                self.data.by_input.insert(path.clone(), self.data.cases.len());
                let case = Arc::new(TestCase {
                    answer: Some(path.with_extension("ans"))
                        .filter(|answer| answer.is_file())
                        .map(Content::File),
                    path: self.shown_root.map(|root| root.join(format!("{case}.in"))),
                    options: Arc::new(own),
                    ..TestCase::with_input(case.trim_start_matches("data/"), Content::File(path))
                });
                children.push(Node::Case(Arc::clone(&case)));
                self.data.cases.push(case);
                self.data.usual = setup.clone();
            } else if name.ends_with(".ans") && !path.with_extension("in").exists() {
                self.data
                    .warnings
                    .push(format!("{group}/{name} has no .in file, so it is not a case"));
            }
        }
        Ok(Group {
            name: group.trim_start_matches("data/").to_owned(),
            children,
            ..Group::default()
        })
    }

    fn group_setup(&mut self, group: &str, inherited: CaseOptions) -> Result<CaseOptions> {
        GROUP_FILES
            .iter()
            .rev()
            .try_fold(inherited, |setup, file| self.overlay(&format!("{group}/{file}"), setup))
    }

    fn overlay(&mut self, file: &str, mut setup: CaseOptions) -> Result<CaseOptions> {
        let Some(table) =
            Table::read(&self.root.join(file), file, |text| self.manifest.expand(text))?
        else {
            return Ok(setup);
        };
        self.data.warnings.extend(table.strangers(KEYS));
        setup.arguments = table.words("args")?.unwrap_or(setup.arguments);
        setup.validators = arguments(&table, "input")?.unwrap_or(setup.validators);
        if let Some(mut own) = arguments(&table, "output")? {
            own.shared.splice(..0, self.manifest.validator_flags.iter().cloned());
            setup.checkers = own;
        }
        Ok(setup)
    }
}

fn arguments(table: &Table, side: &str) -> Result<Option<Arguments>> {
    let keys = ["args", "flags"].map(|suffix| format!("{side}_validator_{suffix}"));
    let Some(key) = keys.iter().find(|key| table.get(key).is_some()) else { return Ok(None) };
    if !table.get(key).is_some_and(Value::is_object) {
        return Ok(table.words(key)?.map(|shared| Arguments { shared, named: BTreeMap::new() }));
    }
    let map = table.table(key)?;
    let mut named = BTreeMap::new();
    if map.get("flags").is_some() || (key.ends_with("flags") && map.get("name").is_some()) {
        let name =
            map.text("name")?.with_context(|| format!("{}: `name` is missing", map.place))?;
        named.insert(name, map.words("flags")?.unwrap_or_default());
    } else {
        for name in map.entries.keys() {
            named.insert(name.clone(), map.words(name)?.unwrap_or_default());
        }
    }
    Ok(Some(Arguments { shared: Vec::new(), named }))
}
