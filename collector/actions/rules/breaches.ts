// The rules that one session broke. They are judged when someone looks, so that a changed check applies at once.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { LRUCache } from "lru-cache";
import { Coverage } from "../../../core/analysis/rules";
import type { RuleHistory } from "../../../core/analysis/rules/history";
import { CHECKS_FILE } from "../../../core/analysis/rules/rule-set";
import { localProjectOf } from "../../../core/model/projects";
import type { Breach } from "../../../core/model/rules";
import { attempt } from "../../../core/util/attempt";
import { loadSummary } from "../../../db/sessions";
import { readyHistory, sessionHistory } from "../../../db/sessions/rules";
import { homeOf, type Store } from "../../../db/store/connection";
import { ruleSubject } from "../health/rule-subject";

/** Reading a project's rules costs much more than judging a session. A new file of rules is noticed after `ttl`. */
const recent = new LRUCache<string, { coverage: Coverage; stamp(): string; stamped: string }>({ max: 4, ttl: 60_000 });

function coverageFor(store: Store, folder: string, { sessions }: RuleHistory): Coverage {
  const sent = new Set(sessions.flatMap(({ windows }) => windows.flatMap(({ files }) => Object.values(files))));
  const key = JSON.stringify([homeOf(store), folder, [...sent].sort()]);
  const known = recent.get(key);
  if (known && known.stamp() === known.stamped) return known.coverage;
  const subject = ruleSubject(folder, store, 0, readyHistory);
  const paths = [CHECKS_FILE, ...subject.files.map(({ name }) => name)].map((name) => resolve(subject.project, name));
  const stamp = (): string => paths.map((path) => attempt(() => statSync(path).mtimeMs)).join();
  const coverage = new Coverage(subject);
  recent.set(key, { coverage, stamp, stamped: stamp() });
  return coverage;
}

/** Undefined where nothing was judged: the project is not on this machine, or none of its rules has a check. */
export function sessionBreaches(store: Store, id: string): Breach[] | undefined {
  const summary = loadSummary(store, id);
  const project = summary && localProjectOf(summary);
  if (!project || !attempt(() => statSync(project).isDirectory())) return undefined;
  // A replay or an export goes on without them, and `reins rules` tells what is wrong.
  return attempt(() => {
    const history = sessionHistory(store, id);
    return coverageFor(store, resolve(project), history).breachesIn(history);
  });
}
