// Looks into a sandbox's database the way no command does.

import { loadEvidence } from "../../db/evidence";
import { openStore } from "../../db/store/open";

export function storedEvidence(sandbox, kind?) {
  const store = openStore(sandbox.data);
  const all = store.$client
    .prepare("select id from evidence")
    .pluck()
    .all()
    .map((id) => loadEvidence(store, id));
  store.$client.close();
  return all.filter(({ meta }) => !kind || meta.kind === kind);
}

export function storedText(sandbox) {
  return storedEvidence(sandbox)
    .map(({ meta, body, reply }) => `${JSON.stringify(meta)}${body}${reply}`)
    .join("\n");
}
