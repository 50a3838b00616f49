// What record.ts gives a release, and the tests expect to find again.

import { repeat, Work } from "../../support/work";

export const RULE = "Read [the guide](docs/guide.md) first.";
export const EXCLUDED = "/srv/secret";

/** Five failures in a row, which raise an alert. */
export const LOOP = repeat(5, (work) => work.fail());

/** Two dead links, of which reins.json ignores the second. */
export function writeHarness(sandbox) {
  sandbox.write("shop/CLAUDE.md", `${RULE}\n`);
  sandbox.write("shop/.claude/rules/old.md", "See [the notes](notes.md).\n");
}

/** A session of one round. Its ids are its own, so that it is no fork of another. */
export function aside(id, cwd = "/work/shop") {
  const transcript = String(Object.assign(new Work(), { round: 90 }).answer(`The answer of ${id}`));
  return transcript.replaceAll("session-a", id).replaceAll("_91", `_${id}`).replaceAll("/work/shop", cwd);
}
