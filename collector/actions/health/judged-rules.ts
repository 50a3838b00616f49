// What a health scan needs to know of a project's rules.

import { resolve } from "node:path";
import { Coverage } from "../../../core/analysis/rules";
import type { Subject } from "../../../core/model/interfaces/check";
import type { JudgedRule } from "../../../core/model/rules";
import { withSlashes } from "../../../core/util/recorded-paths";
import type { Store } from "../../../db/store/connection";
import { enforcedSince, enforcementIn } from "./enforced-rules";
import { ruleSubject } from "./rule-subject";

export function judgedRules(scanned: Subject, store: Store, from: number): JudgedRule[] {
  const subject = ruleSubject(scanned.project, store, from, undefined, scanned);
  const { project, history } = subject;
  const coverage = new Coverage(subject);
  const broken = coverage.judged().filter(({ occasions }) => occasions.some(({ isKept }) => !isKept));
  const entries = coverage.entries.filter(({ id }) => broken.some((rule) => rule.id === id));
  const mechanisms = enforcementIn(project, entries, history).enforced;
  return broken.map((rule) => {
    const [entry, { enforced, obstacle } = {}] = [entries.find(({ id }) => id === rule.id), mechanisms.get(rule.id)];
    const change = entry && enforced?.isCurrent ? enforcedSince(project, entry, enforced) : rule.change;
    const path = withSlashes(
      resolve(
        project,
        rule.path.replace(/^~(?=\/)/, () => scanned.home),
      ),
    );
    return { ...rule, path, enforced, obstacle, change };
  });
}
