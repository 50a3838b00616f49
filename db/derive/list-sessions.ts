// The light pass. It reads only those facts that the list depends on, and saves each request's bill where deriving
// does. A fork's copies therefore count once, whichever of its sessions are derived by now.

import { and, eq, inArray } from "drizzle-orm";
import type { Ref } from "../../core/model/evidence";
import { type Fact, factsOf, type LoadFact } from "../../core/model/facts";
import type { Assembled } from "../../core/session/assemble";
import { outlineSession } from "../../core/session/assemble/outline";
import { skimEvidence } from "../../core/session/read-evidence";
import { attempt } from "../../core/util/attempt";
import { extended, groupBy } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { loadEvidence } from "../evidence";
import { markOf } from "../evidence/gate";
import { namesTiedTo, sessionFor } from "../evidence/ties";
import { backlog, stale } from "../schema";
import { loadSummary } from "../sessions";
import { placementOf } from "../sessions/checkouts";
import { priceBook, saveLearnedPrices } from "../sessions/prices";
import { loadConfig } from "../store/config";
import { perStore, type Store, writing } from "../store/connection";
import { putFirst, unreadPieces, type Waiting } from "./backlog";
import { saveRead } from "./read-facts";
import { forgetSession, saveOutline } from "./save-session";

/** By evidence. */
type Skimmed = Map<number, Fact[]>;

const statements = perStore(({ $client: client }) => ({
  hasFacts: client.prepare("select 1 from facts where session = ?"),
  drop: client.prepare("delete from backlog where evidence = ? and session = ? and not is_read"),
  put: client.prepare(
    "insert into backlog (evidence, session, at) values (?, ?, ?) on conflict do update set to_list = 0",
  ),
  rename: client.prepare("update or ignore backlog set session = ? where session = ?"),
  outdated: client.prepare<[], { session: string }>(`select session from stale
    where exists (select 1 from backlog where session = stale.session and not is_read)
    and not exists (select 1 from facts where session = stale.session)`),
}));

function* skim(store: Store, ids: number[], skimmed: Skimmed): Generator<void> {
  for (const id of ids.filter((one) => !skimmed.has(one))) {
    const evidence = loadEvidence(store, id);
    const found = (evidence ? skimEvidence(evidence) : []).map((reading, index) =>
      Object.assign(reading, { ref: [id, index] satisfies Ref }),
    );
    skimmed.set(id, found);
    const ties = factsOf(found, "tie");
    if (ties.length > 0)
      writing(store, () => saveRead(store, { id, ties, found: [], packed: [], traces: [], problems: [] }));
    yield;
  }
}

function bySession(store: Store, skimmed: Skimmed): Map<string, Fact[]> {
  const homes = new Map<string, string>();
  const homeOf = ({ type, session }: Fact): string | undefined =>
    type === "tie" ? undefined : remembered(homes, session, () => sessionFor(store, session));
  const inOrder = [...skimmed].sort(([a], [b]) => a - b);
  return groupBy(
    inOrder.flatMap(([, found]) => found),
    homeOf,
  );
}

function outline(store: Store, id: string, found: Fact[], load: LoadFact): Assembled {
  const own = found.map((fact) => (fact.session === id ? fact : extended(fact, { session: id, keptAs: fact.session })));
  return outlineSession(
    own,
    load,
    (reported, isImported) => placementOf(store, id, reported, { isImported, hasNews: true }).placement,
    priceBook(store, id, loadConfig(store).prices),
  );
}

/** One that turned out to be excluded is never shown. */
function show(store: Store, assembled: Assembled): void {
  const { id, project } = assembled.session;
  if (project === null && markOf(store, id)) return;
  saveOutline(store, assembled);
  if (assembled.learned.size > 0) saveLearnedPrices(store, assembled);
}

function listAgain(store: Store, ids: string[]): void {
  if (ids.length === 0) return;
  const unread = and(inArray(backlog.session, ids), eq(backlog.isRead, false));
  store.update(backlog).set({ toList: true }).where(unread).run();
}

/** A later session may have taught a price that they borrow. */
function listAgainOutdated(store: Store): void {
  const ids = statements(store)
    .outdated.all()
    .map(({ session }) => session);
  if (ids.length === 0) return;
  listAgain(store, ids);
  store.delete(stale).where(inArray(stale.session, ids)).run();
}

/** Lists the sessions that have records in these logs, and files each piece of the logs under its sessions. */
export function* listSteps(store: Store, { session: name, at }: Omit<Waiting, "toList">): Generator<void> {
  const pieces = unreadPieces(store, name);
  const skimmed: Skimmed = new Map();
  yield* skim(store, pieces, skimmed);
  const wanted = [...bySession(store, skimmed).keys()];
  // Other logs may hold more of them, under any of their names.
  const held = wanted.flatMap((id) => namesTiedTo(store, id)).flatMap((one) => unreadPieces(store, one));
  yield* skim(store, held, skimmed);
  const found = bySession(store, skimmed);
  const load: LoadFact = ([id, index]) => skimmed.get(id)?.[index];
  // Deriving it reports the fault.
  const outlines = wanted.flatMap((id) => attempt(() => outline(store, id, found.get(id) ?? [], load)) ?? []);

  writing(store, () => {
    const { drop, put, rename, hasFacts } = statements(store);
    // A prune, too, would have seen them read.
    const unread = new Set(pieces.filter((id) => drop.run(id, name).changes > 0));
    if (unread.size === 0) return;
    const homeless = new Set(unread);
    for (const id of wanted) {
      const endedAt = Math.min(outlines.find(({ session }) => session.id === id)?.session.endedAt ?? at, Date.now());
      for (const piece of new Set(found.get(id)?.map(({ ref }) => ref[0]))) {
        if (unread.has(piece)) put.run(piece, id, endedAt);
        homeless.delete(piece);
      }
      for (const alias of namesTiedTo(store, id).slice(1)) {
        rename.run(id, alias);
        if (loadSummary(store, alias)?.pending) forgetSession(store, alias);
      }
    }
    for (const piece of homeless) put.run(piece, wanted[0] ?? name, 0);
    // The logs are not all there is of one that was derived before, so only deriving it again brings its row up to date.
    const grown = wanted.filter((id) => hasFacts.get(id));
    for (const id of grown) putFirst(store, id);
    for (const assembled of outlines) if (!grown.includes(assembled.session.id)) show(store, assembled);
    // Another thread may have listed another log of one meanwhile.
    const lacksSome = (id: string): boolean => unreadPieces(store, id).some((piece) => !skimmed.has(piece));
    listAgain(
      store,
      wanted.filter((id) => !grown.includes(id) && lacksSome(id)),
    );
    listAgainOutdated(store);
  });
  yield;
}
