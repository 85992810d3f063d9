//! What one case is worth in a scored problem.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Points {
    /// For an accepted case, unless the checker gives a score.
    pub accepted: f64,
    pub rejected: f64,
    pub checker_score: CheckerScore,
}

/// Whether a checker or an interactor may give an accepted case its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckerScore {
    Optional,
    /// Optional: a percentage of `Points::accepted`.
    Percent,
    Required,
    Forbidden,
    /// Optional: a score from 0 to `Points::accepted`, or a multiplier of that.
    Bounded,
    /// Required, and not negative.
    Unbounded,
}

impl CheckerScore {
    /// Under testlib, a case has passed only if it got all that it is worth.
    pub fn is_testlib(self) -> bool {
        matches!(self, Self::Optional | Self::Percent)
    }
}

impl Points {
    /// A case that earns this much if accepted, or what the checker gives.
    pub fn worth(accepted: f64) -> Self {
        Self { accepted, rejected: 0.0, checker_score: CheckerScore::Optional }
    }
}
