// A game of Blind Man's Bluff: its captions, its legend and its transcript.

const HEADINGS = ["north", "east", "south", "west"];
/** By event: the exchange, and what came of it. */
const EXCHANGES = [["L    ", ""], ["R    ", ""], ["F → 1", ""], ["F → 0", "obstacle"], ["F → 0", "edge"]];

/**
 * @param {GameData} data
 * @returns {Scene}
 */
function createScene(data) {
  const { header, finalLines, marks, mapLines } = data;
  const track = new Track(data);
  const { commands, columns, events, headings } = track;
  const position = (/** @type {number} */ step) => track.centre(step).map(Math.ceil).reverse();

  /** @param {number} step */
  function caption(step) {
    if (step > commands) return data.ending[0].toUpperCase() + data.ending.slice(1);
    const [row, column] = position(step);
    const bump = { [HIT_OBSTACLE]: ": an obstacle", [HIT_EDGE]: ": the edge" }[events[step]] ?? "";
    return `Row ${row}, column ${column}, facing ${HEADINGS[headings[step]]}${bump}`;
  }

  /** @type {Scene["line"]} */
  function line(index) {
    if (index < header.length) {
      const remark = ["rows", "columns", "row", "column", "heading"][index];
      return { step: 0, label: "judge", text: header[index].padEnd(5), remark };
    }
    const step = index - header.length + 1;
    if (step <= commands) {
      const [text, bump] = EXCHANGES[events[step]];
      const remark = bump || `${position(step).join(",")} ${"NESW"[headings[step]]}`;
      return { step, label: String(step), text, remark };
    }
    const at = step - commands - 1;
    const row = at < mapLines[1] ? at - mapLines[0] : -1;
    const hasMark = marks.slice(row * columns, (row + 1) * columns).includes("!");
    const isWrong = row >= 0 && (hasMark || finalLines[at].length !== columns);
    return { step: commands + 1, label: row < 0 ? "" : "map", text: finalLines[at], remark: "", isWrong };
  }

  /** @type {Scene["legend"]} */
  const legend = [["fog", "fog"], ["floor", "free"], ["obstacle", "obstacle"]];
  if (track.maxVisits > 1) legend.push(["warm", `entered again, up to ${grouped(track.maxVisits)} times`]);
  legend.push(["bad", marks.includes("!") ? "bump, or printed wrong" : "bump"]);
  return {
    last: commands + Math.min(1, finalLines.length),
    height: (width) => usefulHeight(track, width),
    overlay: "Heat",
    legend,
    caption,
    draw: boardPainter(data, track),
    lineCount: header.length + commands + finalLines.length,
    line,
    firstLine: (step) => (step === 0 ? 0 : header.length + step - 1),
  };
}
