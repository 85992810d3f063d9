// A level of Froggie: the road, the cars, the cells that they sweep, and her path.

/**
 * @typedef {object} Frame
 * @property {[number, number]} at Her row, with 0 above the road, and her column.
 * @property {string} move
 * @property {string} caption
 * @property {number[]} cars For each lane, the column of its leftmost car.
 * @property {number[]} swept For each lane, a bit for each column that is deadly in this step.
 *
 * @typedef {{interval: number, speed: number, flow: number}} Lane
 * @typedef {{lane: number, from: number, to: number}} Hit The fatal car's columns, which may be off the grid.
 * @typedef {{width: number, lanes: Lane[], frames: Frame[], hit: Hit | null}} LevelData
 */

const CAR_COLOURS = ["#5aa9ff", "#f5f0e6", "#c792f5", "#56d4dd"];
const PARKED_COLOUR = "#9aa3b5";
const INK = "#182030";
/** In CSS pixels: below this, a lane's label has room for one line. */
const TWO_LINE_LANE = 30;
/** @type {Record<string, number>} */
const QUARTER_TURNS = { "": 0, U: 0, R: 1, D: 2, L: 3 };

/**
 * @param {LevelData} data
 * @returns {Scene}
 */
function createScene({ width, lanes, frames, hit }) {
  const rows = lanes.length + 2;
  const last = frames.length - 1;
  const isHit = hit !== null;
  /** A column beside the grid stands for all of the lane on that side, if the fatal car is there. */
  const [before, after] = hit ? [+(Math.min(hit.from, hit.to) < 0), +(Math.max(hit.from, hit.to) >= width)] : [0, 0];
  const columns = before + width + after;

  /** @type {(view: View) => void} */
  function drawRoad({ pen, colour }) {
    pen.fillStyle = colour("grass");
    pen.fillRect(0, 0, width, rows);
    pen.fillStyle = colour("asphalt");
    pen.fillRect(0, 1, width, lanes.length);
    pen.fillStyle = colour("marking");
    for (let column = 0; column < width; column++) {
      if (column > 0) layer(pen, 0.14, () => pen.fillRect(column - 0.01, 0, 0.02, rows));
      for (let row = 2; row <= lanes.length; row++) pen.fillRect(column + 0.28, row - 0.02, 0.44, 0.04);
    }
  }

  /** @type {(view: View, index: number, frame: Frame, part: number) => void} */
  function drawLane({ pen, colour }, index, { cars, swept }, part) {
    const { interval, speed, flow } = lanes[index];
    pen.fillStyle = colour("swept");
    for (let column = 0; column < width; column++) {
      if (!((swept[index] >> column) & 1)) continue;
      layer(pen, 0.5 * part, () => pen.fillRect(column, index + 1.08, 1, 0.84));
    }
    const shifted = cars[index] - flow * speed * (1 - part);
    for (let x = (shifted % interval) - interval; x < width; x += interval) {
      layer(pen, 1, () => {
        pen.transform(flow, 0, 0, 1, x + 0.5, index + 1.5);
        drawCar(pen, speed > 0 ? CAR_COLOURS[index % CAR_COLOURS.length] : PARKED_COLOUR);
      });
    }
  }

  /**
   * Draws the car that hits her, with a dashed outline where it stood and an arrow along its way.
   * @type {(view: View, hit: Hit, part: number) => void}
   */
  function drawFatalCar({ pen, colour }, { lane, from, to }, part) {
    const [start, end] = [from, between(from, to, part)].map((column) => clamp(column, -1, width) + 0.5);
    const { flow } = lanes[lane];
    pen.translate(0, lane + 1.5);
    Object.assign(pen, { strokeStyle: colour("fatal"), lineWidth: 0.06, lineCap: "round", lineJoin: "round" });
    if (start !== end) {
      pen.stroke(new Path2D(`M${start} .38 H${end} m${-0.14 * flow} -.09 L${end} .38 l${-0.14 * flow} .09`));
      layer(pen, 1, () => {
        pen.setLineDash([0.08, 0.12]);
        pen.roundRect(start - 0.43, -0.25, 0.86, 0.5, 0.12);
        pen.stroke();
      });
    }
    pen.transform(flow, 0, 0, 1, end, 0);
    pen.beginPath();
    drawCar(pen, colour("fatal"));
    Object.assign(pen, { strokeStyle: "#ffffff", lineWidth: 0.04 });
    pen.stroke();
  }

  /** @type {(view: View, step: number, part: number) => void} */
  function drawFroggie(view, step, part) {
    const { pen, colour } = view;
    const from = frames[Math.max(0, step - 1)].at;
    const [y, x] = frames[step].at.map((to, axis) => between(from[axis], to, part));
    pen.translate(0.5, 0.5);
    pen.lineCap = pen.lineJoin = "round";
    layer(pen, 0.9, () => {
      for (const { at } of frames.slice(0, step)) pen.lineTo(at[1], at[0]);
      pen.lineTo(x, y);
      pen.setLineDash([0.01, 0.19]);
      pen.lineWidth = 0.1;
      pen.strokeStyle = colour("frog");
      pen.stroke();
    });
    const isSquished = isHit && step === last && part === 1;
    if (isSquished) layer(pen, 1, () => drawBurst(pen, colour("bad"), x, y));
    if (hit && step === last) {
      layer(pen, 1, () => {
        pen.translate(-0.5, -0.5);
        drawFatalCar(view, hit, part);
      });
    }
    // She would hide a car that ends on her cell.
    const sharesCell = isSquished && hit?.to === x;
    pen.translate(x, sharesCell ? y - 0.36 : y);
    const size = sharesCell ? 0.6 : isSquished ? 0.8 : 1 + 0.25 * Math.sin(part * Math.PI);
    pen.rotate((QUARTER_TURNS[frames[step].move] * Math.PI) / 2);
    pen.scale(size, size);
    drawFrog(pen, colour("frog"), isSquished);
  }

  /** @type {Scene["draw"]} */
  function draw(view, time) {
    const { pen, scale, colour } = view;
    const [marginX, marginY] = [64 * scale, 20 * scale];
    const fit = Math.min((view.width - marginX) / columns, (view.height - marginY) / rows, LARGEST_SQUARE * scale);
    const side = Math.max(1, Math.floor(fit));
    const left = Math.round((view.width + marginX - columns * side) / 2) + before * side;
    const top = Math.round((view.height - marginY - rows * side) / 2);
    drawLabels(view, left, top, side);
    const step = Math.ceil(time);
    const part = 1 - (step - time);
    layer(pen, 1, () => {
      pen.transform(side, 0, 0, side, left, top);
      pen.fillStyle = colour("asphalt");
      if (hit) layer(pen, 0.3, () => pen.fillRect(-before, hit.lane + 1, columns, 1));
      layer(pen, 1, () => {
        pen.roundRect(0, 0, width, rows, 0.12);
        pen.clip();
        drawRoad(view);
        lanes.forEach((_, index) => drawLane(view, index, frames[step], part));
      });
      drawFroggie(view, step, part);
    });
  }

  /** @type {(view: View, left: number, top: number, side: number) => void} */
  function drawLabels(view, left, top, side) {
    const { scale } = view;
    const every = [1, 2].find((count) => count * side >= 19 * scale) ?? 5;
    const bottom = top + rows * side + 11 * scale;
    for (let column = 0; column < width; column += every) label(view, String(column), left + (column + 0.5) * side, bottom);
    if (hit && every === 1) {
      if (before) label(view, String(Math.min(hit.from, hit.to)).replace("-", "−"), left - side / 2, bottom);
      if (after) label(view, String(Math.max(hit.from, hit.to)), left + (width + 0.5) * side, bottom);
    }
    lanes.forEach(({ speed, flow }, index) => {
      const pace = speed === 0 ? "parked" : flow > 0 ? `${speed} →` : `← ${speed}`;
      const [x, y] = [left - before * side - 6 * scale, top + (index + 1.5) * side];
      if (side < TWO_LINE_LANE * scale) return label(view, `${index + 1}: ${pace}`, x, y, "right");
      label(view, `lane ${index + 1}`, x, y - 6.5 * scale, "right");
      label(view, pace, x, y + 6.5 * scale, "right");
    });
  }

  /** @type {Scene["line"]} */
  function line(step) {
    const { move, caption } = frames[step];
    const remark = caption.split(":")[0].replace(" the road", "").replace("column", "col");
    return { step, label: String(step), text: move || " ", remark, isWrong: isHit && step === last };
  }

  /** @type {Scene["legend"]} */
  const legend = [["swept", "deadly in this step"], ["frog", "her path"]];
  if (hit) legend.push(["fatal", "the car that hits her"]);
  return {
    last,
    height: (available) => rows * Math.min(LARGEST_SQUARE, (available - 64) / columns) + 24,
    legend,
    caption: (step) => frames[step].caption[0].toUpperCase() + frames[step].caption.slice(1),
    draw,
    lineCount: frames.length,
    line,
    firstLine: (step) => step,
  };
}

