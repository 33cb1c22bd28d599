// Bundles src/ into the one script that the Python package carries, so that users need no Node.
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const TARGET = "../workflow/topicgrid/reports/assets/explorer.js";
const licences = ["preact", "yaml"].map(
  (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`,
);
const [{ text }] = buildSync({
  entryPoints: ["src/main.jsx"],
  banner: { js: `/* Built from explorer/ by npm run build. It holds:\n\n${licences.join("\n")}*/` },
  bundle: true,
  minify: true,
  jsx: "automatic",
  jsxImportSource: "preact",
  target: ["chrome120", "firefox128", "safari17"],
  write: false,
}).outputFiles;

if (!process.argv.includes("--check")) writeFileSync(TARGET, text);
else if (readFileSync(TARGET, "utf8") !== text) throw new Error("Run npm run build.");
