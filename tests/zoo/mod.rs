//! Misbehaving programs, each with its one right verdict on the sample board of `bluff`.

pub struct Behaviour {
    pub file: &'static str,
    /// The value of the variable `ACT`.
    pub act: &'static str,
    pub verdict: &'static str,
    /// A part of the message.
    pub cause: &'static str,
}

impl Behaviour {
    /// Short for those that must run into it.
    pub fn time_limit(&self) -> &'static str {
        let is_slow = self.verdict == "TLE" || self.cause.contains("wall-clock");
        match self.act {
            // The wall limit must come before the timer, which would end the wait by itself.
            "far-timer" => "2",
            act if is_slow || act == "closes-stdin" => "0.1",
            _ => "5",
        }
    }
}

pub fn behaviours() -> impl Iterator<Item = Behaviour> {
    let files = [("zoo.c", C), ("zoo.py", PYTHON), ("Zoo.java", JAVA), ("zoo.js", JAVASCRIPT)];
    files.into_iter().flat_map(|(file, acts)| {
        acts.iter().map(move |&(act, verdict, cause)| Behaviour { file, act, verdict, cause })
    })
}

type Acts = &'static [(&'static str, &'static str, &'static str)];

const C: Acts = &[
    ("behaves", "AC", ""),
    ("clean-start", "AC", ""),
    ("crlf", "AC", ""),
    ("map-then-reads", "AC", ""),
    ("runs-ahead", "AC", ""),
    ("naps", "AC", ""),
    ("computes", "AC", ""),
    ("alarm", "AC", ""),
    ("reader-thread", "AC", ""),
    ("threads", "AC", ""),
    ("steady", "AC", ""),
    ("children-share", "AC", ""),
    ("deep-recursion", "AC", ""),
    ("noisy-but-right", "AC", ""),
    ("daemon", "AC", ""),
    ("forks", "AC", ""),
    ("gives-up", "WA", "without printing the map"),
    ("half-map", "WA", "1 of the map's 2 rows"),
    ("half-line-exit", "WA", "\"bad\""),
    ("wrong-then-crash", "WA", "\"oops\""),
    ("wrong-then-spin", "WA", "\"oops\""),
    ("wrong-map-then-crash", "WA", "row 1"),
    ("not-utf8", "WA", r"\xff\x1b[2J"),
    ("map-then-text", "WA", "nothing may follow the map"),
    ("segfaults", "RTE", "SIGSEGV"),
    ("aborts", "RTE", "SIGABRT"),
    ("kills-its-group", "RTE", "SIGKILL"),
    ("half-line-crash", "RTE", "SIGABRT"),
    ("exits-3", "RTE", "status 3"),
    ("exits-127", "RTE", "status 127"),
    ("map-then-3", "RTE", "status 3"),
    ("noisy", "RTE", "status 1"),
    ("never-flushes", "ILE", "In C: fflush(stdout)"),
    ("late-flush", "ILE", "it printed \"F\"; the judge sent \"0\""),
    ("polls", "ILE", "both sides are waiting"),
    ("sixth-line", "ILE", "six"),
    ("no-newline", "ILE", "\"F\", has no newline"),
    ("closes-stdout", "ILE", "closed its stdout"),
    ("closes-stdin", "ILE", "closed its stdin"),
    ("stops", "ILE", "SIGSTOP"),
    ("sleeps", "ILE", "wall-clock"),
    ("dawdles", "ILE", "wall-clock"),
    ("spins", "TLE", "CPU time"),
    ("map-then-spin", "TLE", "CPU time"),
    ("endless-queries", "TLE", "CPU time"),
    ("spins-in-thread", "TLE", "CPU time"),
    ("spins-in-child", "TLE", "CPU time"),
    ("spins-in-orphan", "TLE", "CPU time"),
    ("spike", "MLE", "the limit is 16 MiB"),
    ("spike-in-thread", "MLE", "the limit is 16 MiB"),
    ("spike-in-child", "MLE", "the limit is 16 MiB"),
    ("children-together", "MLE", "the limit is 16 MiB"),
    ("endless-allocation", "MLE", "the limit is 16 MiB"),
    ("endless-recursion", "MLE", "the limit is 16 MiB"),
    ("endless-turns", "OLE", "8 MiB"),
    ("endless-steps", "OLE", "8 MiB"),
    ("endless-line", "OLE", "8 MiB"),
];

const PYTHON: Acts = &[
    ("steady", "AC", ""),
    ("throws", "RTE", "status 1"),
    ("never-flushes", "ILE", "flush=True"),
    ("spike", "MLE", "more for its runtime"),
    ("mentions-memory", "WA", "without printing the map"),
    ("thread-runs-out", "MLE", "ran out of"),
];

const JAVA: Acts = &[
    ("steady", "AC", ""),
    ("deep-recursion", "AC", ""),
    ("reader-thread", "AC", ""),
    ("throws", "RTE", "status 1"),
    ("never-flushes", "ILE", "both sides are waiting"),
    ("endless-allocation", "MLE", "memory"),
    ("endless-recursion", "MLE", "memory"),
    ("overflows-in-thread", "MLE", "memory"),
];

const JAVASCRIPT: Acts = &[
    ("naps", "AC", ""),
    ("never-flushes", "ILE", "both sides are waiting"),
    ("far-timer", "ILE", "both sides are waiting"),
];