/** @type {(pen: CanvasRenderingContext2D, colour: string) => void} */
function drawCar(pen, colour) {
  pen.roundRect(-0.43, -0.25, 0.86, 0.5, [0.08, 0.2, 0.2, 0.08]);
  pen.fillStyle = colour;
  pen.fill();
  pen.fillStyle = INK;
  pen.fill(new Path2D("M.06 -.16 L.2 -.2 Q.28 0 .2 .2 L.06 .16z M-.24 -.16 L-.32 -.18 V.18 L-.24 .16z"));
}

/** @type {(pen: CanvasRenderingContext2D, colour: string, x: number, y: number) => void} */
function drawBurst(pen, colour, x, y) {
  pen.translate(x, y);
  for (let point = 0; point < 20; point++) {
    const [angle, radius] = [(point * Math.PI) / 10, point % 2 ? 0.34 : 0.56];
    pen.lineTo(radius * Math.sin(angle), radius * Math.cos(angle));
  }
  pen.fillStyle = colour;
  pen.fill();
}

/** @type {(pen: CanvasRenderingContext2D, colour: string, isSquished: boolean) => void} */
function drawFrog(pen, colour, isSquished) {
  const body = new Path2D();
  body.ellipse(0, 0.02, 0.17, 0.24, 0, 0, 2 * Math.PI);
  const legs = "M-.29 -.2 L-.25 -.04 H.25 L.29 -.2 M-.3 .34 L-.19 .29 L-.29 .14 H.29 L.19 .29 L.3 .34";
  for (const [stroke, lineWidth] of /** @type {const} */ ([[INK, 0.12], [colour, 0.07]])) {
    Object.assign(pen, { strokeStyle: stroke, lineWidth });
    pen.stroke(new Path2D(legs));
    pen.stroke(body);
  }
  pen.fillStyle = colour;
  pen.fill(body);
  Object.assign(pen, { strokeStyle: INK, lineWidth: 0.025 });
  for (const x of [-0.11, 0.11]) {
    disc(pen, "#ffffff", x, -0.2, 0.085);
    pen.stroke();
    if (isSquished) pen.stroke(new Path2D(`M${x - 0.04} -.24 l.08 .08 m0 -.08 l-.08 .08`));
    else disc(pen, INK, x, -0.215, 0.04);
  }
}
