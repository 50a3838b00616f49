import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures";
import { ROOT } from "../support/sandbox";

const SOUND = {
  "core/util/text.ts": "",
  "core/analysis/why/index.ts": 'import { a } from "../../util/text";\nimport "../alerts/loops";',
  "core/analysis/alerts/loops.ts": "",
  "core/harnesses/index.ts": 'import { one } from "./one";',
  "core/harnesses/one/index.ts": 'import "./logs/rows";',
  "core/harnesses/one/logs/rows.ts": "",
  "collector/harnesses/one/index.ts": 'import "../../../core/harnesses/one/logs/rows";',
  "collector/actions/learn.ts": "",
  "db/queries/list.ts": "",
  "app/page.tsx": 'import "@/collector/actions/learn";',
};

function check(sandbox, more = {}) {
  for (const [path, text] of Object.entries({ ...SOUND, ...more })) sandbox.write(`shop/${path}`, text);
  return sandbox.spawn([process.execPath, join(ROOT, "scripts", "check-imports.mjs"), sandbox.project]).done;
}

test("imports that go down pass", async ({ sandbox }) => {
  expect(await check(sandbox)).toMatchObject({ code: 0, stderr: "" });
});

test.for([
  ["core/util/new.ts", 'import type { A } from "../analysis/why";', "analysis/ is above util/"],
  ["db/schema/new.ts", 'export { a } from "../queries/list";', "queries/ is above schema/"],
  ["core/loose.ts", 'import "./util/text";', "in no layer"],
  ["core/analysis/alerts/new.ts", 'const why = await import("../why");', "cycle within core/analysis/"],
  ["core/harnesses/one/logs/new.ts", 'import type { One } from "..";', "cycle within core/harnesses/one/"],
  ["core/harnesses/two/index.ts", 'import "../one";', "only the list"],
  ["db/queries/new.ts", 'import "../../core/harnesses/one/logs/rows";', "only the list"],
  ["components/new.tsx", 'import "@/db/queries/list";', "components/ may not"],
  ["cli/new.ts", 'import "../test/support/model";', "cli/ may not"],
])("%s may not have %s", async ([path, text, fault], { sandbox }) => {
  expect(await check(sandbox, { [path]: text })).toMatchObject({ code: 1, stderr: expect.stringContaining(fault) });
});
