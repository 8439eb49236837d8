// The panel and the view buttons.

function bindControls(viewer) {
  const { parts, scene, drilling, camera } = viewer;
  const on = (name, type, handle) =>
    parts[name].addEventListener(type, () => {
      handle(parts[name]);
      viewer.hover(null);
      viewer.redraw();
    });
  // A half-typed or out-of-range number leaves the scene as it is.
  const onNumber = (name, handle) =>
    on(name, "input", (input) => {
      if (input.value && input.validity.valid) handle(input.valueAsNumber);
    });

  parts.title.textContent = scene.title;
  const facts = [
    scene.subtitle,
    viewer.hasHoles && counted(drilling.traces.names.length, "hole"),
    viewer.solids && counted(viewer.solids.meshes.length, "solid"),
    viewer.points && counted(viewer.points.count, "point"),
    scene.crs,
  ];
  parts.subtitle.textContent = facts.filter(Boolean).join(" · ");

  bindLayerSwitches(viewer, on);
  bindColours(viewer, on, onNumber);
  bindSection(viewer, on, onNumber);
  bindViews(viewer, on);
  if (viewer.blocks) bindBlocks(viewer, on, onNumber);
  if (viewer.solids) bindSolids(viewer, onNumber);
  if (viewer.points) bindPoints(viewer, on);

  parts.exaggeration.value = camera.exaggeration;
  parts.labels.checked = viewer.labels;
  onNumber("exaggeration", (times) => (camera.exaggeration = times));
  onNumber("width", (power) => (drilling.width = 2 ** power));
  on("labels", "change", ({ checked }) => (viewer.labels = checked));
  on("axes", "change", ({ checked }) => (viewer.axes = checked));
}

/** Show only the controls of the layers that the scene has, and let each layer be hidden. */
function bindLayerSwitches(viewer, on) {
  const { root, parts, blocks, solids, points } = viewer;
  const layers = { blocks, solids, points, holes: viewer.hasHoles && viewer.drilling };
  for (const [name, layer] of Object.entries(layers)) {
    for (const part of root.querySelectorAll(`[data-for="${name}"]`)) part.hidden = !layer;
    on(`show-${name}`, "change", ({ checked }) => (layer.visible = checked));
  }
  if (viewer.contents.length > 1) parts["colouring-title"].textContent = "Colour holes by";
}

function bindSolids(viewer, onNumber) {
  const { parts, solids } = viewer;
  parts["solid-title"].textContent = solids.title;
  parts.opacity.value = solids.opacity;
  showLegend(parts["solid-legend"], solids.legend, () => viewer.redraw());
  onNumber("opacity", (opacity) => (solids.opacity = opacity));
}

function bindPoints(viewer, on) {
  const { parts, points } = viewer;
  const colourBy = (index) => {
    points.colouring = points.colourings[index];
    points.changed();
    showLegend(parts["point-legend"], points.colouring, () => {
      points.changed();
      viewer.redraw();
    });
  };
  parts["point-colouring"].append(...points.colourings.map(({ title }) => new Option(title)));
  on("point-colouring", "change", ({ selectedIndex }) => colourBy(selectedIndex));
  colourBy(0);
}

function bindColours(viewer, on, onNumber) {
  const { parts, scene, drilling } = viewer;
  const legend = () =>
    showLegend(parts.legend, drilling.colouring, () => {
      drilling.colourBy(drilling.colouring);
      viewer.redraw();
    });

  parts["scale-group"].hidden = drilling.colouring !== drilling.byClass || !scene.scales.length;
  parts.colouring.append(...drilling.colourings.map(({ title }) => new Option(title)));
  on("colouring", "change", ({ selectedIndex }) => {
    drilling.colourBy(drilling.colourings[selectedIndex]);
    parts["scale-group"].hidden = drilling.colouring !== drilling.byClass || !scene.scales.length;
    legend();
  });

  // Most boundaries are weak, so the slider is a square root that spreads out the fine scales.
  let lastLabelled = -1;
  const marks = scene.scales.map((scale) => {
    const place = Math.sqrt(Math.min(scale, 1));
    const hasRoom = place - lastLabelled > 0.085;
    if (hasRoom) lastLabelled = place;
    const mark = element("button", "", hasRoom ? formatRoughly(scale) : "");
    mark.title = `Exported scale ${scale}`;
    mark.style.left = `${100 * place}%`;
    mark.onclick = () => setScale(scale);
    return mark;
  });
  parts["scale-ticks"].append(...marks);

  const showScale = (source) => {
    const { scale, domains } = drilling;
    if (source !== "slider") parts.scale.value = Math.sqrt(scale);
    if (source !== "number") parts["scale-value"].value = scale;
    marks.forEach((mark, at) => mark.setAttribute("aria-pressed", scene.scales[at] === scale));
    const count = counted(domains.hole.length, "domain");
    parts["domain-count"].textContent = `${count}. Ticks mark exports.`;
    legend();
  };
  const setScale = (scale, source) => {
    drilling.setScale(scale);
    showScale(source);
    viewer.redraw();
  };
  onNumber("scale", (place) => setScale(Number((place ** 2).toPrecision(3)), "slider"));
  onNumber("scale-value", (scale) => setScale(scale, "number"));
  showScale();
}

