// What a project's rules are judged on: the kept events of its sessions, and the texts that those leave out.

import { and, eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { changeOf, type LessonCall, stepsOf } from "../../core/analysis/lessons/calls";
import { commandLines, outputLines } from "../../core/analysis/lessons/occurrences";
import type { PastSession, RuleHistory } from "../../core/analysis/rules/history";
import type { TextVersion } from "../../core/analysis/rules/identity";
import { instructionsIn } from "../../core/analysis/rules/sent-instructions";
import { loadAs } from "../../core/model/facts";
import type { RuleEvent, SessionEvents } from "../../core/model/rules";
import type { SessionHealth } from "../../core/model/session-use";
import { attempt } from "../../core/util/attempt";
import { remembered } from "../../core/util/memo";
import type { Masker } from "../../core/util/secrets/masker";
import { factLoader } from "../evidence/facts";
import { sessionHealth } from "../schema";
import { type Store, writing } from "../store/connection";
import { loadSession } from ".";
import { loadContexts } from "./contexts";
import { healthOfSession, healthOfSessions, readyHealth } from "./health";
import { keptMaskerOf } from "./masked";

function historyFrom(store: Store, health: SessionHealth[]): RuleHistory {
  const rows = new Map<string, { revision: number; events: SessionEvents }>();
  const sessions = health.flatMap(({ use: { session, root }, vitals }) => {
    const own = eq(sessionHealth.session, session);
    const { events, revision = -1 } =
      store
        .select({ events: sessionHealth.events, revision: sessionHealth.revision })
        .from(sessionHealth)
        .where(own)
        .get() ?? {};
    if (events) rows.set(session, { revision, events });
    return events ? { ...events, session, root, vitals } : [];
  });
  const load = factLoader(store);
  const [calls, maskers] = [new LRUCache<string, Map<string, LessonCall>>({ max: 1 }), new Map<string, Masker>()];
  const callsOf = (id: string): Map<string, LessonCall> => {
    const session = loadSession(store, id);
    return new Map((session ? stepsOf(session, load) : []).map((step) => [step.call.id, step]));
  };
  const withTexts = (session: string, call: string, event: RuleEvent): RuleEvent[] => {
    const step = remembered(calls, session, () => callsOf(session)).get(call);
    if (!step) return [event];
    if (event.on === "edit") return [step.path === event.path ? { ...event, change: changeOf(step, load) } : event];
    return [
      event,
      { on: "command", lines: commandLines(step, load) },
      { on: "output", lines: outputLines(step, load) },
    ];
  };
  const mask = (session: string, text: string): string =>
    remembered(maskers, session, () => keptMaskerOf(store, session, { id: session })).maskText(text);
  const keep = ({ session, verdicts }: PastSession): void => {
    const row = rows.get(session);
    if (!row) return;
    const isSame = and(eq(sessionHealth.session, session), eq(sessionHealth.revision, row.revision));
    const events = { ...row.events, verdicts };
    store.update(sessionHealth).set({ events }).where(isSame).run();
  };
  // A scan needs no room on the disk.
  return { sessions, withTexts, mask, keepVerdicts: (all) => attempt(() => writing(store, () => all.forEach(keep))) };
}

/** `project` has slashes. */
export function ruleHistory(store: Store, project: string, from = 0): RuleHistory {
  return historyFrom(store, healthOfSessions(store, project, from));
}

/** Without the sessions that are still to be worked out, which could take a minute. */
export function readyHistory(store: Store, project: string): RuleHistory {
  return historyFrom(store, readyHealth(store, project));
}

export function sessionHistory(store: Store, id: string): RuleHistory {
  return historyFrom(store, healthOfSession(store, id));
}

/** The instruction files that the sessions had, but for the versions whose digests are `known`. */
export function recordedVersions(store: Store, sessions: PastSession[], known: Set<string>): TextVersion[] {
  const load = factLoader(store);
  const found = new Map<string, TextVersion | undefined>();
  const add = (name: string, digest: string, at: number, read: () => string | undefined): void => {
    if (known.has(digest) || found.has(digest)) return;
    const text = read();
    found.set(digest, text === undefined ? undefined : { name, digest, at, text });
  };
  for (const { session, vitals, windows } of sessions) {
    for (const { name, digest, source, savedAt } of vitals.versions) {
      if (!digest || !source || !/\.mdc?$/i.test(name)) continue;
      add(name, digest, savedAt || vitals.startedAt, () => {
        const file = loadAs(load, "snapshot", source.ref)?.content?.[source.index];
        return file?.role === "instructions" || file?.role === "rule" ? file.text : undefined;
      });
    }
    for (const { files, round: id } of windows)
      for (const [name, digest] of Object.entries(files))
        add(name, digest, vitals.startedAt, () => {
          const contexts = loadContexts(store, session);
          const round = contexts?.session.rounds.find((own) => own.id === id);
          return contexts && round && instructionsIn(contexts, round).get(name);
        });
  }
  return [...found.values()].flatMap((version) => version ?? []);
}
