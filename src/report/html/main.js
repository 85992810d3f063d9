// Which program and case are chosen, and the keys.

/** With more programs than this, the page opens on their table alone. */
const FEW_PROGRAMS = 4;
const NO_PROGRAM = -1;

/** @type {Results} */
const results = JSON.parse(byId("data").textContent);
const { programs } = results;
const hasOverview = programs.length > FEW_PROGRAMS;
const programNames = linkNames(programs);
/** `cases` are the chosen program's, failures first. */
const chosen = {
  program: NO_PROGRAM,
  case: 0,
  /** @type {Entry[]} */ cases: [],
  /** @type {string[]} */ caseNames: [],
};

const address = new Address(() => ({
  program: programNames[chosen.program],
  case: chosen.caseNames[chosen.case],
  step: player.scene && String(player.step),
  sort: table.sort,
  filter: byId("filter").value,
}));
const player = new Player(() => address.replace());
const table = new ProgramTable(programs, goToProgram, () => address.replace());

/** @param {number} index */
function showProgram(index) {
  if (index === chosen.program) return;
  const { cases = [], groups = [] } = programs[index] ?? {};
  chosen.program = index;
  chosen.cases = [...cases.filter(hasFailed), ...cases.filter((entry) => !hasFailed(entry))];
  chosen.caseNames = linkNames(chosen.cases);
  document.body.classList.toggle("overview", index === NO_PROGRAM);
  document.body.classList.toggle("one-case", cases.length < 2);
  markRow(byId("programs"), table.rows[index]);
  byId("groups").replaceChildren(...groups.map(groupRow));
  byId("groups").parentElement.hidden = groups.length === 0;
  byId("cases").replaceChildren();
  for (const entry of chosen.cases) byId("cases").append(caseRow(entry));
}

/** @param {number} index */
function showCaseAt(index) {
  chosen.case = clamp(index, 0, chosen.cases.length - 1);
  const entry = chosen.cases[chosen.case];
  markRow(byId("cases"), byId("cases").rows[chosen.case]);
  if (entry) showCase(entry, results, player);
  else if (chosen.program === NO_PROGRAM) player.load(undefined, false);
  else showProgramWithoutCases(programs[chosen.program], player);
  byId("detail").scrollTop = 0;
}

/** @param {number} index */
function goToCase(index) {
  player.pause();
  showCaseAt(index);
  address.push();
}

/**
 * @param {number} index
 * @param {Entry} [entry] The case to show, if not its first failure.
 */
function goToProgram(index, entry) {
  player.pause();
  showProgram(index);
  goToCase(entry ? chosen.cases.indexOf(entry) : 0);
}

/** What the address does not name, or names wrongly, gets its default. */
function followAddress() {
  const state = address.read();
  table.arrange(state.sort ?? "", state.filter ?? "");
  const program = programNames.indexOf(state.program ?? "");
  showProgram(hasOverview ? program : Math.max(0, program));
  showCaseAt(chosen.caseNames.indexOf(state.case ?? ""));
  if (/^\d+$/.test(state.step ?? "")) player.jump(Number(state.step));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isIn = (/** @type {string} */ selector) =>
    event.target instanceof Element && event.target.closest(selector) !== null;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (isIn("#filter")) {
    if (key !== "ArrowDown" && key !== "Enter") return;
    table.shown()[0]?.focus();
    return event.preventDefault();
  }
  // Texts and controls keep the keys that they have a use for.
  const isNavigation = key.length > 1 && key !== "Escape";
  if (key === " " ? isIn("th, #overview, select, #overlay") : isNavigation && isIn("pre, select")) return;

  const focused = table.rows.findIndex((row) => row === event.target);
  const moveCase = (/** @type {number} */ by) => () => chosen.cases[chosen.case + by] && goToCase(chosen.case + by);
  const moveProgram = (/** @type {number} */ by) => () => goToProgram(table.neighbour(chosen.program, by));
  const moveFocus = (/** @type {number} */ by) => () => table.rows[table.neighbour(focused, by)]?.focus();
  const moveRow = chosen.program === NO_PROGRAM ? moveFocus : isIn("#programs") ? moveProgram : moveCase;
  const stride = event.shiftKey ? 10 : 1;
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
    ArrowDown: moveRow(1),
    ArrowUp: moveRow(-1),
    Enter: focused < 0 ? undefined : () => goToProgram(focused),
    Escape: hasOverview ? () => goToProgram(NO_PROGRAM) : undefined,
    "/": programs.length > 1 ? () => byId("filter").focus() : undefined,
  };
  if (!actions[key]) return;
  event.preventDefault();
  actions[key]();
}

const hasAny = (/** @type {(entry: Entry) => unknown} */ test) => programs.some(({ cases }) => cases.some(test));
document.body.classList.toggle("no-queries", !hasAny(({ queries }) => queries));
document.body.classList.toggle("no-case-scores", !hasAny(({ score }) => score));
document.body.classList.toggle("many", hasOverview);
document.body.classList.toggle("overview", hasOverview);
byId("cases").onclick = (/** @type {any} */ { target }) =>
  goToCase(target.closest("tr")?.sectionRowIndex ?? chosen.case);
byId("overview").onclick = () => goToProgram(NO_PROGRAM);
// A control that kept the focus after a click would take the keys that are meant for the page.
for (const control of document.querySelectorAll("button, label:has(#overlay)")) {
  control.addEventListener("mousedown", (event) => event.preventDefault());
}
for (const control of [byId("overlay"), byId("speed")]) {
  control.addEventListener("change", () => control.parentElement.matches(":hover") && control.blur());
}
addEventListener("keydown", onKey);
addEventListener("popstate", followAddress);
followAddress();
