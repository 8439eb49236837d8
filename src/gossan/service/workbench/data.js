// The first screen, the datasets, and how one of them is read.

import { call, get, post, checkDataset, upload } from "./api.js";
import { jobsTable } from "./jobs.js";
import { badge, button, card, fault, go, heading, link, make, dateAndTime, muted, select, table, titled, withFieldNames } from "./page.js";

const KINDS = [["holes", "Drill holes"], ["wells", "Well logs"], ["samples", "Surface samples"]];

const STARTS = [
  ["pseudolog", "Log drill holes from assays", "Classified logs at every scale, in 3D beside your own logging."],
  ["variogram", "Estimate grades", "Fit a variogram, adjust it, and krige a checked block model."],
  ["train-lithology", "Interpret well logs", "Lithology and oxidation zones, scored on wells that the model never saw."],
  ["prospect", "Rank ground", "A prospectivity map and targets from stream sediments, for GIS."],
];

export function dropZone() {
  const title = make("b", {}, "Drop your exports here, or choose files");
  const send = async (files) => {
    const before = title.textContent;
    title.textContent = "Uploading…";
    try {
      if (files.length) go(`/data/${(await upload(files)).id}`);
    } finally {
      title.textContent = before;
    }
  };
  const input = make("input", { type: "file", multiple: true, onchange: () => send(input.files) });
  const hint = "Collar, survey and assay tables together; LAS logs; sediments with their faults; or a zip.";
  const zone = make("label", { className: "drop" }, title, make("small", {}, hint), input);
  zone.ondragenter = zone.ondragleave = ({ type }) => zone.classList.toggle("over", type === "dragenter");
  zone.ondrop = (event) => send([...event.dataTransfer.files]);
  return zone;
}

export async function homePage(main) {
  const jobs = await get("/jobs?limit=5");
  const status = make("p", { className: "muted" }, "Made-up drilling, wells and sediments, with a mosaic to explore.");
  const demo = async () => {
    status.textContent = "Making up the project…";
    go(`/jobs/${(await post("/demo"))[0].id}?explore`);
  };
  document.title = "Gossan";
  main.replaceChildren(
    make("div", { className: "hero" },
      make("h1", {}, "From exports to drill targets"),
      make("p", {}, "Turn drill holes, well logs and stream sediments into 3D pseudo-logs, block models and prospectivity maps.")),
    make("div", { className: "pair" },
      make("div", { className: "card" }, button("Open the demo project", demo, "primary"), status),
      dropZone()),
    make("div", { className: "cards steps" }, STARTS.map(([name, title, text]) => card(`#/run/${name}`, title, text))),
    ...(jobs.length ? [make("h2", {}, "Latest jobs"), await jobsTable(jobs)] : []),
  );
}

export async function dataPage(main) {
  const cards = (await get("/datasets")).map(({ id, name, files, created }) =>
    make("a", { className: "card", href: `#/data/${id}` },
      make("b", {}, name),
      make("span", {}, files.slice(0, 4).map((file) => file.name).join(", "), files.length > 4 && ", …"),
      make("br"), make("span", {}, dateAndTime(created))));
  main.replaceChildren(heading("Data"), dropZone(), make("h2", {}, "Datasets"),
    cards.length ? make("div", { className: "cards" }, cards) : muted("There are none yet."));
}

export async function datasetPage(main, id) {
  const [dataset, workflows] = await Promise.all([get(`/datasets/${id}`), get("/workflows")]);
  const fields = workflows.find(({ name }) => name === "check").fields.filter(({ reading }) => reading);
  const change = async (changes) => Object.assign(dataset, await (await call("PATCH", `/datasets/${id}`, changes)).json());
  const remove = async () => {
    if (!confirm(`Delete ${dataset.name}? Results and models stay.`)) return;
    await call("DELETE", `/datasets/${id}`);
    go("/data");
  };
  const name = make("input", { className: "name", value: dataset.name, "aria-label": "Name", title: "Click to rename. Models are named after their dataset." });
  name.onchange = () => change({ name: name.value }).finally(() => (name.value = dataset.name));
  const top = heading(dataset.name, link(`/api/datasets/${id}/zip`, "Download", "button"), button("Delete", remove));
  top.firstChild.replaceChildren(name);
  const body = make("div", {}, muted("Reading the files…"));
  const ignored = dataset.ignored.length && muted(`Not kept, since Gossan reads no such files: ${dataset.ignored.join(", ")}.`);
  main.replaceChildren(top, ignored || "", body);

  const previews = await get(`/datasets/${id}/preview`).catch(() => []);
  const correct = (changes) => change({ reading: { ...dataset.reading, ...changes } }).finally(draw);
  const draw = async () => {
    body.ariaBusy = true;
    const answer = await checkDataset(id).catch((error) => ({ error, roles: {} }));
    const next = workflows.filter(({ fields }) => fields.some(({ name, first }) => first && name === answer.kind));
    const roles = fields.find(({ name }) => name === "column").choices;
    const dips = fields.find(({ name }) => name === "dip").choices;
    body.replaceChildren(
      answer.error ? fault(answer.error.message) : make("ul", { className: "notes" }, answer.notes.map((note) => make("li", {}, withFieldNames(note)))),
      make("p", { className: "links" }, answer.error ? [] : next.map(({ name, title }) => link(`#/run/${name}?dataset=${id}`, titled(title)))),
      make("h2", {}, "How the files are read"),
      readingOptions(answer, fields, dataset, correct),
      ...previews.map((preview) => fileSection(preview, answer, { roles, dips }, dataset.reading, correct)),
      ...(answer.error ? [] : findings(answer)),
    );
    body.ariaBusy = false;
  };
  await draw();
}

