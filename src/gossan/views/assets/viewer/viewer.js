// The viewer: a camera and a section, and the contents that are drawn through them.

/**
 * Start a viewer in `root`, which holds layout.html, on the payload from gossan.views.scene.viewer.
 * Returns null, and says why on the page, where there is no WebGL.
 */
function mount(root, scene) {
  const named = [...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]);
  const parts = Object.fromEntries(named);
  const probe = document.createElement("canvas").getContext("webgl2");
  parts["no-webgl"].hidden = Boolean(probe);
  probe?.getExtension("WEBGL_lose_context")?.loseContext();
  return probe && new Viewer(root, parts, scene);
}

class Viewer {
  axes = true;
  foundHole = -1;

  constructor(root, parts, scene) {
    Object.assign(this, { root, parts, scene });
    const { origin, low, high } = scene.framing;
    const local = (point) => point.map((value, axis) => value - origin[axis]);
    const box = { low: local(low), high: local(high) };
    this.camera = new Camera(box, scene.framing);
    this.upright = new Section(box);
    /** What the contents are cut by: the upright section, or a slice in its place. */
    this.section = this.upright;
    this.blocks = scene.blocks && new BlockModel(scene);
    this.solids = scene.solids && new Solids(scene);
    this.points = scene.points && new Points(scene);
    /** Empty in a scene without holes. */
    this.drilling = new Drilling(scene);
    this.hasHoles = this.drilling.traces.names.length > 0;
    /**
     * Each has `visible`, `layers(viewer)`, `pick(viewer, x, y)`, `describe(hit, scene)` and
     * `pointsWithin(section)`. Solids are drawn last, so that the rest shows through them.
     */
    this.contents = [this.blocks, this.hasHoles && this.drilling, this.points, this.solids].filter(Boolean);
    this.labels = this.drilling.traces.names.length <= 40;

    this.measure();
    this.camera.fit();
    this.deck = new deck.Deck({
      canvas: parts.deck,
      controller: false,
      // Multisampling can't smooth edges that a shader cuts, so they are drawn finer instead.
      useDevicePixels: Math.max(devicePixelRatio, 2),
      deviceProps: { webgl: { antialias: false } },
      onAfterRender: () => this.annotate(),
      ...this.deckProps(),
    });
    bindControls(this);
    bindGestures(this);
    this.resizes = new ResizeObserver(() => {
      this.measure();
      this.redraw();
    });
    this.resizes.observe(parts.stage);
  }

  measure() {
    this.camera.width = Math.max(this.parts.stage.clientWidth, 1);
    this.camera.height = Math.max(this.parts.stage.clientHeight, 1);
  }

  deckProps() {
    const layers = this.contents.flatMap((content) => content.layers(this));
    return { ...this.camera.deckProps(), layers };
  }

  /** Draw at the next frame. The root is `aria-busy` until then. */
  redraw() {
    this.root.setAttribute("aria-busy", true);
    this.deck.setProps(this.deckProps());
  }

  annotate() {
    const [behind, front] = [this.parts.behind, this.parts.front].map((canvas) => this.pen(canvas));
    const tops = holeTops(this);
    if (this.axes) drawAxes(behind, front, this);
    if (this.section.active) drawSection(behind, this);
    this.solids?.drawCuts(behind, front, this);
    drawCollars(behind, this, tops);
    drawLabels(front, this, tops);
    drawNorthArrow(front, this.camera);
    showBearings(this);
    this.root.setAttribute("aria-busy", false);
  }

  /** A cleared 2D context that draws in CSS pixels. */
  pen(canvas) {
    canvas.width = Math.round(this.camera.width * devicePixelRatio);
    canvas.height = Math.round(this.camera.height * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const font = `11px ${getComputedStyle(this.root).fontFamily}`;
    return Object.assign(pen, { font, textBaseline: "middle", lineJoin: "round" });
  }

  /** The nearest thing under a pixel, with the `content` that it belongs to. */
  pick(x, y) {
    const hits = this.contents.flatMap((content) => {
      const hit = content.pick(this, x, y);
      return hit ? [{ ...hit, content }] : [];
    });
    return hits.sort((a, b) => a.depth - b.depth)[0];
  }

  hover(pixel) {
    const hit = pixel && this.pick(...pixel);
    showTooltip(this.parts.tooltip, hit?.content.describe(hit, this.scene), ...(pixel ?? []));
  }

  /** Release the graphics context, for a host page that outlives the viewer. */
  close() {
    this.resizes.disconnect();
    this.deck.finalize();
  }
}
