import { expect, test } from "vitest";
import { why } from "../../../core/analysis/why";
import { Query } from "../../../core/analysis/why/query";
import { SessionContexts } from "../../../core/session/context/session-contexts";
import { indexSteps } from "../../../db/derive";
import { factLoader, sessionFacts } from "../../../db/evidence/facts";
import { askWhy } from "../../../db/queries/search";
import { usesIn } from "../../../db/search/candidates";
import { loadSession } from "../../../db/sessions";
import { indexed } from "../../support/contexts";
import { logged, SESSION, storeOf } from "../../support/evidence";
import { use } from "../../support/model";
import { Transcript } from "../../support/transcript";
import { variedSession } from "../../support/varied-session";

class WholeRequests extends SessionContexts {
  override outlineOf() {
    return undefined;
  }
}

const contextsIn = (store, Kind, load = factLoader(store)) =>
  new Kind(loadSession(store, SESSION), sessionFacts(store, SESSION), load);
const fromWhole = (store, text) =>
  why(new Query(text), [{ contexts: contextsIn(store, WholeRequests), mayHold: () => true }], 1);

const TEXTS = [
  ...["cart.ts", "export {}", "Step 2", "Found", "Monday", "Rather not", "Look agent", "Validate input"],
  ...["Use ghp", "Be useful", "Lint.", "Mind the time", "date has changed", "being continued", "rm -r", "e", "nowhere"],
];
const CASES = [1, 2, 3, 4].flatMap((seed) => [false, true].map((isListed) => ({ seed, isListed })));

test.for(CASES)("why finds what whole requests show, with the index or without: %j", ({ seed, isListed }) => {
  const store = storeOf(variedSession(seed, isListed));
  const expected = TEXTS.map((text) => fromWhole(store, text));
  expect(expected.filter(({ hits }) => hits.length > 0).length).toBeGreaterThan(8);
  const found = () => TEXTS.map((text) => askWhy(store, new Query(text), { session: SESSION, limit: 1 }));
  expect(found()).toEqual(expected);
  Array.from(indexSteps(store));
  expect(found()).toEqual(expected);
});

function longSession(output) {
  const log = new Transcript().prompt("Read it all");
  for (let round = 1; round <= 60; round++)
    log
      .response(round, [use("Read", { file_path: `/work/shop/${round}.ts` })])
      .result(`toolu_${round}_0`, output(round));
  return indexed(logged(log)).store;
}

test("it reads only the rows that have the text, and their calls", () => {
  const store = longSession((round) => (round % 25 === 0 ? "no such target" : `line ${round}`));
  const [query, read] = [new Query("no such target"), new Set()];
  const load = (ref) => read.add(String(ref)) && factLoader(store)(ref);
  const { mayHold } = usesIn(store, query, SESSION);
  const { hits } = why(query, [{ contexts: contextsIn(store, SessionContexts, load), mayHold }], 1);
  expect(hits.map(({ source, numbers }) => [source.path, numbers[0]])).toEqual([
    ["/work/shop/25.ts", "26"],
    ["/work/shop/50.ts", "51"],
  ]);
  expect(read.size).toBe(4);
});

test("a text in more of a request than is held at once is found everywhere", () => {
  const store = longSession((round) => `${"-".repeat(40_000)}\nfound in ${round}`);
  const found = askWhy(store, new Query("found in"), { session: SESSION, limit: 1 });
  expect(found.hits).toHaveLength(59);
  expect(found).toEqual(fromWhole(store, "found in"));
});
