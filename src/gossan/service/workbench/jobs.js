// The list of jobs; and one job, from waiting to its result.

import { call, get, post } from "./api.js";
import { badge, button, fault, go, heading, poll, link, make, dateAndTime, muted, reload, table, titled } from "./page.js";

const unfinished = ({ state }) => state === "queued" || state === "running";
const slug = ({ workflow }) => workflow.replace(" ", "-");
/** The results that another job could read. */
const USABLE = /^((assay|logs|samples|composites|blocks)\.(csv|parquet)|variograms\.json|[^/]*\.tif)$/;
export const fileAddress = (id, name) => `/api/jobs/${id}/files/${name.split("/").map(encodeURIComponent).join("/")}`;

export async function jobsTable(jobs) {
  const datasets = await get("/datasets");
  const data = ({ settings }) => datasets.find(({ id }) => String(settings.holes ?? settings.wells ?? settings.samples ?? settings.data).startsWith(id));
  const rows = jobs.map((job) => [
    link(`#/jobs/${job.id}`, titled(job.workflow)), data(job)?.name, badge(job.state),
    job.state === "done" ? job.model : job.message.slice(0, 120), dateAndTime(job.created),
  ]);
  return table(["Job", "Data", "State", "Model or step", "Submitted"], rows);
}

export async function jobsPage(main) {
  let shown;
  const draw = async () => {
    const jobs = await get("/jobs");
    const latest = JSON.stringify(jobs);
    if (latest === shown) return;
    shown = latest;
    main.replaceChildren(heading("Jobs", link("#/run", "Run a job", "button primary")), jobs.length ? await jobsTable(jobs) : muted("There are none yet."));
  };
  await draw();
  poll(main, draw, 1500);
}

export async function jobPage(main, id, query) {
  const job = await get(`/jobs/${id}`);
  if (unfinished(job)) return watch(main, job);
  if (job.state === "done" && query.has("explore")) return location.replace(`#/explore/${id}`);
  const remove = async () => {
    if (!confirm("Delete this job and its result? Its model stays.")) return;
    await call("DELETE", `/jobs/${id}`);
    go("/jobs");
  };
  const jobActions = [link(`#/run/${slug(job)}?like=${id}`, "Edit and rerun", "button"), button("Delete", remove)];
  if (job.state !== "done") {
    const reason = job.state === "failed" ? [fault(job.message), link(`/api/jobs/${id}/log`, "Its log")] : [];
    return main.replaceChildren(heading(titled(job.workflow), badge(job.state), jobActions), ...reason);
  }

  const files = await get(`/jobs/${id}/files`);
  const frame = make("iframe", { className: "page", title: "Result", src: fileAddress(id, files.includes("index.html") ? "index.html" : "report.html") });
  const listing = make("div", { hidden: true }, table(["File"], files.map((name) => [link(fileAddress(id, name), name)])));
  const open = (page) => () => {
    [frame.hidden, listing.hidden] = [!page, Boolean(page)];
    if (page) frame.contentWindow.location.replace(fileAddress(id, page));
  };
  // The workbench has the brand already.
  frame.onload = () => frame.contentDocument?.querySelector("nav .brand")?.remove();
  const showMap = () => {
    [frame.hidden, listing.hidden] = [false, true];
    frame.contentDocument.querySelector(".figure").scrollIntoView();
  };
  const keep = async () => go(`/data/${(await post(`/jobs/${id}/dataset`)).id}`);
  const actions = [
    files.includes("mosaic.parquet") && link(`#/explore/${id}`, "Explore", "button primary"),
    files.includes("experimental.csv") && link(`#/variogram/${id}`, "Adjust and krige", "button primary"),
    files.includes("prospectivity.tif") && button("Map and targets", showMap, "primary"),
    button("Report", open("report.html")),
    files.includes("scene.html") && button("3D scene", open("scene.html")),
    button("Files", open(null)),
    link(`/api/jobs/${id}/zip`, "Download all", "button"),
    files.some((name) => USABLE.test(name)) && button("Use as data", keep),
  ];
  main.className = "full";
  main.replaceChildren(heading([titled(job.workflow), job.model].filter(Boolean).join(" · "), actions, jobActions), frame, listing);
}

function watch(main, job) {
  const [bar, step, state] = [make("progress", { "aria-label": "Progress of this step" }), muted(job.message), make("span", {}, badge(job.state))];
  main.replaceChildren(heading(titled(job.workflow), state, button("Cancel", () => post(`/jobs/${job.id}/cancel`))), bar, step);
  poll(main, async () => {
    const now = await get(`/jobs/${job.id}`);
    if (!unfinished(now) && main.isConnected) reload();
    if (now.progress) bar.value = now.progress;
    else bar.removeAttribute("value");
    step.textContent = now.message;
    state.replaceChildren(badge(now.state));
    return unfinished(now);
  }, 400);
}
