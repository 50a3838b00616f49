import { expect, test } from "vitest";
import { standingSources } from "../../../core/protocols/reins-spans/attributes";
import { Prefixes } from "../../../core/session/context/prefixes";
import { loadExportable } from "../../../db/queries/export";
import { loadContexts } from "../../../db/sessions/contexts";
import { loadMasked } from "../../../db/sessions/masked";
import { SESSION, storeOf } from "../../support/evidence";
import { shuffled } from "../../support/random";
import { SECRETS, variedSession } from "../../support/varied-session";

const CASES = [1, 2, 3].flatMap((seed) => [false, true].map((isListed) => ({ seed, isListed })));

test.for(CASES)("a round's share of its run is its whole request, masked or not: %j", ({ seed, isListed }) => {
  const store = storeOf(variedSession(seed, isListed));
  for (const contexts of [loadContexts(store, SESSION), loadMasked(store, SESSION)]) {
    const { rounds } = contexts.session;
    expect(rounds.every(({ fidelity }) => fidelity === (isListed ? "verified" : "partial"))).toBe(true);
    const [prefixes, built] = [new Prefixes(contexts), new Set()];
    for (const round of seed === 3 ? shuffled(rounds, seed) : rounds) {
      const { whole, count, missing, news, standing, system } = prefixes.take(round);
      const { pieces, ...own } = contexts.of(round);
      expect(whole.pieces.slice(0, count)).toEqual(pieces);
      expect([missing, whole.isWhole, whole.fidelity]).toEqual([own.missing, own.isWhole, own.fidelity]);
      expect(news).toEqual(pieces.slice(pieces.findLastIndex(({ source }) => source.kind === "model") + 1));
      expect(system).toEqual(pieces.filter(({ part }) => part === "system"));
      expect(standingSources(standing, String)).toEqual(standingSources(pieces, String));
      built.add(whole);
    }
    expect(built.size).toBeLessThan(rounds.length / 2);
  }
  const { traces, spans } = loadExportable(store, SESSION, true);
  const sent = JSON.stringify(traces.flatMap(({ steps }) => steps.map((step) => spans.of(step))));
  expect(sent).toContain("GITHUB_TOKEN=");
  for (const secret of SECRETS) expect(sent).not.toContain(secret);
});
