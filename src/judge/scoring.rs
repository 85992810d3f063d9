//! Judging a scored problem group by group, without the cases that cannot change the score.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::case_runner::CaseRunner;
use super::grading::{self, Grade};
use super::results::{GroupResult, ProgramResults};
use crate::model::{JudgeFailure, Verdict};
use crate::problem::{Aggregation, CheckerScore, Group, Node, Points, Problem};

pub struct Scorer<'a, 'b> {
    problem: &'a Problem,
    root: &'a Group,
    runner: &'a mut CaseRunner<'b>,
    /// The index in the runner of each of the tree's cases that was selected.
    indices: HashMap<&'a str, usize>,
    /// `None` for a group without a selected case, and while a group is being judged.
    grades: HashMap<&'a str, Option<Grade>>,
    /// The groups that were not run, with the verdict that was the cause.
    skipped: HashMap<&'a str, Verdict>,
    error: Option<String>,
}

impl<'a, 'b> Scorer<'a, 'b> {
    pub fn new(problem: &'a Problem, root: &'a Group, runner: &'a mut CaseRunner<'b>) -> Self {
        let by_name: HashMap<&str, usize> =
            runner.cases.iter().enumerate().map(|(index, case)| (&*case.name, index)).collect();
        let children = root.groups().into_iter().flat_map(|group| &group.children);
        let selected = |node: &'a Node| {
            let Node::Case(case) = node else { return None };
            let index = *by_name.get(&*case.name)?;
            // One of the user's own files may have the same name.
            (runner.cases[index].options == case.options).then_some((&*case.name, index))
        };
        let indices = children.filter_map(selected).collect();
        let (grades, skipped) = Default::default();
        Self { problem, root, runner, indices, grades, skipped, error: None }
    }

    /// Runs the selected cases, and adds the scores to `results` unless the runner stops early.
    pub fn judge(mut self, results: &mut ProgramResults) -> Result<()> {
        let total = self.group(self.root)?;
        let in_tree: HashSet<usize> = self.indices.values().copied().collect();
        let others: Vec<usize> =
            (0..self.runner.cases.len()).filter(|index| !in_tree.contains(index)).collect();
        self.runner.run(&others, false)?;
        if self.runner.has_stopped {
            return Ok(());
        }
        if let Some(total) = total.filter(|_| self.is_selected(self.root)) {
            (results.score, results.graded_verdict) = (total.score, Some(total.verdict));
            results.full_score = self.full_score(self.root);
        }
        let groups = self.root.groups().into_iter().skip(1);
        results.groups = groups.filter_map(|group| self.result(group)).collect();
        let is_short = |score: Option<f64>, full: Option<f64>| {
            score.zip(full).is_some_and(|(score, full)| self.problem.is_worse_score(score, full))
        };
        results.lacks_points = match results.score {
            Some(_) => is_short(results.score, results.full_score),
            None => results.groups.iter().any(|group| is_short(group.score, group.full_score)),
        };
        results.grading_error = self.error;
        Ok(())
    }

    fn result(&self, group: &Group) -> Option<GroupResult> {
        let skipped = self.skipped.get(&*group.name).map(|&cause| skipped_grade(group, cause));
        let grade = skipped.or_else(|| *self.grades.get(&*group.name)?)?;
        Some(GroupResult {
            name: group.name.clone(),
            verdict: grade.verdict,
            score: grade.score,
            full_score: self.full_score(group),
            is_skipped: skipped.is_some(),
        })
    }

    fn full_score(&self, group: &Group) -> Option<f64> {
        let best = if self.problem.minimizes_score { group.min_score } else { group.max_score };
        best.filter(|best| best.is_finite())
    }

    fn is_selected(&self, group: &Group) -> bool {
        group.cases().iter().all(|case| self.indices.contains_key(&*case.name))
    }

    fn group(&mut self, group: &'a Group) -> Result<Option<Grade>> {
        if let Some(&grade) = self.grades.get(&*group.name) {
            return Ok(grade);
        }
        self.grades.insert(&group.name, None);
        // Of a part of a group, the user wants every case, and there is no score.
        let is_whole = self.is_selected(group);
        let required = self.weakest_requirement(group)?.filter(|_| is_whole);
        let share = required.map_or(1.0, |grade| grade.share);
        let grade = match required.filter(|_| share == 0.0) {
            Some(Grade { verdict, .. }) => {
                let cause = if verdict.is_accepted() { Verdict::WrongAnswer } else { verdict };
                self.skip(group, cause);
                Some(skipped_grade(group, cause))
            }
            None => match &self.children(group, is_whole && group.stops_at_failure, share)?[..] {
                [] => None,
                children if !is_whole || self.runner.has_stopped => Some(Grade::unscored(children)),
                children => Some(self.grade(group, children)?),
            },
        };
        self.grades.insert(&group.name, grade);
        Ok(grade)
    }

    /// The first with the least share among the groups and cases that `group` requires.
    fn weakest_requirement(&mut self, group: &Group) -> Result<Option<Grade>> {
        let mut grades = Vec::new();
        for name in &group.requires {
            let required = self.root.groups().into_iter().find(|group| group.name == *name);
            grades.extend(match required {
                Some(required) => self.group(required)?,
                None => self.indices.get(&**name).and_then(|&index| self.case_grade(index)),
            });
        }
        Ok(grades.into_iter().min_by(|a, b| a.share.total_cmp(&b.share)))
    }

    fn skip(&mut self, group: &'a Group, cause: Verdict) {
        for group in group.groups().into_iter().filter(|group| !group.cases().is_empty()) {
            self.skipped.insert(&group.name, cause);
            self.grades.insert(&group.name, Some(skipped_grade(group, cause)));
        }
    }

    /// No case gets more than `share` of what it is worth.
    fn children(
        &mut self,
        group: &'a Group,
        stops_at_failure: bool,
        share: f64,
    ) -> Result<Vec<Grade>> {
        let mut grades: Vec<Grade> = Vec::new();
        // Cases that follow each other run side by side.
        for nodes in
            group.children.chunk_by(|a, b| matches!((a, b), (Node::Case(_), Node::Case(_))))
        {
            let failure = grades.last().map(|grade| grade.verdict).filter(|it| !it.is_accepted());
            match (&nodes[0], failure.filter(|_| stops_at_failure)) {
                (Node::Group(child), Some(cause)) => self.skip(child, cause),
                (Node::Case(_), Some(_)) => {}
                (Node::Group(child), None) => grades.extend(self.group(child)?),
                (Node::Case(_), None) => {
                    let index = |node: &Node| match node {
                        Node::Case(case) => self.indices.get(&*case.name).copied(),
                        Node::Group(_) => None,
                    };
                    let indices: Vec<usize> = nodes.iter().filter_map(index).collect();
                    let judged = self.runner.run(&indices, stops_at_failure)?;
                    judged.iter().for_each(|&index| self.give_points(index, group, share));
                    grades.extend(judged.iter().filter_map(|&index| self.case_grade(index)));
                }
            }
        }
        Ok(grades)
    }

    fn give_points(&mut self, index: usize, group: &Group, share: f64) {
        let points = self.runner.cases[index].options.points;
        let is_pass_fail = matches!(group.aggregation, Some(Aggregation::PassFail));
        let points =
            points.filter(|it| !is_pass_fail || it.checker_score != CheckerScore::Forbidden);
        self.runner.set_score(index, |outcome| match outcome.verdict {
            Verdict::Accepted => points.map(|Points { accepted, .. }| {
                let score = outcome.score.unwrap_or(accepted);
                if share < 1.0 { score.min(share * accepted) } else { score }
            }),
            Verdict::JudgeError => None,
            _ => Some(points?.rejected),
        });
    }

    fn case_grade(&self, index: usize) -> Option<Grade> {
        let result = self.runner.result(index)?;
        let (verdict, score) = (result.outcome.verdict, result.outcome.score);
        let is_short = |&(score, points): &(f64, Points)| {
            points.checker_score.is_testlib() && self.problem.is_worse_score(score, points.accepted)
        };
        let share = match score.zip(result.case.options.points).filter(is_short) {
            Some((score, it)) if it.checker_score == CheckerScore::Percent => score / it.accepted,
            None if verdict.is_accepted() => 1.0,
            _ => 0.0,
        };
        Some(Grade { verdict, score, share })
    }

    /// A failure of the grader, or a score out of range, is JE for this group alone.
    fn grade(&mut self, group: &Group, children: &[Grade]) -> Result<Grade> {
        let name = if group.name.is_empty() { "the total" } else { &group.name };
        let (grade, error) = match grading::grade(group, children, self.runner.pool) {
            Ok(grade) => (grade, out_of_range(group, grade)),
            Err(error) if error.is::<JudgeFailure>() => {
                (Grade::unscored(children), Some(format!("{error:#}")))
            }
            Err(error) => return Err(error),
        };
        let Some(error) = error else { return Ok(grade) };
        self.error.get_or_insert(format!("{name}: {error}"));
        Ok(Grade { verdict: Verdict::JudgeError, ..grade })
    }
}

fn skipped_grade(group: &Group, cause: Verdict) -> Grade {
    Grade { verdict: cause, score: group.aggregation.as_ref().map(|_| 0.0), share: 0.0 }
}

fn out_of_range(group: &Group, grade: Grade) -> Option<String> {
    let (min, max, score) = (group.min_score?, group.max_score?, grade.score?);
    let slack = 1e-6 * score.abs().max(1.0);
    // The score of a rejected group may be a placeholder, such as 0 where less is better.
    let is_outside = grade.verdict.is_accepted() && !(min - slack..=max + slack).contains(&score);
    is_outside.then(|| format!("the score {score} is outside its range, {min} to {max}"))
}
