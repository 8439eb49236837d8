// Traces and tables of down-hole intervals. Positions are relative to the scene's origin.

class Traces {
  constructor(packed) {
    this.names = packed.names;
    this.starts = unpack(packed.starts);
    this.depth = unpack(packed.depth);
    this.xyz = unpack(packed.xyz);
  }

  collar(hole) {
    return this.point(this.starts[hole]);
  }

  point(row) {
    return positionAt(this.xyz, row);
  }

  points(hole) {
    const length = this.starts[hole + 1] - this.starts[hole];
    return Array.from({ length }, (_, step) => this.point(this.starts[hole] + step));
  }

  /** Each hole from its top to its end, as one interval. */
  wholeHoles() {
    const hole = this.names.map((_, index) => index);
    const from = hole.map((index) => this.depth[this.starts[index]]);
    const to = hole.map((index) => this.depth[this.starts[index + 1] - 1]);
    return { hole, from, to };
  }

  /**
   * Straight segments along the intervals, cut wherever the trace bends. `colourOf(row)` gives
   * [red, green, blue], or null to leave the row out.
   */
  segments(intervals, colourOf) {
    const { starts, depth, xyz } = this;
    const forEachPiece = (visit) => {
      for (let row = 0; row < intervals.hole.length; row++) {
        const colour = colourOf(row);
        if (!colour) continue;
        const hole = intervals.hole[row];
        const [from, to, last] = [intervals.from[row], intervals.to[row], starts[hole + 1] - 1];
        let upper = this.rowAbove(hole, from);
        for (; upper < last && depth[upper] < to; upper++) {
          const top = Math.max(from, depth[upper]);
          const base = Math.min(to, depth[upper + 1]);
          if (base > top) visit(row, upper, top, base, colour);
        }
      }
    };

    let length = 0;
    forEachPiece(() => length++);
    const segments = {
      length,
      sources: new Float32Array(3 * length),
      targets: new Float32Array(3 * length),
      colours: new Uint8Array(4 * length).fill(255),
      rows: new Uint32Array(length),
      depths: new Float32Array(2 * length),
    };
    let index = 0;
    forEachPiece((row, upper, top, base, colour) => {
      for (let axis = 0; axis < 3; axis++) {
        const start = xyz[3 * upper + axis];
        const rate = (xyz[3 * upper + 3 + axis] - start) / (depth[upper + 1] - depth[upper]);
        segments.sources[3 * index + axis] = start + rate * (top - depth[upper]);
        segments.targets[3 * index + axis] = start + rate * (base - depth[upper]);
        segments.colours[4 * index + axis] = colour[axis];
      }
      segments.depths[2 * index] = top;
      segments.depths[2 * index + 1] = base;
      segments.rows[index++] = row;
    });
    return segments;
  }

  /** The hole's last point at or above a depth, or its first point. */
  rowAbove(hole, depth) {
    let [low, high] = [this.starts[hole], this.starts[hole + 1] - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.depth[middle] <= depth) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** A table with its packed columns as typed arrays. */
function unpackTable(table) {
  const column = ([name, value]) => [name, value?.data === undefined ? value : unpack(value)];
  return Object.fromEntries(Object.entries(table).map(column));
}

/** The row that holds a depth in a hole, or -1. */
function rowAt({ hole, from, to }, wantedHole, depth) {
  for (let row = hole.indexOf(wantedHole); row >= 0 && hole[row] === wantedHole; row++) {
    if (from[row] <= depth && depth < to[row]) return row;
  }
  return -1;
}

function valueAt({ values, codes }, row) {
  return values[codes ? codes[row] : row];
}
