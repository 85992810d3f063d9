//! A recorded game, step by step: the start, each command, and then whatever ended the walk.

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};

use super::map::Map;
use super::transcript::program_lines;
use super::{Board, Command, Game, Heading, Square, Walker};
use crate::builtin::Instance;
use crate::model::Transcript;
use crate::model::text::{clipped, counted, one_line, quoted};
use crate::problem::visualizer::{Picture, Scene, Tile};

/// The line A, the largest map, and what follows it.
const MAX_FINAL_LINES: usize = Board::LARGEST.rows + 2;
const MAX_LINE_CHARACTERS: usize = 2 * Board::LARGEST.columns;

const DIM: Style = Style::new().dimmed();
const WALKER: Style = AnsiColor::Cyan.on_default().bold();
const WRONG: Style = AnsiColor::Red.on_default().bold().invert();
const FOG: Tile = Tile::new("░░", DIM, "fog");
const OBSTACLE_IN_FOG: Tile = Tile::new("▒▒", DIM, "obstacle in fog");
const FREE: Tile = Tile::new("· ", DIM, "");
const OBSTACLE: Tile = Tile::new("██", Style::new(), "obstacle");
const BUMP: Tile = Tile::new("▓▓", AnsiColor::Yellow.on_default().bold(), "bump");
const WRONGLY_OBSTACLE: Tile = Tile::new("XX", WRONG, "free, but printed X");
const WRONGLY_FREE: Tile = Tile::new("..", WRONG, "an obstacle, but printed free");

pub struct BluffReplay {
    board: Board,
    moves: Vec<Move>,
    /// What the program printed after its last command, made printable.
    final_lines: Vec<String>,
    map: Map,
    shows_hidden_obstacles: bool,
}

/// One command and the walker after it. It is small, since a game can have 700,000.
#[derive(Clone, Copy)]
struct Move {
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

impl Move {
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
    pub fn new(board: Board, transcript: &Transcript) -> Self {
        let mut lines = program_lines(transcript).peekable();
        let (mut game, mut moves) = (Game::new(board.clone()), Vec::new());
        while let Some(command) = lines.next_if_map(|line| Command::parse(line).ok_or(line)) {
            moves.push(Move::of(&mut game, command));
        }
        let rest: Vec<_> = lines.take(MAX_FINAL_LINES).collect();
        let mut map = Map::default();
        let rows = rest.strip_prefix(&[b"A".as_slice()]).unwrap_or(&rest);
        rows.iter().take_while(|line| Map::is_row(line)).for_each(|row| map.push(row));
        let shown = |line: &[u8]| {
            let start = &line[..line.len().min(4 * MAX_LINE_CHARACTERS + 1)];
            clipped(&one_line(start), MAX_LINE_CHARACTERS)
        };
        let final_lines = rest.into_iter().map(shown).collect();
        Self { board, moves, final_lines, map, shows_hidden_obstacles: true }
    }

    /// Without anything that would reveal a square that has not been probed.
    pub fn for_player(self) -> Self {
        Self { final_lines: Vec::new(), shows_hidden_obstacles: false, ..self }
    }

    pub fn has_final_lines(&self) -> bool {
        !self.final_lines.is_empty()
    }

    pub fn last_heading(&self) -> Heading {
        self.walker(self.moves.len()).heading
    }

    pub fn forward_commands(&self) -> u64 {
        let is_turn = |made: &&Move| matches!(made.event, Event::TurnedLeft | Event::TurnedRight);
        self.moves.iter().filter(|made| !is_turn(made)).count() as u64
    }

    pub fn unknown_squares(&self) -> u64 {
        let tiles = self.tiles(self.moves.len());
        tiles.iter().filter(|tile| [FOG, OBSTACLE_IN_FOG].contains(tile)).count() as u64
    }

    /// The rows of the map, with an obstacle for each square that has not been probed.
    pub fn known_map(&self) -> String {
        let mut text = String::new();
        for row in self.tiles(self.moves.len()).chunks(self.board.size().columns) {
            text.extend(row.iter().map(|&tile| if tile == FREE { '.' } else { 'X' }));
            text.push('\n');
        }
        text
    }

    fn move_at(&self, step: usize) -> Option<Move> {
        self.moves.get(step.checked_sub(1)?).copied()
    }

    fn walker(&self, step: usize) -> Walker {
        self.move_at(step.min(self.moves.len())).map_or(self.board.start, Move::walker)
    }

