//! A scene on the terminal: its picture beside its steps, and the keys that move through it.

use std::time::{Duration, Instant};

use anstyle::Style;
use anyhow::Result;
use crossterm::event::KeyCode;

use super::screen::{QUIT, Screen};
use crate::model::Size;
use crate::model::text::{clipped, grouped};
use crate::problem::visualizer::Scene;
use crate::report::console::{QUIET, styled};
use crate::report::{picture, table};

/// How soon a new size of the terminal is noticed.
pub const IDLE_TICK: Duration = Duration::from_millis(200);
const PLAYING_TICK: Duration = Duration::from_millis(33);
/// In steps a second.
const SPEEDS: [usize; 9] = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000];
/// The first speed is the slowest that plays the scene within this many seconds.
const TARGET_SECONDS: usize = 60;
const LOG_COLUMNS: usize = 16;
const KEYS: &str =
    "← → step   ↑ ↓ 10   PgUp PgDn leap   Home End   space play   + - speed   q quit";

pub fn step_through(title: &str, scene: &dyn Scene) -> Result<()> {
    let mut screen = Screen::open()?;
    let last = scene.last_step();
    let leap = (last / 10).max(1);
    let fastest = SPEEDS.len() - 1;
    let mut speed = (1..fastest).find(|&at| SPEEDS[at] * TARGET_SECONDS >= last).unwrap_or(fastest);
    let mut step = 0;
    // When, and at which step, the playing began.
    let mut playing: Option<(Instant, usize)> = None;
    loop {
        if let Some((since, first)) = playing {
            step =
                last.min(first + (since.elapsed().as_secs_f64() * SPEEDS[speed] as f64) as usize);
            playing = playing.filter(|_| step < last);
        }
        let size = screen.size();
        let footer = [progress(step, last, SPEEDS[speed], size.columns), styled(QUIET, KEYS)];
        screen.show(&layout(title, scene, step, &footer, size))?;

        let Some(key) = screen.key(playing.map_or(IDLE_TICK, |_| PLAYING_TICK))? else { continue };
        let was_playing = playing.take().is_some();
        match key {
            QUIT => return Ok(()),
            KeyCode::Right | KeyCode::Enter | KeyCode::Char('l' | 'n') => step += 1,
            KeyCode::Left | KeyCode::Backspace | KeyCode::Char('h' | 'p') => {
                step = step.saturating_sub(1)
            }
            KeyCode::Down | KeyCode::Char('j') => step += 10,
            KeyCode::Up | KeyCode::Char('k') => step = step.saturating_sub(10),
            KeyCode::PageDown => step += leap,
            KeyCode::PageUp => step = step.saturating_sub(leap),
            KeyCode::Home | KeyCode::Char('g') => step = 0,
            KeyCode::End | KeyCode::Char('G') => step = last,
            KeyCode::Char(' ') if was_playing => {}
            KeyCode::Char(' ') => {
                playing = Some((Instant::now(), if step < last { step } else { 0 }))
            }
            KeyCode::Char(other) => {
                speed = match other {
                    '+' | '=' => fastest.min(speed + 1),
                    '-' => speed.saturating_sub(1),
                    _ => speed,
                };
                playing = was_playing.then(|| (Instant::now(), step));
            }
            _ => {}
        }
        step = step.min(last);
    }
}

/// The lines of a screen of this size.
pub fn layout(
    title: &str,
    scene: &dyn Scene,
    step: usize,
    footer: &[String],
    size: Size,
) -> Vec<String> {
    // The title, the frame, the caption and the legend take five rows.
    let rows = size.rows.saturating_sub(5 + footer.len());
    let columns = size.columns.saturating_sub(LOG_COLUMNS + 5) / 2;
    let picture = scene.picture(step);
    let drawing = picture::draw(&picture, Size::new(rows, columns));
    let width = table::width(&drawing[0]);
    let height = drawing.len().max((rows + 2).min(10));
    let first = step.saturating_sub(height / 2).min((scene.last_step() + 1).saturating_sub(height));

    let mut lines = vec![title.to_owned()];
    for row in 0..height {
        let left = drawing.get(row).cloned().unwrap_or_else(|| " ".repeat(width));
        lines.push(format!("{left} {}", log_line(scene, first + row, step)));
    }
    lines.push(clipped(&scene.caption(step), size.columns.saturating_sub(1)));
    lines.push(picture::legend(&[picture]));
    lines.extend_from_slice(footer);
    lines
}

fn log_line(scene: &dyn Scene, step: usize, current: usize) -> String {
    let action = match scene.action(step) {
        _ if step > scene.last_step() => return String::new(),
        _ if step == 0 => "start".to_owned(),
        action if action.is_empty() => "end".to_owned(),
        action => action,
    };
    let (style, mark) = if step == current { (Style::new().bold(), '▸') } else { (QUIET, ' ') };
    styled(style, &format!("{mark}{:>7}  {action}", grouped(step as u64)))
}

fn progress(step: usize, last: usize, speed: usize, columns: usize) -> String {
    let length = columns.saturating_sub(40).min(60);
    let done = (step * length).checked_div(last).unwrap_or(length);
    let (done, left) = ("━".repeat(done), styled(QUIET, &"─".repeat(length - done)));
    let [step, last, speed] = [step, last, speed].map(|number| grouped(number as u64));
    format!("{done}{left}  step {step} of {last}   {speed}/s")
}
