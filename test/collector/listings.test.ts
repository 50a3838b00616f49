import { join } from "node:path";
import { expect } from "vitest";
import { Listings } from "../../collector/transcripts/listings";
import { test } from "../support/fixtures";

test.for([0, 1, 2])("a folder of logs is listed to depth %i, and only once it exists", (depth, { sandbox }) => {
  const [root, listings] = [join(sandbox.root, "logs"), new Listings()];
  expect(listings.down(root, depth)).toEqual([]);
  sandbox.write("logs/a/b/c/log.jsonl", "");
  expect(listings.down(root, depth)).toEqual([root, join(root, "a"), join(root, "a", "b")].slice(0, depth + 1));
});
