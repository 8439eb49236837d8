// One layer of blocks, or the sub-blocks on its middle plane.
// It is a section whose `thickness` is that of the corridor of holes.

class Slice extends Section {
  constructor(box, blocks, axis) {
    super(box);
    Object.assign(this, { blocks, axis, active: true, thickness: blocks.size[axis] });
    this.azimuth = modulo((axis === 0 ? 180 : 90) + blocks.rotation, 360);
    const steps = Int32Array.from(blocks.boxes.sides[0][axis], Math.floor);
    /** Only layers that hold a block, so that stepping skips the gap to an outlying hole. */
    this.layers = [...new Set(steps)].sort((a, b) => a - b);

    // It opens through the median block on show, so that it is never empty.
    const kept = blocks.chosen(new Section(box));
    const shown = steps.filter((_, row) => kept[row]).sort();
    this.moveTo(shown.length ? this.layers.indexOf(shown[shown.length >> 1]) : this.layers.length >> 1);
  }

  get normal() {
    return this.blocks.boxes.axes[this.axis];
  }

  get blockThickness() {
    return 0;
  }

  /** The azimuth and plunge from which the slice is seen square-on. */
  get view() {
    return this.axis === 2 ? [0, 90] : [this.facing, 0];
  }

  positionOf(layer) {
    return dot(this.blocks.corner, this.normal) + (layer + 0.5) * this.blocks.size[this.axis];
  }

  moveTo(index) {
    this.index = clamp(index, 0, this.layers.length - 1);
    this.position = this.positionOf(this.layers[this.index]);
  }

  moveNear(point) {
    const gaps = this.layers.map((layer) => Math.abs(this.positionOf(layer) - dot(point, this.normal)));
    this.moveTo(gaps.reduce((best, gap, index) => (gap < gaps[best] ? index : best), 0));
  }

  isFacedBy(camera) {
    return Math.abs(dot(camera.forward, this.normal)) > 1 - 1e-9;
  }

  outline(offset = 0) {
    if (this.axis < 2) return super.outline(offset);
    const { low, high } = this.box;
    const corners = [[low, low], [high, low], [high, high], [low, high]];
    return corners.map(([east, north]) => [east[0], north[1], this.position + offset]);
  }
}
