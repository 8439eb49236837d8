// The panel's controls for a block model.

const GRID_AXIS_NAMES = ["Grid x", "Grid y"];

const formatSize = (size, unit) => `${size.map(formatLength).join(" × ")} ${unit}`.trim();

function bindBlocks(viewer, on, onNumber) {
  const { parts, scene, blocks } = viewer;
  const { count, size } = blocks.model;
  const { isSplit } = blocks.boxes;
  const blockFacts = isSplit ? `${formatLength(count)} blocks and sub-blocks, in parents` : counted(count, "block");
  const rotation = blocks.rotation ? `, rotated ${formatLength(blocks.rotation)}°` : "";
  parts["block-facts"].textContent = `${blockFacts} of ${formatSize(size, scene.unit)}${rotation}`;
  parts.averaged.hidden = !blocks.averaged;
  const reduction = isSplit
    ? "Drawn with fewer, larger boxes. No grade is averaged with another domain's."
    : `Averaged to ${formatSize(blocks.size, scene.unit)} for display, which smooths the grades.`;
  parts.averaged.textContent = `${reduction} The totals are those of the original blocks.`;

  bindBlockColours(viewer, on);
  bindCutoff(viewer, on, onNumber);
  bindSlice(viewer, on, onNumber);
}

function bindBlockColours(viewer, on) {
  const { parts, blocks, drilling } = viewer;
  /** The index of the holes' colouring that shows the same variable or classes, or -1. */
  const matchingHoleColouring = ({ variable, classes, title }) => {
    if (variable) return drilling.colourings.findIndex((holes) => holes.variable?.name === title);
    const names = new Set(classes.map(({ name }) => name));
    return drilling.colourings.findIndex((holes) => holes.classes?.some(({ name }) => names.has(name)));
  };
  for (const colouring of blocks.colourings) {
    const match = drilling.colourings[matchingHoleColouring(colouring)];
    if (!match?.variable) continue;
    const { low, high, log } = colouring.variable;
    Object.assign(match.variable, { low, high, log });
    match.note = "The same scale as the blocks' column of this name.";
  }

  const colourBy = (index) => {
    blocks.colouring = blocks.colourings[index];
    blocks.changed();
    showLegend(parts["block-legend"], blocks.colouring, () => {
      blocks.changed();
      viewer.redraw();
    });
    const match = matchingHoleColouring(blocks.colouring);
    if (match < 0) return;
    parts.colouring.selectedIndex = match;
    parts.colouring.dispatchEvent(new Event("change"));
  };
  parts["block-colouring"].append(...blocks.colourings.map(({ title }) => new Option(title)));
  on("block-colouring", "change", ({ selectedIndex }) => colourBy(selectedIndex));
  colourBy(0);
}

function bindCutoff(viewer, on, onNumber) {
  const { parts, scene, blocks } = viewer;
  // The slider runs along the colour bar, and its left end is no cut-off.
  const scale = () => blocks.colourings[blocks.columns.indexOf(blocks.cutoffColumn)];
  const show = (source) => {
    blocks.changed();
    parts["cutoff-group"].hidden = !blocks.cutoffColumn;
    if (!blocks.cutoffColumn) return;
    const { name, cutoff } = blocks.cutoffColumn;
    if (source !== "slider") parts.cutoff.value = cutoff === null ? 0 : scale().placeOf(cutoff);
    if (source !== "number") parts["cutoff-value"].value = cutoff ?? "";
    const { count, volume, mean } = blocks.totals();
    const rule = cutoff === null ? "estimated" : `at ${blocks.cutoff} or above`;
    parts.totals.replaceChildren(
      figureLine(`Blocks ${rule}`, formatLength(count)),
      figureLine("Volume", `${formatVolume(volume)} ${scene.unit && `${scene.unit}³`}`.trim()),
      figureLine(`Mean ${name}`, count ? formatMean(mean) : "–"),
    );
  };

  parts["cutoff-column"].append(...blocks.grades.map(({ name }) => new Option(name)), new Option("None"));
  parts["cutoff-column"].selectedIndex = blocks.cutoffColumn ? blocks.grades.indexOf(blocks.cutoffColumn) : blocks.grades.length;
  on("cutoff-column", "change", ({ selectedIndex }) => {
    blocks.cutoffColumn = blocks.grades[selectedIndex];
    show();
  });
  onNumber("cutoff", (place) => {
    blocks.cutoffColumn.cutoff = place ? Number(scale().valueAt(place).toPrecision(3)) : null;
    show("slider");
  });
  on("cutoff-value", "input", ({ value, valueAsNumber, validity }) => {
    if (!validity.valid) return;
    blocks.cutoffColumn.cutoff = value ? valueAsNumber : null;
    show("number");
  });
  show();
}

function bindSlice(viewer, on, onNumber) {
  const { parts, scene, camera, blocks, upright } = viewer;
  const show = () => {
    const slice = viewer.section;
    parts["slice-group"].hidden = slice === upright;
    if (slice === upright) return;
    const { axis, layers, index, position } = slice;
    Object.assign(parts["slice-layer"], { max: layers.length - 1, value: index });
    const isTurned = blocks.rotation && axis < 2;
    const middle = isTurned ? (layers[index] + 0.5) * blocks.size[axis] : position + scene.framing.origin[axis];
    const sides = blocks.boxes.isSplit ? [0] : [-0.5, 0.5];
    const place = sides.map((side) => formatLength(middle + side * blocks.size[axis])).join(" to ");
    parts["slice-place"].textContent = `${isTurned ? GRID_AXIS_NAMES[axis] : AXIS_NAMES[axis]} ${place} ${scene.unit}`.trim();
  };
  const moveTo = (index) => {
    viewer.section.moveTo(index);
    show();
  };

  if (blocks.rotation) GRID_AXIS_NAMES.forEach((name, axis) => (parts.slice.options[axis + 1].text = name));
  parts["corridor-unit"].textContent = scene.unit && `(${scene.unit})`;
  on("slice", "change", ({ selectedIndex }) => {
    parts.section.checked = upright.active = false;
    parts["section-group"].hidden = true;
    viewer.section = selectedIndex ? new Slice(upright.box, blocks, selectedIndex - 1) : upright;
    show();
    if (!selectedIndex) return;
    parts.corridor.value = viewer.section.thickness / 2;
    faceSection(viewer, ...viewer.section.view);
  });
  on("section", "change", () => {
    viewer.section = upright;
    parts.slice.selectedIndex = 0;
    show();
  });
  on("find", "change", () => {
    if (viewer.section === upright || viewer.foundHole < 0) return;
    viewer.section.moveNear(camera.target);
    show();
  });
  onNumber("slice-layer", moveTo);
  on("slice-back", "click", () => moveTo(viewer.section.index - 1));
  on("slice-ahead", "click", () => moveTo(viewer.section.index + 1));
  on("slice-face", "click", () => faceSection(viewer, ...viewer.section.view));
  onNumber("corridor", (reach) => {
    if (reach > 0) viewer.section.thickness = 2 * reach;
  });
}
