//! `callbluff play`

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anstyle::AnsiColor;
use anyhow::{Context, Result, ensure};

use super::options::{self, OptionalProblemArgs, RunArgs};
use super::status::Status;
use crate::builtin;
use crate::formats::folder::Purpose;
use crate::judge::{JudgeContext, Needs, Selection, person};
use crate::model::text::{counted, grouped, last_lines, one_line, printable};
use crate::model::{Dialogue, Outcome, Size, Steps, Verdict};
use crate::problem::visualizer::Visualizer;
use crate::problem::{Problem, Role, TestCase};
use crate::report::{console, scores, text_replay};
use crate::tui;
use crate::tui::screen::Screen;

const DEFAULT_SIZE: Size = Size::new(6, 8);
const INSTRUCTIONS: &str = "type your program's lines; Ctrl-D ends your output, and Ctrl-C quits";

/// Be the contestant of an interactive problem, with no time limit
#[derive(clap::Args)]
#[command(mut_arg("problem", |problem| problem.help(
    "bluff, bluff-dmoj, a problem package, or custom for loose files [default: what the current folder holds]"
)))]
#[command(mut_args(options::hiding(&["--tolerance", "--compare", "--input-file", "--output-file"])))]
#[command(after_help = "\
The interactor's lines go to stdout, yours are read from stdin, and the verdict goes to stderr.
On a terminal, a board of bluff is drawn under fog and walked with the arrow keys.

Examples:
  callbluff play bluff --family maze --size 9x15
  callbluff play custom --interactor interactor.py --case 1.in
  callbluff play                  with the interactor in this folder
  callbluff play contest/guess --only secret/07")]
pub struct Args {
    /// Play this case [default: a generated one, or else the problem's first]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "family", "size"])]
    case: Option<PathBuf>,
    /// Play the problem's case of this name
    #[arg(long, value_name = "NAME", conflicts_with_all = ["seed", "family", "size"])]
    only: Option<String>,
    /// The same seed gives the same case [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Use one family of cases, from `callbluff list families`
    #[arg(long, value_name = "F")]
    family: Option<String>,
    /// Rows by columns [default: 6x8]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Give WA for more than N steps
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,
    #[arg(long = person::PROXY_FLAG, hide = true)]
    proxy: Option<PathBuf>,
    #[command(flatten)]
    problem: OptionalProblemArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    if let Some(socket) = &args.proxy {
        return person::run_proxy(socket).map(|()| Status::Success);
    }
    let purpose = match args.seed {
        Some(_) => Purpose::Fuzz,
        None => Purpose::Judge { needs_samples: args.case.is_none(), needs_spec: false },
    };
    let problem = args.problem.without_programs(purpose)?;
    let is_built_in = builtin::named(&problem.problem.to_string_lossy()).is_ok();
    let size = args.size.or(is_built_in.then_some(DEFAULT_SIZE));
    let options = builtin::Options { family: args.family.clone(), size, ..Default::default() };
    let (mut context, found) =
        problem.open_with_folder(&RunArgs::with_max_steps(args.max_steps), options, &[])?;
    let has_interactor =
        context.problem.evaluator.programs().iter().any(|it| it.spec.role == Role::Interactor);
    ensure!(
        is_built_in || has_interactor,
        "{} is not interactive: `play` needs an interactor, such as --interactor FILE",
        context.problem.name
    );
    context.build(Needs { evaluator: true, ..Needs::default() }, &[])?;
    let mut cases = [args.case(&mut context, &found.samples)?];
    if problem.has_validator() || found.has_validator {
        context.refuse_invalid(&cases)?;
    }
    context.add_answers(&mut cases)?;
    let [case] = cases;
    let title = one_line(format!("{}: {}", context.problem.name, case.name).as_bytes());
    let verdict = match context.problem.visualizer.as_deref() {
        Some(visualizer) => {
            play_built_in(&context.problem, visualizer, &case, &title, args.max_steps)?
        }
        None => play_external(&mut context, &case, &title)?,
    };
    Ok(match verdict {
        Verdict::Accepted => Status::Success,
        Verdict::JudgeError => Status::JudgeError,
        _ => Status::Failure,
    })
}

