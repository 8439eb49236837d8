// Where the rows of a block model lie. Each is a box: a whole block, or a part of one.

class Boxes {
  constructor({ corner, size, shape, rotation, numbers, parts }) {
    Object.assign(this, { corner, size, count: numbers.length, isSplit: Boolean(parts) });
    const [cos, sin] = [Math.cos(rotation * RADIANS), Math.sin(rotation * RADIANS)];
    /** The grid's x, y and z, as unit vectors. */
    this.axes = [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]];

    const made = numbers.filter((number, row) => number !== numbers[row - 1]);
    let last = -1;
    /** Each row's block, counted among those that were made. */
    this.parent = Int32Array.from(numbers, (number) => (number === made[last] ? last : ++last));
    const strides = [1, shape[0], shape[0] * shape[1]];
    const steps = AXES.map((axis) => Int32Array.from(made, (number) => Math.floor(number / strides[axis]) % shape[axis]));
    this.neighbours = AXES.map((axis) => neighboursAlong(made, steps[axis], strides[axis]));

    const { first, span, split } = parts ? unpackTable(parts) : {};
    const offset = (side, at, axis) => (parts ? (first[at] + side * span[at]) / split[axis] : side);
    /** `sides[side][axis][row]` is a low (0) or high (1) side, in blocks from the grid's corner. */
    this.sides = [0, 1].map((side) =>
      AXES.map((axis) =>
        new Float64Array(this.count).map((_, row) => steps[axis][this.parent[row]] + offset(side, 3 * row + axis, axis)),
      ),
    );
  }

  /** In blocks. */
  extent(row, axis) {
    return this.sides[1][axis][row] - this.sides[0][axis][row];
  }

  shareOfBlock(row) {
    return this.extent(row, 0) * this.extent(row, 1) * this.extent(row, 2);
  }

  alongAxes(vector) {
    return this.axes.map((axis) => dot(axis, vector));
  }

  inBlocks(vector) {
    return this.alongAxes(vector).map((length, axis) => length / this.size[axis]);
  }

  /** The point that is so many blocks from the grid's corner. */
  place(steps) {
    const [x, y, z] = steps.map((count, axis) => count * this.size[axis]);
    return this.corner.map((start, at) => start + x * this.axes[0][at] + y * this.axes[1][at] + z * this.axes[2][at]);
  }

  /** The point at a share of the way from a box's lowest corner to its highest. */
  within(row, share) {
    return this.place(AXES.map((axis) => this.sides[0][axis][row] + share * this.extent(row, axis)));
  }

  /** A test of whether a row's centre is in a slab. Boxes on its middle plane count, to leave no gaps. */
  inSlab(normal, position, thickness) {
    const along = this.alongAxes(normal).map((part, axis) => part * this.size[axis]);
    // A plane along the face between two sub-blocks is nudged, so that it takes only one of them.
    const start = dot(this.corner, normal) - position - (this.isSplit ? 1e-6 : 0);
    return (row) => {
      let [offset, depth] = [start, 0];
      for (let axis = 0; axis < 3; axis++) {
        const extent = this.extent(row, axis);
        const across = Math.abs(extent * along[axis]);
        offset += (this.sides[0][axis][row] + extent / 2) * along[axis];
        // Boxes of one size close up in a thinner layer than all those that the plane touches.
        depth = this.isSplit ? depth + across : Math.max(depth, across);
      }
      const reach = Math.max(thickness, depth) / 2;
      return offset >= -reach && offset < reach;
    };
  }

  /** The `kept` rows whose face on one side is neither within nor against a block that is full. */
  exposed(kept, axis, side) {
    const [neighbours, faces, rows] = [this.neighbours[axis][side], this.sides[side][axis], []];
    const filled = new Float64Array(neighbours.length);
    for (let row = 0; row < this.count; row++) {
      if (kept[row]) filled[this.parent[row]] += this.shareOfBlock(row);
    }
    for (let row = 0; row < this.count; row++) {
      const beyond = Number.isInteger(faces[row]) ? neighbours[this.parent[row]] : this.parent[row];
      if (kept[row] && (beyond < 0 || filled[beyond] < 1 - 1e-8)) rows.push(row);
    }
    return rows;
  }
}

/** The place in `numbers` of each block's neighbour on the low side and on the high side, or -1. */
function neighboursAlong(numbers, steps, stride) {
  const [low, high] = [0, 1].map(() => new Int32Array(numbers.length).fill(-1));
  for (let row = 0, next = 0; row < numbers.length; row++) {
    while (next < numbers.length - 1 && numbers[next] < numbers[row] + stride) next++;
    if (numbers[next] === numbers[row] + stride && steps[next] === steps[row] + 1) {
      high[row] = next;
      low[next] = row;
    }
  }
  return [low, high];
}
