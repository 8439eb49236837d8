// An orthographic camera, so that one scale bar is true across the whole view.

const AXES = [0, 1, 2];
const RADIANS = Math.PI / 180;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const modulo = (value, period) => ((value % period) + period) % period;

class Camera {
  target = [0, 0, 0];
  /** Pixels to a unit of length. */
  zoom = 1;
  width = 1;
  height = 1;

  /** `box` has the corners `low` and `high` of all that is drawn. */
  constructor(box, { azimuth, plunge, exaggeration }) {
    Object.assign(this, { box, exaggeration });
    this.look(azimuth, plunge);
  }

  /** Degrees clockwise from north, and below the horizontal. */
  look(azimuth, plunge) {
    this.azimuth = modulo(azimuth, 360);
    this.plunge = clamp(plunge, -90, 90);
    const [a, p] = [this.azimuth * RADIANS, this.plunge * RADIANS];
    this.right = [Math.cos(a), -Math.sin(a), 0];
    this.up = [Math.sin(a) * Math.sin(p), Math.cos(a) * Math.sin(p), Math.cos(p)];
    this.forward = [Math.sin(a) * Math.cos(p), Math.cos(a) * Math.cos(p), -Math.sin(p)];
  }

  /** Pixels from the left, from the top, and into the screen. */
  project([x, y, z]) {
    const { target, zoom } = this;
    const offset = [x - target[0], y - target[1], (z - target[2]) * this.exaggeration];
    return [
      this.width / 2 + zoom * dot(offset, this.right),
      this.height / 2 - zoom * dot(offset, this.up),
      zoom * dot(offset, this.forward),
    ];
  }

  /** The point that `project` puts at these pixels. */
  unproject(x, y, depth) {
    const [across, down] = [x - this.width / 2, y - this.height / 2];
    const stretch = [1, 1, this.exaggeration];
    return AXES.map((axis) => {
      const pixels = across * this.right[axis] - down * this.up[axis] + depth * this.forward[axis];
      return this.target[axis] + pixels / this.zoom / stretch[axis];
    });
  }

  /** Move the scene by so many pixels. */
  pan(across, down) {
    const stretch = [1, 1, this.exaggeration];
    const shift = (axis) => (down * this.up[axis] - across * this.right[axis]) / stretch[axis];
    this.target = this.target.map((value, axis) => value + shift(axis) / this.zoom);
  }

  /** Zoom while the scene stays still under the pixel (x, y). */
  magnify(factor, x = this.width / 2, y = this.height / 2) {
    const [across, down] = [x - this.width / 2, y - this.height / 2];
    this.pan(-across, -down);
    this.zoom = clamp(this.zoom * factor, 20 / this.diagonal(), 500);
    this.pan(across, down);
  }

  /** Fill the view with these points, leaving room for the axes' labels. */
  fit(points = this.corners()) {
    const extent = (list) =>
      [0, 1, 2].map((axis) =>
        list.reduce(
          ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])],
          [Infinity, -Infinity],
        ),
      );
    this.target = extent(points).map(([low, high]) => (low + high) / 2);
    this.zoom = 1;
    const [[left, right], [top, bottom]] = extent(points.map((point) => this.project(point)));
    this.pan((this.width - left - right) / 2, (this.height - top - bottom) / 2);
    const room = [Math.max(this.width - 240, 100), Math.max(this.height - 170, 100)];
    this.magnify(Math.min(room[0] / (right - left), room[1] / (bottom - top)));
    this.pan(0, -20);
  }

  corners() {
    const corner = (bits) => [0, 1, 2].map((axis) => this.box[bits >> axis & 1 ? "high" : "low"][axis]);
    return [0, 1, 2, 3, 4, 5, 6, 7].map(corner);
  }

  diagonal() {
    const [x, y, z] = this.box.high.map((high, axis) => high - this.box.low[axis]);
    return Math.hypot(x, y, z * this.exaggeration);
  }

  /** The same view as deck.gl's props. Layers apply `stretch()` as their model matrix. */
  deckProps() {
    // deck.gl measures the clipping planes in heights of the viewport.
    const depths = this.corners().map((corner) => Math.abs(this.project(corner)[2]));
    const reach = Math.max(...depths) / this.height + 2;
    const [x, y, z] = this.target;
    return {
      views: new deck.OrbitView({ id: "scene", orthographic: true, near: -reach, far: reach }),
      viewState: {
        target: [x, y, z * this.exaggeration],
        zoom: Math.log2(this.zoom),
        rotationOrbit: this.azimuth,
        rotationX: this.plunge,
      },
    };
  }

  stretch() {
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, this.exaggeration, 0, 0, 0, 0, 1];
  }
}
