import { expect, test } from "vitest";
import { embeddedSource } from "../../../app/_exported/embedded-source";
import { pageViews } from "../../../collector/actions/share/page-rounds";
import { maskedCopy } from "../../../collector/actions/share/shared-copy";
import { standingSources } from "../../../core/protocols/reins-spans/attributes";
import { compareRounds } from "../../../core/session/context/changes";
import { Prefixes } from "../../../core/session/context/prefixes";
import { textAt } from "../../../core/sharing/files/text-pool";
import { sawView, tokenScale } from "../../../core/views/round/saw";
import { candidatesView, hooksView } from "../../../core/views/round/views";
import { loadExportable } from "../../../db/queries/export";
import { loadRawRecords } from "../../../db/queries/round";
import { loadContexts } from "../../../db/sessions/contexts";
import { loadMasked } from "../../../db/sessions/masked";
import { SESSION, storeOf } from "../../support/evidence";
import { shuffled } from "../../support/random";
import { SECRETS, variedRequests, variedSession } from "../../support/varied-session";

const EVIDENCE = {
  partial: (seed) => variedSession(seed, false),
  verified: (seed) => variedSession(seed, true),
  exact: variedRequests,
};
const CASES = [1, 2, 3].flatMap((seed) => Object.keys(EVIDENCE).map((fidelity) => ({ seed, fidelity })));

test.for(CASES)("a round's share of its run is its whole request, masked or not: %j", ({ seed, fidelity }) => {
  const store = storeOf(EVIDENCE[fidelity](seed));
  for (const contexts of [loadContexts(store, SESSION), loadMasked(store, SESSION)]) {
    const { rounds } = contexts.session;
    expect(rounds.every((round) => round.fidelity === fidelity)).toBe(true);
    const [prefixes, built] = [new Prefixes(contexts), new Set()];
    for (const round of seed === 3 ? shuffled(rounds, seed) : rounds) {
      const { whole, count, missing, news, standing, system } = prefixes.take(round);
      const { pieces, ...own } = contexts.of(round);
      expect([...system, ...whole.pieces.slice(0, count).filter(({ part }) => part !== "system")]).toEqual(pieces);
      expect([missing, whole.isWhole, whole.fidelity]).toEqual([own.missing, own.isWhole, own.fidelity]);
      const isSaid = ({ part }) => part === "messages";
      const latest = pieces.slice(pieces.findLastIndex(({ source }) => source.kind === "model") + 1);
      expect(news.filter(isSaid)).toEqual(latest.filter(isSaid));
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

test.for(CASES.slice(0, 5))("an exported page answers as the dashboard does: %j", async ({ seed, fidelity }) => {
  const store = storeOf(EVIDENCE[fidelity](seed));
  const plain = (view) => JSON.parse(JSON.stringify(view));
  const [data, answers] = maskedCopy(store, SESSION).derived((copy, contexts) => [
    plain({ session: contexts.session, ...pageViews(copy, contexts) }),
    contexts.session.rounds.map((round) => ({
      context: sawView(contexts, round),
      hooks: hooksView(contexts, round),
      changes: { ...compareRounds(contexts, round), tokensPerChar: tokenScale(contexts, round).tokensPerChar },
      raw: loadRawRecords(copy, round.refs.evidence),
      candidates: candidatesView(contexts, round, null),
    })),
  ]);
  const ask = embeddedSource(data);
  for (const [index, { id }] of data.session.rounds.entries())
    for (const [view, answer] of Object.entries(answers[index]))
      expect(plain(await ask(view, id)), `${view} of ${id}`).toEqual(plain(answer));
  const deliveries = answers.flatMap(({ hooks }) => hooks).map(({ delivery }) => delivery?.state);
  if (fidelity !== "exact") expect(deliveries).toContain("delivered");
  const all = JSON.stringify([data.session, data.pool.map((_entry, number) => textAt(data.pool, number))]);
  expect(all).toContain("GITHUB_TOKEN=");
  for (const secret of SECRETS) expect(all).not.toContain(secret);
});
