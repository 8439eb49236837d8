// The registered models: comparing versions side by side, and promoting or exporting one.

import { call, get, post } from "./api.js";
import { badge, button, heading, link, make, moment, muted, reload, save, table, titled, unflagged } from "./page.js";

const HEADLINES = ["agreement", "contact_hit_rate", "weighted_f1", "macro_f1", "accuracy", "penalty", "auc", "top_30"];
const figure = (value) => (typeof value === "number" ? value.toFixed(3) : value);

/** A button that downloads a version. For one that carries data, it gives way to the choice. */
function exportControl(name, version) {
  const download = async (query = "") => {
    const answer = await call("GET", `/models/${encodeURIComponent(name)}/${version}/export${query}`);
    const fileName = answer.headers.get("Content-Disposition").split("UTF-8''")[1];
    save(await answer.blob(), decodeURIComponent(fileName));
  };
  const control = make("div", { className: "row", style: "max-width: 36ch; white-space: normal" });
  const start = async () => {
    try {
      await download();
    } catch (refusal) {
      if (refusal.field !== "with_data") throw refusal;
      const [whatItCarries] = refusal.message.split(" Export it ");
      control.replaceChildren(
        make("small", {}, whatItCarries),
        button("Without the data", () => download("?with_data=false")),
        button("With the data", () => download("?with_data=true")),
      );
    }
  };
  control.append(button("Export", start));
  return control;
}

export async function modelsPage(main) {
  const models = await get("/models");
  const [chosen, comparison] = [new Set(), make("div")];
  const compare = button("Compare", async () => {
    const rivals = [...chosen];
    const { verdicts, metrics, differences } = await post("/models/compare", { models: rivals });
    const sideBySide = (title, rows) =>
      table([title, ...rivals], Object.entries(rows).map(([name, own]) => [titled(name), ...rivals.map((rival) => figure(own[rival]))]));
    comparison.replaceChildren(
      make("ul", { className: "notes" }, verdicts.map((line) => make("li", {}, unflagged(line)))),
      make("p", {}, link(`#/run/models-compare?${new URLSearchParams({ models: rivals, on: "" })}`, "Score them on a dataset")),
      make("div", { className: "row", style: "flex-wrap: nowrap; align-items: start" }, sideBySide("Score", metrics), sideBySide("What differs", differences)),
    );
  }, "primary");
  compare.disabled = true;

  const sections = models.flatMap(({ name, versions }) => {
    const scores = HEADLINES.filter((score) => versions.some(({ metrics }) => score in metrics));
    const rows = versions.toReversed().map((one) => {
      const tick = make("input", { type: "checkbox", "aria-label": `Choose ${one.model}` });
      tick.onchange = () => {
        chosen[tick.checked ? "add" : "delete"](one.model);
        compare.disabled = chosen.size < 2;
      };
      const promote = async () => {
        await post(`/models/${encodeURIComponent(name)}/${one.version}/promote`);
        reload();
      };
      return [
        make("label", {}, tick, ` ${one.model}`), one.kind, moment(one.registered),
        ...scores.map((score) => figure(one.metrics[score])),
        one.aliases.includes("champion") ? badge("champion") : button("Promote", promote),
        link(`#/run/predict?model=${encodeURIComponent(one.model)}`, "Apply"),
        exportControl(name, one.version),
      ];
    });
    return [make("h2", {}, name), table(["Version", "Kind", "Registered", ...scores.map(titled), "", "", ""], rows)];
  });
  const guide = models.length ? "Tick two or more versions to compare them. A model's name alone means its champion." : "Pseudolog, train and prospect jobs register their models here.";
  main.replaceChildren(heading("Models", compare), muted(guide), comparison, ...sections);
}
