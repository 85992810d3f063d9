// The chosen case: its verdict and cause, its replay, and its texts.

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string | null} verdict
 * @property {[number, number] | null} usage Seconds of CPU time, and KiB of memory.
 * @property {[number, number] | null} queries How many were made, and the lower bound or 0.
 * @property {string} [score]
 * @property {string} [message]
 * @property {string[]} [notes]
 * @property {boolean} [isShrunk]
 * @property {number[] | null} parts Indices into the blobs, or null if the page had no room.
 *
 * @typedef {{name: string, verdict: string | null, score: string}} Group
 * @typedef {{name: string, compileError?: string, notRun?: string, groups: Group[], cases: Entry[]}} Program
 * @typedef {{kind: "scene" | "text" | "transcript" | "notice", data: any} & TextPart} Part
 * @typedef {{programs: Program[], blobs: Part[], queryNoun: string}} Results
 */

const NO_ROOM = "The page had no room for this case. Judge it alone, with --only or --case, to see it.";
const NOTHING_KEPT = "There is nothing to show: no input or output was kept.";

/** @type {(entry: Entry) => boolean} */
const hasFailed = ({ verdict }) => verdict !== null && verdict !== "AC";

/** @type {(entry: Entry) => [string, string, string]} */
const figures = ({ usage, queries }) => [
  usage ? usage[0].toFixed(2) : "",
  usage ? (usage[1] / 1024).toFixed(1) : "",
  queries ? grouped(queries[0]) : "",
];

/**
 * @param {Entry} entry
 * @param {Results} results
 * @param {Player} player
 */
function showCase(entry, { blobs, queryNoun }, player) {
  const parts = (entry.parts ?? []).map((index) => blobs[index]);
  const ofKind = (/** @type {Part["kind"]} */ wanted) => parts.filter(({ kind }) => kind === wanted);
  const notices = entry.parts ? ofKind("notice").map(({ text }) => text) : [NO_ROOM];
  if (entry.parts?.length === 0) notices.push(NOTHING_KEPT);
  const [seconds, mebibytes, queries] = figures(entry);
  const measures = [
    entry.score && `score ${entry.score}`,
    entry.usage && `${seconds} s · ${mebibytes} MiB`,
    entry.queries && `${queries} ${queryNoun}${queries === "1" ? "" : "s"}`,
    entry.queries?.[1] && `lower bound ${grouped(entry.queries[1])}`,
  ];
  const cost = element("span", { class: "quiet" }, measures.filter(Boolean).join(" · "));
  byId("summary").replaceChildren(
    element("h2", {}, badge(entry.verdict), element("span", {}, entry.name), cost),
    ...(entry.message ? [element("p", {}, entry.message)] : []),
    ...(entry.notes ? [element("p", { class: "quiet" }, entry.notes.join(" · "))] : []),
    ...notices.map((text) => element("p", { class: "notice" }, text)),
  );

  const [scene] = ofKind("scene");
  const causes = ofKind("text").filter(({ isCause }) => isCause).map(textPane);
  const transcripts = ofKind("transcript").map(({ text }) => transcriptPane(text));
  const others = ofKind("text").filter(({ isCause }) => !isCause).map(textPane);
  // A replay needs the height, so only what it cannot show goes above it.
  byId("causes").replaceChildren(...(scene ? causes : []));
  byId("texts").replaceChildren(...(scene ? [] : causes), ...transcripts, ...others);
  // What went wrong shows at the end.
  player.load(scene && createScene(scene.data), hasFailed(entry));
  if (hasFailed(entry)) [...causes, ...transcripts].forEach(scrollToCause);
}

/**
 * @param {Program} program
 * @param {Player} player
 */
function showProgramWithoutCases({ name, compileError, notRun }, player) {
  const isRejected = compileError !== undefined;
  const title = isRejected ? "does not compile" : notRun ? "could not be run" : "ran on no case";
  byId("summary").replaceChildren(
    element("h2", {}, badge(isRejected ? "CE" : null), `${name} ${title}`),
    element("p", {}, notRun ?? ""),
  );
  byId("causes").replaceChildren();
  byId("texts").replaceChildren(...(compileError ? [textPane({ title: "Compiler", text: compileError })] : []));
  player.load(undefined, false);
}
