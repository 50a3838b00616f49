// The commits that changed a project's harness.

import { homedir } from "node:os";
import { byName } from "../../../core/analysis/health/trend/versions";
import { ABSENT, type FileEdit, type Revision } from "../../../core/analysis/health/trend/vocabulary";
import type { Vitals } from "../../../core/model/session-use";
import { DAY_MS } from "../../../core/util/days";
import { digestOfFile } from "../../../core/util/digest";
import { remembered } from "../../../core/util/memo";
import { withSlashes } from "../../../core/util/recorded-paths";
import { maskFile } from "../../../core/util/secrets/files";
import { maskSettings } from "../../../core/util/secrets/settings";
import { readBlobs } from "../../git/blobs";
import { USUAL_BRANCHES } from "../../git/heads";
import { type History, historyOf, type Version } from "../../git/history";
import { firstClientWith } from "../../harnesses";
import { MAX_FILE_BYTES } from "../../system/disk";

/** A branch may lack a change that was made this long before its first session. */
const LOOK_BACK_MS = 30 * DAY_MS;

function ancestorsOf({ commits }: History, tips: (string | undefined)[]): Set<string> {
  const found = new Set(tips.flatMap((tip) => tip ?? []));
  for (const hash of found) for (const parent of commits.get(hash)?.parents ?? []) found.add(parent);
  return found;
}

/** A clone also holds branches that none of these sessions was on, and tools' own refs. */
function tipsOf({ refs }: History, sessions: Vitals[]): (string | undefined)[] {
  const branches = new Set(sessions.flatMap(({ branches }) => branches));
  return [
    ...[...refs].flatMap(([ref, tip]) => (branches.has(ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "")) ? tip : [])),
    ...sessions.flatMap(({ versions }) => versions.map(({ commit }) => commit)),
  ];
}

/** The earliest first. `project` is a folder in the checkout at `root`, and `sessions` have the earliest first. */
export function harnessCommits(project: string, root: string, sessions: Vitals[]): Revision[] {
  const since = (sessions[0]?.startedAt ?? 0) - LOOK_BACK_MS;
  const history = sessions.length > 0 ? historyOf(root, since) : undefined;
  if (!history) return [];
  const place = { root: withSlashes(root), home: withSlashes(homedir()) };
  const names = new Set([
    ...byName(firstClientWith("folders").find(project, []).found, place).keys(),
    ...sessions.flatMap(({ versions }) => versions.map(({ name }) => name)),
  ]);
  const usualTips = USUAL_BRANCHES.map((ref) => history.refs.get(ref));
  const onMain = ancestorsOf(history, [usualTips.find(Boolean)]);
  const wanted = ancestorsOf(history, [...usualTips, ...tipsOf(history, sessions)]);

  const commits = [...history.commits.values()].reverse().flatMap((commit) => {
    const own = commit.at >= since && wanted.has(commit.hash) ? commit.changes : [];
    const changes = own.filter(({ path, isLink }) => names.has(path) && !isLink);
    const trees = changes.length > 0 ? commit.parents.map((parent) => history.treeOf(parent)) : [];
    // The first commit of a shallow clone seems to add every file.
    if (trees.length === 0 || trees.includes(undefined)) return [];
    return { commit, changes: changes.map((to) => ({ to, from: trees.map((tree) => tree?.(to.path)) })) };
  });
  const blobs = commits.flatMap(({ changes }) => changes.flatMap(({ from, to }) => [...from, to]));
  const texts = readBlobs(root, new Set(blobs.flatMap((version) => version?.blob ?? [])), MAX_FILE_BYTES);

  const masked = new Map<string, { text: string; digest: string }>();
  const read = (version: Version | undefined): { text: string; digest: string } | undefined => {
    if (!version?.blob || version.isLink) return { text: "", digest: ABSENT };
    const plain = texts.get(version.blob);
    if (plain === undefined) return undefined;
    return remembered(masked, version.blob, () => {
      const text = version.path.endsWith(".json") ? maskSettings(plain) : maskFile(plain);
      return { text, digest: digestOfFile(text) };
    });
  };
  return commits.map(({ commit: { hash, at, subject, parents }, changes }) => ({
    id: `commit-${hash.slice(0, 12)}`,
    at,
    commit: hash,
    subject: maskFile(subject),
    isMerge: parents.length > 1,
    isOnMain: onMain.has(hash),
    edits: changes.flatMap(({ from, to }): FileEdit[] => {
      const [after, ...sources] = [to, ...from].map(read);
      const [before] = sources;
      if (!before || !after || before.digest === after.digest) return [];
      const digests = sources.flatMap((source) => source?.digest ?? []);
      return [{ name: to.path, from: digests, to: after.digest, before: () => before.text, after: () => after.text }];
    }),
  }));
}
