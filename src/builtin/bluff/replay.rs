//! A recorded game, step by step: the start, each command, and then whatever ended the walk.

use serde::{Serialize, Serializer};
use serde_json::json;

use super::map::Map;
use super::referee::heard_lines;
use super::{Bluff, Board, Command, Game, Heading, Square, Walker};
use crate::builtin::Instance;
use crate::model::Transcript;
use crate::model::text::{clipped, counted, one_line, quoted};
use crate::problem::visualizer::{Picture, Tile};

/// The line A, the largest map, and what follows it.
const CLOSING_LINES: usize = Board::LARGEST.rows + 2;
const CLOSING_CHARACTERS: usize = 2 * Board::LARGEST.columns;

pub struct BluffReplay {
    rules: Bluff,
    board: Board,
    beats: Vec<Beat>,
    /// What the program printed after its last command, made printable.
    closing: Vec<String>,
    map: Map,
}

/// One command and the walker after it. It is small, since a game can have 700,000.
#[derive(Clone, Copy)]
struct Beat {
    event: Event,
    heading: Heading,
    row: u8,
    column: u8,
}

/// The page's script knows these by number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    TurnedLeft,
    TurnedRight,
    Moved,
    HitObstacle,
    HitEdge,
}

impl Beat {
    fn of(game: &mut Game, command: Command) -> Self {
        let moved = game.play(command);
        let Walker { square, heading } = game.walker();
        let event = match (command, moved) {
            (Command::Left, _) => Event::TurnedLeft,
            (Command::Right, _) => Event::TurnedRight,
            (_, Some(true)) => Event::Moved,
            _ if game.board().grid.ahead(square, heading).is_some() => Event::HitObstacle,
            _ => Event::HitEdge,
        };
        Self { event, heading, row: square.row as u8, column: square.column as u8 }
    }

    fn walker(self) -> Walker {
        Walker { square: Square::new(self.row.into(), self.column.into()), heading: self.heading }
    }

    fn letter(self) -> char {
        char::from(b'a' + 4 * self.event as u8 + self.heading as u8)
    }
}

impl BluffReplay {
    pub fn new(rules: Bluff, board: Board, transcript: &Transcript) -> Self {
        let mut lines = heard_lines(transcript).peekable();
        let (mut game, mut beats) = (Game::new(board.clone()), Vec::new());
        while let Some(command) = lines.next_if_map(|line| Command::parse(line).ok_or(line)) {
            beats.push(Beat::of(&mut game, command));
        }
        let closing: Vec<_> = lines.take(CLOSING_LINES).collect();
        let mut map = Map::default();
        let rows = closing.strip_prefix(&[b"A".as_slice()]).unwrap_or(&closing);
        rows.iter().take_while(|line| Map::is_row(line)).for_each(|row| map.push(row));
        let shown = |line: &[u8]| {
            let start = &line[..line.len().min(4 * CLOSING_CHARACTERS + 1)];
            clipped(&one_line(start), CLOSING_CHARACTERS)
        };
        Self { rules, board, beats, closing: closing.into_iter().map(shown).collect(), map }
    }

    pub fn commands(&self) -> usize {
        self.beats.len()
    }

    pub fn last_step(&self) -> usize {
        self.commands() + usize::from(!self.closing.is_empty())
    }

    pub fn action(&self, step: usize) -> String {
        let action = |beat: Beat| ["L", "R", "F → 1", "F → 0", "F → 0"][beat.event as usize];
        self.beat(step).map(action).unwrap_or_default().to_owned()
    }

    pub fn caption(&self, step: usize) -> String {
        let walker = self.walker(step);
        match self.beat(step).map(|beat| beat.event) {
            Some(Event::HitObstacle) => format!("{walker}: an obstacle"),
            Some(Event::HitEdge) => format!("{walker}: the edge"),
            None if step > 0 => self.ending(),
            _ => walker.to_string(),
        }
    }

