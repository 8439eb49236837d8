// The key to a colouring: classes that can be switched off, or a colour bar.

function showLegend(container, colouring, onChange) {
  const scrolled = container.firstChild?.scrollTop ?? 0;
  const contents = colouring.classes ? classList(colouring, onChange) : colourBar(colouring);
  container.replaceChildren(...contents);
  container.firstChild.scrollTop = scrolled;
}

function classList(colouring, onChange) {
  const { classes, hidden } = colouring;
  const shares = colouring.shares?.();
  const showPressed = () =>
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", !hidden.has(index)));

  const toggle = (index, alone) => {
    if (alone) {
      const isAlone = hidden.size === classes.length - 1 && !hidden.has(index);
      hidden.clear();
      if (!isAlone) classes.forEach((_, other) => hidden.add(other));
      hidden.delete(index);
    } else if (hidden.has(index)) {
      hidden.delete(index);
    } else {
      hidden.add(index);
    }
    showPressed();
    onChange();
  };
  const buttons = classes.map(({ name, colour }, index) => {
    const share = element("span", "figure", shares ? formatShare(shares[index]) : "");
    const button = element("button", "", swatch(colour), element("span", "name", name), share);
    button.title = name;
    button.onclick = (event) => toggle(index, event.shiftKey);
    return button;
  });
  showPressed();
  const hint = `${colouring.sharesNote ?? ""} Click to hide a class; Shift-click to show it alone.`.trim();
  return [element("div", "classes", ...buttons), element("p", "", hint)];
}

function colourBar(colouring) {
  const { low, high, log, values } = colouring.variable;
  if (values.every(Number.isNaN)) return [element("p", "", `No ${colouring.rowNoun} has a value.`)];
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
