// The tracks of a strip log. Each can paint one hole into a box, and say what lies at a point.
// A box has left, width, top and height in pixels, and y(depth).

const figures = (value) => (Number.isFinite(value) ? String(+value.toPrecision(3)) : "");
const depthText = (depth) => String(+depth.toFixed(2));

/** Down-hole rows: hole `i` has rows `starts[i]` up to `starts[i + 1]`. */
class Rows {
  constructor({ starts, top, bottom }) {
    [this.starts, this.top, this.bottom] = [starts, top, bottom].map(unpack);
  }

  *between(hole, top, bottom) {
    for (let row = this.starts[hole]; row < this.starts[hole + 1]; row++) {
      if (this.bottom[row] > top && this.top[row] <= bottom) yield row;
    }
  }

  span(row) {
    return `${depthText(this.top[row])}–${depthText(this.bottom[row])}`;
  }
}

class CurveTrack {
  weight = 1;

  constructor({ title, values, range, log, censored, boundaries }, rows) {
    Object.assign(this, { title, range, rows, values: unpack(values) });
    this.censored = censored && unpack(censored);
    this.boundaries = boundaries && unpack(boundaries);
    const scale = log ? Math.log : (value) => value;
    const [low, high] = range.map(scale);
    this.place = (value) => Math.min(Math.max((scale(value) - low) / (high - low || 1), 0), 1);
    this.ticks = range.map((value, end) => [end, figures(value)]);
  }

  paint(pen, box, hole, [top, bottom]) {
    const { rows } = this;
    const fill = new Path2D();
    const line = new Path2D();
    const limits = new Path2D();
    let lastBottom = NaN;
    for (const row of rows.between(hole, top, bottom)) {
      const width = 2 + this.place(this.values[row]) * (box.width - 4);
      const [upper, lower] = [box.y(rows.top[row]), box.y(rows.bottom[row])];
      if (this.censored?.[row]) {
        // A band at the edge that the result lies beyond, and no curve.
        limits.rect(this.censored[row] < 0 ? box.left : box.left + box.width - 5, upper, 5, lower - upper);
        continue;
      }
      if (Number.isNaN(this.values[row])) continue;
      fill.rect(box.left, upper, width, lower - upper);
      if (rows.top[row] === lastBottom) line.lineTo(box.left + width, upper);
      else line.moveTo(box.left + width, upper);
      line.lineTo(box.left + width, lower);
      lastBottom = rows.bottom[row];
    }
    pen.fillStyle = "#e6ebf0";
    pen.fill(fill);
    pen.strokeStyle = "#34495e";
    pen.stroke(line);
    pen.fillStyle = "#e69f00";
    pen.fill(limits);
    if (this.boundaries) this.paintBoundaries(pen, box, hole, [top, bottom]);
  }

  /** Ticks from the right edge, as long as the root of their strength. */
  paintBoundaries(pen, box, hole, [top, bottom]) {
    pen.fillStyle = "#b2182b";
    for (const row of this.rows.between(hole, top, bottom)) {
      const length = Math.sqrt(this.boundaries[row] / 100) * 0.6 * box.width;
      pen.fillRect(box.left + box.width - length, box.y(this.rows.top[row]) - 0.5, length, 1);
    }
  }

  describe(hole, depth) {
    const [row] = this.rows.between(hole, depth, depth);
    if (row === undefined) return null;
    const [value, side] = [figures(this.values[row]), this.censored?.[row]];
    const [sign, words] = side < 0 ? ["<", "below detection"] : [">", "above range"];
    const limit = value ? `${sign}${value}, ${words}` : words;
    const lines = [this.rows.span(row), `${this.title}: ${side ? limit : value || "not assayed"}`];
    const strength = this.boundaries?.[row];
    return strength ? [...lines, `Its own boundary at the top: ${strength / 100}`] : lines;
  }
}

/** Intervals in their main rock's colour, with the shares of up to three down the right edge. */
class RockTrack {
  weight = 1;
  ticks = [];

  constructor({ title, rows, rocks, shares, legend }, legends) {
    Object.assign(this, { title, rows: new Rows(rows), legend: legends[legend] });
    [this.rocks, this.shares] = [rocks.map(unpack), shares.map(unpack)];
  }

  /** The shares of the track's width between which a row is painted. */
  extent() {
    return [0, this.shares.length ? 0.76 : 1];
  }

  paint(pen, box, hole, [top, bottom]) {
    for (const row of this.rows.between(hole, top, bottom)) {
      const [upper, lower] = [box.y(this.rows.top[row]), box.y(this.rows.bottom[row])];
      const paintRock = (rank, from, to) => {
        pen.fillStyle = this.legend.colours[this.rocks[rank][row]];
        pen.fillRect(box.left + from * box.width, upper, (to - from) * box.width, lower - upper + 0.4);
      };
      const [from, to] = this.extent(row);
      paintRock(0, from, to);
      this.paintShares(row, paintRock);
      if (lower - upper > 3 && (to - from) * box.width > 2) {
        pen.strokeStyle = "#00000055";
        pen.strokeRect(box.left + from * box.width, upper, (to - from) * box.width, lower - upper);
      }
    }
  }

  paintShares(row, paintRock) {
    let from = 0.78;
    this.shares.forEach((shares, rank) => {
      if (!(shares[row] > 0)) return;
      const to = from + 0.22 * shares[row];
      paintRock(rank, from, to);
      from = to;
    });
  }

  find(hole, depth) {
    return this.rows.between(hole, depth, depth).next().value;
  }

  describe(hole, depth, across) {
    const row = this.find(hole, depth, across);
    if (row === undefined) return null;
    const rocks = this.rocks.flatMap((rocks, rank) => {
      const share = this.shares.length ? ` (${Math.round(100 * this.shares[rank][row])}%)` : "";
      return rocks[row] < 0 ? [] : [this.legend.names[rocks[row]] + share];
    });
    return [this.rows.span(row), ...rocks];
  }
}

/** Every domain of the tree, across the scales at which it exists. The axis is a square root. */
class MosaicTrack extends RockTrack {
  weight = 3.2;
  ticks = [0, 0.05, 0.25, 0.5, 1].map((scale) => [Math.sqrt(scale), String(scale)]);

  constructor(spec, legends) {
    super(spec, legends);
    [this.finest, this.coarsest] = [spec.finest, spec.coarsest].map(unpack);
  }

  extent(row) {
    return [Math.sqrt(this.finest[row]), Math.sqrt(this.coarsest[row])];
  }

  paintShares() {}

  find(hole, depth, across) {
    return [...this.rows.between(hole, depth, depth)].find((row) => {
      const [from, to] = this.extent(row);
      return from <= across && across < to;
    });
  }

  describe(hole, depth, across) {
    const lines = super.describe(hole, depth, across);
    return lines && [...lines, `Scale ${(across * across).toFixed(3)}`];
  }
}
