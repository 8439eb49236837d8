// Adjusting a variogram against its points, and kriging with it.

import { call, editSaver, get, post, upload } from "./api.js";
import { button, fault, go, heading, link, make, muted, reload, select, table } from "./page.js";

const KINDS = ["spherical", "exponential", "gaussian"];
const HEADERS = ["Structure", "Partial sill", "Major range", "Semi-major", "Minor", "Azimuth", "Dip", "Rake", ""];

let plotly;

export async function variogramPage(main, id) {
  plotly ??= new Promise((onload) => document.head.append(make("script", { src: "/plotly.js", onload })));
  const [fitted, edits, measured] = await Promise.all(["files/variograms.json", "edits", "files/downhole.json"].map((part) => get(`/jobs/${id}/${part}`)));
  const [file, saveEdits] = [edits.variograms ?? fitted, editSaver(id)];
  await plotly;
  const [figure, editor, problem] = [make("div", { className: "figure" }), make("div", { className: "model" }), make("div")];
  const titles = file.variograms.map(({ variable, domain }, at) => [String(at), domain === "all" ? variable : `${variable} in ${domain}`]);
  const menu = select(titles, String(measured.findIndex(({ points }) => points)), { "aria-label": "Variogram", onchange: () => (Plotly.purge(figure), edit()) });
  let lastRequest = 0;

  const draw = async () => {
    const request = ++lastRequest;
    try {
      const [data, layout] = await post(`/jobs/${id}/variogram`, file.variograms[menu.value]);
      if (request !== lastRequest) return;
      const font = { family: "system-ui, sans-serif", size: 12 };
      Plotly.react(figure, data, { font, margin: { t: 40, b: 50 }, ...layout }, { displayModeBar: false, responsive: true });
      problem.replaceChildren();
    } catch (error) {
      if (request === lastRequest) problem.replaceChildren(measured[menu.value].points ? fault(error.message) : muted(error.message));
    }
    if ([...editor.querySelectorAll("input")].every(({ value }) => value)) await saveEdits({ variograms: file });
  };
  const number = (holder, key, label, step) => {
    const input = make("input", { type: "number", step: "any", value: +holder[key].toPrecision(4), "aria-label": label });
    input.oninput = () => {
      holder[key] = input.valueAsNumber;
      draw();
    };
    // Arrow keys move it by a useful amount, whatever its size.
    input.onkeydown = (event) => {
      const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!sign) return;
      event.preventDefault();
      input.value = +(holder[key] + sign * step).toPrecision(4);
      input.oninput();
    };
    return input;
  };
  const edit = () => {
    const model = file.variograms[menu.value];
    const sill = model.structures.reduce((sum, structure) => sum + structure.sill, model.nugget);
    const change = (act) => () => (act(), edit());
    const rows = model.structures.map((structure, at) => {
      const named = (column) => `${HEADERS[column]} ${at + 1}`;
      const kind = select(KINDS, structure.kind, { "aria-label": named(0), onchange: change(() => (structure.kind = kind.value)) });
      return [
        kind,
        number(structure, "sill", named(1), sill / 50),
        ...structure.ranges.map((range, axis) => number(structure.ranges, axis, named(2 + axis), range / 20)),
        ...structure.angles.map((_, axis) => number(structure.angles, axis, named(5 + axis), 5)),
        button("Remove", change(() => model.structures.splice(at, 1))),
      ];
    });
    const added = () => ({ kind: KINDS[0], ranges: [100, 100, 100], angles: [0, 0, 0], ...structuredClone(model.structures.at(-1)), sill: sill / 10 });
    const nugget = ["Nugget", number(model, "nugget", "Nugget", sill / 50), ...Array(7).fill("")];
    editor.replaceChildren(table(HEADERS, [nugget, ...rows]), button("Add a structure", change(() => model.structures.push(added()))));
    return draw();
  };
  const krige = async () => {
    const stored = await upload([new File([JSON.stringify(file)], "variograms.json")], `Variograms of ${file.variograms[0].variable}, adjusted ${new Date().toLocaleString("sv").replace(/:/g, ".")}`);
    go(`/run/krige?like=${id}&variogram=${stored.id}`);
  };
  main.replaceChildren(
    heading("Adjust the variogram", menu, button("Reset to the fit", () => call("PUT", `/jobs/${id}/edits`, {}).then(reload)), button("Krige with it", krige, "primary"), link(`#/jobs/${id}`, "Report and files", "button")),
    muted("The first panel sets the nugget. The others are the measured directions nearest to each axis, and the grey bars count their pairs. Type a number, or use the arrow keys."),
    figure, problem, editor,
  );
  await edit();
}