function bindSection(viewer, on, onNumber) {
  const { parts, scene, section } = viewer;
  const moveTo = (position) => {
    const [min, max] = section.range();
    section.position = clamp(position, min, max);
    Object.assign(parts.position, { min, max, value: section.position });
    const real = (value, axis) => formatCoordinate(value + scene.framing.origin[axis]);
    const [east, north] = section.centre().map(real);
    parts["section-place"].textContent = `Through E ${east} · N ${north}`;
  };

  parts.unit.textContent = scene.unit && `(${scene.unit})`;
  parts.azimuth.value = section.azimuth;
  parts.thickness.value = section.thickness;
  on("section", "change", ({ checked }) => {
    section.active = checked;
    parts["section-group"].hidden = !checked;
    moveTo(dot(sectionAnchor(viewer), section.normal));
  });
  onNumber("azimuth", (azimuth) => {
    section.turnTo(azimuth);
    moveTo(section.position);
  });
  onNumber("thickness", (thickness) => {
    if (thickness > 0) section.thickness = thickness;
  });
  onNumber("position", moveTo);
  on("section-back", "click", () => moveTo(section.position - section.thickness));
  on("section-ahead", "click", () => moveTo(section.position + section.thickness));
  on("face", "click", () => faceSection(viewer, section.facing, 0));
}

/** The collar, or else the point, nearest the middle of the view, so that a new section holds it. */
function sectionAnchor({ camera, drilling: { traces }, points }) {
  const collars = traces.names.map((_, hole) => traces.collar(hole));
  const candidates = collars.length ? collars : (points?.positions() ?? [camera.target]);
  const distance = ([x, y]) => Math.hypot(x - camera.target[0], y - camera.target[1]);
  return candidates.reduce((best, point) => (distance(point) < distance(best) ? point : best));
}

/** Look in a direction, and fill the view with what the section or slice holds. */
function faceSection({ camera, section, contents }, azimuth, plunge) {
  camera.look(azimuth, plunge);
  const points = contents.flatMap((content) => content.pointsWithin(section));
  camera.fit(points.length > 1 ? points : section.outline());
}

function bindViews(viewer, on) {
  const { parts, scene, camera, section } = viewer;
  const { azimuth, plunge } = scene.framing;
  const views = { plan: [0, 90], north: [0, 0], east: [90, 0], home: [azimuth, plunge] };
  for (const [name, direction] of Object.entries(views)) {
    on(name, "click", () => {
      camera.look(...direction);
      camera.fit();
    });
  }

  const { traces } = viewer.drilling;
  for (const name of traces.names) parts.find.append(new Option(name));
  on("find", "change", ({ selectedIndex }) => {
    viewer.foundHole = selectedIndex - 1;
    if (viewer.foundHole < 0) return;
    const points = traces.points(viewer.foundHole);
    const zoom = camera.zoom;
    camera.fit(points);
    // A hole seen end-on has no size to fit.
    if (camera.zoom >= 100) camera.magnify(zoom / camera.zoom);
    if (!section.holds(points[0])) {
      parts.position.value = dot(points[0], section.normal);
      parts.position.dispatchEvent(new Event("input"));
    }
  });
}
