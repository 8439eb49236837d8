// Grid lines and ticks in real coordinates. Lines go behind the scene, and words in front.

const AXIS_NAMES = ["Easting", "Northing", "Elevation"];
const INK = "#1f2328";
const MUTED = "#59636e";
const GRID = "#e1e4e8";
const WALL = "#f9fafb";
const ACCENT = "#9a3f16";
const FOOTER_HEIGHT = 32;

const withAxis = (point, axis, value) => point.map((old, at) => (at === axis ? value : old));

function drawAxes(behind, front, view) {
  const { camera, section } = view;
  const alongMapAxis = camera.azimuth % 90 === 0;
  const isPlan = Math.abs(camera.plunge) === 90 && alongMapAxis;
  const isSideView = camera.plunge === 0 && (alongMapAxis || section.isFacedBy(camera));
  if (isPlan || isSideView) drawFlatAxes(behind, front, view);
  else drawBoxAxes(behind, front, view);
}

/** A plan or section is ruled like a map sheet, so its ticks stay in sight at any zoom. */
function drawFlatAxes(behind, front, { camera, section, scene }) {
  const { width, right, up, zoom } = camera;
  const height = camera.height - FOOTER_HEIGHT;
  const origin = scene.framing.origin;
  // On an oblique section, coordinates are those of the section's own plane.
  const ahead = section.active ? section.position - dot(camera.target, section.normal) : 0;
  const onPlane = camera.plunge === 0 ? ahead : 0;
  const centre = camera.target.map((value, axis) => value + onPlane * section.normal[axis]);
  const [centreX, centreY] = camera.project(centre);

  const drawTicks = (direction, middle, size, sign, spacing, draw) => {
    const sizes = direction.map(Math.abs);
    const axis = sizes.indexOf(Math.max(...sizes));
    const rate = (sign * zoom * (axis === 2 ? camera.exaggeration : 1)) / direction[axis];
    const real = centre[axis] + origin[axis];
    const ends = [0, size].map((pixel) => real + (pixel - middle) / rate);
    for (const value of ticks(Math.min(...ends), Math.max(...ends), spacing / Math.abs(rate))) {
      draw(middle + (value - real) * rate, formatLength(value));
    }
    return axisTitle(axis, scene);
  };
  const across = drawTicks(right, centreX, width, 1, 90, (x, label) => {
    stroke(behind, GRID, [x, 0], [x, height]);
    if (x > 90 && x < width - 130) write(front, label, x, height - 12, "center", MUTED);
  });
  const upward = drawTicks(up, centreY, height, -1, 55, (y, label) => {
    stroke(behind, GRID, [0, y], [width, y]);
    if (y > 40 && y < height - 30) write(front, label, 10, y, "left", MUTED);
  });
  write(front, across, width - 12, height - 12, "right", INK);
  write(front, upward, 10, 20, "left", INK);
}

/** The three far walls of the box, with ticks along its outer edges. */
function drawBoxAxes(behind, front, { camera, scene }) {
  const { low, high } = camera.box;
  const far = camera.forward.map((part, axis) => (part > 1e-9 ? high : low)[axis]);
  const near = far.map((value, axis) => low[axis] + high[axis] - value);
  const pixel = (point) => camera.project(point);
  const crossed = (point, axis) => withAxis(point, axis, near[axis]);

  for (const [first, other] of [[0, 1], [0, 2], [1, 2]]) {
    const wall = [far, crossed(far, first), crossed(crossed(far, first), other), crossed(far, other)];
    stroke(behind, GRID, ...[...wall, far].map(pixel));
    behind.fillStyle = WALL;
    behind.fill();
  }

  const floor = withAxis(near, 2, far[2]);
  const uprights = [0, 1].map((axis) => withAxis(floor, axis, far[axis]));
  const upright = uprights[pixel(uprights[0])[0] < pixel(uprights[1])[0] ? 0 : 1];
  const middle = pixel(low.map((value, axis) => (value + high[axis]) / 2));

  [floor, floor, upright].forEach((edge, axis) => {
    const [start, end] = [low, high].map((limit) => pixel(withAxis(edge, axis, limit[axis])));
    const length = Math.hypot(end[0] - start[0], end[1] - start[1]);
    if (length < 24) return;
    let outward = [(start[1] - end[1]) / length, (end[0] - start[0]) / length];
    const inward = outward[0] * (middle[0] - start[0]) + outward[1] * (middle[1] - start[1]) > 0;
    if (inward) outward = outward.map((part) => -part);
    const beside = ([x, y], gap) => [x + gap * outward[0], y + gap * outward[1]];
    const align = Math.abs(outward[0]) < 0.25 ? "center" : outward[0] < 0 ? "right" : "left";

    const origin = scene.framing.origin[axis];
    const spacing = Math.max(clamp(22 / Math.abs(outward[0]), 45, 85), length / 100);
    const step = ((high[axis] - low[axis]) * spacing) / length;
    for (const value of ticks(low[axis] + origin, high[axis] + origin, step)) {
      const ruled = withAxis(far, axis, value - origin);
      for (const other of [0, 1, 2].filter((other) => other !== axis)) {
        stroke(behind, GRID, pixel(ruled), pixel(crossed(ruled, other)));
      }
      const tick = pixel(withAxis(edge, axis, value - origin));
      stroke(behind, MUTED, tick, beside(tick, 5));
      // The two axes of the floor share a corner, which has room for only one label.
      const fromCorner = (Math.abs(value - origin - edge[axis]) * length) / (high[axis] - low[axis]);
      if (axis === 0 && fromCorner < 20) continue;
      write(front, formatLength(value), ...beside(tick, 14), align, MUTED);
    }
    stroke(behind, MUTED, start, end);

    const title = axisTitle(axis, scene);
    const halfway = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
    if (axis === 2) write(front, title, end[0] - 6, end[1] - 18, "right", INK);
    else write(front, title, ...beside(halfway, 36 + 52 * Math.abs(outward[0])), align, INK);
  });
}

function axisTitle(axis, { unit }) {
  return AXIS_NAMES[axis] + (unit ? ` (${unit})` : "");
}

/** Round values between two limits, at least `spacing` apart. */
function ticks(low, high, spacing) {
  const step = roundStep(spacing);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

function stroke(pen, colour, ...points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1 }).stroke();
}

/** Words with a white halo, which keeps them legible over tubes. */
function write(pen, words, x, y, textAlign, colour) {
  Object.assign(pen, { textAlign, fillStyle: colour, strokeStyle: "#fff", lineWidth: 3 });
  pen.strokeText(words, x, y);
  pen.fillText(words, x, y);
}
