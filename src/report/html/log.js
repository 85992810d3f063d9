// The transcript beside the picture. Only the lines in sight exist, however long it is.

/** As in the style sheet. */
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
    this.sheet = element("div", {});
    this.sheet.style.height = `${scene.lineCount * LINE_HEIGHT}px`;
    box.replaceChildren(this.sheet);
    box.onscroll = () => this.render();
  }

  /** @param {number} step */
  follow(step) {
    this.step = step;
    this.box.scrollTop = (this.scene.firstLine(step) + 0.5) * LINE_HEIGHT - this.box.clientHeight / 2;
    this.render();
  }

  render() {
    const first = Math.max(0, Math.floor(this.box.scrollTop / LINE_HEIGHT) - 5);
    const end = Math.min(this.scene.lineCount, first + Math.ceil(this.box.clientHeight / LINE_HEIGHT) + 10);
    const wanted = [first, end, this.step].join();
    if (wanted === this.shown) return;
    this.shown = wanted;
    this.sheet.style.paddingTop = `${first * LINE_HEIGHT}px`;
    this.sheet.replaceChildren(...Array.from({ length: end - first }, (_, at) => this.row(first + at)));
  }

  /** @param {number} index */
  row(index) {
    const { step, label, text, remark, isWrong } = this.scene.line(index);
    const row = element("p", {}, ...[label, text, remark].map((part) => element("span", {}, part)));
    row.classList.toggle("ahead", step > this.step);
    row.classList.toggle("bad", Boolean(isWrong));
    if (step === this.step) row.ariaCurrent = "step";
    row.onclick = () => this.onChoice(step);
    return row;
  }
}
