//! The whole terminal, with keys read as they are pressed.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

use crate::model::{Interrupted, Size};
use crate::report::console;
use crate::sys::signals;

/// What Escape, Q and Ctrl-D are reported as.
pub const QUIT: KeyCode = KeyCode::Esc;
const DEFAULT_SIZE: Size = Size::new(24, 80);

/// Restores the terminal when it is dropped.
pub struct Screen {
    events: Receiver<Event>,
    shown: (Vec<String>, Size),
}

impl Screen {
    pub fn is_available() -> bool {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
    }

    pub fn open() -> Result<Self> {
        // A signal that ended us at once would leave the terminal raw.
        signals::catch_interrupts()?;
        terminal::enable_raw_mode().context("cannot set the terminal's mode")?;
        // crossterm never returns from reading a closed terminal, so it gets a thread.
        let (sender, events) = mpsc::channel();
        std::thread::spawn(
            move || while event::read().is_ok_and(|event| sender.send(event).is_ok()) {},
        );
        let screen = Self { events, shown: (Vec::new(), DEFAULT_SIZE) };
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?;
        Ok(screen)
    }

    pub fn size(&self) -> Size {
        let size =
            terminal::window_size().map(|size| Size::new(size.rows.into(), size.columns.into()));
        size.ok().filter(|size| size.area() > 0).unwrap_or(DEFAULT_SIZE)
    }

    /// Lines may hold styles, and nothing from outside that has not been made printable.
    pub fn show(&mut self, lines: &[String]) -> Result<()> {
        let size = self.size();
        if self.shown.0 == lines && self.shown.1 == size {
            return Ok(());
        }
        self.shown = (lines.to_vec(), size);
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let mut frame = Vec::new();
        for row in 0..size.rows {
            let line = lines.get(row).map_or("", String::as_str);
            let line = if has_colour { line.to_owned() } else { strip_str(line).to_string() };
            queue!(frame, MoveTo(0, row as u16), Clear(ClearType::CurrentLine), Print(line))?;
        }
        console::print_bytes(&frame)
    }

    /// The next key, if one comes in time. Ctrl-C, a signal and a closed terminal are errors.
    pub fn key(&mut self, timeout: Duration) -> Result<Option<KeyCode>> {
        let event = self.events.recv_timeout(timeout);
        if signals::is_interrupted()
            || event == Err(RecvTimeoutError::Disconnected)
            || !io::stdin().is_terminal()
        {
            return Err(Interrupted.into());
        }
        let Ok(Event::Key(key)) = event else { return Ok(None) };
        Ok(match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Char('c'), true) => return Err(Interrupted.into()),
            (KeyCode::Char('d'), true) | (KeyCode::Char('q' | 'Q'), false) => Some(QUIT),
            (KeyCode::Char('j'), true) => Some(KeyCode::Enter),
            (KeyCode::Char('h'), true) => Some(KeyCode::Backspace),
            (KeyCode::Char(_), true) => None,
            (code, _) => Some(code),
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), EnableLineWrap, Show, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
