// The panes of text under a case: files with line numbers, a marked token, a transcript.

/**
 * @typedef {object} TextPart
 * @property {string} title
 * @property {string} text Up to the marked token, if there is one.
 * @property {string} [note]
 * @property {number} [firstLine] Without it, the lines have no numbers.
 * @property {[string, string]} [marked] The token, which is empty at the end of the text, and what follows it.
 * @property {boolean} [isCause] It shows why the case failed, so it goes first.
 */

/** A longer transcript is laid out in pieces of this many lines, as they come into view. */
const PIECE_LINES = 2000;
/** @type {Record<string, string>} */
const SPEAKERS = { j: "judge    ", p: "program  ", "-": "… " };

/** @type {(title: string, note: string | undefined, body: HTMLElement) => HTMLElement} */
const pane = (title, note, body) =>
  element("section", {}, element("h3", {}, title, ...(note ? [element("small", {}, ` ${note}`)] : [])), body);

/** @param {TextPart} part */
function textPane({ title, text, note, firstLine, marked }) {
  const code = element("code", {}, text);
  if (marked) code.append(element("mark", {}, marked[0]), marked[1]);
  const body = element("pre", { tabindex: "0" }, code);
  if (firstLine) {
    const lines = (marked ? text + (marked[0] || " ") + marked[1] : text).replace(/\n$/, "").split("\n");
    body.dataset.numbers = lines.map((_, index) => firstLine + index).join("\n");
  }
  const section = pane(title, note, body);
  section.classList.toggle("half", Boolean(marked));
  return section;
}

/** @param {string} text Each line starts with a key of `SPEAKERS`. */
function transcriptPane(text) {
  const lines = text.split("\n").filter(Boolean);
  const body = element("pre", { tabindex: "0", class: "transcript" });
  for (let start = 0; start < lines.length; start += PIECE_LINES) {
    const piece = lines.slice(start, start + PIECE_LINES);
    const block = element("div", {}, piece.map((line) => SPEAKERS[line[0]] + line.slice(1)).join("\n"));
    if (start > 0 && start + PIECE_LINES < lines.length) block.className = "lazy";
    body.append(block);
  }
  return pane("Transcript", undefined, body);
}

/**
 * Scrolls each pane to its marked token, or else to its end, where a traceback or a last line is.
 * @param {HTMLElement} container
 */
function scrollToCause(container) {
  for (const body of container.querySelectorAll("pre")) {
    const mark = body.querySelector("mark");
    if (mark) body.scrollTo(mark.offsetLeft - body.clientWidth / 2, mark.offsetTop - body.clientHeight / 2);
    else body.scrollTop = body.scrollHeight;
  }
}
