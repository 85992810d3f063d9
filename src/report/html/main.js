// The tables of programs and cases, and the keys.

/** Past this many, a program's strip of cases wraps. */
const STRIP_CASES = 250;

/** @type {{programs: Program[], blobs: Part[]}} */
const { programs, blobs } = JSON.parse(byId("data").textContent);
const player = new Player();
/** @type {{program: number, case: number, order: Entry[]}} */
const chosen = { program: -1, case: 0, order: [] };
/** @type {Map<Entry, HTMLElement>} */
const cells = new Map();

/**
 * Makes one row of a table the current one, and its only stop for Tab.
 * @param {HTMLTableSectionElement} body
 * @param {number} index
 */
function markRow(body, index) {
  const hasFocus = body.contains(document.activeElement);
  for (const old of body.querySelectorAll("tr[aria-current]")) {
    old.removeAttribute("aria-current");
    old.removeAttribute("tabindex");
  }
  const row = body.rows[index];
  if (!row) return;
  Object.assign(row, { ariaCurrent: "true", tabIndex: 0 });
  if (hasFocus) row.focus();
  row.scrollIntoView({ block: "nearest" });
}

/** @param {number} index */
function chooseCase(index) {
  chosen.case = clamp(index, 0, chosen.order.length - 1);
  const entry = chosen.order[chosen.case];
  markRow(byId("cases"), chosen.case);
  document.querySelector(".strip [aria-current]")?.removeAttribute("aria-current");
  cells.get(entry)?.setAttribute("aria-current", "true");
  if (entry) showCase(entry, blobs, player);
  else showCaseless(programs[chosen.program], player);
  byId("detail").scrollTop = 0;
}

/**
 * @param {number} index
 * @param {Entry} [entry] The case to show, if not its first failure.
 */
function chooseProgram(index, entry) {
  index = clamp(index, 0, programs.length - 1);
  if (index !== chosen.program) {
    const { cases } = programs[index];
    chosen.program = index;
    chosen.order = [...cases.filter(hasFailed), ...cases.filter((own) => !hasFailed(own))];
    markRow(byId("programs"), index);
    byId("cases").replaceChildren();
    chosen.order.forEach((own, place) => byId("cases").append(caseRow(own, place)));
  }
  chooseCase(entry ? chosen.order.indexOf(entry) : 0);
}

/** @type {(entry: Entry, place: number) => HTMLElement} */
function caseRow(entry, place) {
  const [seconds, mebibytes, steps] = figures(entry);
  const row = element(
    "tr",
    {},
    element("td", {}, badge(entry.verdict)),
    element("td", { title: entry.name }, entry.name),
    element("td", { class: "number" }, seconds),
    element("td", { class: "number" }, mebibytes),
    element("td", { class: "number steps" }, steps),
  );
  row.onclick = () => chooseCase(place);
  return row;
}

/** @type {(row: HTMLTableRowElement, index: number) => void} */
function fillProgramRow(row, index) {
  const cases = programs[index].cases.filter(({ isShrunk }) => !isShrunk);
  for (const entry of cases) {
    const cell = element("i", { "data-verdict": `${entry.verdict}`, title: `${entry.verdict} ${entry.name}` });
    cells.set(entry, cell);
    row.querySelector(".strip div")?.append(cell);
  }
  row.onclick = ({ target }) => chooseProgram(index, cases.find((entry) => cells.get(entry) === target));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isIn = (/** @type {string} */ selector) =>
    event.target instanceof Element && event.target.closest(selector) !== null;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // Controls and texts keep the keys that they have a use for.
  if (key === " " ? isIn("button, select, #overlay") : key.length > 1 && isIn("pre, select")) return;

  const stride = event.shiftKey ? 10 : 1;
  const moveCase = (/** @type {number} */ by) => () => chooseCase(chosen.case + by);
  const moveProgram = (/** @type {number} */ by) => () => chooseProgram(chosen.program + by);
  const moveRow = isIn("#programs") ? moveProgram : isIn("#cases") ? moveCase : undefined;
  const replayKeys = player.scene && {
    " ": () => player.toggle(),
    ArrowRight: () => player.seek(player.step + stride),
    ArrowLeft: () => player.seek(player.step - stride),
    Home: () => player.seek(0),
    End: () => player.seek(Infinity),
    "+": () => player.changeSpeed(1),
    "=": () => player.changeSpeed(1),
    "-": () => player.changeSpeed(-1),
    h: () => byId("overlay").click(),
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    ...replayKeys,
    j: moveCase(1),
    k: moveCase(-1),
    n: moveProgram(1),
    p: moveProgram(-1),
    ArrowDown: moveRow?.(1),
    ArrowUp: moveRow?.(-1),
  };
  if (!actions[key]) return;
  event.preventDefault();
  actions[key]();
}

const mostCases = programs.reduce((most, { cases }) => Math.max(most, cases.length), 1);
document.body.style.setProperty("--cases", String(Math.min(mostCases, STRIP_CASES)));
document.body.classList.toggle("stepless", !programs.some(({ cases }) => cases.some(({ steps }) => steps)));
[...byId("programs").rows].forEach(fillProgramRow);
document.addEventListener("keydown", onKey);
chooseProgram(0);
