// Details of whatever is under the pointer.

const MOST_VALUES = 24;

function showTooltip(tooltip, contents, x, y) {
  tooltip.hidden = !contents;
  if (!contents) return;
  tooltip.replaceChildren(...contents);
  const { clientWidth, clientHeight } = tooltip.parentElement;
  const fits = x + 16 + tooltip.offsetWidth < clientWidth;
  tooltip.style.left = `${Math.max(fits ? x + 16 : x - 16 - tooltip.offsetWidth, 0)}px`;
  tooltip.style.top = `${Math.max(Math.min(y + 16, clientHeight - tooltip.offsetHeight - 8), 0)}px`;
}

function describePosition(point, scene) {
  const [east, north, up] = point.map((at, axis) => formatCoordinate(at + scene.framing.origin[axis]));
  return element("p", "", `E ${east} · N ${north} · Z ${up}`);
}

/** A line for each column. `blank` stands in for a missing number. */
function describeRow(columns, row, blank) {
  return columns.map(({ name, values, classes }) => {
    const value = values[row];
    if (classes) return figureLine(name, classes[value]?.name ?? "none");
    return figureLine(name, Number.isNaN(value) ? blank : formatValue(value));
  });
}

function describeBlock({ boxes, averaged, columns }, { row }, scene) {
  const sides = boxes.size.map((side, axis) => side * boxes.extent(row, axis));
  const [exact, reduced] = [boxes.shareOfBlock(row) < 1 ? "Sub-block" : "Block", boxes.isSplit ? "Simplified" : "Averaged"];
  return [
    element("strong", "", averaged ? `${reduced} block` : exact),
    element("span", "figure", ` ${formatSize(sides, scene.unit)}`),
    describePosition(boxes.within(row, 0.5), scene),
    ...describeRow(columns, row, "no estimate"),
  ];
}

/** What stands before a result that is only a limit. */
function censorSign({ censored }, sample) {
  return { [-1]: "<", 1: ">" }[censored?.[sample]] ?? "";
}

function describeHole(drilling, { hole, downhole, point }, scene) {
  const { domains, leaves, logged, samples } = drilling;
  const withUnit = (words) => `${words} ${scene.unit}`.trim();
  const heading = (title, { from, to }, row) =>
    element("h3", "", figureLine(title, withUnit(`${formatLength(from[row])}–${formatLength(to[row])}`)));

  const contents = [
    element("strong", "", drilling.traces.names[hole]),
    element("span", "figure", ` at ${withUnit(formatCoordinate(downhole))}`),
    describePosition(point, scene),
  ];

  const domain = rowAt(domains, hole, downhole);
  if (domain >= 0) {
    contents.push(heading(scene.classTitle, domains, domain));
    const rocks = rocksIn(leaves, domains.firstLeaf[domain], domains.firstLeaf[domain + 1]);
    for (const { rock, share } of rocks.slice(0, 3)) {
      const { name, colour } = leaves.classes[rock];
      contents.push(figureLine(name, formatShare(share), swatch(colour)));
    }
  }

  const entry = logged ? rowAt(logged, hole, downhole) : -1;
  const rock = logged?.classes[logged.rock[entry]];
  if (rock) contents.push(heading("Logged rock", logged, entry), figureLine(rock.name, "", swatch(rock.colour)));

  const sample = rowAt(samples, hole, downhole);
  const shown = drilling.colouring.variable;
  const assayed = drilling.variables
    .filter((variable) => sample >= 0 && !Number.isNaN(valueAt(variable, sample)))
    // The variable that colours the holes comes first.
    .sort((a, b) => Number(b === shown) - Number(a === shown));
  if (!assayed.length) return [...contents, element("p", "", "Not sampled")];

  const values = assayed
    .slice(0, MOST_VALUES)
    .map((variable) => figureLine(variable.name, censorSign(variable, sample) + formatValue(valueAt(variable, sample))));
  contents.push(heading("Sample", samples, sample), element("div", "values", ...values));
  const unlisted = assayed.length - MOST_VALUES;
  return unlisted > 0 ? [...contents, element("p", "", `and ${unlisted} more`)] : contents;
}
