//! The keys with which a person plays on a terminal.

use anstyle::AnsiColor;
use crossterm::event::KeyCode;

use super::{Bluff, BluffReplay, Board, Heading};
use crate::model::Transcript;
use crate::model::text::counted;
use crate::problem::visualizer::{Controls, PlayerView};

const WALKING_KEYS: &str = "arrows walk   F forward   L R turn   M hand in the map   q quit";
const TYPING_KEYS: &str = ". and X make a row   Enter sends it   q quit";

pub struct BluffControls {
    rules: Bluff,
    board: Board,
    /// The line of the map that is being typed.
    typed: String,
}

impl BluffControls {
    pub fn new(rules: Bluff, board: Board) -> Self {
        Self { rules, board, typed: String::new() }
    }

    fn is_typing(&self, replay: &BluffReplay) -> bool {
        !self.typed.is_empty() || replay.has_final_lines()
    }
}

impl Controls for BluffControls {
    fn view(&self, transcript: &Transcript) -> PlayerView {
        let replay = BluffReplay::new(self.board.clone(), transcript);
        let steps = counted(replay.forward_commands(), "step");
        let good = AnsiColor::Green.on_default().bold();
        let (status, keys) = match replay.unknown_squares() {
            _ if self.is_typing(&replay) => {
                (format!("next row of the map: {}▏", self.typed), TYPING_KEYS)
            }
            0 => (format!("{steps}; {good}all is known: press M{good:#}"), WALKING_KEYS),
            unknown => {
                let unknown = counted(unknown, "square");
                (format!("{steps}; {unknown} in fog, which M hands in as X"), WALKING_KEYS)
            }
        };
        PlayerView { scene: Box::new(replay.for_player()), status, keys }
    }

    fn press(&mut self, key: KeyCode, transcript: &Transcript) -> String {
        let replay = BluffReplay::new(self.board.clone(), transcript);
        let towards = |goal: Heading| {
            let right_turns = (goal as usize + 4 - replay.last_heading() as usize) % 4;
            ["F", "R\nF", "R\nR\nF", "L\nF"][right_turns].to_owned()
        };
        match key {
            KeyCode::Char(symbol @ ('.' | 'X' | 'x' | 'A')) => {
                self.typed.push(symbol.to_ascii_uppercase());
                String::new()
            }
            KeyCode::Backspace => {
                self.typed.pop();
                String::new()
            }
            KeyCode::Enter => std::mem::take(&mut self.typed),
            _ if self.is_typing(&replay) => String::new(),
            KeyCode::Up => towards(Heading::North),
            KeyCode::Right => towards(Heading::East),
            KeyCode::Down => towards(Heading::South),
            KeyCode::Left => towards(Heading::West),
            KeyCode::Char(letter @ ('f' | 'l' | 'r' | 'F' | 'L' | 'R')) => {
                letter.to_uppercase().collect()
            }
            KeyCode::Char('m' | 'M') => {
                let announcement = if self.rules.announces_map { "A\n" } else { "" };
                announcement.to_owned() + &replay.known_map()
            }
            _ => String::new(),
        }
    }
}
