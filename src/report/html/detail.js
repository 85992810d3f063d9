// The chosen case: its verdict and cause, its replay, and its texts.

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string | null} verdict
 * @property {[number, number] | null} usage Seconds of CPU time, and KiB of memory.
 * @property {[number, number] | null} steps Taken, and the bound.
 * @property {string} [message]
 * @property {string[]} [notes]
 * @property {boolean} [isShrunk]
 * @property {number[] | null} parts Places on the blobs, or null if the page had no room.
 *
 * @typedef {{name: string, compile_error: string | null, cases: Entry[]}} Program
 * @typedef {{kind: string, title: string, text: string, data: any}} Part
 */

const NO_ROOM = "The page had no room for this case. Judge it alone, with --only or --case, to see it.";
const NOTHING_KEPT = "There is nothing to replay: no input or output was kept.";

/** @type {(entry: Entry) => boolean} */
const hasFailed = ({ verdict }) => verdict !== null && verdict !== "AC";

/** @type {(entry: Entry) => [string, string, string]} */
const figures = ({ usage, steps }) => [
  usage ? usage[0].toFixed(2) : "",
  usage ? (usage[1] / 1024).toFixed(1) : "",
  steps ? grouped(steps[0]) : "",
];

/** @type {(title: string, text: string) => HTMLElement} */
const pane = (title, text) =>
  element("section", {}, element("h3", {}, title), element("pre", { tabindex: "0" }, text));

/**
 * @param {Entry} entry
 * @param {Part[]} blobs
 * @param {Player} player
 */
function showCase(entry, blobs, player) {
  const parts = (entry.parts ?? []).map((place) => blobs[place]);
  const gaps = entry.parts ? parts.filter(({ kind }) => kind === "gap").map(({ text }) => text) : [NO_ROOM];
  if (entry.parts?.length === 0) gaps.push(NOTHING_KEPT);
  const [seconds, mebibytes, steps] = figures(entry);
  const measures = [
    entry.usage && `${seconds} s · ${mebibytes} MiB`,
    entry.steps && `${steps} ${steps === "1" ? "step" : "steps"}, bound ${grouped(entry.steps[1])}`,
  ];
  const cost = element("span", { class: "quiet" }, measures.filter(Boolean).join(" · "));
  byId("summary").replaceChildren(
    element("h2", {}, badge(entry.verdict), element("span", {}, entry.name), cost),
    ...(entry.message ? [element("p", {}, entry.message)] : []),
    ...(entry.notes ? [element("p", { class: "quiet" }, entry.notes.join(" · "))] : []),
    ...gaps.map((text) => element("p", { class: "notice" }, text)),
  );
  const texts = parts.filter(({ kind }) => kind === "text");
  byId("texts").replaceChildren(...texts.map(({ title, text }) => pane(title, text)));
  const scene = parts.find(({ kind }) => kind === "scene");
  // What went wrong shows at the end.
  player.load(scene && createScene(scene.data), hasFailed(entry));
}

/**
 * @param {Program} program
 * @param {Player} player
 */
function showCaseless({ name, compile_error }, player) {
  const title = compile_error === null ? `${name} ran on no case` : `${name} does not compile`;
  byId("summary").replaceChildren(element("h2", {}, badge(compile_error === null ? null : "CE"), title));
  byId("texts").replaceChildren(...(compile_error ? [pane("Compiler", compile_error)] : []));
  player.load(undefined, false);
}
