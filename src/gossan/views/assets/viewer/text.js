// Elements that hold users' text, and number formats.

/** An element whose string children are text, never markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function swatch(colour) {
  const node = element("span", "swatch");
  node.style.background = colour;
  return node;
}

function figureLine(name, figure, ...lead) {
  return element("div", "row", ...lead, element("span", "name", name), element("span", "figure", figure));
}

const numberFormat = (options) => new Intl.NumberFormat("en", options).format;
const twoDecimals = numberFormat({ maximumFractionDigits: 2 });
const formatLength = (value) => twoDecimals(value + 0);
const formatCoordinate = numberFormat({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
const formatValue = numberFormat({ maximumSignificantDigits: 5 });
const formatRoughly = numberFormat({ maximumSignificantDigits: 3 });
const formatMean = numberFormat({ maximumSignificantDigits: 4 });
const formatVolume = numberFormat({ maximumSignificantDigits: 6 });
const formatShare = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const counted = (count, noun) => `${formatLength(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The smallest of 1, 2, 5, 10, 20... that is no less than `least`. */
function roundStep(least) {
  const decade = 10 ** Math.floor(Math.log10(least));
  return decade * [1, 2, 5, 10].find((times) => times === 10 || decade * times >= least);
}