function readingOptions({ kind, file }, fields, { files, reading }, correct) {
  const labelled = (name, control, title = "") => {
    control.onchange = () => correct({ [name]: control.value.trim() || undefined });
    return make("label", { title }, name === "kind" ? "These are" : titled(name), control);
  };
  const useful = ({ name }) => name !== "column" && (kind !== "samples" || ["crs", "decimal", "missing"].includes(name));
  const byTable = (name) => typeof reading[name] === "object";
  const control = ({ name, choices, shown }) => choices.length
    ? select([["", byTable(name) ? "By table" : "From the files"], ...choices], byTable(name) ? "" : reading[name])
    : make("input", { value: reading[name] ?? "", placeholder: shown || "EPSG:32640", size: 11 });
  return make("div", { className: "roles" },
    labelled("kind", select(KINDS, kind)),
    (kind === "samples" || reading.file) && labelled("file", select([["", "All"], ...files.map(({ name }) => name)], reading.file ?? file)),
    fields.filter(useful).map((field) => labelled(field.name, control(field), field.help)),
    reading.column && button("Forget my columns", () => correct({ column: {} })));
}

/** A table's first rows, under a menu for each column's role in this table. A role set to "" has no column. */
function fileSection({ file, count, headers, meanings, rows }, answer, { roles, dips }, reading, correct) {
  const settled = reading.column ?? {};
  const read = answer.files?.find((one) => one.file === file);
  const found = answer.roles[file] ?? {};
  const menus = headers.map((header, at) => {
    const role = Object.keys(found).find((name) => found[name] === header) ?? "";
    const menu = select([["", (!role && meanings[at]) || "—"], ...roles], role, { "aria-label": `Role of ${header} in ${file}` });
    menu.className = role ? "role" : "";
    menu.onchange = () => {
      const others = Object.entries(settled).filter(([key, named]) => named !== header || !key.startsWith(`${file}:`));
      const change = menu.value ? [`${file}:${menu.value}`, header] : [`${file}:${role}`, ""];
      return correct({ column: Object.fromEntries([...others, change]) });
    };
    return make("div", {}, header, make("br"), menu);
  });
  const facts = read ? `${read.kind}: ${read.rows_used.toLocaleString()} of ${count.toLocaleString()} rows used` : `${count.toLocaleString()} rows`;
  const dip = (found.dip || found.inclination) && dipMenu(file, answer.roles, dips, reading.dip, correct);
  return make("section", {}, make("p", {}, make("b", {}, file), make("small", {}, ` · ${facts}`), dip), table(menus, rows.slice(0, 4)));
}

/** Which way is down in one table. The setting is one convention for all tables, or one for each. */
function dipMenu(file, rolesByFile, conventions, setting, correct) {
  const angled = Object.keys(rolesByFile).filter((name) => rolesByFile[name].dip || rolesByFile[name].inclination);
  const byFile = typeof setting === "string" ? Object.fromEntries(angled.map((name) => [name, setting])) : { ...setting };
  const menu = select([["", "From the file"], ...conventions], byFile[file], { "aria-label": `Dips in ${file}` });
  menu.onchange = () => {
    const stated = Object.entries({ ...byFile, [file]: menu.value }).filter(([, convention]) => convention);
    return correct({ dip: stated.length ? Object.fromEntries(stated) : undefined });
  };
  return make("small", {}, " · dips ", menu);
}

function findings({ findings: listed, counts }) {
  const total = Object.entries(counts).map(([kind, count]) => `${count.toLocaleString()} ${kind}(s)`).join(", ");
  const rows = listed.map(({ severity, file, row, hole, reason, action }) => [badge(severity), file, row, hole, reason, action]);
  return [
    make("h2", {}, "Findings"),
    muted(total ? `${total}. A job's findings.csv lists every one.` : "Nothing was dropped, changed or doubted."),
    rows.length ? table(["Severity", "File", "Row", "Hole", "Reason", "Action"], rows) : "",
  ];
}
