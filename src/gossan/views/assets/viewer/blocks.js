// The block model, as one of the viewer's contents.

/** Of the faces across x, y and z. A face seen square-on has its true colour. */
const FACE_LIGHT = [0.68, 0.84, 1];

class BlockModel {
  visible = true;

  constructor(scene) {
    Object.assign(this, unpackTable(scene.blocks));
    this.boxes = new Boxes(this);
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
    let [count, volume, mean] = [0, 0, 0];
    if (curve) {
      const index = curve.cutoffs.findIndex((listed) => listed >= cutoff);
      if (index >= 0) [count, volume, mean] = [curve.counts[index], curve.volumes[index], curve.means[index]];
      return { count, volume, mean };
    }
    const least = Math.fround(cutoff);
    values.forEach((value, row) => {
      if (!(value >= least)) return;
      const share = this.boxes.shareOfBlock(row);
      count += 1;
      volume += share;
      mean += ((value - mean) * share) / volume;
    });
    return { count, mean, volume: this.size.reduce((product, side) => product * side, volume) };
  }

  /** Have the next drawing choose its blocks and colours again. */
  changed() {
    this.sectionKey = null;
  }

  /** Which blocks pass the cut-off, the legend and the section: 1 or 0 for each. */
  chosen(section) {
    const sectionKey = String([...section.plane(), section.blockThickness]);
    if (sectionKey === this.sectionKey) return this.kept;
    const { colouring, cutoffColumn, boxes } = this;
    const isInSection = section.active && boxes.inSlab(section.normal, section.position, section.blockThickness);
    const least = cutoffColumn && Math.fround(this.cutoff);
    this.kept = new Uint8Array(boxes.count).map((_, row) => {
      if (isInSection && !isInSection(row)) return 0;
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
    const forward = this.boxes.alongAxes(camera.forward);
    return AXES.filter((axis) => Math.abs(forward[axis]) > 1e-6).map((axis) => {
      const side = Number(forward[axis] < 0);
      if (!this.faces[2 * axis + side]) {
        const rows = this.boxes.exposed(kept, axis, side);
        this.faces[2 * axis + side] = facesOf(rows, this.boxes, axis, side, colourOf);
      }
      return { axis, side, faces: this.faces[2 * axis + side] };
    });
  }

  layers(view) {
    const { camera, section } = view;
    const { corner, size, boxes } = this;
    const [forward, normal] = [camera.forward, section.normal].map((direction) => boxes.alongAxes(direction));
    const [cosine, sine] = [boxes.axes[0][0], boxes.axes[1][0]];
    return this.inSight(view)
      .filter(({ faces }) => faces.rows.length)
      .map(({ axis, faces }) => {
        const squareOn = Math.max(forward[axis] ** 8, section.active ? normal[axis] ** 2 : 0);
        const light = FACE_LIGHT[axis] + (1 - FACE_LIGHT[axis]) * squareOn;
        const uniforms = { corner, size, cosine, sine, axis, light, edges: 0.2, behind: Number(section.active) };
        return new FaceLayer({ id: `faces-${axis}`, modelMatrix: camera.stretch(), vertices: faces, uniforms });
      });
  }

  /** The block under a pixel: its `row`, the `point` on its face and the screen `depth`; or null. */
  pick(view, x, y) {
    const { camera, section } = view;
    const { boxes } = this;
    const stretch = [1, 1, camera.exaggeration];
    // The pixel's ray, in blocks from the grid's corner.
    const from = boxes.inBlocks(camera.unproject(x, y, 0).map((value, axis) => value - this.corner[axis]));
    const rate = boxes.inBlocks(camera.forward.map((part, axis) => part / camera.zoom / stretch[axis]));
    const misses = (row, axis, depth) => {
      const at = from[axis] + depth * rate[axis];
      return at < boxes.sides[0][axis][row] || at >= boxes.sides[1][axis][row];
    };

    let best = null;
    for (const { axis, side, faces } of this.inSight(view)) {
      for (const row of faces.rows) {
        const depth = (boxes.sides[side][axis][row] - from[axis]) / rate[axis];
        if (misses(row, (axis + 1) % 3, depth) || misses(row, (axis + 2) % 3, depth)) continue;
        if (!best || depth < best.depth) best = { row, depth };
      }
    }
    if (!best) return null;
    const point = boxes.place(from.map((start, axis) => start + best.depth * rate[axis]));
    return { row: best.row, point, depth: section.active ? Infinity : best.depth };
  }

  /** Two opposite corners of each block that is drawn within a section. */
  pointsWithin(section) {
    if (!this.visible) return [];
    const corners = [];
    this.chosen(section).forEach((kept, row) => {
      if (kept) corners.push(this.boxes.within(row, 0), this.boxes.within(row, 1));
    });
    return corners;
  }

  describe(hit, scene) {
    return describeBlock(this, hit, scene);
  }
}
