// Drawing a game of Blind Man's Bluff: the board, the walker, and at the end the printed map.

const TRAIL_STEPS = 90;
const MAX_TINY_FRAMES = 20;
/** In CSS pixels. */
const MIN_LETTERED_SQUARE = 18;

/** @type {(hex: string) => number[]} */
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** @type {(from: number[], to: number[], part: number) => number[]} */
const mixed = (from, to, part) => from.map((channel, at) => between(channel, to[at], part));

/**
 * @param {GameData} data
 * @param {Track} track
 * @returns {Scene["draw"]}
 */
function boardPainter({ board, finalLines, mapLines, marks }, track) {
  const { rows, columns, commands, events, headings, probedAt } = track;
  const squares = board.join("");
  const printed = finalLines.slice(...mapLines);
  const wrong = [...marks.matchAll(/!/g)].map(({ index }) => index);
  // One pixel a square, blown up in one call, keeps the largest board quick.
  const bitmap = new OffscreenCanvas(100, 100);
  const bitmapPen = /** @type {OffscreenCanvasRenderingContext2D} */ (bitmap.getContext("2d"));

  /**
   * Paints a grid band by band, and over each calls `overlay` with a square as the unit.
   * @param {View} view
   * @param {PlacedGrid} grid
   * @param {(row: number, column: number) => number[]} colourAt Empty where there is no square.
   * @param {() => void} overlay
   */
  function paint(view, { rows, columns, side, bands }, colourAt, overlay) {
    const bytes = new Uint8ClampedArray(4 * rows * columns);
    for (let at = 0; at < rows * columns; at++) {
      const rgb = colourAt(Math.floor(at / columns), at % columns);
      if (rgb.length === 0) continue;
      for (let channel = 0; channel < 3; channel++) bytes[4 * at + channel] = rgb[channel];
      bytes[4 * at + 3] = 255;
    }
    bitmapPen.putImageData(new ImageData(bytes, columns), 0, 0);
    for (const band of bands) {
      view.pen.imageSmoothingEnabled = false;
      const { left, top, firstRow, firstColumn } = band;
      const [width, height] = [band.columns * side, band.rows * side];
      view.pen.drawImage(bitmap, firstColumn, firstRow, band.columns, band.rows, left, top, width, height);
      drawRulers(view, band, side);
      layer(view.pen, 1, () => {
        if (bands.length > 1) {
          view.pen.rect(left, top, width + 1, height + 1);
          view.pen.clip();
        }
        view.pen.transform(side, 0, 0, side, left - firstColumn * side, top - firstRow * side);
        view.pen.lineCap = view.pen.lineJoin = "round";
        overlay();
      });
    }
  }

  /** @type {(view: View, step: number, isOver: boolean) => (row: number, column: number) => number[]} */
  function known({ colour, showsOverlay }, step, isOver) {
    const names = ["fog", "fog-obstacle", "floor", "obstacle", "warm", "hot"];
    const [fog, shadow, floor, obstacle, warm, hot] = names.map(colour).map(channels);
    // Once the map is in, the fog thins, so that the two can be compared.
    const hidden = isOver ? mixed(fog, obstacle, 0.5) : shadow;
    // Heat would be taken for mistakes.
    showsOverlay &&= !isOver || wrong.length === 0;
    const visits = track.visitsAt(step);
    /** @type {number[][]} */
    const shades = [];
    const shade = (/** @type {number} */ count) => {
      const heat = (2 * Math.log(count)) / Math.log(Math.max(track.maxVisits, 6));
      return heat < 1 ? mixed(floor, warm, heat) : mixed(warm, hot, heat - 1);
    };
    return (row, column) => {
      const square = row * columns + column;
      if (probedAt[square] > step) return squares[square] === "X" ? hidden : fog;
      if (squares[square] === "X") return obstacle;
      return showsOverlay ? (shades[visits[square]] ??= shade(visits[square])) : floor;
    };
  }

  /** @type {(view: View, step: number, tip: number[], pixel: number) => void} */
  function drawTrail({ pen, colour }, step, tip, pixel) {
    pen.strokeStyle = colour("accent");
    pen.lineWidth = Math.max(0.08, 2 * pixel);
    for (let at = step; at > Math.max(0, step - TRAIL_STEPS); at--) {
      if (events[at] !== MOVED) continue;
      const [[fromX, fromY], [x, y]] = [track.centre(at - 1), at === step ? tip : track.centre(at)];
      layer(pen, 0.75 * (1 - (step - at) / TRAIL_STEPS), () => {
        pen.moveTo(fromX, fromY);
        pen.lineTo(x, y);
        pen.stroke();
      });
    }
  }

  /** @type {(view: View, time: number, pixel: number) => void} */
  function drawWalker(view, time, pixel) {
    const { pen, colour } = view;
    const step = Math.ceil(time);
    const part = 1 - (step - time);
    const from = track.centre(Math.max(0, step - 1));
    const [x, y] = track.centre(step).map((to, axis) => between(from[axis], to, part));
    drawTrail(view, step, [x, y], pixel);

    const turn = { [TURNED_LEFT]: -1, [TURNED_RIGHT]: 1 }[events[step]] ?? 0;
    const size = Math.max(1, 18 * pixel);
    pen.translate(x, y);
    pen.rotate(((headings[step] - turn * (1 - part)) * Math.PI) / 2);
    pen.scale(size, size);
    if (events[step] >= HIT_OBSTACLE) {
      pen.fillStyle = colour("bad");
      layer(pen, part, () => pen.fillRect(-0.42, -0.58, 0.84, 0.16));
      pen.translate(0, -0.15 * Math.sin(part * Math.PI));
    }
    disc(pen, colour("card"), 0, 0, 0.4);
    disc(pen, colour("accent"), 0, 0, 0.35);
    pen.fillStyle = colour("card");
    pen.fill(new Path2D("M0 -.25 L.18 .18 L0 .08 L-.18 .18z"));
  }

  /** @type {(view: View, pixel: number) => void} */
  function frameMistakes({ pen, colour }, pixel) {
    // Tiny squares get a frame wider than themselves, which helps only while they are few.
    const isTiny = pixel > 1 / 9;
    if (isTiny && wrong.length > MAX_TINY_FRAMES) return;
    const inset = isTiny ? -6 * pixel : 0.06;
    pen.strokeStyle = colour("bad");
    pen.lineWidth = Math.max(0.06, 1.5 * pixel);
    for (const square of wrong) {
      pen.strokeRect((square % columns) + inset, Math.floor(square / columns) + inset, 1 - 2 * inset, 1 - 2 * inset);
    }
  }

  /** @type {(view: View) => (row: number, column: number) => number[]} */
  function asPrinted({ colour }) {
    const [floor, obstacle, bad] = ["floor", "obstacle", "bad"].map(colour).map(channels);
    const wrongFloor = mixed(floor, bad, 0.35);
    return (row, column) => {
      const isWrong = column < columns && marks[row * columns + column] === "!";
      if (printed[row][column] === "X") return isWrong ? bad : obstacle;
      return column >= printed[row].length ? [] : isWrong ? wrongFloor : floor;
    };
  }

  return (view, time) => {
    const { width, height, scale } = view;
    const showsMap = time > commands && printed.length > 0;
    const mapColumns = Math.min(100, Math.max(0, ...printed.map((row) => row.length)));
    const grids = [{ rows, columns }, { rows: Math.min(100, printed.length), columns: mapColumns }];
    const [actual, map] = arrange(grids.slice(0, showsMap ? 2 : 1), width, height, scale);
    const pixel = scale / actual.side;
    const walked = Math.min(time, commands);
    const colourAt = known(view, Math.round(walked), showsMap);
    if (!showsMap) return paint(view, actual, colourAt, () => drawWalker(view, walked, pixel));

    paint(view, actual, colourAt, () => {
      frameMistakes(view, pixel);
      drawSymbols(view, pixel, board);
    });
    paint(view, map, asPrinted(view), () => {
      frameMistakes(view, pixel);
      drawSymbols(view, pixel, printed);
    });
    label(view, "BOARD", actual.bands[0].left, actual.bands[0].top - 26 * scale, "left");
    label(view, "PRINTED", map.bands[0].left, map.bands[0].top - 26 * scale, "left");
  };
}

/**
 * Writes . and X on squares that are large enough.
 * @param {View} view
 * @param {number} pixel
 * @param {string[]} lines
 */
function drawSymbols({ pen, colour }, pixel, lines) {
  if (pixel > 1 / MIN_LETTERED_SQUARE) return;
  const [dot, cross] = [colour("quiet"), colour("card")];
  Object.assign(pen, { strokeStyle: cross, lineWidth: 0.06 });
  for (const [y, line] of lines.entries()) {
    for (const [x, symbol] of [...line].entries()) {
      if (symbol === ".") disc(pen, dot, x + 0.5, y + 0.5, 0.05);
      else pen.stroke(new Path2D(`M${x + 0.36} ${y + 0.36} l.28 .28 m0 -.28 l-.28 .28`));
    }
  }
}
