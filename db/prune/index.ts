import { eq, inArray, isNotNull } from "drizzle-orm";
import { isConversation, isExact, isJoinKey } from "../../core/protocols/wire/ties";
import { digest } from "../../core/util/digest";
import { catchUp, deriveSteps } from "../derive";
import { setMark } from "../evidence/gate";
import { sessionFor } from "../evidence/ties";
import { hasBacklog } from "../evidence/waiting";
import { evalRuns, facts, scans, ties, withheld } from "../schema";
import { among, type Store, writing } from "../store/connection";
import { counter } from "../store/counters";
import { namesOfSessions, piecesAround, piecesWithUnread, restOfRuns } from "./belongings";
import { type Choice, projectOf } from "./choose";
import { eraseSessions, eraseUnread } from "./erase";
import { inBatches } from "./room";

const MARKED_AT_ONCE = 5000;

function hasFacts(store: Store, name: string): boolean {
  return (
    store
      .select({ name: facts.name })
      .from(facts)
      .where(eq(facts.session, sessionFor(store, name)))
      .get() !== undefined
  );
}

/** The files and traces that some session has. */
function ownedNames(store: Store): Set<string> {
  const sessions = store.selectDistinct({ id: facts.session }).from(facts).all();
  return new Set(
    [
      ...namesOfSessions(
        store,
        sessions.map(({ id }) => id),
      ).values(),
    ].flat(),
  );
}

/**
 * Takes the choice out of the tables, and keeps it from coming back. `isForGood`: what its sessions do later is not
 * recorded either, as each request would repeat the conversation.
 */
export function erase(store: Store, choice: Choice, isForGood: boolean): void {
  const sessions = choice.sessions.map(({ id }) => id);
  const names = namesOfSessions(store, sessions);
  inBatches(store, choice.sessions, MARKED_AT_ONCE, (batch) => {
    for (const { id, summary } of batch) {
      // The next conversation that opens with the same words will go by the same name.
      const until = isForGood && !isConversation(id) ? null : Math.max(Date.now(), summary?.endedAt ?? 0);
      for (const name of names.get(id) ?? [])
        if (!isJoinKey(name)) setMark(store, name, { until, exclusion: null, sweepFrom: null });
    }
  });
  writing(store, () => {
    store
      .delete(scans)
      .where(inArray(scans.id, among(choice.scans)))
      .run();
    store
      .delete(evalRuns)
      .where(inArray(evalRuns.id, among(choice.evalRuns)))
      .run();
  });
  catchUp(store);
  const all = new Set([...names.values()].flat());
  const { pieces, strays } = restOfRuns(store, sessions);
  eraseUnread(store, piecesAround(store, sessions), ({ name }) => name !== undefined && all.has(name));
  eraseSessions(store, [...sessions, ...strays], (session) => names.get(session) ?? [session]);
  const loose = [...pieces, ...choice.loose];
  const owned = loose.length > 0 ? ownedNames(store) : new Set();
  eraseUnread(store, loose, ({ name }) => name === undefined || !(owned.has(name) || hasFacts(store, name)));
}

/**
 * Erases the records that were stored before another showed that they are of an excluded project or a pruned session.
 * Returns whether there were any. A session that was known to be in some project is not such a one: it stays.
 */
export function eraseLatecomers(store: Store): boolean {
  const due = store.select().from(withheld).where(isNotNull(withheld.sweepFrom)).all();
  if (due.length === 0) return false;
  Array.from(deriveSteps(store));
  // Until an upgrade is through, it is not known which sessions have a project.
  if (hasBacklog(store)) return false;
  const erasures = counter(store, "erasures");
  const digests = new Set(due.map(({ name }) => name));
  const isDue = (name: string): boolean => digests.has(digest(name));
  const named = store.selectDistinct({ name: facts.name, session: facts.session }).from(facts).all();
  const met = store
    .select()
    .from(ties)
    .all()
    .filter((tie) => isExact(tie) && isJoinKey(tie.to) && isDue(tie.to));
  const found = new Set([
    ...named.flatMap(({ name, session }) => (isDue(name) || isDue(session) ? session : [])),
    ...met.map(({ name }) => sessionFor(store, name)).filter((session) => hasFacts(store, session)),
  ]);
  const sessions = [...found].filter((session) => projectOf(store, session) === undefined);
  const names = namesOfSessions(store, [...found]);
  const namesIn = (ids: string[]): Set<string> => new Set(ids.flatMap((id) => names.get(id) ?? []));
  const [gone, all] = [namesIn(sessions), namesIn([...found])];
  const from = due.reduce((earliest, { sweepFrom }) => Math.min(earliest, sweepFrom ?? earliest), Date.now());
  eraseUnread(
    store,
    piecesWithUnread(store, from, Date.now()),
    ({ name }) => name !== undefined && (all.has(name) ? gone.has(name) : isDue(name)),
  );
  eraseSessions(store, sessions, (session) => names.get(session) ?? []);
  store
    .update(withheld)
    .set({ sweepFrom: null })
    .where(inArray(withheld.name, among([...digests])))
    .run();
  return counter(store, "erasures") !== erasures;
}
