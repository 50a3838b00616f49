// What the rules are judged on, and which wording of a rule each round had.

import type { InstructionWindow, RoundEvents, RuleEvent, SessionEvents } from "../../model/rules";
import type { Vitals } from "../../model/session-use";
import { indexAtTime } from "../../util/collections";
import type { RuleLineage, Wording } from "./identity";

export interface PastSession extends SessionEvents {
  session: string;
  /** Equal for a session and its forks. */
  root: string;
  vitals: Vitals;
}

export interface RuleHistory {
  /** The earliest first. */
  sessions: PastSession[];
  /** An event with the texts that its row leaves out: the added lines of an edit, or a command's lines and output. */
  withTexts(session: string, call: string, event: RuleEvent): RuleEvent[];
  /** Masks what is quoted from these sessions. */
  mask(session: string, text: string): string;
  /** Stores these sessions' `verdicts`, until the sessions change. */
  keepVerdicts?(sessions: PastSession[]): void;
}

export interface Standing {
  /** Left out where the rule was not there. */
  wording?: Wording;
  wasInWindow?: boolean;
}

export interface Placed {
  path: string;
  wordings: Wording[];
  /** Lint rules and pitfalls hold for all history, and are not sent with requests. */
  isTimeless: boolean;
}

/** The name of a file in a request. A client on macOS or Windows finds it by a name in any case. */
export function sentName({ files }: Pick<InstructionWindow, "files">, path: string): string | undefined {
  return files[path] ? path : Object.keys(files).find((name) => name.toLowerCase() === path.toLowerCase());
}

function digestIn(window: Pick<InstructionWindow, "files">, path: string): string | undefined {
  return window.files[sentName(window, path) ?? ""];
}

export function wordingIn(digests: string[], wordings: Wording[], lineage: RuleLineage): Wording | undefined {
  return wordings.findLast(({ key }) => digests.some((digest) => lineage.has(digest, key)));
}

/** By the request itself, else by the files that the session had, else by the date. */
export function standingOf(
  { path, wordings, isTimeless }: Placed,
  { windows, vitals }: PastSession,
  { window, at }: Pick<RoundEvents, "window" | "at">,
  lineage: RuleLineage,
): Standing {
  if (isTimeless) return { wording: wordings.at(-1) };
  const sent = windows[window]?.files ?? {};
  const inWindow = wordingIn(Object.values(sent), wordings, lineage);
  if (inWindow) return { wording: inWindow, wasInWindow: true };
  if (digestIn({ files: sent }, path)) return {};
  const isOnRecord = ({ files }: InstructionWindow): boolean => Object.keys(files).length > 0;
  const wasInWindow = windows.some(isOnRecord) ? false : undefined;
  const { stretches, fileSets, versions } = vitals;
  const stretch =
    stretches[
      Math.max(
        0,
        indexAtTime(stretches, at, (one) => one.at),
      )
    ];
  const had = fileSets[stretch?.files ?? -1]?.flatMap((index) => versions[index] ?? []);
  const elsewhere = windows.flatMap((own) => digestIn(own, path) ?? []);
  const digests = [...(had ?? []).flatMap(({ digest }) => digest ?? []), ...(had ? [] : elsewhere)];
  const isKnown = had ? !had.some(({ name, digest }) => name === path && !digest) : elsewhere.length > 0;
  const wording = isKnown ? wordingIn(digests, wordings, lineage) : wordings.findLast(({ since }) => since <= at);
  return { wording, wasInWindow };
}
