// Sessions on the wire, built message by message, with the harness files that they had.

import { Query } from "../../core/analysis/why/query";
import { indexSteps } from "../../db/derive";
import { askWhy } from "../../db/queries/search";
import { loadContexts } from "../../db/sessions/contexts";
import { exchanged, SESSION, storeOf } from "./evidence";
import { modelMessage, say } from "./model";
import { START } from "./transcript";

export const reminder = (text) => `<system-reminder>\n${text}\n</system-reminder>`;
export const loadedFile = (name, text) => reminder(`Contents of /work/shop/${name}:\n\n${text}`);
export const user = (...content) => ({
  role: "user",
  content: content.map((block) => (typeof block === "string" ? say(block) : block)),
});
export const model = (...content) => ({ role: "assistant", content });
export const result = (tool_use_id, content) => ({ type: "tool_result", tool_use_id, content });

export const OPENING = reminder("# Environment\n - Primary working directory: /work/shop");

/** A request for each history, a second apart. */
export function requests(...histories) {
  return histories.map((messages, index) =>
    exchanged(index + 1, `req_${index + 1}`, messages, modelMessage(index + 1, [say("ok")])),
  );
}

/** `files` maps a name within the project to its role, its text and any other fields. */
export function snapshot(files, second = 0) {
  const at = START + second * 1000;
  const body = Object.entries(files).map(([name, [role, text, more]]) => ({
    path: `/work/shop/${name}`,
    role,
    scope: "project",
    text,
    modifiedAt: at,
    ...more,
  }));
  return {
    meta: { kind: "snapshot", harness: "claude-code", session: SESSION, at },
    body: Buffer.from(JSON.stringify(body)),
  };
}

/** A store with its search index, and `why` as it is asked of all sessions. */
export function indexed(...evidence) {
  const store = storeOf(evidence);
  Array.from(indexSteps(store));
  return { store, why: (text, limit = 10) => askWhy(store, new Query(text), { limit }) };
}

export function contextsOf(...evidence) {
  const contexts = loadContexts(storeOf(evidence), SESSION);
  const { rounds } = contexts.session;
  const sourceOf = (words, round = rounds.at(-1)) => contexts.of(round).pieces.find(({ text }) => text.includes(words));
  return { contexts, rounds, sourceOf };
}
