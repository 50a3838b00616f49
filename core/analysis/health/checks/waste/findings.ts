// From the sessions' rows to a finding.

import { harnessNamed } from "../../../../harnesses";
import type { Progress } from "../../../../model/health";
import {
  countSessions,
  type Detection,
  type History,
  type Lacks,
  type Seen,
  tooFew,
} from "../../../../model/interfaces/check";
import type { Economies } from "../../../../model/interfaces/harness";
import {
  type Claim,
  examplesOf,
  type Reckoning,
  reckon,
  WORTH_TELLING,
} from "../../../../model/interfaces/waste-check";
import { type Amount, added, type Saving, type SavingKind } from "../../../../model/waste";
import { append, groupBy, sum } from "../../../../util/collections";
import { progressOf } from "../../progress";
import { weightOf } from "./ledger";

export type Rows = Seen<Saving>[];

export const lacksUsage: Lacks = (_subject, { sessions }) =>
  tooFew(
    WORTH_TELLING.sessions,
    sessions.filter(({ waste }) => waste.firstRound),
    "sessions with each round's token counts",
  );

/** By subject, the earliest first. */
export function savingsIn({ sessions }: History, kind: SavingKind): Map<string, Rows> {
  const bySubject = new Map<string, Rows>();
  for (const use of sessions)
    for (const saving of use.waste.savings)
      if (saving.kind === kind) append(bySubject, saving.subject, { ...saving, use });
  return bySubject;
}

export function sparedBy(rows: Rows): Amount {
  return added(rows.map(({ spared }) => spared));
}

export function priceOfChange(rows: Rows): Amount & { times: number } {
  return { ...added(rows.map(({ price }) => price)), times: sum(rows, ({ price }) => price?.times ?? 0) };
}

export function progressIn(rows: Rows): Progress {
  const occasions = [...groupBy(rows, ({ use, hadOccasion }) => hadOccasion && use.root).values()].map((own) => ({
    at: Math.max(...own.map(({ use }) => use.startedAt)),
    failed: own.some(({ times }) => times > 0),
  }));
  return progressOf(occasions);
}

/** What the clients of these sessions offer, each sentence once. */
export function adviceOf(among: Seen<object>[], pick: (economies: Economies) => string | undefined): string {
  const offers = [...new Set(among.map(({ use }) => use.harness))].map((name) => harnessNamed(name).economies);
  return [...new Set(offers.flatMap((economies) => (economies && pick(economies)) ?? []))].join(" ");
}

type Words = Pick<Detection, "path" | "about" | "message" | "evidence" | "fix"> & Partial<Detection>;
type Figures = Pick<Reckoning, "worth" | "arithmetic"> & { times: number; among: Rows };

/** Nothing where the sum is small, or comes of one session. */
export function wasteFinding(rows: Rows, claim: Claim, spent: Amount, tell: (figures: Figures) => Words): Detection[] {
  const among = rows.filter(({ times }) => times > 0);
  const sessions = countSessions(among);
  if (sessions < WORTH_TELLING.sessions) return [];
  const { isSmall, worth, arithmetic, ...figures } = reckon(claim, spent);
  if (isSmall) return [];
  const times = sum(among, (row) => row.times);
  const examples = among.flatMap(({ use, example, spared }) =>
    example ? { ...example, use, weight: weightOf(spared) } : [],
  );
  return [{ ...figures, sessions, times, ...examplesOf(examples), ...tell({ worth, arithmetic, times, among }) }];
}
