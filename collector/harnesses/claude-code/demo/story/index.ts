// Two weeks of a small team's work, up to a few minutes ago.

import { join } from "node:path";
import type { Stage } from "../../../../clients/stage";
import { play } from "../client";
import { Project } from "../project";
import {
  AUDIT,
  AUDIT_BY_TRIAL,
  CHANGELOG_REQUESTS,
  chore,
  LEDGER_CHORES,
  LEDGER_TESTS,
  PREPARED,
  SHOP_CHORES,
  SHOP_TESTS,
  STUMBLING,
  TYPES_BY_TRIAL,
} from "./chores";
import { COMPACTION } from "./compaction";
import { DENIAL } from "./denial";
import { DOOM_LOOP } from "./doom-loop";
import { FOUR_ROUNDS } from "./four-rounds";
import { HELP_CENTRE, SWEEPS } from "./help-centre";
import { FORMATTER_IS_MISSING, fixAuditLine, LEDGER, MIGRATION } from "./ledger";
import { fixHarness, LINT_IS_MISSING, SHOP, tidyUp } from "./shop";
import { SURPRISING_RULE } from "./surprising-rule";

const HOUR_MS = 3_600_000;
const DAY = 24;
const SHOP_FIXED = 6.5 * DAY;
const LEDGER_FIXED = 7 * DAY;

/** In days before now, one for each chore. */
const SHOP_DAYS = [13.1, 12.2, 12.1, 11, 8.1, 7.05, 6.1, 5.2, 5, 4.1, 2.05, 1.1];
const LEDGER_DAYS = [12, 11.1, 9, 8, 6, 4, 3.1, 0.3];

type Event = [hoursAgo: number, happen: () => unknown];

export async function playStory(stage: Stage, home: string): Promise<void> {
  const shop = new Project(join(home, "shop"));
  const ledger = new Project(join(home, "ledger"));
  const helpCentre = new Project(join(home, "help-centre"));
  const shopChores = SHOP_CHORES.map((task, index): Event => {
    const ago = (SHOP_DAYS[index] ?? 1) * DAY;
    const harness =
      ago > SHOP_FIXED
        ? { beforeTests: STUMBLING, hook: LINT_IS_MISSING }
        : { beforeTests: PREPARED, afterTests: TYPES_BY_TRIAL };
    const script = chore(task, { ...harness, tests: SHOP_TESTS, changelogRequest: CHANGELOG_REQUESTS[index] });
    return [ago, () => play(stage, shop, script, true)];
  });
  const ledgerChores = LEDGER_CHORES.map((task, index): Event => {
    const ago = (LEDGER_DAYS[index] ?? 1) * DAY;
    const hook = ago < DAY ? FORMATTER_IS_MISSING : undefined;
    const afterTests = ago > LEDGER_FIXED ? AUDIT_BY_TRIAL : AUDIT;
    return [ago, () => play(stage, ledger, chore(task, { tests: LEDGER_TESTS, afterTests, hook }), false)];
  });
  const events: Event[] = [
    [15 * DAY, () => shop.write(SHOP)],
    [15 * DAY, () => ledger.write(LEDGER)],
    [15 * DAY, () => helpCentre.write(HELP_CENTRE)],
    ...SWEEPS.map(([days, script]): Event => [days * DAY, () => play(stage, helpCentre, script, false)]),
    ...shopChores,
    ...ledgerChores,
    [11.5 * DAY, () => stage.scan(shop.folder)],
    [SHOP_FIXED + 1, () => stage.scan(shop.folder)],
    [SHOP_FIXED, () => fixHarness(shop)],
    [LEDGER_FIXED, () => fixAuditLine(ledger)],
    [9, () => play(stage, ledger, MIGRATION, false)],
    [5, () => tidyUp(shop)],
    [4.2, () => play(stage, shop, COMPACTION, true)],
    [2.6, () => play(stage, shop, DOOM_LOOP, true)],
    [1.4, () => play(stage, shop, DENIAL, true)],
    [0.7, () => play(stage, shop, SURPRISING_RULE, true)],
    [0.2, () => play(stage, shop, FOUR_ROUNDS, true)],
    [0.1, () => stage.scan(shop.folder)],
  ];
  for (const [hoursAgo, happen] of events.sort(([a], [b]) => b - a)) {
    stage.clock = Math.round(stage.present - hoursAgo * HOUR_MS);
    await happen();
  }
}
