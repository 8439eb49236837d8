// A mosaic at any scale: the 3D scene and a strip log, which follow one slider and one legend.

import { call, editSaver, get } from "./api.js";
import { fileAddress } from "./jobs.js";
import { button, heading, link, make, muted, save } from "./page.js";

export async function explorerPage(main, id) {
  const [mosaic, files, edits, stripData] = await Promise.all([
    get(`/jobs/${id}/mosaic`), get(`/jobs/${id}/files`), get(`/jobs/${id}/edits`), call("GET", `/jobs/${id}/strips`).then((response) => response.text()),
  ]);
  const fitted = Object.fromEntries(Object.entries(mosaic.leaves).map(([name, column]) => [name, unpack(column)]));
  const [classes, saveEdits] = [edits.classes ?? structuredClone(mosaic.classes), editSaver(id)];
  let scale = mosaic.scale;

  // Most boundaries are weak, so the slider is a square root that spreads out the fine scales.
  const slider = make("input", { type: "range", min: 0, max: 1, step: 0.005, value: Math.sqrt(scale), "aria-label": "Scale" });
  const count = muted("");
  const rows = classes.map((rockClass, at) => {
    const colour = make("input", { type: "color", value: rockClass.colour, "aria-label": `Colour of class ${at + 1}` });
    const name = make("input", { value: rockClass.name, maxLength: 200, list: "class-names", "aria-label": `Name of class ${at + 1}` });
    colour.oninput = () => edit(classes.filter((other) => other.name === rockClass.name), { colour: colour.value });
    name.onchange = () => edit([rockClass], { name: name.value.trim() || mosaic.classes[at].name });
    return make("div", { className: "class-row", title: mosaic.classes[at].name }, colour, name);
  });
  const names = make("datalist", { id: "class-names" });
  const download = async () => {
    const renamed = Object.fromEntries(mosaic.classes.map(({ name }, at) => [name, classes[at].name]));
    const colours = Object.fromEntries(classes.map(({ name, colour }) => [name, colour]));
    save(await (await call("POST", `/jobs/${id}/logs`, { scale, classes: renamed, colours })).blob(), `pseudolog_${scale}.csv`);
  };
  const panel = make("aside", {}, make("h2", {}, "Scale"), slider, count, make("h2", {}, "Classes"), rows, names,
    make("small", {}, "Give two classes one name to merge them.", files.includes("scene.html") && " Click a hole in 3D to open its log."));
  const frame = files.includes("scene.html") && make("iframe", { title: "3D scene", src: fileAddress(id, "scene.html") });
  const strips = stripLogElement(stripData);
  main.className = "full";
  main.replaceChildren(
    heading("Explore the mosaic", button("Download these logs", download, "primary"), link(`#/jobs/${id}`, "Report and files", "button")),
    make("div", { className: frame ? "explorer" : "explorer flat" }, panel, frame, strips),
  );
  if (!main.isConnected) return;
  const log = new LiveLog(strips, mosaic.holes);
  let scene = null;
  panel.append(...[...strips.querySelectorAll(".legends > div")].slice(1));

  function edit(edited, changes) {
    for (const rockClass of edited) Object.assign(rockClass, changes);
    draw();
    return saveEdits({ classes });
  }

  function draw() {
    // A merged class takes the place and colour of the first with its name.
    const merged = classes.map(({ name }) => classes.findIndex((other) => other.name === name));
    classes.forEach((rockClass, at) => (rockClass.colour = rows[at].firstChild.value = classes[merged[at]].colour));
    names.replaceChildren(...new Set(classes.map(({ name }) => name)).values().map((name) => new Option(name)));
    const domains = domainsAt({ ...fitted, rock: fitted.rock.map((rock) => merged[rock]) }, scale);
    count.textContent = `${scale}: ${domains.hole.length.toLocaleString()} domains`;
    log.show(domains, classes, scale);
    scene?.show(merged, classes, scale);
  }

  slider.oninput = () => {
    scale = Number((slider.valueAsNumber ** 2).toPrecision(3));
    draw();
  };
  if (frame) {
    frame.onload = () => {
      scene = frame.contentWindow.viewer && new LiveScene(frame.contentWindow.viewer, (hole) => log.open(hole));
      draw();
    };
  }
  draw();
}

