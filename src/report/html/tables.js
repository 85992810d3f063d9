// The tables of programs, groups and cases.

/** With more cases than this, a cell of a program's strip stands for several. */
const STRIP_CELLS = 48;

/**
 * Makes `row` the current one of its table, and the table's only stop for Tab.
 * @param {HTMLElement} body
 * @param {HTMLElement | undefined} row
 */
function markRow(body, row) {
  const hasFocus = body.contains(document.activeElement);
  for (const old of body.querySelectorAll("tr[tabindex='0']")) {
    Object.assign(old, { ariaCurrent: null, tabIndex: -1 });
  }
  if (!row) return;
  Object.assign(row, { ariaCurrent: "true", tabIndex: 0 });
  if (hasFocus) row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

/** @type {(text: string, classes?: string) => HTMLElement} */
const numberCell = (text, classes = "") => element("td", { class: `number ${classes}` }, text);

/** @param {Entry} entry */
function caseRow(entry) {
  const [seconds, mebibytes, queries] = figures(entry);
  return element(
    "tr",
    { tabindex: "-1" },
    element("td", {}, badge(entry.verdict)),
    element("td", { class: "name" }, entry.name),
    numberCell(entry.score ?? "", "score"),
    numberCell(seconds),
    numberCell(mebibytes),
    numberCell(queries, "queries"),
  );
}

/** @type {(group: Group) => HTMLElement} */
const groupRow = ({ name, verdict, score }) =>
  element("tr", {}, element("td", {}, badge(verdict)), element("td", { class: "name" }, name), numberCell(score));

class ProgramTable {
  /**
   * @param {Program[]} programs
   * @param {(program: number, entry?: Entry) => void} onChoice
   * @param {() => void} onArranged
   */
  constructor(programs, onChoice, onArranged) {
    /** @type {HTMLTableRowElement[]} In the order of `programs`. */
    this.rows = [...byId("programs").rows];
    this.headers = [...document.querySelectorAll("th")].filter(({ dataset }) => dataset.sort);
    /** A column's name, after a minus if it is sorted downwards. */
    this.sort = "";
    this.rows.forEach((row, index) => {
      const cells = stripCells(programs[index].cases.filter(({ isShrunk }) => !isShrunk));
      row.querySelector(".strip div")?.append(...cells.keys());
      row.onclick = ({ target }) => onChoice(index, cells.get(target));
    });
    const arrange = (/** @type {string} */ sort) => {
      this.arrange(sort, byId("filter").value);
      onArranged();
    };
    for (const header of this.headers) {
      const { sort: column = "" } = header.dataset;
      // The largest numbers are the interesting ones.
      const cycle = header.matches(".number") ? [`-${column}`, column] : [column, `-${column}`];
      header.onclick = () => arrange(cycle[cycle.indexOf(this.sort) + 1] ?? "");
    }
    byId("filter").oninput = () => arrange(this.sort);
  }

  /**
   * @param {string} sort
   * @param {string} filter Words that must all be in a row's verdict, name or first failure.
   */
  arrange(sort, filter) {
    if (sort !== this.sort) {
      const sign = sort.startsWith("-") ? -1 : 1;
      const column = this.headers.findIndex(({ dataset }) => dataset.sort === sort.replace(/^-/, ""));
      const collator = new Intl.Collator("en", { numeric: true });
      /** @type {(a: HTMLElement, b: HTMLElement) => number} */
      const compare = (a, b) =>
        a.matches(".number")
          ? Number(a.dataset.value ?? -1e300) - Number(b.dataset.value ?? -1e300)
          : collator.compare(a.textContent, b.textContent);
      const sorted = [...this.rows];
      if (column >= 0) sorted.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
      byId("programs").append(...sorted);
      const direction = sign > 0 ? "ascending" : "descending";
      this.headers.forEach((header, index) => (header.ariaSort = index === column ? direction : null));
      this.sort = sort;
    }
    if (byId("filter").value !== filter) byId("filter").value = filter;
    const wanted = filter.toLowerCase().split(/\s+/).filter(Boolean);
    for (const row of this.rows) {
      const [verdict, name, failure] = [...row.cells].map((cell) => cell.textContent.trim().toLowerCase());
      // As part of a word, "ac" and "ce" would match almost anything.
      const matches = (/** @type {string} */ word) =>
        /^(ac|wa|[timo]le|rte|ce|je)$/.test(word) ? word === verdict : `${verdict} ${name} ${failure}`.includes(word);
      row.hidden = !wanted.every(matches);
    }
    byId("shown").textContent = wanted.length > 0 ? `${this.shown().length} of ${this.rows.length}` : "";
  }

  /** @returns {HTMLTableRowElement[]} */
  shown() {
    return [...byId("programs").rows].filter((row) => !row.hidden);
  }

  /**
   * The program that is shown this many rows below `program`, or as far as the table goes.
   * @param {number} program
   * @param {number} distance
   */
  neighbour(program, distance) {
    const shown = this.shown();
    const row = shown[clamp(shown.indexOf(this.rows[program]) + distance, 0, shown.length - 1)];
    return row ? this.rows.indexOf(row) : program;
  }
}

/**
 * The cells of a strip, each with the first failure among its cases, or else its first case.
 * @param {Entry[]} cases
 * @returns {Map<any, Entry>}
 */
function stripCells(cases) {
  const size = Math.ceil(cases.length / STRIP_CELLS);
  const cells = new Map();
  for (let start = 0; start < cases.length; start += size) {
    const entry = cases.slice(start, start + size).find(hasFailed) ?? cases[start];
    cells.set(element("i", { "data-verdict": `${entry.verdict}`, title: `${entry.verdict} ${entry.name}` }), entry);
  }
  return cells;
}
