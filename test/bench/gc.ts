// A scan of 20,000 files, less start-up, as a ratio to a plain walk that reads the harness files.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { makeFiveLayer } from "../support/five-layer";
import { Sandbox } from "../support/sandbox";
import { judge, medians, prose } from "./measure";

const [FILES, PER_FOLDER, PACKAGES] = [20_000, 5, 40];
const WALK = `
const { readdirSync, readFileSync } = require("node:fs");
const walk = (folder) => {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = folder + "/" + entry.name;
    if (entry.isDirectory()) walk(path);
    else if (/\\/\\.claude\\/|(CLAUDE|AGENTS)\\.md$/.test(path)) readFileSync(path, "utf8");
  }
};
walk(process.argv[1]);`;

function sourcePath(index) {
  const folder = Math.floor(index / PER_FOLDER);
  return `packages/p${folder % PACKAGES}/src/area${folder % 13}/part${folder}/file${index}.ts`;
}

/** About 4 KB, with links, paths, a red line and a code block. One path in the first of them is dead. */
function guide(seed) {
  const items = Array.from({ length: 24 }, (_, line) => {
    const path = sourcePath((seed * 97 + line * 31) % FILES);
    return `- ${prose(`${seed} ${line}`, 110)} ${[`\`${path}\``, `[here](/${path})`, "", ""][line % 4]}`;
  });
  const dead = seed === 0 ? ["Read `packages/p1/src/gone.ts`."] : [];
  return [
    `# Guide ${seed}`,
    "",
    ...items,
    "",
    ...dead,
    `Never run \`tool${seed} reset\`.`,
    "",
    "```sh",
    "npm test",
    "```",
    "",
  ].join("\n");
}

const sandbox = new Sandbox();
try {
  makeFiveLayer(sandbox);
  for (let index = 0; index < FILES; index++) sandbox.write(`shop/${sourcePath(index)}`, "");
  for (let index = 0; index < PACKAGES; index++) {
    if (index % 2 === 0) sandbox.write(`shop/packages/p${index}/CLAUDE.md`, guide(index));
    else if (index % 4 === 1)
      sandbox.write(`shop/.claude/rules/p${index}.md`, `---\npaths: packages/p${index}/**/*.ts\n---\n${guide(index)}`);
    else
      sandbox.write(
        `shop/.claude/skills/s${index}/SKILL.md`,
        `---\ndescription: ${prose(index, 150)}\n---\n${guide(index)}`,
      );
  }
  const empty = join(sandbox.root, "empty");
  mkdirSync(empty);
  const scan = (folder) => sandbox.reins(["gc", folder, "--json"]);
  const walk = (folder) => sandbox.spawn([process.execPath, "-e", WALK, folder]).done;
  const { findings } = JSON.parse((await scan(sandbox.project)).stdout);
  if (!findings.some(({ about }) => about.includes("gone.ts"))) throw new Error("The scan missed the planted fault.");
  const ms = await medians(
    {
      scan: () => scan(sandbox.project),
      scanStart: () => scan(empty),
      walk: () => walk(sandbox.project),
      walkStart: () => walk(empty),
    },
    11,
  );
  console.log(
    Object.entries(ms)
      .map(([name, time]) => `${name} ${Math.round(time)} ms`)
      .join(", "),
  );
  judge(
    "Scan of 20,000 files less start-up, over a plain walk less start-up",
    (ms.scan - ms.scanStart) / (ms.walk - ms.walkStart),
    3,
  );
} finally {
  await sandbox.dispose();
}