    pub fn picture(&self, step: usize) -> Picture {
        let grid = &self.board.grid;
        let mut tiles = self.discoveries(step);
        let Walker { mut square, heading } = self.walker(step);
        if step > self.commands() && self.map.height() > 0 {
            for wrong in self.misprints() {
                let as_obstacle = !grid.is_obstacle(wrong);
                tiles[grid.index(wrong)] = Tile::Misprinted { as_obstacle };
            }
            square = self.misprints().next().unwrap_or(square);
        } else {
            tiles[grid.index(square)] = Tile::Walker(heading);
            if let Some(obstacle) = self.beat(step).and_then(|beat| self.obstacle_hit(beat)) {
                tiles[grid.index(obstacle)] = Tile::Bumped;
            }
        }
        let rows = tiles.chunks(grid.size().columns).map(<[Tile]>::to_vec).collect();
        Picture { rows, focus: (square.row, square.column) }
    }

    /// The commands that would next take the walker one square towards `goal`.
    pub fn commands_towards(&self, goal: Heading) -> &'static str {
        let heading = self.walker(self.commands()).heading;
        ["F\n", "R\nF\n", "R\nR\nF\n", "L\nF\n"][(goal as usize + 4 - heading as usize) % 4]
    }

    /// The lines that would hand in what has been found, with obstacles wherever there is fog.
    pub fn map_so_far(&self) -> String {
        let mut text = if self.rules.announces_map { "A\n" } else { "" }.to_owned();
        for row in self.discoveries(self.commands()).chunks(self.board.size().columns) {
            text.extend(row.iter().map(|&tile| if tile == Tile::Free { '.' } else { 'X' }));
            text.push('\n');
        }
        text
    }

    fn beat(&self, step: usize) -> Option<Beat> {
        self.beats.get(step.checked_sub(1)?).copied()
    }

    fn walker(&self, step: usize) -> Walker {
        self.beat(step.min(self.commands())).map_or(self.board.start, Beat::walker)
    }

    fn obstacle_hit(&self, beat: Beat) -> Option<Square> {
        let ahead = self.board.grid.ahead(beat.walker().square, beat.heading);
        ahead.filter(|_| beat.event == Event::HitObstacle)
    }

    /// What is known of each square after `step`, in reading order.
    fn discoveries(&self, step: usize) -> Vec<Tile> {
        let grid = &self.board.grid;
        let fog = |square| Tile::Fog { hides_obstacle: grid.is_obstacle(square) };
        let mut tiles: Vec<_> = grid.squares().map(fog).collect();
        tiles[grid.index(self.board.start.square)] = Tile::Free;
        for &beat in self.beats.iter().take(step) {
            match self.obstacle_hit(beat) {
                Some(obstacle) => tiles[grid.index(obstacle)] = Tile::Obstacle,
                None => tiles[grid.index(beat.walker().square)] = Tile::Free,
            }
        }
        tiles
    }

    /// A map of another width cannot be compared square by square.
    fn misprints(&self) -> impl Iterator<Item = Square> {
        let is_comparable = self.map.misfit(self.board.size().columns).is_none();
        self.map.wrong_squares(&self.board.grid).filter(move |_| is_comparable)
    }

    fn ending(&self) -> String {
        let (printed, size) = (self.map.size(), self.board.size());
        if printed.rows == 0 {
            return format!("it prints {}", quoted(self.closing[0].as_bytes()));
        }
        match self.misprints().count() as u64 {
            _ if self.map.misfit(printed.columns).is_some() => {
                "the map's rows differ in length".to_owned()
            }
            _ if printed != size => format!("the map is {printed}, and the board is {size}"),
            0 => "the map matches the board".to_owned(),
            wrong => format!("the map has {}", counted(wrong, "wrong square")),
        }
    }
}

/// A letter for each command, so that the longest games fit on a page.
impl Serialize for BluffReplay {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Board { grid, start } = &self.board;
        let announcement = usize::from(self.closing.first().is_some_and(|line| line == "A"));
        let mut marks = vec![' '; grid.size().area()];
        self.misprints().for_each(|square| marks[grid.index(square)] = '!');
        json!({
            "header": self.board.header().lines().collect::<Vec<_>>(),
            "board": grid.to_string().lines().collect::<Vec<_>>(),
            "start": grid.index(start.square),
            "heading": start.heading as u8,
            "beats": self.beats.iter().map(|beat| beat.letter()).collect::<String>(),
            "closing": self.closing,
            "mapLines": [announcement, announcement + self.map.height()],
            "marks": String::from_iter(marks).trim_end(),
            "ending": if self.closing.is_empty() { String::new() } else { self.ending() },
        })
        .serialize(serializer)
    }
}
