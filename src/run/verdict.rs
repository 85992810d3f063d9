//! The verdict on a run, as a pure function of its result.

use super::result::{RunResult, small_stack};
use crate::model::text::quoted;
use crate::model::{Limits, MIB, Mistake, Outcome, Speaker, Transcript, Verdict};
use crate::sys::Ending;
use crate::sys::supervisor::{KillReason, MAX_PROCESSES};

const SHOWN_LINES: usize = 6;

/// What the judge knows of an exchange, to explain a program that went quiet.
#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub transcript: &'a Transcript,
    /// Output that has not been ended by a newline.
    pub partial_line: &'a [u8],
    pub silence_hint: Option<&'a str>,
}

impl RunResult {
    /// The verdict and cause of a run that broke a limit or crashed, whatever it printed.
    pub fn fault(&self) -> Option<(Verdict, String)> {
        let Self { limits, usage, kill_reason, ref ending, .. } = *self;
        let seconds = limits.cpu.as_secs_f64();
        let is_over_memory = usage.memory_kib > (limits.memory_mib + self.allowance_mib) * 1024;
        let has_crashed = kill_reason.is_none() && *ending != Ending::Exited(0);
        Some(if is_over_memory {
            let used = usage.memory_kib as f64 / 1024.0;
            (Verdict::MemoryLimit, format!("used {used:.1} MiB of memory; {}", self.memory_limit()))
        } else if has_crashed && self.reported_no_memory {
            (Verdict::MemoryLimit, self.out_of_memory())
        } else if kill_reason == Some(KillReason::Output) {
            let limit = limits.output_bytes / MIB;
            (Verdict::OutputLimit, format!("printed more than the output limit of {limit} MiB"))
        } else if *ending == Ending::FileSizeLimit {
            (Verdict::OutputLimit, "wrote a file of more than 1 GiB".to_owned())
        } else if usage.cpu > limits.cpu || *ending == Ending::CpuLimit {
            (Verdict::TimeLimit, format!("used more than the CPU time limit of {seconds} s"))
        } else if let Some(cause) = self.idle_cause() {
            (Verdict::IdleLimit, cause)
        } else if kill_reason == Some(KillReason::Processes) {
            (Verdict::RunTimeError, format!("had more than {MAX_PROCESSES} processes at once"))
        } else if let (true, Ending::Crashed { cause, is_bad_access }) = (has_crashed, ending) {
            let stack = self.small_stack_bytes.filter(|_| *is_bad_access).map(describe_small_stack);
            let hint = stack.map(|stack| format!(", perhaps from deep recursion: {stack}"));
            (Verdict::RunTimeError, format!("killed by {cause}{}", hint.unwrap_or_default()))
        } else if let Some(status @ 1..) = self.exit_code() {
            (Verdict::RunTimeError, format!("exited with status {status}"))
        } else {
            return None;
        })
    }

    /// `fault`, for a program whose exit code is its way of answering.
    pub fn fault_ignoring_exit_code(&self) -> Option<(Verdict, String)> {
        match self.exit_code() {
            Some(_) => Self { ending: Ending::Exited(0), ..self.clone() }.fault(),
            None => self.fault(),
        }
    }

    /// The outcome of a batch run. `checked` counts only if the run had no fault.
    pub fn outcome(self, checked: Result<(), Mistake>) -> Outcome {
        let fault = self.fault().map(|(verdict, message)| Outcome::new(verdict, message));
        let outcome = fault.unwrap_or_else(|| self.ruled(checked));
        self.complete(outcome)
    }

    /// The outcome of an interactive run. `written` judges what the program did write, and comes
    /// before any fault. `missing` judges what it left out, and comes after.
    pub(super) fn interactive_outcome(
        self,
        written: Result<(), Mistake>,
        missing: Result<(), Mistake>,
        exchange: Exchange<'_>,
    ) -> Outcome {
        let mut outcome = match (written, self.fault()) {
            (Err(mistake), _) => Err(mistake).into(),
            (Ok(()), Some((verdict, message))) => Outcome::new(verdict, message),
            (Ok(()), None) => self.ruled(missing),
        };
        let was_reading = matches!(
            self.kill_reason,
            Some(KillReason::Deadlock | KillReason::Wall { was_reading: true })
        );
        let mut add = |line: &str| outcome.message += &format!("\n{line}");
        match outcome.verdict {
            Verdict::Accepted | Verdict::RunTimeError | Verdict::MemoryLimit => {}
            _ if self.closed_stdout => {
                add("It closed its stdout, so the judge got nothing more from it.")
            }
            Verdict::IdleLimit if was_reading => {
                self.deadlock_advice(exchange).iter().for_each(|s| add(s))
            }
            _ if self.left_input_unread && self.kill_reason != Some(KillReason::Decided) => {
                add("It closed its stdin, or ended, before reading all that the judge sent.");
            }
            _ => {}
        }
        self.complete(outcome)
    }

    /// A runtime can exit with 0 after one of its threads has run out of memory.
    fn ruled(&self, ruling: Result<(), Mistake>) -> Outcome {
        match ruling {
            Err(_) if self.reported_no_memory => {
                Outcome::new(Verdict::MemoryLimit, self.out_of_memory())
            }
            ruling => ruling.into(),
        }
    }

