// The key to a colouring: classes that can be switched off, or a colour bar.

function showLegend(holder, colouring, changed) {
  const scrolled = holder.firstChild?.scrollTop ?? 0;
  holder.replaceChildren(...(colouring.classes ? classList : colourBar)(colouring, changed));
  holder.firstChild.scrollTop = scrolled;
}

function classList(colouring, changed) {
  const { classes, hidden } = colouring;
  const shares = colouring.shares();
  const mark = () =>
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", !hidden.has(index)));

  const toggle = (index, alone) => {
    if (alone) {
      const isAlone = hidden.size === classes.length - 1 && !hidden.has(index);
      hidden.clear();
      if (!isAlone) classes.forEach((_, other) => other === index || hidden.add(other));
    } else if (!hidden.delete(index)) {
      hidden.add(index);
    }
    mark();
    changed();
  };
  const buttons = classes.map(({ name, colour }, index) => {
    const share = element("span", "figure", formatShare(shares[index]));
    const button = element("button", "", swatch(colour), element("span", "name", name), share);
    button.title = name;
    button.onclick = (event) => toggle(index, event.shiftKey);
    return button;
  });
  mark();
  const hint = `Shares are of ${colouring.measure}. Click to hide a class; Shift-click to show it alone.`;
  return [element("div", "classes", ...buttons), element("p", "", hint)];
}

function colourBar(colouring) {
  const { low, high, log, values } = colouring.variable;
  const holder = colouring.intervals ? "sample" : "block";
  if (values.every(Number.isNaN)) return [element("p", "", `No ${holder} has a value.`)];
  const bar = element("div", "ramp");
  bar.style.background = `linear-gradient(to right, ${colouring.ramp})`;
  const [least, middle, most] = [low, colouring.valueAt(0.5), high].map(formatRoughly);
  const labels = [`≤ ${least}`, middle, `≥ ${most}`].map((label) => element("span", "", label));
  return [
    bar,
    element("div", "ramp-labels", ...labels),
    element("p", "", `${log ? "Logarithmic" : "Linear"} scale. ${colouring.note}`),
  ];
}
