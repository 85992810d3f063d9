// Small helpers for the document and the canvas. Text from a run only ever becomes text nodes.

/**
 * What the player needs of a replay.
 * @typedef {object} Scene
 * @property {number} last The number of the last step. The start is 0.
 * @property {(width: number) => number} height How many CSS pixels the picture can use at this width.
 * @property {string} [overlay] The name of a layer that can be switched off.
 * @property {[string, string][]} legend The name of a colour, and what it means.
 * @property {(step: number) => string} caption
 * @property {(view: View, time: number) => void} draw `time` may lie between two steps.
 * @property {number} lineCount
 * @property {(index: number) => Line} line
 * @property {(step: number) => number} firstLine
 *
 * @typedef {{step: number, label: string, text: string, remark: string, isWrong?: boolean}} Line
 *
 * @typedef {object} View
 * @property {CanvasRenderingContext2D} pen
 * @property {number} width In device pixels, like everything that is drawn.
 * @property {number} height
 * @property {number} scale Device pixels to a CSS pixel.
 * @property {boolean} showsOverlay
 * @property {(name: string) => string} colour
 */

/** In CSS pixels. */
const LARGEST_SQUARE = 72;

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @type {(verdict: string | null) => HTMLElement} */
const badge = (verdict) =>
  element("span", { class: "verdict", "data-verdict": verdict ?? "" }, verdict ?? "");

const NUMBERS = new Intl.NumberFormat("en-US");

/** @type {(number: number) => string} */
const grouped = (number) => NUMBERS.format(number);

/** @type {(number: number, min: number, max: number) => number} */
const clamp = (number, min, max) => Math.max(min, Math.min(max, number));

/** @type {(from: number, to: number, part: number) => number} */
const between = (from, to, part) => from + (to - from) * part;

/**
 * Draws with an opacity, and then puts the pen back as it was.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} opacity
 * @param {() => void} draw
 */
function layer(pen, opacity, draw) {
  pen.save();
  pen.globalAlpha *= opacity;
  pen.beginPath();
  draw();
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function disc(pen, colour, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * @param {View} view
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {CanvasTextAlign} align
 */
function label({ pen, scale, colour }, text, x, y, align = "center") {
  pen.font = `${11 * scale}px system-ui, sans-serif`;
  pen.textAlign = align;
  pen.textBaseline = "middle";
  pen.fillStyle = colour("quiet");
  pen.fillText(text, x, y);
}
