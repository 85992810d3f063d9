// The transcript beside the picture. Only the lines in sight exist, however long it is.

/** As in the style lines. */
const LINE_HEIGHT = 20;

class Log {
  /**
   * @param {HTMLElement} box
   * @param {Scene} scene
   * @param {(step: number) => void} onChoice
   */
  constructor(box, scene, onChoice) {
    this.box = box;
    this.scene = scene;
    this.onChoice = onChoice;
    this.step = 0;
    this.shown = "";
    this.lines = element("div", {});
    this.lines.style.height = `${scene.lineCount * LINE_HEIGHT}px`;
    box.replaceChildren(this.lines);
    box.onscroll = () => this.render();
  }

  /** @param {number} step */
  follow(step) {
    this.step = step;
    this.box.scrollTop = (this.scene.firstLine(step) + 0.5) * LINE_HEIGHT - this.box.clientHeight / 2;
    this.render();
  }

  render() {
    const first = Math.max(0, Math.floor(this.box.scrollTop / LINE_HEIGHT) - 2);
    const end = Math.min(this.scene.lineCount, first + Math.ceil(this.box.clientHeight / LINE_HEIGHT) + 4);
    const wanted = [first, end, this.step].join();
    if (wanted === this.shown) return;
    this.shown = wanted;
    this.lines.style.paddingTop = `${first * LINE_HEIGHT}px`;
    // Rows are filled again and not made again, which keeps fast play smooth and lets a click land.
    const rows = /** @type {HTMLCollectionOf<HTMLElement>} */ (this.lines.children);
    const span = () => element("span", {});
    while (rows.length < end - first) this.lines.append(element("p", {}, span(), span(), span()));
    while (rows.length > end - first) rows[0].remove();
    for (let at = 0; at < rows.length; at++) this.fill(rows[at], this.scene.line(first + at));
  }

  /**
   * @param {HTMLElement} row
   * @param {Line} line
   */
  fill(row, { step, label, text, remark, isWrong }) {
    [label, text, remark].forEach((part, at) => (row.children[at].textContent = part));
    row.classList.toggle("ahead", step > this.step);
    row.classList.toggle("bad", Boolean(isWrong));
    row.ariaCurrent = step === this.step ? "step" : null;
    row.onclick = () => this.onChoice(step);
  }
}
