// Replays a project's long sessions as if they were live, and holds assembly from checkpoints against whole assembly.

import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { SPACING } from "../../core/session/checkpoints/cut";
import { loadEvidence } from "../../db/evidence";
import { openStore } from "../../db/store/open";
import { asLive, followBoth } from "../support/by-turn";
import { Sandbox } from "../support/sandbox";

const [ROWS_AT_ONCE, COMPARED_EVERY] = [10, 6];

export async function checkCheckpoints(folder, tally) {
  const sandbox = new Sandbox();
  try {
    for (const own of [join(folder, "claude", "projects"), join(folder, "other")].filter(existsSync))
      if (readdirSync(own).length > 0) await sandbox.json("import", own);
    const all = openStore(sandbox.data);
    const column = (query, given) => all.$client.prepare(query).pluck().all(given);
    for (const id of column("select id from sessions where round_count > ? order by id", 2 * SPACING.first)) {
      const pieces = column("select distinct evidence from facts where session = ? order by 1", id);
      const live = asLive(
        pieces.map((piece) => loadEvidence(all, piece)),
        ROWS_AT_ONCE,
      );
      const [byTurn, whole] = ["by-turn", "whole"].map((name) => openStore(join(sandbox.root, id, name)));
      const { steps, resumed, differences } = followBoth({ byTurn, whole }, live, SPACING, COMPARED_EVERY);
      tally.require("by turn as whole", differences.length === 0, `${basename(folder)} ${differences[0]}`);
      tally.share("steps from a checkpoint", resumed, steps);
      for (const store of [byTurn, whole]) store.$client.close();
    }
    all.$client.close();
  } finally {
    await sandbox.dispose();
  }
}
