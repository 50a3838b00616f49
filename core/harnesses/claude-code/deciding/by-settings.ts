// The switches under `permissions` that refuse a call with no rule.

import type { Verdict } from "../../../model/interfaces/harness";
import { lineOrigin, type Moment } from "../../../model/snapshots";
import type { Source } from "../../../model/sources";
import { object, parseJson } from "../../../util/json";
import { jsonDeclaration } from "../common/declarations";
import { REFUSALS } from "./refusals";

const OUTSIDE_READS = "blockReadsOutsideWorkingDirectories";
const NO_PROMPTS = "denyInsteadOfPrompting";

function whereSet(key: string, { files }: Moment): Source | undefined {
  const file = files.find(
    ({ role, text }) => role === "settings" && object(object(parseJson(text)).permissions)[key] === true,
  );
  const line = file && jsonDeclaration(file).lineOf(["permissions", key]);
  return file && { kind: "harness", path: file.path, line, ...lineOrigin(file) };
}

export function withSettings(verdict: Verdict, moment: Moment): Verdict {
  const { outcome, decision } = verdict;
  if (outcome !== "denied") return verdict;
  if (decision.mechanism === "setting")
    return { outcome, decision: { ...decision, source: whereSet(OUTSIDE_READS, moment) } };
  // The client words it the same wherever it may not prompt, so only the settings can tell why.
  const source = decision.detail === REFUSALS.noPrompt.detail ? whereSet(NO_PROMPTS, moment) : undefined;
  if (!source) return verdict;
  const detail = `It needed approval, and permissions.${NO_PROMPTS} refuses such a call.`;
  return { outcome, decision: { ...decision, mechanism: "setting", certainty: "inferred", detail, source } };
}
