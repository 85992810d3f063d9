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
 * @typedef {{width: number, lanes: Lane[], frames: Frame[], isHit: boolean}} LevelData
 */

const CAR_COLOURS = ["#5aa9ff", "#f5f0e6", "#c792f5", "#56d4dd"];
const PARKED_COLOUR = "#9aa3b5";
const INK = "#182030";
/** @type {Record<string, number>} */
const QUARTER_TURNS = { "": 0, U: 0, R: 1, D: 2, L: 3 };

/**
 * @param {LevelData} data
 * @returns {Scene}
 */
function createScene({ width, lanes, frames, isHit }) {
  const rows = lanes.length + 2;
  const last = frames.length - 1;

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

  /** @type {(view: View, step: number, part: number) => void} */
  function drawFroggie({ pen, colour }, step, part) {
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
    pen.translate(x, y);
    const isSquished = isHit && step === last && part === 1;
    if (isSquished) drawBurst(pen, colour("bad"));
    const size = isSquished ? 0.8 : 1 + 0.25 * Math.sin(part * Math.PI);
    pen.rotate((QUARTER_TURNS[frames[step].move] * Math.PI) / 2);
    pen.scale(size, size);
    drawFrog(pen, colour("frog"), isSquished);
  }

  /** @type {Scene["draw"]} */
  function draw(view, time) {
    const { pen, scale } = view;
    const [marginX, marginY] = [64 * scale, 20 * scale];
    const fit = Math.min((view.width - marginX) / width, (view.height - marginY) / rows, LARGEST_SQUARE * scale);
    const side = Math.max(1, Math.floor(fit));
    const left = Math.round((view.width + marginX - width * side) / 2);
    const top = Math.round((view.height - marginY - rows * side) / 2);
    for (let column = 0; column < width; column++) {
      label(view, String(column), left + (column + 0.5) * side, top + rows * side + 11 * scale);
    }
    lanes.forEach(({ speed, flow }, index) => {
      const pace = speed === 0 ? "parked" : flow > 0 ? `${speed} →` : `← ${speed}`;
      const y = top + (index + 1.5) * side;
      label(view, `lane ${index + 1}`, left - 8 * scale, y - 6.5 * scale, "right");
      label(view, pace, left - 8 * scale, y + 6.5 * scale, "right");
    });
    const step = Math.ceil(time);
    const part = 1 - (step - time);
    layer(pen, 1, () => {
      pen.transform(side, 0, 0, side, left, top);
      pen.roundRect(0, 0, width, rows, 0.12);
      pen.clip();
      drawRoad(view);
      lanes.forEach((_, index) => drawLane(view, index, frames[step], part));
      drawFroggie(view, step, part);
    });
  }

  /** @type {Scene["line"]} */
  function line(step) {
    const { move, caption } = frames[step];
    const remark = caption.split(":")[0].replace(" the road", "").replace("column", "col");
    return { step, label: String(step), text: move || " ", remark, isWrong: isHit && step === last };
  }

  return {
    last,
    rows,
    columns: width,
    legend: [["swept", "deadly in this step"], ["frog", "her path"]],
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

/** @type {(pen: CanvasRenderingContext2D, colour: string) => void} */
function drawBurst(pen, colour) {
  pen.beginPath();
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
