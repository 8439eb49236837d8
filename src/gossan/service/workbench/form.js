// The list of workflows, and the form of any of them, drawn from its settings.

import { get, post, checkDataset } from "./api.js";
import { card, fault, go, heading, make, muted, select, titled, withFieldNames } from "./page.js";

/** Shown beside the required settings. The rest are folded away. */
const USUAL = ["variables", "target", "shells", "name", "classes", "faults", "occurrences", "labels", "gamma_factor", "cutoff", "domains", "block", "density"];
const SIDECAR = /\.(shx|dbf|prj|cpg|tfw)$/i;

/** Workflows are grouped by the setting that names their data. */
const GROUPS = { holes: "Drill holes", wells: "Well logs", samples: "Stream sediments", model: "Registered models", "": "Made-up data" };

export async function workflowsPage(main) {
  const group = ({ fields }) => Object.keys(GROUPS).find((key) => !key || fields.some(({ name, first }) => first && name.startsWith(key)));
  const workflows = await get("/workflows");
  const sections = Object.entries(GROUPS).flatMap(([key, title]) => [
    make("h2", {}, title),
    make("div", { className: "cards" }, workflows.filter((job) => group(job) === key).map((job) => card(`#/run/${job.name}`, titled(job.title), job.purpose))),
  ]);
  main.replaceChildren(heading("Run a job"), ...sections);
}

/** The query may give a `dataset`, a job to be `like`, and any settings. */
export async function formPage(main, name, query) {
  const [workflows, datasets] = await Promise.all([get("/workflows"), get("/datasets")]);
  const { title, purpose, fields } = workflows.find((one) => one.name === name) ?? {};
  if (!fields) return workflowsPage(main);
  const earlier = query.has("like") ? (await get(`/jobs/${encodeURIComponent(query.get("like"))}`)).settings : {};
  const source = fields.find(({ first, widget }) => first && widget === "dataset");
  const given = { ...earlier, ...Object.fromEntries(query) };
  if (source) given[source.name] ??= query.get("dataset");
  const models = fields.some(({ widget }) => widget === "model") ? await get("/models") : [];

  const controls = Object.fromEntries(fields.map((field) => [field.name, control(field, given[field.name], datasets, models)]));
  const boxes = Object.fromEntries(fields.map((field) => [field.name, box(field, controls[field.name])]));
  const usual = (field) => field.required || (USUAL.includes(field.name) && name !== "predict" && !["LENGTH", "JSON"].includes(field.shown)) || field.name in given;
  const grid = (some) => make("div", { className: "fields" }, some.sort((a, b) => b.first - a.first || b.required - a.required).map((field) => boxes[field.name]));
  const rest = fields.filter((field) => !usual(field));
  const more = make("details", {}, make("summary", {}, "More settings"), grid(rest.filter((field) => !field.reading)), rest.some((field) => field.reading) && make("h2", {}, "Reading the files"), grid(rest.filter((field) => field.reading)));
  const [readingNote, problem, run] = [muted(""), make("div"), make("button", { className: "primary" }, "Run")];
  more.hidden = !rest.length;
  const form = make("form", {}, grid(fields.filter(usual)), readingNote, more, problem, run);

  form.onsubmit = async (event) => {
    event.preventDefault();
    const settings = Object.entries(controls).map(([setting, node]) => [setting, valueOf(node)]).filter(([, value]) => value);
    run.disabled = true;
    try {
      go(`/jobs/${(await post(`/jobs/${name}`, Object.fromEntries(settings))).id}`);
    } catch (error) {
      problem.replaceChildren(fault(error.message));
      for (const [setting, node] of Object.entries(controls)) node.ariaInvalid = setting === error.field;
      more.open ||= more.contains(controls[error.field] ?? null);
      controls[error.field]?.focus();
    }
    run.disabled = false;
  };
  main.replaceChildren(heading(titled(title)), muted(purpose), form);
  if (!source) return;

  const loadColumns = async () => {
    const [id, file] = controls[source.name].value.split("/");
    const dataset = datasets.find((one) => one.id === id);
    if (!dataset) return;
    const settled = Object.entries(dataset.reading).filter(([setting]) => setting in controls);
    readingNote.textContent = settled.length ? `Unless you say otherwise, it is read with ${settled.map(([setting, value]) => `${setting} ${asText(value)}`).join("; ")}.` : "";
    const answer = await checkDataset(id, file);
    if (controls[source.name].value.split("/")[0] !== id) return;
    if (answer.file && !file) controls[source.name].value = `${id}/${answer.file}`;
    for (const field of fields) offerColumns(field, controls[field.name], boxes[field.name], answer, datasets);
  };
  controls[source.name].onchange = () => {
    // An earlier job's way of reading, and its model's name, belong to its own data.
    for (const field of fields) if (field.name in earlier && (field.reading || field.name === "name")) controls[field.name].value = "";
    return loadColumns();
  };
  await loadColumns();
}

