// Which repository each session is of. The answer is kept, as the folder that gave it may be deleted.

import { existsSync } from "node:fs";
import { and, eq, inArray, ne, or, sql } from "drizzle-orm";
import type { Placement, Reported } from "../../core/model/projects";
import { digest } from "../../core/util/digest";
import { foldersUp } from "../../core/util/recorded-paths";
import { checkoutOnDisk } from "../exclusions/checkout-on-disk";
import { checkouts, evidence, facts, sessions, stale } from "../schema";
import { among, homeOf, perStore, type Store, writing } from "../store/connection";
import { raiseRevision } from "../store/counters";
import { loadSummary } from ".";
import { listedAs } from "./list";

export type KeptCheckout = typeof checkouts.$inferSelect;

const keptQuery = perStore((store) =>
  store
    .select()
    .from(checkouts)
    .where(eq(checkouts.session, sql.placeholder("session")))
    .prepare(),
);

export function keptCheckout(store: Store, session: string): KeptCheckout | undefined {
  return keptQuery(store).get({ session });
}

const given = new WeakMap<Store, Placement>();

/** For the store of a masked copy, to which the disk must add nothing that was not masked. */
export function placeAllAt(store: Store, placement: Placement): void {
  given.set(store, placement);
}

/** The best that is known without asking git, and what is to be kept of it once the session is saved. */
export function placementOf(
  store: Store,
  session: string,
  reported: Reported | undefined,
  { isImported, hasNews }: { isImported: boolean; hasNews: boolean },
): { placement: Placement; toKeep?: KeptCheckout } {
  const fixed = given.get(store);
  if (fixed) return { placement: fixed };
  const kept = keptCheckout(store, session);
  const holds = kept?.repository && (kept.basis === "user" || kept.folder === reported?.folder);
  const known = holds ? { repository: kept.repository, root: kept.root ?? undefined } : undefined;
  if (known && kept?.basis !== "clues") return { placement: known };
  if (!reported || isImported) return { placement: { repository: null, root: reported?.root } };
  const { folder, root, addedTo } = reported;
  const row = ({ repository, root }: Placement, basis: KeptCheckout["basis"]): KeptCheckout => ({
    session,
    folder,
    repository,
    root: root ?? null,
    basis,
    tried: null,
  });
  const { isSure, ...found } = checkoutOnDisk(homeOf(store), folder) ?? { isSure: false, repository: null };
  if (isSure) return { placement: found, toKeep: row(found, "disk") };
  if (!known && !reported.isInGit && existsSync(folder)) return { placement: { repository: null } };
  const repository = addedTo && (checkoutOnDisk(homeOf(store), addedTo)?.repository ?? addedTo);
  const placement = known ?? (repository ? { repository, root } : { ...found, ...(root && { root }) });
  // What is new in the session may be a clue, so it is to be tried again.
  return { placement, toKeep: hasNews || !kept ? row(placement, "clues") : undefined };
}

const keepQuery = perStore(({ $client: client }) =>
  client.prepare<KeptCheckout>(`insert or replace into checkouts (session, folder, repository, root, basis, tried)
    values (@session, @folder, @repository, @root, @basis, @tried)`),
);

/** The caller holds the write lock. */
export function keepCheckout(store: Store, checkout: KeptCheckout): void {
  keepQuery(store).run(checkout);
}

/** Those that a session ran in, or was tied to. */
export function knownRepositories(store: Store): string[] {
  const rows = store.selectDistinct({ path: checkouts.repository }).from(checkouts).where(ne(checkouts.basis, "clues"));
  return rows
    .orderBy(checkouts.repository)
    .all()
    .flatMap(({ path }) => path ?? []);
}

/** Those that only clues can place and are yet to be tried against the `known` repositories, which `tried` stands for. */
export function unplacedSessions(store: Store): { known: string[]; tried: string; waiting: KeptCheckout[] } {
  const known = knownRepositories(store);
  const tried = digest(known.join("\0"));
  return { known, tried, waiting: untriedSessions(store, tried) };
}

/** With those in the folders above and below. */
function untriedSessions(store: Store, tried: string): KeptCheckout[] {
  const isOpen = and(
    eq(checkouts.basis, "clues"),
    inArray(checkouts.session, store.select({ id: sessions.id }).from(sessions)),
  );
  const rows = store.selectDistinct({ folder: checkouts.folder }).from(checkouts);
  const untried = new Set(
    rows
      .where(and(isOpen, sql`${checkouts.tried} is not ${tried}`))
      .all()
      .map(({ folder }) => folder),
  );
  if (untried.size === 0) return [];
  const above = new Set([...untried].flatMap(foldersUp));
  const isNear = (folder: string): boolean =>
    above.has(folder) || [folder, ...foldersUp(folder)].some((one) => untried.has(one));
  return store
    .select()
    .from(checkouts)
    .where(isOpen)
    .orderBy(checkouts.session)
    .all()
    .filter(({ folder }) => isNear(folder));
}

/** Returns whether any session's place has changed, which is then assembled again. Only the user undoes a tie. */
export function keepCheckouts(store: Store, answers: KeptCheckout[]): boolean {
  return writing(store, () => {
    let isChanged = false;
    for (const answer of answers) {
      const { session, repository, root, basis } = answer;
      const before = keptCheckout(store, session);
      const summary = loadSummary(store, session);
      if (!summary || (before?.basis === "user" && basis !== "user")) continue;
      keepCheckout(store, answer);
      if (repository === (before?.repository ?? null) && root === (before?.root ?? null)) continue;
      isChanged = true;
      const placed = listedAs({ ...summary, repository, root: root ?? undefined });
      store
        .update(sessions)
        .set({ ...placed, revision: raiseRevision(store) })
        .where(eq(sessions.id, session))
        .run();
      store
        .insert(stale)
        .values({ session, evidence: 0 })
        // An assembly that is under way in another process is then dropped.
        .onConflictDoUpdate({ target: stale.session, set: { evidence: sql`min(${stale.evidence}, 0) - 1` } })
        .run();
    }
    return isChanged;
  });
}

/** Those that have records in these transcript files, or in these pieces of evidence. */
export function sessionsOfEvidence(store: Store, paths: string[], pieces: number[]): string[] {
  const isInFiles = and(eq(evidence.channel, "transcript"), inArray(sql`${evidence.meta} ->> 'path'`, among(paths)));
  return store
    .selectDistinct({ id: facts.session })
    .from(evidence)
    .innerJoin(facts, eq(facts.evidence, evidence.id))
    .where(or(isInFiles, inArray(evidence.id, among(pieces))))
    .orderBy(facts.session)
    .all()
    .map(({ id }) => id);
}
