//! The known solutions, and what `verify` expects of them.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::model::Verdict;

/// A program that comes with a problem, and what is expected of it.
#[derive(Clone)]
pub struct JurySolution {
    pub name: String,
    /// For an embedded one, a relative path to write it to.
    pub path: PathBuf,
    /// The source of one that is embedded in callbluff.
    pub embedded: Option<&'static [u8]>,
    pub expected: Expected,
}

#[derive(Clone)]
pub enum Expected {
    /// That of its first failing case.
    Verdict(Verdict),
    /// Rules over the verdicts of all cases, as a package states them.
    Rules(Vec<Rule>),
}

/// An empty list of verdicts asks for nothing.
#[derive(Clone, Default)]
pub struct Rule {
    /// The pattern that the rule is limited to, and the names of the cases that match it.
    pub scope: Option<(String, BTreeSet<String>)>,
    /// Every case must get one of these.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these.
    pub required: Vec<Verdict>,
    /// Some case's `judgemessage.txt` must hold this.
    pub message: Option<String>,
    /// The solution is not used to derive the time limit.
    pub is_untimed: bool,
    /// It is also enough if the graders give the whole a `required` verdict.
    pub is_met_by_grade: bool,
    /// It also holds on the cases that scoring would skip.
    pub needs_every_case: bool,
    pub score: Option<ScoreRule>,
}

#[derive(Clone)]
pub enum ScoreRule {
    Total(RangeInclusive<f64>),
    Group(String, RangeInclusive<f64>),
    /// Less than the full score. Without `needs_accepted`, any score above 0 stands for AC.
    Partial {
        needs_accepted: bool,
    },
}

impl Expected {
    /// Whether it must be accepted on every case.
    pub fn is_acceptance(&self) -> bool {
        let accepts = |rule: &Rule| rule.scope.is_none() && rule.permitted == [Verdict::Accepted];
        matches!(self, Self::Verdict(Verdict::Accepted)) || self.rules().iter().any(accepts)
    }

    /// Whether passing every case with the full score would break what is expected of it.
    pub fn is_failure(&self) -> bool {
        let rejects = |rule: &Rule| {
            !(rule.required.is_empty() || rule.is_required(Verdict::Accepted))
                || !rule.permits(Verdict::Accepted)
                || matches!(rule.score, Some(ScoreRule::Partial { .. }))
        };
        match self {
            Self::Verdict(verdict) => !verdict.is_accepted(),
            Self::Rules(rules) => rules.iter().any(rejects),
        }
    }

    /// Whether the time limit must leave room for the solution on this case.
    pub fn must_be_fast_on(&self, case: &str) -> bool {
        let applies = |rule: &&Rule| !rule.is_untimed && rule.covers(case);
        self.rules().iter().filter(applies).any(|rule| !rule.permits(Verdict::TimeLimit))
    }

    pub fn rules(&self) -> &[Rule] {
        match self {
            Self::Verdict(_) => &[],
            Self::Rules(rules) => rules,
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rules = match self {
            Self::Verdict(verdict) => return verdict.fmt(formatter),
            Self::Rules(rules) => rules,
        };
        let mut parts: Vec<String> = rules.iter().filter_map(Rule::summary).collect();
        parts.dedup();
        formatter.write_str(&if parts.is_empty() { "any".to_owned() } else { parts.join(", ") })
    }
}

impl Rule {
    pub fn covers(&self, case: &str) -> bool {
        self.scope.as_ref().is_none_or(|(_, cases)| cases.contains(case))
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.iter().any(|&listed| counts_as(verdict, listed))
    }

    pub fn is_required(&self, verdict: Verdict) -> bool {
        self.required.iter().any(|&listed| counts_as(verdict, listed))
    }

    /// Whether the solution must miss the time limit by a margin.
    pub fn is_upper_bound(&self) -> bool {
        self.required == [Verdict::TimeLimit] && !self.is_untimed
    }

    /// Such as `WA or TLE on secret/large`.
    pub fn summary(&self) -> Option<String> {
        let verdicts = [&self.required, &self.permitted].into_iter().find(|list| !list.is_empty());
        let verdicts = verdicts.map(|verdicts| Self::either(verdicts) + &self.scope_text());
        self.score.as_ref().map(ScoreRule::to_string).or(verdicts)
    }

    pub fn scope_text(&self) -> String {
        self.scope.as_ref().map(|(pattern, _)| format!(" on {pattern}")).unwrap_or_default()
    }

    pub fn either(verdicts: &[Verdict]) -> String {
        verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
    }
}

impl fmt::Display for ScoreRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |range: &RangeInclusive<f64>| match (range.start(), range.end()) {
            (low, high) if low == high => format!("score {low}"),
            (low, high) => format!("score {low} to {high}"),
        };
        match self {
            Self::Total(range) => formatter.write_str(&text(range)),
            Self::Group(name, range) => write!(formatter, "{} on {name}", text(range)),
            Self::Partial { .. } => formatter.write_str("a partial score"),
        }
    }
}

/// The package formats have fewer verdicts than we do.
fn counts_as(verdict: Verdict, listed: Verdict) -> bool {
    match (verdict, listed) {
        // An endless loop that prints reaches the output limit before the time limit.
        (Verdict::IdleLimit | Verdict::OutputLimit, Verdict::TimeLimit) => true,
        (Verdict::MemoryLimit | Verdict::OutputLimit, Verdict::RunTimeError) => true,
        _ => verdict == listed,
    }
}
