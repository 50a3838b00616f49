import { expect } from "vitest";
import { storeEvidence } from "../../db/evidence";
import { openPage, see } from "../support/browser";
import { requestBody, SESSION } from "../support/evidence";
import { ask, connection, forgetfulModel } from "../support/faults";
import { test } from "../support/fixtures";
import { say } from "../support/model";
import { seededBytes } from "../support/random";

test("a request with 32 MB of images is recorded and can be viewed, as can a gap after it", async ({ sandbox }) => {
  const { proxy, dashboard } = await sandbox.serve(["--upstream", (await forgetfulModel()).url]);
  const images = Array.from({ length: 8 }, (_, seed) => ({
    type: "image",
    source: { type: "base64", media_type: "image/png", data: seededBytes(seed, 3_000_000).toString("base64") },
  }));
  const body = requestBody([{ role: "user", content: [...images, say("Compare these")] }]);
  await ask(proxy, 1, { body });
  const meta = { kind: "gap", cause: "too_large", channel: "hooks", count: 2, at: Date.now(), sessions: [SESSION] };
  const { page, go, detail, sessions } = await openPage(sandbox, dashboard);
  await see(sessions).toContainText("Compare these", { timeout: 90_000 });
  storeEvidence(connection(sandbox), { meta, body: Buffer.alloc(0) });
  expect((await sandbox.reins(["context", "req_1", "--raw"])).bytes.equals(Buffer.from(body))).toBe(true);

  await go(`/sessions/${SESSION}?round=req_1&tab=saw`);
  await see(page.getByRole("list", { name: "Gaps in the recording" })).toHaveText(
    "Gap after round 1: 2 hook events not recorded: over the size limit.",
  );
  await see(detail).toContainText("Compare these", { timeout: 90_000 });
});
