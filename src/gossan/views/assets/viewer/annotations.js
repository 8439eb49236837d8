// Collars, hole labels, the section's outline, the north arrow and the scale bar.

/** Each hole in sight, with the pixel of its collar or of where it enters the section. */
function holeTops({ camera, section, drilling }) {
  const { traces } = drilling;
  if (!drilling.visible) return [];
  const tops = new Map();
  if (section.active) {
    for (const { hole, point } of drilling.within(section)) {
      if (!tops.has(hole)) tops.set(hole, point);
    }
  } else {
    traces.names.forEach((_, hole) => tops.set(hole, traces.collar(hole)));
  }
  return [...tops]
    .map(([hole, point]) => [hole, ...camera.project(point)])
    .filter(([, x, y]) => x > 0 && y > 0 && x < camera.width && y < camera.height);
}

function drawCollars(pen, { section, drilling }, tops) {
  pen.fillStyle = MUTED;
  for (const [hole, x, y] of tops) {
    if (section.holds(drilling.traces.collar(hole))) pen.fillRect(x - 1.5, y - 1.5, 3, 3);
  }
}

/** A label that would crowd another is left out; zooming in makes room for it. */
function drawLabels(pen, view, tops) {
  const { drilling, labels, foundHole } = view;
  const rise = 8 + drilling.pixelRadius(view);
  const gap = tops.length > 60 ? 12 : 2;
  const placed = [];
  const candidates = tops.filter(([hole]) => hole === foundHole);
  if (labels) candidates.push(...tops);
  for (const [hole, x, y] of candidates) {
    const name = drilling.traces.names[hole];
    const halfWidth = pen.measureText(name).width / 2 + gap;
    const overlaps = (other) =>
      Math.abs(other.x - x) < other.halfWidth + halfWidth && Math.abs(other.y - y) < 12 + gap;
    if (placed.some(overlaps)) continue;
    placed.push({ x, y, halfWidth });
    stroke(pen, MUTED, [x, y], [x, y - rise + 5]);
    write(pen, name, x, y - rise, "center", hole === foundHole ? ACCENT : INK);
  }
}

function drawSection(pen, { camera, section }) {
  if (section.isFacedBy(camera)) return;
  for (const side of [-0.5, 0.5]) {
    const corners = section.outline(side * section.thickness).map((point) => camera.project(point));
    stroke(pen, `${ACCENT}80`, ...corners, corners[0]);
    pen.fillStyle = `${ACCENT}08`;
    pen.fill();
  }
}

/** A compass as on a map: its top is the direction of view, so it reads even when level. */
function drawNorthArrow(pen, camera) {
  const [x, y] = [camera.width - 48, 86];
  pen.beginPath();
  pen.arc(x, y, 34, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: "#fff", strokeStyle: GRID, lineWidth: 1 }).fill();
  pen.stroke();

  const sine = Math.sin(camera.azimuth * RADIANS);
  const cosine = Math.cos(camera.azimuth * RADIANS);
  const fromBelow = camera.plunge < 0 ? -1 : 1;
  const at = (east, north) => [
    x + east * cosine - north * sine,
    y - fromBelow * (east * sine + north * cosine),
  ];
  stroke(pen, ACCENT, at(0, 16), at(8, -18), at(0, -11), at(-8, -18), at(0, 16));
  Object.assign(pen, { fillStyle: ACCENT }).fill();
  write(pen, "N", ...at(0, 25), "center", INK);
}

function showBearings({ camera, scene, parts }) {
  const length = roundStep(64 / camera.zoom);
  parts["scale-bar"].style.width = `${length * camera.zoom}px`;
  parts["scale-bar"].textContent = `${formatLength(length)} ${scene.unit}`.trim();

  const azimuth = String(Math.round(camera.azimuth) % 360).padStart(3, "0");
  const plunge = Math.round(camera.plunge);
  const tilt = plunge ? `, ${Math.abs(plunge)}° ${plunge > 0 ? "down" : "up"}` : "";
  const facts = [plunge === 90 ? "Plan" : `Looking ${azimuth}°${tilt}`];
  if (camera.exaggeration !== 1) {
    facts.push(`Vertical exaggeration ×${camera.exaggeration}; the bar is horizontal`);
  }
  parts.bearing.textContent = facts.join(" · ");
}
