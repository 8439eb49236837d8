// The panel and the view buttons.

function bindControls(viewer) {
  const { parts, scene, drilling, camera } = viewer;
  const on = (name, type, act) =>
    parts[name].addEventListener(type, () => {
      act(parts[name]);
      viewer.hover(null);
      viewer.redraw();
    });
  // A half-typed or out-of-range number leaves the scene as it is.
  const onNumber = (name, act) =>
    on(name, "input", (input) => input.value && input.validity.valid && act(input.valueAsNumber));

  parts.title.textContent = scene.title;
  const facts = [scene.subtitle, counted(drilling.traces.names.length, "hole"), scene.crs];
  parts.subtitle.textContent = facts.filter(Boolean).join(" · ");

  bindColours(viewer, on, onNumber);
  bindSection(viewer, on, onNumber);
  bindViews(viewer, on);
  if (viewer.blocks) bindBlocks(viewer, on, onNumber);

  parts.exaggeration.value = camera.exaggeration;
  parts.labels.checked = viewer.labels;
  onNumber("exaggeration", (times) => (camera.exaggeration = times));
  onNumber("width", (power) => (drilling.width = 2 ** power));
  on("labels", "change", ({ checked }) => (viewer.labels = checked));
  on("axes", "change", ({ checked }) => (viewer.axes = checked));
}

function bindColours(viewer, on, onNumber) {
  const { parts, scene, drilling } = viewer;
  const legend = () =>
    showLegend(parts.legend, drilling.colouring, () => {
      drilling.colourBy(drilling.colouring);
      viewer.redraw();
    });

  parts["scale-group"].hidden = drilling.colouring !== drilling.byClass;
  parts.colouring.append(...drilling.colourings.map(({ title }) => new Option(title)));
  on("colouring", "change", ({ selectedIndex }) => {
    drilling.colourBy(drilling.colourings[selectedIndex]);
    parts["scale-group"].hidden = drilling.colouring !== drilling.byClass;
    legend();
  });

  // Most boundaries are weak, so the slider is a square root that spreads out the fine scales.
  let labelled = -1;
  const marks = scene.scales.map((scale) => {
    const place = Math.sqrt(Math.min(scale, 1));
    const hasRoom = place - labelled > 0.085;
    if (hasRoom) labelled = place;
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
  const { parts, scene, camera, section } = viewer;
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
    // Through the collar nearest the middle of the view, so that the slab is never empty.
    const { traces } = viewer.drilling;
    const away = ([x, y]) => Math.hypot(x - camera.target[0], y - camera.target[1]);
    const collars = traces.names.map((_, hole) => traces.collar(hole));
    const nearest = collars.reduce((best, collar) => (away(collar) < away(best) ? collar : best));
    moveTo(dot(nearest, section.normal));
  });
  onNumber("azimuth", (azimuth) => {
    section.turnTo(azimuth);
    moveTo(section.position);
  });
  onNumber("thickness", (thickness) => (section.thickness = thickness || section.thickness));
  onNumber("position", moveTo);
  on("section-back", "click", () => moveTo(section.position - section.thickness));
  on("section-ahead", "click", () => moveTo(section.position + section.thickness));
  on("face", "click", () => faceSection(viewer, section.facing, 0));
}

/** Look in a direction, and fill the view with what the section or slice holds. */
function faceSection({ camera, section, drilling, blocks }, azimuth, plunge) {
  camera.look(azimuth, plunge);
  const holes = drilling.within(section).map(({ point }) => point);
  const cut = holes.concat(blocks?.within(section) ?? []);
  camera.fit(cut.length ? cut : section.outline());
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
