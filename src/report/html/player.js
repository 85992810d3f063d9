// The clock of a replay and its controls.

/** In steps a second. */
const SPEEDS = [1, 2, 5, 10, 30, 100, 300, 1000, 3000, 10000];
/** The first speed is the slowest that plays the scene within this many seconds. */
const TARGET_SECONDS = 40;
/** How fast a single step glides. */
const GLIDE_SPEED = 6;
/** Text costs more than the picture, and nobody reads it at every frame. */
const TEXT_MILLISECONDS = 80;

class Player {
  /** @param {() => void} onRest Called when the user has come to rest on a step. */
  constructor(onRest) {
    this.onRest = onRest;
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /** @type {Log | undefined} */
    this.log = undefined;
    this.step = 0;
    /** What is drawn. It trails `step` by less than one while things move. */
    this.time = 0;
    this.isPlaying = false;
    this.frameRequest = 0;
    this.textShownAt = 0;

    byId("speed").append(...SPEEDS.map((speed) => new Option(`${grouped(speed)}/s`)));
    byId("first").onclick = () => this.seek(0);
    byId("back").onclick = () => this.seek(this.step - 1);
    byId("play").onclick = () => this.toggle();
    byId("forward").onclick = () => this.seek(this.step + 1);
    byId("last").onclick = () => this.seek(Infinity);
    byId("scrubber").oninput = () => this.seek(byId("scrubber").valueAsNumber);
    byId("overlay").onchange = () => this.draw();
    new ResizeObserver(() => this.show()).observe(byId("canvas"));
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.draw();
  }

  /**
   * @param {Scene | undefined} scene
   * @param {boolean} startsAtEnd
   */
  load(scene, startsAtEnd) {
    cancelAnimationFrame(this.frameRequest);
    this.scene = scene;
    this.isPlaying = false;
    byId("player").hidden = !scene;
    document.body.classList.toggle("no-replay", !scene);
    if (!scene) return;
    this.time = this.step = startsAtEnd ? scene.last : 0;
    this.log = new Log(byId("log"), scene, (step) => this.seek(step));
    const speed = SPEEDS.findIndex((speed) => speed > 1 && speed * TARGET_SECONDS >= scene.last);
    byId("speed").selectedIndex = speed < 0 ? SPEEDS.length - 1 : speed;
    byId("scrubber").max = scene.last;
    byId("counter").style.minWidth = `${2 * grouped(scene.last).length + 6}ch`;
    byId("overlay").parentElement.hidden = !scene.overlay;
    byId("overlay").nextElementSibling.textContent = scene.overlay ?? "";
    const swatch = (/** @type {string} */ name) => element("i", { style: `background: var(--${name})` });
    byId("legend").replaceChildren(...scene.legend.map(([name, text]) => element("span", {}, swatch(name), text)));
    byId("detail").style.setProperty("--picture", `${scene.height(byId("canvas").clientWidth)}px`);
    this.show();
  }

  /** @param {number} step */
  seek(step) {
    if (!this.scene) return;
    const from = this.step;
    this.isPlaying = false;
    this.step = clamp(step, 0, this.scene.last);
    const glides = this.step === from + 1 && !matchMedia("(prefers-reduced-motion)").matches;
    this.time = glides ? from : this.step;
    this.run();
    this.onRest();
  }

  /**
   * Like `seek`, but without a glide or a call of `onRest`.
   * @param {number} step
   */
  jump(step) {
    this.time = this.step = clamp(step, 0, this.scene?.last ?? 0);
    this.show();
  }

  pause() {
    if (this.isPlaying) this.toggle();
  }

  toggle() {
    if (!this.scene) return;
    this.isPlaying = !this.isPlaying;
    if (this.isPlaying && this.step === this.scene.last) this.time = this.step = 0;
    this.run();
    if (!this.isPlaying) this.onRest();
  }

  /** @param {number} change */
  changeSpeed(change) {
    byId("speed").selectedIndex = clamp(byId("speed").selectedIndex + change, 0, SPEEDS.length - 1);
  }

  /** Shows the present, and goes on from it for as long as anything moves. */
  run() {
    cancelAnimationFrame(this.frameRequest);
    const before = performance.now();
    this.show();
    if (!this.isPlaying && this.time === this.step) return;
    this.frameRequest = requestAnimationFrame(() => {
      // A hidden tab gets no frames, and should not leap ahead when it is back.
      this.advance(Math.min(0.25, (performance.now() - before) / 1000));
      this.run();
    });
  }

  /** @param {number} seconds */
  advance(seconds) {
    const last = this.scene?.last ?? 0;
    const speed = this.isPlaying ? SPEEDS[byId("speed").selectedIndex] : GLIDE_SPEED;
    this.time = Math.min(this.time + seconds * speed, this.isPlaying ? last : this.step);
    if (this.isPlaying) this.step = Math.ceil(this.time);
    if (this.isPlaying && this.time === last) {
      this.isPlaying = false;
      this.onRest();
    }
  }

  show() {
    if (!this.scene) return;
    byId("play").ariaPressed = String(this.isPlaying);
    this.draw();
    if (this.isPlaying && performance.now() < this.textShownAt + TEXT_MILLISECONDS) return;
    this.textShownAt = performance.now();
    byId("scrubber").value = this.step;
    byId("counter").textContent = `step ${grouped(this.step)} / ${grouped(this.scene.last)}`;
    byId("caption").textContent = this.scene.caption(this.step);
    this.log?.follow(this.step);
  }

  draw() {
    /** @type {HTMLCanvasElement} */
    const canvas = byId("canvas");
    const scale = devicePixelRatio;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * scale));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.clearRect(0, 0, width, height);
    const style = getComputedStyle(canvas);
    const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
    this.scene?.draw({ pen, width, height, scale, colour, showsOverlay: byId("overlay").checked }, this.time);
  }
}
