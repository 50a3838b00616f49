// The calls that ran although a red line in their request forbade them.

import { LRUCache } from "lru-cache";
import type { HarnessFile } from "../../../../model/evidence";
import { fingerprint, type Mask } from "../../../../model/interfaces/check";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Breach } from "../../../../model/session-use";
import type { Round } from "../../../../model/vocabulary";
import { remembered } from "../../../../util/memo";
import { withSlashes } from "../../../../util/recorded-paths";
import { preview } from "../../../../util/text";
import { changesFiles } from "../../common/names";
import { denying, evaluate, type Permissions, type Place } from "../../permissions";
import { type RedLine, redLinesOf } from "../files/red-lines";
import { type MadeCall, wasPrompted } from "./calls";

/** Each costs the rebuilding of a request. */
const MAX_ROUNDS = 3;
const MAX_INPUT_CHARS = 1000;

/** A project's sessions have much the same files. */
const known = new LRUCache<string, RedLine[]>({ max: 2000 });

export function redLinesIn(files: HarnessFile[]): RedLine[] {
  return files.flatMap((file) =>
    remembered(known, fingerprint(file.path, file.role, file.text), () => redLinesOf([file])),
  );
}

/** Reading a file is forbidden by a Read rule only, and changing one by an Edit rule only. */
function ruleAgainst({ tool, input, cwd }: MadeCall, permissions: Permissions, place: Place): string | undefined {
  const rules = permissions.rules.filter((rule) => rule.tool !== "Read" || !changesFiles(tool));
  const found = evaluate(tool, input, { ...permissions, rules }, { ...place, cwd });
  return found.verdict === "deny" ? found.rules[0]?.text : undefined;
}

export function breachesOf(contexts: Contexts, calls: MadeCall[], place: Place, mask: Mask): Breach[] {
  const lines = redLinesIn(contexts.setting.files);
  if (lines.length === 0) return [];
  const permissions = denying(lines.flatMap(({ rules }) => rules));
  const rebuilt = new Set<Round>();
  const wasSent = ({ text }: RedLine, round: Round): boolean => {
    if (rebuilt.size < MAX_ROUNDS) rebuilt.add(round);
    const pieces = rebuilt.has(round) ? contexts.of(round).pieces : [];
    return pieces.some((piece) => piece.source.kind !== "model" && piece.text.includes(text));
  };
  const breaches = new Map<string, Breach>();
  // What a person approved at a prompt was their decision.
  for (const call of calls.filter((one) => one.outcome === "ran" && !wasPrompted(one)).reverse()) {
    const { tool, target, input, round } = call;
    const rule = ruleAgainst(call, permissions, place);
    if (!rule || breaches.has(rule) || (call.failed && tool !== "Bash")) continue;
    const line = lines.find((one) => one.rules.includes(rule) && wasSent(one, round));
    if (!line) continue;
    const json = JSON.stringify(input);
    breaches.set(rule, {
      at: round.startedAt,
      round: round.id,
      path: withSlashes(line.path),
      rule,
      tool,
      target: preview(mask(target)),
      input: json.length <= MAX_INPUT_CHARS && mask(json) === json ? input : undefined,
    });
  }
  return [...breaches.values()];
}
