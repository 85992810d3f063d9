//! The test data: cases in nested groups, each inheriting its arguments from above.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::group_yaml::GroupYaml;
use super::layout::entries;
use super::manifest::Manifest;
use crate::files::Content;
use crate::problem::{CaseOptions, Group, Node, TestCase};

const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub struct Data {
    pub root: Group,
    /// In the order of judging.
    pub cases: Vec<Arc<TestCase>>,
    /// The index in `cases` of each input file.
    pub by_input: BTreeMap<PathBuf, usize>,
    /// Those of the last group with cases, which is as a rule the least restricted.
    pub default_options: CaseOptions,
}

struct Walk<'a> {
    root: &'a Path,
    shown_root: Option<&'a Path>,
    manifest: &'a Manifest,
    warnings: &'a mut Vec<String>,
    data: Data,
}

impl Data {
    /// `shown_root` is the folder as the user wrote it, unless the package is a zip.
    pub fn read(
        root: &Path,
        shown_root: Option<&Path>,
        manifest: &Manifest,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut walk = Walk { root, shown_root, manifest, warnings, data: Self::default() };
        let mut options = CaseOptions::default();
        options.checkers.shared.clone_from(&manifest.validator_flags);
        let options = walk.group_options("data", options)?;
        walk.data.default_options = options.clone();
        for folder in ["data/sample", "data/secret"] {
            let group = walk.group(folder, &options)?;
            walk.data.root.children.push(Node::Group(group));
        }
        Ok(walk.data)
    }
}

impl Walk<'_> {
    fn group(&mut self, folder: &str, inherited: &CaseOptions) -> Result<Group> {
        let depth = folder.matches('/').count();
        ensure!(depth <= MAX_DEPTH, "{folder}: groups nest over {MAX_DEPTH} deep");
        let options = self.group_options(folder, inherited.clone())?;
        let mut entries = entries(&self.root.join(folder))?;
        entries.sort_by_key(|(name, _)| name.strip_suffix(".in").unwrap_or(name).to_owned());
        let mut children = Vec::new();
        for (name, path) in entries {
            let has_input = || path.with_extension("in").exists();
            if path.is_dir() {
                if !(name.ends_with(".files") && has_input()) {
                    children.push(Node::Group(self.group(&format!("{folder}/{name}"), &options)?));
                }
            } else if let Some(stem) = name.strip_suffix(".in") {
                children.push(Node::Case(self.case(
                    &format!("{folder}/{stem}"),
                    path,
                    &options,
                )?));
            } else if name.ends_with(".ans") && !has_input() {
                self.warnings.push(format!("{folder}/{name} has no .in file, so it is not a case"));
            }
        }
        let name = folder.trim_start_matches("data/").to_owned();
        Ok(Group { name, children, ..Group::default() })
    }

    fn case(&mut self, stem: &str, input: PathBuf, group: &CaseOptions) -> Result<Arc<TestCase>> {
        let mut options = self.overlay(&format!("{stem}.yaml"), group.clone())?;
        options.files = Some(input.with_extension("files")).filter(|folder| folder.is_dir());
        let answer = Some(input.with_extension("ans")).filter(|answer| answer.is_file());
        self.data.by_input.insert(input.clone(), self.data.cases.len());
        let case = Arc::new(TestCase {
            answer: answer.map(Content::File),
            path: self.shown_root.map(|root| root.join(format!("{stem}.in"))),
            options: Arc::new(options),
            ..TestCase::with_input(stem.trim_start_matches("data/"), Content::File(input))
        });
        self.data.cases.push(Arc::clone(&case));
        self.data.default_options = group.clone();
        Ok(case)
    }

    fn group_options(&mut self, folder: &str, inherited: CaseOptions) -> Result<CaseOptions> {
        let options = self.overlay(&format!("{folder}/testdata.yaml"), inherited)?;
        self.overlay(&format!("{folder}/test_group.yaml"), options)
    }

    fn overlay(&mut self, file: &str, options: CaseOptions) -> Result<CaseOptions> {
        let yaml = GroupYaml::read(self.root, file, self.manifest, self.warnings)?;
        yaml.overlay(options, self.manifest).with_context(|| file.to_owned())
    }
}
