// Sessions for those who hand them to a backend, a model or a project's files.

import { eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Evidence } from "../../core/model/evidence";
import type { Finding } from "../../core/model/health";
import type { Session, Summary } from "../../core/model/session";
import { MaskedContexts } from "../../core/session/context/masked-contexts";
import type { SessionContexts } from "../../core/session/context/session-contexts";
import { turnDetail } from "../../core/session/details";
import { editEvidence } from "../../core/sharing/masking/evidence";
import { attempt } from "../../core/util/attempt";
import { remembered } from "../../core/util/memo";
import { Masker } from "../../core/util/secrets/masker";
import type { Find } from "../../core/util/secrets/vocabulary";
import { loadEvidence } from "../evidence";
import { factLoader, sessionFacts } from "../evidence/facts";
import { facts, sessionHealth } from "../schema";
import { perStore, reading, type Store, writing } from "../store/connection";
import { loadSession } from ".";
import { loadContexts } from "./contexts";
import { loadTurns } from "./turns";

/** Evidence never changes, so a growing session is searched only where it is new. */
const surveysOf = perStore(() => new LRUCache<string, { read: Set<number>; finds: Find[] }>({ max: 2000 }));

function idsIn({ id, rounds, turns, threads }: Session): Set<string> {
  const steps = [...turns, ...threads, ...rounds.flatMap((round) => [round, ...round.toolCalls, ...round.retries])];
  return new Set([id, ...steps.flatMap((step) => step.id ?? [])]);
}

/** It knows every secret that the session's evidence gives away, as the masker of an exported file does. */
export function maskerOf(store: Store, session: Session): Masker {
  const survey = remembered(surveysOf(store), session.id, () => ({ read: new Set<number>(), finds: [] }));
  const masker = new Masker(idsIn(session));
  for (const find of survey.finds) masker.learn(find);
  const rows = store.selectDistinct({ id: facts.evidence }).from(facts).where(eq(facts.session, session.id)).all();
  const unread = rows.map(({ id }) => id).filter((id) => !survey.read.has(id));
  function* pieces(): Generator<Evidence> {
    for (const id of unread.sort((a, b) => a - b)) {
      const piece = loadEvidence(store, id);
      if (piece) yield piece;
    }
  }
  for (const _piece of editEvidence(pieces(), masker.survey, () => undefined));
  for (const id of unread) survey.read.add(id);
  // A copy, as a part of a text keeps all of it in memory.
  survey.finds = structuredClone(masker.finds);
  return masker;
}

/** For a finding that quotes the session. Searching it takes a while, so what that found is kept beside its health. */
export function keptMaskerOf(
  store: Store,
  id: string,
  { id: finding, examples = [] }: Pick<Finding, "id" | "examples">,
): Masker {
  const own = eq(sessionHealth.session, id);
  let secrets = store.select({ secrets: sessionHealth.secrets }).from(sessionHealth).where(own).get()?.secrets;
  if (!secrets) {
    const session = loadSession(store, id);
    const found = session ? maskerOf(store, session).finds : [];
    // A scan needs no room on the disk.
    attempt(() => writing(store, () => store.update(sessionHealth).set({ secrets: found }).where(own).run()));
    secrets = found;
  }
  const masker = new Masker(new Set([finding, ...examples.flatMap(({ session, round }) => [session, round])]));
  for (const find of secrets) masker.learn(find);
  return masker;
}

const maskedOf = new WeakMap<SessionContexts, MaskedContexts>();

export function loadMasked(store: Store, id: string): MaskedContexts | undefined {
  return reading(store, () => {
    const plain = loadContexts(store, id);
    const mask = (own: SessionContexts): MaskedContexts =>
      new MaskedContexts(own, sessionFacts(store, id), maskerOf(store, own.session));
    return plain && remembered(maskedOf, plain, () => mask(plain));
  });
}

const titlesOf = perStore(() => new LRUCache<string, string>({ max: 20_000 }));

/** A list of sessions cannot wait for all their evidence to be searched. A title is made from the opening prompts. */
export function maskedTitle(store: Store, { id, title }: Summary): string {
  return remembered(titlesOf(store), `${id}\0${title}`, () => {
    const masker = new Masker();
    const turns = loadTurns(store, id);
    const start = title.slice(0, 20);
    for (const turn of turns.filter(({ prompt }, index) => index === 0 || prompt.startsWith(start)).slice(0, 3))
      masker.survey(turnDetail({ ...turn, hooks: [] }, factLoader(store)).prompt, "");
    return masker.maskText(title);
  });
}
