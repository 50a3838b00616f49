import { expect, test } from "vitest";
import { gapsOf } from "../../../core/model/gaps";

test("a gap is placed after a round that has a number, which a compaction and a side request do not", () => {
  const rounds = ["main", "compaction", "auxiliary"].map((kind, startedAt) => ({ id: kind, kind, startedAt }));
  expect(gapsOf([{ at: 9, gap: { cause: "dropped" } }], rounds)).toMatchObject([{ after: "main" }]);
});