    fn out_of_memory(&self) -> String {
        format!("ran out of heap or stack memory; the limit is {} MiB", self.limits.memory_mib)
    }

    fn complete(self, outcome: Outcome) -> Outcome {
        Outcome { usage: self.usage, stderr: self.stderr, ..outcome }
    }

    fn memory_limit(&self) -> String {
        let limit = format!("the limit is {} MiB", self.limits.memory_mib);
        match self.allowance_mib {
            0 => limit,
            allowance => format!("{limit}, and {allowance} more for its runtime"),
        }
    }

    fn idle_cause(&self) -> Option<String> {
        let wall = self.limits.wall.as_secs_f64();
        Some(match self.kill_reason? {
            KillReason::Deadlock => "deadlock: both sides are waiting for each other".to_owned(),
            KillReason::Stopped => {
                "stopped by a signal such as SIGSTOP, and never continued".to_owned()
            }
            KillReason::Wall { was_reading } => {
                let doing = if was_reading { "waiting for input" } else { "sleeping or waiting" };
                format!("still {doing} at the wall-clock limit of {wall} s")
            }
            _ => return None,
        })
    }

    fn deadlock_advice(&self, exchange: Exchange<'_>) -> Vec<String> {
        let last_lines = exchange.transcript.last_lines(SHOWN_LINES);
        let has_printed = exchange.transcript.lines().any(|(who, _)| who == Speaker::Program);
        let mut lines = vec![format!("Last exchanged: {}.", describe_lines(&last_lines))];
        if !exchange.partial_line.is_empty() {
            lines.push(format!(
                "Its last output, {}, has no newline.",
                quoted(exchange.partial_line)
            ));
        }
        let language = self.language.as_ref();
        let how = language
            .and_then(|language| Some(format!("{}: {}", language.title, language.flush.as_ref()?)));
        let how = how.unwrap_or_else(|| "C: fflush(stdout); in C++: cout << flush;".to_owned());
        lines.push(format!("A flush is probably missing. In {how}"));
        if !has_printed {
            let cause = "it may wait for end-of-file, or for more input";
            let hint = exchange.silence_hint.map(|hint| format!(": {hint}")).unwrap_or_default();
            lines.push(format!("Nothing was ever printed, so {cause}{hint}."));
        }
        lines
    }
}

/// To be shown before a run whose program cannot be given all the stack that `limits` allow.
pub fn stack_warning(limits: &Limits) -> Option<String> {
    let stack = describe_small_stack(small_stack(limits)?);
    Some(format!("{stack}, so deep recursion may crash; start from a shell without that limit"))
}

fn describe_small_stack(bytes: u64) -> String {
    format!("`ulimit -s` holds the stack to {} MiB", bytes as f64 / MIB as f64)
}

/// Such as `it printed "R", "F"; the judge sent "1"`.
fn describe_lines(lines: &[(Speaker, &[u8])]) -> String {
    let turn = |turn: &[(Speaker, &[u8])]| {
        let who = if turn[0].0 == Speaker::Judge { "the judge sent" } else { "it printed" };
        let lines: Vec<String> = turn.iter().map(|(_, line)| quoted(line)).collect();
        format!("{who} {}", lines.join(", "))
    };
    let turns: Vec<String> = lines.chunk_by(|a, b| a.0 == b.0).map(turn).collect();
    if turns.is_empty() { "nothing".to_owned() } else { turns.join("; ") }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::Usage;

    #[test]
    fn each_verdict_hides_all_that_come_after_it() {
        let mut result = RunResult {
            ending: Ending::Exited(0),
            kill_reason: None,
            usage: Usage::default(),
            limits: Limits::new(Duration::from_secs(1), 16),
            allowance_mib: 0,
            stderr: Vec::new(),
            reported_no_memory: false,
            language: None,
            left_input_unread: false,
            closed_stdout: false,
            small_stack_bytes: None,
            created_files: Vec::new(),
            relayed_input: None,
        };
        let mistake = |kind| Err(Mistake { kind, message: String::new() });
        let transcript = Transcript::default();
        let exchange = Exchange { transcript: &transcript, partial_line: b"", silence_hint: None };
        let rule = |result: &RunResult, written| {
            let outcome = result.clone().interactive_outcome(written, mistake("missing"), exchange);
            (outcome.verdict.code(), outcome.kind)
        };
        assert_eq!(rule(&result, Ok(())), ("WA", "missing"));
        result.ending = Ending::Exited(3);
        assert_eq!(rule(&result, Ok(())).0, "RTE");
        result.kill_reason = Some(KillReason::Deadlock);
        assert_eq!(rule(&result, Ok(())).0, "ILE");
        result.usage.cpu = Duration::from_millis(1001);
        assert_eq!(rule(&result, Ok(())).0, "TLE");
        result.kill_reason = Some(KillReason::Output);
        assert_eq!(rule(&result, Ok(())).0, "OLE");
        result.usage.memory_kib = 16 * 1024 + 1;
        assert_eq!(rule(&result, Ok(())).0, "MLE");
        assert_eq!(rule(&result, mistake("written")), ("WA", "written"));
        assert_eq!(result.outcome(mistake("checked")).verdict, Verdict::MemoryLimit);
    }
}
