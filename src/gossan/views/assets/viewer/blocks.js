// The block model, as one of the viewer's contents.

/** Of the faces across x, y and z. A face seen square-on has its true colour. */
const FACE_LIGHT = [0.68, 0.84, 1];

class BlockModel {
  visible = true;

  constructor(scene) {
    Object.assign(this, unpackTable(scene.blocks));
    const { numbers, shape } = this;
    const strides = [1, shape[0], shape[0] * shape[1]];
    this.steps = AXES.map((axis) =>
      new Int32Array(numbers.length).map((_, row) => Math.floor(numbers[row] / strides[axis]) % shape[axis]),
    );
    this.neighbours = AXES.map((axis) => neighboursAlong(numbers, this.steps[axis], strides[axis]));
    this.columns = this.columns.map(unpackTable);
    for (const column of this.columns) column.curve &&= unpackTable(column.curve);
    this.grades = this.columns.filter(({ classes }) => !classes);
    this.noData = rgb(scene.noData);
    this.colourings = this.columns.map((column) => columnColouring(column, scene, "block"));
    this.colouring = this.colourings[0];
    /** The column that the cut-off applies to, if any. Its `cutoff` is null when blank. */
    this.cutoffColumn = this.grades.find(({ name }) => name === this.firstCutoff);
    this.cutoffColumn ??= this.grades.find((column) => column === this.columns[0]);
  }

  /** The cut-off in force. An averaged model has totals only for three significant digits. */
  get cutoff() {
    const { cutoff, curve } = this.cutoffColumn;
    if (cutoff === null) return -Infinity;
    return !curve || curve.cutoffs.includes(cutoff) ? cutoff : Number(cutoff.toPrecision(3));
  }

  /** The `count`, `volume` and `mean` of the estimated blocks at or above the cut-off. */
  totals() {
    const { values, curve } = this.cutoffColumn;
    const { cutoff } = this;
    let [count, mean] = [0, 0];
    if (curve) {
      const index = curve.cutoffs.findIndex((listed) => listed >= cutoff);
      if (index >= 0) [count, mean] = [curve.counts[index], curve.means[index]];
    } else {
      const least = Math.fround(cutoff);
      for (const value of values) {
        if (value >= least) {
          count += 1;
          mean += (value - mean) / count;
        }
      }
    }
    return { count, mean, volume: this.model.size.reduce((volume, side) => volume * side, count) };
  }

  centre(row) {
    return AXES.map((axis) => this.corner[axis] + (this.steps[axis][row] + 0.5) * this.size[axis]);
  }

  /** Have the next drawing choose its blocks and colours again. */
  changed() {
    this.sectionKey = null;
  }

  /** Which blocks pass the cut-off, the legend and the section: 1 or 0 for each. */
  chosen(section) {
    const sectionKey = String([...section.plane(), section.blockThickness]);
    if (sectionKey === this.sectionKey) return this.kept;
    const { colouring, cutoffColumn, size, corner } = this;
    const [x, y, z] = this.steps;
    const [alongX, alongY, alongZ] = AXES.map((axis) => section.normal[axis] * size[axis]);
    const start = dot(corner, section.normal) + (alongX + alongY + alongZ) / 2 - section.position;
    // A slab thinner than a block would have gaps.
    const reach = Math.max(section.blockThickness, ...[alongX, alongY, alongZ].map(Math.abs)) / 2;
    const least = cutoffColumn && Math.fround(this.cutoff);
    this.kept = new Uint8Array(x.length).map((_, row) => {
      const offset = start + x[row] * alongX + y[row] * alongY + z[row] * alongZ;
      if (section.active && (offset < -reach || offset >= reach)) return 0;
      const value = colouring.column.values[row];
      if (colouring.hidden?.has(value)) return 0;
      if (cutoffColumn) return cutoffColumn.values[row] >= least;
      return colouring.classes ? value >= 0 : !Number.isNaN(value);
    });
    Object.assign(this, { sectionKey, faces: [] });
    return this.kept;
  }

  /** For each axis, the faces that look towards the camera and touch no other block. */
  inSight({ camera, section }) {
    if (!this.visible) return [];
    const kept = this.chosen(section);
    const colourOf = (row) => this.colouring.colourOf(row) ?? this.noData;
    return AXES.filter((axis) => Math.abs(camera.forward[axis]) > 1e-6).map((axis) => {
      const side = Number(camera.forward[axis] < 0);
      if (!this.faces[2 * axis + side]) {
        const [neighbours, rows] = [this.neighbours[axis][side], []];
        for (let row = 0; row < kept.length; row++) {
          if (kept[row] && (neighbours[row] < 0 || !kept[neighbours[row]])) rows.push(row);
        }
        this.faces[2 * axis + side] = facesOf(rows, this.steps, axis, side, colourOf);
      }
      return { axis, side, faces: this.faces[2 * axis + side] };
    });
  }

  layers(view) {
    const { camera, section } = view;
    const { corner, size } = this;
    return this.inSight(view)
      .filter(({ faces }) => faces.rows.length)
      .map(({ axis, faces }) => {
        const squareOn = Math.max(camera.forward[axis] ** 8, section.active ? section.normal[axis] ** 2 : 0);
        const light = FACE_LIGHT[axis] + (1 - FACE_LIGHT[axis]) * squareOn;
        const uniforms = { corner, size, axis, light, edges: 0.2, behind: Number(section.active) };
        return new FaceLayer({ id: `faces-${axis}`, modelMatrix: camera.stretch(), vertices: faces, uniforms });
      });
  }

  /** The block under a pixel: its `row`, the `point` on its face and the screen `depth`; or null. */
  pick(view, x, y) {
    const { camera, section } = view;
    const { corner, size, steps } = this;
    const stretch = [1, 1, camera.exaggeration];
    // The pixel's ray, in blocks from the grid's corner.
    const from = camera.unproject(x, y, 0).map((value, axis) => (value - corner[axis]) / size[axis]);
    const rate = AXES.map((axis) => camera.forward[axis] / camera.zoom / stretch[axis] / size[axis]);

    let best = null;
    for (const { axis, side, faces } of this.inSight(view)) {
      const [first, second] = [(axis + 1) % 3, (axis + 2) % 3];
      for (const row of faces.rows) {
        const depth = (steps[axis][row] + side - from[axis]) / rate[axis];
        if (Math.floor(from[first] + depth * rate[first]) !== steps[first][row]) continue;
        if (Math.floor(from[second] + depth * rate[second]) !== steps[second][row]) continue;
        if (!best || depth < best.depth) best = { row, depth };
      }
    }
    if (!best) return null;
    const point = AXES.map((axis) => corner[axis] + (from[axis] + best.depth * rate[axis]) * size[axis]);
    return { row: best.row, point, depth: section.active ? Infinity : best.depth };
  }

  /** Two opposite corners of each block that is drawn within a section. */
  pointsWithin(section) {
    if (!this.visible) return [];
    const corners = [];
    const corner = (row, side) => this.centre(row).map((at, axis) => at + side * this.size[axis]);
    this.chosen(section).forEach((kept, row) => {
      if (kept) corners.push(corner(row, -0.5), corner(row, 0.5));
    });
    return corners;
  }

  describe(hit, scene) {
    return describeBlock(this, hit, scene);
  }
}

/** The row of each block's neighbour on the low side and on the high side, or -1. */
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
