// Gathers what `reins rules` looks at: today's files, their earlier versions, the project's tooling and its sessions.

import { realpathSync } from "node:fs";
import type { RuleSubject } from "../../../core/analysis/rules";
import type { RuleHistory } from "../../../core/analysis/rules/history";
import type { TextVersion } from "../../../core/analysis/rules/identity";
import { CHECKS_FILE, isInstructions, type RuleSource } from "../../../core/analysis/rules/rule-set";
import { HARNESSES } from "../../../core/harnesses";
import type { HarnessFile } from "../../../core/model/evidence";
import { type Subject, shownPath } from "../../../core/model/interfaces/check";
import { gitHooksOf } from "../../../core/rules/evaluator/commands";
import { attempt } from "../../../core/util/attempt";
import { uniqueBy } from "../../../core/util/collections";
import { digestOfFile } from "../../../core/util/digest";
import { object, parseJson } from "../../../core/util/json";
import { folderOf, withSlashes } from "../../../core/util/recorded-paths";
import { maskFile } from "../../../core/util/secrets/files";
import { checkoutsOf } from "../../../db/exclusions/repository";
import { recordedVersions, ruleHistory } from "../../../db/sessions/rules";
import { homeOf, type Store } from "../../../db/store/connection";
import { committedTexts } from "../../git/file-versions";
import { CLIENTS } from "../../harnesses";
import { MAX_FILE_BYTES, THIS_DISK } from "../../system/disk";
import { readText, reinsHome } from "../../system/home";
import { subjectOf } from "./subject";

const ROLES: HarnessFile["role"][] = ["instructions", "rule", "pitfalls", "lint_rules"];
const NO_HISTORY: RuleHistory = { sessions: [], withTexts: () => [], mask: (_session, text) => text };
const MAX_MANIFESTS = 200;

/** A file in a subfolder is for that folder, unless the folder is a client's own. */
function scopeOf(file: HarnessFile, name: string): string[] {
  const globs = HARNESSES.flatMap(({ provenance }) => provenance?.scopeOf?.(file) ?? []);
  const isNested = file.role === "instructions" && /^[^.~/][^:]*\/(?:AGENTS|CLAUDE)[\w.]*\.md$/i.test(name);
  return globs.length === 0 && isNested ? [`/${folderOf(name)}/**`] : globs;
}

function sourcesOf(
  { project, home, files }: Subject,
  root: string,
  sent: Set<string>,
): (RuleSource & { savedAt: number })[] {
  const ofClients = CLIENTS.flatMap((client) => client.harnessFiles?.(THIS_DISK, project, []) ?? []);
  const scanned = new Set(files.map(({ path }) => path));
  const sources = [...files, ...ofClients].flatMap((file) => {
    const real = withSlashes(attempt(() => realpathSync.native(file.path)) ?? file.path);
    const own = shownPath(real, { project: root, home });
    // A file counts if it was sent, also under a name that this disk would not find.
    const name = sent.has(own) ? own : ([...sent].find((other) => other.toLowerCase() === own.toLowerCase()) ?? own);
    const role = file.role === "unloaded" && sent.has(name) ? "instructions" : file.role;
    const { text, modifiedAt: savedAt = Date.now() } = file;
    const scope = scopeOf(file, own);
    const isSample =
      role === "instructions" && scope.length > 0 && !scanned.has(withSlashes(file.path)) && !sent.has(name);
    return ROLES.includes(role) && !text.includes("\0") && !isSample ? { name: own, role, text, savedAt, scope } : [];
  });
  return uniqueBy(sources, ({ name }) => name);
}

function toolingOf({ project, tree }: Subject, root: string): RuleSubject["tooling"] {
  const manifests = tree.files.filter((path) => /(^|\/)package\.json$/.test(path)).slice(0, MAX_MANIFESTS);
  const scripts = new Map<string, string[]>();
  for (const path of manifests)
    for (const [name, line] of Object.entries(object(object(parseJson(tree.read(`${project}/${path}`))).scripts)))
      if (typeof line === "string") scripts.set(name, [...(scripts.get(name) ?? []), line]);
  return { scripts: Object.fromEntries(scripts), gitHooks: gitHooksOf((path) => tree.read(`${root}/${path}`)) };
}

/** `folder` is whole, with links followed. Without a store, there are only the rules. `scanned` saves reading the folder again. */
export function ruleSubject(
  folder: string,
  store: Store | undefined,
  from?: number,
  read = ruleHistory,
  scanned?: Subject,
): RuleSubject {
  const [checkout] = checkoutsOf(store ? homeOf(store) : reinsHome(), folder);
  const root = withSlashes(checkout?.root ?? folder);
  const onDisk = scanned?.project === root ? scanned : subjectOf(checkout?.root ?? folder);
  const history = store ? read(store, root, from) : NO_HISTORY;
  const sent = history.sessions.flatMap(({ windows }) => windows.flatMap(({ files }) => Object.keys(files)));
  const sources = sourcesOf(onDisk, root, new Set(sent));
  const today = sources.filter(isInstructions);
  const names = [...new Set([...today.map(({ name }) => name), ...sent])].filter(
    (name) => !/^(~|\/|\.\.|\w:)/.test(name),
  );
  const committed = (checkout ? committedTexts(root, names, MAX_FILE_BYTES) : []).map(
    ({ path: name, text: plain, ...when }): TextVersion => {
      const text = maskFile(plain);
      return { name, text, digest: digestOfFile(text), ...when };
    },
  );
  const recorded = store
    ? recordedVersions(store, history.sessions, new Set(committed.map(({ digest }) => digest)))
    : [];
  const known = [...committed, ...recorded];
  // Today's text is the latest, whatever the clocks said.
  const latest = known.reduce((last, { at }) => Math.max(last, at), 0);
  const current = today.map(({ name, text, savedAt }) => ({
    name,
    text,
    digest: digestOfFile(text),
    at: Math.max(savedAt, latest + 1),
  }));
  return {
    project: root,
    files: sources,
    config: readText(`${root}/${CHECKS_FILE}`) ?? "",
    versions: [...known, ...current],
    tooling: toolingOf(onDisk, root),
    history,
  };
}
