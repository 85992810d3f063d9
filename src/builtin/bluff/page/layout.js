// Where a board goes on the canvas. A long thin one is cut into bands, so that its squares can be seen.

/**
 * @typedef {{rows: number, columns: number}} GridSize
 * @typedef {GridSize & {left: number, top: number, firstRow: number, firstColumn: number}} Band
 * @typedef {GridSize & {side: number, bands: Band[]}} PlacedGrid
 */

/** In CSS pixels. */
const [RULER_WIDTH, RULER_HEIGHT, TITLE_HEIGHT] = [30, 22, 18];
/** Squares of this many CSS pixels are large enough, and a grid is not cut to get larger ones. */
const READABLE_SQUARE = 14;
/** Round, so that the rulers start alike in every band. */
const BAND_LENGTHS = [50, 40, 25, 20, 10];

/**
 * How to cut a grid that has this much room, in CSS pixels.
 * @param {GridSize} grid
 * @param {number} width
 * @param {number} height
 */
function bestCut({ rows, columns }, width, height) {
  const isTall = rows > columns;
  const cut = (/** @type {number} */ length) => {
    const band = isTall ? { rows: length, columns } : { rows, columns: length };
    const [across, down] = [Math.ceil(rows / band.rows), Math.ceil(columns / band.columns)];
    const fit = Math.min((width / across - RULER_WIDTH) / band.columns, (height / down - RULER_HEIGHT) / band.rows);
    return { band, across, down, side: Math.min(fit, LARGEST_SQUARE) };
  };
  const whole = cut(Math.max(rows, columns));
  const cuts = BAND_LENGTHS.filter((length) => length < Math.max(rows, columns)).map(cut);
  const best = cuts.reduce((best, next) => (best.side < READABLE_SQUARE && next.side > best.side ? next : best), whole);
  return best.side > 1.4 * whole.side ? best : whole;
}

/**
 * Places grids side by side or one above the other, whichever lets their squares be larger.
 * @param {GridSize[]} grids
 * @param {number} width In device pixels, like the result.
 * @param {number} height
 * @param {number} scale
 * @returns {PlacedGrid[]}
 */
function arrange(grids, width, height, scale) {
  const title = grids.length > 1 ? TITLE_HEIGHT : 0;
  const plans = [[grids.length, 1], [1, grids.length]].map(([across, down]) => {
    const cuts = grids.map((grid) => bestCut(grid, (width / scale - 12) / across, (height / scale - 2) / down - title));
    return { isStacked: down > 1, cuts, exact: scale * Math.min(...cuts.map(({ side }) => side)) };
  });
  const { isStacked, cuts, exact } = plans[0].exact >= plans[1].exact ? plans[0] : plans[1];
  // Whole pixels keep the squares even, which matters less than their size once they are tiny.
  const side = exact < 4 ? Math.max(0.5, exact) : Math.floor(exact);
  const [rulerX, rulerY] = [RULER_WIDTH * scale, RULER_HEIGHT * scale];
  const widths = cuts.map(({ band, across }) => across * (rulerX + band.columns * side));
  const heights = cuts.map(({ band, down }) => down * (rulerY + band.rows * side) + title * scale);
  const sum = (/** @type {number[]} */ lengths) => lengths.reduce((total, length) => total + length, 0);
  const left = (width - (isStacked ? Math.max(...widths) : sum(widths))) / 2 + rulerX - 5 * scale;
  const top = (height - (isStacked ? sum(heights) : Math.max(...heights))) / 2 + rulerY + title * scale;

  return grids.map((grid, index) => {
    const { band, across, down } = cuts[index];
    const [gridX, gridY] = isStacked ? [0, sum(heights.slice(0, index))] : [sum(widths.slice(0, index)), 0];
    const bands = Array.from({ length: across * down }, (_, number) => {
      const [x, y] = [number % across, number % down];
      const [firstRow, firstColumn] = [x * band.rows, y * band.columns];
      return {
        firstRow,
        firstColumn,
        rows: Math.min(band.rows, grid.rows - firstRow),
        columns: Math.min(band.columns, grid.columns - firstColumn),
        left: Math.round(left + gridX + x * (rulerX + band.columns * side)),
        top: Math.round(top + gridY + y * (rulerY + band.rows * side)),
      };
    });
    return { ...grid, side, bands };
  });
}

/**
 * The height in CSS pixels that a board can use, with its printed map under it if need be.
 * @param {GridSize} grid
 * @param {number} width
 */
function usefulHeight(grid, width) {
  const { band, down, side } = bestCut(grid, width - 12, Infinity);
  const height = down * (band.rows * side + RULER_HEIGHT) + TITLE_HEIGHT;
  return (side < LARGEST_SQUARE ? 2 : 1) * height + 30;
}

/**
 * Numbers a band's rows and columns, and draws the lines between its squares.
 * @param {View} view
 * @param {Band} band
 * @param {number} side
 */
function drawRulers(view, { left, top, rows, columns, firstRow, firstColumn }, side) {
  const { pen, scale, colour } = view;
  const every = [1, 5, 10, 20].find((count) => count * side >= (count > 1 ? 23 : 19) * scale) ?? 50;
  for (let at = 1; at <= Math.max(rows, columns); at++) {
    const [row, column, middle] = [firstRow + at, firstColumn + at, (at - 0.5) * side];
    if (at <= columns && column % every === 0) label(view, String(column), left + middle, top - 9 * scale);
    if (at <= rows && row % every === 0) label(view, String(row), left - 5 * scale, top + middle, "right");
  }
  layer(pen, 0.22, () => {
    const gap = (/** @type {number} */ count) => (side >= 9 * scale ? 1 : count);
    for (let x = 0; x <= columns; x += gap(columns)) pen.rect(left + x * side, top, 1, rows * side);
    for (let y = 0; y <= rows; y += gap(rows)) pen.rect(left, top + y * side, columns * side, 1);
    pen.fillStyle = colour("quiet");
    pen.fill();
  });
}
