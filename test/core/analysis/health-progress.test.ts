import { expect, test } from "vitest";
import { progressOf, progressSentence } from "../../../core/analysis/health/progress";

/** A session to a letter: `x` failed, `.` did not, and `o` failed on an older branch. `|` is the change. */
function told(history) {
  const occasions = [...history].flatMap((letter, at) =>
    letter === "|" ? [] : { at, failed: letter !== ".", lacksChange: letter === "o" },
  );
  const { state, before, since } = progressOf(
    occasions,
    history.includes("|") ? { changedAt: history.indexOf("|") } : undefined,
  );
  return [state, `${before.failed}/${before.of}`, since && `${since.failed}/${since.of}`].filter(Boolean).join(" ");
}

test.each([
  ["..x.xx.", "open 3/5"],
  ["xxx|", "changed 3/3 0/0"],
  ["xxx|.", "changed 3/3 0/1"],
  ["xxx|..", "fixed 3/3 0/2"],
  ["xxx|.o.", "fixed 4/4 0/2"],
  ["x...x....x|...", "changed 3/10 0/3"],
  ["xxx|..x", "reopened 3/3 1/3"],
  ["xxx|x....", "fixed 4/4 0/4"],
  ["xxx..", "open 3/5"],
  ["xxx...", "fixed 3/3 0/3"],
  ["xxx...x", "open 4/7"],
  ["xxxx......x", "reopened 4/4 1/7"],
])("%s is %s", (history, expected) => {
  expect(told(history)).toBe(expected);
});

test("it is said in counts", () => {
  const tallies = {
    before: { failed: 44, of: 70 },
    since: { failed: 0, of: 12 },
    changedAt: new Date(2026, 2, 3).getTime(),
  };
  expect(progressSentence({ state: "fixed", ...tallies })).toBe("Fixed on 3 Mar 2026: 44 of 70 before, 0 of 12 since.");
  expect(progressSentence({ state: "changed", ...tallies, since: { failed: 0, of: 0 } })).toBe(
    "Changed on 3 Mar 2026, not yet confirmed: no session has had the occasion since.",
  );
});
