// Claude Code keeps trust and memory by a project's path, so a copy has neither. The copy's own settings make up for that.

import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { clientFrontMatter } from "../../../core/harnesses/claude-code/common/front-matter";
import { memoryFolder } from "../../../core/harnesses/claude-code/lessons/places";
import { type JsonObject, list, object, parseJson, text } from "../../../core/util/json";
import { isWithin, withHome, withSlashes } from "../../../core/util/recorded-paths";
import { escapeRegExp } from "../../../core/util/text";
import type { EvalSupport, Original } from "../../clients/client";
import { entriesOf, readText } from "../../system/home";
import { asRuleRoot } from "./launch/merge-settings";
import { configFolder, settingsLayers } from "./settings";

const [SHARED, LOCAL] = [".claude/settings.json", ".claude/settings.local.json"];
const REWRITTEN = [SHARED, LOCAL, ".mcp.json"];

const jsonAt = (path: string): JsonObject => object(parseJson(readText(path)));

function stateOf({ key }: Original): JsonObject {
  const { projects } = jsonAt(join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"));
  return object(object(projects)[withSlashes(key)]);
}

function caveatsOf(original: Original): string[] {
  const { hasTrustDialogAccepted, mcpServers } = stateOf(original);
  const { allow } = object(jsonAt(join(original.project, SHARED)).permissions);
  const agents = join(original.project, ".claude", "agents");
  const hooked = entriesOf(agents).filter(
    ({ name }) => clientFrontMatter(readText(join(agents, name)) ?? "").fields.hooks,
  );
  return [
    !hasTrustDialogAccepted &&
      list(allow).length > 0 &&
      "Claude Code does not trust this project, so its allow rules do not apply. Start claude in it once, or pass --allowedTools.",
    hooked.length > 0 &&
      `The hooks in ${hooked.map(({ name }) => `.claude/agents/${name}`).join(", ")} do not run in a copy.`,
    Object.keys(object(mcpServers)).length > 0 &&
      "MCP servers of local scope are not started in a copy. Put them in .mcp.json.",
  ].filter((caveat) => typeof caveat === "string");
}

/** It may be a link, which must not be written through. */
function writeAnew(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  writeFileSync(path, content);
}

/** A hook or a rule that spells out the real project's path would act on the real project. */
function repoint(path: string, from: string, to: string): void {
  const source = readText(path);
  const spellings = [withSlashes, (folder: string) => JSON.stringify(folder).slice(1, -1)];
  const moved = spellings.reduce(
    (json, spell) => json?.replace(new RegExp(`${escapeRegExp(spell(from))}(?=[/\\\\"')\\s])`, "g"), () => spell(to)),
    source,
  );
  if (moved !== undefined && moved !== source) writeAnew(path, moved);
}

function carry(original: Original, copy: Omit<Original, "key">, memory: string): void {
  for (const name of REWRITTEN) repoint(join(copy.project, name), original.root, copy.root);
  const local = jsonAt(join(copy.project, LOCAL));
  const own = object(local.permissions);
  const shared = stateOf(original).hasTrustDialogAccepted ? object(jsonAt(join(copy.project, SHARED)).permissions) : {};
  const expanded = (path: string): string => resolve(original.project, withHome(path, homedir()));
  // With edits accepted, the agent could change these folders for real.
  const readable = [shared, own]
    .flatMap(({ additionalDirectories }) => list(additionalDirectories).flatMap((path) => text(path) ?? []))
    .map(expanded)
    .map((path) => (isWithin(original.root, path) ? copy.root + path.slice(original.root.length) : path));
  const isCopied = (path: string): boolean => isWithin(copy.root, path);

  const layers = settingsLayers(configFolder(), original.project);
  const chosen = layers.flatMap(({ values }) => text(values.autoMemoryDirectory) ?? []).at(-1);
  const remembered = chosen ? expanded(chosen) : join(configFolder(), memoryFolder(original.key));
  if (existsSync(remembered)) cpSync(remembered, memory, { recursive: true, dereference: true });

  const permissions = {
    ...own,
    allow: [
      ...list(shared.allow),
      ...list(own.allow),
      ...readable.flatMap((path) => (isCopied(path) ? [] : `Read(${asRuleRoot(path)}/**)`)),
    ],
    deny: [...list(own.deny), ...(isWithin(original.root, copy.root) ? [] : [`Edit(${asRuleRoot(original.root)}/**)`])],
    additionalDirectories: readable.filter(isCopied),
  };
  writeAnew(join(copy.project, LOCAL), JSON.stringify({ ...local, autoMemoryDirectory: memory, permissions }, null, 2));
}

export const EVALS: EvalSupport = {
  command: ["claude", "-p", "--permission-mode", "acceptEdits"],
  caseFolder: ".claude/evals/cases",
  ruleFolders: [".claude/", ".claude/rules/"],
  instructions: ["CLAUDE.md", "CLAUDE.local.md"],
  inherited: /^(CLAUDE_PROJECT_DIR|CLAUDECODE)$/,
  rewritten: REWRITTEN,
  added: LOCAL,
  carry,
  caveatsOf,
};
