//! The test data: cases in nested groups, each inheriting its arguments from above.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::manifest::Manifest;
use super::yaml::Table;
use crate::problem::external::{Arguments, Setup};

const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const KEYS: &str = "args input_validator_args output_validator_args input_validator_flags \
    output_validator_flags static_validator_args input_visualizer_args output_visualizer_args \
    full_feedback hint description max_score score_aggregation static_validation_score \
    require_pass scoring on_reject grading grader_flags accept_score reject_score range";
const DEEPEST_GROUP: usize = 32;

#[derive(Default)]
pub struct Data {
    /// In the order of judging.
    pub cases: Vec<Datum>,
    /// The place in `cases` of each input file.
    pub places: BTreeMap<PathBuf, usize>,
    /// That of the last group with cases, which is as a rule the least restricted.
    pub usual: Setup,
    pub warnings: Vec<String>,
}

pub struct Datum {
    /// Such as `secret/large/01`.
    pub name: String,
    pub input: PathBuf,
    pub setup: Setup,
}

impl Data {
    pub fn read(root: &Path, manifest: &Manifest) -> Result<Self> {
        let mut walk = Walk { root, manifest, data: Self::default() };
        let mut top = Setup::default();
        top.checkers.shared.clone_from(&manifest.validator_flags);
        let top = walk.group_setup("data", top)?;
        walk.data.usual = top.clone();
        for group in ["data/sample", "data/secret"] {
            walk.group(group, &top)?;
        }
        Ok(walk.data)
    }
}

struct Walk<'a> {
    root: &'a Path,
    manifest: &'a Manifest,
    data: Data,
}

impl Walk<'_> {
    fn group(&mut self, group: &str, inherited: &Setup) -> Result<()> {
        ensure!(
            group.matches('/').count() <= DEEPEST_GROUP,
            "{group}: groups nest over {DEEPEST_GROUP} deep"
        );
        let setup = self.group_setup(group, inherited.clone())?;
        let mut entries = super::entries(&self.root.join(group))?;
        entries.sort_by_key(|(name, _)| name.strip_suffix(".in").unwrap_or(name).to_owned());
        for (name, path) in entries {
            if path.is_dir() {
                if !(name.ends_with(".files") && path.with_extension("in").exists()) {
                    self.group(&format!("{group}/{name}"), &setup)?;
                }
            } else if let Some(stem) = name.strip_suffix(".in") {
                let case = format!("{group}/{stem}");
                let mut own = self.overlay(&format!("{case}.yaml"), setup.clone())?;
                own.files = Some(path.with_extension("files")).filter(|folder| folder.is_dir());
                self.data.places.insert(path.clone(), self.data.cases.len());
                let name = case.trim_start_matches("data/").to_owned();
                self.data.cases.push(Datum { name, input: path, setup: own });
                self.data.usual = setup.clone();
            } else if name.ends_with(".ans") && !path.with_extension("in").exists() {
                self.data
                    .warnings
                    .push(format!("{group}/{name} has no .in file, so it is not a case"));
            }
        }
        Ok(())
    }

    fn group_setup(&mut self, group: &str, inherited: Setup) -> Result<Setup> {
        GROUP_FILES
            .iter()
            .rev()
            .try_fold(inherited, |setup, file| self.overlay(&format!("{group}/{file}"), setup))
    }

    fn overlay(&mut self, file: &str, mut setup: Setup) -> Result<Setup> {
        let Some(table) =
            Table::read(&self.root.join(file), file, |text| self.manifest.expand(text))?
        else {
            return Ok(setup);
        };
        self.data.warnings.extend(table.strangers(KEYS));
        setup.program = table.words("args")?.unwrap_or(setup.program);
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
