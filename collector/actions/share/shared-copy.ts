// What is shared is the session's evidence, masked. All that a format shows is derived from that afresh, so that no
// title, preview or alert can hold a part of something that was masked.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import type { Evidence } from "../../../core/model/evidence";
import { factsOf } from "../../../core/model/facts";
import type { Placement } from "../../../core/model/projects";
import type { Breach } from "../../../core/model/rules";
import type { SessionContexts } from "../../../core/session/context/session-contexts";
import type { ExportReport } from "../../../core/sharing/files/vocabulary";
import { editEvidence } from "../../../core/sharing/masking/evidence";
import { changedHashes } from "../../../core/sharing/masking/hashes";
import { SharingMasker } from "../../../core/sharing/masking/sharing-masker";
import { maxBy } from "../../../core/util/collections";
import { catchUp } from "../../../db/derive";
import { storeEvidence } from "../../../db/evidence";
import { factLoader, sessionFacts } from "../../../db/evidence/facts";
import { belongingsOf } from "../../../db/queries/share";
import { listSessions, loadSession, loadSummary } from "../../../db/sessions";
import { placeAllAt } from "../../../db/sessions/checkouts";
import { loadContexts } from "../../../db/sessions/contexts";
import { loadConfig } from "../../../db/store/config";
import { type Store, writing } from "../../../db/store/connection";
import { openStore } from "../../../db/store/open";
import { sessionBreaches } from "../rules/breaches";

export interface SharedCopy {
  pieces(): Iterable<Evidence>;
  /** Known once the pieces have been gone through. */
  masked(): ExportReport["masked"];
  breaches(): Breach[] | undefined;
  derived<Result>(work: Work<Result>): Result;
}

export type OnProgress = (label: string, done: number, total: number) => void;

type Work<Result> = (store: Store, contexts: SessionContexts) => Result;

function workOn<Result>(store: Store, session: string | undefined, work: Work<Result>): Result {
  const contexts = session === undefined ? undefined : loadContexts(store, session);
  if (!contexts) throw new Error("The session cannot be put together from its records.");
  return work(store, contexts);
}

/** With the thresholds of the store that the pieces are from, so that it has the same alerts. */
function inScratchStore<Result>(
  from: Store,
  pieces: Iterable<Evidence>,
  placement: Placement,
  work: Work<Result>,
  onProgress?: OnProgress,
): Result {
  const folder = mkdtempSync(join(tmpdir(), "reins-export-"));
  const store = openStore(folder);
  placeAllAt(store, placement);
  try {
    const { limits, prices } = loadConfig(from);
    writeFileSync(join(folder, "config.json"), JSON.stringify({ alerts: limits, prices }));
    writing(store, () => {
      for (const piece of pieces) storeEvidence(store, piece, piece.run);
    });
    catchUp(
      store,
      ({ stage, done, total }) => stage === "reading" && onProgress?.("Reading the masked records", done, total),
    );
    // A session that is named after its opening words or its file has another name once those are masked.
    return workOn(store, maxBy(listSessions(store), ({ counts }) => counts.rounds)?.id, work);
  } finally {
    store.$client.close();
    rmSync(folder, { recursive: true });
  }
}

export function plainCopy(store: Store, session: string, onProgress?: OnProgress): SharedCopy {
  const { pieces } = belongingsOf(store, session);
  return {
    pieces: () => pieces((done, total) => onProgress?.("Copying records", done, total)),
    masked: () => null,
    breaches: () => sessionBreaches(store, session),
    derived: (work) => workOn(store, session, work),
  };
}

export function maskedCopy(store: Store, session: string, hidden: string[] = [], onProgress?: OnProgress): SharedCopy {
  const { names, pieces } = belongingsOf(store, session);
  const pass = (label: string): Iterable<Evidence> => pieces((done, total) => onProgress?.(label, done, total));
  const facts = sessionFacts(store, session);
  const steps = (loadSession(store, session)?.rounds ?? []).flatMap((round) => [round, ...round.toolCalls]);
  const masker = new SharingMasker(new Set([...names, ...steps.map(({ id }) => id)]), hidden);
  for (const home of [homedir(), ...factsOf(facts, "snapshot").flatMap(({ home }) => home ?? [])])
    masker.homes.add(home);
  for (const { project } of factsOf(facts, "session")) masker.homes.addThoseIn(`${project}/`);
  const onBinary = (bytes: Uint8Array): void => masker.leaveOut("opaque", Buffer.from(bytes).toString("latin1"));
  for (const _piece of editEvidence(pass("Looking for secrets"), masker.survey, onBinary));
  for (const [before, after] of changedHashes(facts, factLoader(store), masker.mask)) masker.renamed.set(before, after);
  // The clone's path is not in the records, so it is not given away. Their own root is, as they spell it.
  const root = loadSummary(store, session)?.root;
  const placement = { repository: null, root: root && masker.maskText(root) };
  const masked = (): Iterable<Evidence> => editEvidence(pass("Masking"), masker.mask, onBinary);
  return {
    pieces: masked,
    masked: () => masker.report(),
    // A rule's words are today's, and no part of the records that were searched. So only its place is given.
    breaches: () =>
      sessionBreaches(store, session)?.map(({ rule: { id, path, line }, round }) => ({
        rule: { id, path: masker.maskText(path), line, text: "" },
        round,
        text: "",
      })),
    derived: (work) => inScratchStore(store, masked(), placement, work, onProgress),
  };
}