    fn obstacle_hit(&self, made: Move) -> Option<Square> {
        let ahead = self.board.grid.ahead(made.walker().square, made.heading);
        ahead.filter(|_| made.event == Event::HitObstacle)
    }

    /// What is known of each square after `step`, in reading order.
    fn tiles(&self, step: usize) -> Vec<Tile> {
        let grid = &self.board.grid;
        let is_shown = |square| self.shows_hidden_obstacles && grid.is_obstacle(square);
        let mut tiles: Vec<_> =
            grid.squares().map(|at| if is_shown(at) { OBSTACLE_IN_FOG } else { FOG }).collect();
        tiles[grid.index(self.board.start.square)] = FREE;
        for &made in self.moves.iter().take(step) {
            match self.obstacle_hit(made) {
                Some(obstacle) => tiles[grid.index(obstacle)] = OBSTACLE,
                None => tiles[grid.index(made.walker().square)] = FREE,
            }
        }
        tiles
    }

    /// A map of another width cannot be compared square by square.
    fn wrong_squares(&self) -> impl Iterator<Item = Square> {
        let is_comparable = self.map.row_of_other_length(self.board.size().columns).is_none();
        self.map.wrong_squares(&self.board.grid).filter(move |_| is_comparable)
    }

    fn ending(&self) -> String {
        let (printed, size) = (self.map.size(), self.board.size());
        if printed.rows == 0 {
            return format!("it prints {}", quoted(self.final_lines[0].as_bytes()));
        }
        match self.wrong_squares().count() as u64 {
            _ if self.map.row_of_other_length(printed.columns).is_some() => {
                "the map's rows differ in length".to_owned()
            }
            _ if printed != size => format!("the map is {printed}, and the board is {size}"),
            0 => "the map matches the board".to_owned(),
            wrong => format!("the map has {}", counted(wrong, "wrong square")),
        }
    }
}

impl Scene for BluffReplay {
    fn last_step(&self) -> usize {
        self.moves.len() + usize::from(self.has_final_lines())
    }

    fn action(&self, step: usize) -> String {
        let action = |made: Move| ["L", "R", "F → 1", "F → 0", "F → 0"][made.event as usize];
        self.move_at(step).map(action).unwrap_or_default().to_owned()
    }

    fn caption(&self, step: usize) -> String {
        let walker = self.walker(step);
        match self.move_at(step).map(|made| made.event) {
            Some(Event::HitObstacle) => format!("{walker}: an obstacle"),
            Some(Event::HitEdge) => format!("{walker}: the edge"),
            None if step > 0 => self.ending(),
            _ => walker.to_string(),
        }
    }

    fn picture(&self, step: usize) -> Picture {
        let grid = &self.board.grid;
        let mut tiles = self.tiles(step);
        let Walker { mut square, heading } = self.walker(step);
        if step > self.moves.len() && self.map.height() > 0 {
            for wrong in self.wrong_squares() {
                tiles[grid.index(wrong)] =
                    if grid.is_obstacle(wrong) { WRONGLY_FREE } else { WRONGLY_OBSTACLE };
            }
            square = self.wrong_squares().next().unwrap_or(square);
        } else {
            let arrow = ["▲ ", "▶ ", "▼ ", "◀ "][heading as usize];
            tiles[grid.index(square)] = Tile::new(arrow, WALKER, "");
            if let Some(obstacle) = self.move_at(step).and_then(|made| self.obstacle_hit(made)) {
                tiles[grid.index(obstacle)] = BUMP;
            }
        }
        let rows = tiles.chunks(grid.size().columns).map(<[Tile]>::to_vec).collect();
        Picture { rows, focus: (square.row, square.column) }
    }

    /// A letter for each command, so that the longest games fit on a page.
    fn page_data(&self) -> Value {
        let Board { grid, start } = &self.board;
        let announcement = usize::from(self.final_lines.first().is_some_and(|line| line == "A"));
        let mut marks = vec![' '; grid.size().area()];
        self.wrong_squares().for_each(|square| marks[grid.index(square)] = '!');
        json!({
            "header": self.board.header().lines().collect::<Vec<_>>(),
            "board": grid.to_string().lines().collect::<Vec<_>>(),
            "start": grid.index(start.square),
            "heading": start.heading as u8,
            "moves": self.moves.iter().map(|made| made.letter()).collect::<String>(),
            "finalLines": self.final_lines,
            "mapLines": [announcement, announcement + self.map.height()],
            "marks": String::from_iter(marks).trim_end(),
            "ending": if self.has_final_lines() { self.ending() } else { String::new() },
        })
    }
}