/** The elements that StripLog looks for, around its data as JSON. */
function stripLogElement(json) {
  return make("div", { className: "strips" },
    make("div", { className: "controls" },
      make("label", {}, "Hole ", make("select", { className: "hole" })),
      make("button", { className: "previous", "aria-label": "Previous hole" }, "←"),
      make("button", { className: "next", "aria-label": "Next hole" }, "→"),
      make("label", {}, "Curves ", make("select", { className: "curves" })),
      make("span", { className: "hint" }, "Drag down the log to zoom; double-click to see it all.")),
    make("canvas", { role: "img", "aria-label": "Strip log" }),
    make("div", { className: "tip", hidden: true }),
    make("div", { className: "legends" }),
    make("script", { type: "application/json" }, json));
}

/** The strip log, with one track for the present scale in place of the exported ones. */
class LiveLog {
  constructor(root, holes) {
    this.strip = new StripLog(root);
    this.holes = holes;
    const exported = this.strip.rocks.filter((track) => track.title.startsWith("Scale "));
    this.track = Object.assign(exported[0], { shares: [], weight: 2 });
    this.strip.rocks = this.strip.rocks.filter((track) => !exported.includes(track) || track === this.track);
    this.strip.rocks = this.strip.rocks.filter((track) => track.title !== "By sample");
    Object.assign(this.strip.rocks[0], { title: "Mosaic", weight: 2.4, ticks: [[0, "0"], [0.5, "0.25"], [1, "1"]] });
    for (const track of this.strip.rocks) track.weight = Math.max(track.weight, 1.6);
  }

  show(domains, classes, scale) {
    const listed = [...this.strip.holes.options].map(({ textContent }) => textContent);
    const sizes = new Map(this.holes.map((name) => [name, 0]));
    for (const hole of domains.hole) sizes.set(this.holes[hole], sizes.get(this.holes[hole]) + 1);
    const starts = [0];
    for (const name of listed) starts.push(starts.at(-1) + (sizes.get(name) ?? 0));
    Object.assign(this.track.rows, { starts, top: domains.from, bottom: domains.to });
    Object.assign(this.track, { rocks: [domains.rock], title: `Scale ${scale}` });
    Object.assign(this.track.legend, { names: classes.map(({ name }) => name), colours: classes.map(({ colour }) => colour) });
    this.strip.paint();
  }

  open(hole) {
    const at = [...this.strip.holes.options].findIndex(({ textContent }) => textContent === hole);
    if (at < 0) return;
    this.strip.holes.selectedIndex = at;
    this.strip.showWholeHole();
  }
}

/** The result's 3D viewer, without its panel. */
class LiveScene {
  constructor(viewer, onHoleClicked) {
    this.viewer = viewer;
    this.fitted = viewer.drilling.leaves.rock.slice();
    viewer.root.querySelector("aside").style.display = "none";
    viewer.measure();
    viewer.camera.fit();
    const { front } = viewer.parts;
    let pressed;
    front.addEventListener("pointerdown", ({ offsetX, offsetY }) => (pressed = [offsetX, offsetY]));
    front.addEventListener("pointerup", ({ offsetX, offsetY }) => {
      const hit = Math.hypot(offsetX - pressed[0], offsetY - pressed[1]) < 4 && viewer.pick(offsetX, offsetY);
      if (!hit) return;
      viewer.foundHole = hit.hole;
      viewer.redraw();
      onHoleClicked(viewer.drilling.traces.names[hit.hole]);
    });
  }

  show(merged, classes, scale) {
    const { drilling } = this.viewer;
    const { byClass, leaves } = drilling;
    leaves.rock = this.fitted.map((rock) => merged[rock] ?? -1);
    leaves.classes = classes;
    drilling.byClass = drilling.colouring = new byClass.constructor(byClass.title, classes, null, this.viewer.scene.noData);
    drilling.setScale(scale);
    this.viewer.redraw();
  }
}
