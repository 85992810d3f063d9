//! The scoring keys of a package's group files, turned into points and aggregations.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::group_yaml::GroupYaml;
use super::manifest::{Manifest, Version};
use super::yaml::{self, Field};
use crate::model::text::{quoted, unknown_name};
use crate::problem::{Aggregation, CheckerScore, Group, JudgeProgram, Node, Points};

const SECRET: &str = "secret";
const IGNORE_SAMPLE: &str = "ignore_sample";

pub struct Scoring<'a> {
    pub manifest: &'a Manifest,
    /// By the name of the group. A folder without a group file has none.
    pub files: &'a BTreeMap<String, GroupYaml>,
    pub graders: &'a [Arc<JudgeProgram>],
}

/// What `secret` or a group in it states, in the spelling of 2025-09 or of the draft.
#[derive(Default)]
struct Stated {
    /// Infinite if it is `unbounded`.
    max_score: Option<f64>,
    aggregation: Option<Aggregation>,
    requires: Vec<String>,
    static_score: f64,
}

impl Scoring<'_> {
    pub fn apply(&self, root: &mut Group) -> Result<()> {
        if self.manifest.version == Version::Legacy {
            return self.legacy(root);
        }
        root.aggregation = Some(Aggregation::Sum);
        let mut earlier = Vec::new();
        for group in subgroups(root) {
            self.dissolve_plain_folders(group);
            if group.name == SECRET {
                self.current(group, 100.0, &mut earlier)?;
            }
            earlier.push(group.name.clone());
            earlier.extend(group.cases().iter().map(|case| case.name.clone()));
        }
        let max_score = subgroups(root).find_map(|group| group.max_score);
        root.max_score = max_score;
        Ok(())
    }

    /// A legacy key is inherited from the nearest group that sets it.
    fn inherited<'a, T>(
        &'a self,
        name: &str,
        key: fn(&'a GroupYaml) -> &'a Option<T>,
    ) -> Option<&'a T> {
        let mut names = std::path::Path::new(name).ancestors();
        names.find_map(|name| key(self.files.get(name.to_str()?)?).as_ref())
    }

    fn legacy(&self, group: &mut Group) -> Result<()> {
        subgroups(group).try_for_each(|child| self.legacy(child))?;
        let file = format!("data/{}/testdata.yaml", group.name).replace("//", "/");
        self.legacy_keys(group).context(file)
    }

    fn legacy_keys(&self, group: &mut Group) -> Result<()> {
        let (name, is_root) = (&group.name.clone(), group.name.is_empty());
        // The deprecated keys in problem.yaml override those of every group.
        let overrides = &self.manifest.grading;
        let mut flags = yaml::words(self.inherited(name, |it| &it.grader_flags), "grader_flags")?;
        let ignores_sample = is_root && flags.iter().any(|flag| flag == IGNORE_SAMPLE);
        let on_reject = overrides.on_reject.as_ref().or(self.inherited(name, |it| &it.on_reject));
        group.stops_at_failure = match on_reject.map(String::as_str) {
            None | Some("break" | "first_error") => !ignores_sample,
            Some("continue" | "grade") => false,
            Some(other) => bail!(unknown_name("on_reject", other, &["break", "continue"])),
        };
        let grading = self.inherited(name, |it| &it.grading);
        group.aggregation = Some(match grading.map(|field| field.text().unwrap_or_default()) {
            None | Some("default") => {
                flags.retain(|flag| is_root || flag != IGNORE_SAMPLE);
                Aggregation::DefaultGrader(flags)
            }
            Some("custom") => match self.graders {
                [grader] => Aggregation::CustomGrader(Arc::clone(grader), flags),
                all => bail!(
                    "`grading: custom` needs one program in graders/, and there are {}",
                    all.len()
                ),
            },
            Some(other) => bail!(unknown_name("grading", other, &["default", "custom"])),
        });

        // A range that is only inherited does not tell what the group is worth.
        let range_in = |name: &str| self.files.get(name)?.range.as_ref();
        let range = overrides.range.as_ref().filter(|_| is_root).or(range_in(name));
        if let Some(range) = range.or(range_in(SECRET).filter(|_| ignores_sample)) {
            let [min, max] = &range.words("range")?[..] else { bail!("range must be two numbers") };
            (group.min_score, group.max_score) =
                (Some(number("range", min)?), Some(number("range", max)?));
        }
        let score = |key, text: Option<&String>, default| {
            let score = text.map_or(Ok(default), |text| number(key, text))?;
            ensure!(score.is_finite(), "{key} must be finite");
            Ok(score)
        };
        let accepted =
            overrides.accept_score.as_ref().or(self.inherited(name, |it| &it.accept_score));
        let rejected =
            overrides.reject_score.as_ref().or(self.inherited(name, |it| &it.reject_score));
        let points = Points {
            accepted: score("accept_score", accepted, 1.0)?,
            rejected: score("reject_score", rejected, 0.0)?,
            checker_score: match self.manifest.has_validator_scores {
                true => CheckerScore::Required,
                false => CheckerScore::Forbidden,
            },
        };
        set_points(group, points);
        Ok(())
    }

    /// In 2025-09 a folder without a group file only organises cases. In the draft it was a group.
    fn dissolve_plain_folders(&self, group: &mut Group) {
        let has_new_keys =
            |file: &GroupYaml| file.max_score.is_some() || file.score_aggregation.is_some();
        let is_draft =
            self.manifest.version == Version::Draft && !self.files.values().any(has_new_keys);
        for node in std::mem::take(&mut group.children) {
            let Node::Group(mut child) = node else {
                group.children.push(node);
                continue;
            };
            self.dissolve_plain_folders(&mut child);
            match is_draft || self.files.contains_key(&child.name) {
                true if !child.children.is_empty() => group.children.push(Node::Group(child)),
                _ => group.children.append(&mut child.children),
            }
        }
    }

    /// `earlier` are the groups and cases before this one, which it may require.
    fn current(
        &self,
        group: &mut Group,
        default_max: f64,
        earlier: &mut Vec<String>,
    ) -> Result<()> {
        let (name, stated) = (group.name.clone(), self.stated(&group.name)?);
        let max = stated.max_score.unwrap_or(default_max);
        let default = if name == SECRET { Aggregation::Sum } else { Aggregation::PassFail };
        let aggregation = stated.aggregation.unwrap_or(default);
        let is_pass_fail = matches!(aggregation, Aggregation::PassFail);
        ensure!(
            max.is_finite() || !is_pass_fail,
            "data/{name}: a pass-fail group needs a max_score that is a number"
        );
        if let Some(unknown) = stated.requires.iter().find(|required| !earlier.contains(required)) {
            bail!(
                "data/{name}: require_pass names {unknown}, which is no group that comes before it"
            );
        }

        let mut stated_maxes = Vec::new();
        for child in subgroups(group) {
            stated_maxes.extend(self.stated(&child.name)?.max_score);
        }
        let share = match aggregation {
            Aggregation::Sum if max.is_finite() => {
                let rest = max - stated.static_score - stated_maxes.iter().sum::<f64>();
                rest.max(0.0) / (group.children.len() - stated_maxes.len()).max(1) as f64
            }
            _ => max,
        };
        let (accepted, checker_score) = match share.is_finite() {
            _ if is_pass_fail => (0.0, CheckerScore::Forbidden),
            true => (share, CheckerScore::Bounded),
            false => (0.0, CheckerScore::Unbounded),
        };
        set_points(group, Points { accepted, rejected: 0.0, checker_score });
        // Only the draft shares a parent's points among the groups that state none.
        let is_inferred = self.manifest.version == Version::Draft || is_pass_fail;
        let mut maxes = Vec::new();
        for node in &mut group.children {
            match node {
                Node::Case(case) => {
                    earlier.push(case.name.clone());
                    maxes.push(share);
                }
                Node::Group(child) => {
                    self.current(child, if is_inferred { share } else { f64::INFINITY }, earlier)?;
                    let child_max = child.max_score.unwrap_or(f64::INFINITY);
                    ensure!(
                        child_max.is_finite() || max.is_infinite(),
                        "data/{}: it needs a max_score, since {name} has one",
                        child.name
                    );
                    earlier.push(child.name.clone());
                    maxes.push(child_max);
                }
            }
        }
        // The parts may be worth less than the stated maximum.
        let reachable = match aggregation {
            Aggregation::Sum => maxes.iter().sum(),
            Aggregation::Min => maxes.into_iter().fold(max, f64::min),
            _ => max,
        };
        let is_lower = max.is_finite() && reachable < max - 1e-6 || max.is_infinite();
        (group.min_score, group.max_score) =
            (Some(0.0), Some(if is_lower { reachable } else { max }));
        (group.aggregation, group.requires) = (Some(aggregation), stated.requires);
        Ok(())
    }

    fn stated(&self, name: &str) -> Result<Stated> {
        let file = self.files.get(name);
        file.map_or(Ok(Stated::default()), Stated::read).with_context(|| format!("data/{name}"))
    }
}

