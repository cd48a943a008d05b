/** Builds the scripts that the proxy injects. With `--check`, it fails if a committed one differs. */

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const BUNDLES = {
  "guard.min.js": { entryPoints: ["injected_js/main.js"], format: "esm" },
  // The guard gives it a `require` for the one module that it imports from there.
  "tools.min.js": {
    entryPoints: ["injected_js/shim/tools/main.js"],
    format: "cjs",
    external: ["*/shared.js"],
  },
};

for (const [name, own] of Object.entries(BUNDLES)) {
  const target = `addon/maskproxy/masking/injection/${name}`;
  const options = { bundle: true, minify: true, target: "es2023", tsconfigRaw: {}, write: false };
  const { text } = buildSync({ ...options, ...own }).outputFiles[0];
  if (!process.argv.includes("--check")) writeFileSync(target, text);
  else if (readFileSync(target, "utf8") !== text) {
    console.error(`${target} is out of date. Run: npm run bundle`);
    process.exitCode = 1;
  }
}