impl Args {
    fn case(&self, context: &mut JudgeContext, samples: &[PathBuf]) -> Result<Arc<TestCase>> {
        let JudgeContext { problem, pool, .. } = context;
        let is_named = self.case.is_some() || self.only.is_some();
        if let Some(generator) = problem.generator.as_ref().filter(|_| !is_named) {
            let seed = self.seed.unwrap_or_else(options::fresh_seed);
            let case = pool.run(|worker| generator.generate(worker, seed, 0))?;
            case.notes.iter().for_each(|note| console::warn(note));
            let name = format!("{}, seed {seed}", case.name);
            return Ok(Arc::new(problem.with_default_options(TestCase { name, ..case })));
        }
        ensure!(self.seed.is_none(), "--seed needs a generator: give --gen");
        let selection = Selection {
            paths: self.case.as_slice(),
            samples,
            only: self.only.as_slice(),
            ..Default::default()
        };
        context.select_cases(&selection)?.into_iter().next().context("there is no case to play")
    }
}

fn play_external(context: &mut JudgeContext, case: &TestCase, title: &str) -> Result<Verdict> {
    if io::stdin().is_terminal() {
        console::note(&format!("{title}\n{INSTRUCTIONS}"));
    } else {
        console::note(title);
    }
    let coloured = |bytes: &[u8]| {
        console::print(&console::styled(AnsiColor::Cyan.on_default(), &printable(bytes)))
    };
    let show = if io::stdout().is_terminal() { coloured } else { console::print_bytes };
    let outcome = person::judge(context, case, show)?;
    console::remark(&verdict_text(&outcome, ""))?;
    Ok(outcome.verdict)
}

fn play_built_in(
    problem: &Problem,
    visualizer: &dyn Visualizer,
    case: &TestCase,
    title: &str,
    max_steps: Option<u64>,
) -> Result<Verdict> {
    let input = case.input.bytes()?;
    let interactor = visualizer.interactor(&input, max_steps).with_context(|| {
        format!("{} is not interactive; `callbluff replay` shows its cases", problem.name)
    })?;
    let mut game = Dialogue::new(interactor);
    let verdict_text = |game: &Dialogue| match game.outcome() {
        outcome if outcome.verdict.is_accepted() => verdict_text(&outcome, ""),
        outcome => verdict_text(&outcome, &problem.evaluator.explain(case, &outcome)),
    };
    let controls = visualizer.controls(&input).filter(|_| Screen::is_available());
    match controls
        .map(|mut controls| tui::play::play(title, &mut *controls, &mut game))
        .transpose()?
    {
        None => {
            person::judge_in_process(&mut game, console::print_bytes)?;
            console::remark(&verdict_text(&game))?;
        }
        Some(true) => {
            let scene = visualizer.scene(&input, Some(game.transcript()));
            let picture = scene.as_deref().map(text_replay::last_picture).unwrap_or_default();
            console::print(&format!("{title}\n{picture}{}", verdict_text(&game)))?;
        }
        Some(false) => console::print(&format!("{title}\nleft without handing in an answer\n"))?,
    }
    Ok(game.outcome().verdict)
}

fn verdict_text(outcome: &Outcome, explanation: &str) -> String {
    let summary = match (outcome.verdict, outcome.steps, outcome.exchanges) {
        (Verdict::Accepted, Some(Steps { taken, bound }), _) => {
            format!("in {}; the lower bound is {}", counted(taken, "step"), grouped(bound))
        }
        (Verdict::Accepted, _, Some(exchanges)) => format!("in {}", counted(exchanges, "exchange")),
        _ => outcome.message.clone(),
    };
    let score = outcome
        .score
        .map(|score| format!("score {}", scores::out_of(Some(score), None)))
        .unwrap_or_default();
    let message =
        Some(last_lines(outcome.judge_message.as_bytes())).filter(|it| !summary.contains(it));
    let mut parts =
        vec![summary, score, message.unwrap_or_default(), explanation.trim_end().to_owned()];
    parts.retain(|part| !part.is_empty());
    format!("{} {}", console::verdict(outcome.verdict), printable(parts.join("\n").as_bytes()))
        .trim_end()
        .to_owned()
        + "\n"
}
