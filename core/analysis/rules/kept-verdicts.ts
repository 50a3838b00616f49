// A health scan runs often, and a check of added lines must read every edit, so a scan judges only what is new to it.

import type { Surroundings } from "../../rules/evaluator";
import { type CompiledCheck, patternsIn } from "../../rules/evaluator/patterns";
import { digest } from "../../util/digest";
import { isRunaway } from "../lessons/patterns";
import type { PastSession, RuleHistory } from "./history";
import { type Occasion, occasionsIn } from "./judge";

const MAX_CHARS = 300;

/** Between words, so that a secret is still whole when it is masked. */
const shortened = (text: string): string =>
  text.length > MAX_CHARS ? text.slice(0, MAX_CHARS).replace(/\S*$/, "…") : text;

/** The occasions of each session, in which only a breach has a text. */
export function keptOccasions(
  history: RuleHistory,
  checks: CompiledCheck[],
  around: Surroundings,
): (past: PastSession) => Omit<Occasion, "about">[] {
  const setting = digest(JSON.stringify(around));
  const keys = new Map(
    checks.map((check) => [check, digest(setting + JSON.stringify(check, (name, own) => (name === "line" ? 0 : own)))]),
  );
  const outdated = history.sessions.filter((past) => {
    const missing = [...keys].flatMap(([check, key]) => (past.verdicts?.[key] ? [] : check));
    if (missing.length === 0) return false;
    const found = occasionsIn(past, missing, around, (call, event) => history.withTexts(past.session, call, event));
    const places = new Map(past.rounds.map((round, index) => [round, index]));
    const verdictsOf = (check: CompiledCheck): NonNullable<PastSession["verdicts"]>[string] =>
      found
        .filter((own) => own.check === check)
        .map(({ round, call, text, isKept, isExcused }) => ({
          round: places.get(round) ?? -1,
          call,
          ...(!isKept && { text: shortened(text) }),
          ...(isExcused && { isExcused }),
        }));
    const sound = [...keys].filter(([check]) => !patternsIn(check).some(isRunaway));
    past.verdicts = Object.fromEntries(sound.map(([check, key]) => [key, past.verdicts?.[key] ?? verdictsOf(check)]));
    return true;
  });
  if (outdated.length > 0) history.keepVerdicts?.(outdated);
  return ({ verdicts, rounds }) =>
    [...keys].flatMap(([check, key]) =>
      (verdicts?.[key] ?? []).flatMap(({ round: index, call, text, isExcused = false }) => {
        const round = rounds[index];
        return round ? { check, round, call, text: text ?? "", isKept: text === undefined, isExcused } : [];
      }),
    );
}