function box(field, node) {
  node.id = `setting-${field.name}`;
  const label = make("label", { htmlFor: node.id }, titled(field.name));
  return make("div", { className: "field" }, label, node, make("div", { className: "chips" }), make("small", {}, withFieldNames(field.help)));
}

function control(field, value, datasets, models) {
  const { widget, required } = field;
  if (widget === "flag") return make("input", { type: "checkbox", checked: Boolean(value) });
  if (widget === "choice") {
    // An earlier job may have had a dip for each table, which is none of the plain choices.
    const choices = new Set([...field.choices, asText(value)].filter(Boolean));
    return select([["", field.default ? `Default: ${field.default}` : "From the data"], ...choices], asText(value));
  }
  if (widget === "dataset" || widget === "datasets") return datasetMenu(field, [value].flat(), datasets);
  if (widget === "model") {
    const versions = models.flatMap((model) => model.versions.map((one) => [one.model, `${one.model} (${[one.kind, ...one.aliases].join(", ")})`]));
    const menu = select([["", "Choose…"], ...versions], "", { required, multiple: field.name === "models" });
    for (const option of menu.options) option.selected = asText(value).split(",").includes(option.value);
    return menu;
  }
  return make("input", { value: asText(value), required, placeholder: asText(field.default) || field.shown, autocomplete: "off" });
}

function datasetMenu({ widget, required }, chosen, datasets) {
  const groups = datasets.map(({ id, name, files }) => {
    const readable = files.filter((file) => !SIDECAR.test(file.name));
    const parts = readable.length > 1 ? readable.slice(0, 50).map((file) => new Option(`${name} / ${file.name}`, `${id}/${file.name}`)) : [];
    return make("optgroup", { label: name }, new Option(name, id), parts);
  });
  const menu = make("select", { required, multiple: widget === "datasets" }, new Option(required ? "Choose…" : "None", ""), groups);
  // An input that has since been deleted must not quietly become none.
  const gone = chosen.filter((one) => one && !datasets.some(({ id }) => one.startsWith(id)));
  menu.append(...gone.map((one) => new Option("(deleted)", one)));
  for (const option of menu.options) if (chosen.includes(option.value)) option.selected = true;
  return menu;
}

/** Buttons that put a dataset's columns into a text box. */
function offerColumns({ widget, name }, input, holder, { values, labels }, datasets) {
  if (!widget.startsWith("column")) return;
  const several = widget === "columns";
  const named = () => input.value.split(",").map((one) => one.trim()).filter(Boolean);
  const columns = several || ["alr", "gamma"].includes(name) ? values : name === "target" ? [...labels, ...values] : labels;
  const solids = widget === "column-or-dataset" ? datasets.flatMap(domainFiles) : [];
  const chips = [...columns.map((column) => [column, column]), ...solids].map(([value, text]) => {
    // Cu, in any case, names Cu_pct.
    const means = (typed) => [value, value.split(/[_ ]/)[0]].some((spelling) => spelling.toLowerCase() === typed.toLowerCase());
    const onclick = () => {
      const others = several ? named().filter((one) => !means(one)) : [];
      input.value = (named().some(means) ? others : [...others, value]).join(",");
      input.oninput();
    };
    return make("button", { type: "button", onclick, means }, text);
  });
  input.oninput = () => chips.forEach((chip) => (chip.ariaPressed = named().some(chip.means)));
  input.oninput();
  holder.querySelector(".chips").replaceChildren(...chips);
}

function domainFiles({ id, name, files }) {
  const blocks = files.find((file) => /^blocks\.(csv|parquet)$/.test(file.name));
  if (blocks) return [[`${id}/${blocks.name}`, `Blocks of ${name}`]];
  return files.some((file) => /\.(obj|stl|ply|vtp|vtk|vtu)$/i.test(file.name)) ? [[id, `Meshes of ${name}`]] : [];
}

/** As the command line would take it, which the API does too. */
function asText(value) {
  if (value === null || value === undefined) return "";
  const isTable = (one) => one?.constructor === Object;
  if (typeof value === "object" && Object.values(value).some(isTable)) return JSON.stringify(value);
  if (Array.isArray(value)) return value.map((one) => (Array.isArray(one) ? one.join(":") : one)).join(",");
  return typeof value === "object" ? Object.entries(value).map((pair) => pair.join("=")).join(",") : String(value);
}

function valueOf(node) {
  if (node.type === "checkbox") return node.checked;
  if (!node.multiple) return node.value.trim();
  const chosen = [...node.selectedOptions].map(({ value }) => value).filter(Boolean);
  return chosen.length && chosen;
}
