// A game of Blind Man's Bluff, unpacked from its one letter a command, so that any step can be shown at once.

/**
 * @typedef {object} GameData
 * @property {string[]} header
 * @property {string[]} board
 * @property {number} start A square, numbered in reading order.
 * @property {number} heading Clockwise from north.
 * @property {string} moves From "a" on: four times the event, plus the heading after it.
 * @property {string[]} finalLines The lines after the last command.
 * @property {[number, number]} mapLines The range of those that are the map.
 * @property {string} marks A "!" for each square that was printed wrong.
 * @property {string} ending
 */

const [TURNED_LEFT, TURNED_RIGHT, MOVED, HIT_OBSTACLE, HIT_EDGE] = [0, 1, 2, 3, 4];
const NEVER = 2 ** 31 - 1;

class Track {
  /** @param {GameData} data */
  constructor({ board, start, heading, moves }) {
    this.rows = board.length;
    this.columns = board[0].length;
    this.commands = moves.length;
    this.squares = new Uint16Array(moves.length + 1).fill(start);
    this.headings = new Uint8Array(moves.length + 1).fill(heading);
    this.events = new Int8Array(moves.length + 1).fill(-1);
    /** The step at which the fog lifts from each square. */
    this.probedAt = new Int32Array(this.rows * this.columns).fill(NEVER);
    this.probedAt[start] = 0;
    this.visits = new Int32Array(this.rows * this.columns);
    this.visits[start] = 1;
    this.countedTo = 0;

    const strides = [-this.columns, 1, this.columns, -1];
    for (let step = 1; step <= moves.length; step++) {
      const code = moves.charCodeAt(step - 1) - "a".charCodeAt(0);
      const event = (this.events[step] = code >> 2);
      const ahead = this.squares[step - 1] + strides[(this.headings[step] = code & 3)];
      this.squares[step] = event === MOVED ? ahead : this.squares[step - 1];
      if (event === MOVED || event === HIT_OBSTACLE) {
        this.probedAt[ahead] = Math.min(this.probedAt[ahead], step);
      }
    }
    this.maxVisits = Math.max(...this.visitsAt(moves.length));
  }

  /**
   * How often each square has been entered. It costs only the steps between this one and the one asked for last.
   * @param {number} step
   */
  visitsAt(step) {
    const { visits, squares, events } = this;
    while (this.countedTo < step) {
      if (events[++this.countedTo] === MOVED) visits[squares[this.countedTo]]++;
    }
    for (; this.countedTo > step; this.countedTo--) {
      if (events[this.countedTo] === MOVED) visits[squares[this.countedTo]]--;
    }
    return visits;
  }

  /**
   * The middle of the walker's square, as x and y in squares.
   * @param {number} step
   */
  centre(step) {
    const square = this.squares[step];
    return [(square % this.columns) + 0.5, Math.floor(square / this.columns) + 0.5];
  }
}
