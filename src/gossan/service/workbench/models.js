// The registered models: comparing versions side by side, and promoting or exporting one.

import { call, get, post } from "./api.js";
import { badge, button, heading, link, make, dateAndTime, muted, reload, save, table, titled, withFieldNames } from "./page.js";

const HEADLINES = ["agreement", "contact_hit_rate", "weighted_f1", "macro_f1", "accuracy", "penalty", "auc", "top_30", "tonnes"];
const formatted = (value) => {
  if (typeof value !== "number") return value;
  return Math.abs(value) < 1000 ? value.toFixed(3) : Math.round(value).toLocaleString("en");
};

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
    const compared = [...chosen];
    const { verdicts, metrics, differences } = await post("/models/compare", { models: compared });
    const sideBySide = (title, rows) =>
      table([title, ...compared], Object.entries(rows).map(([name, values]) => [titled(name), ...compared.map((model) => formatted(values[model]))]));
    comparison.replaceChildren(
      make("ul", { className: "notes" }, verdicts.map((line) => make("li", {}, withFieldNames(line)))),
      make("p", {}, link(`#/run/models-compare?${new URLSearchParams({ models: compared, on: "" })}`, "Score them on a dataset")),
      make("div", { className: "row", style: "flex-wrap: nowrap; align-items: start" }, sideBySide("Score", metrics), sideBySide("What differs", differences)),
    );
  }, "primary");
  compare.disabled = true;

  const sections = models.flatMap(({ name, versions }) => {
    const scores = HEADLINES.filter((score) => versions.some(({ metrics }) => score in metrics));
    const rows = versions.toReversed().map((version) => {
      const tick = make("input", { type: "checkbox", "aria-label": `Choose ${version.model}` });
      tick.onchange = () => {
        chosen[tick.checked ? "add" : "delete"](version.model);
        compare.disabled = chosen.size < 2;
      };
      const promote = async () => {
        await post(`/models/${encodeURIComponent(name)}/${version.version}/promote`);
        reload();
      };
      return [
        make("label", {}, tick, ` ${version.model}`), version.kind, dateAndTime(version.registered),
        ...scores.map((score) => formatted(version.metrics[score])),
        version.aliases.includes("champion") ? badge("champion") : button("Promote", promote),
        link(`#/run/predict?model=${encodeURIComponent(version.model)}`, "Apply"),
        exportControl(name, version.version),
      ];
    });
    return [make("h2", {}, name), table(["Version", "Kind", "Registered", ...scores.map(titled), "", "", ""], rows)];
  });
  const guide = models.length ? "Tick two or more versions to compare them. A model's name alone means its champion." : "Pseudolog, train and prospect jobs register their models here.";
  main.replaceChildren(heading("Models", compare), muted(guide), comparison, ...sections);
}
