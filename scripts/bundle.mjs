// Builds dist/: the command, its worker and helper processes, the migrations, and the dashboard in dist/web.

import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildLibraries, lazyLibraries } from "./lazy-libraries.mjs";
import { BUILD_STAMP, node, ROOT, sourcesDigest } from "./workspace.mjs";

const DIST = join(ROOT, "dist");
const WEB = join(DIST, "web");

/** The programs of one group share their code, in many small files. An agent waits for the start of those that are alone. */
const GROUPS = [
  { reins: "cli/main.ts" },
  { "run-program": "cli/run-program.ts" },
  { "run-server": "collector/run/server.ts" },
  { "recorder-worker": "collector/recorder/worker.ts" },
  { hook: "collector/harnesses/claude-code/hook.ts" },
  {
    program: "cli/program.ts",
    "forwarding-worker": "collector/actions/forwarding-worker.ts",
    "checking-worker": "collector/actions/health/checking-worker.ts",
    dashboard: "collector/dashboard/server.ts",
    "backlog-worker": "collector/transcripts/backlog-worker.ts",
    demo: "collector/demo/host.ts",
  },
];

const builtPrograms = {
  name: "built-programs",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/(run-)?program$/ }, ({ path, importer }) =>
      importer === join(ROOT, "cli", "main.ts") ? { path: `${path}.js`, external: true } : undefined,
    ),
};

const COMMON = {
  absWorkingDir: ROOT,
  outdir: DIST,
  bundle: true,
  // Each thread keeps the source in memory. Names stay, for the sake of stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  platform: "node",
  target: "node20",
  logLevel: "warning",
};

function buildGroup(entryPoints) {
  return build({
    ...COMMON,
    entryPoints,
    splitting: true,
    format: "esm",
    // The ES build of jsonc-parser can be bundled; its UMD build cannot.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    external: ["better-sqlite3"],
    plugins: [lazyLibraries, builtPrograms],
    banner: {
      js: 'import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);',
    },
  });
}

/** One wide character doubles the memory of a file's source, and esbuild leaves those of regular expressions as they are. */
function escapeWideCharacters(path) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const source = readFileSync(path, "utf8");
  writeFileSync(
    path,
    source.replace(/\\\\|\\?([\x80-\uffff])/g, (all, wide) => (wide ? escaped(wide) : all)),
  );
}

async function buildCommand() {
  await buildLibraries(COMMON);
  for (const group of GROUPS) await buildGroup(group);
  for (const name of readdirSync(DIST)) if (name.endsWith(".js")) escapeWideCharacters(join(DIST, name));
  // It is copied into projects, so it is one file, which their owners can read.
  await build({
    absWorkingDir: ROOT,
    entryPoints: ["collector/harnesses/claude-code/rule-hook.ts"],
    outdir: DIST,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    banner: { js: "// Written by `reins rules --enforce`. It enforces the rules in reins-rules.json, beside it." },
    logLevel: "warning",
  });
  chmodSync(join(DIST, "reins.js"), 0o755);
  cpSync(join(ROOT, "db", "migrations"), join(DIST, "migrations"), { recursive: true });
}

function buildDashboard() {
  node([join(ROOT, "node_modules", "next", "dist", "bin", "next"), "build"], { env: { NEXT_TELEMETRY_DISABLED: "1" } });
  const standalone = join(ROOT, ".next", "standalone");
  // Binaries are for the machine that built them. SQLite is installed with the package, and no image is optimised.
  const isLeftOut = (path) => /node_modules[\\/](better-sqlite3|sharp|@img)/.test(path.slice(standalone.length));
  // Next.js adds the whole repository to these wherever it cannot follow a path in the code.
  for (const name of [".next", "node_modules"])
    cpSync(join(standalone, name), join(WEB, name), {
      recursive: true,
      dereference: true,
      filter: (path) => !isLeftOut(path),
    });
  cpSync(join(ROOT, ".next", "static"), join(WEB, ".next", "static"), { recursive: true });
  node([join(ROOT, "scripts", "exported-page.mjs")]);
  writeFileSync(join(WEB, "package.json"), '{"type":"module"}\n');

  // Next.js reaches SQLite through a link with a hashed name, and npm packs no links.
  const links = join(standalone, ".next", "node_modules");
  for (const name of existsSync(links) ? readdirSync(links) : []) {
    const folder = join(WEB, ".next", "node_modules", name);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "index.js"), `module.exports = require("${name.replace(/-[0-9a-f]{16}$/, "")}");\n`);
  }
}

const sources = sourcesDigest();
rmSync(DIST, { recursive: true, force: true });
await buildCommand();
buildDashboard();
writeFileSync(BUILD_STAMP, sources);
