//! The solution that is trusted to make answers.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::judge_program::JudgeProgram;
use crate::model::JudgeFailure;

pub struct Reference {
    /// Never empty. A package may offer solutions that this machine cannot build.
    candidates: Vec<Arc<JudgeProgram>>,
    chosen: OnceLock<usize>,
}

impl Reference {
    pub fn first_that_builds(candidates: Vec<Arc<JudgeProgram>>) -> Option<Self> {
        (!candidates.is_empty()).then(|| Self { candidates, chosen: OnceLock::new() })
    }

    /// Builds it if need be. If none builds, this is the first, whose `program` tells why.
    pub fn solution(&self) -> &Arc<JudgeProgram> {
        let choose = || match &self.candidates[..] {
            [_] => 0,
            several => {
                several.iter().position(|candidate| candidate.program().is_ok()).unwrap_or(0)
            }
        };
        &self.candidates[*self.chosen.get_or_init(choose)]
    }

    pub fn candidates(&self) -> &[Arc<JudgeProgram>] {
        &self.candidates
    }

    /// Comparing nothing with nothing would accept any program that is as silent.
    pub fn check_has_printed(&self, has_printed: bool) -> Result<(), JudgeFailure> {
        if has_printed {
            return Ok(());
        }
        Err(JudgeFailure(format!(
            "{} printed nothing on any case, so there is no answer to compare with. \
             Does it write to a file, as after freopen? It must print to stdout, \
             or to the file that --output-file names",
            self.solution().title()
        )))
    }
}
