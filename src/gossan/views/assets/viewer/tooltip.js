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

function describeHole(drilling, { hole, downhole, point }, scene) {
  const { domains, leaves, logged, samples } = drilling;
  const length = (words) => `${words} ${scene.unit}`.trim();
  const line = (name, figure, ...lead) =>
    element("div", "row", ...lead, element("span", "name", name), element("span", "figure", figure));
  const heading = (title, { from, to }, row) =>
    element("h3", "", line(title, length(`${formatLength(from[row])}–${formatLength(to[row])}`)));

  const [east, north, up] = point.map((at, axis) => formatCoordinate(at + scene.framing.origin[axis]));
  const contents = [
    element("strong", "", drilling.traces.names[hole]),
    element("span", "figure", ` at ${length(formatCoordinate(downhole))}`),
    element("p", "", `E ${east} · N ${north} · Z ${up}`),
  ];

  const domain = rowAt(domains, hole, downhole);
  if (domain >= 0) {
    contents.push(heading(scene.classTitle, domains, domain));
    const rocks = rocksIn(leaves, domains.firstLeaf[domain], domains.firstLeaf[domain + 1]);
    for (const { rock, share } of rocks.slice(0, 3)) {
      const { name, colour } = leaves.classes[rock];
      contents.push(line(name, formatShare(share), swatch(colour)));
    }
  }

  const entry = logged ? rowAt(logged, hole, downhole) : -1;
  const rock = logged?.classes[logged.rock[entry]];
  if (rock) contents.push(heading("Logged rock", logged, entry), line(rock.name, "", swatch(rock.colour)));

  const sample = rowAt(samples, hole, downhole);
  const shown = drilling.colouring.variable;
  const assayed = drilling.variables
    .filter((variable) => sample >= 0 && !Number.isNaN(valueAt(variable, sample)))
    .sort((one, other) => (other === shown) - (one === shown));
  if (!assayed.length) return [...contents, element("p", "", "Not sampled")];

  const values = assayed
    .slice(0, MOST_VALUES)
    .map((variable) => line(variable.name, formatValue(valueAt(variable, sample))));
  contents.push(heading("Sample", samples, sample), element("div", "values", ...values));
  const unlisted = assayed.length - MOST_VALUES;
  return unlisted > 0 ? [...contents, element("p", "", `and ${unlisted} more`)] : contents;
}
