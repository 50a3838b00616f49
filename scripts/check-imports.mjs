// Checks the direction of the source's imports, types included. An argument names another root.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "./workspace.mjs";

/** What each top-level folder may import. */
const TOP_LEVEL = {
  core: [],
  db: ["core"],
  collector: ["db", "core"],
  cli: ["collector", "db", "core"],
  components: ["core"],
  app: ["components", "collector/actions", "db", "core"],
};

/** Each of these may import only those after it. Elsewhere, any direction will do that makes no cycle. */
const LAYERS = {
  core: ["views", "sharing", "analysis", "session", "harnesses", "rules", "protocols", "model", "util"],
  db: ["queries", "prune", "derive", "search", "sessions", "evidence", "exclusions", "store", "schema"],
};

const IMPORT = /\b(?:from|import)\s*\(?\s*"((?:\.{1,2}|@(?=\/))(?:\/[^"\n]*)?)"/g;
const OWN_FILES = "its own files";

const root = process.argv[2] ?? ROOT;
const files = new Set(
  Object.keys(TOP_LEVEL)
    .filter((top) => existsSync(join(root, top)))
    .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((name) => `${top}/${name}`))
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.tsx?$/.test(path)),
);

function importsOf(from) {
  return [...readFileSync(join(root, from), "utf8").matchAll(IMPORT)].flatMap(([, name]) => {
    const path = name.startsWith("@") ? name.slice(2) : posix.join(posix.dirname(from), name);
    const to = [".ts", ".tsx", "/index.ts"].map((ending) => path + ending).find((file) => files.has(file));
    return to || path.startsWith("test/") ? { from, to: to ?? path } : [];
  });
}

/** The folder in which the two paths part, and the part of it that holds each. */
function parting({ from, to }) {
  const [own, other] = [from, to].map((path) => path.split("/").slice(0, -1));
  let depth = 0;
  while (depth < own.length && own[depth] === other[depth]) depth++;
  return {
    folder: own.slice(0, depth).join("/"),
    importer: own[depth] ?? OWN_FILES,
    imported: other[depth] ?? OWN_FILES,
  };
}

const harnessOf = (path) => path.match(/^\w+\/harnesses\/([^/]+)\//)?.[1];

function faultOf({ from, to, folder, importer, imported }) {
  const harness = harnessOf(to);
  if (harness && harness !== harnessOf(from) && from !== `${to.split("/")[0]}/harnesses/index.ts`)
    return `only the list and ${harness}'s own folders may import it`;
  if (folder === "")
    return TOP_LEVEL[importer].some((allowed) => to.startsWith(`${allowed}/`))
      ? undefined
      : `${importer}/ may not import that`;
  const layers = LAYERS[folder];
  if (!layers) return undefined;
  const stray = [from, to].find((path) => !layers.includes(path.split("/")[1]));
  if (stray) return `${stray} is in no layer of ${folder}/`;
  return layers.indexOf(imported) < layers.indexOf(importer) ? `${imported}/ is above ${importer}/` : undefined;
}

/** `arrows` are the imports between the parts of one folder. */
function leadsTo(arrows, start, goal) {
  const reached = new Set([start]);
  for (const part of reached) for (const { importer, imported } of arrows) if (importer === part) reached.add(imported);
  return reached.has(goal);
}

const imports = [...files]
  .flatMap(importsOf)
  .map((one) => ({ ...one, ...parting(one) }))
  .filter(({ importer, imported }) => importer !== imported)
  .map((one) => ({ ...one, fault: faultOf(one) }));
// One import stands for all that go the same way.
const arrows = [
  ...new Map(
    imports.flatMap((one) => (one.fault ? [] : [[[one.folder, one.importer, one.imported].join(), one]])),
  ).values(),
];
for (const arrow of arrows) {
  const beside = arrows.filter(({ folder }) => folder === arrow.folder);
  if (leadsTo(beside, arrow.imported, arrow.importer)) arrow.fault = `that is part of a cycle within ${arrow.folder}/`;
}

const faults = imports.filter(({ fault }) => fault);
for (const { from, to, fault } of faults) console.error(`${from} imports ${to}, but ${fault}.`);
if (faults.length > 0) console.error("See Layout in docs/architecture.md.");
process.exitCode = faults.length > 0 ? 1 : 0;
