//! The test data: cases in nested groups, each inheriting its arguments from above.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::group_yaml::GroupYaml;
use super::layout::entries;
use super::manifest::{Manifest, Version};
use super::scoring::Scoring;
use crate::files::Content;
use crate::problem::{CaseOptions, Group, JudgeProgram, Node, TestCase};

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
    /// By the name of the group.
    group_files: BTreeMap<String, GroupYaml>,
}

impl Data {
    /// `shown_root` is the folder as the user wrote it, unless the package is a zip.
    pub fn read(
        root: &Path,
        shown_root: Option<&Path>,
        manifest: &Manifest,
        graders: &[Arc<JudgeProgram>],
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let (data, group_files) = Default::default();
        let mut walk = Walk { root, shown_root, manifest, warnings, data, group_files };
        let mut options = CaseOptions::default();
        options.checkers.shared.clone_from(&manifest.validator_flags);
        let options = walk.group_options("data", options)?;
        walk.data.default_options = options.clone();
        for folder in ["data/sample", "data/secret"] {
            let group = walk.group(folder, &options)?;
            walk.data.root.children.push(Node::Group(group));
        }
        let Walk { mut data, group_files, .. } = walk;
        if manifest.is_scoring {
            Scoring { manifest, files: &group_files, graders }.apply(&mut data.root)?;
        }
        data.cases = data.root.cases();
        let input =
            |(index, case): (_, &Arc<TestCase>)| Some((case.input.path()?.to_owned(), index));
        data.by_input = data.cases.iter().enumerate().filter_map(input).collect();
        Ok(data)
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
                // The draft keeps the samples that are only for show in these two.
                let is_for_show = self.manifest.version != Version::Legacy
                    && folder == "data/sample"
                    && ["statement", "download"].contains(&&*name);
                let holds_files = name.ends_with(".files") && has_input();
                if !is_for_show && !holds_files {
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
        let (mut options, _) = self.overlay(&format!("{stem}.yaml"), group.clone())?;
        options.files = Some(input.with_extension("files")).filter(|folder| folder.is_dir());
        let answer = Some(input.with_extension("ans")).filter(|answer| answer.is_file());
        self.data.default_options = group.clone();
        Ok(Arc::new(TestCase {
            answer: answer.map(Content::File),
            path: self.shown_root.map(|root| root.join(format!("{stem}.in"))),
            options: Arc::new(options),
            ..TestCase::with_input(stem.trim_start_matches("data/"), Content::File(input))
        }))
    }

    fn group_options(&mut self, folder: &str, mut options: CaseOptions) -> Result<CaseOptions> {
        let name = folder.trim_start_matches("data").trim_start_matches('/');
        for file in ["testdata.yaml", "test_group.yaml"].map(|file| format!("{folder}/{file}")) {
            if self.root.join(&file).is_file() {
                let yaml;
                (options, yaml) = self.overlay(&file, options)?;
                self.group_files.insert(name.to_owned(), yaml);
            }
        }
        Ok(options)
    }

    fn overlay(&mut self, file: &str, options: CaseOptions) -> Result<(CaseOptions, GroupYaml)> {
        let yaml = GroupYaml::read(self.root, file, self.manifest, self.warnings)?;
        Ok((yaml.overlay(options, self.manifest).with_context(|| file.to_owned())?, yaml))
    }
}
