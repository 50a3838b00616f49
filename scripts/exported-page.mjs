// Builds the script and the styles that an exported page carries within it, into dist/web/exported.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import tailwind from "@tailwindcss/postcss";
import { build } from "esbuild";
import postcss from "postcss";
import { ROOT } from "./workspace.mjs";

const OUT = join(ROOT, "dist", "web", "exported");
const STYLES = join(ROOT, "app", "globals.css");

await build({
  absWorkingDir: ROOT,
  entryPoints: { page: "app/_exported/main.tsx" },
  outdir: OUT,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  alias: { "next/link": "./app/_exported/no-server.tsx", "next/navigation": "./app/_exported/no-server.tsx" },
  logLevel: "warning",
});
// Within a script element, this would change how the HTML around it is read.
writeFileSync(join(OUT, "page.js"), readFileSync(join(OUT, "page.js"), "utf8").replace(/<(?=script)/gi, "\\x3c"));

const { css } = await postcss([tailwind({ optimize: true })]).process(readFileSync(STYLES, "utf8"), { from: STYLES });
writeFileSync(join(OUT, "page.css"), css);
cpSync(join(ROOT, "app", "icon.svg"), join(OUT, "icon.svg"));
