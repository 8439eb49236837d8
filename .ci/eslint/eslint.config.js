// Paths are from the top of the repository, where `make lint` runs.

import { readdirSync, readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const ASSETS = "src/gossan/views/assets";
const scriptsIn = (folder) =>
  readdirSync(folder).filter((name) => name.endsWith(".js")).map((name) => `${folder}/${name}`);
const [unpack, viewer, report] = [ASSETS, `${ASSETS}/viewer`, `${ASSETS}/report`].map(scriptsIn);

/** The top-level names of plain scripts, which every other script on their page can use. */
function namesIn(scripts) {
  const source = scripts.map((path) => readFileSync(path, "utf8")).join("\n");
  const declarations = [...source.matchAll(/^(?:class|function|const) (\w+)/gm)];
  return Object.fromEntries(declarations.map(([, name]) => [name, "readonly"]));
}

const plainScripts = (scripts, libraries) => ({
  files: scripts,
  languageOptions: { sourceType: "script", globals: { ...namesIn([...unpack, ...scripts]), ...libraries } },
  rules: {
    "no-redeclare": ["error", { builtinGlobals: false }],
    "no-unused-vars": ["error", { vars: "local" }],
  },
});

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-unused-expressions": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  plainScripts(unpack, {}),
  plainScripts(viewer, { deck: "readonly", luma: "readonly" }),
  plainScripts(report, { Plotly: "readonly" }),
  {
    files: ["src/gossan/service/workbench/**/*.js"],
    languageOptions: {
      globals: { ...namesIn([...unpack, ...report, `${ASSETS}/viewer/domains.js`]), Plotly: "readonly" },
    },
  },
];