impl Stated {
    fn read(file: &GroupYaml) -> Result<Self> {
        let draft = file.scoring.as_ref();
        let max_score = file.max_score.as_ref().or(draft.and_then(|it| it.score.as_ref()));
        let max_score = max_score.map(|text| match text.as_str() {
            "unbounded" => Ok(f64::INFINITY),
            _ => number("max_score", text),
        });
        let max_score = max_score.transpose()?;
        ensure!(max_score.is_none_or(|max| max >= 0.0), "max_score must not be negative");
        let aggregation =
            file.score_aggregation.as_ref().or(draft.and_then(|it| it.aggregation.as_ref()));
        let aggregation = aggregation.map(|name| match name.as_str() {
            "pass-fail" => Ok(Aggregation::PassFail),
            "sum" => Ok(Aggregation::Sum),
            "min" => Ok(Aggregation::Min),
            _ => bail!(unknown_name("score_aggregation", name, &["pass-fail", "sum", "min"])),
        });
        let requires = file.require_pass.as_ref().or(draft.and_then(|it| it.require_pass.as_ref()));
        let static_score = file.static_validation_score.as_ref().and_then(Field::text);
        Ok(Self {
            max_score,
            aggregation: aggregation.transpose()?,
            requires: yaml::words(requires, "require_pass")?,
            static_score: static_score.and_then(|text| text.parse().ok()).unwrap_or(0.0),
        })
    }
}

fn subgroups(group: &mut Group) -> impl Iterator<Item = &mut Group> {
    group.children.iter_mut().filter_map(|node| match node {
        Node::Group(child) => Some(child),
        Node::Case(_) => None,
    })
}

fn set_points(group: &mut Group, points: Points) {
    for node in &mut group.children {
        if let Node::Case(case) = node {
            Arc::make_mut(&mut Arc::make_mut(case).options).points = Some(points);
        }
    }
}

/// Also reads the infinities of YAML and of Python.
fn number(key: &str, text: &str) -> Result<f64> {
    let number = text.trim().replace(".inf", "inf").parse().ok().filter(|it: &f64| !it.is_nan());
    number.with_context(|| format!("{key} must be a number, not {}", quoted(text.as_bytes())))
}
