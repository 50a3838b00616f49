import { expect, test } from "vitest";
import { sessionListing } from "../../db/queries/session-list";
import { logged, storeOf } from "../support/evidence";
import { say } from "../support/model";
import { START, Transcript } from "../support/transcript";

test("a listing has one page of the sessions that match, and the totals of them all", () => {
  const titles = ["Fix ＬＯＧＩＮ", "Éclair login 100%", "Fix cart", "éclair_recipe"];
  const store = storeOf(
    titles.map((title, index) =>
      logged(
        new Transcript(`s${index}`, { cwd: `/work/p${index % 2}` }, START + index * 60_000)
          .prompt(title)
          .response(index + 1, [say("Done")]),
      ),
    ),
  );
  const found = (query) => sessionListing(store, query, 10).latest.map(({ id }) => id);
  expect(found({ q: " login  FIX " })).toEqual(["s0"]);
  expect(found({ q: "ÉCLAIR" })).toEqual(["s3", "s1"]);
  expect(found({ q: "%" })).toEqual(["s1"]);
  expect(found({ project: "/work/p0", earliest: String(START + 60_000) })).toEqual(["s2"]);
  expect(found({ latest: String(START + 61_000) })).toEqual(["s1", "s0"]);
  expect(found({ harness: "codex" })).toEqual([]);
  expect(sessionListing(store, { q: "fix" }, 1)).toMatchObject({
    listed: 4,
    projects: ["/work/p1", "/work/p0"],
    totals: { sessions: 2, projects: 1, rounds: 2 },
    latest: [{ id: "s2" }],
  });
});
