//! `callbluff play`

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::options;
use super::status::Status;
use crate::builtin;
use crate::model::Dialogue;
use crate::model::text::{counted, grouped, one_line, printable};
use crate::model::{MIB, Size};
use crate::problem::Problem;
use crate::problem::TestCase;
use crate::problem::interaction::is_decided;
use crate::report::{console, text_replay};
use crate::run::Pool;
use crate::tui;
use crate::tui::screen::Screen;

const LINE_BYTES: u64 = MIB;

/// Be the contestant: map a board by hand
#[derive(clap::Args)]
#[command(after_help = "\
On a terminal the board is drawn under fog. On a pipe the plain protocol is spoken, and the verdict
goes to stderr.

Examples:
  callbluff play bluff
  callbluff play bluff --family maze --size 9x15
  callbluff play bluff --case callbluff-failures/bluff/3f2a.in")]
pub struct Args {
    /// bluff or bluff-dmoj
    problem: String,
    /// Play this board [default: a random one]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "family", "size"])]
    case: Option<PathBuf>,
    /// Play the board that `callbluff gen` makes of this seed [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Use one family of cases, from `callbluff list families`
    #[arg(long, value_name = "F")]
    family: Option<String>,
    /// Rows by columns
    #[arg(long, value_name = "RxC", default_value = "6x8")]
    size: Size,
}

pub fn run(args: &Args) -> Result<Status> {
    let options = builtin::Options {
        family: args.family.clone(),
        size: Some(args.size),
        ..Default::default()
    };
    let problem = builtin::named(&args.problem)?.load(&options);
    let name = &problem.name;
    let case = args.case(&problem)?;
    let input = case.input.bytes()?;
    let (visualizer, interactor) = (problem.visualizer.as_deref())
        .and_then(|visualizer| Some((visualizer, visualizer.interactor(&input, None)?)))
        .with_context(|| {
            format!("{name} is not interactive; `callbluff replay` shows its cases")
        })?;
    case.notes.iter().for_each(|note| console::warn(note));

    let mut game = Dialogue::new(interactor);
    let title = one_line(format!("{name}: {}", case.name).as_bytes());
    let controls = visualizer.controls(&input).filter(|_| Screen::is_available());
    match controls
        .map(|mut controls| tui::play::play(&title, &mut *controls, &mut game))
        .transpose()?
    {
        None => {
            play_on_pipes(&mut game)?;
            console::remark(&verdict_text(&problem, &case, &game))?;
        }
        Some(true) => {
            let scene = visualizer.scene(&input, Some(game.transcript()));
            let picture = scene.as_deref().map(text_replay::last_picture).unwrap_or_default();
            console::print(&format!("{title}\n{picture}{}", verdict_text(&problem, &case, &game)))?;
        }
        Some(false) => console::print(&format!("{title}\nleft without handing in an answer\n"))?,
    }
    Ok(if game.outcome().verdict.is_accepted() { Status::Success } else { Status::Failure })
}

impl Args {
    fn case(&self, problem: &Problem) -> Result<TestCase> {
        if let Some(path) = &self.case {
            return problem.read_case(path);
        }
        let seed = self.seed.unwrap_or_else(options::fresh_seed);
        let generator =
            problem.generator.as_ref().context("this problem has no generator: give --case")?;
        let case = Pool::new(1).run(|worker| generator.generate(worker, seed, 0))?;
        Ok(TestCase { name: format!("{}, seed {seed}", case.name), ..case })
    }
}

/// It ends with the map, so that a player who keeps the pipe open picture hears the verdict.
fn play_on_pipes(game: &mut Dialogue) -> Result<()> {
    console::print_bytes(game.replies())?;
    let mut line = Vec::new();
    while !is_decided(game) {
        line.clear();
        if io::stdin().lock().take(LINE_BYTES + 1).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        ensure!(line.len() as u64 <= LINE_BYTES, "a line is too long: the limit is 1 MiB");
        console::print_bytes(game.receive_line(line.strip_suffix(b"\n").unwrap_or(&line)))?;
    }
    Ok(())
}

fn verdict_text(problem: &Problem, case: &TestCase, game: &Dialogue) -> String {
    let (outcome, steps) = (game.outcome(), game.interactor().steps());
    let details = match outcome.verdict.is_accepted() {
        true => {
            let (taken, bound) = (counted(steps.taken, "step"), grouped(steps.bound));
            format!("in {taken}; the lower bound is {bound}")
        }
        false => format!("{}\n{}", outcome.message, problem.evaluator.explain(case, &outcome)),
    };
    format!("{} {}\n", console::verdict(outcome.verdict), printable(details.trim_end().as_bytes()))
}
