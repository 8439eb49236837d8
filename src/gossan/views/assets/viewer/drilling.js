// The drill holes, as one of the viewer's contents.

const TRACE_COLOUR = [120, 128, 140];
const TRACE_RADIUS = 0.6;

class Drilling {
  /** Multiplies the tubes' width. */
  width = 1;
  visible = true;

  constructor(scene) {
    this.traces = new Traces(scene.traces);
    this.leaves = unpackTable(scene.leaves);
    this.samples = unpackTable(scene.samples);
    this.logged = scene.logged && unpackTable(scene.logged);
    this.variables = scene.variables.map(unpackTable);
    this.radius = scene.framing.radius;

    const { leaves, logged, samples } = this;
    this.byClass = new ClassColouring(scene.classTitle, leaves.classes, null, scene.noData);
    this.colourings = [
      ...(leaves.hole.length ? [this.byClass] : []),
      ...(logged ? [new ClassColouring("Logged rock", logged.classes, logged, scene.noData)] : []),
      ...this.variables.map((variable) => new ValueColouring(variable, samples, scene.ramp)),
    ];
    const holes = this.traces.wholeHoles();
    if (!this.colourings.length) {
      const [classes, rock] = [[{ name: "Hole", colour: scene.noData }], holes.hole.map(() => 0)];
      this.colourings.push(new ClassColouring("Holes", classes, { ...holes, rock }, scene.noData));
    }
    this.lines = this.tubesAlong(holes, () => TRACE_COLOUR);
    this.setScale(scene.scale);
    this.colourBy(this.colourings[0]);
  }

  get domains() {
    return this.byClass.intervals;
  }

  setScale(scale) {
    this.scale = scale;
    this.byClass.intervals = domainsAt(this.leaves, scale);
    if (this.colouring === this.byClass) this.colourBy(this.byClass);
  }

  colourBy(colouring) {
    this.colouring = colouring;
    this.tubes = this.tubesAlong(colouring.intervals, (row) => colouring.colourOf(row));
  }

  tubesAlong(intervals, colourOf) {
    const segments = this.traces.segments(intervals, colourOf);
    return { intervals, segments, data: TubeLayer.dataFor(segments) };
  }

  /** Tubes widen on zooming in, but stay visible from afar and slim from close by. */
  pixelRadius(view) {
    const [least, most] = overRock(view) ? [3, 4.5] : [1.8, 7];
    return Math.max(clamp(this.radius * view.camera.zoom, least, most) * this.width, 1);
  }

  layers(view) {
    if (!this.visible) return [];
    const { camera, section } = view;
    const shared = { modelMatrix: camera.stretch(), plane: section.plane(), reach: section.reach() };
    const radius = this.pixelRadius(view);
    // Without an outline, a hole that agrees with its blocks or solids would vanish into them.
    const parameters = { depthWriteEnabled: false };
    const outline = { id: "outlines", data: this.tubes.data, radius: radius + 1, ink: 1, parameters };
    return [
      ...(overRock(view) ? [outline] : []),
      // Recessed, so that a trace's end never flickers through the end of a tube.
      { id: "traces", data: this.lines.data, radius: TRACE_RADIUS, recess: 1 },
      { id: "tubes", data: this.tubes.data, radius },
    ].map((props) => new TubeLayer({ ...shared, ...props }));
  }

  /** What lies under a pixel: its `hole`, `downhole` depth, `point` and screen `depth`; or null. */
  pick(view, x, y) {
    if (!this.visible) return null;
    const radius = Math.max(this.pixelRadius(view), 3);
    return pickSegment(this.tubes, view, radius, x, y) ?? pickSegment(this.lines, view, 3, x, y);
  }

  /** The ends of every piece of trace that lies within a section, from each hole's top down. */
  within(section) {
    const { sources, targets, rows } = this.lines.segments;
    return [...rows].flatMap((hole, index) => {
      const [from, to] = [sources, targets].map((xyz) => [...xyz.subarray(3 * index, 3 * index + 3)]);
      const between = (share) => from.map((value, axis) => value + share * (to[axis] - value));
      return (section.clip(from, to) ?? []).map((share) => ({ hole, point: between(share) }));
    });
  }

  pointsWithin(section) {
    return this.within(section).map(({ point }) => point);
  }

  describe(hit, scene) {
    return describeHole(this, hit, scene);
  }
}

/** In a section or slice, holes are drawn over the blocks and solids that they pass through. */
function overRock({ section, blocks, solids }) {
  return section.active && Boolean(blocks?.visible || solids?.visible);
}

function pickSegment({ intervals, segments }, { camera, section }, radius, x, y) {
  const { sources, targets, depths } = segments;
  const [left, top] = camera.project([0, 0, 0]);
  const [rightX, rightY] = camera.right.map((part) => part * camera.zoom);
  const [upX, upY, upZ] = camera.up.map((part) => part * camera.zoom);
  const across = (xyz, at) => left + xyz[at] * rightX + xyz[at + 1] * rightY - x;
  const down = (xyz, at) =>
    top - xyz[at] * upX - xyz[at + 1] * upY - xyz[at + 2] * upZ * camera.exaggeration - y;
  const misses = (start, end) => Math.min(start, end) > radius || Math.max(start, end) < -radius;

  let best = null;
  for (let index = 0, at = 0; index < segments.length; index++, at += 3) {
    // Nearly every segment fails this test, which allocates nothing.
    if (misses(across(sources, at), across(targets, at))) continue;
    if (misses(down(sources, at), down(targets, at))) continue;

    const [source, target] = [sources, targets].map((xyz) => [...xyz.subarray(at, at + 3)]);
    const between = (share) => source.map((value, axis) => value + share * (target[axis] - value));
    const kept = section.clip(source, target);
    const hit = kept && meetTube(...kept.map(between).map((end) => camera.project(end)), radius, x, y);
    if (!hit || (best && best.depth <= hit.depth)) continue;

    // Just inside the segment, so that a tube's end belongs to its own interval.
    const [from, to] = depths.subarray(2 * index, 2 * index + 2);
    const inset = Math.min(0.001 / (to - from), 0.5);
    const share = clamp(kept[0] + hit.share * (kept[1] - kept[0]), inset, 1 - inset);
    const hole = intervals.hole[segments.rows[index]];
    best = { hole, downhole: from + share * (to - from), point: between(share), depth: hit.depth };
  }
  return best;
}
