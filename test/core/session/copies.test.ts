import { expect, test } from "vitest";
import { contenders, outranks } from "../../../core/session/assemble/copies";
import { seededBytes } from "../../support/random";

test("a new holder of a request changes its count in no session but the contenders", () => {
  const byAge = (a, b) => (a.slice(1) % 2) - (b.slice(1) % 2);
  const counts = (own, all) => !all.some((other) => other !== own && outranks(other, own, byAge));
  let changes = 0;
  for (let seed = 0; seed < 500; seed++) {
    const [newcomer, ...holders] = Array.from({ length: 5 }, (_, index) => {
      const [claim, input, output, endedAt] = seededBytes(`${seed} ${index}`, 4);
      const usage = { input: input % 2, output: output % 3, cacheRead: 0, cacheWrite: 0 };
      return { id: "r", session: `s${index}`, claim: claim % 4, endedAt: endedAt % 3, usage };
    });
    const changed = holders.filter((own) => counts(own, holders) !== counts(own, [...holders, newcomer]));
    expect(contenders(holders, byAge)).toEqual(expect.arrayContaining(changed.map(({ session }) => session)));
    changes += changed.length;
  }
  expect(changes).toBeGreaterThan(100);
});
