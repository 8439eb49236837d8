// A vertical slab, outside which nothing is drawn.

class Section {
  active = false;
  /** Of the section line, in degrees clockwise from north. */
  azimuth = 90;
  /** From the origin to the middle of the slab, along the normal. */
  position = 0;

  constructor(box) {
    this.box = box;
    this.thickness = roundStep(Math.max(box.high[0] - box.low[0], box.high[1] - box.low[1]) / 25);
  }

  /** The direction of view that has the line running from left to right. */
  get facing() {
    return modulo(this.azimuth - 90, 360);
  }

  get normal() {
    return [Math.sin(this.facing * RADIANS), Math.cos(this.facing * RADIANS), 0];
  }

  get blockThickness() {
    return this.thickness;
  }

  isFacedBy({ azimuth, plunge }) {
    return this.active && plunge === 0 && Math.abs(Math.sin((azimuth - this.facing) * RADIANS)) < 1e-6;
  }

  /** The positions at which the section cuts the box. */
  range() {
    const { box, normal } = this;
    const limit = (choose) =>
      [0, 1].reduce((sum, i) => sum + choose(box.low[i] * normal[i], box.high[i] * normal[i]), 0);
    return [limit(Math.min), limit(Math.max)];
  }

  /** The point of the line that is nearest the origin. */
  centre() {
    return this.normal.map((part) => part * this.position);
  }

  /** Turn about the centre. */
  turnTo(azimuth) {
    const centre = this.centre();
    this.azimuth = modulo(azimuth, 360);
    this.position = dot(centre, this.normal);
  }

  holds(point) {
    return !this.active || Math.abs(dot(point, this.normal) - this.position) <= this.thickness / 2;
  }

  /** The part of a segment within the slab, as two shares of its length, or null. */
  clip(source, target) {
    if (!this.active) return [0, 1];
    const { normal, position, thickness } = this;
    const start = dot(source, normal) - position;
    const rate = dot(target, normal) - position - start;
    if (Math.abs(rate) < 1e-6) return this.holds(source) ? [0, 1] : null;
    const cuts = [(-thickness / 2 - start) / rate, (thickness / 2 - start) / rate];
    const [enter, leave] = [Math.max(Math.min(...cuts), 0), Math.min(Math.max(...cuts), 1)];
    return enter < leave ? [enter, leave] : null;
  }

  /** The corners of the plane `offset` ahead of the slab's middle, where it crosses the box. */
  outline(offset = 0) {
    const { box, normal } = this;
    const along = [normal[1], -normal[0]];
    const through = normal.map((part) => part * (this.position + offset));
    let [first, last] = [-Infinity, Infinity];
    for (const axis of [0, 1].filter((axis) => Math.abs(along[axis]) > 1e-6)) {
      const cuts = [box.low, box.high].map((side) => (side[axis] - through[axis]) / along[axis]);
      [first, last] = [Math.max(first, Math.min(...cuts)), Math.min(last, Math.max(...cuts))];
    }
    const corner = (at, side) => [through[0] + at * along[0], through[1] + at * along[1], side[2]];
    const { low, high } = box;
    return [corner(first, low), corner(last, low), corner(last, high), corner(first, high)];
  }

  /** For shaders: the normal and the position. */
  plane() {
    return this.active ? [...this.normal, this.position] : [0, 0, 0, 0];
  }

  /** From the plane to either face of the slab. */
  reach() {
    return this.thickness / 2;
  }
}
