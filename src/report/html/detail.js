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
 * @property {number[] | null} parts Places on the shelf, or null if the page had no room.
 *
 * @typedef {{name: string, refusal: string | null, cases: Entry[]}} Program
 * @typedef {{kind: string, title: string, text: string} & ExpeditionData & CrossingData} Part
 */

/** @type {Record<string, (part: Part) => Scene>} */
const SCENES = { expedition, crossing };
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
 * @param {Part[]} shelf
 * @param {Player} player
 */
function showCase(entry, shelf, player) {
  const parts = (entry.parts ?? []).map((place) => shelf[place]);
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
  const scene = parts.find(({ kind }) => kind in SCENES);
  // What went wrong shows at the end.
  player.load(scene && SCENES[scene.kind](scene), hasFailed(entry));
}

/**
 * @param {Program} program
 * @param {Player} player
 */
function showCaseless({ name, refusal }, player) {
  const title = refusal === null ? `${name} ran on no case` : `${name} does not compile`;
  byId("summary").replaceChildren(element("h2", {}, badge(refusal === null ? null : "CE"), title));
  byId("texts").replaceChildren(...(refusal ? [pane("Compiler", refusal)] : []));
  player.load(undefined, false);
}
