//! The whole terminal, with keys read as they are pressed.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::time::Duration;

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::termios::{self, OptionalActions, Termios};

use crate::model::{Interrupted, Size};
use crate::report::console;
use crate::sys::signals;

/// The alternate screen, no cursor, and long lines cut off.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: &str = "\x1b[?7h\x1b[?25h\x1b[?1049l";
const USUAL_SIZE: Size = Size::new(24, 80);
const CONTROL_C: u8 = 3;
const CONTROL_D: u8 = 4;
const ESCAPE: u8 = 0x1b;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Character(char),
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Enter,
    Backspace,
    /// Escape or Ctrl-D.
    Leave,
}

/// Puts the terminal back when it is dropped.
pub struct Screen {
    usual: Termios,
    typed: VecDeque<u8>,
    shown: String,
    shown_size: Size,
}

impl Screen {
    pub fn is_available() -> bool {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
    }

    pub fn open() -> Result<Self> {
        // A signal that ended us on the spot would leave the terminal raw.
        signals::catch_interrupts()?;
        let usual = termios::tcgetattr(io::stdin()).context("cannot read the terminal's mode")?;
        let mut raw = usual.clone();
        raw.make_raw();
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
        let screen =
            Self { usual, typed: VecDeque::new(), shown: String::new(), shown_size: USUAL_SIZE };
        console::print_bytes(ENTER.as_bytes())?;
        Ok(screen)
    }

    pub fn size(&self) -> Size {
        let size = termios::tcgetwinsize(io::stdout()).ok();
        let size = size.map(|size| Size::new(size.ws_row.into(), size.ws_col.into()));
        size.filter(|size| size.area() > 0).unwrap_or(USUAL_SIZE)
    }

    /// Lines may hold styles, and nothing from outside that has not been made printable.
    pub fn show(&mut self, lines: &[String]) -> Result<()> {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let line = |line: &String| match has_colour {
            true => format!("\x1b[2K{line}"),
            false => format!("\x1b[2K{}", strip_str(line)),
        };
        let size = self.size();
        let lines: Vec<_> = lines.iter().take(size.rows).map(line).collect();
        let rest = if lines.len() < size.rows { "\r\n\x1b[J" } else { "" };
        let text = format!("\x1b[H{}{rest}", lines.join("\r\n"));
        if (&text, size) != (&self.shown, self.shown_size) {
            console::print_bytes(text.as_bytes())?;
            (self.shown, self.shown_size) = (text, size);
        }
        Ok(())
    }

    /// The next key, if one comes within `patience`. Ctrl-C and signals are errors.
    pub fn key(&mut self, patience: Duration) -> Result<Option<Key>> {
        if self.typed.is_empty() {
            self.listen(patience)?;
        }
        signals::check_interrupt()?;
        Ok(match self.typed.pop_front() {
            Some(CONTROL_C) => return Err(Interrupted.into()),
            Some(CONTROL_D) => Some(Key::Leave),
            Some(ESCAPE) => self.escape_sequence()?,
            Some(b'\r' | b'\n') => Some(Key::Enter),
            Some(0x08 | 0x7f) => Some(Key::Backspace),
            Some(byte @ b' '..=b'~') => Some(Key::Character(byte.into())),
            _ => None,
        })
    }

    fn escape_sequence(&mut self) -> Result<Option<Key>> {
        if self.typed.is_empty() {
            self.listen(Duration::from_millis(50))?;
        }
        if self.typed.pop_front_if(|byte| matches!(byte, b'[' | b'O')).is_none() {
            return Ok(self.typed.is_empty().then_some(Key::Leave));
        }
        let length = self.typed.iter().position(|&byte| byte >= b'@').map_or(0, |last| last + 1);
        Ok(match &self.typed.drain(..length).collect::<Vec<_>>()[..] {
            [.., b'A'] => Some(Key::Up),
            [.., b'B'] => Some(Key::Down),
            [.., b'C'] => Some(Key::Right),
            [.., b'D'] => Some(Key::Left),
            b"H" | b"1~" | b"7~" => Some(Key::Home),
            b"F" | b"4~" | b"8~" => Some(Key::End),
            b"5~" => Some(Key::PageUp),
            b"6~" => Some(Key::PageDown),
            _ => None,
        })
    }

    fn listen(&mut self, patience: Duration) -> Result<()> {
        let (stdin, mut bytes) = (io::stdin(), [0; 4096]);
        match poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&Timespec::try_from(patience)?))
        {
            Ok(0) | Err(Errno::INTR) => return Ok(()),
            polled => polled?,
        };
        match rustix::io::read(&stdin, &mut bytes) {
            Err(Errno::INTR | Errno::AGAIN) => {}
            // The terminal has been closed.
            Ok(0) | Err(_) => return Err(Interrupted.into()),
            Ok(count) => self.typed.extend(&bytes[..count]),
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = console::print_bytes(LEAVE.as_bytes());
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &self.usual);
    }
}
